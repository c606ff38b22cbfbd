"""Scoring any cards under any multipliers, away from a run."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from companion.analysis.notebook import Report
from companion.core.errors import Refusal, refusing
from companion.core.names import find
from companion.core.numbers import decimal_text, exact, whole
from companion.games.silvereye.model.cards import FIVE, Card, listed
from companion.games.silvereye.model.state import DIRECTIONS, Direction, Run
from companion.games.silvereye.model.tables import Tables, check_interval
from companion.games.silvereye.rules import arithmetic, scoring
from companion.games.silvereye.rules.arithmetic import MAX_LEVEL, Factors
from companion.games.silvereye.rules.scoring import Scored

#: Floats and text are read as they are written: 0.1 is one tenth.
Amount = int | float | str | Fraction
_LARGEST = 10**18


def read_count(value: Amount, what: str, low: int = 0, high: int | None = None) -> int:
    with refusing(what):
        number = value if type(value) is int else whole(value)
    if number < low or (high is not None and number > high):
        raise Refusal(
            f"{what} must be at least {low:,}."
            if high is None
            else f"{what} must be from {low:,} to {high:,}."
        )
    return number


def read_amount(value: Amount, what: str) -> Fraction:
    with refusing(what):
        # The reader of text has a limit on length, which a computed number need not meet.
        number = Fraction(value) if type(value) in (int, Fraction) else exact(value)
    if number < 0:
        raise Refusal(f"{what} cannot be negative.")
    return number


def read_interval(tables: Tables, value: Amount | None) -> Fraction:
    if value is None:
        return tables.rules.scoring.growth_interval
    try:
        return check_interval(read_amount(value, "The growth interval"))
    except ValueError as error:
        raise Refusal(f"{str(error).capitalize()}.") from None


def read_direction(text: str) -> Direction:
    return DIRECTIONS[DIRECTIONS.index(find(str(text), DIRECTIONS, "direction"))]


@dataclass(frozen=True)
class Multipliers:
    level: Amount = 1
    growth_interval: Amount | None = None
    deck_growth: Amount = 1
    constraint: Amount = 1
    original_cards: Amount = 0
    original_characters: Amount = 0

    def factors(
        self, tables: Tables, base: Fraction, direction: Direction, scoring: Sequence[Card] | None = None
    ) -> Factors:
        """`scoring` is the cards that score, if they are known. Their tags add to the Original cards."""
        level = read_count(self.level, "The mastery level", 1, MAX_LEVEL)
        cards = read_count(self.original_cards, "The number of Original cards")
        cards += sum(card.original for card in scoring or ())
        if cards > (most := FIVE if scoring is None else len(scoring)):
            raise Refusal(
                f"Only scoring cards count as Original, so there can be at most {most} here, not {cards:,}."
            )
        cast = sum(row.active for row in tables.characters.values())
        characters = read_count(self.original_characters, "The number of Original characters", 0, cast)
        return Factors(
            base,
            arithmetic.doublings(level, read_interval(tables, self.growth_interval)),
            arithmetic.direction_multiplier(tables, direction),
            read_amount(self.deck_growth, "Deck growth"),
            read_amount(self.constraint, "The constraint multiplier"),
            arithmetic.original_multiplier(tables, cards, characters),
        )


def _times(value: Fraction | int) -> str:
    short = Fraction(value * 10**4).denominator == 1
    return f"×{decimal_text(value, 4)}" if short else f"×{value}"


def mastery_text(doublings: Fraction) -> str:
    """Exact where mastery is a whole number; otherwise the power, with its rough size."""
    if doublings > 60:
        return f"×2^({doublings})"
    if doublings.denominator == 1:
        return f"×{2**doublings.numerator:,}"
    return f"×2^({doublings}) ≈ {2 ** float(doublings):,.2f}"


@dataclass(frozen=True, repr=False)
class Calculation(Report):
    """One selection scored both ways. It displays as a table of every factor, Upper beside Lower."""

    tables: Tables
    upper: Scored
    lower: Scored
    notes = ()

    @property
    def title(self) -> str:
        return f"{self.tables.hands[self.upper.hand].name}: {listed(self.upper.scoring)}"

    @property
    def caution(self) -> str:
        """A note on deck growth that a designer may well try, but that these tables never give."""
        growth, steps = self.upper.factors.deck_growth, self.tables.rules.multipliers.deck_growth
        if growth in steps:
            return ""
        return f"No run has deck growth {_times(growth)}. These tables give {', '.join(map(_times, steps))}."

    def rows(self) -> list[tuple[str, str, str]]:
        upper, lower = self._column(self.upper), self._column(self.lower)
        return [(label, one, other) for (label, one), (_, other) in zip(upper, lower, strict=True)]

    def _column(self, scored: Scored) -> list[tuple[str, str]]:
        hand, factors = self.tables.hands[scored.hand], scored.factors
        added = self.upper.additions | self.lower.additions
        return [
            ("Hand base", str(hand.base)),
            ("Cards", f"+{scored.contribution}"),
            *[(name, f"{scored.additions.get(name, 0):+}") for name in added],
            ("Hand factor", _times(hand.factor)),
            ("Base score", decimal_text(factors.base, 4)),
            (f"Mastery, level {scored.level}", mastery_text(factors.doublings)),
            ("Direction", _times(factors.direction)),
            ("Deck growth", _times(factors.deck_growth)),
            ("Constraint", _times(factors.constraint)),
            ("Original data", _times(factors.original)),
            ("Final score", f"{scored.score:,}"),
            ("Activity load", str(scored.load)),
        ]

    def sections(self) -> list[tuple[list[str], list[list[str]]]]:
        return [([self.title, "Upper", "Lower"], list(map(list, self.rows())))]


def calculate(tables: Tables, cards: Sequence[Card], additions: Amount, given: Multipliers) -> Calculation:
    scoring.check_selection(len(cards))
    for card in cards:
        if card.modification:
            find(card.modification, tables.modifications, "modification")
    extra = read_count(additions, "The additions", -_LARGEST, _LARGEST)
    level = read_count(given.level, "The mastery level", 1, MAX_LEVEL)
    results = []
    for direction in DIRECTIONS:
        plain = scoring.score(tables, Run(mastery=dict.fromkeys(tables.hands, level)), cards, direction)
        added = plain.additions | ({"Other additions": extra} if extra else {})
        base = scoring.base_score(tables, plain.hand, plain.contribution, sum(added.values()))
        factors = given.factors(tables, base, direction, plain.scoring)
        results.append(plain._replace(additions=added, factors=factors, score=factors.score()))
    return Calculation(tables, *results)
