"""Several expressions or rules side by side."""

import csv
import io
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from inspect import signature
from numbers import Real
from typing import TYPE_CHECKING, Any

import htpy as h

from companion.core.counts import as_ways
from companion.core.errors import Refusal
from companion.core.markup import spreadsheet
from companion.core.numbers import decimal_text, exact, odds_text
from companion.core.paths import EnumeratingChance
from companion.dice import display
from companion.dice.exact.distribution import Distribution, distribution
from companion.dice.exact.grouping import VIEWS, shared_labels
from companion.dice.exact.plotting import plot_odds
from companion.dice.limits import EXPLODE_DEPTH
from companion.dice.notation.terms import result_text

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SUMMARY = ("Dice", "Mean", "Spread", "Median", "Lowest", "Highest")
#: An expression, a rule that takes `chance`, or odds that are already known.
Subject = str | Callable[..., Any] | Mapping[Any, Fraction]
_MOST_ROWS = 60


class Comparison:
    def __init__(self, odds: Sequence[Distribution], names: Sequence[str] = ()) -> None:
        if not odds:
            raise Refusal("There is nothing to compare.")
        self.odds = list(odds)
        self.names = list(names) or [item.expression for item in odds]

    @property
    def is_numeric(self) -> bool:
        return all(item.is_numeric for item in self.odds)

    def summary(self) -> list[list[str]]:
        return [
            [
                name,
                decimal_text(item.mean),
                f"{item.spread:.2f}",
                *map(str, (item.median, min(item), max(item))),
            ]
            for name, item in zip(self.names, self.odds, strict=True)
            if item.is_numeric
        ]

    def csv(self) -> str:
        """A row per expression and total. The fraction has spaces, or a spreadsheet would make 1/6 a date."""
        file = io.StringIO()
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["expression", "total", *VIEWS, "fraction"])
        for name, item in zip(self.names, self.odds, strict=True):
            whole = item.denominator
            for (total, ways), below in zip(item.ways.items(), item.running, strict=False):
                shares = [f"{count / whole:.12g}" for count in (ways, whole - below, below + ways)]
                fraction, label = str(item[total]).replace("/", " in "), total
                if not item.is_numeric:
                    label, shares[1:] = spreadsheet(result_text(total)), ["", ""]
                elif isinstance(total, Fraction):
                    label = f"{float(total):.12g}"
                writer.writerow([spreadsheet(name), label, *shares, fraction])
        return file.getvalue()

    def plot(self, view: str = "exactly") -> "Axes":
        return plot_odds(self.odds, self.names, view)

    def __repr__(self) -> str:
        return "\n".join(f"{name}: {item.summary}" for name, item in zip(self.names, self.odds, strict=True))

    def _repr_html_(self) -> str:
        if not self.is_numeric:
            chances = shared_labels(self.odds, _MOST_ROWS).items()
            lines = [[label, *map(odds_text, row)] for label, row in chances]
            return display.block(display.table(["Result", *self.names], lines))
        means = [item.mean for item in self.odds]
        tallest = max(means) if min(means) >= 0 else Fraction()
        rows: list[list[h.Node]] = [
            [*cells[:2], display.bar(mean, tallest, index), *cells[2:]]
            for index, (cells, mean) in enumerate(zip(self.summary(), means, strict=True))
        ]
        return display.block(display.table([*SUMMARY[:2], "", *SUMMARY[2:]], rows))


def as_distribution(odds: Mapping[Any, Fraction], name: str = "") -> Distribution:
    """The odds of a rule, with all that those of dice can do."""
    if isinstance(odds, Distribution):
        return odds
    ways = as_ways({result: Fraction(chance) for result, chance in odds.items() if chance})
    if not ways or sum(odds.values()) != 1:
        raise Refusal(f"Chances must add up to 1, and these add up to {sum(odds.values())}.")
    if all(isinstance(result, Real) for result in ways):
        ways = {exact(key) if isinstance(key, float) else key: ways[key] for key in sorted(ways)}
    return Distribution(name or _name_of(getattr(odds, "rule", None)), None, ways)


def _name_of(rule: object) -> str:
    name: str = getattr(rule.func if isinstance(rule, partial) else rule, "__name__", "<none>")
    return "rule" if name.startswith("<") else name


def _odds(subject: Subject, values: Mapping[str, Any], depth: int, dialect: str) -> Distribution:
    if isinstance(subject, str):
        return distribution(subject, values, depth, dialect)
    if isinstance(subject, Mapping):
        return as_distribution(subject)
    own = signature(subject).parameters
    takes_any = any(item.kind is item.VAR_KEYWORD for item in own.values())
    rule = partial(subject, **{name: value for name, value in values.items() if takes_any or name in own})
    # A function of the settings alone gives odds, as `lambda bonus: outcomes(...)` does.
    gives_odds = not own or next(iter(own)) in values
    return as_distribution(rule() if gives_odds else EnumeratingChance().odds(rule), _name_of(subject))


def compare(
    *expressions: Subject, depth: int = EXPLODE_DEPTH, dialect: str = "", **values: int
) -> Comparison:
    """The odds of several expressions, rules or results of `outcomes`, side by side.

    >>> compare("2d6", "d12")
    2d6: mean 7, spread 2.42, median 7, from 2 to 12
    d12: mean 6.5, spread 3.45, median 6, from 1 to 12
    """
    return Comparison([_odds(subject, values, depth, dialect) for subject in expressions])


def sweep(
    expression: Subject,
    name: str,
    settings: Iterable[int],
    /,
    *,
    depth: int = EXPLODE_DEPTH,
    dialect: str = "",
    **values: int,
) -> Comparison:
    """One expression at each setting of one parameter, or one rule at each setting of a keyword argument.

    >>> sweep("Nd6", "N", [1, 2])
    N = 1: mean 3.5, spread 1.71, median 3, from 1 to 6
    N = 2: mean 7, spread 2.42, median 7, from 2 to 12
    """
    listed = list(settings)
    if isinstance(expression, Distribution) and expression.source:
        text, known, depth, dialect = expression.source
        expression, values = text, dict(known) | values
    elif isinstance(expression, Mapping):
        expression = getattr(expression, "rule", None) or expression
    if not isinstance(expression, str):
        own = {} if isinstance(expression, Mapping) else signature(expression).parameters
        if name not in own and not any(item.kind is item.VAR_KEYWORD for item in own.values()):
            raise Refusal(f"To sweep {name}, give a rule that takes it, as in def rule(chance, {name}=0).")
    others = {key: value for key, value in values.items() if key.casefold() != name.casefold()}
    odds = [_odds(expression, others | {name: setting}, depth, dialect) for setting in listed]
    return Comparison(odds, [f"{name} = {setting}" for setting in listed])
