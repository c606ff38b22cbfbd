"""A run: what the whole table knows, and the little that it does not."""

from typing import Annotated, Literal

from pydantic import Field, PlainSerializer, PlainValidator

from companion.core.errors import Refusal
from companion.core.game import Record
from companion.games.silvereye.model.cards import Card, read_token
from companion.rules.seating import Seated

Direction = Literal["upper", "lower"]
DIRECTIONS: tuple[Direction, Direction] = ("upper", "lower")
Phase = Literal["deal", "play", "mastery", "event", "ordinance", "station", "over"]
Ending = Literal["normal", "original", "collapse", "shortfall"]
LOSSES: tuple[Ending, Ending] = ("collapse", "shortfall")


def _read_card(value: object) -> Card:
    try:
        (card,) = read_token(str(value).lower())
    except Refusal as error:
        raise ValueError(str(error)) from None
    return card


Stored = Annotated[Card, PlainValidator(_read_card), PlainSerializer(Card.__str__, return_type=str)]


class Member(Record):
    """A character in a slot."""

    id: str
    original: bool = False
    #: What `store` effects have built up. It is added to every assignment.
    stored: int = 0


class Constraint(Record):
    kind: str
    #: The marked suit, for a kind whose condition asks for one.
    suit: str = ""


class Run(Seated):
    """Open information. Scoring reads nothing else, so any seat can preview a play from its view."""

    #: The one player who may act, or nobody in particular.
    pilot: str | None = None
    physical: bool = False
    authority: str = ""
    #: Marks earned towards the Authority's deck growth.
    marks: int = 0
    phase: Phase = "play"
    ending: Ending | None = None

    round: int = 1
    target: int = 1
    upper: int = 0
    lower: int = 0
    activity: int = 0
    assignments: int = 0
    discards: int = 0
    discards_used: int = 0
    #: The hand of each assignment in this round.
    plays: list[str] = Field(default_factory=list)
    last_direction: Direction | None = None
    #: The constraints of every round up to the next one.
    schedule: list[list[Constraint]] = Field(default_factory=list)

    load: int = 0
    credits: int = 0
    mastery: dict[str, int] = Field(default_factory=dict)
    crew: list[Member] = Field(default_factory=list)
    ordinances: list[str] = Field(default_factory=list)
    protocols: list[str] = Field(default_factory=list)
    #: Lasting changes to allowances that protocols and events made.
    bonuses: dict[str, int] = Field(default_factory=dict)
    keys: int = 0
    records: list[str] = Field(default_factory=list)
    events_met: list[str] = Field(default_factory=list)

    #: The ids of the choices, ordinances or goods on offer.
    offers: list[str] = Field(default_factory=list)
    cooled: bool = False
    trained: int = 0

    deck: list[Stored] = Field(default_factory=list)
    face_up: list[Stored] = Field(default_factory=list)
    exhausted: list[Stored] = Field(default_factory=list)

    @property
    def total(self) -> int:
        return self.upper + self.lower

    @property
    def in_round(self) -> bool:
        return self.phase in ("deal", "play")

    @property
    def constraints(self) -> list[Constraint]:
        """Those in force: none between rounds."""
        return self.schedule[self.round - 1] if self.schedule and self.in_round else []

    @property
    def next_constraints(self) -> list[Constraint]:
        return self.schedule[self.round] if len(self.schedule) > self.round else []

    def reseat(self, old: str, new: str | None) -> None:
        super().reseat(old, new)
        self.pilot = new if self.pilot == old else self.pilot

    def level(self, hand: str) -> int:
        return self.mastery.get(hand, 1)


class State(Run):
    #: Drawn once from the save's seed. All later luck is keyed by it, the round and the purpose.
    salt: int = 0
    face_down: list[Stored] = Field(default_factory=list)
    #: Kept sorted: the next card is picked as it is drawn, or entered from a physical deck.
    pile: list[Stored] = Field(default_factory=list)
