"""The GM's whole evening, on one screen of a laptop."""

import htpy as h

from companion.evening.model import role_of
from companion.widgets.dice.tray import Tray
from companion.widgets.evening.asking import answers, asking_dialog
from companion.widgets.evening.decks import decks_dialog, hand_card, played_card
from companion.widgets.evening.encounters import Encounters
from companion.widgets.evening.handouts import telling_dialog
from companion.widgets.evening.order import order_card
from companion.widgets.evening.panels import EveningPanel
from companion.widgets.evening.party import party_card
from companion.widgets.evening.recaps import sessions_dialog
from companion.widgets.evening.shelf import shelf_card
from companion.widgets.evening.ticks import ticked_card
from companion.widgets.evening.trackers import trackers_card
from companion.widgets.kit import controls, parts
from companion.widgets.seat.desk import Desk

_LOG_LINES = 12


class TablePanel(EveningPanel):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._tray, self._encounters = Tray(desk), Encounters(desk)

    def tick(self) -> bool:
        return self._encounters.tick()

    def render(self) -> h.Node:
        desk = self.desk
        tools = h.div(".eve-buttons")[
            controls.button("Encounters", self._encounters.open),
            controls.button("Tell", controls.opener("Tell", telling_dialog, desk)),
            controls.button("Cards", controls.opener("Cards", decks_dialog, desk)),
            controls.button("Session", controls.opener("Sessions", sessions_dialog, desk)),
        ]
        ask = controls.button(
            "Ask for a roll", controls.opener("Ask for a roll", asking_dialog, desk), tone="quiet"
        )
        tray = self._tray.render(saved=[self._foes_rolls(), self.rolls.buttons()], aside=ask)
        log = h.section(".card.eve-log", tabindex="0", aria_label="Log")[
            parts.feed(desk.log(last=_LOG_LINES, seat=desk.looking_as), audiences=True)
        ]
        others = h.div(".column.others", data_key="others")[
            answers(desk), played_card(desk), hand_card(desk), trackers_card(desk), shelf_card(desk)
        ]
        return h.div(".eve-table")[
            h.div(".column")[tools, order_card(desk)],
            h.div(".column")[party_card(desk), ticked_card(desk), others],
            h.div(".column")[tray, log],
        ]

    def _foes_rolls(self) -> h.Node:
        """Those of the foe whose turn it is."""
        evening = self.desk.evening
        foe = next((turn.name for turn in evening.order if turn.current and not turn.player), "")
        if not foe or all(role_of(each.roll.name) == "Initiative" for each in evening.rolls_of(foe)):
            return None
        return h.div(".eve-acting", data_key="acting")[h.span(".label")[foe], self.rolls.buttons_of(foe)]
