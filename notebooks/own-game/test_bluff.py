"""Copy this beside a package of your own, and run it with pytest."""

from fractions import Fraction

import pytest
from bluff.odds import dare_odds

from companion import PUBLIC, Session, catalog
from companion.testing import GameContract, Screen


@pytest.fixture(autouse=True)
def in_catalog(monkeypatch, tmp_path):
    monkeypatch.setitem(catalog.PACKAGES, "bluff", "bluff")
    monkeypatch.setenv("COMPANION_HOME", str(tmp_path / "home"))


@pytest.fixture
def game(tmp_path):
    with Session.create(tmp_path / "night.companion", "bluff", seed=1) as session:
        yield session


class TestContract(GameContract):
    game = "bluff"

    def secrets(self, new):
        first, second = new(), new()
        first.do("set Ada.die 1")
        second.do("set Ada.die 6")
        yield first, second, [PUBLIC, "Ben"]


def test_exact_odds_come_from_the_rule_that_plays(game):
    assert dare_odds(game.position().tables, 4) == {"fails": Fraction(15, 36), "scores": Fraction(21, 36)}
    game.do("set Ada.die 4")
    assert game.preview("dare Ada", dice=[3, 4, 1]).events[0].text == "Ada dares and scores."
    assert game.preview("dare Ada", dice=[3, 3, 1]).events[0].text == "Ada dares and fails."


def test_a_player_dares_from_a_phone(game):
    assert "Ben dares and" in Screen.board(game, "Ben").press("Ben dares").text
