"""Previews and odds from a seat's view, so that they can betray nothing that the seat does not know."""

import random
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

from companion.analysis.estimates import Estimate, share
from companion.core.game import View
from companion.games.silvereye import odds
from companion.games.silvereye.model.cards import FIVE, Card, without
from companion.games.silvereye.model.state import DIRECTIONS, LOSSES, Direction, Ending, Run
from companion.games.silvereye.model.tables import Tables
from companion.games.silvereye.odds.calculator import mastery_text
from companion.games.silvereye.rules import arithmetic, previews, scoring
from companion.games.silvereye.rules.previews import Forecast, Shortage
from companion.games.silvereye.rules.scoring import Scored

#: The most face-down cards in a selection for which every possibility is scored.
MAX_GAMBLE = 2
#: How many possibilities are sampled beyond that.
GAMBLE_SAMPLES = 1_000


class Gamble(NamedTuple):
    """A selection with face-down cards, over everything that they could be, or a sample of it."""

    lowest: int
    mean: Fraction
    highest: int
    clears: Fraction | Estimate
    #: The most activity load and surcharge that it could bring.
    load: int
    surcharge: int
    collapses: Fraction | Estimate
    may_collapse: bool
    may_run_out: Shortage


class Outlook:
    def __init__(self, tables: Tables, view: View) -> None:
        self.tables = tables
        self.run = Run.model_validate(view)
        self.face_down: int = view["face_down"]
        self.hand_size: int = view["allowances"]["hand-size"]

    @property
    def unseen(self) -> list[Card]:
        """The draw pile and the face-down cards, which cannot be told apart."""
        return without(self.run.deck, [*self.run.exhausted, *self.run.face_up])

    def mastery(self, hand: str) -> str:
        interval = self.tables.rules.scoring.growth_interval
        return mastery_text(arithmetic.doublings(self.run.level(hand), interval))

    def forecast(self, cards: Sequence[Card], direction: Direction) -> Forecast:
        return previews.forecast(self.tables, self.run, cards, direction)

    def _turns(self, backs: int) -> Counter[tuple[Card, ...]]:
        """What so many face-down cards could be, or a sample of that."""
        unseen, rng = self.unseen, random.Random(0)
        return Counter(
            (tuple(rng.sample(unseen, backs)) for _ in range(GAMBLE_SAMPLES))
            if backs > MAX_GAMBLE
            else combinations(unseen, backs)
        )

    def gamble(self, cards: Sequence[Card], backs: int, direction: Direction) -> Gamble:
        turns, sampled = self._turns(backs), backs > MAX_GAMBLE
        results = [
            (previews.forecast(self.tables, self.run, cards, direction, turned), ways)
            for turned, ways in turns.items()
        ]
        scores, total = [result.scored.score for result, _ in results], turns.total()

        def chance_of(count: int) -> Fraction | Estimate:
            return share(count, total, 0) if sampled else Fraction(count, total)

        return Gamble(
            min(scores),
            Fraction(sum(result.scored.score * ways for result, ways in results), total),
            max(scores),
            chance_of(sum(ways for result, ways in results if result.clears)),
            max(result.scored.load for result, _ in results),
            max(result.surcharge for result, _ in results),
            chance_of(sum(ways for result, ways in results if result.collapse)),
            any(result.collapse for result, _ in results),
            next((result.runs_out for result, _ in results if result.runs_out), ""),
        )

    def losses(self, words: Sequence[str], backs: int = 0) -> dict[Ending, bool]:
        """The ways in which a move could lose the run, and whether each is certain."""
        endings = {
            previews.ending_after(self.tables, self.run, words, turned) for turned in self._turns(backs)
        }
        return {loss: len(endings) == 1 and backs <= MAX_GAMBLE for loss in LOSSES if loss in endings}

    def best_plays(self) -> list[dict[Direction, Forecast]]:
        """For each hand among the face-up cards, its best selection each way. The highest score leads."""
        best: dict[str, dict[Direction, Scored]] = {}
        for size in range(1, FIVE + 1):
            for cards in dict.fromkeys(combinations(self.run.face_up, size)):
                for direction in DIRECTIONS:
                    scored = scoring.score(self.tables, self.run, cards, direction)
                    plays = best.setdefault(scored.hand, {})
                    if direction not in plays or scored.score > plays[direction].score:
                        plays[direction] = scored
        ranked = sorted(best.values(), key=lambda plays: -max(play.score for play in plays.values()))
        return [{way: self.forecast(play.cards, way) for way, play in plays.items()} for plays in ranked]

    def discard_odds(self, cards: Sequence[Card], backs: int = 0) -> odds.DrawOdds:
        """The hand after discarding these cards and so many face-down ones, and drawing to refill it."""
        kept, unseen = without(self.run.face_up, cards), self.unseen
        # Face-down cards that stay are as unknown as those to come; those that go only shorten the pile.
        unknown = min(max(self.hand_size - len(kept), self.face_down - backs), len(unseen) - backs)
        return odds.draw_odds(kept, unseen, unknown)
