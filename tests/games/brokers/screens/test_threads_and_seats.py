"""The longest message in a thread, and the page of a player who is replaced."""

import pytest

from companion.core.errors import Refusal
from companion.saves import Session
from companion.testing import Screen
from companion.widgets.seat.desk import NO_SEAT
from tests.games.brokers.table import roster


@pytest.fixture
def game(tmp_path):
    with Session.create(tmp_path / "court", "brokers", seed=1, players=roster(scum=["O4", "O5"])) as session:
        yield session


def test_a_message_holds_4000_characters(game):
    game.do(["say", "scum", "x" * 4000], seat="O5")
    assert "x" * 4000 in game.log("O4")[-1].text
    with pytest.raises(Refusal, match="4,000 characters"):
        game.do(["say", "scum", "x" * 4001], seat="O5")


@pytest.mark.parametrize("tab", ["Orders", "Threads"])
def test_a_replaced_player_is_told_that_they_have_no_seat(game, tab):
    with Session(game.path) as own:
        screen = Screen.board(own, "O4")
        screen.press(tab)
        game.do("replace O4 with Lady Grey")
        for _ in range(2):
            screen.page.tick()
        assert NO_SEAT in screen.text
        assert "no seat called" not in screen.text
