"""The shelf in little room: a button for each table, and what was last drawn."""

from functools import partial

import htpy as h

from companion.core.events import PUBLIC
from companion.dice.notation.grammar import parameters
from companion.widgets.dice.audience import Audience
from companion.widgets.dice.parts import latest_results
from companion.widgets.kit import controls, parts
from companion.widgets.kit.page import current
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
            else partial(audience.send, ["draw", table.name, f"to={to}"]),
            name=f"Draw from {table.name}",
        )
        for table in tables
    ]
    manner = to != PUBLIC and parts.badge("in secret" if to == desk.seat else f"to {to}", "warn")
    drawn = latest_results(desk, "draw") if desk.log("draw", last=1) else None
    body = h.div(".eve-shelf")[h.div(".row")[buttons], drawn]
    return bool(buttons) and parts.card("Roll tables", body, aside=manner)
