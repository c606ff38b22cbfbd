"""Bringing back a save that is damaged, overwritten or gone."""

from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path

from companion.core.errors import LostSave, SaveError
from companion.core.writing import patiently
from companion.saves.copies import FORGIVING, SpareCopy, check, fingerprints
from companion.saves.database import Database, built_aside
from companion.saves.records import AnyRow, Records, Save
from companion.saves.salvage import salvage
from companion.saves.store import Store


@dataclass(frozen=True)
class Restored:
    #: False if the save was sound, and was left as it is.
    changed: bool
    #: Where the file that was replaced is kept, if there was one.
    kept: Path | None = None
    #: What could not be brought back, in sentences.
    lost: list[str] = field(default_factory=list)


def restore(save: Path, source: Path | None = None) -> Restored:
    """Rebuild a save from its spare copy and from what is left of it, or else put `source` in its place."""
    spare = SpareCopy(save)
    if not (source or save.exists() or spare.path.exists()):
        raise SaveError(f"There is no save at {save}, and no copy is kept of one that was there.")
    try:
        with spare.held():
            is_sound = _is_sound(spare)
            if is_sound and not source:
                return Restored(False)
            with built_aside(save, "restoring", overwrite=True) as database:
                lost = _fill(database, spare, source)
                kept = spare.keep_replaced() if save.exists() else None
            if is_sound:  # What was just kept is the same as the spare copy.
                spare.keep_revocations()
                patiently(spare.path.unlink)
            spare.take_up()
    except OSError as error:
        cause = error.strerror or "another program has locked it"
        raise SaveError(f"{save} could not be restored: {cause}. Nothing is lost by trying again.") from None
    return Restored(True, kept, lost)


def accept(save: Path) -> None:
    """Go on with the file that has overwritten a save. The game that was there becomes an earlier copy."""
    try:
        with (spare := SpareCopy(save)).held():
            spare.take_up()
    except OSError as error:
        raise SaveError(f"The spare copy of {save} cannot be written: {error.strerror}.") from None


def _is_sound(spare: SpareCopy) -> bool:
    spare.doubt()
    try:
        spare.review()
    except LostSave:
        return False
    return True


def _fill(database: Database, spare: SpareCopy, source: Path | None) -> list[str]:
    if source is None and _format_of(spare.path) != 1:
        return _merge(database, [spare.path, spare.save])
    try:
        with closing(Database.open(source or spare.path, check=False)) as whole:
            check(whole)
            whole.copy_into(database)
    except LostSave as error:
        raise SaveError(f"Nothing was changed in {database.path}. {error.problem}") from None
    return []


def _format_of(path: Path) -> int | None:
    with suppress(LostSave), Database.reading(path) as database:
        return database.version
    return None


def _merge(database: Database, files: list[Path]) -> list[str]:
    """Each row comes from the first file in which it is sound. A file of another history is passed over."""
    first, second = (dict(fingerprints(file)) for file in files)
    if any(first.get(id, checksum) != checksum for id, checksum in second.items()):
        files, second = files[:1], {}
    ids = first.keys() | second.keys()
    heads = sorted((row for row in _rows(files) if isinstance(row, Save)), key=lambda head: -head.last)
    if not heads:
        raise SaveError(f"{database.path} cannot be restored: too little is left of it, and of its copy.")
    head = next((head for head in heads if ids.issuperset(range(2, head.last + 1))), heads[0])
    missing = set(range(2, head.last + 1))
    with database.transaction(write=True):
        database.begin_format()
        store = Store(database)
        store.records.create()
        store.records.put(head)
        for row in _rows(files):
            if row.id in missing:
                store.records.put(row)
                missing.remove(row.id)
        lost = salvage(store, missing) if missing else []
    check(database)
    is_behind = head != heads[0] or max(ids, default=0) > head.last
    return ["The last step was lost.", *lost] if is_behind else lost


def _rows(files: list[Path]) -> Iterator[AnyRow]:
    for file in files:
        with suppress(LostSave), closing(Database(file, FORGIVING)) as database, database.transaction():
            yield from Records(database).sound()
