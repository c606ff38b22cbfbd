"""Clear rates, estimated by playing whole runs under the real rules."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from companion.analysis.driver import fingerprint
from companion.analysis.estimates import Estimate
from companion.analysis.simulator import Progress, Simulation, Simulator
from companion.core.chance import SeededChance
from companion.core.commands import Command
from companion.core.game import View
from companion.games.silvereye import policies
from companion.games.silvereye.game import GAME, SALTS, begin
from companion.games.silvereye.model.state import State
from companion.games.silvereye.rules import effects, views
from companion.play.match import Match

__all__ = ["run"]

#: Plays the same runs under every policy, and reports on the first in full.
COMPARE = "compare"
BOTS = policies.BOTS
_BY_POLICY = "Runs won, by policy"
_ENDINGS = {
    "normal": "Won, normal route",
    "original": "Won, Original route",
    "collapse": "Collapsed",
    "shortfall": "Fell short of a target",
}


class RunSummary(NamedTuple):
    authority: str
    ending: str
    cleared: int
    #: The kinds of constraint in each round that was begun.
    constraints: tuple[tuple[str, ...], ...]
    deck_growth: int
    fingerprint: int


class _Quick(Match):
    """Spares the built-in policies a view, which costs more than a move. They read only a `Run`'s fields."""

    def view(self, seat: str) -> View:
        return {"run": self.state, "face_down": len(self.state.face_down)}

    def check(self, command: Command) -> None:
        """Applying a command plans it afresh, and refuses it before anything changes."""


class Runs(Simulator[list[RunSummary]]):
    """With `stepwise`, the state is stored and reloaded at every step, and the policy gets only a view."""

    game, usual_games, batch_size = GAME, 400, 20

    def policies(self) -> list[str]:
        return [*BOTS, COMPARE]

    def begin(self, number: int) -> Match:
        """Runs take the Authorities in turn, and get the same cards under any policy."""
        tables, chance = self.tables, SeededChance(self.seed)
        salt = chance.roll(f"Run {number}", 1, SALTS).total
        authority = list(tables.authorities)[number % len(tables.authorities)]
        state = State(players=["Player"], authority=authority, salt=salt)
        begin(tables, state, chance)
        return (Match if self.stepwise else _Quick)(GAME, tables, state, chance)

    def summary(self, match: Match) -> RunSummary:
        state: State = match.state
        kinds = tuple(tuple(item.kind for item in items) for items in state.schedule[: state.round])
        cleared = state.round - 1 if views.status(state) == "lost" else state.round
        growth = effects.deck_growth(self.tables, state)
        return RunSummary(state.authority, state.ending or "", cleared, kinds, growth, fingerprint(match))

    def simulation(self, workers: int = -1, progress: Progress | None = None) -> Simulation:
        if self.policy != COMPARE:
            return super().simulation(workers, progress)
        first, *others = (Runs(self.tables, name, self.n, self.seed, self.stepwise) for name in BOTS)
        lead = first.simulation(workers, progress)
        won = {first.policy: lead.estimate} | {one.policy: one.simulation(workers).estimate for one in others}
        return replace(lead, policy=COMPARE, breakdowns={**lead.breakdowns, _BY_POLICY: won})

    def report(self, runs: list[RunSummary]) -> Simulation:
        tables, lead = self.tables, self.policy
        last, top = tables.rounds, tables.rules.multipliers.deck_growth[-1]

        def rates(rows: Iterable[tuple[str, list[bool]]]) -> dict[str, Estimate]:
            return {label: self.share(tries) for label, tries in rows if tries}

        won = self.share(one.cleared == last for one in runs)
        by_authority = [
            (row.name, [one for one in runs if one.authority == row.id])
            for row in tables.authorities.values()
        ]
        rounds = [(kinds, at < one.cleared) for one in runs for at, kinds in enumerate(one.constraints)]
        breakdowns = {
            _BY_POLICY: {lead: won},
            "Runs that clear each round": rates(
                (f"Round {round}", [one.cleared >= round for one in runs]) for round in range(1, last + 1)
            ),
            "Runs won, by Authority": rates(
                (name, [one.cleared == last for one in its]) for name, its in by_authority
            ),
            f"Runs that reach ×{top}, by Authority": rates(
                (name, [one.deck_growth == top for one in its]) for name, its in by_authority
            ),
            "Rounds cleared, by constraint": rates(
                (row.name, [cleared for kinds, cleared in rounds if row.id in kinds])
                for row in tables.constraints.values()
            ),
            "Endings": rates((label, [one.ending == key for one in runs]) for key, label in _ENDINGS.items()),
        }
        notes = (
            "Every figure is an estimate, and rests on house values.",
            f"The breakdowns are of the {lead} policy. Runs take the Authorities in turn.",
            "Rounds of one run are not independent, so the intervals by constraint are approximate.",
        )
        return Simulation(lead, won, "runs won", breakdowns, notes)


SIMULATOR, run = Runs, Runs.run
