"""An expression whose parameters are known, ready to roll or to count. As a number, a pool is its sum."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from companion.dice.limits import MAX_RULE_ARGUMENT
from companion.dice.notation.arithmetic import COMPARISONS, FUNCTIONS, calculate
from companion.dice.notation.pool import Deck, Keeps, Pool
from companion.dice.notation.syntax import Conditional, DiceError, Number, Operation, Text
from companion.dice.rules import Rule


@dataclass(slots=True, eq=False)
class Applied:
    function: str
    operand: "Term"


@dataclass(slots=True, eq=False)
class Named:
    """One throw. Every use of its name is this same object."""

    name: str
    term: "Term"
    value: int | Fraction | None
    is_pool: bool
    is_test: bool
    gives_names: bool
    #: The faces of its dice, if they are symbols.
    symbols: tuple[str, ...]
    #: How many sets of dice it joins.
    breadth: int
    uses: int = 0
    #: Whether anything asks about its dice one by one.
    opened: bool = False


@dataclass(slots=True, eq=False)
class Sized:
    """Dice or cards that are known only when `inputs`, such as their number, have been rolled."""

    inputs: Sequence["Term"]
    build: Callable[[Sequence[Any]], Pool | Deck]
    notation: str
    symbols: tuple[str, ...]
    is_scored: bool = False


@dataclass(slots=True, eq=False)
class Repeated:
    """A pool in which each die is one total of `body`."""

    count: "Term"
    body: "Term"


@dataclass(slots=True, eq=False)
class Mixed:
    members: Sequence["Term"]
    keeps: Keeps


@dataclass(slots=True, eq=False)
class Question:
    """`count`, `highest`, `lowest`, `ranked`, `widest` or `sum`, asked of a pool."""

    word: str
    pool: "Term"
    #: The number of dice or the rank. For `count`, a target for each of `comparisons`.
    inputs: Sequence["Term"] = ()
    #: The first counts 1, and any second takes 1 away.
    comparisons: Sequence[str] = ()
    symbol: str | None = None


@dataclass(slots=True, eq=False)
class Played:
    rule: Rule
    inputs: Sequence["Term"]

    def amounts(self, values: Sequence[Any]) -> Sequence[int]:
        if any(value.denominator != 1 or abs(value) > MAX_RULE_ARGUMENT for value in values):
            raise DiceError(f"{self.rule.name}() takes whole numbers up to {MAX_RULE_ARGUMENT}.")
        return values


@dataclass(slots=True, eq=False)
class Joint:
    """Several results of one throw. With `symbols`, they are counts of those, and are put in words."""

    parts: Sequence["Term"]
    symbols: Sequence[str] = ()

    def result(self, values: Sequence[Any]) -> Any:
        if not self.symbols:
            return tuple(values)
        shown = [f"{count} {symbol}" for count, symbol in zip(values, self.symbols, strict=True) if count]
        return " + ".join(shown) or "nothing"


@dataclass(slots=True, eq=False)
class Program:
    lets: Sequence[Named]
    result: "Term"
    #: The named results, in the order in which they were written.
    names: Sequence[str]
    dialect: str
    has_parameters: bool


Term = (Number | Text | Pool | Deck | Operation["Term"] | Applied | Conditional["Term"] | Named) | (
    Sized | Repeated | Mixed | Question | Played | Joint | Program
)


def result_of(term: Term) -> Term:
    return term.result if isinstance(term, Program) else term


def parts(term: Term) -> Sequence[Term]:
    """The terms just inside this one. What a name stands for is inside the program, not inside each use."""
    match term:
        case Operation():
            return term.left, term.right
        case Conditional():
            return term.yes, term.condition, term.no
        case Applied():
            return (term.operand,)
        case Question():
            return term.pool, *term.inputs
        case Sized() | Played():
            return term.inputs
        case Repeated():
            return term.count, term.body
        case Mixed():
            return term.members
        case Joint():
            return term.parts
        case Program():
            return *(named.term for named in term.lets), term.result
    return ()


def walk(term: Term) -> Iterator[Term]:
    """The term and all within it, as written."""
    waiting = [term]
    while waiting:
        yield (found := waiting.pop())
        waiting += reversed(parts(found))


def pools(term: Term) -> list[Pool]:
    """The dice whose number is known before anything is rolled."""
    return [part for part in walk(term) if isinstance(part, Pool)]


def has_dice(term: Term) -> bool:
    """Whether it throws or draws anything itself, apart from what it uses by name."""
    return any(isinstance(part, (Pool, Deck, Sized, Played)) for part in walk(term))


def constant(term: Term) -> Any:
    """Its value if that is a number which no luck can change, or else None."""
    if isinstance(term, (Number, Named)):
        return term.value
    if isinstance(term, Operation) and (left := constant(term.left)) is not None:
        if term.sign in ("and", "or"):
            return left if bool(left) == (term.sign == "or") else constant(term.right)
        right = constant(term.right)
        return None if right is None else calculate(term.sign, left, right)
    if isinstance(term, Applied) and (value := constant(term.operand)) is not None:
        return FUNCTIONS[term.function](value)
    return None


def is_test(term: Term) -> bool:
    match term:
        case Operation(sign="and" | "or"):
            return is_test(term.left) and is_test(term.right)
        case Operation():
            return term.sign in COMPARISONS
        case Applied():
            return term.function == "not"
        case Conditional():
            return is_test(term.yes) and is_test(term.no)
        case Named():
            return term.is_test
        case Program():
            return is_test(term.result)
    return False


def is_pool(term: Term) -> bool:
    """Whether it has dice that can be looked at one by one."""
    if isinstance(term, (Pool, Sized)):
        return not term.is_scored
    if isinstance(term, Conditional):
        return is_pool(term.yes) or is_pool(term.no)
    return term.is_pool if isinstance(term, Named) else isinstance(term, (Deck, Repeated, Mixed))


def gives_names(term: Term) -> bool:
    """Whether its result can be anything but one number."""
    if isinstance(term, Conditional):
        return gives_names(term.yes) or gives_names(term.no)
    if isinstance(term, Program):
        return gives_names(term.result)
    return term.gives_names if isinstance(term, Named) else isinstance(term, (Text, Joint, Played))


def symbol_faces(term: Term) -> tuple[str, ...]:
    """The faces of its dice or cards if those show symbols, and otherwise none."""
    match term:
        case Pool():
            return tuple(term.faces) if isinstance(term.faces[0], str) else ()
        case Named() | Sized():
            return term.symbols
        case Deck():
            return tuple(face for face in term.copies if isinstance(face, str))
        case Conditional():
            return symbol_faces(term.yes) + symbol_faces(term.no)
        case Mixed():
            return tuple({face: None for member in term.members for face in symbol_faces(member)})
    return ()


def sources(term: Term) -> list[Term]:
    """The dice, cards, totals and named pools that a pool is made of."""
    if isinstance(term, Mixed):
        return [source for member in term.members for source in sources(member)]
    return sources(term.yes) + sources(term.no) if isinstance(term, Conditional) else [term]


def uses_named_dice(pool: Term) -> bool:
    return any(isinstance(source, Named) and source.is_pool for source in sources(pool))


def result_text(result: Any) -> str:
    """A result as people and JSON have it: `7`, `weak hit` or `weak hit, match`."""
    return ", ".join(map(result_text, result)) if isinstance(result, tuple) else str(result)
