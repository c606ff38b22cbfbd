"""The save as a file: its schema, creating it, recognising it, and transactions."""

import os
import sqlite3
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from companion.core.errors import SaveError

FORMAT_VERSION = 1
APPLICATION_ID = int.from_bytes(b"Cmpn")
#: On opening, a larger file is checked by length and checksums alone, so that a long game opens quickly.
FULL_CHECK_BYTES = 1_000_000
_MAGIC = b"SQLite format 3\0"
# Closing any handle on a file drops all of this process's POSIX locks on it, so a header is never read
# while another thread is in a transaction.
_FILE_ACCESS = threading.RLock()

_SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE save (game TEXT NOT NULL, seed TEXT NOT NULL, head INTEGER NOT NULL, revision INTEGER NOT NULL);
CREATE TABLE blobs (id INTEGER PRIMARY KEY, digest BLOB NOT NULL UNIQUE, data BLOB NOT NULL);
CREATE TABLE steps (
    id INTEGER PRIMARY KEY, parent INTEGER, redo INTEGER, seat TEXT NOT NULL, command TEXT NOT NULL,
    status TEXT NOT NULL, tables INTEGER NOT NULL, state INTEGER NOT NULL, tray INTEGER NOT NULL
);
CREATE TABLE rolls (
    step INTEGER NOT NULL, label TEXT NOT NULL, occurrence INTEGER NOT NULL, sides INTEGER NOT NULL,
    faces TEXT NOT NULL, physical INTEGER NOT NULL, text TEXT NOT NULL, live INTEGER NOT NULL DEFAULT 1
);
CREATE INDEX rolls_by_step ON rolls (step);
CREATE INDEX rolls_by_label ON rolls (label, occurrence) WHERE live;
CREATE TABLE events (
    id INTEGER PRIMARY KEY, step INTEGER NOT NULL, text TEXT NOT NULL, kind TEXT NOT NULL,
    data TEXT NOT NULL, audience TEXT NOT NULL
);
CREATE TABLE entries (
    seat TEXT NOT NULL, number INTEGER NOT NULL, step INTEGER NOT NULL, event INTEGER NOT NULL,
    kind TEXT NOT NULL, live INTEGER NOT NULL DEFAULT 1
);
CREATE INDEX entries_by_step ON entries (step);
CREATE INDEX entries_by_seat ON entries (seat, number) WHERE live;
CREATE INDEX entries_by_kind ON entries (seat, kind, number) WHERE live;
CREATE TABLE writers (seat TEXT PRIMARY KEY, revision INTEGER NOT NULL);
CREATE TABLE tokens (seat TEXT PRIMARY KEY, token TEXT NOT NULL UNIQUE);
"""


class Database:
    """A connection on which every failure is a `SaveError` that says what to do."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with self._explained():
            # Widgets may call back on another thread than the one that polls; a page holds a lock for both.
            self.sql = sqlite3.connect(
                f"{path.resolve().as_uri()}?mode=rw",
                uri=True,
                timeout=20,
                isolation_level=None,
                check_same_thread=False,
            )

    @classmethod
    def open(cls, path: Path, *, check: bool = True) -> "Database":
        size = _recognise(path)
        database = cls(path)
        try:
            with database.transaction():
                pages, page_size = (database.value(f"PRAGMA page_{name}") for name in ("count", "size"))
                if path.stat().st_size < pages * page_size:
                    raise database.damaged("it is cut short")
            if check and size <= FULL_CHECK_BYTES:
                database.check()
        except SaveError:
            database.sql.close()
            raise
        return database

    @classmethod
    def create(cls, path: Path, fill: Callable[["Database"], None]) -> None:
        """Build the file aside and link it into place: no half-made save, and nothing overwritten."""
        taken = SaveError(f"{path} already exists, and a new game never overwrites a file.")
        if os.path.lexists(path):
            raise taken
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(prefix=".new-", dir=path.parent) as folder:
                draft = Path(folder, path.name)
                draft.touch(mode=0o600)
                database = cls(draft)
                database.path = path  # Errors should name the file that the user asked for.
                with closing(database.sql), database._explained():
                    database.sql.executescript(f"BEGIN; {_SCHEMA} COMMIT;")
                    with database.transaction(write=True):
                        fill(database)
                try:
                    os.link(draft, path)
                except OSError:  # The name was taken meanwhile, or this file system has no links.
                    if os.path.lexists(path):
                        raise taken from None
                    draft.rename(path)
        except OSError as error:
            raise SaveError(f"{path} cannot be created: {error.strerror}.") from None

    def check(self) -> None:
        with self.transaction():
            if self.sql.execute("PRAGMA integrity_check(1)").fetchone()[0] != "ok":
                raise self.damaged("it fails SQLite's integrity check")

    def value(self, query: str, *parameters: object) -> int:
        """The number that a query selects, or 0 if it selects none."""
        row = self.sql.execute(query, parameters).fetchone()
        return int(row[0] or 0) if row else 0

    def damaged(self, how: str) -> SaveError:
        return SaveError(f"{self.path} is damaged: {how}. It was left untouched.")

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[None]:
        if self.sql.in_transaction:
            yield
            return
        with _FILE_ACCESS, self._explained():
            self.sql.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            try:
                yield
                self.sql.commit()
            finally:
                self.sql.rollback()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            causes = {
                sqlite3.SQLITE_FULL: "the disk is full. Free some space and try again",
                sqlite3.SQLITE_READONLY: "the file or its folder is read-only, or the file was moved",
                sqlite3.SQLITE_CANTOPEN: "the file cannot be opened, or its folder is read-only",
                sqlite3.SQLITE_BUSY: "another program has locked the file. Close it and try again",
                sqlite3.SQLITE_IOERR: "the disk reported an error, and may be full",
            }
            if cause := causes.get(getattr(error, "sqlite_errorcode", 0) & 0xFF):
                raise SaveError(f"Nothing was changed in {self.path}: {cause}.") from None
            raise self.damaged(str(error)) from None


def _recognise(path: Path) -> int:
    """Judge a file by its header before SQLite sees it, since SQLite may write to what it opens."""
    try:
        with _FILE_ACCESS, path.open("rb") as file:
            header, size = file.read(100), file.seek(0, os.SEEK_END)
    except FileNotFoundError:
        raise SaveError(f"There is no save at {path}.") from None
    except OSError as error:
        raise SaveError(f"{path} cannot be read: {error.strerror}.") from None
    if not header.startswith(_MAGIC) or int.from_bytes(header[68:72]) != APPLICATION_ID:
        raise SaveError(f"{path} is not a Companion save, or its start is damaged. It was left untouched.")
    if (version := int.from_bytes(header[60:64])) > FORMAT_VERSION:
        raise SaveError(
            f"{path} was saved by a newer Companion (format {version}; this one reads up to "
            f"{FORMAT_VERSION}). Upgrade to open it. It was left untouched."
        )
    return size


def is_save(path: Path) -> bool:
    """Whether a file is any SQLite database, and so not a table."""
    try:
        with _FILE_ACCESS, path.open("rb") as file:
            return file.read(len(_MAGIC)) == _MAGIC
    except OSError:
        return False
