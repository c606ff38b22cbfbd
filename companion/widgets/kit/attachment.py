"""A file as part of a form's draft."""

import base64
from collections.abc import Callable
from contextlib import suppress

import htpy as h

from companion.widgets.kit import controls
from companion.widgets.kit.page import current


class Attachment:
    """Make it while its form is drawn, with that form's key. It stays and goes with what is typed there."""

    def __init__(self, form: str) -> None:
        self._key = current().draft_of(form)

    def put(self, name: str, content: bytes) -> None:
        current().memory[self._key] = f"{base64.b64encode(content).decode()} {name}"

    def drop(self) -> None:
        current().memory.pop(self._key, None)

    @property
    def name(self) -> str:
        """Empty while there is no file."""
        return current().memory.get(self._key, "").partition(" ")[2]

    @property
    def content(self) -> bytes:
        with suppress(ValueError):
            return base64.b64decode(current().memory.get(self._key, "").partition(" ")[0])
        return b""

    def picker(self, label: str, accept: str, check: Callable[[bytes], object]) -> h.Node:
        """The button that takes a file if `check` does not refuse it, and then the file's name."""

        def take(name: str, content: bytes) -> None:
            check(content)
            self.put(name, content)

        if not self.name:
            return controls.upload(label, take, accept)
        return [h.b(data_begun=True)[self.name], controls.button("Leave it out", self.drop, tone="quiet")]
