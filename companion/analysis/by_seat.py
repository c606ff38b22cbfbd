"""Simulating any game that has an ending, with a bot in each seat, and telling its winners by payoff."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property, partial
from typing import Any, NamedTuple

from companion.analysis.bots.registry import Bots, make_bots, written
from companion.analysis.driver import chance_for, fingerprint
from companion.analysis.estimates import mean_of
from companion.analysis.simulator import Simulation, Simulator
from companion.core.errors import Refusal
from companion.core.game import AnyGame, Bot
from companion.core.sheets import Sheet
from companion.core.words import counted
from companion.play.match import Match
from companion.rules.faults import blamed

#: A measure's method, which reads a number from a game's last state and its tables.
Reader = Callable[[Any, Any], Any]


class Finished(NamedTuple):
    payoffs: tuple[Fraction, ...]
    moves: int
    fingerprint: int
    #: What a measure read from the game's last position.
    reading: float = 0

    @property
    def leaders(self) -> list[int]:
        """The seats with the highest payoff, unless all have the same."""
        least, most = min(self.payoffs), max(self.payoffs)
        return [seat for seat, payoff in enumerate(self.payoffs) if least < payoff == most]


def winners(games: Sequence[Finished]) -> list[list[int]] | None:
    """The seats that won each game, or None if the games give one score for the table, and no winner.

    Leaders win if their payoff is above 0. Where a payoff only says won or lost, all seats can win together.
    """
    is_scored = any(payoff not in (-1, 0, 1) for one in games for payoff in one.payoffs)
    if not is_scored:
        return [[seat for seat, payoff in enumerate(one.payoffs) if payoff == 1] for one in games]
    # Rivals who draw every game split a payoff of 1 between them.
    is_always_drawn = len({one.payoffs for one in games}) == 1 and sum(games[0].payoffs) == 1
    if not any(one.leaders for one in games) and not is_always_drawn:
        return None
    return [one.leaders if max(one.payoffs) > 0 else [] for one in games]


class BySeat(Simulator[list[Finished]]):
    """Seats take the bots in order, and then again."""

    def __init__(
        self,
        game: AnyGame,
        roster: Sheet,
        tables: Any,
        bots: Bots | None = None,
        n: int | None = None,
        seed: int = 0,
        stepwise: bool = False,
        read: Reader | None = None,
    ) -> None:
        self.game, self.roster, self.read = game, roster, read
        super().__init__(tables, bots or "random", n, seed, stepwise)

    @cached_property
    def policy(self) -> str:
        return written(self.bots)

    @cached_property
    def seats(self) -> Sequence[str]:
        return self.begin(0).seats

    @cached_property
    def seated(self) -> Sequence[Bot]:
        bots = make_bots(self.game, self.tables, len(self.seats), self.bots)
        if not all(map(callable, bots)):
            raise Refusal(f"A policy of {self.game.title} plays the whole table, and no function beside it.")
        return bots

    def begin(self, number: int) -> Match:
        return Match.begin(self.game, self.tables, self.roster, chance_for(self.seed, number))

    def summary(self, match: Match) -> Finished:
        reading = self._reading(self.read, match) if self.read else 0
        return Finished(tuple((match.result or {}).values()), len(match.steps), fingerprint(match), reading)

    def _reading(self, read: Reader, match: Match) -> float:
        try:
            reading = read(self.game.measured(self.tables, match.state), self.tables)
        except Exception as error:
            raise blamed(error, read) from None
        if not isinstance(reading, int | float | Fraction):
            raise Refusal(f"The measure {read.__name__} must give a number, not {reading!r:.60}.")
        return float(reading)

    def report(self, games: list[Finished]) -> Simulation:
        means = [mean_of(payoffs) for payoffs in zip(*(one.payoffs for one in games), strict=True)]
        seats = self.seats if len(self.seats) == len(means) else ["The table"]
        simulation = partial(Simulation, self.policy, mean=tuple(mean.value for mean in means))
        length = f"The mean number of moves is {mean_of([one.moves for one in games])!r}."
        if (won := winners(games)) is None:
            positive = self.share(one.payoffs[0] > 0 for one in games)
            return simulation(positive, "games with a score above 0", notes=(length,), score=repr(means[0]))
        rows = {seat: self.share(at in each for each in won) for at, seat in enumerate(seats)}
        first, is_shared = rows[seats[0]], any(len(each) > 1 for each in won)
        rows["Nobody"] = self.share(not each for each in won)
        notes = [f"The mean payoff of {seat} is {mean!r}." for seat, mean in zip(seats, means, strict=True)]
        notes.append(length)
        if unpaid := sum(bool(one.leaders) and not each for one, each in zip(games, won, strict=True)):
            notes.append(
                f"A win needs a payoff above 0, so the seat ahead in {counted(unpaid, 'game')} has none."
            )
        title, what = "Outright winner", "games won" if len(seats) == 1 else "games won by the first seat"
        if is_shared and not any(one.leaders for one in games):
            title, what = "Winners, together", "games won by the whole table"
        elif is_shared:
            title, what = "Winners, alone or with others", f"{what}, alone or with others"
        return simulation(first, what, {title: rows}, tuple(notes))
