"""The orders that a bot chooses among."""

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import product

from companion.core.commands import Field, Option
from companion.core.game import Words
from companion.games.brokers.model.state import State
from companion.games.brokers.model.tables import Tables
from companion.games.brokers.rules.options import order_options
from companion.rules.lazy_moves import LazyMoves

#: Ends a bot's week. A player who has been heard from may send more, so `pass` cannot say this.
DONE: Words = ("done",)


def _values(field: Field) -> list[object]:
    """Of all the slates that could be named, only a sample: each run of neighbours."""
    choices = list(field.choices)
    if field.kind == "choices":
        return [choices[at : at + (field.high or 1)] for at in range(len(choices))]
    return list(choices)


class Orders(LazyMoves):
    def __init__(self, tables: Tables, state: State, seat: int, check: Callable[[Words], object]) -> None:
        super().__init__(self._filled, check)
        self._offered = order_options(tables, state, seat)

    @cached_property
    def options(self) -> list[Option]:
        """The forms that the orders come from, for a bot that would rather fill one in."""
        return list(self._offered)

    def _filled(self) -> Iterator[tuple[Words, bool]]:
        yield DONE, True
        for option in self.options:
            names = [field.name for field in option.fields]
            for values in product(*map(_values, option.fields)):
                yield option.fill(dict(zip(names, values, strict=True))), False
