"""A whole game in memory, for bots and analyses: the real rules, with no save, undo or tray."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from companion.core.chance import Chance
from companion.core.commands import Command, keywords
from companion.core.events import Event
from companion.core.game import AnyGame, Payoffs, Setup, View, Words
from companion.core.sheets import Sheet


@dataclass
class Match:
    game: AnyGame
    tables: Any
    state: Any
    chance: Chance
    #: Each command since the start, with what came of it.
    steps: list[tuple[Command, list[Event]]] = field(default_factory=list)

    @classmethod
    def begin(cls, game: AnyGame, tables: Any, roster: Sheet, chance: Chance) -> Self:
        """Every setting is at its default."""
        setup = Setup(roster, keywords([], game.settings(tables)))
        return cls(game, tables, game.start(tables, setup, chance)[0], chance)

    @property
    def seats(self) -> Sequence[str]:
        return self.game.seats(self.state)

    @property
    def to_act(self) -> Sequence[str]:
        return self.game.to_act(self.tables, self.state)

    @property
    def result(self) -> Payoffs | None:
        return self.game.result(self.tables, self.state)

    def moves(self, seat: str) -> Sequence[Words]:
        """A game with very many moves may give a sequence that makes them only when asked."""
        moves = self.game.moves(self.tables, self.state, seat)
        return moves if isinstance(moves, Sequence) else list(moves)

    def view(self, seat: str) -> View:
        return self.game.view(self.tables, self.state, seat)

    def check(self, command: Command) -> None:
        self.game.check(self.tables, self.state, command)

    def do(self, seat: str, *words: str) -> list[Event]:
        """Check a command and carry it out. A refused one changes nothing."""
        command = Command(words, seat)
        self.check(command)
        events = self.game.apply(self.tables, self.state, command, self.chance)
        self.steps.append((command, events))
        return events

    def reload(self) -> None:
        """Store the state and read it back, as a save does between steps."""
        self.state = self.game.state_type.model_validate_json(self.state.model_dump_json())
