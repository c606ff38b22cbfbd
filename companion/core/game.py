"""What a game offers. Saves, screens and the command line know nothing else about it."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from random import Random
from typing import Any, Protocol, TypeVar

from pydantic import BaseModel, ConfigDict

from companion.core.chance import Chance
from companion.core.commands import Command, Field, Option
from companion.core.events import PUBLIC, Event
from companion.core.faces import Face
from companion.core.measures import Measure
from companion.core.sheets import Sheet
from companion.core.tables import TableFiles

Tables = TypeVar("Tables")
State = TypeVar("State", bound=BaseModel)
Capability = TypeVar("Capability")
View = Mapping[str, Any]
#: A move, as the words of its command: `("roll",)`.
Words = tuple[str, ...]
Payoffs = Mapping[str, Fraction]
#: `(view, moves, luck) -> move`. A bot never gets the state. It may answer `"roll"` for `("roll",)`.
Bot = Callable[[View, Sequence[Words], Random], Words | str]


class Record(BaseModel):
    """The base of a state and its parts. Only the whole is validated, so only the whole builds a schema."""

    model_config = ConfigDict(defer_build=True)


@dataclass(frozen=True)
class Setup:
    roster: Sheet
    #: A checked, typed value for every field of `Game.settings`.
    settings: Mapping[str, Any]


class Game(Protocol[Tables, State]):
    """Rules with no I/O, clock or luck of their own. Subclass it; the members at the end have defaults.

    A state holds the position, not its history: the log keeps that, so steps stay cheap in a long game.
    """

    name: str
    title: str
    #: One sentence for the home screen.
    blurb: str
    state_type: type[State]
    #: The roster's columns, for the editor on the home screen. The example is the table `roster.csv`.
    roster_columns: Sequence[Field]
    #: Whether a roster's other columns are trackers and saved rolls, and `join NAME` seats a newcomer.
    takes_party: bool = False
    #: Whether `status` names a round, so that a deadline is over when it changes.
    plays_in_rounds: bool = True
    #: Its own verbs. They come before the shared ones, as `roll` does in Pig. With `join NAME`,
    #: `rename OLD NEW` and `remove NAME` among them, the Players dialog offers those.
    verbs: Collection[str] = ()
    #: What only some games can do, each as an object: `PackedRules` for solvers, `Version` for saves.
    capabilities: Collection[object] = ()

    def load_tables(self, files: TableFiles) -> Tables:
        """Validate the table files, or raise `TableError`."""

    def start(self, tables: Tables, setup: Setup, chance: Chance) -> tuple[State, list[Event]]: ...

    def seats(self, state: State) -> Sequence[str]:
        """The players' names. Every game also has the seats `gm` and `public`."""

    def options(self, tables: Tables, state: State, seat: str) -> Sequence[Option]:
        """What a seat may try now, built only from what it may know."""

    def check(self, tables: Tables, state: State, command: Command) -> None:
        """Raise `Refusal` if the command is not allowed, disclosing no secret. Changes nothing."""

    def apply(self, tables: Tables, state: State, command: Command, chance: Chance) -> list[Event]:
        """Carry out a checked command by changing `state`. A save passes a copy, and drops it on an error."""

    def view(self, tables: Tables, state: State, seat: str) -> View:
        """What a seat may know, as JSON values and fractions. Build it up; never strip the state down."""

    def overrides(self, tables: Tables, state: State) -> Sequence[Field]:
        """The values that the GM can `set`, each with its present value as the default."""

    def override(self, tables: Tables, state: State, key: str, value: Any) -> list[Event]:
        """Set one of `overrides` to a value that its field accepted, and return any consequences."""

    def status(self, tables: Tables, state: State) -> str:
        """Where the game stands, in a few words that everyone may read: "Round 3"."""

    def capability(self, kind: type[Capability]) -> Capability | None:
        """The one of `capabilities` that is of this kind, if the game declares one."""
        return next((found for found in self.capabilities if isinstance(found, kind)), None)

    def load_saved_tables(self, files: TableFiles) -> Tables:
        """Like `load_tables`, for the files in a save, which other rules may have written."""
        return self.load_tables(files)

    def check_saved(self, state: State) -> None:
        """Raise an error that names the cause, if a save could not hold this state."""
        return

    def dial_fields(self, files: TableFiles) -> Sequence[Field]:
        """The dials that the form for a new game offers in place of `settings`."""
        return ()

    def settings(self, tables: Tables) -> Sequence[Field]:
        """What can be chosen when a game starts, each with a default."""
        return ()

    def roster_rows(self, sheet: Sheet) -> list[dict[str, str]]:
        """A roster's cells under the names in `roster_columns`, not yet validated, for the editor."""
        first, *others = (column.name for column in self.roster_columns)
        return [row for _, row in sheet.records([first], others)]

    def title_under(self, tables: Tables) -> str:
        """What the game is called under these tables, which may be a reskin."""
        return self.title

    def worded(self, tables: Tables, view: View) -> View:
        """A view for people to read in an export, where its keys are not the game's words."""
        return view

    def warnings(self, tables: Tables) -> Sequence[str]:
        """What `companion check` should say about tables that are valid but look unintended."""
        return ()

    def adopt(self, tables: Tables, state: State) -> None:
        """Raise `Refusal` if a game in this state cannot go on under these edited tables."""
        return

    def disclosed(self, state: State) -> Sequence[str]:
        """The kinds of entry in the GM's log that every seat may now read, as when the game is over."""
        return ()

    def awaited(self, tables: Tables, state: State) -> Sequence[str] | None:
        """The players whom the GM has yet to hear from. None means those with no step in this round."""
        return None

    def predecessor(self, state: State, seat: str) -> str:
        """The seat whose log a player inherits on joining a game in progress."""
        return PUBLIC

    def renamed(self, before: State, after: State) -> Mapping[str, str]:
        """The players whom a step renamed, as new name to old. They keep their link and their log.

        Any other new name is a new person, and a name that goes takes its link with it.
        """
        return {}

    def to_act(self, tables: Tables, state: State) -> Sequence[str]:
        """The seats that the game is waiting for: several when play is simultaneous.

        With `moves` and `result`, this is all that bots, simulating, solving and tuning need.
        """
        return ()

    def moves(self, tables: Tables, state: State, seat: str) -> Iterable[Words]:
        """A seat's legal moves, finite and built only from what it may know, without housekeeping."""
        return ()

    def result(self, tables: Tables, state: State) -> Payoffs | None:
        """None while the game goes on, then each seat's payoff, with the first seat's first."""
        return None

    def seated_bots(self, state: State) -> Mapping[str, str]:
        """The bot in each seat that has one, by the player's name."""
        return {}

    def own_files(self) -> TableFiles | None:
        """The standard tables, `roster.csv` among them, of a game that keeps no folder of them."""
        return None

    def stages(self, tables: Tables, state: State, seat: str, taps: Sequence[str]) -> Sequence[Any]:
        """For a game whose moves are made tap by tap: where these taps lead. See `companion.rules.steps`."""
        return ()

    def own_table(self, file: Path) -> TableFiles:
        """The tables that a file in a variant's folder stands for, where its name alone does not say."""
        return {}

    def faces(self, tables: Tables) -> Sequence[Face]:
        """The game's cards, to print and to tap."""
        return ()

    def rules_sheet(self, tables: Tables) -> Sequence[tuple[str, Sequence[str]]]:
        """What is printed with the cards: headings, each with its paragraphs."""
        return [("", [self.blurb])]

    def own_bots(self) -> Mapping[str, Bot]:
        """Bots by name, of a game that keeps no `simulate` module."""
        return {}

    def own_measures(self) -> Mapping[str, Measure]:
        """Measures by name, of a game that keeps no `measures` module."""
        return {}

    def own_screens(self) -> Mapping[str, type]:
        """The classes `Console` and `Board` by name, of a game that keeps no `screens` package."""
        return {}


AnyGame = Game[Any, Any]
