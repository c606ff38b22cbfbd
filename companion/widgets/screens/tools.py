"""The GM's tools that every game has: overrides, notes, exports and edited tables."""

from functools import partial

import htpy as h

from companion.core.commands import Field
from companion.core.errors import Refusal
from companion.core.events import GM, PUBLIC
from companion.saves import Session
from companion.widgets.kit import controls, faces, parts
from companion.widgets.kit.page import Panel, current, notify
from companion.widgets.screens.table_sets import TableSets
from companion.widgets.seat.desk import Desk
from companion.widgets.seat.forms import field_input
from companion.widgets.seat.records import export_buttons


class ToolsPanel(Panel):
    def __init__(self, session: Session, desk: Desk) -> None:
        self._session, self._desk = session, desk
        self._key, self._export_seat = "", PUBLIC
        self._shows_secrets = False
        self.keep("override", "_key")

    def render(self) -> h.Node:
        printing = faces.printing(self._desk.game, self._desk.tables)
        return parts.grid(self._override(), self._note(), self._export(), self._tables(), printing, width=380)

    def _override(self) -> h.Node:
        fields = {
            item.name: item for item in self._session.game.overrides(self._desk.tables, self._desk.state)
        }
        if not fields:
            return None
        if self._desk.looking_as != GM and not self._shows_secrets:
            show = controls.button("Show them", partial(setattr, self, "_shows_secrets", True))
            hint = f"The values include what {self._desk.looking_as} does not know."
            return parts.card("Override a value", parts.muted(hint), parts.row(show))
        item = fields.get(self._key) or next(iter(fields.values()))
        labels = {name: field.label for name, field in fields.items()}
        return parts.card(
            "Override a value",
            parts.muted("The change is written in your log, and can be undone."),
            controls.select("key", "Value", labels, item.name, on_change=partial(setattr, self, "_key")),
            controls.form(
                f"set:{item.name}",
                field_input(item),
                parts.row(controls.submit("Set", partial(self._set, item))),
            ),
        )

    def _set(self, item: Field, values: controls.Values) -> None:
        value = values.get(item.name, "")
        if value in ("", []):
            raise Refusal(f"{item.label} is needed.")
        text = ",".join(map(str, value)) if isinstance(value, list) else str(value)
        self._desk.do(self._desk.shared(["set", item.name, text]), ask=False)
        notify(f"{item.label} is set.")

    def _note(self) -> h.Node:
        def add(values: controls.Values) -> None:
            self._desk.do(self._desk.shared(["note", str(values.get("note", ""))]))

        note = controls.text("note", "Only you will see it", lines=3)
        return parts.card(
            "Make a note", controls.form("note", note, parts.row(controls.submit("Add note", add)))
        )

    def _export(self) -> h.Node:
        seats = self._desk.audiences | {GM: "The GM (all secrets)"}
        seat = self._export_seat if self._export_seat in seats else PUBLIC
        return parts.card(
            "Export",
            controls.select(
                "seat", "As known to", seats, seat, on_change=partial(setattr, self, "_export_seat")
            ),
            seat == GM and parts.notice("This file holds every secret. Keep it from the players.", "warn"),
            export_buttons(self._session, seat),
            h.small["Every step is saved in ", h.code[str(self._session.path)]],
        )

    def _tables(self) -> h.Node:
        if self._desk.tables is None:
            return None
        sets = TableSets(self._session.game)

        def adopt(values: controls.Values) -> None:
            self._session.adopt(sets.folder(str(values.get("tables"))), seen=current().seen)
            notify("The game now uses these tables. Undo brings the old ones back.")

        return parts.card(
            "Change tables",
            parts.muted(
                "A save keeps the tables that it began with. Edits made in the lab apply only once adopted."
            ),
            controls.form(
                "adopt",
                controls.select("tables", "Tables", sets.labels, list(sets.labels)[-1]),
                parts.row(controls.submit("Adopt", adopt, tone="plain")),
            ),
        )
