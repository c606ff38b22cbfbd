"""The odds dashboard for any dice: compare and sweep mechanics, and design a table in reverse."""

from contextlib import suppress
from functools import partial
from textwrap import shorten

import htpy as h

from companion.core.errors import CompanionError, Refusal
from companion.core.names import fold
from companion.core.numbers import odds_text, percent
from companion.dice import mechanics
from companion.dice.exact.comparison import SUMMARY, Comparison
from companion.dice.exact.distribution import distribution
from companion.dice.exact.grouping import VIEWS, axis_label, band_chance, curve, shared_bands
from companion.dice.limits import MAX_NUMBER, MAX_PROGRAM_LENGTH
from companion.dice.mechanics import Preset
from companion.dice.notation.grammar import parameters, tidied
from companion.widgets.dice.designer import Designer
from companion.widgets.dice.parts import ADDRESS_START, problem, warning_notices
from companion.widgets.dice.query import MAX_EXPRESSIONS, MAX_SLIDER_DEPTH, Query, expressions_in
from companion.widgets.dice.sweeps import Asked, Sweeps
from companion.widgets.dice.tray import dialect_picker, notation_help
from companion.widgets.kit import charts, controls, parts
from companion.widgets.kit.page import Panel, current, notify

_MOST_POINTS = 200
_MOST_ROWS = 60
_MOST_BARS = 24
_LONGEST_TITLE = 60


class _Comparer(Panel):
    def __init__(self) -> None:
        self.query, self._sweeps = Query(), Sweeps()
        self._address = self.query.address
        self._presets: dict[str, Preset] = {}
        self.keep("comparer", "_address")

    def restored(self) -> None:
        self.query = Query.at(self._address)

    def tick(self) -> bool:
        return self._sweeps.is_unfinished

    def ask(self, query: Query) -> None:
        self.query = query
        controls.discard("compare")

    def _compare(self, values: controls.Values) -> None:
        expressions = expressions_in(str(values.get("expressions", "")))
        if len(expressions) > MAX_EXPRESSIONS:
            raise Refusal(f"At most {MAX_EXPRESSIONS} expressions can be compared at once.")
        if any(len(text) > MAX_PROGRAM_LENGTH for text in expressions):
            raise Refusal(f"An expression has at most {MAX_PROGRAM_LENGTH:,} characters.")
        self.query.text = "\n".join(expressions)

    def _preset_of(self, expression: str) -> Preset | None:
        asked = tidied(expression), self.query.dialect
        same = [item for item in self._presets.values() if (tidied(item.expression), item.dialect) == asked]
        return same[-1] if same else None

    def _work_out(self) -> tuple[list[Asked], dict[str, str], list[h.Node]]:
        """The expressions that work, all parameters by key, and the faults and warnings."""
        found, notices, query = list[Asked](), list[h.Node](), self.query
        names: dict[str, str] = {}
        for expression in query.expressions:
            preset, brief = self._preset_of(expression), " ".join(expression.split())
            if len(brief) > _LONGEST_TITLE:
                brief = f"{len(found) + 1}. {shorten(brief, _LONGEST_TITLE, placeholder=' …')}"
            try:
                values = query.values(parameters(expression, query.dialect))
                for name in values:
                    names.setdefault(name.casefold(), name)
                odds = distribution(expression, values, query.depth, query.dialect)
            except CompanionError as error:
                notices.append(problem(error if "\n" in str(error) else Refusal(f"{brief}: {error}")))
            else:
                found.append(Asked(preset.name if preset else brief, values, odds))
                notices.append(warning_notices([f"{found[-1].title}: {text}" for text in odds.warnings]))
        return found, names, notices

    def _sliders(self, names: dict[str, str]) -> h.Node:
        def pair(key: str, name: str) -> h.Node:
            (value, low, high), change = self.query.slider(key), partial(self.query.set, key)
            return h.div(".dice-parameter", data_key=key)[
                controls.slider(f"slide-{key}", name, value, low, high, change),
                controls.number(
                    f"type-{key}", f"Type {name}", value, low=-MAX_NUMBER, high=MAX_NUMBER, on_change=change
                ),
            ]

        return [pair(key, name) for key, name in names.items()]

    def _load(self, name: str) -> None:
        if name:
            self.ask(Query.of(self._presets[name]))

    def _save(self, values: controls.Values) -> None:
        query, name = self.query, str(values.get("preset-name", ""))
        if len(query.expressions) != 1:
            raise Refusal("A preset is one expression. Compare just that one, then save it.")
        sliders = {key: query.slider(key) for key in parameters(query.text, query.dialect)}

        def save() -> None:
            notify(f"Saved “{mechanics.keep_preset(name, query.text, query.dialect, sliders).name}”.")

        if fold(name) in map(fold, mechanics.own_presets()):
            controls.confirm(f"Replace “{name}”?", h.p["You have a preset of this name."], "Replace it", save)
        else:
            save()

    def _own_presets(self, preset: Preset | None) -> h.Node:
        removal = None
        if preset and preset.name not in mechanics.shipped_presets():
            remove = partial(mechanics.remove_preset, preset.name)
            note = h.p["Its text stays on this page until you change it."]
            ask = partial(
                controls.confirm, f"Remove “{preset.name}”?", note, "Remove it", remove, tone="danger"
            )
            removal = controls.button("Remove this preset", ask)
        form = controls.form(
            "preset",
            controls.text("preset-name", "Name", help="What was last compared is kept, with its sliders."),
            parts.row(controls.submit("Save preset", self._save, tone="plain"), removal),
        )
        return parts.fold("Save as a preset", form)

    def _entry(self, names: dict[str, str], notices: list[h.Node], explodes: bool) -> h.Node:
        query = self.query
        preset = self._preset_of(query.text)
        choices = {"": "Choose a published mechanic…"} | {name: name for name in self._presets}
        about, chosen = (preset.about, preset.name) if preset else ("", "")
        form = controls.form(
            "compare",
            controls.text(
                "expressions",
                "Expressions, one to a line",
                query.text,
                lines=max(4, min(query.text.count("\n") + 2, 8)),
                help="A name, such as BONUS, gets a slider.",
            ),
            parts.row(controls.submit("Compare", self._compare)),
        )
        set_depth = partial(setattr, query, "depth")
        depth = "depth", "Extra throws of an exploding die", query.depth, 0, MAX_SLIDER_DEPTH
        return parts.card(
            "Dice",
            controls.select("preset", "Preset", choices, chosen, on_change=self._load, help=about),
            form,
            notices,
            self._sliders(names),
            (explodes or query.depth != Query.depth) and controls.slider(*depth, set_depth),
            dialect_picker(query.dialect, partial(setattr, query, "dialect")),
            self._own_presets(preset),
            notation_help(),
        )

    def render(self) -> h.Node:
        query, trouble = self.query, None
        try:
            self._presets = mechanics.presets()
        except CompanionError as error:
            trouble = problem(error)
            with suppress(CompanionError):
                self._presets = mechanics.shipped_presets()
        found, names, notices = self._work_out()
        if found and len(found) == len(query.expressions):
            query.sliders = {key: item for key, item in query.sliders.items() if key in names}
        self._address = query.address
        explodes = any("exploding" in asked.odds.reading for asked in found)
        entry = self._entry(names, [trouble, *notices], explodes)
        numeric, named = (
            _comparison([asked for asked in found if asked.odds.is_numeric == kind]) for kind in (True, False)
        )
        results = [
            _named_chart(named) if named else None,
            self._chart(numeric) if numeric else None,
            self._sweeps.card(query, found),
        ]
        return h.div(".stack", data_address=self._address)[
            h.div(".dice-split")[entry, h.div(".stack.dice-answers")[results]] if found else entry,
            [self._summary(numeric), self._table(numeric)] if numeric else None,
        ]

    def _chart(self, comparison: Comparison) -> h.Node:
        bands = shared_bands(comparison.odds, _MOST_POINTS)
        series = {
            name: curve(odds, self.query.view, bands)
            for name, odds in zip(comparison.names, comparison.odds, strict=True)
        }
        views = [
            controls.button(
                label, partial(setattr, self.query, "view", view), pressed=view == self.query.view
            )
            for view, label in VIEWS.items()
        ]
        title = f"Chance of {VIEWS[self.query.view].lower()} each total"
        chart = charts.lines(
            title,
            series,
            x_label=axis_label(self.query.view, bands),
            y_text=lambda share: f"{share * 100:.3g}%",
            height=260,
        )
        tests = [
            parts.stat(name, odds_text(odds.mean), "chance of yes", "accent")
            for name, odds in zip(comparison.names, comparison.odds, strict=True)
            if odds.is_test
        ]
        only_tests = len(tests) == len(series)
        return parts.card(
            "Chances",
            None if only_tests else [parts.row(views), chart],
            bool(tests) and parts.grid(tests, width=180),
        )

    def _summary(self, comparison: Comparison) -> h.Node:
        rows: list[list[h.Node]] = [
            [[h.b[name], h.small[odds.reading]], *figures]
            for (name, *figures), odds in zip(comparison.summary(), comparison.odds, strict=True)
        ]
        table = h.div(".dice-summary")[parts.table(SUMMARY, rows, numeric=range(1, len(SUMMARY)))]
        return parts.card("Mean and spread", table, parts.muted("The spread is the standard deviation."))

    def _band_label(self, low: int, high: int) -> str:
        if self.query.view == "exactly" and low < high:
            return f"{low} to {high}"
        return str(high if self.query.view == "at_most" else low)

    def _table(self, comparison: Comparison) -> h.Node:
        bands, count = shared_bands(comparison.odds, _MOST_ROWS), len(comparison.odds)
        write = odds_text if count < 5 else percent
        rows: list[list[h.Node]] = [
            [
                self._band_label(*band),
                *(write(band_chance(odds, self.query.view, band)) for odds in comparison.odds),
            ]
            for band in bands
        ]
        grouped = any(low < high for low, high in bands)
        return parts.card(
            "Every total",
            parts.table([VIEWS[self.query.view], *comparison.names], rows, numeric=range(1, count + 1)),
            grouped and parts.muted("Totals are grouped here. The CSV file has each by itself."),
            aside=controls.download("Download CSV", "odds.csv", comparison.csv),
        )


def _comparison(found: list[Asked]) -> Comparison | None:
    labels = [
        asked.title + "".join(f", {name} = {value}" for name, value in asked.values.items())
        for asked in found
    ]
    return Comparison([asked.odds for asked in found], labels) if found else None


def _named_chart(comparison: Comparison) -> h.Node:
    """Each result in the order in which it was written, on one scale for all the expressions."""
    pictures = []
    tallest = max(chance for odds in comparison.odds for _, chance in odds.bars(_MOST_BARS))
    for name, odds in zip(comparison.names, comparison.odds, strict=True):
        bars = [(label, chance, odds_text(chance)) for label, chance in odds.bars(_MOST_BARS)]
        reading = parts.fold("How this was read", h.p[odds.reading], key=f"read:{odds.expression[:80]}")
        pictures.append(parts.stack(h.b[name], h.div(".dice-named")[charts.bars(bars, tallest)], reading))
    download = controls.download("Download results", "results.csv", comparison.csv)
    return parts.card("Results", pictures, aside=download)


class Dashboard(Panel):
    def __init__(self) -> None:
        self._comparer, self._tab = _Comparer(), "compare"
        self._panels = {"compare": self._comparer, "design": Designer()}
        self.use_stylesheet()

    def tick(self) -> bool:
        return self._panels[self._tab].tick()

    def render(self) -> h.Node:
        page = current()
        if page.arrival.startswith(ADDRESS_START):
            page.memory["dice-tool"] = "compare"
            self._comparer.ask(Query.at(page.arrival))
        self._tab, tabs = controls.tabs(
            "dice-tool", {"compare": "Compare dice", "design": "Design a table"}, label="Dice tools"
        )
        return [tabs, h.div(".stack", data_key=self._tab)[self._panels[self._tab].render()]]
