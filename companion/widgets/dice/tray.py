"""The dice tray of the GM's console and of a player's board."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

import htpy as h

from companion.core.errors import CompanionError
from companion.core.events import GM
from companion.core.numbers import whole
from companion.dice import mechanics
from companion.dice.notation.binding import bind
from companion.dice.notation.grammar import parameters, tidied
from companion.dice.notation.syntax import DIALECTS
from companion.widgets.dice.audience import Audience
from companion.widgets.dice.parts import latest_results, odds_picture, problem
from companion.widgets.kit import controls, parts
from companion.widgets.kit.page import Panel
from companion.widgets.seat.desk import Desk
from companion.widgets.seat.records import TRAY_KINDS

_QUICK = ("d20", "d4", "d6", "2d6", "d8", "d10", "d12", "d%")
_EXAMPLES = (
    ("4d6kh3", "keep the highest three; also kl, dh, dl"),
    ("2d20kh1+5", "advantage, plus five"),
    ("3d6!", "sixes explode"),
    ("2d6r1", "reroll ones; ro rerolls once"),
    ("10d6cs>=5", "count the fives and sixes"),
    ("1d20+5>2d10", "compare two totals"),
    ("4dF, d66, d{1,1,2}", "Fate dice, digits, your own faces"),
    ("max(d6,d8)-DI", "the higher of two, less a named value"),
    ("let roll = 2d6; roll*roll", "one throw, used twice"),
    ('"hit" if d20 >= 12 else "miss"', "named results"),
    ("count(5d10 >= 8)", "count dice; also highest, lowest, widest"),
    ("{d6, 2d8}kh2", "one pool of mixed dice"),
    ("(d6)d6", "a rolled number of dice"),
    ('3d{"hit", "hit hit", ""}', "dice with symbols"),
    ('draw(7, {"land": 24, "spell": 36})', "cards"),
)


def notation_help() -> h.Node:
    rows: list[list[h.Node]] = [[h.code[example], meaning] for example, meaning in _EXAMPLES]
    return parts.fold("What can I type?", parts.table(["Dice", "Meaning"], rows))


def dialect_picker(chosen: str, on_change: Callable[[str], object]) -> h.Node:
    choices = {"": "Companion"} | DIALECTS
    return controls.select("dialect", "Read dice as", choices, chosen, on_change=on_change)


def presets_for(desk: Desk) -> dict[str, mechanics.Preset]:
    """The GM's own are not shown to players. A mistake in their file is told by the odds dashboard."""
    with suppress(CompanionError):
        if desk.seat == GM:
            return mechanics.presets()
    return mechanics.shipped_presets()


class Tray(Panel):
    #: The parameters of the last expression tried, each of which gets a field.
    _names: list[str]

    def __init__(self, desk: Desk) -> None:
        self.desk, self.audience = desk, Audience(desk)
        self._error: CompanionError | None = None
        self._names, self._dialect, self._preset = [], "", ""
        self.use_stylesheet()
        self.keep("tray", "_names", "_dialect", "_preset")

    def _choose(self, name: str) -> None:
        preset = presets_for(self.desk).get(name)
        self._preset, self._error = name, None
        names = list(preset.values) if preset else []
        tracked = self.desk.evening.parameter_values(names)
        self._names = [name for name in names if name not in tracked]
        self._dialect = preset.dialect if preset else self._dialect
        controls.discard("tray")

    def _read(self, values: controls.Values) -> tuple[str, dict[str, int]] | None:
        """The expression and its parameters' values. If they cannot be used, the form says why."""
        expression, self._error = str(values.get("expression", "")).strip(), None
        try:
            tracked = self.desk.evening.parameter_values(names := parameters(expression, self._dialect))
            self._names = [name for name in names if name not in tracked]
            typed = {name: str(values.get(f"value-{name}", "")).strip() for name in self._names}
            if empty := [name for name, text in typed.items() if not text]:
                raise CompanionError(f"Give a value for {' and '.join(empty)}, then press again.")
            known = tracked | {name: whole(text) for name, text in typed.items()}
            bind(expression, known, dialect=self._dialect)
        except (CompanionError, ValueError) as error:
            self._error = CompanionError(str(error))
            return None
        return expression, known

    def _roll_typed(self, values: controls.Values) -> None:
        if read := self._read(values):
            # The step reads trackers for itself, and so knows which values to keep from other seats.
            words = [read[0], *(f"{name}={read[1][name]}" for name in self._names)]
            preset = presets_for(self.desk).get(self._preset)
            if preset and tidied(preset.expression) == read[0] and not values.get("for"):
                values = {**values, "for": preset.name}
            self._roll([*words, f"dialect={self._dialect}"] if self._dialect else words, values)

    def _roll(self, words: Sequence[str], values: controls.Values) -> None:
        self._error = None
        settings = [*self.audience.words, f"for={values.get('for', '')}"]
        # The dice stay, to be rolled again. What they were for may have been a secret of this one roll.
        self.audience.send(["roll", *words, *settings], lambda _: controls.discard("tray", "for"))

    def _show_odds(self, values: controls.Values) -> None:
        from companion.dice.exact.distribution import distribution

        if read := self._read(values):
            odds = distribution(*read, dialect=self._dialect)
            title = f"The odds of {odds.expression}" if len(odds.expression) < 60 else "The odds"
            controls.open_dialog(title, partial(odds_picture, odds))

    def render(self, saved: h.Node = None, aside: h.Node = None) -> h.Node:
        quick = [controls.submit(die, partial(self._roll, [die]), tone="plain", keep=True) for die in _QUICK]
        presets = presets_for(self.desk)
        preset = presets.get(self._preset)
        text, usual = (tidied(preset.expression), preset.values) if preset else ("", {})
        fields = [
            controls.number(f"value-{name}", f"Value of {name}", usual.get(name)) for name in self._names
        ]
        choices = {"": "None"} | {name: name for name in presets}
        more = h.div(".fields")[
            controls.text("for", "What for (optional)"),
            controls.select("preset", "Preset", choices, self._preset, on_change=self._choose),
            dialect_picker(self._dialect, partial(setattr, self, "_dialect")),
        ]
        label = f"Dice, as in {DIALECTS[self._dialect]}" if self._dialect in DIALECTS else "Dice"
        form = controls.form(
            "tray",
            h.div(".dice-entry")[
                controls.text("expression", label, text, placeholder="2d6+1", lines=3 if "\n" in text else 1),
                controls.submit("Roll", self._roll_typed, keep=True),
                controls.submit("Odds", self._show_odds, tone="plain", keep=True),
            ],
            problem(self._error),
            bool(fields) and h.div(".fields", data_key="values")[fields],
            h.div(".dice-quick", role="group", aria_label="Roll at once", data_key="quick")[quick],
            h.div(".dice-more", data_key="settings")[
                self.audience.picker(), parts.fold("More", more, notation_help(), key="tray")
            ],
        )
        return parts.card("Dice tray", latest_results(self.desk, *TRAY_KINDS), saved, form, aside=aside)
