"""The screens by name. Each imports only its own parts, so a player's page stays light."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import parse_qs

from companion.core.events import PUBLIC
from companion.core.files import Folder

if TYPE_CHECKING:
    from companion.widgets.kit.page import Panel
    from companion.widgets.kit.surface import Surface


def _show(build: Callable[[], "Panel"], *call: object) -> "Surface":
    from companion.widgets.kit.surface import Surface

    return Surface(build, name=repr(call))


def play(game: str | None = None, *, tables: Folder | None = None) -> "Surface":
    """The home screen, for one game or for all: start or resume a game, then run it.

    >>> "Court Gossip" in play("gossip").screen["html"]
    True
    """
    from companion.widgets.screens.app import App

    return _show(lambda: App(game, tables), "play", game, tables)


def console(save: Folder) -> "Surface":
    """The GM's console on one save.

    >>> from companion.saves import Session
    >>> Session.create("night.companion", "freeplay").close()
    >>> "Trackers" in console("night.companion").screen["html"]
    True
    """
    from companion.saves import Session
    from companion.widgets.screens.console_frame import ConsoleFrame

    return _show(lambda: ConsoleFrame(Session(save)), "console", Path(save).resolve())


def board(save: Folder, seat: str = PUBLIC) -> "Surface":
    """What one seat sees of a save.

    >>> from companion.saves import Session
    >>> Session.create("night.companion", "freeplay").close()
    >>> "Ilse" in board("night.companion", "Ilse").screen["html"]
    True
    """
    from companion.saves import Session
    from companion.widgets.screens.board_frame import BoardFrame

    return _show(lambda: BoardFrame(Session(save), seat), "board", Path(save).resolve(), seat)


def odds_dashboard(game: str | None = None, *, tables: Folder | None = None) -> "Surface":
    """The odds dashboards: of one game, of `"dice"`, or all of them.

    >>> "Exactly" in odds_dashboard("dice").screen["html"]
    True
    """
    from companion.widgets.screens.odds_frame import OddsFrame

    return _show(lambda: OddsFrame(game, tables), "odds", game, tables)


def served_console() -> "Surface":
    """The page of the GM's server.

    >>> "Court Gossip" in served_console().screen["html"]  # the home screen, when no save is named
    True
    """
    from companion.saves.paths import SAVE_VARIABLE
    from companion.widgets.screens.app import App

    save = os.environ.get(SAVE_VARIABLE)
    return _show(lambda: App(save=Path(save) if save else None))


def served_board() -> "Surface":
    """The page of the players' server, for the seat whose token is in the address.

    >>> "Ask the GM for a new one" in served_board().screen["html"]  # here the address has no token
    True
    """
    from companion.widgets.screens.board_frame import BoardFrame

    tokens = parse_qs(os.environ.get("QUERY_STRING", "")).get("seat", [""])
    return _show(lambda: BoardFrame.for_token(tokens[-1]))
