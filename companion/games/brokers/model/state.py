"""Where a game stands. Players are known by seat number, so a replacement changes only a name."""

from typing import Literal

from pydantic import Field

from companion.core.game import Record
from companion.games.brokers.model.tables import ActionId, RoleId, RulingId, Special

#: The capital. Every other place is a castle, known by its owner's seat.
CAPITAL = -1
Actor = Literal["player", "follower", "operative"]
Winner = Literal["town", "scum", "nobody"]
_RANKS = ("second", "third", "fourth", "fifth")


class Follower(Record):
    #: A sworn player's seat, or for an NPC a number beyond the last seat.
    id: int
    sworn: bool = False
    arrested: bool = False


class Army(Record):
    place: int
    prepared: bool = False
    #: Its castle fell, so it cannot be prepared or moved.
    broken: bool = False
    siege_used: bool = False
    slate: list[int] = Field(default_factory=list)


class Player(Record):
    name: str
    role: RoleId
    scum: bool = False
    former_names: list[str] = Field(default_factory=list)
    #: Whether the last of the former names was this same person's, and not that of one whom they replaced.
    renamed: bool = False
    alive: bool = True
    removed: bool = False
    location: int = CAPITAL
    guard: bool = False
    office: bool = False
    hostage: bool = False
    followers: list[Follower] = Field(default_factory=list)
    #: The pledge that everyone heard. Service can end in secret, so `State.liege` may differ.
    pledged_to: int | None = None
    army: Army | None = None
    conqueror: int | None = None
    specials: list[Special] = Field(default_factory=list)
    escape: int | None = None
    ally_used: bool = False
    can_infiltrate: bool = False

    @property
    def party(self) -> list[Follower]:
        """The followers at liberty, second first."""
        return [follower for follower in self.followers if not follower.arrested]


class Cancellation(Record):
    why: str
    ruling: RulingId


class Order(Record):
    action: ActionId
    sender: int
    #: Whose rank, guard and place count: the sender, or the liege of a sworn sender.
    leader: int
    actor: Actor = "player"
    follower: int | None = None
    targets: list[int] = Field(default_factory=list)
    places: list[int] = Field(default_factory=list)
    sent: int = 0
    #: The week that begins with this order resolved.
    due: int = 0
    #: Orders to a sworn player are given in public, whatever the action.
    spoken: bool = False
    #: A cancelled order waits for its turn, so that the timing of the news betrays nothing.
    cancelled: Cancellation | None = None


class Thread(Record):
    kind: Literal["scum", "brokers", "alliance"]
    members: list[int]
    observers: list[int] = Field(default_factory=list)

    @property
    def key(self) -> str:
        """Made from the members, because a serial number would count other people's alliances."""
        return "-".join([self.kind, *map(str, self.members)]) if self.kind == "alliance" else self.kind


class ThisWeek(Record):
    """Everything that a lockdown wipes."""

    spent: list[str] = Field(default_factory=list)
    reported: list[int] = Field(default_factory=list)
    done: list[int] = Field(default_factory=list)
    distracted: list[int] = Field(default_factory=list)
    confined: list[int] = Field(default_factory=list)
    busy_guards: list[int] = Field(default_factory=list)
    votes: dict[int, int] = Field(default_factory=dict)


class State(Record):
    players: list[Player]
    week: int = 1
    voting: bool = False
    winner: Winner | None = None
    #: In the order in which they were sent.
    orders: list[Order] = Field(default_factory=list)
    threads: list[Thread] = Field(default_factory=list)
    this_week: ThisWeek = Field(default_factory=ThisWeek)
    #: Who began the week in the capital, and whether a second was with them.
    roll_call: dict[int, bool] = Field(default_factory=dict)
    distractor: int | None = None
    npcs: int = 0

    def number(self, name: str) -> int:
        """The seat of someone who is known to be playing."""
        seat = self.seat_of(name)
        assert seat is not None
        return seat

    def seat_of(self, name: str) -> int | None:
        seats = (
            seat for seat, player in enumerate(self.players) if player.name == name and not player.removed
        )
        return next(seats, None)

    def name(self, seat: int) -> str:
        return self.players[seat].name

    def names(self, seats: list[int]) -> list[str]:
        return [self.players[seat].name for seat in seats]

    def place_word(self, place: int) -> str:
        return "capital" if place == CAPITAL else self.name(place)

    def place_text(self, place: int) -> str:
        return "the capital" if place == CAPITAL else f"{self.name(place)}’s castle"

    def living(self) -> list[int]:
        return [seat for seat, player in enumerate(self.players) if player.alive]

    def living_scum(self) -> list[int]:
        return [seat for seat, player in enumerate(self.players) if player.alive and player.scum]

    def castles(self) -> list[int]:
        return [seat for seat, player in enumerate(self.players) if player.role == "noble"]

    def holder(self, place: int) -> int | None:
        if place == CAPITAL:
            return None
        owner = self.players[place]
        if owner.conqueror is not None:
            return owner.conqueror
        return place if owner.alive else None

    def is_open(self, place: int) -> bool:
        return place == CAPITAL or self.holder(place) is not None

    def open_places(self) -> list[int]:
        return [CAPITAL, *filter(self.is_open, self.castles())]

    def present(self, place: int) -> list[int]:
        return [seat for seat in self.living() if self.players[seat].location == place]

    def service(self, seat: int) -> tuple[int, Follower] | None:
        """A sworn player's liege, and their own place in that party."""
        liege = self.players[seat].pledged_to
        if liege is not None:
            for follower in self.players[liege].followers:
                if follower.id == seat:
                    return liege, follower
        return None

    def liege(self, seat: int) -> int | None:
        service = self.service(seat)
        return service[0] if service else None

    def is_arrested(self, seat: int) -> bool:
        service = self.service(seat)
        return service is not None and service[1].arrested

    def is_guarded(self, seat: int) -> bool:
        return self.players[seat].guard and seat not in self.this_week.busy_guards

    def rank_of(self, leader: int, follower: int | None) -> str:
        """Second or third, or plain follower for one who is no longer in the party."""
        ids = [member.id for member in self.players[leader].party]
        return _RANKS[ids.index(follower)] if follower in ids[: len(_RANKS)] else "follower"

    def pending(self) -> list[Order]:
        return [order for order in self.orders if not order.cancelled]

    def armies_at_capital(self) -> dict[int, Army]:
        return {
            seat: player.army
            for seat, player in enumerate(self.players)
            if player.alive and player.army and player.army.place == CAPITAL
        }

    def alliances(self) -> list[Thread]:
        return [thread for thread in self.threads if thread.kind == "alliance"]

    def alliance(self, first: int, second: int) -> Thread | None:
        return next((each for each in self.alliances() if each.members == sorted((first, second))), None)
