"""Spreadsheets as people really save them, read into rows of text."""

import csv
import datetime
import io
import json
import logging
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from companion.core.errors import TableError
from companion.core.names import fold
from companion.core.workbooks import MAX_CELLS, MAX_ROWS, read_workbook

MAX_FILE_BYTES = 2_000_000
_MAX_COLUMNS = 1_000
_LONGEST_HEADING = 200
#: The headings of the column that says how many there are of a card.
COPIES = ("copies", "quantity", "qty", "count")
#: What people type for an empty cell.
DASHES = ("-", "–", "—")
_DELIMITERS = ",;\t|"
# It would print a warning of its own about every empty file.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())


@dataclass(frozen=True)
class Sheet:
    """Rows of trimmed text, each with the number that the user's own program shows. None is empty."""

    name: str
    rows: tuple[tuple[int, tuple[str, ...]], ...]
    #: What parted the cells of a text file. With a semicolon or a tab, a comma may be a decimal point.
    separator: str = field(default="", compare=False)

    @classmethod
    def of(cls, name: str, rows: Iterable[Iterable[object]], first: int = 1) -> "Sheet":
        return cls.numbered(name, enumerate(rows, first))

    @classmethod
    def numbered(cls, name: str, rows: Iterable[tuple[int, Iterable[object]]]) -> "Sheet":
        kept, filled = [], 0
        for number, row in rows:
            if number > MAX_ROWS:
                raise TableError(f"there are more than {MAX_ROWS:,} rows", file=name)
            rest = iter(row)
            cells = tuple(map(_cell_text, islice(rest, _MAX_COLUMNS)))
            if any(rest):
                raise TableError(f"there are more than {_MAX_COLUMNS:,} columns", file=name, row=number)
            if (filled := filled + len(cells) - cells.count("")) > MAX_CELLS:
                raise TableError(f"there are more than the limit of {MAX_CELLS:,} cells", file=name)
            if any(cells):
                kept.append((number, cells))
        return cls(name, tuple(kept))

    def ungrouped(self) -> "Sheet":
        """With `2,400` as `2400`, for whole numbers. Where semicolons part the cells, it is `2.400`."""
        marks = "'’ \xa0\u202f" + ("." if self.separator == ";" else ",")
        number = rf"(?:[1-9]\d{{0,2}}(?:[{marks}]\d{{3}})+|\d+)"
        amounts = re.compile(rf"[-+−]?{number}(?: ?(?:of|/) ?{number})?(?: ?MS)?", re.IGNORECASE)

        def plain(cell: str) -> str:
            return re.sub(r"(?<=\d)[^\w/](?=\d{3})", "", cell) if amounts.fullmatch(cell) else cell

        return replace(self, rows=tuple((line, tuple(map(plain, cells))) for line, cells in self.rows))

    def records(
        self, required: Sequence[str], optional: Sequence[str] = (), aliases: Mapping[str, str] | None = None
    ) -> list[tuple[int, dict[str, str]]]:
        """The filled cells of each row by column name, skipping title rows and unknown columns."""
        known = {column_key(name): name for name in (*required, *optional)}
        known |= {column_key(alias): name for alias, name in (aliases or {}).items()}
        if not self.rows:
            raise TableError("the file is empty", file=self.name)
        headers = [[known.get(column_key(cell)) for cell in cells] for _, cells in self.rows[:30]]
        at = max(range(len(headers)), key=lambda index: len(set(headers[index]) - {None}))
        header, (line, titles) = headers[at], self.rows[at]
        if missing := [name for name in required if name not in header]:
            problem = f"no column is headed {', '.join(missing)}; the header needs {', '.join(required)}"
            raise TableError(problem, file=self.name, row=line)
        for name in header:
            if name and header.count(name) > 1:
                raise TableError("two columns have this heading", file=self.name, row=line, field=name)
        records = []
        for line, cells in self.rows[at + 1 :]:
            if any(cells[len(titles) :]):
                problem = (
                    "there are more cells than headings; put quotes around text that holds the separator"
                )
                raise TableError(problem, file=self.name, row=line)
            record = {name: cell for name, cell in zip(header, cells, strict=False) if name and cell}
            if record and cells != titles:
                records.append((line, record))
        return records


def column_key(heading: str) -> str:
    return re.sub(r"[\W_]+", "", fold(heading[:_LONGEST_HEADING]))


def attribute_of(heading: str) -> str:
    """A card's column as rules and dials name it: `victory_points`."""
    return re.sub(r"[\W_]+", "_", fold(heading)).strip("_")


def _cell_text(value: object) -> str:
    if isinstance(value, str) and value.isascii():  # Most cells, of which there may be 200,000.
        return value.strip()
    if value is None:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return unicodedata.normalize("NFC", str(value)).strip().strip("\u200b\ufeff").strip()


def check_size(name: str, size: int, limit: int = MAX_FILE_BYTES) -> None:
    if size > limit:
        raise TableError(f"the file is larger than the limit of {limit // 10**6} MB", file=name)


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise TableError(f"cannot be read ({error.strerror})", file=str(path)) from None
    check_size(str(path), len(data))
    return data


def decode(data: bytes, name: str = "") -> str:
    """Text with `\\n` line ends."""
    from bs4 import UnicodeDammit

    check_size(name, len(data))
    # Left to itself the library misreads short Windows files, and UTF-16 that has no byte-order mark.
    text = UnicodeDammit(data, user_encodings=[json.detect_encoding(data), "cp1252"]).unicode_markup
    if text is None or "\0" in text:
        raise TableError("this is not text in a known encoding; save it as UTF-8 CSV or as xlsx", file=name)
    return re.sub(r"\r{1,2}\n|\r", "\n", text).rstrip("\x1a")


def parse_delimited(text: str, name: str, delimiter: str = "") -> Sheet:
    """CSV with this delimiter, or else whichever of the usual four splits the most rows alike."""
    first, delimiters = 1, delimiter or _DELIMITERS
    if hint := re.match(r'"?sep=([,;\t|])"?\n', text, re.IGNORECASE):
        text, first, delimiters = text[hint.end() :], 2, hint[1]
    delimiter = max(delimiters, key=lambda candidate: _regularity(text[:20_000], candidate))
    # Quotation marks that all stand alone in their cells quote nothing: they are ditto marks.
    quote = '"' if re.search(r'[^,;\t|\n ]"|"[^,;\t|\n ]', text) else None
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, quotechar=quote)
    try:
        sheet = Sheet.of(name, reader, first)
    except csv.Error as error:
        raise TableError(f"this is not readable as CSV ({error})", file=name, row=reader.line_num) from None
    # An unclosed quote swallows all later rows into the last cell without any complaint from `csv`.
    if sheet.rows and "\n" in sheet.rows[-1][1][-1] and text.count('"') % 2:
        raise TableError("a quotation mark is opened and never closed", file=name, row=sheet.rows[-1][0])
    # Text that is copied from a chat or a forum may still be in its fence.
    return Sheet(
        name,
        tuple(row for row in sheet.rows if not re.fullmatch(r"(```|~~~)\w*", "".join(row[1]))),
        delimiter,
    )


def as_csv(rows: Mapping[int, Iterable[str]]) -> str:
    """Each row keeps its number, by which a mistake is told."""
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(rows.get(number + 1, ()) for number in range(max(rows)))
    return out.getvalue()


def _regularity(text: str, delimiter: str) -> tuple[int, int]:
    try:
        widths = [len(row) for row in csv.reader(io.StringIO(text), delimiter=delimiter) if len(row) > 1]
    except csv.Error:
        return 0, 0
    return max(((widths.count(width), width) for width in set(widths)), default=(0, 0))


def parse_workbook(data: bytes, name: str) -> list[Sheet]:
    """Every visible worksheet that holds something. A sheet's name is `file [tab]` if there are several."""
    check_size(name, len(data))
    sheets = [Sheet.numbered(f"{name} [{tab}]", rows) for tab, rows in read_workbook(data, name)]
    sheets = [sheet for sheet in sheets if sheet.rows]
    if len(sheets) > 1:
        return sheets
    return [Sheet(name, sheets[0].rows if sheets else ())]


def parse_sheets(data: bytes, name: str) -> list[Sheet]:
    """The sheets of a CSV, TSV or xlsx file, told apart by content."""
    if data.startswith(b"PK\x03\x04"):
        return parse_workbook(data, name)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise TableError("this is an old or password-protected Excel file; save it as xlsx or CSV", file=name)
    return [parse_delimited(decode(data, name), name)]


def parse_sheet(data: bytes, name: str) -> Sheet:
    """A roster, a party or foes: the sheet of a file that has a `player` column, or else its first."""
    sheets = parse_sheets(data, name)
    for sheet in sheets:
        if any(column_key(cell) == "player" for _, cells in sheet.rows[:30] for cell in cells):
            return sheet.ungrouped()
    return sheets[0].ungrouped()
