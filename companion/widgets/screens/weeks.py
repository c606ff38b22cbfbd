"""What pages show in a game over weeks: the deadline, and what a returning player has missed."""

from collections.abc import Callable
from functools import partial

import htpy as h

from companion.core.words import counted
from companion.saves import Session
from companion.widgets.kit import controls, parts
from companion.widgets.kit.page import Panel, current
from companion.widgets.seat.desk import Desk

_MOST_MISSED = 8


def countdown(session: Session) -> h.Node:
    if not (deadline := session.deadlines.current()):
        return None
    due = deadline.due.isoformat()
    return h.div(".notice.accent.deadline", data_key="deadline", role="timer")[
        h.span[
            f"Deadline for {deadline.purpose}: " if deadline.purpose else "Deadline: ",
            h.time(datetime=due, data_dated=True),
        ],
        h.b[h.time(datetime=due, data_countdown=True)],
    ]


class MissedPanel(Panel):
    """What has reached a player's log since they last had their page in front of them."""

    #: The numbers of the first and the last entry on show.
    _range: tuple[int, int] | None = None

    def __init__(self, session: Session, desk: Desk, is_shown: Callable[[int], bool]) -> None:
        self._news, self._desk, self._is_shown = session.news, desk, is_shown
        self._shown = _MOST_MISSED
        self.keep("missed", "_range")
        self._gather()

    def restored(self) -> None:
        self._gather()

    def _gather(self) -> None:
        if (count := self._news.unseen(self._desk.seat)) and not self._is_shown(count):
            last = self._desk.log(last=1)[0].number
            first = last + 1 - count
            self._range = min(first, self._range[0] if self._range else first), last

    def _looked(self, mark: int, returned: bool) -> None:
        seat = self._desk.present_seat()
        if returned:
            self._gather()
        self._news.mark_seen(seat, mark)

    def render(self) -> h.Node:
        current().when_looked_at(partial(self._looked, self._news.end_of_log(self._desk.seat)))
        return h.div(".stack", data_key="missed", data_looks=True, hidden=not self._range)[self._card()]

    def _card(self) -> h.Node:
        if not self._range or not (latest := self._desk.log(last=1)):
            return None
        first, last = self._range
        entries = self._desk.log(last=max(0, latest[0].number + 1 - first))
        if not (entries := [entry for entry in entries if entry.number <= last]):
            return None
        more = partial(setattr, self, "_shown", self._shown + 100)
        card = parts.card(
            "New since you last looked",
            parts.feed(entries[-self._shown :]),
            len(entries) > self._shown
            and controls.button(f"Show {len(entries) - self._shown} earlier", more),
            aside=controls.button("Got it", partial(setattr, self, "_range", None)),
            mood="accent",
        )
        return parts.cue(f"missed:{last}", counted(len(entries), "new line"), card)
