"""The games behind a report: how many, by whom, and what is kept of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import combinations
from math import ceil
from typing import Any, NamedTuple

from companion.analysis.balance.arena import Arena, Sample
from companion.analysis.balance.arenas import MatchArena, PlayoutArena
from companion.analysis.balance.choices import Choice
from companion.analysis.balance.effects import Effects
from companion.analysis.bots.registry import bot_makers, each_of, make_bots, written
from companion.analysis.simulator import Batch, in_batches
from companion.analysis.standings import Result, Standings
from companion.analysis.trial import Trial
from companion.core.errors import Refusal
from companion.core.names import fold
from companion.play import catalog
from companion.rules.packed_rules import PackedRules, find_bot
from companion.rules.replaying import check_steady

#: At each number of players. Every move of every game is kept.
MOST_GAMES = 100_000
#: Seconds of one core, by the count of `effort`: for the games, for each match of the tournament together,
#: for the games that show how often each choice comes up, and the least for the forks.
_GAMES_SECONDS, _TOURNAMENT_SECONDS, _PILOT_SECONDS, _FORK_SECONDS = 26, 12, 1, 25
_FEWEST, _USUAL_MOST, _MOST_IN_A_MATCH, _MOST_IN_A_PILOT = 20, 10_000, 2000, 100
#: Games that are played on from a fork, for each whole game; at least; and for each choice that is tested.
_PLAYED_ON_A_GAME, _PLAYED_ON_AT_LEAST, _PLAYED_ON_A_TEST = 5, 30_000, 1.6
#: For each whole game, so that a few games make a quick report.
_PLAYED_ON_AT_MOST = 30


class Bout(NamedTuple):
    """Games of one bot among others of a second. With no second, it plays the whole table."""

    bot: str
    among: str
    #: Each with the seat that the bot had.
    results: list[tuple[int, Result]]


def _two_figures(count: float) -> int:
    return int(float(f"{count:.1e}"))


def _rates(pilot: Sample, games: int, tests: float) -> dict[Choice, float]:
    """Share the tests equally among the choices. One that comes up seldom leaves the rest to the others."""
    rates, waiting = {}, len(pilot.offered)
    for choice, count in reversed(pilot.offered.most_common()):
        expected = count * games / len(pilot.games)
        rates[choice] = min(1, tests / waiting / expected)
        tests, waiting = tests - rates[choice] * expected, waiting - 1
    return rates


@dataclass
class Study:
    trial: Trial
    #: Empty for a game that seats its own players.
    counts: Sequence[int] = ()

    def __post_init__(self) -> None:
        game, self.report = self.trial.game, self.trial.report
        self.rules = game.capability(PackedRules)
        if self.trial.n and not 2 <= self.trial.n <= MOST_GAMES:
            raise Refusal(f"A report plays from 2 to {MOST_GAMES:,} games at each number of players.")
        if self.rules:
            self.counts = self.counts or self.rules.blueprint.rules.player_counts
            for count in self.counts:
                check_steady(self.rules.machine(self.trial.tables, count))
        elif self.counts:
            raise Refusal(f"The bots of {game.title} seat their own players, so leave out the number.")
        elif not (catalog.part(game, "balance") or self.trial.is_playable):
            raise Refusal(f"{game.title} has no winner or score, so there is no balance to report on.")

    @cached_property
    def bots(self) -> dict[str, Any]:
        """Those of the tournament, each by its name. The first plays the games behind all other figures."""
        game = self.trial.game
        usual = ["learned", *game.own_bots()] if self.rules else list(bot_makers(game))
        if own := catalog.part(game, "balance"):
            usual.insert(0, own.USUAL_BOT)
        named = [*each_of(self.trial.bots or usual), *(["random"] if "random" in bot_makers(game) else [])]
        return {written([bot]): bot for bot in named}

    @property
    def bot(self) -> str:
        return next(iter(self.bots))

    def _arena(self, players: int, bots: Sequence[str]) -> Arena:
        trial, given = self.trial, [self.bots[name] for name in bots]
        if self.rules:
            made = make_bots(trial.game, trial.tables, players, given, self.report)
            return PlayoutArena(self.rules, trial.tables, players, made, trial.seed)
        simulator, own = replace(trial, bots=given).simulator(), catalog.part(trial.game, "balance")
        simulator.seated  # noqa: B018 - A wrong name is refused before any work.
        arena: Arena = (own.ARENA if own else MatchArena)(simulator)
        return arena

    def check_bots(self) -> None:
        """Refuse a wrong name before a minute goes into another bot."""
        for bot in self.bots.values():
            if isinstance(bot, str):
                find_bot(bot, bot_makers(self.trial.game))

    @cached_property
    def arenas(self) -> dict[int, Arena]:
        found = [self._arena(count, [self.bot]) for count in self.counts or [0]]
        return {len(arena.names): arena for arena in found}

    @cached_property
    def _seconds(self) -> dict[int, float]:
        return {players: arena.seconds() for players, arena in self.arenas.items()}

    @cached_property
    def n(self) -> int:
        # With no bot to teach, its minute goes into games.
        seconds = _GAMES_SECONDS * (1 if self.bot.startswith("learned") else 1.8)
        return self.trial.n or max(
            _FEWEST, min(_USUAL_MOST, _two_figures(seconds / sum(self._seconds.values())))
        )

    def _batches(self, work: Any, n: int, seconds: float, first: int = 0) -> list[Batch]:
        size = ceil(n / ceil(n * seconds / next(iter(self.arenas.values())).batch_seconds))
        return [(partial(work, first + at, min(size, n - at)), min(size, n - at)) for at in range(0, n, size)]

    def _run(self, doing: str, groups: Sequence[Sequence[Batch]]) -> list[list[Any]]:
        total, done = sum(count for group in groups for _, count in group), 0

        def progress(count: int) -> None:
            nonlocal done
            done += count
            self.report(f"{doing}: {done:,} of {total:,} games")

        progress(0)
        return in_batches(groups, self.trial.workers, progress)

    def sampled(self, only: str = "") -> dict[int, Sample]:
        """By number of players. With `only`, that one choice is forked."""
        groups = []
        for players, arena in self.arenas.items():
            seconds = self._seconds[players]
            pilot = arena.sample(
                0, max(1, min(self.n, _MOST_IN_A_PILOT, int(_PILOT_SECONDS / seconds))), {}, 0
            )
            least = min(_PLAYED_ON_AT_LEAST, 2 * _FORK_SECONDS / seconds) / len(self.arenas)
            played_on = max(_PLAYED_ON_A_GAME * self.n, min(least, _PLAYED_ON_AT_MOST * self.n))
            rates = _rates(pilot, self.n, played_on / _PLAYED_ON_A_TEST)
            # What the pilot never met is rare, or else one of very many.
            others = max(rates.values(), default=1)
            if only:
                rates = {
                    choice: min(1, len(rates) * rate / 2) * (fold(choice.text) == fold(only))
                    for choice, rate in rates.items()
                }
            work = partial(arena.sample, rates=rates, others=others)
            groups.append(self._batches(work, self.n, seconds * (1 + played_on / self.n / 2)))
        samples = {players: Sample() for players in self.arenas}
        for sample, batches in zip(samples.values(), self._run("Playing and forking", groups), strict=True):
            for batch in batches:
                sample.add(batch)
        return samples

    def standings(self, samples: Mapping[int, Sample]) -> dict[int, Standings]:
        game = self.trial.game
        return {
            players: Standings.of(game, (one.payoffs for one in sample.games))
            for players, sample in samples.items()
        }

    def effects(self, only: str) -> Effects:
        return Effects(samples := self.sampled(only), self.standings(samples))

    def tournament(self, players: int, *, as_rivals: bool) -> list[Bout]:
        """As rivals, each bot takes every seat in turn among each later one."""
        pairs = list(combinations(self.bots, 2)) if as_rivals else [(bot, "") for bot in self.bots]
        seats, groups = range(players if as_rivals else 1), []
        for bot, among in pairs:
            arenas = [self._arena(players, [bot if at == seat else among for at in seats]) for seat in seats]
            seconds = arenas[0].seconds() if self.rules else self._seconds[players]
            games = min(_MOST_IN_A_MATCH, self.n, max(_FEWEST, _TOURNAMENT_SECONDS / len(pairs) / seconds))
            each = ceil(_two_figures(games) / len(seats))
            groups += [
                self._batches(arena.results, each, seconds, seat * each) for seat, arena in enumerate(arenas)
            ]
        played = iter(self._run("The tournament", groups))
        return [
            Bout(bot, among, [(seat, result) for seat in seats for batch in next(played) for result in batch])
            for bot, among in pairs
        ]
