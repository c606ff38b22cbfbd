"""Long work beside a page, which stays alive meanwhile."""

from collections.abc import Callable
from threading import Thread
from typing import Generic, TypeVar

from companion.core.errors import CompanionError
from companion.widgets.kit.page import LOG, UNEXPECTED

T = TypeVar("T")
#: Takes a few words on how far the work has come.
Progress = Callable[[str], None]


class _Stopped(BaseException):
    """Not an `Exception`, which the work might take for a fault of its own."""


class BackgroundTask(Generic[T]):
    """Runs `work` in a thread. It should report its progress often: that is where it can be stopped.

    It is waited for at first, for up to `wait` seconds, so that brief work shows no progress.
    """

    def __init__(self, work: Callable[[Progress], T], *, wait: float = 0) -> None:
        self.result: T | None = None
        self.error: CompanionError | None = None
        self.progress = ""
        self._stopped = False
        self._shown = (True, "")
        self._thread = Thread(target=self._run, args=(work,), daemon=True)
        self._thread.start()
        self._thread.join(wait)

    def _run(self, work: Callable[[Progress], T]) -> None:
        try:
            self.result = work(self._report)
        except _Stopped:
            return
        except CompanionError as error:
            self.error = error
        except Exception:
            LOG.exception("A background task failed")
            self.error = CompanionError(UNEXPECTED)

    def _report(self, progress: str) -> None:
        """Without words, the last ones stand."""
        if self._stopped:
            raise _Stopped
        self.progress = progress or self.progress

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    def stop(self) -> None:
        self._stopped = True

    def tick(self) -> bool:
        """Whether there is something new to draw."""
        before, self._shown = self._shown, (self.running, self.progress)
        return before != self._shown
