"""A game's measures under its tables, and how an edit to the tables moves them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from math import isfinite
from numbers import Rational, Real
from pathlib import Path
from typing import Any

from companion.analysis.bots import registry
from companion.analysis.estimates import (
    Estimate,
    Figure,
    change,
    figure_text,
    mean_of,
    number_text,
    share,
    value_of,
)
from companion.analysis.notebook import Report
from companion.analysis.simulator import Simulation
from companion.analysis.standings import SCORE, Standings
from companion.analysis.trial import Trial
from companion.core.dials import changed_dials, written
from companion.core.errors import Refusal
from companion.core.files import Folder, table_files
from companion.core.measures import Measure, Unmeasurable
from companion.core.names import find, fold
from companion.play import catalog
from companion.rules.packed_rules import PackedRules

Dials = Mapping[str, object]


def _value(trial: Trial) -> object:
    from companion.analysis.solve.solving import solve

    try:
        return solve(trial.game, trial.tables, players=len(trial.by_seat().seats)).value[0]
    except Refusal as refusal:
        raise Unmeasurable(str(refusal)) from None


def _first_seat_wins(trial: Trial) -> Estimate:
    results = [one.payoffs for one in trial.games()]
    if (standings := Standings.of(trial.game, results)).kind == SCORE:
        raise Unmeasurable("These games give a score and no winner. Ask for the measure “payoff”.")
    return mean_of([0 in standings.winners(result) for result in results])


_VALUE = Measure(_value, "The first seat’s payoff under best play")
_OF_ANY_GAME = {
    "first_seat_wins": Measure(
        _first_seat_wins, "The share of the bots’ games that the first seat wins, alone or with others"
    ),
    "payoff": Measure(
        lambda trial: mean_of([one.payoffs[0] for one in trial.games()]),
        "The first seat’s payoff in one of the bots’ games",
        listed=False,
    ),
    "moves": Measure(
        lambda trial: mean_of([one.moves for one in trial.games()]), "The moves in one of the bots’ games"
    ),
}


def _of_a_choice(figure: str, text: str, trial: Trial) -> Estimate:
    from companion.analysis.balance.study import Study

    counts = [len(trial.by_seat().seats)] if trial.players else []
    weighed = trial.once((Study, text), lambda: Study(trial, counts).effects(text).choices)
    if not (one := next((one for one in weighed if fold(one.choice.text) == fold(text)), None)):
        others = ", ".join(one.choice.text for one in weighed[:20])
        raise Unmeasurable(f"“{text}” was never open in these games. These were: {others}.")
    if figure == "taken":
        return share(one.taken, one.offered, None)
    if not one.edge:
        raise Unmeasurable(f"“{text}” was open in too few of these games.")
    return one.edge.estimate


_OF_A_CHOICE = {
    "edge": "What it adds to the mover’s chance of winning, or score, against another choice of its kind",
    "taken": "How often the bot takes it, where it can",
}


def offered(trial: Trial, names: Iterable[str] = ()) -> Mapping[str, Measure]:
    """With those of the `names` that are about a choice of the balance report, such as `edge:buy Swan`."""
    asked = {name: [part.strip() for part in name.split(":", 1)] for name in names if ":" in name}
    return dict(_declared(trial)) | {
        name: Measure(partial(_of_a_choice, figure, text), _OF_A_CHOICE[figure], listed=False)
        for name, (figure, text) in asked.items()
        if figure in _OF_A_CHOICE
    }


def _declared(trial: Trial) -> Mapping[str, Measure]:
    if module := catalog.part(trial.game, "measures"):
        found: Mapping[str, Measure] = module.measures(trial.tables)
        return found
    own = trial.game.own_measures()
    if not own and not trial.is_playable:
        raise Refusal(f"{trial.game.title} has no measures.")
    solved = {}
    if rules := trial.game.capability(PackedRules):
        # A game with hidden piles is seldom small enough, and to find that out takes many seconds.
        solved["value"] = replace(_VALUE, listed=not rules.blueprint.piled & rules.blueprint.secrets)
    return {**solved, **(_OF_ANY_GAME if trial.is_playable else {}), **own}


def playable(trial: Trial) -> list[str]:
    """The bots that a game's estimates can be played by."""
    return list(registry.bot_makers(trial.game)) if trial.is_playable else []


def _figure(value: object, name: str) -> Figure:
    if isinstance(value, Estimate):
        return replace(value, seed=None)  # Measures are written as decimals, with one note of the seed.
    if isinstance(value, Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    if isinstance(value, Real) and isfinite(value):
        return float(value)
    raise Refusal(f"The measure {name} must give a number, not {value!r:.60}.")


@dataclass(frozen=True, repr=False, eq=False)
class Measures(Report, Mapping[str, Fraction | float]):
    """Values by name. `figures` also has the interval of each estimate."""

    figures: Mapping[str, Figure]
    about: Mapping[str, str]
    notes: tuple[str, ...]

    def __getitem__(self, name: str) -> Fraction | float:
        return value_of(self.figures[name])

    def __iter__(self) -> Iterator[str]:
        return iter(self.figures)

    def __len__(self) -> int:
        return len(self.figures)

    @property
    def estimates(self) -> dict[str, Estimate]:
        return {name: figure for name, figure in self.figures.items() if isinstance(figure, Estimate)}

    def sections(self) -> list[tuple[list[str], list[list[str]]]]:
        rows = [[name, figure_text(figure), self.about[name]] for name, figure in self.figures.items()]
        return [(["Measure", "Value", "Meaning"], rows)]


def measured(trial: Trial, names: Sequence[str] | None = None, *, before_an_edit: bool = False) -> Measures:
    """Without `names`, all that can be had: a measure that is refused becomes a note."""
    known = offered(trial, names or ())
    figures, refused = {}, {}
    listed = [name for name, item in known.items() if item.listed]
    for name in [find(name, known, "measure") for name in names] if names else listed:
        try:
            figures[name] = _figure(known[name].of(trial), name)
        except Unmeasurable as refusal:
            if names and not before_an_edit:
                raise
            refused[name] = f"There is no {name} {'before the edit' if names else 'here'}. {refusal}"
    notes = list(refused.values())
    if trial.fingerprints:
        notes.append(f"The estimates use seed {trial.seed}.{_players(trial)}")
    return Measures(figures, {name: known[name].about for name in figures}, tuple(notes))


def _players(trial: Trial) -> str:
    if trial.bots is None and catalog.part(trial.game, "measures"):
        return ""
    bots = registry.written(trial.bots or "random")
    return f" Their games are played by {bots}, unless a measure names its own bots."


def measures(
    game: Any,
    names: Sequence[str] | None = None,
    *,
    tables: Folder | None = None,
    dials: Dials | None = None,
    **sampling: Any,
) -> Measures:
    """Named figures about a game, which is a name, a .py file or a `Rules` class.

    Estimates take `n`, `seed`, `bots`, `players` and `workers`, here and in `compare` and `tune`.

    >>> measures("gossip", ["severe_at_di_5"], dials={"severity.severe": 5})["severe_at_di_5"]
    Fraction(1, 6)
    """
    return measured(Trial.of(game, tables, dials, **sampling), [names] if isinstance(names, str) else names)


@dataclass(frozen=True, repr=False)
class Comparison(Report):
    """Two sets of tables, side by side."""

    #: Each dial that differs, with its two values.
    changed: Mapping[str, tuple[Any, Any]]
    before: Measures
    after: Measures
    #: Whether games were simulated, and every one went the same way under both.
    same_games: bool
    notes: tuple[str, ...]
    variant: Trial
    #: The measures that are known not to have moved.
    still: tuple[str, ...] = ()

    @property
    def measures(self) -> dict[str, tuple[Fraction | float | None, Fraction | float | None]]:
        """Both values of each measure, with None where a side lacks it."""
        return {name: (self.before.get(name), self.after.get(name)) for name in {**self.before, **self.after}}

    @property
    def changes(self) -> dict[str, Figure]:
        """How far each measure moved. If it is an estimate on either side, so is its change."""

        def moved(before: Figure, after: Figure) -> Figure:
            if isinstance(before, Estimate) and isinstance(after, Estimate):
                return change(before, after)
            sampled = [side.n for side in (before, after) if isinstance(side, Estimate)]
            by = value_of(after) - value_of(before)
            return Estimate(float(by), sampled[0]) if sampled else by

        later = self.after.figures
        return {name: moved(was, later[name]) for name, was in self.before.figures.items() if name in later}

    def save(self, folder: Folder) -> Path:
        """Write the second set of tables to a new folder, for `--tables`."""
        return self.variant.save(folder)

    def sections(self) -> list[tuple[list[str], list[list[str]]]]:
        def cell(side: Measures, name: str) -> str:
            if name not in side:
                return "none"
            return f"{'about ' if name in side.estimates else ''}{number_text(side[name])}"

        dials = [
            [key, *("none" if v is None else written(v) for v in pair)] for key, pair in self.changed.items()
        ]
        changes = self.changes
        moved = [
            [
                name,
                cell(self.before, name),
                cell(self.after, name),
                figure_text(changes[name]) if name in changes else "",
            ]
            for name in self.measures
            if name not in self.still
        ]
        return [(["Dial", "Before", "After"], dials), (["Measure", "Before", "After", "Change"], moved)]


def compared(first: Trial, second: Trial, names: Sequence[str] | None = None) -> Comparison:
    changed = changed_dials(first.files, second.files)
    # An edit may be just what gives a measure a value, as when it brings a card within reach.
    before = measured(first, names, before_an_edit=first.files != second.files)
    after = measured(second, names) if first.files != second.files else before
    prints = second.fingerprints if first.files != second.files else first.fingerprints
    same_games = bool(first.fingerprints) and first.fingerprints == prints
    equal = [name for name in before if name in after and before[name] == after[name]]
    # Estimates from different games may be equal by chance.
    still = [name for name in equal if same_games or after is before or name not in before.estimates]
    notes = []
    if not changed:
        notes.append("No dial differs between the two sets of tables.")
    elif same_games:
        games = sum(map(len, prints.values()))
        notes.append(
            f"The edit changed no simulated game: all {games:,} went just as before. "
            "It may still matter to a player who does what these bots never do."
        )
    if len(still) == len({**before, **after}):
        notes.append("No measure moved.")
    elif still:
        notes.append(f"{len(still)} of the {len(before)} measures did not move.")
    notes += dict.fromkeys([*before.notes, *after.notes])
    return Comparison(changed, before, after, same_games, tuple(notes), second, tuple(still))


def compare(
    game: Any,
    before: Folder | None = None,
    after: Folder | None = None,
    *,
    dials: Dials | None = None,
    both: Dials | None = None,
    names: Sequence[str] | None = None,
    **sampling: Any,
) -> Comparison:
    """How measures move from one folder of tables to another. Simulated games meet the same luck in both.

    `before` defaults to the standard tables, and `after` to `before`. The dials in `both` are set on each
    side, and then `dials` on the second.

    >>> compare("gossip", dials={"severity.severe": 5}, names=["severe_at_di_5"]).measures
    {'severe_at_di_5': (Fraction(5, 18), Fraction(1, 6))}
    """
    first = second = Trial.of(game, before, both, **sampling)
    if after is not None:
        second = replace(first, files=table_files(first.game, after)).under(both or {})
    second = second.under(dials or {})
    second.tables  # noqa: B018 - Bad tables are refused before any work.
    return compared(first, second, names)


def simulate(
    game: Any,
    bots: registry.Bots | None = None,
    n: int | None = None,
    *,
    tables: Folder | None = None,
    dials: Dials | None = None,
    **sampling: Any,
) -> Simulation:
    """Play `n` games. Seats take the bots in order: each is a name or a function `(view, moves, luck)`.

    >>> simulate("reign", "idle", n=20)
    idle: 0 of 20 reigns won, about 0% (estimate: 95% interval 0% to 16.1%, n=20, seed 0)
    """
    trial = Trial.of(game, tables, dials, bots=bots, n=n, **sampling)
    return trial.simulator().simulation(trial.workers, trial.progress)
