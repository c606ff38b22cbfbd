"""Writing a file or a folder whole or not at all. Every file that Companion makes goes through here.

A failure is an `OSError`, which the caller explains in the user's terms.
"""

import errno
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

_WORKSHOP = ".new-"
_LOCK_SECONDS = 20
_IN_USE_SECONDS = 2 if os.name == "nt" else 0
T = TypeVar("T")


def write_whole(path: Path, content: str | bytes, *, overwrite: bool = True, private: bool = False) -> None:
    """Text is written as UTF-8, with its line ends as they are. Only its owner can read a `private` file."""
    with aside(path, overwrite=overwrite) as draft:
        draft.touch(mode=0o600 if private else 0o666)
        draft.write_bytes(content.encode() if isinstance(content, str) else content)


@contextmanager
def aside(path: Path, *, overwrite: bool = True) -> Iterator[Path]:
    """A place at which to make a file or a folder, which takes the name `path` once the block has ended.

    Without `overwrite`, a name that is taken raises `FileExistsError`. A folder replaces only an empty one.
    """
    if not overwrite:
        _refuse_taken(path)
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    _sweep(path.parent)
    with tempfile.TemporaryDirectory(prefix=f"{_WORKSHOP}{os.getpid()}-", dir=path.parent) as workshop:
        draft = Path(workshop, path.name)
        yield draft
        _flush(draft)
        if draft.is_dir():
            if path.is_dir():
                path.rmdir()
            patiently(draft.rename, path)
        elif overwrite:
            patiently(draft.replace, path)
        else:
            _link(draft, path)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Hold this around reading a file, changing it and writing it back, so that two writers lose nothing."""
    from filelock import FileLock

    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_name(f".{path.name}.lock"), timeout=_LOCK_SECONDS):
        yield


def patiently(change: Callable[..., T], *paths: Path) -> T:
    """Move, replace or delete. Windows refuses to while a page or a virus scanner is reading the file."""
    deadline = time.monotonic() + _IN_USE_SECONDS
    while time.monotonic() < deadline:
        with suppress(PermissionError):
            return change(*paths)
        time.sleep(0.01)
    return change(*paths)


def _refuse_taken(path: Path) -> None:
    if os.path.lexists(path):
        raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), str(path))


def _link(draft: Path, path: Path) -> None:
    """Unlike a rename, a link fails if the name was taken meanwhile."""
    try:
        os.link(draft, path)
    except OSError:  # The name is taken, or this file system has no links.
        _refuse_taken(path)
        draft.rename(path)


def _flush(draft: Path) -> None:
    """Otherwise a power cut could leave the new name on contents that never reached the disk."""
    for path in (draft, *draft.rglob("*")):
        if path.is_file():
            with path.open("rb+") as file:
                os.fsync(file.fileno())
                if sys.platform == "darwin":  # There, that leaves it in the drive's cache.
                    import fcntl

                    with suppress(OSError):  # Not every file system can do more.
                        fcntl.fcntl(file, fcntl.F_FULLFSYNC)


def _sweep(folder: Path) -> None:
    """Clear away what killed processes left half made."""
    for workshop in folder.glob(f"{_WORKSHOP}*-*"):
        from psutil import pid_exists

        owner = workshop.name.split("-")[1]
        if owner.isdecimal() and not pid_exists(int(owner)):
            shutil.rmtree(workshop, ignore_errors=True)
