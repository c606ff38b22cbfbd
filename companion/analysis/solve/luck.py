"""Listing the ways that a move's luck can go."""

from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import product
from math import comb
from typing import Any, NamedTuple, TypeVar

from companion.core.chance import Chance, Request, Roll
from companion.core.counts import handfuls, ways_by_total
from companion.core.paths import EnumeratingChance

H = TypeVar("H", bound=Hashable)
#: The most ways that the luck of one move may go.
MAX_PATHS = 200_000
_LARGEST_TOTAL, _MOST_THROWS = 1000, 8000
CERTAIN = (Fraction(1),)


def outcomes_of(rule: Callable[[Chance], H]) -> dict[H, Fraction]:
    return EnumeratingChance(MAX_PATHS).odds(rule)


class NotSimple(BaseException):
    """A move wants more of its luck than one roll or one pick. No `except Exception` may swallow this."""


class Fork(NamedTuple):
    first: Any
    others: tuple[Any, ...]
    odds: tuple[Fraction, ...]


class _Thrown:
    """One way that a roll can fall, as far as a rule has looked at it. Looking further is not simple."""

    __slots__ = ("faces", "sorted", "total")

    def __init__(self, **seen: Any) -> None:
        for name, value in seen.items():
            setattr(self, name, value)

    def __getattr__(self, name: str) -> Any:
        raise NotSimple

    def __str__(self) -> str:
        raise NotSimple

    def __eq__(self, other: object) -> bool:
        raise NotSimple

    def __hash__(self) -> int:
        raise NotSimple


@lru_cache(maxsize=1024)
def _throws(count: int, sides: int, read: str) -> Fork:
    """The ways of a roll for a rule that first reads its `total`, or its faces `sorted` or as they fell."""
    if count < 0 or sides < 1 or count * sides > _LARGEST_TOTAL:
        raise NotSimple
    ways: list[tuple[_Thrown, int]]
    if read == "total":
        ways = [(_Thrown(total=total), way) for total, way in ways_by_total(count, sides).items()]
    elif read == "sorted" and comb(count + sides - 1, count) <= _MOST_THROWS:
        ways = [(_Thrown(total=sum(faces), sorted=faces), way) for faces, way in handfuls(count, sides)]
    elif read == "faces" and sides**count <= _MOST_THROWS:
        throws = product(range(1, sides + 1), repeat=count)
        ways = [(_Thrown(total=sum(faces), sorted=tuple(sorted(faces)), faces=faces), 1) for faces in throws]
    else:
        raise NotSimple
    first, *others = (thrown for thrown, _ in ways)
    return Fork(first, tuple(others), tuple(Fraction(way, sides**count) for _, way in ways))


_UNREAD = Fork(None, (), CERTAIN)


class _Cup(_Thrown):
    """Several dice on the first run of a move. What the rule reads of them settles how they fork."""

    __slots__ = ("_chance", "_dice")

    def __getattr__(self, name: str) -> Any:
        if self._chance.fork is _UNREAD:
            self._chance.fork = _throws(*self._dice, name)
        return getattr(self._chance.fork.first, name)


@lru_cache(maxsize=4096)
def _picks(weights: tuple[int, ...]) -> Fork:
    first, *others = (index for index, weight in enumerate(weights) if weight)
    whole = sum(weights)
    return Fork(first, tuple(others), tuple(Fraction(weight, whole) for weight in weights if weight))


class OneFork(Chance):
    """Most moves roll once. Those can be listed with next to no bookkeeping.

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
            if count == 1:
                return self._first(_throws(1, sides, "faces"))
            self._first(_UNREAD)
            return _Cup(_chance=self, _dice=(count, sides))
        self.given = None
        return given

    def _choose(self, label: str, weights: Sequence[int], name: Callable[[int], str]) -> Any:
        given, self.given = self.given, None
        return self._first(_picks(tuple(weights))) if given is None else given

    def _throw(self, request: Request) -> Roll:
        raise NotSimple

    def repeat(self, *arguments: Any, **named: Any) -> Any:
        raise NotSimple
