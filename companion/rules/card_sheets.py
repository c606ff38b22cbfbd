"""A designer's sheet of cards: from the file as it was saved to one plain form, and what its cells mean."""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import Any, Self

from companion.core.errors import TableError
from companion.core.names import clean_name, fold
from companion.core.numbers import exact, whole
from companion.core.sheets import COPIES, DASHES, Sheet, as_csv, attribute_of, column_key, parse_sheets
from companion.core.tables import require_unique

MAX_CARDS, MAX_COLUMNS, MAX_CELL = 2000, 50, 1000
_FLAGS = {"yes": True, "true": True, "no": False, "false": False}
_TITLE_ROWS = 30
#: One thousand in one country is one in another.
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(,\d{3}|\.000)")
_TWO_NUMBERS = "“{}” could be two numbers, so write it in plain digits"
Cells = Mapping[str, str]


@dataclass(frozen=True)
class CardSheet:
    file: str
    #: Each column's heading, by the name of its attribute. `name` comes first.
    headings: Mapping[str, str]
    #: By the number of its row in the designer's own program: each card's text, by attribute.
    rows: Mapping[int, Cells]

    @classmethod
    def read(cls, data: bytes, file: str, tab: str = "") -> Self:
        sheet, titles = _with_names(parse_sheets(data, file), file, tab)
        headings = {"name": "name"} | {
            key: " ".join(title.split())
            for title in titles
            if (key := attribute_of(title)) not in ("", "name")
        }
        if len(headings) > MAX_COLUMNS:
            raise TableError(f"a sheet of cards has at most {MAX_COLUMNS} columns", file=sheet.name)
        rows = dict(sheet.records(["name"], list(headings)[1:]))
        if rows and _is_sum(rows[max(rows)]):
            del rows[max(rows)]
        if not any(column in headings for column in COPIES):
            headings["copies"] = "copies"
        found = cls(sheet.name, headings, rows)
        for line, cells in rows.items():
            with found._at(line, "name"):
                cells["name"] = clean_name(cells.get("name", ""))
            with found._at(line, found.copies):
                cells[found.copies] = str(_copies(cells.get(found.copies, "1")))
            for column, cell in cells.items():
                with found._at(line, column):
                    cells[column] = cell if column == "name" else _plain(cell, sheet.separator)
        found._check()
        return found

    def _at(self, line: int, column: str) -> "_Cell":
        return _Cell(self.file, line, self.headings[column])

    def _check(self) -> None:
        if not self.rows:
            raise TableError("there are no cards below the headings", file=self.file)
        require_unique(((line, row["name"]) for line, row in self.rows.items()), file=self.file, field="name")
        count = 0
        for line, cells in self.rows.items():
            if (count := count + max(1, int(cells[self.copies]))) > MAX_CARDS:
                raise self._at(line, self.copies).error(f"a sheet has at most {MAX_CARDS:,} cards in all")
            for column in (column for column, cell in cells.items() if len(cell) > MAX_CELL):
                raise self._at(line, column).error(f"a cell has at most {MAX_CELL:,} characters")

    @property
    def copies(self) -> str:
        """The column that says how many there are of each card."""
        return next(column for column in COPIES if column in self.headings)

    @cached_property
    def cards(self) -> dict[str, Cells]:
        return {cells["name"]: cells for cells in self.rows.values()}

    @property
    def text(self) -> str:
        """As a save holds it."""
        lines = {
            line: [cells.get(column, "") for column in self.headings] for line, cells in self.rows.items()
        }
        lines[min(lines) - 1] = list(self.headings.values())
        return as_csv(lines)

    def values(self, column: str, as_text: Collection[str] = ()) -> dict[int, Any]:
        """What each row has in a column. An empty cell is 0 among numbers, and no among yes and no."""
        cells = {line: row.get(column, "") for line, row in self.rows.items()}
        if column in ("name", "image", *as_text):
            return cells
        filled = {line: cell for line, cell in cells.items() if cell and cell not in DASHES}
        if filled and all(fold(cell) in _FLAGS for cell in filled.values()):
            return {line: _FLAGS.get(fold(cell), False) for line, cell in cells.items()}
        for line, cell in filled.items():
            if _THOUSANDS.fullmatch(cell):
                raise self._at(line, column).error(_TWO_NUMBERS.format(cell))
            if re.fullmatch(r"#[A-Z/0]{3,5}[!?]|#N/A", cell):
                raise self._at(line, column).error(f"a formula has failed here, with {cell}")
        numbers = {line: number for line, cell in filled.items() if (number := _number(cell)) is not None}
        if not numbers:
            return cells
        words = {
            line: _Word.at(self._at(line, column), cell)
            for line, cell in filled.items()
            if line not in numbers
        }
        # Ranks such as J, Q and K are meant, and so is a cost of X. One longer word is more likely a slip.
        if len(words) == 1 < len(numbers) and len(word := next(iter(words.values()))) > 1:
            advice = f' If it is meant, write Cards(…, text=["{column}"])'
            raise word.cell.error(f"“{word[:40]}” is not a number, as the others in this column are.{advice}")
        return dict.fromkeys(cells, 0) | numbers | words


@dataclass(frozen=True)
class _Cell:
    """A place in a sheet. As a context, it takes the blame for a `ValueError`."""

    file: str
    row: int
    heading: str

    def error(self, problem: str) -> TableError:
        return TableError(problem, file=self.file, row=f"{self.row}, column {self.heading}")

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        if isinstance(error, ValueError):
            raise self.error(str(error)) from None


class _Word(str):
    """Text in a column of numbers. A rule that reckons with it is told which cell it is."""

    cell: _Cell

    @classmethod
    def at(cls, cell: _Cell, text: str) -> Self:
        (word := cls(text)).cell = cell
        return word

    def _as_text(self, other: object = 0) -> str:
        if not isinstance(other, str):
            raise self.cell.error(f"“{self[:40]}” is not a number")
        return str(self)

    def __add__(self, other: str) -> str:
        return self._as_text(other) + other

    def __radd__(self, other: str) -> str:
        return other + self._as_text(other)

    def __lt__(self, other: str) -> bool:
        return self._as_text(other) < other

    def __gt__(self, other: str) -> bool:
        return self._as_text(other) > other

    def __le__(self, other: str) -> bool:
        return not self > other

    def __ge__(self, other: str) -> bool:
        return not self < other

    __mul__ = __rmul__ = __sub__ = __rsub__ = __neg__ = _as_text


def _with_names(sheets: list[Sheet], file: str, tab: str) -> tuple[Sheet, tuple[str, ...]]:
    """The worksheet that holds the cards, and its headings."""
    found = [
        (sheet, max(headers, key=lambda cells: sum(map(bool, cells))))
        for sheet in sheets
        if len(sheets) == 1 or not tab or fold(sheet.name) == fold(f"{file} [{tab}]")
        if (headers := [cells for _, cells in sheet.rows[:_TITLE_ROWS] if "name" in map(column_key, cells)])
    ]
    if len(found) > 1:
        tabs = ", ".join(sheet.name.removeprefix(file).strip(" []") for sheet, _ in found)
        raise TableError(f'several tabs hold cards: {tabs}. Say which, with Cards(…, tab="…")', file=file)
    if not found:
        where = f" on a tab called {tab}" if tab else ""
        problem = f"no column{where} is headed “name”" if sheets[0].rows else "the file is empty"
        raise TableError(problem, file=file)
    return found[0]


def _is_sum(cells: Cells) -> bool:
    """Whether a last row only adds up the others."""
    figures = [_number(cell) for column, cell in cells.items() if column != "name"]
    return column_key(cells.get("name", "")) in ("total", "totals") and None not in figures


def _plain(cell: str, separator: str) -> str:
    """A number as a spreadsheet formats it, written in the one way that dials are."""
    if money := re.fullmatch(r"[$€£]\s?([\d.,]+)|([\d.,]+)\s?[$€£]", cell):
        cell = money[1] or money[2]
    if separator in (";", "\t"):
        if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", cell):
            raise ValueError(_TWO_NUMBERS.format(cell))
        if re.fullmatch(r"[-+−]?\d+,\d+", cell) and not _THOUSANDS.fullmatch(cell):
            return cell.replace(",", ".")
    return f"{Decimal(cell):f}" if re.fullmatch(r"-?\d(\.\d+)?[eE][-+]\d\d", cell) else cell


def _copies(cell: str) -> int:
    if (copies := whole(cell)) < 0:
        raise ValueError(f"there cannot be {copies} of a card")
    return copies


def _number(cell: str) -> int | Fraction | None:
    with suppress(ValueError):
        return int(number) if (number := exact(cell)).denominator == 1 else number
    return None
