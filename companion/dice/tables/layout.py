"""Which totals of a table's die go to which rows, and what is wrong with that."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from companion.core.errors import TableError
from companion.dice.exact.distribution import Distribution, distribution
from companion.dice.exact.planning import check_size
from companion.dice.notation.binding import Values, bind_stored
from companion.dice.notation.grammar import parameters
from companion.dice.notation.syntax import DiceError
from companion.dice.notation.terms import Term
from companion.dice.tables.model import Dialect, RollTable, Span, formula, spans_text

_MAX_MATCHES = 500_000
_MAX_LISTED = 12


def die_values(expression: str, values: Values | None = None, dialect: Dialect = "") -> dict[str, int]:
    """A table must have odds on its own, so a parameter without a value counts as 0."""
    given = {name.casefold(): value for name, value in (values or {}).items()}
    return {name: given.get(name.casefold(), 0) for name in parameters(formula(expression), dialect=dialect)}


def die_term(expression: str, values: Values | None = None, dialect: Dialect = "") -> Term:
    return bind_stored(formula(expression), die_values(expression, values, dialect), dialect=dialect)


def die_odds(expression: str, values: Values | None = None, dialect: Dialect = "") -> Distribution:
    odds = distribution(formula(expression), die_values(expression, values, dialect), dialect=dialect)
    if any(type(total) is not int for total in odds):
        raise DiceError(f"A table's die must give whole numbers, and {expression[:60]} does not.")
    return odds


def totals_of(die: str) -> list[int]:
    """What a table's die can roll, or nothing if it is no usable die."""
    try:
        return die_odds(die).totals if die else []
    except DiceError:
        return []


def check_dice(dice: Iterable[tuple[str, Dialect]]) -> None:
    """Refuse dice that are too much work together, before the odds of any of them are computed."""
    terms = []
    for die, dialect in set(dice):
        with suppress(DiceError):  # The table that has this die will say what is wrong with it.
            check_size(term := die_term(die, None, dialect))
            terms.append(term)
    try:
        check_size(*terms)
    except DiceError:
        raise TableError("the dice of these tables are too big for exact odds") from None


class Band(NamedTuple):
    """A run of possible totals, before any modifier, that all match the same rows."""

    low: int
    high: int
    ways: int
    rows: tuple[int, ...]
    #: Whether the table itself says that all of the rows apply.
    together: bool = False

    def giving(self, all_matches: bool, out: Collection[int] = ()) -> tuple[int, ...]:
        """The rows that a roll here gives, less those that are out of the deck."""
        rows = self.rows if all_matches or self.together else self.rows[:1]
        return tuple(index for index in rows if index not in out)


class Layout:
    def __init__(self, table: RollTable, modifier: int = 0, values: Values | None = None) -> None:
        self.table = table
        self.odds = die_odds(table.die, values, table.dialect)
        totals, running = self.odds.totals, self.odds.running
        slices = [
            (start, stop, index)
            for index, spans in enumerate(self._shifted(modifier))
            if not table.rows[index].drawn
            for low, high in spans
            for start in [0 if low is None else bisect_left(totals, low)]
            for stop in [len(totals) if high is None else bisect_right(totals, high)]
        ]
        cuts = sorted({0, len(totals), *(cut for start, stop, _ in slices for cut in (start, stop))})
        place = {cut: index for index, cut in enumerate(cuts)}
        if sum(place[stop] - place[start] for start, stop, _ in slices) > _MAX_MATCHES:
            raise TableError(f"the rows of “{table.name}” overlap too much to be a roll table")
        matches: list[dict[int, None]] = [{} for _ in cuts[1:]]
        for start, stop, index in slices:
            for rows in matches[place[start] : place[stop]]:
                rows[index] = None
        self.bands: list[Band] = []
        for (start, stop), rows in zip(pairwise(cuts), matches, strict=True):
            ways = running[stop] - running[start]
            self.bands.append(Band(totals[start], totals[stop - 1], ways, tuple(rows), table.all_matches))
        #: The bands on which a roll ends.
        self.standing = [band for band in self.bands if band.rows or not table.rerolls_gaps]

    def _shifted(self, modifier: int) -> list[Sequence[Span]]:
        """The rows' spans in unmodified totals. A modified total past either end counts as that end."""
        spans: list[Sequence[Span]] = [row.spans for row in self.table.rows]
        if not modifier:
            return spans
        ends = [end for runs in spans for span in runs for end in span if end is not None]
        bottom, top = min([self.odds.totals[0], *ends]), max([self.odds.totals[-1], *ends])

        def shift(end: int | None, edge: int) -> int | None:
            return None if end is None or end == edge else end - modifier

        return [[(shift(low, bottom), shift(high, top)) for low, high in runs] for runs in spans]

    def band_at(self, total: int) -> Band:
        return self.bands[bisect_right(self.bands, total, key=lambda band: band.low) - 1]

    def chances(self, *, all_matches: bool = False, out: Collection[int] | None = None) -> list[Fraction]:
        """For a deck, `out` holds the rows already drawn, and a roll that gives no row is made again."""
        ways, standing = [0] * len(self.table.rows), 0
        for band in self.standing:
            rows = band.giving(all_matches, out or ())
            for index in rows:
                ways[index] += band.ways
            if rows or out is None:
                standing += band.ways
        return [Fraction(count, standing or 1) for count in ways]

    def warnings(self, names: Sequence[str], *, all_matches: bool = False) -> list[str]:
        """`names` are the rows' texts as people should see them."""

        def row(index: int) -> str:
            name = names[index]
            return f"{index + 1} ({name if len(name) <= 30 else name[:29] + '…'})"

        all_matches = all_matches or self.table.all_matches
        shared: dict[tuple[int, ...], list[Span]] = defaultdict(list)
        for band in self.bands:
            if len(band.rows) != 1:
                shared[band.rows].append((band.low, band.high))
        gaps = shared.pop((), [])
        outcome = "all of them apply" if all_matches else "the first wins"
        overlaps = (
            f"Overlap at {_runs(spans)}: rows {', '.join(map(row, rows[:-1][:5]))} "
            f"and {row(rows[-1])} match; {outcome}."
            for rows, spans in shared.items()
        )
        matched = {index for band in self.bands for index in band.rows}
        winners = matched if all_matches else {band.rows[0] for band in self.bands if band.rows}
        unreachable = (
            f"Row {row(index)} is unreachable: {self._why_unreachable(index, index in matched)}."
            for index in range(len(names))
            if index not in winners
        )
        lowest, highest = self.odds.totals[0], self.odds.totals[-1]
        reach = spans_text([(lowest, highest)])
        beyond = (
            f"Row {row(index)} covers {item.range}, but {self.table.die} rolls only {reach}."
            for index, item in enumerate(self.table.rows)
            for ends in [[end or 0 for span in item.spans if None not in span for end in span]]
            if index in winners and not all(lowest <= end <= highest for end in ends)
        )
        again = ", so the roll is made again" if self.table.rerolls_gaps else ""
        gap = [f"Gap at {_runs(gaps)}: no row matches{again}."] if gaps else []
        return [*some(overlaps), *gap, *some(unreachable), *some(beyond)]

    def _why_unreachable(self, index: int, shadowed: bool) -> str:
        row = self.table.rows[index]
        if row.drawn:
            return "it is marked as drawn"
        if shadowed:
            return f"earlier rows take all of {row.range}"
        if row.spans:
            return f"{self.table.die} cannot roll {row.range}"
        return "it has no range, or its weight is zero"


def _runs(spans: list[Span]) -> str:
    more = f" and {len(spans) - 30} more places" if len(spans) > 30 else ""
    return spans_text(spans[:30]) + more


def some(warnings: Iterable[str]) -> list[str]:
    listed = list(warnings)
    if len(listed) <= _MAX_LISTED + 1:
        return listed
    return [*listed[:_MAX_LISTED], f"There are {len(listed) - _MAX_LISTED:,} more like the last."]
