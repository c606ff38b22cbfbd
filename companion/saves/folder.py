"""Small values that are kept in the user's data folder between runs."""

from collections.abc import Iterator
from contextlib import contextmanager

from companion.core.errors import SaveError
from companion.core.files import data_folder
from companion.core.writing import locked, write_whole


def recall(name: str) -> str:
    """A small value kept between runs, or nothing."""
    try:
        return (data_folder() / name).read_text(encoding="utf-8").strip()
    except (OSError, ValueError):
        return ""


def remember(name: str, value: str) -> None:
    if recall(name) != value:
        with _explained():
            write_whole(data_folder() / name, value, private=True)


@contextmanager
def changing(name: str) -> Iterator[str]:
    """A value that no other process changes during the block, in which to `remember` the next."""
    with _explained(), locked(data_folder() / name):
        yield recall(name)


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SaveError(
            f"The data folder {data_folder()} cannot be written: {error.strerror or error}. "
            "Set COMPANION_HOME to a folder that can."
        ) from None
