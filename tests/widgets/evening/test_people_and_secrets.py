"""Whatever is open on a page holds people and not names, and a secret is never public by the way."""

import os

import pytest

from companion.games.freeplay import example
from companion.saves import Session
from companion.testing.screen import Screen
from companion.widgets.kit.overflow import Overflow
from companion.widgets.kit.people import nameless


@pytest.fixture
def night(tmp_path):
    with Session.create(tmp_path / "night.companion", "freeplay") as session:
        yield session


def swap_ilse_for_marlow(session):
    session.do("rename Ilse Ada")
    session.do("rename Marlow Ilse")


def chosen(screen, name):
    return screen.soup.find(attrs={"name": name}).find("option", selected=True)["value"]


def test_a_confirmation_removes_the_person_whom_it_asked_about(night):
    gm = Screen.console(night).press("Players").press("Remove Ilse")
    swap_ilse_for_marlow(night)
    assert "Remove Ada?" in gm.text
    assert gm.press("Remove").error is None
    assert list(night.position().players) == ["Ilse", "Odile", "Tancred"]


def test_a_namesake_does_not_take_over_what_was_open_for_someone_who_left(night):
    night.do("track HP 3 to=Ilse")
    removing = Screen.console(night).press("Players").press("Remove Ilse")
    tracking = Screen.console(night).press("Ilse’s HP")
    whispering = Screen.console(night).change("to", "Ilse")
    night.do("remove Ilse"), night.do("join Ilse"), night.do("track HP 5 to=Ilse")
    assert removing.press("Remove").error == "Ilse has left the game."
    assert "Ilse has left the game." in tracking.text
    assert chosen(whispering, "to") == "gm"


def test_an_entry_in_the_turn_order_and_a_whisper_follow_their_person(night):
    night.do("turn add Ilse 12"), night.do("turn add Marlow 3")
    night.do("keep Luck d6+BONUS")
    entry = Screen.console(night).press("12 Ilse")
    whisper = Screen.console(night).change("to", "Ilse").press("Luck")
    swap_ilse_for_marlow(night)
    entry.press("Place", score="15")
    assert "15 Ada 3 Ilse" in entry.text
    assert chosen(whisper, "to") == "Ada"
    whisper.press("Roll", BONUS="1")
    assert night.plan("undo").seen_by == ("Ada",)


def test_a_games_own_dialog_and_its_draft_follow_a_rename(tmp_path):
    with Session.create(tmp_path / "court.companion", "gossip") as session:
        gm = Screen.console(session).press("Roster").press("Edit Isolde")
        draft = gm.soup.select_one(".dialog form")["data-form"]
        session.do("rename Isolde Yseult")
        assert gm.soup.select_one(".dialog form")["data-form"] == draft
        label = gm.soup.select_one(".dialog [type=submit]").get_text()
        assert gm.press(label, combat="5").error is None
        assert session.view()["players"]["Yseult"]["combat"] == 5
        assert gm.press("Edit Kasimir").soup.select_one(".dialog form")["data-form"] != draft


def test_a_drafts_key_is_the_same_after_a_rename_and_differs_between_people():
    people = {"Al": 2, "Al Bo": 3}
    assert nameless("Al Bo’s HP, Al, Alarm", people) == "#3’s HP, #2, Alarm"


@pytest.mark.parametrize("button", ["Luck", "Draw from Omens", "d20"])
def test_a_whisper_is_for_one_roll_and_secrecy_stays(button, tmp_path):
    example.create(path := tmp_path / "example.companion")
    with Session(path) as session:
        session.do("keep Luck d6")
        gm = Screen.console(session).change("to", "Ilse").press(button)
        assert session.plan("undo").seen_by == ("Ilse",)
        for _ in range(2):
            assert gm.press(button).error is None
            assert session.plan("undo").seen_by == ()


@pytest.mark.parametrize("asked", ["Sneak", "Sneak for=Creeping", "d20+1 for=Sneak", "Sneak order=yes"])
def test_a_roll_saved_for_the_gm_stays_so_when_it_is_asked_for(night, asked):
    night.do("keep Sneak d20+1 to=gm", seat="Ilse"), night.do(f"ask Ilse {asked}")
    ilse = Screen.board(night, "Ilse")
    assert "for the GM’s eyes only" in ilse.text
    assert ilse.press("Roll it").error is None
    assert night.plan("undo").seen_by == ("Ilse",)


def test_a_secret_roll_for_the_turn_order_shows_its_total_only_on_purpose(night):
    night.do("keep Sneak d20+1 to=gm", seat="Ilse"), night.do("turn add Ilse Sneak")
    assert night.plan("undo").seen_by == ("Ilse",)
    night.do("turn add Ilse Sneak hidden=no")
    assert "Ilse" in night.log("public")[-1].text
    assert not night.log("public", kinds=["roll"])


def test_the_trays_roll_with_a_hidden_tracker_is_secret(night):
    night.do("track Doom 4")
    Screen.console(night).press("Roll", expression="d1+Doom")
    assert (night.log()[-1].data["total"], night.plan("undo").seen_by) == (5, ())


def test_dice_with_other_faces_are_entered_by_those_faces(night):
    gm = Screen.console(night).press("Roll by roll").press("Roll", expression="5d{2,3,4,5}")
    for die in range(1, 6):
        gm.press(f"Die {die} shows 2")
    assert night.log()[-1].data["total"] == 10


def test_a_long_value_waits_on_disk_under_a_name_that_cannot_be_guessed(data_folder):
    overflow, long = Overflow(), "é" * 200_000
    assert overflow.for_browser("tab", "dice") == "dice"
    name = overflow.for_browser("roster", long)
    said = {"roster": name, "tab": "dice", "lost": f"draft-{'0' * 32}", "odd": "../saves"}
    assert Overflow().from_browser(said) == {"roster": long, "tab": "dice", "odd": "../saves"}
    os.utime(data_folder / "drafts" / name, (0, 0))
    Overflow().from_browser({})
    assert not list((data_folder / "drafts").iterdir())
