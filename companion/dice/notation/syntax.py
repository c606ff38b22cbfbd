"""A dice expression as it was written. `binding` turns it into `terms` once its parameters are known."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Generic, NamedTuple, TypeVar

from companion.core.errors import Refusal

#: The other programs whose reading of an expression can be asked for.
DIALECTS = {"roll20": "Roll20", "foundry": "Foundry"}
#: What a branch holds: nodes as they were parsed, or terms once they are bound.
T = TypeVar("T")


class DiceError(Refusal):
    """An expression that cannot be read, rolled or worked out."""


class NotationError(DiceError):
    """A syntax error. `position` counts characters of `text` from 0."""

    def __init__(self, problem: str, text: str, position: int) -> None:
        self.problem, self.text, self.position = problem, text, position
        start = max(0, position - 40)
        shown = "".join(letter if letter.isprintable() else " " for letter in text[start : position + 30])
        super().__init__(f"{problem} at character {position + 1}:\n  {shown}\n  {' ' * (position - start)}^")


@dataclass(slots=True, eq=False)
class Number:
    value: int | Fraction
    #: The parameter that gave the value.
    name: str = ""


@dataclass(slots=True, eq=False)
class Text:
    """A named result, or symbols."""

    value: str


@dataclass(slots=True, eq=False)
class Word:
    """A parameter, or a throw that `let` has named."""

    name: str
    is_throw: bool = False


@dataclass(slots=True, eq=False)
class Operation(Generic[T]):
    """A negation is a subtraction from `NOTHING`."""

    sign: str
    left: T
    right: T
    #: Whether a product was written with `x`, which other programs read otherwise.
    with_x: bool = False


@dataclass(slots=True, eq=False)
class Conditional(Generic[T]):
    condition: T
    yes: T
    no: T


@dataclass(slots=True, eq=False)
class Call:
    word: str
    arguments: list["Node"]


class Modifier(NamedTuple):
    """What follows dice, in this notation's own words whatever the dialect."""

    word: str
    comparison: str = "="
    amount: "Node | None" = None


@dataclass(slots=True, eq=False)
class Dice:
    count: "Node"
    #: A number of sides, listed faces, or one of `%`, `F`, `66` and `666`.
    die: "Node | tuple[int, ...] | tuple[str, ...] | str"
    modifiers: list[Modifier]
    written: str
    bracketed: bool = False


@dataclass(slots=True, eq=False)
class Group:
    members: list["Node"]
    modifiers: list[Modifier]
    #: Whether each member counts as one die that shows its total.
    of_totals: bool


@dataclass(slots=True, eq=False)
class Cards:
    count: "Node"
    copies: list[tuple[int | str, "Node"]]
    written: str


Node = Number | Text | Word | Operation["Node"] | Conditional["Node"] | Call | Dice | Group | Cards
NOTHING, ONE = Number(0), Number(1)


class Parsed(NamedTuple):
    lets: list[tuple[str, Node]]
    results: list[Node]
    #: Parameters and named results, each as first written.
    parameters: list[str]
    names: list[str]
