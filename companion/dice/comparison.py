"""Several expressions side by side."""

import csv
import io
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from companion.core.errors import Refusal
from companion.core.markup import spreadsheet
from companion.core.names import find
from companion.core.numbers import decimal_text
from companion.dice.distribution import TAIL, VIEWS, Distribution, distribution
from companion.dice.limits import EXPLODE_DEPTH

if TYPE_CHECKING:
    from matplotlib.axes import Axes

SUMMARY = ("Dice", "Mean", "Spread", "Median", "Lowest", "Highest")
_MARKERS = "os^Dv<>p"


class Comparison:
    def __init__(self, odds: Sequence[Distribution], names: Sequence[str] = ()) -> None:
        if not odds:
            raise Refusal("There is nothing to compare.")
        self.odds = list(odds)
        self.names = list(names) or [item.expression for item in odds]

    def summary(self) -> list[list[str]]:
        return [
            [
                name,
                decimal_text(item.mean),
                f"{item.spread:.2f}",
                *map(str, (item.median, min(item), max(item))),
            ]
            for name, item in zip(self.names, self.odds, strict=True)
        ]

    def totals(self, most: int | None = None) -> list[int]:
        """Every possible total, or at most `most` of them: without the far tails, then spaced out."""
        totals = sorted({total for item in self.odds for total in item})
        if most is None or len(totals) <= min(most, 40):
            return totals
        low = min(item.quantile(TAIL) for item in self.odds)
        high = max(item.quantile(1 - TAIL) for item in self.odds)
        totals = [total for total in totals if low <= total <= high]
        return totals[:: -(-len(totals) // most)]

    def chances(self, view: str, totals: Sequence[int]) -> list[list[Fraction]]:
        """For each expression, its chance of `exactly`, `at_least` or `at_most` each total."""
        method = find(view.replace(" ", "_"), VIEWS, "view")
        return [[getattr(item, method)(total) for total in totals] for item in self.odds]

    def csv(self) -> str:
        """A row per expression and total. The fraction has spaces, or a spreadsheet would make 1/6 a date."""
        file = io.StringIO()
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["expression", "total", *VIEWS, "fraction"])
        for name, item in zip(self.names, self.odds, strict=True):
            whole = item.denominator
            for (total, ways), below in zip(item.ways.items(), item.running, strict=False):
                shares = (count / whole for count in (ways, whole - below, below + ways))
                fraction = str(item[total]).replace("/", " in ")
                writer.writerow([spreadsheet(name), total, *(f"{share:.12g}" for share in shares), fraction])
        return file.getvalue()

    def plot(self, view: str = "exactly") -> "Axes":
        from matplotlib.ticker import MaxNLocator

        from companion.analysis.notebook import chart

        totals = self.totals(400)
        columns = self.chances(view, totals)
        axes = chart(f"Chance of {view.replace('_', ' ')} each total", "total", percent=True)
        for index, (name, chances) in enumerate(zip(self.names, columns, strict=True)):
            marker = _MARKERS[index % len(_MARKERS)] if len(totals) <= 60 else ""
            axes.plot(totals, [float(chance) for chance in chances], marker=marker, markersize=4, label=name)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.set_ylim(bottom=0)
        axes.legend(frameon=False)
        return axes

    def __repr__(self) -> str:
        return "\n".join(f"{name}: {item.summary}" for name, item in zip(self.names, self.odds, strict=True))

    def _repr_html_(self) -> str:
        from companion.dice.display import comparison_html

        return comparison_html(self)


def compare(*expressions: str, depth: int = EXPLODE_DEPTH, **values: int) -> Comparison:
    return Comparison([distribution(expression, values, depth) for expression in expressions])


def sweep(
    expression: str, name: str, settings: Iterable[int], /, *, depth: int = EXPLODE_DEPTH, **values: int
) -> Comparison:
    """One expression at each setting of one parameter."""
    listed = list(settings)
    odds = [distribution(expression, values | {name: setting}, depth) for setting in listed]
    return Comparison(odds, [f"{name} = {setting}" for setting in listed])
