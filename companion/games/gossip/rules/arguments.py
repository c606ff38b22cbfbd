"""The parameters of Gossip's moves. Each is typed as `name=value`, and read generously."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from companion.core.commands import Field
from companion.core.errors import Refusal, refusing
from companion.core.game import Words
from companion.core.names import clean_name, find, fold, seat_name
from companion.games.gossip.model.state import State
from companion.games.gossip.model.terms import ATTACKS, AttackType
from companion.rules.declaring import Named
from companion.rules.parameters import Choice, Input, OneOf, Readings

#: Other names for a roster's columns, and for the parameters that are named after them.
ALIASES = {
    "players": "player",
    "player name": "player",
    "owner": "player",
    "locations": "location",
    "planet": "location",
    "assets": "asset",
    "home": "homeworld",
    "legion": "legions",
    "garrison": "legions",
    "militias": "militia",
    "elite": "elites",
    "defence bonus": "bonus",
    "defense bonus": "bonus",
    "rich planet": "rich",
    "liquid value": "liquid",
}
#: The details that a location can be without, each with the value that stands for none.
_ERASED = {"asset": "", "income": None, "liquid": None}
_AMOUNT = re.compile(r"(\d{1,3}(?:[, \xa0\u202f]\d{3})+|\d+)\s*(?:ms|legions?)?", re.IGNORECASE | re.ASCII)


@dataclass(frozen=True)
class Typed(Input):
    """A field as GMs write it. One that is left out gives its default, or None if it has none."""

    #: Whether the default only fills the form, and a command must still give a value.
    is_needed: bool = False

    def readings(self, words: Words, name: str, *, is_last: bool) -> Readings:
        field, text = self.field, one_line(" ".join(words)).removeprefix(f"{name}=")
        if text:
            yield field.parse(plain_number(text) if field.kind == "number" else text), ()
        elif words and isinstance(field, _Erasable):
            yield _ERASED[name], ()
        elif self.is_needed or (field.default is None and not field.optional):
            raise Refusal(f"{field.label} is needed.")
        else:
            yield field.default, ()


class _Erasable(Field):
    """An input of an edit form. Emptying it erases the value, where a plain field would keep it."""

    def words(self, value: Any) -> tuple[str, ...]:
        return (f"{self.name}=",) if value is not None and not str(value).strip() else super().words(value)


def in_place(label: str) -> Callable[..., str]:
    """A label for a button that stands beside what it is about, and so need not name that."""
    return lambda state, tables: label


def preset(field: Field, value: Any) -> Typed:
    """A field that may be left out, and then has this value."""
    return Typed(replace(field, default=value, optional=value in (None, "")))


def editing(field: Field, record: object) -> Typed:
    held = preset(field, getattr(record, field.name))
    return Typed(replace(_Erasable(**vars(held.field)), optional=True)) if field.name in _ERASED else held


def named(aliases: Mapping[str, str] | None = None, /, **options: Any) -> dict[str, Any]:
    """Parameters for `@move`, each of which also goes by its `ALIASES` and these."""
    others = ALIASES | dict(aliases or {})
    return {
        name: Named(given, *(alias for alias, meant in others.items() if meant == name))
        for name, given in options.items()
    }


def players(menu: str = "") -> Callable[..., OneOf]:
    def options(court: State, tables: object = None) -> OneOf:
        listed = (Choice(each, (each.name,), label=f"{each.name} (DI {each.di})") for each in court.players)
        return OneOf(listed, "player", menu=menu)

    return options


def locations(menu: str = "") -> Callable[..., OneOf]:
    def options(court: State, tables: object = None) -> OneOf:
        listed = []
        for owner, location in court.holdings():
            about = ", ".join(filter(None, (owner.name if owner else "seized", location.asset)))
            listed.append(Choice(location, (location.name,), label=f"{location.name} ({about})"))
        return OneOf(listed, "location", menu=menu)

    return options


def slug(word: str) -> str:
    return re.sub(r"[\s_-]+", "-", fold(word))


def plain_number(text: str) -> str:
    """`6,500 MS` as `6500`. Anything else is left for its field to judge."""
    amount = _AMOUNT.fullmatch(text.strip())
    return re.sub(r"\D", "", amount[1]) if amount else text


def attack_type(text: str) -> AttackType:
    by_name: dict[str, AttackType] = {attack: attack for attack in ATTACKS}
    return by_name[find(slug(text).replace("houseraid", "house-raid"), by_name, "type of attack")]


def one_line(text: str) -> str:
    if re.search("[\x00-\x08\x0e-\x1b\x7f\ud800-\udfff]", text):
        raise Refusal("Text cannot hold control characters.")
    return " ".join(text.split())


def checked_name(text: str, *, seat: bool = False) -> str:
    with refusing("That name cannot be used"):
        return seat_name(text) if seat else clean_name(text)
