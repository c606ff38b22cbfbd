"""Markdown tables whose lines are not their rows, as when they were converted from a PDF."""

import re
from dataclasses import replace
from itertools import pairwise, zip_longest

from companion.dice.tables.formats import ranges
from companion.dice.tables.formats.commonmark import plain
from companion.dice.tables.formats.drafts import die_in
from companion.dice.tables.formats.grids import WEIGHT, Cells, Grid, Line, heading_word, is_key
from companion.dice.tables.questions import ask

_UNFINISHED = re.compile(r"([,;:-]|\b(an?|the|of|to|in|on|at|by|for|from|with|and|or))$")
_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)


def rows_in_line(cells: list[str]) -> list[Cells]:
    """A line holds several rows if `<br>` parts its ranges, and each other cell into as many results."""
    if cells and _BREAK.search(cells[0]):
        columns = [[text for part in _BREAK.split(cell) if (text := plain(part))] for cell in cells]
        keys = columns[0]
        is_even = all(len(column) in (0, len(keys)) for column in columns)
        if is_even and all(map(is_key, keys)) and all(ranges.follows(*pair) for pair in pairwise(keys)):
            return list(zip_longest(*columns, fillvalue=""))
    return [tuple(map(plain, cells))]


def unwrapped(grid: Grid) -> Grid:
    """A line without a range is more of the row above, unless the ranges leave room for it to be a row."""
    keys = [cells[0] for _, cells in grid.lines if cells[0]]
    corner = "".join(grid.header[:1])
    if len(keys) == len(grid.lines) or not all(map(is_key, keys)) or heading_word(corner) in WEIGHT:
        return grid
    die = re.fullmatch(r"(\d{0,4})[dD](\d{1,6})", die_in(corner).replace("%", "100"))
    past_the_end = str(int(die[1] or 1) * int(die[2]) + 1) if die else ""
    following = iter([*keys[1:], past_the_end])
    rows, is_whole = list[list[Line]](), False
    for number, cells in grid.lines:
        if cells[0]:
            after = next(following)
            # Where the second column has ranges too, an empty cell means that a row is only in that one.
            is_whole = ranges.follows(cells[0], after) and not is_key("".join(cells[1:2]))
        if cells[0] or not is_whole or any(map(is_key, cells)):
            rows.append([(number, cells)])
            continue
        text, *more = filter(None, cells)
        above = "".join(rows[-1][-1][1][cells.index(text) :][:1])
        runs_on = (
            more or not text[0].isupper() or text.endswith((".", "!", "?")) or _UNFINISHED.search(above[-9:])
        )
        choices = {"text": "It is more of the row above", "subheading": "It is a subheading"}
        if runs_on or ask(number, f"“{text[:40]}” has no range", choices) == "text":
            rows[-1].append((number, cells))
    return replace(grid, lines=list(map(_joined, rows)))


def _joined(lines: list[Line]) -> Line:
    columns = zip_longest(*(cells for _, cells in lines))
    return lines[0][0], tuple(" ".join(filter(None, column)) for column in columns)
