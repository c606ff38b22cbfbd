"""Reading a save of format 1, in which a seat was only a name, and bringing it up to date."""

import hashlib
import json
import zlib
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from companion.core.events import GM, Event
from companion.saves.database import FORMAT_VERSION, Database
from companion.saves.records import Step, StoredRoll, Undone
from companion.saves.store import Store
from companion.saves.timeline import Timeline, game_of

_TABLES = ("save", "blobs", "steps", "rolls", "events", "entries", "writers", "tokens")


def summary(database: Database) -> tuple[str, str]:
    """The game and its status."""
    row = database.sql.execute("SELECT game, status FROM save JOIN steps ON steps.id = head").fetchone()
    if row is None:
        raise database.damaged("it does not say which game it holds")
    return str(row[0]), str(row[1])


def tokens(database: Database) -> dict[str, str]:
    return dict(database.sql.execute("SELECT seat, token FROM tokens"))


def upgrade(database: Database) -> None:
    """Rewrite the save in one transaction, so that a failure leaves it as it was."""
    with database.transaction(write=True):
        if database.version != 1:  # Another page got there first.
            return
        database.check()
        for table in _TABLES:
            database.sql.execute(f"ALTER TABLE {table} RENAME TO old_{table}")
        try:
            _Upgrade(database).run()
        except (ValueError, TypeError, LookupError, zlib.error):
            raise database.damaged("its steps cannot be read") from None
        for table in _TABLES:
            database.sql.execute(f"DROP TABLE old_{table}")
        database.sql.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


class _Upgrade:
    """Records each old step afresh. No rule is run: states, rolls and events are copied as they are."""

    def __init__(self, database: Database) -> None:
        self._database, self._store = database, Store(database)
        #: By their old ids.
        self._steps: dict[int, Step] = {}
        self._blob = lru_cache(maxsize=None)(self._copy_blob)
        self._tray = lru_cache(maxsize=None)(self._copy_tray)

    def _rows(self, query: str, *parameters: object) -> list[Any]:
        return self._database.sql.execute(query, parameters).fetchall()

    def run(self) -> None:
        ((game, seed, head, revision),) = self._rows("SELECT * FROM old_save")
        timeline, records = Timeline(self._store, game_of(self._store, game)), self._store.records
        with self._store.beginning(game, int(seed), revision):
            self._copy_steps(timeline)
            done = list(self._line(head, "parent"))[::-1]
            undone = list(self._line(head, "redo"))[1:]
            self._check_head(done)
            for step in (self._steps[old] for old in reversed(undone)):
                redo = Undone(0, records.save.undone, step.id, step.id, step.parent)
                records.change(undone=records.add(redo))
            records.change(head=self._steps[head].id)
            self._hand_out_links(done, undone)

    def _copy_blob(self, old: int) -> int:
        return self._store.put(self._old_text(old))

    def _copy_tray(self, old: int) -> tuple[int, int]:
        """Format 1 kept the shelf inside the tray."""
        tray = json.loads(self._old_text(old))
        shelf = tray.pop("tables", [])
        return self._store.put(json.dumps(tray)), self._store.put(json.dumps(shelf))

    def _old_text(self, old: int) -> str:
        ((digest, packed),) = self._rows("SELECT digest, data FROM old_blobs WHERE id = ?", old)
        if hashlib.sha256(data := zlib.decompress(packed)).digest() != digest:
            raise self._database.damaged("a stored position fails its checksum")
        return data.decode()

    def _copy_steps(self, timeline: Timeline) -> None:
        rolls, events = defaultdict(list), defaultdict(list)
        for old, *roll, _ in self._rows("SELECT * FROM old_rolls ORDER BY rowid"):
            rolls[old].append(StoredRoll(0, 0, *roll))
        for _, old, text, kind, data, audience in self._rows("SELECT * FROM old_events ORDER BY id"):
            events[old].append(Event(text, frozenset(json.loads(audience)), kind, json.loads(data)))
        for old, above, _, seat, command, status, *blobs in self._rows("SELECT * FROM old_steps ORDER BY id"):
            parent = self._steps[above] if above else None
            (tables, state), (tray, shelf) = map(self._blob, blobs[:2]), self._tray(blobs[2])
            person, sent = timeline.person(parent, seat), int(seat != GM)
            step = Step(
                0,
                parent.id if parent else 0,
                seat,
                person,
                sent,
                command,
                status,
                "",
                tables,
                state,
                tray,
                shelf,
                0,
                0,
            )
            seats = timeline.seats_after(parent, timeline.state(state))
            self._steps[old] = self._store.add_step(step, seats, rolls[old], events[old])

    def _line(self, old: int, link: str) -> Iterator[int]:
        for _ in self._steps:
            yield old
            if not (old := self._database.value(f"SELECT {link} FROM old_steps WHERE id = ?", old)):
                return
        raise self._database.damaged("its steps go round in a circle")

    def _check_head(self, done: list[int]) -> None:
        """Format 1 has no checksum on its head, but the log says which steps were in force."""
        path = set(done)
        for step, live in self._rows("SELECT DISTINCT step, live FROM old_entries"):
            if bool(live) != (step in path):
                raise self._database.damaged("its log and its position disagree")

    def _hand_out_links(self, done: list[int], undone: list[int]) -> None:
        """A name's link stays with the first person to bear that name. Later bearers get a new one."""
        first: dict[str, int] = {}
        names: dict[int, str] = {}
        for old in (*done, *undone):
            for name, seat in self._store.seats(self._steps[old]).items():
                first.setdefault(name, seat.person)
                if old <= done[-1] or seat.person not in names:
                    names[seat.person] = name
        links, old_links = self._store.links(), dict(self._rows("SELECT * FROM old_tokens"))
        for person, name in names.items():
            if name in old_links and first[name] == person:
                links[person] = old_links[name]
        self._store.set_links(links)
