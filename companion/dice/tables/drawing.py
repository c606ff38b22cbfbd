"""Rolling on a table, and on every table that it calls."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate

import htpy as h

from companion.core.chance import Chance, Reading
from companion.core.errors import Refusal
from companion.core.numbers import signed
from companion.core.words import counted
from companion.dice import display
from companion.dice.limits import MAX_CALLS, MAX_DICE, MAX_NESTING
from companion.dice.rolling import Rolled, roll_term
from companion.dice.tables.cells import Again, Inline, OneOf, Piece, RollOn, shown
from companion.dice.tables.layout import Band, die_term
from companion.dice.tables.linking import LinkedTable
from companion.dice.tables.model import Dialect
from companion.dice.tables.nesting import AND, NO_RESULT, TOO_FEW_ROWS

#: After this many rolls that land on rows already drawn, one die picks among the rest at the same odds.
_PATIENCE = 4
_LARGEST_DIE = 10**18
_MAX_RESULT_TEXT = 20_000
#: None for a first roll. A further roll passes over these rows, and over any that ask for yet more rolls.
_Passed = frozenset[int] | None


@dataclass(frozen=True, repr=False)
class Drawn:
    table: str
    text: str
    #: The other columns of the rows that came up.
    details: str
    #: The positions, from 0, of the rows that came up on the table itself.
    rows: tuple[int, ...]
    #: Each roll on a table, with its dice.
    trail: tuple[str, ...]

    def __repr__(self) -> str:
        return f"{self.text} — {self.details}" if self.details else self.text

    def _repr_html_(self) -> str:
        details = self.details and f" — {self.details}"
        return display.block(h.p[h.b[self.text], details], h.ul[[h.li[step] for step in self.trail]])


class _Odds:
    """Where a roll on one table stands, kept up to date as rows are drawn so that a long deck stays fast."""

    def __init__(self, bands: Sequence[Band], stands: Callable[[Band], bool]) -> None:
        self._stands = stands
        self.ways = {band.low: band.ways for band in bands if stands(band)}
        self._bands_of: dict[int, list[Band]] = {}
        for band in bands:
            for index in band.rows:
                self._bands_of.setdefault(index, []).append(band)

    def row_is_out(self, index: int) -> None:
        for band in self._bands_of.get(index, ()):
            if not self._stands(band):
                self.ways.pop(band.low, None)


class Drawer:
    """`taken` holds the rows drawn from each deck, and is updated. `deck` treats one more table as a deck."""

    def __init__(
        self,
        chance: Chance,
        taken: dict[str, list[int]],
        *,
        all_matches: bool = False,
        values: dict[str, int] | None = None,
        deck: str = "",
        label: str = "Table",
    ) -> None:
        self.chance, self.taken, self.deck, self.label = chance, taken, deck, label
        self.all_matches, self.values = all_matches, values or {}
        self._trail: list[str] = []
        self._details: list[str] = []
        self._dice = 0
        self._out = {name: set(rows) for name, rows in taken.items()}
        self._out_before = {name: len(rows) for name, rows in self._out.items()}
        self._odds: dict[str, dict[object, _Odds]] = {}

    def draw(self, table: LinkedTable, modifier: int = 0) -> Drawn:
        self._trail, self._details, self._dice = [], [], 0
        text, rows = self._result(table, modifier, "", 0)
        return Drawn(table.name, text, AND.join(self._details), rows, tuple(self._trail))

    def _result(
        self, table: LinkedTable, modifier: int, column: str, depth: int, passed: _Passed = None
    ) -> tuple[str, tuple[int, ...]]:
        if depth >= MAX_NESTING or len(self._trail) >= MAX_CALLS:
            raise Refusal(
                f"At “{table.name}” the roll passed the limit of {MAX_NESTING} tables deep "
                f"or {MAX_CALLS} rolls."
            )
        rows = self._land(table, modifier, column, passed)
        texts = []
        for index in rows:
            script = table.script(index, column)
            if self._is_deck(table) and not script.rolls_again:
                self._take(table.name, index)
            texts.append("".join(self._say(part, table, modifier, column, depth) for part in script.result))
            self._details += (
                "".join(self._say(part, table, 0, "", depth) for part in parts) for parts in script.details
            )
        if sum(map(len, texts + self._details)) > _MAX_RESULT_TEXT:
            raise Refusal(f"The result is longer than the limit of {_MAX_RESULT_TEXT:,} characters.")
        return AND.join(texts) if rows else NO_RESULT, rows

    def _take(self, name: str, index: int) -> None:
        self.taken.setdefault(name, []).append(index)
        self._out[name].add(index)
        for odds in self._odds.get(name, {}).values():
            odds.row_is_out(index)

    def _say(self, part: Piece, table: LinkedTable, modifier: int, column: str, depth: int) -> str:
        match part:
            case Inline(expression, dialect):
                rolled = self._roll(expression, f"{table.name}: {expression}", dialect)
                return f"{rolled.total} ({expression})"
            case OneOf(cells):
                cell = cells[self._pick(f"{self.label} {table.name}, which column", [1] * len(cells))]
                return "".join(self._say(inner, table, modifier, column, depth) for inner in cell)
            case Again(times, distinct):
                texts, passed = [], frozenset[int]()
                for _ in range(times):
                    text, rows = self._result(table, modifier, column, depth + 1, passed)
                    texts.append(text)
                    passed = passed.union(rows) if distinct else passed
                return AND.join(texts)
            case RollOn(name, times, wanted):
                count = self._roll(times, f"{table.name}: rolls on {name}").total
                return AND.join(
                    self._result(table.shelf[name], 0, wanted, depth + 1)[0] for _ in range(count)
                )
        return shown([part])

    def _roll(
        self, expression: str, label: str, dialect: Dialect = "", read: Callable[[int], Reading] | None = None
    ) -> Rolled:
        term = die_term(expression, self.values, dialect)
        rolled = roll_term(term, expression, self.chance, f"{self.label} {label}", read)
        self._dice += len(rolled.dice)
        if self._dice > MAX_DICE:
            raise Refusal(f"One result may take at most {MAX_DICE:,} dice.")
        return rolled

    def _is_deck(self, table: LinkedTable) -> bool:
        return table.name == self.deck or not table.stored.replacement

    def _land(self, table: LinkedTable, modifier: int, column: str, passed: _Passed) -> tuple[int, ...]:
        """The rows of one roll that stands."""
        further = passed is not None
        layout = table.layout(modifier, self.values)
        out = self._out.setdefault(table.name, set()) if self._is_deck(table) else set()

        def rows(band: Band) -> tuple[int, ...]:
            return band.giving(self.all_matches, out)

        def stands(band: Band, *, last: bool = further) -> bool:
            scripts = [table.script(index, column) for index in rows(band)]
            if not scripts:
                return not (band.rows or self._is_deck(table) or table.stored.rerolls_gaps)
            if last:
                is_repeat = passed and passed.issuperset(rows(band))
                return not (is_repeat or any(script.rolls_again for script in scripts))
            return len(scripts) > 1 or scripts[0].result != [Again(1)]

        def read(total: int) -> Reading:
            band = layout.band_at(total)
            if not stands(band):
                return Reading("Roll again")
            return Reading(AND.join(table.labels[index][:60] for index in rows(band)) or NO_RESULT)

        def ways_left(last: bool) -> dict[int, int]:
            known, key = self._odds.setdefault(table.name, {}), (modifier, column, last, passed or None)
            if key not in known:
                known[key] = _Odds(layout.bands, partial(stands, last=last))
            return known[key].ways

        # One roll on a long table should not have to take every row apart.
        is_fresh = table.name not in self._odds and any(stands(band, last=True) for band in layout.bands[:50])
        if not (is_fresh or ways_left(True)):
            if out or any(row.drawn for row in table.rows):
                raise Refusal(self._why_empty(table, out))
            if passed:
                raise Refusal(TOO_FEW_ROWS.format(table.name))
            why = "says to roll again" if layout.standing else "is out of the reach of its die"
            raise Refusal(f"Every row of “{table.name}” {why}.")
        for _ in range(_PATIENCE):
            rolled = self._roll(table.stored.formula, table.name, table.stored.dialect, read)
            band = layout.band_at(rolled.total)
            total = f" {signed(modifier)} = {rolled.total + modifier}" if modifier else f" = {rolled.total}"
            if stands(band):
                self._trail.append(f"{table.name}: {rolled.working}{total}")
                return rows(band)
            self._trail.append(f"{table.name}: {rolled.working}{total}, rolled again")
        left = ways_left(further)
        self._trail.append(f"{table.name}: too many rerolls, so picked from the rows left")
        place = self._pick(f"{self.label} {table.name}, among the rows left", list(left.values()))
        return rows(layout.band_at(list(left)[place]))

    def _why_empty(self, table: LinkedTable, out: set[int]) -> str:
        """A refusal takes back the draws that led up to it, so it must not count them as made."""
        if left := len(out) - self._out_before.get(table.name, 0):
            return f"“{table.name}” has only {counted(left, 'row')} to give, too few. Nothing has been drawn."
        if all(row.drawn or index in out for index, row in enumerate(table.rows)):
            return f"Every row of “{table.name}” has been drawn; reset the table."
        return f"Every row of “{table.name}” that this roll can give has been drawn; reset the table."

    def _pick(self, label: str, ways: list[int]) -> int:
        # Not `Chance.pick`, whose smaller die would change what a released save draws next.
        scale = sum(ways) // _LARGEST_DIE + 1
        tops = list(accumulate(ways if scale == 1 else (max(1, count // scale) for count in ways)))
        return bisect_left(tops, self.chance.roll(label, 1, tops[-1]).total) if len(ways) > 1 else 0
