"""Exact odds of any expression.

Each named throw, and each batch of questions about a named pool, is a step that adds one value to a state.
Given a state, all other dice are independent, and their odds are joined directly.
"""

from collections.abc import Sequence
from functools import partial
from math import prod
from typing import Any

from companion.core.counts import as_ways
from companion.core.paths import EnumeratingChance
from companion.dice.exact.asking import Path, Questions, summands_of
from companion.dice.exact.budget import Budget
from companion.dice.exact.counting import is_plain, plain_ways, rolled_count_ways
from companion.dice.exact.mixing import Ways
from companion.dice.exact.parts import Part, State, choice, combined, depending, operation, uncertain
from companion.dice.exact.steps import Steps
from companion.dice.limits import MAX_RULE_PATHS
from companion.dice.notation.arithmetic import FUNCTIONS, whole_amount
from companion.dice.notation.pool import Pool
from companion.dice.notation.syntax import Conditional, Number, Operation, Text
from companion.dice.notation.terms import (
    Applied,
    Joint,
    Named,
    Played,
    Program,
    Question,
    Sized,
    Term,
    constant,
    result_of,
)


def count_ways(term: Term, budget: Budget | None = None) -> Ways:
    """The ways to reach each possible result. Numbers come lowest first, and then names as written."""
    budget, names = budget or Budget(), term.names if isinstance(term, Program) else ()
    result = result_of(term)
    if is_plain(result):
        return plain_ways(result, budget)
    ways = _Plan(budget).run(result)
    budget.allow_results(len(ways))
    budget.spend_on(3 * len(ways), sum(ways.values()))
    if len(named := {name: ways[name] for name in names if name in ways}) == len(ways):
        return named
    ranks = {name: rank for rank, name in enumerate(dict.fromkeys(names))}

    def order(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(order, value))
        return (1, ranks.get(value, 0), value) if isinstance(value, str) else (0, value)

    return {value: ways[value] for value in sorted(ways, key=order)}


def check_size(*terms: Term) -> None:
    """Refuse expressions whose odds, all together, would be too much work or too large."""
    budget = Budget()
    for term in terms:
        result = result_of(term)
        budget.shape(result) if is_plain(result) else count_ways(term, budget)


class _Plan:
    def __init__(self, budget: Budget) -> None:
        self.budget, self.steps = budget, Steps(budget)
        self.questions = Questions(self.steps, self.part)
        self.names: dict[Named, Part] = {}

    def run(self, term: Term) -> Ways:
        return self.steps.run(self.part(term))

    def part(self, term: Term, path: Path = ()) -> Part:
        match term:
            case Text() | Number():
                value = term.value
                return Part(lambda _: value)
            case Named():
                if term not in self.names:
                    self.names[term] = self.named(term)
                return self.names[term]
            case Operation() | Pool() if is_plain(term):
                if (known := constant(term)) is not None:
                    return Part(lambda _: known)
                return uncertain(lambda _: plain_ways(term, self.budget))
            case Operation():
                if term.sign in ("+", "-", "*") and (summands := summands_of(term)):
                    return self.questions.asked(summands, path)
                left = self.part(term.left, path)
                if term.sign in ("and", "or") and left.is_certain:
                    path = (*path, (left, term.sign == "and"))
                return operation(self.budget, term.sign, left, self.part(term.right, path))
            case Conditional():
                test = self.part(term.condition, path)
                yes, no = ((*path, (test, True)), (*path, (test, False))) if test.is_certain else (path, path)
                return choice(self.budget, test, self.part(term.yes, yes), self.part(term.no, no))
            case Question():
                return self.questions.asked([(1, term)], path)
            case Applied():
                function = FUNCTIONS[term.function]
                operand = self.part(term.operand, path)
                return combined(self.budget, lambda values: function(*values), [operand])
            case Joint():
                return combined(self.budget, term.result, [self.part(item) for item in term.parts])
            case Played():
                return depending(
                    self.budget, partial(self.played, term), [self.part(item) for item in term.inputs]
                )
            case Sized():
                return self.rolled_dice(term, [self.part(item, path) for item in term.inputs])
        return self.questions.asked([(1, Question("sum", term))], path)

    def named(self, named: Named) -> Part:
        if named.value is not None:
            return self.part(Number(named.value))
        if named.opened:
            return self.questions.asked([(1, Question("sum", named))])
        part = self.part(named.term)
        return part if named.uses == 1 and not part.reads else self.steps.settled(part)

    def played(self, term: Played, state: State, values: Sequence[Any]) -> Ways:
        amounts = term.amounts(values)
        self.budget.spend(30_000 + 200 * prod(map(abs, amounts)))
        luck = EnumeratingChance(MAX_RULE_PATHS)
        return as_ways(luck.odds(lambda chance: term.rule.play(chance, *amounts)))

    def rolled_dice(self, term: Sized, inputs: Sequence[Part]) -> Part:
        count, *others = inputs
        each = partial(depending, self.budget, partial(self.sized, term), inputs)
        if count.is_certain or not all(part.is_certain for part in others):
            return each()

        def work(state: State) -> Any:
            counts, rest = count.work(state), [part.work(state) for part in others]
            whole_amount(min(counts), "The number of dice")
            dice = term.build([max(counts), *rest])
            is_whole = all(type(number) is int for number in counts)
            if is_whole and isinstance(dice, Pool) and dice.count and is_plain(dice) and not dice.keeps:
                return rolled_count_ways(counts, dice, self.budget) or each().work(state)
            return each().work(state)

        return uncertain(work, inputs)

    def sized(self, term: Sized, state: State, values: Sequence[Any]) -> Ways:
        self.budget.spend(50)
        return self.part(term.build(values)).ways(state)
