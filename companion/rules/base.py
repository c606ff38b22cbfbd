"""What the author of a one-file game writes with."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, NamedTuple, Self, TypeAlias, TypeVar

from pydantic import ConfigDict
from pydantic_core import core_schema

from companion.core.chance import Chance
from companion.core.names import MAX_PLAYERS
from companion.core.tables import Row
from companion.rules.cards import Cards

T = TypeVar("T")
MARKS = OWN, OTHERS, HIDDEN, SCORE, UNDRAWN = "own", "others", "hidden", "score", "undrawn"
#: Not `None`, which a rule may pass by mistake, and which must not give a secret to the whole table.
_EVERYONE: Any = object()

#: A list by seat, of which each seat sees its own entry: `cards: Own[list[int]]`.
Own: TypeAlias = Annotated[T, OWN]
#: A field that only the GM sees: `pile: Hidden[list[int]]`.
Hidden: TypeAlias = Annotated[T, HIDDEN]
#: A list by seat, of which each seat sees every entry but its own: `hats: Others[list[str]]`.
Others: TypeAlias = Annotated[T, OTHERS]
#: Points, which screens and reports show as the score: `points: Score[list[int]]`.
Score: TypeAlias = Annotated[T, SCORE]
#: Bookkeeping that screens leave out. It is no secret: `passes: Undrawn[int]`.
Undrawn: TypeAlias = Annotated[T, UNDRAWN]


class Seat(int):
    """A seat's number from 0, which is written as its player's name.

    >>> dealer: Seat = 0  # a field that screens show as a player
    """

    name: str

    def __new__(cls, number: int, name: str) -> Self:
        self = super().__new__(cls, number)
        self.name = name
        return self

    def __getnewargs__(self) -> tuple[Any, ...]:
        return int(self), self.name

    def __str__(self) -> str:
        return self.name

    def __format__(self, spec: str) -> str:
        return format(int(self) if spec.endswith("d") else self.name, spec)

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: object) -> core_schema.CoreSchema:
        return core_schema.int_schema()


class Told(NamedTuple):
    """One call of `tell`."""

    text: str
    #: `None` for everyone.
    seats: tuple[int, ...] | None


class _NoStrays(type):
    """Without a `__dict__`, setting a field that was never declared fails at once and is not lost."""

    @classmethod
    def __prepare__(cls, name: str, bases: tuple[type, ...], /, **_: Any) -> dict[str, object]:
        return {"__slots__": ()}


class Rules(metaclass=_NoStrays):
    """A game. Its annotated fields are the state, its `@move` methods the moves, and `result` ends it.

    >>> from companion import move
    >>> class Toss(Rules, players=1):
    ...     face: int = 0
    ...     @move
    ...     def toss(self, tables, chance):
    ...         self.face = chance.roll("Coin", 1, 2).total
    ...     def result(self, tables):
    ...         return [self.face - 1] if self.face else None
    """

    class Tables(Row):
        """The dials. Subclass it as `Tables`, with a default for each.

        >>> class Tables(Rules.Tables):
        ...     goal: int = 100
        >>> Tables(goal=40).goal
        40
        """

        model_config = ConfigDict(validate_default=True)

        @classmethod
        def __pydantic_init_subclass__(cls, **_: Any) -> None:
            # Cards are a table file of their own, and no part of the one that holds the other dials.
            for dial in cls.model_fields.values():
                dial.exclude = dial.exclude or isinstance(dial.default, Cards)

    #: The numbers of players that may sit down.
    player_counts: ClassVar[Sequence[int]] = (2,)
    if TYPE_CHECKING:
        #: How many sat down.
        players: int
        #: The seat to move, from 0.
        turn: int
        _seats: tuple[Seat, ...]
        _told: list[Told]

    def __init_subclass__(cls, players: int | Iterable[int] | None = None) -> None:
        if players is not None:
            counts = sorted(players) if isinstance(players, Iterable) else [players]
            if not counts or not all(isinstance(n, int) and 1 <= n <= MAX_PLAYERS for n in counts):
                raise ValueError(f"players is a number from 1 to {MAX_PLAYERS}, or a range of them")
            cls.player_counts = counts

    @property
    def seats(self) -> list[Seat]:
        """Each is its number from 0, and is written as its player's name.

        >>> def setup(self, tables, chance):
        ...     self.hands = [[] for seat in self.seats]
        """
        return list(self._seats)

    def tell(self, text: object, to: int | Iterable[int] = _EVERYONE) -> None:
        """Say something to everyone, or `to` one seat or several, even from a secret move.

        >>> def peek(self, tables, chance, rival):
        ...     self.tell(f"{rival} holds {self.cards[rival]}", to=self.turn)
        """
        if to is _EVERYONE:
            self._told.append(Told(str(text), None))
            return
        seats = list(to) if isinstance(to, Iterable) and not isinstance(to, str) else [to]
        if not all(isinstance(seat, int) and 0 <= seat < self.players for seat in seats):
            raise ValueError(f"to= takes a seat from 0 to {self.players - 1}, or several, not {to!r:.60}")
        self._told.append(Told(str(text), tuple(sorted(set(map(int, seats))))))

    def setup(self, tables: Any, chance: Chance) -> object:
        """Deal or lay out, once, before the first move.

        >>> def setup(self, tables, chance):
        ...     self.cards = chance.draw("Deal", ["Jack", "Queen", "King"], self.players)
        """
        return None

    def result(self, tables: Any) -> Sequence[Any] | None:
        """`None` while the game goes on, then each seat's payoff.

        >>> def result(self, tables):
        ...     if max(self.scores) >= tables.goal:
        ...         return [int(score >= tables.goal) for score in self.scores]
        """
        raise NotImplementedError
