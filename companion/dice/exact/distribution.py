"""The exact odds of an expression, as a mapping from total to chance."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import accumulate, islice
from math import sqrt
from numbers import Real
from typing import TYPE_CHECKING, Any

import htpy as h

from companion.core.numbers import decimal_text, odds_text, percent
from companion.dice import display
from companion.dice.exact.grouping import MOST_BANDS, shared_bands, shared_labels
from companion.dice.exact.plotting import plot_odds
from companion.dice.limits import EXPLODE_DEPTH
from companion.dice.notation.binding import Values, bind
from companion.dice.notation.lint import lint
from companion.dice.notation.syntax import DiceError
from companion.dice.notation.terms import Term, gives_names, is_test, result_text
from companion.dice.notation.words import describe

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_NAMED = 8


class Distribution(Mapping[Any, Fraction]):
    """Every possible total, lowest first, with its chance. A comparison gives 1 for yes and 0 for no.

    A named result is text, and several results of one throw are a tuple. Those have no mean or ranges.

    >>> odds("2d6")[7]
    Fraction(1, 6)
    """

    def __init__(self, expression: str, term: Term | None, ways: Mapping[Any, int]) -> None:
        """There is no `term` for the odds of a rule in Python."""
        self.expression, self._term = expression, term
        #: The chance of a total is `ways[total] / denominator`.
        self.ways = ways
        self.denominator = sum(ways.values())
        #: The text, values, depth and dialect from which `sweep` can work these odds out again.
        self.source: tuple[str, tuple[tuple[str, int], ...], int, str] | None = None

    def __getitem__(self, total: Any) -> Fraction:
        return Fraction(self.ways[self._key(total)], self.denominator)

    def _key(self, result: Any) -> Any:
        """Several results can also be looked up as they are shown: `"miss, match"`."""
        if isinstance(result, str) and result not in self.ways:
            return next((key for key in self.ways if result_text(key) == result), result)
        return result

    def __iter__(self) -> Iterator[Any]:
        return iter(self.ways)

    def __len__(self) -> int:
        return len(self.ways)

    @property
    def reading(self) -> str:
        """How the expression was read, in words.

        >>> odds("4d6kh3").reading
        'The sum of 4 dice of 6 sides, keeping the highest 3.'
        """
        return describe(self._term) if self._term else "A rule in Python."

    @property
    def warnings(self) -> list[str]:
        """What the expression may have been meant to say instead.

        >>> len(odds("3d10>=8").warnings), odds("count(3d10>=8)").warnings
        (1, [])
        """
        return lint(self._term, next(iter(self)) if len(self) == 1 else None) if self._term else []

    @cached_property
    def is_numeric(self) -> bool:
        """Whether every result is one number, as it must be for a mean or a range.

        >>> odds("d6").is_numeric, odds('"hit" if d6 > 3 else "miss"').is_numeric
        (True, False)
        """
        if self._term and not gives_names(self._term):
            return True
        return all(isinstance(result, Real) for result in self.ways)

    @property
    def by_label(self) -> dict[str, Fraction]:
        """The chances by the text of each result, as JSON has them.

        >>> odds('let x = d2; x, "top" if x = 2 else "low"').by_label
        {'1, low': Fraction(1, 2), '2, top': Fraction(1, 2)}
        """
        merged: Counter[str] = Counter()
        for result, ways in self.ways.items():
            merged[result_text(result)] += ways
        return {label: Fraction(ways, self.denominator) for label, ways in merged.items()}

    def _numbers(self) -> Mapping[int, int]:
        if not self.is_numeric:
            raise DiceError(
                f"The results of {self.expression[:60]} are not numbers, so they have no mean or order."
            )
        return self.ways

    @property
    def is_test(self) -> bool:
        """Whether the expression asks a question, and so gives yes or no.

        >>> odds("d20 >= 15").is_test, odds("d20").is_test
        (True, False)
        """
        return is_test(self._term) if self._term else all(isinstance(result, bool) for result in self)

    @cached_property
    def totals(self) -> list[int]:
        """Every possible total, lowest first.

        >>> odds("2d3").totals
        [2, 3, 4, 5, 6]
        """
        return list(self._numbers())

    @cached_property
    def running(self) -> list[int]:
        """`running[i]` counts the ways to reach any of the first `i` totals.

        >>> odds("2d3").running
        [0, 1, 3, 6, 8, 9]
        """
        return [0, *accumulate(self.ways.values())]

    def exactly(self, total: Any) -> Fraction:
        """The chance of this total, which is 0 if it cannot be rolled.

        >>> odds("2d6").exactly(7)
        Fraction(1, 6)
        """
        return Fraction(self.ways.get(self._key(total), 0), self.denominator)

    def at_most(self, total: int) -> Fraction:
        """The chance of this total or a lower one.

        >>> odds("2d6").at_most(4)
        Fraction(1, 6)
        """
        return Fraction(self.running[bisect_right(self.totals, total)], self.denominator)

    def at_least(self, total: int) -> Fraction:
        """The chance of this total or a higher one.

        >>> odds("d20").at_least(15)
        Fraction(3, 10)
        """
        return 1 - Fraction(self.running[bisect_left(self.totals, total)], self.denominator)

    def between(self, low: int, high: int) -> Fraction:
        """The chance of a total from `low` to `high`, both included.

        >>> odds("2d6").between(6, 8)
        Fraction(4, 9)
        """
        ways = self.running[bisect_right(self.totals, high)] - self.running[bisect_left(self.totals, low)]
        return Fraction(max(ways, 0), self.denominator)

    def quantile(self, share: Fraction) -> int:
        """The lowest total that has at least this share of rolls at or below it.

        >>> odds("2d6").quantile(Fraction(9, 10))
        10
        """
        return self.totals[bisect_left(self.running, share * self.denominator, 1, len(self)) - 1]

    @property
    def median(self) -> int:
        """The lowest total that has half of all rolls at or below it.

        >>> odds("4d6kh3").median
        12
        """
        return self.quantile(Fraction(1, 2))

    @cached_property
    def mean(self) -> Fraction:
        """The average total.

        >>> odds("3d6").mean
        Fraction(21, 2)
        """
        return Fraction(sum(total * ways for total, ways in self._numbers().items()), self.denominator)

    @cached_property
    def variance(self) -> Fraction:
        """The average squared distance from the mean.

        >>> odds("d6").variance
        Fraction(35, 12)
        """
        squares = sum(total * total * ways for total, ways in self._numbers().items())
        return Fraction(squares, self.denominator) - self.mean**2

    @property
    def spread(self) -> float:
        """The standard deviation.

        >>> round(odds("2d6").spread, 2)
        2.42
        """
        return sqrt(self.variance)

    @property
    def summary(self) -> str:
        """The odds in one line.

        >>> odds("2d6").summary
        'mean 7, spread 2.42, median 7, from 2 to 12'
        """
        if not self.is_numeric:
            shown = [
                f"{label} {percent(chance)}" for label, chance in islice(self.by_label.items(), _MOST_NAMED)
            ]
            return "; ".join(shown) + ("; …" if len(self) > _MOST_NAMED else "")
        if self.is_test:
            return f"the chance of yes is {odds_text(self.mean)}"
        return (
            f"mean {decimal_text(self.mean)}, spread {self.spread:.2f}, median {self.median}, "
            f"from {self.totals[0]} to {self.totals[-1]}"
        )

    def bands(self, most: int) -> list[tuple[int, int]]:
        """At most `most` runs of totals that cover them all, for showing many totals in little room.

        >>> odds("d20").bands(6)
        [(1, 5), (6, 10), (11, 15), (16, 20)]
        """
        if len(self) <= most:
            return [(total, total) for total in self.totals]
        return shared_bands([self], most)

    def band_label(self, low: int, high: int) -> str:
        """What a chart calls one of the `bands`.

        >>> odds("d20").band_label(1, 5)
        '1 to 5'
        """
        if self.is_test:
            return "1 (yes)" if low else "0 (no)"
        return str(low) if low == high else f"{low} to {high}"

    def bars(self, most: int) -> list[tuple[str, Fraction]]:
        """At most `most` labels with their chances, which add up to 1, for any kind of result.

        >>> odds("d20").bars(4)
        [('1 to 10', Fraction(1, 2)), ('11 to 20', Fraction(1, 2))]
        """
        if self.is_numeric:
            return [(self.band_label(*band), self.between(*band)) for band in self.bands(most)]
        return [(label, chance) for label, (chance,) in shared_labels([self], most).items()]

    def to_sympy(self, name: str = "X") -> Any:
        """A `sympy.stats` random variable with exact rational chances.

        >>> from sympy.stats import P
        >>> P(odds("2d6").to_sympy() > 9)
        1/6
        """
        from sympy import Rational
        from sympy.stats import FiniteRV

        return FiniteRV(
            name, {total: Rational(ways, self.denominator) for total, ways in self._numbers().items()}
        )

    def to_scipy(self) -> Any:
        """A `scipy.stats` discrete distribution. Its chances are floats.

        >>> float(odds("d4").to_scipy().cdf(3))
        0.75
        """
        from scipy.stats import rv_discrete

        chances = [ways / self.denominator for ways in self.ways.values()]
        return rv_discrete(name=self.expression, values=(self.totals, chances))

    def plot(self, view: str = "exactly") -> "Axes":
        """A matplotlib chart of `exactly`, `at_least` or `at_most`.

        >>> odds("2d6").plot("at_least").get_title(loc="left")
        'Chance of at least each total'
        """
        return plot_odds([self], [self.expression], view)

    def __repr__(self) -> str:
        return f"<odds of {self.expression}: {self.summary}>"

    def _repr_html_(self) -> str:
        bars = self.bars(MOST_BANDS)
        tallest = max(chance for _, chance in bars)
        rows: list[list[h.Node]] = [
            [label, odds_text(chance), display.bar(chance, tallest)] for label, chance in bars
        ]
        headings, summary = ["Result", "Chance", ""], ""
        if self.is_numeric:
            headings, summary = ["Total", "Chance", "", "At least"], f": {self.summary}"
            for row, (low, _) in zip(rows, self.bands(MOST_BANDS), strict=True):
                row.append(percent(self.at_least(low)))
        heading = h.p[h.b[self.expression], summary, bool(self._term) and [h.br, self.reading]]
        return display.block(heading, display.warnings(self.warnings), display.table(headings, rows))


def odds_of(expression: str, term: Term) -> Distribution:
    # Counting loads FLINT, which a page that only rolls does without.
    from companion.dice.exact.planning import count_ways

    return Distribution(expression.strip(), term, count_ways(term))


@lru_cache(maxsize=16)
def _remembered(
    expression: str, values: tuple[tuple[str, int], ...], depth: int, dialect: str
) -> Distribution:
    found = odds_of(expression, bind(expression, dict(values), depth, dialect))
    found.source = expression, values, depth, dialect
    return found


def distribution(
    expression: str, values: Values | None = None, depth: int = EXPLODE_DEPTH, dialect: str = ""
) -> Distribution:
    """A screen asks for the same odds at every redraw, so the latest few are kept."""
    return _remembered(expression, tuple(values.items()) if values else (), depth, dialect)


def odds(expression: str, /, *, depth: int = EXPLODE_DEPTH, dialect: str = "", **values: int) -> Distribution:
    """The exact odds of an expression such as `4d6kh3` or `2d6-DI`, whose parameters are keywords.

    >>> odds("2d6-DI", DI=2).at_least(8)
    Fraction(1, 6)
    """
    return distribution(expression, values, depth, dialect)
