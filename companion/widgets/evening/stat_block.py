"""All that one player or foe has, in a dialog of the GM's."""

from collections.abc import Callable
from functools import partial

import htpy as h

from companion.evening.card_places import giving_places
from companion.evening.turns import Turn
from companion.widgets.dice.parts import latest_results
from companion.widgets.evening import marks, trackers
from companion.widgets.evening.acting import act, typed
from companion.widgets.evening.rolls import SavedRolls
from companion.widgets.kit import controls, parts
from companion.widgets.seat.desk import Desk


def opener(desk: Desk, name: str) -> Callable[[], None]:
    held = desk.following(name)
    return controls.opener(name, lambda: _stat_block(desk, *held()))


def _stat_block(desk: Desk, name: str) -> h.Node:
    turn = next((each for each in desk.evening.order if each.name == name), None)
    if not turn and name not in desk.players:
        return parts.empty(f"{name} has left the turn order.")
    own, is_foe = desk.evening.trackers_of(name), name not in desk.players
    add = controls.button("+ Tracker", partial(trackers.open_new, desk, name), tone="quiet")
    rolls, has_rolls = SavedRolls(desk), bool(desk.evening.rolls_of(name))
    latest = [entry.data for entry in desk.log("roll", last=1)]
    is_its = any(data["seat"] == name or data["why"].startswith(f"{name}’s") for data in latest)
    return [
        bool(own) and trackers.change_form(desk, own[0]),
        has_rolls and [rolls.buttons_of(name), is_its and latest_results(desk, "roll")],
        h.div(".eve-group.long")[
            [trackers.tile(desk, each) for each in own], add, is_foe and rolls.editing_button(name)
        ],
        h.div(".well.stack")[marks.ending_buttons(desk, name), marks.marking_form(desk, [name])],
        h.div(".well.stack")[place_form(desk, name, turn), _standing(desk, turn) if turn else None],
    ]


def place_form(desk: Desk, name: str, turn: Turn | None) -> h.Node:
    def place(values: controls.Values) -> None:
        act(desk, "turn", "add", name, typed(values, "score"))

    now = turn.reading if turn and turn.score is not None else ""
    score = controls.text("score", "Initiative", now, placeholder="14, or d20+2")
    return controls.form(
        "turn-score", h.div(".dice-entry")[score, controls.submit("Place", place, tone="plain")]
    )


def _standing(desk: Desk, turn: Turn) -> h.Node:
    def button(label: str, action: str, tone: controls.Tone = "plain") -> h.Node:
        return controls.button(label, partial(act, desk, "turn", action, turn.name), tone=tone)

    numbers = ("Hide HP and conditions", "conceal") if turn.revealed else ("Show HP and conditions", "reveal")
    deck = giving_places(desk.evening.whole)
    redraw = partial(act, desk, "turn", "deal", deck.name, f"to={turn.name}") if deck else None
    return parts.row(
        redraw and controls.button("Draw another card", redraw),
        button("Show to the players", "show") if turn.hidden else button("Hide from the players", "hide"),
        not turn.player and not turn.hidden and button(*numbers),
        button("Take out of the order" if turn.player else "Remove", "remove", "danger"),
    )
