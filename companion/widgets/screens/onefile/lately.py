"""The latest turns of a one-file game, in a few lines."""

from collections.abc import Sequence

import htpy as h

from companion.core.events import Entry
from companion.widgets.kit import parts

#: In characters. Earlier turns give way, so that a phone keeps the table in sight.
_ROOM = 220
KINDS = ("move", "told", "setup", "bot", "rules")
_DICE_SHOWN, _TURNS_SHOWN, _TOLD_SHOWN = 8, 3, 6


class Lately:
    def __init__(self, entries: Sequence[Entry]) -> None:
        start = max((at for at, entry in enumerate(entries) if entry.kind == "setup"), default=0)
        self._entries = entries = entries[start:]
        #: The reader's latest choice among those that all make at once. What came of it has its own line.
        self.choice = next((each.data["choice"] for each in reversed(entries) if "choice" in each.data), "")
        #: The number of the latest entry that a move or a deal has brought.
        self.latest_move = next(
            (each.number for each in reversed(entries) if each.kind in ("move", "setup")), 0
        )
        #: Each run of moves by one seat, with what they told.
        self._runs: list[list[Entry]] = []
        mover = None
        for entry in (entry for entry in entries if not entry.data.get("choice")):
            seat = mover if entry.kind == "told" else entry.data.get("seat", entry.number)
            if entry.kind == "rules" and self._runs and self._runs[-1][-1].kind == "rules":
                self._runs.pop()  # A designer may edit many times between two moves.
            if not self._runs or seat != mover:
                self._runs.append([])
            self._runs[-1].append(entry)
            mover = seat
        del self._runs[:-_TURNS_SHOWN]
        while self._runs[1:] and sum(len(each.text) for run in self._runs for each in _kept(run)) > _ROOM:
            del self._runs[0]

    @property
    def since(self) -> int:
        """The number of the first entry that is in sight."""
        return self._runs[0][0].number if self._runs else 0

    def render(self) -> h.Node:
        """Newest first."""
        return h.ul(".lately", aria_label="Latest moves")[[_line(run) for run in reversed(self._runs)]]

    def told_earlier(self) -> h.Node:
        """What the reader alone was told may matter for the whole game."""
        own = [each for each in self._entries if each.kind == "told" and each.scope == "private"]
        lines = [h.p[parts.when(each), each.text] for each in own if each.number < self.since][-_TOLD_SHOWN:]
        return parts.notice([h.span(".label")["Told in private"], lines]) if lines else None


def _kept(run: Sequence[Entry]) -> list[Entry]:
    """A run's last move and all that it told, and any moves before that which leave no dice to show."""
    moves = [entry for entry in run if entry.kind != "told"]
    kept = [*[entry for entry in moves[:-1] if not entry.data.get("dice")][-3:], *moves[-1:]]
    return [entry for entry in run if entry in kept or entry.kind == "told"]


def _line(run: Sequence[Entry]) -> h.Node:
    faces = [face for entry in run for roll in entry.data.get("dice", ()) for face in roll]
    dice = [h.span(".die.small")[face] for face in faces[-_DICE_SHOWN:]]

    def said(at: int, entry: Entry) -> h.Node:
        text = entry.text.removeprefix(f"{entry.data.get('seat')}: ") if at else entry.text
        return [h.span(class_={"private": entry.scope == "private", "told": entry.kind == "told"})[text], " "]

    return h.li[
        len(faces) > _DICE_SHOWN and "…", dice, h.span[[said(*each) for each in enumerate(_kept(run))]]
    ]
