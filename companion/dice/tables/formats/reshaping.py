"""Tables that are laid out in another way than one result to a row, after its range."""

import re
from dataclasses import replace
from itertools import chain, zip_longest

from companion.core.sheets import DASHES
from companion.dice.tables.formats import ranges
from companion.dice.tables.formats.drafts import die_in
from companion.dice.tables.formats.grids import Grid, Line, first_filled, is_header, is_key, role
from companion.dice.tables.questions import ask

_DIGIT_DICE = (4, 6, 8, 10)
#: What stands in the corner of a square of results: nothing, `d66` or `d6/d6`.
_TWO_DICE = re.compile(r"|[dD](\d)\1|1?[dD]\d{1,2}[ x×/\\,;↓→]{1,6}1?[dD]\d{1,2}[ ↓→]{0,2}")
_NUMBERED_CELL = re.compile(r"(\d{1,3}(?:[-–]\d{1,3})?)[.):] (.+)")
_UNFINISHED = re.compile(r"([,;:-]|\b(an?|the|of|to|in|on|at|by|for|from|with|and|or))$")


def reshaped(grid: Grid) -> Grid:
    return _unnumbered_cells(_upright(_dice_side_by_side(_crossed(_rolls_in_rows(grid)))))


def unwrapped(grid: Grid) -> Grid:
    """A line without a range is more of the row above, unless the ranges leave room for it to be a row."""
    keys = [cells[0] for _, cells in grid.lines if cells[0]]
    corner = "".join(grid.header[:1])
    if len(keys) == len(grid.lines) or not all(map(is_key, keys)) or role(corner) == "weight":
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
        is_prose = more or not text[0].isupper() or text.endswith((".", "!", "?"))
        runs_on = is_prose or _UNFINISHED.search(above[-9:])
        choices = {"text": "It is more of the row above", "subheading": "It is a subheading"}
        if runs_on or ask(number, f"“{text[:40]}” has no range", choices) == "text":
            rows[-1].append((number, cells))
    return replace(grid, lines=list(map(_joined, rows)))


def _joined(lines: list[Line]) -> Line:
    columns = zip_longest(*(cells for _, cells in lines))
    return lines[0][0], tuple(" ".join(filter(None, column)) for column in columns)


def _rolls_in_rows(grid: Grid) -> Grid:
    """Turn a table whose headings are the results, and whose rows each share out one die among them."""
    rows = [cells for _, cells in grid.lines]
    top = ranges.covered(rows[0][1:])
    is_even = all(len(cells) == len(grid.header) and ranges.covered(cells[1:]) == top for cells in rows)
    if not (2 < len(grid.header) <= top and is_even) or any(map(is_key, (*grid.header, rows[0][0]))):
        return grid
    header, *results = zip(grid.header, *rows, strict=True)
    lines = [(grid.lines[0][0], (*cells[1:], cells[0])) for cells in results]
    return Grid(grid.titles, (*header[1:], "Result"), lines)


def _crossed(grid: Grid) -> Grid:
    """A square of results, with one die for the row and another for the column."""
    corner, sides = "".join(grid.header[:1]), ranges.covered(grid.header[1:])
    down = ranges.covered([cells[0] for _, cells in grid.lines])
    if len(grid.header) < 3 or not (1 < sides < 100 and 1 < down < 100) or is_key(corner):
        return grid
    if not (_TWO_DICE.fullmatch(corner) and (corner or down == sides in _DIGIT_DICE)):
        choices = {"both": f"A d{sides} picks the column", "row": "One roll gives a whole row"}
        if ask(grid.lines[0][0], "its columns are numbered as well as its rows", choices) == "row":
            return grid
    lines: list[Line] = [
        (number, (f"{cells[0]};{key}", cell))
        for number, cells in grid.lines
        for key, cell in zip(grid.header[1:], cells[1:], strict=False)
    ]
    return Grid(grid.titles, (f"1d{down};1d{sides}", "Result"), lines)


def _dice_side_by_side(grid: Grid) -> Grid:
    """Two columns of dice. In each range of the first, the second has all its faces or is not rolled."""
    dice = [re.fullmatch(r"1?[dD](\d{1,3})", die_in(cell).replace("%", "100")) for cell in grid.header[:2]]
    if len(grid.header) < 3 or not (dice[0] and dice[1]):
        return grid
    lines, first, seconds = list[Line](), "", dict[str, list[str]]()
    for number, cells in grid.lines:
        first, second = cells[0] or first, "".join(cells[1:2])
        second = f"1-{dice[1][1]}" if second.lower() in ("", *DASHES, "--", "any", "n/a") else second
        seconds.setdefault(first, []).append(second)
        lines.append((number, (f"{first};{second}", *cells[2:])))
    is_whole = all(ranges.covered(keys) == int(dice[1][1]) for keys in seconds.values())
    if not is_whole or ranges.covered([*seconds]) != int(dice[0][1]):
        return grid
    return Grid(grid.titles, (f"1d{dice[0][1]};1d{dice[1][1]}", *grid.header[2:]), lines)


def _upright(grid: Grid) -> Grid:
    """Turn a table that runs across the page, with its ranges along the top."""
    rows = [cells for cells in (grid.header, *(cells for _, cells in grid.lines)) if cells]
    titles = grid.titles
    if len(rows) == 3 and grid.header and sum(map(bool, grid.header)) == 1 and all(map(is_key, rows[1])):
        titles, rows = [*titles, first_filled(grid.header)], rows[1:]
    top, *below = rows
    is_bare = len(below) == 1 and all(map(ranges.is_range, top)) and not any(map(is_key, below[0]))
    if is_bare and (len(top) > 2 or ranges.covered(top)):
        top, below = ("roll", *top), [("result", *below[0])]
    across = len(top) > 2 and all(map(ranges.is_range, top[1:])) and is_header(top[:1])
    if not (across and below) or any(is_key(cells[0]) or len(cells) != len(top) for cells in below):
        return grid
    header, *columns = zip(top, *below, strict=True)
    return Grid(titles, header, [(grid.lines[0][0], cells) for cells in columns])


def _unnumbered_cells(grid: Grid) -> Grid:
    """Where every cell starts with its own number, as in `1. Owl`, give the numbers their own columns."""
    is_row = _NUMBERED_CELL.fullmatch("".join(grid.header[:1]))
    split: list[Line] = []
    for number, cells in [(grid.lines[0][0], grid.header), *grid.lines] if is_row else grid.lines:
        matches = [_NUMBERED_CELL.fullmatch(cell) for cell in cells]
        if any(cell and (not match or is_key(cell)) for cell, match in zip(cells, matches, strict=True)):
            return grid
        pairs = (match.groups() if match else ("", "") for match in matches)
        split.append((number, tuple(chain.from_iterable(pairs))))
    keys = ["".join(cells[:1]) for _, cells in split]
    if len(keys) < 2 or ranges.lowest(keys[0]) != 1 or not ranges.ascends(keys):
        return grid
    headings = () if is_row else grid.header
    return Grid(grid.titles, tuple(part for cell in headings for part in (die_in(cell), cell)), split)
