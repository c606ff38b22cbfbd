"""A game's measures under its tables, and how an edit to the tables moves them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any

from companion.analysis.bots.registry import SHARED, bot_makers
from companion.analysis.estimates import Estimate, Simulation
from companion.analysis.figures import Figure, change, figure_of, mean_of, number_text
from companion.analysis.notebook import Report
from companion.analysis.trial import DEFAULT_GAMES, Bots, Finished, Trial, winners
from companion.core.dials import changed_dials, written
from companion.core.errors import Refusal
from companion.core.files import Folder, table_files
from companion.core.game import Game
from companion.core.measures import Measure, Unmeasurable
from companion.core.names import find, fold
from companion.core.words import counted
from companion.play import catalog
from companion.rules.game import OneFileGame

Dials = Mapping[str, object]


def _value(trial: Trial) -> object:
    from companion.analysis.solve.solving import solve

    try:
        return solve(trial.game, trial.tables, players=len(trial.seats)).value[0]
    except Refusal as refusal:
        raise Unmeasurable(str(refusal)) from None


def _first_seat_wins(trial: Trial) -> Figure:
    if (won := winners(trial.games())) is None:
        raise Unmeasurable("These games give a score and no winner. Ask for the measure “payoff”.")
    return mean_of([0 in seats for seats in won])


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


def offered(trial: Trial) -> Mapping[str, Measure]:
    if module := catalog.part(trial.game, "measures"):
        found: Mapping[str, Measure] = module.measures(trial.tables)
        return found
    own: Mapping[str, Measure] = getattr(trial.game, "own_measures", dict)()
    if not own and not _plays_itself(trial):
        raise Refusal(f"{trial.game.title} has no measures.")
    solved = {"value": _VALUE} if isinstance(trial.game, OneFileGame) else {}
    return {**solved, **(_OF_ANY_GAME if _plays_itself(trial) else {}), **own}


def playable(trial: Trial) -> list[str]:
    """The bots that a game's estimates can be played by."""
    if module := catalog.part(trial.game, "policies"):
        return list(module.POLICIES)
    return list(bot_makers(trial.game)) if _plays_itself(trial) else []


def _plays_itself(trial: Trial) -> bool:
    """Whether the game's class has a `result` of its own, and not just the protocol's default."""
    return getattr(type(trial.game), "result", Game.result) is not Game.result


@dataclass(frozen=True, repr=False, eq=False)
class Measures(Report, Mapping[str, Fraction | float]):
    """Values by name. `figures` also has the interval of each estimate."""

    figures: Mapping[str, Figure]
    about: Mapping[str, str]
    notes: tuple[str, ...]

    def __getitem__(self, name: str) -> Fraction | float:
        return self.figures[name].value

    def __iter__(self) -> Iterator[str]:
        return iter(self.figures)

    def __len__(self) -> int:
        return len(self.figures)

    def sections(self) -> list[tuple[list[str], list[list[str]]]]:
        rows = [[name, repr(figure), self.about[name]] for name, figure in self.figures.items()]
        return [(["Measure", "Value", "Meaning"], rows)]


def measured(trial: Trial, names: Sequence[str] | None = None) -> Measures:
    """Without `names`, all that can be had: a measure that is refused becomes a note."""
    known = offered(trial)
    figures, refused = {}, {}
    listed = [name for name, item in known.items() if item.listed]
    for name in [find(name, known, "measure") for name in names] if names else listed:
        try:
            figures[name] = figure_of(known[name].of(trial), name)
        except Unmeasurable as refusal:
            if names:
                raise
            refused[name] = f"There is no {name} here. {refusal}"
    notes = list(refused.values())
    if trial.played:
        notes.append(f"The estimates use seed {trial.seed}.{_players(trial)}")
    return Measures(figures, {name: known[name].about for name in figures}, tuple(notes))


def _players(trial: Trial) -> str:
    if trial.bots is None and catalog.part(trial.game, "measures"):
        return ""
    return f" Their games are played by {_names(trial.bots)}, unless a measure names its own bots."


def _names(bots: Bots | None) -> str:
    if bots is None or isinstance(bots, str):
        return bots or "random"
    return ",".join(bot if isinstance(bot, str) else getattr(bot, "__name__", "a bot") for bot in bots)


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
        pairs = ((name, self.after.figures.get(name)) for name in self.before)
        return {name: change(self.before.figures[name], after) for name, after in pairs if after}

    def save(self, folder: Folder) -> Path:
        """Write the second set of tables to a new folder, for `--tables`."""
        return self.variant.save(folder)

    def sections(self) -> list[tuple[list[str], list[list[str]]]]:
        def cell(side: Measures, name: str) -> str:
            if name not in side:
                return "none"
            return f"{'about ' if side.figures[name].n else ''}{number_text(side[name])}"

        dials = [
            [key, *("none" if v is None else written(v) for v in pair)] for key, pair in self.changed.items()
        ]
        changes = self.changes
        moved = [
            [
                name,
                cell(self.before, name),
                cell(self.after, name),
                repr(changes[name]) if name in changes else "",
            ]
            for name in self.measures
            if name not in self.still
        ]
        return [(["Dial", "Before", "After"], dials), (["Measure", "Before", "After", "Change"], moved)]


def compared(first: Trial, second: Trial, names: Sequence[str] | None = None) -> Comparison:
    changed = changed_dials(first.files, second.files)
    before = measured(first, names)
    after = measured(second, names) if first.files != second.files else before
    prints = second.played if first.files != second.files else first.played
    same_games = bool(first.played) and first.played == prints
    equal = [name for name in before if name in after and before[name] == after[name]]
    # Estimates from different games may be equal by chance.
    still = [name for name in equal if same_games or after is before or not before.figures[name].n]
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
    names: Sequence[str] | None = None,
    **sampling: Any,
) -> Comparison:
    """How measures move from one folder of tables to another. Simulated games meet the same luck in both.

    `before` defaults to the standard tables, and `after` to `before`. `dials` are set on the second side.

    >>> compare("gossip", dials={"severity.severe": 5}, names=["severe_at_di_5"]).measures
    {'severe_at_di_5': (Fraction(5, 18), Fraction(1, 6))}
    """
    first = Trial.of(game, before, **sampling)
    second = first if after is None else replace(first, files=table_files(first.game, after))
    second = second.under(dials or {})
    second.tables  # noqa: B018 - Bad tables are refused before any work.
    return compared(first, second, names)


def games_due(trial: Trial) -> int:
    return trial.n or getattr(catalog.part(trial.game, "simulate"), "DEFAULT_GAMES", DEFAULT_GAMES)


def simulated(trial: Trial, stepwise: bool = False) -> Simulation:
    """By the game's own simulator if it has one for this policy, and else by the shared driver."""
    if not trial.has_functions and (module := catalog.part(trial.game, "simulate")):
        policy = trial.policy(next(iter(module.POLICIES)))
        shared = _plays_itself(trial) and fold(policy) in SHARED.keys() - set(module.POLICIES)
        if not shared:
            if trial.players:
                raise Refusal(f"The policies of {trial.game.title} seat their own players.")
            policy = find(policy, module.POLICIES, "policy")
            own: Simulation = module.run(
                trial.tables, policy, games_due(trial), trial.seed, stepwise=stepwise, progress=trial.progress
            )
            return own
    if not _plays_itself(trial):
        others = ", ".join(catalog.having("simulate"))
        raise Refusal(f"{trial.game.name} has no “simulate”. These games have: {others}.")
    return _summary(trial, replace(trial, n=games_due(trial)).games(stepwise=stepwise))


def _summary(trial: Trial, games: Sequence[Finished]) -> Simulation:
    by_seat = list(zip(*(one.payoffs for one in games), strict=True))
    seats = trial.seats if len(trial.seats) == len(by_seat) else ["The table"]
    means, won = [mean_of(payoffs) for payoffs in by_seat], winners(games)

    def share(holds: Iterable[bool]) -> Estimate:
        return Estimate(sum(holds), len(games), trial.seed)

    summary = partial(Simulation, _names(trial.bots), mean=tuple(float(mean.value) for mean in means))
    length = f"The mean number of moves is {mean_of([one.moves for one in games])!r}."
    if won is None:
        positive = share(one.payoffs[0] > 0 for one in games)
        return summary(positive, "games with a score above 0", notes=(length,), score=repr(means[0]))
    rows = {seat: share(at in each for each in won) for at, seat in enumerate(seats)}
    first, is_shared = rows[seats[0]], any(len(each) > 1 for each in won)
    rows["Nobody"] = share(not each for each in won)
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
    return summary(first, what, {title: rows}, tuple(notes))


def simulate(
    game: Any,
    bots: Bots | None = None,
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
    return simulated(Trial.of(game, tables, dials, bots=bots, n=n, **sampling))
