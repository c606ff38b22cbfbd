"""One visitor's screen: draws a panel as HTML and routes what they press back to it.

Only HTML crosses to the browser, so nothing hidden travels with it. A control names a handler of the frame
in which it was drawn, so only what was shown can be fired, and it fires on the revision that was shown.
"""

import logging
import sys
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

import htpy as h
from markupsafe import Markup

from companion.core.errors import CompanionError
from companion.widgets.kit.memory import KeptAttributes, Memory, memory_in
from companion.widgets.kit.people import People, nameless

Handler = Callable[[Any], object]
_FRAMES_KEPT = 16
_CURRENT: ContextVar["Page"] = ContextVar("page")
UNEXPECTED = "Something went wrong inside Companion. The save is safe. The GM has the details in errors.log."
LOG = logging.getLogger("companion")


def current() -> "Page":
    """The page that is being drawn, or whose control was pressed."""
    return _CURRENT.get()


def notify(text: str) -> None:
    """Show a short message of success. For a failure, raise a `CompanionError`."""
    current().announce(text)


def bring_into_view(key: str) -> None:
    """From a handler: scroll to the card with this title, or to the element with this `data_key`."""
    current().outbox.append({"type": "reveal", "key": key})


def _draft_key(*parts: str) -> str:
    """A screen, a dialog on it and a form in that. Each key begins with the keys of all that hold it."""
    return "draft:" + "".join(quote(part, safe=" :#", errors="replace") + "/" for part in parts)


class Panel(ABC):
    """Draws itself afresh after every press and every step. What is half done lives in attributes."""

    @abstractmethod
    def render(self) -> h.Node: ...

    def tick(self) -> bool:
        """Called about four times a second. Return true to be drawn again."""
        return False

    def keep(self, key: str, *attributes: str) -> None:
        """Make these attributes outlast a reload, a trip to another screen and a rerun of the cell.

        Call it last in `__init__`, as in `self.keep("designer", "_die", "_rows")`. They go to the browser,
        so keep no secrets. One comes back only if it has the type that the class annotates it with, or else
        that of the value which it has at this call.
        """
        current().memory.keep(f"kept:{key}", KeptAttributes(self, attributes, self.restored))

    def restored(self) -> None:  # noqa: B027
        """Called when kept attributes have been put back: check them, and rebuild what follows from them."""

    def explain(self, error: CompanionError) -> str:
        return str(error)

    def use_stylesheet(self, name: str = "style.css", beside: type | None = None) -> None:
        """Add a stylesheet that lies beside this panel's module, or that of a class, if there is one."""
        if not (module := sys.modules.get((beside or type(self)).__module__)):
            return
        path = Path(module.__file__ or "").with_name(name)
        if path.is_file() and path not in current().stylesheets:
            current().stylesheets.append(path)


@dataclass(frozen=True)
class LiveInput:
    """An input that reports at once, as it was drawn."""

    value: str
    change: Handler


@dataclass
class _Frame:
    handlers: list[Handler] = field(default_factory=list)
    revision: int | None = None
    looked_at: Callable[[bool], object] | None = None
    pictures: dict[str, Callable[[], str]] = field(default_factory=dict)


class Page:
    def __init__(self, build: Callable[[], Panel]) -> None:
        self.html = ""
        #: Rises only when the HTML changes. The save's revision would betray hidden steps.
        self.frame = 0
        #: How often the page has been drawn, changed or not.
        self.draws = 0
        self.memory = Memory()
        #: What follows the # of the address, for the one frame in which a visitor arrives by it.
        self.arrival = ""
        #: Messages for the browser that wait to be sent.
        self.outbox: list[dict[str, Any]] = []
        self.stylesheets: list[Path] = []
        self.message: tuple[str, str] | None = None
        #: Draws the modal dialog, while one is open.
        self.dialog: Callable[[], h.Node] | None = None
        #: Set while a frame is drawn in which an open dialog cannot be. It waits, and so does its draft.
        self.dialog_waits = False
        #: The revision on the screen when the control now being handled was pressed.
        self.seen: int | None = None
        #: The draft that this press has sent, until something holds it.
        self.form = ""
        #: Who plays, in the latest frame.
        self.people: People = {}
        #: Who played when the press now being handled was made, if it had been postponed.
        self.people_then: People = {}
        #: Whether the last press or change ended in an error.
        self.refused = False
        #: The inputs drawn so far in this frame that report at once, by name.
        self.live: dict[str, LiveInput] = {}
        self._frames: dict[int, _Frame] = {}
        self._drawing = _Frame()
        #: What the open dialog is about, after those that it has replaced.
        self._subjects: list[str] = []
        self._subject_drawn = ""
        self._messages = 0
        self._lock = threading.RLock()
        self._root: Panel | None = None
        with self._active():
            self._root = build()
        self.draw()

    def register(self, handler: Handler) -> int:
        self._drawing.handlers.append(handler)
        return len(self._drawing.handlers) - 1

    def announce(self, text: str) -> None:
        # Under the number of the last message, this one would take over an element that has faded out.
        self.message, self._messages = ("good", text), self._messages + 1

    def move(self, old: str, new: str) -> None:
        """Leave one screen for another. Its memory and its drafts wait for it."""
        self.dialog, self._subjects, self.people = None, [], {}
        self.memory.move(old, new)

    def forget(self, screen: str) -> None:
        """Drop the memory and the drafts of a screen that has been left."""
        self.memory.forget(screen)
        self.discard(_draft_key(screen))

    def when_looked_at(self, handler: Callable[[bool], object]) -> None:
        """Hear when this frame has been in front of somebody, and whether they had been away from the page.

        The browser reports it only while an element with `data_looks` is drawn.
        """
        self._drawing.looked_at = handler

    def offer_picture(self, key: str, address: Callable[[], str]) -> None:
        self._drawing.pictures[key] = address

    def showing(self, revision: int, people: People) -> None:
        """Say what is being drawn."""
        self._drawing.revision, self.people = revision, people
        self.memory.follow(people)

    def draft_of(self, form: str) -> str:
        """The key of a form's draft: on this screen, and in the dialog that is being drawn."""
        return _draft_key(self.memory.get("place", ""), self._subject_drawn, nameless(form, self.people))

    def discard(self, key: str, field: str = "") -> None:
        """Drop the drafts under a key with their files, or else one field of them."""
        self.outbox.append({"type": "clear", "form": key, "field": field})
        for attached in [each for each in self.memory if each.startswith(key) and not field]:
            del self.memory[attached]

    def hold_form(self) -> Callable[[], None]:
        """Keep the submitted form's draft for now, and return the way to clear it later."""
        form, self.form = self.form, ""
        return partial(self.discard, form) if form else lambda: None

    def postpone(self, action: Callable[[], object]) -> Callable[[], None]:
        """Leave the rest of this press to a later one, which takes over its draft and the people it names."""
        form, people, self.form = self.form, self.people, ""

        def resume() -> None:
            self.form, self.people_then = form, people
            action()

        return resume

    def open_dialog(self, title: str, draw: Callable[[], h.Node]) -> None:
        self.dialog = draw
        self._subjects.append(f"dialog {nameless(title, self.people)}")

    def close_dialog(self) -> None:
        for subject in self._subjects:
            self.discard(_draft_key(self.memory.get("place", ""), subject))
        self.dialog, self._subjects = None, []

    def guarded(self, draw: Callable[[], h.Node]) -> Markup:
        """Draw a part whose failure must not take the way out with it, such as Undo or Home."""
        with self.reporting():
            return Markup(str(h.fragment[draw()]))
        return Markup(str(h.p(".empty")["This cannot be shown."]))

    def draw(self) -> None:
        with self._active():
            self._drawing, self.live, self.draws = _Frame(), {}, self.draws + 1
            self.dialog_waits = False
            screen = self.guarded(self._root.render) if self._root else None
            dialog = None if self.dialog_waits else self._dialog()
            behind = h.div(data_key="screen", inert=dialog is not None)[screen]
            html = str(h.fragment[behind, dialog, self._toast()])
            if html != self.html:
                self.html, self.frame = html, self.frame + 1
            self._frames[self.frame] = self._drawing
            self._frames.pop(self.frame - _FRAMES_KEPT, None)
            self.memory.write_kept()

    def _dialog(self) -> h.Node:
        if not self.dialog:
            return None
        box = h.div(
            ".dialog", role="dialog", aria_modal="true", aria_labelledby="dialog-title", tabindex="-1"
        )
        self._subject_drawn = self._subjects[-1]
        try:
            return h.div(".backdrop", data_key="dialog")[box[self.dialog()]]
        finally:
            self._subject_drawn = ""

    def _toast(self) -> h.Renderable:
        region = h.div(".toasts", data_key="toasts", aria_live="polite")
        if not self.message:
            return region
        tone, text = self.message
        # Any press clears the message, so this one has nothing more to do.
        dismiss = h.button(
            ".button.quiet", type="button", aria_label="Dismiss", data_click=self.register(lambda _: None)
        )
        mark = h.b(aria_hidden="true")["✓" if tone == "good" else "!"]
        role = "status" if tone == "good" else "alert"
        return region[
            h.div(f".toast.{tone}", role=role, data_key=self._messages)[mark, h.span[text], dismiss["✕"]]
        ]

    def handle(self, message: Mapping[str, Any]) -> None:
        """Act on a message from the browser, which may say anything at all."""
        with self._active():
            if message.get("type") == "memory":
                self.arrival = str(message.get("address") or "")
                self.memory.take_back(memory_in(message))
            elif message.get("type") == "looked":
                frame = self._frames.get(number) if isinstance(number := message.get("frame"), int) else None
                if frame and frame.looked_at:
                    frame.looked_at(message.get("returned") is True)
                if message.get("returned") is not True:
                    return  # Every step brings one of these from every page, and it changes nothing on it.
            elif message.get("type") == "picture":
                # Only what the page shows now can be fetched.
                if address := self._frames[self.frame].pictures.get(key := str(message.get("key"))):
                    self.outbox.append({"type": "picture", "key": key, "address": address()})
            elif message.get("type") == "act":
                self.refused = True
                self._act(message)
                self.refused = False
        self.draw()
        self.arrival = ""

    def _act(self, message: Mapping[str, Any]) -> None:
        number, control = message.get("frame"), message.get("control")
        frame = self._frames.get(number) if isinstance(number, int) else None
        self.message, self._messages = None, self._messages + 1
        if frame is None or not isinstance(control, int) or not 0 <= control < len(frame.handlers):
            raise CompanionError("The page had fallen behind, so that was not done. Please try again.")
        self.seen, self.form = frame.revision, str(message.get("form") or "")
        try:
            frame.handlers[control](message.get("value"))
            self.hold_form()()
        finally:
            self.seen, self.form, self.people_then = None, "", {}

    def tick(self) -> None:
        """Called a few times a second: let the panel follow the save and the clock."""
        before, changed = self.message, False
        with self._active():
            changed = bool(self._root and self._root.tick())
        if changed or self.message != before:
            self.draw()

    @contextmanager
    def _active(self) -> Iterator[None]:
        with self._lock:
            token = _CURRENT.set(self)
            try:
                with self.reporting():
                    yield
            finally:
                _CURRENT.reset(token)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Turn an error into a message on the page, and carry on."""
        try:
            yield
        except CompanionError as error:
            self.message = ("bad", self._root.explain(error) if self._root else str(error))
        except Exception:  # A traceback would carry source and secrets to the browser.
            if self.message != ("bad", UNEXPECTED):
                LOG.exception("A page failed")
            self.message = ("bad", UNEXPECTED)
