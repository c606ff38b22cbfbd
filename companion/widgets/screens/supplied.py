"""The console or board that a game supplies, or else the one that every one-file game gets."""

from importlib import import_module
from typing import Literal

from companion.play import catalog
from companion.widgets.kit.page import current
from companion.widgets.seat.desk import Desk
from companion.widgets.seat.panel import SeatPanel


def seat_panel(desk: Desk, kind: Literal["Console", "Board"]) -> SeatPanel:
    blueprint = getattr(desk.game, "blueprint", None)
    if not blueprint:
        module = catalog.module(desk.game.name, kind.lower())
    else:
        module = import_module(f"companion.widgets.screens.onefile.{kind.lower()}")
        if isinstance(own := blueprint.names.get(kind), type) and issubclass(own, SeatPanel):
            # If the file's own screen fails, the usual one keeps the game playable.
            with current().reporting():
                try:
                    return own(desk)
                except Exception as error:
                    from companion.rules.faults import blamed

                    raise blamed(error) from None
    panel: SeatPanel = getattr(module, kind)(desk)
    return panel
