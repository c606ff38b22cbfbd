"""The parts of a screen that a game supplies."""

from typing import Any

import htpy as h

from companion.widgets.kit.page import Panel
from companion.widgets.seat.desk import Desk


class SeatPanel(Panel):
    """A console or a board: what one seat sees of a game in progress."""

    #: Whether the GM is asked for each roll unless they switch that off.
    roll_by_roll = False
    #: Whether the frame shows the seat's log as well. Turn it off if the panel shows all of it.
    wants_log = True
    #: Whether the panel shows the dice tray itself, so that the frame needs no tab for it.
    shows_tray = False
    #: Likewise for the evening: turn order, trackers and saved rolls.
    shows_evening = False

    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self.use_stylesheet()

    def looking_as(self) -> str:
        """The seat whose knowledge the page shows. A GM who also plays may not want to see everything."""
        return self.desk.seat

    def shows_latest(self, count: int) -> bool:
        """Whether it shows all that the seat's last so many lines say, so that they are no further news."""
        return False

    def elsewhere(self) -> h.Node:
        """What a console keeps in sight while the GM is on another tab. Players may be looking."""
        return None


class OddsPanel(Panel):
    """A dashboard, which needs tables but no game in progress."""

    def __init__(self, tables: Any = None) -> None:
        self.tables = tables
        self.use_stylesheet()
