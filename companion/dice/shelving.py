"""The commands of the shelf of tables in a save.

draw TABLE [NAME=VALUE]... [to=SEAT] [n=N] [modifier=N] [replace=no] [matches=all]
shelf add TEXT [name=NAME] [die=DIE] [read=ANSWER,...] [older=replace|keep]
shelf edit TABLE TEXT  |  shelf rename TABLE NAME  |  shelf remove TABLE  |  shelf reset TABLE
"""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, PlainSerializer, TypeAdapter

from companion.core.chance import Chance
from companion.core.commands import Command, Field, flag, keywords
from companion.core.errors import Refusal, TableError, refusing
from companion.core.events import GM, Event, secret
from companion.core.names import MAX_NAME, fold
from companion.dice.audiences import TO, audience_of, manner_of, read_settings, subject_and_settings, told
from companion.dice.limits import MAX_NUMBER
from companion.dice.tables.drawing import Drawer
from companion.dice.tables.model import LeftOut, RollTable, beside, table_name, unnumbered
from companion.dice.tables.questions import Unclear, answering
from companion.dice.tables.shelf import Shelf, Table

MAX_DRAWS = 50
#: The shelf is stored again whenever it changes.
MAX_SHELF_CHARACTERS = 3_000_000
_READ = "read="
_DRAW_FIELDS = (
    TO,
    Field("n", "The number of draws", "number", default=1, low=1, high=MAX_DRAWS),
    Field("modifier", "The modifier", "number", default=0, low=-MAX_NUMBER, high=MAX_NUMBER),
    Field("replace", "Replace", optional=True, high=10),
    Field("matches", "Kind of matching", "choice", {"first": "first", "all": "all"}, default="first"),
)
_ADD_FIELDS = (
    Field("name", "The name", optional=True, high=MAX_NAME),
    Field("die", "The die", optional=True, high=80),
    Field("read", "The answers", optional=True, high=4000),
    Field(
        "older",
        "What to do with older tables",
        "choice",
        {"replace": "replace", "keep": "keep"},
        optional=True,
    ),
)


def _as_bits(rows: Sequence[int]) -> str:
    return f"{sum(1 << index for index in set(rows)):x}"


def _from_bits(rows: object) -> object:
    if not isinstance(rows, str):
        return rows
    return [index for index, bit in enumerate(reversed(f"{int(rows, 16):b}")) if bit == "1"]


#: Stored as a bit for each row, so that a late draw costs a save little more than the first.
_Positions = Annotated[list[int], BeforeValidator(_from_bits), PlainSerializer(_as_bits)]


@lru_cache(maxsize=2)
def tables_from(text: str) -> tuple[RollTable, ...]:
    return tuple(TypeAdapter(list[RollTable]).validate_json(text))


def tables_json(tables: Sequence[RollTable]) -> str:
    return f"[{','.join(table.model_dump_json(exclude_defaults=True) for table in tables)}]"


class Tray(BaseModel):
    """What every save stores of the dice tray: its shelf, since a roll leaves nothing behind."""

    model_config = ConfigDict(defer_build=True)

    tables: list[RollTable] = []
    #: By table name, the positions of the rows that were drawn without replacement.
    drawn: dict[str, _Positions] = {}
    #: By position, the name and aliases of each table that has been renamed since the shelf was stored.
    names: dict[int, tuple[str, tuple[str, ...]]] = {}
    #: The evening's decks and encounters, which are stored here since they too seldom change.
    prepared: dict[str, Any] = {}

    def load_tables(self, shelf_json: str) -> None:
        self.tables = list(tables_from(shelf_json))
        for index, (name, aliases) in self.names.items():
            self.tables[index] = _called(self.tables[index], name, aliases)

    def store_tables(self, shelf_json: str) -> str:
        """The text to store, given the text that was loaded. Renaming leaves it as it was, however large."""
        stored = tables_from(shelf_json)
        pairs = enumerate(zip(stored, self.tables, strict=False))
        changed = {index: new for index, (old, new) in pairs if new is not old and new != old}
        self.names = {index: (new.name, new.aliases) for index, new in changed.items()}
        if len(stored) == len(self.tables) and all(
            _called(stored[index], *self.names[index]) == new for index, new in changed.items()
        ):
            return shelf_json
        self.names = {}
        return tables_json(self.tables)


def _called(table: RollTable, name: str, aliases: tuple[str, ...]) -> RollTable:
    return table.model_copy(update={"name": name, "aliases": aliases})


def apply(tray: Tray, command: Command, chance: Chance, seats: Sequence[str]) -> list[Event]:
    if command.seat != GM:
        raise Refusal("Only the GM can use the shelf of tables.")
    try:
        return _draw(tray, command, chance, seats) if command.verb == "draw" else _shelve(tray, command.args)
    except Unclear as error:
        raise Refusal(f"{error.problem}.{error.question.advice(_READ)}") from None
    except TableError as error:
        raise Refusal(str(error)) from None


def _draw(tray: Tray, command: Command, chance: Chance, seats: Sequence[str]) -> list[Event]:
    name, words = subject_and_settings(command.args)
    if not name.strip():
        raise Refusal("Name the table to draw from: draw TABLE.")
    table = Shelf(tray.tables)[name]
    given, values = read_settings(words, _DRAW_FIELDS, table.stored.formula, table.stored.dialect)
    to = audience_of(given["to"], GM, seats)
    manner, taken = manner_of(to, GM), {name: list(rows) for name, rows in tray.drawn.items()}
    with refusing("Replace"):
        # A table with rows out is being dealt from, until they are put back.
        is_deck = not flag(given["replace"]) if given["replace"] else bool(taken.get(table.name))
    drawer = Drawer(
        chance,
        taken,
        all_matches=given["matches"] == "all",
        values=values,
        deck=table.name if is_deck else "",
        label=f"Draw{manner}:",
    )
    events = []
    for _ in range(given["n"]):
        drawn = drawer.draw(table, given["modifier"])
        # The rolls on nested tables would show the players how the GM's tables are built.
        working = next(step for step in drawn.trail if not step.endswith(", rolled again"))
        working = working.removeprefix(f"{table.name}: ")
        data = {"table": table.name, "result": drawn.text, "details": drawn.details, "working": working}
        events.append(told(to, GM, f"{table.name}{manner} ({working}): {drawn}", "draw", data))
    tray.drawn = taken
    return events


def _shelve(tray: Tray, words: Sequence[str]) -> list[Event]:
    action, rest = (words[0].casefold(), words[1:]) if words else ("", ())
    if action == "add" and rest:
        given = keywords(rest[1:], _ADD_FIELDS, "setting")
        with answering((given["read"] or "").split(",")):
            added = _read(rest[0], given["name"] or "", given["die"] or "")
        return _add(tray, added, given["older"] or "")
    if action in ("edit", "rename") and len(rest) == 2:
        table = Shelf(tray.tables)[rest[0]].stored
        if action == "rename":
            return _rename(tray, table, rest[1])
        return _change(tray, table, _rewritten(table, rest[1]))
    if action in ("remove", "reset") and rest:
        return (_remove if action == "remove" else _reset)(tray, Shelf(tray.tables)[" ".join(rest)])
    raise Refusal(
        "The shelf takes: shelf add TEXT, shelf edit TABLE TEXT, shelf rename TABLE NAME, "
        "shelf remove TABLE or shelf reset TABLE."
    )


def _read(text: str, name: str, die: str = "") -> list[RollTable]:
    # Every player's page imports this module, and none of them needs the parsers.
    from companion.dice.tables.readers import read_file

    return read_file(text, name, die)


def _told(lines: Sequence[str], tables: Sequence[Table]) -> list[Event]:
    warnings = [f"{table.name}: {warning}" for table in tables for warning in table.warnings()]
    more = [f"There are {len(warnings) - 10:,} more warnings."] if warnings[10:] else []
    return [
        secret("\n".join([*lines, *warnings[:10], *more]), "shelf", tables=[table.name for table in tables])
    ]


def callers(table: Table) -> list[str]:
    """The names of the other tables that roll on this one."""
    return [other.name for other in table.shelf if other is not table and table.name in other.called]


def _remove(tray: Tray, table: Table) -> list[Event]:
    text, linked = f"“{table.name}” is off the shelf.", callers(table)
    gone = [LeftOut(names=(table.name, *table.stored.aliases))]
    others = (other for other in tray.tables if other.name != table.name)
    tray.tables = Shelf.checked(
        other.missing(gone) if other.name in linked else other for other in others
    ).stored
    tray.drawn.pop(table.name, None)
    if linked:
        text += f" {', '.join(linked)} rolled on it, and no longer can."
    return [secret(text, "shelf", tables=[table.name])]


def _reset(tray: Tray, table: Table) -> list[Event]:
    if any(row.drawn for row in table.rows):
        rows = tuple(row.model_copy(update={"drawn": False}) for row in table.rows)
        whole = table.stored.model_copy(update={"rows": rows})
        tray.tables = Shelf.checked(replacing(tray.tables, table.name, whole), changed=whole).stored
    elif table.name not in tray.drawn:
        raise Refusal(f"No row of “{table.name}” is out.")
    tray.drawn.pop(table.name, None)
    return [secret(f"Every row of “{table.name}” is back.", "shelf", tables=[table.name])]


def _rewritten(table: RollTable, text: str) -> RollTable:
    """The one table in `text`, in the place of `table`: links reach it as before."""
    new, *others = _read(text, table.name)
    if others:
        raise Refusal(f"That text holds {len(others) + 1} tables; an edit takes one.")
    aliases = (*table.aliases, *new.aliases)
    in_place = new.model_copy(update={"name": table.name, "aliases": aliases, "source": table.source})
    return in_place.renamed(table_name(new.name))


def _within_limit(shelf: Shelf) -> Shelf:
    if len(tables_json(shelf.stored)) > MAX_SHELF_CHARACTERS:
        raise Refusal(f"A shelf holds at most {MAX_SHELF_CHARACTERS // 10**6} MB of tables.")
    return shelf


def replacing(shelved: Sequence[RollTable], name: str, new: RollTable) -> list[RollTable]:
    """The tables with `new` in the place of the one called `name`."""
    if any(fold(table.name) == fold(new.name) for table in shelved if table.name != name):
        raise Refusal(f"Another table is called “{new.name}”.")
    return [new if table.name == name else table for table in shelved]


def _rename(tray: Tray, old: RollTable, name: str) -> list[Event]:
    new = old.renamed(table_name(name))
    tray.tables = Shelf.checked(replacing(tray.tables, old.name, new), changed=new).stored
    if old.name in tray.drawn:
        tray.drawn[new.name] = tray.drawn.pop(old.name)
    return [secret(f"“{old.name}” is now “{new.name}”.", "shelf", tables=[new.name])]


def _change(tray: Tray, old: RollTable, new: RollTable) -> list[Event]:
    shelf = _within_limit(Shelf.checked(replacing(tray.tables, old.name, new), changed=new))
    # A drawn row stays out for as long as its text is the same, wherever it has moved to.
    drawn = [index for index in tray.drawn.pop(old.name, ()) if index < len(old.rows)]
    if [row.text for row in old.rows] != [row.text for row in new.rows]:
        out, drawn = Counter(old.rows[index].text for index in drawn), []
        for index, row in enumerate(new.rows):
            if out[row.text]:
                out[row.text] -= 1
                drawn.append(index)
    tray.tables, tray.drawn = shelf.stored, tray.drawn | ({new.name: drawn} if drawn else {})
    text = f"“{old.name}” is {'changed' if new.name == old.name else f'now “{new.name}”'}."
    return _told([text], [shelf[new.name]])


def older_copies(shelved: Sequence[RollTable], added: Sequence[RollTable]) -> list[RollTable]:
    """The tables on the shelf that have the name of an added one, and came from a file of the same name."""
    renewed = {(table.source, table.name) for table in added if table.source}
    return [
        table
        for table in shelved
        if not renewed.isdisjoint({(table.source, table.name), (table.source, unnumbered(table.name))})
    ]


def with_added(
    shelved: Sequence[RollTable], added: Sequence[RollTable], *, replace: bool
) -> tuple[Shelf, int]:
    """The shelf with `added` at its end, and how many of them are on it. `replace` is for older copies."""
    added = Shelf.salvaged(added).stored
    gone = {table.name for table in older_copies(shelved, added)} if replace else set()
    kept = [table for table in shelved if table.name not in gone]
    return _within_limit(Shelf.checked([*kept, *(added if replace else beside(kept, added))])), len(added)


def _add(tray: Tray, added: Sequence[RollTable], older: str) -> list[Event]:
    copies = older_copies(tray.tables, added)
    # Unless told, a file that has no result in common with its namesake is taken for another file.
    texts = {row.text for table in added for row in table.rows}
    replace = older == "replace" or (
        not older and any(row.text in texts for table in copies for row in table.rows)
    )
    shelf, count = with_added(tray.tables, added, replace=replace)
    new, names = list(shelf)[-count:], [table.name for table in copies]
    tray.tables = shelf.stored
    text = f"On the shelf: {', '.join(f'{table.name} ({table.die})' for table in new)}."
    if copies and replace:
        tray.drawn = {name: rows for name, rows in tray.drawn.items() if name not in names}
        text += f" The older copy of {', '.join(names)} is gone."
    elif copies:
        text += f" The older {', '.join(names)}, from a file of the same name, is kept."
    questions = (left for table in new for left in table.stored.left_out if left.choices)
    return _told([text, *(f"{left.what} is unclear.{left.advice(_READ)}" for left in questions)], new)
