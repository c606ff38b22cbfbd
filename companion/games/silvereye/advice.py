"""Previews and odds from a seat's view, so that they can betray nothing that the seat does not know."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

from companion.core.game import View
from companion.games.silvereye import odds
from companion.games.silvereye.calculator import mastery_text
from companion.games.silvereye.cards import FIVE, Card, without
from companion.games.silvereye.rules import arithmetic, scoring
from companion.games.silvereye.rules.scoring import Forecast
from companion.games.silvereye.schema import Tables
from companion.games.silvereye.state import DIRECTIONS, Direction, Run

#: The most face-down cards in a selection for which every possibility is scored.
MAX_GAMBLE = 2


class Gamble(NamedTuple):
    """A selection with face-down cards, over everything that they could be."""

    lowest: int
    mean: Fraction
    highest: int
    clears: Fraction
    #: The most activity load and surcharge that it could bring.
    load: int
    surcharge: int
    collapses: Fraction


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
        return scoring.forecast(self.tables, self.run, cards, direction)

    def gamble(self, cards: Sequence[Card], backs: int, direction: Direction) -> Gamble:
        turns = Counter(combinations(self.unseen, backs))
        results = [(self.forecast([*cards, *turned], direction), ways) for turned, ways in turns.items()]
        scores, total = [result.scored.score for result, _ in results], turns.total()
        return Gamble(
            min(scores),
            Fraction(sum(result.scored.score * ways for result, ways in results), total),
            max(scores),
            Fraction(sum(ways for result, ways in results if result.clears), total),
            max(result.scored.load for result, _ in results),
            max(result.surcharge for result, _ in results),
            Fraction(sum(ways for result, ways in results if result.collapse), total),
        )

    def best_plays(self) -> list[dict[Direction, Forecast]]:
        """For each hand among the face-up cards, its best selection each way. The highest score leads."""
        best: dict[str, dict[Direction, Forecast]] = {}
        for size in range(1, FIVE + 1):
            for cards in dict.fromkeys(combinations(self.run.face_up, size)):
                for direction in DIRECTIONS:
                    result = self.forecast(cards, direction)
                    plays = best.setdefault(result.scored.hand, {})
                    if direction not in plays or result.scored.score > plays[direction].scored.score:
                        plays[direction] = result
        return sorted(best.values(), key=lambda plays: -max(play.scored.score for play in plays.values()))

    def discard_odds(self, cards: Sequence[Card], backs: int = 0) -> odds.DrawOdds:
        """The hand after discarding these cards and so many face-down ones, and drawing to refill it."""
        kept, unseen = without(self.run.face_up, cards), self.unseen
        # Face-down cards that stay are as unknown as those to come; those that go only shorten the pile.
        unknown = min(max(self.hand_size - len(kept), self.face_down - backs), len(unseen) - backs)
        return odds.draw_odds(kept, unseen, unknown)
