"""Silvereye: exact scores, and the odds of every hand and discard.

Cards are typed as people write them: `AS`, `as`, `10h`, `Th`, `A♠`.
"""

from collections.abc import Mapping

from companion.core import files
from companion.core.files import Folder, resolve_tables
from companion.games.silvereye import odds
from companion.games.silvereye.game import GAME
from companion.games.silvereye.model import hands
from companion.games.silvereye.model.cards import STANDARD_DECK, Card, Typed, parse_cards, take, without
from companion.games.silvereye.model.tables import Tables
from companion.games.silvereye.odds import calculator
from companion.games.silvereye.odds.calculator import Amount, Calculation, Multipliers, read_count
from companion.games.silvereye.rules import arithmetic, scoring

__all__ = [
    "best_hand_odds",
    "calculate",
    "classify",
    "discard_odds",
    "final_score",
    "load_tables",
    "lower_surcharge",
    "round_target",
]
_Source = Tables | Folder | None


def load_tables(folder: Folder | None = None, *, dials: Mapping[str, object] | None = None) -> Tables:
    """The standard tables, or those of a folder, with `dials` changed.

    >>> load_tables().rounds
    18
    """
    return files.load_tables(GAME, folder, dials)


def round_target(round: int, *, tables: _Source = None) -> int:
    """The score that clears a round.

    >>> round_target(1), round_target(18)
    (200, 26214400)
    """
    tables = resolve_tables(GAME, tables)
    return arithmetic.round_target(tables, read_count(round, "The round", 1, tables.rounds))


def final_score(
    base: Amount,
    direction: str = "upper",
    level: int = 1,
    growth_interval: Amount | None = None,
    deck_growth: Amount = 1,
    constraint: Amount = 1,
    original_cards: int = 0,
    original_characters: int = 0,
    *,
    tables: _Source = None,
) -> int:
    """A base score times the five multipliers, floored once and exactly. A float means its decimal.

    >>> final_score(11, direction="lower", original_cards=2, original_characters=2)
    22
    """
    given = Multipliers(level, growth_interval, deck_growth, constraint, original_cards, original_characters)
    amount, way = calculator.read_amount(base, "The base score"), calculator.read_direction(direction)
    return given.factors(resolve_tables(GAME, tables), amount, way).score()


def calculate(
    cards: Typed,
    *,
    additions: int = 0,
    level: int = 1,
    growth_interval: Amount | None = None,
    deck_growth: Amount = 1,
    constraint: Amount = 1,
    original_cards: int = 0,
    original_characters: int = 0,
    tables: _Source = None,
) -> Calculation:
    """One to five cards scored both ways, factor by factor. Tags count too: `AS+etched+original`.

    >>> both = calculate("KS KH 7D 7C", level=6)
    >>> both.upper.score, both.lower.score
    (348, 417)
    """
    given = Multipliers(level, growth_interval, deck_growth, constraint, original_cards, original_characters)
    return calculator.calculate(resolve_tables(GAME, tables), parse_cards(cards), additions, given)


def lower_surcharge(load: int, lower: int, total: int, *, tables: _Source = None) -> int:
    """The load added at settlement, for a round's activity `load`. No table affects it.

    >>> lower_surcharge(load=25, lower=56, total=200)
    7
    """
    total = read_count(total, "The round total")
    return arithmetic.lower_surcharge(
        read_count(load, "The activity load"), read_count(lower, "The Lower score", 0, total), total
    )


def classify(cards: Typed, *, tables: _Source = None) -> str:
    """The hand that one to five cards form, `"H01"` to `"H12"`. No table affects it.

    >>> classify("AS KS QS JS 10S")  # a straight flush
    'H09'
    """
    selection = parse_cards(cards)
    scoring.check_selection(len(selection))
    return hands.best_hand(selection)[0]


def _deck(deck: Typed | None) -> list[Card]:
    return list(STANDARD_DECK) if deck is None else parse_cards(deck)


def best_hand_odds(
    n: int | None = None,
    deck: Typed | None = None,
    *,
    budget: int = odds.BUDGET,
    seed: int = 0,
    tables: _Source = None,
) -> odds.Odds:
    """The chance that each hand is the best among `n` cards, which is the tables' hand size by default.

    Each is a `Fraction`, unless counting needs more than `budget` steps: then each is an `Estimate`.

    >>> best_hand_odds(5)["H08"]  # four of a kind
    Fraction(1, 4165)
    """
    size = resolve_tables(GAME, tables).rules.run.hand_size if n is None else n
    return odds.deal_odds(_deck(deck), read_count(size, "The hand size", 1), budget, seed)


def discard_odds(
    hand: Typed, discard: Typed, *, seen: Typed = (), deck: Typed | None = None, tables: _Source = None
) -> odds.DrawOdds:
    """The odds of each hand after a discard is replaced. `seen` is the exhausted pile.

    >>> discard_odds("KH 9H 5H 2H QS JD 7C 3S", "QS JD 7C 3S").held["H06"]  # a flush
    Fraction(1083, 1763)
    """
    cards = _deck(deck)
    unseen = without(cards, take(parse_cards(seen), cards, "in the deck"))
    holding = take(parse_cards(hand), unseen, "left in the deck")
    unseen = without(unseen, holding)
    gone = take(parse_cards(discard), holding, "in the hand")
    scoring.check_selection(len(gone))
    return odds.draw_odds(without(holding, gone), unseen, min(len(gone), len(unseen)))
