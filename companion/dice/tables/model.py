"""A roll table as a save stores it. Fields may be added, with defaults, but never renamed or removed."""

import re
from collections.abc import Container, Iterable, Sequence
from functools import lru_cache
from itertools import chain, count
from typing import Literal

from pydantic import BaseModel, ConfigDict

from companion.core.errors import refusing
from companion.core.names import MAX_NAME, clean_name, fold
from companion.dice.notation.grammar import parameters

#: The lowest and highest total, both included. `None` is an open end, as in `10+`.
Span = tuple[int | None, int | None]
#: Further columns as (heading, text). A description has no heading.
Details = tuple[tuple[str, str], ...]
Dialect = Literal["", "roll20", "foundry"]


class _Stored(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Row(_Stored):
    spans: tuple[Span, ...]
    #: As written, links and inline dice included.
    text: str
    details: Details = ()
    #: The table that this row stands for, where the format says so outside the text.
    link: str = ""
    #: Whether its file marks it as drawn. It cannot come up until the table is reset.
    drawn: bool = False

    @property
    def range(self) -> str:
        return spans_text(self.spans)


class LeftOut(_Stored):
    """A table of the same file that is not on the shelf."""

    what: str = "The table"
    why: str = ""
    #: The names by which a link would have reached it.
    names: tuple[str, ...] = ()
    #: If it is unclear, each answer that would settle it: as it is typed, and as people are shown it.
    choices: tuple[tuple[str, str], ...] = ()
    #: Whether it would have been the file's first roll table.
    is_first: bool = False

    @property
    def text(self) -> str:
        return f"{self.what} was left out: {self.why}."

    def advice(self, flag: str = "--read ") -> str:
        ways = " or ".join(f"{flag}{answer} ({label})" for answer, label in self.choices)
        return ways and f" To settle it, add {ways}."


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
    #: The file that it came from, without its suffix, and with its place in a vault. Links look there first.
    source: str = ""
    die_inferred: bool = False
    #: What the reader had to assume.
    notes: tuple[str, ...] = ()
    #: The program whose notation its die and its bracketed dice are in. Empty for ours.
    dialect: Dialect = ""
    #: Whether every row that matches applies, and not just the first.
    all_matches: bool = False
    #: Whether a roll that matches no row is made again.
    rerolls_gaps: bool = False
    left_out: tuple[LeftOut, ...] = ()

    @property
    def formula(self) -> str:
        return formula(self.die)

    @property
    def parameters(self) -> list[str]:
        return parameters(self.formula, dialect=self.dialect)

    def missing(self, others: Iterable[LeftOut]) -> "RollTable":
        return self.model_copy(update={"left_out": (*self.left_out, *others)})

    def renamed(self, name: str) -> "RollTable":
        """Links to its old name still reach it."""
        aliases = dict.fromkeys(alias for alias in (*self.aliases, self.name) if alias != name)
        return self.model_copy(update={"name": name, "aliases": tuple(aliases)})


def by_column(details: Details) -> dict[tuple[str, int], str]:
    """A row's details by their heading, and by how many before them have that heading too."""
    headings = [heading for heading, _ in details]
    return {(heading, headings[:at].count(heading)): text for at, (heading, text) in enumerate(details)}


def table_name(text: str) -> str:
    with refusing("The table's name cannot be used"):
        return clean_name(text)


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


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """A form in which `Wild-Magic`, `wild magic` and `the Wild Magic table` are one name."""
    words = re.sub(r"[\W_]+", " ", fold(name)).strip()
    return re.sub(r"^(the |table )+| table$", "", words) or fold(name)


def unnumbered(name: str) -> str:
    """`Omens` for `Omens (2)`, which is what a second table or file of one name is called."""
    return re.sub(r" \(\d+\)$", "", name)


def numbered(name: str, taken: Container[str]) -> str:
    """The name, or its first numbered form that is free. `taken` holds folded names."""
    copies = (f"{name[: MAX_NAME - 6]} ({copy})" for copy in count(2))
    return next(free for free in chain([name], copies) if fold(free) not in taken)


def slug(name: str) -> str:
    """A name that Obsidian accepts for a block."""
    return re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")


def listed(names: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(names))
    return ", ".join(distinct[:6]) + (f" and {len(distinct) - 6} more" if distinct[6:] else "")


def beside(older: Iterable[RollTable], added: Sequence[RollTable]) -> list[RollTable]:
    """`added`, with a file renamed if an older table is from one of that name. Each keeps its own links."""
    taken = {fold(table.source) for table in older if table.source}
    sources = {table.source: numbered(table.source, taken) for table in added}
    return [table.model_copy(update={"source": sources[table.source]}) for table in added]
