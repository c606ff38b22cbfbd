"""A party from a spreadsheet: a row for each player, and a column for each tracker or saved roll.

party CSV
"""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import count
from typing import TypeVar

from companion.core.errors import CompanionError, Refusal, TableError
from companion.core.events import GM, PUBLIC, Event, private, secret
from companion.core.markup import from_spreadsheet
from companion.core.names import MAX_NAME, check_room, find, fold, seat_name
from companion.core.sheets import DASHES, Sheet, as_csv, column_key, parse_delimited
from companion.core.tables import require_distinct
from companion.core.words import listed
from companion.evening.cells import HAS_DICE, PROSE, as_sheet, cell_of, give
from companion.evening.headings import under_headings
from companion.evening.model import Evening, SavedRoll, Tracker, key

PARTY = "party"
#: Any of these heads the column of names. Where a sheet has several, the earliest here counts.
_NAME_HEADINGS = ("player", "players", "playername", "name", "character", "charactername")
_MOST = r"max(?:imum)?"
_CURRENT = r"cur(?:r|rent)?|now"
_SUMS = ("total", "totals", "average")
_MOST_WARNINGS = 12
_MAX_CELLS = 12_000
#: In all the cells of a sheet that hold dice, each of which has to be parsed.
_MAX_DICE_CHARACTERS = 50_000
Kept = TypeVar("Kept", bound=Tracker | SavedRoll)


@dataclass(frozen=True)
class Member:
    row: int
    #: A player, or `PUBLIC` or `GM` for a row of shared or hidden trackers.
    name: str
    cells: dict[str, str] = field(default_factory=dict)


def members(sheet: Sheet) -> list[Member]:
    """The rows of a sheet, whose cells are not yet read."""
    return _survey(sheet)[0]


def _survey(sheet: Sheet) -> tuple[list[Member], list[str]]:
    """The members, and what is passed over. A roster that once gave only names must still be accepted."""
    sheet, first = (found := under_headings(sheet, _NAME_HEADINGS)) or (sheet, "player")
    headings = [cell for cell in sheet.rows[0][1] if column_key(cell)] if found else []
    counts = Counter(map(column_key, headings))
    twice = [heading for heading in headings if counts[column_key(heading)] > 1]
    passed_over = [f"the columns headed {name}, as there are several" for name in dict.fromkeys(twice)]
    result, single = [], [heading for heading in headings if heading not in twice]
    for row, cells in sheet.records([first], single):
        name = from_spreadsheet(cells.pop(first, ""))
        if not name or (cells and fold(name) in _SUMS):
            passed_over.append(f"row {row}, which names no player")
            continue
        try:
            name = fold(name) if fold(name) in (GM, PUBLIC) else seat_name(name)
            result.append(Member(row, name, with_maxima(cells, single)))
        except ValueError as error:
            raise TableError(str(error), file=sheet.name, row=row, field="player") from None
    require_distinct(((member.row, member.name) for member in result), file=sheet.name, field="player")
    check_room(sum(member.name not in (GM, PUBLIC) for member in result))
    return result, passed_over


def roster(sheet: Sheet) -> Sheet:
    """A party's players alone, as a game's roster."""
    rows = [(member.row, (member.name,)) for member in members(sheet) if member.name not in (GM, PUBLIC)]
    return Sheet(sheet.name, ((0, ("player",)), *rows))


def party_words(sheet: Sheet) -> list[str]:
    """The arguments of the command that reads this sheet."""
    if not members(sheet):
        raise TableError("there is no player under the headings", file=sheet.name)
    return sheet_words(sheet)


def sheet_words(sheet: Sheet) -> list[str]:
    """A sheet as the last words of a command. Its rows keep their numbers."""
    if not sheet.rows:
        raise TableError("the file is empty", file=sheet.name)
    return [as_csv(dict(sheet.rows)), f"name={sheet.name}"]


def sheet_in(words: Sequence[str]) -> Sheet:
    if not words or "\n" not in words[0]:
        raise Refusal("A party is read from a spreadsheet that has a column headed player.")
    is_named = words[-1].startswith("name=")
    name, delimiter = (words[-1][5:], ",") if is_named else ("The party", "")
    return parse_delimited(words[0], name, delimiter).ungrouped()


def check_size(filled: Sequence[str], file: str) -> None:
    if len(filled) > _MAX_CELLS or sum(map(len, filter(HAS_DICE.search, filled))) > _MAX_DICE_CHARACTERS:
        limit = f"{_MAX_CELLS:,} filled cells and {_MAX_DICE_CHARACTERS:,} characters of dice"
        raise TableError(f"a sheet has at most {limit}", file=file)


def equip(evening: Evening, sheet: Sheet, players: Sequence[str]) -> list[Event]:
    """Give each member what their row holds. A cell that is neither a tracker nor a roll is reported."""
    events = []
    left_out: dict[str, list[str]] = {}
    used, (party, warnings) = set(), _survey(sheet)
    check_size([cell for member in party for cell in member.cells.values()], sheet.name)
    for member in party:
        try:
            owner = find(member.name, [GM, PUBLIC, *players], "seat")
        except Refusal as refusal:
            raise TableError(str(refusal), file=sheet.name, row=member.row) from None
        given, own = [], _share_of(evening, owner)
        for heading, cell in member.cells.items():
            try:
                given.append(give(own, owner, heading, cell))
                used.add(heading)
            except (CompanionError, ValueError) as error:
                why = str(error).partition("\n")[0].rstrip(".:")
                left_out.setdefault(heading, []).append(f"row {member.row}, {heading}: {why}")
        _put_back(evening, owner, own)
        if given:
            whose = {GM: "The GM has", PUBLIC: "The table has"}.get(owner, f"{owner} has")
            events.append(private({owner} - {GM}, f"{whose} {listed(given)}.", "track"))
    # A column of text alone, such as a class or a note, needs only one mention.
    prose = [name for name, why in left_out.items() if name not in used and all(map(_is_prose, why))]
    warnings += [text for name, why in left_out.items() if name not in prose for text in why]
    if len(warnings) > _MOST_WARNINGS:
        warnings[_MOST_WARNINGS:] = [f"{len(warnings) - _MOST_WARNINGS} more cells"]
    if prose:
        warnings.append(f"the text under {listed(prose)}")
    if warnings:
        events.append(secret(f"Left out of {sheet.name}: {'; '.join(warnings)}.", PARTY))
    return events


def _owners_with(owner: str) -> tuple[str, ...]:
    """Those whose trackers must all have different names."""
    return (GM, PUBLIC) if owner in (GM, PUBLIC) else (owner,)


def _share_of(evening: Evening, owner: str) -> Evening:
    """All that one row can affect. To check each cell against everyone's costs the size squared."""
    owners = _owners_with(owner)
    return Evening(
        trackers=[each for each in evening.trackers if each.owner in owners],
        rolls=[each for each in evening.rolls if each.owner in owners],
    )


def _put_back(evening: Evening, owner: str, share: Evening) -> None:
    evening.trackers = _merged(evening.trackers, _owners_with(owner), share.trackers, key)
    evening.rolls = _merged(evening.rolls, _owners_with(owner), share.rolls, fold)


def _merged(
    old: list[Kept], owners: Sequence[str], new: list[Kept], form: Callable[[str], str]
) -> list[Kept]:
    """What was there keeps its place, as a change of order could betray a hidden row."""
    waiting = {(each.owner, form(each.name)): each for each in new}
    placed: list[Kept] = []
    for each in old:
        if each.owner not in owners:
            placed.append(each)
        elif successor := waiting.pop((each.owner, form(each.name)), None):
            placed.append(successor)
    return [*placed, *waiting.values()]


def _is_prose(warning: str) -> bool:
    return warning.endswith(PROSE)


@lru_cache(maxsize=2048)
def _without(word: str, heading: str) -> str | None:
    """What is left of a heading that begins or ends with a word: “HP”, of “Max HP” or “HP (max)”."""
    if len(heading) > 2 * MAX_NAME:
        return None
    match = re.fullmatch(rf"(?:{word})[\W_]+(.+)|(.+?)[\W_]+(?:{word})\W*", heading, re.IGNORECASE)
    return (match[1] or match[2]) if match else None


@lru_cache(maxsize=4)
def _bars(headings: tuple[str, ...]) -> dict[str, tuple[str, str]]:
    """By the heading of its value, each bar's name and the heading of its maximum."""
    stems = {heading: _without(_CURRENT, heading) or heading for heading in headings}
    keys = Counter(map(key, stems.values()))
    maxima = {key(stem): heading for heading in headings if (stem := _without(_MOST, heading))}
    return {
        heading: (stem, maxima[key(stem)])
        for heading, stem in stems.items()
        if key(stem) in maxima and keys[key(stem)] == 1
    }


def with_maxima(cells: dict[str, str], headings: Sequence[str]) -> dict[str, str]:
    """Join a column such as “Max HP” to “HP” or to “Current HP”, as “HP”. With no value, a bar is full."""
    bars, joined = _bars(tuple(headings)), {}
    maxima = {most for _, most in bars.values()}
    for heading in headings:
        if heading in bars:
            name, most = bars[heading]
            value, top = (
                "" if cell in DASHES else cell for cell in (cells.get(heading, ""), cells.get(most, ""))
            )
            joined[name] = f"{value or top} of {top}" if top else value
        elif heading not in maxima:
            joined[heading] = cells.get(heading, "")
    return {heading: cell for heading, cell in joined.items() if cell}


def columns_of(owned: Mapping[str, Sequence[Tracker | SavedRoll]]) -> dict[str, dict[str, str]]:
    """Each owner's cells by heading. What would be misread under its own name says that in its cell."""
    spellings: dict[str, str] = {}
    rows = {}
    for owner, items in owned.items():
        row: dict[str, str] = {}
        others = (f"({number})" for number in count(1))
        for item in items:
            name, column = item.name, column_key(item.name)
            is_special = column in _NAME_HEADINGS or _without(_MOST, name) or _without(_CURRENT, name)
            is_fit = any(map(str.isalpha, column)) and not is_special and name not in row
            if is_fit and spellings.setdefault(column, name) == name:
                row[name] = cell_of(item)
            else:
                row[next(others)] = cell_of(item, with_name=True)
        rows[owner] = row
    return rows


def party_sheet(evening: Evening, players: Sequence[str]) -> str:
    """The party as CSV that reads back the same."""
    things: list[Tracker | SavedRoll] = [*evening.trackers, *evening.rolls]
    rows = columns_of(
        {owner: [each for each in things if each.owner == owner] for owner in (*players, PUBLIC, GM)}
    )
    headings = dict.fromkeys(heading for row in rows.values() for heading in row)
    filled = [{"player": owner, **row} for owner, row in rows.items() if row or owner in players]
    return as_sheet(["player", *headings], filled)
