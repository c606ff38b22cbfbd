"""Editing any game's dials, comparing and tuning them, and saving the variant."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import htpy as h

from companion.analysis.estimates import MAX_GAMES
from companion.analysis.notebook import Report
from companion.core.dials import Dial, dials, with_dials, written
from companion.core.errors import CompanionError, Refusal, refusing
from companion.core.files import table_files
from companion.core.game import AnyGame
from companion.core.names import fold
from companion.core.numbers import whole
from companion.core.tables import TableFiles
from companion.widgets.kit import controls, parts
from companion.widgets.kit.background import BackgroundTask, Progress
from companion.widgets.kit.page import Panel, bring_into_view, notify
from companion.widgets.screens.table_sets import variant_folder

if TYPE_CHECKING:
    from companion.analysis.balance.cures import Cure
    from companion.analysis.trial import Trial

_SHOWN, _IN_A_MENU = 8, 100
_ANSWER = "answer"
_TUNING = ("dial", "low", "high", "measure", "target")


class Dials(Panel):
    """`saved` is told the name of each variant that is saved."""

    edits: dict[str, str]

    def __init__(self, game: AnyGame, saved: Callable[[str], object]) -> None:
        self._game, self._saved = game, saved
        self._standard: TableFiles = {}
        self._base: TableFiles = {}
        self._known: dict[str, Dial] = {}
        self._edited: tuple[object, TableFiles] = (None, {})
        self.edits = {}
        self._wanted = self._games = self._bots = ""
        self._title = ""
        self._task: BackgroundTask[Report] | None = None
        self.keep(f"dials:{game.name}", "edits", "_wanted", "_games", "_bots")

    def restored(self) -> None:
        self._games = self._games if self._games.isdecimal() and len(self._games) < 8 else ""

    def applied_to(self, base: TableFiles) -> TableFiles:
        """These tables with the edits. An edit that does not fit them is dropped, with a message."""
        if base != self._base:
            self._forget_answer()
            self._base, self._standard = base, table_files(self._game)
            numbers = {key: dial for key, dial in dials(base).items() if dial.is_number or _is_flag(dial)}
            # The constants of the rules come first, ahead of the hundreds in lists of cards and the like.
            self._known = dict(sorted(numbers.items(), key=lambda item: _is_content(item[1])))
        if self._edited[0] != (base, self.edits):
            try:
                self._edited = (base, dict(self.edits)), self._tried(self.edits)
            except CompanionError as error:
                self.edits = {}
                self._edited = (base, {}), base
                notify(f"The edited dials do not fit these tables, and were reset. {error}")
            vars(self).pop("_offer", None)
        return self._edited[1]

    @cached_property
    def _offer(self) -> tuple[list[str], list[str]]:
        """The names of the measures, and of the bots."""
        from companion.analysis.measuring import offered, playable

        trial = self.edited_trial()
        return list(offered(trial)), playable(trial)

    def _tried(self, edits: Mapping[str, str]) -> TableFiles:
        files = with_dials(self._base, edits)
        if edits:
            self._game.load_tables(files)
        return files

    def set(self, values: Mapping[str, object]) -> None:
        """An empty value puts a dial back."""
        edits = {
            key: text for key, value in {**self.edits, **values}.items() if (text := written(value).strip())
        }
        now = dials(self._tried(edits))
        was = dials(self._base)
        self.edits = {
            key: written(now[key].value) for key in edits if key in was and now[key].value != was[key].value
        }
        self._forget_answer()

    def _forget_answer(self) -> None:
        if self._task:
            self._task.stop()
        self._task = None

    def tick(self) -> bool:
        return bool(self._task and self._task.tick())

    def _trial(self) -> "Trial":
        from companion.analysis.trial import Trial

        return Trial(self._game, self._base, int(self._games or 0) or None, self._bots or None, workers=1)

    def _start(self, title: str, work: Callable[["Trial", Progress], Report]) -> None:
        trial = self._trial()
        self._forget_answer()
        self._title = title
        self._task = BackgroundTask(
            lambda report: work(replace(trial, progress=lambda _: report(""), report=report), report)
        )
        bring_into_view(_ANSWER)

    def _measure(self) -> None:
        from companion.analysis.measuring import measured

        edits = self.edits
        self._start("Measures", lambda trial, _: measured(trial.under(edits)))

    def _compare(self, with_standard: bool = False) -> None:
        """The edits against the tables under them, or else those tables against the standard ones."""
        from companion.analysis.measuring import compared

        edits, with_standard = self.edits, with_standard or not self.edits
        if not edits and self._base == self._standard:
            raise Refusal("These are the standard tables. Change a dial first, and then compare.")
        before = self._standard if with_standard else self._base
        self._start(
            "From the standard tables to these" if with_standard else "Before and after",
            lambda trial, _: compared(replace(trial, files=before), trial.under(edits)),
        )

    def edited_trial(self) -> "Trial":
        return replace(self._trial(), files=self._edited[1])

    def try_out(self, cure: "Cure", reported: "Trial") -> None:
        """Make the edit that a balance report proposes, and compare it with the tables of that report."""
        from companion.analysis.measuring import compared

        def work(trial: "Trial", _: Progress) -> Report:
            before = replace(trial, files=reported.files, bots=reported.bots)
            return compared(before, before.under({cure.dial: cure.value}), cure.measures)

        self.set({cure.dial: cure.value})
        self._start("Before and after", work)

    def _tune(self, values: controls.Values) -> None:
        from companion.analysis.tuning import tuned

        dial, low, high, name, aim = (str(values.get(key, "")).strip() for key in _TUNING)
        if not (low and high and aim):
            raise Refusal("Give the lowest and the highest value to try, and a target.")
        edits = self.edits

        def work(trial: "Trial", report: Progress) -> Report:
            def tried(done: int, most: int) -> None:
                report(f"{done} of at most {most} settings tried.")

            return tuned(trial.under(edits), {dial: (low, high)}, {name: aim}, tried=tried)

        self._start("Tuning", work)

    def _save(self, values: controls.Values) -> None:
        folder = variant_folder(self._game, str(values.get("variant", "")))
        self._trial().under(self.edits).save(folder)
        self.edits = {}
        self._saved(folder.name)
        notify(f"Saved in {folder}. New games can now use “{folder.name}”.")

    def _set_games(self, text: str) -> None:
        with refusing("Games"):
            games = whole(text) if text.strip() else None
        if games is not None and not 1 <= games <= MAX_GAMES:
            raise Refusal(f"The number of games must be from 1 to {MAX_GAMES:,}.")
        self._games = str(games or "")

    def render(self) -> h.Node:
        words = fold(self._wanted).split()
        matching = [key for key in self._known if all(word in key.casefold() for word in words)]
        shown = list(dict.fromkeys([*matching[:_SHOWN], *(key for key in self.edits if key in self._known)]))
        return [
            parts.grid(
                self._editor(shown, len(matching)),
                self._tuner(list(dict.fromkeys([*shown, *matching[:_IN_A_MENU]]))),
                width=420,
            ),
            self._answer(),
        ]

    def _editor(self, shown: list[str], matching: int) -> h.Node:
        def field(key: str) -> h.Node:
            was = written(self._known[key].value)
            # Always one line, or an edit would move the buttons from under the click that ends it.
            note = f"was {was}" if key in self.edits else "\N{NO-BREAK SPACE}"
            now = self.edits.get(key, was)
            return controls.text(
                f"dial:{key}", key, now, on_change=lambda text: self.set({key: text}), help=note
            )

        search = controls.text(
            "find-dial", "Find a dial", self._wanted, on_change=partial(setattr, self, "_wanted"), eager=True
        )
        more = f"{matching - _SHOWN:,} more. Type part of a name to find one." if matching > _SHOWN else ""
        # None is ever disabled: a dial is read when it is left, which may be by a click on one of these.
        buttons = [
            controls.button("Compare", self._compare, tone="primary"),
            controls.button("Measure", self._measure),
            controls.button("Reset dials", partial(self.set, dict.fromkeys(self.edits, ""))),
            self._base != self._standard
            and controls.button("Compare with the standard", partial(self._compare, with_standard=True)),
        ]
        saving = controls.form(
            f"variant:{self._game.name}",
            h.div(".fields")[controls.text("variant", "Name of the variant")],
            parts.row(controls.submit("Save the variant", self._save, tone="plain")),
        )
        return parts.card(
            "Dials",
            h.div(".fields")[search] if len(self._known) > _SHOWN else None,
            h.div(".fields")[map(field, shown)] if shown else parts.empty("No dial is found."),
            more and h.small[more],
            parts.row(buttons),
            saving if self.edits else None,
        )

    def _tuner(self, shown: list[str]) -> h.Node:
        names, bots = self._offer
        numbers = [key for key in shown if self._known[key].is_number]
        rows = [
            [controls.select("dial", "Dial to vary", numbers)],
            [controls.text("low", "Lowest"), controls.text("high", "Highest")],
            [
                controls.select("measure", "Measure", names),
                controls.text("target", "Target", placeholder="55%, 0.5..0.6 or max"),
            ],
        ]
        tuning = controls.form(
            f"tune:{self._game.name}",
            [h.div(".fields")[fields] for fields in rows],
            parts.row(controls.submit("Tune", self._tune, tone="plain", keep=True)),
        )
        choices = {"": "The usual", **{name: name for name in bots}}
        sampling = [
            controls.select(
                "bots", "Played by", choices, self._bots, on_change=partial(setattr, self, "_bots")
            ),
            controls.text(
                "games",
                "Games for an estimate",
                self._games,
                on_change=self._set_games,
                placeholder="The usual",
            ),
        ]
        return parts.card(
            "Aim at a figure",
            tuning if numbers else parts.empty("There is no dial here to vary."),
            [h.h3["Simulated games"], h.div(".fields")[sampling]] if bots else None,
        )

    def _answer(self) -> h.Node:
        if not (task := self._task):
            return None
        body: h.Node
        if task.running:
            body = [
                parts.muted(f"Working… {task.progress}"),
                parts.row(controls.button("Stop", self._forget_answer)),
            ]
        elif task.result is None:
            body = parts.notice(str(task.error), "bad")
        else:
            best: Any = getattr(task.result, "best", None)
            body = [
                [parts.notice(note) for note in task.result.notes[:1]],
                [parts.table(headings, rows) for headings, rows in task.result.sections() if rows],
                [h.small[note] for note in task.result.notes[1:]],
                best
                and parts.row(controls.button("Use this value", partial(self.set, best), tone="primary")),
            ]
        return h.div(data_key=_ANSWER)[parts.card(self._title, body)]


def _is_flag(dial: Dial) -> bool:
    return isinstance(dial.value, bool)


def _is_content(dial: Dial) -> bool:
    return any(isinstance(step, int) for step in dial.place)
