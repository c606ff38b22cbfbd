from contextlib import ExitStack
from itertools import count
from pathlib import Path

import pytest

from companion.saves import Session
from companion.testing import GameContract

GAMES = Path(__file__).with_name("games")


class TestPig(GameContract):
    game, steps = "pig", 8


class TestHiddenPileAndAMoveCalledDraw(GameContract):
    game = GAMES / "tricks.py"


class TestSecretMoves(GameContract):
    game = GAMES / "hands.py"


def test_the_contract_catches_a_move_that_gives_away_a_rivals_card(tmp_path):
    source = (GAMES / "tricks.py").read_text(encoding="utf-8").replace("ranks: int = 3", "ranks: int = 50")
    leak = """
    @move(choices=lambda self, tables: self.hands[1])
    def point_at(self, tables, chance, card):
        pass
"""
    (file := tmp_path / "peek.py").write_text(source + leak)
    with ExitStack() as stack:
        numbers = count()

        def new(seed=1):
            return stack.enter_context(Session.create(tmp_path / str(next(numbers)), file, seed=seed))

        with pytest.raises(AssertionError, match=r"^Ilse"):
            GameContract().test_a_secret_makes_no_difference_to_outsiders(new)
