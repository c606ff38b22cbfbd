"""Editing a table on the shelf, with its odds following each key."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import partial
from zlib import crc32

import htpy as h

from companion.core.errors import CompanionError
from companion.core.events import Event
from companion.dice.shelving import replacing
from companion.dice.tables.editing import Edit, editable, edited
from companion.dice.tables.readers import pack
from companion.dice.tables.shelf import Shelf, Table
from companion.widgets.dice.parts import problem
from companion.widgets.dice.table_parts import table_picture
from companion.widgets.kit import controls, parts
from companion.widgets.kit.page import notify
from companion.widgets.seat.desk import Desk

_ROWS_SHOWN = 100
_SWITCHES = {
    "replacement": "Drawn rows go back",
    "all_matches": "Overlapping rows all apply",
    "rerolls_gaps": "Gaps are rolled again",
}


#: By table, the fields that have been changed and not yet saved, and a checksum of what each then held.
Unsaved = dict[str, dict[str, str | bool]]


class TableEditor:
    def __init__(self, desk: Desk, table: Table, unsaved: Unsaved, choose: Callable[[str], None]) -> None:
        self._desk, self._table, self._unsaved, self._choose = desk, table, unsaved, choose

    def _close(self) -> None:
        self._unsaved.pop(self._table.name, None)

    def _edit(self) -> Edit:
        changes, fields = self._unsaved.get(self._table.name, {}), asdict(editable(self._table))
        return Edit(**{key: type(value)(changes.get(key, value)) for key, value in fields.items()})

    def _checksums(self) -> dict[str, str]:
        fields = asdict(editable(self._table))
        return {f"over:{key}": str(crc32(repr(value).encode())) for key, value in fields.items()}

    def _change(self, key: str, value: str | bool) -> None:
        changes = self._unsaved[self._table.name]
        changes.setdefault(f"over:{key}", self._checksums()[f"over:{key}"])
        changes[key] = value

    def _save_with_care(self) -> None:
        changes = self._unsaved[self._table.name]
        if all(changes.get(key, now) == now for key, now in self._checksums().items()):
            return self._save()
        body = "It has been changed since you began, as in another tab. Saving replaces that change."
        return controls.confirm("Replace the newer table?", body, "Replace it", self._save, tone="danger")

    def _save(self) -> None:
        def saved(events: Sequence[Event]) -> None:
            self._close()
            self._choose(events[0].data["tables"][0])
            notify("The table is saved.")

        new = edited(self._table.stored, self._edit())
        self._desk.do(self._desk.shared(["shelf", "edit", self._table.name, pack([new])]), then=saved)

    def render(self) -> h.Node:
        table, edit, change = self._table, self._edit(), self._change
        try:
            stored = edited(table.stored.model_copy(update={"notes": ()}), edit)
            picture = table_picture(
                Shelf(replacing(table.shelf.stored, table.name, stored))[stored.name], _ROWS_SHOWN
            )
        except CompanionError as error:
            picture = problem(error)

        def field(key: str, label: str, lines: int = 1, help: str = "") -> h.Node:
            value = getattr(edit, key)
            return controls.text(
                f"edit-{key}",
                label,
                value,
                on_change=partial(change, key),
                eager=True,
                lines=lines,
                help=help,
            )

        switches = [
            controls.checkbox(f"edit-{key}", label, getattr(edit, key), on_change=partial(change, key))
            for key, label in _SWITCHES.items()
        ]
        help = "One to a line: its range, then its result. A further | starts a detail."
        # The odds stand beside the rows as they are typed, or straight below them.
        halves = [h.div[field("lines", "Rows", 7, help)], h.div(".stack", data_key="odds")[picture]]
        return h.div(".well.stack", data_key=f"editor:{table.name}")[
            h.div(".fields")[field("name", "Table name"), field("die", "Table die")],
            parts.fold("Drawn rows, overlaps and gaps", parts.row(switches)),
            parts.row(
                controls.button("Save the table", self._save_with_care, tone="primary"),
                controls.button("Cancel", self._close),
            ),
            parts.grid(halves, width=340),
        ]
