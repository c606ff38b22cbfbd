"""A whole and consistent copy of a save that may be in use."""

from contextlib import closing
from datetime import datetime
from pathlib import Path

from companion.saves.copies import SpareCopy, check
from companion.saves.database import Database, built_aside
from companion.saves.paths import unused_path


def backup(save: Path, target: Path | None = None, *, into_folder: bool = False) -> Path:
    """Copy a save between two steps, check the copy, and return its path. No file is overwritten.

    `target` is a new file or a folder, by default `backups` beside the save.
    """
    if target is None or into_folder or target.is_dir():
        stem = f"{save.stem} {datetime.now():%Y-%m-%d %H.%M.%S}"
        target = unused_path(target or save.parent / "backups", stem)
    with (
        closing(Database.open(save, check=False)) as source,
        built_aside(target, "a backup") as copy,
    ):
        source.copy_into(copy)
        copy.path, copy.keeper = save, SpareCopy(save)  # Damage found from here on is the save's own.
        check(copy)
    return target
