"""Commands are words. Options describe them, so that a screen can offer a form instead."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from companion.core.errors import Refusal
from companion.core.events import GM
from companion.core.names import find, fold
from companion.core.numbers import whole

MAX_TEXT = 4000
_YES = ("yes", "y", "true", "on", "1", "1.0", "x", "✓", "wahr", "vrai")
_NO = ("no", "n", "false", "off", "0", "0.0", "", "-", "falsch", "faux")


def flag(value: object) -> bool:
    text = fold(str(value))
    if text not in _YES + _NO:
        raise ValueError(f"{str(value)[:40]!r} is not yes or no")
    return text in _YES


@dataclass(frozen=True)
class Command:
    words: tuple[str, ...]
    seat: str = GM

    @property
    def verb(self) -> str:
        return self.words[0].casefold() if self.words else ""

    @property
    def args(self) -> tuple[str, ...]:
        return self.words[1:]

    def __str__(self) -> str:
        return " ".join(self.words)


@dataclass(frozen=True)
class Field:
    """One value to ask for: part of a command, a setting, an override or a roster column.

    `choice` takes one key of `choices` (which maps values to labels) and `choices` takes `low` to `high`
    of them. In a command the value follows the words in `before`, as `name=value` if `keyed`. An
    optional field that is left empty adds no words, and a flag that is not keyed adds only `before`.
    """

    name: str
    label: str
    kind: Literal["text", "number", "flag", "choice", "choices"] = "text"
    choices: Mapping[str, str] = field(default_factory=dict)
    default: Any = None
    low: int | None = None
    high: int | None = None
    optional: bool = False
    keyed: bool = False
    before: tuple[str, ...] = ()
    help: str = ""
    #: For a roster in which a player has several rows: the column is the same on all of them.
    per_player: bool = False

    def parse(self, value: Any) -> Any:
        """The typed value of what was entered, or the default if nothing was."""
        if self.kind == "choices":
            return self._several(value)
        text = "" if value is None else str(value).strip()
        if not text:
            if self.kind == "flag":
                return bool(self.default)
            if self.default is None and not self.optional:
                raise Refusal(f"{self.label} is needed.")
            return self.default
        if self.kind == "choice":
            return find(text, self.choices, self.label.lower())
        if self.kind == "text":
            if len(text) > (self.high or MAX_TEXT):
                raise Refusal(f"{self.label} has at most {self.high or MAX_TEXT:,} characters.")
            return text
        try:
            return flag(text) if self.kind == "flag" else self._within(whole(text), "must be")
        except ValueError as error:
            raise Refusal(f"{self.label}: {error}.") from None

    def _several(self, value: Any) -> tuple[str, ...]:
        items = value.split(",") if isinstance(value, str) else value or ()
        picked = tuple(find(str(item), self.choices, self.label.lower()) for item in items if item)
        if picked or not self.optional:
            self._within(len(picked), "takes")
        return picked

    def _within(self, number: int, verb: str) -> int:
        if self.low is not None and number < self.low:
            raise Refusal(f"{self.label} {verb} at least {self.low}, not {number}.")
        if self.high is not None and number > self.high:
            raise Refusal(f"{self.label} {verb} at most {self.high}, not {number}.")
        return number

    def describe(self, value: Any) -> str:
        """A parsed value as a screen or the log words it."""
        if isinstance(value, bool):
            return "yes" if value else "no"
        picked = value if isinstance(value, tuple) else [] if value in (None, "") else [str(value)]
        return ", ".join(self.choices.get(part, part) for part in picked) or "blank"

    def words(self, value: Any) -> tuple[str, ...]:
        value = self.parse(value)
        if value is None or value in ((), ""):
            return ()
        if self.kind == "flag":
            if not self.keyed:
                return self.before if value else ()
            value = "yes" if value else "no"
        items = value if self.kind == "choices" else (value,)
        return (*self.before, *(f"{self.name}={item}" if self.keyed else str(item) for item in items))


@dataclass(frozen=True)
class Option:
    """Something that a seat may try: fixed words, then the words of each field."""

    label: str
    words: tuple[str, ...]
    fields: tuple[Field, ...] = ()
    group: str = ""
    help: str = ""

    def fill(self, values: Mapping[str, Any]) -> tuple[str, ...]:
        return (*self.words, *(word for item in self.fields for word in item.words(values.get(item.name))))


def keywords(words: Sequence[str], fields: Sequence[Field], what: str = "argument") -> dict[str, Any]:
    """Typed values for all `fields` from `name=value` words. A word without `=` continues the last value."""
    by_name = {item.name: item for item in fields}
    given: dict[str, list[str]] = {}
    name = ""
    for word in words:
        key, equals, value = word.partition("=")
        if equals:
            name = find(key, by_name, what)
            if name in given and by_name[name].kind != "choices":
                raise Refusal(f"{by_name[name].label} is given twice.")
            given.setdefault(name, []).append(value)
        elif name:
            given[name][-1] += f" {word}"
        else:
            raise Refusal(
                f"Write “{word[:80]}” as name=value. The names are: {', '.join(by_name) or 'none'}."
            )
    return {
        name: item.parse(given.get(name) if item.kind == "choices" else given.get(name, [None])[0])
        for name, item in by_name.items()
    }
