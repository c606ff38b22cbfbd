"""What a `Rules` class declares, read once and checked."""

import copy
import inspect
import linecache
import re
import sys
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import is_dataclass, replace
from fractions import Fraction
from functools import cached_property
from operator import contains
from types import FunctionType
from typing import Any, ClassVar, get_args, get_origin, get_type_hints

from pydantic import BaseModel, ValidationError

from companion.core.events import GM
from companion.core.footprint import Footprint
from companion.core.measures import Measure, measures_in
from companion.rules import stray_luck
from companion.rules.base import HIDDEN, MARKS, OTHERS, OWN, SCORE, UNDRAWN, Rules, Seat
from companion.rules.cards import Cards
from companion.rules.declaring import MoveRule, Part
from companion.rules.faults import GAME_FILES, GameFileError, fault_in
from companion.rules.packing import can_pack, mentions, packer
from companion.rules.piles import Pile

HOLDS = (
    "A field holds a number, text, a card, a pile, a grid, a track, a dataclass, "
    "or a list, tuple, set or dict of those."
)
_TAKEN_FIELDS = ("players", "played_by", "result", "setup")
_TAKEN_VERBS = ("bot", "setup", "tray")
_BOT_ARGUMENTS = (("view", "v"), ("moves", "m"), ("luck",))
_EMPTY = (int, str, bool, float, Fraction, list, tuple, set, frozenset, dict, Counter, Pile)


class Blueprint:
    def __init__(
        self, rules: type[Rules], fields: dict[str, Any] | None = None, order: Sequence[str] = ()
    ) -> None:
        self.rules = rules
        self._members = {
            name: member
            for base in reversed(rules.__mro__)
            if base not in (object, Rules)
            for name, member in vars(base).items()
            if not name.startswith("__")
        }
        functions = [item for item in self._members.values() if isinstance(item, FunctionType)]
        module = vars(sys.modules[rules.__module__]) if rules.__module__ in sys.modules else {}
        #: The globals of the game's file, or of its notebook.
        self.names: dict[str, Any] = functions[-1].__globals__ if functions else module
        self.file: str = functions[-1].__code__.co_filename if functions else module.get("__file__", "")
        GAME_FILES.add(self.file)
        order = order or [name for name, item in self._members.items() if hasattr(item, "move_rule")]
        self.moves: dict[str, MoveRule] = {
            name: _typed_as(name, self._members[name].move_rule) for name in order
        }
        #: Each field's annotation. `turn` comes first.
        self.fields = fields or self._read_fields()
        self.own, self.hidden = self._marked(OWN), self._marked(HIDDEN)
        self.others, self.scores, self.undrawn = map(self._marked, (OTHERS, SCORE, UNDRAWN))
        self.secrets = self.own | self.others | self.hidden
        self.has_secrets = bool(self.secrets)
        #: The fields that hold piles, whose sizes everyone sees.
        self.piled = frozenset(name for name, kind in self.fields.items() if mentions(kind, Pile))
        #: Whether whoever moves knows all that there is to know.
        self.is_open = not self.has_secrets and not any(rule.together for rule in self.moves.values())
        self._check()
        self.pack, self.fill = packer(self.fields)
        self._constants = {
            name: copy.deepcopy(item)
            for name, item in self._members.items()
            if name not in self.fields and isinstance(item, list | dict | set)
        }

    def __reduce__(self) -> tuple[Any, ...]:
        # A worker lacks the file's module, in which annotations that are written as text were looked up.
        # And a class that is sent to it arrives with its methods in another order.
        # Nor can it read the source. Without `seated`, a bot would take another seat's entry for its own.
        return Blueprint, (self.rules, self.fields, list(self.moves)), {"seated": self.seated}

    def fault(self, name: str, problem: str) -> GameFileError:
        """A mistake told at the line that declares a field, a dial or a class."""
        declares = re.compile(rf"\s*(class\s+{re.escape(name)}\b|{re.escape(name)}\s*[:=])")
        lines = enumerate(linecache.getlines(self.file), 1)
        return GameFileError(problem, self.file, next((n for n, text in lines if declares.match(text)), None))

    def misfit(self, name: str, value: object) -> GameFileError:
        held = "a value" if name in self.secrets else f"{value!r:.80}"
        problem = f"a rule left {held} in {name}, which is not of the type declared here."
        if self.fields[name] in (list, tuple, set, dict):
            problem += " Say what it holds, as in dict[int, list[str]]."
        return self.fault(name, problem)

    def _read_fields(self) -> dict[str, Any]:
        try:
            hints = get_type_hints(self.rules, include_extras=True)
        except Exception as error:
            raise self.fault(self.rules.__name__, f"a field's type cannot be read: {error}.") from None
        return {"turn": int} | {
            name: kind for name, kind in hints.items() if get_origin(kind) is not ClassVar
        }

    def _marked(self, mark: str) -> frozenset[str]:
        return frozenset(
            name for name, kind in self.fields.items() if mark in getattr(kind, "__metadata__", ())
        )

    def _check(self) -> None:
        title = self.rules.__name__
        if not self.moves:
            raise self.fault(title, f"{title} has no moves. Put @move above a method.")
        if self.rules.result is Rules.result:
            raise self.fault(title, f"{title} never ends, as it has no “def result(self, tables)”.")
        if (start := self.rules.__init__) is not object.__init__ and not is_dataclass(self.rules):
            raise fault_in(start, "this is never called. Name it “setup(self, tables, chance)”.")
        self._check_fields()
        self._check_dials(self.rules.Tables)
        self._check_cards(self.rules.Tables)
        _check_call(self.rules.result, "self, tables")
        _check_call(self.rules.setup, "self, tables, chance")
        helpers: list[object] = [getattr(item, "fget", item) for item in self._members.values()]
        for name, rule in self.moves.items():
            if name.casefold() in _TAKEN_VERBS:
                raise fault_in(rule.function, f"“{name}” is a command of every table, so rename this move.")
            _check_move(rule)
            helpers += _parts(rule)
        stray_luck.refuse_in_functions(getattr(item, "__func__", item) for item in helpers)

    def _check_fields(self) -> None:
        for name, kind in self.fields.items():
            if name in _TAKEN_FIELDS or name in self.moves:
                raise self.fault(name, f"the name “{name}” is taken, so this field needs another.")
            if name in self.own | self.others and _base(kind) is not list:
                mark = "Own" if name in self.own else "Others"
                problem = f"{mark} takes a list with an entry for each seat, as in {mark}[list[int]]."
                raise self.fault(name, problem)
            if sum(name in marked for marked in (self.own, self.others, self.hidden)) > 1:
                raise self.fault(name, "a field is Own, Others or Hidden, but only one of them.")
            if name == "turn" and kind is not int:
                raise self.fault(name, "turn is the seat to move, a number that everyone sees.")
            if any(map(_holds_mark, get_args(kind))):
                problem = "Own, Hidden and the like go once around the whole type, as in Own[list[int]]."
                raise self.fault(name, problem)
            if (default := self._members.get(name)) is not None and not can_pack(kind, default):
                raise self.fault(
                    name, f"{name} cannot start with this. Its default must fit its type. {HOLDS}"
                )

    def _check_dials(self, tables: Any) -> None:
        if not (isinstance(tables, type) and issubclass(tables, BaseModel)):
            raise self.fault("Tables", "write this as “class Tables(Rules.Tables):”.")
        for name, dial in tables.model_fields.items():
            if dial.is_required():
                raise self.fault(name, f"the dial “{name}” needs a default, as in “goal: int = 100”.")
        try:
            tables()
        except ValidationError as error:
            first = error.errors()[0]
            name = str(first["loc"][0]) if first["loc"] else "Tables"
            raise self.fault(name, f"the default of {name} does not fit: {first['msg']}.") from None
        except Exception as error:
            raise self.fault("Tables", f"the dials cannot be read: {str(error).splitlines()[0]}") from None

    def _check_cards(self, tables: Any) -> None:
        """Cards anywhere else would be no dials, and would come back from a save as bare names."""
        dials = dict(tables())
        inner = {key: item for group in dials.values() if isinstance(group, BaseModel) for key, item in group}
        beside = self.names if "__file__" in self.names else {}  # A notebook may hold any others.
        own = [item for name, item in dials.items() if name != "roster"]
        for name, item in (beside | self._members | inner | dials).items():
            if isinstance(item, Cards) and not any(item is dial for dial in own):
                problem = f'cards are a dial. In “class Tables”, write: deck: Cards = Cards("{item.file}")'
                raise self.fault(name, problem)

    def defaults(self) -> dict[str, Any]:
        """Each field before `setup`. One without a default starts empty."""
        return {
            name: copy.deepcopy(self._members[name]) if name in self._members else _empty(kind)
            for name, kind in self.fields.items()
        }

    @cached_property
    def seated(self) -> frozenset[str]:
        """The fields that have an entry for each seat: marked so, or else indexed by `turn` in the rules."""
        code = "".join(linecache.getlines(self.file))
        indexed = re.findall(r"\.(\w+)\[[^\[\]]*(?:turn|seat|player|winner)[^\[\]]*\]", code)
        sized = re.findall(
            r"\.(\w+) = \[.*(?:\* self\.players|range\(self\.players\)|in self\.seats\]$)", code, re.M
        )
        return self.own | self.others | self.scores | frozenset(indexed + sized)

    def reach(self) -> Footprint:
        """All that the rules can reach outside the state, as it is now."""
        parts = (part for rule in self.moves.values() for part in (rule.function, *_parts(rule)))
        return Footprint(self.rules, self.rules.setup, self.rules.result, *parts)

    @cached_property
    def spoken_with(self) -> frozenset[str]:
        """Which of `seats` and `tell` the rules mention. With neither, players' names never reach them."""
        declared = {"seats" for kind in self.fields.values() if mentions(kind, Seat)}
        return frozenset(self.reach().names & {"seats", "tell"} | declared)

    @property
    def keeps_trail(self) -> bool:
        """Whether a seat may know more from the past than it sees in the position."""
        return not self.is_open or "tell" in self.spoken_with

    @cached_property
    def names_turn(self) -> bool:
        """Whether `turn` is written as a name. A game may have a `seats` or a `tell` of its own."""
        return bool(self.spoken_with - {*self._members, *self.fields, *self.rules.Tables.model_fields})

    def check_constants(self) -> None:
        for name, value in self._constants.items():
            if getattr(self.rules, name) != value:
                setattr(self.rules, name, copy.deepcopy(value))
                problem = (
                    f"a rule changes “{name}”, so it must be a field. Give it a type: “{name}: list[int]”."
                )
                raise self.fault(name, problem)

    @cached_property
    def state_class(self) -> Any:
        """The author's class, with room for its fields."""
        room = {
            "__slots__": (*self.fields, "players", "_seats", "_told"),
            "__module__": self.rules.__module__,
        }
        return type(self.rules)(self.rules.__name__, (self.rules,), room)  # type: ignore[misc]

    def _functions(self) -> Mapping[str, FunctionType]:
        found = self.names | {name: getattr(item, "__func__", item) for name, item in self._members.items()}
        return {name: item for name, item in found.items() if isinstance(item, FunctionType)}

    @property
    def bots(self) -> dict[str, Callable[..., Any]]:
        """The functions of the file that take `(view, moves, luck)`."""
        return {
            name: item
            for name, item in self._functions().items()
            if not name.startswith("_") and _is_bot(item) and item.__globals__ is self.names
        }

    @property
    def measures(self) -> dict[str, Measure]:
        return measures_in(self.names, self._members)

    def fresh(self, players: int) -> Any:
        state = object.__new__(self.state_class)
        for name, value in (self.defaults() | {"players": players}).items():
            setattr(state, name, value)
        return state


def _typed_as(name: str, rule: MoveRule) -> MoveRule:
    if rule.offer.verbs or not (rule.offer.to is None or rule.is_gms):
        problem = "in one file a move is typed as its name, and is the GM’s or that of the seat to move."
        raise fault_in(rule.function, problem)
    return replace(rule, offer=replace(rule.offer, verbs=[name]))


def _parts(rule: MoveRule) -> list[Any]:
    """What was given for its conditions and its parameters."""
    return [part.given for part in (*rule.when, *rule.parameters.values())]


def _check_move(rule: MoveRule) -> None:
    function, names = rule.function, list(rule.parameters)
    if rule.choices is not None and len(names) > 1:
        raise fault_in(function, "choices= goes alone. With several parameters, give each by its name.")
    for part in rule.when:
        _check_part(function, "when", part, names if rule.choices is None or part.needs else (), names)
    for at, (name, part) in enumerate(rule.parameters.items()):
        if name == "to" and part.given == GM:
            raise fault_in(function, "a move of the GM’s is written “@move(Offer(to=GM))”.")
        if rule.choices is not None or callable(part.given) or isinstance(part.given, str):
            _check_part(function, name if rule.choices is None else "choices", part, names[:at], names)
    wanted = ", ".join(["self, tables, chance", *(["choice"] if rule.choices is not None else names)])
    _check_call(function, wanted)
    if rule.choices is None and set(rule.arguments) != set(names):
        raise fault_in(function, f"{function.__name__} must take ({wanted}).")
    if rule.together and not rule.is_listed:
        raise fault_in(function, "a move that is made together is for the players and the bots alike.")


def _check_part(function: Any, keyword: str, part: Part, known: Sequence[str], names: Sequence[str]) -> None:
    """`known` are those of the move's parameters that have been chosen by the time that it is called."""
    if not callable(part.given):
        raise fault_in(function, f"write {keyword}= as “lambda self, tables: ...”.")
    title, signature = getattr(part.given, "__name__", "this").strip("<>"), inspect.signature(part.given)
    if later := [name for name in part.needs if name in names and name not in (*known, keyword)]:
        raise fault_in(function, f"{keyword}= reads {later[0]}, so {later[0]}= must come before it.")
    with suppress(TypeError):
        signature.bind("self", "tables", **{name: 0 for name in part.needs if name in known})
        if not set(list(signature.parameters)[:2]) & set(known):
            return
    more = f", and then any of {', '.join(known)}" if known else ""
    raise fault_in(part.given, f"{title} must take (self, tables){more}.")


def _is_bot(function: FunctionType) -> bool:
    names = [name.strip("_") for name in inspect.signature(function).parameters]
    return len(names) >= 3 and names[0] != "self" and any(map(contains, _BOT_ARGUMENTS, names))


def _holds_mark(kind: Any) -> bool:
    marks = getattr(kind, "__metadata__", ())
    return any(mark in marks for mark in MARKS) or any(map(_holds_mark, get_args(kind)))


def _base(kind: Any) -> Any:
    kind = kind.__origin__ if hasattr(kind, "__metadata__") else kind
    return get_origin(kind) or kind


def _empty(kind: Any) -> Any:
    if _base(kind) is Seat:
        return 0
    return _base(kind)() if _base(kind) in _EMPTY else None


def _check_call(function: Any, arguments: str) -> None:
    try:
        inspect.signature(function).bind(*arguments.split(", "))
    except TypeError:
        name = getattr(function, "__name__", "this").strip("<>")
        raise fault_in(function, f"{name} must take ({arguments}).") from None
