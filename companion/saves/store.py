"""The steps of a game, their rolls and each seat's log, kept without any knowledge of the rules.

Steps form a tree. Undo and redo move the head along it, and mark which rolls and log entries are live.
Call every method inside a transaction.
"""

import hashlib
import json
import secrets
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from companion.core.chance import Roll
from companion.core.commands import Command
from companion.core.errors import Refusal, StaleRevision
from companion.core.events import GM, PUBLIC, Entry, Event, scope_of
from companion.core.numbers import jsonable
from companion.saves.database import Database


@dataclass(frozen=True)
class Step:
    id: int
    parent: int | None
    redo: int | None
    seat: str
    command: str
    status: str
    #: Blobs, by id.
    tables: int
    state: int
    tray: int

    @property
    def words(self) -> list[str]:
        return list(json.loads(self.command))


class Store:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._run = database.sql.execute
        self._value = database.value

    def begin(self, game: str, seed: int) -> None:
        self._run("INSERT INTO save VALUES (?, ?, 0, 0)", (game, str(seed)))

    def identity(self) -> tuple[str, int]:
        """The game's name and its seed."""
        row = self._run("SELECT game, seed FROM save").fetchone()
        if row is None or not str(row[1]).lstrip("-").isdecimal():
            raise self._database.damaged("it does not say which game it holds")
        return str(row[0]), int(row[1])

    def revision(self) -> int:
        return self._value("SELECT revision FROM save")

    def head(self) -> Step:
        return self.step(self._value("SELECT head FROM save"))

    def step(self, step: int) -> Step:
        row = self._run("SELECT * FROM steps WHERE id = ?", (step,)).fetchone()
        if row is None:
            raise self._database.damaged(f"step {step} is missing")
        return Step(*row)

    def put(self, text: str) -> int:
        """Store text once, however many steps share it."""
        data = text.encode()
        digest = hashlib.sha256(data).digest()
        if known := self._value("SELECT id FROM blobs WHERE digest = ?", digest):
            return known
        return self._insert("INSERT INTO blobs VALUES (NULL, ?, ?)", digest, zlib.compress(data))

    def get(self, blob: int) -> str:
        row = self._run("SELECT digest, data FROM blobs WHERE id = ?", (blob,)).fetchone()
        try:
            data = zlib.decompress(row[1])
        except (zlib.error, TypeError):
            data = b""
        if not row or hashlib.sha256(data).digest() != row[0]:
            raise self._database.damaged("a stored position fails its checksum")
        return data.decode()

    def add_step(self, command: Command, status: str, tables: int, state: int, tray: int) -> int:
        parent = self._value("SELECT head FROM save") or None
        row = (parent, command.seat, json.dumps(command.words), status, tables, state, tray)
        step = self._insert("INSERT INTO steps VALUES (NULL, ?, NULL, ?, ?, ?, ?, ?, ?)", *row)
        self._run("UPDATE steps SET redo = ? WHERE id = ?", (step, parent))
        self._run("UPDATE save SET head = ?", (step,))
        return step

    def add_rolls(self, step: int, rolls: Iterable[Roll]) -> None:
        for roll in rolls:
            label, sides = roll.request.label, roll.request.sides
            row = (step, label, roll.occurrence, sides, json.dumps(roll.faces), roll.physical, str(roll))
            self._run("INSERT INTO rolls VALUES (?, ?, ?, ?, ?, ?, ?, 1)", row)

    def occurrences(self, label: str) -> int:
        latest = "SELECT occurrence + 1 FROM rolls WHERE live AND label = ? ORDER BY occurrence DESC LIMIT 1"
        return self._value(latest, label)

    def rolls(self, step: int | None = None) -> list[str]:
        """The rolls of one step, or of the whole game."""
        where, parameters = ("live", ()) if step is None else ("step = ?", (step,))
        return [
            text for (text,) in self._run(f"SELECT text FROM rolls WHERE {where} ORDER BY rowid", parameters)
        ]

    def add_seats(self, step: int, predecessors: Mapping[str, str]) -> None:
        """Give each new seat a link, and whatever its log lacks of its predecessor's."""
        for seat, predecessor in predecessors.items():
            self._run("INSERT OR IGNORE INTO tokens VALUES (?, ?)", (seat, _token()))
            self._run(
                "INSERT INTO entries SELECT :seat, :last + row_number() OVER (ORDER BY number), :step,"
                " event, kind, 1 FROM entries WHERE live AND seat = :old AND event NOT IN"
                " (SELECT event FROM entries WHERE live AND seat = :seat)",
                {"seat": seat, "last": self._last_number(seat), "step": step, "old": predecessor},
            )

    def add_events(self, step: int, events: Iterable[Event], players: Sequence[str]) -> None:
        numbers = {seat: self._last_number(seat) for seat in (GM, PUBLIC, *players)}
        for event in events:
            data, audience = json.dumps(jsonable(event.data)), json.dumps(sorted(event.audience))
            row = (step, event.text, event.kind, data, audience)
            event_id = self._insert("INSERT INTO events VALUES (NULL, ?, ?, ?, ?, ?)", *row)
            for seat in filter(event.visible_to, numbers):
                numbers[seat] += 1
                entry = (seat, numbers[seat], step, event_id, event.kind)
                self._run("INSERT INTO entries VALUES (?, ?, ?, ?, ?, 1)", entry)

    def _last_number(self, seat: str) -> int:
        return self._value(
            "SELECT number FROM entries WHERE live AND seat = ? ORDER BY number DESC LIMIT 1", seat
        )

    def log(self, seat: str, last: int | None = None, kinds: Sequence[str] = ()) -> list[Entry]:
        # One indexed query per kind keeps the cost the same however long the log is.
        rows: list[tuple[int, str, str, str, str]] = []
        for kind in set(kinds) or [None]:
            rows += self._run(
                "SELECT number, text, events.kind, data, audience FROM entries"
                " JOIN events ON events.id = event"
                f" WHERE live AND seat = :seat {'AND entries.kind = :kind' if kind else ''}"
                " ORDER BY number DESC LIMIT :last",
                {"seat": seat, "kind": kind, "last": -1 if last is None else last},
            )
        try:
            return [_entry(seat, *row) for row in sorted(rows, reverse=True)[:last][::-1]]
        except (ValueError, TypeError):
            raise self._database.damaged("its log cannot be read") from None

    def witnesses(self, step: int) -> list[str]:
        """The seats other than the GM whose log a step added to."""
        query = "SELECT DISTINCT seat FROM entries WHERE step = ? AND seat != ? ORDER BY rowid"
        return [seat for (seat,) in self._run(query, (step, GM))]

    def undo(self) -> Step:
        step = self.head()
        if step.parent is None:
            raise Refusal("There is nothing to undo: this is the start of the game.")
        self._move(step.parent, step.id, live=False)
        return step

    def redo(self) -> Step:
        if (step := self.head().redo) is None:
            raise Refusal("There is nothing to redo.")
        self._move(step, step, live=True)
        return self.step(step)

    def _move(self, head: int, step: int, *, live: bool) -> None:
        self._run("UPDATE save SET head = ?", (head,))
        for table in ("rolls", "entries"):
            self._run(f"UPDATE {table} SET live = ? WHERE step = ?", (live, step))

    def claim_revision(self, writer: str | None, seen: int | None) -> None:
        """Count a write, unless its writer has missed one of their own or one of the GM's.

        Other players' writes do not matter, so independent orders both land. A clock's tick has no writer.
        """
        latest = self._value("SELECT max(revision) FROM writers WHERE seat IN (?, ?)", writer, GM)
        if seen is not None and seen < latest:
            raise StaleRevision(
                "The game has moved on, so that was not done. Look again, and repeat it if need be."
            )
        self._run("UPDATE save SET revision = revision + 1")
        if writer:
            self._run("INSERT OR REPLACE INTO writers SELECT ?, revision FROM save", (writer,))

    def tokens(self) -> dict[str, str]:
        return dict(self._run("SELECT seat, token FROM tokens"))

    def reissue(self, seat: str) -> None:
        self._run("INSERT OR REPLACE INTO tokens VALUES (?, ?)", (seat, _token()))

    def _insert(self, statement: str, *values: object) -> int:
        return self._run(statement, values).lastrowid or 0


def _token() -> str:
    return secrets.token_hex(16)


def _entry(seat: str, number: int, text: str, kind: str, data: str, audience: str) -> Entry:
    seats = tuple(json.loads(audience))
    return Entry(number, text, kind, json.loads(data), scope_of(seats), seats if seat == GM else ())
