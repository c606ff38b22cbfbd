import htpy as h

from companion.games.freeplay.game import JOIN
from companion.widgets import parts
from companion.widgets.desk import Desk
from companion.widgets.dice_parts import latest_by_player
from companion.widgets.forms import option_form
from companion.widgets.panel import SeatPanel
from companion.widgets.tray import TrayPanel


class Console(SeatPanel):
    shows_tray = True

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._tray = TrayPanel(desk)

    def render(self) -> h.Node:
        joining = parts.fold(JOIN.label, option_form(self.desk, JOIN, submit="Add"))
        return [self._tray.render(), parts.card("At the table", latest_by_player(self.desk), joining)]
