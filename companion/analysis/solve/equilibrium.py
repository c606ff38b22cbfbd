"""Best play for two rivals with something hidden: the sequence-form linear programme.

A seat knows all that it has ever seen. Its plan gives a weight to each sequence of its own decisions.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, partial
from itertools import product
from math import nan
from operator import mul
from random import Random
from typing import NamedTuple

import numpy as np
from scipy import sparse

from companion.analysis.progress import Reporter
from companion.analysis.solve import sizing
from companion.analysis.solve.graph import uncollected
from companion.analysis.solve.iteration import Array
from companion.analysis.solve.luck import outcomes_of
from companion.analysis.solve.plans import NEVER, Planner, Side
from companion.analysis.solve.sizing import Unsolvable
from companion.core.chance import Chance
from companion.rules.listing import Move, Together, offers_of
from companion.rules.machine import Machine, Observation, Payoffs, Said
from companion.rules.packing import Packed

_SIZED_AT = 5000
#: The moves of each seat that is to choose.
_Offers = dict[int, tuple[Move, ...]]


class Decision(NamedTuple):
    """All that a seat knows when it is to move."""

    seat: int
    observations: tuple[Observation, ...]
    moves: tuple[Move, ...]


#: How often to make each move, and what each is worth. A worth is NaN where best play never leads.
Plays = dict[Decision, tuple[list[float], list[float]]]


@dataclass
class _Seat:
    #: Each run of observations by its number, as the run before it and the latest observation.
    runs: dict[tuple[int, int], int] = field(default_factory=dict)
    numbers: dict[Observation, int] = field(default_factory=dict)
    #: By run and moves: the sequence that led there, the sequence of the first move, and how it is reached.
    decisions: dict[tuple[int, tuple[Move, ...]], tuple[int, int, dict[int, float]]] = field(
        default_factory=dict
    )
    sequences: int = 1

    def number(self, observation: Observation) -> int:
        return self.numbers.setdefault(observation, len(self.numbers))

    def saw(self, run: int, observation: int) -> int:
        return self.runs.setdefault((run, observation), len(self.runs))

    def side(self, rival: "_Seat") -> Side:
        cells = [(0, 0, 1.0)]
        for row, (_, _, reach) in enumerate(self.decisions.values(), 1):
            cells += [(row, sequence, chance) for sequence, chance in reach.items()]
        rows, columns, chances = zip(*cells, strict=True)
        parents = np.array([-1, *(parent for parent, _, _ in self.decisions.values())])
        owners = np.repeat(np.arange(len(parents)), [1, *(len(moves) for _, moves in self.decisions)])
        return Side(
            parents, owners, sparse.csr_array((chances, (rows, columns)), (len(parents), rival.sequences))
        )

    def observations(self) -> list[tuple[Observation, ...]]:
        whole: list[tuple[Observation, ...]] = []
        numbered = list(self.numbers)
        for earlier, latest in self.runs:
            whole.append((*(whole[earlier] if earlier >= 0 else ()), numbered[latest]))
        return whole


class _History(NamedTuple):
    position: Packed
    runs: tuple[int, ...]
    sequences: tuple[int, int]


class _Step(NamedTuple):
    after: Packed
    #: For each seat, the number of its observation.
    seen: tuple[int, ...]
    chance: float


def _alike(steps: Iterable[_Step]) -> list[frozenset[Packed]]:
    """Where these steps lead, in sets that look the same to every seat."""
    alike = defaultdict(set)
    for step in steps:
        alike[step.seen].add(step.after)
    return [frozenset(positions) for positions in alike.values()]


class _Tree:
    def __init__(self, machine: Machine, report: Reporter) -> None:
        self._machine, self.seats = machine, (_Seat(), _Seat())
        #: The first seat's payoff by pair of sequences, weighted by the luck that it takes.
        self.payoffs: dict[tuple[int, int], float] = defaultdict(float)
        self.total: Fraction | None = None
        self.histories = 0
        #: Many histories pass through one position: its payoff, or its moves and the steps of each.
        self._outlooks: dict[Packed, tuple[float, _Offers, list[list[_Step]]]] = {}
        starts = self._steps(machine.start, {}, None)
        self._guard = sizing.MemoryGuard(machine, starts[0].after)
        layer: dict[_History, float] = defaultdict(float)
        for start in starts:
            layer[_History(start.after, self._runs((-1, -1), start.seen), (0, 0))] += start.chance
        depth, is_sized = 0, False
        while layer:
            earlier, layer = layer, defaultdict(float)
            for history, weight in earlier.items():
                self._follow(history, weight, layer)
                self.histories += 1
                if (found := self.histories + len(layer)) > sizing.LEEWAY * sizing.MAX_HISTORIES:
                    raise sizing.too_large(f"over {sizing.MAX_HISTORIES:,} histories", sizing.MAX_HISTORIES)
                if not is_sized and (is_sized := found > _SIZED_AT):
                    self._check_size(starts)
                if self.histories % 5000 == 0:
                    report(f"Exploring: {self.histories:,} histories")
            self._check_depth(depth := depth + 1)
        machine.check_untouched()

    def _check_depth(self, depth: int) -> None:
        """A history that is longer than there are positions has passed through one of them twice."""
        if depth > len(self._outlooks):
            raise Unsolvable("Something is hidden and positions recur, so what a seat recalls has no end.")

    def _check_size(self, starts: list[_Step]) -> None:
        """Rough estimates settle most games, and a finer one the rest."""
        limit = sizing.MAX_HISTORIES
        for sample, margin in ((12, 25), (100, 4), (900, 1.25)):
            if (estimate := self._estimate(starts, sample, margin * limit)) > margin * limit:
                raise sizing.estimated(estimate, "histories", limit)
            if estimate < limit / 4:
                return

    def _estimate(self, starts: list[_Step], sample: int, enough: float) -> float:
        """Count the histories layer by layer, thinning one that is too wide to a weighted sample.

        Those that the seats cannot tell apart may merge, so each set of such positions is followed as one.
        """
        luck, total, depth = Random(0), 0.0, 0
        layer: dict[frozenset[Packed], float] = dict(Counter(_alike(starts)))
        while layer and (total := total + (size := sum(len(key) * n for key, n in layer.items()))) <= enough:
            later, ahead = defaultdict[frozenset[Packed], float](float), luck.random()
            rate = 1 if sum(map(len, layer)) <= sample else max(sample / size, 1 / sum(layer.values()))
            for positions, times in layer.items():
                odds = min(1, times * rate)
                if (ahead := ahead + odds) < 1:
                    continue
                ahead -= 1
                steps = (step for at in positions for each in self._outlook(at)[2] for step in each)
                for key in _alike(steps):
                    later[key] += times / odds
            layer = later
            self._check_depth(depth := depth + 1)
        return total

    def _steps(
        self, rule: Callable[[Chance], tuple[Packed, Said]], offers: _Offers, move: Move | None
    ) -> list[_Step]:
        machine, seats = self._machine, list(enumerate(self.seats[: self._machine.players]))
        return [
            _Step(
                after,
                tuple(seat.number(machine.observation(at, offers, move, said, after)) for at, seat in seats),
                float(chance),
            )
            for (after, said), chance in outcomes_of(rule).items()
        ]

    def _outlook(self, position: Packed) -> tuple[float, _Offers, list[list[_Step]]]:
        if (known := self._outlooks.get(position)) is None:
            machine = self._machine
            payoffs = machine.result(position)
            moves = machine.moves(position) if payoffs is None else []
            offers = {seat: tuple(own) for seat, own in offers_of(position[0], moves).items()}
            if moves and isinstance(together := moves[0], Together):
                moves = [
                    together.picking(dict(zip(offers, picks, strict=True)))
                    for picks in product(*offers.values())
                ]
            steps = [self._steps(partial(machine.play, position, move), offers, move) for move in moves]
            known = self._outlooks[position] = self._payoff(payoffs) if payoffs else 0, offers, steps
            self._guard.weigh(position, len(self._outlooks))
        return known

    def _runs(self, runs: tuple[int, ...], seen: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(map(_Seat.saw, self.seats, runs, seen))

    def _payoff(self, payoffs: Payoffs) -> float:
        if len(payoffs) == 2:
            self.total = sum(payoffs, Fraction()) if self.total is None else self.total
            if sum(payoffs) != self.total:
                raise Unsolvable(
                    "With something hidden, only pure rivals can be solved: the payoffs must always add up "
                    f"to the same. Here they make {self.total} at one end and {sum(payoffs)} at another."
                )
        return float(payoffs[0])

    def _follow(self, history: _History, weight: float, layer: dict[_History, float]) -> None:
        payoff, offers, steps = self._outlook(history.position)
        if not offers:
            self.payoffs[history.sequences] += weight * payoff
            return
        # A seat that chooses goes on to a sequence for each of its moves, and the other keeps its own.
        onward = [range(sequence, sequence + 1) for sequence in history.sequences]
        for mover, moves in offers.items():
            seat = self.seats[mover]
            if (key := (history.runs[mover], moves)) not in seat.decisions:
                seat.decisions[key] = history.sequences[mover], seat.sequences, defaultdict(float)
                seat.sequences += len(moves)
            _, first, reach = seat.decisions[key]
            # Of two that choose at once, the second counts as moving after the first, unaware of its move.
            for sequence in onward[1 - mover]:
                reach[sequence] += weight
            onward[mover] = range(first, first + len(moves))
        for sequences, outcomes in zip(product(onward[0], onward[1]), steps, strict=True):
            for after, seen, chance in outcomes:
                layer[_History(after, self._runs(history.runs, seen), sequences)] += weight * chance


class Equilibrium:
    def __init__(self, machine: Machine, report: Reporter) -> None:
        if machine.players > 2:
            raise Unsolvable(
                f"With something hidden, only one or two seats can be solved, not {machine.players}."
            )
        with uncollected():
            tree = _Tree(machine, report)
        report(f"Solving a linear programme over {tree.histories:,} histories")
        self.histories, self._seats, self._total = tree.histories, tree.seats, float(tree.total or 0)
        first, second = tree.seats
        self._sides = first.side(second), second.side(first)
        rows, columns = zip(*tree.payoffs, strict=True)
        self._payoffs = sparse.csr_array(
            (list(tree.payoffs.values()), (rows, columns)), (first.sequences, second.sequences)
        )
        self._planner = Planner(self._payoffs, *self._sides)
        self.value = [self._planner.value + 0.0, self._total - self._planner.value][: machine.players]

    @cached_property
    def plays(self) -> Plays:
        """Worked out when first asked for, as a measure needs only the value."""
        plan, first = self._planner.plans()
        answer, second = Planner(-self._payoffs.T, *self._sides[::-1]).plans()
        plays = _plays(0, self._seats[0], plan, first, answer, self._payoffs @ answer, 0)
        return plays | _plays(1, self._seats[1], answer, second, plan, -self._payoffs.T @ plan, self._total)


def _plays(
    number: int, seat: _Seat, plan: Array, weights: Array, rivals: Array, gains: Array, total: float
) -> Plays:
    plays, observations = {}, seat.observations()
    planned, all_weights, rivals_plan, all_gains = (each.tolist() for each in (plan, weights, rivals, gains))
    for (run, moves), (parent, first, reach) in reversed(seat.decisions.items()):
        shares, own = all_weights[first : first + len(moves)], all_gains[first : first + len(moves)]
        all_gains[parent] += (most := max(own))
        likely = sum(chance * rivals_plan[sequence] for sequence, chance in reach.items())
        if not planned[parent] or not any(shares):
            # Where its own plan never leads, a seat makes the best of what the rival's plan would do.
            best = [float(gain >= most - NEVER * likely) for gain in own]
            shares = kept if any(kept := list(map(mul, shares, best))) else best
        worths = [gain / likely + total if likely else nan for gain in own]
        plays[Decision(number, observations[run], moves)] = [share / sum(shares) for share in shares], worths
    return dict(reversed(plays.items()))
