"""From dice as they were written, with every number known, to a pool that makes sense."""

from collections.abc import Sequence
from itertools import product
from typing import Any

from companion.dice.limits import MAX_LISTED_FACES, MAX_SIDES, MAX_UNIQUE
from companion.dice.notation.arithmetic import whole_amount
from companion.dice.notation.pool import Condition, Pool, check_count, dropped
from companion.dice.notation.syntax import Dice, DiceError

#: Dice read as digits, with how many six-sided dice each takes.
DIGIT_DICE = {"d66": 2, "d666": 3}
KEEP_WORDS = ("k", "kh", "kl", "d", "dh", "dl")
SCORING_WORDS = ("cs", "cf", "even", "odd", "f", "df", "sf")
_NAMED_FACES: dict[str, Sequence[int]] = {"d%": range(1, 101), "dF": range(-1, 2)} | {
    die: tuple(int("".join(digits)) for digits in product("123456", repeat=places))
    for die, places in DIGIT_DICE.items()
}
_OPPOSITES = {">=": "<", "<=": ">", ">": "<=", "<": ">=", "=": "!=", "!=": "=", "even": "odd", "odd": "even"}


def plain_die(sides: int) -> str:
    """`d20`, or `d(66)` where the bare number would mean digits."""
    return f"d({sides})" if f"d{sides}" in DIGIT_DICE else f"d{sides}"


def named_faces(die: object) -> tuple[str, Sequence[Any]] | None:
    """The name and faces of a die, unless they come from a number of sides."""
    if isinstance(die, str):
        return f"d{die}", _NAMED_FACES[f"d{die}"]
    if not isinstance(die, tuple):
        return None
    if isinstance(die[0], str):
        return 'd{"' + '","'.join(die) + '"}', die
    run = len(die) > 3 and die == tuple(range(die[0], die[0] + len(die)))
    return f"d{{{f'{die[0]}..{die[-1]}' if run else ','.join(map(str, die))}}}", die


def build_pool(dice: Dice, depth: int, dialect: str, amounts: Sequence[Any]) -> Pool:
    """`amounts` are the number of dice, any number of sides, and those of the modifiers that have one."""
    given = iter(amounts)
    count = whole_amount(next(given), "The number of dice")
    check_count(count)
    die, faces = named_faces(dice.die) or _numbered(next(given))
    pool = Pool(count, die, faces, f"{count}{die}", bracketed=dice.bracketed)
    if not dice.modifiers:
        return pool
    if isinstance(faces[0], str):
        raise DiceError(f"Dice with symbols cannot take “{dice.modifiers[0].word}”. Count their symbols.")
    for word, comparison, node in dice.modifiers:
        amount = None if node is None else next(given)
        if amount is not None and amount.denominator != 1:
            raise DiceError(f"“{word}” needs a whole number, but it can get {amount}.")
        bare = comparison == "=" and (amount or 0) >= 0 and word != "x"
        pool.notation += word if amount is None else f"{word}{'' if bare else comparison}{amount}"
        pool.written += ((word, comparison, amount),)
        if word in KEEP_WORDS:
            pool.keeps += (keep(word, amount, count),)
        else:
            _modify(pool, word, comparison, amount, depth)
    pool.rerolls_first_only = dialect == "foundry"
    pool.drop_low, pool.drop_high = dropped(count, pool.keeps)
    if not pool.plain_faces:
        _check_faces(pool)
    return pool


def keep(word: str, amount: int | None, count: int | None = None) -> tuple[str, int]:
    number = 1 if amount is None else whole_amount(amount, "The number of dice to keep or drop")
    if word == "d" and count is not None and number >= count:
        raise DiceError(
            f"d{number} after dice drops the lowest {number}, which is all of them. "
            "For a rolled number of dice, use brackets, as in (2d4)d6."
        )
    return "dl" if word == "d" else word, number


def _numbered(sides: Any) -> tuple[str, Sequence[int]]:
    if not 1 <= sides <= MAX_SIDES or sides.denominator != 1:
        shown = f"{sides:,}" if sides.denominator == 1 else sides
        raise DiceError(f"A die has from 1 to {MAX_SIDES:,} sides, not {shown}.")
    return plain_die(sides), range(1, sides + 1)


def _modify(pool: Pool, word: str, comparison: str, amount: int | None, depth: int) -> None:
    if word in ("s", "sd"):
        pool.order = 1 if word == "s" else -1
        return
    if len(pool.faces) > MAX_LISTED_FACES:
        raise DiceError(f"“{word}” works on dice of at most {MAX_LISTED_FACES:,} sides.")
    usual = min if word in ("r", "rr", "ro", "cf", "df", "sf") else max
    condition = Condition(comparison, usual(pool.faces) if amount is None else amount)
    if word in ("r", "rr", "ro"):
        if pool.rerolls and pool.reroll_once != (word == "ro"):
            raise DiceError(f"{pool.notation} mixes r and ro; use one kind of reroll on the same dice.")
        pool.reroll_once = word == "ro"
        pool.rerolls += (condition,)
    elif word == "min":
        pool.floor = amount
    elif word == "max":
        pool.ceiling = amount
    elif word == "u":
        pool.unique = True
    elif word in ("f", "df", "sf"):
        _count_failures(pool, word, condition, amount is None)
    elif word in SCORING_WORDS:
        if pool.success:
            raise DiceError(f"{pool.notation} counts successes twice.")
        pool.success = Condition(word, 0) if word in ("even", "odd") else condition
    else:
        if pool.explosion:
            raise DiceError(f"{pool.notation} explodes twice.")
        pool.explosion, pool.depth = condition, min(depth, 1) if word == "xo" else depth
        pool.compounds, pool.separate, pool.penetrates = word == "!!", word in ("x", "xo", "!p"), word == "!p"


def _count_failures(pool: Pool, word: str, condition: Condition, bare: bool) -> None:
    if pool.failure:
        raise DiceError(f"{pool.notation} counts failures twice.")
    if not pool.success and (word == "f" or bare):
        raise DiceError(f"{pool.notation} takes failures from successes, so count those first: 3d6>=5f1.")
    if bare and pool.success:
        if pool.was_given("cf"):
            raise DiceError(f"{pool.notation} is unclear. Say which dice fail, as in df<3.")
        condition = Condition(_OPPOSITES[pool.success.comparison], pool.success.target)
    pool.failure, pool.penalty = condition, word


def _check_faces(pool: Pool) -> None:
    standing = pool.standing_faces()
    if not standing:
        raise DiceError(f"{pool.notation} would reroll for ever, because every face is rerolled.")
    if not pool.was_given("xo") and all(map(pool.explodes, pool.standing_faces(later=True))):
        raise DiceError(f"{pool.notation} would explode for ever, because every face explodes.")
    if pool.scores_each_throw and pool.kept < pool.count:
        raise DiceError(
            f"{pool.notation} is unclear: it keeps whole dice but counts single throws. "
            "Write !! to add up each die's throws before counting."
        )
    if pool.unique and (pool.rerolls or pool.explosion or len(set(pool.faces)) < len(pool.faces)):
        raise DiceError(f"{pool.notation}: u is for dice with different faces, no rerolls and no explosions.")
    if pool.unique and pool.count > (most := min(len(pool.faces), MAX_UNIQUE)):
        raise DiceError(f"{pool.notation} cannot give more than {most} different faces.")
