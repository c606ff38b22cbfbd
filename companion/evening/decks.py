"""Decks of cards. A bag of tokens is a deck whose cards have copies.

deck NAME standard [jokers=N]  |  deck NAME CSV  |  deck NAME draw|sweep|shuffle|reset|remove
deal NAME SEAT[,SEAT]... COUNT  |  card show|play|discard CARD [deck=NAME]

A card is in one place: a hand, the table, the turn order, the discards, or else the pile.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from companion.core.chance import Chance
from companion.core.commands import Field, keywords
from companion.core.errors import Refusal
from companion.core.events import GM, PUBLIC, Event, public, secret, who
from companion.core.faces import Face
from companion.core.game import Words
from companion.core.names import MAX_NAME, find, fold
from companion.core.sheets import as_csv
from companion.core.words import counted, listed
from companion.evening.model import ANYONE, Deck, Evening, named, names_in, told_to
from companion.rules.card_sheets import MAX_CARDS, CardSheet
from companion.rules.cards import Cards
from companion.rules.declaring import Named, move
from companion.rules.parameters import Rest
from companion.rules.piles import Pile

CARDS = "cards"
MAX_DECKS = 20
MAX_DEALT = 200
#: What can be done with a whole deck.
ACTIONS = ("draw", "sweep", "shuffle", "reset", "remove")
#: Highest first, since a deck's order is that of its cards as places in the turn order.
_RANKS = {"A": "Ace", "K": "King", "Q": "Queen", "J": "Jack"} | {str(n): str(n) for n in range(10, 1, -1)}
_SUITS = {"♠": "spades", "♥": "hearts", "♦": "diamonds", "♣": "clubs"}
_JOKERS = Field("jokers", "The number of jokers", "number", default=0, low=0, high=8)
_COUNT = Field("count", "The number of cards", "number", low=1, high=MAX_DEALT)


@lru_cache(maxsize=MAX_DECKS)
def _cards_in(sheet: str) -> Cards:
    return Cards.plain(CardSheet.read(sheet.encode(), "The deck"))


def _standard(jokers: int) -> str:
    rows = [("name", "text", "colour", "copies"), *([("Joker", "", "purple", str(jokers))] if jokers else [])]
    rows += [
        (rank + suit, f"{rank_name} of {suit_name}", "red" if suit in "♥♦" else "black", "1")
        for rank, rank_name in _RANKS.items()
        for suit, suit_name in _SUITS.items()
    ]
    return as_csv(dict(enumerate(rows, 1)))


def sheet_words(content: bytes, file: str) -> list[str]:
    """What follows the name in `deck`, for a file of cards."""
    return [CardSheet.read(content, file).text]


def cards_of(evening: Evening, deck: Deck) -> Cards:
    return _cards_in(evening.prepared.decks[deck.name])


def pile_of(evening: Evening, deck: Deck) -> Pile[str]:
    out = [*deck.places, *deck.discards, *(card for hand in deck.hands.values() for card in hand)]
    return Pile[str](cards_of(evening, deck)) - out


@dataclass(frozen=True)
class DeckView:
    """A deck as a seat knows it. Only the GM knows what is left and what has been discarded."""

    name: str
    hands: Mapping[str, Sequence[str]]
    shown: Mapping[str, Sequence[str]]
    #: Of the cards in those.
    faces: Mapping[str, Face]
    left: int
    discards: Sequence[str]

    def as_json(self) -> dict[str, Any]:
        return {"left": self.left, "hands": self.hands, "discards": self.discards}


def known(evening: Evening, seat: str) -> list[DeckView]:
    views = []
    for deck in evening.decks:
        hands = {
            name: hand for name, hand in deck.hands.items() if hand and (seat == GM or name in (seat, PUBLIC))
        }
        shown = {name: cards for name, cards in deck.shown.items() if cards}
        if seat != GM and not (hands or shown):
            continue
        all_faces = cards_of(evening, deck).faces
        seen = {card for cards in (*hands.values(), *shown.values()) for card in cards}
        faces = {card: face for card, face in all_faces.items() if card in seen}
        hands = {
            name: sorted(hand, key=list(faces).index) if name != PUBLIC else hand
            for name, hand in hands.items()
        }
        secrets = (len(pile_of(evening, deck)), deck.discards) if seat == GM else (0, [])
        views.append(DeckView(deck.name, hands, shown, faces, *secrets))
    return views


def _deck_named(evening: Evening, name: str) -> Deck:
    decks = {deck.name: deck for deck in evening.decks}
    return decks[find(name, decks, "deck")]


def draw(evening: Evening, deck: Deck, chance: Chance, counts: Mapping[str, int]) -> dict[str, list[str]]:
    """So many cards for each. They must be given a place before any more are drawn."""
    pile, wanted = pile_of(evening, deck), sum(counts.values())
    if wanted > len(pile):
        advice = " Shuffle the discards back in." if deck.discards else ""
        raise Refusal(f"{deck.name} has {counted(len(pile), 'card')} left, and that takes {wanted}.{advice}")
    return {
        name: list(map(str, pile.draw(chance, count, f"{deck.name}: a card for {name}")))
        for name, count in counts.items()
    }


@move(words=Rest())
def deck(evening: Evening, players: Sequence[str], chance: Chance, words: Words) -> list[Event]:
    if len(words) < 2:
        raise Refusal("A deck needs a name, and then “standard” or a sheet of cards.")
    name, action, rest = named(words[0], "a deck"), fold(words[1]), words[2:]
    if action == "standard":
        return _make(evening, name, _standard(keywords(rest, [_JOKERS])["jokers"]))
    if "\n" in words[1]:
        return _make(evening, name, CardSheet.read(words[1].encode(), name).text)
    action = find(action, ["standard", *ACTIONS], "thing to do with a deck")
    if rest:
        raise Refusal(f"Nothing more is needed here, but there is “{' '.join(rest)[:80]}”.")
    return _handle(evening, _deck_named(evening, name), action, chance)


def _make(evening: Evening, name: str, sheet: str) -> list[Event]:
    if fold(name) in map(fold, evening.prepared.decks):
        raise Refusal(f"There is a deck called {name} already. Remove it, or give this one another name.")
    if len(evening.decks) >= MAX_DECKS:
        raise Refusal(f"A save holds at most {MAX_DECKS} decks, each of up to {MAX_CARDS:,} cards.")
    evening.prepared.decks[name] = sheet
    evening.decks.append(deck := Deck(name=name))
    return [secret(f"{name} is a deck of {counted(len(pile_of(evening, deck)), 'card')}.", CARDS)]


def _handle(evening: Evening, deck: Deck, action: str, chance: Chance) -> list[Event]:
    if action == "draw":
        (cards,) = draw(evening, deck, chance, {"the table": 1}).values()
        deck.hands.setdefault(PUBLIC, []).extend(cards)
        return [public(f"From {deck.name}, face up: {cards[0]}.", CARDS)]
    if action == "sweep":
        if not any([deck.hands.get(PUBLIC), *deck.shown.values()]):
            raise Refusal(f"No card of {deck.name} is on the table.")
        deck.discards, deck.shown = deck.discards + deck.hands.pop(PUBLIC, []), {}
        return [public(f"The table is cleared of {deck.name}.", CARDS)]
    if action == "shuffle":
        count, deck.discards = len(deck.discards), []
        return [secret(f"{counted(count, 'discard')} shuffled back into {deck.name}.", CARDS)]
    holders = {name for name, hand in deck.hands.items() if hand} - {GM}
    deck.hands, deck.shown, deck.discards = {}, {}, []
    if action == "remove":
        evening.decks.remove(deck)
        del evening.prepared.decks[deck.name]
    text = f"{deck.name} is put away." if action == "remove" else f"All of {deck.name} is shuffled together."
    return [Event(text, frozenset(holders), CARDS)]


@move(words=Rest())
def deal(evening: Evening, players: Sequence[str], chance: Chance, words: Words) -> list[Event]:
    if len(words) < 3:
        raise Refusal("To deal, name the deck, who gets cards, and how many each.")
    deck, count = _deck_named(evening, words[0]), _COUNT.parse(words[-1])
    everyone = {"all": PUBLIC, "everyone": PUBLIC, PUBLIC: PUBLIC}
    named_seats = names_in(" ".join(words[1:-1]), [GM, *players], "seat", everyone)
    seats = list(
        dict.fromkeys(name for seat in named_seats for name in (players if seat == PUBLIC else [seat]))
    )
    if not seats:
        raise Refusal("Say who is to get cards.")
    events = []
    for seat, cards in draw(evening, deck, chance, dict.fromkeys(seats, count)).items():
        deck.hands.setdefault(seat, []).extend(cards)
        events.append(told_to(seat, f"{who(seat)} is dealt {with_counts(cards)}, from {deck.name}.", CARDS))
    return events


def with_counts(cards: Iterable[str]) -> str:
    return listed(card if count == 1 else f"{card} ×{count}" for card, count in Counter(cards).items())


@move(
    ANYONE,
    action=["show", "play", "discard"],
    words=Rest(),
    deck=Named(Field("deck", "The deck", optional=True, high=MAX_NAME)),
)
def card(
    evening: Evening, players: Sequence[str], seat: str, action: str, words: Words, deck: str | None
) -> list[Event]:
    source, name = _held(evening, seat, " ".join(words), deck)
    shown = source.shown.setdefault(seat, [])
    if action == "show":
        if shown.count(name) < source.hands[seat].count(name):
            shown.append(name)
        return [public(f"{who(seat)} shows {name}, and keeps it.", CARDS)]
    source.hands[seat].remove(name)
    if name in shown:
        shown.remove(name)
    if action == "play":
        source.hands.setdefault(PUBLIC, []).append(name)
        return [public(f"{who(seat)} plays {name}.", CARDS)]
    source.discards.append(name)
    return [told_to(seat, f"{who(seat)} discards {name}, face down.", CARDS)]


def _held(evening: Evening, seat: str, text: str, deck: str | None) -> tuple[Deck, str]:
    """Judged by the seat's own cards alone. One may also be typed as its text, such as “Ace of spades”."""
    holding = {each.name: each for each in evening.decks if each.hands.get(seat)}
    decks = [each for name, each in holding.items() if not deck or fold(name) == fold(deck)]
    hand = [(each, name) for each in decks for name in each.hands[seat]]
    by_text = {fold(cards_of(evening, each).faces[name].text): name for each, name in hand}
    names = [name for _, name in hand]
    is_text = text and fold(text) in by_text and fold(text) not in map(fold, names)
    meant = by_text[fold(text)] if is_text else find(text, names, "card in this hand")
    sources = {each.name: each for each, name in hand if name == meant}
    if len(sources) > 1:
        raise Refusal(f"{listed(sources)} each have a {meant}. Say which, as in deck={next(iter(sources))}.")
    return next(iter(sources.values())), meant
