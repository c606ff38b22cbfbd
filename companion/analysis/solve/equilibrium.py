"""Best play for two rivals with something hidden: the sequence-form linear programme.

A seat knows all that it has ever seen. Its plan gives a weight to each sequence of its own decisions.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cached_property, partial
from itertools import product
from math import nan
from operator import mul
from random import Random
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from companion.analysis.progress import Reporter
from companion.analysis.solve import sizing
from companion.analysis.solve.graph import uncollected
from companion.analysis.solve.iteration import Array, spans
from companion.analysis.solve.luck import outcomes_of
from companion.analysis.solve.plans import NEVER, Planner, Side
from companion.analysis.solve.sizing import Unsolvable
from companion.core.chance import Chance
from companion.rules.listing import Move, Together, offers_of
from companion.rules.machine import Machine, Observation, Payoffs, Said
from companion.rules.packing import Packed

_SIZED_AT = 5000
#: The ways out of a layer may be so many times the limit on histories, since some will merge.
_MERGED_AT_MOST = 15
#: The moves of each seat that is to choose.
_Offers = dict[int, tuple[Move, ...]]


class Decision(NamedTuple):
    """All that a seat knows when it is to move."""

    seat: int
    observations: tuple[Observation, ...]
    moves: tuple[Move, ...]


#: How often to make each move, and what each is worth. A worth is NaN where best play never leads.
Plays = dict[Decision, tuple[list[float], list[float]]]


def _numbered(*columns: Array) -> tuple[Array, Array]:
    """Where each distinct row first comes, in that order, and for each row which of those it is."""
    keys = columns[0]
    for column in columns[1:]:
        keys = keys * (column.max() + 1) + column
    _, firsts, kinds = np.unique(keys, return_index=True, return_inverse=True)
    order = firsts.argsort()
    return firsts[order], order.argsort()[kinds]


def _summed(parts: Sequence[tuple[Array, Array, Array]], shape: tuple[int, int]) -> Any:
    """A matrix from rows, columns and weights, in which equal places add up."""
    rows, columns, weights = map(np.concatenate, zip(*parts, strict=True))
    return sparse.csr_array((weights, (rows, columns)), shape)


class _Seat:
    """Its decisions and its sequences are numbered from 1. Number 0 is the start, where nothing is chosen."""

    def __init__(self) -> None:
        #: Each observation and each set of moves, by its number.
        self.numbers: dict[Observation, int] = {}
        self.menus: dict[tuple[Move, ...], int] = {(): 0}
        #: Each run of observations, as the run before it and the latest observation. Run 0 is empty.
        self._runs: list[tuple[int, int]] = [(0, 0)]
        #: Each decision: its run, its moves, and the sequence that led there.
        self.decisions: list[tuple[int, int, int]] = [(0, 0, -1)]
        #: In parts: how many moves each decision has, and the luck to reach it by each sequence of the rival.
        self._sizes, self._reach = [np.array([1])], [(np.array([0]), np.array([0]), np.array([1.0]))]
        self.sequences = 1

    def number(self, observation: Observation) -> int:
        return self.numbers.setdefault(observation, len(self.numbers))

    def saw(self, runs: Array, observations: Array) -> Array:
        """The runs that these become."""
        firsts, kinds = _numbered(runs, observations)
        self._runs += zip(runs[firsts].tolist(), observations[firsts].tolist(), strict=True)
        return kinds + (len(self._runs) - len(firsts))

    def decide(self, runs: Array, menus: Array, sizes: Array, parents: Array) -> tuple[Array, Array]:
        """For histories in which it chooses: the decision, and the sequence of its first move."""
        firsts, kinds = _numbered(runs, menus)
        decisions, sizes = kinds + len(self.decisions), sizes[firsts]
        self.decisions += zip(*(each[firsts].tolist() for each in (runs, menus, parents)), strict=True)
        self._sizes.append(sizes)
        starts, self.sequences = self.sequences + np.cumsum(sizes) - sizes, self.sequences + int(sizes.sum())
        return decisions, starts[kinds]

    def reached(self, decisions: Array, rivals: Array, weights: Array) -> None:
        self._reach.append((decisions, rivals, weights))

    def side(self, rival: "_Seat") -> Side:
        parents = np.array([parent for _, _, parent in self.decisions])
        owners = np.repeat(np.arange(len(parents)), np.concatenate(self._sizes))
        return Side(parents, owners, _summed(self._reach, (len(parents), rival.sequences)))

    def observations(self) -> list[tuple[Observation, ...]]:
        whole: list[tuple[Observation, ...]] = [()]
        numbered = list(self.numbers)
        for earlier, latest in self._runs[1:]:
            whole.append((*whole[earlier], numbered[latest]))
        return whole


class _Layer(NamedTuple):
    """The histories of one length, as arrays. The runs and the sequences have a row for each seat."""

    positions: Array
    runs: Array
    sequences: Array
    weights: Array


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
        #: In parts: the first seat's payoff by pair of sequences, weighted by the luck that it takes.
        self.payoffs: list[tuple[Array, Array, Array]] = []
        self.total: Fraction | None = None
        self.histories = 0
        #: Many histories pass through one position: its payoff, or its moves and the steps of each.
        self._outlooks: dict[Packed, tuple[float, _Offers, list[list[_Step]]]] = {}
        self._numbers: dict[Packed, int] = {}
        self._starts, self._is_sized = self._steps(machine.start, {}, None), False
        self._guard = sizing.MemoryGuard(machine, self._starts[0].after)
        ways = np.array([self._way(step, 0, 0) for step in self._starts])
        none = np.zeros((2, len(ways)), int)
        layer, depth = self._layer(ways, none, none, np.ones(len(ways))), 0
        while layer:
            self.histories += len(layer.weights)
            if self.histories > sizing.LEEWAY * sizing.MAX_HISTORIES:
                raise _too_many()
            if self.histories > _SIZED_AT:
                report(f"Exploring: {self.histories:,} histories")
            layer = self._follow(layer)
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

    def _payoff(self, payoffs: Payoffs) -> float:
        if len(payoffs) == 2:
            self.total = sum(payoffs, Fraction()) if self.total is None else self.total
            if sum(payoffs) != self.total:
                raise Unsolvable(
                    "With something hidden, only pure rivals can be solved: the payoffs must always add up "
                    f"to the same. Here they make {self.total} at one end and {sum(payoffs)} at another."
                )
        return float(payoffs[0])

    def _way(self, step: _Step, *picks: int) -> tuple[float, ...]:
        """A step as a row: where it leads, what each seat sees, which move each made, and its chance."""
        after = self._numbers.setdefault(step.after, len(self._numbers))
        return after, step.seen[0], step.seen[-1], *picks, step.chance

    def _layer(self, ways: Array, runs: Array, sequences: Array, weights: Array) -> _Layer | None:
        """Where these ways lead from these histories. Those that no seat can tell apart become one."""
        if not len(ways):
            return None
        numbers = ways[:, :5].T.astype(int)
        runs = np.array([seat.saw(*seen) for seat, *seen in zip(self.seats, runs, numbers[1:3], strict=True)])
        firsts, kinds = _numbered(_numbered(*runs)[1], numbers[0])
        sequences = (sequences + numbers[3:])[:, firsts]
        return _Layer(
            numbers[0, firsts], runs[:, firsts], sequences, np.bincount(kinds, weights * ways[:, 5])
        )

    def _outlooks_of(self, numbers: Array, histories: Array) -> tuple[Array, Array, Array]:
        """For some positions: each one's payoff; its ways and each seat's menu and its size; and all ways."""
        positions, payoffs, shapes, ways = list(self._numbers), [], [], list[tuple[float, ...]]()
        ahead = self.histories
        for number, count in zip(numbers.tolist(), histories.tolist(), strict=True):
            payoff, offers, steps = self._outlook(positions[number])
            menus, before = [offers.get(seat, ()) for seat in range(2)], len(ways)
            for picks, outcomes in zip(
                product(*(range(len(menu) or 1) for menu in menus)), steps, strict=False
            ):
                ways += [self._way(step, *picks) for step in outcomes]
            known = [
                seat.menus.setdefault(menu, len(seat.menus))
                for seat, menu in zip(self.seats, menus, strict=True)
            ]
            payoffs.append(payoff)
            shapes.append([len(ways) - before, *known, *map(len, menus)])
            if (ahead := ahead + count * (len(ways) - before)) > _SIZED_AT and not self._is_sized:
                self._is_sized = True
                self._check_size(self._starts)
            if ahead > _MERGED_AT_MOST * sizing.MAX_HISTORIES:
                raise _too_many()
        return np.array(payoffs), np.array(shapes).T, np.array(ways)

    def _follow(self, layer: _Layer) -> _Layer | None:
        numbers, places, histories = np.unique(layer.positions, return_inverse=True, return_counts=True)
        payoffs, shapes, ways = self._outlooks_of(numbers, histories)
        counts, menus, sizes = shapes[0, places], shapes[1:3, places], shapes[3:, places]
        ends, onward = counts == 0, layer.sequences.copy()
        self.payoffs.append((*onward[:, ends], (layer.weights * payoffs[places])[ends]))
        for number, seat in enumerate(self.seats):
            if (own := menus[number] > 0).any():
                decisions, onward[number, own] = seat.decide(
                    *(each[number, own] for each in (layer.runs, menus, sizes, onward))
                )
                # Of two that choose at once, the second counts as moving later, unaware of the first.
                widths = np.maximum(sizes[0, own] * number, 1)
                rivals = spans(onward[1 - number, own], widths)
                seat.reached(np.repeat(decisions, widths), rivals, np.repeat(layer.weights[own], widths))
        taken = ways[spans((np.cumsum(shapes[0]) - shapes[0])[places], counts)]
        return self._layer(
            taken, *(np.repeat(each, counts, axis=-1) for each in (layer.runs, onward, layer.weights))
        )


def _too_many() -> Unsolvable:
    return sizing.too_large(f"over {sizing.MAX_HISTORIES:,} histories", sizing.MAX_HISTORIES)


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
        self._payoffs = _summed(tree.payoffs, (first.sequences, second.sequences))
        self._planner = Planner(self._payoffs, *self._sides)
        self.value = [self._planner.value + 0.0, self._total - self._planner.value][: machine.players]

    @cached_property
    def plays(self) -> Plays:
        """Worked out when first asked for, as a measure needs only the value."""
        plan, first = self._planner.plans()
        answer, second = Planner(-self._payoffs.T, *self._sides[::-1]).plans()
        plays = _plays(
            0, self._seats[0], plan, first, self._sides[0].reach @ answer, self._payoffs @ answer, 0
        )
        likely = self._sides[1].reach @ plan
        return plays | _plays(1, self._seats[1], answer, second, likely, -self._payoffs.T @ plan, self._total)


def _plays(
    number: int, seat: _Seat, plan: Array, weights: Array, reach: Array, gains: Array, total: float
) -> Plays:
    """`reach` is the luck that it takes to get to each decision, with the rival's plan."""
    plays, observations, menus, first = {}, seat.observations(), list(seat.menus), seat.sequences
    planned, all_weights, all_gains = (each.tolist() for each in (plan, weights, gains))
    for (run, menu, parent), likely in zip(seat.decisions[:0:-1], reach[:0:-1].tolist(), strict=True):
        first -= len(moves := menus[menu])
        shares, own = all_weights[first : first + len(moves)], all_gains[first : first + len(moves)]
        all_gains[parent] += (most := max(own))
        if not planned[parent] or not any(shares):
            # Where its own plan never leads, a seat makes the best of what the rival's plan would do.
            best = [float(gain >= most - NEVER * likely) for gain in own]
            shares = kept if any(kept := list(map(mul, shares, best))) else best
        worths = [gain / likely + total if likely else nan for gain in own]
        plays[Decision(number, observations[run], moves)] = [share / sum(shares) for share in shares], worths
    return dict(reversed(plays.items()))
