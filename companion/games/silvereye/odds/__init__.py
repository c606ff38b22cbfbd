"""The odds of each hand, for a deal or for a discard."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from companion.analysis.estimates import Estimate, share
from companion.core.errors import Refusal
from companion.games.silvereye.model.cards import Card
from companion.games.silvereye.model.hands import SHAPES, held_hands
from companion.games.silvereye.odds.counting import Draws, OverBudget

#: The steps of counting after which the odds are sampled instead.
BUDGET = 6_000_000
SAMPLES = 20_000
Odds = Mapping[str, Fraction] | Mapping[str, Estimate]


class DrawOdds(NamedTuple):
    #: The chance that each hand is the best one among the cards. These add up to 1.
    best: Odds
    #: The chance that the cards contain each hand, whatever else they contain.
    held: Odds


def _draws(kept: Sequence[Card], unseen: Sequence[Card], count: int, budget: int) -> Draws:
    if not 0 <= count <= len(unseen):
        raise Refusal(f"{count} cards cannot be drawn from {len(unseen)}.")
    if not count and not kept:
        raise Refusal("A hand needs at least one card.")
    return Draws(kept, unseen, count, budget)


def _exact(counts: Mapping[str, int], total: int) -> Odds:
    return {hand: Fraction(count, total) for hand, count in counts.items()}


def _sample(kept: Sequence[Card], unseen: Sequence[Card], count: int, seed: int) -> DrawOdds:
    rng = random.Random(seed)
    best: Counter[str] = Counter()
    held: Counter[str] = Counter()
    for _ in range(SAMPLES):
        hands = list(held_hands([*kept, *rng.sample(unseen, count)]))
        best[hands[0]] += 1
        held.update(hands)
    return DrawOdds(*({hand: share(tally[hand], SAMPLES, seed) for hand in SHAPES} for tally in (best, held)))


def deal_odds(deck: Sequence[Card], size: int, budget: int = BUDGET, seed: int = 0) -> Odds:
    draws = _draws((), deck, size, budget)
    try:
        return _exact(draws.best_hands(), draws.total)
    except OverBudget:
        return _sample((), deck, size, seed).best


def draw_odds(kept: Sequence[Card], unseen: Sequence[Card], count: int) -> DrawOdds:
    draws = _draws(kept, unseen, count, BUDGET)
    try:
        held = {hand: draws.total - draws.avoiding([hand]) for hand in SHAPES}
        return DrawOdds(_exact(draws.best_hands(), draws.total), _exact(held, draws.total))
    except OverBudget:
        return _sample(kept, unseen, count, seed=0)
