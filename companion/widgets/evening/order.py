"""The turn order: the GM's list, and what players see of it."""

from functools import partial

import htpy as h

from companion.core.errors import Refusal
from companion.core.events import GM, PUBLIC
from companion.core.names import fold
from companion.evening.turns import Turn
from companion.widgets.evening.acting import act, typed
from companion.widgets.kit import controls, parts
from companion.widgets.kit.page import bring_into_view
from companion.widgets.seat.desk import Desk

_USUAL_DICE = "d20"
_MOST_ON_SHARED = 8


def has_turn(desk: Desk) -> bool:
    return any(turn.current and turn.player and turn.name == desk.seat for turn in desk.evening.order)


def order_card(desk: Desk) -> h.Node:
    order, number = desk.evening.order, desk.evening.round
    if desk.seat != GM and not order:
        return None
    if desk.seat == PUBLIC and len(order) > _MOST_ON_SHARED:
        # Nobody scrolls the shared screen, so a long order begins with whoever has the turn.
        at = next((at for at, turn in enumerate(order) if turn.current), 0)
        order = [*order[at:], *order[:at]]
    lines = h.ol(".eve-order")[[_line(desk, turn) for turn in order]]
    badge = bool(number) and parts.badge(f"Round {number}", "accent")
    if desk.seat != GM:
        own = next((turn for turn in order if turn.player and turn.name == desk.seat), None)
        score = controls.opener("Your place", lambda: _entry_form(desk, desk.seat, own))
        join = desk.seat != PUBLIC and not own and controls.button("Join", score, tone="quiet")
        return parts.card("Turn order", lines, aside=[badge, join])
    add = controls.opener("Fill the turn order", _filling, desk)
    onward = "Next turn" if number or any(turn.current for turn in order) else "Start"
    buttons = [
        controls.button(onward, partial(_advance, desk) if order else None, tone="primary"),
        controls.button("+ Add", add, name="Add to the turn order"),
    ]
    nothing = parts.muted("Roll or type who goes when. An entry can be hidden from the players.")
    return parts.card("Turn order", h.div(".eve-buttons")[buttons], lines if order else nothing, aside=badge)


def _advance(desk: Desk) -> None:
    act(desk, "turn", "next")
    bring_into_view("has-turn")


def _line(desk: Desk, turn: Turn) -> h.Node:
    face = [h.b[turn.score], h.span(".name")[turn.name], turn.hidden and parts.badge("hidden", "warn")]
    item = h.li(aria_current="true" if turn.current else None, data_key="has-turn" if turn.current else None)
    if desk.seat != GM:
        return item[h.div(".front")[face]]
    name = desk.following(turn.name)
    edit = controls.opener(turn.name, lambda: _editing(desk, *name()))
    return item[h.button(".front", controls.pressable(edit), title=turn.name)[face]]


def _entry_form(desk: Desk, name: str, turn: Turn | None) -> h.Node:
    def place(values: controls.Values) -> None:
        act(desk, "turn", "add", name, typed(values, "score"))

    score = controls.text(
        "score", "Score, or dice", str(turn.score) if turn else "", placeholder="14, or d20+2"
    )
    return controls.form("turn-score", h.div(".dice-entry")[score, controls.submit("Place", place)])


def _editing(desk: Desk, name: str) -> h.Node:
    if not (turn := next((each for each in desk.evening.order if each.name == name), None)):
        return parts.empty(f"{name} has left the turn order.")
    label, action = ("Show to the players", "show") if turn.hidden else ("Hide from the players", "hide")
    return [
        _entry_form(desk, turn.name, turn),
        parts.row(
            controls.button(label, partial(act, desk, "turn", action, turn.name)),
            controls.button("Remove", partial(act, desk, "turn", "remove", turn.name), tone="danger"),
        ),
    ]


def _filling(desk: Desk) -> h.Node:
    def add(values: controls.Values) -> None:
        name = typed(values, "name")
        if any(fold(turn.name) == fold(name) and not turn.player for turn in desk.evening.order):
            raise Refusal(
                f"{name} is in the turn order already. Give a second one another name, "
                "or press the entry to change its score."
            )
        words = ["turn", "add", name, typed(values, "score")]
        # The dialog stays open, since a fight has several foes.
        desk.do(desk.shared([*words, *(["hidden=yes"] if values.get("hidden") == "yes" else [])]))

    def roll(values: controls.Values) -> None:
        act(desk, "turn", "roll", typed(values, "dice"))

    def ask(values: controls.Values) -> None:
        act(desk, "ask", PUBLIC, typed(values, "dice"), "order=yes")

    hint = "Each player’s own trackers and saved rolls count, as in d20+DEX."
    players = controls.form(
        "turn-roll",
        controls.text("dice", "Dice for every player", _USUAL_DICE, help=hint),
        parts.row(
            controls.submit("Ask them to roll", ask), controls.submit("Roll for them", roll, tone="plain")
        ),
    )
    one = controls.form(
        "turn-add",
        h.div(".fields")[
            controls.text("name", "Name", placeholder="A foe, or a player"),
            controls.text("score", "Score, or dice", placeholder="14, or d20+2"),
            controls.checkbox("hidden", "Hidden"),
        ],
        parts.row(controls.submit("Add", add)),
    )
    order = desk.evening.order
    clear = controls.button("Clear the order", partial(act, desk, "turn", "clear"), tone="danger")
    return [
        h.div(".well")[one],
        bool(desk.players) and h.div(".well")[players],
        bool(order) and parts.muted(" · ".join(f"{turn.name} {turn.score}" for turn in order)),
        bool(order or desk.evening.round) and parts.row(clear),
    ]
