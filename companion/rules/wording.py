"""A field's or a dial's value in words."""

import dataclasses
import re
from collections.abc import Mapping
from enum import Enum
from fractions import Fraction
from typing import Any

from pydantic import BaseModel

from companion.core.numbers import decimal_text
from companion.core.words import counted, spoken
from companion.rules.boards import Cell, Grid, Track
from companion.rules.piles import Backs, Pile


def text_of(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Backs):
        return counted(int(value), "card")
    if isinstance(value, Enum):
        return spoken(value.name.lower())
    if isinstance(value, float | Fraction):
        return decimal_text(Fraction(value), 3)
    if (entries := entries_of(value)) is not None:
        return ", ".join(f"{key} {text_of(item)}" for key, item in entries.items()) or "none"
    if (items := items_of(value)) is not None:
        return ", ".join(map(text_of, items)) or "none"
    return "–" if value is None or value == "" else str(value)


def entries_of(value: Any) -> Mapping[Any, Any] | None:
    """The parts of a value by name, if they have names."""
    if isinstance(value, Grid):
        return {cell: value[cell] for cell in value if value[cell] is not None}
    if isinstance(value, Track):
        return dict(zip(value.pieces, value.places, strict=True))
    if isinstance(value, BaseModel):
        return dict(value)
    if dataclasses.is_dataclass(value):
        return {item.name: getattr(value, item.name) for item in dataclasses.fields(value)}
    return value if isinstance(value, Mapping) else None


def items_of(value: Any) -> list[Any] | None:
    """The things in a value, if it holds several."""
    if isinstance(value, set | frozenset):
        return sorted(value, key=lambda item: (0, item, "") if isinstance(item, int) else (1, 0, str(item)))
    return list(value) if isinstance(value, list | tuple | Pile) and not isinstance(value, Cell) else None


def with_values(text: str, tables: Any) -> str:
    """Text with each dial's value in place of its name in braces."""
    dials = dict(tables)
    return re.sub(r"\{(\w+)\}", lambda slot: text_of(dials[slot[1]]) if slot[1] in dials else slot[0], text)
