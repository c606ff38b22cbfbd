"""Numbers that were sampled rather than computed, and say so."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from math import hypot, inf, sqrt
from typing import TYPE_CHECKING, Any

from companion.core.errors import Refusal
from companion.core.numbers import percent

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

Interval = tuple[float, float]
#: The interval of an estimate that has too little behind it to give one.
UNBOUNDED = -inf, inf
Z_95 = 1.959963984540054
#: The most games that one simulation plays, in any game.
MAX_GAMES = 20_000_000


@dataclass(frozen=True, repr=False)
class Estimate:
    """A mean over `n` games or draws. `share`, `mean_of` and `change` make one."""

    value: float
    n: int
    #: At 95%.
    interval: Interval = UNBOUNDED
    #: One number for each game. Two estimates that have them can be compared in pairs.
    samples: "NDArray[Any] | None" = field(default=None, compare=False)
    #: Only a share of counted cases has a seed. It is written as a percentage.
    seed: int | None = None

    @property
    def rate(self) -> float:
        """The value, by its usual name for a share."""
        return self.value

    @property
    def wins(self) -> int:
        """How many of the `n` a share counts."""
        return round(self.value * self.n)

    def __repr__(self) -> str:
        text, seed = (number_text, "") if self.seed is None else (percent, f", seed {self.seed}")
        low, high = self.interval
        spread = "" if self.interval == UNBOUNDED else f"95% interval {text(low)} to {text(high)}, "
        return f"about {text(self.value)} (estimate: {spread}n={self.n:,}{seed})"


#: The value of a measure: exact, computed in floating point, or sampled.
Figure = Fraction | float | Estimate


def value_of(figure: Figure) -> Fraction | float:
    return figure.value if isinstance(figure, Estimate) else figure


def number_text(value: Fraction | float) -> str:
    """`5/18 (0.2778)`, or the decimal alone for a number that is not a short fraction."""
    if isinstance(value, Fraction) and value.denominator == 1:
        return str(value)
    decimal = f"{float(value):.4g}" if abs(float(value)) < 1000 else f"{float(value):.0f}"
    return f"{value} ({decimal})" if isinstance(value, Fraction) and value.denominator < 10**5 else decimal


def figure_text(figure: Figure) -> str:
    return repr(figure) if isinstance(figure, Estimate) else number_text(figure)


def with_interval(estimate: Estimate) -> str:
    """`26.2% (23.3% to 29.4%)`, for a place that says elsewhere that it shows estimates."""
    low, high = map(percent, estimate.interval)
    return f"{percent(estimate.rate)} ({low} to {high})"


def check_count(n: int) -> None:
    """Refuse a number of games that cannot be played, before any work or memory goes into them."""
    if n < 1:
        raise Refusal(f"The number of games must be at least 1, not {n}.")
    if n > MAX_GAMES:
        raise Refusal(f"The number of games must be at most {MAX_GAMES:,}, not {n:,}.")


def share(wins: float, n: int, seed: int | None) -> Estimate:
    """With Wilson's interval, which stays honest near 0 and 1."""
    rate, spread = wins / n, Z_95**2 / n
    centre = (rate + spread / 2) / (1 + spread)
    half = sqrt(spread * (rate * (1 - rate) + spread / 4)) / (1 + spread)
    interval = 0.0 if wins == 0 else centre - half, 1.0 if wins == n else centre + half
    return Estimate(rate, n, interval, seed=seed)


def mean_of(values: "ArrayLike | Sequence[Fraction]") -> Estimate:
    """The estimate from one number, or one yes or no, for each game."""
    import numpy as np  # A player's page shows shares, and does without NumPy.

    samples = np.asarray(values, float)
    n, mean = len(samples), float(samples.mean())
    if _yes_or_no(samples):
        return Estimate(mean, n, share(int(samples.sum()), n, None).interval, samples)
    return Estimate(mean, n, _around(samples), samples)


def _yes_or_no(samples: "NDArray[Any]") -> bool:
    return bool(((samples == 0) | (samples == 1)).all())


def _around(samples: "NDArray[Any]") -> Interval:
    if len(samples) < 2:
        return UNBOUNDED
    mean, half = float(samples.mean()), Z_95 * float(samples.std(ddof=1)) / sqrt(len(samples))
    return mean - half, mean + half


def change(before: Estimate, after: Estimate) -> Estimate:
    """How far an estimate moved. Games are compared in pairs, since game `i` met the same luck in both."""
    moved, n = after.value - before.value, max(before.n, after.n)
    if before.samples is after.samples is None and UNBOUNDED not in (before.interval, after.interval):
        # As if they were apart, which errs wide where they met the same luck.
        half = hypot(*((high - low) / 2 for low, high in (before.interval, after.interval)))
        return Estimate(moved, n, (moved - half, moved + half))
    if before.samples is None or after.samples is None or before.n != after.n:
        return Estimate(moved, n)
    steps = after.samples - before.samples
    if not (_yes_or_no(before.samples) and _yes_or_no(after.samples)):
        return Estimate(moved, n, _around(steps), steps)
    # Wald's interval, with half a game added to each of the four outcomes so that it never vanishes.
    size, gained, lost = n + 2, int((steps > 0).sum()) + 0.5, int((steps < 0).sum()) + 0.5
    centre = (gained - lost) / size
    half = Z_95 * sqrt(gained + lost - (gained - lost) ** 2 / size) / size
    return Estimate(moved, n, (max(-1, centre - half), min(1, centre + half)), steps)
