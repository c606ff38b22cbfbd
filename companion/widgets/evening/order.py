"""The turn order: the GM's list, and what players see of it."""

from collections.abc import Sequence
from functools import partial

import htpy as h

from companion.core.events import GM, PUBLIC
from companion.evening.model import is_hp, role_of
from companion.evening.turns import Turn
from companion.widgets.evening import marks, stat_block
from companion.widgets.evening.acting import act, typed
from companion.widgets.evening.foes import foe_form
from companion.widgets.evening.ticks import tick_box
from companion.widgets.kit import charts, controls, parts
from companion.widgets.kit.page import bring_into_view
from companion.widgets.seat.desk import Desk

#: Beyond this, the shared screen shows only those who are next.
_MOST_ON_SHARED = 20


def has_turn(desk: Desk) -> bool:
    return any(turn.current and turn.player and turn.name == desk.seat for turn in desk.evening.order)


def order_card(desk: Desk) -> h.Node:
    order, number = desk.evening.order, desk.evening.round
    badge = bool(number) and parts.badge(f"Round {number}", "accent")
    if desk.seat == PUBLIC:
        return bool(order) and parts.card("Turn order", _on_shared(desk, order), aside=badge)
    lines = h.ol(".eve-order")[[_line(desk, turn) for turn in order]]
    if desk.seat != GM:
        is_in = any(turn.player and turn.name == desk.seat for turn in order)
        score = controls.opener("Your place", lambda: stat_block.place_form(desk, desk.seat, None))
        join = not is_in and controls.button("Join", score, tone="quiet")
        return bool(order) and parts.card("Turn order", lines, aside=[badge, join])
    buttons = [
        controls.button(
            "Next turn" if number else "Start", partial(_advance, desk) if order else None, tone="primary"
        ),
        controls.button("+ Foes", controls.opener("Add foes", _adding, desk), name="Add foes"),
        controls.button("Initiative", controls.opener("Initiative", _initiative, desk)),
    ]
    nothing = parts.muted("Add foes or bring in an encounter, and roll initiative.")
    return parts.card("Turn order", h.div(".eve-buttons")[buttons], lines if order else nothing, aside=badge)


def _on_shared(desk: Desk, order: Sequence[Turn]) -> h.Node:
    """Nobody scrolls the shared screen, so its text is sized to the rows and to the longest name."""
    at = next((at for at, turn in enumerate(order) if turn.current), 0) if order[_MOST_ON_SHARED:] else 0
    shown = [*order[at:], *order[:at]][:_MOST_ON_SHARED]
    rows = len(shown) + sum(bool(desk.evening.marks_of(turn.name)) for turn in shown) / 2
    letters = max(len(turn.name) for turn in shown)
    return [
        h.div(".eve-fitted")[
            h.ol(".eve-order", style=f"--rows:{rows};--letters:{letters}")[
                [_line(desk, turn) for turn in shown]
            ]
        ],
        len(order) > len(shown) and parts.muted(f"and {len(order) - len(shown)} more"),
    ]


def _advance(desk: Desk) -> None:
    act(desk, "turn", "next")
    bring_into_view("has-turn")


def _line(desk: Desk, turn: Turn) -> h.Node:
    own = desk.evening.trackers_of(turn.name) if desk.seat == GM or not turn.player else []
    hp = next((each for each in own if is_hp(each.name) or (each.most and not turn.player)), None)
    armour = next((each for each in own if role_of(each.name) == "AC" and not turn.player), None)
    notes = [
        armour and h.small[f"AC {armour.value}"],
        turn.hidden and parts.badge("hidden", "warn"),
        turn.revealed and desk.seat == GM and parts.badge("HP shown", "good"),
    ]
    face = [
        h.b(class_=["score", {"red": turn.card.endswith(("♥", "♦"))}])[turn.reading],
        h.span(".who")[h.span(".name")[turn.name], notes, marks.badges(desk, turn.name)],
        hp
        and h.span(".hp")[
            h.b[hp.value], hp.most and [h.small[f"/{hp.most}"], charts.track(hp.value, hp.most)]
        ],
    ]
    item = h.li(
        class_={"down": turn.down, "player": turn.player},
        aria_current="true" if turn.current else None,
        data_key="has-turn" if turn.current else None,
    )
    if desk.seat != GM:
        return item[h.div(".front")[face]]
    press = controls.pressable(stat_block.opener(desk, turn.name))
    return item[tick_box(desk, turn.name), h.button(".front", press, title=turn.name)[face]]


def _adding(desk: Desk) -> h.Node:
    # The dialog stays open, since a fight has several kinds of foe.
    form = foe_form(desk, "Add", lambda words: desk.do(desk.shared(["foe", *words])))
    foes = [f"{turn.name} ({turn.reading})" for turn in desk.evening.order if not turn.player]
    return [form, parts.muted(" · ".join(foes) or "Only the name is needed. You alone see the numbers.")]


def _initiative(desk: Desk) -> h.Node:
    def roll(values: controls.Values) -> None:
        act(desk, "turn", "roll", typed(values, "dice"))

    def ask(values: controls.Values) -> None:
        act(desk, "ask", PUBLIC, typed(values, "dice"), "order=yes")

    def sort(lowest: bool) -> None:
        desk.do(desk.shared(["turn", "first", "lowest" if lowest else "highest"]))

    order = desk.evening.whole.order
    hint = (
        f"Left empty, each rolls their own Initiative, or else {order.dice}. Trackers count, as in d20+DEX."
    )
    rolling = controls.form(
        "turn-roll",
        controls.text("dice", "Dice for every player (optional)", help=hint),
        parts.row(
            controls.submit("Roll for them", roll), controls.submit("Ask them to roll", ask, tone="plain")
        ),
    )
    dealing = [
        [
            controls.button(f"Deal initiative: {deck.name}", partial(act, desk, "turn", "deal", deck.name)),
            controls.button("Shuffle and deal", partial(act, desk, "turn", "deal", deck.name, "shuffle=yes")),
        ]
        for deck in desk.evening.decks
    ]
    end = controls.button("End the fight", partial(act, desk, "turn", "clear"), tone="danger")
    return [
        bool(desk.players) and h.div(".well")[rolling],
        parts.row(
            controls.checkbox("lowest", "Lowest goes first", order.lowest_first, on_change=sort), dealing
        ),
        bool(order.entrants or order.round)
        and parts.row(end, h.small["The order empties, and the foes go."]),
    ]
