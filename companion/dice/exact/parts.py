"""Pieces of an expression that can be worked out in any state, and the ways to put them together."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from math import prod
from operator import itemgetter
from typing import Any

from companion.dice.exact.budget import Budget
from companion.dice.exact.mixing import Ways, added, mixed, pair_by_pair
from companion.dice.limits import MAX_TOTAL
from companion.dice.notation.arithmetic import ARITHMETIC, COMPARISONS, calculate

State = tuple[Any, ...]
_NO_READS: frozenset[int] = frozenset()


@dataclass(slots=True)
class Part:
    """A term, ready to be worked out in any state."""

    #: Gives the value if `is_certain`, and otherwise the ways for each.
    work: Callable[[State], Any]
    is_certain: bool = True
    #: The places in the state that it looks at.
    reads: frozenset[int] = _NO_READS
    size: int = 1

    def ways(self, state: State) -> Ways:
        found: Ways = {self.work(state): 1} if self.is_certain else self.work(state)
        return found


def remembered(work: Callable[[State], Any], reads: frozenset[int]) -> Callable[[State], Any]:
    known: dict[Any, Any] = {}
    relevant = itemgetter(0, *reads)

    def recall(state: State) -> Any:
        if (key := relevant(state)) not in known:
            known[key] = work(state)
        return known[key]

    return recall


def _reads(parts: Iterable[Part]) -> frozenset[int]:
    return _NO_READS.union(*[part.reads for part in parts])


def uncertain(work: Callable[[State], Ways], parts: Sequence[Part] = ()) -> Part:
    reads, size = _NO_READS, 1
    for part in parts:
        reads, size = reads | part.reads, size + part.size
    return Part(remembered(work, reads), False, reads, size)


def _certain(sign: str, left: Part, right: Part) -> Callable[[State], Any]:
    """An operation on known values. It runs once for every state, so the common cases are cut short."""
    one, other = left.work, right.work
    if test := COMPARISONS.get(sign):
        if right.size == 1 and not right.reads:
            target = other(())
            return lambda state: 1 if test(one(state), target) else 0
        return lambda state: 1 if test(one(state), other(state)) else 0
    if sign == "and":
        return lambda state: one(state) and other(state)
    if sign == "or":
        return lambda state: one(state) or other(state)
    if sign not in ("+", "-", "*"):
        return lambda state: calculate(sign, one(state), other(state))
    operate = ARITHMETIC[sign]

    def work(state: State) -> Any:
        value = operate(one(state), other(state))
        return value if type(value) is int and -MAX_TOTAL <= value <= MAX_TOTAL else calculate("+", value, 0)

    return work


def _cases(budget: Budget, parts: Sequence[Part], state: State) -> Iterator[tuple[int, tuple[Any, ...]]]:
    """The weight and values of each way that independent parts can fall."""
    spreads = [part.ways(state) for part in parts]
    largest = prod(max(ways.values()) for ways in spreads)
    budget.spend_on(prod(map(len, spreads)) * (2 + len(parts)), largest)
    weights = map(prod, product(*(ways.values() for ways in spreads)))
    return zip(weights, product(*spreads), strict=True)


def combined(budget: Budget, function: Callable[[Sequence[Any]], Any], parts: Sequence[Part]) -> Part:
    if all(part.is_certain for part in parts):
        works, size = [part.work for part in parts], 3 + sum(part.size for part in parts)
        return Part(lambda state: function([work(state) for work in works]), True, _reads(parts), size)

    def work(state: State) -> Ways:
        ways: Ways = {}
        for weight, values in _cases(budget, parts, state):
            result = function(values)
            ways[result] = ways.get(result, 0) + weight
        return ways

    return uncertain(work, parts)


def depending(
    budget: Budget,
    follow: Callable[[State, Sequence[Any]], Ways],
    parts: Sequence[Part],
    also: Sequence[Part] = (),
) -> Part:
    """Further luck, whose odds depend on how `parts` fall and on whatever `also` reads."""
    are_certain = all(part.is_certain for part in parts)

    def work(state: State) -> Ways:
        if are_certain:
            return follow(state, [part.work(state) for part in parts])
        cases = ((weight, follow(state, values)) for weight, values in _cases(budget, parts, state))
        return mixed(cases, budget)

    return uncertain(work, [*parts, *also])


def operation(budget: Budget, sign: str, left: Part, right: Part) -> Part:
    if left.is_certain and right.is_certain:
        reads, size = left.reads | right.reads, left.size + right.size + 1
        return Part(_certain(sign, left, right), True, reads, size + 1)

    def work(state: State) -> Ways:
        first = left.ways(state)
        if sign in ("and", "or"):
            cases = (
                (weight, {value: 1} if bool(value) == (sign == "or") else right.ways(state))
                for value, weight in first.items()
            )
            return mixed(cases, budget)
        return _joined(budget, sign, first, right.ways(state))

    return uncertain(work, [left, right])


def _joined(budget: Budget, sign: str, left: Ways, right: Ways) -> Ways:
    many = min(len(left), len(right)) > 10 and all(type(value) is int for value in (*left, *right))
    if many and sign == "+":
        left, right = added(left, right, budget), {0: 1}
    elif many and (sign == "-" or sign in COMPARISONS):
        left, right = added(left, {-value: ways for value, ways in right.items()}, budget), {0: 1}
    budget.spend_on(len(left) * len(right) * 2, max(left.values()) * max(right.values()))
    return pair_by_pair(sign, left, right)


def choice(budget: Budget, condition: Part, yes: Part, no: Part) -> Part:
    holds, first, second = condition.work, yes.work, no.work
    if condition.is_certain and yes.is_certain and no.is_certain:
        reads, size = condition.reads | yes.reads | no.reads, condition.size + max(yes.size, no.size) + 1
        if yes.size == 1 and not yes.reads:
            value = first(())
            return Part(lambda state: value if holds(state) else second(state), True, reads, size)
        return Part(lambda state: first(state) if holds(state) else second(state), True, reads, size)

    def work(state: State) -> Ways:
        ways = condition.ways(state)
        false = ways.get(0, 0)
        if not (true := sum(ways.values()) - false) or not false:
            return (yes if true else no).ways(state)
        return mixed([(true, yes.ways(state)), (false, no.ways(state))], budget)

    return uncertain(work, [condition, yes, no])
