"""Listing the ways that a move's luck can go."""

from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from companion.core.chance import Chance, Faces, Request, Roll
from companion.core.counts import ways_by_total
from companion.core.paths import EnumeratingChance

H = TypeVar("H", bound=Hashable)
#: The most ways that the luck of one move may go.
MAX_PATHS = 200_000
_LARGEST_TOTAL = 1000


def outcomes_of(rule: Callable[[Chance], H]) -> dict[H, Fraction]:
    return EnumeratingChance(MAX_PATHS).odds(rule)


class NotSimple(BaseException):
    """A move wants more of its luck than one total or one pick. No `except Exception` may swallow this."""


class Fork(NamedTuple):
    first: Any
    others: tuple[Any, ...]
    odds: tuple[Fraction, ...]


class _Total:
    __slots__ = ("count", "total")

    def __init__(self, total: int, count: int) -> None:
        self.total, self.count = total, count

    @property
    def faces(self) -> Faces:
        if self.count != 1:
            raise NotSimple
        return (self.total,)

    sorted = faces

    @property
    def request(self) -> Request:
        raise NotSimple

    def __str__(self) -> str:
        raise NotSimple

    def __eq__(self, other: object) -> bool:
        raise NotSimple

    def __hash__(self) -> int:
        raise NotSimple


@lru_cache(maxsize=1024)
def _totals(count: int, sides: int) -> Fork:
    if count < 1 or not 1 <= count * sides <= _LARGEST_TOTAL:
        raise NotSimple
    ways = ways_by_total(count, sides)
    first, *others = (_Total(total, count) for total in ways)
    return Fork(first, tuple(others), tuple(Fraction(way, sides**count) for way in ways.values()))


@lru_cache(maxsize=4096)
def _picks(weights: tuple[int, ...]) -> Fork:
    first, *others = (index for index, weight in enumerate(weights) if weight)
    whole = sum(weights)
    return Fork(first, tuple(others), tuple(Fraction(weight, whole) for weight in weights if weight))


class OneFork(Chance):
    """Most moves roll once and read the total. Those can be listed with next to no bookkeeping.

    Clear `fork` and run the move: it takes the first way. Then run it with each other way as `given`.
    """

    def __init__(self) -> None:
        self.fork: Fork | None = None
        self.given: Any = None

    def _first(self, fork: Fork) -> Any:
        if self.fork is not None:
            raise NotSimple
        self.fork = fork
        return fork.first

    def roll(self, label: str, count: int, sides: int, read: Any = None) -> Any:
        given = self.given
        if given is None:
            return self._first(_totals(count, sides))
        self.given = None
        return given

    def _choose(self, label: str, weights: Sequence[int], name: Callable[[int], str]) -> Any:
        given, self.given = self.given, None
        return self._first(_picks(tuple(weights))) if given is None else given

    def _throw(self, request: Request) -> Roll:
        raise NotSimple

    def repeat(self, *arguments: Any, **named: Any) -> Any:
        raise NotSimple
