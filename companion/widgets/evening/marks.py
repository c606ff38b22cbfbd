"""Conditions: as badges, and the form that gives one."""

from collections.abc import Callable, Sequence
from functools import partial

import htpy as h

from companion.core.events import Event
from companion.evening.model import Mark
from companion.widgets.evening.acting import typed
from companion.widgets.kit import controls, parts
from companion.widgets.seat.desk import Desk


def _words(mark: Mark) -> str:
    return f"{mark.text} · {mark.turns}" if mark.turns else mark.text


def badges(desk: Desk, owner: str) -> h.Node:
    return [parts.badge(_words(mark), "bad") for mark in desk.evening.marks_of(owner)]


def ending_buttons(desk: Desk, owner: str) -> h.Node:
    def button(mark: Mark) -> h.Node:
        end = partial(desk.do, desk.shared(["mark", owner, mark.text, "remove=yes"]))
        return controls.button(f"{_words(mark)} ✕", end, tone="danger", name=f"End {mark.text}")

    marks = desk.evening.marks_of(owner)
    return bool(marks) and parts.row([button(mark) for mark in marks])


def marking_form(
    desk: Desk, owners: Sequence[str], then: Callable[[Sequence[Event]], object] | None = None
) -> h.Node:
    def mark(values: controls.Values) -> None:
        words = ["mark", ",".join(owners), typed(values, "condition"), f"rounds={typed(values, 'rounds')}"]
        desk.do(desk.shared(words), then=then)

    entry = h.div(".dice-entry")[
        controls.text("condition", "Condition", placeholder="Prone"),
        controls.number("rounds", "Rounds (optional)", low=1),
        controls.submit("Mark", mark, tone="plain"),
    ]
    return controls.form("mark", entry)
