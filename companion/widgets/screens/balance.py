"""The balance report on the odds dashboard."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import htpy as h

from companion.core.game import AnyGame
from companion.core.tables import TableFiles
from companion.widgets.kit import controls, parts
from companion.widgets.kit.background import BackgroundTask, Progress
from companion.widgets.kit.page import Panel

if TYPE_CHECKING:
    from companion.analysis.balance.cures import Cure
    from companion.analysis.balance.page import BalanceReport
    from companion.analysis.trial import Trial

_ABOUT = (
    "Bots play many games, and tell which seat is ahead and which card is too strong or too weak. "
    "With the usual bots and number of games, that takes a few minutes."
)


class BalancePanel(Panel):
    """`trial` gives the tables as they are edited, and `try_out` compares them with a cure."""

    def __init__(
        self, game: AnyGame, trial: Callable[[], "Trial"], try_out: Callable[["Cure", "Trial"], object]
    ) -> None:
        self._game, self._trial, self._try_out = game, trial, try_out
        self._task: BackgroundTask[BalanceReport] | None = None
        self._files: TableFiles = {}

    def tick(self) -> bool:
        return bool(self._task and self._task.tick())

    def _start(self) -> None:
        from companion.analysis.balance.page import BalanceReport
        from companion.analysis.balance.study import Study

        def work(report: Progress) -> BalanceReport:
            return BalanceReport.of(Study(replace(trial, report=report)), [self._game.name])

        self._stop()
        trial = self._trial()
        self._files, self._task = trial.files, BackgroundTask(work)

    def _stop(self) -> None:
        if self._task:
            self._task.stop()
        self._task = None

    def _offer(self, bot: str, cure: "Cure") -> h.Node:
        from companion.analysis.balance.page import edit_in_words

        trial = replace(self._trial(), files=self._files, bots=bot)
        return parts.row(controls.button(f"Try {edit_in_words(cure)}", partial(self._try_out, cure, trial)))

    def render(self) -> h.Node:
        task, title = self._task, "Balance report"
        if task and task.running:
            stop = controls.button("Stop", self._stop)
            return parts.card(title, parts.muted(f"{task.progress or 'Starting'}…"), parts.row(stop))
        if not (task and (found := task.result)):
            error = parts.notice(str(task.error), "bad") if task else None
            return parts.card(
                title, error, parts.muted(_ABOUT), parts.row(controls.button("Make the report", self._start))
            )
        is_stale = self._files != self._trial().files
        buttons = [
            controls.download("Download the page", f"{self._game.name}-balance.html", found.html),
            controls.button("Make it again", self._start, tone="primary" if is_stale else "plain"),
        ]
        stale = is_stale and parts.notice("The dials have changed since this report was made.", "warn")
        return [parts.card(title, stale, parts.row(buttons)), found.drawn(partial(self._offer, found.bot))]
