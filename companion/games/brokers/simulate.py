"""Win rates and game length, estimated by playing whole games under the real rules."""

from collections import Counter
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from companion.analysis.driver import chance_for, fingerprint
from companion.analysis.estimates import Estimate, mean_of, share
from companion.analysis.simulator import Progress, Simulation, Simulator
from companion.core.files import Folder
from companion.games.brokers import policies
from companion.games.brokers.game import GAME, staged
from companion.games.brokers.model.tables import VERDICTS, Tables
from companion.games.brokers.rules.opening import standard_roster
from companion.play.match import Match

BOTS, POLICIES = policies.BOTS, policies.POLICIES
MAX_WEEKS = 60
_SPAN = 5


class GameSummary(NamedTuple):
    #: None if the game was still going after `MAX_WEEKS`.
    winner: str | None
    #: How many special actions had been earned by the end of each week that was played.
    specials: tuple[int, ...]
    payoffs: tuple[int, ...]
    fingerprint: int

    @property
    def weeks(self) -> int:
        return len(self.specials)


@dataclass(frozen=True)
class Study:
    seed: int
    records: list[GameSummary]

    def _share(self, count: int) -> Estimate:
        return share(count, len(self.records), self.seed)

    def wins(self, side: str | None = "town") -> Estimate:
        return self._share(sum(record.winner == side for record in self.records))

    def lengths(self) -> dict[str, Estimate]:
        spans = Counter((record.weeks - 1) // _SPAN for record in self.records if record.winner)
        return {
            f"{at * _SPAN + 1} to {(at + 1) * _SPAN} weeks": self._share(spans[at]) for at in sorted(spans)
        }

    def mean_length(self) -> str:
        weeks = [record.weeks for record in self.records if record.winner]
        if len(weeks) < 2:
            return "unknown, since fewer than two games finished"
        mean = mean_of(weeks)
        interval = "95% interval {:.1f} to {:.1f}".format(*mean.interval)
        return f"about {mean.value:.1f} weeks (estimate: {interval}, n={mean.n:,} finished, seed {self.seed})"

    def specials(self, week: int) -> float:
        """The mean number of special actions earned by the end of a week, or of a game that ended sooner."""
        return fmean(record.specials[: max(week, 1)][-1] for record in self.records)


class WholeGames(Simulator[list[GameSummary]]):
    game, usual_games, batch_size = GAME, 400, 100

    def begin(self, number: int) -> Match:
        match = staged(self.tables, standard_roster(self.tables), chance_for(self.seed, number))
        match.state.voting = match.state.voting or self.policy == "mob"
        return match

    def is_cut_short(self, match: Match) -> bool:
        return bool(match.state.week > MAX_WEEKS)

    def summary(self, match: Match) -> GameSummary:
        earned, by_week = 0, []
        for command, events in match.steps:
            earned += sum(event.kind == "special" for event in events)
            if command.verb == "lockdown" or command is match.steps[-1][0]:
                by_week.append(earned)
        payoffs = tuple(map(int, match.result.values())) if match.result else (0,) * len(match.seats)
        return GameSummary(match.state.winner, tuple(by_week), payoffs, fingerprint(match))

    def report(self, games: list[GameSummary]) -> Simulation:
        found = Study(self.seed, games)
        results = {
            VERDICTS["town"]: found.wins(),
            VERDICTS["scum"]: found.wins("scum"),
            f"Undecided after {MAX_WEEKS} weeks": found.wins(None),
        }
        notes = (
            POLICIES[self.policy],
            f"The mean length is {found.mean_length()}.",
            "These policies draw no conclusions from what they see, and the game rests on house values.",
        )
        breakdowns = {"Result": results, "Length": found.lengths()}
        means = tuple(map(fmean, zip(*(one.payoffs for one in games), strict=True)))
        return Simulation(self.policy, found.wins(), "games won by town", breakdowns, notes, means)


SIMULATOR, run = WholeGames, WholeGames.run


def study(
    policy: str = "vigilante",
    n: int = 200,
    seed: int = 0,
    *,
    tables: Tables | Folder | None = None,
    workers: int = 1,
    progress: Progress | None = None,
) -> Study:
    """Play `n` games with as many of each role as the tables count.

    >>> study(n=2, seed=1).wins("town")
    about 0% (estimate: 95% interval 0% to 65.8%, n=2, seed 1)
    """
    return Study(seed, WholeGames(tables, policy, n, seed).play(workers, progress))
