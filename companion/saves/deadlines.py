"""The GM's deadline, and who has yet to act.

A deadline is a public entry in the log, so it is undone and exported like any step. It stops nobody, and
rules never see it.
"""

import re
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo
from itertools import islice, pairwise

from companion.core.commands import Command
from companion.core.errors import Refusal
from companion.core.events import GM, PUBLIC, public
from companion.saves.timeline import Timeline

KIND = "deadline"
MAX_PURPOSE = 120
#: How far back to look for a player's last step.
_MAX_STEPS = 2000
#: The words of the step that sets a deadline after the last one has passed or been lifted.
_AFRESH = (KIND, "afresh")


@dataclass(frozen=True)
class Deadline:
    due: datetime
    purpose: str


def read_time(text: str, zone: tzinfo | None = None) -> datetime:
    """A time such as `2027-01-03 20:00`, in its own offset, or else in `zone`, or else this computer's.

    >>> read_time("2027-01-03 20:00+01:00").astimezone(UTC).hour
    19
    >>> read_time("2027-01-03 8:00", UTC).hour
    8
    """
    try:
        typed = datetime.fromisoformat(re.sub(r" (?=\d:)", " 0", text.strip()))
        if ":" not in text:
            raise ValueError
        if typed.tzinfo:
            return typed
        first, second = (
            typed.replace(fold=fold, tzinfo=zone) if zone else typed.replace(fold=fold).astimezone()
            for fold in (0, 1)
        )
    except (ValueError, OverflowError, OSError):
        raise Refusal(f"“{text[:40]}” is not a date and a time, such as 2027-01-03 20:00.") from None
    if first.timestamp() != second.timestamp():
        raise Refusal(f"The clocks change at {typed:%H:%M} that night, so choose a time a little later.")
    return first


class Deadlines:
    def __init__(
        self, timeline: Timeline, writing: Callable[[str, int | None], AbstractContextManager[int]]
    ) -> None:
        self._timeline, self._store, self._writing = timeline, timeline.store, writing

    def current(self) -> Deadline | None:
        """The latest deadline, until it is lifted, or its round or the game is over.

        In a game without rounds it also goes once it has passed and the game has moved on.
        """
        with self._store.database.transaction():
            head, game = self._store.head(), self._timeline.game
            entries = self._store.log(head, PUBLIC, 1, [KIND])
            if not entries or not (data := entries[0].data).get("due"):
                return None
            due = datetime.fromisoformat(data["due"])
            if data["status"] != head.status:
                if game.plays_in_rounds or due <= datetime.now(UTC):
                    return None
                at = self._timeline.load(head)
                if game.result(at.tables, at.state) is not None:
                    return None
        return Deadline(due, data["purpose"])

    def set(self, due: datetime, purpose: str = "", *, seen: int | None = None) -> str:
        """Announce a deadline in place of any other, and return the announcement."""
        purpose, now = " ".join(purpose.split()), datetime.now(UTC)
        if len(purpose) > MAX_PURPOSE:
            raise Refusal(f"What a deadline is for has at most {MAX_PURPOSE} characters.")
        offset = f"{due:%z}"
        when = f"{due:%A} {due.day} {due:%B %Y, %H:%M} (UTC{offset[:3]}:{offset[3:5]})"
        if due <= now:
            raise Refusal(f"{when} has already passed.")
        with self._writing(GM, seen):
            # Putting a deadline off does not make those who have acted act again.
            earlier = self._store.log(self._store.head(), PUBLIC, 1, [KIND])
            afresh = bool(earlier) and not ((standing := self.current()) and standing.due > now)
            text = f"Deadline for {purpose}: {when}." if purpose else f"Deadline: {when}."
            self._record(_AFRESH if afresh else (KIND,), text, due=due.isoformat(), purpose=purpose)
        return text

    def lift(self, *, seen: int | None = None) -> str:
        with self._writing(GM, seen):
            if not self.current():
                raise Refusal("There is no deadline to lift.")
            self._record((KIND,), text := "The deadline is lifted.")
        return text

    def _record(self, words: tuple[str, ...], text: str, **data: str) -> None:
        head = self._store.head()
        event = public(text, KIND, status=head.status, **data)
        self._timeline.record(head, Command(words), self._timeline.load(head), head.tables, [event])
        self._store.records.change(undone=0)

    def awaited(self) -> list[str]:
        """The players who have not yet acted. It can betray a secret order, so it is for the GM alone.

        Unless the game itself says, they are those with no step since the game's status last changed, or
        since a new deadline followed an old one.
        """
        with self._store.database.transaction():
            head = self._store.head()
            at = self._timeline.load(head)
            if (named := at.game.awaited(at.tables, at.state)) is not None:
                return list(named)
            seats = self._store.seats(head)
            waiting = {seats[name].person: name for name in at.players}
            for step, before in pairwise(islice(self._store.back_from(head), _MAX_STEPS)):
                if not waiting or step.status != before.status or step.words == _AFRESH:
                    break
                waiting.pop(step.person, None)
        return list(waiting.values())
