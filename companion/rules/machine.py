"""A one-file game's rules as functions of plain tuples. The table, the bots and the solvers all use these."""

import copy
from collections.abc import Iterator, Sequence
from fractions import Fraction
from numbers import Real
from typing import Any, NamedTuple, Self, TypeVar

from companion.core.chance import Chance
from companion.core.commands import MAX_TEXT
from companion.core.errors import Refusal
from companion.core.footprint import Footprint
from companion.core.names import fold
from companion.core.words import counted
from companion.rules.blueprint import Blueprint
from companion.rules.faults import GameFileError, blamed, fault_in, start_watchdog
from companion.rules.packing import Packed, can_pack, freeze, size_of, thaw

CALLS_RULES = True
#: A game that is still going after this many moves is taken never to end.
MAX_MOVES = 10_000
MAX_CHOICES, MAX_CHOICE_TEXT = 10_000, 200
#: What the fields may hold together, in values and characters.
MAX_SIZE = 500_000
Payoffs = tuple[Fraction, ...]
W = TypeVar("W", bound=tuple[str, ...])


class Move(tuple[str, ...]):
    """A move's words, such as `("shut", "3", "4")`. It also equals its text, `"shut 3 4"`."""

    name: str
    #: As the rule gets it, or `None`.
    choice: Any

    def __new__(cls, name: str, choice: Any = None) -> Self:
        self = super().__new__(cls, (name,) if choice is None else (name, *_words(choice)))
        self.name, self.choice = name, choice
        return self

    def __getnewargs__(self) -> tuple[Any, ...]:
        return self.name, self.choice

    def __eq__(self, other: object) -> bool:
        return str(self) == other if isinstance(other, str) else tuple.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = tuple.__hash__

    def __str__(self) -> str:
        return " ".join(self)

    def __repr__(self) -> str:
        return repr(str(self))

    @property
    def title(self) -> str:
        return spoken(self.name)

    @property
    def label(self) -> str:
        return f"{self.title} {', '.join(self[1:])}".strip()


def spoken(name: str) -> str:
    text = name.replace("_", " ").strip()
    return text[:1].upper() + text[1:]


def _words(choice: Any) -> Iterator[str]:
    if isinstance(choice, tuple):
        for part in choice:
            yield from _words(part)
    elif isinstance(choice, Real | str):
        yield str(choice)
    else:
        raise TypeError(choice)


class Sighting(NamedTuple):
    """What one seat learns from a move, or from the setup. A seat knows all of its sightings."""

    #: The moves that it had to choose from, if the move was its own.
    offered: tuple[Move, ...]
    #: `None` for the setup, an override, or another seat's secret move.
    move: Move | None
    text: str
    #: The position afterwards, with `None` for what the seat cannot see.
    seen: Packed


class Machine:
    """One game, under one set of tables, for one number of players."""

    def __init__(self, blueprint: Blueprint, tables: Any, players: int) -> None:
        self.blueprint, self.tables, self.players = blueprint, tables, players
        self._pack, self._fill, self._rules = blueprint.pack, blueprint.fill, blueprint.moves
        self._class, self._result = blueprint.state_class, blueprint.rules.result
        self._plain = {name: Move(name) for name in self._rules}
        self._chosen: dict[tuple[str, Any], Move] = {}
        self._spelled: dict[str, Move] = {}
        self._payoffs: dict[tuple[Any, ...], Payoffs] = {}
        self._hidden = [at for at, name in enumerate(blueprint.fields) if name in blueprint.hidden]
        self._own = [at for at, name in enumerate(blueprint.fields) if name in blueprint.own]
        self._tables_were = copy.deepcopy(tables)
        self._reach: Footprint | None = None
        start_watchdog()

    def state(self, position: Packed) -> Any:
        """An instance of the author's class, which the caller may change."""
        state = object.__new__(self._class)
        state.players = self.players
        self._fill(state, position)
        return state

    def pack(self, state: Any, rule: Any = None) -> Packed:
        try:
            hash(position := self._pack(state))
        except (TypeError, AttributeError):
            raise self._misfit(state, rule) from None
        return position

    def _misfit(self, state: Any, rule: Any) -> GameFileError:
        """Find the field that does not hold what its type says."""
        for name, kind in self.blueprint.fields.items():
            if not can_pack(kind, value := getattr(state, name, None)):
                return self.blueprint.misfit(name, value)
        return fault_in(rule, "this leaves a field without a value.")

    def start(self, chance: Chance) -> tuple[Packed, str]:
        """The first position, and what `setup` said."""
        state, setup = self.blueprint.fresh(self.players), self.blueprint.rules.setup
        try:
            text = setup(state, self.tables, chance)
        except (Exception, SystemExit) as error:
            raise blamed(error, setup) from None
        return self.pack(state, setup), "" if text is None else _said(text, setup)

    def play(self, position: Packed, move: Move, chance: Chance) -> tuple[Packed, str]:
        """The position after a legal move, and what its rule said."""
        return self.apply(self.state(position), move, chance)

    def apply(self, state: Any, move: Move, chance: Chance) -> tuple[Packed, str]:
        """As `play`, using up a state that is at hand."""
        rule = self._rules[move.name].function
        try:
            if move.choice is None:
                text = rule(state, self.tables, chance)
            else:
                text = rule(state, self.tables, chance, move.choice)
        except (Exception, SystemExit) as error:
            raise blamed(error, rule) from None
        return self.pack(state, rule), "" if text is None else _said(text, rule)

    def result(self, position: Packed) -> Payoffs | None:
        return self.result_of(self.state(position))

    def result_of(self, state: Any) -> Payoffs | None:
        try:
            given = self._result(state, self.tables)
        except Exception as error:
            raise blamed(error, self._result) from None
        if given is None:
            return None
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
        """The moves of the seat whose turn it is, in a position that has no result."""
        return self.moves_of(self.state(position))

    def moves_of(self, state: Any) -> list[Move]:
        found: list[Move] = []
        if type(state.turn) is not int or not 0 <= state.turn < self.players:
            raise self._dead_end(state, f"turn must be a seat from 0 to {self.players - 1}")
        for name, rule in self._rules.items():
            try:
                if rule.when is not None and not rule.when(state, self.tables):
                    continue
                if rule.choices is None:
                    found.append(self._plain[name])
                else:
                    found += self._choices(name, rule.choices(state, self.tables))
            except Exception as error:
                raise blamed(error, rule.function) from None
        if not found:
            raise self._dead_end(state, "no move is open, and result gives None")
        return found

    def _choices(self, name: str, choices: Any) -> list[Move]:
        found: dict[Any, Move] = {}
        for count, choice in enumerate(choices):
            if count == MAX_CHOICES:
                raise fault_in(self._rules[name].function, f"a move has at most {MAX_CHOICES:,} choices.")
            try:
                found[choice] = self._chosen[name, choice]
            except (KeyError, TypeError):
                found[choice] = self._chosen[name, choice] = self._new_move(name, choice)
        # The order of a set of words differs from run to run, and a seed must always give the same game.
        return sorted(found.values()) if isinstance(choices, set | frozenset) else list(found.values())

    def _new_move(self, name: str, choice: Any) -> Move:
        rule = self._rules[name].function
        if size_of(choice, MAX_CHOICE_TEXT) > MAX_CHOICE_TEXT:
            raise fault_in(rule, f"a choice has at most {MAX_CHOICE_TEXT} values and characters.")
        try:
            move = Move(name, (choice,) if choice is None else choice)
        except TypeError:
            problem = f"a choice is a number, a string or a tuple of them, not {choice!r:.80}."
            raise fault_in(rule, problem) from None
        if (twin := self._spelled.setdefault("\0".join(move), move)) is not move:
            raise fault_in(rule, f"the choices {twin.choice!r} and {choice!r} are written alike.")
        return move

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
        rules = self.blueprint.rules
        parts = (part for rule in self._rules.values() for part in (rule.function, rule.when, rule.choices))
        self._reach = Footprint(rules, rules.setup, rules.result, *parts)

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
        """A position with `None` for each hidden field, and for a list by seat only this seat's entry."""
        if not self.blueprint.has_secrets:
            return position
        seen = list(position)
        for at in self._hidden:
            seen[at] = None
        if self._own:
            state, names = self.state(position), list(self.blueprint.fields)
            for at in self._own:
                entries = getattr(state, names[at])
                seen[at] = freeze(entries[seat]) if seat is not None and seat < len(entries) else None
        return tuple(seen)

    def seen_fields(self, seen: Packed) -> dict[str, Any]:
        """What `seen` gave, by name. An `Own` field is the seat's entry alone."""
        blueprint, blank = self.blueprint, self.position({})
        secret = self._hidden + self._own
        fields = self.fields(tuple(blank[at] if at in secret else part for at, part in enumerate(seen)))
        return {
            name: thaw(part) if name in blueprint.own else fields[name]
            for name, part in zip(fields, seen, strict=True)
            if name not in blueprint.hidden
        }

    def sighting(
        self,
        seat: int,
        mover: int | None,
        offered: Sequence[Move],
        move: Move | None,
        text: str,
        after: Packed,
    ) -> Sighting:
        if move is not None and seat != mover and self._rules[move.name].secret:
            move, text = None, ""
        return Sighting(tuple(offered) if seat == mover else (), move, text, self.seen(after, seat))

    def fields(self, position: Packed) -> dict[str, Any]:
        state = self.state(position)
        return {name: getattr(state, name) for name in self.blueprint.fields}

    def view(self, position: Packed, seat: int | None) -> dict[str, Any]:
        """The fields that a seat sees, or with `None` the public. Others' `Own` entries are `None`."""
        view = {}
        for name, value in self.fields(position).items():
            if name in self.blueprint.own:
                view[name] = [
                    value[at] if at == seat and at < len(value) else None for at in range(self.players)
                ]
            elif name not in self.blueprint.hidden:
                view[name] = value
        return view

    def position(self, fields: dict[str, Any]) -> Packed:
        """The position with these fields, and the defaults for any others."""
        whole = len(fields) == len(self.blueprint.fields)
        state = object.__new__(self._class) if whole else self.blueprint.fresh(self.players)
        for name, value in fields.items():
            setattr(state, name, value)
        return self.pack(state)


def _said(answer: object, rule: Any) -> str:
    # Measured before it is made into text, which for a long list takes far more room.
    if type(answer) is str or size_of(answer, MAX_TEXT) <= MAX_TEXT:
        text = str(answer)
        if len(text) <= MAX_TEXT:
            return text
    raise fault_in(rule, f"what this returns goes in the log, so it has at most {MAX_TEXT:,} characters.")


def _exact(payoff: Any) -> Fraction:
    if isinstance(payoff, str):
        raise TypeError(payoff)
    if isinstance(payoff, float):
        simple = Fraction(payoff).limit_denominator(10**9)
        return simple if float(simple) == payoff else Fraction(payoff)
    return Fraction(payoff)


def _key(words: Sequence[str]) -> list[str]:
    verb, *rest = words
    return [fold(verb).replace("-", "_"), *fold(" ".join(rest)).translate(_PUNCTUATION).split()]


_PUNCTUATION = str.maketrans(",()", "   ")


def find_move(words: Sequence[str], moves: Sequence[W]) -> W:
    """The move that these words mean, in any letter case and with or without commas."""
    for move in moves:
        if move is words or tuple.__eq__(move, tuple(words)):
            return move
    matches = [move for move in moves if _key(move) == _key(words)]
    if len(matches) == 1:
        return matches[0]
    near = matches or [move for move in moves if _key(move)[0] == _key(words)[0]] or moves
    listed = "; ".join(map(str, near[:20])) + ("; …" if len(near) > 20 else "")
    problem = "could mean several moves" if matches else "is not open now"
    raise Refusal(f"“{' '.join(words)[:80]}” {problem}. Choose from: {listed}.")
