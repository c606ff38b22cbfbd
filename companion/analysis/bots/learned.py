"""The `learned` bot, which teaches itself a game once for each set of rules and tables."""

from collections.abc import Sequence
from functools import cached_property
from random import Random
from typing import Any

import numpy as np

from companion.analysis.bots.features import Vocabulary
from companion.analysis.bots.kept import Kept
from companion.analysis.bots.policy import Policy
from companion.analysis.playout import Playout
from companion.analysis.progress import Reporter, quiet
from companion.core.game import AnyGame, Words
from companion.rules.blueprint import Blueprint
from companion.rules.listing import Move
from companion.rules.packed_rules import packed_rules
from companion.rules.replaying import check_steady

#: Part of each kept policy's name. Raise it when features, the network or the teaching change.
_FORMAT = 1
#: The usual budget of self-play.
SECONDS = 70
_KEPT = 40
#: It plays with less variety than it learned with.
_SHARPNESS = 2.0


class Learned:
    """`arrays` are the names of the features of views and of moves, and the weights of each."""

    recalls = False

    def __init__(self, blueprint: Blueprint, arrays: dict[str, Any]) -> None:
        self._blueprint, self._arrays = blueprint, arrays

    def __reduce__(self) -> tuple[Any, ...]:
        return Learned, (self._blueprint, self._arrays)

    @cached_property
    def _policy(self) -> Policy:
        arrays = self._arrays
        names = (Vocabulary(arrays[part].tobytes().decode().split("\0")) for part in ("views", "moves"))
        return Policy(self._blueprint, next(names), next(names), arrays["seeing"], arrays["moving"])

    def choose(self, playout: Playout, seat: int, moves: Sequence[Move]) -> Move:
        if len(moves) == 1:
            return moves[0]
        policy = self._policy
        numbers = policy.numbers(moves, seat, playout.state.players)
        return moves[policy.pick(policy.view_in(playout, seat), numbers, playout.random(), _SHARPNESS)]

    def __call__(self, view: Any, moves: Sequence[Any], luck: Random) -> Words:
        policy, seat, players = self._policy, view.seat, len(view["players"])
        seen, numbers = policy.view_of(view, seat, players), policy.numbers(moves, seat, players)
        move: Words = moves[policy.pick(seen, numbers, luck.random(), _SHARPNESS)]
        return move


def _arrays(policy: Policy) -> dict[str, Any]:
    views, moves = policy.of_views.numbers, policy.of_moves.numbers
    return {
        "views": np.frombuffer("\0".join(views).encode(), np.uint8),
        "moves": np.frombuffer("\0".join(moves).encode(), np.uint8),
        "seeing": policy.seeing[: len(views) + 1].copy(),
        "moving": policy.moving[: len(moves) + 1].copy(),
    }


#: The latest that were taught or read, each after what it is for. A class in no file has no other place.
_recent: list[tuple[tuple[object, ...], dict[str, Any]]] = []


def make(
    game: AnyGame, tables: Any, players: int, budget: int = SECONDS, report: Reporter = quiet
) -> Learned:
    rules, made_from = packed_rules(game), (_FORMAT, repr(tables), budget)
    key = rules.blueprint.rules, *made_from
    if not (arrays := next((arrays for known, arrays in _recent if known == key), None)):
        kept = Kept(game, "learned", _KEPT, *made_from)
        if not (arrays := kept.read()):
            from companion.analysis.bots.self_play import teach

            check_steady(machine := rules.machine(tables, players))
            arrays = _arrays(teach(rules, tables, budget, report))
            machine.check_constants()
            kept.write(arrays)
        _recent[:] = [(key, arrays), *_recent[:3]]
    return Learned(rules.blueprint, arrays)
