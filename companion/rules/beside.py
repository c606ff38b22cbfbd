"""Running a game's code with the modules and data of its own version.

Python keeps one module of each name, and never reads it again. Here several versions of a game may be in use
at once, so each runs its neighbours for itself: an import of one is rewritten as a call of its `Beside`,
and so is the name of a file that it opens.
"""

import ast
import linecache
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path, PurePosixPath
from types import CodeType, FrameType, ModuleType
from typing import Any

from companion.core.errors import Refusal
from companion.core.sheets import read_bytes
from companion.rules.cards import BESIDE
from companion.rules.faults import GAME_FILES, is_authors
from companion.rules.sources import Sources, content, digest_of, is_library

CALLS_RULES = True
#: The calls whose first argument names a file.
_READERS = re.compile(r"open|Path|read_(csv|table|json|excel)|loadtxt|genfromtxt")


class Beside:
    def __init__(self, sources: Sources, home: Path, origin: Path | None = None) -> None:
        #: `home` is where the game takes its file to be.
        self.sources, self.home = sources, home
        #: Pictures are no part of a version, so a kept copy finds them beside the file that it is a copy of.
        self.is_copy, self._origin = origin is not None, origin or home
        #: While a new version is loading: the files that it has read. After that it may read no others.
        self.read: set[str] | None = None
        #: Whether the game has used a file or a module that is neither a library's nor in its folder.
        self.has_strayed = False
        self._modules: dict[str, ModuleType] = {}
        self._is_listed = False
        _watch_reads()

    @contextmanager
    def listed(self) -> Iterator[None]:
        """In `sys.modules` only while they load: what cannot be imported is sent to workers whole."""
        was_listed, self._is_listed = self._is_listed, True
        try:
            yield
        finally:
            self._is_listed = was_listed
            for module in () if was_listed else self._modules.values():
                sys.modules.pop(module.__name__, None)

    def run(self, stem: str, name: str | None) -> tuple[ModuleType, CodeType]:
        """Run one of the files as a module. A package needs none."""
        module = self._modules[stem] = ModuleType(
            f"companion_game_{self.sources.digest}_{len(self._modules)}"
        )
        vars(module).update({"__file__": str(self.home.parent / (name or stem)), BESIDE: self})
        GAME_FILES.add(file := str(self.sources.file.parent / (name or stem)))
        linecache.checkcache(file)
        with self.listed():
            sys.modules[module.__name__] = module
            tree = ast.parse(self.sources.files[name] if name else b"", file)
            tree = _Rewriter(self, PurePosixPath(name or stem)).visit(tree)
            exec(code := compile(tree, file, "exec", dont_inherit=True), vars(module))
        return module, code

    def has(self, stem: str) -> bool:
        files = self.sources.files
        return any(
            name == f"{stem}.py" or name.startswith(f"{stem}/") for name in files if name.endswith(".py")
        )

    def module(self, stem: str) -> ModuleType:
        """What `import` gives, by its path without `.py`."""
        above, _, last = stem.rpartition("/")
        parent = self.module(above) if above else None
        if stem not in self._modules:
            if not self.has(stem):
                raise ModuleNotFoundError(f"No module named {stem.replace('/', '.')!r}")
            names = (name for name in (f"{stem}/__init__.py", f"{stem}.py") if name in self.sources.files)
            module, _ = self.run(stem, next(names, None))
            if parent:
                setattr(parent, last, module)
        return self._modules[stem]

    def member(self, stem: str, name: str) -> Any:
        """What `from ... import name` gives."""
        if not hasattr(module := self.module(stem), name) and self.has(f"{stem}/{name}"):
            return self.module(f"{stem}/{name}")
        if not hasattr(module, name):
            raise ImportError(f"cannot import name {name!r} from {stem.replace('/', '.')!r}")
        return getattr(module, name)

    def members(self, stem: str) -> dict[str, Any]:
        """What `from ... import *` gives."""
        names = vars(self.module(stem))
        public = names.get("__all__", [name for name in names if not name.startswith("_")])
        return {name: self.member(stem, name) for name in public}

    def place(self, file: object) -> object:
        """A plain name means the file beside the game, whichever folder the program was started in."""
        is_own = isinstance(file, str) and file.removeprefix("./") in self.sources.files
        return str(self.home.parent / str(file)) if is_own else file

    def sheet(self, file: Path) -> tuple[bytes, Path]:
        """What a sheet of cards holds in this version, and where its pictures are looked for."""
        path = self.home.parent / file
        name = path.relative_to(self.home.parent).as_posix() if path.is_relative_to(self.home.parent) else ""
        if name in self.sources.files:
            return self.sources.files[name], self._origin.parent / name
        if not path.is_file():
            raise Refusal(f"there is no file “{file}” beside the game’s.")
        self.notice(Path(os.path.abspath(path)))  # noqa: PTH100
        return read_bytes(path), path

    def notice(self, path: Path) -> None:
        """The game is about to read this file."""
        folder, files = self.home.parent, self.sources.files
        if path.is_relative_to(folder):
            name = path.relative_to(folder).as_posix()
        else:  # A kept copy may reach for the file that it is a copy of.
            name = next(
                (name for name in files if self.read is None and path.as_posix().endswith(f"/{name}")), ""
            )
        if not is_authors(str(path)) or not path.is_file():
            return
        if not name or "/." in f"/{name}":
            self.has_strayed = True
        elif self.read is not None:
            self.read.add(name)
        elif name not in files:
            raise Refusal(
                f"this reads {name}, which must be known beforehand. Write “{name}” in the game’s file."
            )
        elif (data := content(path) or b"") != files[name] and digest_of(data) != digest_of(files[name]):
            raise Refusal(
                f"this reads {name}, which has been edited since this version of the game was made."
            )


class _Rewriter(ast.NodeTransformer):
    def __init__(self, beside: Beside, file: PurePosixPath) -> None:
        self._beside, self._file = beside, file

    def _stem(self, module: str) -> str | None:
        """A neighbour may lie in a folder that the game puts on `sys.path`."""
        top = module.partition(".")[0]
        for folder in sorted({PurePosixPath(name).parent for name in self._beside.sources.files}):
            if self._beside.has(str(folder / top)) and not is_library(top):
                return str(folder / module.replace(".", "/"))
        self._beside.has_strayed |= not is_library(top)
        return None

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        called = getattr(node.func, "id", getattr(node.func, "attr", ""))
        if _READERS.fullmatch(called) and node.args and not isinstance(node.args[0], ast.Starred):
            (line,) = _in_place_of(node, [f"{BESIDE}.place(0)"])
            placed = next(part for part in ast.walk(line) if isinstance(part, ast.Call))
            placed.args, node.args[0] = [node.args[0]], placed
        return node

    def visit_Import(self, node: ast.Import) -> list[ast.stmt]:
        lines = []
        for alias in node.names:
            top = alias.name.partition(".")[0]
            if not (stem := self._stem(alias.name)):
                lines.append(f"import {ast.unparse(alias)}")
            elif alias.asname:
                lines.append(f"{alias.asname} = {BESIDE}.module({stem!r})")
            else:
                lines += [f"{BESIDE}.module({stem!r})", f"{top} = {BESIDE}.module({self._stem(top)!r})"]
        return _in_place_of(node, lines)

    def visit_ImportFrom(self, node: ast.ImportFrom) -> list[ast.stmt]:
        module, stem = node.module or "", None
        if not node.level:
            stem = self._stem(module)
        elif node.level < len(self._file.parents):
            stem = str(self._file.parents[node.level - 1] / module.replace(".", "/"))
        if not stem:
            return [node]
        if node.names[0].name == "*":
            return _in_place_of(node, [f"globals().update({BESIDE}.members({stem!r}))"])
        lines = [
            f"{each.asname or each.name} = {BESIDE}.member({stem!r}, {each.name!r})" for each in node.names
        ]
        return _in_place_of(node, lines)


def _in_place_of(old: ast.AST, lines: list[str]) -> list[ast.stmt]:
    tree = ast.parse("\n".join(lines))
    for node in ast.walk(tree):
        ast.copy_location(node, old)
    return tree.body


def _reader(frame: FrameType | None) -> Beside | None:
    """The game whose code is opening a file, unless Companion or an import does so on its behalf."""
    while frame and BESIDE not in frame.f_globals:
        module = str(frame.f_globals.get("__name__"))
        if module.startswith(("companion.", "importlib._")):
            return None
        frame = frame.f_back
    return frame.f_globals[BESIDE] if frame else None


@cache
def _watch_reads() -> None:
    def hook(event: str, details: tuple[Any, ...]) -> None:
        if event == "open":
            path, _, flags = details
            is_read = isinstance(path, str | Path) and not flags & (os.O_WRONLY | os.O_RDWR)
            if is_read and (beside := _reader(sys._getframe().f_back)):
                beside.notice(Path(os.path.abspath(path)))  # noqa: PTH100

    sys.addaudithook(hook)
