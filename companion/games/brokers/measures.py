"""The figures of a game by name. The estimates are of the vigilante policy, or of `--bots`."""

from fractions import Fraction
from functools import partial

from companion.analysis.enumeration import chance_of
from companion.analysis.estimates import Estimate, mean_of
from companion.analysis.trial import Trial
from companion.core.errors import Refusal
from companion.core.measures import Measure, Unmeasurable
from companion.games.brokers import odds, simulate
from companion.games.brokers.model.tables import ROLES, Tables

GAMES = 100
_AGGRESSION, _WEEKS = 3, 12


def _games(trial: Trial) -> list[simulate.GameSummary]:
    return trial.own_games(simulate.WholeGames, trial.bots or "vigilante", GAMES)


def _wins(side: str | None, trial: Trial) -> Estimate:
    return mean_of([one.winner == side for one in _games(trial)])


def _some_scum(place: int, trial: Trial) -> Fraction:
    return chance_of(odds.scum_odds(tables=trial.tables), lambda split: split[place] > 0)


def _plot(by: str, fate: odds.Fate, trial: Trial) -> Fraction:
    try:
        plot = trial.once(by, partial(odds.pursuit, by=by, tables=trial.tables))
    except Refusal as refusal:
        raise Unmeasurable(str(refusal)) from None
    return Fraction(plot.odds(Fraction(1, 2))[fate])


def measures(tables: Tables) -> dict[str, Measure]:
    return {
        "town_wins": Measure(partial(_wins, "town"), "Games won by town"),
        "scum_wins": Measure(partial(_wins, "scum"), "Games won by scum"),
        "undecided": Measure(partial(_wins, None), f"Games still going after {simulate.MAX_WEEKS} weeks"),
        "weeks": Measure(lambda trial: mean_of([one.weeks for one in _games(trial)]), "The weeks in a game"),
        **{
            f"some_{role}_is_scum": Measure(
                partial(_some_scum, place), f"At least one {tables.roles[role].name} is scum"
            )
            for place, role in enumerate(ROLES)
        },
        **{
            f"{by}_plot_{fate.replace(' ', '_')}": Measure(
                partial(_plot, by, fate), f"The {by}’s plot on a Noble who moves in half of all weeks: {fate}"
            )
            for by in ("follower", "operative")
            for fate in odds.FATES
        },
        f"specials_by_week_{_WEEKS}": Measure(
            lambda trial: odds.specials_by_week(_AGGRESSION, _WEEKS, tables=trial.tables)[-1].expected,
            f"Special actions earned, at {_AGGRESSION} aggressive successes a week",
        ),
    }
