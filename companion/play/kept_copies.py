"""The data folder's `named-games`: which files this user has named, and each version that a save goes by."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from companion.core.files import data_folder
from companion.core.writing import write_whole
from companion.rules.sources import Sources, content, digest_of

_CONTENTS = ".contents.json"


class Kept(NamedTuple):
    sources: Sources
    #: The file that it was copied from, if that is known.
    origin: Path | None


def _folder() -> Path:
    return data_folder() / "named-games"


def is_copy(file: Path) -> bool:
    return file.is_relative_to(_folder().resolve())


def keep(sources: Sources, digest: str) -> None:
    """Copy a version under the digest that a save knows it by. This also mends a copy that is damaged."""
    origin = "" if is_copy(sources.file) else str(sources.file)
    if not origin and find(digest):
        return
    contents = {"digest": sources.digest, "files": list(sources.files), "origin": origin}
    # The list comes last, and without it the other files count for nothing.
    for name, data in {**sources.files, _CONTENTS: json.dumps(contents).encode()}.items():
        if content(path := _folder() / digest / name) != data:
            write_whole(path, data)
    if origin:  # A note for each file, so that two programs never write different things to one.
        write_whole(_folder() / f"{place_of(sources.file)}.json", json.dumps(origin))


def place_of(file: Path) -> str:
    """What a save holds in place of its game's path. Two folders may hold the very same version."""
    return digest_of(bytes(file))


def find(digest: str) -> Kept | None:
    """The copy of a version, if it is whole."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        folder = _version_folder(digest)
        contents = json.loads((folder / _CONTENTS).read_bytes())
        files = {name: (folder / name).read_bytes() for name in contents["files"]}
        if (sources := Sources(folder / contents["files"][0], files)).digest == contents["digest"]:
            return Kept(sources, Path(contents["origin"]) if contents["origin"] else None)
    return None


def lone_files(digest: str) -> list[Path]:
    """Earlier releases kept a game's own file and no more."""
    with suppress(ValueError):
        return sorted(_version_folder(digest).glob("*.py"))
    return []


def _version_folder(digest: str) -> Path:
    if not re.fullmatch(r"[0-9a-f]{32}", digest):  # It comes from a save, which may be anyone's.
        raise ValueError(digest)
    return (_folder() / digest).resolve()


def named_files() -> Iterator[Path]:
    """The latest first."""
    for note in sorted(_folder().glob("*.json"), key=lambda path: -path.stat().st_mtime):
        with suppress(OSError, ValueError, TypeError):
            if not is_copy(file := Path(json.loads(note.read_bytes()))):
                yield file
