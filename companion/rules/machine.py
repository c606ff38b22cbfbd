"""A one-file game's rules as functions of plain tuples. The table, the bots and the solvers all use these."""

import copy
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from companion.core.chance import Chance
from companion.core.commands import MAX_TEXT
from companion.core.footprint import Footprint
from companion.core.words import counted
from companion.rules.base import Seat, Told
from companion.rules.blueprint import Blueprint
from companion.rules.cards import cards_of
from companion.rules.faults import GameFileError, blamed, fault_in, start_watchdog
from companion.rules.listing import Lister, Move, Together
from companion.rules.packing import Packed, can_pack, freeze, packer, size_of, thaw
from companion.rules.sight import visible

CALLS_RULES = True
#: A game that is still going after this many moves is taken never to end.
MAX_MOVES = 10_000
#: What the fields may hold together, in values and characters.
MAX_SIZE = 500_000
#: For one move.
MAX_TOLD = 1000
Payoffs = tuple[Fraction, ...]


class Said(NamedTuple):
    """What a rule returned, and what it told."""

    text: str = ""
    told: tuple[Told, ...] = ()

    def heard_by(self, seat: int | None) -> list[str]:
        return [text for text, seats in self.told if seats is None or seat in seats]


_SILENCE = Said()


class Observation(NamedTuple):
    """What one seat learns from a move, or from the setup. A seat knows all of its observations."""

    #: The moves that it had to choose from, if the move was its own.
    offered: tuple[Move, ...]
    #: `None` for the setup, an override, or another seat's secret move.
    move: Move | None
    #: What the rule returned and what it told this seat, a line each.
    text: str
    #: The position afterwards, with `None` for what the seat cannot see.
    seen: Packed


class Machine:
    """One game, under one set of tables, for these players."""

    def __init__(self, blueprint: Blueprint, tables: Any, names: Sequence[str]) -> None:
        self.blueprint, self.tables, self.names, self.players = blueprint, tables, tuple(names), len(names)
        self._seats = tuple(Seat(*each) for each in enumerate(names))
        self._speaks = bool(blueprint.spoken_with)
        #: Every card of the game, by name.
        self.cards = cards_of(tables)
        #: Without checks, for inner loops: a state as a position, and a position into a state.
        self.packed, self._fill = self.packer(blueprint.fields)
        self.fill = self._fill_named if self._speaks else self._fill
        self._rules, self._class = blueprint.moves, blueprint.state_class
        self.setup, self._result = blueprint.rules.setup, blueprint.rules.result
        self.lister = Lister(
            blueprint.moves, tables, self.cards, self._seats if blueprint.names_turn else range(len(names))
        )
        self._payoffs: dict[tuple[Any, ...], Payoffs] = {}
        self._secrets = {at: name for at, name in enumerate(blueprint.fields) if name in blueprint.secrets}
        #: The fields of which a seat sees nothing at all, not even a size.
        self._unseen = blueprint.hidden - blueprint.piled
        self._tables_were = copy.deepcopy(tables)
        self._reach: Footprint | None = None
        start_watchdog()

    def packer(
        self, fields: Mapping[str, Any], *, sorts_dicts: bool = False
    ) -> tuple[Callable[[Any], Packed], Callable[[Any, Packed], None]]:
        """`packed` and `fill` for some of the fields."""
        if "turn" in fields and self.blueprint.names_turn:
            fields = {**fields, "turn": Seat}
        return packer(fields, self.cards, self._seats if self._speaks else (), sorts_dicts=sorts_dicts)

    def _fill_named(self, state: Any, position: Packed) -> None:
        self._fill(state, position)
        state._seats, state._told = self._seats, []

    @cached_property
    def blank(self) -> Packed:
        """The position before `setup`."""
        return self.position({})

    def state(self, position: Packed = ()) -> Any:
        """An instance of the author's class, which the caller may change. With no position it is unfilled."""
        state = object.__new__(self._class)
        state.players = self.players
        if position:
            self.fill(state, position)
        return state

    def pack(self, state: Any, rule: Any = None) -> Packed:
        try:
            hash(position := self.packed(state))
        except (TypeError, AttributeError):
            raise self._misfit(state, rule) from None
        return position

    def _misfit(self, state: Any, rule: Any) -> GameFileError:
        """Find the field that does not hold what its type says."""
        for name, kind in self.blueprint.fields.items():
            if not can_pack(kind, value := getattr(state, name, None)):
                return self.blueprint.misfit(name, value)
        return fault_in(rule, "this leaves a field without a value.")

    def start(self, chance: Chance) -> tuple[Packed, Said]:
        """The first position, and what `setup` said."""
        return self.run(self.setup, self.state(self.blank), chance)

    def play(self, position: Packed, move: Move, chance: Chance) -> tuple[Packed, Said]:
        """The position after a legal move, and what its rule said."""
        arguments = move.by_seat(self.players, chance) if type(move) is Together else move.arguments
        return self.run(self._rules[move.name].function, self.state(position), chance, arguments)

    def run(self, rule: Any, state: Any, chance: Chance, arguments: Any = ()) -> tuple[Packed, Said]:
        """Call `setup` or a move's rule, using up a state that is at hand."""
        tables = self.tables
        try:
            answer = rule(state, tables, chance, *arguments) if arguments else rule(state, tables, chance)
        except (Exception, SystemExit) as error:
            raise blamed(error, rule) from None
        told = state._told if self._speaks else ()
        return self.pack(state, rule), _said(rule, answer, told) if told or answer is not None else _SILENCE

    def result(self, position: Packed) -> Payoffs | None:
        return self.result_of(self.state(position))

    def result_of(self, state: Any) -> Payoffs | None:
        try:
            given = self._result(state, self.tables)
        except Exception as error:
            raise blamed(error, self._result) from None
        return None if given is None else self.payoffs(given)

    def payoffs(self, given: Any) -> Payoffs:
        """What `result` gave, as exact numbers."""
        try:
            return self._payoffs[tuple(given)]
        except (KeyError, TypeError):
            return self._read_payoffs(given)

    def _read_payoffs(self, given: Any) -> Payoffs:
        try:
            if isinstance(given, list | tuple) and len(given) == self.players:
                return self._payoffs.setdefault(tuple(given), tuple(map(_exact, given)))
        except (TypeError, ValueError, OverflowError):
            pass
        wanted = f"None or a list of {counted(self.players, 'number')}, one for each seat"
        raise fault_in(self._result, f"result must give {wanted}, not {given!r:.80}.")

    def moves(self, position: Packed) -> list[Move]:
        """The moves of the seat whose turn it is, or one `Together`, in a position that has no result."""
        return self.moves_of(self.state(position))

    def moves_of(self, state: Any) -> list[Move]:
        if type(state.turn) not in (int, Seat) or not 0 <= state.turn < self.players:
            raise self._dead_end(state, f"turn must be a seat from 0 to {self.players - 1}")
        if not (found := self.lister.moves(state)):
            raise self._dead_end(state, "no move is open, and result gives None")
        return found

    def _dead_end(self, state: Any, problem: str) -> GameFileError:
        held = ", ".join(f"{name}={getattr(state, name)!r:.60}" for name in self.blueprint.fields)
        return fault_in(self._result, f"{problem}, at {held}.")

    def endless(self, evidence: str = f"it was still going after {MAX_MOVES:,} moves") -> GameFileError:
        return fault_in(self._result, f"this game seems never to end: {evidence}.")

    def check_size(self, position: Packed) -> None:
        """Refuse a position that would swell every later step of a save, and every page."""
        if size_of(position, MAX_SIZE) > MAX_SIZE:
            sizes = dict(zip(self.blueprint.fields, position, strict=True))
            name = max(sizes, key=lambda name: size_of(sizes[name], MAX_SIZE))
            problem = (
                f"{name} has grown too large. All fields hold at most {MAX_SIZE:,} values and characters."
            )
            raise self.blueprint.fault(name, problem)

    def watch_globals(self) -> None:
        """Note all that the rules can reach outside the state, for `check_untouched`."""
        self._reach = self.blueprint.reach()

    def check_untouched(self) -> None:
        """Refuse rules that have kept anything at all outside the state. An exact answer needs that."""
        self.check_constants()
        if self._reach and (changed := self._reach.changed()):
            name = max(name for _, name in changed)
            problem = (
                f"a rule changes {name or 'something'} outside the fields, which saves, undo and odds "
                "know nothing of. Make it a field, or to remember a result use functools.cache."
            )
            raise self.blueprint.fault(name or self.blueprint.rules.__name__, problem)

    def check_constants(self) -> None:
        """Refuse rules that have changed a dial, or a constant of their class."""
        self.blueprint.check_constants()
        for name, was in self._tables_were:
            if getattr(self.tables, name) != was:
                vars(self.tables)[name] = copy.deepcopy(was)
                raise self.blueprint.fault(name, f"a rule changes the dial “{name}”. Let it work on a copy.")

    def seen(self, position: Packed, seat: int | None) -> Packed:
        """A position with no more of each secret field than a seat sees, or with `None` the public."""
        if not self._secrets:
            return position
        seen = list(position)
        state = self.state(position) if len(self._unseen) < len(self._secrets) else None
        for at, name in self._secrets.items():
            if name in self._unseen:
                seen[at] = None
            else:
                seen[at] = freeze(visible(self.blueprint, name, getattr(state, name), seat, self.players))
        return tuple(seen)

    def seen_fields(self, seen: Packed) -> dict[str, Any]:
        """What `seen` gave, as `view` would give it."""
        fields = self.fields(
            tuple(self.blank[at] if at in self._secrets else part for at, part in enumerate(seen))
        )
        return self._in_sight(
            fields | {name: thaw(seen[at], self.cards) for at, name in self._secrets.items()}
        )

    def _in_sight(self, fields: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in fields.items() if name not in self._unseen}

    def observation(
        self, seat: int, offers: Mapping[int, Sequence[Move]], move: Move | None, said: Said, after: Packed
    ) -> Observation:
        """`offers` are the moves that there were to choose from, by seat."""
        text = said.text
        if move is not None and seat not in offers and self._rules[move.name].secret:
            move, text = None, ""
        if isinstance(move, Together):
            move = move.picks.get(seat)
        if said.told:
            text = "\n".join(filter(None, [text, *said.heard_by(seat)]))
        return Observation(tuple(offers.get(seat, ())), move, text, self.seen(after, seat))

    def fields(self, position: Packed) -> dict[str, Any]:
        state = self.state(position)
        return {name: getattr(state, name) for name in self.blueprint.fields} | {"turn": position[0]}

    def view(self, position: Packed, seat: int | None) -> dict[str, Any]:
        """The fields that a seat sees, or with `None` the public."""
        fields = self._in_sight(self.fields(position))
        return {
            name: visible(self.blueprint, name, value, seat, self.players) for name, value in fields.items()
        }

    def position(self, fields: dict[str, Any]) -> Packed:
        """The position with these fields, and the defaults for any others."""
        whole = len(fields) == len(self.blueprint.fields)
        state = object.__new__(self._class) if whole else self.blueprint.fresh(self.players)
        for name, value in fields.items():
            setattr(state, name, value)
        return self.pack(state)


def _said(rule: Any, answer: object, told: Sequence[Told]) -> Said:
    if len(told) > MAX_TOLD or any(len(each.text) > MAX_TEXT for each in told):
        raise fault_in(rule, f"a move tells at most {MAX_TOLD:,} things, of {MAX_TEXT:,} characters each.")
    # Measured before it is made into text, which for a long list takes far more room.
    if type(answer) is str or size_of(answer, MAX_TEXT) <= MAX_TEXT:
        text = "" if answer is None else str(answer)
        if len(text) <= MAX_TEXT:
            return Said(text, tuple(told))
    raise fault_in(rule, f"what this returns goes in the log, so it has at most {MAX_TEXT:,} characters.")


def _exact(payoff: Any) -> Fraction:
    if isinstance(payoff, str):
        raise TypeError(payoff)
    if isinstance(payoff, float):
        simple = Fraction(payoff).limit_denominator(10**9)
        return simple if float(simple) == payoff else Fraction(payoff)
    return Fraction(payoff)
