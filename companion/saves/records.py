"""The rows of a save, each with a checksum.

Only the one `Save` row ever changes. Every other row is reached from it by id, never by a search, so a
row that is lost cannot be taken for one that never was: whatever is read is either right or refused.
An id of 0 means none.
"""

import json
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple, TypeVar

from companion.saves.database import Database


class Save(NamedTuple):
    id: int
    game: str
    seed: str
    revision: int = 0
    head: int = 0
    #: The latest `Write` and the latest `Undone`.
    write: int = 0
    undone: int = 0
    #: Blobs that undo leaves alone.
    links: int = 0
    notices: int = 0
    extras: int = 0
    #: The highest id in any table.
    last: int = 1


class Blob(NamedTuple):
    id: int
    digest: bytes
    data: bytes


class Step(NamedTuple):
    id: int
    parent: int
    seat: str
    person: int
    #: Whether a player sent it, as opposed to the GM in a player's name.
    sent: int
    command: str
    status: str
    #: In ISO 8601. Empty for a step of format 1.
    made: str
    #: Blobs.
    tables: int
    state: int
    tray: int
    shelf: int
    seats: int
    #: The latest roll of this step or before it.
    roll: int
    #: A blob, or none while the evening is empty.
    evening: int = 0

    @property
    def words(self) -> tuple[str, ...]:
        return tuple(json.loads(self.command))


class StoredRoll(NamedTuple):
    id: int
    previous: int
    label: str
    occurrence: int
    sides: int
    faces: str
    physical: int
    text: str
    #: The occurrence that the label's next roll takes.
    following: int = 0
    #: See `companion.saves.rolls`.
    forks: str = "[]"


class StoredEvent(NamedTuple):
    id: int
    text: str
    kind: str
    data: str
    audience: str
    #: As in its step.
    made: str = ""
    #: For a roll in the tray, the person who made it, and otherwise 0.
    roller: int = 0


class StoredEntry(NamedTuple):
    id: int
    event: int
    number: int
    previous: int
    previous_of_kind: int


class Write(NamedTuple):
    id: int
    previous: int
    revision: int
    #: A person, or `NOBODY`.
    writer: int
    head: int


class Undone(NamedTuple):
    id: int
    previous: int
    step: int
    #: The head before the undo, and after it.
    top: int
    base: int
    #: The players who were told of it, and of which steps, as JSON.
    told: str = "[]"


Row = TypeVar("Row", Save, Blob, Step, StoredRoll, StoredEvent, StoredEntry, Write, Undone)
AnyRow = Save | Blob | Step | StoredRoll | StoredEvent | StoredEntry | Write | Undone
_TABLES: dict[Any, str] = {
    Save: "save",
    Blob: "blobs",
    Step: "steps",
    StoredRoll: "rolls",
    StoredEvent: "events",
    StoredEntry: "entries",
    Write: "writes",
    Undone: "undone",
}
_MOST_ROWS_KEPT = 1000
#: In bytes. It bounds the ids that a file of some size can hold.
_SMALLEST_ROW = 16
_COLUMN_TYPES = {int: "INTEGER", str: "TEXT", bytes: "BLOB"}
_as_json = json.JSONEncoder(default=zlib.crc32).encode


def _definition(kind: Any) -> str:
    columns = [f"{name} {_COLUMN_TYPES[kind.__annotations__[name]]}" for name in kind._fields[1:]]
    return f"CREATE TABLE {_TABLES[kind]} (id INTEGER PRIMARY KEY, {', '.join(columns)}, checksum INTEGER)"


_SCHEMA = [*map(_definition, _TABLES), "CREATE INDEX blobs_by_digest ON blobs (digest)"]


def checksum(values: tuple[object, ...]) -> int:
    return zlib.crc32(_as_json(values).encode())


class Records:
    """Call every method inside a transaction."""

    def __init__(self, database: Database) -> None:
        self.database = database
        #: The `Save` row while a write is changing it.
        self._draft: Save | None = None
        #: The rows read since `Save` last changed. A page or a step asks for the same few many times over.
        self._read: dict[tuple[type, int], Any] = {}
        self._save: Save | None = None

    def create(self) -> None:
        for statement in _SCHEMA:
            self.database.sql.execute(statement)

    def check_schema(self) -> None:
        found = {text for (text,) in self.database.sql.execute("SELECT sql FROM sqlite_master")}
        if not found.issuperset(_SCHEMA):
            raise self.database.damaged("its tables are not those of a save")

    @property
    def save(self) -> Save:
        if self._draft:
            return self._draft
        if (save := self._fetch(Save, 1)) != self._save:
            self._save, self._read = save, {}
        return save

    @contextmanager
    def drafting(self, save: Save) -> Iterator[None]:
        """One write, at whose end the changed `Save` row is stored."""
        self._draft = save
        try:
            yield
            self._write("REPLACE", "save", tuple(self.save))
        finally:
            # The write may yet be rolled back, and its ids given to other rows.
            self._draft, self._save, self._read = None, None, {}

    def change(self, **values: int) -> None:
        assert self._draft, "only a write changes a save"
        self._draft = self._draft._replace(**values)  # type: ignore[arg-type]

    def get(self, kind: type[Row], id: int) -> Row:
        if kind is Blob:  # It may be a picture, which is too large to hold on to.
            return self._fetch(kind, id)
        if (kind, id) not in self._read:
            if len(self._read) >= _MOST_ROWS_KEPT:
                self._read.clear()
            self._read[kind, id] = self._fetch(kind, id)
        row: Row = self._read[kind, id]
        return row

    def _fetch(self, kind: type[Row], id: int) -> Row:
        row = self.database.sql.execute(f"SELECT * FROM {_TABLES[kind]} WHERE id = ?", (id,)).fetchone()
        if row is None or row[0] != id:
            raise self.database.damaged(f"a row of “{_TABLES[kind]}” is missing")
        return self._checked(kind, row)

    def _checked(self, kind: type[Row], row: tuple[Any, ...]) -> Row:
        if checksum(row[:-1]) != row[-1]:
            raise self.database.damaged(f"a row of “{_TABLES[kind]}” fails its checksum")
        return kind(*row[:-1])

    def chain(self, kind: type[Row], id: int, link: str = "previous") -> Iterator[Row]:
        """A row and those before it, newest first."""
        while id:
            yield (row := self.get(kind, id))
            id = getattr(row, link)

    def add(self, row: Row) -> int:
        """Store a row under the next id, whatever id it holds, and return that."""
        self.change(last=(id := self.save.last + 1))
        self._write("INSERT", _TABLES[type(row)], (id, *row[1:]))
        return id

    def _write(self, verb: str, table: str, values: tuple[object, ...]) -> None:
        marks = ", ".join("?" * (len(values) + 1))
        self.database.sql.execute(f"{verb} INTO {table} VALUES ({marks})", (*values, checksum(values)))

    def check_all(self) -> None:
        """Read every row. Ids run without a gap, so a count shows whether any is missing."""
        self.check_schema()
        if (rows := sum(1 for _ in self.after(0))) != self.save.last:
            raise self.database.damaged(f"it holds {rows:,} rows, and should hold {self.save.last:,}")

    def after(self, id: int) -> Iterator[AnyRow]:
        """Every row with a higher id, table by table."""
        for kind, table in _TABLES.items():
            for row in self.database.sql.execute(f"SELECT * FROM {table} WHERE id > ?", (id,)):
                yield self._checked(kind, row)

    def put(self, row: AnyRow) -> None:
        """Store a row of another file under the id that it has there."""
        self._write("REPLACE", _TABLES[type(row)], tuple(row))

    def sound(self) -> Iterator[AnyRow]:
        """The rows that can still be read from a damaged file."""
        for kind, table in _TABLES.items():
            for row in self._readable(table):
                if len(row) == len(kind._fields) + 1 and checksum(row[:-1]) == row[-1]:
                    yield kind(*row[:-1])

    def _readable(self, table: str) -> Iterator[tuple[Any, ...]]:
        """A scan ends at the first row that SQLite cannot read, so the rest are asked for one by one."""
        sql, last = self.database.sql, 0
        with suppress(sqlite3.DatabaseError, UnicodeDecodeError):
            for row in sql.execute(f"SELECT * FROM {table}"):
                last = row[0] if checksum(row[:-1]) == row[-1] else last
                yield row
            return
        for id in range(last + 1, self.database.path.stat().st_size // _SMALLEST_ROW):
            with suppress(sqlite3.DatabaseError, UnicodeDecodeError):
                yield from sql.execute(f"SELECT * FROM {table} WHERE id = ?", (id,)).fetchall()
