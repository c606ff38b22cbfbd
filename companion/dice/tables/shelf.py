"""Tables that can call one another, and everything that can be asked of one of them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from companion.core.errors import Refusal, TableError
from companion.core.names import MAX_NAME, find, fold
from companion.dice.distribution import Distribution
from companion.dice.limits import MAX_SHELF_ROWS, MAX_TABLES
from companion.dice.rolling import luck
from companion.dice.syntax import NOTHING, DiceError
from companion.dice.tables.cells import Again, Call, Missing, Part, read_cell, shown
from companion.dice.tables.drawing import Drawer, Drawn
from companion.dice.tables.layout import Layout, check_dice, some
from companion.dice.tables.model import RollTable, Row, name_key
from companion.dice.tables.nesting import Results, final_odds, require_endings


@dataclass(frozen=True)
class Script:
    """A row taken apart. `result` is what it gives, and `details` are the columns that only describe it."""

    result: list[Part]
    details: list[list[Part]]

    @property
    def calls(self) -> list[Call]:
        return [part for part in self.result if isinstance(part, Call)]

    @property
    def rolls_again(self) -> bool:
        return any(isinstance(part, Again) for part in self.result)


class Table:
    """One table on a shelf.

    Its methods take `modifier=` (added to the roll), `all_matches=` (every row that matches applies, not
    just the first) and values for any parameters in its die.
    """

    def __init__(self, stored: RollTable, shelf: "Shelf") -> None:
        self.stored, self.shelf = stored, shelf
        self.name, self.die, self.rows = stored.name, stored.die, stored.rows
        self._scripts: dict[tuple[int, str], Script] = {}

    @cached_property
    def _plain_layout(self) -> Layout:
        return Layout(self.stored)

    def layout(self, modifier: int = 0, values: dict[str, int] | None = None) -> Layout:
        return Layout(self.stored, modifier, values) if modifier or values else self._plain_layout

    def script(self, index: int, column: str = "") -> Script:
        if (index, column) not in self._scripts:
            self._scripts[index, column] = self._take_apart(self.rows[index], column)
        return self._scripts[index, column]

    def _take_apart(self, row: Row, column: str) -> Script:
        def read(text: str) -> list[Part]:
            return read_cell(text, lambda target: self.shelf.resolve(target, self.stored.source))

        text, _, description = row.text.partition(" ### ")
        if column:
            return Script(
                read(next((cell for name, cell in row.details if fold(name) == fold(column)), text)), []
            )
        result = read(text)
        if row.link:
            source = self.stored.source
            target = self.shelf.resolve(row.link, source) or self.shelf.resolve(text, source)
            result = [Call(target) if target else Missing(text, text)]
        details = []
        for heading, cell in (("", description), *row.details):
            parts: list[Part] = [f"{heading}: ", *read(cell)] if heading else read(cell)
            if any(isinstance(part, Call | Again) for part in parts):
                result = [*result, "; ", *parts]
            elif cell:
                details.append(parts)
        return Script(result, details)

    @cached_property
    def labels(self) -> list[str]:
        """Each row's result as people should see it, with links as `[name]`."""
        return [shown(self.script(index).result) for index in range(len(self.rows))]

    def details(self, index: int) -> str:
        return "; ".join(map(shown, self.script(index).details))

    @cached_property
    def is_nested(self) -> bool:
        return any(script.calls or script.rolls_again for script in map(self.script, range(len(self.rows))))

    def odds(self, *, modifier: int = 0, all_matches: bool = False, **values: int) -> list[Fraction]:
        """The chance that one roll lands on each row."""
        return self.layout(modifier, values).chances(all_matches=all_matches)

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
        for band in self.layout().bands:
            ways[band.rows[0] + 1 if band.rows else 0] += band.ways
        return Distribution(self.name, NOTHING, dict(sorted(ways.items())))

    def warnings(self, *, all_matches: bool = False) -> list[str]:
        missing = (
            f"Row {index + 1} calls a table that is not here: {part.target}."
            for index in range(len(self.rows))
            for parts in (self.script(index).result, *self.script(index).details)
            for part in parts
            if isinstance(part, Missing)
        )
        faults = self.layout().warnings(self.labels, all_matches=all_matches)
        return [*some(self.stored.notes), *faults, *some(missing)]

    def roll(
        self, *, seed: int | None = None, modifier: int = 0, all_matches: bool = False, **values: int
    ) -> Drawn:
        return Drawer(luck(seed), {}, all_matches=all_matches, values=values).draw(self, modifier)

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
        drawer = Drawer(luck(seed), {}, all_matches=all_matches, values=values, deck=self.name)
        return [drawer.draw(self, modifier) for _ in range(count)]

    def write(self, form: str) -> str:
        """The table as `md`, `csv` or `foundry` text."""
        return _write([self], form)

    def __repr__(self) -> str:
        return f"<table {self.name}: {self.die}, {len(self.rows)} rows>"

    def _repr_html_(self) -> str:
        from companion.dice.display import table_html

        return table_html(self)


class Shelf:
    """Tables in order, reached by position or by name."""

    def __init__(self, tables: Iterable[RollTable]) -> None:
        self.stored = list(tables)
        self._tables = {table.name: Table(table, self) for table in self.stored}
        self._named: dict[str, list[RollTable]] = {}
        self._from_file: dict[str, list[RollTable]] = {}
        for table in self.stored:
            self._named.setdefault(name_key(table.name), []).append(table)
            if table.source:
                self._from_file.setdefault(fold(table.source), []).append(table)
        for table in self.stored:
            for alias in table.aliases:
                self._named.setdefault(name_key(alias), []).append(table)

    @classmethod
    def checked(cls, tables: Iterable[RollTable], file: str = "") -> "Shelf":
        """A shelf with distinct names on which every table can be rolled, or a `TableError`."""
        listed = list(tables)
        if len(listed) > MAX_TABLES or sum(len(table.rows) for table in listed) > MAX_SHELF_ROWS:
            raise TableError(
                f"a shelf holds at most {MAX_TABLES} tables and {MAX_SHELF_ROWS:,} rows", file=file
            )
        shelf = cls(_named_apart(listed))
        check_dice((table.die for table in listed), file)
        try:
            require_endings(shelf)
        except DiceError as error:
            raise TableError(f"the dice of these tables cannot be used. {error}", file=file) from None
        except TableError as error:
            raise TableError(error.problem, file=file) from None
        return shelf

    def resolve(self, target: str, source: str) -> str | None:
        """The table that `Gems` or `Treasure#^gems` means in a table from the file `source`."""
        note, *places = re.split(r"#\^|[#^]", target)
        if not places or target in self._tables:
            found, near = self._named.get(name_key(target), []), name_key(source)
            found = found or self._from_file.get(fold(note), [])
        else:
            found = self._named.get(name_key(places[-1]), [])
            near = name_key(note.split("/")[-1].removesuffix(".md") or source)
        best = min(
            found, key=lambda table: (name_key(table.source) != near, table.source != source), default=None
        )
        return best.name if best else None

    def __getitem__(self, key: int | str) -> Table:
        if isinstance(key, int):
            return self._tables[self.stored[key].name]
        if key in self._tables:
            return self._tables[key]
        if not self._tables:
            raise Refusal("There are no tables on the shelf.")
        exact = [name for name in self._tables if fold(name) == fold(key)]
        return self._tables[exact[0] if exact else self.resolve(key, "") or find(key, self._tables, "table")]

    def __iter__(self) -> Iterator[Table]:
        return iter(self._tables.values())

    def __len__(self) -> int:
        return len(self._tables)

    def write(self, form: str) -> str:
        """The tables as `md`, `csv` or `foundry` text."""
        return _write(list(self), form)

    def __repr__(self) -> str:
        return "\n".join(map(repr, self))

    def _repr_html_(self) -> str:
        return "".join(table._repr_html_() for table in self)


def _write(tables: list[Table], form: str) -> str:
    from companion.dice.tables.writers import WRITERS

    return WRITERS[find(form, WRITERS, "format")].write(tables)


def _named_apart(tables: list[RollTable]) -> Iterator[RollTable]:
    taken: set[str] = set()
    for table in tables:
        name, copy = table.name, 1
        while fold(name) in taken:
            copy += 1
            name = f"{table.name[: MAX_NAME - 6]} ({copy})"
        taken.add(fold(name))
        renamed: dict[str, Any] = {"name": name, "aliases": (*table.aliases, table.name)}
        yield table.model_copy(update=renamed) if copy > 1 else table
