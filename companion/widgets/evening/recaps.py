"""Ending a session, and printing its recaps."""

import re

import htpy as h

from companion.core.events import GM
from companion.evening.commands import session_heading
from companion.widgets.evening.acting import typed
from companion.widgets.kit import controls, parts
from companion.widgets.kit.page import current
from companion.widgets.seat.desk import Desk


def recaps_card(desk: Desk) -> h.Node:
    """A player's own, the latest first."""
    titles = desk.evening.sessions
    recaps = [_recap(desk, n, desk.seat, session_heading(titles, n)) for n in range(len(titles), 0, -1)]
    older = len(recaps) > 1 and parts.fold("Earlier sessions", recaps[1:])
    return bool(recaps) and parts.card("Recaps", recaps[0], older)


def _recap(desk: Desk, number: int, seat: str, label: str) -> h.Node:
    def page() -> str:
        return desk.recap(number, seat if desk.seat == GM else None).html()

    name = "-".join(re.findall(r"\w+", f"session {number} {seat}".lower()))
    buttons = [
        controls.print_page("Print", page, name=f"Print the recap: {label}"),
        controls.download("Download", f"{name}.html", page),
    ]
    return h.div(".save")[h.b[label], h.div(".row")[buttons]]


def sessions_dialog(desk: Desk) -> h.Node:
    titles, memory = desk.evening.sessions, current().memory

    def end(values: controls.Values) -> None:
        desk.do(desk.shared(["session", "end", typed(values, "title")]))
        memory.pop("recap", None)

    ending = controls.form(
        f"session:{len(titles) + 1}",
        h.div(".dice-entry")[
            controls.text("title", f"A title for session {len(titles) + 1} (optional)"),
            controls.submit(f"End session {len(titles) + 1}", end, tone="plain" if titles else "primary"),
        ],
        parts.muted("Each player gets a recap of what they knew. Trackers, rolls and handouts carry on."),
    )
    if not titles:
        return ending
    choices = {str(number): session_heading(titles, number) for number in range(len(titles), 0, -1)}
    chosen = memory.chosen("recap", choices)
    readers = {**desk.audiences, GM: "The GM (all secrets)"}
    return [
        h.div(".well")[ending],
        controls.select("recap", "Recaps of", choices, chosen, on_change=memory.setter("recap")),
        [_recap(desk, int(chosen), seat, label) for seat, label in readers.items()],
    ]
