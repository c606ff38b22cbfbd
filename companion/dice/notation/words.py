"""Saying in words how an expression was read."""

from collections.abc import Iterator

from companion.core.words import listed
from companion.dice.notation.arithmetic import COMPARISONS
from companion.dice.notation.pool import Condition, Deck, Keeps, Pool
from companion.dice.notation.syntax import NOTHING, ONE, Conditional, Number, Operation, Text
from companion.dice.notation.terms import (
    Applied,
    Joint,
    Mixed,
    Named,
    Played,
    Program,
    Question,
    Repeated,
    Sized,
    Term,
    constant,
    is_test,
)

_RELATIONS = {
    ">=": "at least",
    "<=": "at most",
    ">": "more than",
    "<": "less than",
    "=": "exactly",
    "!=": "anything but",
}
_VERBS = {"+": "plus", "-": "minus", "*": "times", "/": "divided by", "over": "divided by"}
_VERBS |= {"%": "modulo", "remainder": "modulo", "**": "to the power of"}
_KINDS = {
    "d%": "percentile {} (1 to 100)",
    "dF": "Fate {} (−1, 0 or +1)",
    "d66": "d66 {} (two six-sided dice as tens and units)",
    "d666": "d666 {} (three six-sided dice as digits)",
}
_FUNCTIONS = {
    "floor": "{}, rounded down",
    "ceil": "{}, rounded up",
    "round": "{}, rounded to the nearest whole number (halves up)",
    "abs": "the size of {}",
    "sum": "{}",
}
_KEEPS = {
    "k": "keeping the highest",
    "kh": "keeping the highest",
    "kl": "keeping the lowest",
    "dh": "dropping the highest",
    "dl": "dropping the lowest",
}
_PENALTIES = {"f": "taking 1 away for", "df": "counting −1 for", "sf": "taking away the face of"}
_STRENGTH = {"or": -2, "and": -1, "+": 1, "-": 1, "**": 3, "min": 4, "max": 4}
_STRENGTH |= dict.fromkeys(("*", "/", "over", "%", "remainder"), 2)


def needs_brackets(step: Operation[Term], part: Term, *, right: bool) -> bool:
    """Whether `part` would be misread as an operand of `step` if written bare."""
    if step.sign in ("min", "max"):
        return False
    if not isinstance(part, Operation):
        return isinstance(part, Conditional)
    outer, inner = _STRENGTH.get(step.sign, 0), _STRENGTH.get(part.sign, 0)
    return inner < outer or (inner == outer and (right or not inner or step.sign == "**"))


def describe(term: Term) -> str:
    if isinstance(term, Program):
        lets = [f"“{named.name}” is {_named(named)}." for named in term.lets]
        return " ".join([*lets, f"The result is {_phrase(term.result)}." if lets else describe(term.result)])
    text = _phrase(term)
    start = len(text) - len(text.lstrip("["))
    return f"{text[:start]}{text[start].upper()}{text[start + 1 :]}."


def _named(named: Named) -> str:
    text = _phrase(named.term)
    return text.removeprefix("the sum of ") if named.opened else text


def _phrase(term: Term) -> str:
    match term:
        case Number():
            return f"the value of {term.name} ({term.value})" if term.name else str(term.value)
        case Pool():
            return _pool(term)
        case Text():
            return f"“{term.value}”"
        case Named():
            return term.name
        case Operation() | Applied() if is_test(term):
            return f"1 if {_holds(term)}, otherwise 0"
        case Operation():
            return _arithmetic(term, *_operands(term))
        case Applied():
            return _FUNCTIONS[term.function].format(_part(term.operand))
        case Conditional():
            return f"{_part(term.yes)} if {_holds(term.condition)}, otherwise {_phrase(term.no)}"
        case Question():
            return _question(term)
        case Mixed():
            return ", ".join([f"a pool of {listed(map(_part, term.members))}", *_keeps(term.keeps)])
        case Repeated():
            body = _part(term.body)
            return f"{body} as one total" if term.count is ONE else f"{_part(term.count)} totals of {body}"
        case Sized():
            rolled = listed(_part(item) for item in term.inputs if constant(item) is None)
            return f"{term.notation}, once {rolled} is known"
        case Deck():
            cards = listed(f"{copies} “{face}”" for face, copies in term.copies.items())
            return f"a hand of {term.count}, drawn from {cards}"
        case Played():
            return term.rule.reading.format(*map(_part, term.inputs))
        case Joint() if term.symbols:
            return "how many there are of each symbol"
        case Joint():
            return ", together with ".join(map(_part, term.parts))
    return describe(term)


def _part(term: Term) -> str:
    text = _phrase(term)
    return f"[{text}]" if ", " in text or isinstance(term, Operation | Mixed) else text


def _holds(term: Term) -> str:
    """A condition, as it is said after "if"."""
    if isinstance(term, Applied) and term.function == "not":
        return f"not [{_holds(term.operand)}]"
    if isinstance(term, Operation) and term.sign in COMPARISONS:
        left, right = _operands(term)
        return f"{left} is {_RELATIONS[term.sign]} {right}"
    if isinstance(term, Operation) and term.sign in ("and", "or"):
        left, right = _holds(term.left), _holds(term.right)
        left = f"[{left}]" if needs_brackets(term, term.left, right=False) else left
        right = f"[{right}]" if needs_brackets(term, term.right, right=True) else right
        return f"{left} {term.sign} {right}"
    return f"{_part(term)} holds" if is_test(term) else f"{_part(term)} is not 0"


def _arithmetic(step: Operation[Term], left: str, right: str) -> str:
    if step.left is NOTHING:
        return f"minus {right}"
    if step.sign in ("and", "or"):
        return f"{left} if that is {'0' if step.sign == 'and' else 'not 0'}, otherwise {right}"
    if step.sign in _VERBS:
        return f"{left} {_VERBS[step.sign]} {right}" + (" (rounded down)" if step.sign == "/" else "")
    return f"the {'higher' if step.sign == 'max' else 'lower'} of {left} and {right}"


def _operands(step: Operation[Term]) -> Iterator[str]:
    for part, right in ((step.left, False), (step.right, True)):
        text = _phrase(part)
        wordy = part.sign in ("min", "max") if isinstance(part, Operation) else ", " in text
        yield f"[{text}]" if wordy or needs_brackets(step, part, right=right) else text


def _question(question: Question) -> str:
    pool, amounts = _part(question.pool), [_part(item) for item in question.inputs]
    if isinstance(question.pool, Pool):
        pool = pool.replace("the sum of ", "", 1)
    if question.symbol is not None:
        return f"the number of “{question.symbol}” in {pool}"
    if question.word == "count":
        tests = [f"{_RELATIONS[sign]} {to}" for sign, to in zip(question.comparisons, amounts, strict=True)]
        shown = f" that show {', less those that show '.join(tests)}" if tests else ""
        return f"the number of dice in {pool}{shown}"
    if question.word == "widest":
        return f"the size of the largest set of equal faces in {pool}"
    if question.word == "ranked":
        return f"die number {amounts[0]} from the highest in {pool}"
    if question.inputs[0] is ONE:
        return f"the {question.word} die in {pool}"
    return f"the sum of the {question.word} {amounts[0]} in {pool}"


def _keeps(keeps: Keeps) -> list[str]:
    return [f"{_KEEPS[word]} {amount}" for word, amount in keeps]


def _condition(condition: Condition) -> str:
    if condition.comparison in ("even", "odd"):
        return f"an {condition.comparison} number"
    relation = "" if condition.comparison == "=" else f"{_RELATIONS[condition.comparison]} "
    return f"{relation}{condition.target}"


def _pool(pool: Pool) -> str:
    noun = "die" if pool.count == 1 else "dice"
    if pool.die in _KINDS:
        kind = _KINDS[pool.die].format(noun)
    elif isinstance(pool.faces, range):
        kind = f"{noun} of {len(pool.faces)} sides"
    else:
        kind = f"{noun} with the faces {pool.die[2:-1].replace(',', ', ').replace('..', ' to ')}"
    clauses = [f"{pool.count} {kind}"]
    if pool.rerolls:
        often = "once" if pool.reroll_once else "until it does not"
        clauses.append(f"rerolling any that shows {' or '.join(map(_condition, pool.rerolls))} {often}")
    if pool.unique:
        clauses.append("rerolling any that repeats a face")
    if pool.floor is not None:
        clauses.append(f"counting each as at least {pool.floor}")
    if pool.ceiling is not None:
        clauses.append(f"counting each as at most {pool.ceiling}")
    if pool.explosion:
        clauses.append(f"exploding on {_condition(pool.explosion)} (up to {pool.depth} extra throws a die)")
    if pool.penetrates:
        clauses.append("taking 1 from each extra throw")
    if pool.keeps_throws:
        clauses += ["with each throw as a die of its own", *_keeps(pool.keeps)]
    elif pool.drop_low and pool.drop_high:
        clauses.append(f"dropping the lowest {pool.drop_low} and the highest {pool.drop_high}")
    elif pool.drop_low or pool.drop_high:
        clauses.append(f"keeping the {'highest' if pool.drop_low else 'lowest'} {pool.kept}")
    if pool.success:
        counted = "throws" if pool.scores_each_throw else "dice"
        clauses.append(f"counting the {counted} that show {_condition(pool.success)}")
    elif pool.kept > 1 and not isinstance(pool.faces[0], str):
        clauses[0] = f"the sum of {clauses[0]}"
    if pool.failure:
        clauses.append(f"{_PENALTIES[pool.penalty]} each that shows {_condition(pool.failure)}")
    return ", ".join(clauses)
