"""The saves in the user's data folder."""

import os
import re
import shutil
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cache
from itertools import count
from pathlib import Path

from companion.core.errors import ChangedRules, CompanionError, LostSave, Refusal, SaveError
from companion.saves import copies, format_1, link_index
from companion.saves.copies import SpareCopy
from companion.saves.database import Database, is_save, journal_of
from companion.saves.paths import SUFFIX, archive_folder, saves_folder, unused_path
from companion.saves.session import Session
from companion.saves.store import Store
from companion.saves.timeline import RULES_FILE

#: The save named to `companion serve`, which may lie outside the data folder.
SAVE_VARIABLE = "COMPANION_SAVE"
#: Set for the notebooks of `companion lab`, whose screens start from the lab's own tables.
LAB_VARIABLE = "COMPANION_LAB"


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

    @property
    def title(self) -> str:
        return self.given_title or self.path.stem


def new_path(title: str) -> Path:
    """An unused path in the data folder, named as near to `title` as file systems allow."""
    stem = " ".join(re.sub(r"[^\w'& -]+", " ", title).split())[:60].strip() or "Game"
    names = (saves_folder() / f"{stem}{f' {number}' if number > 1 else ''}{SUFFIX}" for number in count(1))
    # The name of a save that has gone is left free for it to come back to.
    return next(path for path in names if not path.exists() and not SpareCopy(path).path.exists())


def _served() -> list[Path]:
    return [Path(os.environ[SAVE_VARIABLE])] if os.environ.get(SAVE_VARIABLE) else []


def paths() -> list[Path]:
    """The served save, then those in the data folder from the most recently played."""
    found = sorted(saves_folder().glob(f"*{SUFFIX}"), key=_modified, reverse=True)
    return list(dict.fromkeys(_served() + found))


def gone() -> list[Path]:
    """The saves that have gone from the data folder and can be brought back. A renamed one has not gone."""
    return [path for path in copies.gone_from_saves() if not _lives_on(SpareCopy(path).path)]


def _lives_on(copy: Path) -> bool:
    holders = {holder for token in _links(copy) for holder in link_index.holders(token)}
    return any(_holds(holder, copy, copies.stamp_of(copy)) for holder in holders)


@cache
def _holds(save: Path, copy: Path, _stamp: copies.Stamp) -> bool:
    """A save is only appended to, so the answer stands for as long as the copy does."""
    return copies.fingerprints(copy) <= copies.fingerprints(save)


def archive(path: Path) -> None:
    """Take a save off the home screen by moving it aside. Moving it back restores it."""
    folder, spare = path.parent / archive_folder().name, SpareCopy(path)
    try:
        folder.mkdir(exist_ok=True)
        with spare.held():
            moved = path.rename(unused_path(folder, path.stem))
        spare.move_to(moved)
    except OSError as error:
        raise SaveError(f"{path} cannot be moved to {folder}: {error.strerror}.") from None


def belongings(path: Path) -> list[Path]:
    """All that deleting a game for good takes: its save, its copies, and those under its former names."""
    spare = SpareCopy(path)
    if not (spare.path.exists() or is_save(path) or (path.suffix == SUFFIX and path.is_file())):
        raise SaveError(f"There is no save at {path}, and no copy is kept of one that was there.")
    links = _links(path) or _links(spare.path)
    former = [other.folder for other in copies.orphans() if links & _links(other.path)]
    return [each for each in dict.fromkeys([path, journal_of(path), spare.folder, *former]) if each.exists()]


def delete_for_good(path: Path) -> list[Path]:
    doomed = belongings(path)
    try:
        for each in doomed:
            if each.is_dir():
                shutil.rmtree(each)
            else:
                each.unlink()
    except OSError as error:
        raise SaveError(f"{error.filename} cannot be deleted: {error.strerror}.") from None
    return doomed


def _links(path: Path) -> set[str]:
    with suppress(CompanionError):
        return set(link_index.links_in(path))
    return set()


def _modified(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return 0


def summary(path: Path) -> Summary:
    """Read without loading the game or upgrading the format."""
    try:
        with closing(Database.open(path, check=False)) as database, database.transaction():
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
            )
    except CompanionError as error:
        problem = error.problem if isinstance(error, LostSave) else str(error)
        return Summary(path, _modified(path), problem=problem)


def earlier(path: Path) -> list[Summary]:
    """The games that were at this path before, and can be read, newest first."""
    return [copy for copy in map(summary, SpareCopy(path).earlier()) if not copy.problem]


def save_of(token: str) -> Path | None:
    """The save that a link belongs to. A copy of that save has the link too, and never answers to it."""
    for served in _served():
        if served.resolve().parent != saves_folder().resolve() and token in _links(served):
            return served
    original = next(iter(link_index.holders(token)), None)
    return original if original and original.parent == saves_folder() else None


def seat_of(token: str) -> str | None:
    """The seat that a link opens, read from its save alone, so that no game's code is run."""
    if not (path := save_of(token)):
        return None
    with closing(Database.open(path, check=False)) as database, database.transaction():
        tokens = format_1.tokens(database) if database.version == 1 else Store(database).tokens()
    return next((seat for seat, known in tokens.items() if known == token), None)


def open_seat(token: str) -> tuple[Session, str] | None:
    """The game and the seat that a link's token stands for, if any."""
    if not (path := save_of(token)):
        return None
    try:
        session = Session(path, check=False)
    except ChangedRules:
        raise Refusal(
            "The game’s rules have changed. Reload once the GM has taken up the game again."
        ) from None
    except SaveError:  # Its cause names a path on the GM's computer.
        raise Refusal("The game cannot be read just now. Please tell the GM.") from None
    if seat := session.seat_of(token):
        return session, seat
    session.close()
    return None


def give_own_links(session: Session) -> None:
    """A copy of a save that is played beside its original is another game, and gets links of its own."""
    path = session.path.resolve()
    for seat, token in session.tokens().items():
        if path in (holder.resolve() for holder in link_index.holders(token)[1:]):
            session.reissue(seat)
