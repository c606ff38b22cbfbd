"""Power Brokers: a hidden-role game of castles, plots and coups, played over weeks."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from companion.core import files
from companion.core.lazy import lazy_names
from companion.games.brokers.game import GAME
from companion.games.brokers.model.tables import Tables

if TYPE_CHECKING:
    from companion.games.brokers.forum.posts import editions, reveal
    from companion.games.brokers.forum.reader import read_post
    from companion.games.brokers.odds import (
        assassination_odds,
        pursuit,
        scum_odds,
        special_odds,
        specials_by_week,
    )
    from companion.games.brokers.odds.graphs import intrigue_graph, precedence_graph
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
__getattr__ = lazy_names(
    __name__,
    {
        "forum.reader": ["read_post"],
        "odds.graphs": ["intrigue_graph", "precedence_graph"],
        "odds": ["assassination_odds", "pursuit", "scum_odds", "special_odds", "specials_by_week"],
        "forum.posts": ["editions", "reveal"],
        "simulate": ["study"],
    },
)


def load_tables(folder: files.Folder | None = None, *, dials: Mapping[str, object] | None = None) -> Tables:
    """The standard tables, or those of a folder, with `dials` changed.

    >>> list(load_tables().roles)
    ['noble', 'broker', 'official']
    """
    return files.load_tables(GAME, folder, dials)
