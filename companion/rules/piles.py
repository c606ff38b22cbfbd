"""`Pile`: cards in no order."""

from bisect import insort
from collections.abc import Iterable, Iterator
from typing import Any, Generic, Self, TypeVar

from pydantic import GetCoreSchemaHandler
from pydantic_core import core_schema

from companion.core.chance import Chance
from companion.core.errors import Refusal
from companion.core.words import counted
from companion.rules.cards import Cards

T = TypeVar("T")


class Pile(Generic[T]):
    """Cards in no order: every copy of a sheet's, or those given. Words or numbers may stand for cards.

    It is never shuffled, but drawn from at random. So two piles with the same cards are one position.

    >>> pile = Pile(["Swan", "Pie"])
    >>> pile += ["Pie"]
    >>> list(pile), pile.count("Pie"), "Eel" in pile
    (['Pie', 'Pie', 'Swan'], 2, False)
    """

    __slots__ = ("_cards",)

    def __init__(self, cards: Iterable[Any] = ()) -> None:
        #: Sorted, so that nothing can tell in what order they came.
        self._cards: list[Any] = sorted(_each(cards))

    def add(self, card: T) -> None:
        if isinstance(card, Pile | list):
            raise Refusal("add takes one card. For several, write “pile += cards”.")
        insort(self._cards, card)

    def remove(self, card: T) -> None:
        if isinstance(card, Pile | list):
            raise Refusal("remove takes one card. For several, write “pile -= cards”.")
        try:
            self._cards.remove(card)
        except ValueError:
            raise Refusal(f"there is no {card} in this pile to remove.") from None

    def clear(self) -> None:
        self._cards.clear()

    def count(self, card: T) -> int:
        return self._cards.count(card)

    def draw(self, chance: Chance, n: int = 1, label: str = "") -> "Pile[T]":
        """Take `n` out at random. `label` tells a GM with real cards what they are for."""
        if not isinstance(chance, Chance):
            raise Refusal("a pile is drawn from as in “pile.draw(chance, 3)”.")
        label = label or f"Draw {counted(n, 'card')}"
        drawn: Pile[T] = Pile(chance.draw(label, self._cards, n, ordered=False))
        for card in drawn._cards:
            self._cards.remove(card)
        return drawn

    def __iadd__(self, cards: Iterable[T]) -> Self:
        self._cards = sorted([*self._cards, *_each(cards)])
        return self

    def __isub__(self, cards: Iterable[T]) -> Self:
        for card in list(_each(cards)):
            self.remove(card)
        return self

    def __add__(self, cards: Iterable[T]) -> "Pile[T]":
        return Pile([*self, *_each(cards)])

    def __sub__(self, cards: Iterable[T]) -> "Pile[T]":
        rest: Pile[T] = Pile(self)
        rest -= cards
        return rest

    def __contains__(self, card: object) -> bool:
        return card in self._cards

    def __iter__(self) -> Iterator[T]:
        # A copy, since rules often take cards out as they go through them.
        return iter(tuple(self._cards))

    def __len__(self) -> int:
        return len(self._cards)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Pile) and self._cards == other._cards

    def __hash__(self) -> int:
        return hash(tuple(self._cards))

    def __repr__(self) -> str:
        return f"Pile({self._cards})"

    def __str__(self) -> str:
        return ", ".join(map(str, self._cards)) or "nothing"

    @classmethod
    def __get_pydantic_core_schema__(cls, _: object, handler: GetCoreSchemaHandler) -> core_schema.CoreSchema:
        def read(cards: list[Any]) -> Any:
            try:
                return cls(cards)
            except TypeError:
                raise ValueError("a pile holds words or numbers, but not both") from None

        cards = handler.generate_schema(list[str | int | tuple[str | int, ...]])
        listed = core_schema.plain_serializer_function_ser_schema(list, return_schema=cards)
        return core_schema.no_info_after_validator_function(read, cards, serialization=listed)


def _each(cards: Iterable[Any]) -> Iterable[Any]:
    if type(cards) is list:
        return cards
    if type(cards) is Pile:
        return cards._cards
    if isinstance(cards, Cards):
        return (card for card in cards for _ in range(card.copies))
    # One card must not fall apart into its letters.
    return [cards] if isinstance(cards, str) else cards


class Backs(int):
    """What a seat sees of a pile that lies face down: how many cards it holds, also as its `len`."""

    def __len__(self) -> int:
        return int(self)
