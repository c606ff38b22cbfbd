"""Any game's fields laid out as a table, from a view alone: the seats, the middle, and a player's hand."""

from types import NoneType
from typing import Any

import htpy as h

from companion.core.events import GM
from companion.core.words import spoken
from companion.rules import narration
from companion.rules.blueprint import Blueprint
from companion.rules.boards import Track
from companion.rules.sight import sees
from companion.rules.wording import items_of
from companion.widgets.kit import parts
from companion.widgets.screens.onefile.pieces import SEATS, UNKNOWN, Pieces, Place, as_grid, is_hand

#: Fields by seat that say whether a player is still in the game, with the value that means not.
_MEANS_OUT = {"out": True, "eliminated": True, "folded": True, "alive": False}


def places_in(blueprint: Blueprint, view: Any) -> dict[Place, Any]:
    """What is drawn of a view: each field, or each seat's entry of it."""
    players, places = view["players"], dict[Place, Any]()
    for name in [name for name in view if name not in (*narration.NOT_FIELDS, *blueprint.undrawn)]:
        value = narration.with_seats(blueprint, name, view[name], players)
        if narration.by_seat(blueprint, name, value, len(players)):
            places |= {
                (name, seat): value[seat] if seat < len(value) else None for seat in range(len(players))
            }
        elif name != "winner" or type(value) not in (int, NoneType):  # The ending says that by name.
            places[name, None] = value
    return places


class Layout:
    def __init__(
        self, blueprint: Blueprint, view: Any, before: Any, reader: str, holder: int | None, pieces: Pieces
    ) -> None:
        """`before` is the view before the latest step, and `holder` the seat whose hand is at the foot."""
        self._blueprint, self._view, self._reader, self._pieces = blueprint, view, reader, pieces
        self._places, self._before = (
            places_in(blueprint, view),
            places_in(blueprint, before) if before else {},
        )
        own = [place for place in self._places if place[1] == holder is not None]
        hands = [place for place in own if is_hand(place[0]) and items_of(self._places[place]) is not None]
        self._in_hand = hands or [place for place in own if place[0] in blueprint.own - blueprint.scores]

    def _is_concealed(self, place: Place) -> bool:
        return self._reader != GM and not sees(self._blueprint, *place, self._view.seat)

    def _held(self, place: Place, *classes: str) -> h.Node:
        name, value = place[0], self._places[place]
        drawn = self._pieces.draw(place, value, self._before.get(place, UNKNOWN))
        if value is None and self._is_concealed(place):
            drawn = h.span(".back", role="img", aria_label="hidden")["?"]
        mark: h.Node = (
            self._reader == GM and name in self._blueprint.hidden and [" ", parts.badge("GM only", "warn")]
        )
        is_wide = isinstance(value, Track) or as_grid(value) is not None
        # What only the GM sees is seldom looked at, and would take up most of the table.
        is_compact = (place[1] is not None or bool(mark)) and not (classes or self._pieces.has_targets(place))
        kinds = {"wide": is_wide, "compact": is_compact, "titled": not is_hand(name)}
        return h.div(class_=["held", *classes, kinds], data_key=f"{name}:{place[1]}")[
            h.span(".label")[spoken(name), mark], drawn
        ]

    def hand(self, *, small: bool = False, is_over: bool = False) -> h.Node:
        """It is `small` while other cards are being chosen among."""
        held = [place for place in self._in_hand if not is_over or items_of(self._places[place]) != []]
        classes = ["hand", "brief"] if small else ["hand"]
        return h.div(".holdings")[[self._held(place, *classes) for place in held]] if held else None

    def seats(self) -> h.Node:
        """A tile for each seat, with the fields that have an entry for each."""
        players = self._view["players"]
        if len(players) == 1 and all(seat is None for _, seat in self._places):
            return None
        # On a phone, a seat that holds several things gets a whole row.
        held = sum(seat == 0 and name not in self._blueprint.scores for name, seat in self._places)
        return h.div(class_=["seats", {"busy": held > 1 and len(players) > 2}])[
            [self._tile(seat, name) for seat, name in enumerate(players)]
        ]

    def _tile(self, seat: int, name: str) -> h.Node:
        view, payoffs = self._view, self._view["result"]
        own = [place for place in self._places if place[1] == seat and place not in self._in_hand]
        scores = [place for place in own if place[0] in self._blueprint.scores]
        # Yes or no is a badge, or none.
        flags = {place[0]: value for place in own if isinstance(value := self._places[place], bool)}
        is_out = any(_MEANS_OUT.get(field) is value for field, value in flags.items())
        marks = [
            parts.badge(spoken(field), "warn")
            for field, value in flags.items()
            if value and field not in _MEANS_OUT
        ]
        is_moving = payoffs is None and view["turn"] == seat and not view.is_simultaneous
        has_won = payoffs is not None and name in narration.winners(view["players"], payoffs)
        bot = view["played_by"].get(name)
        badges = [
            name == self._reader and parts.badge("you"),
            bot and h.span(".badge.plain.bot")[f"bot: {spoken(bot).lower()}"],
            is_moving and name != self._reader and parts.badge("to move", "accent"),
            has_won and parts.badge("wins", "good"),
        ]
        player = self._pieces.spot((SEATS, seat), ["player"], self._pieces.token(seat), h.b[name], badges)
        return h.div(
            class_=["seat", {"moving": is_moving, "won": has_won, "out": is_out}], data_key=f"seat:{seat}"
        )[
            player,
            h.div(".scores")[[self._held(place, "score") for place in scores]],
            h.div(".holdings")[
                is_out and parts.badge("Out", "bad"),
                marks,
                [self._held(place) for place in own if place not in scores and place[0] not in flags],
            ],
        ]

    def middle(self) -> h.Node:
        """The fields that belong to no seat."""
        shown = [self._held(place) for place in self._places if place[1] is None]
        return h.div(".holdings.middle")[shown] if shown else None
