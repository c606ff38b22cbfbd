"""Running a game's file. Only the catalog calls this, and only for a file that its user has chosen."""

import random
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from companion.core.errors import Refusal
from companion.core.game import AnyGame
from companion.rules import stray_luck
from companion.rules.base import Rules
from companion.rules.beside import Beside
from companion.rules.blueprint import Blueprint
from companion.rules.cards import BESIDE
from companion.rules.faults import GameFileError, blamed, is_authors, start_watchdog
from companion.rules.game import OneFileGame
from companion.rules.packed_rules import PackedRules
from companion.rules.sources import Sources

#: The latest version that was run from each file.
_latest: dict[tuple[Path, bool], OneFileGame] = {}


def load_file(path: Path, *, shipped: bool = False) -> OneFileGame:
    """The game as its files now are. It is run again only if one of them has changed."""
    if not path.is_file():
        raise Refusal(f"There is no game file {path}.")
    file = path.resolve()
    game = _latest.get((file, shipped))
    if not (game and game.version.sources and game.version.sources.is_at(file)) or has_strayed(game):
        game = _latest[file, shipped] = load_new(Sources.gather(file), shipped=shipped)
    return game


def has_strayed(game: AnyGame) -> bool:
    """Whether a game has used anything that its digest does not cover. Nothing of it may then be reused."""
    packed = game.capability(PackedRules)
    return bool(packed and (beside := packed.blueprint.names.get(BESIDE)) and beside.has_strayed)


def load_new(sources: Sources, *, shipped: bool = False) -> OneFileGame:
    """Run a version for the first time. Whatever else it reads as it loads becomes part of it."""
    file, before = sources.file, set(sys.modules)
    beside = Beside(sources, file)
    beside.read = read = set[str]()
    try:
        game = _run(beside)
    finally:
        beside.read = None
        read.update(_take_back(sys.modules.keys() - before, file.parent))
    if not read <= sources.files.keys():
        beside.sources = Sources.gather(file, read, sources.files[file.name])
    game.version.sources, game.version.digest = beside.sources, "" if shipped else beside.sources.digest
    return game


def load_kept(sources: Sources, home: Path, origin: Path) -> OneFileGame:
    """Run a kept copy of the file `origin`, which takes its file to be `home`."""
    game = _run(Beside(sources, home, origin))
    game.version.sources, game.version.digest = sources, sources.digest
    return game


def _run(beside: Beside) -> OneFileGame:
    file, luck = beside.sources.file, random.getstate()
    start_watchdog()
    try:
        with beside.listed():
            module, code = beside.run(file.stem, file.name)
            if random.getstate() != luck:
                stray_luck.refuse_in_code(code, vars(module), loading=True)
            game = OneFileGame(Blueprint(rules_in(vars(module), str(file))), file.stem, "")
            # Types that are written as text can be looked up only now. Solving needs no codec.
            with suppress(GameFileError):
                _ = game.packed.codec
    except (Exception, SystemExit) as error:
        fault = blamed(error)
        raise fault if getattr(fault, "file", "") else GameFileError(str(fault), str(file)) from None
    return game


def _take_back(modules: Iterable[str], folder: Path) -> list[str]:
    """Neighbours that the game got from `importlib`, which would otherwise never read them again."""
    names = []
    for module in modules:
        file = Path(getattr(sys.modules.get(module), "__dict__", {}).get("__file__") or "")
        if file.suffix == ".py" and file.is_relative_to(folder) and is_authors(str(file)):
            names.append(file.relative_to(folder).as_posix())
            del sys.modules[module]
    return names


def rules_in(names: Mapping[str, Any], file: str) -> type[Rules]:
    """The one game of a file. A class that another extends is only its base."""
    found = [item for item in names.values() if isinstance(item, type) and issubclass(item, Rules)]
    games = list(
        dict.fromkeys(a for a in found if a is not Rules and not any(a in b.__mro__[1:] for b in found))
    )
    if not games:
        raise GameFileError("there is no game in it. Write one as “class Pig(Rules, players=2):”.", file)
    if len(games) > 1:
        titles = " and ".join(game.__name__ for game in games)
        raise GameFileError(f"it holds {titles}, but a file holds one game.", file)
    return games[0]


@lru_cache(maxsize=64)
def load_class(rules: type[Rules], name: str = "", digest: str | None = None) -> OneFileGame:
    return OneFileGame(Blueprint(rules), name, digest)
