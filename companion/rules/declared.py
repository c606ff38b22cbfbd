"""The base of a game with a state of its own, whose commands are declared with `@move`."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, NamedTuple, Self

from companion.core.chance import Chance
from companion.core.commands import Command, Field, Option
from companion.core.events import Event
from companion.core.game import Game, State, Tables, Words
from companion.rules.declaring import Step
from companion.rules.lazy_moves import LazyMoves
from companion.rules.moves import Moves


class Override(NamedTuple):
    """A value that the GM can set. Its field holds the present value as its default.

    >>> from types import SimpleNamespace
    >>> state = SimpleNamespace(round=3)
    >>> Override.of(state, "round", Field("round", "Round", "number", low=1)).field.default
    3
    """

    field: Field
    #: Takes a value that the field has accepted, and may return events.
    set: Callable[[Any], Iterable[Event] | None]

    @classmethod
    def of(cls, record: object, attribute: str, field: Field) -> Self:
        """For a value that is just an attribute of the state or of one of its parts.

        >>> Override.of(Field("", "Old"), "label", Field("label", "Label")).field.default
        'Old'
        """
        return cls(replace(field, default=getattr(record, attribute)), partial(setattr, record, attribute))


class DeclaredGame(Game[Tables, State]):
    """A `Game` that names its `declared` moves and what is `settable`, from which the rest follows.

    >>> from companion import move
    >>> @move
    ... def rest(state, tables, chance):
    ...     return []
    >>> class Idle(DeclaredGame):
    ...     declared = Moves(rest)
    >>> Idle().verbs
    ['rest']
    """

    declared: Moves

    @cached_property
    def verbs(self) -> Collection[str]:  # type: ignore[override]
        return self.declared.verbs

    def plan(self, tables: Tables, state: State, command: Command) -> Step:
        """Extend this for what comes before or after every move."""
        return self.declared.plan(state, tables, command)

    def check(self, tables: Tables, state: State, command: Command) -> None:
        self.plan(tables, state, command)

    def apply(self, tables: Tables, state: State, command: Command, chance: Chance) -> list[Event]:
        return self.plan(tables, state, command)(chance)

    def options(self, tables: Tables, state: State, seat: str) -> Sequence[Option]:
        return self.declared.options(state, tables, seat)

    def moves(self, tables: Tables, state: State, seat: str) -> Sequence[Words]:
        if not self.to_act(tables, state):
            return ()
        return LazyMoves(
            partial(self.declared.candidates, state, tables, seat),
            lambda words: self.plan(tables, state, Command(words, seat)),
        )

    def settable(self, tables: Tables, state: State) -> Iterable[Override]:
        return ()

    def overrides(self, tables: Tables, state: State) -> Sequence[Field]:
        return [each.field for each in self.settable(tables, state)]

    def override(self, tables: Tables, state: State, key: str, value: Any) -> list[Event]:
        chosen = next(each for each in self.settable(tables, state) if each.field.name == key)
        return list(chosen.set(value) or ())
