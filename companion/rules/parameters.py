"""What a parameter of a move may be in one position: how it is typed, asked for and chosen by a bot."""

import re
from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property, lru_cache
from itertools import islice
from numbers import Real
from typing import Any, NamedTuple

from companion.core.commands import Field
from companion.core.errors import Refusal
from companion.core.game import Words
from companion.core.names import find, fold
from companion.core.words import spoken
from companion.rules.base import Seat
from companion.rules.boards import Cell

#: The most ways in which one move can be made.
MAX_CHOICES = 10_000
_LONGEST_NAME = 40
#: A hyphen before a digit may be a minus.
_SEPARATORS = re.compile(r"[,()_]|(?<=[^\W\d])-(?=[^\W\d])")
#: A value, and the words that are left after it.
Readings = Iterator[tuple[Any, Words]]


class Choice(NamedTuple):
    """An option, where its value alone does not say how it is typed and shown."""

    value: Any
    words: Words
    #: What else it may be typed as. The first is what screens and refusals call it.
    names: Sequence[str] = ()
    #: For a menu, if that should say more than its name.
    label: str = ""
    #: For a choice of several: each of them.
    members: Sequence["Choice"] = ()

    @property
    def text(self) -> str:
        return " ".join(self.words)

    @property
    def name(self) -> str:
        return self.names[0] if self.names else self.text

    @property
    def explained(self) -> str:
        return self.name if self.label in ("", self.name) else f"{self.name} ({self.label})"


def spelled(value: Any) -> Words:
    """A value as words. `None`, which skips a step, has none."""
    if isinstance(value, Cell):
        return (str(value),)
    if isinstance(value, tuple):
        return tuple(word for part in value for word in spelled(part))
    if isinstance(value, Enum) and not isinstance(value, Real | str):
        return (value.name,)
    if isinstance(value, Real | str):
        return (str(value),)
    if value is None:
        return ()
    raise TypeError(f"a choice is a number, a string or a tuple of them, not {value!r:.80}")


def loosely(text: str) -> str:
    """A form in which letter case, commas and hyphens do not matter."""
    return " ".join(_SEPARATORS.sub(" ", fold(text)).split())


class Parameter(ABC):
    """Subclass this for something with a notation of its own, such as playing cards."""

    #: Whether `choices` lists all that could be typed. Exact answers need that.
    is_finite = True

    @abstractmethod
    def readings(self, words: Words, name: str, *, is_last: bool) -> Readings:
        """Each value that the words may begin with. With none, raise `Refusal`."""

    @abstractmethod
    def choices(self) -> Iterable[Choice]:
        """What a bot chooses among."""

    @abstractmethod
    def fields(self, name: str) -> Sequence[Field]:
        """How a form asks for it."""


class OneOf(Parameter):
    """One of some options: a button for each, or with the label of a `menu`, a menu.

    A plain list of options means this. `what` is their noun in a refusal.
    """

    def __init__(self, options: Iterable[Any], what: str = "", *, menu: str = "") -> None:
        self.what, self.menu = what, menu
        listed = islice(in_order(options), MAX_CHOICES + 1)
        self.options = [item if type(item) is Choice else Choice(item, spelled(item)) for item in listed]

    @cached_property
    def _spellings(self) -> Sequence[tuple[Callable[[str], str], Mapping[str, Sequence[Choice]]]]:
        """The options by each text that could mean them, from the strictest way of comparing texts."""
        texts = [(choice.text, choice) for choice in self.choices() if choice.words]
        names = [(name, choice) for choice in self.choices() for name in choice.names]
        found = []
        for form, spelled in ((fold, texts), (loosely, texts), (loosely, names)):
            by_text = defaultdict(list)
            for text, choice in spelled:
                by_text[form(text)].append(choice)
            found.append((form, by_text))
        return found

    def _meant(self, typed: Words) -> Choice | None:
        if exact := next((choice for choice in self.options if choice.words == typed), None):
            return exact
        for form, by_text in self._spellings:
            if alike := by_text.get(form(" ".join(typed))):
                # Words that could mean two options mean neither, and the refusal offers the nearest.
                return alike[0] if len({choice.words for choice in alike}) == 1 else None
        return None

    def leading(self, words: Words) -> Iterator[tuple[Choice, Words]]:
        """Each option that the words begin with, shortest first, since a name may hold spaces."""
        for count in range(1, min(len(words), _LONGEST_NAME) + 1):
            if choice := self._meant(words[:count]):
                yield choice, words[count:]

    def refusal(self, words: Words, name: str) -> Refusal:
        names = [each.name for each in self.choices() if each.words]
        is_seat = any(isinstance(each.value, Seat) for each in self.options)
        what = self.what or ("player" if is_seat else spoken(name).lower())
        if not any(words):
            shown = [each.explained for each in self.choices() if each.words][:24]
            return Refusal(f"The {what} is needed." + (f" Choose from: {', '.join(shown)}." * bool(shown)))
        try:
            find(" ".join(words), names, what)
        except Refusal as refusal:
            return refusal
        if sum(fold(each) == fold(" ".join(words)) for each in set(names)) > 1:
            return Refusal(f"“{' '.join(words)[:80]}” could mean several. Mind the capital letters.")
        return Refusal(f"That {what} cannot be chosen again.")

    def readings(self, words: Words, name: str, *, is_last: bool) -> Readings:
        for choice, rest in self.leading(words):
            yield choice.value, rest
        skips = [choice.value for choice in self.options if not choice.words]
        if skips and not (is_last and any(words)):
            yield skips[0], words if any(words) else ()
        raise self.refusal(words if is_last else words[:1], name)

    def choices(self) -> Iterable[Choice]:
        return {choice.words: choice for choice in self.options}.values()

    def fields(self, name: str) -> Sequence[Field]:
        labels = {choice.text: choice.label or choice.name for choice in self.options if choice.words}
        optional = any(not choice.words for choice in self.options)
        if optional and not labels:
            return ()
        return [Field(name, self.menu or spoken(name), "choice", labels, optional=optional)]


def in_order(options: Iterable[Any]) -> Iterable[Any]:
    """The order of a set of words differs from run to run, and a seed must always give the same game."""
    if isinstance(options, set | frozenset):
        return sorted(options, key=lambda item: item.words if type(item) is Choice else spelled(item))
    return options


@lru_cache(maxsize=512)
def _handfuls(copies: tuple[int, ...], low: int, high: int) -> list[tuple[int, ...]]:
    """Each way to take from `low` to `high` things, as the places of their kinds, to just past the limit."""

    def ways(size: int, first: int) -> Iterator[tuple[int, ...]]:
        if not size:
            yield ()
            return
        later = sum(copies[first:])
        for at in range(first, len(copies)):
            later -= copies[at]
            for count in range(min(size, copies[at]), max(size - later, 1) - 1, -1):
                for rest in ways(size - count, at + 1):
                    yield (at,) * count + rest

    sizes = range(low, min(high, sum(copies)) + 1)
    return list(islice((way for size in sizes for way in ways(size, 0)), MAX_CHOICES + 1))


class Several(Parameter):
    """From `low` to `high` of some options, passed as a tuple in no order. Equal options are copies.

    >>> [choice.value for choice in Several(["Pie", "Eel", "Pie"], 1, 2).choices()]
    [('Pie',), ('Eel',), ('Pie', 'Pie'), ('Pie', 'Eel')]
    """

    def __init__(self, options: Iterable[Any], low: int, high: int | None = None) -> None:
        self.low, self.high = low, low if high is None else high
        if low < 0:
            raise ValueError(f"Several takes from 0 options up, not {low}")
        self._options = [*islice(in_order(options), MAX_CHOICES + 1)]

    @cached_property
    def _one(self) -> OneOf:
        return OneOf(self._options)

    @cached_property
    def _copies(self) -> Counter[Words]:
        return Counter(choice.words for choice in self._one.options)

    @cached_property
    def _kinds(self) -> list[Choice]:
        return list(self._one.choices())

    def _together(self, picked: Iterable[Choice]) -> Choice:
        chosen = sorted(picked, key=self._kinds.index)
        words = tuple(word for each in chosen for word in each.words)
        return Choice(tuple(each.value for each in chosen), words, members=chosen)

    def readings(self, words: Words, name: str, *, is_last: bool) -> Readings:
        if is_last and not any(self._one.leading(words)):
            words = tuple(part for word in words for part in word.split(",") if part.strip())
        picked: list[Choice] = []
        while True:
            if self.low <= len(picked) <= self.high and not (is_last and words):
                yield self._together(picked).value, words
            left = [
                way for way in self._one.leading(words) if picked.count(way[0]) < self._copies[way[0].words]
            ]
            if not left:
                break
            # Of several words, one that is a whole option was meant as one.
            choice, words = next(
                (way for way in left if not way[1] or any(self._one.leading(way[1]))), left[0]
            )
            picked.append(choice)
        if words and (is_last or len(picked) < self.low):
            raise self._one.refusal(words[:1], "choice")
        wanted = self.low if self.low == self.high else f"{self.low} to {self.high}"
        raise Refusal(f"{spoken(name)}: choose {wanted}, not {len(picked)}.")

    def choices(self) -> Iterator[Choice]:
        for places in _handfuls(tuple(self._copies.values()), self.low, self.high):
            yield self._together([self._kinds[at] for at in places])

    def values(self) -> list[tuple[Any, ...]]:
        """The values of `choices`, without their words. It is for options that are plain values."""
        copies: dict[Any, int] = {}
        for option in self._options:
            copies[option] = copies.get(option, 0) + 1
        kind = [*copies].__getitem__
        return [tuple(map(kind, places)) for places in _handfuls(tuple(copies.values()), self.low, self.high)]

    def fields(self, name: str) -> Sequence[Field]:
        # A form needs a key for each copy, and spaces make no difference to a reader.
        labels = {
            kind.text + " " * copy: kind.label or kind.name
            for kind in self._kinds
            for copy in range(min(self._copies[kind.words], self.high))
        }
        return [Field(name, spoken(name), "choices", labels, low=self.low, high=self.high)]


@dataclass(frozen=True)
class Input(Parameter):
    """Text, a number, or yes or no, as a `Field` describes it. A bare `Field` means this."""

    field: Field

    def __post_init__(self) -> None:
        if self.field.kind not in ("text", "number", "flag", "choice", "choices"):
            raise ValueError(f'a Field’s kind is "text", "number" or "flag", not {self.field.kind!r:.40}')

    @property
    def is_finite(self) -> bool:  # type: ignore[override]
        return self.field.kind in ("flag", "choice") or bool(self._numbers)

    @property
    def _numbers(self) -> range:
        """All that it can be, if it is a number and they are few enough to list."""
        field = self.field
        if field.kind != "number" or field.low is None or field.high is None:
            return range(0)
        return range(field.low, field.high + 1) if field.high - field.low < MAX_CHOICES else range(0)

    def readings(self, words: Words, name: str, *, is_last: bool) -> Readings:
        field, joint = self.field, len(self.field.before)
        is_joined = tuple(map(fold, words[:joint])) == field.before
        words = words[joint:] if is_joined else words
        if field.kind == "flag" and joint:
            yield is_joined, words
        elif not is_joined and field.before[0] in map(fold, words):
            raise Refusal(f"{field.label} comes after “{' '.join(field.before)}”.")
        elif field.kind == "choices":
            yield field.parse(words), ()
        else:
            count = len(words) if is_last else 1
            yield field.parse(" ".join(words[:count]) if words else None), words[count:]

    def choices(self) -> Iterator[Choice]:
        field = self.field
        values: Iterable[Any]
        if field.kind == "flag":
            values = False, True
        elif field.kind == "choice":
            values = field.choices
        elif field.kind == "choices":
            values = (
                choice.value for choice in Several(field.choices, field.low or 0, field.high or 1).choices()
            )
        elif self._numbers:
            values = self._numbers
        elif field.default is not None or field.optional:
            values = [field.default]
        else:
            values = [field.low or 0] if field.kind == "number" else [field.label[: field.high]]
        return (Choice(field.parse(value), field.words(value)) for value in values)

    def fields(self, name: str) -> Sequence[Field]:
        return [self.field if self.field.name == name else replace(self.field, name=name)]


@dataclass(frozen=True)
class Rest(Parameter):
    """All the words that are left, for a rule that reads them itself. A form asks for `asked`."""

    asked: Sequence[Field] = ()
    is_finite = False

    def readings(self, words: Words, name: str, *, is_last: bool) -> Readings:
        yield words, ()

    def choices(self) -> Iterable[Choice]:
        return [Choice((), ())]

    def fields(self, name: str) -> Sequence[Field]:
        return self.asked


def as_parameter(options: Any) -> Parameter:
    if isinstance(options, Parameter):
        return options
    return Input(options) if isinstance(options, Field) else OneOf(options)
