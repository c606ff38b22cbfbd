"""What happened, and who may know it."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

GM = "gm"
PUBLIC = "public"


@dataclass(frozen=True)
class Event:
    """One line of the log. The GM sees every event; other seats see it only if named.

    `PUBLIC` in the audience names everyone. `kind` and `data` (JSON values) reach the same seats as
    `text`, so they must hold nothing more secret than it does.
    """

    text: str
    audience: frozenset[str] = frozenset()
    kind: str = "event"
    data: Mapping[str, Any] = field(default_factory=dict)

    def visible_to(self, seat: str) -> bool:
        return seat == GM or PUBLIC in self.audience or seat in self.audience


def who(seat: str) -> str:
    """A seat as the subject of a sentence."""
    return "The GM" if seat == GM else seat


def scope_of(audience: Collection[str]) -> str:
    return "public" if PUBLIC in audience else "private" if set(audience) - {GM} else "gm"


def public(text: str, kind: str = "event", **data: Any) -> Event:
    """An event that every seat sees.

    >>> public("The gate opens.").visible_to("Ada")
    True
    """
    return Event(text, frozenset({PUBLIC}), kind, data)


def private(seats: str | Iterable[str], text: str, kind: str = "event", **data: Any) -> Event:
    """An event that only these seats and the GM see.

    >>> event = private("Ada", "You find a key.")
    >>> event.visible_to("Ada"), event.visible_to("Bo")
    (True, False)
    """
    return Event(text, frozenset([seats] if isinstance(seats, str) else seats), kind, data)


def secret(text: str, kind: str = "event", **data: Any) -> Event:
    """An event that only the GM sees.

    >>> event = secret("The key is cursed.")
    >>> event.visible_to(GM), event.visible_to("Ada")
    (True, False)
    """
    return Event(text, frozenset(), kind, data)


@dataclass(frozen=True)
class Entry:
    """An event as one seat's log holds it. Numbers run per seat: a gap would betray a secret."""

    number: int
    text: str
    kind: str
    data: Mapping[str, Any]
    #: "public", "private" (named seats) or "gm". Who else was named is known to the GM alone.
    scope: str
    audience: tuple[str, ...] = ()
    #: When its step was made, in ISO 8601. Empty if the save was then of format 1.
    time: str = field(default="", compare=False)
