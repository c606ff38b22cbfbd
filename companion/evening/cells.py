"""A tracker or a saved roll as one cell of a sheet, and back.

Whatever else it has follows as `| key=value`, in the words of `track` and `keep`.
"""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence

from companion.core.commands import Field, keywords
from companion.core.events import GM, PUBLIC
from companion.core.markup import from_spreadsheet, spreadsheet
from companion.core.names import MAX_NAME, find
from companion.core.numbers import whole
from companion.evening import rolls, trackers
from companion.evening.model import Evening, SavedRoll, Tracker, key, named

PROSE = "is neither a number nor dice"
HAS_DICE = re.compile(r"(?<![^\W\d])d[\d%{\[(]|\ddf|[a-z]\(|\| dialect=", re.IGNORECASE)
_OUT_OF = re.compile(r"(.+?)\s*(?:/|\bof\b)\s*(\S+?)(\s+clock)?", re.IGNORECASE)
_DATE = re.compile(r"\d{4}-\d\d-\d\d.*|\d+[./]\d+[./]\d+|\d\d?[-. ]+[^\W\d]{3,4}\.?|[^\W\d]{3}[- ]\d\d")
_SETTING = re.compile(r" \| (?=\w+=)")
_TRACKER_SETTINGS = (trackers.LEAST, Field("as", "Look", "choice", trackers.LOOKS, optional=True))


def give(evening: Evening, owner: str, heading: str, cell: str) -> str:
    """Give someone what a cell holds, and say what that was. Raises `ValueError` if it holds nothing."""
    is_roll = HAS_DICE.search(cell)
    cell, *extras = _SETTING.split(from_spreadsheet(cell).removeprefix("'"))
    settings = dict(extra.split("=", 1) for extra in extras)
    is_headed = "called" not in settings
    name = named(settings.pop("called", from_spreadsheet(heading)), "a column")
    if not is_roll:
        return _give_tracker(evening, Tracker(name=name, owner=owner, value=0), cell, settings)
    if owner == PUBLIC:
        raise ValueError("a saved roll belongs to the GM or to a player")
    roll = rolls.new_roll(name, owner, cell, extras)
    if to := settings.pop("to", ""):
        roll.to = find(to, [GM, PUBLIC], "seat")
    settings.pop("dialect", "")
    for parameter, value in settings.items():
        if any(map(str.isalpha, value)):
            roll.sources[find(parameter, roll.parameters, "parameter")] = value
        else:
            roll.values[find(parameter, roll.parameters, "parameter")] = whole(value)
    rolls.put(evening, roll)
    # The cell was a number when the sheet was last read, and has been corrected.
    old = trackers.kept(evening, owner, name)
    if old and is_headed and old.owner == owner and key(name) not in map(key, roll.parameters):
        evening.trackers.remove(old)
    return f"the roll {name} ({roll.expression})"


def _give_tracker(evening: Evening, tracker: Tracker, cell: str, settings: Mapping[str, str]) -> str:
    if _DATE.fullmatch(cell):
        raise ValueError(f"“{cell[:40]}” looks like a date; write 3 of 12, since spreadsheets change 3/12")
    if len(cell) > MAX_NAME or not re.match(r"[-+−–]?\d", cell):
        raise ValueError(f"“{cell[:40]}” {PROSE}")
    old = trackers.kept(evening, tracker.owner, tracker.name)
    if match := _OUT_OF.fullmatch(cell):
        tracker.value, tracker.most, tracker.look = whole(match[1]), whole(match[2]), "bar"
        if match[3]:
            tracker.look = "clock"
        elif old and old.most == tracker.most:
            tracker.look, tracker.least = old.look, old.least
    else:
        tracker.value = whole(cell)
        if old:
            tracker.most, tracker.look, tracker.least = old.most, old.look, old.least
    given = keywords(list(map("=".join, settings.items())), _TRACKER_SETTINGS, "setting")
    tracker.look, tracker.least = given["as"] or tracker.look, given["least"] or tracker.least
    trackers.put(evening, tracker, old)
    return f"{tracker.name} {tracker.reading}"


def cell_of(item: Tracker | SavedRoll, *, with_name: bool = False) -> str:
    settings: dict[str, object] = {"called": item.name} if with_name else {}
    if isinstance(item, Tracker):
        text = f"{item.reading} clock" if item.look == "clock" else item.reading
        if item.most is not None and item.look == "number":
            settings["as"] = item.look
        if item.least:
            settings["least"] = item.least
    else:
        text = item.expression
        # A whisper is to a player of this campaign. In the next, it stays with the GM.
        if item.to:
            settings["to"] = PUBLIC if item.to == PUBLIC else GM
        if item.dialect or not HAS_DICE.search(text):
            settings["dialect"] = item.dialect
        settings |= item.values | item.sources
    return " | ".join([text, *(f"{name}={value}" for name, value in settings.items())])


def as_sheet(headings: Sequence[str], rows: Iterable[Mapping[str, str]]) -> str:
    """CSV in which no text can be taken for a formula."""
    file = io.StringIO()
    lines = [headings, *([row.get(heading, "") for heading in headings] for row in rows)]
    csv.writer(file, lineterminator="\n").writerows(map(spreadsheet, line) for line in lines)
    return file.getvalue()
