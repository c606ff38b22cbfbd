"""The saves in the user's data folder."""

import os
import re
import shutil
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from companion.core.errors import ChangedRules, CompanionError, LostSave, Refusal, SaveError
from companion.core.events import PUBLIC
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
    #: The last line of the public log.
    latest: str = ""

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
    return [path for path in copies.gone_from(saves_folder()) if path not in _lineage(path)[:-1]]


def _lineage(path: Path) -> list[Path]:
    """The names that this save has had in the data folder, if it is an original, and otherwise its own."""
    links = sorted(_links(path) or _links(SpareCopy(path).path))
    return next((names for names in map(link_index.lineage, links) if path in names), [path])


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
    links, found = _links(path) or _links(spare.path), [path, journal_of(path)]
    for copy in (spare, *(other for other in copies.orphans() if _was(other, path, links))):
        # Under a former name, another game may have been played before this one.
        files = [copy.path, *copy.earlier()]
        own = [file for file in files if copy is spare or not _links(file) or _links(file) & links]
        found += [*own, copy.folder if own == files else journal_of(copy.path)]
    return [each for each in {each.resolve(): each for each in found}.values() if each.exists()]


def _was(gone: SpareCopy, path: Path, links: set[str]) -> bool:
    """Whether a save that has gone is this one, and not one that goes on in the data folder."""
    if not links & _links(gone.path) or not copies.carries_on(path, gone.save):
        return False
    return _lineage(gone.save)[-1] in (gone.save, path.resolve())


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
                latest="".join(entry.text for entry in store.log(store.head(), PUBLIC, 1)),
            )
    except CompanionError as error:
        problem = error.problem if isinstance(error, LostSave) else str(error)
        return Summary(path, _modified(path), problem=problem)


def earlier(path: Path) -> list[Summary]:
    """The games that were at this path before, and can be read, newest first."""
    names = _lineage(path.resolve())
    files = [file for name in names[: names.index(path.resolve()) + 1] for file in SpareCopy(name).earlier()]
    return sorted((copy for copy in map(summary, files) if not copy.problem), key=lambda copy: -copy.modified)


def save_of(token: str) -> Path | None:
    """The save that a link belongs to. A copy of that save has the link too, and never answers to it."""
    for served in _served():
        if served.resolve().parent != saves_folder() and token in _links(served):
            return served
    names = link_index.lineage(token)
    return names[-1] if names and names[-1].parent == saves_folder() else None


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
        if path in link_index.holders(token) and path != link_index.lineage(token)[-1]:
            session.reissue(seat)
