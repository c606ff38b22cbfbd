"""The value of a one-file game, and its best move anywhere."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from math import isnan
from operator import add
from typing import Any, NamedTuple

from companion.analysis.progress import Reporter, quiet
from companion.analysis.solve.equilibrium import Decision, Equilibrium
from companion.analysis.solve.graph import Graph, explore, outcomes_at
from companion.analysis.solve.induction import Evaluation, evaluate
from companion.analysis.solve.luck import outcomes_of
from companion.analysis.solve.merging import Merging, mergings
from companion.analysis.solve.sizing import Unsolvable
from companion.core.dials import with_dials
from companion.core.errors import Refusal
from companion.core.files import Folder, resolve_tables, table_files
from companion.core.names import find
from companion.core.paths import TooManyPaths
from companion.core.words import listed
from companion.play import catalog
from companion.rules.faults import GameFileError
from companion.rules.listing import Move
from companion.rules.machine import Machine
from companion.rules.packed_rules import packed_rules
from companion.rules.packing import Packed
from companion.rules.replaying import check_steady

Number = Fraction | float
_ONE_OF_MANY = (
    "The seats are not two pure rivals, so there may be several ways of best play, with other values. In "
    "this one no seat gains by changing alone, none colludes, and of equally good moves the first is made."
)


class Worth(NamedTuple):
    move: Move
    #: The payoff that the seat can expect from it. `None` where a rival's best play never leads here.
    value: Number | None
    #: How often best play makes it.
    share: float


@dataclass(repr=False)
class Solution:
    machine: Machine
    #: Each seat's payoff under best play.
    value: list[Number]
    exact: bool
    states: int
    method: str
    #: What the value does not promise.
    notes: list[str] = field(default_factory=list)

    def __repr__(self) -> str:
        payoffs = ", ".join(str(value) if self.exact else f"{value:.6f}" for value in self.value)
        return "\n".join([f"Value by seat: {payoffs} ({self.method}; {self.states:,} states)", *self.notes])

    def moves(self, **fields: Any) -> list[Worth]:
        """What each move is worth where the fields are as given, and the others as at the start."""
        raise Refusal(
            "With something hidden, the best move depends on all that a seat has seen. Use strategy()."
        )

    def best(self, **fields: Any) -> Move:
        if not (worths := self.moves(**fields)):
            raise Refusal("The game is over there, so there is no move.")
        return max(worths, key=lambda worth: worth.share).move

    def strategy(self) -> Iterator[tuple[int, dict[str, Any], list[str], list[Worth]]]:
        """Each decision: the seat, the fields that it sees, the moves that it has seen, and its own."""
        raise NotImplementedError


@dataclass(repr=False, kw_only=True)
class OpenSolution(Solution):
    graph: Graph
    found: Evaluation
    merging: Merging
    #: The positions that the setup can give.
    starts: list[Packed]

    def values_at(self, position: Packed) -> list[Number]:
        values = self.found.values[self.graph.index[self.merging.plain(position)]]
        values = [Fraction(int(value.p), int(value.q)) for value in values] if self.exact else values.tolist()
        return list(map(add, values, self.merging.scores(position)))

    def position(self, fields: Mapping[str, Any]) -> Packed:
        start, *others = map(self.machine.fields, self.starts)
        given = {find(name, start, "field"): value for name, value in fields.items()}
        if unsettled := [
            name
            for name in start
            if name not in given and any(other[name] != start[name] for other in others)
        ]:
            raise Refusal(
                f"The setup leaves {listed(unsettled)} to luck, so the position must give that too."
            )
        return self.machine.position(start | given)

    def moves(self, **fields: Any) -> list[Worth]:
        position = self.position(fields)
        is_known = self.merging.plain(position) in self.graph.index
        return (self if is_known else solve_from(self.machine, {position: Fraction(1)})).worths(position)

    def worths(self, position: Packed) -> list[Worth]:
        if (number := self.graph.index[self.merging.plain(position)]) in self.graph.endings:
            return []
        first, best = self.found.first_moves[number], self.found.best[number]
        return [
            Worth(
                move,
                self._exactly(position, move) if self.exact else float(self.found.worths[first + at]),
                float(at == best),
            )
            for at, move in enumerate(self.machine.moves(position))
        ]

    def _exactly(self, position: Packed, move: Move) -> Number:
        odds = outcomes_of(partial(self.machine.play, position, move))
        return sum(chance * self.values_at(after)[position[0]] for (after, _), chance in odds.items())

    def strategy(self) -> Iterator[tuple[int, dict[str, Any], list[str], list[Worth]]]:
        for position in self.graph.positions:
            if not outcomes_at(position) and (worths := self.worths(position)):
                yield position[0], self.machine.fields(position), [], worths


@dataclass(repr=False, kw_only=True)
class HiddenSolution(Solution):
    found: Equilibrium

    def worths(self, decision: Decision) -> list[Worth]:
        return [
            Worth(move, None if isnan(value) else float(value), float(share))
            for move, share, value in zip(decision.moves, *self.found.plays[decision], strict=True)
        ]

    def strategy(self) -> Iterator[tuple[int, dict[str, Any], list[str], list[Worth]]]:
        for decision in self.found.plays:
            fields = self.machine.seen_fields(decision.observations[-1].seen)
            fields |= {name: fields[name][decision.seat] for name in self.machine.blueprint.own}
            moves = [str(observation.move or "?") for observation in decision.observations[1:]]
            yield decision.seat, fields, moves, self.worths(decision)


def solve_from(machine: Machine, starts: Mapping[Packed, Fraction], report: Reporter = quiet) -> OpenSolution:
    """Leave a score out, unless the rules turn out to do more with it than add to it and pay it out."""
    *hopeful, sure = mergings(machine)
    for merging in hopeful:
        with suppress(GameFileError):
            if solution := _solved(merging, starts, report):
                return solution
    solution = _solved(sure, starts, report)
    assert solution
    return solution


def _solved(merging: Merging, starts: Mapping[Packed, Fraction], report: Reporter) -> OpenSolution | None:
    machine, graph = merging.machine, explore(merging, starts, report)
    sums = {
        sum(payoffs, Fraction()) for payoffs in {id(each): each for each in graph.endings.values()}.values()
    }
    constant = machine.players > 1 and len(sums) == 1 and not any(map(sum, graph.gains.values()))
    unending = sums.pop() / machine.players if constant else Fraction(0)
    # Play that never ends pays nothing, whatever the score, so there the score must stay in.
    if not (found := evaluate(graph, unending, report)) or (merging.score and not found.exact):
        return None
    method = "backward induction" if found.exact else "value iteration"
    solution = OpenSolution(
        machine,
        [],
        found.exact,
        len(graph.positions) - graph.chance_nodes,
        method,
        graph=graph,
        found=found,
        merging=merging,
        starts=list(starts),
    )
    weighted = [[chance * value for value in solution.values_at(start)] for start, chance in starts.items()]
    solution.value = [sum(values) for values in zip(*weighted, strict=True)]
    sound = machine.players == 1 or (machine.players == 2 and constant)
    if not sound and (found.ties_matter or not found.exact):
        solution.notes.append(_ONE_OF_MANY)
    if found.may_stall:
        solution.notes.append(
            f"Play can go on for ever, which counts as a payoff of {unending} for each seat."
        )
    return solution


#: The latest solution alone is kept: a measure and a bot often want the same, and one can be large.
_latest: list[Solution] = []


def solve_machine(machine: Machine, report: Reporter = quiet) -> Solution:
    if _latest and _latest[0].machine is machine:
        return _latest[0]
    _latest.clear()
    check_steady(machine)
    solution: Solution
    try:
        if not machine.blueprint.is_open:
            found = Equilibrium(machine, report)
            solution = HiddenSolution(
                machine, [*found.value], False, found.histories, "equilibrium", found=found
            )
        else:
            solution = solve_from(machine, outcomes_of(lambda chance: machine.start(chance)[0]), report)
    except TooManyPaths as error:
        raise Unsolvable(f"This game is too large to solve. {error}") from None
    if rule := machine.lister.unbounded:
        raise Unsolvable(f"“{rule.title}” takes free text or any number, so its moves cannot all be tried.")
    _latest.append(solution)
    return solution


def solve(
    game: object,
    tables: Any | Folder | None = None,
    *,
    dials: Mapping[str, object] | None = None,
    players: int | None = None,
    progress: Reporter = quiet,
) -> Solution:
    """Solve a one-file game, given as a name, a `.py` file or a `Rules` class.

    >>> pig = solve("pig", dials={"goal": 10})
    >>> round(pig.value[0], 6), pig.best(scores=[0, 0], pot=6)
    (0.709424, 'roll')
    >>> solve("shut_the_box").value
    [Fraction(466473281, 6530347008)]
    """
    rules = packed_rules(found := catalog.game(game))
    if dials:
        given = isinstance(tables, rules.blueprint.rules.Tables)
        files = rules.files_of(tables) if given else table_files(found, tables)
        tables = rules.load_tables(with_dials(files, dials))
    return solve_machine(rules.machine(resolve_tables(found, tables), players), progress)
