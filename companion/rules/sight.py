"""What a seat sees of each field. Pages, bots and solvers all learn it here."""

from typing import Any

from companion.rules.blueprint import Blueprint
from companion.rules.piles import Backs, Pile


def sees(blueprint: Blueprint, name: str, owner: int | None, seat: int | None) -> bool:
    """Whether a seat, or with `None` the public, sees a field, or in a list by seat the `owner`'s entry."""
    if name not in blueprint.secrets:
        return True
    # Whoever may not see their own entry can see the screen that everyone shares.
    if name in blueprint.hidden or seat is None:
        return False
    return (owner == seat) == (name in blueprint.own)


def visible(blueprint: Blueprint, name: str, value: Any, seat: int | None, players: int) -> Any:
    """A field as a seat sees it, or with `None` the public. What is hidden is `None`, or a pile's `Backs`."""
    hide = _face_down if name in blueprint.piled else lambda value: None
    if name in blueprint.hidden:
        return hide(value)
    if name not in blueprint.secrets:
        return value
    entries = [*value[:players], *[None] * (players - len(value))]
    return [entry if sees(blueprint, name, at, seat) else hide(entry) for at, entry in enumerate(entries)]


def _face_down(value: Any) -> Any:
    if isinstance(value, Pile):
        return Backs(len(value))
    # The keys of a dict may be the very secret, such as the cells on which piles lie.
    return [_face_down(item) for item in value] if isinstance(value, list) else None
