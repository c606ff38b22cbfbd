"""The balance report on the odds dashboard."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Self

import htpy as h
from markupsafe import Markup
from pydantic import BaseModel

from companion.analysis.balance.cures import Cure
from companion.core.files import data_folder
from companion.core.game import AnyGame
from companion.core.writing import write_whole
from companion.rules.version import Version
from companion.widgets.kit import controls, parts
from companion.widgets.kit.background import BackgroundTask, Progress
from companion.widgets.kit.page import Panel

if TYPE_CHECKING:
    from companion.analysis.trial import Trial

_ABOUT = (
    "Bots play many games, and tell which seat is ahead and which card is too strong or too weak. "
    "With the usual bots and number of games, that takes a few minutes."
)
_CURE = Markup("<!--cure-->")


class _Made(BaseModel, defer_build=True):
    """What the dashboard needs of a report."""

    #: Of the game's file.
    digest: str | None
    files: dict[str, str]
    bot: str
    page: str
    #: HTML, with a mark in the place of each cure's button.
    drawn: str
    cures: list[Cure]

    @classmethod
    def of(cls, trial: "Trial", digest: str | None) -> Self:
        from companion.analysis.balance.page import BalanceReport
        from companion.analysis.balance.study import Study

        found = BalanceReport.of(Study(trial), [trial.game.name])
        return cls(
            digest=digest,
            files=dict(trial.files),
            bot=found.bot,
            page=found.html(),
            drawn=str(found.drawn(lambda _: _CURE)),
            cures=[finding.cure for finding in found.findings if finding.cure],
        )


class BalancePanel(Panel):
    """`trial` gives the tables as they are edited, and `try_out` compares them with a cure.

    The last report waits in the data folder for the next page, unless the game's rules are in no file.
    """

    def __init__(
        self, game: AnyGame, trial: Callable[[], "Trial"], try_out: Callable[[Cure, "Trial"], object]
    ) -> None:
        self._game, self._trial, self._try_out = game, trial, try_out
        self._digest = version.digest if (version := game.capability(Version)) else ""
        self._file = data_folder() / "reports" / f"{game.name}.json"
        self._task: BackgroundTask[None] | None = None
        self._made: _Made | None = None
        with suppress(OSError, ValueError):
            kept = _Made.model_validate_json(self._file.read_bytes())
            self._made = kept if kept.digest == self._digest else None

    def tick(self) -> bool:
        return bool(self._task and self._task.tick())

    def _start(self) -> None:
        def work(report: Progress) -> None:
            self._made = made = _Made.of(replace(trial, report=report), self._digest)
            if self._digest is not None:
                with suppress(OSError):  # It can still be read and downloaded.
                    write_whole(self._file, made.model_dump_json())

        self._stop()
        trial = self._trial()
        self._task = BackgroundTask(work)

    def _stop(self) -> None:
        if self._task:
            self._task.stop()
        self._task = None

    def _offer(self, made: _Made, cure: Cure) -> h.Node:
        trial = replace(self._trial(), files=made.files, bots=made.bot)
        return parts.row(controls.button(f"Try {cure.in_words}", partial(self._try_out, cure, trial)))

    def render(self) -> h.Node:
        task, title = self._task, "Balance report"
        if task and task.running:
            stop = controls.button("Stop", self._stop)
            return parts.card(title, parts.muted(f"{task.progress or 'Starting'}…"), parts.row(stop))
        error = parts.notice(str(task.error), "bad") if task and task.error else None
        if not (made := self._made):
            return parts.card(
                title, error, parts.muted(_ABOUT), parts.row(controls.button("Make the report", self._start))
            )
        is_stale = made.files != self._trial().files
        buttons = [
            controls.download("Download the page", f"{self._game.name}-balance.html", lambda: made.page),
            controls.button("Make it again", self._start, tone="primary" if is_stale else "plain"),
        ]
        stale = is_stale and parts.notice("The dials have changed since this report was made.", "warn")
        first, *rest = Markup(made.drawn).split(_CURE)
        offers = [[self._offer(made, cure), after] for cure, after in zip(made.cures, rest, strict=True)]
        return [parts.card(title, error, stale, parts.row(buttons)), first, offers]
