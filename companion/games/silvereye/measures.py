"""The figures of a run by name. Those without a policy in their name are the expert's, or of `--bots`."""

from functools import partial

from companion.analysis.estimates import Estimate, change, mean_of
from companion.analysis.trial import Trial
from companion.core.measures import Measure
from companion.games.silvereye import odds, simulate
from companion.games.silvereye.model.cards import STANDARD_DECK
from companion.games.silvereye.model.hands import SHAPES
from companion.games.silvereye.model.state import LOSSES
from companion.games.silvereye.model.tables import Tables
from companion.games.silvereye.policies import BOTS
from companion.games.silvereye.rules import arithmetic

RUNS = 96
_LISTED = ("expert", "expert-upper")


def _runs(trial: Trial, policy: str | None = None) -> list[simulate.RunSummary]:
    return trial.own_games(simulate.Runs, policy or trial.bots or "expert", RUNS)


def _wins(policy: str, trial: Trial) -> Estimate:
    return mean_of([one.ending not in LOSSES for one in _runs(trial, policy)])


def _ends(ending: str, trial: Trial) -> Estimate:
    return mean_of([one.ending == ending for one in _runs(trial)])


def _clears(round: int, trial: Trial) -> Estimate:
    return mean_of([one.cleared >= round for one in _runs(trial)])


def _dealt(hand: str, trial: Trial) -> object:
    return trial.once("deal", lambda: odds.deal_odds(STANDARD_DECK, trial.tables.rules.run.hand_size))[hand]


def measures(tables: Tables) -> dict[str, Measure]:
    return {
        **{
            f"{name.replace('-', '_')}_wins": Measure(
                partial(_wins, name), f"Runs won by {name}", name in _LISTED
            )
            for name in BOTS
        },
        "lower_gain": Measure(
            lambda trial: change(_wins("expert-upper", trial), _wins("expert", trial)),
            "The share of runs that the expert gains by being free to play Lower",
        ),
        "collapses": Measure(partial(_ends, "collapse"), "Runs that end in collapse"),
        "shortfalls": Measure(partial(_ends, "shortfall"), "Runs that fall short of a target"),
        "rounds_cleared": Measure(
            lambda trial: mean_of([one.cleared for one in _runs(trial)]), "The rounds cleared in a run"
        ),
        **{
            f"clears_round_{round}": Measure(partial(_clears, round), f"Runs that clear round {round}", False)
            for round in range(1, tables.rounds + 1)
        },
        "last_target": Measure(
            lambda trial: arithmetic.round_target(trial.tables, trial.tables.rounds),
            "The last round’s target",
        ),
        **{
            f"dealt_{shape.word.replace('-', '_')}": Measure(
                partial(_dealt, hand), f"{tables.hands[hand].name} is the best hand of the first deal"
            )
            for hand, shape in SHAPES.items()
        },
    }
