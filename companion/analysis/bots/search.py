"""The `search` bot: information-set Monte Carlo tree search, over worlds that fit what its seat saw."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf, log, sqrt
from random import Random
from typing import Any

from companion.analysis.bots.beliefs import sample_worlds
from companion.analysis.playout import Lineup, Playout
from companion.analysis.progress import Reporter, quiet
from companion.analysis.standings import utilities
from companion.core.game import AnyGame, View, Words
from companion.rules.faults import GameFileError
from companion.rules.listing import Move
from companion.rules.machine import Machine
from companion.rules.packed_rules import PackedRules, packed_rules
from companion.rules.packing import Packed

#: For one decision, unless a budget is given. Work is counted, never timed, so a seed fixes the move.
_SIMULATIONS, _MOVES = 400, 12_000
_LONGEST_ROLLOUT = 2000
#: How much exploring counts against the mean payoff, as a share of the range of payoffs.
_UCB_CONSTANT = 0.5


def position_in(machine: Machine, view: View) -> Packed:
    """With nothing hidden, a view is the whole position."""
    return machine.position({name: view[name] for name in machine.blueprint.fields})


class _Tree:
    """It plays every seat of a simulation until that meets a new decision. The rest is played at random."""

    recalls = False

    def __init__(self, machine: Machine, seat: int) -> None:
        self._machine, self._seat, self._lineup = machine, seat, Lineup(machine, [self])
        #: By seat and what it sees: how often each move was tried, and what those tries brought together.
        self._tried: dict[tuple[int, Packed], dict[Move, list[float]]] = {}
        self._path: list[tuple[list[float], int]] = []
        self._first: Move | None = None
        self._low, self._high = inf, -inf
        self.moves_made = 0

    def choose(self, playout: Playout, seat: int, moves: Sequence[Move]) -> Move:
        if self._first and seat == self._seat:
            move, self._first = self._first, None
            return move
        if len(moves) == 1:
            return moves[0]
        tried = self._tried.setdefault((seat, self._machine.seen(playout.position, seat)), {})
        if fresh := [move for move in moves if move not in tried]:
            move = fresh[int(playout.random() * len(fresh))]
            if not self._first:
                self._lineup.players[:] = [None] * self._machine.players
        else:
            # UCB1: the highest mean payoff plus an exploration bonus.
            spread = max(self._high - self._low, 0) or 1
            bonus = _UCB_CONSTANT * spread * sqrt(log(sum(tried[move][0] for move in moves)))
            move = max(moves, key=lambda move: tried[move][1] / tried[move][0] + bonus / sqrt(tried[move][0]))
        tried.setdefault(move, [0, 0.0])[0] += 1
        self._path.append((tried[move], seat))
        return move

    def simulate(self, world: Packed, first: Move, key: str) -> float:
        self._first, self._path = first, []
        self._lineup.players[:] = [self.choose] * self._machine.players
        payoffs = (playout := Playout(self._lineup, key, world)).finish(limit=_LONGEST_ROLLOUT)
        self.moves_made += playout.moves_made or _LONGEST_ROLLOUT
        gains = utilities(payoffs or [0] * self._machine.players)
        self._low, self._high = min(self._low, *gains), max(self._high, *gains)
        for record, seat in self._path:
            record[1] += gains[seat]
        return gains[self._seat]


@dataclass(frozen=True)
class Search:
    rules: PackedRules
    tables: Any
    #: The simulations for each decision.
    budget: int | None = None
    recalls = True

    def rollout_moves(self, left: float) -> float:
        """About how many moves it thinks through for a decision, when a game has so many to go."""
        return self.budget * left if self.budget else min(_SIMULATIONS * left, _MOVES)

    def choose(self, playout: Playout, seat: int, moves: Sequence[Move]) -> Move:
        """It goes on from the worlds that it last sampled, so a long game makes it no slower."""
        if len(moves) == 1:
            return moves[0]
        machine, luck, worlds = playout.lineup.machine, playout.luck(seat), [playout.position]
        if machine.blueprint.has_secrets:
            since, earlier = playout.memory.get((Search, seat), (0, []))
            worlds = sample_worlds(machine, seat, playout.observations(seat, since), luck, earlier)
            playout.memory[Search, seat] = len(playout.trail), worlds
        return self._best(machine, seat, moves, luck, worlds)

    def __call__(
        self, view: Any, moves: Sequence[Any], luck: Random, worlds: Sequence[Packed] | None = None
    ) -> Words:
        machine = self.rules.machine(self.tables, view["players"])
        if worlds is None and machine.blueprint.has_secrets:
            worlds = sample_worlds(machine, view.seat, view.observations, luck)
        return self._best(
            machine, view.seat, moves, luck, [position_in(machine, view)] if worlds is None else worlds
        )

    def _best(
        self, machine: Machine, seat: int, moves: Sequence[Move], luck: Random, worlds: Sequence[Packed]
    ) -> Move:
        """Sequential halving: all moves meet the same worlds and dice, and the worse half drop out."""
        left = luck.sample(list(moves), len(moves))[: self.budget]
        tree, sums, done = _Tree(machine, seat), dict.fromkeys(left, 0.0), 0
        stages, most_moves = (len(left) - 1).bit_length(), inf if self.budget else _MOVES
        for stage in range(1, stages + 1):
            while (
                worlds
                and max(done / (self.budget or _SIMULATIONS), tree.moves_made / most_moves) < stage / stages
            ):
                world, key, done = luck.choice(worlds), str(luck.getrandbits(48)), done + len(left)
                try:
                    gains = [tree.simulate(world, move, key) for move in left]
                except GameFileError:
                    if machine.blueprint.has_secrets:  # A sampled world may be one that the rules never meet.
                        continue
                    raise
                for move, gain in zip(left, gains, strict=True):
                    sums[move] += gain
            left = sorted(left, key=lambda move: -sums[move])[: (len(left) + 1) // 2]
        return left[0]


def make(
    game: AnyGame, tables: Any, players: int, budget: int | None = None, report: Reporter = quiet
) -> Search:
    return Search(packed_rules(game), tables, budget)
