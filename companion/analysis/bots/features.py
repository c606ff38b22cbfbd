"""A seat's view and its moves as sparse vectors, read from their types alone.

A feature is a name and a weight. Seats are counted from the one that looks, so one policy serves them all.
Vectors are bytes, which are quick to join: each feature is its number and its weight.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import fields, is_dataclass
from fractions import Fraction
from itertools import repeat
from math import copysign, log1p, log2, sqrt
from struct import Struct
from typing import Any

from companion.rules.base import Seat
from companion.rules.blueprint import Blueprint
from companion.rules.boards import Grid, Track
from companion.rules.listing import Move
from companion.rules.narration import by_seat
from companion.rules.piles import Backs, Pile

#: How NumPy reads a vector.
PAIR = [("number", "<i4"), ("weight", "<f4")]
MOST_FEATURES = 6000
_PACKED = Struct("<if").pack
_NUMBERS = frozenset({int, float, Fraction, Backs})
#: Numbers up to this are told apart. Larger ones lie between marks that are so many to each doubling.
_EXACT, _MARKS = 8, 3
#: The longest lists that are read as numbers place by place, as words place by place, and as lists of parts.
_FEW_NUMBERS, _FEW_WORDS, _FEW_PARTS = 12, 4, 26
_MOST_CACHED = 300_000
Named = Iterable[tuple[Hashable, float]]


class Vocabulary:
    """The number of each feature. While it `grows`, new names are added. Afterwards they are ignored."""

    def __init__(self, names: Iterable[str] = (), *, grows: bool = False) -> None:
        self.numbers, self._grows = {name: at for at, name in enumerate(names)}, grows

    def vector(self, features: Named) -> bytes:
        pairs = []
        for name, weight in features:
            if (text := repr(name)) not in self.numbers and self._grows and len(self.numbers) < MOST_FEATURES:
                self.numbers[text] = len(self.numbers)
            if text in self.numbers:
                pairs.append(_PACKED(self.numbers[text], weight))
        return b"".join(pairs)


class _Cache(dict[tuple[Any, ...], bytes]):
    def __init__(self, vocabulary: Vocabulary, features: Callable[..., Named]) -> None:
        self._vocabulary, self._features = vocabulary, features

    def __missing__(self, key: tuple[Any, ...]) -> bytes:
        if len(self) > _MOST_CACHED:
            self.clear()
        vector = self[key] = self._vocabulary.vector(self._features(*key))
        return vector


def _number(place: Hashable, value: Any) -> Iterator[tuple[Hashable, float]]:
    """Its size, from which a policy can generalise, and its nearest marks, by which it can be exact."""
    size = float(min(abs(value), 10**9))
    yield (place, "size"), copysign(log1p(size), -1 if value < 0 else 1) / 2
    mark, beyond = divmod(size if size <= _EXACT else _EXACT + _MARKS * log2(size / _EXACT), 1)
    yield (place, value < 0, int(mark)), 1 - beyond
    if beyond:
        yield (place, value < 0, int(mark) + 1), beyond


def _word(place: Hashable, value: Any) -> Named:
    return [((place, value), 1)]


def _copies(place: Hashable, counted: tuple[Any, int]) -> Named:
    card, count = counted
    return [((place, card), sqrt(count) / 2), ((place, card, min(count, _EXACT)), 0.5)]


def _entry(place: Hashable, at: int, value: Any) -> Named:
    return [*_number((place, at), value), ((place, "any", value), 0.5)] if value else []


def _cell(place: Hashable, at: int, value: Any) -> Named:
    return [((place, at, value), 1)] if value else []


def _piece(place: tuple[str, int, int], at: int, value: Any) -> Named:
    name, seat, players = place
    if type(value) in (int, Seat) and 0 <= value < players:
        return [((name, at, "seat", (value - seat) % players), 1)]
    return [] if value is None else [((name, seat, at, value), 1)]


class Sight:
    """Makes vectors of views."""

    def __init__(self, blueprint: Blueprint, vocabulary: Vocabulary) -> None:
        self._blueprint = blueprint
        self._numbers, self._words, self._copies, self._entries, self._cells, self._pieces = (
            _Cache(vocabulary, features) for features in (_number, _word, _copies, _entry, _cell, _piece)
        )
        self._seat, self._players, self._found = 0, 0, list[bytes]()

    def vector(self, view: Mapping[str, Any], seat: int, players: int) -> bytes:
        """`view` has only fields, and only what the seat sees of them."""
        found = [self._words["always", 1], self._words["seat", (seat, players)]]
        self._seat, self._players, self._found = seat, players, found
        for name, value in view.items():
            if type(value) is int:
                found.append(self._numbers[name, value])
            elif by_seat(self._blueprint, name, value, players):
                self._by_seat(name, value[seat:] + value[:seat])
            else:
                self._add(name, value, seat)
        return b"".join(found)

    def _by_seat(self, place: Hashable, entries: Sequence[Any]) -> None:
        for at, entry in enumerate(entries):
            self._add((place, at), entry)
        if entries[1:] and _NUMBERS.issuperset(map(type, entries)):
            self._found.append(self._numbers[(place, "lead"), entries[0] - max(entries[1:])])

    def _add(self, place: Hashable, value: Any, side: int | None = None) -> None:
        """`side` is the seat, where the value may mean something else to each: a board of Xs and Os."""
        kind, found = type(value), self._found
        if kind in _NUMBERS:
            found.append(self._numbers[place, value])
        elif kind is Pile:
            self._bag(place, value._cards)
        elif kind is Seat:
            found.append(self._words[place, (value - self._seat) % self._players])
        elif isinstance(value, list | tuple):
            self._list(place, value, side)
        elif kind is Grid and not any(map(_is_holder, set(map(type, value.contents)))):
            cells = zip(
                repeat((place, self._seat, self._players)), range(len(value.contents)), value.contents
            )
            found += map(self._pieces.__getitem__, cells)
        elif kind is Track and value.pieces == list(range(self._players)):
            self._by_seat(place, value.places[self._seat :] + value.places[: self._seat])
        elif isinstance(value, set | frozenset):
            self._bag(place, sorted(map(repr, value)))
        elif isinstance(value, dict):
            for key, item in value.items():
                self._add((place, key), item, side)
        elif is_dataclass(value):
            for field in fields(value):
                self._add((place, field.name), getattr(value, field.name), side)
        elif isinstance(value, Hashable):
            found.append(self._words[place, value])

    def _bag(self, place: Hashable, cards: Sequence[Any]) -> None:
        self._found.append(self._numbers[place, len(cards)])
        self._found += map(self._copies.__getitem__, zip(repeat(place), Counter(cards).items()))

    def _list(self, place: Hashable, items: Sequence[Any], side: int | None) -> None:
        kinds, found = set(map(type, items)), self._found
        if any(map(_is_holder, kinds)):
            found.append(self._numbers[place, len(items)])
            for at, item in enumerate(items[-_FEW_PARTS:]):
                self._add((place, at), item, side)
            return
        places = zip(repeat((place, side)), range(len(items)), items)
        if kinds <= _NUMBERS and len(items) <= _FEW_NUMBERS:
            found += map(self._entries.__getitem__, places)
        elif len(items) <= _FEW_WORDS or not all(items):  # What has empty places is a board.
            found += map(self._cells.__getitem__, places)
            self._bag(place, items)
        else:
            found.append(self._words[(place, "last"), items[-1]])
            self._bag(place, items)


def _is_holder(kind: type) -> bool:
    return (
        issubclass(kind, list | tuple | Pile | dict | set | frozenset)
        or kind.__hash__ is None
        or kind is Grid
    )


def move_features(move: Move, seat: int, players: int) -> Iterator[tuple[Hashable, float]]:
    values = [
        ("seat", (value - seat) % players) if type(value) is Seat else value for value in move.arguments
    ]
    yield move.name, 1
    if values[1:]:
        yield (move.name, *values), 0.5
    for at, (value, given) in enumerate(zip(values, move.arguments, strict=True)):
        yield (move.name, at, value), 1
        if type(value) in _NUMBERS:
            yield from _number((move.name, at), value)
        elif isinstance(given, tuple):
            yield (move.name, at, "size", len(value)), 1
            for within, member in enumerate(value):
                yield (move.name, at, "with", member), 1
                yield (move.name, at, within, member), 0.5
