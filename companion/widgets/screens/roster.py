"""The roster of a new game: the example, an uploaded file, or rows edited on screen."""

import csv
import io
from functools import partial
from itertools import pairwise, product

import htpy as h

from companion.core.commands import Field, flag
from companion.core.game import AnyGame
from companion.core.markup import spreadsheet
from companion.core.names import fold
from companion.core.sheets import Sheet, parse_sheet
from companion.widgets.kit import controls, parts
from companion.widgets.kit.page import Panel, notify

Row = dict[str, str]
_ROWS_ON_SCREEN = 200
_COLUMNS_IN_ANY_WIDTH = 3


class RosterEditor(Panel):
    #: The user's own rows, once they have uploaded or edited any.
    _own: list[Row] | None = None

    def __init__(self, game: AnyGame) -> None:
        self._game = game
        #: Where a player may have several rows: the column of their name, then those of their figures.
        self._shared = [column.name for column in game.roster_columns if column.per_player]
        self._example: list[Row] = []
        #: Until a cell is edited, errors should name the rows of the file.
        self._source: Sheet | None = None
        self.keep(f"roster:{game.name}", "_own")

    def restored(self) -> None:
        self._source = None

    @property
    def _rows(self) -> list[Row]:
        return self._example if self._own is None else self._own

    @property
    def _columns(self) -> list[Field]:
        """The game's own, and those of a party's trackers and rolls."""
        columns = {column.name: column for column in self._game.roster_columns}
        others = (
            name for row in self._rows for name in row if self._game.takes_party and name not in columns
        )
        return [*columns.values(), *(Field(name, name) for name in dict.fromkeys(others))]

    def offer(self, example: Sheet) -> None:
        """Show an example, unless the user has begun a roster of their own."""
        self._example = self._read(example)
        if self._own is None:
            self._source = example

    def _read(self, sheet: Sheet) -> list[Row]:
        return self._spelled_out(self._game.roster_rows(sheet))

    def _spelled_out(self, rows: list[Row]) -> list[Row]:
        """Put a player's name and figures on each of their rows, so that none depends on the row above."""
        if not self._shared:
            return rows
        name, *figures = shared = self._shared
        for above, row in pairwise(rows):
            if any(row.values()) and not any(map(row.get, shared)):
                row[name] = above.get(name, "")
        players: dict[str, list[Row]] = {}
        for row in rows:
            if row.get(name):
                players.setdefault(fold(row[name]), []).append(row)
        for own, figure in product(players.values(), figures):
            given = next((row[figure] for row in own if row.get(figure)), "")
            for row in own:
                row[figure] = row.get(figure) or given
        return rows

    def sheet(self) -> Sheet:
        # The header is row 0, so that an error's row is the one numbered on screen.
        return self._source or Sheet.of("The roster", self._cells(), first=0)

    def _cells(self) -> list[list[str]]:
        names = [column.name for column in self._columns]
        return [names, *([row.get(name, "") for name in names] for row in self._rows)]

    def _csv(self) -> str:
        file = io.StringIO()
        csv.writer(file).writerows([spreadsheet(cell) for cell in row] for row in self._cells())
        return file.getvalue()

    def _upload(self, name: str, data: bytes) -> None:
        sheet = parse_sheet(data, name)
        self._own, self._source = self._read(sheet), sheet
        notify(f"Read {len(self._rows)} rows from {name}.")

    def _change(self, rows: list[Row]) -> None:
        self._own, self._source = self._spelled_out(rows), None

    def _edit(self, row: Row, column: str, value: object) -> None:
        text = ("yes" if value else "no") if isinstance(value, bool) else str(value).strip()
        shared = self._shared
        if shared and column == shared[0]:
            self._name(row, text)
        else:
            for other in self._players_rows(row) if column in shared else [row]:
                other[column] = text
        self._change(self._rows)

    def _players_rows(self, row: Row) -> list[Row]:
        name = self._shared[0]
        player = fold(row.get(name, ""))
        return [other for other in self._rows if fold(other.get(name, "")) == player] if player else [row]

    def _name(self, row: Row, new: str) -> None:
        """Another player's name gives them the row. Any other name is a correction, on all of the rows."""
        shared = self._shared
        name, old, own = shared[0], row.get(shared[0], ""), self._players_rows(row)
        namesake = next((other for other in self._rows if fold(other.get(name, "")) == fold(new)), None)
        if not new:
            row[name] = ""
        elif namesake and fold(new) != fold(old):
            row.update({column: namesake.get(column, "") for column in shared})
            notify(f"This row now belongs to {row[name]}.")
        else:
            for other in own:
                other[name] = new
            if len(own) > 1:
                notify(f"{old} is now {new} on all {len(own)} rows. To move one row, empty its name first.")

    def _remove(self, row: Row) -> None:
        self._change([other for other in self._rows if other is not row])

    def _add(self) -> None:
        self._change([*self._rows, {}])

    def _clear(self) -> None:
        if self._own:
            warning = f"All {len(self._own)} rows go."
            controls.confirm("Clear the roster?", warning, "Clear it", partial(self._change, []))
        else:
            self._change([])

    def render(self) -> h.Node:
        rows = [self._row(number, row) for number, row in enumerate(self._rows[:_ROWS_ON_SCREEN], 1)]
        hidden = len(self._rows) - len(rows)
        count = len(self._columns)
        frame = h.div(class_=["roster", {"wide": count > _COLUMNS_IN_ANY_WIDTH}], style=f"--columns:{count}")
        advice = "This is an example. Edit it here, or upload a file with these columns."
        if self._game.takes_party:
            advice += " Any further column becomes a tracker (2, or 9 of 12) or a saved roll (d20+STR)."
        return [
            self._own is None and parts.muted(advice),
            parts.row(
                controls.upload("Upload CSV or xlsx", self._upload, ".csv,.tsv,.txt,.xlsx"),
                controls.download("Download as CSV", "roster.csv", self._csv),
                controls.button("Clear all", self._clear, tone="quiet"),
            ),
            frame[parts.table(["Row", *(column.label for column in self._columns), ""], rows)],
            parts.muted(f"…and {hidden} more rows.") if hidden else None,
            parts.row(controls.button("+ Add a row", self._add)),
        ]

    def _row(self, number: int, row: Row) -> list[h.Node]:
        remove = partial(self._remove, row)
        cells = [self._cell(number, row, column) for column in self._columns]
        return [number, *cells, controls.button("✕", remove, tone="quiet", name=f"Remove row {number}")]

    def _cell(self, number: int, row: Row, column: Field) -> h.Node:
        name, label = f"{column.name}-{number}", f"{column.label}, row {number}"
        value, edit = row.get(column.name, ""), partial(self._edit, row, column.name)
        if column.kind == "flag":
            try:
                return controls.checkbox(name, label, flag(value), on_change=edit)
            except ValueError:
                return controls.select(name, label, [value, "yes", "no"], value, on_change=edit)
        choices = dict(column.choices)
        if column.kind == "number" and column.low is not None and column.high is not None:
            choices = {str(n): str(n) for n in range(column.low, column.high + 1)} if column.high < 13 else {}
        if not choices:
            return h.div(f".{column.kind}")[controls.text(name, label, value, on_change=edit)]
        # A value that is not allowed stays in sight, for the GM to put right.
        value = next((key for key in choices if fold(key) == fold(value)), value)
        return h.div(f".{column.kind}")[
            controls.select(name, label, {"": "", value: value} | choices, value, on_change=edit)
        ]
