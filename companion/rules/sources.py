"""One version of a game: its file, with the modules that it imports and the data that it reads beside it."""

import hashlib
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Self

from companion.core.errors import CompanionError
from companion.core.sheets import read_bytes
from companion.rules.faults import GameFileError, is_authors
from companion.rules.mentions import mentions_in

MAX_BYTES = 50_000_000
#: A smaller file is read each time, since two quick edits can leave it with one size and one time.
_ALWAYS_READ = 200_000


def digest_of(source: bytes) -> str:
    """The same for a file whose line endings have been changed on its way."""
    return hashlib.sha256(source.replace(b"\r\n", b"\n")).hexdigest()[:32]


@dataclass(frozen=True, eq=False)
class Sources:
    file: Path
    #: By their paths from the folder of `file`, which is among them.
    files: Mapping[str, bytes]

    @classmethod
    def gather(cls, file: Path, also: Iterable[str] = (), source: bytes | None = None) -> Self:
        """A game's file, what its code names, and `also` these. `source` stands in for the file's own."""
        folder = file.parent
        files = {file.name: read_bytes(file) if source is None else source}
        pending, room = (
            [*_named_by(file, files[file.name], folder), *(folder / name for name in also)],
            MAX_BYTES,
        )
        while pending:
            path = pending.pop()
            name = path.relative_to(folder).as_posix()
            if name not in files and (data := content(path)) is not None:
                if (room := room - len(data)) < 0:
                    raise too_large(file)
                files[name] = data
                pending += _named_by(path, data, folder) if path.suffix == ".py" else ()
        return cls(file, files)

    @cached_property
    def digest(self) -> str:
        """For a game that uses nothing else, it is that of its file."""
        others = {name: digest_of(data) for name, data in self.files.items()}
        own = others.pop(self.file.name)
        return digest_of(repr((own, sorted(others.items()))).encode()) if others else own

    def is_intact(self) -> bool:
        """Whether these files are still as they were."""
        return all(content(self.file.parent / name) == data for name, data in self.files.items())

    def is_at(self, file: Path) -> bool:
        """Whether the game in that file is this very version."""
        with suppress(CompanionError):
            found = self.gather(file, self.files.keys() - {self.file.name})
            return found.files == self.files or found.digest == self.digest
        return False


def too_large(file: Path) -> GameFileError:
    return GameFileError(f"the files that it names or reads come to over {MAX_BYTES // 10**6} MB.", str(file))


def content(path: Path) -> bytes | None:
    """What a file holds, up to just past the limit, or `None` if it cannot be read."""
    with suppress(OSError):
        if path.is_file():
            status = path.stat()
            return (
                path.read_bytes()
                if status.st_size < _ALWAYS_READ
                else _large(path, status.st_size, status.st_mtime_ns)
            )
    return None


@lru_cache(maxsize=8)
def _large(path: Path, size: int, modified: int) -> bytes:
    with path.open("rb") as file:
        return file.read(min(size, MAX_BYTES + 1))


def is_library(module: str) -> bool:
    """An installed module comes before its namesake beside a game, which may well be called `chess.py`."""
    with suppress(ValueError, ImportError):
        if module not in sys.stdlib_module_names:
            spec = find_spec(module)
            return bool(spec and spec.origin and not is_authors(spec.origin))
        return True
    return False


def _named_by(module: Path, source: bytes, folder: Path) -> Iterator[Path]:
    """Files that a module may use. A rule's branch that is seldom taken counts as much as any."""
    imports, texts = mentions_in(source)
    roots = list(dict.fromkeys([folder, module.parent]))
    with suppress(OSError):
        named = {text.split("/")[0] for text in texts}
        inner = {path.name for path in folder.iterdir() if path.name in named and path.is_dir()}
        roots += [folder / text for text in texts if text.split("/")[0] in inner and (folder / text).is_dir()]
    for level, parts in imports:
        if level:
            starts = [path for path in module.parents[level - 1 : level] if path.is_relative_to(folder)]
        elif parts[0] == folder.name and (folder / "__init__.py").exists():
            starts, parts = [folder], parts[1:]
        else:
            starts = [root for root in roots if _has_module(root / parts[0]) and not is_library(parts[0])]
        for start in starts:
            for depth in range(1, len(parts) + 1):
                stem = start.joinpath(*parts[:depth])
                yield from (stem.with_suffix(".py"), stem / "__init__.py")
    for text in texts:
        if re.search(r"\.[A-Za-z]\w{0,7}$", text):
            for root in roots:
                yield from _matching(root, text)


def _has_module(stem: Path) -> bool:
    return stem.with_suffix(".py").is_file() or stem.is_dir()


def _matching(root: Path, text: str) -> Iterator[Path]:
    """A name such as `deck.csv`, a pattern, or the end of a name that a rule puts together."""
    pattern = re.sub(r"(\{[^}]*\}|%\w)+|^(?=[._-][^/]*$)", "*", text)
    with suppress(OSError, ValueError):
        for path in root.glob(pattern) if "*" in pattern else [root / text]:
            if not path.name.startswith((".", "~")):
                yield path
