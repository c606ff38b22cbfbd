"""`@move`: the one place where a move is described."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar, overload

from companion.core.chance import Chance
from companion.core.errors import Refusal
from companion.core.events import GM, Event
from companion.core.game import Words
from companion.core.words import spoken
from companion.rules.parameters import Choice, Parameter, as_parameter

CALLS_RULES = True
F = TypeVar("F", bound=Callable[..., Any])
#: A move that has been read and allowed, and waits only for its luck.
Step = Callable[[Chance], list[Event]]
#: What is known of a move so far, by name: who makes it, and the parameters that have been chosen.
Known = Mapping[str, Any]
#: For `Offer.to`: every player, but not the GM.
PLAYERS = "players"
#: The name by which a move's functions get the seat that makes it.
SEAT = "seat"


class Part:
    """A function of the state, the tables, and whatever else is known that it names. Or a constant."""

    def __init__(self, given: Any) -> None:
        self.given = given

    @cached_property
    def _arguments(self) -> list[inspect.Parameter]:
        return list(inspect.signature(self.given).parameters.values())[2:] if callable(self.given) else []

    @cached_property
    def needs(self) -> tuple[str, ...]:
        kinds = inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY
        return tuple(
            each.name for each in self._arguments if each.kind in kinds and each.default is each.empty
        )

    @cached_property
    def _takes_all(self) -> bool:
        return any(each.kind is each.VAR_KEYWORD for each in self._arguments)

    def reads(self, known: Iterable[str]) -> Iterable[str]:
        """The names of what it is given, when these are known."""
        if not self._takes_all:
            return self.needs
        return dict.fromkeys([*self.needs, *(name for name in known if name != SEAT)])

    def __call__(self, state: Any, tables: Any, known: Known) -> Any:
        if not callable(self.given):
            return self.given
        return self.given(state, tables, **{name: known[name] for name in self.reads(known)})


@dataclass(frozen=True)
class Offer:
    """To whom a move is offered, and in what words. It is the first argument of `@move`.

    >>> from companion.core.events import GM
    >>> @move(Offer("End the round", to=GM))
    ... def end_round(self, tables, chance):
    ...     self.round += 1
    """

    #: Text, or a function like those of the parameters. `None` keeps the move off all lists and screens.
    label: str | Callable[..., str] | None = ""
    #: `GM`, `PLAYERS`, or a function of the state and a seat that is true, or raises `Refusal`.
    to: str | Callable[[Any, str], object] | None = None
    group: str | Callable[..., str] = ""
    #: By default the rule's docstring.
    help: str | Callable[..., str] | None = None
    #: What it is typed as, by default the rule's name. Screens send the first.
    verbs: Sequence[str] = ()
    #: False for housekeeping, which bots leave alone.
    bots: bool = True


class Named:
    """A parameter that is typed as `name=value` or `alias=value`. Screens send a `bare` one unnamed.

    >>> from companion.core.commands import Field
    >>> @move(note=Named(Field("note", "Note", optional=True)))
    ... def rest(self, tables, chance, note):
    ...     return note
    """

    def __init__(self, options: Any, *aliases: str, bare: bool = False) -> None:
        self.options, self.aliases, self.bare = options, aliases, bare


def key_of(name: str) -> str:
    """A parameter or a rule as it is typed. A final underscore only avoids one of Python's own names."""
    return name.removesuffix("_").replace("_", "-")


@dataclass(frozen=True, eq=False)
class MoveRule:
    function: Callable[..., Any]
    offer: Offer
    when: Sequence[Part]
    parameters: Mapping[str, Part]
    named: Mapping[str, Named] = field(default_factory=dict)
    #: The function given as `choices=`, whose options are the one parameter.
    choices: Callable[[Any, Any], Iterable[Any]] | None = None
    secret: bool = False
    together: bool = False

    @cached_property
    def verbs(self) -> Sequence[Words]:
        return [tuple(verb.split()) for verb in self.offer.verbs or [key_of(self.function.__name__)]]

    @cached_property
    def body(self) -> Part:
        return Part(self.function)

    @cached_property
    def label(self) -> Part:
        return Part(self.offer.label)

    @cached_property
    def group(self) -> Part:
        return Part(self.offer.group)

    @cached_property
    def help(self) -> Part:
        given = self.offer.help
        return Part(" ".join((self.function.__doc__ or "").split()) if given is None else given)

    @property
    def title(self) -> str:
        return spoken(" ".join(self.verbs[0]).replace("-", " "))

    @property
    def usage(self) -> str:
        """`seat ROOM FACTION`"""
        keys = {name: key_of(name) for name in self.parameters}
        typed = (f"{key}=…" if name in self.named else key.upper() for name, key in keys.items())
        return " ".join([*self.verbs[0], *typed])

    @cached_property
    def conditions(self) -> Mapping[str, Sequence[Part]]:
        """Each condition under the last parameter that it reads, so that it is tested as early as can be."""
        found: dict[str, list[Part]] = {name: [] for name in ("", *self.parameters)}
        for condition in self.when:
            read = [name for name in self.parameters if name in condition.needs]
            found[read[-1] if read else ""].append(condition)
        return found

    def require(self, state: Any, tables: Any, known: Known, latest: str = "") -> None:
        """Refuse the move, or the `latest` parameter to have been chosen, if a condition is against it."""
        for condition in self.conditions[latest]:
            if known.keys() >= set(condition.needs) and not condition(state, tables, known):
                what = "That choice" if latest else f"“{self.title}”"
                raise Refusal(f"{what} is not open now.")

    def allows(self, state: Any, tables: Any, known: Known, latest: str = "") -> bool:
        try:
            self.require(state, tables, known, latest)
        except Refusal:
            return False
        return True

    def parameter(self, name: str, state: Any, tables: Any, known: Known) -> Parameter:
        if (options := self.parameters[name](state, tables, known)) is None:
            raise TypeError(f"the function for {name}= must return its options, and gave None")
        return as_parameter(options)

    def is_keyed(self, name: str) -> bool:
        return name in self.named and not self.named[name].bare

    def spelled(self, name: str, choice: Choice) -> Words:
        return (f"{key_of(name)}={choice.text}",) if choice.words and self.is_keyed(name) else choice.words

    def ways(
        self, state: Any, tables: Any, known: Known, met: Callable[[Parameter], object] = id
    ) -> Iterator[tuple[Words, Known]]:
        """Every way to choose the parameters, as words and as values. `met` is shown each parameter."""
        if self.allows(state, tables, known):
            yield from self.ways_from(state, tables, known, met)

    def ways_from(
        self, state: Any, tables: Any, known: Known, met: Callable[[Parameter], object] = id
    ) -> Iterator[tuple[Words, Known]]:
        """The ways to choose those that are not known yet, of a move that is open so far."""

        def onward(names: Sequence[str], words: Words, known: Known) -> Iterator[tuple[Words, Known]]:
            if not names:
                yield words, known
                return
            name = names[0]
            met(parameter := self.parameter(name, state, tables, known))
            for choice in parameter.choices():
                if self.allows(state, tables, chosen := {**known, name: choice.value}, name):
                    yield from onward(names[1:], words + self.spelled(name, choice), chosen)

        return onward([name for name in self.parameters if name not in known], (), known)

    @property
    def is_gms(self) -> bool:
        return self.offer.to == GM

    @property
    def is_listed(self) -> bool:
        """Whether it is among the moves of a one-file game that bots and solvers choose from."""
        return self.offer.bots and not self.is_gms

    @property
    def has_named_parameters(self) -> bool:
        return bool(self.parameters) and self.choices is None

    @cached_property
    def arguments(self) -> Sequence[str]:
        """The parameters in the order in which a method of `Rules` takes them."""
        if self.choices is not None:
            return list(self.parameters)
        return list(inspect.signature(self.function).parameters)[3 : 3 + len(self.parameters)]


@overload
def move(offer: F, /) -> F: ...
@overload
def move(
    offer: Offer | None = None,
    /,
    *,
    when: Callable[..., object] | Sequence[Callable[..., object]] = (),
    choices: Callable[[Any, Any], Iterable[Any]] | None = None,
    secret: bool = False,
    together: bool = False,
    **parameters: Any,
) -> Callable[[F], F]: ...
def move(
    offer: Any = None,
    /,
    *,
    when: Any = (),
    choices: Any = None,
    secret: bool = False,
    together: bool = False,
    **parameters: Any,
) -> Any:
    """Make a rule a move, which is open `when` that holds. Any other keyword lists a parameter's options.

    >>> from companion import Rules
    >>> class Nim(Rules, players=2):
    ...     heap: int = 7
    ...     @move(count=lambda self, tables: range(1, min(self.heap, 3) + 1))
    ...     def take(self, tables, chance, count):
    ...         self.heap, self.turn = self.heap - count, 1 - self.turn
    """

    def mark(function: Any) -> Any:
        listed = dict(parameters)
        if choices is not None:
            arguments = list(inspect.signature(function).parameters)
            listed = {arguments[3] if arguments[3:] else "choice": choices} | listed
        named = {name: given for name, given in listed.items() if isinstance(given, Named)}
        keyed = [name in named and not named[name].bare for name in listed]
        if keyed != sorted(keyed):
            raise TypeError(f"{function.__name__}: put the parameters that are not Named first")
        conditions = when if isinstance(when, list | tuple) else [] if when is None else [when]
        function.move_rule = MoveRule(
            function,
            offer if isinstance(offer, Offer) else Offer(),
            [Part(condition) for condition in conditions],
            {name: Part(named[name].options if name in named else given) for name, given in listed.items()},
            named,
            choices,
            secret,
            together,
        )
        return function

    if not (offer is None or isinstance(offer, Offer) or callable(offer)):
        raise TypeError(f"@move takes an Offer, and keywords, not {offer!r:.60}")
    return mark(offer) if callable(offer) else mark


def declared_in(names: Mapping[str, Any]) -> dict[str, MoveRule]:
    """The moves among the names of a module or a class, in order."""
    functions = {name: item for name, item in names.items() if inspect.isfunction(item)}
    return {name: item.__dict__["move_rule"] for name, item in functions.items() if "move_rule" in vars(item)}
