"""Keeps the sliders and choices of a panel that does not keep them itself, such as a game's dashboard."""

from contextlib import suppress

import htpy as h
from markupsafe import Markup

from companion.core.errors import CompanionError
from companion.widgets.kit.page import LiveInput, Panel, current

#: One slider may set the range of another, which can then be put back only in a later pass.
_PASSES = 3


class KeptInputs(Panel):
    """Sets each input that reports at once as the user last left it, by calling its own handler.

    So the panel need do nothing, and a value that it no longer allows is clamped or left at its default.
    An input whose default has changed takes the new one: that edit is the later of the two.
    """

    #: By input: the default from which it was moved, and where it was left.
    _moved: dict[str, tuple[str, str]]

    def __init__(self, key: str, panel: Panel) -> None:
        self._panel, self._moved = panel, {}
        self._defaults: dict[str, str] = {}
        #: The moved inputs that have yet to be drawn, and put back.
        self._due: dict[str, tuple[str, str]] = {}
        #: The inputs of the panel in its last frame.
        self.inputs: dict[str, LiveInput] = {}
        self.keep(f"inputs:{key}", "_moved")

    def restored(self) -> None:
        self._due = dict(self._moved)

    def tick(self) -> bool:
        return self._panel.tick()

    def _draw(self) -> Markup:
        current().live = self.inputs = {}
        html = Markup(str(h.fragment[self._panel.render()]))
        current().live = {}
        self._defaults = {name: live.value for name, live in self.inputs.items()} | self._defaults
        return html

    def render(self) -> h.Node:
        html = self._draw()
        for _ in range(_PASSES):
            if not self._put_back():
                break
            html = self._draw()
        for name, live in self.inputs.items():
            self._due.pop(name, None)
            self._moved[name] = self._defaults[name], live.value
        self._moved = {name: (was, now) for name, (was, now) in self._moved.items() if was != now}
        return html

    def _put_back(self) -> bool:
        """Say whether any input was not yet as it was left."""
        due = {name: value for name, (was, value) in self._due.items() if was == self._defaults.get(name)}
        names = [name for name, live in self.inputs.items() if due.get(name, live.value) != live.value]
        for name in names:
            with suppress(CompanionError):
                self.inputs[name].change(due[name])
        return bool(names)
