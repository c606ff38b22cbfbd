"""Carries the settings of a panel's inputs over to the panel that replaces it."""

import json
from contextlib import suppress

import htpy as h
from markupsafe import Markup

from companion.core.errors import CompanionError
from companion.widgets.kit.keeping import LiveInput, read_object
from companion.widgets.kit.page import Panel, current

#: One slider may set the range of another, which can then be put back only in a later pass.
_PASSES = 3


class Carried(Panel):
    """Sets each input that reports at once as the user last left it, by calling its own handler.

    So the panel need do nothing, and a value that it no longer allows is clamped or left at its default.
    An input whose default has changed takes the new one: that edit is the later of the two.
    """

    def __init__(self, key: str, panel: Panel) -> None:
        self._key, self._panel = f"inputs:{key}", panel
        self._defaults: dict[str, str] = {}
        self._written = ""
        #: By input: the default from which it was moved, and where it was left.
        self._due: dict[str, list[str]] = {}
        #: The inputs of the panel in its last frame.
        self.inputs: dict[str, LiveInput] = {}

    def tick(self) -> bool:
        return self._panel.tick()

    def _draw(self) -> Markup:
        page = current()
        others, page.live = page.live, {}
        html = Markup(str(h.fragment[self._panel.render()]))
        self.inputs, page.live = page.live, others | page.live
        self._defaults = {name: live.value for name, live in self.inputs.items()} | self._defaults
        return html

    def render(self) -> h.Node:
        memory = current().memory
        pairs = read_object(memory.get(self._key, "")).items()
        kept = {
            name: list(map(str, pair)) for name, pair in pairs if isinstance(pair, list) and len(pair) == 2
        }
        if memory.get(self._key, "") != self._written:
            self._due = dict(kept)
        html = self._draw()
        for _ in range(_PASSES):
            if not self._put_back():
                break
            html = self._draw()
        for name, live in self.inputs.items():
            self._due.pop(name, None)
            kept[name] = [self._defaults[name], live.value]
        changed = {name: pair for name, pair in kept.items() if pair[0] != pair[1]}
        memory[self._key] = self._written = json.dumps(changed)
        return html

    def _put_back(self) -> bool:
        """Say whether any input was not yet as it was left."""
        due = {name: value for name, (was, value) in self._due.items() if was == self._defaults.get(name)}
        names = [name for name, live in self.inputs.items() if due.get(name, live.value) != live.value]
        for name in names:
            with suppress(CompanionError):
                self.inputs[name].change(due[name])
        return bool(names)
