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
#: Its path from the top, with slashes, and how to read it.
File = tuple[str, Callable[[], bytes]]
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


def _within_limits(files: Iterable[tuple[File, int]], name: str) -> list[File]:
    kept, total = [], 0
    for file, size in files:
        kept.append(file)
        if (total := total + size) > MAX_FOLDER_BYTES or len(kept) > MAX_FILES:
            limit = f"{MAX_FILES:,} files and {MAX_FOLDER_BYTES // 10**6} MB"
            raise TableError(f"this holds more than the limit of {limit} of notes and tables", file=name)
    return sorted(kept, key=lambda file: (file[0].count("/"), file[0].casefold()))


def in_folder(folder: Path) -> list[File]:
    def files() -> Iterable[tuple[File, int]]:
        for place, folders, names in os.walk(folder):
            folders[:] = [name for name in folders if not _is_hidden(name)]
            for path in (Path(place, name) for name in names):
                if _is_wanted(path.name) and path.is_file():
                    yield (
                        (path.relative_to(folder).as_posix(), partial(read_bytes, path)),
                        path.stat().st_size,
                    )

    return _within_limits(files(), str(folder))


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


def in_zip(data: bytes, name: str) -> list[File]:
    archive = zipfile.ZipFile(io.BytesIO(data))

    def read(item: zipfile.ZipInfo) -> bytes:
        check_size(item.filename, item.file_size)
        # Other methods can swell a few bytes into gigabytes before any size is checked.
        if item.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise TableError("it is packed in an unusual way; zip it again", file=item.filename)
        try:
            with archive.open(item) as file:
                return file.read(item.file_size + 1)
        except Exception:
            raise TableError("it is damaged, or has a password", file=item.filename) from None

    paths = ((item.filename.replace("\\", "/"), item) for item in archive.infolist())
    return _within_limits(
        (((path, partial(read, item)), item.file_size) for path, item in paths if _is_wanted(path)), name
    )
