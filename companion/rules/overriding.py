"""The GM's overrides for a one-file game: every field, and each number in a list."""

import json
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from enum import Enum
from typing import Any

from pydantic import ValidationError

from companion.core.commands import Field
from companion.core.errors import Refusal
from companion.core.names import find
from companion.core.words import spoken
from companion.rules.cards import Card
from companion.rules.piles import Pile
from companion.rules.state import Codec

_ENTRIES_LISTED, _ONE_LINE = 20, 200
_NUMBER = re.compile(r"[-0-9./]{1,100}")


def fields_to_set(values: Mapping[str, Any], players: Sequence[str], codec: Codec) -> Iterator[Field]:
    """`pot`, `scores` as a whole, and `scores.0` for one entry."""
    for name, value in values.items():
        if name == "turn":
            seats = {str(seat): player for seat, player in enumerate(players)}
            yield Field(name, "Turn", "choice", seats, str(value))
            continue
        if isinstance(value, Enum):
            members = {member: spoken(member.lower()) for member in type(value).__members__}
            yield Field(name, spoken(name), "choice", members, value.name)
            continue
        if isinstance(value, list) and len(value) <= _ENTRIES_LISTED:
            for at, entry in enumerate(value):
                if isinstance(entry, int | str | Pile):
                    whose = players[at] if len(value) == len(players) > 1 else f"entry {at + 1}"
                    yield field_for(f"{name}.{at}", f"{spoken(name)}, {whose}", entry)
        yield field_for(name, spoken(name), codec.write_field(name, value))


def field_for(key: str, label: str, value: Any) -> Field:
    if isinstance(value, bool):
        return Field(key, label, "flag", default=value)
    if isinstance(value, int):
        return Field(key, label, "number", default=int(value))
    value = list(value) if isinstance(value, Pile) else value
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    # A form gives a short field one line, and any other a box.
    return Field(key, label, default=text, high=_ONE_LINE if _NUMBER.fullmatch(text) else None)


def with_value(
    values: Mapping[str, Any], key: str, given: Any, codec: Codec, cards: Collection[str]
) -> dict[str, Any]:
    """The fields with one set. A list may be typed as JSON, or as its entries with commas between."""
    name, _, entry = key.partition(".")
    if isinstance(values[name], Enum):
        members = type(values[name]).__members__
        return {**values, name: members[find(str(given), members, spoken(name).lower())]}
    present = codec.write_field(name, values[name])
    was = values[name][int(entry)] if entry else values[name]
    for reading in _readings(given, as_text=isinstance(present[int(entry)] if entry else present, str)):
        reading = _as_cards(reading, cards) if _holds_cards(was, bool(cards)) else reading
        whole = [*present[: int(entry)], reading, *present[int(entry) + 1 :]] if entry else reading
        try:
            return {**values, name: codec.read_field(name, whole)}
        except ValidationError:
            continue
    example = json.dumps(present, ensure_ascii=False)
    raise Refusal(f"{spoken(name)} cannot be “{str(given)[:80]}”. At present it is {example[:200]}.")


def _holds_cards(value: Any, has_cards: bool) -> bool:
    if isinstance(value, Pile):
        return has_cards and all(isinstance(card, Card) for card in value)
    if isinstance(value, list):
        return bool(value) and all(_holds_cards(item, has_cards) for item in value)
    return isinstance(value, Card)


def _as_cards(reading: Any, cards: Collection[str]) -> Any:
    """A name that is misspelt would be no card, and fail only once a rule looked at it."""
    if isinstance(reading, list):
        return [_as_cards(item, cards) for item in reading]
    return str(find(reading, cards, "card")) if isinstance(reading, str) and "," not in reading else reading


def _readings(given: Any, *, as_text: bool) -> Iterator[Any]:
    if as_text or not isinstance(given, str):
        yield given
        return
    try:
        yield json.loads(given)
    except (ValueError, RecursionError):
        yield given
    yield [part.strip() for part in given.strip("[]()").split(",") if part.strip()]
