"""The GM asks players for a roll, and sees the answers come in."""

from functools import partial

import htpy as h

from companion.core.events import GM, PUBLIC
from companion.widgets.evening.acting import act, picked_seats, typed
from companion.widgets.kit import controls, parts
from companion.widgets.seat.desk import Desk


def answers(desk: Desk) -> h.Node:
    """Who has answered, and with what."""
    if not (requests := desk.evening.requests):
        return None

    def topic(name: str) -> h.Node:
        replies = [
            parts.badge([each.roll.owner, " ", h.b[each.reply or "…"]], "good" if each.answer else "plain")
            for each in requests
            if each.topic == name
        ]
        return h.div(".row")[h.span(".label")[f"Asked: {name}"], replies]

    return h.div(".eve-answers", data_key="answers", aria_live="polite")[
        h.div[[topic(name) for name in dict.fromkeys(each.topic for each in requests)]],
        controls.button("✕", partial(act, desk, "ask", "clear"), tone="quiet", name="Stop asking"),
    ]


def asking_dialog(desk: Desk) -> h.Node:
    def ask(values: controls.Values) -> None:
        settings = [
            f"for={typed(values, 'for')}",
            f"to={GM if values.get('secret') == 'yes' else PUBLIC}",
        ]
        act(desk, "ask", picked_seats(values), typed(values, "dice"), *settings)

    hint = "Each player’s own trackers and saved rolls count."
    return controls.form(
        "ask",
        controls.chips("seats", "Who rolls", desk.audiences, several=True),
        h.div(".fields")[
            controls.text("dice", "Dice, or a saved roll’s name", placeholder="d20+DEX", help=hint),
            controls.text("for", "What for (optional)"),
        ],
        parts.row(
            controls.submit("Ask", ask), controls.checkbox("secret", "Hide each answer from the others")
        ),
    )
