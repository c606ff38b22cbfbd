"""Which saves hold a link, found without opening each of them.

The index is only a cache of what the saves say. It is kept in the data folder for the next page's kernel.
"""

import hashlib
import json
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from companion.core.errors import CompanionError
from companion.core.writing import write_whole
from companion.saves import format_1
from companion.saves.copies import SpareCopy, carries_on, copies_folder, gone_from, stamp_of
from companion.saves.database import Database
from companion.saves.paths import SUFFIX, archive_folder, saves_folder
from companion.saves.store import Store

#: A folder's time changes with each step made in it, but not when a file in it is written over.
_TRUSTED_SECONDS = 2
#: Two changes this close together, in nanoseconds, may leave a folder with the same time.
_CLOCK_GRAIN = 20_000_000
#: Reading a few saves again is quicker than writing the index.
_WORTH_WRITING = 3


def links_in(path: Path) -> list[str]:
    with Database.reading(path) as database:
        tokens = format_1.tokens(database).values() if database.version == 1 else Store(database).links()
    return [token for token in tokens if token]


def readable_links(path: Path) -> set[str]:
    with suppress(CompanionError):
        return set(links_in(path))
    return set()


def holders(token: str) -> list[Path]:
    """The saves that hold a link, listed, put away or gone, in the order in which they were first seen."""
    found = _index(saves_folder(), archive_folder()).holders(token)
    if len(found) < 2:
        return found
    # A file manager gives a copy a longer name.
    return sorted(found, key=lambda path: (SpareCopy(path).since, len(path.name), path.name))


def lineage(token: str) -> list[Path]:
    """The names that the original has had. The last is the one that it has now, or had when it went."""
    names: list[Path] = []
    for path in holders(token):
        if not names or (not names[-1].exists() and carries_on(path, names[-1])):
            names.append(path)
    return names


def names_of(path: Path) -> list[Path]:
    """The names that this save has had in the data folder, if it is an original, and otherwise its own."""
    links = sorted(readable_links(path) or readable_links(SpareCopy(path).path))
    return next((names for names in map(lineage, links) if path in names), [path])


class _Index:
    def __init__(self, folders: Sequence[Path]) -> None:
        self._folders, self._file = folders, copies_folder() / "links.json"
        self._lock = threading.Lock()
        self._seen: object = None
        self._expires = 0.0
        self._holders: dict[str, list[str]] = {}
        #: For each save, its stamp and the digests of its links.
        self._saves: dict[str, tuple[str, list[str]]] = {}
        with suppress(OSError, ValueError, TypeError, AttributeError):
            stored = json.loads(self._file.read_bytes())
            self._saves = {path: (stamp, list(links)) for path, (stamp, links) in stored.items()}

    def holders(self, token: str) -> list[Path]:
        with self._lock:
            stamps = [stamp_of(folder) for folder in self._folders]
            if stamps != self._seen or time.monotonic() > self._expires:
                is_settled = all(time.time_ns() - stamp[0] > _CLOCK_GRAIN for stamp in stamps if stamp)
                self._seen = stamps if is_settled else None
                self._expires = time.monotonic() + _TRUSTED_SECONDS
                self._scan()
            return list(map(Path, self._holders.get(_digest(token), ())))

    def _scan(self) -> None:
        known, read = self._saves, 0
        self._saves, self._holders = {}, {}
        files = {path: path for folder in self._folders for path in folder.glob(f"*{SUFFIX}")}
        files |= {path: SpareCopy(path).path for folder in self._folders for path in gone_from(folder)}
        for path, file in files.items():
            stamp, entry = str(stamp_of(file)), known.get(str(path), ("", []))
            if entry[0] != stamp:
                # A save that cannot be read just now keeps the links that it had.
                with suppress(CompanionError):
                    entry, read = (stamp, list(map(_digest, links_in(file)))), read + 1
            self._saves[str(path)] = entry
            for digest in entry[1]:
                self._holders.setdefault(digest, []).append(str(path))
        if read >= _WORTH_WRITING:
            with suppress(OSError):
                write_whole(self._file, json.dumps(self._saves), private=True)


@cache
def _index(*folders: Path) -> _Index:
    return _Index(folders)


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()[:16]
