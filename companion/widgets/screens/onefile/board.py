"""The table as one seat sees it: whose turn it is, the fields, the moves and their odds."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby
from typing import Any

import htpy as h

from companion.core.events import GM, PUBLIC
from companion.core.game import View
from companion.rules import narration
from companion.rules.faults import blamed, fault_in
from companion.rules.game import OneFileGame
from companion.rules.machine import MAX_SIZE, Move
from companion.widgets.kit import controls, parts
from companion.widgets.screens.onefile import parts as layout
from companion.widgets.screens.onefile.odds import odds_of
from companion.widgets.seat.desk import Desk
from companion.widgets.seat.panel import SeatPanel

_MOST_BUTTONS, _BARS_IN_SIGHT, _LATEST = 60, 24, 24


class Board(SeatPanel):
    wants_log = False

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.use_stylesheet("table.css", beside=Board)
        assert isinstance(desk.game, OneFileGame)
        self.game = desk.game
        self.machine = self.game.machine(desk.tables, len(desk.players))

    def render(self) -> h.Node:
        desk, reader = self.desk, self.looking_as()
        self.machine, view = self.game.machine(desk.tables, len(desk.players)), desk.view_of(reader)
        latest = desk.log("move", "setup", "bot", "rules", last=_LATEST, seat=reader)
        moves = desk.moves(reader)
        table = [
            self._headline(view, reader),
            self.table(view, reader),
            self._moves(moves),
            self.setting_up(),
            layout.lately(latest),
        ]
        cards = [
            self.advice(moves),
            self._odds(view, reader, moves),
            self.seating(),
            layout.about(self.game, desk.tables),
        ]
        return h.div(".onefile.stack")[parts.card(None, table), parts.grid(cards, width=340)]

    def _headline(self, view: View, reader: str) -> h.Node:
        if view["result"] is not None:
            ending = narration.ending(view["players"], view["result"])
            return h.div(".ending", role="status")[h.span(".label")["The game is over"], h.h2[ending]]
        mover = view["players"][view["turn"]]
        return h.h2(role="status")["Your turn" if mover == reader else f"{mover} to move"]

    def table(self, view: View, reader: str) -> h.Node:
        """The fields. A function `picture(view)` in the game's file is drawn above them."""
        picture, drawn = self.game.blueprint.names.get("picture"), None
        if callable(picture):
            try:
                drawn = picture(view)
            except Exception as error:
                raise blamed(error, picture) from None
            if len(str(drawn)) > MAX_SIZE:
                raise fault_in(picture, f"a picture has at most {MAX_SIZE:,} characters.")
        return [
            h.pre(".picture")[drawn] if type(drawn) is str else drawn,
            layout.seats(self.game, view, reader, sees_all=reader == GM),
            layout.middle(self.game, view),
        ]

    def advice(self, moves: Sequence[Move]) -> h.Node:
        """Only the console gives any."""
        return None

    def setting_up(self) -> h.Node:
        """Only the console can deal afresh."""
        return None

    def seating(self) -> h.Node:
        """Only the console can change who plays."""
        return None

    def _moves(self, moves: Sequence[Any]) -> h.Node:
        groups = [list(group) for _, group in groupby(moves, key=lambda move: move.name)]
        plain = [self._button(group[0], group[0].label) for group in groups if len(group) == 1]
        chosen = [self._choices(group) for group in groups if len(group) > 1]
        return h.div(".moves.stack", data_key="moves")[parts.row(plain) if plain else None, chosen]

    def _button(self, move: Move, label: str) -> h.Node:
        rule = self.game.blueprint.moves[move.name]
        mark = rule.secret and h.small["(secret)"]
        act = partial(self.desk.do, move)
        return controls.button([label, mark], act, tone="primary", hint=rule.help, name=move.label)

    def _choices(self, moves: Sequence[Move]) -> h.Node:
        title, mover = moves[0].title, self.desk.players[self.desk.view["turn"]]
        if len(moves) <= _MOST_BUTTONS:
            buttons = [self._button(move, ", ".join(move[1:]) or "nothing") for move in moves]
            return parts.row(h.b[title], buttons)
        by_text = {str(move): move for move in moves}

        def send(values: controls.Values) -> None:
            self.desk.do(by_text.get(str(values.get("choice"))) or [moves[0].name])

        menu = controls.select("choice", title, {text: ", ".join(move[1:]) for text, move in by_text.items()})
        return controls.form(f"move:{mover}:{title}", menu, parts.row(controls.submit(title, send)))

    def _odds(self, view: View, reader: str, moves: Sequence[Move]) -> h.Node:
        if reader == PUBLIC or (reader != GM and self.game.blueprint.has_secrets):
            return None
        position = self.machine.position({name: view[name] for name in self.game.blueprint.fields})
        tried = moves if len(moves) <= _MOST_BUTTONS else [move for move in moves if move.choice is None]
        players = tuple(view["players"])
        known = {move: odds for move in tried if (odds := odds_of(self.machine, players, position, move))}
        if not known:
            return None
        is_long = len(known) > 1 and sum(len(odds.outcomes) for odds in known.values()) > _BARS_IN_SIGHT
        listed = [
            parts.fold(move.label, odds.render()) if is_long else [h.h3[move.label], odds.render()]
            for move, odds in known.items()
        ]
        return parts.card("The odds", listed)
