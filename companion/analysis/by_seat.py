"""Simulating any game that has an ending, with a bot in each seat, and telling its winners by payoff."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cache, cached_property, partial
from typing import Any, NamedTuple
from zlib import crc32

from companion.analysis.bots.registry import Bots, make_bots, written
from companion.analysis.driver import chance_for, fingerprint
from companion.analysis.estimates import Estimate, mean_of, share
from companion.analysis.playout import Decision, Lineup, Playout
from companion.analysis.progress import Reporter, quiet
from companion.analysis.rollouts import RolloutChance, Streams
from companion.analysis.simulator import Simulation, Simulator
from companion.analysis.standings import SCORE, TABLE, TEAMS, Result, Standings
from companion.core.errors import Refusal
from companion.core.game import AnyGame, Bot
from companion.core.sheets import Sheet
from companion.core.tables import read_players
from companion.core.words import counted
from companion.play.match import Match
from companion.rules.faults import blamed
from companion.rules.machine import Machine
from companion.rules.packed_rules import packed_rules
from companion.rules.packing import Packed
from companion.rules.replaying import check_steady

#: A measure's method, which reads a number from a game's last state and its tables.
Reader = Callable[[Any, Any], Any]


class Finished(NamedTuple):
    payoffs: Result
    moves: int
    fingerprint: int
    #: What a measure read from the game's last position.
    reading: float = 0


class BySeat(Simulator[list[Finished]]):
    """Seats take the bots in order, and then again."""

    #: Only a comparison needs fingerprints, which can take longer than a short game.
    is_compared = False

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
        #: Hears how far a bot has come with teaching itself or solving. It does not go to the workers.
        self.report_to: Reporter = quiet
        super().__init__(tables, bots or "random", n, seed, stepwise)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"report_to": quiet}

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
        reading = self._reading(self.read, match.state) if self.read else 0
        payoffs = tuple(map(float, (match.result or {}).values()))
        return Finished(payoffs, len(match.steps), fingerprint(match), reading)

    def _reading(self, read: Reader, state: Any) -> float:
        try:
            reading = read(state, self.tables)
        except Exception as error:
            raise blamed(error, read) from None
        if not isinstance(reading, int | float | Fraction):
            raise Refusal(f"The measure {read.__name__} must give a number, not {reading!r:.60}.")
        return float(reading)

    def report(self, games: list[Finished]) -> Simulation:
        def share_of(some: Iterable[Result]) -> Estimate:
            return share(sum(counts[result] for result in some), len(games), self.seed)

        counts = Counter(results := [one.payoffs for one in games])
        standings = Standings.of(self.game, counts)
        means = [mean_of([result[seat] for result in results]) for seat in range(standings.players)]
        seats = self.seats if len(self.seats) == len(means) else ["The table"]
        simulation = partial(Simulation, self.policy, mean=tuple(mean.value for mean in means))
        length = f"The mean number of moves is {mean_of([one.moves for one in games])!r}."
        if standings.kind == SCORE:
            positive = share_of(result for result in counts if result[0] > 0)
            return simulation(positive, "games with a score above 0", notes=(length,), score=repr(means[0]))
        won = {result: standings.winners(result) for result in counts}
        rows = {
            seat: share_of(result for result in won if at in won[result]) for at, seat in enumerate(seats)
        }
        first, is_shared = rows[seats[0]], max(map(len, won.values())) > 1
        rows["Nobody"] = share_of(unwon := [result for result in won if not won[result]])
        notes = [f"The mean payoff of {seat} is {mean!r}." for seat, mean in zip(seats, means, strict=True)]
        notes.append(length)
        if unpaid := sum(counts[result] for result in unwon if min(result) < max(result)):
            notes.append(
                f"A win needs a payoff above 0, so the seat ahead in {counted(unpaid, 'game')} has none."
            )
        title, what = "Outright winner", "games won" if len(seats) == 1 else "games won by the first seat"
        if standings.kind == TEAMS:
            (side, has_won), (other, other_has_won) = standings.sides(seats).items()
            notes.insert(0, f"Games won by {other}: {share_of(filter(other_has_won, counts))!r}.")
            breakdowns = {"Winners, alone or with others": rows}
            return simulation(
                share_of(filter(has_won, counts)), f"games won by {side}", breakdowns, tuple(notes)
            )
        if is_shared and standings.kind == TABLE:
            title, what = "Winners, together", "games won by the whole table"
        elif is_shared:
            title, what = "Winners, alone or with others", f"{what}, alone or with others"
        return simulation(first, what, {title: rows}, tuple(notes))


def _fingerprint(record: Sequence[Decision], last: Packed, payoffs: Result) -> int:
    steps = [(decision.position, tuple(decision.made)) for decision in record]
    return crc32(repr((steps, last, payoffs)).encode(errors="replace"))


class Playouts(BySeat):
    """The same for a one-file game, which can be played far quicker than by commands."""

    @cached_property
    def seats(self) -> Sequence[str]:
        return read_players(self.roster)

    @cached_property
    def seated(self) -> Sequence[Bot]:
        check_steady(self._machine)
        return make_bots(self.game, self.tables, len(self.seats), self.bots, self.report_to)

    @property
    def batch_size(self) -> int:  # type: ignore[override]
        """A worker builds the game afresh for each batch, so a long run has long batches."""
        return min(max(200, self.n // 50), 20_000)

    @property
    def _machine(self) -> Machine:
        return packed_rules(self.game).machine(self.tables, self.seats)

    def play_batch(self, first: int, count: int) -> list[Finished]:
        lineup, games = Lineup(self._machine, self.seated, self.seats), []
        keeps_record, finished = self.is_compared or self.stepwise, cache(Finished)  # Many games end alike.
        playout = Playout(lineup, "", lineup.machine.blank)
        for number in range(first, first + count):
            playout.begin(key := f"{self.seed}:{number}")
            record: list[Decision] | None = [] if keeps_record else None
            payoffs = playout.finish(record) or ()
            if record and self.stepwise:
                self._replay(record, key, playout.position)
            told = 0 if record is None else _fingerprint(record, playout.position, payoffs)
            reading = self._reading(self.read, playout.state) if self.read else 0
            games.append(finished(payoffs, playout.moves_made, told, reading))
        lineup.machine.check_constants()
        return games

    def _replay(self, record: Sequence[Decision], key: str, last: Packed) -> None:
        """Make the same moves as commands, storing the state and reading it back after each."""
        match = Match.begin(self.game, self.tables, self.roster, RolloutChance(Streams(key)))
        for decision in record:
            match.do(self.seats[decision.seat], *decision.made)
            match.reload()
        if match.state.position != last:
            raise Refusal(f"{self.game.title} goes otherwise when it is saved between moves.")
