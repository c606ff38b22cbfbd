"""The console or board that a game supplies, or else the one that every one-file game gets."""

from importlib import import_module
from typing import Literal

from companion.play import catalog
from companion.rules.faults import blamed
from companion.rules.packed_rules import PackedRules
from companion.widgets.kit.page import current
from companion.widgets.seat.desk import Desk
from companion.widgets.seat.panel import SeatPanel


def seat_panel(desk: Desk, kind: Literal["Console", "Board"]) -> SeatPanel:
    if isinstance(own := desk.game.own_screens().get(kind), type) and issubclass(own, SeatPanel):
        # If the file's own screen fails, the usual one keeps the game playable.
        with current().reporting():
            try:
                return own(desk)
            except Exception as error:
                raise blamed(error) from None
    if desk.game.capability(PackedRules):
        module = import_module(f"companion.widgets.screens.onefile.{kind.lower()}")
    else:
        module = catalog.module(desk.game.name, kind.lower())
    panel: SeatPanel = getattr(module, kind)(desk)
    return panel
