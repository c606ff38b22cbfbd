"""From the bytes of any supported file, or pasted text, to a checked shelf."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import dropwhile
from pathlib import Path, PurePath

from companion.core.errors import TableError
from companion.core.markup import from_spreadsheet
from companion.core.sheets import Sheet, check_size, decode, parse_delimited, parse_sheets, read_bytes
from companion.core.tables import validate
from companion.core.workbooks import MAX_UNPACKED_BYTES
from companion.dice.limits import MAX_LINE, MAX_SHELF_ROWS, MAX_TABLES
from companion.dice.tables import effort, folders
from companion.dice.tables.cells import pay_for
from companion.dice.tables.formats import documents, foundry, ranges, roll20
from companion.dice.tables.formats.building import build, name_of
from companion.dice.tables.formats.columns import read_grid
from companion.dice.tables.formats.datasworn import read_datasworn
from companion.dice.tables.formats.drafts import Draft, is_stamp
from companion.dice.tables.formats.grids import has_odds, is_header, is_key, require_narrow, role
from companion.dice.tables.formats.instructions import as_instructed
from companion.dice.tables.formats.markdown import Note
from companion.dice.tables.formats.pasted import read_pasted
from companion.dice.tables.formats.stacks import headed, split_sheet
from companion.dice.tables.layout import check_dice
from companion.dice.tables.model import LeftOut, RollTable, beside, listed, name_key, spans_text
from companion.dice.tables.questions import Unclear, answering
from companion.dice.tables.shelf import Shelf, require_room

SUFFIXES = (*folders.SUFFIXES, ".zip")
_MARKDOWN = (".md", ".markdown")
_OWN_KEY = "companion_tables"
_ABOUT_TAB = re.compile(
    r"\[(notes?|read ?me|about|info|instructions|credits|cover|contents)\]$", re.IGNORECASE
)
_XML_BYTES_A_UNIT = 40
_MAX_LINES = 3 * MAX_SHELF_ROWS
_NUMBERED_LINE = re.compile(r"^[| ]{0,8}\d", re.MULTILINE)


class NoTable(TableError):
    """A file in which nothing looks like a table, as most notes in a vault are."""


def load_tables(*paths: str | os.PathLike[str], die: str = "", read: Sequence[str] = ()) -> Shelf:
    r"""The tables in files, folders or zips, which may call one another.

    `die` is for those that name none, and `read` holds answers about those that are unclear.

    >>> from pathlib import Path
    >>> _ = Path("Weather.csv").write_text("d6,Weather\n1-2,Rain\n3-6,Sun")
    >>> load_tables("Weather.csv")
    <table Weather: d6, 2 rows>
    """
    tables: list[RollTable] = []
    for path in map(Path, paths):
        with answering(read, path.name if paths[1:] else ""), _naming(str(path)):
            if path.is_dir():
                found = _read_all(folders.in_folder(path), die)
            else:
                found = read_file(read_bytes(path), str(path), die)
        tables += beside(tables, found)
    with _naming(", ".join(map(str, paths))):
        return Shelf.salvaged(tables)


def read_tables(content: str | bytes, name: str = "", *, die: str = "", read: Sequence[str] = ()) -> Shelf:
    r"""The tables in pasted text or in the bytes of a file. The format is told from the content.

    >>> read_tables("d6 Weather\n1-2 Rain\n3-6 Sun")
    <table Weather: d6, 2 rows>
    """
    with answering(read), _naming(name):
        return Shelf.salvaged(read_file(content, name, die))


def pack(tables: Iterable[RollTable]) -> str:
    """Tables as text that reads back exactly, for passing in a command."""
    stored = [table.model_dump(mode="json", exclude_defaults=True) for table in tables]
    return json.dumps({_OWN_KEY: stored}, ensure_ascii=False, separators=(",", ":"))


def read_file(content: str | bytes, file: str, die: str = "") -> list[RollTable]:
    """Tables that are each sound. Whether they work together is for `Shelf.checked`."""
    check_size(file, len(content))
    data = content.encode(errors="replace") if isinstance(content, str) else content
    path = PurePath(file)
    source = path.stem if path.suffix.lower() in SUFFIXES else path.name
    with _naming(file):
        if folders.is_zip(data):
            return _read_all(folders.in_zip(data), die)
        with effort.limited():
            tables, left_out = _read_one(data, file, die, source)
        if not tables:
            raise Unclear(left_out[0])
    return [tables[0].missing(left_out), *tables[1:]]


@contextmanager
def _naming(file: str) -> Iterator[None]:
    """A reader says what is wrong and in which row. The name of the file is added here."""
    try:
        yield
    except TableError as fault:
        fault.file = fault.file or file
        raise


def _read_all(files: Iterable[folders.File], die: str) -> list[RollTable]:
    """The tables of a folder or a zip. A file that cannot be read costs only itself."""
    tables, left_out, bare = list[RollTable](), list[LeftOut](), list[str]()
    with effort.limited():
        for path, _, read in files:
            try:
                with effort.share(path, data := read()), answering(within=path):
                    found, faults = _read_one(data, path, die, path.rpartition(".")[0], alone=False)
            except NoTable:
                bare.append(path)
            except TableError as fault:
                left_out.append(_left_out(f"“{path}”", fault, PurePath(path).stem))
            else:
                faults = [left.model_copy(update={"what": f"In {path}, {left.what}"}) for left in faults]
                tables += [found[0].missing(faults), *found[1:]] if found else []
                left_out += [] if found else faults
                require_room(tables)
    if not tables:
        if questions := [left for left in left_out if left.choices]:
            raise Unclear(questions[0])
        problem = " ".join(["no table was found.", *(left.text for left in left_out[:3])])
        raise TableError(problem.rstrip("."))
    notes = (*tables[0].notes, *([f"No table was found in {listed(bare)}."] if bare else []))
    return [tables[0].missing(left_out).model_copy(update={"notes": notes}), *tables[1:]]


def _left_out(what: str, fault: TableError, *names: str, is_first: bool = False) -> LeftOut:
    why = fault.problem.splitlines()[0].rstrip(".")
    left = fault.question if isinstance(fault, Unclear) else LeftOut(why=why)
    what += "" if fault.row is None else f" at line {fault.row}"
    return left.model_copy(update={"what": what, "names": tuple(filter(None, names)), "is_first": is_first})


def _read_one(
    data: bytes, file: str, die: str, source: str, *, alone: bool = True
) -> tuple[list[RollTable], list[LeftOut]]:
    """A file's tables, and those that cannot be read. If it is alone, there is a table or a question."""
    suffix = PurePath(file).suffix.lower()
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        effort.spend(min(folders.unpacked_size(data), MAX_UNPACKED_BYTES) // _XML_BYTES_A_UNIT)
        drafts = _from_workbook(parse_sheets(data, file), file)
    elif data.startswith(b"%PDF"):
        raise TableError("a PDF cannot be read; copy the table from it and paste the text")
    elif documents.is_json(text := _unwrapped(decode(data, file), suffix)) or suffix == ".json":
        found = documents.load_json(text)
        if len(found) == 1 and isinstance(found[0], dict) and _OWN_KEY in found[0]:
            return _paid_for(_unpack(found[0][_OWN_KEY])), []
        drafts = _from_documents(found, alone)
    elif suffix in (".yaml", ".yml") or (suffix not in _MARKDOWN and documents.is_yaml(text)):
        from companion.dice.tables.formats.yaml import load_yaml

        drafts = _from_documents(load_yaml(text), alone)
    else:
        drafts = _from_text(text, file, suffix, alone)
    if not drafts:
        raise NoTable("no table was found")
    for draft in drafts:
        if not source or len(drafts) > 1:
            draft.name = draft.name or next(filter(None, draft.aliases), "")
        draft.fill_dittos()
    drafts = [part for draft in drafts for part in as_instructed(draft, name_of(draft, source), die)]
    effort.at_most(MAX_TABLES, "tables", len(drafts))
    dice = ((die, draft.dialect) for draft in drafts for die in ([draft.die] if draft.die else draft.hints))
    check_dice(dice)
    tables, faults = list[RollTable](), list[tuple[Draft, TableError, bool]]()
    for draft in drafts:
        try:
            tables.append(build(draft, source))
        except TableError as fault:
            faults.append((draft, fault, not (tables or draft.doubt)))
    # If none can be read, the first fault is shown. It should be a roll table's, and one that can be settled.
    faults.sort(key=lambda each: (bool(each[0].doubt), not isinstance(each[1], Unclear)))
    if alone and not tables and not isinstance(first := faults[0][1], Unclear):
        raise first
    return _paid_for(tables), [
        _left_out(f"“{name}”", fault, name, *draft.aliases, is_first=is_first)
        for draft, fault, is_first in faults
        for name in [name_of(draft, source)]
    ]


def _paid_for(tables: list[RollTable]) -> list[RollTable]:
    """Rows are taken apart only when they are used, by which time it is too late to refuse them."""
    rows = (row for table in tables for row in table.rows)
    pay_for("\n".join(text for row in rows for _, text in (("", row.text), *row.details)))
    return tables


def _from_documents(found: list[object], alone: bool) -> list[Draft]:
    drafts, others = [], []
    for document in (item for whole in found for item in (whole if isinstance(whole, list) else [whole])):
        effort.spend(documents.ITEM_WORK)
        if tables := foundry.read_foundry(document) or read_datasworn(document):
            drafts += tables
        elif isinstance(document, dict):
            others.append(documents.scalar(document.get("name")))
    drafts = drafts or read_datasworn({"rows": found[0] if found else None})
    problem = "this is not a Foundry RollTable with “results”, nor a Datasworn oracle with “rows”"
    if not drafts:
        grids = [grid for whole in found for grid in documents.plain_grids(whole)]
        # Between the tables of a folder lie settings, which hold lists and numbers too.
        grids = [grid for grid in grids if alone or not (grid.titles or "Weight" in grid.header)]
        if not grids:
            raise NoTable(f"{problem}, nor a list of results")
        return [draft for grid in grids[: MAX_TABLES + 1] for draft in read_grid(grid, headed)]
    return drafts + [Draft(name, fault=TableError(problem)) for name in others if name]


def _unwrapped(text: str, suffix: str) -> str:
    """Text without the colours of a terminal, or the code fence of a chat, that it was copied with."""
    text = re.sub(r"\x1b\[[\d;]{0,20}m", "", text.lstrip("\ufeff"))
    fenced = re.fullmatch(r"\s*```\w*(\n.*\n)```\s*", text, re.DOTALL)
    return fenced[1] if fenced and "```" not in fenced[1] and suffix not in _MARKDOWN else text


def _from_workbook(sheets: list[Sheet], file: str) -> list[Draft]:
    """A sheet with no dice or numbers is a plain list, unless it is called Notes or the like."""
    drafts = []
    for sheet in sheets:
        tab = sheet.name.removeprefix(file).strip()[1:-1]
        try:
            with answering(within=tab):
                found = _from_sheet(sheet, file)
        except TableError as fault:
            found = [Draft(fault=fault)]
        for draft in found:
            if draft.fault:
                draft.fault.file = sheet.name
            draft.aliases.insert(0 if len(found) == 1 else len(draft.aliases), tab)
            if _ABOUT_TAB.search(sheet.name) and not (draft.die or any(row.key for row in draft.entries)):
                draft.doubt, draft.fault = "it has no die, ranges or weights", None
        drafts += found
    if len(tables := [draft for draft in drafts if not draft.doubt]) == 1:
        tables[0].name = tables[0].name or PurePath(file).stem
    return drafts


def _unpack(items: object) -> list[RollTable]:
    if not isinstance(items, list) or not items:
        raise TableError("no table was found")
    tables = [validate(RollTable, item, file="", row=number) for number, item in enumerate(items, 1)]
    for table in tables:
        spans = [span for row in table.rows for span in row.spans]
        is_sound = all(ranges.is_range(spans_text([span])) for span in spans)
        is_ordered = all(low is None or high is None or low <= high for low, high in spans)
        if not (spans and is_sound and is_ordered and table.name.strip()):
            raise TableError(f"“{table.name[:40]}” needs a name and rows with ranges")
    return tables


def _from_text(text: str, file: str, suffix: str, alone: bool) -> list[Draft]:
    if not text.strip():
        raise NoTable("there is nothing to read")
    effort.at_most(_MAX_LINES, "lines", text.count("\n"))
    # The margin is for titles that start with their die.
    effort.at_most(MAX_SHELF_ROWS, "rows", len(_NUMBERED_LINE.findall(text)) - MAX_TABLES)
    for number, line in enumerate(text.split("\n"), 1):
        if len(line) > MAX_LINE:
            raise TableError(f"a line has at most {MAX_LINE:,} characters", row=number)
    # Rows have a limit of their own, so only the lines beyond it are counted.
    effort.spend(effort.LINE_WORK * max(0, len(re.findall(r".+", text)) - MAX_SHELF_ROWS))
    if drafts := roll20.read_roll20(text):
        return drafts
    is_page = re.match(r"\s*<(!doctype|html|table)\b", text, re.IGNORECASE)
    note = Note(text) if suffix in _MARKDOWN or ("|" in text and "-" in text and not is_page) else None
    if note and (note.has_table or note.hides_table or (suffix in _MARKDOWN and not alone)):
        return note.drafts(alone=alone)
    if is_page:
        raise TableError("this is the source of a web page; copy the table from the page itself")
    if suffix in (".csv", ".tsv") or _is_delimited(text):
        # A range such as `1,2` splits as neatly at its comma as its row does at a tab.
        lines = [line.strip() for line in text.split("\n") if line.strip()]
        tabbed = 2 * sum("\t" in line for line in lines) > len(lines)
        sheet = parse_delimited(text, file, "\t" if tabbed else "")
        if not _is_cut_list(sheet, text):
            return _from_sheet(sheet, file)
    return note.drafts(alone=True) if note and suffix in _MARKDOWN else read_pasted(text)


def _is_delimited(text: str) -> bool:
    """Whether text of no known kind is in columns."""
    lines = [line for line in text[:20_000].split("\n") if line.strip() and not is_stamp(line)][:60]
    if lines and re.fullmatch(r'"?sep=."?', lines[0]):
        return True
    return any(_splits_at(mark, lines) for mark in "\t|;,")


def _splits_at(mark: str, lines: list[str]) -> bool:
    """A mark other than a tab separates columns only after ranges or in a header: sentences hold commas."""
    rows = [tuple(cell.strip(' "') for cell in line.strip("| ").split(mark)) for line in lines]
    split = [cells for cells in rows if len(cells) > 1]
    if len(split) < 2:
        return False
    if len(split) == len(rows) and not any(split[0][1:]):
        return True  # Only a spreadsheet pads a title with empty cells.
    for at in range(rows.index(split[0]), len(rows)):
        # A row that wraps has no separator on its later lines, and only the reader of pastes can mend it.
        is_title = any(len(cells) > 1 and is_header(cells) for cells in rows[at + 1 : at + 3])
        if len(rows[at]) == 1 and not is_title:
            return False
    # In `13,14 Goblins` the comma belongs to the range.
    texts = (next(dropwhile(is_key, cells[1:]), "") for cells in split if is_key(cells[0]))
    keyed = [text for text in texts if not (mark == "," and re.match(r"\d+[.):]? \D", text))]
    headed = (is_header(split[0]) or is_header(split[0][:1])) and max(map(len, split[0])) < 30
    return headed or mark == "\t" or 2 * len(keyed) > len(split)


def _is_cut_list(sheet: Sheet, text: str) -> bool:
    """Whether this is a list of lines, a few of which happen to hold a comma."""
    split = [cells for _, cells in sheet.rows if sum(map(bool, cells)) > 1]
    if not split or len(split) >= len(sheet.rows) - 1 or "\t" in text:
        return False
    return not any(ranges.is_range(cell) or is_header((cell,)) for cells in split[:200] for cell in cells)


def _from_sheet(sheet: Sheet, file: str) -> list[Draft]:
    require_narrow(sheet.rows)
    effort.spend(sum(cells.count("") for _, cells in sheet.rows) // 2)
    rows = [(number, tuple(map(from_spreadsheet, cells))) for number, cells in sheet.rows]
    if not rows:
        return []
    if all(sum(map(bool, cells)) == 1 for _, cells in sheet.rows):
        heading, *below = ("".join(cells) for _, cells in rows)
        if below and role(heading) == "weight" and all(has_odds((row,)) for row in below):
            raise TableError("there are weights but no column of results", row=rows[1][0])
        lines = dict.fromkeys(range(1, rows[-1][0]), "")
        lines |= {at: " ".join("".join(cells).split()) for at, cells in rows}
        if len(rows) < 2 and sheet.name != file:
            return []
        # Nothing else tells the heading of a plain list from its first row.
        if name_key(lines[rows[0][0]]).removesuffix("s") == name_key(PurePath(file).stem).removesuffix("s"):
            lines[rows[0][0]] = f"# {lines[rows[0][0]]}"
        drafts = read_pasted("\n".join(lines.values()))
        # A spreadsheet's first row is so often a heading that it need not look like one.
        if (first := drafts[0].entries[0]).line == rows[0][0] and first.text == lines[first.line]:
            drafts[0].notes.append(
                f"“{first.text[:40]}” counts as a row. If it is a heading, end it with a colon."
            )
        return drafts
    drafts = [draft for grid in split_sheet(rows) for draft in read_grid(grid, headed)]
    for draft in drafts:
        draft.key_heading = ""  # Unlike a note, a sheet holds little but what is to be rolled on.
    return drafts
