"""The spare copy of each save, which is kept in the data folder step by step.

A copy is itself a save. Apart from one row a save is only appended to, so each write sends the copy its new
rows. The copy is then given the save's time of modification. While the two times agree, nothing else has
touched either file. When they differ, both are read in full.

A copy that holds anything which its save lacks is never written over. It is set aside as an earlier copy.
"""

import json
import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import datetime
from functools import cache, cached_property, lru_cache
from pathlib import Path

from companion.core.errors import LostSave, SaveError
from companion.core.files import data_folder
from companion.core.writing import aside, locked, patiently, write_whole
from companion.saves.database import FILE_ACCESS, FORMAT_VERSION, Database, Unwritable, journal_of
from companion.saves.paths import SUFFIX, key_of, saves_folder, unused_path
from companion.saves.records import Records, Save, checksum
from companion.saves.store import Store

_LATEST = f"latest{SUFFIX}"
_ORIGIN = "origin.json"
#: Each write still reaches the disk whole, with fewer waits for it than the save's own.
_COPY_PRAGMAS = "PRAGMA synchronous = NORMAL; PRAGMA journal_mode = PERSIST"
#: With this, SQLite reads what is left of a file that has been cut short.
FORGIVING = "PRAGMA writable_schema = ON"
#: FAT keeps a file's time to two seconds.
_COARSEST_GRAIN = 2_000_000_000
_DAY = 24 * 60 * 60
#: For how long the copy outlasts a save that lay in the system's temporary folder.
_TEMPORARY_DAYS = 30
#: A file's time of modification and its size, or None if it is not there.
Stamp = tuple[int, int] | None


class Overwritten(LostSave):
    """A sound save that lacks steps which were played at its path. It waits for the GM to accept it."""


class SpareCopy:
    def __init__(self, save: Path) -> None:
        self._named, self.save = save, save.resolve()
        self.folder = _folder_for(self.save)
        self.path, self._origin = self.folder / _LATEST, self.folder / _ORIGIN
        self._verdict: tuple[tuple[Stamp, Stamp], LostSave | None] | None = None
        #: Whether a step in a save that has been overwritten says that the GM accepts it.
        self.step_accepts = False

    @cached_property
    def _copy(self) -> Database:
        return Database(self.path, _COPY_PRAGMAS)

    def close(self) -> None:
        self._copy.close()

    @property
    def since(self) -> float:
        """When a save was first seen at this path."""
        return float(_read_origin(self.folder).get("since", "inf"))

    def earlier(self) -> list[Path]:
        """The copies that were set aside."""
        return [path for path in self.folder.glob(f"*{SUFFIX}") if path != self.path]

    def trouble(self, *, daily: bool = False) -> LostSave | None:
        """What is wrong with the save, if anything. If nothing is, its copy is brought up to date.

        It costs next to nothing while neither file has been touched. A disk can also spoil a file without
        touching it, so with `daily` both are read in full if they have not been for a day.
        """
        if daily and (origin := stamp_of(self._origin)) and time.time() - origin[0] / 1e9 > _DAY:
            self.doubt()
        if self._in_step():
            return None
        if not self._verdict or self._verdict[0] != self._stamps():
            found = None
            try:
                with self.held():
                    self.review()
            except LostSave as error:
                found = error
            except (Unwritable, OSError):  # The next write says so.
                pass
            self._verdict = self._stamps(), found
        return self._verdict[1]

    def doubt(self) -> None:
        """Have both files read in full, by whichever page or command looks next."""
        if self._in_step():
            with suppress(OSError):
                status = self.path.stat()
                os.utime(self.path, ns=(status.st_atime_ns, status.st_mtime_ns - _COARSEST_GRAIN))

    @contextmanager
    def held(self) -> Iterator[None]:
        """Keep every other writer away from the save and its copy."""
        with FILE_ACCESS, locked(self.path):
            yield

    @contextmanager
    def following(self, database: Database) -> Iterator[None]:
        """Around a write, which is refused unless the copy holds every earlier one."""
        with ExitStack() as stack:
            try:
                stack.enter_context(self.held())
                is_followed = self._prepare(database)
            except OSError as error:
                raise self._unwritable(error.strerror or "another program has locked it") from None
            yield
            # The step is saved. If the copy cannot take it now, it must before the next.
            with suppress(OSError, SaveError):
                if is_followed:
                    self._append(database)
                else:
                    self.take_up()

    def _prepare(self, database: Database) -> bool:
        """Whether the coming write can be appended to the copy as it then is."""
        try:
            self.review()
        except Overwritten:  # Until a step has been made in the other game, restoring brings back the first.
            if not self.step_accepts:
                raise
            if database.version == FORMAT_VERSION:
                return False
            self.take_up()
        return database.version == FORMAT_VERSION  # After an upgrade, the old file is set aside.

    def take_up(self) -> None:
        """Follow the file that is now at the save's path, whatever was there before. Call it while `held`."""
        try:
            self.review()
        except Overwritten:
            self.keep_revocations()
            patiently(self.path.rename, self._dated(self.path))
            self.review()
        self.step_accepts = False

    def keep_revocations(self) -> None:
        """Going back to an earlier state of a game must not bring back a link that has been replaced."""
        with suppress(LostSave), closing(Database(self.save)) as save, closing(Database(self.path)) as copy:
            if save.version == copy.version == FORMAT_VERSION:
                with copy.transaction(), save.transaction(write=True):
                    Store(save).take_links_from(Store(copy))

    def keep_replaced(self) -> Path:
        """Keep the file at the save's path as it is, however damaged, among the earlier copies."""
        _copy(self.save, kept := self._dated(self.save))
        return kept

    def move_to(self, save: Path) -> None:
        """Go with a save that has been moved."""
        target = SpareCopy(save)
        if self.folder.is_dir() and not target.folder.exists():
            target.folder.parent.mkdir(parents=True, exist_ok=True)
            target._note_origin(self.folder, self.since)
            patiently(self.folder.rename, target.folder)

    def _dated(self, file: Path) -> Path:
        return unused_path(self.folder, f"{datetime.fromtimestamp(file.stat().st_mtime):%Y-%m-%d %H.%M.%S}")

    def _stamps(self) -> tuple[Stamp, Stamp]:
        return stamp_of(self.save), stamp_of(self.path)

    def _in_step(self) -> bool:
        save, copy = self._stamps()
        return bool(save and copy and save[0] == copy[0])

    def review(self) -> None:
        """Raise what is wrong with the save, or else bring its copy up to date. Call it while `held`."""
        if self._in_step():
            return
        with Database.reading(self._named) as database:
            check(database)
            if self.path.exists() and not fingerprints(self.path) <= fingerprints_in(database):
                problem = "has been overwritten by another game, or by an earlier state of this one"
                raise Overwritten(self._named, f"{self._named} {problem}. The game that was here is kept.")
            self._note_origin(self.folder, min(self.since, time.time()))
            journal_of(self.path).unlink(missing_ok=True)
            _copy(self.save, self.path)

    def _note_origin(self, folder: Path, since: float) -> None:
        """The note's own time says when both files were last read in full."""
        write_whole(folder / _ORIGIN, json.dumps({"save": str(self.save), "since": str(since)}))
        _sweep_temporary(copies_folder())

    def _append(self, database: Database) -> None:
        with database.transaction(), self._copy.transaction(write=True):
            source, target = Records(database), Records(self._copy)
            for row in (*source.after(target.save.last), source.save):
                target.put(row)
        # File times are coarse. Moved off their grain, this one cannot also be that of the next change.
        with suppress(OSError):
            status = self.save.stat()
            os.utime(self.save, ns=(status.st_atime_ns, status.st_mtime_ns - 1000))
        _give_time(self.save, self.path)
        self._copy.settle()

    def _unwritable(self, cause: str) -> Unwritable:
        return Unwritable(
            f"Nothing was changed in {self._named}: its spare copy cannot be kept in {copies_folder()} "
            f"({cause}). If that disk is full, make room. If it is read-only, set COMPANION_HOME to a "
            "folder that is not."
        )


def check(database: Database) -> None:
    """Read a whole save, and raise `LostSave` if it is damaged."""
    with database.transaction():
        database.check()
        if database.version == FORMAT_VERSION:
            Records(database).check_all()


def fingerprints(path: Path) -> set[tuple[int, int]]:
    """The id and the checksum of each row that can be read from a file, however damaged it is."""
    try:
        # Once SQLite has met damage it refuses to commit, even what only read.
        with closing(Database(path, FORGIVING)) as database, database.transaction(trial=True):
            return fingerprints_in(database)
    except LostSave:
        return set()


def fingerprints_in(database: Database) -> set[tuple[int, int]]:
    if database.version == 1:  # Its rows change, so only the very same file holds all that it does.
        return {(0, hash(tuple(database.sql.iterdump())))}
    return {(row.id, checksum(row)) for row in Records(database).sound() if not isinstance(row, Save)}


def stamp_of(path: Path) -> Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def copies_folder() -> Path:
    return data_folder() / "copies"


def orphans() -> list[SpareCopy]:
    """The copies of saves that have gone, wherever those lay."""
    root = copies_folder()
    saves = []
    for note in root.rglob(_ORIGIN):
        place = note.parent.relative_to(root)
        named = place if place.parts[0] == "saves" else _read_origin(note.parent).get("save")
        saves += [data_folder() / named] if named else []
    return [SpareCopy(save) for save in saves if not save.exists()]


def gone_from(folder: Path) -> list[Path]:
    """The saves that have gone from one of the data folder's own folders, and can be brought back."""
    names = (copy.parent.name for copy in _folder_for(folder.resolve()).glob(f"*{SUFFIX}/{_LATEST}"))
    return [path for name in names if not (path := folder / name).exists()]


def carries_on(save: Path, gone: Path) -> bool:
    """Whether a save is one that has gone, under another name: it has every row that that one had."""
    file, copy = save if save.exists() else SpareCopy(save).path, SpareCopy(gone).path
    return _holds(file, copy, SpareCopy(save).since, stamp_of(copy))


@lru_cache(maxsize=256)
def _holds(file: Path, copy: Path, *_versions: object) -> bool:
    """Rows are only ever added, so the answer stands for as long as the copy does."""
    return fingerprints(copy) <= fingerprints(file)


def _folder_for(save: Path) -> Path:
    """Copies of the data folder's own saves go by name alone, so that the whole folder can be moved."""
    if save.is_relative_to(saves := saves_folder()):
        return copies_folder() / "saves" / save.relative_to(saves)
    return copies_folder() / "elsewhere" / key_of(save)


def _read_origin(folder: Path) -> dict[str, str]:
    try:
        return dict(json.loads((folder / _ORIGIN).read_bytes()))
    except (OSError, ValueError):
        return {}


def _copy(source: Path, target: Path) -> None:
    with aside(target) as draft:
        draft.touch(mode=0o600)
        shutil.copyfile(source, draft)
        _give_time(source, draft)


def _give_time(source: Path, target: Path) -> None:
    status = source.stat()
    os.utime(target, ns=(status.st_atime_ns, status.st_mtime_ns))


@cache
def _sweep_temporary(root: Path) -> None:
    """Scripts and notebooks make saves in temporary folders, and their copies must not pile up for ever."""
    temporary = Path(tempfile.gettempdir()).resolve()
    for copy in (root / "elsewhere").glob(f"*/{_LATEST}"):
        if (stamp := stamp_of(copy)) and time.time() - stamp[0] / 1e9 > _TEMPORARY_DAYS * _DAY:
            save = Path(_read_origin(copy.parent).get("save", ""))
            if save.is_relative_to(temporary) and not save.exists():
                shutil.rmtree(copy.parent, ignore_errors=True)
