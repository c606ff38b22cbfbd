"""Making a sound save of one with holes, where no copy has the rows that were lost."""

import json
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

from companion.core.errors import LostSave, SaveError
from companion.core.events import PUBLIC
from companion.core.words import counted
from companion.saves.news import POSTED
from companion.saves.records import Blob, Row, Step, StoredEntry, StoredEvent, StoredRoll
from companion.saves.store import NOBODY, Seat, Store, new_token

_LOST_LINE = StoredEvent(0, "(This line was lost to damage.)", "lost", "{}", json.dumps([PUBLIC]))


def salvage(store: Store, missing: set[int]) -> list[str]:
    """Fill the holes at these ids, and say what they cost. Call it inside a write transaction."""
    records = store.records
    lines = missing & {row.event for row in records.after(1) if isinstance(row, StoredEntry)}
    for id in lines:
        records.put(_LOST_LINE._replace(id=id))
    lost = [f"The text of {counted(len(lines), 'line')} of the log was lost."] if lines else []
    if missing := missing - lines:
        records.put(records.save._replace(write=0, undone=0))
        with store.writing(NOBODY):
            lost += _begin_anew(store, missing)
        for id in missing:  # Nothing leads to these any more, but ids must run without a gap.
            records.put(Blob(id, b"", b""))
    return lost


def _begin_anew(store: Store, missing: set[int]) -> list[str]:
    """Make the latest whole position a first step, with what can be read of the logs and the rolls."""
    records, save = store.records, store.records.save
    step = _latest_whole_step(store, missing)
    lost = ["Undo cannot go back past this position, and a picture may be missing."]
    if step.id != save.head:
        lost.append(f"The steps after this position were lost: {step.status}.")
    before = store.seats(step)
    seats = {name: _relinked(store, seat) for name, seat in before.items()}
    if any(seats[name].length < seat.length for name, seat in before.items()):
        lost.append("The earlier part of a log was lost.")
    made = list(_readable(store, StoredRoll, step.roll))[::-1]
    if step.roll and (not made or made[0].previous):
        lost.append("The record of the earlier rolls was lost, so one of them may come up again.")
    if save.links in missing:
        store.set_links([new_token() for _ in range(1 + max(seat.person for seat in seats.values()))])
        lost.append("The links were lost. Give out the new ones.")
    if save.extras in missing:
        records.change(extras=store.put("{}"))
        lost.append("The game’s title was lost.")
    store.set_extra(POSTED, None)
    store.set_notices([])
    store.add_step(step._replace(parent=0), seats, made, ())
    return lost


def _latest_whole_step(store: Store, missing: set[int]) -> Step:
    head = store.records.save.head
    # Where the line of steps is broken, the order in which they were made stands in for it.
    made = (row for row in store.records.after(1) if isinstance(row, Step) and row.id < head)
    for step in chain(_readable(store, Step, head, "parent"), sorted(made, reverse=True)):
        if missing.isdisjoint((step.tables, step.state, step.tray, step.shelf, step.seats, step.evening)):
            return step
    raise SaveError(f"{store.database.path} cannot be restored: no position is whole in it, or in its copy.")


def _relinked(store: Store, seat: Seat) -> Seat:
    entries = list(_readable(store, StoredEntry, seat.latest))[::-1]
    latest, of_kind = 0, dict[str, int]()
    for number, entry in enumerate(entries, 1):
        kind = store.records.get(StoredEvent, entry.event).kind
        latest = store.records.add(StoredEntry(0, entry.event, number, latest, of_kind.get(kind, 0)))
        of_kind[kind] = latest
    return Seat(seat.person, len(entries), latest, of_kind)


def _readable(store: Store, kind: type[Row], id: int, link: str = "previous") -> Iterator[Row]:
    with suppress(LostSave):
        yield from store.records.chain(kind, id, link)
