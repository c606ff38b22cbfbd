"""Encounters: foes that are put aside until they are needed.

encounter add NAME FOE [count=N] [order=SCORE|DICE] [hidden=yes] [NAME=NUMBER|DICE]...
encounter count NAME foe=FOE by=N  |  encounter start NAME
encounter remove NAME [foe=FOE]  |  encounter read CSV
"""

from collections.abc import Mapping, Sequence

from companion.core.chance import Chance
from companion.core.commands import Field
from companion.core.errors import Refusal, TableError
from companion.core.events import Event, secret
from companion.core.game import Words
from companion.core.markup import from_spreadsheet
from companion.core.names import MAX_NAME, find, fold
from companion.core.sheets import Sheet, column_key
from companion.core.tables import refuse_twins
from companion.core.words import listed
from companion.evening import cells, foes, initiative, party, rolls, turns
from companion.evening.headings import under_headings
from companion.evening.model import MAX_FOES, Evening, FoeRow, key, named
from companion.rules.declaring import Named, Offer, move
from companion.rules.parameters import OneOf, Rest

ENCOUNTER = "encounter"
MAX_ENCOUNTERS = 200
#: Any of these heads the column of names. Where a sheet has several, the earliest here counts.
_NAME_HEADINGS = ("foe", "foes", "monster", "creature", "enemy", "name", "player", "character")
_MOST_PROBLEMS = 8
_FOE = Field("foe", "The foe", optional=True, high=MAX_NAME)


def summary(rows: Sequence[FoeRow]) -> str:
    return listed(row.name if row.count == 1 else f"{row.name} ×{row.count}" for row in rows)


def _put(evening: Evening, name: str, rows: list[FoeRow]) -> Event:
    prepared = evening.prepared.encounters
    name = next((each for each in prepared if fold(each) == fold(name)), name)
    if sum(row.count for row in rows) > MAX_FOES:
        raise Refusal(f"{name} would have more than {MAX_FOES} foes, which is the most.")
    if name not in prepared and len(prepared) >= MAX_ENCOUNTERS:
        raise Refusal(f"A save holds at most {MAX_ENCOUNTERS} encounters.")
    prepared[name] = rows
    return secret(f"{name} is prepared: {summary(rows)}.", ENCOUNTER)


@move(Offer(verbs=["encounter add"]), words=Rest())
def add(evening: Evening, players: Sequence[str], words: Words) -> list[Event]:
    if len(words) < 2:
        raise Refusal("An encounter needs a name, and then a foe.")
    name, row = named(words[0], "an encounter"), foes.row_in(words[1:])
    foes.equipment(row)
    earlier = next(
        (rows for each, rows in evening.prepared.encounters.items() if fold(each) == fold(name)), []
    )
    rows = {fold(each.name): each for each in (*earlier, row)}
    return [_put(evening, name, list(rows.values()))]


def _prepared(evening: Evening, players: Sequence[str]) -> OneOf:
    return OneOf(evening.prepared.encounters, "encounter")


@move(Offer(verbs=["encounter remove"]), name=_prepared, foe=Named(_FOE))
def remove(evening: Evening, players: Sequence[str], name: str, foe: str | None) -> list[Event]:
    rows = evening.prepared.encounters[name]
    gone = foe and find(foe, [row.name for row in rows], f"foe of {name}")
    if left := [row for row in rows if gone and row.name != gone]:
        return [_put(evening, name, left)]
    del evening.prepared.encounters[name]
    return [secret(f"{name} is no longer prepared.", ENCOUNTER)]


@move(Offer(verbs=["encounter start"]), name=_prepared)
def start(evening: Evening, players: Sequence[str], chance: Chance, name: str) -> list[Event]:
    """While a foe still stands, these are reinforcements. Otherwise a new fight begins."""
    is_over = evening.order.round and all(map(evening.is_down, evening.foes.values()))
    asked = [request for request in evening.requests if request.order and request.answer is None]
    events = turns.clear(evening, players) if is_over else []
    evening.requests += asked if is_over else []
    for row in (rows := evening.prepared.encounters[name]):
        events += foes.bring_in(evening, players, row, chance)
    # To roll the players in would tell them of an ambush.
    if evening.order.round or all(row.hidden for row in rows):
        return events
    for player in players:
        is_asked = any(request.order for request in rolls.open_requests(evening, player))
        if not is_asked and not turns.entrant_named(evening.order, player):
            events += initiative.roll_in(evening, players, chance, player)
    return events


@move(
    Offer(verbs=["encounter count"]),
    name=_prepared,
    foe=Named(_FOE),
    by=Named(Field("by", "The change", "number", low=-MAX_FOES, high=MAX_FOES)),
)
def count(evening: Evening, players: Sequence[str], name: str, foe: str | None, by: int) -> list[Event]:
    rows = {row.name: row for row in evening.prepared.encounters[name]}
    row = rows[find(foe or "", rows, f"foe of {name}")]
    row.count = max(1, row.count + by)
    return [_put(evening, name, list(rows.values()))]


def _records(sheet: Sheet) -> tuple[str, list[tuple[int, dict[str, str]]]]:
    """The heading of the names, and the filled cells of each row."""
    if not (found := under_headings(sheet, _NAME_HEADINGS)):
        raise TableError("no column is headed foe or name", file=sheet.name)
    sheet, first = found
    headings = [cell for cell in sheet.rows[0][1] if column_key(cell)]
    records = sheet.records([first], [heading for heading in headings if heading != first])
    return first, [(line, party.with_maxima(cells, headings)) for line, cells in records]


@move(Offer(verbs=["encounter read"]), words=Rest())
def read(evening: Evening, players: Sequence[str], words: Words) -> list[Event]:
    """An encounter that the sheet names takes the place of its namesake."""
    sheet = party.sheet_in(words)
    first, records = _records(sheet)
    party.check_size([cell for _, record in records for cell in record.values()], sheet.name)
    found: dict[str, dict[str, FoeRow]] = {}
    titles = []
    name, prose, problems = sheet.name.rpartition(".")[0] or sheet.name, list[str](), list[str]()
    for line, guarded in records:
        record = {from_spreadsheet(heading): from_spreadsheet(cell) for heading, cell in guarded.items()}
        foe = record.pop(first, "")
        # As under a merged cell, a row that names no encounter belongs to the one above it.
        name = next((record.pop(heading) for heading in list(record) if key(heading) == ENCOUNTER), name)
        if not foe and not record:
            continue
        try:
            row, unread = _row(foe, record)
            problems += [f"row {line}: {why}" for heading, why in unread.items() if foes.is_needed(heading)]
            prose += unread
            titles.append((line, title := named(name, "an encounter")))
            rows = found.setdefault(next((each for each in found if fold(each) == fold(title)), title), {})
            if rows.setdefault(fold(row.name), row) is not row:
                raise Refusal(f"{title} has two rows for {row.name}. Give one of them another name.")
        except Refusal as refusal:
            problems.append(f"row {line}: {refusal}")
    if problems:
        more = [f"and {len(problems) - _MOST_PROBLEMS} more."] if problems[_MOST_PROBLEMS:] else []
        raise Refusal("\n".join([f"{sheet.name} was not read.", *problems[:_MOST_PROBLEMS], *more]))
    refuse_twins(titles, file=sheet.name, field=ENCOUNTER)
    refuse_twins(
        ((line, cells[first]) for line, cells in records if first in cells), file=sheet.name, field="foe"
    )
    if not found:
        raise TableError("there is no foe under the headings", file=sheet.name)
    events = [_put(evening, title, list(rows.values())) for title, rows in found.items()]
    warning = secret(f"Left out of {sheet.name}: the text under {listed(dict.fromkeys(prose))}.", party.PARTY)
    return [*events, warning] if prose else events


def _row(foe: str, record: Mapping[str, str]) -> tuple[FoeRow, dict[str, str]]:
    """A kind of foe from the cells that can be read, and what is wrong with each of the others."""
    name, unread = foes.row_of(foe, ()).name, {}
    for heading, cell in record.items():
        try:
            alone = foes.row_of(name, [(heading, cell)])
            if not alone.order:  # Its dice may read the other cells.
                foes.equipment(alone)
        except Refusal as refusal:
            unread[heading] = str(refusal)
    foes.equipment(row := foes.row_of(name, (pair for pair in record.items() if pair[0] not in unread)))
    return row, unread


def encounter_sheet(evening: Evening) -> str:
    """All the encounters, as CSV that reads back the same."""
    spellings: dict[str, str] = {}
    lines = [
        {ENCOUNTER: name, "foe": row.name, "count": str(row.count), "order": row.order}
        | {"hidden": "yes" if row.hidden else ""}
        | {spellings.setdefault(column_key(heading), heading): cell for heading, cell in row.cells.items()}
        for name, rows in evening.prepared.encounters.items()
        for row in rows
    ]
    return cells.as_sheet([ENCOUNTER, "foe", "count", *spellings.values(), "order", "hidden"], lines)
