"""A roll table as a save stores it. Fields may be added, with defaults, but never renamed or removed."""

import re

from pydantic import BaseModel, ConfigDict

from companion.core.names import fold

#: The lowest and highest total, both included. `None` is an open end, as in `10+`.
Span = tuple[int | None, int | None]


class _Stored(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Row(_Stored):
    spans: tuple[Span, ...]
    #: As written, links and inline dice included.
    text: str
    #: Further columns as (heading, text). A description has no heading.
    details: tuple[tuple[str, str], ...] = ()
    #: The table that this row stands for, where the format says so outside the text.
    link: str = ""

    @property
    def range(self) -> str:
        return spans_text(self.spans)


class RollTable(_Stored):
    name: str
    #: An expression, or dice read as digits such as `1d6;1d8`.
    die: str
    rows: tuple[Row, ...]
    description: str = ""
    #: False for a deck: a row that is drawn stays out until the table is reset.
    replacement: bool = True
    #: Other names by which links reach it.
    aliases: tuple[str, ...] = ()
    #: The file that it came from, without its suffix. A link looks there first.
    source: str = ""
    die_inferred: bool = False
    #: What the reader had to assume.
    notes: tuple[str, ...] = ()

    @property
    def formula(self) -> str:
        return formula(self.die)


def digit_places(die: str) -> list[int]:
    """What each of the dice in `1d6;1d6` is multiplied by, or nothing for an ordinary expression."""
    if not re.fullmatch(r"1?d\d{1,3}(;1?d\d{1,3}){1,3}", die):
        return []
    places = [1]
    for sides in re.findall(r"d(\d+)", die)[:0:-1]:
        places.insert(0, places[0] * 10 ** len(sides))
    return places


def formula(die: str) -> str:
    if not (places := digit_places(die)):
        return die
    parts = zip(die.split(";"), places, strict=True)
    return "+".join(part if place == 1 else f"{part}*{place}" for part, place in parts)


def spans_text(spans: tuple[Span, ...] | list[Span], dash: str = "–") -> str:
    return ", ".join(_span_text(low, high, dash) for low, high in spans) or "never"


def _span_text(low: int | None, high: int | None, dash: str) -> str:
    if low is None:
        return f"{high} or less"
    if high is None:
        return f"{low}+"
    return str(low) if low == high else f"{low}{dash if low >= 0 else ' to '}{high}"


def name_key(name: str) -> str:
    """A form in which `Wild-Magic`, `wild magic` and `the Wild Magic table` are one name."""
    words = re.sub(r"[\W_]+", " ", fold(name)).strip()
    return re.sub(r"^(the |table )+| table$", "", words) or fold(name)
