"""The table as one seat sees it: whose turn it is, the fields, the moves and their odds."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby
from typing import Any

import htpy as h

from companion.core.commands import Option
from companion.core.events import GM, PUBLIC
from companion.core.game import View
from companion.rules import narration
from companion.rules.declaring import MoveRule
from companion.rules.faults import blamed, fault_in
from companion.rules.listing import Move
from companion.rules.machine import MAX_SIZE
from companion.rules.packed_rules import PackedRules
from companion.widgets.kit import controls, parts
from companion.widgets.screens.onefile import parts as layout
from companion.widgets.screens.onefile.odds import odds_of
from companion.widgets.seat.desk import Desk
from companion.widgets.seat.forms import option_form, option_picker
from companion.widgets.seat.panel import SeatPanel

_MOST_BUTTONS, _BARS_IN_SIGHT, _LATEST = 60, 24, 24
_MOST_FORMS = 2


class Board(SeatPanel):
    wants_log = False

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.use_stylesheet("table.css", beside=Board)
        rules = desk.game.capability(PackedRules)
        assert rules
        self.game, self.rules = desk.game, rules
        self.machine = self.rules.machine(desk.tables, desk.players)

    def render(self) -> h.Node:
        desk, reader = self.desk, self.looking_as()
        self.machine, view = self.rules.machine(desk.tables, desk.players), desk.view_of(reader)
        latest = desk.log("move", "told", "setup", "bot", "rules", last=_LATEST, seat=reader)
        moves = desk.moves(reader)
        table = [
            self._headline(view, reader, moves),
            self.table(view, reader),
            self._choosing(view, reader),
            self.setting_up(),
            layout.lately(latest),
        ]
        cards = [
            self.advice(moves),
            self._odds(view, reader, moves),
            self.seating(),
            layout.about(self.rules, desk.tables),
        ]
        return h.div(".onefile.stack")[parts.card(None, table), parts.grid(cards, width=340)]

    def _headline(self, view: Any, reader: str, moves: Sequence[Move]) -> h.Node:
        if view["result"] is not None:
            ending = narration.ending(view["players"], view["result"])
            return h.div(".ending", role="status")[h.span(".label")["The game is over"], h.h2[ending]]
        if view.is_simultaneous:
            waiting = "Waiting for the others" if reader in view["players"] else "All choose at once"
            return h.h2(role="status")["Your choice" if moves and reader != GM else waiting]
        mover = view["players"][view["turn"]]
        return h.h2(role="status")["Your turn" if mover == reader else f"{mover} to move"]

    def table(self, view: View, reader: str) -> h.Node:
        """The fields. A function `picture(view)` in the game's file is drawn above them."""
        picture, drawn = self.rules.blueprint.names.get("picture"), None
        if callable(picture):
            try:
                drawn = picture(view)
            except Exception as error:
                raise blamed(error, picture) from None
            if len(str(drawn)) > MAX_SIZE:
                raise fault_in(picture, f"a picture has at most {MAX_SIZE:,} characters.")
        return [
            h.pre(".picture")[drawn] if type(drawn) is str else drawn,
            layout.seats(self.rules, view, reader, sees_all=reader == GM),
            layout.middle(self.rules, view),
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

    def _choosing(self, view: Any, reader: str) -> h.Node:
        """The GM's press is made as the player, so it is never taken for the next seat's move."""
        if reader != GM:
            return self._moves(self.desk.options(reader), reader)
        waiting = [name for name in self.desk.players if self.desk.moves(name)]
        own = [option for option in self.desk.options() if self._rule(option).is_gms]
        return [
            [
                [view.is_simultaneous and h.h3[name], self._moves(self.desk.options(name), name)]
                for name in waiting
            ],
            self._moves(own, GM) if own else None,
        ]

    def _rule(self, option: Option) -> MoveRule:
        return self.rules.blueprint.moves[option.words[0]]

    def _moves(self, options: Sequence[Option], seat: str) -> h.Node:
        by_rule = [list(group) for _, group in groupby(options, key=self._rule)]
        forms = [option for group in by_rule for option in group if option.fields]
        groups = [bare for group in by_rule if (bare := [option for option in group if not option.fields])]
        plain = [self._button(group[0], group[0].label, seat) for group in groups if len(group) == 1]
        chosen = [self._choices(group, seat) for group in groups if len(group) > 1]
        return h.div(".moves.stack", data_key=f"moves:{seat}")[
            parts.row(plain) if plain else None, chosen, self._forms(forms, seat)
        ]

    def _forms(self, options: Sequence[Option], seat: str) -> h.Node:
        if len(options) > _MOST_FORMS:
            return option_picker(self.desk, f"move:{seat}", options, seat=seat, submit="Confirm")
        return [option_form(self.desk, option, seat=seat) for option in options]

    def _button(self, option: Option, label: str, seat: str) -> h.Node:
        mark = self._rule(option).secret and h.small["(secret)"]
        act = partial(self.desk.do, option.words, seat=seat)
        return controls.button([label, mark], act, tone="primary", hint=option.help, name=option.label)

    def _choices(self, options: Sequence[Option], seat: str) -> h.Node:
        rule = self._rule(options[0])
        labels = [
            option.label if callable(rule.offer.label) else ", ".join(option.words[1:]) or "nothing"
            for option in options
        ]
        if len(options) <= _MOST_BUTTONS:
            return parts.row(
                h.b[rule.title], [self._button(*each, seat) for each in zip(options, labels, strict=True)]
            )
        by_text = {" ".join(option.words): option.words for option in options}

        def send(values: controls.Values) -> None:
            self.desk.do(by_text.get(str(values.get("choice"))) or rule.verbs[0], seat=seat)

        menu = controls.select("choice", rule.title, dict(zip(by_text, labels, strict=False)))
        return controls.form(f"move:{seat}:{rule.title}", menu, parts.row(controls.submit(rule.title, send)))

    def _odds(self, view: Any, reader: str, moves: Sequence[Move]) -> h.Node:
        if reader == PUBLIC or view.is_simultaneous or (reader != GM and self.rules.blueprint.has_secrets):
            return None
        position = self.machine.position({name: view[name] for name in self.rules.blueprint.fields})
        tried = moves if len(moves) <= _MOST_BUTTONS else [move for move in moves if not move.arguments]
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
