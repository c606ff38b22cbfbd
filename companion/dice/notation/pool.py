"""Dice of one kind, with all that is done to them."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from companion.dice.limits import MAX_DICE
from companion.dice.notation.arithmetic import COMPARISONS
from companion.dice.notation.syntax import DiceError

#: Dice to keep or drop, in turn: `("kh", 3)`.
Keeps = tuple[tuple[str, int], ...]
_TESTS = COMPARISONS | {"even": lambda value, _: value % 2 == 0, "odd": lambda value, _: value % 2 == 1}


class Condition(NamedTuple):
    comparison: str
    target: int | Fraction

    def holds(self, value: int | Fraction) -> bool:
        return _TESTS[self.comparison](value, self.target)


def check_count(dice: int) -> None:
    if dice > MAX_DICE:
        raise DiceError(f"That is {dice:,} dice; the limit for one expression is {MAX_DICE:,}.")


def dropped(count: int, keeps: Keeps) -> tuple[int, int]:
    """How many of the lowest and of the highest go, from this many dice."""
    low = high = 0
    for word, amount in keeps:
        amount = min(amount, count - low - high)
        gone = amount if word[0] == "d" else count - low - high - amount
        if word in ("k", "kh", "dl"):
            low += gone
        else:
            high += gone
    return low, high


def times_shown(face: str, symbol: str) -> int:
    """How often a face shows a symbol. One of several words, such as `red ace`, needs them all."""
    shown, wanted = face.split(), symbol.split()
    if not wanted:
        return int(not shown)
    return min(shown.count(word) // wanted.count(word) for word in wanted)


@dataclass(slots=True, eq=False)
class Pool:
    """Each die is rerolled, held between bounds and exploded; then some are kept and scored."""

    count: int
    die: str
    #: Numbers, or text that holds symbols.
    faces: Sequence[Any]
    notation: str
    rerolls: tuple[Condition, ...] = ()
    reroll_once: bool = False
    #: Whether the throws of an explosion escape rerolls, as in Foundry.
    rerolls_first_only: bool = False
    #: Whether a face that has come up already is rerolled.
    unique: bool = False
    floor: int | None = None
    ceiling: int | None = None
    explosion: Condition | None = None
    #: Whether a die's throws are added up before they are compared for a success.
    compounds: bool = False
    #: Whether each throw of an explosion is a die of its own.
    separate: bool = False
    #: Whether each throw after a die's first is worth one less.
    penetrates: bool = False
    depth: int = 0
    keeps: Keeps = ()
    drop_low: int = 0
    drop_high: int = 0
    success: Condition | None = None
    failure: Condition | None = None
    #: A failure takes 1 away (`f`), is worth −1 (`df`), or is worth minus its face (`sf`).
    penalty: str = ""
    #: 1 or −1 to show the dice in rising or falling order.
    order: int = 0
    bracketed: bool = False
    #: Each modifier's word, comparison and amount, as they were given.
    written: tuple[tuple[str, str, Any], ...] = ()

    @property
    def kept(self) -> int:
        return self.count - self.drop_low - self.drop_high

    @property
    def is_scored(self) -> bool:
        return bool(self.success or self.failure)

    @property
    def plain_faces(self) -> bool:
        """Whether every throw simply counts as the face that it shows."""
        bounded = self.floor is not None or self.ceiling is not None
        return not (self.rerolls or self.explosion or self.success or self.failure or bounded or self.unique)

    @property
    def keeps_throws(self) -> bool:
        """Whether it keeps among dice whose number is not known beforehand."""
        return self.separate and bool(self.keeps)

    @property
    def scores_each_throw(self) -> bool:
        return bool(self.explosion) and self.is_scored and not self.compounds and not self.keeps_throws

    def was_given(self, word: str) -> bool:
        return any(given == word for given, _, _ in self.written)

    def rerolled(self, face: int, later: bool = False) -> bool:
        if later and self.rerolls_first_only:
            return False
        return any(condition.holds(face) for condition in self.rerolls)

    def explodes(self, face: int) -> bool:
        return self.explosion is not None and self.explosion.holds(face)

    def standing_faces(self, later: bool = False) -> Sequence[int]:
        """The faces that a throw can show when its rerolls are over."""
        if self.reroll_once or not self.rerolls:
            return self.faces
        return [face for face in self.faces if not self.rerolled(face, later)]

    def value(self, face: int, later: bool = False) -> int:
        """What one throw counts as. `later` is for those after a die's first."""
        if self.floor is not None:
            face = max(face, self.floor)
        if self.ceiling is not None:
            face = min(face, self.ceiling)
        return face - 1 if later and self.penetrates else face

    def points(self, value: int) -> int:
        """The successes that a value gives, or the value itself where none are counted."""
        points = int(self.success.holds(value)) if self.success else value
        if self.failure and self.failure.holds(value):
            return {"f": points - 1, "df": -1, "sf": -value}[self.penalty]
        return points

    def worth(self, face: int, later: bool = False) -> int:
        """What one throw adds to its die."""
        value = self.value(face, later)
        return self.points(value) if self.scores_each_throw else value

    def score(self, value: int) -> int:
        """What a kept die adds to the pool."""
        return value if self.scores_each_throw else self.points(value)


@dataclass(slots=True, eq=False)
class Deck:
    """Cards that are drawn without replacement."""

    count: int
    copies: dict[Any, int]
    notation: str
