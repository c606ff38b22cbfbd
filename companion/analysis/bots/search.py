"""The `search` bot: Monte Carlo tree search, over positions that agree with what its seat has seen."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log, sqrt
from random import Random
from typing import Any

from companion.analysis.bots.beliefs import imagine
from companion.analysis.solve.luck import Imagined
from companion.core.game import View, Words
from companion.rules.faults import GameFileError
from companion.rules.game import OneFileGame
from companion.rules.machine import Machine, Move
from companion.rules.packing import Packed

#: For one decision. Work is counted, never timed, so that a seed always gives the same move.
_GAMES_IMAGINED, _MOVES_IMAGINED = 200, 20_000
_LONGEST_GAME, _CURIOSITY = 2000, 0.7


def position_in(machine: Machine, view: View) -> Packed:
    """With nothing hidden, a view is the whole position."""
    return machine.position({name: view[name] for name in machine.blueprint.fields})


class _Tree:
    def __init__(self, machine: Machine, luck: Random) -> None:
        self._machine, self._luck = machine, luck
        #: By what the mover sees: how often each move was tried, and the payoffs that it brought.
        self.tried: dict[Packed, dict[Move, list[float]]] = {}
        self._low, self._high = 0.0, 0.0
        self.moves_made = 0

    def _choose(self, tried: dict[Move, list[float]], moves: list[Move]) -> Move:
        if fresh := [move for move in moves if move not in tried]:
            return self._luck.choice(fresh)
        doubt = _CURIOSITY * (self._high - self._low or 1) * sqrt(log(sum(tried[move][0] for move in moves)))
        return max(moves, key=lambda move: tried[move][1] / tried[move][0] + doubt / sqrt(tried[move][0]))

    def play(self, position: Packed, first: Move, luck: Random) -> list[float]:
        """One imagined game, which adds one decision to the tree. After that, moves are made at random."""
        machine, chance, path, in_tree = self._machine, Imagined(luck), [], True
        position, _ = machine.play(position, first, chance)
        payoffs = [0.0] * machine.players
        for _ in range(_LONGEST_GAME):
            self.moves_made += 1
            if (result := machine.result_of(state := machine.state(position))) is not None:
                payoffs = [float(payoff) for payoff in result]
                break
            moves = machine.moves_of(state)
            move = moves[int(luck.random() * len(moves))]
            if in_tree and len(moves) > 1:
                tried = self.tried.setdefault(machine.seen(position, position[0]), {})
                move = self._choose(tried, moves)
                in_tree = move in tried
                tried.setdefault(move, [0, 0.0])[0] += 1
                path.append((tried[move], position[0]))
            position, _ = machine.apply(state, move, chance)
        self._low, self._high = min(self._low, *payoffs), max(self._high, *payoffs)
        for record, seat in path:
            record[1] += payoffs[seat]
        return payoffs


@dataclass(frozen=True)
class Search:
    game: OneFileGame
    tables: Any
    players: int

    def __call__(
        self, view: Any, moves: Sequence[Any], luck: Random, worlds: Sequence[Packed] | None = None
    ) -> Words:
        """Each round tries every move in the same world with the same dice, and the worse half drop out."""
        machine, seat = self.game.machine(self.tables, self.players), view["turn"]
        left: list[Move] = luck.sample(list(moves), len(moves))
        if len(left) == 1:
            return left[0]
        hidden = machine.blueprint.has_secrets
        if worlds is None:
            worlds = imagine(machine, seat, view.sightings, luck) if hidden else [position_in(machine, view)]
        tree, sums, games = _Tree(machine, luck), dict.fromkeys(left, 0.0), 0
        stages = (len(left) - 1).bit_length()
        for stage in range(1, stages + 1):
            while worlds and max(games / _GAMES_IMAGINED, tree.moves_made / _MOVES_IMAGINED) < stage / stages:
                world, seed, games = luck.choice(worlds), luck.random(), games + len(left)
                try:
                    gains = [tree.play(world, move, Random(seed))[seat] for move in left]
                except GameFileError:
                    if hidden:  # An imagined position may be one that the rules never meet.
                        continue
                    raise
                for move, gain in zip(left, gains, strict=True):
                    sums[move] += gain
            left = sorted(left, key=lambda move: -sums[move])[: (len(left) + 1) // 2]
        return left[0]
