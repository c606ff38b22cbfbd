"""The saves in the user's data folder."""

import re
from dataclasses import dataclass
from pathlib import Path

from companion.core.errors import CompanionError, LostSave, SaveError
from companion.core.events import PUBLIC
from companion.core.writing import patiently
from companion.saves import copies, format_1
from companion.saves.copies import SpareCopy
from companion.saves.database import Database
from companion.saves.link_index import names_of
from companion.saves.paths import SUFFIX, archive_folder, saves_folder, served, unused_path
from companion.saves.store import Store
from companion.saves.timeline import RULES_FILE


@dataclass(frozen=True)
class Summary:
    path: Path
    modified: float
    game: str = ""
    status: str = ""
    #: Why the file cannot be opened, if it cannot.
    problem: str = ""
    given_title: str = ""
    one_file: bool = False
    #: The last line of the public log.
    latest: str = ""

    @property
    def title(self) -> str:
        return self.given_title or self.path.stem


def new_path(title: str) -> Path:
    """An unused path in the data folder, named as near to `title` as file systems allow."""
    stem = " ".join(re.sub(r"[^\w'& -]+", " ", title).split())[:60].strip() or "Game"
    # The name of a save that has gone is left free for it to come back to.
    return unused_path(saves_folder(), stem, lambda path: SpareCopy(path).path.exists())


def paths() -> list[Path]:
    """The served save, then those in the data folder from the most recently played."""
    found = sorted(saves_folder().glob(f"*{SUFFIX}"), key=_modified, reverse=True)
    return list(dict.fromkeys(served() + found))


def gone() -> list[Path]:
    """The saves that have gone from the data folder and can be brought back. A renamed one has not gone."""
    return [path for path in copies.gone_from(saves_folder()) if path not in names_of(path)[:-1]]


def archive(path: Path) -> None:
    """Take a save off the home screen by moving it aside. Moving it back restores it."""
    folder, spare = path.parent / archive_folder().name, SpareCopy(path)
    try:
        folder.mkdir(exist_ok=True)
        with spare.held():
            moved = patiently(path.rename, unused_path(folder, path.stem))
        spare.move_to(moved)
    except OSError as error:
        raise SaveError(f"{path} cannot be moved to {folder}: {error.strerror}.") from None


def _modified(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return 0


def summary(path: Path) -> Summary:
    """Read without loading the game or upgrading the format."""
    try:
        with Database.reading(path) as database:
            if database.version == 1:
                return Summary(path, _modified(path), *format_1.summary(database))
            store = Store(database)
            game, title = store.records.save.game, store.extra("title") or ""
            return Summary(
                path,
                _modified(path),
                game,
                store.head().status,
                given_title=title,
                one_file=store.extra(RULES_FILE) is not None,
                latest="".join(entry.text for entry in store.log(store.head(), PUBLIC, 1)),
            )
    except CompanionError as error:
        problem = error.problem if isinstance(error, LostSave) else str(error)
        return Summary(path, _modified(path), problem=problem)


def earlier(path: Path) -> list[Summary]:
    """The games that were at this path before, and can be read, newest first."""
    names = names_of(path.resolve())
    files = [file for name in names[: names.index(path.resolve()) + 1] for file in SpareCopy(name).earlier()]
    return sorted((copy for copy in map(summary, files) if not copy.problem), key=lambda copy: -copy.modified)
