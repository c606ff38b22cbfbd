"""Rates that were sampled rather than computed, and say so."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import sqrt

from companion.core.numbers import percent

Z_95 = 1.959963984540054


@dataclass(frozen=True)
class Estimate:
    wins: int
    n: int
    seed: int

    @property
    def rate(self) -> float:
        return self.wins / self.n

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval, which stays honest near 0 and 1."""
        spread = Z_95**2 / self.n
        centre = (self.rate + spread / 2) / (1 + spread)
        half = sqrt(spread * (self.rate * (1 - self.rate) + spread / 4)) / (1 + spread)
        return 0.0 if self.wins == 0 else centre - half, 1.0 if self.wins == self.n else centre + half

    def __repr__(self) -> str:
        low, high = map(percent, self.interval)
        sample = f"n={self.n:,}, seed {self.seed}"
        return f"about {percent(self.rate)} (estimate: 95% interval {low} to {high}, {sample})"


def with_interval(estimate: Estimate) -> str:
    """`26.2% (23.3% to 29.4%)`, for a place that says elsewhere that it shows estimates."""
    low, high = map(percent, estimate.interval)
    return f"{percent(estimate.rate)} ({low} to {high})"


@dataclass(frozen=True)
class Simulation:
    """What a game's `simulate.run` hands to `companion simulate`."""

    policy: str
    estimate: Estimate
    #: What counts as a win: "reigns won".
    measure: str
    #: Further estimates by heading and then by label, such as the causes of defeat.
    breakdowns: Mapping[str, Mapping[str, Estimate]] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    #: The mean payoff of each seat. A table that wins or loses as one needs none: it is the rate.
    mean: tuple[float, ...] = ()
    #: In words, the mean score of a game that has no winner. It is then the headline.
    score: str = ""

    def __repr__(self) -> str:
        if self.score:
            return f"{self.policy}: a mean score of {self.score}, with seed {self.estimate.seed}"
        return (
            f"{self.policy}: {self.estimate.wins:,} of {self.estimate.n:,} {self.measure}, {self.estimate!r}"
        )
