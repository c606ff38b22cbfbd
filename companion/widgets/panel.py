"""The parts of a screen that a game supplies."""

import sys
from abc import ABC, abstractmethod
from pathlib import Path
from typing import TYPE_CHECKING, Any

from htpy import Node

from companion.core.errors import CompanionError
from companion.widgets.page import current

if TYPE_CHECKING:
    from companion.widgets.desk import Desk


class Panel(ABC):
    """Draws itself afresh after every press and every step. Keep what is half done in attributes."""

    @abstractmethod
    def render(self) -> Node: ...

    def tick(self) -> bool:
        """Called about four times a second. Return true to be drawn again."""
        return False

    def explain(self, error: CompanionError) -> str:
        return str(error)

    def use_stylesheet(self, name: str = "style.css") -> None:
        """Add a stylesheet that lies beside this panel's module, if there is one."""
        path = Path(sys.modules[type(self).__module__].__file__ or "").with_name(name)
        if path.is_file() and path not in current().stylesheets:
            current().stylesheets.append(path)


class SeatPanel(Panel):
    """A console or a board: what one seat sees of a game in progress."""

    #: Whether the GM is asked for each roll unless they switch that off.
    roll_by_roll = False
    #: Whether the frame shows the seat's log as well. Turn it off if the panel shows all of it.
    wants_log = True
    #: Whether the panel shows the dice tray itself, so that the frame needs no tab for it.
    shows_tray = False

    def __init__(self, desk: "Desk") -> None:
        self.desk = desk
        self.use_stylesheet()


class OddsPanel(Panel):
    """A dashboard, which needs tables but no game in progress."""

    def __init__(self, tables: Any = None) -> None:
        self.tables = tables
        self.use_stylesheet()
