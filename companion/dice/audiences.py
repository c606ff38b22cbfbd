"""What a roll and a draw share: the words of the command, and who is told the result."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from companion.core.commands import Field, keywords
from companion.core.errors import Refusal
from companion.core.events import GM, PUBLIC, Event, private, public
from companion.core.names import MAX_NAME, find, fold
from companion.dice.notation.grammar import OPENING_WORDS, parameters

_KEYWORD = re.compile(r"[^\W\d]+=(?!=)")
TO = Field("to", "Who sees it", default=PUBLIC, high=MAX_NAME)


def subject_and_settings(words: Sequence[str]) -> tuple[str, Sequence[str]]:
    """The subject of a command, and the `name=value` words after it."""
    settings = (at for at, word in enumerate(words) if at and _KEYWORD.match(word))
    end = next((at for at in settings if words[at - 1].casefold() not in OPENING_WORDS), len(words))
    return " ".join(words[:end]), words[end:]


def read_settings(
    words: Sequence[str], fields: Sequence[Field], expression: str, dialect: str = ""
) -> tuple[dict[str, Any], dict[str, int]]:
    """The values of the command's own fields, and those of the expression's parameters."""
    own = {item.name for item in fields}
    names = [name for name in parameters(expression, dialect) if name.casefold() not in own]
    given = keywords(
        words, [*fields, *(Field(name, name, "number", optional=True) for name in names)], "setting"
    )
    return given, {name: given[name] for name in names if given[name] is not None}


def audience_of(text: str, roller: str, seats: Sequence[str]) -> str:
    if fold(text) == "secret" and "secret" not in map(fold, seats):
        return GM
    if roller != GM and fold(text) not in (GM, PUBLIC):
        raise Refusal("A player rolls for everyone to see, or for the GM alone.")
    return find(text, [PUBLIC, GM, *seats], "seat")


def manner_of(to: str, roller: str) -> str:
    if to == PUBLIC:
        return ""
    return " in secret" if to == roller else f", whispered to {'the GM' if to == GM else to}"


def told(to: str, roller: str, text: str, kind: str, data: Mapping[str, Any]) -> Event:
    if to == PUBLIC:
        return public(text, kind, **data)
    return private({to, roller} - {GM}, text, kind, **data)
