"""The GM's screen: with no game to run, the evening is all of it."""

import htpy as h

from companion.widgets.evening.table import TablePanel
from companion.widgets.seat.desk import Desk
from companion.widgets.seat.panel import SeatPanel


class Console(SeatPanel):
    shows_evening = True

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._table = TablePanel(desk)

    def tick(self) -> bool:
        return self._table.tick()

    def render(self) -> h.Node:
        return self._table.render()
