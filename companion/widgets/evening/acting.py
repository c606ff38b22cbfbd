"""What the evening's dialogs share."""

from companion.core.errors import Refusal
from companion.core.numbers import whole
from companion.widgets.kit import controls
from companion.widgets.seat.desk import Desk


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


def picked_seats(values: controls.Values) -> str:
    picked = values.get("seats")
    return ",".join(map(str, picked)) if isinstance(picked, list) else ""
