"""Cards as places in the turn order.

turn deal NAME [to=WHO] [shuffle=yes]
"""

from collections.abc import Sequence
from fractions import Fraction

from companion.core.chance import Chance
from companion.core.commands import Field
from companion.core.errors import Refusal
from companion.core.events import Event
from companion.core.names import MAX_NAME, find, fold
from companion.evening import turns
from companion.evening.decks import cards_of, draw, pile_of
from companion.evening.model import Deck, Evening
from companion.rules.declaring import Named, Offer, move
from companion.rules.parameters import Choice, OneOf


def giving_places(evening: Evening) -> Deck | None:
    """The deck whose cards are the places in this fight, if there is one."""
    return next((deck for deck in evening.decks if deck.places), None)


def _score(evening: Evening, deck: Deck, card: str) -> Fraction:
    """The nearer the top of the sheet, the sooner."""
    ranked = list(map(str, cards_of(evening, deck)))
    place = ranked.index(card) + 1
    return Fraction(place if evening.order.lowest_first else len(ranked) + 1 - place)


def draw_places(
    evening: Evening, deck: Deck, chance: Chance, names: Sequence[str]
) -> dict[str, tuple[Fraction, str]]:
    """A score and a card for each."""
    drawn = {name: card for name, (card,) in draw(evening, deck, chance, dict.fromkeys(names, 1)).items()}
    deck.places += drawn.values()
    return {name: (_score(evening, deck, card), card) for name, card in drawn.items()}


def place_named(evening: Evening, text: str) -> tuple[Fraction, str] | None:
    """Where places are cards, the one that is typed. It may be another's, as when two swap."""
    if not (deck := giving_places(evening)):
        return None
    faces = cards_of(evening, deck).faces
    fitting = (name for name, face in faces.items() if fold(text) in (fold(name), fold(face.text)))
    if not (card := next(fitting, None)):
        return None
    if card not in deck.places:
        if card not in pile_of(evening, deck):
            raise Refusal(f"{card} is in a hand, on the table or discarded.")
        deck.places.append(card)
    return _score(evening, deck, card), card


def _decks(evening: Evening, players: Sequence[str]) -> OneOf:
    return OneOf((Choice(deck, (deck.name,)) for deck in evening.decks), "deck")


@move(
    Offer(verbs=["turn deal"]),
    deck=_decks,
    to=Named(Field("to", "Who draws", optional=True, high=MAX_NAME)),
    shuffle=Named(Field("shuffle", "Shuffle", "flag")),
)
def deal_places(
    evening: Evening, players: Sequence[str], chance: Chance, deck: Deck, to: str | None, shuffle: bool
) -> list[Event]:
    """To one, or else to every player and every foe who stands."""
    names = [*players, *(name for name, foe in evening.foes.items() if not evening.is_down(foe))]
    if to:
        names = [find(to, [*players, *evening.foes], "player or foe")]
    elif not names:
        raise Refusal("There is nobody to deal to.")
    else:
        evening.discard_places()
    if shuffle:
        deck.discards = []
    elif len(pile_of(evening, deck)) < len(names) and deck.discards:
        raise Refusal(f"Too few cards of {deck.name} are left to go round. Shuffle and deal.")
    turns.stop_asking(evening, names)
    events = []
    for name, (score, card) in draw_places(evening, deck, chance, names).items():
        hidden = turns.is_hidden(evening.order, name)
        events += turns.enter(evening.order, name, score, players, hidden=hidden, card=card)
    return events if to else [*events, *turns.begin_round_again(evening)]
