"""From a parsed expression and its parameters' values to terms that make sense."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial, reduce
from operator import index
from typing import Any

from companion.core.words import listed
from companion.dice.limits import EXPLODE_DEPTH, MAX_DEPTH, MAX_DICE, MAX_NUMBER, MAX_SETS, MAX_SIDES
from companion.dice.notation import terms
from companion.dice.notation.arithmetic import COMPARISONS, FUNCTIONS, ROUNDINGS, whole_amount
from companion.dice.notation.dialects import ROLL20_COMPARISONS
from companion.dice.notation.functions import USAGE
from companion.dice.notation.grammar import dialect_named, parse
from companion.dice.notation.lint import refuse_foregone_total
from companion.dice.notation.modifiers import KEEP_WORDS, SCORING_WORDS, build_pool, keep, named_faces
from companion.dice.notation.pool import Deck, Pool, check_count, times_shown
from companion.dice.notation.syntax import (
    NOTHING,
    ONE,
    Call,
    Cards,
    Conditional,
    Dice,
    DiceError,
    Group,
    Node,
    Number,
    Operation,
    Parsed,
    Text,
    Word,
)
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
    gives_names,
    is_pool,
    symbol_faces,
)
from companion.dice.rules import RULES

Values = Mapping[str, int]


def bind(text: str, values: Values | None = None, depth: int = EXPLODE_DEPTH, dialect: str = "") -> Term:
    return Binder(values, depth, dialect).program(parse(text, dialect))


def bind_stored(text: str, values: Values | None = None, dialect: str = "") -> Term:
    """For dice in a table or a file of presets, which must open even if they are unlikely to be meant."""
    return Binder(values, EXPLODE_DEPTH, dialect, doubts=False).program(parse(text, dialect))


class Binder:
    def __init__(self, values: Values | None, depth: int, dialect: str, *, doubts: bool = True) -> None:
        if not 0 <= depth <= MAX_DEPTH:
            raise DiceError(f"The depth of exploding dice is from 0 to {MAX_DEPTH}, not {depth}.")
        self.values = {name.casefold(): value for name, value in values.items()} if values else {}
        self.depth, self.dialect = depth, dialect_named(dialect)
        self.lets: dict[str, Named] = {}
        self.names: list[str] = []
        self.dice = 0
        self.doubts = doubts and not dialect
        #: Whether division keeps its fraction where we are.
        self.fractions = bool(dialect)

    def program(self, parsed: Parsed) -> Term:
        self.names += parsed.names
        self.doubts = self.doubts and not parsed.parameters
        for name, node in parsed.lets:
            self.name(name, self.term(node))
        results = [self.shown(self.term(node)) for node in parsed.results]
        check_count(self.dice)
        result = results[0] if len(results) == 1 else Joint(results)
        if self.lets or self.names or self.dialect:
            return Program(
                list(self.lets.values()), result, self.names, self.dialect, bool(parsed.parameters)
            )
        return result

    def name(self, name: str, term: Term) -> Named:
        pool = is_pool(term)
        breadth = self.breadth(term) if pool else 1
        facts = not pool and terms.is_test(term), gives_names(term), symbol_faces(term) if pool else ()
        self.lets[name.casefold()] = named = Named(name, term, constant(term), pool, *facts, breadth)
        return named

    def breadth(self, pool: Term) -> int:
        if isinstance(pool, Pool):
            return 1
        breadth = sum(item.breadth if isinstance(item, Named) else 1 for item in terms.sources(pool))
        if breadth > MAX_SETS:
            raise DiceError(f"A pool can join at most {MAX_SETS} sets of dice.")
        return breadth

    def shown(self, term: Term) -> Term:
        """A result. That of dice with symbols is how many there are of each."""
        if gives_names(term) or not (faces := symbol_faces(term)):
            return term
        pool = term if isinstance(term, Named) else self.name(f"throw {len(self.lets) + 1}", term)
        self.open(pool)
        symbols = list(dict.fromkeys(" ".join(faces).split()))
        return (
            Joint([Question("count", pool, symbol=item) for item in symbols], symbols) if symbols else NOTHING
        )

    def term(self, node: Node) -> Term:
        match node:
            case Text():
                return node
            case Number():
                if not self.fractions and node.value.denominator != 1:
                    raise DiceError(
                        "Only whole numbers can be used, but there is a decimal point. "
                        "Say how to round, as in floor(d6*1.5)."
                    )
                return node
            case Word():
                if not node.is_throw:
                    return self.parameter(node.name)
                named = self.lets[node.name.casefold()]
                named.uses += 1
                return named
            case Operation():
                return self.operation(node.sign, self.term(node.left), self.term(node.right))
            case Dice():
                return self.pool(node)
            case Conditional():
                condition = self.number(self.term(node.condition))
                if (known := constant(condition)) is not None:
                    return self.term(node.yes if known else node.no)
                return self.choice(condition, self.term(node.yes), self.term(node.no))
            case Call(word="not"):
                return Applied("not", self.number(self.term(node.arguments[0])))
            case Call():
                return self.call(node.word, node.arguments)
            case Group():
                return self.group(node)
        return self.deck(node)

    def parameter(self, name: str) -> Term:
        if name.casefold() not in self.values:
            raise DiceError(
                f"“{name}” is read as a parameter, and it has no value. Give one, such as {name}=3."
            )
        try:
            value = index(self.values[name.casefold()])
        except TypeError:
            raise DiceError(f"The value of {name} must be a whole number.") from None
        if abs(value) > MAX_NUMBER:
            raise DiceError(f"The value of {name} is past the limit of {MAX_NUMBER:,}.")
        return Number(value, name)

    def number(self, term: Term) -> Term:
        if isinstance(term, (Number, Operation, Question)):
            return term
        if isinstance(term, Named) and not (term.gives_names or term.symbols):
            return term
        if gives_names(term):
            raise DiceError('A named result is not a number. It can only be compared, as in result = "hit".')
        if symbol_faces(term):
            raise DiceError('Symbols cannot be added up or ranked. Count one, as in count(pool, "hit").')
        return term

    def amount(self, node: Node, fractions: bool = False) -> Term:
        """A number with a rule of its own for division."""
        outer, self.fractions = self.fractions, fractions or bool(self.dialect)
        term = self.number(self.term(node))
        self.fractions = outer
        return term

    def threshold(self, node: Node, pool: Term | Dice) -> Term:
        """A number with which single dice of `pool` are compared."""
        return self.amount(node)

    def operation(self, sign: str, left: Term, right: Term) -> Term:
        if sign in ("=", "!=") and gives_names(left) and gives_names(right):
            return Operation(sign, left, right)
        left, right = self.number(left), self.number(right)
        if self.doubts and sign in COMPARISONS and isinstance(left, Pool) and isinstance(right, Number):
            refuse_foregone_total(left, sign, int(right.value))
        if sign == "x":
            return Operation("*", left, right, with_x=True)
        if sign == "/" and self.fractions:
            sign = "over"
        elif sign == "%" and self.dialect:
            sign = "remainder"
        elif self.dialect == "roll20" and sign in COMPARISONS:
            sign = ROLL20_COMPARISONS.get(sign, sign)
            dice, bonus = _dice_and_bonus(left)
            if len(dice) == 1 and isinstance(dice[0], Pool) and dice[0].kept > 1 and not dice[0].bracketed:
                return Question("count", dice[0], [Operation("-", right, Number(bonus))], [sign])
        return Operation(sign, left, right)

    def choice(self, condition: Term, yes: Term, no: Term) -> Term:
        if isinstance(yes, Text) and isinstance(no, (Text, Conditional)) and gives_names(no):
            return Conditional(condition, yes, no)
        if bool(symbol_faces(yes)) != bool(symbol_faces(no)):
            raise DiceError("Dice with symbols on one side of “else” need such dice on the other side too.")
        # Counted successes are one number, even beside a branch whose dice are looked at.
        yes, no = (
            Applied("sum", item) if isinstance(item, (Pool, Sized)) and item.is_scored else item
            for item in (yes, no)
        )
        return Conditional(condition, yes, no)

    def sized(
        self, inputs: Sequence[Term], build: Callable[[Sequence[Any]], Pool | Deck]
    ) -> Pool | Deck | None:
        amounts = list(map(constant, inputs))
        if None in amounts:
            return None
        built = build(amounts)
        self.dice += built.count
        return built

    def pool(self, dice: Dice) -> Term:
        margin = self.dialect and next((item for item in dice.modifiers if item.word == "ms"), None)
        if margin and margin.amount:
            rest = [item for item in dice.modifiers if item is not margin]
            total, goal = (
                self.pool(Dice(dice.count, dice.die, rest, dice.written)),
                self.amount(margin.amount),
            )
            under = "<" in margin.comparison
            return self.operation("-", goal, total) if under else self.operation("-", total, goal)
        inputs = [self.amount(dice.count)]
        if self.dialect == "roll20" and not isinstance(inputs[0], Number):
            inputs[0] = Applied("round", inputs[0])
        if not isinstance(dice.die, (str, tuple)):
            inputs.append(self.amount(dice.die))
        inputs += [
            self.amount(amount) if word in (*KEEP_WORDS, "min", "max") else self.threshold(amount, dice)
            for word, _, amount in dice.modifiers
            if amount
        ]
        build = partial(build_pool, dice, self.depth, self.dialect)
        if built := self.sized(inputs, build):
            return built
        _, faces = named_faces(dice.die) or ("", ())
        symbols = tuple(face for face in faces if isinstance(face, str))
        scored = any(item.word in SCORING_WORDS for item in dice.modifiers)
        return Sized(inputs, build, dice.written, symbols, scored)

    def deck(self, cards: Cards) -> Term:
        faces = [face for face, _ in cards.copies]
        symbols = tuple(face for face in faces if isinstance(face, str))
        if 0 < len(symbols) < len(faces):
            raise DiceError("The cards of one deck have numbers or symbols, but not both.")
        inputs = [self.amount(cards.count), *(self.amount(node) for _, node in cards.copies)]
        build = partial(_build_deck, faces)
        return self.sized(inputs, build) or Sized(inputs, build, cards.written, symbols)

    def group(self, group: Group) -> Term:
        members, bonus = [self.term(node) for node in group.members], 0
        if self.dialect == "roll20" and not group.of_totals and group.modifiers:
            dice, bonus = _dice_and_bonus(members[0])
            if not dice and terms.has_dice(members[0]):
                raise DiceError("In a Roll20 group of one roll, dice and numbers can only be added.")
            members = dice or members
        members = [
            item if is_pool(item) and not group.of_totals else Repeated(ONE, self.number(item))
            for item in members
        ]
        if len({bool(symbol_faces(member)) for member in members}) > 1:
            raise DiceError("One pool cannot hold both numbers and symbols.")
        keeps, comparisons = [], []
        targets: list[Term] = []
        for word, comparison, amount in group.modifiers:
            self.number(members[0])
            if word in KEEP_WORDS:
                number = constant(self.amount(amount)) if amount else 1
                if number is None:
                    raise DiceError("To keep a rolled number of dice, write highest({…}, number).")
                keeps.append(keep(word, number))
            elif amount and word in (("f",) if targets else ("cs", "cf")) and len(targets) < 2:
                target = self.threshold(amount, Mixed(members, ()))
                targets.append(Operation("-", target, Number(bonus)) if bonus else target)
                comparisons.append(comparison)
            elif word not in ("s", "sd"):
                raise DiceError(f"A group of dice can be kept, dropped and counted, but not take “{word}”.")
        pool = self.open(Mixed(members, tuple(keeps)))
        if targets:
            return Question("count", pool, targets, comparisons)
        return Operation("+", pool, Number(bonus)) if bonus else pool

    def open(self, pool: Term) -> Term:
        """Note that the dice of any named throws in this pool are looked at one by one."""
        if isinstance(pool, Named) and pool.opened:
            return pool
        self.breadth(pool)
        for source in terms.sources(pool):
            if gives_names(source):
                self.number(source)
            if isinstance(source, Named) and source.is_pool and not source.opened:
                source.opened = True
                self.open(source.term)
        return pool

    def dice_for(self, word: str, node: Node) -> Term:
        pool = self.term(node)
        if not is_pool(pool) or gives_names(pool):
            raise DiceError(
                f"{word}() looks at single dice, but it is given a total or a result. Write it as "
                f"{USAGE[word][2]}, or put totals in a pool of their own, as in {{d6+1, d8}}."
            )
        return self.open(pool)

    def call(self, word: str, arguments: Sequence[Node]) -> Term:
        first = arguments[0]
        if word in ("min", "max"):
            return reduce(partial(self.operation, word), map(self.term, arguments))
        if word in FUNCTIONS:
            return Applied(word, self.amount(first, self.fractions or word in ROUNDINGS))
        if word in RULES:
            self.names += RULES[word].results
            return Played(RULES[word], [self.amount(node) for node in arguments])
        if word == "count":
            return self.count(*arguments)
        if word == "repeat":
            return self.repeated(self.amount(first), self.number(self.term(arguments[1])))
        pool = self.dice_for(word, first)
        if word == "widest":
            return Question(word, pool)
        amount = self.amount(arguments[1]) if arguments[1:] else ONE
        if is_pool(amount):
            raise DiceError(
                f"The second part of {word}() is a number. For one pool of several dice write "
                f"{word}({{d6, d8}}), and for a rolled number write {word}(pool, sum(d4))."
            )
        return Question(word, self.number(pool), [amount])

    def count(self, first: Node, symbol: Node | None = None) -> Term:
        if symbol is None and isinstance(first, Operation) and first.sign in COMPARISONS:
            pool = self.number(self.dice_for("count", first.left))
            sign = ROLL20_COMPARISONS.get(first.sign, first.sign) if self.dialect == "roll20" else first.sign
            return Question("count", pool, [self.threshold(first.right, pool)], [sign])
        pool = self.dice_for("count", first)
        if symbol is None:
            return Question("count", pool)
        faces = symbol_faces(pool)
        if not isinstance(symbol, Text) or not faces:
            raise DiceError(f"Write count as in {USAGE['count'][2]}, where the pool has symbols.")
        if not any(times_shown(face, symbol.value) for face in faces):
            known = listed(dict.fromkeys(" ".join(faces).split()), "nothing")
            raise DiceError(f"No face of this pool shows “{symbol.value}”. They show {known}.")
        return Question("count", pool, symbol=symbol.value)

    def repeated(self, count: Term, body: Term) -> Term:
        for part in terms.walk(body):
            if isinstance(part, Named):
                part.uses += 1
            pool = part.pool if isinstance(part, Question) else part if isinstance(part, Mixed) else None
            if pool and terms.uses_named_dice(pool) and terms.has_dice(part):
                raise DiceError("Inside repeat(), a named pool cannot be mixed or compared with new dice.")
        return Repeated(count, body)


def _build_deck(faces: Sequence[int | str], amounts: Sequence[Any]) -> Deck:
    count, copies = whole_amount(amounts[0], "The number of cards drawn"), dict.fromkeys(faces, 0)
    for face, amount in zip(faces, amounts[1:], strict=True):
        copies[face] += whole_amount(amount, f"The number of “{face}” cards")
    if (size := sum(copies.values())) > MAX_SIDES:
        raise DiceError(f"A deck has at most {MAX_SIDES:,} cards, not {size:,}.")
    if count > min(size, MAX_DICE):
        raise DiceError(f"{count:,} cards cannot be drawn: the most is {min(size, MAX_DICE):,}.")
    return Deck(count, copies, f"{count} of {size} cards")


def _dice_and_bonus(term: Term) -> tuple[list[Term], Any]:
    """The pools and the number that `term` adds up, or no pools if it does anything else."""
    if is_pool(term) and not isinstance(term, Named):
        return [term], 0
    if isinstance(term, Operation) and term.sign in ("+", "-"):
        left, right = constant(term.left), constant(term.right)
        if right is not None:
            dice, bonus = _dice_and_bonus(term.left)
            return dice, (bonus + right if term.sign == "+" else bonus - right) if dice else 0
        (first, bonus), (second, more) = _dice_and_bonus(term.left), _dice_and_bonus(term.right)
        if term.sign == "+" and second and (first or left is not None):
            return first + second, (bonus if first else left) + more
    return [], 0
