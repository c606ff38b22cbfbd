"""A finished balance report: its figures, as data frames and as JSON."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from companion.analysis.balance.arena import Sample
from companion.analysis.balance.effects import Effects, Mean
from companion.analysis.balance.figures import Figures, rate
from companion.analysis.balance.findings import Finding, Judge
from companion.analysis.balance.playtests import ENOUGH, Playtests
from companion.analysis.balance.study import Bout, Study
from companion.analysis.estimates import UNBOUNDED, Estimate, mean_of
from companion.analysis.standings import RIVALS, TEAMS, Standings
from companion.core.dials import dials
from companion.play import catalog

if TYPE_CHECKING:
    from pandas import DataFrame


def _json(estimate: Estimate | Mean | None, name: str, interval: str = "interval") -> dict[str, Any]:
    found = estimate.estimate if isinstance(estimate, Mean) else estimate
    is_bounded = found and found.interval != UNBOUNDED
    return {name: found and found.value, interval: found.interval if found and is_bounded else None}


@dataclass(repr=False, eq=False)
class Balance:
    title: str
    #: The bot that played all games but the tournament's.
    bot: str
    seed: int
    unit: str
    samples: Mapping[int, Sample]
    figures: Mapping[int, Figures]
    effects: Effects
    bouts: Sequence[Bout]
    findings: Sequence[Finding]
    playtests: Playtests | None
    #: The words after `companion compare` that name this game, its tables and its bot.
    command: Sequence[str]

    @classmethod
    def of(cls, study: Study, command: Sequence[str] = (), playtests: Playtests | None = None) -> Self:
        trial, game = study.trial, study.trial.game
        study.check_bots()
        standings = study.standings(samples := study.sampled())
        figures = {
            players: Figures(
                samples[players].games, one, study.arenas[players].sides(one) if one.kind == TEAMS else {}
            )
            for players, one in standings.items()
        }
        fewest, effects = min(figures), Effects(samples, standings)
        by_seat = standings[fewest].kind in (RIVALS, TEAMS) and not catalog.part(game, "simulate")
        bouts = study.tournament(fewest, as_rivals=by_seat)
        rules = study.rules.blueprint.moves if study.rules else {}
        moves = tuple(name for name, rule in rules.items() if rule.is_listed)
        findings = Judge(figures, effects, study.bot, trial.tables, dials(trial.files), moves).findings()
        title, unit = game.title_under(trial.tables), study.arenas[fewest].unit
        command = [*command, "--bots", study.bot]
        return cls(
            title, study.bot, trial.seed, unit, samples, figures, effects, bouts, findings, playtests, command
        )

    def skill(self, bout: Bout) -> Estimate:
        """What the bot of a bout gets, of what seats play for."""
        figures = self.figures[min(self.figures)]
        if not bout.among:
            return figures.headline([result for _, result in bout.results])[1]
        merits = [figures.standings.merit(result)[seat] for seat, result in bout.results]
        return mean_of(merits) if figures.standings.is_by_payoff else rate(merits)

    @cached_property
    def people(self) -> dict[int, Figures]:
        """The playtests, by number of players. Who won is read as in the bots' games, where there are any."""
        found = {}
        for players, sample in sorted(self.playtests.samples.items()) if self.playtests else ():
            if bots := self.figures.get(players):
                found[players] = Figures(sample.games, bots.standings, bots.sides)
            else:
                kind = self.figures[min(self.figures)].standings.kind
                found[players] = Figures(
                    sample.games, Standings(RIVALS if kind == TEAMS else kind, players), {}
                )
        return found

    @cached_property
    def games(self) -> "DataFrame":
        """A row for each of the bots' games. Seats count from 0."""
        from pandas import DataFrame

        return DataFrame(
            {"players": players, "game": number, "length": one.length}
            | {f"payoff_{seat}": payoff for seat, payoff in enumerate(one.payoffs)}
            | {f"wins_{seat}": share for seat, share in enumerate(wins)}
            for players, figures in self.figures.items()
            for number, (one, wins) in enumerate(zip(figures.games, figures.wins, strict=True))
        )

    @cached_property
    def moves(self) -> "DataFrame":
        """A row for each move of those games."""
        from pandas import DataFrame

        rows = (
            (players, number, step, seat, move)
            for players, sample in self.samples.items()
            for number, one in enumerate(sample.games)
            for step, (seat, move) in enumerate(zip(one.seats, one.moves, strict=True))
        )
        return DataFrame(rows, columns=["players", "game", "step", "seat", "move"])

    @cached_property
    def choices(self) -> "DataFrame":
        """A row for each card and move, as in the JSON."""
        from pandas import DataFrame

        return DataFrame(self._choices())

    def _choices(self) -> list[dict[str, Any]]:
        return [
            {"move": one.choice.text, "offered": one.offered, "taken": one.taken}
            | _json(one.effect, "effect")
            | _json(one.edge, "edge", "edge_interval")
            for one in self.effects.choices
        ]

    def _finding(self, finding: Finding) -> dict[str, Any]:
        found = {"kind": finding.kind, "about": finding.about, "text": finding.text} | _json(
            finding.size, "size"
        )
        return found | {
            "cure": finding.cure
            and dict(zip(("compare", "tune"), finding.cure.commands(self.command), strict=True))
        }

    def json(self) -> dict[str, Any]:
        def by_players(figures: Mapping[int, Figures]) -> dict[str, Any]:
            shapes = {
                str(players): {"n": len(one.games), "kind": one.standings.kind}
                | {"headline": {"measure": one.headline()[0]} | _json(one.headline()[1], "value")}
                | {"length": _json(one.length, "mean"), "ties": _json(one.ties, "share")}
                | {"half_time_leader": one.half_time and _json(one.half_time.leader_wins, "wins")}
                for players, one in figures.items()
            }
            seats = {
                str(players): [_json(seat, "wins") for seat in one.seats] for players, one in figures.items()
            }
            return {"seats": seats, "games": shapes}

        tournament = [
            {"bot": bout.bot, "among": bout.among or None, "n": len(bout.results)}
            | _json(self.skill(bout), "gets")
            for bout in self.bouts
        ]
        found = {
            "game": self.title,
            "bot": self.bot,
            "seed": self.seed,
            "findings": list(map(self._finding, self.findings)),
        }
        found |= by_players(self.figures) | {"tournament": tournament, "choices": self._choices()}
        if self.playtests:
            too_few = not any(len(one.games) >= ENOUGH for one in self.people.values())
            found["playtests"] = by_players(self.people) | {"too_few": too_few, "notes": self.playtests.notes}
        return found
