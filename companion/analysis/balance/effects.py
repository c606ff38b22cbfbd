"""What each choice causes, from the forks of a sample."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from math import sqrt
from statistics import pstdev
from typing import NamedTuple

from scipy.special import stdtrit

from companion.analysis.balance.arena import Sample
from companion.analysis.balance.choices import Choice
from companion.analysis.estimates import Estimate
from companion.analysis.standings import Standings


class Mean(NamedTuple):
    value: float
    error: float
    #: The games that it rests on.
    n: int

    def margin(self, risk: float) -> float:
        """How far off it can be, but for this risk."""
        return float(stdtrit(self.n - 1, 1 - risk / 2)) * self.error

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.value, self.n, (self.value - self.margin(0.05), self.value + self.margin(0.05)))


def mean_by_game(values: Iterable[tuple[object, float]], spread: float) -> Mean | None:
    """Values of one game hang together, so the error counts games. It adds one more, off by `spread`."""
    games: dict[object, list[float]] = defaultdict(list)
    for game, value in values:
        games[game].append(value)
    if (n := len(games)) < 2:
        return None
    count = sum(map(len, games.values()))
    mean = sum(map(sum, games.values())) / count
    squares = sum((sum(own) - mean * len(own)) ** 2 for own in games.values())
    return Mean(mean, sqrt(squares * n / (n - 1) + spread**2) / count, n)


class _Gains(NamedTuple):
    game: tuple[int, int]
    against: tuple[Choice, ...]
    effect: float
    edge: float


@dataclass(frozen=True)
class Weighed:
    choice: Choice
    offered: int
    taken: int
    #: What it adds to the mover's payoff, against what the bot does there.
    effect: Mean | None
    #: What it adds to what the mover plays for, against another choice of its family.
    edge: Mean | None


class Effects:
    """The samples and the standings are by number of players."""

    def __init__(self, samples: Mapping[int, Sample], standings: Mapping[int, Standings]) -> None:
        whole, self._gains = Sample(), defaultdict[Choice, list[_Gains]](list)
        merits, payoffs = list[float](), list[float]()
        for players, sample in samples.items():
            whole.add(sample)
            merit = cache(standings[players].merit)
            merits += [each for one in sample.games[:2000] for each in merit(one.payoffs)]
            payoffs += [each for one in sample.games[:2000] for each in one.payoffs]
            for game, seat, choice, against, own, taking, leaving in sample.forks:
                gains = taking[seat] - own[seat], merit(taking)[seat] - merit(leaving)[seat]
                self._gains[choice].append(_Gains((players, game), against, *gains))
        #: The standard deviation of what seats play for, by which an edge is large or small.
        self.spread = max(pstdev(merits), 0 if next(iter(standings.values())).is_by_payoff else 0.4) or 1.0
        spread = pstdev(payoffs)
        self.choices = [
            Weighed(
                choice,
                whole.offered[choice],
                whole.taken[choice],
                mean_by_game(((one.game, one.effect) for one in self._gains[choice]), spread),
                self.edge(choice),
            )
            for choice in sorted(
                whole.offered,
                key=lambda choice: (choice.family, len(choice.text) * (not choice.thing), choice.text),
            )
        ]

    def edge(self, choice: Choice, without: Collection[Choice] = ()) -> Mean | None:
        """With some choices left out of those that it is weighed against."""
        gains = (one for one in self._gains[choice] if not any(other in without for other in one.against))
        return mean_by_game(((one.game, one.edge) for one in gains), self.spread)
