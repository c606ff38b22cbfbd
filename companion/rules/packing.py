"""A state as a plain tuple, and back. A search does this millions of times, so the code is generated."""

import dataclasses
from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from fractions import Fraction
from types import NoneType, SimpleNamespace, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin

from pydantic import BaseModel

from companion.rules.base import Seat
from companion.rules.boards import Grid
from companion.rules.cards import Card, Cards
from companion.rules.piles import Backs, Pile

#: A position: `turn`, then each field in the order of its declaration.
Packed = tuple[Any, ...]
#: In bits. JSON readers refuse a number that is much longer.
_LONGEST_NUMBER = 10_000
_ATOMS = (int, str, bool, float, Fraction, NoneType, Card, Seat, Backs)
_NO_CARDS: Mapping[str, Card] = {}


class _Frozen(NamedTuple):
    """A container whose type the annotation did not tell."""

    kind: Any
    items: tuple[Any, ...]


def freeze(value: Any) -> Any:
    kind: Any = type(value)
    if kind in _ATOMS:
        return value
    if isinstance(value, list | tuple | Pile):
        return _Frozen(kind, tuple(map(freeze, value)))
    if isinstance(value, set | frozenset):
        return _Frozen(kind, tuple(sorted(map(freeze, value), key=repr)))
    if isinstance(value, dict):
        return _Frozen(kind, tuple((freeze(key), freeze(item)) for key, item in value.items()))
    if isinstance(value, BaseModel):
        return _Frozen(kind, tuple((name, freeze(item)) for name, item in value))
    if dataclasses.is_dataclass(value):
        names = [item.name for item in dataclasses.fields(value)]
        return _Frozen(kind, tuple((name, freeze(getattr(value, name))) for name in names))
    if kind.__hash__ is object.__hash__:
        # All positions would share this one object, and a change to it would reach them all.
        raise TypeError(value)
    return value


def _items(value: Any) -> Any:
    """Text where a list is declared must not fall apart into letters, nor a dict into its keys."""
    if isinstance(value, str | dict | Cards):
        raise TypeError(value)
    return value


def thaw(value: Any, cards: Mapping[str, Card] = _NO_CARDS) -> Any:
    if type(value) is not _Frozen:
        return cards.get(value, value) if cards else value
    kind, items = value
    if issubclass(kind, list | tuple | set | frozenset | Pile):
        return getattr(kind, "_make", kind)([thaw(item, cards) for item in items])
    if issubclass(kind, dict):
        return kind({thaw(key, cards): thaw(item, cards) for key, item in items})
    return kind(**{name: thaw(item, cards) for name, item in items})


def _packed_pile(pile: Any) -> tuple[Any, ...]:
    """A rule may leave a list where a pile is declared."""
    return tuple(pile._cards if type(pile) is Pile else sorted(_items(pile)))


def _packed_grid(grid: Grid[Any] | None) -> tuple[Any, ...] | None:
    return None if grid is None else (grid.rows, grid.columns, tuple(map(freeze, grid.contents)))


def _filled_grid(packed: Any, cards: Mapping[str, Card]) -> Grid[Any] | None:
    return packed and Grid(packed[0], packed[1], [thaw(item, cards) for item in packed[2]])


def unnamed(value: Any) -> Any:
    """A packed value with plain numbers for its seats, as it would come back from a save."""
    if type(value) is tuple:
        return tuple(map(unnamed, value))
    if type(value) is _Frozen:
        return _Frozen(value.kind, unnamed(value.items))
    return int(value) if type(value) is Seat else value


def size_of(value: Any, limit: int) -> int:
    """The values and characters in a value. Counting stops past `limit`."""
    size, pending = 0, [value]
    while pending and size <= limit:
        item = pending.pop()
        if type(item) is int:
            size += limit + 1 if item.bit_length() > _LONGEST_NUMBER else 0
        elif isinstance(item, str | bytes):
            size += len(item)
        elif isinstance(item, tuple | list | set | frozenset | dict):
            size += len(item)
            pending += item if size <= limit else ()
    return size


def _is_atom(kind: Any) -> bool:
    if get_origin(kind) in (Union, UnionType):
        return all(map(_is_atom, get_args(kind)))
    if get_origin(kind) is Annotated:
        return _is_atom(get_args(kind)[0])
    return (
        kind in _ATOMS or get_origin(kind) is Literal or (isinstance(kind, type) and issubclass(kind, Enum))
    )


def mentions(kind: Any, wanted: type) -> bool:
    """Whether an annotation is of this class, or has it anywhere inside."""
    return (get_origin(kind) or kind) is wanted or any(mentions(part, wanted) for part in get_args(kind))


def _is_named(kind: Any, has_cards: bool) -> bool:
    """Whether a save holds only the name or the number of what a rule expects here: a card or a seat."""
    return mentions(kind, Seat) or (has_cards and (mentions(kind, str) or mentions(kind, Card)))


def _code(kind: Any, name: str, *, packing: bool, has_cards: bool = False, depth: int = 0) -> str:
    """An expression that packs or unpacks the value called `name`."""
    origin, parts, item = get_origin(kind), get_args(kind), f"item{depth}"
    is_named = not packing and _is_named(kind, has_cards)

    def inner(part: Any, value: str) -> str:
        return _code(part, value, packing=packing, has_cards=has_cards, depth=depth + 1)

    if _is_atom(kind):
        return f"{'named' if mentions(kind, Seat) else 'cards'}.get({name}, {name})" if is_named else name
    if origin is Annotated:
        return inner(parts[0], name)
    if (origin or kind) is Pile:
        return (
            f"packed_pile({name})" if packing else f"Pile([cards.get({item}, {item}) for {item} in {name}])"
        )
    if (origin or kind) is Grid:
        return f"packed_grid({name})" if packing else f"filled_grid({name}, cards)"
    if origin is tuple and parts and all(part is ... or _is_atom(part) for part in parts):
        if is_named and parts[-1] is ...:
            return f"tuple([{inner(parts[0], item)} for {item} in {name}])"
        if is_named:
            each = ", ".join(inner(part, f"{name}[{at}]") for at, part in enumerate(parts))
            return f"{name} and ({each},)"
        return f"tuple(items({name}))" if packing else name
    if origin in (set, frozenset) and parts in ((int,), (str,), (Seat,), (Card,)):
        name = f"[{inner(parts[0], item)} for {item} in {name}]" if is_named else name
        return f"tuple(sorted(items({name})))" if packing else f"{origin.__name__}({name})"
    if origin is dict and parts and all(map(_is_atom, parts)):
        if is_named:
            return f"{{{inner(parts[0], 'key')}: {inner(parts[1], 'value')} for key, value in {name}}}"
        return f"tuple({name}.items())" if packing else f"dict({name})"
    if origin is list and parts:
        if packing:
            name = f"({name} if type({name}) is list else items({name}))"
        if (each := inner(parts[0], item)) != item:
            name = f"[{each} for {item} in {name}]"
            return f"tuple({name})" if packing else name
        return f"tuple({name})" if packing else f"[*{name}]"
    return f"freeze({name})" if packing else f"thaw({name}, cards)"


def can_pack(kind: Any, value: Any) -> bool:
    """Whether a field of this type can hold the value."""
    pack, _ = packer({"value": kind})
    try:
        hash(pack(SimpleNamespace(value=value)))
    except (TypeError, AttributeError):
        return False
    return True


def packer(
    fields: Mapping[str, Any], cards: Mapping[str, Card] = _NO_CARDS, seats: Sequence[Seat] = ()
) -> tuple[Callable[[Any], Packed], Callable[[Any, Packed], None]]:
    """`pack(state)`, and `fill(state, packed)`, which sets every field of a state to a fresh copy.

    Wherever a field holds the name of one of the `cards`, `fill` puts that card. So a rule finds the same
    after a save as before it, under the sheet as it is now. Likewise for a field that is declared a `Seat`.
    """
    packed = [_code(kind, f"state.{name}", packing=True) for name, kind in fields.items()]
    filled = [
        f"    state.{name} = {_code(kind, f'packed[{at}]', packing=False, has_cards=bool(cards))}"
        for at, (name, kind) in enumerate(fields.items())
    ]
    lines = ["def pack(state):", f"    return ({', '.join(packed)},)", "def fill(state, packed):", *filled]
    helpers = freeze, thaw, Pile, _items, _packed_pile, _packed_grid, _filled_grid
    made: dict[str, Any] = {helper.__name__.lstrip("_"): helper for helper in helpers}
    made |= {"cards": cards, "named": dict([*cards.items(), *enumerate(seats)])}
    exec("\n".join(lines), made)
    return made["pack"], made["fill"]
