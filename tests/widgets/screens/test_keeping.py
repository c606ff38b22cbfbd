"""Nothing that was entered is lost or changed without a word."""

import shutil

import pytest

from companion.core.files import bundled
from companion.saves import Session, library
from companion.testing import Screen
from companion.widgets.kit import controls
from companion.widgets.kit.page import Panel
from companion.widgets.screens.app import App
from companion.widgets.screens.odds_frame import OddsFrame

NAMED_ONCE = (
    "Player,Combat,Diplomacy,Intrigue,Location,Asset,Homeworld,Legions\n"
    "Zoë,3,2,3,Ashen,Keep,yes,1\n,,,,Brack,Mine,no,0\n"
    "Yan,2,4,2,Corva,Hall,yes,0\n,,,,Dunn,Port,no,0\n,,,,Esk,Farm,no,0\n"
)


def reloaded(screen, build=App):
    fresh = Screen(build)
    fresh.page.handle({"type": "memory", "memory": screen.page.memory})
    return fresh


def value(screen, name):
    item = screen.soup.find(attrs={"name": name})
    return (item.find("option", selected=True) if item.name == "select" else item)["value"]


def uploaded():
    return Screen(App).press("New game: Court Gossip").upload("mine.csv", NAMED_ONCE.encode())


def started(screen):
    assert screen.press("Start the game").error is None
    (path,) = library.paths()
    players = Session(path).position().state.players
    return {player.name: (player.combat, [place.name for place in player.locations]) for player in players}


@pytest.fixture
def tables(tmp_path):
    return shutil.copytree(bundled("tables") / "gossip", tmp_path / "gossip")


def test_a_name_or_figure_corrected_on_one_row_is_corrected_on_all():
    home = uploaded().change("player-4", "Yann")
    assert "on all 3 rows" in home.text
    home.change("combat-2", "4")
    assert started(home) == {"Zoë": (4, ["Ashen", "Brack"]), "Yann": (2, ["Corva", "Dunn", "Esk"])}


def test_another_players_name_hands_over_only_that_row():
    home = uploaded().change("player-5", "zoë")
    assert started(home) == {"Zoë": (3, ["Ashen", "Brack", "Esk"]), "Yan": (2, ["Corva", "Dunn"])}


def test_removing_a_players_first_row_leaves_them_the_others():
    home = uploaded().press("Remove row 3")
    assert started(home) == {"Zoë": (3, ["Ashen", "Brack"]), "Yan": (2, ["Dunn", "Esk"])}


def test_an_upload_outlasts_a_reload_and_a_trip_but_not_its_game():
    home = reloaded(uploaded().press("Home")).press("New game: Court Gossip")
    home = reloaded(home)
    assert list(started(home)) == ["Zoë", "Yan"]
    assert "This is an example" in home.press("Home").press("New game: Court Gossip").text


def test_a_games_name_keeps_its_punctuation():
    title = "Friday: Jörg's court #2"
    home = uploaded().press("Start the game", **{"game-title": title})
    assert title in home.text
    assert title in home.press("Home").text


def test_each_game_has_its_own_open_tab():
    home = Screen(App).press("Try the example: Court Gossip").press("Tools").press("Home")
    assert "Make a note" not in home.press("Try the example: Court Gossip").text
    assert "Make a note" in home.press("Home").press("Resume Court Gossip example").text


def test_export_opens_on_what_everyone_knows():
    home = Screen(App).press("Try the example: Court Gossip").press("Tools")
    home.press("Add note", note="the butler did it")
    assert b"butler" not in home.press("Markdown").downloaded()
    assert b"butler" in home.change("seat", "gm").press("Markdown").downloaded()
    assert b"butler" not in reloaded(home).press("Markdown").downloaded()


def test_sliders_outlast_other_tables_a_mistake_its_repair_and_a_reload(tables):
    def build():
        return OddsFrame("gossip", tables)

    odds = Screen(build).change("locations", 12).change("garrisons", 10)
    assert "follow the tables “My edited tables”, not the sliders" in odds.text
    good = (tables / "gossip.toml").read_text(encoding="utf-8")
    (tables / "gossip.toml").write_text(good + "\nnonsense: [", encoding="utf-8")
    assert "gossip.toml" in odds.text
    (tables / "gossip.toml").write_text(good + "\n# mended", encoding="utf-8")
    assert value(odds, "garrisons") == "10"
    again = reloaded(odds.change("tables", "standard"), build)
    for screen in (odds, again):
        shown = [value(screen, name) for name in ("tables", "locations", "garrisons")]
        assert shown == ["standard", "12", "10"]


def test_new_game_says_that_it_fell_back_until_the_table_is_mended(tables):
    good = (tables / "gossip.toml").read_text(encoding="utf-8")
    (tables / "gossip.toml").write_text("nonsense: [", encoding="utf-8")
    home = Screen(lambda: App("gossip", tables)).press("New game: Court Gossip").press("Add a row")
    assert "Standard is chosen instead. gossip.toml" in home.text
    (tables / "gossip.toml").write_text(good, encoding="utf-8")
    assert "instead" not in home.text
    assert value(home, "game-tables") == "edited"


class Dials(Panel):
    def __init__(self, usual):
        self.dials = {"a": usual, "b": usual}
        self.keep("dials", "dials")

    def render(self):
        return [controls.button("Turn", lambda: self.dials.update(a=9)), str(self.dials)]


def test_only_what_was_changed_is_kept_and_a_spoilt_memory_is_ignored():
    assert "{'a': 9, 'b': 2}" in reloaded(Screen(lambda: Dials(1)).press("Turn"), lambda: Dials(2)).text
    for spoilt in ("{", "[]", '{"dials": 3}', '{"dials": [1, "x"]}', '{"other": [1, 2]}'):
        screen = Screen(lambda: Dials(1))
        screen.page.handle({"type": "memory", "memory": {"kept:dials": spoilt}})
        assert "{'a': 1, 'b': 1}" in screen.text
