"""The odds beside saved rolls, worked out where they do not weigh on a player's page."""

import json
import os
import signal
import subprocess
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import companion
from companion.evening import odds
from companion.evening.odds import NO_ODDS, FilledRoll
from companion.evening.views import ReadyRoll
from companion.widgets.kit.page import LOG

_PATIENCE_SECONDS = 60
_MOST_KEPT = 2000


class RollOdds:
    """Exact odds would add a third to a page's memory for good, so a short-lived process works them out."""

    def __init__(self, *, in_process: bool) -> None:
        self._in_process = in_process
        self._known: dict[FilledRoll, str] = {}
        self._wanted: dict[FilledRoll, None] = {}
        self._pending: Future[dict[FilledRoll, str]] | None = None

    def of(self, ready: ReadyRoll) -> str:
        """The odds as they are now, or an ellipsis until they are known."""
        question = ready.roll.expression, ready.roll.dialect, tuple(ready.values.items())
        if self._in_process or "flint" in sys.modules:
            return odds.brief(question)
        if question not in self._known:
            self._wanted[question] = None
        return self._known.get(question, "…")

    def tick(self) -> bool:
        """Ask what has come up, and say whether there are new answers."""
        if self._pending and self._pending.done():
            self._known = dict(list(self._known.items())[-_MOST_KEPT:]) | self._pending.result()
            self._pending, self._wanted = None, {}
            return True
        if self._wanted and not self._pending:
            worker = ThreadPoolExecutor(1)
            self._pending = worker.submit(_ask, list(self._wanted))
            worker.shutdown(wait=False)
        return False


def _ask(questions: list[FilledRoll]) -> dict[FilledRoll, str]:
    folders = [str(Path(companion.__file__).parent.parent), os.environ.get("PYTHONPATH")]
    try:
        run = subprocess.run(
            [sys.executable, "-P", "-m", odds.__name__],
            input=json.dumps(questions).encode(),
            capture_output=True,
            check=True,
            timeout=_PATIENCE_SECONDS,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, folders))},
        )
        return dict(zip(questions, json.loads(run.stdout), strict=True))
    except (OSError, ValueError, subprocess.SubprocessError) as error:
        # When a page is closed, its kernel is stopped together with this process. That is no failure.
        if getattr(error, "returncode", 0) not in (-signal.SIGTERM, -signal.SIGINT):
            LOG.exception("The odds of saved rolls could not be worked out")
        return dict.fromkeys(questions, NO_ODDS)
