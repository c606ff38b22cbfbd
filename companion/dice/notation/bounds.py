"""The lowest and highest that a term can be, found without counting."""

from math import inf
from typing import Any

from companion.dice.notation.pool import Deck, Pool
from companion.dice.notation.syntax import Conditional, Number, Operation
from companion.dice.notation.terms import Applied, Named, Question, Repeated, Term, is_test, sources

Interval = tuple[Any, Any]
_ANYTHING: Interval = (-inf, inf)


def dice_of(pool: Term) -> list[Term]:
    found = []
    for source in sources(pool):
        found += dice_of(source.term) if isinstance(source, Named) and source.is_pool else [source]
    return found


class Bounds:
    """Bounds that values never pass. They may be wider than the truth."""

    def __init__(self) -> None:
        self.named: dict[Named, Interval] = {}

    def of_faces(self, pool: Term) -> Interval:
        ends = []
        for source in dice_of(pool):
            if isinstance(source, Pool) and not isinstance(source.faces[0], str):
                faces = source.faces
                ends_only = (faces[0], faces[-1]) if isinstance(faces, range) else faces
                values = [source.value(face, later) for face in ends_only for later in (False, True)]
                throws = 1 if source.separate or source.scores_each_throw else source.depth + 1
                ends += [min(values), max(values), min(values) * throws, max(values) * throws]
            else:
                ends += self.of(source.body) if isinstance(source, Repeated) else _ANYTHING
        return min(ends), max(ends)

    def of(self, term: Term) -> Interval:
        match term:
            case Number():
                return term.value, term.value
            case Named():
                if term not in self.named:
                    self.named[term] = self.of(term.term)
                return self.named[term]
            case Pool(is_scored=False, separate=False):
                low, high = self.of_faces(term)
                return low * term.kept, high * term.kept
            case Pool(failure=None, explosion=None):
                return 0, term.kept
            case Question(word="highest" | "lowest", inputs=[Number(value=1)], pool=Pool() | Named()):
                low, high = self.of_faces(term.pool)
                return min(low, 0), max(high, 0)
            case Question(word="count" | "widest", symbol=None) if len(term.inputs) < 2:
                dice = dice_of(term.pool)
                counts = [item.count for item in dice if isinstance(item, Deck | Pool)]
                grows = len(counts) < len(dice) or any(
                    isinstance(item, Pool) and item.separate for item in dice
                )
                return 0, inf if grows else sum(counts)
            case Applied(function="sum"):
                return self.of(term.operand)
            case Applied(function="not"):
                return 0, 1
            case Conditional():
                ends = *self.of(term.yes), *self.of(term.no)
                return min(ends), max(ends)
            case Operation():
                return (
                    (0, 1) if is_test(term) else _joined(term.sign, self.of(term.left), self.of(term.right))
                )
        return _ANYTHING


def _joined(sign: str, left: Interval, right: Interval) -> Interval:
    if sign == "+":
        return left[0] + right[0], left[1] + right[1]
    if sign == "-":
        return left[0] - right[1], left[1] - right[0]
    if sign in ("min", "max"):
        pick = min if sign == "min" else max
        return pick(left[0], right[0]), pick(left[1], right[1])
    if sign == "*" and inf not in map(abs, (*left, *right)):
        ends = [one * other for one in left for other in right]
        return min(ends), max(ends)
    return _ANYTHING
