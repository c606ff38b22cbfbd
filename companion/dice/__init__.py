"""Any dice and any roll table: roll them, or get their exact odds.

A player's page imports this package, so each name loads its module only when it is used.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from companion.dice.comparison import compare, sweep
    from companion.dice.distribution import Distribution, odds
    from companion.dice.fitting import design
    from companion.dice.rolling import roll
    from companion.dice.tables.readers import load_tables, read_tables

__all__ = ["Distribution", "compare", "design", "load_tables", "odds", "read_tables", "roll", "sweep"]
_MODULES = {
    "Distribution": "distribution",
    "compare": "comparison",
    "design": "fitting",
    "load_tables": "tables.readers",
    "odds": "distribution",
    "read_tables": "tables.readers",
    "roll": "rolling",
    "sweep": "comparison",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
