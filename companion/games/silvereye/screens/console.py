"""The GM's screen: the board, with the deck, the pilot and a calculator."""

import htpy as h

from companion.games.silvereye.rules.overrides import ANYONE
from companion.games.silvereye.screens.board import Board
from companion.games.silvereye.screens.dashboard import Calculator
from companion.widgets.kit import controls, parts
from companion.widgets.kit.kept_inputs import KeptInputs
from companion.widgets.seat.desk import Desk


class Console(Board):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._calculator = KeptInputs("silvereye:calculator", Calculator(lambda: desk.tables))

    def render(self) -> h.Node:
        tab, tabs = controls.tabs(
            "silvereye:tab", {"run": "The run", "calculator": "Calculator"}, label="Silvereye"
        )
        if tab == "calculator":
            return [tabs, h.div(".stack.silvereye")[self._calculator.render()]]
        return [tabs, super().render(), self._table()]

    def _table(self) -> h.Node:
        desk = self.desk
        pilot = controls.select(
            "pilot",
            "Who plays",
            {ANYONE: "Any player"} | {player: player for player in desk.players},
            desk.view["pilot"] or ANYONE,
            on_change=lambda name: desk.do(["set", "pilot", name]),
            help="The others watch. You can always play.",
        )
        physical = controls.checkbox(
            "physical",
            "Physical deck",
            desk.view["physical"],
            on_change=lambda on: desk.do(["set", "physical", "yes" if on else "no"]),
            help="You enter the cards drawn, from the next draw on.",
        )
        return parts.card("At the table", h.div(".fields")[pilot, physical])
