"""The table as one seat sees it: what has just happened, the fields, their hand and their move."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import htpy as h

from companion.core.errors import StaleRevision
from companion.core.events import GM, PUBLIC
from companion.core.game import View
from companion.rules import narration
from companion.rules.cards import Card, faces_of
from companion.rules.faults import blamed, fault_in
from companion.rules.listing import Move
from companion.rules.machine import MAX_SIZE
from companion.rules.packed_rules import PackedRules
from companion.rules.steps import Stage
from companion.rules.wording import items_of
from companion.saves.timeline import MOVED_ON
from companion.widgets.kit import controls, faces, parts
from companion.widgets.screens.onefile.choosing import MOST_BUTTONS, Chooser, Taps
from companion.widgets.screens.onefile.lately import KINDS, Lately
from companion.widgets.screens.onefile.layout import Layout, places_in
from companion.widgets.screens.onefile.odds import odds_of
from companion.widgets.screens.onefile.pieces import Pieces, Place, Spot, Target, is_hand
from companion.widgets.screens.onefile.spots import numbered_lines
from companion.widgets.seat.desk import Desk
from companion.widgets.seat.panel import SeatPanel

_BARS_IN_SIGHT, _LATEST = 24, 80


class Board(SeatPanel):
    wants_log = False
    #: A move that is half made: the occasion on which it was begun, and then its taps.
    _begun: list[str]

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.use_stylesheet("table.css", beside=Board)
        rules = desk.game.capability(PackedRules)
        assert rules
        self.game, self.rules = desk.game, rules
        self.machine = self.rules.machine(desk.tables, desk.players)
        self._begun = []
        self._view: Any = None
        self._before: Any = None
        self.keep("move", "_begun")

    def _lately(self, reader: str) -> Lately:
        return Lately(self.desk.log(*KINDS, last=_LATEST, seat=reader))

    def shows_latest(self, count: int) -> bool:
        entries = self.desk.log(last=count)
        is_in_sight = entries[0].number >= self._lately(self.desk.seat).since
        return is_in_sight and all(entry.kind in (*KINDS, "result") for entry in entries)

    def mover(self, reader: str) -> str:
        """The player whose move this page would make."""
        return reader

    def render(self) -> h.Node:
        desk, reader = self.desk, self.looking_as()
        self.machine, view = self.rules.machine(desk.tables, desk.players), desk.view_of(reader)
        self._follow(view)
        mover, lately, moves = self.mover(reader), self._lately(reader), desk.moves(reader)
        # A rival's secret choice changes nothing here, so it neither shows nor disturbs.
        occasion = f"{mover} {lately.latest_move}"
        taps = self._begun[1:] if self._begun[:1] == [occasion] else []
        places, stages = places_in(self.rules.blueprint, view), partial(self._stages, reader, mover)
        chooser = Chooser(desk, mover, places, taps, stages, partial(self._go, occasion, stages, mover))
        targets = chooser.targets | _chosen(view, places)
        pieces = Pieces(
            desk.players, faces_of(desk.tables, retired=True), targets, numbered_lines(self.rules.blueprint)
        )
        holder = desk.players.index(mover) if mover in desk.players else None
        self._layout = Layout(self.rules.blueprint, view, self._before, reader, holder, pieces)
        laid, hand = self.table(view, reader), self._layout.hand(small=chooser.needs_room(pieces))
        headline = h.div(".row.headline")[
            self._headline(view, reader, mover, lately), self.choosers(view, reader)
        ]
        foot = h.div(class_=["foot", {"loose": chooser.has_forms}], data_key="foot")[
            h.div(".foot-top")[h.div[headline, chooser.render(pieces)], chooser.back()], hand
        ]
        table = h.section(class_=["playing", {"watched": reader == PUBLIC}])[
            self._ending(view),
            h.div(".news")[lately.render(), reader != GM and lately.told_earlier()],
            h.div(".stack.laid")[laid, self.setting_up()],
            foot if view["result"] is None else self._layout.hand(is_over=True),
        ]
        cards = [self.advice(moves), self._odds(view, reader, moves), self.seating(), self._about(reader)]
        return h.div(".onefile.stack")[table, parts.grid(cards, width=340)]

    def _follow(self, view: Any) -> None:
        """Keep the view before this one, to mark what has changed."""
        if last := self._view:
            if (last.seat, last.game_number, last.tables) != (view.seat, view.game_number, view.tables):
                self._before = None
            elif last != view:
                self._before = last
        self._view = view

    def _stages(self, reader: str, mover: str, taps: Taps) -> list[Stage]:
        seats = dict.fromkeys([mover, reader] if reader == GM else [reader])
        return [stage for seat in seats for stage in self.desk.stages(taps, seat)]

    def _go(self, occasion: str, stages: Callable[[Taps], list[Stage]], mover: str, taps: Taps) -> None:
        """The GM's press is made as the player, so it is never taken for the next seat's move."""
        self.desk.refresh()
        reached = stages(taps) if taps and "," not in taps[0] else None
        if reached == []:
            raise StaleRevision(MOVED_ON)
        if reached and reached[0].words:
            self.desk.do(reached[0].words, seat=GM if reached[0].rule.is_gms else mover)
            taps = []
        self._begun = [occasion, *taps] if taps else []

    def _ending(self, view: Any) -> h.Node:
        if view["result"] is None:
            return None
        ending = narration.ending(view["players"], view["result"])
        banner = h.div(".ending", role="status")[
            h.div[h.span(".label")["The game is over"], h.h2[ending]], self.playing_again()
        ]
        return parts.cue(f"over:{view.game_number}", "The game is over", banner)

    def _headline(self, view: Any, reader: str, mover: str, lately: Lately) -> h.Node:
        if not view.is_simultaneous:
            moving = view["players"][view["turn"]]
            return h.h2(role="status")["Your turn" if moving == reader else f"{moving} to move"]
        if reader in (GM, PUBLIC):
            return h.h2(role="status")["All choose at once"]
        if self.desk.moves(mover):
            return h.h2(role="status")["Your choice"]
        return [
            h.h2(role="status")["Waiting for the others"],
            bool(view.choice) and h.span[f"You chose: {lately.choice}"],
        ]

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
            self._layout.seats(),
            self._layout.middle(),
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

    def playing_again(self) -> h.Node:
        """Only the console can begin another game."""
        return None

    def choosers(self, view: Any, reader: str) -> h.Node:
        """Only the console can choose for one seat or another."""
        return None

    def _about(self, reader: str) -> h.Node:
        sections = [
            parts.row(map(parts.badge, texts)) if heading == "Settings" else [h.p[text] for text in texts]
            for heading, texts in self.rules.in_words(self.desk.tables)
        ]
        if cards := self.game.faces(self.desk.tables):
            show = controls.opener("The cards", faces.gallery, cards)
            sections.append(parts.row(controls.button("See all the cards", show)))
        if reader == PUBLIC:  # Nobody scrolls a TV, and the table needs the room.
            return parts.fold("The rules", sections) if sections else None
        return parts.card("The rules", sections) if sections else None

    def _odds(self, view: Any, reader: str, moves: Sequence[Move]) -> h.Node:
        blueprint = self.rules.blueprint
        if reader == PUBLIC or view.is_simultaneous or (reader != GM and blueprint.has_secrets):
            return None
        if blueprint.piled & blueprint.secrets:  # Every move would list each hand that might be drawn.
            return None
        position = self.machine.position({name: view[name] for name in blueprint.fields})
        tried = moves if len(moves) <= MOST_BUTTONS else [move for move in moves if not move.arguments]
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


def _chosen(view: Any, places: Mapping[Place, Any]) -> dict[Spot, Target]:
    """Marks for the cards that a seat has chosen, while it waits for the others."""
    arguments = view.choice.arguments if view.choice else ()
    cards = [card for each in arguments for card in items_of(each) or [each] if isinstance(card, Card)]
    hands = [place for place in places if place[1] == view.seat and is_hand(place[0])]
    return {(place, card): Target({}, "picked", cards.count(card)) for place in hands for card in cards}
