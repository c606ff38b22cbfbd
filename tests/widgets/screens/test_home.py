import shutil

import pytest

from companion.core.files import bundled
from companion.core.sheets import MAX_FILE_BYTES
from companion.play import catalog
from companion.saves import Session, library
from companion.server.lab import prepare
from companion.testing import Screen
from companion.widgets.screens.app import App

ROSTER = (
    "Our campaign\n\nPlayer;Combat;Diplomacy;Intrigue;Location;Asset;Homeworld;Legions\n"
    "Zoë;3;2;3;Ashen;Keep;yes;1\nZoë;3;2;3;Brack;Mine;no;0\nYan;2;4;2;Corva;Hall;yes;0\n"
)


def only_save():
    (path,) = library.paths()
    return Session(path)


@pytest.mark.parametrize("name", catalog.PACKAGES)
def test_every_game_starts_from_its_example_and_from_its_edited_roster(name):
    title = catalog.game(name).title
    home = Screen(App).press(f"Try the example: {title}")
    assert home.error is None
    example = only_save()
    home.press("Home").press(f"New game: {title}").press("Add a row").press("Start the game")
    assert home.error is None
    (edited,) = set(library.paths()) - {example.path}
    assert Session(edited).position().players == example.position().players


@pytest.mark.parametrize("name", catalog.having("dashboard"))
def test_every_odds_dashboard_opens_with_its_claims(name):
    home = Screen(App).press("Open the odds dashboard").press(catalog.game(name).title)
    assert home.press("Check against these tables").error is None
    assert "holds" in home.text


def test_a_newcomer_is_told_what_to_press_until_there_is_a_game_to_continue():
    home = Screen(App)
    assert "New here?" in home.text
    assert "Round 1" in home.press("Start an example game").text
    assert "New here?" not in home.press("Home").text
    assert only_save().game.name == "gossip"


def test_a_roster_is_uploaded_edited_and_played():
    home = Screen(App).press("New game: Court Gossip").upload("mine.csv", ROSTER.encode("cp1252"))
    home.change("player-3", "Yann").press("Start the game", **{"game-title": "Friday"})
    assert only_save().position().players == ["Zoë", "Yann"]
    assert "Round 1 · Friday" in home.text


def test_a_bad_roster_names_its_row_and_stays_on_screen():
    home = (
        Screen(App)
        .press("New game: Court Gossip")
        .upload("mine.csv", ROSTER.replace("2;4;2", "2;9;2").encode())
    )
    assert "mine.csv, row 6, field diplomacy" in home.press("Start the game").error
    assert library.paths() == []
    assert home.change("diplomacy-3", "4").press("Start the game").error is None


def test_an_upload_past_the_limit_is_refused():
    home = Screen(App).press("New game: Court Gossip").upload("huge.csv", b"x" * (MAX_FILE_BYTES + 1))
    assert "limit of 2 MB" in home.error


def test_a_game_is_resumed_and_a_reload_returns_to_it():
    Screen(App).press("Try the example: Court Gossip")
    home = Screen(App).press("Seats of Court Gossip example")
    assert len(home.buttons("Show code")) == len(only_save().tokens())
    home.press("Close").press("Resume Court Gossip example")
    reloaded = Screen(App)
    reloaded.page.handle({"type": "memory", "memory": home.page.memory})
    assert reloaded.text == home.text


def test_a_game_is_put_away_and_not_deleted(data_folder):
    Screen(App).press("Try the example: Court Gossip").press("Home").press("Put away").press("Put it away")
    assert library.paths() == []
    assert Session(data_folder / "saves" / "archive" / "Court Gossip example.companion").view()["round"] == 1


def test_a_damaged_save_is_listed_with_its_cause(data_folder):
    (data_folder / "saves").mkdir()
    (data_folder / "saves" / "Old.companion").write_text("oops")
    assert "not a Companion save" in Screen(App).text


def test_the_lab_never_overwrites_and_its_tables_start_a_game(tmp_path):
    assert prepare(tmp_path) > 20
    roster = tmp_path / "tables" / "gossip" / "roster.csv"
    roster.write_text(ROSTER, encoding="utf-8")
    shutil.rmtree(tmp_path / "notebooks" / "gossip")
    assert prepare(tmp_path) == len(list((bundled("notebooks") / "gossip").glob("*.ipynb")))
    assert roster.read_text(encoding="utf-8") == ROSTER
    Screen(App).press("New game: Court Gossip").change("game-tables", "edited").press("Start the game")
    assert only_save().position().players == ["Zoë", "Yan"]
