"""A `Rules` class as a `Game`, which gives it saves, undo, screens, bots and analyses."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from random import Random
from typing import Any

from companion.core.chance import Chance
from companion.core.commands import Command, Field, Option
from companion.core.dials import dials, written
from companion.core.errors import Refusal
from companion.core.events import GM, Event, public
from companion.core.game import Bot, Game, Payoffs, Setup, View, Words
from companion.core.measures import Measure
from companion.core.names import MAX_NAME, fold
from companion.core.tables import TableFiles, read_players
from companion.core.words import listed, spoken
from companion.rules import bot_seats, narration, overriding
from companion.rules.blueprint import Blueprint
from companion.rules.faults import GameFileError, blamed, fault_in
from companion.rules.forms import options_of
from companion.rules.giveaways import sealed_after
from companion.rules.listing import Move, Together, find_move, offers_of
from companion.rules.machine import Machine, Observation, Said
from companion.rules.packed_rules import PackedRules, observations, outlook
from companion.rules.replaying import check_steady
from companion.rules.state import State, Trace
from companion.rules.version import Version


class SeatView(dict[str, Any]):
    """The fields that one seat sees, as `view["pot"]` or `view.pot`."""

    #: From 0. `None` for the GM and the public.
    seat: int | None = None
    tables: Any = None
    #: Whether the seats are choosing together.
    is_simultaneous = False
    recall: Callable[[], tuple[Observation, ...]] = tuple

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
        self.blurb = " ".join(self.packed.about.split("\n\n")[0].split()) or "A game of your own."
        self._names = {fold(name).replace("_", dash): name for name in blueprint.moves for dash in "_-"}
        self.verbs = frozenset({"bot", "setup", *self._names})
        self._keeps_trail = not blueprint.is_open or "tell" in blueprint.spoken_with

    def __reduce__(self) -> tuple[Any, ...]:
        return OneFileGame, (self.blueprint, self.name, self.version.digest)

    @cached_property
    def state_type(self) -> type[State]:  # type: ignore[override]
        return self.packed.codec.state_type()

    def _machine(self, tables: Any, state: State) -> Machine:
        return self.packed.machine(tables, state.players)

    def measured(self, tables: Any, state: State) -> Any:
        """The state as an instance of the author's class."""
        return self._machine(tables, state).state(state.position)

    def own_files(self) -> TableFiles:
        return self.packed.files_of(self.blueprint.rules.Tables())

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
        ending = self._arrive(machine, state, Trace((), said, position))
        rolls = rolled.since(self.blueprint.rules.setup)
        return [*narration.opening(machine, state.players, heading, said, rolls), *ending]

    def _arrive(self, machine: Machine, state: State, step: Trace) -> list[Event]:
        machine.check_size(step.position)
        payoffs, _ = outlook(machine, step.position)
        machine.check_constants()
        state.position = step.position
        if self._keeps_trail:
            state.trail.append(step)
        return [] if payoffs is None else [public(f"{narration.ending(state.players, payoffs)}.", "result")]

    def check_saved(self, state: State) -> None:
        """Name the field that a save could not hold. Pydantic would bury that in an error of its own."""
        self.packed.codec.write(state.position)

    def seats(self, state: State) -> Sequence[str]:
        return state.players

    def _waiting(self, machine: Machine, state: State) -> Mapping[str, Sequence[Move]]:
        """The moves of each player who has yet to make one."""
        offers = offers_of(state.position[0], outlook(machine, state.position)[1])
        # An override or an edit may have closed what a seat chose, or every choice that was still awaited.
        waiting = [seat for seat in offers if state.chosen.get(seat, ()) not in offers[seat]] or offers
        return {state.players[seat]: offers[seat] for seat in waiting}

    def to_act(self, tables: Any, state: State) -> Sequence[str]:
        return list(self._waiting(self._machine(tables, state), state))

    awaited = to_act

    def moves(self, tables: Any, state: State, seat: str) -> Sequence[Move]:
        waiting = self._waiting(self._machine(tables, state), state)
        return list(waiting.get(_acting(seat, waiting), ()))

    def result(self, tables: Any, state: State) -> Payoffs | None:
        machine = self._machine(tables, state)
        payoffs, _ = outlook(machine, state.position)
        return None if payoffs is None else dict(zip(state.players, payoffs, strict=True))

    def options(self, tables: Any, state: State, seat: str) -> Sequence[Option]:
        machine, found = self._machine(tables, state), list[Option]()
        waiting = self._waiting(machine, state)
        for name, rule in self.blueprint.moves.items():
            mover = _acting(seat, waiting)
            if not waiting or not (seat == GM if rule.is_gms else mover in waiting):
                continue
            moves = [move for move in waiting.get(mover, ()) if move.name == name]
            if moves and (rule.choices is not None or not rule.parameters) and not rule.offer.label:
                help = rule.help(machine.state(state.position), tables, {})
                found += [Option(move.label, tuple(move), group=move.title, help=help) for move in moves]
            elif moves or not rule.is_listed:
                try:
                    found += options_of(rule, _as_seen_by(machine, state, mover), tables, {})
                except Exception as error:
                    raise self.packed.discreet(blamed(error, rule.function), seat) from None
        return found

    def seated_bots(self, state: State) -> Mapping[str, str]:
        return state.played_by

    def _move(self, machine: Machine, state: State, command: Command) -> tuple[str, Move]:
        """Who makes the move that a command means, and the move."""
        payoffs, moves = outlook(machine, state.position)
        if command.verb not in self._names:
            known = ", ".join(self.blueprint.moves)
            raise Refusal(f"There is no move “{command.verb[:40]}”. The moves of {self.title} are: {known}.")
        if payoffs is not None:
            raise Refusal(f"The game is over. {narration.ending(state.players, payoffs)}.")
        rule, waiting = self.blueprint.moves[self._names[command.verb]], self._waiting(machine, state)
        mover = GM if rule.is_gms else _acting(command.seat, waiting)
        if rule.is_gms and command.seat != GM:
            raise Refusal(f"Only the GM can use “{command.verb}”.")
        if not rule.is_gms and mover not in waiting:
            if not isinstance(moves[0], Together):
                raise Refusal(f"It is {listed(waiting)}’s turn.")
            if mover == GM:
                raise Refusal(f"Say whose choice this is: {listed(waiting)} have yet to choose.")
            raise Refusal(f"{mover} has nothing to choose now.")
        offered = waiting.get(mover, ())
        if rule.is_listed and isinstance(moves[0], Together) != rule.together:
            return mover, find_move(command.words, offered)
        return mover, machine.lister.read(
            rule, partial(_as_seen_by, machine, state, mover), command.words, offered
        )

    def check(self, tables: Any, state: State, command: Command) -> None:
        if command.verb == "bot":
            bot_seats.check(state, command, self.packed.bot_names())
        elif command.verb == "setup":
            _check_setup(state, command)
        else:
            try:
                self._move(self._machine(tables, state), state, command)
            except GameFileError as error:
                raise self.packed.discreet(error, command.seat) from None

    def apply(self, tables: Any, state: State, command: Command, chance: Chance) -> list[Event]:
        if command.verb == "bot":
            return [bot_seats.apply(state, command, self.packed.bot_names())]
        if command.verb == "setup":
            _check_setup(state, command)
            return self._set_up(self._machine(tables, state), state, chance, "The game is set up afresh")
        machine = self._machine(tables, state)
        try:
            mover, move = self._move(machine, state, command)
            state.moves_made += 1
            if not self.blueprint.moves[move.name].together:
                return self._make(machine, state, mover, move, chance)
            return [narration.chose(mover, move), *self._choose(machine, state, mover, move, chance)]
        except GameFileError as error:
            raise self.packed.discreet(error, command.seat) from None

    def _choose(self, machine: Machine, state: State, mover: str, move: Move, chance: Chance) -> list[Event]:
        """Note one seat's choice. With the last, the rule runs."""
        state.chosen = {**state.chosen, state.players.index(mover): tuple(move)}
        _, (together,) = outlook(machine, state.position)
        assert isinstance(together, Together)
        picks = {
            seat: own
            for seat, moves in together.offers.items()
            for own in moves
            if own == state.chosen.get(seat)
        }
        if len(picks) < len(together.offers):
            return []
        state.chosen = {}
        return self._make(machine, state, mover, together.picking(picks), chance)

    def _make(self, machine: Machine, state: State, mover: str, move: Move, chance: Chance) -> list[Event]:
        rolled, sealed = narration.RollMark(chance), sealed_after(machine, state.position, move, state.sealed)
        position, said = machine.play(state.position, move, chance)
        rolls = rolled.since(self.blueprint.moves[move.name].function)
        picks = tuple(move.picks.items()) if isinstance(move, Together) else ()
        ending = self._arrive(machine, state, Trace(tuple(move), said, position, picks))
        state.sealed = sealed
        return [*narration.moved(machine, state.players, mover, move, said, rolls), *ending]

    def view(self, tables: Any, state: State, seat: str) -> View:
        machine = self._machine(tables, state)
        index = state.players.index(seat) if seat in state.players else None
        view = SeatView(machine.fields(state.position) if seat == GM else machine.view(state.position, index))
        view.update(players=list(state.players), played_by=dict(state.played_by))
        payoffs, moves = outlook(machine, state.position)
        view["result"] = None if payoffs is None else list(payoffs)
        view.seat, view.tables = index, tables
        view.is_simultaneous = bool(moves) and isinstance(moves[0], Together)
        if self._keeps_trail and index is not None:
            view.recall = partial(observations, machine, index, state.history())
        return view

    def worded(self, tables: Any, view: View) -> View:
        return narration.worded(self.blueprint, view)

    def overrides(self, tables: Any, state: State) -> Sequence[Field]:
        values = self._machine(tables, state).fields(state.position)
        return list(overriding.fields_to_set(values, state.players, self.packed.codec))

    def override(self, tables: Any, state: State, key: str, value: Any) -> list[Event]:
        machine = self._machine(tables, state)
        position = machine.position(
            overriding.with_value(machine.fields(state.position), key, value, self.packed.codec)
        )
        state.sealed = True  # The GM may have put a secret choice in place.
        try:
            return self._arrive(machine, state, Trace((), Said(), position))
        except GameFileError as error:
            raise Refusal(f"The rules cannot go on from there. {error}") from None

    def adopt(self, tables: Any, state: State) -> None:
        check_steady(machine := self._machine(tables, state))
        outlook(machine, state.position)

    def status(self, tables: Any, state: State) -> str:
        payoffs, moves = outlook(self._machine(tables, state), state.position)
        if payoffs is not None:
            return narration.ending(state.players, payoffs)
        if isinstance(moves[0], Together):
            return f"{moves[0].title}: choosing at once"
        return f"{state.players[state.position[0]]} to move"


def _acting(seat: str, waiting: Mapping[str, Sequence[Move]]) -> str:
    """The GM moves for a player, where only one can be meant."""
    return next(iter(waiting)) if seat == GM and len(waiting) == 1 else seat


def _as_seen_by(machine: Machine, state: State, mover: str) -> Any:
    """The author's state, in which it is the mover's turn."""
    seen = machine.state(state.position)
    if mover != GM:
        seen.turn = machine.lister.seats[state.players.index(mover)]
    return seen


def _check_setup(state: State, command: Command) -> None:
    if command.seat != GM:
        raise Refusal("Only the GM can set the game up.")
    if command.args:
        raise Refusal("“setup” takes no more words. Give the faces of real dice with --dice.")
    if state.moves_made:
        raise Refusal("The game can be set up afresh only before its first move. Undo the moves first.")


def _blaming(measure: Measure) -> Measure:
    def of(trial: Any) -> Any:
        try:
            return measure.of(trial)
        except Refusal:
            raise
        except Exception as error:
            raise blamed(error) from None

    return Measure(of, measure.about)
