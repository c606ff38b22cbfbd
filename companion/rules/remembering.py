"""Listing moves that have been listed before, by generated code that only calls the author's functions."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

from companion.core.errors import Refusal
from companion.core.game import Words
from companion.rules.declaring import MoveRule, Part
from companion.rules.parameters import MAX_CHOICES, Several, in_order
from companion.rules.piles import Pile

#: For each rule. Past this, a game's moves seldom come again.
_MOST_REMEMBERED = 200_000


def _distinct(options: Any) -> Iterable[Any]:
    if type(options) is list:
        return dict.fromkeys(options)
    if type(options) is Pile:
        return dict.fromkeys(options._cards)
    if type(options) is Several:
        return options.values()
    return dict.fromkeys(islice(in_order(options), MAX_CHOICES + 1))


class Remembered:
    """`moves(state)` gives what the general way would. It raises at any move that it has yet to `learn`."""

    def __init__(
        self, rules: Sequence[MoveRule], tables: Any, seats: Sequence[int], together: Callable[..., Any]
    ) -> None:
        #: By rule: its moves by each value and its type, since a seat equals a number, but has other words.
        self._moves: dict[MoveRule, dict[tuple[Any, ...], Any]] = {rule: {} for rule in rules}
        self._values: dict[Words, tuple[Any, ...]] = {}
        self._names: dict[str, Any] = {"tables": tables, "seats": seats, "together": together}
        self._names |= {"CALLS_RULES": True, "Refusal": Refusal, "distinct": _distinct}
        body = [line for rule in rules for line in self._listing(rule)]
        checked = f"if len(found) > {MAX_CHOICES}: raise OverflowError"
        exec("\n    ".join(["def moves(state):", "found = []", *body, checked, "return found"]), self._names)
        self.moves = self._names["moves"]

    def learn(self, rule: MoveRule, values: Iterable[Any], move: Words) -> None:
        """Values that are written like others are never learned, as the general way must tell them apart."""
        values, moves = tuple(values), self._moves[rule]
        if len(moves) < _MOST_REMEMBERED and self._values.setdefault(tuple(move), values) == values:
            try:
                moves.setdefault(tuple(part for value in values for part in (value, type(value))), move)
            except TypeError:  # The value of a `Choice` may be anything.
                return

    def _name(self, value: object) -> str:
        self._names[name := f"given{len(self._names)}"] = value
        return name

    def _call(self, part: Part, known: Sequence[str]) -> str:
        if not callable(part.given):
            return self._name(part.given)
        named = "".join(f", {name}=chosen_{name}" for name in part.reads(known))
        return f"{self._name(part.given)}(state, tables{named})"

    def _listing(self, rule: MoveRule) -> Iterator[str]:
        if not rule.together:
            yield from self._ways(rule, "found", "")
            return
        yield "turn, offers = state.turn, {}"
        yield "for seat, state.turn in enumerate(seats):"
        yield "    own = []"
        yield from self._ways(rule, "own", "    ")
        yield "    if own: offers[seat] = tuple(own)"
        yield "state.turn = turn"
        yield f"if offers: found.append(together({rule.verbs[0][0]!r}, offers, {{}}))"

    def _ways(self, rule: MoveRule, into: str, indent: str) -> Iterator[str]:
        known: list[str] = []
        for name in ("", *rule.parameters):
            if name:
                yield f"{indent}for chosen_{name} in distinct({self._call(rule.parameters[name], known)}):"
                indent, known = indent + "    ", [*known, name]
            for condition in rule.conditions[name]:
                yield f"{indent}try: holds = {self._call(condition, known)}"
                yield f"{indent}except Refusal: holds = False"
                yield f"{indent}if holds:"
                indent += "    "
        key = "".join(f"chosen_{name}, type(chosen_{name}), " for name in known)
        yield f"{indent}{into}.append({self._name(self._moves[rule])}[({key})])"
