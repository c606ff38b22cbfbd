import pytest

from companion.testing import Screen
from tests.dice.helpers import lines
from tests.dice.tables.test_folders import VAULT, zipped
from tests.dice.tables.test_questions import FOES, OMENS
from tests.dice.test_shelving import RING, shelf
from tests.support.browser import LAPTOP, PHONE, audit, press, settle


@pytest.fixture
def screen(session):
    session.do(["shelf", "add", RING, "name=ring.txt"])
    return Screen.console(session).press("Roll tables").press("Metal")


def test_an_edit_shows_its_odds_and_its_faults_before_it_is_saved(session, screen):
    screen.press("Edit or rename Metal").change("edit-lines", lines("1-3 tin / 4 | gold | rare"))
    assert "d2 rolls only 1–2" in screen.text
    assert "tin 3/4" in screen.change("edit-die", "d4").text
    assert "Another table is called" in screen.change("edit-name", "Find").text
    assert shelf(session)["Metal"].die == "d2"
    screen.change("edit-name", "Ore").press("Save the table")
    assert (shelf(session)["Find"].called, shelf(session)["Ore"].details(1)) == (["Ore"], "rare")


def test_a_cancelled_edit_is_forgotten(screen):
    screen.press("Edit or rename Metal").change("edit-lines", lines("2-1 tin / 2 gold"))
    assert "Line 1: the range “2-1” runs backwards" in screen.text
    assert "backwards" not in screen.press("Cancel").press("Edit or rename Metal").text


def test_an_edit_asks_before_it_replaces_a_newer_one(session, screen):
    screen.press("Edit or rename Metal").change("edit-lines", lines("1 lead / 2 gold"))
    session.do(["shelf", "edit", "Metal", lines("d2 Metal / 1 iron / 2 gold")])
    assert "Replace the newer table?" in screen.press("Save the table").text
    assert shelf(session)["Metal"].labels[0] == "iron"
    screen.press("Replace it")
    assert shelf(session)["Metal"].labels[0] == "lead"


def test_removing_a_table_that_others_roll_on_warns_first(session, screen):
    assert "will no longer be able to: Find" in screen.press("Remove").text
    assert len(shelf(session)) == 2


@pytest.mark.parametrize(("choice", "count"), [("Keep both", 4), ("Replace the older", 2)])
def test_a_second_upload_of_one_name_asks(session, screen, choice, count):
    assert "already have Find, Metal" in screen.upload("ring.txt", RING.encode()).text
    screen.press(choice)
    assert len(shelf(session)) == count


def test_an_unclear_table_is_a_question_with_its_choices(session, screen):
    screen.upload("birds.txt", b"Birds\nHeron\nCrane")
    assert "“Birds” may be a heading. It is a heading It is a result" in screen.text
    assert "--read" not in screen.text
    screen.press("It is a heading").press("Add the table")
    assert shelf(session)["Birds"].labels == ["Heron", "Crane"]


@pytest.mark.parametrize(
    ("presses", "count"), [(["They are weights", "Add 2 tables"], 4), (["Add the table"], 3)]
)
def test_the_other_tables_need_not_wait_for_an_answer(session, screen, presses, count):
    screen.upload("a.md", lines(f"{OMENS} /  / {FOES}").encode())
    for label in presses:
        screen.press(label)
    assert len(shelf(session)) == count
    assert "read=" not in session.log()[-1].text


def test_an_export_says_what_it_cannot_carry(screen):
    assert "not in this export: Metal" in screen.press("Find").press("Foundry JSON").text


@pytest.mark.browser
def test_a_vault_is_uploaded_and_a_tables_odds_follow_the_keys(session, serve, visit):
    console = visit(serve(session.path).gm_link, LAPTOP)
    press(console, "Roll tables")
    vault = {"name": "vault.zip", "mimeType": "application/zip", "buffer": zipped(VAULT)}
    console.locator("input[type=file]").set_input_files(vault)
    press(console, "Add 3 tables")
    press(console, "Edit or rename hoard")
    rows = console.get_by_label("Rows", exact=True)
    console.get_by_label("Table die").fill("d4")
    rows.focus()
    console.keyboard.press("Control+End")
    console.keyboard.type("\n3-4 A silver comb", delay=15)
    console.locator(".dice-rows tr", has_text="A silver comb").get_by_text("1/2").wait_for()
    console.reload()
    settle(console)
    assert rows.input_value().endswith("\n3-4 A silver comb")
    for size in (LAPTOP, PHONE):
        console.set_viewport_size(size)
        assert audit(console) == []
    press(console, "Save the table")
    assert shelf(session)["hoard"].labels[-1] == "A silver comb"
