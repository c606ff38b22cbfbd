"""The figures of the games at one number of players, whether bots or people played them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from companion.analysis.balance.arena import Played
from companion.analysis.estimates import Estimate, mean_of, share
from companion.analysis.standings import RIVALS, SCORE, TABLE, TEAMS, Result, Standings, leaders

#: A field counts as the score if whoever ends with the most of it, or the least, wins this often.
_TELLING = 0.85


def rate(values: Sequence[float]) -> Estimate:
    """Wilson's interval, which is only wider than it need be where wins are shared."""
    return share(sum(values), len(values), None)


class HalfTime(NamedTuple):
    field: str
    leader_wins: Estimate


@dataclass(frozen=True)
class Figures:
    games: Sequence[Played]
    standings: Standings
    #: Of teams: each in words, with whether it won a game.
    sides: Mapping[str, Callable[[Result], bool]]

    @cached_property
    def results(self) -> list[Result]:
        return [one.payoffs for one in self.games]

    @cached_property
    def wins(self) -> list[Result]:
        return list(map(cache(self.standings.wins), self.results))

    @cached_property
    def seats(self) -> list[Estimate]:
        return [rate(wins) for wins in zip(*self.wins, strict=True)]

    def headline(self, results: Sequence[Result] = ()) -> tuple[str, Estimate]:
        """What suits this kind of game, of these games or of others."""
        results, kind = results or self.results, self.standings.kind
        if kind == SCORE:
            return "Mean score", mean_of([payoffs[0] for payoffs in results])
        if kind == TEAMS:
            side, has_won = next(iter(self.sides.items()))
            return f"Won by {side}", rate(list(map(has_won, results)))
        first = rate([self.standings.wins(payoffs)[0] for payoffs in results])
        return "Games won" if kind == TABLE else "Won by the first seat", first

    @cached_property
    def length(self) -> Estimate:
        return mean_of([one.length for one in self.games])

    @property
    def usual_lengths(self) -> tuple[int, int]:
        """Nine games of ten lie between these."""
        low, high = np.quantile([one.length for one in self.games], [0.05, 0.95], method="nearest")
        return int(low), int(high)

    @cached_property
    def ties(self) -> Estimate:
        return rate(list(map(cache(self.standings.is_tie), self.results)))

    def _leader_wins(self, field: str, sign: int, moment: int) -> list[float]:
        tallies = (
            (one.tallies[field][moment], wins)
            for one, wins in zip(self.games, self.wins, strict=True)
            if field in one.tallies
        )
        ahead = ((leaders(tuple(sign * each for each in tally)), wins) for tally, wins in tallies)
        return [wins[min(seats)] for seats, wins in ahead if len(seats) == 1]

    @cached_property
    def half_time(self) -> HalfTime | None:
        """Of the games in which one seat is ahead when half the moves are made."""
        if self.standings.kind != RIVALS:
            return None
        ends = {
            (field, sign): self._leader_wins(field, sign, 1)
            for field in self.games[0].tallies
            for sign in (1, -1)
        }
        telling = {key: sum(wins) for key, wins in ends.items() if wins and sum(wins) >= _TELLING * len(wins)}
        for field, sign in sorted(telling, key=lambda key: -telling[key]):
            if wins := self._leader_wins(field, sign, 0):
                return HalfTime(field, rate(wins))
        return None
