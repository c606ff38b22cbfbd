"""Every position of a game with nothing hidden, and where each move can lead."""

import gc
import time
from array import array
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from typing import Any

from companion.analysis.progress import Reporter
from companion.analysis.solve import sizing
from companion.analysis.solve.luck import Fork, NotSimple, OneFork, outcomes_of
from companion.core.chance import Chance
from companion.rules.listing import Move
from companion.rules.machine import Machine, Payoffs
from companion.rules.packing import Packed

CALLS_RULES = True
_REPORT_EVERY, _WAYS_A_BATCH = 10_000, 3000
_CERTAIN = (Fraction(1),)


def _numbers() -> "array[int]":
    return array("i")


@dataclass
class Graph:
    """Positions are numbered as they are found. Their moves and the moves' outcomes follow suit."""

    positions: list[Packed]
    index: dict[Packed, int]
    #: The payoffs of each position that has a result.
    endings: dict[int, Payoffs] = field(default_factory=dict)
    move_counts: "array[int]" = field(default_factory=_numbers)
    #: For each move, which of `odds` its outcomes have.
    move_odds: "array[int]" = field(default_factory=_numbers)
    odds: list[tuple[Fraction, ...]] = field(default_factory=lambda: [_CERTAIN])
    #: For each outcome, the position that it is.
    targets: "array[int]" = field(default_factory=_numbers)


@contextmanager
def uncollected() -> Iterator[None]:
    """Millions of tuples are made and none is garbage, so collecting would only cost time."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


def explore(machine: Machine, starts: Mapping[Packed, Fraction], report: Reporter) -> Graph:
    graph = Graph(list(starts), {position: at for at, position in enumerate(starts)})
    with uncollected():
        explorer, guard = _Explorer(machine, graph), sizing.MemoryGuard(machine, graph.positions[0])
        done, size, began = 0, 1, time.thread_time()
        is_sized = has_grown = False
        while done < len(graph.positions):
            batch, ways = graph.positions[done : done + size], len(graph.targets)
            explorer.expand(batch)
            before, done, found = done, done + len(batch), len(graph.positions)
            size = max(1, min(2 * size, 500, _WAYS_A_BATCH * len(batch) // (len(graph.targets) - ways + 1)))
            guard.weigh(graph.positions[-1], found)
            if not has_grown and (has_grown := guard.growth > sizing.GROWN):
                sizing.check_growth(machine, graph.positions[-1], _successors(machine))
            if found > sizing.LEEWAY * sizing.MAX_POSITIONS:
                raise sizing.too_large(f"over {sizing.MAX_POSITIONS:,} positions", sizing.MAX_POSITIONS)
            if len(graph.targets) > sizing.MAX_STEPS:
                raise sizing.too_large(f"over {sizing.MAX_STEPS:,} ways between positions", sizing.MAX_STEPS)
            if not is_sized and (is_sized := _looks_large(graph, done, time.thread_time() - began)):
                report("Estimating the size")
                sizing.check_census(machine, list(starts), _successors(machine), bool(graph.endings))
                sizing.check_parts(list(starts), _successors(machine))
            if before // _REPORT_EVERY != done // _REPORT_EVERY:
                report(f"Exploring: {done:,} positions, of at most {sizing.MAX_POSITIONS:,}")
    machine.check_untouched()
    if not graph.endings:
        raise machine.endless(f"none of its {len(graph.positions):,} positions has a result")
    return graph


def _looks_large(graph: Graph, done: int, seconds: float) -> bool:
    """Estimates take time too, so they wait the longer, the fewer positions are still to be followed."""
    waiting = len(graph.positions) - done
    is_slow = seconds * min(waiting / done, 1) > 0.4
    return is_slow or max(len(graph.positions), len(graph.targets) // 10) > sizing.SIZED_AT


def _successors(machine: Machine) -> Callable[[Packed], list[Packed]]:
    """Where each way from a position leads. Nothing is kept."""
    explorer = _Explorer(machine, graph := Graph([], {}))

    def successors(position: Packed) -> list[Packed]:
        del graph.positions[:], graph.targets[:]
        graph.index.clear()
        explorer.expand([position])
        return [graph.positions[target] for target in graph.targets]

    return successors


class _Explorer:
    def __init__(self, machine: Machine, graph: Graph) -> None:
        self._machine, self._graph = machine, graph
        self._numbers: dict[tuple[Fraction, ...], int] = {_CERTAIN: 0}
        #: The number of a fork's odds by the fork's identity, since fractions are slow to hash.
        self._forks: dict[int, tuple[Fork, int]] = {}
        #: The moves that have turned out not to be simple.
        self._intricate: set[str] = set()

    def _number(self, odds: tuple[Fraction, ...]) -> int:
        if (number := self._numbers.setdefault(odds, len(self._numbers))) == len(self._graph.odds):
            self._graph.odds.append(odds)
        return number

    def _in_full(self, position: Packed, move: Move) -> tuple[list[Packed], int]:
        """The general way, which is also the one that explains a rule's mistake."""
        self._intricate.add(move.name)
        odds = outcomes_of(partial(_after, self._machine, position, move))
        return list(odds), self._number(tuple(odds.values()))

    def expand(self, positions: list[Packed]) -> None:
        """The inner loop of solving: everything that it needs is a local."""
        machine, graph, chance = self._machine, self._graph, OneFork()
        pack, fill, tables = machine.packed, machine.fill, machine.tables
        rules = {name: rule.function for name, rule in machine.blueprint.moves.items()}
        result_of, moves_of, state = machine.result_of, machine.moves_of, machine.state(positions[0])
        number_of, found, forks, intricate = (
            graph.index.setdefault,
            graph.positions,
            self._forks,
            self._intricate,
        )
        add_count, add_odds, add_target = (
            graph.move_counts.append,
            graph.move_odds.append,
            graph.targets.append,
        )
        total = len(found)
        for position in positions:
            fill(state, position)
            if (payoffs := result_of(state)) is not None:
                graph.endings[len(graph.move_counts)] = payoffs
                add_count(0)
                continue
            moves = moves_of(state)
            add_count(len(moves))
            for move in moves:
                try:
                    if move.name in intricate:
                        raise NotSimple
                    rule: Any = rules[move.name]
                    if move.arguments:
                        rule = partial(_choosing, rule, move.arguments)
                    chance.fork = chance.given = None
                    fill(state, position)
                    rule(state, tables, chance)
                    afters, odds, fork = [pack(state)], 0, chance.fork
                    if fork is not None:
                        for chance.given in fork.others:
                            fill(state, position)
                            rule(state, tables, chance)
                            afters.append(pack(state))
                        if id(fork) not in forks:
                            forks[id(fork)] = fork, self._number(fork.odds)
                        odds = forks[id(fork)][1]
                except (NotSimple, Exception, SystemExit):
                    afters, odds = self._in_full(position, move)
                add_odds(odds)
                for after in afters:
                    try:
                        number = number_of(after, total)
                    except (TypeError, NotSimple):  # A field holds what it should not, and this says which.
                        self._in_full(position, move)
                        raise
                    add_target(number)
                    if number == total:
                        found.append(after)
                        total += 1


def _choosing(rule: Callable[..., object], arguments: Any, state: Any, tables: Any, chance: Chance) -> None:
    rule(state, tables, chance, *arguments)


def _after(machine: Machine, position: Packed, move: Move, chance: Chance) -> Packed:
    return machine.play(position, move, chance)[0]
