"""The choice of who sees a roll or a draw, which the tray and the shelf share."""

from collections.abc import Callable, Sequence

import htpy as h

from companion.core.events import GM, PUBLIC, Event
from companion.widgets.kit import controls
from companion.widgets.kit.page import current, notify
from companion.widgets.seat.desk import Desk


class Audience:
    """Who sees the next roll. Only a person's own choice ever makes that everyone again.

    So the choice survives a reload, and a whisper, which is for one roll, leaves the next to the GM alone.
    """

    def __init__(self, desk: Desk) -> None:
        self._desk = desk

    @property
    def seat(self) -> str:
        chosen = current().memory.get("tray-to", PUBLIC)
        # A player who was chosen may have left by an undo. The GM alone is the safe way to be wrong.
        return chosen if chosen in self._choices() else GM

    @property
    def words(self) -> list[str]:
        """Leaving everyone unsaid lets a roll stay secret if it is saved so or reads a hidden tracker."""
        return [] if self.seat == PUBLIC else [f"to={self.seat}"]

    def send(self, words: Sequence[str], then: Callable[[Sequence[Event]], object] | None = None) -> None:
        """Carry out a shared command that rolls or draws for this audience."""
        seat = self.seat
        self._desk.do(self._desk.shared(words), then=then)
        if seat not in (GM, PUBLIC) and f"to={seat}" in words:
            current().memory["tray-to"] = GM
            notify(f"This one is whispered to {seat}. Only you see the next, unless you choose otherwise.")

    def _choices(self) -> dict[str, str]:
        if self._desk.seat != GM:
            return {PUBLIC: "Everyone", GM: "Only the GM and me"}
        whispers = {name: f"Whisper to {name}" for name in self._desk.players}
        return {PUBLIC: "Everyone", GM: "Only me (secret)", **whispers}

    def picker(self) -> h.Node:
        choose = current().memory.setter("tray-to")
        return controls.select("to", "Who sees it", self._choices(), self.seat, on_change=choose)
