"""Where one table ends and the next begins, in a sheet or in one Markdown table."""

import re
from collections.abc import Sequence
from itertools import pairwise

from companion.dice.limits import MAX_COLUMNS
from companion.dice.tables.formats import ranges
from companion.dice.tables.formats.drafts import die_in, is_stamp
from companion.dice.tables.formats.grids import Cells, Grid, Line, first_filled, has_odds, is_header, is_key
from companion.dice.tables.formats.lists import HEADING_OR_ROW
from companion.dice.tables.questions import ask

_MAY_NAME_DIE = re.compile(r"(?<![a-z])(d ?[\d%f{(\[]|w[\d%]+\W*$)|\dd", re.IGNORECASE)


def split_sheet(lines: Sequence[Line]) -> list[Grid]:
    """The tables in a sheet, one below another, each with the titles above it."""
    margin = min(next(place for place, cell in enumerate(cells) if cell) for _, cells in lines)
    rows = [cells[margin:MAX_COLUMNS] for _, cells in lines]
    grids, loose = [Grid()], list[Line]()
    for at, (cells, below) in enumerate(pairwise([*rows, ()])):
        number, grid, filled = lines[at][0], grids[-1], [cell for cell in cells if cell]
        is_apart = loose or (at and number > lines[at - 1][0] + 1)
        # Most rows just go on from the one above, and a long table's cells are too many to look at each.
        goes_on = grid.lines and len(filled) > 1 and not is_apart and cells != grid.header
        if goes_on and not _MAY_NAME_DIE.search(cells[0]):
            grid.lines.append((number, cells))
            continue
        keyed, is_new = has_odds(cells), not (grid.lines or grid.header)
        if is_new and len(filled) < 3 and is_stamp(" ".join(filled)) and not is_header(cells):
            continue
        if len(filled) == 1 and not keyed:
            loose.append((number, cells))
            continue
        titles = [first_filled(alone) for _, alone in loose]
        if not keyed and _starts_table(grid, cells, bool(is_apart), below):
            restarts = grid.lines and below[:1] == grid.lines[0][1][:1]
            # Otherwise it is the header again, at the top of a page.
            if cells != grid.header or loose or restarts:
                grids.append(Grid(titles, cells))
        elif is_new and keyed:
            grids.append(Grid(titles, (), [(number, cells)]))
        else:
            grid.lines += [*loose, (number, cells)]
        loose = []
    grids[-1].lines += loose
    return [grid for grid in grids if grid.lines]


def headed(grid: Grid) -> Grid:
    """Above columns of words alone, nothing marks a row of headings that are not the usual ones."""
    (number, cells), *rest = grid.lines
    is_result = has_odds(cells) or any(re.search(r"\w[.!]$|( \S+){5}", cell[:99]) for cell in cells)
    if grid.header or is_result or not rest:
        return grid
    is_heading = ask(number, f"“{first_filled(cells)[:40]}” may be a heading", HEADING_OR_ROW) == "heading"
    return Grid(grid.titles, cells, rest) if is_heading else grid


def _starts_table(grid: Grid, cells: Cells, set_apart: bool, below: Cells) -> bool:
    if not grid.lines:
        return is_header(cells) or (has_odds(below) and not is_header(grid.header))
    return cells == grid.header or ((set_apart or bool(die_in(cells[0]))) and is_header(cells))


def split_stack(header: Cells, body: list[Line]) -> list[Grid]:
    """A header or a title in the middle of a table, over numbers that start again, begins another table."""
    grids, headings = [grid := Grid([], header)], _headings_of_parts(body)
    for at, (number, cells) in enumerate(body):
        if at in headings:
            grids.append(grid := _part(header, cells))
            continue
        if at + 1 in headings and sum(map(bool, cells)) == 1 and not is_key(first_filled(cells)):
            continue  # A title over several parts.
        below = next((row[0] for _, row in body[at + 1 : at + 3] if is_key(row[0])), "")
        is_words = not is_key(cells[0]) and not ranges.is_dash(cells[0])
        opening = grid.lines[0][1][0] if grid.lines else ""
        restarts = below and is_key(opening) and ranges.lowest(below) <= ranges.lowest(opening)
        names_die = die_in(cells[0]) and is_header(cells)
        if is_words and grid.lines and cells == grid.header and not restarts:
            continue  # The header again, at the top of a page.
        if is_words and below and (restarts or names_die):
            if grid.lines:
                grids.append(grid := Grid())
            elif sum(map(bool, grid.header)) == 1 and not is_header(grid.header):
                grid.titles = [first_filled(grid.header)]
            if sum(map(bool, cells)) == 1 and not is_header(cells):
                # The die of the table above need not be this one's.
                grid.titles, grid.header = [first_filled(cells)], ("Roll", *[""] * (len(cells) - 1))
            else:
                grid.header = cells
        else:
            grid.lines.append((number, cells))
    return [grid for grid in grids if grid.lines]


def _headings_of_parts(body: list[Line]) -> set[int]:
    """As in a block of careers, where each part has a row of headings and is numbered from 0 or 1."""
    rows = [cells for _, cells in body]
    headings = {
        at
        for at, (cells, below) in enumerate(pairwise(rows))
        if below[0] in ("0", "1") and len(cells) > 2 and all(cells[1:]) and not any(map(is_key, cells))
    }
    is_block = len(headings) > 1 and not any(is_key(cells[0]) for cells in rows[: min(headings)])
    return headings if is_block and not any(is_header(rows[at][:1]) for at in headings) else set()


def _part(header: Cells, cells: Cells) -> Grid:
    """Its name is in the corner, or else over every column, and then the columns keep their headings."""
    if len(set(cells[1:])) == 1:
        return Grid([cells[1]], ("Roll", *(header or cells)[1:]))
    return Grid([cells[0]] if cells[0] else [], ("Roll", *cells[1:]))
