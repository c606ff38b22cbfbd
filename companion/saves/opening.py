"""Opening a save's file: in today's format, and with its spare copy following every write."""

from contextlib import closing
from pathlib import Path

from companion.core.errors import LostSave, SaveError
from companion.saves import format_1
from companion.saves.copies import Overwritten, SpareCopy
from companion.saves.database import Database, Unwritable


def open_save(path: Path, *, check: bool = True, read_only: bool = False) -> Database:
    """The file itself, or a copy in memory if it is of an older format and must stay as it is."""
    spare = SpareCopy(path)
    if not path.exists() and not spare.path.exists():
        raise SaveError(f"There is no save at {path}.")
    database = _followed(path, spare, check=check)
    trouble: LostSave | None = spare.trouble(daily=True) if check and not read_only else None
    if trouble and not isinstance(trouble, Overwritten):
        database.close()
        raise trouble
    # A backup may be put in a save's place on purpose. Pages that were open, and players, cannot know that.
    spare.step_accepts = bool(trouble)
    frozen = f"Nothing was changed in {path}: it was opened read-only." if read_only else ""
    if database.version == 1:
        with closing(database):
            if not frozen:
                try:
                    format_1.upgrade(database)
                    return _followed(path, SpareCopy(path), check=False)
                except Unwritable as error:
                    frozen = f"{error} It is in an older format, so open it afresh once that is mended."
            database = database.in_memory()
        format_1.upgrade(database)
    database.frozen = frozen
    return database


def _followed(path: Path, spare: SpareCopy, *, check: bool) -> Database:
    try:
        database = Database.open(path, check=check)
    except LostSave:
        spare.doubt()
        raise
    database.keeper = spare
    return database
