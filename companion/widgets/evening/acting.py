"""What the evening's dialogs share."""

from collections.abc import Callable, Sequence
from functools import partial

import htpy as h

from companion.core.errors import Refusal
from companion.core.events import Event
from companion.core.numbers import whole
from companion.evening.party import PARTY
from companion.widgets.kit import controls, parts
from companion.widgets.seat.desk import Desk

SHEETS = ".csv,.tsv,.txt,.xlsx"


def act(desk: Desk, *words: str) -> None:
    """Carry out a shared command, and close the dialog that asked for it."""
    desk.do(desk.shared(words), then=controls.close_when_saved)


def typed(values: controls.Values, name: str) -> str:
    return str(values.get(name) or "").strip()


def entered_number(label: str, text: str) -> int:
    try:
        return whole(text)
    except ValueError:
        raise Refusal(f"{label} needs a whole number, such as 3 or -1.") from None


def amount_in(values: controls.Values) -> int:
    if not (text := typed(values, "amount")).isdecimal():
        raise Refusal("The amount is a whole number, without a sign.")
    if len(text) > 9:
        raise Refusal("The amount has at most nine digits.")
    return entered_number("The amount", text)


def confirm_sheet(
    desk: Desk, words: Sequence[str], then: Callable[[Sequence[Event]], object] | None = None
) -> None:
    """Show what a sheet would do, and what of it would be left out, before it is used."""
    events = desk.preview(words := desk.shared(words)).events
    changes: h.Node = [
        [parts.notice(event.text, "warn") for event in events if event.kind == PARTY],
        h.ul(".feed")[[h.li[event.text] for event in events if event.kind != PARTY]],
    ]
    controls.confirm("Is this right?", changes, "Use it", partial(desk.do, words, then=then))


def picked_seats(values: controls.Values) -> str:
    picked = values.get("seats")
    return ",".join(map(str, picked)) if isinstance(picked, list) else ""
