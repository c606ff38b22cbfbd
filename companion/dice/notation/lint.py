"""Warnings about an expression that is valid, but may not mean what its writer thinks."""

import re
from collections.abc import Iterator
from fractions import Fraction
from math import comb
from typing import Any

from companion.dice.notation.arithmetic import COMPARISONS
from companion.dice.notation.bounds import Bounds, dice_of
from companion.dice.notation.dialects import ROLL20_COMPARISONS
from companion.dice.notation.modifiers import DIGIT_DICE
from companion.dice.notation.pool import Condition, Pool, dropped
from companion.dice.notation.syntax import ONE, DiceError, Number, Operation, Text
from companion.dice.notation.terms import (
    Mixed,
    Played,
    Program,
    Question,
    Repeated,
    Term,
    constant,
    gives_names,
    has_dice,
    is_test,
    pools,
    result_of,
    walk,
)

_AS_GOOD_AS_NEVER = Fraction(1, 100)


def lint(term: Term, only_result: object = None) -> list[str]:
    """At most one warning, and none with a dialect. `only_result` is given if there can be no other."""
    if isinstance(term, Program) and term.dialect:
        return []
    for find in (_read_otherwise, _thrown_twice, _bare_choices, _unknown_names, _foregone, _chains):
        if warning := next(find(term), None):
            return [warning]
    if only_result is not None and is_test(term) and has_dice(term):
        return [_always("This comparison", bool(only_result))]
    return []


def refuse_foregone_total(pool: Pool, sign: str, target: int) -> None:
    """Nobody who types `7d10>=8` asks whether the total reaches 8."""
    is_sum = not (pool.bracketed or pool.is_scored or pool.drop_high or pool.ceiling) and pool.kept > 1
    if not is_sum or sign == "!=" or pool.faces != range(1, len(pool.faces) + 1) or target not in pool.faces:
        return
    # The throws whose total is on the low side. No die's highest face limits a total this small.
    ways = comb(target - 1, pool.kept - 1) if sign == "=" else comb(target - (sign in (">=", "<")), pool.kept)
    if ways <= _AS_GOOD_AS_NEVER * len(pool.faces) ** pool.kept:
        dice, test = pool.notation, f"{sign}{target}"
        exploding = f"{dice.rstrip('!')}e{test} to explode on those faces, " if dice.endswith("!") else ""
        raise DiceError(
            f"As a total, {dice}{test} is all but always {'yes' if '>' in sign else 'no'}. "
            f"Write {exploding}count({dice}{test}) to count dice, or ({dice}){test} to compare the total."
        )


def _either(who: str, theirs: str, to_do: str, ours: str, instead: str) -> str:
    return f"{who} would read this otherwise. Write {theirs} {to_do}, or {ours} {instead}, as was done here."


def _read_otherwise(term: Term) -> Iterator[str]:
    # No other program has named throws or results, so these were written for this one.
    if isinstance(term, Program):
        return
    for part in walk(term):
        if isinstance(part, Operation):
            yield from _operation_otherwise(part)
        elif isinstance(part, Pool):
            yield from _pool_otherwise(part)
        elif isinstance(part, Mixed) and part.keeps:
            yield from _group_otherwise(part)


def _divides(condition: Condition, faces: Any) -> bool:
    """Whether some faces meet it and some do not. If not, nobody meant it that way."""
    return (
        len({condition.holds(face) for face in (faces[0], faces[-1], condition.target) if face in faces}) > 1
    )


def _operation_otherwise(step: Operation[Term]) -> Iterator[str]:
    left, right, sign = step.left, step.right, step.sign
    if step.with_x and isinstance(left, Number) and isinstance(right, Pool):
        times, dice = left.name or left.value, right.notation
        yield _either(
            "Some rollers", f"repeat({times}, {dice})", "for separate rolls", f"{times}*{dice}", "to multiply"
        )
    if sign == "/" and has_dice(step) and constant(right) not in (1, -1):
        yield (
            "Roll20 and Foundry would keep the fraction. Choose one of them as the dialect for that, "
            "or write floor(…/…) to round down, as was done here."
        )
    if not isinstance(right, Number) or right.name:
        return
    target = right.value
    if isinstance(left, Pool) and not left.bracketed:
        dice, theirs = left.notation, Condition(ROLL20_COMPARISONS.get(sign, sign), target)
        if step.with_x and target in left.faces:
            yield _either("Foundry", f"{dice}x={target}", "to explode", f"{dice}*{target}", "to multiply")
        if sign not in COMPARISONS or left.is_scored:
            return
        total = f"({dice}){sign}{target}", "to compare the total"
        if sign == "!=" and target in left.faces:
            yield _either("Roll20", f"{dice}x={target}", "to explode", *total)
        elif sign == "!=":
            return
        elif dice.endswith("!") and _divides(theirs, left.faces):
            exploding = f"{dice.rstrip('!')}e{theirs.comparison}{target}"
            yield _either("Roll20", exploding, "to explode on those faces", *total)
        elif left.kept > 1 and (_divides(theirs, left.faces) or (left.explosion and target > left.faces[0])):
            yield _either("Roll20", f"count({dice}{theirs.comparison}{target})", "to count dice", *total)
    if sign in ROLL20_COMPARISONS and len(thrown := pools(left)) == 1:
        (pool,), nearest = thrown, target + (1 if sign == ">" else -1)
        if pool.kept == 1 and not pool.bracketed and not any(isinstance(at, Question) for at in walk(left)):
            yield _either("Roll20", f"{sign}={target}", "to count a tie", f"{sign}={nearest}", "not to")


def _pool_otherwise(pool: Pool) -> Iterator[str]:
    dice = pool.notation
    if places := DIGIT_DICE.get(pool.die):
        digits = "+".join(f"d6*{10**place}" for place in reversed(range(places))).removesuffix("*1")
        yield _either("Roll20 and Foundry", f"d({pool.die[1:]})", "for that many sides", digits, "for digits")
    for word, comparison, target in pool.written:
        written = word if target is None else f"{word}{comparison.strip('=') and comparison}{target}"
        if word in ("r", "ro", "!p", "f") and comparison in ROLL20_COMPARISONS:
            word, nearest = "rr" if word == "r" else word, target + (1 if comparison == ">" else -1)
            theirs, ours = f"{word}{comparison}={target}", f"{word}{comparison}={nearest}"
            yield _either("Roll20", theirs, f"to include {target}", ours, "to leave it out")
        elif word == "r":
            once, always = (dice.replace(written, kind + written[1:], 1) for kind in ("ro", "rr"))
            yield _either("Foundry", once, "to reroll once", always, "to reroll until the face is gone")
        elif word == "cs" and comparison in ("=", "<", ">") and pool.success and not pool.failure:
            bare = dice.replace(written, "", 1)
            counted = f"count({bare}{comparison}{pool.success.target})"
            yield _either("Roll20", bare, "if cs only marks criticals", counted, "to count dice")
    alone = [dropped(pool.count, (keep,)) for keep in pool.keeps]
    if alone and (most := tuple(map(max, zip(*alone, strict=True)))) != (pool.drop_low, pool.drop_high):
        bare = re.sub(r"(k[hl]?|d[hl])\d*", "", dice)
        theirs, ours = (
            f"{bare}dl{low}dh{high}"
            if low and high
            else f"{bare}k{'l' if high else 'h'}{pool.count - low - high}"
            for low, high in (most, (pool.drop_low, pool.drop_high))
        )
        yield _either("Some rollers", theirs, "to apply each to all the dice", ours, "to apply them in turn")
    if pool.explosion and pool.keeps and pool.was_given("!"):
        throws = dice.replace(f"!{pool.explosion.target}", "!").replace("!", f"x={pool.explosion.target}")
        yield _either(
            "Roll20", throws, "to keep single throws", dice.replace("!", "!!"), "to keep whole dice"
        )


def _group_otherwise(group: Mixed) -> Iterator[str]:
    first = group.members[0]
    if len(group.members) > 1:
        if any(isinstance(member, Pool) and member.kept > 1 for member in group.members):
            yield _either(
                "Roll20 and Foundry",
                "(2d6, d8)kh1",
                "to keep totals",
                "highest({2d6, d8}, 1)",
                "to keep dice",
            )
    elif isinstance(first, Repeated) and first.count is ONE and has_dice(first.body):
        yield _either("Roll20", "highest({2d6, d8}, 1)", "to keep dice", "2d6+d8", "to keep the one total")


def _comparisons(term: Term) -> Iterator[Operation[Term]]:
    return (part for part in walk(term) if isinstance(part, Operation) and part.sign in COMPARISONS)


def _thrown_twice(term: Term) -> Iterator[str]:
    seen = set()
    for test in _comparisons(term):
        if dice := " and ".join(pool.notation for pool in pools(test.left)):
            if dice in seen:
                yield (
                    f"{dice[:60]} is thrown afresh for each comparison. For one throw, name it, as in "
                    f"“let roll = {dice.split(' and ')[0][:60]}; …”, and use the name. "
                    "For separate throws, name each."
                )
            seen.add(dice)


def _bare_choices(term: Term) -> Iterator[str]:
    """In `x = 1 or 2`, as in Python, the 2 is a condition of its own."""
    for part in walk(term):
        if isinstance(part, Operation) and part.sign in ("and", "or") and is_test(part.left):
            number = part.right
            if isinstance(number, Number) and not number.name:
                yield (
                    f"After “{part.sign}”, {number.value} is not compared with anything. "
                    f"Write the comparison again, as in “x = 1 {part.sign} x = {number.value}”."
                )


def _unknown_names(term: Term) -> Iterator[str]:
    """A named result that is asked about, but is written nowhere else. A rule in Python has its own."""
    asked = [
        side for test in _comparisons(term) for side in (test.left, test.right) if isinstance(side, Text)
    ]
    if asked and not any(isinstance(part, Played) for part in walk(term)):
        given = {part.value for part in walk(term) if isinstance(part, Text) and part not in asked}
        for name in (text.value for text in asked if text.value not in given):
            yield f"Nothing here gives the result “{name[:60]}”. Check its spelling and its capitals."


def _always(what: str, holds: bool, *, may_count: bool = True) -> str:
    advice = (
        " Write pool >= 8 to compare a total, or count(pool >= 8) to count the dice that meet a condition."
    )
    return f"{what} is always {'true' if holds else 'false'}.{advice if may_count else ''}"


def _foregone(term: Term) -> Iterator[str]:
    """Comparisons that no throw can change. One that a parameter could change is left alone."""
    bounds, adjustable = Bounds(), isinstance(term, Program) and term.has_parameters
    for part in walk(term):
        if isinstance(part, Operation) and part.sign in COMPARISONS and not gives_names(part.left):
            sign, left, right = part.sign, bounds.of(part.left), part.right
        elif isinstance(part, Question) and part.comparisons:
            sign, left, right = part.comparisons[0], bounds.of_faces(part.pool), part.inputs[0]
        elif isinstance(part, Pool) and part.success and part.success.comparison in COMPARISONS:
            sign, left, right = part.success.comparison, bounds.of_faces(part), Number(part.success.target)
        else:
            continue
        (low, high), (least, most) = left, bounds.of(right)
        if sign in ("=", "!="):
            verdicts = {sign == "!="} if high < least or low > most else {True, False}
        else:
            verdicts = {COMPARISONS[sign](low, most), COMPARISONS[sign](high, least)}
        is_whole = part is result_of(term)
        if len(verdicts) == 1 and low < high and (is_whole or not adjustable):
            shown = f"{sign} {least}" if least == most else sign
            what = f"The comparison “{shown}”, of something from {low} to {high},"
            is_sum = isinstance(part, Operation) and isinstance(part.left, Operation)
            yield _always(what, verdicts.pop(), may_count=not is_sum)


def _chains(term: Term) -> Iterator[str]:
    for part in walk(term):
        if isinstance(part, Question) and (part.comparisons or part.word == "widest"):
            for pool in dice_of(part.pool):
                if isinstance(pool, Pool) and pool.explosion and not (pool.separate or pool.compounds):
                    yield (
                        f"Each die of {pool.notation} is counted as the sum of all its throws. "
                        f"Explode with !! to say so, or with x={pool.explosion.target} to count each throw."
                    )
