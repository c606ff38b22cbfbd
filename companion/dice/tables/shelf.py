"""Tables that can call one another, and everything that can be asked of one of them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import htpy as h

from companion.core.errors import Refusal, TableError
from companion.core.names import find, fold
from companion.dice import display
from companion.dice.exact.distribution import Distribution
from companion.dice.limits import MAX_SHELF_ROWS, MAX_TABLES
from companion.dice.notation.syntax import NOTHING, DiceError
from companion.dice.rolling import seeded_chance
from companion.dice.tables.cells import Missing, RollOn, read_cell
from companion.dice.tables.drawing import Drawer, Drawn
from companion.dice.tables.exports.arrangement import Export
from companion.dice.tables.layout import check_dice, some
from companion.dice.tables.linking import LinkedShelf, LinkedTable
from companion.dice.tables.model import LeftOut, RollTable, name_key, numbered
from companion.dice.tables.nesting import Results, endless, final_odds
from companion.dice.tables.questions import Unclear


class Table(LinkedTable):
    """One table on a shelf.

    Its methods take `modifier=` (added to the roll), `all_matches=` (every row that matches applies, not
    just the first) and values for any parameters in its die.
    """

    shelf: "Shelf"

    def results(self, *, modifier: int = 0, all_matches: bool = False, **values: int) -> Results:
        """The chance of each result in the end, through nested tables and rolling again."""
        return final_odds(self, modifier, all_matches, values)

    def to_sympy(self, name: str = "X") -> Any:
        """The number of the row that is rolled, from 1, as a `sympy.stats` variable. A gap is 0."""
        return self._row_numbers().to_sympy(name)

    def to_scipy(self) -> Any:
        """The number of the row that is rolled, from 1, as a `scipy.stats` distribution. A gap is 0."""
        return self._row_numbers().to_scipy()

    def _row_numbers(self) -> Distribution:
        ways: Counter[int] = Counter()
        for band in self.layout().standing:
            ways[band.rows[0] + 1 if band.rows else 0] += band.ways
        return Distribution(self.name, NOTHING, dict(sorted(ways.items())))

    def warnings(self, *, all_matches: bool = False) -> list[str]:
        missing = (
            f"Row {index + 1} calls a table that is not here: {target}."
            for index in range(len(self.rows))
            for target in self._missing(index)
        )
        faults = self.layout().warnings(self.labels, all_matches=all_matches)
        guesses = [
            f"Its links to the note “{note}”, which is not here, are taken to mean its own."
            for note in self.shelf.own_names.get(self.stored.source, ())
            if self is next(table for table in self.shelf if table.stored.source == self.stored.source)
        ]
        left_out = (left.text for left in self.stored.left_out if left.why)
        return [*self.stored.notes, *left_out, *faults, *some(missing), *guesses]

    def _missing(self, index: int) -> list[str]:
        """A link that finds no table may be to an ordinary note, unless a table of its name has gone."""
        targets = [part.target for part in self.parts(index) if isinstance(part, Missing)]
        if targets or not (gone := self.shelf.gone):
            return targets
        text = " ".join([self.rows[index].text, *(cell for _, cell in self.rows[index].details)])
        parts = read_cell(text, lambda name: name if name_key(name.split("#")[-1]) in gone else None)
        return [part.table for part in parts if isinstance(part, RollOn) and not self.find(part.table)]

    def roll(
        self, *, seed: int | None = None, modifier: int = 0, all_matches: bool = False, **values: int
    ) -> Drawn:
        return Drawer(seeded_chance(seed), {}, all_matches=all_matches, values=values).draw(self, modifier)

    def draw(
        self,
        count: int,
        *,
        seed: int | None = None,
        modifier: int = 0,
        all_matches: bool = False,
        **values: int,
    ) -> list[Drawn]:
        """Roll without replacement: no row comes up twice."""
        drawer = Drawer(seeded_chance(seed), {}, all_matches=all_matches, values=values, deck=self.name)
        return [drawer.draw(self, modifier) for _ in range(count)]

    def write(self, form: str) -> str:
        """The table as `md`, `csv` or `foundry` text."""
        return _export([self], form).text

    def losses(self, form: str) -> list[str]:
        """What that format, or the program that it is for, cannot carry."""
        return _export([self], form).losses

    def __repr__(self) -> str:
        return f"<table {self.name}: {self.die}, {len(self.rows)} rows>"

    def _repr_html_(self) -> str:
        rows: list[list[h.Node]] = [
            [row.range, [self.labels[index], h.br, h.small[self.details(index)]]]
            for index, row in enumerate(self.rows)
        ]
        table = display.chance_table([self.die, "Result", "Chance"], rows, self.odds())
        return display.block(h.p[h.b[self.name]], table, [h.p[f"⚠ {text}"] for text in self.warnings()])


class Shelf(LinkedShelf[Table]):
    """Tables in order, reached by position or by name."""

    def __init__(self, tables: Iterable[RollTable]) -> None:
        super().__init__(tables, Table)
        self.left_out = [left for table in self.stored for left in table.left_out]
        self.gone = {name_key(name): left for left in self.left_out for name in left.names}

    def __getitem__(self, key: int | str) -> Table:
        try:
            return super().__getitem__(key)
        except Refusal:
            if not ((left := self.gone.get(name_key(str(key)))) and left.why):
                raise
        raise Unclear(left) if left.choices else Refusal(left.text)

    @classmethod
    def checked(cls, tables: Iterable[RollTable], changed: RollTable | None = None) -> "Shelf":
        """A shelf with distinct names on which every table can be rolled, or a `TableError`.

        If the shelf was sound but for one `changed` table, only what that can affect is looked at.
        """
        shelf, faults = cls._tried(list(tables), changed)
        if faults:
            raise TableError(next(iter(faults.values())))
        return shelf

    @classmethod
    def salvaged(cls, tables: Iterable[RollTable]) -> "Shelf":
        """As `checked`, but a table whose roll never ends is left out, with a warning, if others remain."""
        shelf, faults = cls._tried(list(tables))
        while faults:
            if not (kept := [table for table in shelf.stored if table.name not in faults]):
                raise TableError(next(iter(faults.values())))
            for table in (table for table in shelf.stored if table.name in faults):
                names = table.name, *table.aliases
                left = LeftOut(what=f"“{table.name}”", why=faults[table.name], names=names)
                kept[0] = kept[0].missing([*table.left_out, left])
            shelf, faults = cls._tried(kept)
        return shelf

    @classmethod
    def _tried(
        cls, tables: list[RollTable], changed: RollTable | None = None
    ) -> tuple["Shelf", dict[str, str]]:
        require_room(tables)
        shelf = cls(_named_apart(tables))
        check_dice((table.die, table.dialect) for table in tables)
        # A new cycle runs through the changed table, or through one that has taken over a name of it.
        suspects = shelf.namesakes(changed) if changed else shelf.stored
        try:
            return shelf, endless(shelf, (table.name for table in suspects))
        except DiceError as error:
            raise TableError(f"the dice of these tables cannot be used. {error}") from None

    def write(self, form: str) -> str:
        """The tables as `md`, `csv` or `foundry` text."""
        return _export(list(self), form).text

    def losses(self, form: str) -> list[str]:
        """What that format, or the program that it is for, cannot carry."""
        return _export(list(self), form).losses

    def __repr__(self) -> str:
        return "\n".join(map(repr, self))

    def _repr_html_(self) -> str:
        return "".join(table._repr_html_() for table in self)


def require_room(tables: Sequence[RollTable]) -> None:
    if len(tables) > MAX_TABLES or sum(len(table.rows) for table in tables) > MAX_SHELF_ROWS:
        raise TableError(f"a shelf holds at most {MAX_TABLES} tables and {MAX_SHELF_ROWS:,} rows")


def _export(tables: list[Table], form: str) -> Export:
    from companion.dice.tables.writers import WRITERS

    return WRITERS[find(form, WRITERS, "format")].write(tables, "")


def _named_apart(tables: list[RollTable]) -> Iterator[RollTable]:
    taken: set[str] = set()
    for table in tables:
        name = numbered(table.name, taken)
        taken.add(fold(name))
        yield table if name == table.name else table.renamed(name)
