"""A state as a plain tuple, and back. A search does this millions of times, so the code is generated."""

import dataclasses
from collections.abc import Callable, Mapping
from enum import Enum
from fractions import Fraction
from types import NoneType, SimpleNamespace, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin

from pydantic import BaseModel

from companion.rules.base import Seat

#: A position: `turn`, then each field in the order of its declaration.
Packed = tuple[Any, ...]
#: In bits. JSON readers refuse a number that is much longer.
_LONGEST_NUMBER = 10_000
_ATOMS = (int, str, bool, float, Fraction, NoneType)


class _Frozen(NamedTuple):
    """A container whose type the annotation did not tell."""

    kind: Any
    items: tuple[Any, ...]


def freeze(value: Any) -> Any:
    kind: Any = type(value)
    if kind in _ATOMS:
        return value
    if isinstance(value, list | tuple):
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
    if isinstance(value, str | dict):
        raise TypeError(value)
    return value


def thaw(value: Any) -> Any:
    if type(value) is not _Frozen:
        return value
    kind, items = value
    if issubclass(kind, list | tuple | set | frozenset):
        return getattr(kind, "_make", kind)(map(thaw, items))
    pairs = {thaw(key): thaw(item) for key, item in items}
    return kind(pairs) if issubclass(kind, dict) else kind(**pairs)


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


def _code(kind: Any, name: str, *, packing: bool, depth: int = 0) -> str:
    """An expression that packs or unpacks the value called `name`."""
    origin, parts = get_origin(kind), get_args(kind)
    if _is_atom(kind):
        return name
    if origin is Annotated:
        return _code(parts[0], name, packing=packing, depth=depth)
    if origin is tuple and parts and all(part is ... or _is_atom(part) for part in parts):
        return f"tuple(items({name}))" if packing else name
    if origin in (set, frozenset) and parts in ((int,), (str,)):
        return f"tuple(sorted(items({name})))" if packing else f"{origin.__name__}({name})"
    if origin is dict and parts and all(map(_is_atom, parts)):
        return f"tuple({name}.items())" if packing else f"dict({name})"
    if origin is list and parts:
        item = f"item{depth}"
        if packing:
            name = f"({name} if type({name}) is list else items({name}))"
        if (inner := _code(parts[0], item, packing=packing, depth=depth + 1)) != item:
            name = f"[{inner} for {item} in {name}]"
            return f"tuple({name})" if packing else name
        return f"tuple({name})" if packing else f"[*{name}]"
    return f"freeze({name})" if packing else f"thaw({name})"


def can_pack(kind: Any, value: Any) -> bool:
    """Whether a field of this type can hold the value."""
    pack, _ = packer({"value": kind})
    try:
        hash(pack(SimpleNamespace(value=value)))
    except (TypeError, AttributeError):
        return False
    return True


def packer(fields: Mapping[str, Any]) -> tuple[Callable[[Any], Packed], Callable[[Any, Packed], None]]:
    """`pack(state)`, and `fill(state, packed)`, which sets every field of a state to a fresh copy."""
    packed = [_code(kind, f"state.{name}", packing=True) for name, kind in fields.items()]
    filled = [
        f"    state.{name} = {_code(kind, f'packed[{at}]', packing=False)}"
        for at, (name, kind) in enumerate(fields.items())
    ]
    lines = ["def pack(state):", f"    return ({', '.join(packed)},)", "def fill(state, packed):", *filled]
    made: dict[str, Any] = {"freeze": freeze, "thaw": thaw, "items": _items}
    exec("\n".join(lines), made)
    return made["pack"], made["fill"]
