"""What is new in a seat's log: since its player last looked, and since the GM last posted it.

A mark is the id of a log entry, not its number, which an undo hands on to another entry. Ids count hidden
steps too, so they never go to a page.
"""

import hashlib
from contextlib import suppress
from dataclasses import dataclass

from companion.core.errors import Refusal, SaveError
from companion.core.events import GM, Entry
from companion.core.names import find
from companion.saves.folder import recall, remember
from companion.saves.store import NOBODY, Seat, Store

POSTED = "posted"


@dataclass(frozen=True)
class Unposted:
    seat: str
    entries: list[Entry]
    #: What was posted and has since been undone.
    withdrawn: list[Entry]
    #: Pass it to `mark_posted`, so that whatever came in meanwhile stays new.
    mark: int


class News:
    def __init__(self, store: Store) -> None:
        self._store, self._transaction = store, store.database.transaction

    def _seat(self, name: str) -> tuple[str, Seat]:
        seats = self._store.seats(self._store.head())
        if (name := find(name, seats, "seat")) == GM:
            raise Refusal("News is for the public or for one player. The GM's log holds every secret.")
        return name, seats[name]

    def _marks(self, seat: Seat) -> list[int]:
        """Where this person's news ended the last time but one, and the last time."""
        return list((self._store.extra(POSTED) or {}).get(str(seat.person), [0, 0]))

    def unposted(self, name: str, *, again: bool = False) -> Unposted:
        """With `again`, from the time before last: for a post that went astray."""
        with self._transaction():
            name, seat = self._seat(name)
            before, last = self._marks(seat)
            return Unposted(
                name, *self._store.difference(name, seat.latest, before if again else last), seat.latest
            )

    def mark_posted(self, posted: Unposted, *, again: bool = False) -> None:
        with self._transaction(write=True), self._store.writing(NOBODY):
            _, seat = self._seat(posted.seat)
            before, last = self._marks(seat)
            marks = [before if again or last == posted.mark else last, posted.mark]
            self._store.set_extra(POSTED, (self._store.extra(POSTED) or {}) | {str(seat.person): marks})

    def _file(self, folder: str, name: str) -> str:
        """Looking changes no save, or every glance would redraw every page."""
        with self._transaction():
            key = f"{self._store.records.save.seed} {self._store.links()[self._seat(name)[1].person]}"
        return f"{folder}/{hashlib.sha256(key.encode()).hexdigest()[:24]}"

    def unseen(self, name: str) -> int:
        """How many entries at the end of a player's log are new to them. On a first visit, none."""
        with self._transaction():
            name, seat = self._seat(name)
            if (mark := recall(self._file("looked", name))).isdecimal():
                # The mark may come from a later copy of this save than the one that was put back.
                with suppress(SaveError):
                    gained, _ = self._store.difference(name, seat.latest, int(mark))
                    return seat.length + 1 - gained[0].number if gained else 0
        return 0

    def end_of_log(self, name: str) -> int:
        with self._transaction():
            return self._seat(name)[1].latest

    def mark_seen(self, name: str, mark: int) -> None:
        remember(self._file("looked", name), str(mark))

    def bookmark(self, name: str) -> str:
        """How far a player has read their handouts, on any of their pages."""
        return recall(self._file("read", name))

    def set_bookmark(self, name: str, bookmark: str) -> None:
        remember(self._file("read", name), bookmark)
