"""The GM's shelf: bringing in tables, checking them, drawing from them and taking them away again."""

from collections.abc import Callable, Collection, Sequence
from functools import partial

import htpy as h

from companion.core.errors import CompanionError
from companion.core.events import Event
from companion.core.files import bundled
from companion.core.sheets import read_bytes
from companion.dice.limits import MAX_NUMBER
from companion.dice.shelving import MAX_DRAWS, callers, older_copies, with_added
from companion.dice.tables.exports.cards import as_card_sheet
from companion.dice.tables.model import LeftOut, RollTable
from companion.dice.tables.nesting import final_odds
from companion.dice.tables.questions import Unclear, answering
from companion.dice.tables.readers import SUFFIXES, pack, read_file
from companion.dice.tables.shelf import Shelf, Table
from companion.widgets.dice.audience import Audience
from companion.widgets.dice.parts import latest_results, problem
from companion.widgets.dice.table_editor import TableEditor, Unsaved
from companion.widgets.dice.table_parts import chance_table, table_downloads, table_facts, table_picture
from companion.widgets.kit import controls, parts
from companion.widgets.kit.attachment import Attachment
from companion.widgets.kit.page import Panel, current, notify
from companion.widgets.seat.desk import Desk

_ROWS_AT_FIRST = 30
_MOST_BUTTONS = 16
_MOST_RESULTS = 200
_MOST_QUESTIONS = 8
_PASTE_EXAMPLE = "d6 Weather\n1-3 Drizzle\n4-5 Fog for 1d4 hours\n6 Roll twice"


class ShelfPanel(Panel):
    #: By table, the settings that change the odds of the next draw.
    _settings: dict[str, dict[str, int]]
    _unsaved: Unsaved

    def __init__(self, desk: Desk) -> None:
        self.desk, self._audience = desk, Audience(desk)
        self._shelf = Shelf([])
        self._rows = _ROWS_AT_FIRST
        self._draws = 1
        self._error: CompanionError | None = None
        self._settings, self._unsaved = {}, {}
        self.use_stylesheet()
        self.keep("shelf", "_settings", "_unsaved")

    def render(self) -> h.Node:
        tray = self.desk.tray
        if tray.tables != self._shelf.stored:
            self._shelf = Shelf(tray.tables)
        if not self._shelf:
            return self._adding_card()
        names = [table.name for table in self._shelf]
        table = self._shelf[current().memory.chosen("shelf", names)]
        body = (
            TableEditor(self.desk, table, self._unsaved, self._choose).render()
            if table.name in self._unsaved
            else [
                self._drawing(table, tray.drawn.get(table.name, [])),
                parts.fold("Export or remove", self._keeping(table, tray.drawn)),
            ]
        )
        card = parts.card("Roll tables", self._picker(names, table.name), body)
        return [card, self._adding_card()]

    def _choose(self, name: str) -> None:
        current().memory["shelf"], self._rows = name, _ROWS_AT_FIRST

    def _picker(self, names: Sequence[str], chosen: str) -> h.Node:
        if len(names) > _MOST_BUTTONS:
            return controls.select("table", "Table", names, chosen, on_change=self._choose)
        return parts.row(
            [controls.button(name, partial(self._choose, name), pressed=name == chosen) for name in names]
        )

    def _drawing(self, table: Table, drawn: Sequence[int]) -> h.Node:
        overlaps = not table.stored.all_matches and any(len(band.rows) > 1 for band in table.layout().bands)
        taken = len(drawn) + sum(row.drawn for row in table.rows)
        settings, names = self._settings.setdefault(table.name, {}), table.stored.parameters
        values = {name: settings.get(f"value-{name}", 0) for name in names}
        modifier, all_matches = settings.get("modifier", 0), bool(settings.get("all"))
        is_dealt_from = bool(drawn) or not table.stored.replacement
        out = set(drawn) if settings.get("unique") or is_dealt_from else None

        def number(key: str, label: str) -> h.Node:
            change = partial(settings.__setitem__, key)
            value = settings.get(key, 0)
            return controls.number(key, label, value, low=-MAX_NUMBER, high=MAX_NUMBER, on_change=change)

        def switch(key: str, label: str) -> h.Node:
            change = partial(settings.__setitem__, key)
            return controls.checkbox(key, label, bool(settings.get(key)), on_change=change)

        try:
            chances = table.layout(modifier, values).chances(all_matches=all_matches, out=out)
            picture = table_picture(table, self._rows, drawn, chances)
        except CompanionError as error:
            picture = problem(error)
        nested = partial(_show_results, table, modifier, all_matches, values)
        form = controls.form(
            f"draw:{table.name}",
            h.div(".fields.dice-settings")[
                self._audience.picker(),
                controls.number("n", "How many", 1, low=1, high=MAX_DRAWS),
                number("modifier", "Modifier"),
                [number(f"value-{name}", name) for name in names],
            ],
            parts.row(
                controls.submit(f"Draw from {table.name}", partial(self._draw, table), keep=True),
                not is_dealt_from and switch("unique", "No row twice"),
                overlaps and switch("all", "All matching rows"),
                taken > 0
                and self.desk.button(
                    f"Put back {taken} drawn", self.desk.shared(["shelf", "reset", table.name])
                ),
            ),
        )
        more = partial(setattr, self, "_rows", self._rows + 200)
        return h.div(".stack", data_key="table")[
            h.div(".well.stack")[
                parts.row(
                    h.h3[table.name],
                    table_facts(table),
                    controls.button(
                        "Edit",
                        partial(self._unsaved.setdefault, table.name, {}),
                        tone="quiet",
                        name=f"Edit or rename {table.name}",
                    ),
                ),
                table.stored.description and parts.muted(table.stored.description),
                form,
            ],
            bool(self.desk.log("draw", last=1)) and latest_results(self.desk, "draw", count=self._draws),
            picture,
            parts.row(
                len(table.rows) > self._rows and controls.button("Show more rows", more),
                table.is_nested and controls.button("Odds through nesting", nested),
                not (table.is_nested or names)
                and controls.button("Make a deck of it", partial(self._as_deck, table)),
            ),
        ]

    def _draw(self, table: Table, values: controls.Values) -> None:
        names = ["n", "modifier", *(f"value-{name}" for name in table.stored.parameters)]
        words = ["draw", table.name, f"to={self._audience.seat}"]
        words += [f"{name.removeprefix('value-')}={values.get(name, '')}" for name in names]
        if values.get("unique") == "yes":
            words.append("replace=no")
        if values.get("all") == "yes":
            words.append("matches=all")
        self._audience.send(words, lambda events: setattr(self, "_draws", len(events)))

    def _as_deck(self, table: Table) -> None:
        def made(events: Sequence[Event]) -> None:
            notify(f"{events[0].text} It is under Cards, at the table.")

        self.desk.do(self.desk.shared(["deck", table.name, as_card_sheet(table)]), then=made)

    def _keeping(self, table: Table, drawn: Collection[str]) -> h.Node:
        question = f"“{table.name}” will be removed. Undo brings it back."
        if linked := callers(table):
            question = (
                f"These tables roll on it, and will no longer be able to: {', '.join(linked)}. {question}"
            )
        remove = self.desk.button(
            "Remove", self.desk.shared(["shelf", "remove", table.name]), tone="danger", confirm=question
        )
        return [
            h.span(".label")[table.name],
            parts.row(table_downloads(table.name, [table], drawn), remove),
            len(self._shelf) > 1
            and [
                h.span(".label")["All your tables"],
                parts.row(table_downloads("shelf", list(self._shelf), drawn)),
            ],
        ]

    def _adding_card(self) -> h.Node:
        # The last file waits until it is shelved, so that it can be read again with a name or a die.
        file = Attachment("paste")
        form = controls.form(
            "paste",
            controls.text("text", "Paste a table", placeholder=_PASTE_EXAMPLE, lines=5),
            h.div(".fields")[
                controls.text("name", "Name (optional)"),
                controls.text("die", "Die (optional)", help="For a table that names none."),
            ],
            parts.row(controls.submit("Preview", partial(self._read_paste, file))),
        )
        return parts.card(
            "Add your own tables",
            parts.muted(
                "From a book, a web page, a spreadsheet, Obsidian, Foundry, Roll20 or Datasworn. "
                "Zip a folder to bring it in whole. Only you see them."
            ),
            parts.row(
                controls.upload("Upload a file", partial(self._read_upload, file), ",".join(SUFFIXES)),
                controls.button("Try the examples", self._read_examples, tone="quiet"),
            ),
            problem(self._error),
            file.name and parts.muted(f"With nothing pasted, Preview reads {file.name} again."),
            form,
        )

    def _read_paste(self, file: Attachment, values: controls.Values) -> None:
        name, die = (" ".join(str(values.get(key, "")).split())[:80] for key in ("name", "die"))
        text = str(values.get("text", ""))
        self._preview(
            [(file.content, file.name) if file.name and not text.strip() else (text, "")], die, name
        )

    def _read_upload(self, file: Attachment, name: str, data: bytes) -> None:
        file.put(name, data)
        self._preview([(data, name)], sent=file.drop)

    def _read_examples(self) -> None:
        paths = sorted(path for path in (bundled("tables") / "dice").iterdir() if path.suffix in SUFFIXES)
        self._preview([(read_bytes(path), path.name) for path in paths])

    def _preview(
        self,
        files: Sequence[tuple[str | bytes, str]],
        die: str = "",
        name: str = "",
        sent: Callable[[], object] | None = None,
        answers: Sequence[str] = (),
    ) -> None:
        clear, self._error = sent or current().hold_form(), None

        def answer(choice: str) -> None:
            controls.close_dialog()
            self._preview(files, die, name, clear, [*answers, choice])

        try:
            with answering(answers):
                tables = [table for content, file in files for table in read_file(content, file, die)]
            if name:
                tables[0] = tables[0].renamed(name)
            shelf, count = with_added(self._shelf.stored, tables, replace=True)
        except Unclear as error:
            controls.open_dialog("Which is meant?", partial(_question, error.question, answer))
            return
        except CompanionError as error:
            self._error = error
            return

        def added(events: Sequence[Event]) -> None:
            controls.close_dialog()
            clear()
            self._choose(events[0].data["tables"][0])
            notify("It is among your tables." if count == 1 else f"{count} tables are added.")

        def add(older: str) -> None:
            text = pack(map(_without_questions, tables))
            self.desk.do(self.desk.shared(["shelf", "add", text, f"older={older}"]), then=added)

        copies = [table.name for table in older_copies(self._shelf.stored, tables)]
        body = partial(_preview_body, list(shelf)[-count:], copies, add, answer)
        controls.open_dialog("Is this right?", body)


def _without_questions(table: RollTable) -> RollTable:
    """They have been put on screen, so the log need not spell out their answers as commands."""
    left_out = tuple(left.model_copy(update={"choices": ()}) for left in table.left_out)
    return table.model_copy(update={"left_out": left_out})


def _question(left: LeftOut, answer: Callable[[str], None]) -> h.Node:
    return h.div(".well.stack")[
        h.p[f"{left.what} is unclear: {left.why}."],
        parts.row([controls.button(label, partial(answer, choice)) for choice, label in left.choices]),
    ]


def _preview_body(
    tables: Sequence[Table], copies: Sequence[str], add: Callable[[str], None], answer: Callable[[str], None]
) -> h.Node:
    questions = [left for table in tables for left in table.stored.left_out if left.choices][:_MOST_QUESTIONS]
    said = {left.text for left in questions}

    def one(table: Table) -> h.Node:
        picture = [parts.row(table_facts(table)), table_picture(table, _ROWS_AT_FIRST, said=said)]
        if len(tables) == 1:
            return [h.h3[table.name], picture]
        warned = not said.issuperset(table.warnings())
        return parts.fold(f"{table.name}{' ⚠' if warned else ''}", picture, open=warned or table is tables[0])

    label = "Add the table" if len(tables) == 1 else f"Add {len(tables)} tables"
    clash = f"You already have {', '.join(copies)}, from a file of the same name."
    return [
        [_question(left, answer) for left in questions],
        bool(questions) and parts.muted("A table stays out until its question is answered."),
        bool(copies) and parts.notice(clash, "warn"),
        parts.row(
            controls.button("Keep both" if copies else label, partial(add, "keep"), tone="primary"),
            bool(copies) and controls.button("Replace the older", partial(add, "replace")),
            controls.button("Cancel", controls.close_dialog),
        ),
        [one(table) for table in tables],
    ]


def _show_results(table: Table, modifier: int, all_matches: bool, values: dict[str, int]) -> None:
    results = sorted(final_odds(table, modifier, all_matches, values).items(), key=lambda item: -item[1])
    rows, chances = [[text] for text, _ in results[:_MOST_RESULTS]], [chance for _, chance in results]
    body = [
        parts.muted(
            f"{len(results):,} results, the likeliest first. Dice inside a result are left unrolled, "
            "and rows already drawn count as put back."
        ),
        h.div(".dice-rows.final")[chance_table(["In the end"], rows, chances)],
        len(results) > _MOST_RESULTS and parts.muted(f"The first {_MOST_RESULTS} are shown."),
    ]
    controls.open_dialog(f"{table.name}, in the end", lambda: body)
