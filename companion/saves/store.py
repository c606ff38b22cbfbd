"""The steps of a game, its people and their logs, kept without any knowledge of the rules.

Steps form a tree, and each knows who sat where and how far their logs had got. So moving the head is all
that it takes to go back. Call every method inside a transaction.
"""

import hashlib
import json
import secrets
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

from companion.core.events import GM, PUBLIC, Entry, Event, scope_of
from companion.core.numbers import jsonable
from companion.evening.handouts import HANDOUT, without_metadata
from companion.saves import rolls
from companion.saves.database import Database
from companion.saves.records import Blob, Records, Save, Step, StoredEntry, StoredEvent, StoredRoll, Write

#: People are numbered in the order that they joined. A clock's tick is written by nobody.
NOBODY, THE_GM = -1, 0


class Seat(NamedTuple):
    """Who holds a seat, and the end of their log."""

    person: int
    length: int
    latest: int
    latest_of_kind: Mapping[str, int]


class Notice(NamedTuple):
    """Word to a player about an undo. It is not in their log, which the undo has just rewound."""

    person: int
    #: The `Undone` row whose redo makes it untrue.
    undone: int
    text: str


class Store:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.records = Records(database)

    @contextmanager
    def beginning(self, game: str, seed: int, revision: int = 0) -> Iterator[None]:
        """The first write, which makes the tables."""
        self.records.create()
        with self._drafting(Save(1, game, str(seed), revision), THE_GM):
            self.set_links([""])
            self.set_notices([])
            self.records.change(extras=self.put("{}"))
            yield

    @contextmanager
    def writing(self, writer: int) -> Iterator[None]:
        save = self.records.save
        with self._drafting(save._replace(revision=save.revision + 1), writer):
            yield

    @contextmanager
    def _drafting(self, save: Save, writer: int) -> Iterator[None]:
        records = self.records
        with records.drafting(save):
            yield
            records.change(write=records.add(Write(0, save.write, save.revision, writer, records.save.head)))

    def head(self) -> Step:
        return self.step(self.records.save.head)

    def step(self, step: int) -> Step:
        return self.records.get(Step, step)

    def back_from(self, step: Step) -> Iterator[Step]:
        return self.records.chain(Step, step.id, "parent")

    def put(self, text: str) -> int:
        """Store text once, however many steps share it."""
        data = text.encode()
        digest = hashlib.sha256(data).digest()
        known = self.database.value("SELECT id FROM blobs WHERE digest = ?", digest)
        if known and self.records.get(Blob, known).digest == digest:
            return known
        return self.records.add(Blob(0, digest, zlib.compress(data)))

    def get(self, blob: int) -> str:
        return zlib.decompress(self.records.get(Blob, blob).data).decode()

    def picture(self, key: str) -> str:
        """A handout's picture as a data address, by the key that its entry holds."""
        digest = bytes.fromhex(key)
        blob = self.records.get(Blob, self.database.value("SELECT id FROM blobs WHERE digest = ?", digest))
        if blob.digest != digest:
            raise self.database.damaged("a picture is missing")
        return without_metadata(self.get(blob.id))

    def seats(self, step: Step) -> dict[str, Seat]:
        return dict(_seats_in(self.records.get(Blob, step.seats).data))

    def seat_of(self, person: int, step: Step) -> str | None:
        return next((name for name, seat in self.seats(step).items() if seat.person == person), None)

    def reseat(
        self, parent: Step | None, sources: Mapping[str, str], newcomers: Iterable[str]
    ) -> dict[str, Seat]:
        """Give each seat the log of its source. It keeps that person too, unless it is a newcomer's."""
        before = self.seats(parent) if parent else {}
        seats = {GM: before.get(GM, Seat(THE_GM, 0, 0, {}))}
        seats |= {name: before.get(old) or self._last_held(old, parent) for name, old in sources.items()}
        if newcomers := list(newcomers):
            links = self.links()
            for person, name in enumerate(newcomers, len(links)):
                seats[name] = seats[name]._replace(person=person)
            self.set_links([*links, *(new_token() for _ in newcomers)])
        return seats

    def _last_held(self, name: str, step: Step | None) -> Seat:
        earlier = map(self.seats, self.back_from(step)) if step else ()
        return next((seats[name] for seats in earlier if name in seats), Seat(NOBODY, 0, 0, {}))

    def add_step(
        self, step: Step, seats: dict[str, Seat], made: Iterable[StoredRoll], events: Iterable[Event]
    ) -> Step:
        """Complete a step with its rolls and its events, and make it the head."""
        latest = self.step(step.parent).roll if step.parent else 0
        for roll in made:
            latest = rolls.add(self.records, latest, roll)
        for event in events:
            self._add_event(event, step.made, seats)
        step = step._replace(seats=self.put(json.dumps(seats, separators=(",", ":"))), roll=latest)
        self.records.change(head=self.records.add(step))
        return step._replace(id=self.records.save.head)

    def _add_event(self, event: Event, made: str, seats: dict[str, Seat]) -> None:
        values = jsonable(event.data)
        if event.kind == HANDOUT and str(values.get("picture")).startswith("data:"):
            # A blob's id would count the hidden steps before it, which its digest does not.
            values["picture"] = self.records.get(Blob, self.put(values["picture"])).digest.hex()
        rolled_by = seats.get(str(values.get("seat"))) if event.kind == "roll" else None
        data, audience = json.dumps(values), json.dumps(sorted(event.audience))
        roller = rolled_by.person if rolled_by else 0
        event_id = self.records.add(StoredEvent(0, str(event.text), event.kind, data, audience, made, roller))
        # Seats whose logs have been the same so far go on sharing their entries.
        added: dict[int, int] = {}
        for name in filter(event.visible_to, seats):
            person, length, latest, of_kind = seats[name]
            if latest not in added:
                entry = StoredEntry(0, event_id, length + 1, latest, of_kind.get(event.kind, 0))
                added[latest] = self.records.add(entry)
            seats[name] = Seat(person, length + 1, added[latest], {**of_kind, event.kind: added[latest]})

    def log(self, step: Step, name: str, last: int | None = None, kinds: Sequence[str] = ()) -> list[Entry]:
        """A seat's log as it was after a step."""
        seats = self.seats(step)
        seat, names = seats[name], {each.person: held for held, each in seats.items()}
        # A chain for each kind keeps the cost the same however long the log is.
        chains = [
            self.records.chain(StoredEntry, seat.latest_of_kind.get(kind, 0), "previous_of_kind")
            for kind in set(kinds)
        ] or [self.records.chain(StoredEntry, seat.latest)]
        most = None if last is None or last < 0 else last
        newest = sorted((entry for chain in chains for entry in islice(chain, most)), reverse=True)[:last]
        entries = [self._entry(name, entry, names) for entry in reversed(newest)]
        # A line that was lost to damage keeps its place in a chain, but has none of that kind's data.
        return [entry for entry in entries if not kinds or entry.kind in kinds]

    def difference(self, seat: str, now: int, then: int) -> tuple[list[Entry], list[Entry]]:
        """What a log that ends at the entry `now` has gained and lost since it ended at `then`."""
        gained: list[Entry] = []
        lost: list[Entry] = []
        # An entry's id is higher than that of any before it, so the two walks meet where the logs part.
        while now != then:
            entry = self.records.get(StoredEntry, max(now, then))
            if now > then:
                gained.append(self._entry(seat, entry))
                now = entry.previous
            else:
                lost.append(self._entry(seat, entry))
                then = entry.previous
        # Undoing an earlier step makes a player's later ones again, at their first time. They are no news.
        again = {(entry.time, entry.text) for entry in gained} & {(entry.time, entry.text) for entry in lost}
        return (
            [entry for entry in reversed(gained) if (entry.time, entry.text) not in again],
            [entry for entry in reversed(lost) if (entry.time, entry.text) not in again],
        )

    def _entry(self, seat: str, entry: StoredEntry, names: Mapping[int, str] | None = None) -> Entry:
        """With the present `names` of people, a roll's data says who its roller is now."""
        _, text, kind, data, audience, made, roller = self.records.get(StoredEvent, entry.event)
        seats, values = tuple(json.loads(audience)), json.loads(data)
        if roller and names:
            values["seat"] = names.get(roller, f"{values['seat']} (who has left)")
        return Entry(entry.number, text, kind, values, scope_of(seats), seats if seat == GM else (), made)

    def news(self, step: Step) -> dict[str, int]:
        """How many entries a step added to each seat's log."""
        before = self.seats(self.step(step.parent)).values() if step.parent else ()
        lengths = {seat.person: seat.length for seat in before}
        return {name: seat.length - lengths.get(seat.person, 0) for name, seat in self.seats(step).items()}

    def told(self, step: Step, seat: str) -> list[Entry]:
        """What a step added to one seat's log."""
        count = self.news(step).get(seat)
        return self.log(step, seat, count) if count else []

    def witnesses(self, step: Step) -> list[str]:
        """The seats other than the GM whose log a step added to."""
        return [name for name, count in self.news(step).items() if count and name != GM]

    def rolls_of(self, step: Step) -> list[StoredRoll]:
        return rolls.since(self.records, step.roll, self.step(step.parent).roll if step.parent else 0)

    def links(self) -> list[str]:
        """Each person's token, whether or not they have a seat now."""
        return list(json.loads(self.get(self.records.save.links)))

    def set_links(self, links: Sequence[str]) -> None:
        self.records.change(links=self.put(json.dumps(links)))

    def take_links_from(self, later: "Store") -> None:
        """Go by another file's links, if it once had the very links that this one has."""
        digest = self.records.get(Blob, self.records.save.links).digest
        links = later.links()[: len(self.links())]
        if links != self.links() and later.database.value("SELECT id FROM blobs WHERE digest = ?", digest):
            with self.writing(NOBODY):
                self.set_links(links)

    def tokens(self) -> dict[str, str]:
        links, seats = self.links(), self.seats(self.head())
        return {name: links[seats[name].person] for name in (PUBLIC, *seats) if name != GM}

    def extra(self, key: str) -> Any:
        """A JSON value that undo leaves alone, such as the title, or None."""
        return json.loads(self.get(self.records.save.extras)).get(key)

    def set_extra(self, key: str, value: Any) -> None:
        extras = json.loads(self.get(self.records.save.extras))
        self.records.change(extras=self.put(json.dumps(extras | {key: value})))

    def notices(self) -> list[Notice]:
        return [Notice(*values) for values in json.loads(self.get(self.records.save.notices))]

    def set_notices(self, notices: Sequence[Notice]) -> None:
        self.records.change(notices=self.put(json.dumps(notices)))

    def dismiss_notices(self, person: int) -> None:
        self.set_notices([notice for notice in self.notices() if notice.person != person])


@lru_cache(maxsize=4)
def _seats_in(data: bytes) -> dict[str, Seat]:
    """Drawing one page asks for the same seats a dozen times."""
    return {name: Seat(*values) for name, values in json.loads(zlib.decompress(data)).items()}


def seat_holding(token: str, tokens: Mapping[str, str]) -> str | None:
    """Compared in constant time, so that a guess learns nothing from how soon it is refused."""
    guess = token.encode(errors="replace")
    return next((seat for seat in tokens if secrets.compare_digest(tokens[seat].encode(), guess)), None)


def new_token() -> str:
    return secrets.token_hex(16)
