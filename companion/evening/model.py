"""What an evening holds. Like a game's state, it is stored with every step."""

from collections.abc import Mapping, Sequence
from typing import Literal

from pydantic import Field

from companion.core.errors import Refusal
from companion.core.events import GM, PUBLIC, Event
from companion.core.game import Record
from companion.core.names import clean_name, find, fold
from companion.rules.declaring import Offer

OWN_DICE = "(own dice)"
Look = Literal["number", "bar", "clock"]
#: Where an entry stands in the turn order. Lower comes first.
Place = tuple[int, int]


class Tracker(Record):
    name: str
    #: `GM`, `PUBLIC` or a player. The GM sees them all.
    owner: str
    value: int
    most: int | None = None
    look: Look = "number"

    @property
    def title(self) -> str:
        return self.name if self.owner in (GM, PUBLIC) else f"{self.owner}’s {self.name}"

    @property
    def reading(self) -> str:
        return str(self.value) if self.most is None else f"{self.value} of {self.most}"

    def visible_to(self, seat: str) -> bool:
        return seat in (GM, self.owner) or self.owner == PUBLIC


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
    def reply(self) -> str | None:
        return f"{self.answer} {OWN_DICE}" if self.own_dice else self.answer


class Entrant(Record):
    name: str
    score: int
    #: Breaks ties. It counts hidden entries too, so it is never shown.
    serial: int
    player: bool = False
    hidden: bool = False

    @property
    def place(self) -> Place:
        return -self.score, self.serial

    def visible_to(self, seat: str) -> bool:
        return not self.hidden or seat == GM or (self.player and seat == self.name)


class Order(Record):
    """`at` and `round` move among the open entries alone, so they say nothing of the hidden ones."""

    entrants: list[Entrant] = Field(default_factory=list)
    at: Place | None = None
    round: int = 0
    #: The serials of the hidden entries that have had the turn since `at` last moved.
    aside: list[int] = Field(default_factory=list)
    serials: int = 0


class Evening(Record):
    trackers: list[Tracker] = Field(default_factory=list)
    rolls: list[SavedRoll] = Field(default_factory=list)
    requests: list[AskedRoll] = Field(default_factory=list)
    order: Order = Field(default_factory=Order)
    #: The title of each session that has ended, which may be empty.
    sessions: list[str] = Field(default_factory=list)

    def reseat(self, names: Mapping[str, str | None], players: Sequence[str]) -> None:
        """Follow people to their new names. What belonged to one whose name maps to None goes."""
        owned: list[Tracker | SavedRoll] = [*self.trackers, *self.rolls, *(r.roll for r in self.requests)]
        for item in owned:
            item.owner = names.get(item.owner, item.owner) or ""
            if isinstance(item, SavedRoll) and item.to:
                item.to = names.get(item.to, item.to) or GM
        self.trackers = [tracker for tracker in self.trackers if tracker.owner]
        self.rolls = [roll for roll in self.rolls if roll.owner]
        self.requests = [request for request in self.requests if request.roll.owner]
        seated = set(map(fold, players))
        taken = seated | {fold(entrant.name) for entrant in self.order.entrants}
        for entrant in self.order.entrants:
            if entrant.player:
                entrant.name = names.get(entrant.name, entrant.name) or ""
            elif fold(entrant.name) in seated:  # A player has taken this name, so it is theirs now.
                while fold(entrant.name) in taken:
                    entrant.name += "′"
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


def seats_named(words: Sequence[str], players: Sequence[str]) -> tuple[list[str], Sequence[str]]:
    """The seats in a leading `Ada,Bo` or `Ada, Bo`, and the words after them."""
    end = next((at for at, word in enumerate(words, 1) if not word.rstrip().endswith(",")), len(words))
    parts = " ".join(words[:end]).split(",")
    known = {"all": PUBLIC, "everyone": PUBLIC} | {fold(name): name for name in (PUBLIC, *players)}
    seats = []
    while parts:
        # A name may itself hold a comma.
        length = next((n for n in range(len(parts), 1, -1) if fold(",".join(parts[:n])) in known), 1)
        text, parts = ",".join(parts[:length]), parts[length:]
        if text.strip():
            seats.append(known.get(fold(text)) or find(text.strip(), [PUBLIC, *players], "seat"))
    return [PUBLIC] if PUBLIC in seats else list(dict.fromkeys(seats)), words[end:]
