"""Where saves lie, and what they are called."""

from itertools import count
from pathlib import Path

from companion.core.files import data_folder

SUFFIX = ".companion"


def saves_folder() -> Path:
    """The folder whose saves the home screen lists."""
    return (data_folder() / "saves").resolve()


def archive_folder() -> Path:
    """Where the home screen puts a game away."""
    return saves_folder() / "archive"


def unused_path(folder: Path, stem: str) -> Path:
    names = (f"{stem}{f' {number}' if number > 1 else ''}{SUFFIX}" for number in count(1))
    return next(path for name in names if not (path := folder / name).exists())
