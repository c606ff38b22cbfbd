"""The files that may hold tables in a folder or a zip, such as a vault. A zip is never unpacked to disk."""

import io
import os
import zipfile
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path, PurePosixPath

from companion.core.errors import TableError
from companion.core.sheets import check_size, read_bytes
from companion.dice.limits import MAX_FILES, MAX_FOLDER_BYTES

SUFFIXES = (".csv", ".tsv", ".xlsx", ".md", ".markdown", ".txt", ".json", ".db", ".yaml", ".yml")
#: Its path from the top, with slashes, its size, and how to read it.
File = tuple[str, int, Callable[[], bytes]]
_ABOUT = ("license", "licence", "copying", "changelog", "package", "package-lock", "manifest")


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~", "__MACOSX", "node_modules"))


def _is_wanted(path: str) -> bool:
    file = PurePosixPath(path)
    return (
        file.suffix.lower() in SUFFIXES
        and file.stem.lower() not in _ABOUT
        and not any(map(_is_hidden, file.parts))
    )


def _within_limits(files: Iterable[File]) -> list[File]:
    kept, total = [], 0
    for file in files:
        kept.append(file)
        if (total := total + file[1]) > MAX_FOLDER_BYTES or len(kept) > MAX_FILES:
            limit = f"{MAX_FILES:,} files and {MAX_FOLDER_BYTES // 10**6} MB"
            raise TableError(f"this holds more than the limit of {limit} of notes and tables")
    return sorted(kept, key=lambda file: (file[0].count("/"), file[0].casefold()))


def in_folder(folder: Path) -> list[File]:
    def files() -> Iterable[File]:
        for place, folders, names in os.walk(folder):
            folders[:] = [name for name in folders if not _is_hidden(name)]
            for path in (Path(place, name) for name in names):
                if _is_wanted(path.name) and path.is_file():
                    yield path.relative_to(folder).as_posix(), path.stat().st_size, partial(read_bytes, path)

    return _within_limits(files())


def is_zip(data: bytes) -> bool:
    """A workbook is a zip too, but it is one file."""
    if not data.startswith(b"PK"):
        return False
    try:
        return {"[Content_Types].xml", "mimetype"}.isdisjoint(zipfile.ZipFile(io.BytesIO(data)).namelist())
    except Exception:  # zipfile lets through many kinds of error on a damaged file.
        return False


def unpacked_size(data: bytes) -> int:
    try:
        return sum(item.file_size for item in zipfile.ZipFile(io.BytesIO(data)).infolist())
    except Exception:  # Whoever goes on to read it will say what is wrong.
        return 0


def in_zip(data: bytes) -> list[File]:
    archive = zipfile.ZipFile(io.BytesIO(data))

    def read(item: zipfile.ZipInfo) -> bytes:
        check_size(item.filename, item.file_size)
        # Other methods can swell a few bytes into gigabytes before any size is checked.
        if item.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise TableError("it is packed in an unusual way; zip it again")
        try:
            with archive.open(item) as file:
                return file.read(item.file_size + 1)
        except Exception:
            raise TableError("it is damaged, or has a password") from None

    paths = ((item.filename.replace("\\", "/"), item) for item in archive.infolist())
    files = ((path, item.file_size, partial(read, item)) for path, item in paths if _is_wanted(path))
    return _within_limits(files)
