"""What an evening holds. Like a game's state, it is stored with every step."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import count
from typing import Annotated, Literal, Self

from pydantic import Field, PlainSerializer, model_validator

from companion.core.errors import Refusal
from companion.core.events import GM, PUBLIC, Event, secret
from companion.core.game import Record
from companion.core.names import clean_name, find, fold
from companion.core.numbers import jsonable
from companion.rules.declaring import Offer

OWN_DICE = "(own dice)"
#: The most foes in the order. Every player has room besides.
MAX_FOES = 100
#: By the `key` of each name that they go by.
_ROLES = {
    **dict.fromkeys(("hp", "hitpoints"), "HP"),
    **dict.fromkeys(("ac", "armorclass", "armourclass"), "AC"),
    **dict.fromkeys(("attack", "tohit"), "Attack"),
    **dict.fromkeys(("damage", "dmg"), "Damage"),
    **dict.fromkeys(("initiative", "init", "order"), "Initiative"),
}
Look = Literal["number", "bar", "clock"]
Score = Annotated[Fraction, PlainSerializer(jsonable)]
#: Where an entry stands in the turn order: minus its score, if it has one, and its serial.
Place = tuple[Score | None, int]


@lru_cache(maxsize=1024)
def key(name: str) -> str:
    """The form in which names are matched, so that the parameter `hit_points` reads “Hit points”."""
    return re.sub(r"[\s_-]+", "", fold(name))


def role_of(name: str) -> str:
    """What a tracker or a roll of this name does in a fight, if anything."""
    return _ROLES.get(key(name), "")


def is_hp(name: str) -> bool:
    return role_of(name) == "HP"


class Tracker(Record):
    name: str
    #: `GM`, `PUBLIC`, a player or a foe. The GM sees them all.
    owner: str
    value: int
    most: int | None = None
    look: Look = "number"
    #: Where taking away stops, if it has a most.
    least: int = 0

    @property
    def title(self) -> str:
        return self.name if self.owner in (GM, PUBLIC) else f"{self.owner}’s {self.name}"

    @property
    def reading(self) -> str:
        return str(self.value) if self.most is None else f"{self.value} of {self.most}"


class SavedRoll(Record):
    name: str
    owner: str
    expression: str
    dialect: str = ""
    #: The names that the expression needs, so that a page can find their values without parsing it.
    parameters: list[str] = Field(default_factory=list)
    #: The values that were fixed when it was kept.
    values: dict[str, int] = Field(default_factory=dict)
    #: For a parameter that reads a tracker of another name, that name.
    sources: dict[str, str] = Field(default_factory=dict)
    to: str | None = None


class AskedRoll(Record):
    """A roll that the GM has asked of one player, who is its owner."""

    roll: SavedRoll
    #: Whether the total places the player in the turn order.
    order: bool = False
    answer: str | None = None
    #: Whether the faces were entered, and not rolled by Companion.
    own_dice: bool = False

    @property
    def topic(self) -> str:
        return self.roll.name or self.roll.expression

    @property
    def reply(self) -> str | None:
        return f"{self.answer} {OWN_DICE}" if self.own_dice else self.answer


class Entrant(Record):
    """A row of the turn order. One that is no player is a foe, and what it owns goes when it does."""

    name: str
    #: Without one, it goes after all who have one.
    score: Score | None = None
    #: Breaks ties. It counts hidden entries too, so it is never shown.
    serial: int
    player: bool = False
    hidden: bool = False
    #: The round of its next turn. No edit changes that, so nobody loses a turn or gains one.
    due: int = 0
    #: The card that gave it its score.
    card: str = ""
    #: For a foe: whether the players see its hit points and conditions.
    revealed: bool = False

    @property
    def place(self) -> Place:
        return None if self.score is None else -self.score, self.serial

    @property
    def is_laid_open(self) -> bool:
        """Whether the players see a foe's hit points and conditions now."""
        return self.revealed and not self.hidden

    def visible_to(self, seat: str) -> bool:
        return not self.hidden or seat == GM or (self.player and seat == self.name)


class Order(Record):
    """`at` and `round` move among the open entries alone, so they say nothing of the hidden ones."""

    entrants: list[Entrant] = Field(default_factory=list)
    #: The place at which the last open turn began.
    at: Place | None = None
    round: int = 0
    #: The serials of the hidden entries that have had the turn since `at` last moved.
    aside: list[int] = Field(default_factory=list)
    serials: int = 0
    lowest_first: bool = False
    #: The rounds in which only hidden entries had turns. The GM alone counts them.
    unseen_rounds: int = 0
    #: By folded name, when each who was taken out was due. To come back gives no second turn.
    left: dict[str, int] = Field(default_factory=dict)
    #: What a player rolls for a place, unless they have a saved roll for that.
    dice: str = "d20"

    def rank(self, place: Place) -> tuple[bool, Fraction, int]:
        """Lower comes first."""
        minus_score = place[0] or Fraction()
        return place[0] is None, -minus_score if self.lowest_first else minus_score, place[1]

    def round_of(self, place: Place, at: Place | None, number: int) -> int:
        """When a place comes up next, if the turn is `at` in this round."""
        return number + (at is None or self.rank(place) <= self.rank(at))

    @model_validator(mode="after")
    def _date_entrants(self) -> Self:
        """Release 18570c7 stored only where the turn was."""
        for each in self.entrants:
            if not each.due:
                has_acted_unseen = each.hidden and each.serial in self.aside
                each.due = self.round_of(each.place, self.at, self.round) + has_acted_unseen
        return self


class Mark(Record):
    """A condition."""

    owner: str
    text: str
    #: How many of its bearer's turns it lasts, if it ends by itself.
    turns: int | None = None
    #: Those that have begun and are not yet taken off. To do so at a hidden turn would betray that turn.
    begun: int = 0


class Deck(Record):
    """Where the cards are that have left the pile. Its sheet is in `Prepared`."""

    name: str
    #: By player or `GM`. The cards that lie face up on the table are `PUBLIC`'s.
    hands: dict[str, list[str]] = Field(default_factory=dict)
    #: The cards of each hand that lie face up before their holder.
    shown: dict[str, list[str]] = Field(default_factory=dict)
    #: Those that are places in the turn order.
    places: list[str] = Field(default_factory=list)
    discards: list[str] = Field(default_factory=list)


class FoeRow(Record):
    """One kind of foe, as a row of a sheet gives it."""

    name: str
    count: int = 1
    #: A score or dice.
    order: str = ""
    hidden: bool = False
    #: Its trackers and saved rolls, by heading.
    cells: dict[str, str] = Field(default_factory=dict)


class Prepared(Record):
    """What is large and seldom changes, so that steps share one copy of it."""

    #: The sheet of each deck.
    decks: dict[str, str] = Field(default_factory=dict)
    encounters: dict[str, list[FoeRow]] = Field(default_factory=dict)


class Evening(Record):
    trackers: list[Tracker] = Field(default_factory=list)
    rolls: list[SavedRoll] = Field(default_factory=list)
    requests: list[AskedRoll] = Field(default_factory=list)
    order: Order = Field(default_factory=Order)
    marks: list[Mark] = Field(default_factory=list)
    decks: list[Deck] = Field(default_factory=list)
    #: The title of each session that has ended, which may be empty.
    sessions: list[str] = Field(default_factory=list)
    prepared: Prepared = Field(default_factory=Prepared, exclude=True)

    @property
    def foes(self) -> dict[str, Entrant]:
        return {each.name: each for each in self.order.entrants if not each.player}

    def tracker_for(self, owner: str, role: str) -> Tracker | None:
        return next(
            (each for each in self.trackers if each.owner == owner and role_of(each.name) == role), None
        )

    def roll_for(self, owner: str, role: str) -> SavedRoll | None:
        return next((each for each in self.rolls if each.owner == owner and role_of(each.name) == role), None)

    def hp_of(self, owner: str) -> Tracker | None:
        return self.tracker_for(owner, "HP")

    def is_down(self, entrant: Entrant) -> bool:
        """A player at 0 keeps their turn, in which many games have them fight for their life."""
        hp = None if entrant.player else self.hp_of(entrant.name)
        return hp is not None and hp.value <= 0

    def discard_places(self) -> None:
        for deck in self.decks:
            deck.discards, deck.places = deck.discards + deck.places, []

    def reseat(self, names: Mapping[str, str | None], players: Sequence[str]) -> list[Event]:
        """Follow people to their new names. What belonged to one whose name maps to None goes."""
        seated, foes = set(map(fold, players)), self.foes
        taken = seated | set(map(fold, foes))
        # A foe whose name a player has taken must give way, or the player would see all that it has.
        displaced = {
            name: next(new for n in count(1) if fold(new := name + "′" * n) not in taken)
            for name in foes
            if fold(name) in seated
        }
        self.rename({**names, **displaced})
        return [
            secret(f"A player has the name {old}, so that foe is now {new}.", "turn")
            for old, new in displaced.items()
        ]

    def rename(self, names: Mapping[str, str | None]) -> None:
        owned: list[Tracker | SavedRoll | Mark] = [*self.trackers, *self.rolls, *self.marks]
        for item in (*owned, *(request.roll for request in self.requests)):
            item.owner = names.get(item.owner, item.owner) or ""
            if isinstance(item, SavedRoll) and item.to:
                item.to = names.get(item.to, item.to) or GM
        for entrant in self.order.entrants:
            entrant.name = names.get(entrant.name, entrant.name) or ""
        for deck in self.decks:
            hands = [(names.get(name, name), cards) for name, cards in deck.hands.items()]
            deck.hands = {name: cards for name, cards in hands if name}
            deck.shown = {new: cards for old, cards in deck.shown.items() if (new := names.get(old, old))}
            deck.discards += [card for name, cards in hands if not name for card in cards]
        self.trackers = [tracker for tracker in self.trackers if tracker.owner]
        self.rolls = [roll for roll in self.rolls if roll.owner]
        self.marks = [mark for mark in self.marks if mark.owner]
        self.requests = [request for request in self.requests if request.roll.owner]
        self.order.entrants = [entrant for entrant in self.order.entrants if entrant.name]


#: For a command that the GM and the players alike may use.
ANYONE = Offer(to=lambda evening, seat: True)


def named(text: str, what: str) -> str:
    try:
        return clean_name(text)
    except ValueError as error:
        raise Refusal(f"For {what}, {error}.") from None


def told_to(owner: str, text: str, kind: str) -> Event:
    """An event for whoever sees what this owner has."""
    return Event(text, frozenset({owner} - {GM}), kind)


def names_in(
    text: str, names: Sequence[str], what: str, others: Mapping[str, str] | None = None
) -> list[str]:
    """Each name in `Ada,Bo`, once. `others` are further words for some of them."""
    parts, found = text.split(","), []
    known = {**(others or {}), **{fold(name): name for name in names}}
    most_parts = max((name.count(",") for name in names), default=0) + 1
    while parts:
        # A name may itself hold a comma.
        length = next((n for n in range(most_parts, 1, -1) if fold(",".join(parts[:n])) in known), 1)
        name, parts = ",".join(parts[:length]), parts[length:]
        if name.strip():
            found.append(known.get(fold(name)) or find(name.strip(), names, what))
    return list(dict.fromkeys(found))


def leading_list(words: Sequence[str]) -> tuple[str, Sequence[str]]:
    """A leading `Ada,Bo` or `Ada, Bo`, and the words after it."""
    end = next((at for at, word in enumerate(words, 1) if not word.rstrip().endswith(",")), len(words))
    return " ".join(words[:end]), words[end:]


def seats_named(words: Sequence[str], players: Sequence[str]) -> tuple[list[str], Sequence[str]]:
    """The seats that the words begin with, and the words after them."""
    text, rest = leading_list(words)
    seats = names_in(text, [PUBLIC, *players], "seat", {"all": PUBLIC, "everyone": PUBLIC})
    return [PUBLIC] if PUBLIC in seats else seats, rest
