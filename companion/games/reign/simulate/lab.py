"""Designers' experiments. Every comparison plays the same reigns, with the same cards, on both sides."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from companion.analysis.estimates import change, mean_of
from companion.core.errors import TableError
from companion.core.files import Folder, resolve_tables
from companion.games.reign.game import GAME
from companion.games.reign.model.tables import Tables
from companion.games.reign.policies import POLICIES
from companion.games.reign.simulate import AnyPolicy, Reigns, sweep

__all__ = ["by_policy", "compare", "dial_label", "sensitivity"]

AnyTables = Tables | Folder | None


@dataclass(frozen=True)
class Dial:
    """A main constant, with the range and step of its slider. A label may name a meter in braces."""

    label: str
    low: int
    high: int
    step: Fraction = Fraction(1)


DIALS = {
    "start.meters.trust": Dial("Starting {trust}", 10, 100),
    "start.meters.treasury": Dial("Starting {treasury}", 0, 300, Fraction(5)),
    "clock.beats": Dial("Beats in a game", 20, 160),
    "clock.card_every": Dial("Beats between cards", 4, 30),
    "erosion.flat": Dial("Erosion on every card", 0, 8),
    "erosion.per_danger": Dial("Erosion for each meter in danger", 0, 10),
    "temperament.prestige": Dial("Mood for each point of {prestige}", 0, 2, Fraction(1, 20)),
    "temperament.sting": Dial("Sting of losing {prestige}", 0, 2, Fraction(1, 20)),
    "needs.decay.provisions": Dial("{provisions} decay", 0, 8, Fraction(1, 10)),
    "needs.decay.security": Dial("{security} decay", 0, 8, Fraction(1, 10)),
    "needs.decay.splendour": Dial("{splendour} decay", 0, 8, Fraction(1, 10)),
    "control.line": Dial("{control} line", 55, 100),
    "control.ebb": Dial("{control}: ebb on each beat", 0, 1, Fraction(1, 20)),
}


def dial_label(tables: Tables, constant: str) -> str:
    """What people call a tuning constant.

    >>> from companion.games.reign import load_tables
    >>> dial_label(load_tables(), "erosion.flat")
    'Erosion on every card'
    """
    words = {**tables.labels.names.meters, "control": tables.labels.words.control}
    return DIALS[constant].label.format_map(words) if constant in DIALS else constant


@dataclass(frozen=True, repr=False)
class BeforeAndAfter:
    before: Reigns
    after: Reigns

    @property
    def change(self) -> float:
        return self.after.win_rate.rate - self.before.win_rate.rate

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% interval of the change, from the reigns taken in pairs."""
        return change(mean_of(self.before.won), mean_of(self.after.won)).interval

    def __repr__(self) -> str:
        change, low, high = (f"{100 * share:+.1f}" for share in (self.change, *self.interval))
        return f"{change} points (estimate: 95% interval {low} to {high})"


def by_policy(
    tables: AnyTables = None,
    policies: Mapping[str, AnyPolicy] = POLICIES,
    n: int = 10_000,
    seed: int = 0,
    *,
    workers: int = -1,
) -> dict[str, Reigns]:
    """The same `n` reigns under each policy.

    >>> played = by_policy(n=20, workers=1)
    >>> {name: int(reigns.won.sum()) for name, reigns in played.items()}
    {'steward': 13, 'expert': 18, 'freeloader': 2, 'pious': 0, 'random': 1, 'idle': 0}
    """
    loaded = resolve_tables(GAME, tables)
    played = sweep([(loaded, policy) for policy in policies.values()], n, seed, workers=workers)
    return dict(zip(policies, played, strict=True))


def compare(
    before: AnyTables,
    after: AnyTables,
    policy: AnyPolicy = "steward",
    n: int = 10_000,
    seed: int = 0,
    *,
    workers: int = -1,
) -> BeforeAndAfter:
    """How an edit to the tables moves the win rate, over the same `n` reigns.

    >>> from companion.games.reign import load_tables
    >>> tables = load_tables()
    >>> compare(tables, tables.tuned({"erosion.flat": 3}), n=50, workers=1)
    -46.0 points (estimate: 95% interval -58.2 to -30.2)
    """
    trials = [(resolve_tables(GAME, tables), policy) for tables in (before, after)]
    return BeforeAndAfter(*sweep(trials, n, seed, workers=workers))


@dataclass(frozen=True)
class Sensitivity:
    constant: str
    #: The comparison with the unchanged tables at each value tried.
    trials: dict[Fraction, BeforeAndAfter]

    @property
    def swing(self) -> float:
        changes = [0.0, *(trial.change for trial in self.trials.values())]
        return max(changes) - min(changes)


def _nudges(tables: Tables, constant: str, share: Fraction) -> dict[Fraction, Tables]:
    value = tables.constant(constant)
    grain = Fraction(1) if isinstance(value, int) else Fraction(1, 1000)
    step = max(1, round(abs(value) * share / grain)) * grain
    nudged = {}
    for moved in (value - step, value + step):
        try:
            nudged[moved] = tables.tuned({constant: moved})
        except TableError:  # The constant is at the end of its range.
            continue
    return nudged


def sensitivity(
    tables: AnyTables = None,
    policy: AnyPolicy = "steward",
    n: int = 5_000,
    seed: int = 0,
    *,
    constants: tuple[str, ...] = tuple(DIALS),
    share: Fraction = Fraction(1, 10),
    workers: int = -1,
) -> list[Sensitivity]:
    """Move each constant down and up by a share of itself (a whole one by at least 1), widest swing first.

    >>> [row] = sensitivity(n=50, constants=("erosion.flat",), workers=1)
    >>> row.constant, round(row.swing, 2)
    ('erosion.flat', 0.7)
    """
    loaded = resolve_tables(GAME, tables)
    nudges = {constant: _nudges(loaded, constant, share) for constant in constants}
    variants = [loaded, *(variant for nudged in nudges.values() for variant in nudged.values())]
    played = iter(sweep([(variant, policy) for variant in variants], n, seed, workers=workers))
    base = next(played)
    found = [
        Sensitivity(constant, {value: BeforeAndAfter(base, next(played)) for value in nudged})
        for constant, nudged in nudges.items()
    ]
    return sorted(found, key=lambda row: -row.swing)
