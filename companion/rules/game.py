"""A `Rules` class as a `Game`, which gives it saves, undo, screens, bots and analyses."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from random import Random
from typing import Any, Self

from companion.core.chance import Chance
from companion.core.commands import Command, Field, Option
from companion.core.dials import dials, written
from companion.core.errors import Refusal
from companion.core.events import GM, Event
from companion.core.faces import Face
from companion.core.game import Bot, Game, Payoffs, Setup, View, Words
from companion.core.measures import Measure
from companion.core.names import MAX_NAME, fold
from companion.core.sheets import read_bytes
from companion.core.tables import TableFiles, read_players
from companion.core.words import counted, listed, spoken
from companion.rules import bot_seats, narration, overriding
from companion.rules.blueprint import Blueprint
from companion.rules.card_sheets import CardSheet
from companion.rules.cards import faces_of
from companion.rules.faults import GameFileError, blamed, fault_in
from companion.rules.listing import Move, find_move
from companion.rules.machine import Machine, Observation, Said
from companion.rules.packed_rules import PackedRules, observations, outlook
from companion.rules.replaying import check_steady
from companion.rules.state import Recall, State, Trace
from companion.rules.steps import Stage
from companion.rules.turn import Turn, arrive
from companion.rules.version import Version
from companion.rules.wording import with_values

PLAY_AGAIN = "play-again"


class SeatView(dict[str, Any]):
    """The fields that one seat sees, as `view["pot"]` or `view.pot`."""

    #: From 0. `None` for the GM and the public.
    seat: int | None = None
    tables: Any = None
    #: Whether the seats are choosing together.
    is_simultaneous = False
    #: What this seat has chosen, while it waits for the others.
    choice: Move | None = None
    game_number = 1
    recall: Callable[[], tuple[Observation, ...]] = tuple

    @classmethod
    def of(
        cls,
        machine: Machine,
        fields: Mapping[str, Any],
        seat: int | None,
        names: Sequence[str],
        history: Recall,
    ) -> Self:
        """Of a game that is under way, with no bot named and no choice made."""
        view = cls(fields, players=list(names), played_by={}, result=None)
        view.seat, view.tables = seat, machine.tables
        if machine.blueprint.keeps_trail and seat is not None:
            view.recall = partial(observations, machine, seat, history)
        return view

    @cached_property
    def observations(self) -> tuple[Observation, ...]:
        """Where something is hidden or told: all that this seat has seen, oldest first."""
        return self.recall()

    def __getstate__(self) -> dict[str, Any]:
        kept = ("seat", "tables", "is_simultaneous", "observations")
        return {name: getattr(self, name) for name in kept}

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"this seat's view has no “{name}”")
        return self[name]


@dataclass(frozen=True)
class _FileBot:
    """A bot of the game's file, whose mistakes are told by their line."""

    function: Callable[..., Any]

    def __call__(self, view: View, moves: Sequence[Words], luck: Random) -> Words:
        try:
            answer = self.function(view, moves, luck)
        except Exception as error:
            raise blamed(error, self.function) from None
        if answer in moves:
            return moves[moves.index(answer)]
        words = answer if isinstance(answer, tuple | list) and answer else [answer]
        try:
            return find_move(" ".join(map(str, words)).split() or [""], moves)
        except Refusal as refusal:
            raise fault_in(self.function, f"this bot's move {refusal}") from None


class OneFileGame(Game[Any, State]):
    roster_columns = (Field("player", "Player", high=MAX_NAME),)
    plays_in_rounds = False

    def __init__(self, blueprint: Blueprint, name: str = "", digest: str | None = None) -> None:
        self.blueprint = blueprint
        self.packed = PackedRules(blueprint, in_file=digest is not None)
        self.version = Version(self.packed, digest)
        self.capabilities = (self.packed, self.version)
        self.title = self.packed.title
        self.name = name or self.title.lower().replace(" ", "_")
        opening = " ".join(self.packed.about.split("\n\n")[0].split())
        self.blurb = with_values(opening, blueprint.rules.Tables()) or "A game of your own."
        self._names = {fold(name).replace("_", dash): name for name in blueprint.moves for dash in "_-"}
        self.verbs = frozenset({"bot", "setup", PLAY_AGAIN, *self._names})

    def __reduce__(self) -> tuple[Any, ...]:
        return OneFileGame, (self.blueprint, self.name, self.version.digest)

    @cached_property
    def state_type(self) -> type[State]:  # type: ignore[override]
        return self.packed.codec.state_type()

    def _machine(self, tables: Any, state: State) -> Machine:
        return self.packed.machine(tables, state.players)

    def own_files(self) -> TableFiles:
        return self.packed.files_of(self.blueprint.rules.Tables())

    def own_table(self, file: Path) -> TableFiles:
        """A variant's sheet may be called as the designer's own is, or after its dial."""
        return {
            table: CardSheet.read(read_bytes(file), file.name, cards.tab).text
            for name, table, cards in self.packed.sheets()
            if fold(file.stem) in (fold(name), fold(Path(cards.file).stem)) and file.suffix != ".toml"
        }

    def faces(self, tables: Any) -> Sequence[Face]:
        return list(faces_of(tables).values())

    def rules_sheet(self, tables: Any) -> Sequence[tuple[str, Sequence[str]]]:
        fewest, most = (self.blueprint.rules.player_counts[at] for at in (0, -1))
        players = counted(most, "player") if fewest == most else f"{fewest} to {most} players"
        return [("", [f"For {players}."]), *self.packed.in_words(tables)]

    def warnings(self, tables: Any) -> Sequence[str]:
        """Play goes on without a picture, but checking and printing refuse one that is missing or broken."""
        for _, _, cards in self.packed.sheets(tables):
            cards.check_pictures(opened=True)
        return ()

    def dial_fields(self, files: TableFiles) -> list[Field]:
        """A list is one field."""
        found = {key: dial for key, dial in dials(files).items() if all(type(at) is str for at in dial.place)}
        return [
            overriding.field_for(
                key,
                spoken(key.replace(".", ": ")),
                dial.value if isinstance(dial.value, int) else written(dial.value),
            )
            for key, dial in found.items()
        ]

    def own_bots(self) -> Mapping[str, Bot]:
        return {name: _FileBot(function) for name, function in self.blueprint.bots.items()}

    def own_measures(self) -> Mapping[str, Measure]:
        return {name: _blaming(measure) for name, measure in self.blueprint.measures.items()}

    def own_screens(self) -> Mapping[str, type]:
        names = self.blueprint.names
        return {kind: names[kind] for kind in ("Console", "Board") if isinstance(names.get(kind), type)}

    def load_tables(self, files: TableFiles) -> Any:
        return self.packed.load_tables(files)

    def load_saved_tables(self, files: TableFiles) -> Any:
        return self.version.load_tables(files)

    def start(self, tables: Any, setup: Setup, chance: Chance) -> tuple[State, list[Event]]:
        players = read_players(setup.roster)
        check_steady(machine := self.packed.machine(tables, players))
        state = self.state_type.model_construct(
            players=players, position=(), played_by={}, bots_take_dice=False, moves_made=0, trail=[]
        )
        return state, self._set_up(machine, state, chance, f"At the table: {listed(players)}")

    def _set_up(self, machine: Machine, state: State, chance: Chance, heading: str) -> list[Event]:
        rolled = narration.RollMark(chance)
        position, said = machine.start(chance)
        state.trail, state.trail_start, state.imagined, state.sealed = [], 0, {}, False
        state.chosen = {}
        ending = arrive(machine, state, Trace((), said, position))
        rolls = rolled.since(self.blueprint.rules.setup)
        return [*narration.opening(machine, state.players, heading, said, rolls), *ending]

    def check_saved(self, state: State) -> None:
        """Name the field that a save could not hold. Pydantic would bury that in an error of its own."""
        self.packed.codec.write(state.position)

    def seats(self, state: State) -> Sequence[str]:
        return state.players

    def _turn(self, tables: Any, state: State) -> Turn:
        return Turn(self._machine(tables, state), state)

    def to_act(self, tables: Any, state: State) -> Sequence[str]:
        return list(self._turn(tables, state).waiting)

    awaited = to_act

    def moves(self, tables: Any, state: State, seat: str) -> Sequence[Move]:
        return list(self._turn(tables, state).moves(seat))

    def result(self, tables: Any, state: State) -> Payoffs | None:
        payoffs, _ = outlook(self._machine(tables, state), state.position)
        return None if payoffs is None else dict(zip(state.players, payoffs, strict=True))

    def options(self, tables: Any, state: State, seat: str) -> Sequence[Option]:
        try:
            return list(self._turn(tables, state).options(seat))
        except GameFileError as error:
            raise self.packed.discreet(error, seat) from None

    def stages(self, tables: Any, state: State, seat: str, taps: Sequence[str]) -> list[Stage]:
        try:
            return self._turn(tables, state).stages(seat, taps)
        except GameFileError as error:
            raise self.packed.discreet(error, seat) from None

    def _is_play_again(self, command: Command) -> bool:
        return command.verb == PLAY_AGAIN and PLAY_AGAIN not in self._names

    def seated_bots(self, state: State) -> Mapping[str, str]:
        return state.played_by

    def read(self, turn: Turn, command: Command) -> tuple[str, Move]:
        if command.verb not in self._names:
            known = ", ".join(self.blueprint.moves)
            raise Refusal(f"There is no move “{command.verb[:40]}”. The moves of {self.title} are: {known}.")
        return turn.read(self.blueprint.moves[self._names[command.verb]], command)

    def check(self, tables: Any, state: State, command: Command) -> None:
        if command.verb == "bot":
            bot_seats.check(state, command, self.packed.bot_names())
        elif command.verb == "setup":
            _check_setup(state, command)
        elif self._is_play_again(command):
            _check_play_again(command)
        else:
            try:
                self.read(self._turn(tables, state), command)
            except GameFileError as error:
                raise self.packed.discreet(error, command.seat) from None

    def apply(self, tables: Any, state: State, command: Command, chance: Chance) -> list[Event]:
        if command.verb == "bot":
            return [bot_seats.apply(state, command, self.packed.bot_names())]
        if command.verb == "setup":
            _check_setup(state, command)
            return self._set_up(self._machine(tables, state), state, chance, "The game is set up afresh")
        if self._is_play_again(command):
            _check_play_again(command)
            state.game_number, state.moves_made = state.game_number + bool(state.moves_made), 0
            return self._set_up(
                self._machine(tables, state), state, chance, f"Game {state.game_number} begins"
            )
        try:
            turn = self._turn(tables, state)
            return turn.make(*self.read(turn, command), chance)
        except GameFileError as error:
            raise self.packed.discreet(error, command.seat) from None

    def view(self, tables: Any, state: State, seat: str) -> View:
        machine = self._machine(tables, state)
        index = state.players.index(seat) if seat in state.players else None
        fields = machine.fields(state.position) if seat == GM else machine.view(state.position, index)
        view, turn = SeatView.of(machine, fields, index, state.players, state.history()), Turn(machine, state)
        view["played_by"] = dict(state.played_by)
        view["result"] = None if turn.payoffs is None else list(turn.payoffs)
        view.is_simultaneous, view.game_number = bool(turn.together), state.game_number
        view.choice = None if index is None else turn.picks.get(index)
        return view

    def worded(self, tables: Any, view: View) -> View:
        words = narration.worded(self.blueprint, view)
        return (
            {**words, "turn": "all at once"} if isinstance(view, SeatView) and view.is_simultaneous else words
        )

    def overrides(self, tables: Any, state: State) -> Sequence[Field]:
        values = self._machine(tables, state).fields(state.position)
        return list(overriding.fields_to_set(values, state.players, self.packed.codec))

    def override(self, tables: Any, state: State, key: str, value: Any) -> list[Event]:
        machine = self._machine(tables, state)
        values = machine.fields(state.position)
        position = machine.position(
            overriding.with_value(values, key, value, self.packed.codec, machine.cards)
        )
        state.sealed = True  # The GM may have put a secret choice in place.
        try:
            return arrive(machine, state, Trace((), Said(), position))
        except GameFileError as error:
            raise Refusal(f"The rules cannot go on from there. {error}") from None

    def adopt(self, tables: Any, state: State) -> None:
        check_steady(machine := self._machine(tables, state))
        outlook(machine, state.position)

    def status(self, tables: Any, state: State) -> str:
        turn = self._turn(tables, state)
        if turn.payoffs is not None:
            return narration.ending(state.players, turn.payoffs)
        return (
            f"{turn.together.title}: choosing at once" if turn.together else f"{listed(turn.waiting)} to move"
        )


def _check_setup(state: State, command: Command) -> None:
    if command.seat != GM:
        raise Refusal("Only the GM can set the game up.")
    if command.args:
        raise Refusal("“setup” takes no more words. Give the faces of real dice with --dice.")
    if state.moves_made:
        raise Refusal("The game can be set up afresh only before its first move. Undo the moves first.")


def _check_play_again(command: Command) -> None:
    if command.seat != GM:
        raise Refusal("Only the GM can begin another game.")
    if command.args:
        raise Refusal(f"“{PLAY_AGAIN}” takes no more words.")


def _blaming(measure: Measure) -> Measure:
    def of(trial: Any) -> Any:
        try:
            return measure.of(trial)
        except Refusal:
            raise
        except Exception as error:
            raise blamed(error) from None

    return Measure(of, measure.about)
