"""A `Rules` class as a `Game`, which gives it saves, undo, screens, bots and analyses."""

import inspect
import re
import tomllib
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from itertools import pairwise
from random import Random
from typing import Any

from companion.core.chance import Chance, SeededChance
from companion.core.commands import Command, Field, Option
from companion.core.defaults import DIALS
from companion.core.dials import dials, written
from companion.core.errors import Refusal, TableError
from companion.core.events import GM, Event, public
from companion.core.game import Bot, Game, Payoffs, Setup, View, Words
from companion.core.measures import Measure
from companion.core.names import MAX_NAME, fold
from companion.core.tables import TableFiles, read_players, read_toml
from companion.core.words import counted, listed
from companion.rules import narration, overriding, seating
from companion.rules.blueprint import Blueprint
from companion.rules.faults import GameFileError, blamed, fault_in
from companion.rules.giveaways import sealed_after
from companion.rules.machine import Machine, Move, Sighting, find_move, spoken
from companion.rules.packing import Packed
from companion.rules.replaying import check_steady
from companion.rules.sources import Sources
from companion.rules.state import Codec, Footprint, Recall, State

#: The bots that every one-file game has.
SHARED_BOTS = ("random", "search", "best")
_NAMES = ("Ilse", "Marlow", "Odile", "Tancred", "Wren", "Zofia")


class SeatView(dict[str, Any]):
    """The fields that one seat sees, as `view["pot"]` or `view.pot`."""

    #: From 0. `None` for the GM and the public.
    seat: int | None = None
    tables: Any = None
    recall: Callable[[], tuple[Sighting, ...]] = tuple

    @cached_property
    def sightings(self) -> tuple[Sighting, ...]:
        """Where something is hidden: all that this seat has seen, oldest first."""
        return self.recall()

    def __getstate__(self) -> dict[str, Any]:
        return {"seat": self.seat, "tables": self.tables, "sightings": self.sightings}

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
        self.blueprint, rules = blueprint, blueprint.rules
        words = re.sub(r"(?<=[a-z])(?=[A-Z0-9])|_", " ", rules.__name__)
        self.title = re.sub(r" (The|Of|And|In|To)(?= )", lambda small: small[0].lower(), words)
        self.name = name or self.title.lower().replace(" ", "_")
        #: Which version of its files this is: empty for a shipped example, and `None` with no file.
        self.digest = digest
        #: The files that it was run from, unless Python imported it.
        self.sources: Sources | None = None
        about = vars(rules).get("__doc__") or (digest is not None and blueprint.names.get("__doc__"))
        #: The rules in words, as far as the file gives them.
        self.about = inspect.cleandoc(about or "")
        self.blurb = " ".join(self.about.split("\n\n")[0].split()) or "A game of your own."
        self.own_verbs = frozenset(
            {"bot", "setup"} | {fold(name).replace("_", dash) for name in blueprint.moves for dash in "_-"}
        )
        self._machines: list[Machine] = []

    def __reduce__(self) -> tuple[Any, ...]:
        return OneFileGame, (self.blueprint, self.name, self.digest)

    @cached_property
    def codec(self) -> Codec:
        return Codec(self.blueprint)

    @cached_property
    def state_type(self) -> type[State]:  # type: ignore[override]
        return self.codec.state_type()

    def machine(self, tables: Any, players: int | None = None) -> Machine:
        """The rules on plain tuples, by default for the fewest players."""
        counts = self.blueprint.rules.player_counts
        players = counts[0] if players is None else players
        for machine in self._machines:
            if machine.tables is tables and machine.players == players:
                return machine
        if players not in counts:
            allowed = ", ".join(map(str, counts[:-1])) + " or " if len(counts) > 1 else ""
            raise Refusal(f"{self.title} is for {allowed}{counted(counts[-1], 'player')}, not {players}.")
        self._machines = [Machine(self.blueprint, tables, players), *self._machines[:3]]
        return self._machines[0]

    def _machine(self, tables: Any, state: State) -> Machine:
        return self.machine(tables, len(state.players))

    def as_rules(self, tables: Any, state: State) -> Any:
        """The state as an instance of the author's class."""
        return self._machine(tables, state).state(state.position)

    def own_files(self) -> TableFiles:
        return self.files_of(self.blueprint.rules.Tables())

    def files_of(self, tables: Any) -> TableFiles:
        import tomlkit

        rules = self.blueprint.rules
        seats = range(rules.player_counts[0])
        names = [_NAMES[seat] if seat < len(_NAMES) else f"Player {seat + 1}" for seat in seats]
        values = tables.model_dump(mode="json", exclude_none=True)
        return {DIALS: tomlkit.dumps(values), "roster.csv": "\n".join(["player", *names, ""])}

    def dial_fields(self, files: TableFiles) -> list[Field]:
        """The dials as a form for a new game. A list is one field."""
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

    def load_tables(self, files: TableFiles) -> Any:
        try:
            return read_toml(files, DIALS, self.blueprint.rules.Tables)
        except TableError:
            raise
        except Exception as error:
            raise blamed(error) from None

    def load_saved_tables(self, files: TableFiles) -> Any:
        """A save may hold a dial that the game's file has since lost, or given another type."""
        saved = tomllib.loads(files[DIALS])
        return self.load_tables(files) if (taken := self.saved_dials(files)) == saved else self._under(taken)

    def saved_dials(self, files: TableFiles) -> dict[str, Any]:
        """Those of a save's dials that this version can take."""
        saved, known = tomllib.loads(files[DIALS]), self.blueprint.rules.Tables.model_fields
        with suppress(TableError):
            if saved.keys() <= known.keys():
                self.load_tables(files)
                return saved
        taken: dict[str, Any] = {}
        for name in (name for name in saved if name in known):
            with suppress(TableError):
                self._under(taken | {name: saved[name]})
                taken[name] = saved[name]
        return taken

    def _under(self, dials: dict[str, Any]) -> Any:
        import tomlkit

        return self.load_tables({DIALS: tomlkit.dumps(dials)})

    def start(self, tables: Any, setup: Setup, chance: Chance) -> tuple[State, list[Event]]:
        players = read_players(setup.roster)
        check_steady(machine := self.machine(tables, len(players)))
        state = self.state_type.model_construct(
            players=players, position=(), played_by={}, bots_take_dice=False, moves_made=0, trail=[]
        )
        return state, self._set_up(machine, state, chance, f"At the table: {listed(players)}")

    def _set_up(self, machine: Machine, state: State, chance: Chance, heading: str) -> list[Event]:
        rolled = narration.RollMark(chance)
        position, text = machine.start(chance)
        state.trail, state.trail_start, state.imagined, state.sealed = [], 0, {}, False
        ending = self._arrive(machine, state, Footprint((), text, position))
        return [narration.opening(machine, heading, text, rolled.since(self.blueprint.rules.setup)), *ending]

    def _arrive(self, machine: Machine, state: State, step: Footprint) -> list[Event]:
        machine.check_size(step.position)
        payoffs, _ = _outlook(machine, step.position)
        machine.check_constants()
        state.position = step.position
        if self.blueprint.has_secrets:
            state.trail.append(step)
        return [] if payoffs is None else [public(f"{narration.ending(state.players, payoffs)}.", "result")]

    def check_saved(self, state: State) -> None:
        """Name the field that a save could not hold. Pydantic would bury that in an error of its own."""
        self.codec.write(state.position)

    def seats(self, state: State) -> Sequence[str]:
        return state.players

    def to_act(self, tables: Any, state: State) -> Sequence[str]:
        _, moves = _outlook(self._machine(tables, state), state.position)
        return [state.players[state.position[0]]] if moves else []

    awaited = to_act

    def moves(self, tables: Any, state: State, seat: str) -> Sequence[Move]:
        _, moves = _outlook(self._machine(tables, state), state.position)
        return list(moves) if moves and seat in (GM, state.players[state.position[0]]) else []

    def result(self, tables: Any, state: State) -> Payoffs | None:
        machine = self._machine(tables, state)
        payoffs, _ = _outlook(machine, state.position)
        return None if payoffs is None else dict(zip(state.players, payoffs, strict=True))

    def options(self, tables: Any, state: State, seat: str) -> Sequence[Option]:
        rules = self.blueprint.moves
        return [
            Option(move.label, tuple(move), group=move.title, help=rules[move.name].help)
            for move in self.moves(tables, state, seat)
        ]

    def bot_names(self) -> list[str]:
        return list(dict.fromkeys([*SHARED_BOTS, *self.blueprint.bots]))

    def _move(self, tables: Any, state: State, command: Command) -> Move:
        payoffs, moves = _outlook(self._machine(tables, state), state.position)
        if command.verb not in self.own_verbs:
            known = ", ".join(self.blueprint.moves)
            raise Refusal(f"There is no move “{command.verb[:40]}”. The moves of {self.title} are: {known}.")
        if payoffs is not None:
            raise Refusal(f"The game is over. {narration.ending(state.players, payoffs)}.")
        if command.seat not in (GM, mover := state.players[state.position[0]]):
            raise Refusal(f"It is {mover}’s turn.")
        return find_move(command.words, moves)

    def check(self, tables: Any, state: State, command: Command) -> None:
        if command.verb == "bot":
            seating.check(state, command, self.bot_names())
        elif command.verb == "setup":
            _check_setup(state, command)
        else:
            self._move(tables, state, command)

    def apply(self, tables: Any, state: State, command: Command, chance: Chance) -> list[Event]:
        if command.verb == "bot":
            return [seating.apply(state, command, self.bot_names())]
        if command.verb == "setup":
            _check_setup(state, command)
            return self._set_up(self._machine(tables, state), state, chance, "The game is set up afresh")
        machine, move = self._machine(tables, state), self._move(tables, state, command)
        mover, rolled = state.players[state.position[0]], narration.RollMark(chance)
        try:
            sealed = sealed_after(machine, state.position, move, state.sealed)
            position, text = machine.play(state.position, move, chance)
            rolls = rolled.since(self.blueprint.moves[move.name].function)
            ending = self._arrive(machine, state, Footprint(move, text, position))
        except GameFileError as error:
            raise self.discreet(error, command.seat) from None
        state.moves_made, state.sealed = state.moves_made + 1, sealed
        return [*narration.moved(machine, state.players, mover, move, text, rolls), *ending]

    def discreet(self, error: GameFileError, seat: str) -> GameFileError:
        """An error's details may hold what is hidden, so a player learns only where it is."""
        if seat == GM or not self.blueprint.has_secrets:
            return error
        return GameFileError(f"{error.place}: a rule failed. The GM can make this move to see why.")

    def view(self, tables: Any, state: State, seat: str) -> View:
        machine = self._machine(tables, state)
        index = state.players.index(seat) if seat in state.players else None
        view = SeatView(machine.fields(state.position) if seat == GM else machine.view(state.position, index))
        view.update(players=list(state.players), played_by=dict(state.played_by))
        payoffs, _ = _outlook(machine, state.position)
        view["result"] = None if payoffs is None else list(payoffs)
        view.seat, view.tables = index, tables
        if self.blueprint.has_secrets and index is not None:
            view.recall = partial(sightings, machine, index, state.history())
        return view

    def worded(self, tables: Any, view: View) -> View:
        return narration.worded(self.blueprint, view)

    def overrides(self, tables: Any, state: State) -> Sequence[Field]:
        values = self._machine(tables, state).fields(state.position)
        return list(overriding.fields_to_set(values, state.players, self.codec))

    def override(self, tables: Any, state: State, key: str, value: Any) -> list[Event]:
        machine = self._machine(tables, state)
        position = machine.position(
            overriding.with_value(machine.fields(state.position), key, value, self.codec)
        )
        state.sealed = True  # The GM may have put a secret choice in place.
        try:
            return self._arrive(machine, state, Footprint((), "", position))
        except GameFileError as error:
            raise Refusal(f"The rules cannot go on from there. {error}") from None

    def adopt(self, tables: Any, state: State) -> None:
        check_steady(machine := self._machine(tables, state))
        _outlook(machine, state.position)

    def try_moves(self, tables: Any, state: State) -> None:
        """Make each kind of move that is open, in thought, to meet a mistake before play does."""
        machine = self._machine(tables, state)
        for move in {move.name: move for move in self.moves(tables, state, GM)}.values():
            _outlook(machine, machine.play(state.position, move, SeededChance(0))[0])

    def status(self, tables: Any, state: State) -> str:
        payoffs, _ = _outlook(self._machine(tables, state), state.position)
        if payoffs is None:
            return f"{state.players[state.position[0]]} to move"
        return narration.ending(state.players, payoffs)


def _check_setup(state: State, command: Command) -> None:
    if command.seat != GM:
        raise Refusal("Only the GM can set the game up.")
    if command.args:
        raise Refusal("“setup” takes no more words. Give the faces of real dice with --dice.")
    if state.moves_made:
        raise Refusal("The game can be set up afresh only before its first move. Undo the moves first.")


@lru_cache(maxsize=4096)
def _outlook(machine: Machine, position: Packed) -> tuple[tuple[Fraction, ...] | None, tuple[Move, ...]]:
    """A position's result, or else its moves."""
    payoffs = machine.result(position)
    return payoffs, tuple(machine.moves(position)) if payoffs is None else ()


def sightings(machine: Machine, seat: int, history: Recall, since: int = 0) -> tuple[Sighting, ...]:
    """What a seat has seen, but for the first `since` steps."""
    steps: list[Any] = history(since - 1) if since else [None, *history(0)]
    return tuple(_sighting(machine, seat, before, step) for before, step in pairwise(steps))


@lru_cache(maxsize=4096)
def _sighting(machine: Machine, seat: int, before: Footprint | None, step: Footprint) -> Sighting:
    offered: tuple[Move, ...] = ()
    if before and step.words:
        with suppress(GameFileError):  # Edited rules may fail on a position of the past.
            _, offered = _outlook(machine, before.position)
    move = next((move for move in offered if move == step.words), None)
    # Under edited rules, a move of the past may no longer be one. What it said might then be a secret.
    text = step.text if move or not step.words else ""
    return machine.sighting(seat, before.position[0] if before else None, offered, move, text, step.position)


def _blaming(measure: Measure) -> Measure:
    def of(trial: Any) -> Any:
        try:
            return measure.of(trial)
        except Refusal:
            raise
        except Exception as error:
            raise blamed(error) from None

    return Measure(of, measure.about)
