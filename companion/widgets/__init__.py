"""The screens, which work the same in a notebook and in Voila, and the parts for a game's own."""

from typing import TYPE_CHECKING

from companion.core.lazy import lazy_names

if TYPE_CHECKING:
    from companion.widgets.entry import board, console, odds_dashboard, play
    from companion.widgets.kit import charts, controls, parts
    from companion.widgets.seat import forms
    from companion.widgets.seat.panel import OddsPanel, SeatPanel
else:  # Out of a type checker's sight, so that it reports a name that is misspelt.
    __getattr__ = lazy_names(
        __name__,
        {
            "entry": ["board", "console", "odds_dashboard", "play"],
            "kit": ["charts", "controls", "parts"],
            "seat": ["forms"],
            "seat.panel": ["OddsPanel", "SeatPanel"],
        },
    )

__all__ = [
    "OddsPanel",
    "SeatPanel",
    "board",
    "charts",
    "console",
    "controls",
    "forms",
    "odds_dashboard",
    "parts",
    "play",
]


def __dir__() -> list[str]:
    return __all__
