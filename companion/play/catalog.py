"""The list of games, and the one way that shared code reaches into them.

A game is a package with these modules. Each is imported only when it is needed.

| Module | Holds | |
|---|---|---|
| `game` | `GAME` | the rules, as a `companion.core.game.Game` |
| `screens.console` | `Console` | the GM's screen |
| `screens.board` | `Board` | a player's screen |
| `screens.dashboard` | `Dashboard` | optional: odds with sliders |
| `example` | `create(path)` | optional: a game in progress, for **Try the example** |
| `claims` | `claims(tables)` | optional: the rule text's numbers, checked |
| `simulate` | `BOTS`, `SIMULATOR` | optional: bots by name, and a `companion.analysis.simulator.Simulator` |
| `measures` | `measures(tables)` | optional: figures by name, for comparing and tuning |

A small game may do without the `screens` folder, and keep those three beside `game`.
A game in one file is found through `game_files` instead.
"""

import os
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import cast

from companion.core.errors import Refusal
from companion.core.game import AnyGame
from companion.core.names import find, fold

PACKAGES = {
    "gossip": "companion.games.gossip",
    "reign": "companion.games.reign",
    "brokers": "companion.games.brokers",
    "silvereye": "companion.games.silvereye",
    "freeplay": "companion.games.freeplay",
}
# A server's pages are processes of their own, which a line in a script or a notebook does not reach.
PACKAGES |= {
    path.split(".")[-1]: path for path in os.environ.get("COMPANION_PACKAGES", "").replace(",", " ").split()
}
_SCREENS = ("console", "board", "dashboard")


def game(name: object) -> AnyGame:
    """A game by its name, its `.py` file or its `Rules` class. A game that is given comes back as it is."""
    if isinstance(name, str) and fold(name) in map(fold, PACKAGES):
        found: AnyGame = module(name, "game").GAME
        if fold(found.name) != fold(name):
            raise Refusal(
                f"The game in the package for {name} calls itself {found.name}. Set its name to “{name}”."
            )
        return found
    from companion.play import game_files
    from companion.rules import loading
    from companion.rules.base import Rules

    if isinstance(name, type) and issubclass(name, Rules):
        return loading.load_class(name)
    if not isinstance(name, str | os.PathLike):
        return cast(AnyGame, name)
    name = str(name)
    if name.casefold().endswith(".py"):
        return loading.load_file(Path(name).expanduser())
    loaders = game_files.by_name()
    alike = [known for known in loaders if _letters(known) == _letters(name)]
    alike = alike or [known for known in game_files.examples() if known.startswith(f"{fold(name)}_")]
    return loaders[alike[-1] if alike and name not in alike else find(name, [*PACKAGES, *loaders], "game")]()


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, fold(name)))


def one_file_names() -> list[str]:
    """The one-file games that have a name. None is run to list it."""
    from companion.play import game_files

    return [name for name in game_files.by_name() if fold(name) not in PACKAGES]


def module(name: str, part: str) -> ModuleType:
    return import_module(_path(PACKAGES[find(name, PACKAGES, "game")], part))


def part(rules: AnyGame, name: str) -> ModuleType | None:
    """An optional module of a game, if the game is a package and has it."""
    package = PACKAGES.get(rules.name)
    # A designer's own game may share its name with one of these.
    if package and type(rules).__module__.startswith(package) and find_spec(_path(package, name)):
        return module(rules.name, name)
    return None


def having(part: str) -> list[str]:
    """The games that have an optional module."""
    return [name for name, package in PACKAGES.items() if find_spec(_path(package, part))]


def _path(package: str, part: str) -> str:
    if part in _SCREENS and not find_spec(f"{package}.{part}") and _has_screens(package):
        return f"{package}.screens.{part}"
    return f"{package}.{part}"


def _has_screens(package: str) -> bool:
    found = find_spec(f"{package}.screens")
    return bool(found and found.submodule_search_locations)
