"""A seat's saved rolls as buttons, and the roll that it has been asked for."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from textwrap import shorten

import htpy as h

from companion.core.errors import CompanionError
from companion.core.events import GM, PUBLIC
from companion.core.numbers import decimal_text, percent
from companion.core.words import listed
from companion.evening.model import role_of
from companion.evening.rolls import preset_words
from companion.evening.views import ReadyRoll
from companion.widgets.dice.audience import Audience
from companion.widgets.dice.tray import presets_for
from companion.widgets.evening.acting import act, entered_number, typed
from companion.widgets.kit import controls, parts
from companion.widgets.kit.page import bring_into_view, current
from companion.widgets.seat.desk import Desk

_VALUE_HELP = "A number, or a tracker’s name"


@lru_cache(maxsize=512)
def brief_odds(expression: str, dialect: str, values: tuple[tuple[str, int], ...]) -> str:
    # Exact odds add a fifth to a page's memory, so only a page that shows some loads them.
    from companion.dice.exact.distribution import distribution

    try:
        odds = distribution(expression, dict(values), dialect=dialect)
    except CompanionError:
        return "no exact odds"
    if not odds.is_numeric:
        return odds.summary
    if odds.is_test:
        return f"{percent(odds.mean)} yes"
    return f"mean {decimal_text(odds.mean)}, {odds.totals[0]} to {odds.totals[-1]}"


class SavedRolls:
    def __init__(self, desk: Desk) -> None:
        self._desk, self._audience = desk, Audience(desk)
        self._preset = ""

    def _to(self, ready: ReadyRoll) -> list[str]:
        return [] if ready.roll.to == GM else self._audience.words

    def editing_button(self, foe: str) -> h.Node:
        return controls.button("+ Roll", controls.opener(f"{foe}’s rolls", self._managing, foe), tone="quiet")

    def buttons(self) -> h.Node:
        rolls = self._desk.evening.rolls
        buttons = [
            self._button(ready, ready.roll.name, [ready.roll.name, *self._to(ready)]) for ready in rolls
        ]
        manage = controls.opener("Saved rolls", self._managing)
        more = controls.button(
            "Edit…" if rolls else "+ Save a roll", manage, tone="quiet", name="Saved rolls" if rolls else ""
        )
        return h.div(".eve-rolls", data_key="saved")[buttons, more]

    def buttons_of(self, owner: str) -> h.Node:
        """For the GM: a foe's rolls, which are secret unless it rolls in the open, or a player's."""
        desk, memory = self._desk, current().memory
        is_foe = (foe := desk.evening.whole.foes.get(owner)) is not None
        can_be_open = bool(foe and not foe.hidden)
        is_open = can_be_open and memory.get("foes-roll") == PUBLIC

        def roll(words: Sequence[str]) -> None:
            settings = [f"foe={owner}", f"to={PUBLIC if is_open else GM}"] if is_foe else []
            desk.do(desk.shared(["roll", *words, *settings]), seat=None if is_foe else owner)

        ready_rolls = [
            each for each in desk.evening.rolls_of(owner) if role_of(each.roll.name) != "Initiative"
        ]
        buttons = [self._button(each, each.roll.name, [each.roll.name], roll) for each in ready_rolls]
        switch = partial(memory.update, {"foes-roll": GM if is_open else PUBLIC})
        openly = (
            can_be_open
            and bool(buttons)
            and controls.button("Roll openly", switch, tone="quiet", pressed=is_open)
        )
        return h.div(".eve-rolls", data_key="own-rolls")[buttons, openly]

    def _button(
        self,
        ready: ReadyRoll,
        label: str,
        words: Sequence[str],
        throw: Callable[[Sequence[str]], None] | None = None,
    ) -> h.Node:
        roll = ready.roll
        asked = roll.expression, roll.dialect, tuple(ready.values.items())
        note = f"needs {listed(ready.missing)}" if ready.missing else brief_odds(*asked)
        if throw and not ready.missing:  # A GM knows a foe's attack by its dice.
            note = shorten(roll.expression, 24, placeholder="…")
        press = partial(self._fill_in, ready, words, throw or self._roll)
        hint = ", ".join([roll.expression, *(f"{name} {value}" for name, value in ready.values.items())])
        return h.button(".button.eve-roll", controls.pressable(press), title=hint)[h.b[label], h.small[note]]

    def _roll(self, words: Sequence[str]) -> None:
        self._audience.send(["roll", *words], controls.close_when_saved)
        bring_into_view("results")

    def _fill_in(self, ready: ReadyRoll, words: Sequence[str], roll: Callable[[Sequence[str]], None]) -> None:
        """Roll, after asking for any value that no tracker gives."""
        held = self._desk.following(*words)

        def submit(values: controls.Values) -> None:
            entered = [f"{name}={entered_number(name, typed(values, name))}" for name in ready.missing]
            roll([*held(), *entered])

        def form() -> h.Node:
            return controls.form(
                f"values:{ready.roll.expression}",
                parts.muted(f"{ready.roll.expression}. With a tracker of the same name, you are not asked."),
                h.div(".fields")[[controls.number(name, f"Value of {name}") for name in ready.missing]],
                parts.row(controls.submit("Roll", submit)),
            )

        if ready.missing:
            controls.open_dialog(ready.roll.name or "Roll", form)
        else:
            roll(words)

    def _managing(self, foe: str = "") -> h.Node:
        desk = self._desk
        presets, kept = presets_for(desk), desk.evening.rolls_of(foe) if foe else desk.evening.rolls
        preset, whose = presets.get(self._preset), [f"foe={foe}"] if foe else []
        tracked = desk.evening.parameter_values(list(preset.values)) if preset else {}

        def keep(values: controls.Values) -> None:
            to = [f"to={GM}"] if values.get("secret") == "yes" else []
            words = [typed(values, "dice")]
            if preset:
                entered = {name: typed(values, f"value-{name}") for name in preset.values}
                given = [f"{name}={value}" for name, value in entered.items() if value]
                words = preset_words(preset, given, tracked)
            act(desk, "keep", typed(values, "name"), *words, *to, *whose)

        def line(ready: ReadyRoll) -> h.Node:
            name, words = ready.roll.name, desk.shared(["keep", ready.roll.name, *whose, "remove=yes"])
            forget = controls.button("✕", partial(desk.do, words), tone="quiet", name=f"Remove {name}")
            return h.div(".save")[h.span[h.b[name], " ", h.code[ready.roll.expression]], forget]

        dice = [controls.text("dice", "Dice", placeholder="d20+STR >= 15")]
        if preset:
            dice = [
                controls.text(
                    f"value-{name}", name, name if name in tracked else str(value), help=_VALUE_HELP
                )
                for name, value in preset.values.items()
            ]
        choices = {"": "None: I type the dice"} | {name: name for name in presets}
        form = controls.form(
            f"keep:{self._preset}",
            controls.select(
                "preset", "Preset", choices, self._preset, on_change=partial(setattr, self, "_preset")
            ),
            h.div(".fields")[
                controls.text("name", "Name", preset.name if preset else "", placeholder="Attack"),
                dice,
                controls.checkbox("secret", "In secret" if desk.seat == GM else "For the GM only"),
            ],
            parts.muted(
                "A word such as STR reads your tracker of that name. Saving under an old name replaces."
            ),
            parts.row(controls.submit("Save", keep)),
        )
        return [h.div(".well")[form], [line(ready) for ready in kept]]

    def asked(self) -> h.Node:
        """For a player: the first of the rolls that the GM is waiting for."""
        if not (waiting := self._desk.evening.asked):
            return None
        ready = waiting[0]
        roll = ready.roll
        # The step names its own audience, and so stays secret if the GM undoes the request under it.
        words = [roll.expression, f"for={roll.name}", f"dialect={roll.dialect}", f"to={roll.to}"]
        what = [h.b[roll.name or roll.expression], roll.to == GM and ", for the GM’s eyes only"]
        what.append(len(waiting) > 1 and h.small[f" and then {len(waiting) - 1} more"])
        own = controls.button("Own dice", partial(self._fill_in, ready, words, self._enter_dice))
        return h.div(".eve-alert.asked", data_key="asked")[
            h.p["The GM asks you to roll: ", what], own, self._button(ready, "Roll it", words)
        ]

    def _enter_dice(self, words: Sequence[str]) -> None:
        controls.close_dialog()
        self._desk.ask_for_own_dice(words)
