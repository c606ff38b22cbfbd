"""Every position of a game with nothing hidden, and where each move can lead."""

import gc
import time
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from typing import Any, NoReturn

from companion.analysis.progress import Reporter
from companion.analysis.solve import sizing
from companion.analysis.solve.luck import CERTAIN, NotSimple, OneFork, outcomes_of
from companion.analysis.solve.merging import Merging
from companion.analysis.solve.sharing import Sharing, Spread
from companion.core.chance import Chance
from companion.rules.faults import fault_in
from companion.rules.listing import Move
from companion.rules.machine import Machine, Payoffs
from companion.rules.packing import Packed

CALLS_RULES = True
_REPORT_EVERY, _WAYS_A_BATCH = 10_000, 3000
#: A move whose luck goes more ways than this is worth remembering. Of a remembered one, more than so
#: many outcomes are worth a chance node.
_FEW_WAYS, _FEW_OUTCOMES = 24, 3
_IDENTITIES = 10_000


def _numbers() -> "array[int]":
    return array("i")


@dataclass
class Graph:
    """Positions are numbered as they are found. Their moves and the moves' outcomes follow suit.

    Among them are chance nodes, which many moves may lead to. Each counts as a position with one move.
    """

    positions: list[Packed]
    index: dict[Packed, int]
    #: The payoffs of each position that has a result.
    endings: dict[int, Payoffs] = field(default_factory=dict)
    move_counts: "array[int]" = field(default_factory=_numbers)
    #: For each move, which of `odds` its outcomes have.
    move_odds: "array[int]" = field(default_factory=_numbers)
    odds: list[tuple[Fraction, ...]] = field(default_factory=lambda: [CERTAIN])
    #: For each outcome, the position that it is.
    targets: "array[int]" = field(default_factory=_numbers)
    #: By move: what it adds to each seat's score, where positions leave that out.
    gains: dict[int, Payoffs] = field(default_factory=dict)
    chance_nodes: int = 0


def outcomes_at(node: Packed) -> list[Packed] | None:
    """A chance node is a seat, the fields that its luck leaves alone, and its spread. Others give None."""
    return node[-1].afters(node[1]) if type(node[-1]) is Spread else None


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


def explore(merging: Merging, starts: Iterable[Packed], report: Reporter) -> Graph:
    machine, starts = merging.machine, list(dict.fromkeys(map(merging.plain, starts)))
    graph, sharing = (
        Graph(list(starts), {position: at for at, position in enumerate(starts)}),
        Sharing(merging),
    )
    successors = _successors(merging, sharing)
    with uncollected():
        explorer, guard = _Explorer(merging, sharing, graph), sizing.MemoryGuard(machine, graph.positions[0])
        done, size, began = 0, 1, time.thread_time()
        is_sized = has_grown = False
        while done < len(graph.positions):
            batch, ways = graph.positions[done : done + size], len(graph.targets)
            explorer.expand(batch)
            before, done, found = done, done + len(batch), len(graph.positions) - graph.chance_nodes
            size = max(1, min(2 * size, 500, _WAYS_A_BATCH * len(batch) // (len(graph.targets) - ways + 1)))
            guard.weigh(latest := (outcomes_at(graph.positions[-1]) or graph.positions)[-1], found)
            if not has_grown and (has_grown := guard.growth > sizing.GROWN):
                sizing.check_growth(machine, latest, successors)
            if found > sizing.LEEWAY * sizing.MAX_POSITIONS:
                raise sizing.too_large(f"over {sizing.MAX_POSITIONS:,} positions", sizing.MAX_POSITIONS)
            if len(graph.targets) > sizing.MAX_STEPS:
                raise sizing.too_large(f"over {sizing.MAX_STEPS:,} ways between positions", sizing.MAX_STEPS)
            if not is_sized and (is_sized := _looks_large(graph, done, time.thread_time() - began)):
                report("Estimating the size")
                # Where chance nodes are shared, there are far fewer ways than each position alone has.
                sizing.check_census(
                    merging, starts, None if graph.chance_nodes else successors, bool(graph.endings)
                )
                sizing.check_parts(starts, successors)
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


def _successors(merging: Merging, sharing: Sharing) -> Callable[[Packed], list[Packed]]:
    """Where each way from a position leads. Nothing is kept."""
    explorer = _Explorer(merging, sharing, graph := Graph([], {}))

    def successors(position: Packed) -> list[Packed]:
        del graph.positions[:], graph.targets[:]
        graph.index.clear()
        explorer.expand([position])
        nodes = [graph.positions[target] for target in graph.targets]
        if not graph.chance_nodes:
            return nodes
        return [after for node in nodes for after in outcomes_at(node) or [node]]

    return successors


class _Explorer:
    def __init__(self, merging: Merging, sharing: Sharing, graph: Graph) -> None:
        self._merging, self._machine, self._sharing, self._graph = merging, merging.machine, sharing, graph
        self._numbers: dict[tuple[Fraction, ...], int] = {CERTAIN: 0}
        #: The number of some odds by their identity, since fractions are slow to hash.
        self._identities: dict[int, tuple[object, int]] = {}
        #: The moves that go by way of `sharing`. The others are run anew each time, which costs less.
        self._shared = set(self._machine.blueprint.moves if merging.score else ())

    def _number(self, odds: tuple[Fraction, ...]) -> int:
        if known := self._identities.get(id(odds)):
            return known[1]
        if (number := self._numbers.setdefault(odds, len(self._numbers))) == len(self._graph.odds):
            self._graph.odds.append(odds)
        if len(self._identities) < _IDENTITIES:
            self._identities[id(odds)] = odds, number
        return number

    def _explain(self, position: Packed, move: Move) -> NoReturn:
        """Make a move that has failed once more, in the way that tells a rule's mistake."""
        outcomes_of(partial(_after, self._machine, position, move))
        raise fault_in(self._machine.blueprint.moves[move.name].function, "this does not always do the same.")

    def _shared_ways(self, position: Packed, move: Move) -> tuple[list[Packed], int]:
        self._shared.add(move.name)
        try:
            spread, gains = self._sharing.effect(position, move)
        except (NotSimple, Exception, SystemExit):
            self._explain(position, move)
        if gains:
            self._graph.gains[len(self._graph.move_odds)] = gains
        if spread.is_kept and len(spread.values) > _FEW_OUTCOMES:
            node = 0, spread.merged(position + spread.blank), spread
            self._graph.chance_nodes += node not in self._graph.index
            return [node], 0
        return spread.afters(position), self._number(spread.odds)

    def expand(self, positions: list[Packed]) -> None:
        """The inner loop of solving: everything that it needs is a local."""
        merging, machine, graph, chance = self._merging, self._machine, self._graph, OneFork()
        pack, tables, shared, state = merging.pack, machine.tables, self._shared, machine.state(machine.blank)
        fill, result_of = (
            (merging.fill, merging.result_of) if merging.score else (machine.fill, machine.result_of)
        )
        rules = {name: rule.function for name, rule in machine.blueprint.moves.items()}
        number_of, found, total = graph.index.setdefault, graph.positions, len(graph.positions)
        add_count, add_odds, add_target = (
            graph.move_counts.append,
            graph.move_odds.append,
            graph.targets.append,
        )
        for position in positions:
            moves: Sequence[Any] = [None]
            if type(position[-1]) is not Spread:
                fill(state, position)
                if (payoffs := result_of(state)) is not None:
                    graph.endings[len(graph.move_counts)] = payoffs
                    add_count(0)
                    continue
                moves = machine.moves_of(state)
            add_count(len(moves))
            for move in moves:
                if move is None:
                    afters, odds = position[-1].afters(position[1]), self._number(position[-1].odds)
                elif move.name in shared:
                    afters, odds = self._shared_ways(position, move)
                else:
                    try:
                        rule: Any = rules[move.name]
                        if move.arguments:
                            rule = partial(_choosing, rule, move.arguments)
                        chance.fork = chance.given = None
                        fill(state, position)
                        rule(state, tables, chance)
                        afters, odds, fork = [pack(state)], 0, chance.fork
                        if fork is not None:
                            if len(fork.odds) > _FEW_WAYS:
                                raise NotSimple
                            for chance.given in fork.others:
                                fill(state, position)
                                rule(state, tables, chance)
                                afters.append(pack(state))
                            odds = self._number(fork.odds)
                    except (NotSimple, Exception, SystemExit):
                        afters, odds = self._shared_ways(position, move)
                add_odds(odds)
                for after in afters:
                    try:
                        number = number_of(after, total)
                    except (TypeError, NotSimple):  # A field holds what it should not.
                        self._explain(position, move)
                    add_target(number)
                    if number == total:
                        found.append(after)
                        total += 1


def _choosing(rule: Callable[..., object], arguments: Any, state: Any, tables: Any, chance: Chance) -> None:
    rule(state, tables, chance, *arguments)


def _after(machine: Machine, position: Packed, move: Move, chance: Chance) -> Packed:
    return machine.play(position, move, chance)[0]
