"""A game's moves, and what follows from their declarations: parser, refusals, forms and bots' moves."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from types import ModuleType
from typing import Any

from companion.core.commands import Command, Option
from companion.core.errors import Refusal
from companion.core.events import GM, PUBLIC
from companion.core.game import Words
from companion.core.names import find
from companion.rules.declaring import PLAYERS, SEAT, Known, MoveRule, Step, declared_in
from companion.rules.forms import options_of
from companion.rules.parameters import loosely
from companion.rules.parsing import Parser


class Moves:
    """Moves, given one by one or as whole modules. Unless one says otherwise, it is offered `to` these.

    >>> from companion import Chance, move
    >>> from companion.core.commands import Command
    >>> @move(steps=[1, 2])
    ... def walk(state, tables, chance, steps):
    ...     return []
    >>> [option.label for option in Moves(walk).options(None, None, "Ada")]
    ['Walk 1', 'Walk 2']
    """

    def __init__(
        self,
        *declared: ModuleType | Callable[..., Any] | MoveRule,
        to: str | Callable[[Any, str], object] | None = None,
    ) -> None:
        self._to, self.rules = to, list[MoveRule]()
        for item in declared:
            names = vars(item) if isinstance(item, ModuleType) else {"": item}
            self.rules += [item] if isinstance(item, MoveRule) else declared_in(names).values()
        if odd := next((rule for rule in self.rules if rule.secret or rule.together), None):
            raise TypeError(
                f"{odd.function.__name__}: secret and together are for the moves of a Rules class"
            )
        self._by_verb: dict[str, list[tuple[Words, MoveRule]]] = {}
        for rule in self.rules:
            for verb in rule.verbs:
                self._by_verb.setdefault(loosely(verb[0]), []).append((verb, rule))

    @cached_property
    def verbs(self) -> Sequence[str]:
        return list(dict.fromkeys(verb[0] for rule in self.rules for verb in rule.verbs))

    def _admit(self, rule: MoveRule, state: Any, seat: str) -> None:
        to, verb = rule.offer.to or self._to, " ".join(rule.verbs[0])
        if seat == PUBLIC:
            raise Refusal("The public seat can only watch.")
        if to == GM and seat != GM:
            raise Refusal(f"Only the GM can use “{verb}”.")
        if to == PLAYERS and seat == GM:
            raise Refusal(f"“{verb}” is a player’s move: send it as that player (--as PLAYER).")
        if callable(to) and not to(state, seat):
            raise Refusal(f"This seat cannot use “{verb}”.")

    def _offered(self, state: Any, seat: str) -> Iterator[MoveRule]:
        for rule in self.rules:
            try:
                self._admit(rule, state, seat)
            except Refusal:
                continue
            yield rule

    def meant(self, state: Any, command: Command) -> list[tuple[MoveRule, Words]]:
        """The moves with this command's verb that its seat may make, each with the words after the verb."""
        if loosely(command.verb) not in self._by_verb:
            usual = [rule.verbs[0][0] for rule in self._offered(state, command.seat)]
            find(command.verb, dict.fromkeys(usual or self.verbs), "command")
        namesakes = self._by_verb[loosely(command.verb)]
        second = loosely("".join(command.args[:1]))
        fitting = [(verb, rule) for verb, rule in namesakes if verb[1:] and loosely(verb[1]) == second]
        fitting += [(verb, rule) for verb, rule in namesakes if not verb[1:]]
        if not fitting:
            actions = ", ".join(dict.fromkeys(verb[1] for verb, _ in namesakes))
            raise Refusal(f"After “{namesakes[0][0][0]}” comes one of: {actions}.")
        found, refusals = [], []
        for verb, rule in fitting:
            try:
                self._admit(rule, state, command.seat)
                found.append((rule, command.words[len(verb) :]))
            except Refusal as refusal:
                refusals.append(refusal)
        if not found:
            raise refusals[0]
        return found

    def read(self, state: Any, tables: Any, command: Command) -> tuple[MoveRule, Known]:
        """The move that a command means, and its parameters. It is refused unless it is open."""
        parser = Parser(state, tables)
        for rule, words in self.meant(state, command):
            if (known := parser.read(rule, {SEAT: command.seat}, words)) is not None:
                return rule, known
        raise parser.refusal

    def bind(self, state: Any, tables: Any, command: Command) -> Callable[..., Any]:
        """The rule that a command means, which waits only for whatever else it takes, such as `chance`."""
        rule, known = self.read(state, tables, command)

        def bound(**more: Any) -> Any:
            return rule.body(state, tables, {**known, **{k: more[k] for k in more if k in rule.body.needs}})

        return bound

    def plan(self, state: Any, tables: Any, command: Command) -> Step:
        """Refuse a command, or give the step that carries it out. Nothing changes until that is taken.

        A rule that takes `chance` is the step. One that does not may refuse too, and returns the step.
        """
        rule, known = self.read(state, tables, command)
        if "chance" in rule.body.needs:
            return lambda chance: rule.body(state, tables, {**known, "chance": chance})
        step: Step = rule.body(state, tables, known)
        return step

    def options(self, state: Any, tables: Any, seat: str) -> list[Option]:
        known: Mapping[str, str] = {SEAT: seat}
        return [
            each for rule in self._offered(state, seat) for each in options_of(rule, state, tables, known)
        ]

    def candidates(self, state: Any, tables: Any, seat: str) -> Iterator[tuple[Words, bool]]:
        """What a bot may try, and whether each is sure to be allowed."""
        for rule in self._offered(state, seat):
            if rule.offer.bots:
                for words, _ in rule.ways(state, tables, {SEAT: seat}):
                    yield rule.verbs[0] + words, "chance" in rule.body.needs
