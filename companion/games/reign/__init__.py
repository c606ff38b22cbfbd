"""Master of the Court. Exact answers are in `odds`, sampled ones and the balance lab in `simulate`."""

from collections.abc import Mapping

from companion.core import files
from companion.games.reign.game import GAME
from companion.games.reign.model.tables import Tables
from companion.games.reign.rules import decisions

__all__ = ["load_tables", "mood"]


def load_tables(folder: files.Folder | None = None, *, dials: Mapping[str, object] | None = None) -> Tables:
    """The standard tables, those of a folder, or a variant such as `"family"`, with `dials` changed.

    >>> load_tables("family").tuning.clock.beats
    80
    """
    return files.load_tables(GAME, folder, dials)


def mood(
    prestige: int = 0, legitimacy: int = 0, stability: int = 0, *, tables: Tables | files.Folder | None = None
) -> int:
    """The Trust that these changes win or lose through the king's temperament.

    >>> mood(prestige=-5), mood(prestige=5)
    (-5, 3)
    """
    temperament = files.resolve_tables(GAME, tables).tuning.temperament
    return int(decisions.mood(temperament, prestige, legitimacy, stability))
