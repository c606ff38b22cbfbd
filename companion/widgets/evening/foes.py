"""The form for one kind of foe, which serves the turn order and the encounters alike."""

from collections.abc import Callable, Sequence

import htpy as h

from companion.core.errors import Refusal
from companion.evening.model import FoeRow, key
from companion.widgets.evening.acting import typed
from companion.widgets.kit import controls, parts
from companion.widgets.seat.desk import Desk

#: What the odds of a fight are worked out from, each with an example.
_USUAL = {"HP": "7", "AC": "15", "Attack": "d20+4", "Damage": "d6+2"}


def foe_form(
    desk: Desk, label: str, send: Callable[[Sequence[str]], object], row: FoeRow | None = None
) -> h.Node:
    """`send` gets the words that follow `foe`."""
    cells = dict(row.cells) if row else {}
    spelled = {key(heading): heading for heading in cells}
    headings = list(dict.fromkeys([*(spelled.get(key(name), name) for name in _USUAL), *cells]))

    def submit(values: controls.Values) -> None:
        given = {heading: typed(values, f"cell-{heading}") for heading in headings}
        other, value = typed(values, "other"), typed(values, "other-value")
        if bool(other) != bool(value):
            raise Refusal("Anything else needs both a name, and a number or dice.")
        given |= {name: typed(values, name) for name in ("count", "order", "hidden")}
        pairs = (*given.items(), (other, value))
        send(
            [row.name if row else typed(values, "name"), *(f"{name}={cell}" for name, cell in pairs if cell)]
        )

    fields = [
        not row and controls.text("name", "Name", placeholder="Goblin"),
        controls.number("count", "How many", row.count if row else 1, low=1),
        [
            controls.text(f"cell-{name}", name, cells.get(name, ""), placeholder=_USUAL.get(name, ""))
            for name in headings
        ],
        controls.text("order", "Initiative", row.order if row else "d20", placeholder="14, or d20+2"),
        controls.checkbox("hidden", "Hidden", bool(row and row.hidden)),
    ]
    other = h.div(".dice-entry")[
        controls.text("other", "Its name", placeholder="Morale"),
        controls.text("other-value", "Number or dice", placeholder="2d6"),
    ]
    return controls.form(
        "foe",
        h.div(".fields.eve-fields")[fields],
        parts.fold("Another tracker or roll", other),
        parts.row(controls.submit(label, submit)),
    )
