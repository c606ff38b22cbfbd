"""The figures of a reign by name. Those without a policy in their name are the expert's, or of `--bots`."""

from functools import partial

from companion.analysis.estimates import Estimate, mean_of, share
from companion.analysis.trial import Trial
from companion.core.errors import Refusal
from companion.core.measures import Measure, Unmeasurable
from companion.games.reign import simulate
from companion.games.reign.model.meters import CAUSES
from companion.games.reign.model.tables import Tables
from companion.games.reign.odds import supply
from companion.games.reign.policies import PIOUS, POLICIES
from companion.games.reign.rules.decisions import mood

REIGNS = 2000
#: A card on which one choice is taken this often poses no dilemma.
ONE_SIDED = 0.95


def _reigns(trial: Trial, policy: str | None = None) -> simulate.Reigns:
    return trial.own_games(simulate.Batches, policy or trial.bots or "expert", REIGNS)


def _wins(policy: str, trial: Trial) -> Estimate:
    return mean_of(_reigns(trial, policy).won)


def _lost_to(cause: str, trial: Trial) -> Estimate:
    return mean_of(_reigns(trial).causes == CAUSES.index(cause))


def _same_choice(card: str, trial: Trial) -> Estimate:
    reigns = _reigns(trial)
    if not sum(taken := reigns.choices[card]):
        raise Unmeasurable("No simulated reign met the card.")
    return share(max(taken), sum(taken), trial.seed)


def _one_sided(trial: Trial) -> Estimate:
    reigns = _reigns(trial)
    count = sum(max(taken) >= ONE_SIDED * sum(taken) > 0 for taken in reigns.choices.values())
    return Estimate(float(count), len(reigns.ended))


def _plan(trial: Trial) -> supply.Plan:
    try:
        return trial.once("plan", partial(supply.cheapest_plan, trial.tables))
    except Refusal as refusal:
        raise Unmeasurable(str(refusal)) from None


def measures(tables: Tables) -> dict[str, Measure]:
    playable = [name for name in POLICIES if name != "pious" or PIOUS in tables.suppliers]
    return {
        **{f"{name}_wins": Measure(partial(_wins, name), f"Games won by {name}") for name in playable},
        "one_sided_cards": Measure(
            _one_sided, f"Cards on which one choice is taken {ONE_SIDED:.0%} of the time"
        ),
        **{
            f"lost_to_{cause}": Measure(partial(_lost_to, cause), f"Final blow: {tables.cause_label(cause)}")
            for cause in CAUSES
            if cause != "override"
        },
        "mood_at_prestige_gain_5": Measure(
            lambda trial: mood(trial.tables.tuning.temperament, 5, 0, 0), "Mood when Prestige rises by 5"
        ),
        "mood_at_prestige_loss_5": Measure(
            lambda trial: mood(trial.tables.tuning.temperament, -5, 0, 0), "Mood when Prestige falls by 5"
        ),
        "cheapest_supply": Measure(lambda trial: _plan(trial).cost, "The least that a clean supply costs"),
        "cards_must_bring": Measure(lambda trial: _plan(trial).income, "The coin that this needs from cards"),
        **{
            f"same_choice_on_{card.replace('-', '_')}": Measure(
                partial(_same_choice, card),
                f"The commonest choice on “{tables.cards[card].title}”",
                listed=False,
            )
            for card in tables.deck
        },
    }
