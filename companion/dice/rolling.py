"""Rolling an expression, and keeping every die."""

import secrets
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import htpy as h

from companion.core.chance import Chance, Reading, SeededChance
from companion.core.numbers import jsonable
from companion.dice import display
from companion.dice.exact.distribution import Distribution, odds_of
from companion.dice.handfuls import Die, Thrower
from companion.dice.limits import EXPLODE_DEPTH, MAX_ROLL_STEPS
from companion.dice.notation.arithmetic import FUNCTIONS, calculate, whole_amount
from companion.dice.notation.binding import bind
from companion.dice.notation.lint import lint
from companion.dice.notation.pool import Deck, Keeps, Pool, check_count, dropped
from companion.dice.notation.questions import keeps_for, scoring
from companion.dice.notation.syntax import NOTHING, ONE, Conditional, DiceError, Number, Operation, Text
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
    gives_names,
    is_test,
    result_text,
)
from companion.dice.notation.words import describe, needs_brackets

#: A console lists every throw of a pool to show its odds beforehand, so only small pools offer a reading.
_MAX_READ_THROWS = 2_000
_SIGNS = {"-": "−", "*": "×", "/": "÷", "over": "÷", "remainder": "%", ">=": "≥", "<=": "≤", "!=": "≠"}


def seeded_chance(seed: int | None = None) -> Chance:
    return SeededChance(secrets.randbits(64) if seed is None else seed)


@dataclass(frozen=True, repr=False)
class Rolled:
    expression: str
    reading: str
    #: A number, a named result, or a tuple of those.
    total: Any
    #: The arithmetic with every die in it, dropped dice in round brackets.
    working: str
    pools: tuple[tuple[str, tuple[Die, ...]], ...]
    is_test: bool
    _term: Term

    @property
    def dice(self) -> list[Die]:
        return [die for _, dice in self.pools for die in dice]

    @property
    def answer(self) -> str:
        if self.is_test:
            return "yes" if self.total else "no"
        return result_text(self.total)

    @property
    def warnings(self) -> list[str]:
        return lint(self._term)

    def odds(self) -> Distribution:
        """The odds of what was rolled, to see how lucky the total was."""
        return odds_of(self.expression, self._term)

    def to_sympy(self, name: str = "X") -> Any:
        return self.odds().to_sympy(name)

    def to_scipy(self) -> Any:
        return self.odds().to_scipy()

    def __int__(self) -> int:
        if not isinstance(self.total, int):
            raise DiceError(f"The result “{self.answer}” is not a whole number.")
        return self.total

    def __repr__(self) -> str:
        return f"{self.working} {'→' if self.is_test or gives_names(self._term) else '='} {self.answer}"

    def as_json(self) -> dict[str, Any]:
        pools = [{"dice": name, "rolls": [vars(die) for die in dice]} for name, dice in self.pools]
        total = self.answer if isinstance(self.total, tuple) else jsonable(self.total)
        return {"total": total, "working": self.working, "pools": pools}

    def _repr_html_(self) -> str:
        rows: list[list[h.Node]] = [[name, [_die_html(die) for die in dice]] for name, dice in self.pools]
        heading = h.p[h.b[f"{self.expression} → {self.answer}"], h.br, self.reading]
        table = display.table(["Dice", "Faces"], rows) if rows else None
        return display.block(heading, display.warnings(self.warnings), table)


def roll(
    expression: str,
    /,
    *,
    seed: int | None = None,
    depth: int = EXPLODE_DEPTH,
    dialect: str = "",
    **values: int,
) -> Rolled:
    """Roll an expression, whose parameters are keywords. The same seed gives the same dice.

    >>> roll("2d6+STR", STR=3, seed=1).total
    9
    """
    return roll_term(bind(expression, values, depth, dialect), expression, seeded_chance(seed), "Roll")


def roll_term(
    term: Term,
    expression: str,
    chance: Chance,
    label: str,
    read: Callable[[int], Reading] | None = None,
    *,
    before_throw: Callable[[int], None] = lambda count: None,
) -> Rolled:
    """`read` says what a total means. It is passed on when the total is just the sum of a few dice.

    `before_throw` is told how many dice each handful has, and may refuse it.
    """
    whole = term.result if isinstance(term, Program) and not term.lets else term
    roller = _Roller(Thrower(chance, before_throw), label)
    if read and isinstance(whole, Pool) and _is_small_sum(whole):
        roller.read = read
    total, working, _ = roller.evaluate(term)
    return Rolled(expression, describe(term), total, working, tuple(roller.pools), is_test(term), term)


def _is_small_sum(pool: Pool) -> bool:
    sides = len(pool.faces)
    is_sum = pool.plain_faces and pool.kept == pool.count and pool.faces == range(1, sides + 1)
    return is_sum and pool.count < 12 and sides**pool.count <= _MAX_READ_THROWS


class _Held(NamedTuple):
    """One die of a pool. Dropping or counting it marks the dice that it was made from."""

    value: Any
    dice: Sequence[Die] = ()


class _Result(NamedTuple):
    value: Any
    working: str
    #: Its kept dice, if it is a pool.
    held: Sequence[_Held] | None = None


def _pool_of(held: Sequence[_Held], working: str) -> _Result:
    return _Result(sum(die.value for die in held if not isinstance(die.value, str)), working, held)


def _held(result: _Result) -> Sequence[_Held]:
    return [_Held(result.value)] if result.held is None else result.held


def _kept(held: Sequence[_Held], keeps: Keeps) -> Sequence[_Held]:
    if not keeps:
        return held
    ranked, (low, high) = sorted(held, key=lambda die: die.value), dropped(len(held), keeps)
    for gone in ranked[:low] + ranked[len(held) - high :]:
        for die in gone.dice:
            die.kept = False
    return ranked[low : len(held) - high]


class _Roller:
    def __init__(self, thrower: Thrower, label: str) -> None:
        self.thrower, self.label = thrower, label
        self.read: Callable[[int], Reading] | None = None
        self.pools: list[tuple[str, tuple[Die, ...]]] = []
        self.named: dict[Named, _Result] = {}
        #: The name of the throw that is being made.
        self.name = ""
        self.steps = self.dice = 0

    def spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > MAX_ROLL_STEPS:
            raise DiceError(f"This roll would take more than the limit of {MAX_ROLL_STEPS:,} steps.")

    def evaluate(self, term: Term) -> _Result:
        self.spend(1)
        match term:
            case Number():
                return _Result(term.value, f"{term.name} {term.value}".strip())
            case Pool() | Deck():
                return self.pool(term)
            case Operation():
                left = self.evaluate(term.left)
                if term.sign in ("and", "or") and bool(left.value) == (term.sign == "or"):
                    return _Result(left.value, left.working)
                return _operation(term, left, self.evaluate(term.right))
            case Text():
                return _Result(term.value, f"“{term.value}”")
            case Named():
                return self.named[term]
            case Applied():
                value, working, _ = self.evaluate(term.operand)
                return _Result(FUNCTIONS[term.function](value), f"{term.function}({working})")
            case Conditional():
                before, test = len(self.pools), self.evaluate(term.condition)
                had_dice = len(self.pools) > before
                found = self.evaluate(term.yes if test.value else term.no)
                reason = (
                    f" if {test.working}" if test.value else f", as not {test.working}" if had_dice else ""
                )
                return found._replace(working=found.working + reason)
            case Sized():
                inputs = [self.evaluate(item) for item in term.inputs]
                found = self.pool(term.build([item.value for item in inputs]))
                first = ", ".join(item.working for item in inputs if item.working != str(item.value))
                return found._replace(working=f"({first} → {found.working})")
            case Repeated():
                return self.repeated(term)
            case Mixed():
                members = [self.evaluate(member) for member in term.members]
                held = [die for member in members for die in _held(member)]
                self.spend(len(held))
                held = list(_kept(held, term.keeps))
                working = f"{{{', '.join(member.working for member in members)}}}"
                if term.keeps:
                    working += "".join(f"{word}{amount}" for word, amount in term.keeps)
                    working += f" [{', '.join(str(die.value) for die in held)}]"
                return _pool_of(held, working)
            case Question():
                return self.question(term)
            case Played():
                return self.played(term)
            case Joint():
                parts = [self.evaluate(part) for part in term.parts]
                working = "" if term.symbols else ", ".join(part.working for part in parts)
                return _Result(term.result([part.value for part in parts]), working)
        return self.program(term)

    def program(self, program: Program) -> _Result:
        lines = []
        for named in program.lets:
            self.name = named.name
            value, working, held = self.evaluate(named.term)
            is_bare = isinstance(named.term, Pool | Deck | Number | Text)
            lines.append(f"{named.name}: {working}" + ("" if is_bare or named.symbols else f" = {value}"))
            # Later questions may keep other dice of it, so they mark none.
            held = None if held is None or not named.is_pool else [_Held(die.value) for die in held]
            self.named[named] = _Result(value, named.name, held)
        self.name, before = "", len(self.pools)
        value, working, _ = self.evaluate(program.result)
        if not lines or len(self.pools) > before or not gives_names(program):
            lines.append(working)
        return _Result(value, "; ".join(lines))

    def pool(self, pool: Pool | Deck) -> _Result:
        self.dice += pool.count
        check_count(self.dice)
        label = f"{self.label}: {self.name}" if self.name else self.label
        if isinstance(pool, Deck):
            dice = self.thrower.cards(pool, label)
        else:
            dice = self.thrower.dice(pool, label, self.read)
        self.pools.append((f"{self.name}: {pool.notation}" if self.name else pool.notation, tuple(dice)))
        is_symbolic = isinstance(pool, Pool) and isinstance(pool.faces[0], str)
        working = f"{f'{pool.count}d{{…}}' if is_symbolic else pool.notation} [{', '.join(map(str, dice))}]"
        if isinstance(pool, Pool) and pool.is_scored:
            return _Result(sum(pool.score(die.value) for die in dice if die.kept), working)
        return _pool_of([_Held(die.value, [die]) for die in dice if die.kept], working)

    def repeated(self, term: Repeated) -> _Result:
        count, held, lines = self.evaluate(term.count), [], []
        for _ in range(whole_amount(count.value, "A number of repeats")):
            before, found = len(self.pools), self.evaluate(term.body)
            held.append(_Held(found.value, [die for _, dice in self.pools[before:] for die in dice]))
            lines.append(found.working if term.count is ONE else f"{found.working} = {found.value}")
        return _pool_of(
            held, lines[0] if term.count is ONE else f"repeat({count.working}: {'; '.join(lines)})"
        )

    def question(self, question: Question) -> _Result:
        pool, inputs = self.evaluate(question.pool), [self.evaluate(item) for item in question.inputs]
        amounts = [item.value for item in inputs]
        self.spend(len(_held(pool)))
        held, score = _kept(_held(pool), keeps_for(question, amounts)), scoring(question, amounts)
        if score is None:
            answer = max(Counter(die.value for die in held).values(), default=0)
        else:
            answer = sum(score(die.value) for die in held)
            for die in held if question.comparisons or question.symbol else ():
                if die.dice:
                    die.dice[0].successes = score(die.value)
        signs = [f" {_SIGNS.get(sign, sign)} " for sign in question.comparisons] or [", "]
        said = ", less".join(sign + item.working for sign, item in zip(signs, inputs, strict=False))
        if question.symbol is not None:
            said = f", “{question.symbol}”"
        elif question.inputs and question.inputs[0] is ONE:
            said = ""
        return _Result(answer, f"{question.word}({pool.working}{said})")

    def played(self, term: Played) -> _Result:
        inputs, before = [self.evaluate(item) for item in term.inputs], len(self.thrower.rolls)
        self.thrower.prefix = f"{self.label}: "
        result = term.rule.play(self.thrower, *term.amounts([item.value for item in inputs]))
        rolls = self.thrower.rolls[before:]
        self.spend(10 * len(rolls))
        self.pools += [
            (item.request.label, tuple(Die([[face]], face) for face in item.faces)) for item in rolls
        ]
        shown = ", ".join(f"{item.request.label} {list(item.faces)}" for item in rolls)
        return _Result(result, f"{term.rule.name}({', '.join(item.working for item in inputs)}): {shown}")


def _operation(term: Operation[Term], left: _Result, right: _Result) -> _Result:
    total = right.value if term.sign in ("and", "or") else calculate(term.sign, left.value, right.value)
    first, second = left.working, right.working
    if term.sign in ("min", "max"):
        return _Result(total, f"{term.sign}({first}, {second})")
    first = f"({first})" if needs_brackets(term, term.left, right=False) else first
    second = f"({second})" if needs_brackets(term, term.right, right=True) else second
    if term.left is NOTHING:
        return _Result(total, f"−{second}")
    return _Result(total, f"{first} {_SIGNS.get(term.sign, term.sign)} {second}")


def _die_html(die: Die) -> h.Node:
    style = "display:inline-block;margin:1px 2px;padding:1px 7px;border:1px solid #888;border-radius:5px"
    return h.span(style=style)[str(die)] if die.kept else h.s(style=f"{style};opacity:0.6")[die.faces]
