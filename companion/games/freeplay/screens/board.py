"""A player's page, and the shared screen: the evening, the dice tray, and everyone's latest rolls."""

import htpy as h

from companion.core.events import PUBLIC
from companion.widgets.dice.parts import latest_by_player, latest_results
from companion.widgets.dice.tray import Tray
from companion.widgets.evening.decks import played_card
from companion.widgets.evening.order import order_card
from companion.widgets.evening.panels import SeatEvening
from companion.widgets.evening.trackers import trackers_card
from companion.widgets.kit import parts
from companion.widgets.seat.desk import Desk
from companion.widgets.seat.panel import SeatPanel


class Board(SeatPanel):
    shows_tray = True
    shows_evening = True

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._tray, self._evening = Tray(desk), SeatEvening(desk)

    def render(self) -> h.Node:
        desk = self.desk
        players = parts.card("Each player’s last roll", latest_by_player(desk))
        if desk.seat != PUBLIC:
            tray = self._tray.render(saved=self._evening.rolls.buttons())
            return [h.div(".free-player")[self._evening.render(), tray], players]
        rolls = parts.card("Latest rolls", latest_results(desk, "roll", "draw", count=3))
        columns: dict[str, list[h.Node]] = {
            "order": [order_card(desk)],
            "scene": [trackers_card(desk), played_card(desk), self._evening.shown()],
            "rolls": [rolls, players],
        }
        return h.div(".free-shared")[
            [
                h.div(f".eve-seat.{name}", data_key=name)[cards]
                for name, cards in columns.items()
                if any(cards)
            ]
        ]
