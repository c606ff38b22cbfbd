"""The position of one reign. The order of the deck is not in it: a card is drawn when it falls."""

from typing import Literal

from pydantic import Field

from companion.core.game import Record
from companion.core.tables import Exact
from companion.games.reign.model.meters import NOBODY, ROOMS
from companion.games.reign.model.schema import Card
from companion.rules.seating import Seated


class Room(Record):
    occupant: str = NOBODY
    furnishing: int = 0


class Order(Record):
    """Buy for a need when it is at `level` or less. The supplier whose turn it is comes first."""

    level: int
    suppliers: list[str]


class Ending(Record):
    cause: str
    #: The title of the card that was being decided, if one was.
    card: str = ""


class Reign(Seated):
    beat: int = 0
    status: Literal["playing", "won", "lost"] = "playing"
    meters: dict[str, Exact]
    rooms: dict[str, Room] = Field(default_factory=lambda: {room: Room() for room in ROOMS})
    #: Needs and patrons whose card has been summoned and has not re-armed.
    disarmed: list[str] = Field(default_factory=list)
    #: The open card, then those that wait. An improvised card is held whole, any other by its id.
    queue: list[str | Card] = Field(default_factory=list)
    #: The deck's cards drawn since the last shuffle.
    drawn: list[str] = Field(default_factory=list)
    votes: dict[str, int] = Field(default_factory=dict)
    orders: dict[str, Order] = Field(default_factory=dict)
    #: Trust won and lost so far, by cause.
    gains: dict[str, int] = Field(default_factory=dict)
    losses: dict[str, int] = Field(default_factory=dict)
    ending: Ending | None = None

    def reseat(self, old: str, new: str | None) -> None:
        super().reseat(old, new)
        if (vote := self.votes.pop(old, None)) and new:
            self.votes[new] = vote
