"""Odds as a formula, for a mechanic whose modifiers and thresholds are left as symbols.

The parts that hold no symbol are counted together as usual, and the rest is worked out by sympy for each way
that they can fall. A target with a symbol, with which single dice are compared, is taken case by case over
their faces. If the target is rolled too, each case counts only for the throws that bring the target there.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import sympy

from companion.core.names import find
from companion.core.words import listed
from companion.dice.exact.budget import Budget
from companion.dice.exact.planning import count_ways
from companion.dice.limits import EXPLODE_DEPTH, MAX_FORMULA_CASES, MAX_WORK
from companion.dice.notation import terms
from companion.dice.notation.arithmetic import COMPARISONS
from companion.dice.notation.binding import Binder, Values
from companion.dice.notation.bounds import Bounds
from companion.dice.notation.grammar import parse
from companion.dice.notation.syntax import (
    Conditional,
    Dice,
    DiceError,
    Modifier,
    Node,
    Number,
    Operation,
    Text,
)
from companion.dice.notation.terms import Applied, Joint, Named, Program, Term, result_of

#: For each condition on the symbols, what it adds to the formula where it holds.
Gains = dict[Any, Any]
#: The work of one step in sympy, in the units of `Budget`.
_STEP = 150
_RELATIONS = {">=": sympy.Ge, "<=": sympy.Le, ">": sympy.Gt, "<": sympy.Lt, "=": sympy.Eq, "!=": sympy.Ne}
_ARITHMETIC = {
    "+": sympy.Add,
    "-": lambda left, right: left - right,
    "*": sympy.Mul,
    "/": lambda left, right: sympy.floor(left / right),
    "over": lambda left, right: left / right,
    "%": sympy.Mod,
    "min": sympy.Min,
    "max": sympy.Max,
}
_FUNCTIONS = {
    "floor": sympy.floor,
    "ceil": sympy.ceiling,
    "round": lambda value: sympy.floor(value + sympy.S.Half),
    "abs": sympy.Abs,
    "sum": lambda value: value,
}


class Threshold(NamedTuple):
    """A target with a symbol in it. Past `low` or `high`, its value makes no difference to any die."""

    #: Its formula. For a rolled one, its name or its place in the expression.
    target: Any
    low: int
    high: int
    is_rolled: bool


def _no_formula(why: str) -> DiceError:
    return DiceError(f"There is no formula for this: {why}. Give it a value, or use sweep to try several.")


class _Undecided(Exception):
    """A threshold has been met for which no case has been chosen."""


class _SymbolBinder(Binder):
    """A parameter with no value becomes a name that stands for a symbol."""

    def __init__(self, values: Values, depth: int, dialect: str, cases: Mapping[Threshold, int]) -> None:
        super().__init__(values, depth, dialect)
        self.cases = cases
        self.unknowns: dict[str, Named] = {}
        self.symbolic: dict[Term, list[str]] = {}
        self.rolled_targets: dict[Threshold, Term] = {}

    def parameter(self, name: str) -> Term:
        if name.casefold() in self.values:
            return super().parameter(name)
        if name.casefold() not in self.unknowns:
            self.unknowns[name.casefold()] = Named(name, Text(name), None, False, False, False, (), 1)
            self.symbolic[self.unknowns[name.casefold()]] = [name]
        return self.unknowns[name.casefold()]

    def symbols_in(self, term: Term) -> list[str]:
        if term not in self.symbolic:
            names = []
            for part in [term.term] if isinstance(term, Named) else terms.parts(term):
                names += self.symbols_in(part)
            self.symbolic[term] = list(dict.fromkeys(names))
        return self.symbolic[term]

    def call(self, word: str, arguments: Sequence[Node]) -> Term:
        before = len(self.rolled_targets)
        term = super().call(word, arguments)
        for target in list(self.rolled_targets.values())[before:] if word == "repeat" else ():
            if terms.has_dice(target):
                names = listed(self.symbols_in(target))
                raise _no_formula(f"{names} is part of a target that repeat() rolls afresh each time")
        return term

    def face_range(self, pool: Term | Dice) -> tuple[Any, Any]:
        """Bounds on whatever a target is compared with: a bare face, or what its die comes to."""
        if not isinstance(pool, Dice):
            return Bounds().of_faces(pool)
        changes = [item for item in pool.modifiers if item.word in ("min", "max")]
        changes += [Modifier(item.word) for item in pool.modifiers if item.word in ("!!", "!p")]
        dice = [self.pool(Dice(Number(1), pool.die, own, pool.written)) for own in ([], changes)]
        return Bounds().of_faces(terms.Mixed(dice, ()))

    def threshold(self, node: Node, pool: Term | Dice) -> Term:
        term = super().threshold(node, pool)
        if not (names := self.symbols_in(term)):
            return term
        low, high = self.face_range(pool)
        if not high - low < MAX_FORMULA_CASES:
            raise _no_formula(f"{listed(names)} is part of a target for too many faces, or for unknown ones")
        if self.fractions:
            raise _no_formula(f"{listed(names)} is part of a target that may be a fraction")
        algebra, ends = _Algebra(self, Budget()), (int(low) - 1, int(high) + 1)
        if algebra.lucky_parts(term):
            threshold = Threshold(term.name if isinstance(term, Named) else node, *ends, is_rolled=True)
            self.rolled_targets[threshold] = term
        else:
            threshold = Threshold(algebra.value(term), *ends, is_rolled=False)
        if threshold not in self.cases:
            raise _Undecided(threshold)
        return Number(self.cases[threshold])


class _Algebra:
    def __init__(self, binder: _SymbolBinder, budget: Budget) -> None:
        self.binder, self.budget = binder, budget
        self.known: dict[Term, Any] = {}
        self._seen: set[Term] = set()

    def lucky_parts(self, term: Term) -> list[Term]:
        """The largest parts that hold luck but no symbol."""
        if term in self._seen or isinstance(term, Text) or terms.constant(term) is not None:
            return []
        self._seen.add(term)
        if not (names := self.binder.symbols_in(term)):
            return [term]
        if isinstance(term, Named):
            return self.lucky_parts(term.term)
        if not isinstance(term, Operation | Applied | Conditional | Joint):
            raise _no_formula(f"{listed(names)} decides which dice are thrown or kept")
        found = []
        for part in terms.parts(term):
            found += self.lucky_parts(part)
        return found

    def value(self, term: Term) -> Any:
        if term in self.known:
            return self.known[term]
        self.budget.spend(_STEP)
        if (number := terms.constant(term)) is not None:
            return sympy.Rational(number)
        if isinstance(term, Named):
            is_symbol = term in self.binder.unknowns.values()
            self.known[term] = sympy.Symbol(term.name) if is_symbol else self.value(term.term)
            return self.known[term]
        if terms.is_test(term) and not isinstance(term, Conditional):
            return _one_if(self.holds(term))
        if isinstance(term, Conditional):
            return _either(self.holds(term.condition), self.value(term.yes), self.value(term.no))
        if isinstance(term, Applied):
            return _FUNCTIONS[term.function](self.value(term.operand))
        assert isinstance(term, Operation)
        left, right = self.value(term.left), self.value(term.right)
        if term.sign in ("and", "or"):
            return _either(sympy.Ne(left, 0), *((right, left) if term.sign == "and" else (left, right)))
        if term.sign not in _ARITHMETIC:
            raise _no_formula(f"{listed(self.binder.symbols_in(term))} is part of a power or a remainder")
        if right == 0 and term.sign in ("/", "over", "%"):
            raise DiceError("This expression can divide by zero.")
        return _ARITHMETIC[term.sign](left, right)

    def holds(self, term: Term) -> Any:
        if term not in self.known:
            if isinstance(term, Applied) and term.function == "not":
                return ~self.holds(term.operand)
            if isinstance(term, Operation) and term.sign in ("and", "or"):
                return (sympy.And if term.sign == "and" else sympy.Or)(
                    self.holds(term.left), self.holds(term.right)
                )
            if isinstance(term, Operation) and term.sign in COMPARISONS:
                if terms.gives_names(term.left):
                    raise _no_formula("it compares named results that depend on a symbol")
                # Symbols go to one side and the number to the other, so that like conditions are one.
                number, rest = (self.value(term.right) - self.value(term.left)).as_coeff_Add()
                return _RELATIONS[term.sign](-number, rest)
        return sympy.Ne(self.value(term), 0)

    def equals(self, term: Term, result: Any) -> Any:
        """The condition on which the term gives this result."""
        self.budget.spend(_STEP)
        if term in self.known and not isinstance(self.known[term], sympy.Basic):
            return sympy.true if self.known[term] == result else sympy.false
        if isinstance(term, Text):
            return sympy.true if term.value == result else sympy.false
        if isinstance(term, Joint):
            return sympy.And(*map(self.equals, term.parts, result))
        if isinstance(term, Named) and term.gives_names:
            return self.equals(term.term, result)
        if isinstance(term, Conditional) and term not in self.known:
            test = self.holds(term.condition)
            return (test & self.equals(term.yes, result)) | (~test & self.equals(term.no, result))
        return sympy.false if isinstance(result, str) else sympy.Eq(self.value(term), result)

    def in_case(self) -> list[tuple[Any, int]]:
        """Conditions with signs, which add up to 1 where every rolled target is in its case, and else to 0.

        To equal a number is to reach it, less to reach the next. So the cases join up as one staircase.
        """
        signed = [(sympy.true, 1)]
        for threshold, term in self.binder.rolled_targets.items():
            case, target = self.binder.cases[threshold], self.value(term)
            own = [(_reaches(target, case) if case > threshold.low else sympy.true, 1)]
            if case < threshold.high:
                own.append((_reaches(target, case + 1), -1))
            signed = [(test & other, sign * more) for test, sign in signed for other, more in own]
            self.budget.spend(len(signed) * _STEP)
        return signed


def _reaches(value: Any, least: Any) -> Any:
    number, rest = value.as_coeff_Add()
    if isinstance(rest, sympy.Min | sympy.Max):
        join = sympy.And if isinstance(rest, sympy.Min) else sympy.Or
        return join(*(_reaches(item, least - number) for item in rest.args))
    return sympy.Le(least - number, rest)


def _either(condition: Any, yes: Any, no: Any) -> Any:
    return sympy.Piecewise((yes, condition), (no, True))


def _one_if(condition: Any) -> Any:
    return _either(condition, 1, 0)


def _wanted(term: Term, result: Any) -> Any:
    """The result whose chance is asked for, as the expression would give it."""
    whole, names = (term.result, term.names) if isinstance(term, Program) else (term, ())
    if result is None:
        if terms.gives_names(term):
            example = repr(names[0]) if names and not isinstance(whole, Joint) else "(…, …)"
            raise DiceError(
                f"Named or joint results have no mean. Say whose chance you want: result={example}."
            )
        return None
    wanted = result if isinstance(result, tuple) else (result,)
    if isinstance(whole, Joint) and (whole.symbols or len(wanted) != len(whole.parts)):
        raise DiceError("Give result= as a tuple, with one item for each result of the expression.")
    wanted = tuple(find(item, names, "result") if isinstance(item, str) else item for item in wanted)
    return wanted if isinstance(whole, Joint) else wanted[0]


def _average(binder: _SymbolBinder, term: Term, result: Any, budget: Budget) -> Gains:
    wanted, algebra = _wanted(term, result), _Algebra(binder, budget)
    whole = result_of(term)
    lucky = [part for item in (whole, *binder.rolled_targets.values()) for part in algebra.lucky_parts(item)]
    for part in lucky:
        if isinstance(part, Named):
            part.uses += 1
    ways = count_ways(Joint(lucky), budget)
    budget.spend(len(ways) * _STEP)
    total, is_chance = sum(ways.values()), wanted is not None or terms.is_test(whole)
    weights: dict[tuple[Any, Any], int] = defaultdict(int)
    for values, count in ways.items():
        exact = (sympy.Rational(item) if isinstance(item, int | Fraction) else item for item in values)
        algebra.known = dict(zip(lucky, exact, strict=True))
        if is_chance:
            holds, value = algebra.holds(whole) if wanted is None else algebra.equals(whole, wanted), 1
        else:
            holds, value = sympy.true, algebra.value(whole)
        for test, sign in algebra.in_case():
            weights[test & holds, value] += sign * count
    shares = ((test, sympy.Rational(count, total) * value) for (test, value), count in weights.items())
    return _gathered(shares)


def _gathered(gains: Iterable[tuple[Any, Any]]) -> Gains:
    by_test = defaultdict(list)
    for test, gain in gains:
        by_test[test].append(gain)
    return {test: sympy.Add(*own) for test, own in by_test.items()}


def _steps(gains: Gains) -> Any:
    """The sum of the gains whose conditions hold: one staircase if they all bound one thing from one side."""
    open_ = {
        test: gain for test, gain in gains.items() if test not in (sympy.true, sympy.false) and gain != 0
    }
    sure, forms = gains.get(sympy.true, sympy.S.Zero), {(type(test), test.args[-1:]) for test in open_}
    is_bound = len(forms) == 1 and (kind := forms.pop()[0]) in (sympy.Ge, sympy.Gt, sympy.Le, sympy.Lt)
    if is_bound and all(test.lhs.is_number for test in open_):
        tests = sorted(open_, key=lambda test: test.lhs, reverse=kind in (sympy.Le, sympy.Lt))
        steps, left = [], sure + sum(open_.values())
        for test in tests:
            steps.append((left, test.reversed))
            left -= open_[test]
        return sympy.Piecewise(*steps, (sure, True))
    return sympy.Add(sure, *(_either(test, gain, 0) for test, gain in open_.items()))


def _joined(threshold: Threshold, cases: Mapping[int, Gains | None]) -> Gains | None:
    """All the cases of a threshold as one. A case is None if its dice would be thrown for ever."""
    target, low, high, is_rolled = threshold
    possible = {value: gains for value, gains in cases.items() if gains is not None}
    if not possible:
        return None
    if not is_rolled:
        ends = {low: target <= low, high: target >= high}
        pieces = [(_steps(gains), ends.get(at, sympy.Eq(target, at))) for at, gains in possible.items()]
        return {sympy.true: sympy.Piecewise(*pieces)}
    if len(possible) < len(cases):
        raise _no_formula("a symbol is part of a rolled target that may reroll or explode every face")
    return _gathered(item for gains in possible.values() for item in gains.items())


def formula(
    expression: str, /, *, result: Any = None, depth: int = EXPLODE_DEPTH, dialect: str = "", **values: int
) -> Any:
    """A sympy expression in the parameters that are given no value, each of which stands for a whole number.

    It is the chance of yes for a comparison, the mean for a number, or else the chance of `result`.

    >>> formula("2d6 - DI >= T").subs({"DI": 5, "T": 3})
    5/12
    >>> formula("3*d6 + BONUS")
    BONUS + 21/2
    """
    parsed, budget = parse(expression, dialect), Budget()

    def given(cases: dict[Threshold, int]) -> Gains | None:
        budget.spend(MAX_WORK / MAX_FORMULA_CASES)
        binder = _SymbolBinder(values, depth, dialect, cases)
        try:
            term = binder.program(parsed)
        except _Undecided as undecided:
            (threshold,) = undecided.args
            settings = range(threshold.low, threshold.high + 1)
            return _joined(threshold, {value: given(cases | {threshold: value}) for value in settings})
        except DiceError as error:
            if cases and "for ever" in str(error):  # The formula has no value where the dice have none.
                return None
            raise
        return _average(binder, term, result, budget)

    if (gains := given({})) is None:
        raise DiceError("These dice would be thrown for ever, whatever the parameters are.")
    return _steps(gains)
