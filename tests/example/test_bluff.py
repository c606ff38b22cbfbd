"""A game from outside the package gets everything through one line in the catalog."""

from fractions import Fraction

import pytest

from companion import catalog
from companion.core.events import PUBLIC
from companion.testing import GameContract, Screen
from companion.widgets.screens.app import App
from tests.example.bluff.odds import dare_odds
from tests.support.cli import companion

pytestmark = pytest.mark.usefixtures("bluff_in_catalog")


class TestContract(GameContract):
    game = "bluff"

    def secrets(self, new):
        first, second = new(), new()
        first.do("set Ada.die 1")
        second.do("set Ada.die 6")
        yield first, second, [PUBLIC, "Ben"]


def test_exact_odds_come_from_the_rule_that_plays(bluff):
    assert dare_odds(bluff.position().tables, 4) == {"fails": Fraction(15, 36), "scores": Fraction(21, 36)}
    bluff.do("set Ada.die 4")
    assert bluff.preview("dare Ada", dice=[3, 4, 1]).events[0].text == "Ada dares and scores."
    assert bluff.preview("dare Ada", dice=[3, 3, 1]).events[0].text == "Ada dares and fails."


def test_it_is_on_the_home_screen_and_the_odds_dashboard():
    screen = Screen(App).press("Try the example: Bluff").press("Ben dares")
    assert "Ben dares and" in screen.text
    screen.press("Home").press("Open the odds dashboard").press("Bluff").change("die", "4")
    assert "scores 7/12 (58.3%)" in screen.text


def test_it_is_on_the_command_line(tmp_path):
    assert companion("new", "bluff", tmp_path / "save").code == 0
    assert list(companion("show", tmp_path / "save", "--seat", "Cy", "--json").json["view"]["dice"]) == ["Cy"]


def test_a_package_must_go_by_its_games_name(monkeypatch, tmp_path):
    monkeypatch.setitem(catalog.PACKAGES, "wager", "tests.example.bluff")
    assert "Set its name to “wager”" in companion("new", "wager", tmp_path / "save").err
    assert not (tmp_path / "save").exists()
