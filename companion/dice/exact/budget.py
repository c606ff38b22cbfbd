"""The limit on work, and how big the odds of a plain sum would be, found without computing them."""

from math import gcd, log10
from typing import NamedTuple

from companion.dice.limits import MAX_ANSWER_DIGITS, MAX_DIGITS, MAX_OUTCOMES, MAX_WORK
from companion.dice.notation.arithmetic import COMPARISONS, calculate
from companion.dice.notation.pool import Pool
from companion.dice.notation.syntax import DiceError, Number, Operation
from companion.dice.notation.terms import Term

_DIGITS_PER_BIT = log10(2)


class Shape(NamedTuple):
    """Totals lie from `low` to `high`, `step` apart, and the common denominator has `digits` digits."""

    low: int
    high: int
    step: int
    digits: float

    @property
    def length(self) -> int:
        return (self.high - self.low) // self.step + 1 if self.step else 1

    @property
    def bulk(self) -> float:
        """The work of one pass over the counts. One unit is a Python operation on a small number."""
        return self.length * (1 + self.digits / 60)


def _too_big(what: str) -> DiceError:
    return DiceError(f"This is too big for exact odds: {what}. It can still be rolled.")


class Budget:
    """Work is paid for before it is done: all at once for plain sums, and step by step for the rest."""

    def __init__(self) -> None:
        self.work = 0.0

    def spend(self, work: float) -> None:
        self.work += work
        if self.work > MAX_WORK:
            raise _too_big("working it out would pass the limit on computing time")

    def spend_on(self, counts: float, largest: int) -> None:
        """Pay for adding up so many counts in a dictionary, which may be as large as `largest`."""
        digits = largest.bit_length() * _DIGITS_PER_BIT
        self.allow_digits(digits)
        self.spend(counts * (0.6 + digits / 100))

    def allow_digits(self, digits: float) -> None:
        if digits > MAX_DIGITS:
            raise _too_big(f"its fractions have {digits:,.0f} digits, and the limit is {MAX_DIGITS:,}")

    def allow_results(self, results: int) -> None:
        if results > MAX_OUTCOMES:
            raise _too_big(f"it can go {results:,} ways that all matter, and the limit is {MAX_OUTCOMES:,}")

    def allow(self, shape: Shape) -> Shape:
        length = shape.length
        if length > MAX_OUTCOMES:
            raise _too_big(f"its totals span {length:,} values, and the limit is {MAX_OUTCOMES:,}")
        self.allow_digits(shape.digits)
        if length * shape.digits > MAX_ANSWER_DIGITS:
            raise _too_big(f"the whole answer would pass the limit of {MAX_ANSWER_DIGITS:,} digits")
        self.spend(2 * shape.bulk)
        return shape

    def shape(self, term: Term) -> Shape:
        if isinstance(term, Number):
            return Shape(int(term.value), int(term.value), 0, 0)
        assert isinstance(term, Pool | Operation)
        return self.allow(self.pool(term) if isinstance(term, Pool) else self.step(term))

    def pool(self, pool: Pool) -> Shape:
        die = self.die(pool)
        score = die
        if pool.is_scored and not pool.scores_each_throw:
            ends = (-1, 0, 1) if pool.failure else (0, 1)
            reach = 0 if pool.success and pool.penalty != "sf" else max(abs(die.low), abs(die.high))
            score = Shape(min(*ends, -reach), max(*ends, reach), 1, die.digits)
        shape = Shape(score.low * pool.kept, score.high * pool.kept, score.step, die.digits * pool.count)
        if pool.drop_low and pool.drop_high:
            self.spend(die.length * pool.count**2 * (3 + shape.bulk / 60))
        elif pool.kept == 1:
            self.spend(die.length * (1 + shape.digits / 60))
        elif pool.kept < pool.count:
            self.spend(die.length * (die.length / 4 + pool.kept * (1 + shape.digits / 60) + shape.bulk))
        return shape

    def die(self, pool: Pool) -> Shape:
        throws = pool.depth + 1
        digits = log10(len(pool.faces)) * throws * (2 if pool.reroll_once else 1)
        if pool.plain_faces and isinstance(pool.faces, range):
            return self.allow(Shape(pool.faces[0], pool.faces[-1], 1, digits))
        self.spend(len(pool.faces) * (3 + 2 * len(pool.rerolls)))
        is_as_shown = pool.floor is None and pool.ceiling is None and not pool.scores_each_throw
        worths = set(pool.faces if is_as_shown else map(pool.worth, pool.faces))
        if pool.penetrates:
            worths |= {pool.worth(face, later=True) for face in pool.faces}
        low, high = min(worths), max(worths)
        if throws == 1:
            return self.allow(Shape(low, high, gcd(*(worth - low for worth in worths)), digits))
        shape = self.allow(Shape(min(low, low * throws), max(high, high * throws), gcd(*worths), digits))
        self.spend(throws * shape.bulk / 2)
        return shape

    def step(self, step: Operation[Term]) -> Shape:
        sign, left, right = step.sign, self.shape(step.left), self.shape(step.right)
        digits, spacing = left.digits + right.digits, gcd(left.step, right.step)
        if sign in COMPARISONS:
            self.allow(Shape(left.low - right.high, left.high - right.low, spacing, digits))
            return Shape(0, 1, 1, digits)
        if sign in ("+", "-"):
            least, most = (right.low, right.high) if sign == "+" else (right.high, right.low)
            return Shape(calculate(sign, left.low, least), calculate(sign, left.high, most), spacing, digits)
        others = [right.low, right.high]
        if sign in ("min", "max"):
            spacing = gcd(spacing, left.low - right.low)
        elif sign in ("*", "/"):
            self.spend(left.length * right.length * (1 + digits / 60))
            spacing = gcd(left.low * right.step, right.low * left.step, left.step * right.step)
            if sign == "/":
                spacing = 1
                others = [end for end in (*others, -1, 1) if end and right.low <= end <= right.high] or [0]
        ends = [calculate(sign, one, other) for one in (left.low, left.high) for other in others]
        return Shape(min(ends), max(ends), spacing, digits)
