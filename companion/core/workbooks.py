"""The cells of an xlsx file. It is measured first: a small zip can hold more XML than memory does."""

import io
import re
import zipfile
from bisect import bisect_right
from typing import TYPE_CHECKING

from companion.core.errors import TableError

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

MAX_ROWS = 20_000
#: Filled cells in one file.
MAX_CELLS = 200_000
#: Twice as wide as a table may be, so only a stray cell is ever passed over.
_COLUMNS_READ = 200
MAX_UNPACKED_BYTES = 30_000_000
_MAX_SHEETS = 500
#: Rows and cells that are empty, but formatted or above a filled one, cost time too.
_MAX_ROWS_SPANNED = 500_000
_MAX_CELLS_FORMATTED = 400_000
#: The reader lays each sheet out in full, as far as its last filled row and column.
_MAX_CELLS_SPANNED = 4_000_000
_MAX_ELEMENTS = 1_200_000
_MAX_STYLE_ELEMENTS = 100_000
_EXCEL_COLUMNS = 16_384
#: Nothing else reaches the reader, which would take other formats too, unmeasured.
_PART = re.compile(r"xl[/\\].*\.xml|.*\.rels", re.IGNORECASE)
_ROW = re.compile(rb"<(?:\w+:)?row[\s>/]")
_CELL = re.compile(rb"<(?:\w+:)?c[\s>/]")
_VALUE = re.compile(rb"</(?:\w+:)?(?:v|is)>")
_PLACE = rb"""r(?<=[\s"']r)\s*=\s*["']"""
#: The number of a row, in its own tag or in a cell's.
_ROW_NUMBER = re.compile(_PLACE + rb"""[A-Za-z]*(\d{1,20})""")
#: The column of a filled cell past Z.
_FAR_COLUMN = re.compile(_PLACE + rb"""([A-Za-z]{2,20})\d[^<>]{0,200}(?<!/)>(?!</)""")
_ERROR_TYPE = re.compile(rb"""\bt=["']e["']""")

#: The rows that hold something, with their numbers.
Rows = list[tuple[int, list[object]]]


def read_workbook(data: bytes, name: str) -> list[tuple[str, Rows]]:
    """The title and rows of each visible worksheet. A cell merged over several rows is on each of them."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = _measured_parts(archive, name)
        book = CalamineWorkbook.from_filelike(_copied(parts))
        return [
            (page.name, _rows(book.get_sheet_by_name(page.name)))
            for page in book.sheets_metadata
            if (page.typ, page.visible) == (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
        ]
    except (TableError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException:  # A panic in the reader's Rust is no `Exception`.
        raise TableError("this is not a readable xlsx workbook", file=name) from None


def _copied(parts: dict[str, bytes]) -> io.BytesIO:
    """A workbook of just these parts. Errors such as `#REF!` become text, or they would be read as empty."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for path, xml in parts.items():
            archive.writestr(path, _ERROR_TYPE.sub(b't="str"', xml) if b"<v>#" in xml else xml)
    file.seek(0)
    return file


def _measured_parts(archive: zipfile.ZipFile, name: str) -> dict[str, bytes]:
    """The workbook's XML by path, if it is within the limits."""

    def require(count: int, limit: int, what: str) -> None:
        if count > limit:
            raise TableError(f"there are more than the limit of {limit:,} {what}", file=name)

    if sum(item.file_size for item in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise TableError("the workbook is too large once unpacked", file=name)
    parts = {path: archive.read(path) for path in archive.namelist() if _PART.fullmatch(path)}
    elements = spanned = area = formatted = filled = used = 0
    for path, xml in parts.items():
        count = xml.count(b"<") - xml.count(b"</")
        require(elements := elements + count, _MAX_ELEMENTS, "cells and formats")
        if path.endswith(("styles.xml", "workbook.xml")):
            require(count, _MAX_STYLE_ELEMENTS, "styles and names")
            require(xml.count(b"sheetId="), _MAX_SHEETS, "sheets")
        if b"sheetData" in xml:
            rows = _ROW.split(xml, MAX_ROWS + 1)[1:]
            height = max([len(rows), *map(int, set(_ROW_NUMBER.findall(xml)))])
            require(height, MAX_ROWS, "rows")
            require(spanned := spanned + height, _MAX_ROWS_SPANNED, "rows, counting empty ones")
            widths = [len(_CELL.findall(row)) for row in rows]
            require(max(widths, default=0), _EXCEL_COLUMNS, "columns")
            require(filled := filled + len(_VALUE.findall(xml)), MAX_CELLS, "cells")
            filled_widths = [width for width, row in zip(widths, rows, strict=True) if _VALUE.search(row)]
            # Each sheet is allowed a title and a header beside its rows.
            require(used := used + max(0, len(filled_widths) - 2), MAX_ROWS, "rows")
            require(formatted := formatted + sum(widths), _MAX_CELLS_FORMATTED, "cells, counting empty ones")
            # A cell that does not say where it is stands after the one before it.
            unplaced = filled_widths if xml.count(b"<c r=") < sum(widths) else []
            width = max([0, *unplaced, *map(_column_number, set(_FAR_COLUMN.findall(xml)))])
            require(area := area + width * height, _MAX_CELLS_SPANNED, "cells, counting those in between")
    return parts


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters.upper())))


def _rows(page: "CalamineSheet") -> Rows:
    found = enumerate((cells[:_COLUMNS_READ] for cells in page.to_python(skip_empty_area=False)), 1)
    rows: Rows = [(number, [*cells]) for number, cells in found if cells.count("") < len(cells)]
    numbers, copies = [number for number, _ in rows], 0
    for (top, column), (bottom, _) in page.merged_cell_ranges or ():
        start, stop = bisect_right(numbers, top + 1), bisect_right(numbers, bottom + 1)
        if start and numbers[start - 1] == top + 1 and column < len(rows[0][1]) and copies <= MAX_CELLS:
            copies += stop - start
            for _, cells in rows[start:stop]:
                cells[column] = rows[start - 1][1][column]
    for _, cells in rows:
        while cells and cells[-1] == "":
            cells.pop()
    return rows
