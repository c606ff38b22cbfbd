"""Sliders for the main constants, and what they do to each policy's reigns."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial

import htpy as h

from companion.analysis.estimates import with_interval
from companion.core.errors import Refusal
from companion.core.numbers import decimal_text, percent, signed
from companion.games import reign
from companion.games.reign import simulate
from companion.games.reign.model.tables import Tables
from companion.games.reign.odds import supply
from companion.games.reign.policies import PIOUS
from companion.games.reign.simulate import lab
from companion.widgets.kit import charts, controls, parts
from companion.widgets.kit.background import BackgroundTask, Progress
from companion.widgets.seat.panel import OddsPanel

REIGNS = 2000
_MOOD_STEP = 5


def _survey(
    tables: Tables, policies: list[str], played: dict[str, simulate.Reigns], report: Progress
) -> supply.Plan:
    for policy in policies:
        if policy not in played:
            played[policy] = simulate.play(policy, REIGNS, tables=tables)
        report(policy)
    return supply.cheapest_plan(tables)


def _rank(tables: Tables, policy: str, ranking: list[lab.Sensitivity], report: Progress) -> None:
    for constant in lab.DIALS:
        ranking += lab.sensitivity(tables, policy, REIGNS, constants=(constant,), workers=1)
        report(constant)


class Dashboard(OddsPanel):
    """The chosen policy is played at once. Slower answers are worked out in the background."""

    def __init__(self, tables: Tables) -> None:
        super().__init__(tables)
        # Edited tables may lack the one supplier that `pious` buys from.
        self._playable = [name for name in simulate.POLICIES if name != "pious" or PIOUS in tables.suppliers]
        self._policy = "expert"
        self._unchanged: dict[str, simulate.Reigns] = {}
        #: Set by a frame that has an editor of dials, to take the sliders' values.
        self.keep_dials: Callable[[dict[str, Fraction]], object] | None = None
        #: Plays the other policies, and ends with the cheapest plan.
        self._survey: BackgroundTask[supply.Plan] | None = None
        #: Fills `_ranking`, once that has been asked for.
        self._ranker: BackgroundTask[None] | None = None
        self._ranking: list[lab.Sensitivity] = []
        self._retune({})

    def _retune(self, changes: dict[str, Fraction]) -> None:
        self._tuned: Tables = self.tables.tuned(changes)
        self._changes = changes
        self._played = {} if changes else self._unchanged
        if self._survey:
            self._survey.stop()
        self._survey, self._rested = None, False
        self._follow(self._policy)

    def slid_dials(self) -> dict[str, Fraction]:
        """The dials for which the odds use a slider's value, and not the tables'."""
        return self._changes

    def _slide(self, constant: str, steps: int) -> None:
        changes = self._changes | {constant: steps * lab.DIALS[constant].step}
        self._retune({key: value for key, value in changes.items() if value != self.tables.constant(key)})

    def _follow(self, policy: str) -> None:
        if self._ranker:
            self._ranker.stop()
        self._policy, self._ranker = policy, None

    def _reigns(self, policy: str, tuned: bool = True) -> simulate.Reigns:
        played = self._played if tuned else self._unchanged
        if policy not in played:
            played[policy] = simulate.play(policy, REIGNS, tables=self._tuned if tuned else self.tables)
        return played[policy]

    def tick(self) -> bool:
        # Sitting out a tick lets a slider that is still moving be answered first.
        rested, self._rested = self._rested, True
        if rested and not self._survey:
            self._survey = BackgroundTask(partial(_survey, self._tuned, self._playable, self._played))
        return any(task.tick() for task in (self._survey, self._ranker) if task)

    def _rank(self) -> None:
        self._ranking = []
        self._ranker = BackgroundTask(partial(_rank, self._tuned, self._policy, self._ranking))

    def render(self) -> h.Node:
        try:
            results: h.Node = [self._headline(), parts.grid(self._policies(), self._survival(), width=380)]
        except Refusal as error:
            results = parts.notice(str(error), "bad")
        answers = parts.stack(results, parts.grid(self._economy(), self._sensitivity(), width=380))
        return h.div(".reign-lab")[self._sliders(), answers]

    def _sliders(self) -> h.Node:
        sliders = []
        for constant, dial in lab.DIALS.items():
            value, written = self._tuned.constant(constant), self.tables.constant(constant)
            low, high = min(dial.low, written), max(dial.high, written)
            shown = decimal_text(value, 3) + (
                f" (was {decimal_text(written, 3)})" if value != written else ""
            )
            at, first, last = (round(number / dial.step) for number in (value, low, high))
            label = lab.dial_label(self.tables, constant)
            sliders.append(
                controls.slider(constant, label, at, first, last, partial(self._slide, constant), shown=shown)
            )
        edits, keep = self._changes, self.keep_dials
        keeping = keep and controls.button("Keep as edited dials", partial(keep, edits))
        return parts.card(
            "Constants",
            sliders,
            [h.small["Sliders change no file."], parts.row(keeping)] if edits else None,
            aside=controls.button("Reset", partial(self._retune, {}) if edits else None),
        )

    def _headline(self) -> h.Node:
        reigns = self._reigns(self._policy)
        low, high = map(percent, reigns.win_rate.interval)
        stats = [
            parts.stat("Games won", percent(reigns.win_rate.rate), f"95% interval {low} to {high}", "accent")
        ]
        if self._changes:
            pair = lab.BeforeAndAfter(self._reigns(self._policy, tuned=False), reigns)
            change, low, high = (
                f"{100 * share:+.1f}".replace("-", "−") for share in (pair.change, *pair.interval)
            )
            stats += [
                parts.stat("As the tables stand", percent(pair.before.win_rate.rate), "On the same cards"),
                parts.stat("Change", f"{change} points", f"95% interval {low} to {high}"),
            ]
        deaths = [(cause, share.rate, percent(share.rate)) for cause, share in reigns.deaths.items()]
        policies = {name: name.capitalize() for name in self._playable}
        return parts.card(
            "Who wins",
            h.div(".fields")[
                controls.select("policy", "Policy", policies, self._policy, on_change=self._follow)
            ],
            parts.grid(stats, width=170),
            bool(deaths) and [h.h3["The final blow, as a share of all games"], charts.bars(deaths)],
            h.small[f"Estimates from {REIGNS:,} games with seed 0, without the tutorial."],
            aside=parts.house(),
        )

    def _policies(self) -> h.Node:
        def row(policy: str) -> tuple[str, float, str]:
            if policy not in self._played:
                return policy.capitalize(), 0, "playing…"
            rate = self._played[policy].win_rate
            return policy.capitalize(), rate.rate, with_interval(rate)

        return parts.card("Every policy", charts.bars([row(policy) for policy in self._playable], 1))

    def _survival(self) -> h.Node:
        series = {
            policy.capitalize(): list(enumerate(self._reigns(policy).survival))
            for policy in self._playable
            if policy in self._played
        }
        drawn = charts.lines(
            "Survival by beat", series, x_label="beat", y_range=(0, 1), y_text="{:.0%}".format
        )
        return parts.card("Still in favour", drawn)

    def _economy(self) -> h.Node:
        tables, survey = self._tuned, self._survey
        moods = [
            parts.stat(
                f"{tables.label('prestige')} {signed(step)}", signed(reign.mood(step, tables=tables)), "mood"
            )
            for step in (_MOOD_STEP, -_MOOD_STEP)
        ]
        costs: h.Node = parts.muted(str(survey.error) if survey and survey.error else "Solving…")
        if survey and (plan := survey.result):
            bought = ", ".join(
                f"{count} × {tables.supplier_names[key]}" for key, count in plan.purchases.items()
            )
            least = parts.stat("Cheapest clean supply", plan.cost, "a lower bound")
            costs = [
                parts.grid(least, parts.stat("Cards must bring", plan.income), width=130),
                h.small[bought],
            ]
        return parts.card("Exact figures", parts.grid(moods, width=130), costs)

    def _sensitivity(self) -> h.Node:
        title = "Which constant matters most"
        if not self._ranker:
            return parts.card(title, parts.row(controls.button("Find out", self._rank)))
        if self._ranker.error:
            return parts.card(title, parts.notice(str(self._ranker.error), "bad"))
        rows = [
            (lab.dial_label(self.tables, row.constant), row.swing, f"{100 * row.swing:.1f}")
            for row in sorted(self._ranking, key=lambda row: -row.swing)
        ]
        left = len(lab.DIALS) - len(rows)
        note = "Estimated points of win rate from a tenth less to a tenth more (at least 1, if whole)."
        return parts.card(title, charts.bars(rows), h.small[f"{left} to go…" if left else note])
