"""Stored tables with their rows taken apart, and the links between them resolved."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any, Generic, TypeVar
from urllib.parse import unquote

from companion.core.errors import Refusal
from companion.core.names import find, fold
from companion.dice.tables.cells import ANY_CELL, Again, Missing, OneOf, Piece, RollOn, read_cell, shown
from companion.dice.tables.layout import Layout
from companion.dice.tables.model import RollTable, Row, name_key, unnumbered

_LAYOUTS_KEPT = 4
_PLACE = re.compile(r"#\^|[#^]")
_BLOCK_LINK = re.compile(r"\[\[([^\[\]#^|]{1,200})#?\^([\w-]{1,80})|\]\(([^\[\]#^|]{1,200})#?\^([\w-]{1,80})")


@dataclass(frozen=True)
class Script:
    """A row taken apart. `result` is what it gives, and `details` are the columns that only describe it."""

    result: list[Piece]
    details: list[list[Piece]]

    @property
    def calls(self) -> list[RollOn]:
        return [part for part in self.result if isinstance(part, RollOn)]

    @property
    def rolls_again(self) -> bool:
        return any(isinstance(part, Again) for part in self.result)


class LinkedTable:
    """What drawing, exact odds and writing all need to know about a table."""

    def __init__(self, stored: RollTable, shelf: "LinkedShelf[LinkedTable]") -> None:
        self.stored, self.shelf = stored, shelf
        self.name, self.die, self.rows = stored.name, stored.die, stored.rows
        self._scripts: dict[tuple[int, str], Script] = {}
        self._layouts: dict[object, Layout] = {}
        self._found: dict[str, str | None] = {}

    def layout(self, modifier: int = 0, values: dict[str, int] | None = None) -> Layout:
        key = modifier, frozenset((values or {}).items())
        if key not in self._layouts:
            if len(self._layouts) > _LAYOUTS_KEPT:
                self._layouts.clear()
            self._layouts[key] = Layout(self.stored, modifier, values)
        return self._layouts[key]

    def find(self, target: str) -> str | None:
        """The name of the table that a link in this one means."""
        if target not in self._found:
            self._found[target] = self.shelf.resolve(target, self.stored.source)
        return self._found[target]

    def read(self, text: str) -> list[Piece]:
        return read_cell(text, self.find, self.stored.dialect)

    def script(self, index: int, column: str = "") -> Script:
        if (index, column) not in self._scripts:
            self._scripts[index, column] = self._take_apart(self.rows[index], column)
        return self._scripts[index, column]

    def _take_apart(self, row: Row, column: str) -> Script:
        read, (text, _, description) = self.read, row.text.partition(" ### ")
        if column == ANY_CELL:
            cells = filter(None, (text, *(cell for _, cell in row.details)))
            choices = [
                tuple(shown([part]) if isinstance(part, Again) else part for part in read(cell))
                for cell in cells
            ]
            return Script([OneOf(tuple(choices) or ((),))], [])
        if column:
            return Script(read(self._cell(row, fold(column), text)), [])
        result = read(text)
        if row.link:
            target = self.find(row.link) or self.find(text)
            result = [RollOn(target) if target else Missing(text, text)]
        details = []
        for heading, cell in (("", description), *row.details):
            parts: list[Piece] = [f"{heading}: ", *read(cell)] if heading else read(cell)
            if any(isinstance(part, RollOn | Again) for part in parts):
                result = [*result, "; ", *parts]
            elif cell:
                details.append(parts)
        return Script(result, details)

    def _cell(self, row: Row, column: str, text: str) -> str:
        """A row's text stands for any column that is not one of the details."""
        for heading, cell in (*row.details, text.partition(": ")[::2]):
            if cell and fold(heading) == column:
                return cell
        return "" if column in self._headings else text

    @cached_property
    def _headings(self) -> set[str]:
        return {fold(heading) for row in self.rows for heading, _ in row.details}

    @cached_property
    def labels(self) -> list[str]:
        """Each row's result as people should see it, with links as `[name]`."""
        return [shown(self.script(index).result) for index in range(len(self.rows))]

    def details(self, index: int) -> str:
        return "; ".join(map(shown, self.script(index).details))

    @cached_property
    def is_nested(self) -> bool:
        return any(script.calls or script.rolls_again for script in map(self.script, range(len(self.rows))))

    def parts(self, index: int) -> list[Piece]:
        script = self.script(index)
        return [part for parts in (script.result, *script.details) for part in parts]

    @cached_property
    def called(self) -> list[str]:
        """The names of the tables that its rows roll on."""
        scripts = map(self.script, range(len(self.rows)))
        return list(dict.fromkeys(call.table for script in scripts for call in script.calls))

    def odds(self, *, modifier: int = 0, all_matches: bool = False, **values: int) -> list[Fraction]:
        """The chance that one roll lands on each row."""
        return self.layout(modifier, values).chances(all_matches=all_matches)


T_co = TypeVar("T_co", bound=LinkedTable, covariant=True)


class LinkedShelf(Generic[T_co]):
    def __init__(self, tables: Iterable[RollTable], link: Callable[[RollTable, Any], T_co]) -> None:
        self.stored = list(tables)
        self._tables = {table.name: table for table in self.stored}
        self._link = link
        self._linked: dict[str, T_co] = {}
        self._named: dict[str, list[RollTable]] = {}
        self._notes: dict[str, list[RollTable]] = {}
        #: What the odds through nesting have found so far, so that tables share the work.
        self.worked_out: dict[object, Any] = {}
        for table in self.stored:
            self._named.setdefault(name_key(table.name), []).append(table)
            if table.source:
                self._notes.setdefault(_note_keys(table.source)[-1], []).append(table)
        for table in self.stored:
            for alias in table.aliases:
                self._named.setdefault(name_key(alias), []).append(table)

    def resolve(self, target: str, source: str) -> str | None:
        """The table that `Gems` or `Treasure#^gems` means in a table from the file `source`."""
        note, *places = _PLACE.split(target)
        if not places or target in self._tables:
            found = self._named.get(name_key(target)) or self._in_note(note)
        else:
            found = self._named.get(name_key(places[-1]), [])
            if not note.strip() or note in self.own_names.get(source, ()):
                found = [table for table in found if table.source == source]
            elif found:
                sources = {table.source for table in self._in_note(note)}
                found = [table for table in found if table.source in sources]
        folder = source.rpartition("/")[0]
        best = min(
            found,
            key=lambda table: (table.source != source, table.source.rpartition("/")[0] != folder),
            default=None,
        )
        return best.name if best else None

    def namesakes(self, table: RollTable) -> list[RollTable]:
        """The tables, itself among them, that answer to any name of this one."""
        return [other for name in (table.name, *table.aliases) for other in self._named[name_key(name)]]

    def _in_note(self, note: str) -> list[RollTable]:
        """The tables of the files that a link's path can mean. Folders count as far as both name them."""
        wanted = _note_keys(note.removesuffix(".md"))
        return [
            table
            for table in self._notes.get(wanted[-1], ())
            if all(a == b for a, b in zip(_note_keys(table.source)[::-1], wanted[::-1], strict=False))
        ]

    @cached_property
    def own_names(self) -> dict[str, list[str]]:
        """By file, what its links seem to call it, where that is not its name and no other file's.

        A paste has no name, and a download often has another. Every block linked to must be in it, and a
        named file needs two, as one could be chance.
        """
        blocks: dict[tuple[str, str], set[str]] = {}
        for table in self.stored:
            texts = (text for row in table.rows for text in (row.text, *(cell for _, cell in row.details)))
            for link in (link for text in texts if "^" in text for link in _BLOCK_LINK.finditer(text)):
                note, block = link[1] or unquote(link[3]), link[2] or link[4]
                blocks.setdefault((table.source, note), set()).add(name_key(block))
        names: dict[str, list[str]] = {}
        for (source, note), keys in blocks.items():
            here = all(any(table.source == source for table in self._named.get(key, ())) for key in keys)
            if here and (len(keys) > 1 or not source) and not self._in_note(note):
                names.setdefault(source, []).append(note)
        return names

    def __getitem__(self, key: int | str) -> T_co:
        if isinstance(key, int):
            return self._table(self.stored[key].name)
        if key in self._tables:
            return self._table(key)
        if not self._tables:
            raise Refusal("There are no tables on the shelf.")
        exact = [name for name in self._tables if fold(name) == fold(key)]
        return self._table(exact[0] if exact else self.resolve(key, "") or find(key, self._tables, "table"))

    def _table(self, name: str) -> T_co:
        """Linked when first asked for, since a step touches few tables of a large shelf."""
        if name not in self._linked:
            self._linked[name] = self._link(self._tables[name], self)
        return self._linked[name]

    def __iter__(self) -> Iterator[T_co]:
        return map(self._table, self._tables)

    def __len__(self) -> int:
        return len(self._tables)


@lru_cache(maxsize=4096)
def _note_keys(path: str) -> tuple[str, ...]:
    return tuple(name_key(step) for step in unnumbered(path).split("/") if step not in (".", "..")) or ("",)
