"""Where a sheet of players or foes has its names: down a column, or along the top."""

import re
from collections.abc import Iterable, Sequence
from itertools import zip_longest

from companion.core.sheets import Sheet, column_key
from companion.evening.cells import HAS_DICE
from companion.evening.model import role_of

_TITLE_ROWS = 30
#: These head the names only where none of the usual headings is there.
_OTHER_NAMES = re.compile(
    r".*names?|characters|hero(es)?|pcs?|adventurers?|investigators?|(party)?members?|who"
)
_CORNERS = ("stat", "stats", "attribute", "attributes", "tracker", "trackers", "trait")
_STATS = re.compile(
    r"(max(imum)?|cur(rent)?)?(hp|health|wounds|str(ength)?|dex(terity)?|con(stitution)?|int(elligence)?"
    r"|wis(dom)?|cha(risma)?|agility|wits|stamina|stress|sanity|mana|luck|gold|xp|level|class|speed|armou?r)(max)?"
)


def under_headings(sheet: Sheet, wanted: Sequence[str]) -> tuple[Sheet, str] | None:
    """The sheet from its headings down, with a row for each name, and the heading of the names.

    Of several columns that could hold the names, the earliest in `wanted` does.
    """
    if not (rows := [cells for _, cells in sheet.rows]):
        return None
    found = [
        (wanted.index(column) if column in wanted else len(wanted), -sum(map(bool, cells)), at, place)
        for at, cells in enumerate(rows[:_TITLE_ROWS])
        for place, column in enumerate(map(column_key, cells))
        if column in wanted or _OTHER_NAMES.fullmatch(column)
    ]
    widest = (at for at, cells in enumerate(rows[:_TITLE_ROWS]) if any(cells[1:]))
    at, place = min(found)[2:] if found else (next(widest, 0), 0)
    corner = rows[at][place]
    first, is_across = corner if found else wanted[0], False
    header = (*rows[at][:place], first, *rows[at][place + 1 :])
    if not any(header[:place]):
        grid = [cells[place:] for cells in (header, *rows[at + 1 :])]
        is_across = column_key(corner) in _CORNERS or _runs_across(grid)
    if is_across:
        return Sheet.of(sheet.name, zip_longest(*grid, fillvalue=""), place + 1), first
    if found or (not corner and _stats(header)):
        return Sheet(sheet.name, ((sheet.rows[at][0], header), *sheet.rows[at + 1 :])), first
    return None


def _stats(cells: Iterable[str]) -> int:
    return sum(bool(role_of(cell[:80]) or _STATS.fullmatch(column_key(cell))) for cell in cells)


def _runs_across(grid: Sequence[Sequence[str]]) -> bool:
    """Stats are named down the side and not along the top, or each row holds its own kind of cell."""
    top, *rows = grid
    if not any(top[1:]) or _stats(top[1:]) or any(cell[:1].isdigit() for cell in top):
        return False
    kinds = [{_kind(cell) for cell in cells[1:] if cell} for cells in rows]
    is_sorted = all(len(kind) == 1 for kind in kinds) and len(set().union(*kinds)) > 1
    named = _stats(cells[0] for cells in rows if cells)
    is_wide = all(sum(map(bool, cells)) > 2 for cells in rows)
    # One player may well be called Luck or Con.
    return named > 1 or any(role_of(cells[0][:80]) for cells in rows if cells) or (is_sorted and is_wide)


def _kind(cell: str) -> str:
    return "dice" if HAS_DICE.search(cell) else "number" if re.match(r"[-+−]?\d", cell) else "text"
