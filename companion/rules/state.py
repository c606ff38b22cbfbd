"""A one-file game as a save holds it. In memory its positions stay plain tuples."""

from collections import Counter
from collections.abc import Callable
from functools import reduce
from operator import or_
from types import UnionType
from typing import Annotated, Any, NamedTuple, Union, get_args, get_origin

from pydantic import Field, PlainSerializer, PlainValidator, TypeAdapter, ValidationError, create_model

from companion.core.game import Record, Words
from companion.rules.base import Told
from companion.rules.blueprint import HOLDS, Blueprint
from companion.rules.machine import Said
from companion.rules.packing import Packed


class Trace(NamedTuple):
    """One step of the trail."""

    #: Empty for the setup and for an override.
    words: Words
    said: Said
    position: Packed
    #: For a move that was made together: each seat that chose, and its words.
    picks: tuple[tuple[int, Words], ...] = ()


#: Gives the trail from one of its places on.
Recall = Callable[[int], list[Trace]]


def _no_trail(since: int) -> list[Trace]:
    return []


class State(Record):
    players: list[str]
    position: Packed
    #: The bot in each seat that has one, by the player's name.
    played_by: dict[str, str]
    #: Whether real dice reach the bots' rolls too.
    bots_take_dice: bool = False
    #: Of the present game. Those before it are in the save's earlier steps.
    moves_made: int
    game_number: int = 1
    #: While seats choose together: the words of each that has chosen.
    chosen: dict[int, Words] = Field({})
    #: Whether the latest secret move has kept its secret, so that the next may open it.
    sealed: bool = True
    #: Values that an edited file had no place for, as JSON, in case a later version has.
    set_aside: dict[str, Any] = Field({})
    #: Only where something is hidden: the latest steps, since a bot knows all that its seat has seen.
    trail: list[Trace]
    #: How many came before those. They are in the save's earlier steps, from which `recall` reads them.
    trail_start: int = 0
    recall: Recall = Field(_no_trail, exclude=True)
    #: For each `search` bot: how much of the trail it has seen, and the positions that it imagined from that.
    imagined: dict[str, tuple[int, list[Any]]] = Field({})

    @property
    def trail_length(self) -> int:
        return self.trail_start + len(self.trail)

    def leave_trail(self, recall: Recall) -> None:
        """A save holds the trail so far, so its next step needs only what is added."""
        self.trail_start, self.trail, self.recall = self.trail_length, [], recall

    def history(self) -> Recall:
        """The way to get the trail as it is at this moment. Most bots and all pages never ask."""
        recall, start, trail, length = self.recall, self.trail_start, self.trail, len(self.trail)
        return lambda since: [
            *(recall(since) if since < start else ()),
            *trail[max(0, since - start) : length],
        ]


def _with_text_keys(kind: Any) -> Any:
    """The keys of JSON are text, so one such as a board's `(row, column)` is itself written as JSON."""
    origin, parts = get_origin(kind), get_args(kind)
    if origin is Annotated:
        return Annotated[_with_text_keys(parts[0]), *parts[1:]]
    if origin in (Union, UnionType):
        return reduce(or_, map(_with_text_keys, parts))
    if origin not in (list, tuple, dict, Counter) or not parts:
        return kind
    first, *others = map(_with_text_keys, parts)
    if origin in (dict, Counter) and first not in (str, int):
        keys = TypeAdapter(first)
        write = PlainSerializer(lambda key: keys.dump_json(key).decode(), return_type=str)
        first = Annotated[first, PlainValidator(keys.validate_json), write]
    return origin[first, *others]


class Codec:
    """Positions as JSON, by the names and types of their fields."""

    def __init__(self, blueprint: Blueprint) -> None:
        self._blueprint = blueprint
        self._types: dict[str, TypeAdapter[Any]] = {}
        for name, kind in blueprint.fields.items():
            try:
                self._types[name] = TypeAdapter(_with_text_keys(kind))
            except Exception:
                raise blueprint.fault(name, f"{name} has a type that a save cannot hold. {HOLDS}") from None

    def write(self, position: Packed) -> dict[str, Any]:
        state = self._blueprint.fresh(0)
        self._blueprint.fill(state, position)
        return {name: self.write_field(name, getattr(state, name)) for name in self._types}

    def write_field(self, name: str, value: Any) -> Any:
        """Refuses a value that would come back from a save as anything else."""
        try:
            written = self._types[name].dump_python(value, mode="json", warnings=False)
            if self.read_field(name, written) == value:
                return sorted(written, key=repr) if isinstance(value, set | frozenset) else written
        except (ValueError, TypeError, AttributeError, RuntimeError):
            pass
        raise self._blueprint.misfit(name, value)

    def read_field(self, name: str, written: Any) -> Any:
        return self._types[name].validate_python(written)

    def read(self, written: Any, *, strict: bool = True) -> Packed:
        """A field that is not given takes its default. So does one of another type, unless `strict`."""
        if not isinstance(written, dict):
            raise ValueError("this is no position")
        state = self._blueprint.fresh(0)
        for name in self._types.keys() & written.keys():
            try:
                setattr(state, name, self.read_field(name, written[name]))
            except ValidationError:
                problem = f"the save has {written[name]!r:.80} for {name}, which is not of this type."
                if strict:
                    raise self._blueprint.fault(name, problem) from None
        return self._blueprint.pack(state)

    def read_trail(self, steps: list[Any]) -> list[Trace]:
        """They may have been made under another version of the rules."""
        return [self._read_trace(*step) for step in steps]

    def _read_trace(self, words: Words, text: str, position: Any, told: Any = (), picks: Any = ()) -> Trace:
        said = Said(text, tuple(Told(line, None if seats is None else tuple(seats)) for line, seats in told))
        chosen = tuple((seat, tuple(pick)) for seat, pick in picks)
        return Trace(tuple(words), said, self.read(position, strict=False), chosen)

    def state_type(self) -> type[State]:
        def write_trail(steps: list[Trace]) -> list[Any]:
            return [
                [words, text, self.write(at), *([told, picks] if told or picks else [])]
                for words, (text, told), at, picks in steps
            ]

        def field(read: Callable[[Any], Any], write: Callable[[Any], Any]) -> Any:
            return Annotated[Any, PlainValidator(read), PlainSerializer(write)], ...

        position, trail = field(self.read, self.write), field(self.read_trail, write_trail)
        return create_model("State", __base__=State, position=position, trail=trail)
