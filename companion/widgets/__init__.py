"""The screens. Each function returns a widget that works the same in a notebook and in Voila."""

from companion.widgets.entry import board, console, odds_dashboard, play

__all__ = ["board", "console", "odds_dashboard", "play"]
