"""A tabletop companion: run a game, get its exact odds, show each player what they may know."""

import sys

from companion.core.errors import CompanionError
from companion.core.lazy import lazy_names
from companion.released_paths import ReleasedPaths

__all__ = [
    "CompanionError",
    "Hidden",
    "Own",
    "Rules",
    "compare",
    "measure",
    "measures",
    "move",
    "simulate",
    "solve",
    "tune",
]

__getattr__ = lazy_names(
    __name__,
    {
        "rules.base": ["Hidden", "Own", "Rules", "move"],
        "analysis.solve.solving": ["solve"],
        "analysis.measuring": ["compare", "measures", "simulate"],
        "analysis.tuning": ["tune"],
        "core.measures": ["measure"],
    },
)

sys.meta_path.append(ReleasedPaths())
