"""Ranking the discards of a hand. Exact odds of each hand make a shortlist, and sampled draws score it."""

import random
from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations
from math import exp2
from typing import NamedTuple

from companion.analysis.estimates import Estimate, share
from companion.core.errors import Refusal
from companion.games.silvereye.model.cards import FIVE, Card, without
from companion.games.silvereye.model.hands import SHAPES, held_hands
from companion.games.silvereye.model.state import DIRECTIONS, Run
from companion.games.silvereye.model.tables import Tables
from companion.games.silvereye.odds import BUDGET
from companion.games.silvereye.odds.advice import Outlook
from companion.games.silvereye.odds.counting import Draws, OverBudget
from companion.games.silvereye.rules import scoring

SAMPLES = 150
SHORTLIST = 10
#: In a larger hand, only this many cards are candidates to go: the lowest of those that pair with none.
_MOST_CANDIDATES = 9
#: The hands that depend on ranks alone or on suits alone, so that many discards share one count.
_AIMS = [
    hand
    for hand, shape in SHAPES.items()
    if shape.size > 1 and not (shape.suited and (shape.groups or shape.run))
]
Cards = tuple[Card, ...]


class RankedDiscard(NamedTuple):
    cards: Cards
    #: How many face-down cards go too.
    backs: int
    #: The mean score of the best assignment after it, Upper or Lower. An estimate.
    mean: float
    #: How often that assignment meets the target.
    clears: Estimate
    #: The hand that it most likely pays off with, and the exact chance of then holding that.
    aim: str
    chance: Fraction


def best_score(tables: Tables, run: Run, cards: Sequence[Card]) -> int:
    selections = held_hands(cards).values()
    return max(
        (scoring.score(tables, run, each, way).score for each in selections for way in DIRECTIONS), default=0
    )


def _candidates(cards: Sequence[Card], backs: int) -> list[Cards]:
    ranks = [card.rank for card in cards]
    loose = sorted(cards, key=lambda card: (ranks.count(card.rank), card.rank))[:_MOST_CANDIDATES]
    sizes = range(0 if backs else 1, FIVE - backs + 1)
    return list(dict.fromkeys(gone for size in sizes for gone in combinations(loose, size)))


def _worth(tables: Tables, run: Run, hand: str) -> float:
    """Roughly what a hand scores, beside the others."""
    row, rules = tables.hands[hand], tables.rules.scoring
    base = (row.base + rules.lower_per_card * SHAPES[hand].size) * row.factor
    return float(base) * exp2(min(float(run.level(hand) / rules.growth_interval), 900))


def rank_discards(
    outlook: Outlook, samples: int = SAMPLES, shortlist: int = SHORTLIST
) -> list[RankedDiscard]:
    """The most promising discards, best first. Every one meets the same sampled draws.

    Face-down cards always go. Cards that would be drawn face down are counted as if they could be seen.
    """
    tables, run, unseen = outlook.tables, outlook.run, outlook.unseen
    backs = min(outlook.face_down, FIVE)
    counted: dict[object, Fraction] = {}

    def drawn(gone: Cards) -> int:
        held = len(run.face_up) - len(gone) + outlook.face_down - backs
        return max(0, min(outlook.hand_size - held, len(unseen) - outlook.face_down))

    def chance(gone: Cards, hand: str) -> Fraction:
        kept = without(run.face_up, gone)
        key = hand, *sorted(card.suit if SHAPES[hand].suited else str(card.rank) for card in kept)
        if key not in counted:
            draws = Draws(kept, unseen, drawn(gone), BUDGET)
            try:
                counted[key] = 1 - Fraction(draws.avoiding([hand]), draws.total)
            except OverBudget:
                raise Refusal("This deck and hand are too large for their discards to be ranked.") from None
        return counted[key]

    worth = {hand: _worth(tables, run, hand) for hand in _AIMS}
    richest = sorted(_AIMS, key=worth.__getitem__, reverse=True)

    def promise(gone: Cards) -> tuple[float, int]:
        """The expected worth of the best hand, if hands came independently. Then: keep the high cards."""
        total, missed = 0.0, 1.0
        for hand in richest:
            total += missed * float(chance(gone, hand)) * worth[hand]
            missed *= 1 - float(chance(gone, hand))
        return round(total / worth[richest[0]], 12), -tables.rank_sum(gone)

    ordered = sorted(_candidates(run.face_up, backs), key=promise, reverse=True)
    # A character may favour a hand beyond its rough worth, so the surest way to each is tried as well.
    surest = [max(ordered, key=lambda gone: chance(gone, hand)) for hand in _AIMS if ordered]
    after = run.model_copy(
        update={"discards": max(0, run.discards - 1), "discards_used": run.discards_used + 1}
    )
    luck, lacking = random.Random(0), run.target - run.total
    piles = [luck.sample(unseen, min(len(unseen), outlook.hand_size)) for _ in range(samples)]
    ranked = []
    for gone in dict.fromkeys([*ordered[:shortlist], *surest]):
        kept = without(run.face_up, gone)
        scores = [best_score(tables, after, [*kept, *pile[: drawn(gone)]]) for pile in piles]
        aim = max(_AIMS, key=lambda hand: float(chance(gone, hand)) * worth[hand])
        clears = share(sum(score >= lacking for score in scores), samples, 0)
        ranked.append(RankedDiscard(gone, backs, sum(scores) / samples, clears, aim, chance(gone, aim)))
    return sorted(ranked, key=lambda discard: discard.mean, reverse=True)
