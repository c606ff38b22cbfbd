"""A state as a plain tuple, and back. A search does this millions of times, so the code is generated."""

import dataclasses
from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from fractions import Fraction
from itertools import count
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
#: Values of these types are packed as they are.
_PLAIN = frozenset(_ATOMS) - {Seat}
_NO_CARDS: Mapping[str, Card] = {}


class _Frozen(NamedTuple):
    """A container whose type the annotation did not tell."""

    kind: Any
    items: tuple[Any, ...]


def freeze(value: Any) -> Any:
    kind: Any = type(value)
    if kind in _PLAIN:
        return value
    if kind is Seat:
        return int(value)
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
    cards = pile._cards if type(pile) is Pile else sorted(_items(pile))
    return tuple(cards if not cards or isinstance(cards[0], str) else map(_unnamed, cards))


def _unnamed(card: Any) -> Any:
    if type(card) is tuple:
        return tuple(map(_unnamed, card))
    return int(card) if type(card) is Seat else card


def _filled_pile(packed: tuple[Any, ...], card: Callable[[Any, Any], Any]) -> Pile[Any]:
    pile: Pile[Any] = object.__new__(Pile)
    pile._cards = [*map(card, packed, packed)]
    return pile


def _packed_grid(grid: Grid[Any] | None) -> tuple[Any, ...] | None:
    if grid is None:
        return None
    is_plain = _PLAIN.issuperset(map(type, grid.contents))
    return grid.rows, grid.columns, tuple(grid.contents if is_plain else map(freeze, grid.contents))


def _filled_grid(packed: Any, cards: Mapping[str, Card]) -> Grid[Any] | None:
    if packed is None:
        return None
    rows, columns, held = packed
    if _Frozen in map(type, held):
        return Grid(rows, columns, [thaw(item, cards) for item in held])
    return Grid(rows, columns, [*map(cards.get, held, held)] if cards else held)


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


def _record_fields(kind: Any) -> dict[str, Any]:
    """The annotations of a dataclass or a named tuple."""
    if not isinstance(kind, type):
        return {}
    if dataclasses.is_dataclass(kind):
        return {item.name: item.type for item in dataclasses.fields(kind)}
    return dict(getattr(kind, "__annotations__", {})) if issubclass(kind, tuple) else {}


class _Writer:
    """Writes the expressions that pack a value of some type, and that make a fresh one from that."""

    def __init__(self, cards: Mapping[str, Card], seats: Sequence[Seat], *, sorts_dicts: bool) -> None:
        helpers = freeze, thaw, Seat, _items, _packed_pile, _filled_pile, _packed_grid, _filled_grid
        #: The globals of the code.
        self.names: dict[str, Any] = {helper.__name__.lstrip("_"): helper for helper in helpers}
        self.names |= {"cards": cards, "card": cards.get, "named": dict([*cards.items(), *enumerate(seats)])}
        self._has_cards, self._has_seats, self._sorts_dicts = bool(cards), bool(seats), sorts_dicts
        self._items = (f"item{number}" for number in count())

    def code(self, kind: Any, name: str, packing: bool, within: tuple[Any, ...] = ()) -> str:
        """`within` are the records that hold this one, since a record may hold its own kind."""
        origin, parts, item = get_origin(kind), get_args(kind), next(self._items)

        def inner(part: Any, value: str) -> str:
            return self.code(part, value, packing, (*within, kind))

        def each(part: Any, values: str) -> str:
            return values if (code := inner(part, item)) == item else f"[{code} for {item} in {values}]"

        if origin is Annotated:
            return inner(parts[0], name)
        if _is_atom(kind):
            return self._atom(kind, name, packing)
        if (origin or kind) is Pile:
            return f"packed_pile({name})" if packing else f"filled_pile({name}, card)"
        if (origin or kind) is Grid:
            return f"packed_grid({name})" if packing else f"filled_grid({name}, cards)"
        if origin is list and parts:
            if packing:
                return f"tuple({each(parts[0], f'({name} if type({name}) is list else items({name}))')})"
            return f"[*{name}]" if (listed := each(parts[0], name)) == name else listed
        if origin is tuple and parts and all(part is ... or _is_atom(part) for part in parts):
            if parts[-1] is ...:
                return f"tuple({each(parts[0], f'items({name})' if packing else name)})"
            if all(inner(part, item) == item for part in parts) or packing:
                return f"tuple({each(int, f'items({name})')})" if packing else name
            entries = ", ".join(inner(part, f"{name}[{at}]") for at, part in enumerate(parts))
            return f"({name} and ({entries},))"
        if origin in (set, frozenset) and parts in ((int,), (str,), (Seat,), (Card,)):
            if packing:
                return f"tuple(sorted({each(parts[0], f'items({name})')}))"
            return f"{origin.__name__}({each(parts[0], name)})"
        if origin is dict and len(parts) == 2:
            key, value = inner(parts[0], f"{item}key"), inner(parts[1], item)
            pairs = f"{name}.items()" if packing else name
            if (key, value) != (f"{item}key", item):
                pairs = f"[({key}, {value}) for {item}key, {item} in {pairs}]"
            if packing:
                return f"tuple(sorted({pairs}, key=repr))" if self._sorts_dicts else f"tuple({pairs})"
            return f"dict({pairs})"
        anyhow = f"freeze({name})" if packing else f"thaw({name}, cards)"
        if (fields := _record_fields(kind)) and kind not in within:
            self.names[record := f"{item}kind"] = kind
            if packing:
                values = ", ".join(inner(part, f"{name}.{key}") for key, part in fields.items())
                return f"(({values},) if type({name}) is {record} else {anyhow})"
            values = ", ".join(
                f"{key}={inner(fields[key], f'{name}[{at}]')}" for at, key in enumerate(fields)
            )
            return f"({record}({values}) if type({name}) is tuple else {anyhow})"
        return anyhow

    def _atom(self, kind: Any, name: str, packing: bool) -> str:
        """A save holds only the number of a seat and the name of a card."""
        if packing:
            may_be_seat = self._has_seats and any(mentions(kind, number) for number in (int, float, Seat))
            return f"(int({name}) if type({name}) is Seat else {name})" if may_be_seat else name
        if mentions(kind, Seat):
            return f"named.get({name}, {name})"
        is_card = self._has_cards and (mentions(kind, str) or mentions(kind, Card))
        return f"card({name}, {name})" if is_card else name


def can_pack(kind: Any, value: Any) -> bool:
    """Whether a field of this type can hold the value."""
    pack, _ = packer({"value": kind})
    try:
        hash(pack(SimpleNamespace(value=value)))
    except (TypeError, AttributeError):
        return False
    return True


def packer(
    fields: Mapping[str, Any],
    cards: Mapping[str, Card] = _NO_CARDS,
    seats: Sequence[Seat] = (),
    *,
    sorts_dicts: bool = False,
) -> tuple[Callable[[Any], Packed], Callable[[Any, Packed], None]]:
    """`pack(state)`, and `fill(state, packed)`, which sets every field of a state to a fresh copy.

    Wherever a field holds the name of one of the `cards`, `fill` puts that card. So a rule finds the same
    after a save as before it, under the sheet as it is now. Likewise for a field that is declared a `Seat`.
    """
    writer = _Writer(cards, seats, sorts_dicts=sorts_dicts)
    packed = [writer.code(kind, f"state.{name}", packing=True) for name, kind in fields.items()]
    filled = [
        f"    state.{name} = {writer.code(kind, f'packed[{at}]', packing=False)}"
        for at, (name, kind) in enumerate(fields.items())
    ]
    lines = ["def pack(state):", f"    return ({', '.join(packed)},)", "def fill(state, packed):", *filled]
    exec("\n".join(lines), writer.names)
    return writer.names["pack"], writer.names["fill"]
