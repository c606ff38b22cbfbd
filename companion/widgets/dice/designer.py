"""Design a table: from the odds that are wanted to the closest ranges."""

from functools import partial

import htpy as h

from companion.core.errors import CompanionError, Refusal
from companion.core.numbers import percent
from companion.dice.tables.fitting import Design, design
from companion.widgets.dice.parts import problem
from companion.widgets.dice.table_parts import chance_table, table_downloads
from companion.widgets.kit import controls, parts
from companion.widgets.kit.page import Panel

MAX_WISHES = 30
_OTHER_DICE = ("1d6", "1d8", "1d10", "1d12", "1d20", "2d6", "3d6", "d66", "1d100")
_EXAMPLE = {"Ambush": "10%", "Bad weather": "25%", "A quiet road": "50%", "A friendly caravan": "15%"}


class Designer(Panel):
    #: Each result, and the odds that are wanted for it.
    _rows: list[tuple[str, str]]

    def __init__(self) -> None:
        self._die = "2d6"
        self._rows = list(_EXAMPLE.items())
        self.keep("designer", "_die", "_rows")

    def _edit(self, index: int, column: int, text: str) -> None:
        if index < len(self._rows):
            (result, odds), text = self._rows[index], " ".join(text.split())[:200]
            self._rows[index] = (result, text) if column else (text, odds)

    def _remove(self, index: int) -> None:
        del self._rows[index : index + 1]

    def _design(self, die: str) -> Design:
        rows = [
            (text or f"Row {at}", odds.replace(",", "."))
            for at, (text, odds) in enumerate(self._rows, 1)
            if odds
        ]
        if len(dict(rows)) < len(rows):
            raise Refusal("Two rows have the same text.")
        return design(dict(rows), die.strip())

    def render(self) -> h.Node:
        rows = [
            h.div(".dice-wish", data_key=f"wish-{at}")[
                controls.text(f"result-{at}", f"Result {at + 1}", text, on_change=partial(self._edit, at, 0)),
                controls.text(f"odds-{at}", f"Odds {at + 1}", odds, on_change=partial(self._edit, at, 1)),
                controls.button("✕", partial(self._remove, at), tone="quiet", name=f"Remove row {at + 1}"),
            ]
            for at, (text, odds) in enumerate(self._rows)
        ]
        add = partial(self._rows.append, ("", "10%")) if len(self._rows) < MAX_WISHES else None
        entry = parts.card(
            "The odds you want",
            parts.muted("Percentages, fractions or weights. The rows keep this order."),
            rows,
            parts.row(controls.button("Add a row", add)),
            controls.text("die", "Die", self._die, on_change=partial(setattr, self, "_die")),
        )
        return h.div(".dice-split")[
            entry, parts.card("The closest ranges", self._answer(), self._other_dice())
        ]

    def _answer(self) -> h.Node:
        try:
            fit = self._design(self._die)
        except CompanionError as error:
            return problem(error)
        rows: list[list[h.Node]] = [
            [span, [text, h.small[f"wanted {wish}"]]] for span, text, wish, _ in fit.lines()
        ]
        return [
            h.div(".dice-rows")[chance_table([fit.table.die, "Result"], rows, fit.table.odds())],
            parts.notice(fit.verdict, "accent" if fit.error else "good"),
            parts.row(h.span(".label")["Download"], table_downloads("designed table", [fit.table])),
        ]

    def _other_dice(self) -> h.Node:
        buttons = []
        for die in _OTHER_DICE:
            try:
                error = self._design(die).error
            except CompanionError:
                continue
            label = f"{die}: {f'{percent(error)} off' if error else 'exact'}"
            buttons.append(
                controls.button(label, partial(setattr, self, "_die", die), pressed=die == self._die)
            )
        return [h.h3["On other dice"], parts.row(buttons)] if buttons else None
