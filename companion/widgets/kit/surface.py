"""The one widget: it carries a page to a notebook or to Voila, and the presses back."""

import asyncio
import logging
import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs

import anywidget
import traitlets

from companion.saves.error_log import ErrorLog
from companion.widgets.kit.memory import memory_in
from companion.widgets.kit.overflow import Overflow
from companion.widgets.kit.page import LOG, Page, Panel

POLL_SECONDS = 0.2
#: A served page that has been silent for this long stops being updated, so that its kernel can be culled.
_ORPHAN_SECONDS = 30
_HERE = Path(__file__).parent
_SCRIPTS = ("morph.js", "watchdog.js", "drafts.js", "sight.js", "times.js", "pictures.js", "surface.js")


def _is_served() -> bool:
    """Asked late, because a kernel has imported this module before it is anyone's."""
    return "VOILA_REQUEST_URL" in os.environ


def _log_to_file() -> None:
    """Whatever a kernel prints reaches the browser, so failures go to a file in the data folder."""
    if LOG.handlers:
        return
    LOG.addHandler(ErrorLog())
    LOG.propagate = False
    if _is_served():
        logging.raiseExceptions = False
        logging.captureWarnings(True)
        # The kernel's own complaints, such as a socket closing under it, are of no use to a GM.
        logging.getLogger().handlers = [logging.NullHandler()]


class Surface(anywidget.AnyWidget):
    _esm = "\n".join((_HERE / name).read_text(encoding="utf-8") for name in _SCRIPTS)
    _css = (_HERE / "theme.css").read_text(encoding="utf-8")
    screen = traitlets.Dict().tag(sync=True)
    styles = traitlets.Unicode().tag(sync=True)
    #: In a notebook, a surface takes up the memory of the last one with this name, as when a cell is rerun.
    name = traitlets.Unicode().tag(sync=True)

    def __init__(self, build: Callable[[], Panel], name: str = "") -> None:
        super().__init__(name=name)
        _log_to_file()
        self._page = Page(build)
        self._heard = time.monotonic()
        self._stylesheets = 0
        #: What the browser is known to hold of the page's memory. Until it has said, nothing is overwritten.
        self._memory: dict[str, str] | None = None
        # Players upload nothing, and must not be able to fill the GM's disk.
        self._overflow = None if "seat" in parse_qs(os.environ.get("QUERY_STRING", "")) else Overflow()
        self._used = False
        self._flush()
        self.on_msg(self._receive)
        try:
            self._polling = asyncio.get_running_loop().create_task(self._poll())
        except RuntimeError:  # Outside a kernel there is nobody to keep up to date.
            return

    def __repr__(self) -> str:
        return "Companion (run this cell to show it)"

    def _receive(self, _widget: object, message: Any, _buffers: object) -> None:
        self._heard = time.monotonic()
        if not isinstance(message, dict):
            return
        if message.get("type") == "memory":
            self._memory = memory_in(message)
            if self._overflow:
                self._memory = self._overflow.from_browser(self._memory)
            # A second view of a page that is in use must not take it back to an earlier day.
            if not self._used:
                self._page.handle(message | {"memory": self._memory})
            elif message.get("address"):
                self._page.handle({"type": "memory", "address": message["address"]})
            self._flush()
        elif message.get("type") != "ping":
            self._used |= message.get("type") == "act"
            self._page.handle(message)
            self._flush()
        elif message.get("frame") != self._page.frame:
            # An update was lost while the connection was down.
            self.send_state(["screen", "styles"])
        answer = {"ticket": str(message.get("ticket")), "frame": self._page.frame}
        self.send({"type": "done", "refused": self._page.refused, **answer})

    async def _poll(self) -> None:
        try:
            while self.comm is not None:
                await asyncio.sleep(POLL_SECONDS)
                if not _is_served() or time.monotonic() - self._heard < _ORPHAN_SECONDS:
                    self._page.tick()
                    self._flush()
        except Exception:
            LOG.exception("A page has stopped following its game")

    def _flush(self) -> None:
        page = self._page
        if len(page.stylesheets) != self._stylesheets:
            self._stylesheets = len(page.stylesheets)
            self.styles = "\n".join(path.read_text(encoding="utf-8") for path in page.stylesheets)
        self.screen = {"frame": page.frame, "html": page.html}
        if self._memory is not None and page.memory != self._memory:
            self._send_memory(self._memory, page.memory)
            self._memory = dict(page.memory)
        while page.outbox:
            self.send(page.outbox.pop(0))

    def _send_memory(self, old: dict[str, str], new: dict[str, str]) -> None:
        changed, gone = {key: value for key, value in new.items() if old.get(key) != value}, old.keys() - new
        if self._overflow:
            changed = {key: self._overflow.for_browser(key, value) for key, value in changed.items()}
            for key in gone:
                self._overflow.drop(key)
        self.send({"type": "memory", "changed": changed, "gone": list(gone)})
