"""A small network that chooses moves: one hidden layer for the view, and a vector for each move.

A move's chance goes by the product of the two.
"""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from itertools import accumulate
from math import exp
from typing import Any

import numpy as np

from companion.analysis.bots.features import PAIR, Sight, Vocabulary, move_features
from companion.analysis.playout import Playout
from companion.rules.blueprint import Blueprint
from companion.rules.listing import Move
from companion.rules.sight import visible

Array = np.typing.NDArray[Any]
_PAIR = np.dtype(PAIR)
_ZERO = np.float32(0)
#: No move is less likely than the best by more than this, as a logarithm. So play never stalls for good.
_LEAST_ODDS = -7.0


class Policy:
    """`seeing` has a row for each feature of views, and `moving` one for each feature of moves."""

    def __init__(
        self, blueprint: Blueprint, of_views: Vocabulary, of_moves: Vocabulary, seeing: Array, moving: Array
    ) -> None:
        self._blueprint, self.of_views, self.of_moves = blueprint, of_views, of_moves
        self.seeing, self.moving, self._sight = seeing, moving, Sight(blueprint, of_views)
        self._fields = [name for name in blueprint.fields if name != "turn"]
        #: Each move that has been met gets a number, by seat and number of players, and then has these.
        self._numbers: dict[tuple[int, int], dict[Move, int]] = {}
        self.move_features: list[bytes] = []
        self.move_vectors = np.zeros((64, moving.shape[1]), np.float32)

    def view_in(self, playout: Playout, seat: int) -> bytes:
        blueprint, state = self._blueprint, playout.state
        view = {name: getattr(state, name) for name in self._fields}
        for name in blueprint.secrets:
            view[name] = visible(blueprint, name, view[name], seat, state.players)
        return self._sight.vector(view, seat, state.players)

    def view_of(self, view: Mapping[str, Any], seat: int, players: int) -> bytes:
        return self._sight.vector({name: view.get(name) for name in self._fields}, seat, players)

    def numbers(self, moves: Sequence[Move], seat: int, players: int) -> list[int]:
        try:
            return [*map(self._numbers[seat, players].__getitem__, moves)]
        except KeyError:
            known = self._numbers.setdefault((seat, players), {})
            for move in moves:
                if move not in known:
                    known[move] = self._add(self.of_moves.vector(move_features(move, seat, players)))
            return [known[move] for move in moves]

    def _add(self, features: bytes) -> int:
        if (number := len(self.move_features)) == len(self.move_vectors):
            self.move_vectors = np.concatenate([self.move_vectors, self.move_vectors])
        self.move_features.append(features)
        self.move_vectors[number] = _product(features, self.moving)
        return number

    def pick(self, view: bytes, moves: list[int], luck: float, sharpness: float = 1) -> int:
        """The place of one of the moves. `luck` is from 0 up to 1."""
        hidden = np.maximum(_product(view, self.seeing), _ZERO)
        logits = self.move_vectors.take(moves, 0).dot(hidden).tolist()
        most = max(logits)
        tops = [*accumulate([exp(max((logit - most) * sharpness, _LEAST_ODDS)) for logit in logits])]
        return bisect_right(tops, luck * tops[-1])


def _product(features: bytes, rows: Array) -> Any:
    pairs = np.frombuffer(features, _PAIR)
    return pairs["weight"].dot(rows.take(pairs["number"], 0))
