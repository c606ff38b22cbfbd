"""Where on the table the options of a move lie, so that it is made by tapping them there."""

from collections.abc import Mapping
from typing import Any

from companion.rules.base import Seat
from companion.rules.blueprint import Blueprint
from companion.rules.boards import Cell, Grid, Track
from companion.rules.cards import Card
from companion.rules.piles import Pile
from companion.rules.steps import DONE, Stage, Tap
from companion.rules.wording import items_of
from companion.widgets.screens.onefile.pieces import SEATS, Place, Spot, as_grid

_LINES = {"column": "column", "col": "column", "row": "row"}


def numbered_lines(blueprint: Blueprint) -> set[str]:
    """Which of `column` and `row` some move names by number."""
    return {_LINES[name] for rule in blueprint.moves.values() for name in rule.parameters if name in _LINES}


def spots_of(stage: Stage, places: Mapping[Place, Any], seat: int | None) -> dict[Tap, Spot]:
    """For each option that is on the table. The rest become buttons."""
    taps = [tap for tap in (*stage.taps, *stage.picked) if tap.key not in (DONE, "")]
    # First what the rule has read, and of that the chooser's own.
    ranked = sorted(
        places, key=lambda place: (place[0] not in stage.read, place[1] != seat, place[1] is not None)
    )
    if all(isinstance(tap.value, Seat) for tap in taps):
        return {tap: (SEATS, int(tap.value)) for tap in taps}
    for place in ranked:
        found = {tap: _key(stage, place, places[place], tap.value) for tap in taps}
        if None not in found.values():
            return {tap: (place, key) for tap, key in found.items()}
    # Cards may lie in several places, such as each rival's.
    read = [place for place in ranked if place[0] in stage.read]
    lying = {tap: [at for at in read if _key(stage, at, places[at], tap.value) is not None] for tap in taps}
    is_cards = all(isinstance(tap.value, Card) and found for tap, found in lying.items())
    return {tap: (found[0], tap.value) for tap, found in lying.items()} if is_cards else {}


def _key(stage: Stage, place: Place, held: Any, option: Any) -> Any:
    """What stands for an option in a place, if anything is sure to. A wrong guess would make a wrong move."""
    is_read = place[0] in stage.read
    if type(option) is int and (grid := as_grid(held)) and (line := _LINES.get(stage.parameter)):
        # A list of lists that is taller than it is wide may well hold columns.
        is_upright = grid is held or grid.rows < grid.columns
        return (line, option) if is_upright and 0 <= option < getattr(grid, f"{line}s") else None
    if isinstance(held, Grid):
        is_pair = isinstance(option, tuple) and [type(part) for part in option] == [int, int]
        return Cell(*option) if is_pair and (is_read or isinstance(option, Cell)) and option in held else None
    if isinstance(held, Track):
        is_space = stage.parameter == "space" and type(option) is int and 0 <= option < len(held)
        return option if is_space else None
    if not is_read or as_grid(held) is not None:
        return None
    if isinstance(option, Card):
        is_counted = isinstance(held, Mapping) and type(held.get(option)) is int
        return option if is_counted or _holds(held, option) else None
    # A number in a list may be meant as a place in it.
    is_piece = isinstance(held, Pile) or (isinstance(option, str) and not isinstance(held, str))
    return option if is_piece and option in (items_of(held) or ()) else None


def _holds(held: Any, card: Card) -> bool:
    if isinstance(held, Mapping):
        return any(_holds(item, card) for item in held.values() if isinstance(item, Pile | Card))
    items = [held] if isinstance(held, str) else items_of(held) or []
    return card in items or (
        all(isinstance(item, list | Pile) for item in items) and any(_holds(item, card) for item in items)
    )
