"""Power Brokers: a hidden-role game of castles, plots and coups, played over weeks."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from companion.core import files
from companion.games.brokers.game import GAME
from companion.games.brokers.schema import Tables

if TYPE_CHECKING:
    from companion.games.brokers.forum import read_post
    from companion.games.brokers.graphs import intrigue_graph, precedence_graph
    from companion.games.brokers.odds import (
        assassination_odds,
        pursuit,
        scum_odds,
        special_odds,
        specials_by_week,
    )
    from companion.games.brokers.posts import editions, reveal
    from companion.games.brokers.simulate import study

__all__ = [
    "assassination_odds",
    "editions",
    "intrigue_graph",
    "load_tables",
    "precedence_graph",
    "pursuit",
    "read_post",
    "reveal",
    "scum_odds",
    "special_odds",
    "specials_by_week",
    "study",
]
_MODULES = ("odds", "posts", "graphs", "forum", "simulate")


def load_tables(folder: files.Folder | None = None) -> Tables:
    return files.load_tables(GAME, folder)


def __getattr__(name: str) -> Any:
    # Every player's page imports this package, and needs none of these.
    if name in __all__:
        for module in _MODULES:
            if found := getattr(import_module(f"{__name__}.{module}"), name, None):
                return found
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
