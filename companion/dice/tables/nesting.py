"""Exact odds through nested tables and rows that roll again."""

from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from companion.core.errors import Refusal
from companion.dice import display
from companion.dice.exact.distribution import distribution
from companion.dice.limits import MAX_CALLS, MAX_DIGITS, MAX_NESTING, MAX_RESULTS
from companion.dice.tables.cells import Again, OneOf, Piece, RollOn, shown
from companion.dice.tables.linking import LinkedShelf, LinkedTable

NO_RESULT = "(no result)"
#: Between the results of several rolls or several matching rows.
AND = "; "
TOO_FEW_ROWS = "“{}” has too few rows for rolls that must all differ."
_MAX_STEPS = 20 * MAX_RESULTS
_MAX_CHARACTERS = 20_000_000
_LARGEST_DENOMINATOR = 10**MAX_DIGITS


class Results(dict[str, Fraction]):
    """The chance of each final text. Dice inside a text are left unrolled."""

    def _repr_html_(self) -> str:
        texts = sorted(self, key=lambda text: -self[text])
        rows, chances = [[text] for text in texts], [self[text] for text in texts]
        return display.block(display.chance_table(["In the end", "Chance"], rows, chances))


class _Return(NamedTuple):
    """The outcome of going back to a table whose odds are still being worked out."""

    table: str
    column: str


Outcomes = dict[str | _Return, Fraction]


class _Further(NamedTuple):
    """What a further roll on a table can give."""

    table: str
    #: For the rows that can come up, their ways and their outcomes.
    cases: list[tuple[tuple[int, ...], int, Outcomes]]
    outcomes: Outcomes


_NO_FURTHER = _Further("", [], {})


def _exits(table: LinkedTable) -> list[set[str]]:
    """For each roll that asks for no other on this table, the tables that it calls."""
    exits: list[set[str]] = []
    bands = table.layout().standing
    for band in bands:
        scripts = [table.script(index) for index in band.giving(False)]
        if not any(script.rolls_again for script in scripts):
            calls = {call.table for script in scripts for call in script.calls}
            if not calls:  # One way out is enough, so the other rows need not be taken apart.
                return [calls]
            if calls not in exits[-1:]:
                exits.append(calls)
    return exits if bands else [set()]  # A deck with no row left refuses the roll.


def endless(shelf: LinkedShelf[LinkedTable], suspects: Iterable[str]) -> dict[str, str]:
    """Of these tables and those that they depend on, the ones on which a roll can never finish, and why."""
    found: dict[str, list[set[str]]] = {}
    waiting = list(suspects)
    while waiting:
        if (name := waiting.pop()) not in found:
            found[name] = _exits(shelf[name])
            waiting += set().union(*found[name])
    exits = {table.name: found[table.name] for table in shelf if table.name in found}
    why = "every row of “{}” says to roll again, so a roll would never end"
    if stuck := {name: why.format(name) for name, ways in exits.items() if not ways}:
        return stuck
    while ended := [name for name in exits if any(map(exits.keys().isdisjoint, exits[name]))]:
        for name in ended:
            del exits[name]
    reasons = {}
    for name in exits:
        path = {name: None}
        while (step := min(exits[next(reversed(path))][0] & exits.keys())) not in path:
            path[step] = None
        if step == name:
            cycle = " → ".join([*path, name])
            reasons[name] = f"the tables call each other in a cycle that never ends: {cycle}"
    return reasons


def final_odds(table: LinkedTable, modifier: int, all_matches: bool, values: dict[str, int]) -> Results:
    outcomes = _Walk(table.shelf, all_matches, values).table(table, "", modifier)
    return Results({text: chance for text, chance in outcomes.items() if isinstance(text, str)})


class _TooMany(Refusal):
    def __init__(self) -> None:
        super().__init__(f"The nested tables give too many results to list; the limit is {MAX_RESULTS:,}.")


class _Walk:
    def __init__(self, shelf: LinkedShelf[LinkedTable], all_matches: bool, values: dict[str, int]) -> None:
        self.shelf, self.all_matches, self.values = shelf, all_matches, values
        self.path: list[_Return | None] = []
        #: None for a table that has too many results.
        self.known: dict[_Return, Outcomes | None] = shelf.worked_out.setdefault(
            (all_matches, frozenset(values.items())), {}
        )
        self.steps = self.characters = 0

    def spend(self, steps: int, size: int = 0) -> None:
        self.steps += steps
        if size > MAX_RESULTS:
            self.known |= dict.fromkeys(filter(None, self.path))
        if self.steps > _MAX_STEPS or size > MAX_RESULTS or self.characters > _MAX_CHARACTERS:
            raise _TooMany

    def table(self, table: LinkedTable, column: str, modifier: int = 0) -> Outcomes:
        here = _Return(table.name, column)
        if here in self.path:
            return {here: Fraction(1)}
        if here in self.known and not modifier:
            if (known := self.known[here]) is None:
                raise _TooMany
            return known
        if len(self.path) >= MAX_NESTING:
            raise Refusal(f"Tables are nested deeper than the limit of {MAX_NESTING}.")
        # A modified roll differs from the plain one that a nested call to the same table makes.
        self.path.append(None if modifier else here)
        outcomes = self.rolls(table, column, modifier)
        self.path.pop()
        if repeat := outcomes.pop(here, 0):
            if repeat == 1:
                raise Refusal(
                    f"A roll on “{table.name}” always comes back to it, in a cycle that never ends."
                )
            outcomes = {outcome: chance / (1 - repeat) for outcome, chance in outcomes.items()}
        if not modifier and all(isinstance(outcome, str) for outcome in outcomes):
            self.known[here] = outcomes
        return outcomes

    def rolls(self, table: LinkedTable, column: str, modifier: int) -> Outcomes:
        plain, further = [], []
        if not (bands := table.layout(modifier, self.values).standing):
            raise Refusal(f"No row of “{table.name}” can come up.")
        for band in bands:
            rows = band.giving(self.all_matches)
            scripts = [table.script(index, column) for index in rows]
            parts: list[Piece] = [part for script in scripts for part in (AND, *script.result)][1:]
            if not any(script.rolls_again for script in scripts):
                plain.append((rows, band.ways, self.cell(parts if scripts else [NO_RESULT])))
            elif parts != [Again(1)]:
                further.append((band.ways, parts))
        if not plain:
            raise Refusal(f"Every roll on “{table.name}” says to roll again.")
        cases = [(ways, outcomes) for _, ways, outcomes in plain]
        again = _Further(table.name, plain, self.mix(cases))
        if not further:
            return again.outcomes
        return self.mix(cases + [(ways, self.cell(parts, again)) for ways, parts in further])

    def differing(self, again: _Further, times: int, passed: frozenset[int] = frozenset()) -> Outcomes:
        """Further rolls, none of which gives a row that has come up already."""
        left = [case for case in again.cases if not (case[0] and passed.issuperset(case[0]))]
        if not left:
            raise Refusal(TOO_FEW_ROWS.format(again.table))
        cases = []
        for rows, ways, outcomes in left:
            if times > 1:
                outcomes = self.join(outcomes, self.differing(again, times - 1, passed.union(rows)), AND)
            cases.append((ways, outcomes))
        return self.mix(cases)

    def mix(self, cases: list[tuple[int, Outcomes]]) -> Outcomes:
        total = sum(ways for ways, _ in cases)
        mixed: Outcomes = {}
        for ways, outcomes in cases:
            share = Fraction(ways, total)
            for outcome, chance in outcomes.items():
                mixed[outcome] = mixed[outcome] + share * chance if outcome in mixed else share * chance
            self.spend(len(outcomes), len(mixed))
        if any(chance.denominator > _LARGEST_DENOMINATOR for chance in mixed.values()):
            raise Refusal(f"The odds through nesting pass the limit of {MAX_DIGITS:,} digits.")
        return mixed

    def cell(self, parts: list[Piece], again: _Further = _NO_FURTHER) -> Outcomes:
        pieces = [self.part(part, again) for part in parts] or [{"": Fraction(1)}]
        outcomes = pieces[0]
        for piece in pieces[1:]:
            outcomes = self.join(outcomes, piece, "")
        return outcomes

    def part(self, part: Piece, again: _Further) -> Outcomes:
        match part:
            case Again(times, distinct):
                return self.differing(again, times) if distinct else self.repeat(again.outcomes, times)
            case OneOf(cells):
                return self.mix([(1, self.cell(list(cell))) for cell in cells])
            case RollOn(name, "1", column):
                return self.table(self.shelf[name], column)
            case RollOn(name, dice, column):
                once, counts = self.table(self.shelf[name], column), distribution(dice).ways
                return self.mix([(ways, self.repeat(once, times)) for times, ways in counts.items()])
        return {shown([part]): Fraction(1)}

    def repeat(self, once: Outcomes, times: int) -> Outcomes:
        if times > MAX_CALLS:
            raise Refusal(f"One result may take at most {MAX_CALLS} rolls on tables.")
        outcomes: Outcomes = once if times > 0 else {"": Fraction(1)}
        for _ in range(times - 1):
            outcomes = self.join(outcomes, once, AND)
        return outcomes

    def join(self, first: Outcomes, second: Outcomes, between: str) -> Outcomes:
        self.spend(len(first) * len(second), len(first) * len(second))
        joined: Outcomes = {}
        for left, chance in first.items():
            for right, more in second.items():
                text = f"{self.text(left)}{between}{self.text(right)}"
                joined[text] = joined[text] + chance * more if text in joined else chance * more
                self.characters += len(text)
            self.spend(0)
        return joined

    def text(self, outcome: str | _Return) -> str:
        if isinstance(outcome, str):
            return outcome
        names = [step.table for step in self.path[self.path.index(outcome) :] if step]
        cycle = " → ".join([*names, outcome.table])
        raise Refusal(
            f"The results cannot be listed, because they can grow without end in the cycle {cycle}."
        )
