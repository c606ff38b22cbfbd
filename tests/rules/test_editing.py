"""Editing a game's file while it is being played."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from companion.core.files import bundled
from companion.saves import Session, library
from companion.testing import Screen
from companion.widgets.screens.board_frame import BoardFrame
from tests.support.browser import PHONE, audit, press
from tests.support.cli import companion

PIG = (bundled("notebooks") / "own-game" / "games" / "pig.py").read_text(encoding="utf-8")
RENAMED = PIG.replace("scores", "points")
CHANGED, AS_THEY_WERE = "Go on with the changed file", "Go on with the rules as they were"


def edit(source):
    Path("hog.py").write_text(source, encoding="utf-8")


@pytest.fixture
def hog():
    edit(PIG)
    with Session.create(library.new_path("hog"), "hog.py", seed=1) as session:
        session.do("set scores 12,7")
        yield session


@pytest.mark.parametrize("source", [RENAMED, "class Broken(", None])
def test_a_link_opens_under_the_saves_own_version_after_any_edit(hog, source):
    edit(source + "\nopen('ran', 'w').close()") if source else Path("hog.py").unlink()
    phone = Screen(lambda: BoardFrame.for_token(hog.tokens()["Ilse"])).press("Roll")
    assert (phone.error, "Scores 12" in phone.text, Path("ran").exists()) == (None, True, False)


def test_the_command_line_names_a_value_before_it_sets_it_aside(hog):
    edit(RENAMED)
    assert f'companion adopt "{hog.path}"' in companion("show", hog.path).err
    before, refused = hog.path.read_bytes(), companion("adopt", hog.path, "hog.py")
    assert (refused.code, hog.path.read_bytes()) == (2, before)
    assert all(text in refused.err for text in ("Scores: 12, 7", "afresh: Points: 0, 0", "--yes"))
    assert "Scores: 12, 7" in companion("adopt", hog.path, "hog.py", "--yes").out
    assert (hog.view()["points"], companion("show", hog.path).err) == ([0, 0], "")
    assert "12, 7" not in companion("show", hog.path, "--seat", "Ilse").out
    hog.undo()
    assert hog.view()["scores"] == [12, 7]
    hog.redo()
    hog.do("roll", dice=[5])
    edit(PIG + "# And back.\n")
    assert "Comes back" in companion("adopt", hog.path, "hog.py", "--yes").out
    assert (hog.view()["scores"], hog.view()["pot"]) == ([12, 7], 5)


RECORD = "from dataclasses import dataclass\n@dataclass\nclass Card:\n    rank: int = 1\n    suit: int = 0\n"
CARDS = RECORD + PIG.replace("pot: int = 0", "pot: int = 0\n    card: Card = Card()")


@pytest.mark.parametrize(
    ("was", "becomes", "told"),
    [
        ("    suit: int = 0", "", "Card: rank 3, suit 4"),
        ("Card = Card()", "str", "Card: rank 3, suit 4"),
        ("goal", "aim", "goal: 30.\nStarts afresh: The dial aim: 100"),
        ("goal: int = 100", "goal: int = __import__('pydantic').Field(100, ge=50)", "goal: 30"),
    ],
    ids=["a part of a record", "another type", "a dial", "a dial of another kind"],
)
def test_no_kind_of_value_goes_without_a_word(was, becomes, told):
    edit(CARDS)
    with Session.create("save", "hog.py", settings={"goal": 30}) as session:
        session.do(["set", "card", '{"rank": 3, "suit": 4}'])
        before = session.view()
        edit(CARDS.replace(was, becomes))
        assert told in companion("adopt", "save", "hog.py").err
        assert companion("adopt", "save", "hog.py", "--yes").code == 0
        edit(CARDS)
        assert companion("adopt", "save", "hog.py", "--yes").code == 0
        assert (session.view(), session.position().tables.goal) == (before, 30)


@pytest.mark.parametrize("played_on", [False, True])
def test_a_value_comes_back_over_its_stand_in_but_not_over_what_play_has_made(played_on):
    numbers = PIG.replace("pot: int = 0", "pot: int = 0\n    deck: list[int] = []")
    edit(numbers)
    with Session.create("save", "hog.py") as session:
        session.do(["set", "deck", "[3, 4]"])
        edit(numbers.replace("list[int] = []", "list[str] = []"))
        assert "afresh: Deck: empty" in companion("adopt", "save", "hog.py", "--yes").out
        edit(numbers.replace("list[int] = []", "list[int | str] = []") if played_on else numbers)
        if played_on:
            session.do(["set", "deck", '["ace"]'])
        told = companion("adopt", "save", "hog.py").out
        assert ("Stays aside" if played_on else "Comes back") in told
        assert session.view()["deck"] == (["ace"] if played_on else [3, 4])


def test_a_value_that_is_converted_is_shown_as_it_becomes():
    edit(cards := PIG.replace("pot: int = 0", "pot: int = 0\n    deck: list[int] = [3, 1, 1]"))
    Session.create("save", "hog.py").close()
    edit(cards.replace("list[int] = [3, 1, 1]", "set[int]"))
    assert "Becomes: Deck: 1, 3" in companion("adopt", "save", "hog.py").err


def test_a_new_field_needs_no_consent_and_a_dial_stays_the_saves_own(hog):
    edit(PIG.replace("pot: int = 0", "pot: int = 0\n    rounds: int = 1").replace("= 100", "= 50"))
    told = companion("adopt", hog.path, "hog.py").out
    assert ("Rounds: 1" in told, "goal: 100" in told, hog.view()["rounds"]) == (True, True, 1)


def test_every_open_page_follows_the_gm_either_way(hog):
    with Session(hog.path) as second, Session(hog.path) as third:
        console, other, phone = Screen.console(hog), Screen.console(second), Screen.board(third, "Ilse")
        edit(RENAMED.replace(">= tables.goal", ">= 5"))
        asked = console.press(CHANGED).soup.select_one(".dialog").get_text(" ")
        assert ("Scores: 12, 7" in asked, "Points: 0, 0" in asked) == (True, True)
        assert "Scores 12" in phone.text
        console.press("Go on")
        for page in (console, other, phone):
            assert ("Points 0" in page.text, "has been edited" in page.text) == (True, False)
            assert "game is over" not in page.text
        other.press(AS_THEY_WERE).press("Go on")
        assert all("Scores 12" in page.text for page in (console, other, phone))
        assert not console.buttons(AS_THEY_WERE)
        console.press(CHANGED).press("Go on")
        assert ("Points 0" in phone.text, phone.press("Roll").error) == (True, None)


def test_a_broken_edit_says_its_line_and_the_game_goes_on(hog):
    console = Screen.console(hog)
    edit(PIG.replace("self.pot += face", "self.pot += (face"))
    assert "hog.py, line 16: SyntaxError" in console.text
    assert (console.buttons(CHANGED), console.press("Roll").error) == ([], None)
    edit(PIG.replace("self.pot += face", "self.pot += fase"))
    assert "hog.py, line 16: NameError" in console.press(CHANGED).error
    assert console.press("Roll").error is None
    edit(PIG)
    assert "has been edited" not in console.text


def test_a_files_own_console_that_fails_leaves_the_way_back(hog):
    own = "from companion.widgets.seat.panel import SeatPanel\nclass Console(SeatPanel): pass\n"
    edit(PIG + own)
    console = Screen.console(hog).press(CHANGED)
    assert "abstract" in console.error
    assert console.press(AS_THEY_WERE).error is None


def test_undoing_an_edit_keeps_what_players_have_done_since(hog):
    edit(RENAMED)
    companion("adopt", hog.path, "hog.py", "--yes")
    hog.do("roll", seat="Ilse", dice=[4])
    hog.carry_out(hog.plan("undo-mine"))
    assert (hog.view()["scores"], hog.view()["pot"]) == ([12, 7], 4)


@pytest.mark.browser
def test_a_phone_opens_after_an_edit_and_follows_without_a_reload(hog, serve, visit):
    server = serve(hog.path)
    console = visit(server.gm_link)
    edit(RENAMED)
    phone = visit(server.link("Ilse"), PHONE)
    expect(phone.locator(".seats")).to_contain_text("Scores")
    press(console, CHANGED)
    expect(console.locator(".dialog")).to_contain_text("Scores: 12, 7")
    assert not audit(console)
    press(console, "Go on", exact=True)
    expect(phone.locator(".seats")).to_contain_text("Points")
    press(console, AS_THEY_WERE)
    press(console, "Go on", exact=True)
    expect(phone.locator(".seats")).to_contain_text("12")
