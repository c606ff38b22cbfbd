"""A button for each roll table. What it draws is shown in the dice tray."""

from functools import partial

import htpy as h

from companion.core.events import PUBLIC
from companion.dice.notation.grammar import parameters
from companion.widgets.dice.audience import Audience
from companion.widgets.kit import controls, parts
from companion.widgets.kit.page import bring_into_view, current
from companion.widgets.seat.desk import Desk


def shelf_card(desk: Desk) -> h.Node:
    def open_shelf(name: str) -> None:
        current().memory |= {"tab": "dice", "shelf": name}

    audience = Audience(desk)
    to, tables = audience.seat, desk.tray.tables
    buttons = [
        controls.button(
            table.name,
            # The values of a die's parameters are asked for on the shelf's own tab.
            partial(open_shelf, table.name)
            if table.formula and parameters(table.formula)
            else partial(
                audience.send, ["draw", table.name, f"to={to}"], lambda _: bring_into_view("results")
            ),
            name=f"Draw from {table.name}",
        )
        for table in tables
    ]
    manner = to != PUBLIC and parts.badge("in secret" if to == desk.seat else f"to {to}", "warn")
    body = h.div(".row.eve-shelf")[buttons]
    return bool(buttons) and parts.card("Roll tables", body, aside=manner)
