"""Rows and columns, from a spreadsheet or from Markdown, and what a cell or a heading looks like."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from companion.core.errors import TableError
from companion.core.names import fold
from companion.dice.limits import MAX_COLUMNS
from companion.dice.tables.formats import ranges
from companion.dice.tables.formats.drafts import DIE_IN_TEXT, die_in

Cells = tuple[str, ...]
Line = tuple[int, Cells]
#: A line of its own, above a table, that makes the table a deck.
DECK_MARK = "Drawn without replacement."
#: The usual headings, by what their columns are for. A `main` column is the result wherever it stands.
_ROLES = re.compile(
    r"(?P<roll>rolls?|ranges?|dic?e(?: roll)?|#|no|number|total)"
    r"|(?P<weight>weights?|weighting|chance|odds|probability|percent|freq|frequency|%)"
    r"|(?P<low>min|minimum|low|lower|from|start)|(?P<high>max|maximum|high|upper|to|end)"
    r"|(?P<main>results?|text|names?|entry|outcome)|(?P<result>items?|effect|event)"
    r"|(?P<description>description|details)|(?P<table>table)"
)


@dataclass
class Grid:
    titles: list[str] = field(default_factory=list)
    header: Cells = ()
    lines: list[Line] = field(default_factory=list)


def heading_word(heading: str) -> str:
    return re.sub(r" ?\(.*\)|[.:]$", "", fold(heading[:80]).replace("_", " "))


def role(heading: str) -> str | None:
    match = _ROLES.fullmatch(heading_word(heading))
    return match.lastgroup if match else None


def is_key(cell: str) -> bool:
    if ranges.PLAIN.fullmatch(cell):
        return True
    if not re.search(r"\d|never", cell, re.IGNORECASE):
        return False
    return all(map(ranges.is_range, cell.split(";", 4))) or bool(ranges.date_readings(cell))


def is_weight(cell: str) -> bool:
    return bool(re.fullmatch(r"[\d.,]{1,20}\s?%|\d{0,9}[.,]\d{1,20}|\d{1,9}/\d{1,9}", cell))


def has_odds(cells: Cells) -> bool:
    return any(is_key(cell) or is_weight(cell) for cell in cells)


def is_header(cells: Cells) -> bool:
    if has_odds(cells):
        return False
    first = first_filled(cells)
    names_die = die_in(first) and len(DIE_IN_TEXT.sub("", first).split()) <= (2 if any(cells[1:]) else 0)
    return bool(names_die) or any(map(role, cells))


def require_narrow(lines: Sequence[Line]) -> None:
    for number, cells in lines:
        if any(cells[MAX_COLUMNS:]):
            raise TableError(f"a table has at most {MAX_COLUMNS} columns", row=number)


def first_filled(cells: Cells) -> str:
    return next(filter(None, cells), "")
