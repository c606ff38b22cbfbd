"""The save as a file: creating it, recognising it, and transactions."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from pathlib import Path, PurePath
from typing import Protocol
from urllib.parse import quote

from companion.core.errors import LostSave, SaveError
from companion.core.writing import aside

FORMAT_VERSION = 2
APPLICATION_ID = int.from_bytes(b"Cmpn")
#: On opening, only a smaller file has its structure checked throughout. Every row is checked as it is read.
FULL_CHECK_BYTES = 1_000_000
_MAGIC = b"SQLite format 3\0"
# Closing any handle on a file drops all of this process's POSIX locks on it, so a header is never read
# while another thread is in a transaction.
FILE_ACCESS = threading.RLock()

#: Windows cannot move a file that any page has open, so there it is open only during a transaction.
KEEP_OPEN = os.name != "nt"


class Unwritable(SaveError):
    """The disk or the file system is in the way. The save itself may be sound."""


class Keeper(Protocol):
    """Whoever keeps a second copy of a database."""

    def following(self, database: "Database") -> AbstractContextManager[None]:
        """Held around each write."""

    def doubt(self) -> None:
        """Told that a read has met damage."""

    def trouble(self) -> LostSave | None:
        """What is wrong with the database, if anything."""

    def close(self) -> None: ...


def file_uri(path: PurePath) -> str:
    """As `Path.as_uri`, but a network share's server stays in the path, since SQLite takes no host."""
    text = path.as_posix()
    return f"file://{quote(os.fsencode(text if text.startswith('/') else f'/{text}'), safe='/:')}"


class Database:
    """A connection on which every failure is a `SaveError` that says what to do."""

    def __init__(self, path: Path, pragmas: str = "") -> None:
        self.path, self._pragmas = path, pragmas
        #: None for a database in memory.
        self._file: Path | None = path.resolve()
        #: The file as this connection last knew it.
        self._known = 0, 0
        self._sql: sqlite3.Connection | None = None
        self._keep_open, self._closed = KEEP_OPEN, False
        #: Why nothing can be written, if nothing can.
        self.frozen = ""
        self.keeper: Keeper | None = None

    @property
    def sql(self) -> sqlite3.Connection:
        if self._closed:
            raise SaveError(f"{self.path} has been closed. Open it again.")
        if self._sql is None:
            # Widgets may call back on another thread than the one that polls; a page holds a lock for both.
            self.settle()
            uri = f"{file_uri(self._file)}?mode=rw" if self._file else "file::memory:"
            self._sql = sqlite3.connect(
                uri, uri=True, timeout=20, isolation_level=None, check_same_thread=False
            )
            # Without this, macOS reports a write as done while it is still in the drive's cache.
            self._sql.executescript(f"PRAGMA fullfsync = ON; {self._pragmas}")
        return self._sql

    def settle(self) -> None:
        """Note the file as it is now, after a change that was this connection's own."""
        self._known = self._identity()

    def _identity(self) -> tuple[int, int]:
        if not self._file:
            return 0, 0
        try:
            status = self._file.stat()
        except FileNotFoundError:
            raise LostSave(self.path, f"{self.path} has been put away, moved or deleted.") from None
        except OSError as error:
            raise Unwritable(f"{self.path} cannot be read: {error.strerror}.") from None
        return status.st_ino, status.st_mtime_ns

    def _disconnect(self) -> None:
        if self._sql:
            self._sql.close()
        self._sql = None

    def close(self) -> None:
        self._closed = True
        self._disconnect()
        if self.keeper:
            self.keeper.close()

    @property
    def version(self) -> int:
        with self.transaction():
            return self.value("PRAGMA user_version")

    def in_memory(self) -> "Database":
        """A copy that can be changed without touching the file."""
        copy = Database(self.path)
        copy._file, copy._keep_open = None, True
        self.copy_into(copy)
        return copy

    def copy_into(self, copy: "Database") -> None:
        with self.transaction():
            self.value("PRAGMA user_version")  # Takes the lock, under which the copy is whole.
            with copy._explained():
                self.sql.backup(copy.sql)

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
            database.close()
            raise
        return database

    @classmethod
    @contextmanager
    def reading(cls, path: Path) -> Iterator["Database"]:
        """One transaction in a save as it is: not upgraded, and not checked beyond what is read."""
        with closing(cls.open(path, check=False)) as database, database.transaction():
            yield database

    def begin_format(self) -> None:
        self.sql.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        self.sql.execute(f"PRAGMA user_version = {FORMAT_VERSION}")

    def check(self) -> None:
        with self.transaction():
            if self.sql.execute("PRAGMA integrity_check(1)").fetchone()[0] != "ok":
                raise self.damaged("it fails SQLite's integrity check")

    def value(self, query: str, *parameters: object) -> int:
        """The number that a query selects, or 0 if it selects none."""
        row = self.sql.execute(query, parameters).fetchone()
        return int(row[0] or 0) if row else 0

    def damaged(self, how: str) -> LostSave:
        if self.keeper:
            self.keeper.doubt()
        return LostSave(self.path, f"{self.path} is damaged. It was left untouched.", how)

    @contextmanager
    def transaction(self, *, write: bool = False, trial: bool = False) -> Iterator[None]:
        """A `trial` is rolled back at its end."""
        if write and self.frozen:
            raise SaveError(self.frozen)
        with FILE_ACCESS, self._explained():
            if self._sql and self._sql.in_transaction:
                yield
                return
            # A connection would go on with what it has read of a file that is replaced or written over.
            if self._known != self._identity():
                self._disconnect()
            with self.keeper.following(self) if self.keeper and write and not trial else nullcontext():
                sql = self.sql
                try:
                    sql.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                    yield
                    if not trial:
                        sql.commit()
                    if write:
                        self.settle()
                finally:
                    sql.rollback()
                    if not self._keep_open:
                        self._disconnect()
            if write and self.keeper:  # It has moved the file's time.
                self.settle()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except UnicodeDecodeError:  # SQLite's own message quotes the damaged bytes.
            raise self.damaged("its tables are not those of a save") from None
        except sqlite3.DatabaseError as error:
            causes = {
                sqlite3.SQLITE_FULL: "the disk is full. Free some space and try again",
                sqlite3.SQLITE_READONLY: "the file or its folder is read-only, or the file was moved",
                sqlite3.SQLITE_CANTOPEN: "the file cannot be opened, or its folder is read-only",
                sqlite3.SQLITE_BUSY: "another program has locked the file. Close it and try again",
                sqlite3.SQLITE_IOERR: "the disk reported an error, and may be full",
            }
            if cause := causes.get(getattr(error, "sqlite_errorcode", 0) & 0xFF):
                raise Unwritable(f"Nothing was changed in {self.path}: {cause}.") from None
            # For text that is not UTF-8, the message goes on to quote it, and it may be a secret.
            raise self.damaged(str(error).partition(" with text ")[0]) from None


def journal_of(path: Path) -> Path:
    """Where SQLite keeps what it needs to take back a half-written step."""
    return path.with_name(f"{path.name}-journal")


@contextmanager
def built_aside(path: Path, what: str, *, overwrite: bool = False) -> Iterator[Database]:
    """A new database, which takes the name `path` only once it is whole."""
    try:
        with aside(path, overwrite=overwrite) as draft:
            draft.touch(mode=0o600)
            database = Database(draft)
            database.path = path  # Errors should name the file that the user asked for.
            with closing(database):
                yield database
            # SQLite would play an earlier file's journal back into this one.
            if overwrite or not path.exists():
                journal_of(path.resolve()).unlink(missing_ok=True)
    except OSError as error:
        if isinstance(error, FileExistsError) and os.path.lexists(path):
            raise SaveError(f"{path} already exists, and {what} never overwrites a file.") from None
        raise Unwritable(f"{path} cannot be created: {error.strerror}.") from None


def _recognise(path: Path) -> int:
    """Judge a file by its header before SQLite sees it, since SQLite may write to what it opens."""
    try:
        with FILE_ACCESS, path.open("rb") as file:
            header, size = file.read(100), file.seek(0, os.SEEK_END)
    except FileNotFoundError:
        raise LostSave(path, f"There is no save at {path}.") from None
    except OSError as error:
        raise Unwritable(f"{path} cannot be read: {error.strerror}.") from None
    version = int.from_bytes(header[60:64])
    is_ours = header.startswith(_MAGIC) and int.from_bytes(header[68:72]) == APPLICATION_ID and version
    # With a higher number at byte 18, SQLite would read the file and refuse every write.
    if not is_ours or header[18] > 2:
        problem = f"{path} is not a Companion save, or its start is damaged. It was left untouched."
        raise LostSave(path, problem)
    if version > FORMAT_VERSION:
        raise LostSave(
            path,
            f"{path} was saved by a newer Companion (format {version}; this one reads up to "
            f"{FORMAT_VERSION}), or its start is damaged. It was left untouched: upgrade to open it.",
        )
    return size


def is_save(path: Path) -> bool:
    """Whether a file is any SQLite database, and so not a table."""
    try:
        with FILE_ACCESS, path.open("rb") as file:
            return file.read(len(_MAGIC)) == _MAGIC
    except OSError:
        return False
