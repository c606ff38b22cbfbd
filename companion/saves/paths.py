"""Where saves lie, and what they are called."""

import hashlib
import os
from collections.abc import Callable
from itertools import count
from pathlib import Path

from companion.core.files import data_folder

SUFFIX = ".companion"
#: The save named to `companion serve`, which may lie outside the data folder.
SAVE_VARIABLE = "COMPANION_SAVE"
#: Set for the notebooks of `companion lab`, whose screens start from the lab's own tables.
LAB_VARIABLE = "COMPANION_LAB"


def saves_folder() -> Path:
    """The folder whose saves the home screen lists."""
    return (data_folder() / "saves").resolve()


def archive_folder() -> Path:
    """Where the home screen puts a game away."""
    return saves_folder() / "archive"


def served() -> list[Path]:
    return [Path(os.environ[SAVE_VARIABLE])] if os.environ.get(SAVE_VARIABLE) else []


def key_of(save: Path) -> str:
    """A name for what the data folder keeps of the save at this resolved path."""
    return f"{save.stem[:40]} {hashlib.sha256(os.fsencode(os.path.normcase(save))).hexdigest()[:12]}"


def drafts_folder(save: Path | None = None) -> Path:
    """Where unsent input waits that is too large for a browser. A save's is apart, to be deleted with it."""
    return data_folder() / "drafts" / (key_of(save.resolve()) if save else "")


def unused_path(folder: Path, stem: str, is_reserved: Callable[[Path], bool] = lambda _: False) -> Path:
    paths = (folder / f"{stem}{f' {number}' if number > 1 else ''}{SUFFIX}" for number in count(1))
    return next(path for path in paths if not path.exists() and not is_reserved(path))
