"""A limit on the work of reading marked-up text, which can cost a hundred times as much as plain text.

Work is counted and not timed, so the same file gets the same answer on every computer.
"""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from companion.core.errors import TableError
from companion.dice.limits import MAX_READING_WORK

#: What a file that has been read gives back for each byte of it once compressed. That is more than ordinary
#: notes take, whereas the same marks over and over compress to almost nothing.
_REFUND = 40
LINE_WORK = 40
_left: ContextVar[int | None] = ContextVar("work left", default=None)


class _TooDense(Exception):
    """No `TableError`, which would leave out one table and go on to the next."""


@contextmanager
def limited() -> Iterator[None]:
    """Limit the reading of a file or a folder."""
    opened = _left.set(MAX_READING_WORK)
    try:
        yield
    except _TooDense as fault:
        place = f"“{fault.args[0]}” has" if fault.args else "there is"
        problem = f"{place} more than the limit of markup, links and dice to work through; split it"
        raise TableError(problem) from None
    finally:
        _left.reset(opened)


@contextmanager
def share(path: str, data: bytes) -> Iterator[None]:
    """One file of a folder, which may hold any number of ordinary files but one's worth of dense text."""
    try:
        try:
            yield
        finally:
            spend(LINE_WORK * data.count(b"\n") - _REFUND * len(zlib.compress(data, 1)))
    except _TooDense:
        raise _TooDense(path) from None


def at_most(limit: int, what: str, count: int) -> None:
    if count > limit:
        raise TableError(f"there are more than the limit of {limit:,} {what}")


def spend(work: int) -> None:
    if (left := _left.get()) is not None:
        if work > left:
            raise _TooDense
        _left.set(min(MAX_READING_WORK, left - work))
