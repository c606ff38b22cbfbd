"""The `random` bot, which can play any game."""

from collections.abc import Sequence
from random import Random
from typing import Any

from companion.core.game import AnyGame, Bot, View, Words


def at_random(view: View, moves: Sequence[Words], luck: Random) -> Words:
    return luck.choice(moves)


def make(game: AnyGame, tables: Any, players: int) -> Bot:
    return at_random
