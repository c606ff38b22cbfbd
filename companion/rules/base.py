"""What the author of a one-file game writes with."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, TypeAlias, TypeVar, overload

from pydantic import ConfigDict

from companion.core.chance import Chance
from companion.core.names import MAX_PLAYERS
from companion.core.tables import Row

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])
OWN, HIDDEN = "own", "hidden"

#: A list by seat, of which each seat sees its own entry: `cards: Own[list[int]]`.
Own: TypeAlias = Annotated[T, OWN]
#: A field that only the GM sees: `pile: Hidden[list[int]]`.
Hidden: TypeAlias = Annotated[T, HIDDEN]


@dataclass(frozen=True)
class MoveRule:
    function: Callable[..., object]
    when: Callable[[Any, Any], object] | None
    choices: Callable[[Any, Any], Iterable[Any]] | None
    secret: bool

    @property
    def help(self) -> str:
        return " ".join((self.function.__doc__ or "").split())


@overload
def move(function: F, /) -> F: ...
@overload
def move(
    *,
    when: Callable[[Any, Any], object] | None = None,
    choices: Callable[[Any, Any], Iterable[Any]] | None = None,
    secret: bool = False,
) -> Callable[[F], F]: ...
def move(function: Any = None, /, *, when: Any = None, choices: Any = None, secret: bool = False) -> Any:
    """Make a method a move: open `when` that holds, once for each of its `choices`, and perhaps `secret`.

    >>> class Nim(Rules, players=2):
    ...     heap: int = 7
    ...     @move(choices=lambda self, tables: range(1, min(self.heap, 3) + 1))
    ...     def take(self, tables, chance, count):
    ...         self.heap, self.turn = self.heap - count, 1 - self.turn
    """

    def mark(method: Any) -> Any:
        method.move_rule = MoveRule(method, when, choices, secret)
        return method

    return mark if function is None else mark(function)


class _NoStrays(type):
    """Without a `__dict__`, setting a field that was never declared fails at once and is not lost."""

    @classmethod
    def __prepare__(cls, name: str, bases: tuple[type, ...], /, **_: Any) -> dict[str, object]:
        return {"__slots__": ()}


class Rules(metaclass=_NoStrays):
    """A game. Its annotated fields are the state, its `@move` methods the moves, and `result` ends it.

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

    #: The numbers of players that may sit down.
    player_counts: ClassVar[Sequence[int]] = (2,)
    if TYPE_CHECKING:
        #: How many sat down.
        players: int
        #: The seat to move, from 0.
        turn: int

    def __init_subclass__(cls, players: int | Iterable[int] | None = None) -> None:
        if players is not None:
            counts = sorted(players) if isinstance(players, Iterable) else [players]
            if not counts or not all(isinstance(n, int) and 1 <= n <= MAX_PLAYERS for n in counts):
                raise ValueError(f"players is a number from 1 to {MAX_PLAYERS}, or a range of them")
            cls.player_counts = counts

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
