import re
from contextlib import ExitStack
from itertools import count
from pathlib import Path

import pytest

from companion import Session
from companion.core.sheets import Sheet

MANUAL = (Path(__file__).parents[3] / "docs" / "cards.md").read_text(encoding="utf-8")


@pytest.fixture
def banquet(tmp_path):
    """The manual's game, beside its sheet."""
    for name, text in re.findall(r'title="(.+)"\n((?s:.*?))```', MANUAL):
        (tmp_path / name).write_text(text, encoding="utf-8")
    return tmp_path / "banquet.py"


@pytest.fixture
def start(tmp_path):
    numbers = count()

    def create(game, *names, seed=1, **settings):
        players = Sheet.of("roster", [["player"], *([name] for name in names)]) if names else None
        path = tmp_path / f"{next(numbers)}.companion"
        return stack.enter_context(Session.create(path, game, players=players, seed=seed, settings=settings))

    with ExitStack() as stack:
        yield create


@pytest.fixture
def written(banquet):
    """A game for two with the banquet's cards, from the body of its class."""

    def write(body):
        head = (
            "from companion import *\n"
            "class Trial(Rules, players=2):\n"
            "    class Tables(Rules.Tables):\n"
            '        dishes: Cards = Cards("dishes.csv")\n'
            "    over: Undrawn[bool] = False\n"
            "    def result(self, tables):\n"
            "        return [1, 0] if self.over else None\n"
        )
        lines = [line.removeprefix("    ") for line in body.splitlines()]
        (file := banquet.with_name("trial.py")).write_text(head + "\n".join(lines), encoding="utf-8")
        return file

    return write
