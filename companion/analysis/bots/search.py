"""The `search` bot: Monte Carlo tree search, over positions that agree with what its seat has seen."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log, sqrt
from random import Random
from typing import Any

from companion.analysis.bots.beliefs import sample_worlds
from companion.analysis.solve.luck import RolloutChance
from companion.core.game import AnyGame, View, Words
from companion.rules.faults import GameFileError
from companion.rules.listing import Move, Together, offers_of
from companion.rules.machine import Machine
from companion.rules.packed_rules import PackedRules, packed_rules
from companion.rules.packing import Packed

#: For one decision. Work is counted, never timed, so that a seed always gives the same move.
_ROLLOUTS, _ROLLOUT_MOVES = 200, 20_000
_LONGEST_ROLLOUT = 2000
#: How much exploring counts against the mean payoff, as a share of the range of payoffs.
_UCB_CONSTANT = 0.7


def position_in(machine: Machine, view: View) -> Packed:
    """With nothing hidden, a view is the whole position."""
    return machine.position({name: view[name] for name in machine.blueprint.fields})


def _in_world(machine: Machine, world: Packed, seat: int, moves: Sequence[Move]) -> Sequence[Move]:
    """A seat's moves as they are played. If it chooses together with others, they choose at random."""
    if not machine.blueprint.moves[name := moves[0].name].together:
        return moves
    offers = offers_of(world[0], machine.moves(world))
    rivals = {at: own for at, own in offers.items() if own[0].name == name}
    return [Together.of(name, rivals, {seat: move}) for move in moves]


class _Tree:
    def __init__(self, machine: Machine, luck: Random) -> None:
        self._machine, self._luck = machine, luck
        #: By what the mover sees: how often each move was tried, and the payoffs that it brought.
        self.tried: dict[Packed, dict[Move, list[float]]] = {}
        self._low, self._high = 0.0, 0.0
        self.moves_made = 0

    def _choose(self, tried: dict[Move, list[float]], moves: list[Move]) -> Move:
        """UCB1: the highest mean payoff plus an exploration bonus, once every move has been tried."""
        if fresh := [move for move in moves if move not in tried]:
            return self._luck.choice(fresh)
        bonus = (
            _UCB_CONSTANT * (self._high - self._low or 1) * sqrt(log(sum(tried[move][0] for move in moves)))
        )
        return max(moves, key=lambda move: tried[move][1] / tried[move][0] + bonus / sqrt(tried[move][0]))

    def rollout(self, position: Packed, first: Move, luck: Random) -> list[float]:
        """Play one game out. It adds one decision to the tree, and after that moves are made at random."""
        machine, chance, path, in_tree = self._machine, RolloutChance(luck), [], True
        position, _ = machine.play(position, first, chance)
        payoffs = [0.0] * machine.players
        for _ in range(_LONGEST_ROLLOUT):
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
    rules: PackedRules
    tables: Any

    def __call__(
        self, view: Any, moves: Sequence[Any], luck: Random, worlds: Sequence[Packed] | None = None
    ) -> Words:
        """Sequential halving: all moves meet the same worlds and dice, and the worse half drop out."""
        machine, seat = self.rules.machine(self.tables, view["players"]), view.seat
        left: list[Move] = luck.sample(list(moves), len(moves))
        if len(left) == 1:
            return left[0]
        hidden = machine.blueprint.has_secrets
        if worlds is None:
            worlds = (
                sample_worlds(machine, seat, view.observations, luck)
                if hidden
                else [position_in(machine, view)]
            )
        tree, sums, rollouts = _Tree(machine, luck), dict.fromkeys(left, 0.0), 0
        stages = (len(left) - 1).bit_length()
        for stage in range(1, stages + 1):
            while worlds and max(rollouts / _ROLLOUTS, tree.moves_made / _ROLLOUT_MOVES) < stage / stages:
                world, seed, rollouts = luck.choice(worlds), luck.random(), rollouts + len(left)
                try:
                    firsts = _in_world(machine, world, seat, left)
                    gains = [tree.rollout(world, move, Random(seed))[seat] for move in firsts]
                except GameFileError:
                    if hidden:  # A sampled world may be one that the rules never meet.
                        continue
                    raise
                for move, gain in zip(left, gains, strict=True):
                    sums[move] += gain
            left = sorted(left, key=lambda move: -sums[move])[: (len(left) + 1) // 2]
        return left[0]


def make(game: AnyGame, tables: Any, players: int) -> Search:
    return Search(packed_rules(game), tables)
