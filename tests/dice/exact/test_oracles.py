"""Generated expressions against two independent answers: icepool, and every way that the roller can go."""

import operator
from fractions import Fraction
from typing import NamedTuple

import icepool
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion import dice
from companion.analysis.enumeration import outcomes
from companion.dice import handfuls, rolling
from companion.dice.exact.budget import Budget
from companion.dice.notation.binding import bind

DEPTH = 2
TESTS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt, "=": operator.eq}
SUMS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "max": max, "min": min}
DICE = {"d2": [1, 2], "d3": [1, 2, 3], "dF": [-1, 0, 1], "d{-2,4,4}": [-2, 4, 4], "d{3,9,12}": [3, 9, 12]}
LARGER = {"d6": range(1, 7), "d10": range(1, 11), "d{0,0,1,5}": [0, 0, 1, 5]}


class Case(NamedTuple):
    text: str
    die: icepool.Die

    def __repr__(self):
        return self.text


@st.composite
def pools(draw, kinds, most):
    name, count = draw(st.sampled_from(sorted(kinds))), draw(st.integers(1, most))
    faces = sorted(set(kinds[name]))
    text, die = f"{count}{name}", icepool.Die(list(kinds[name]))
    if len(faces) > 2 and (reroll := draw(st.sampled_from(["", "", "r", "ro"]))):
        face = draw(st.sampled_from(faces[:-1]))
        text, die = f"{text}{reroll}={face}", die.reroll([face], depth=1 if reroll == "ro" else "inf")
    if draw(st.booleans()):
        text, die = f"{text}!!", die.explode([faces[-1]], depth=DEPTH)
    ranks = list(range(count))
    for word in draw(st.lists(st.sampled_from(["kh", "kl", "dh", "dl"]), max_size=2)):
        amount = draw(st.integers(0, len(ranks)))
        rest = len(ranks) - amount
        text += f"{word}{amount}"
        ranks = {"kh": ranks[rest:], "kl": ranks[:amount], "dh": ranks[:rest], "dl": ranks[amount:]}[word]
    kept = die.pool(count)[[int(rank in ranks) for rank in range(count)]]
    if draw(st.booleans()):
        return Case(text.replace("!!", "!"), kept.sum())
    sign, target = draw(st.sampled_from(sorted(TESTS))), draw(st.sampled_from(faces))
    hits = kept.keep_outcomes([value for value in die.outcomes() if TESTS[sign](value, target)])
    return Case(f"{text}cs{sign}{target}", hits.size())


@st.composite
def joined(draw, parts):
    sign, left, right = draw(st.sampled_from([*SUMS, *TESTS, "/"])), draw(parts), draw(parts)
    if sign == "/" and 0 in right.die.outcomes():
        return Case(f"-({left.text})", -left.die)
    work = (SUMS | TESTS | {"/": operator.floordiv})[sign]
    text = f"{sign}({left.text},{right.text})" if sign.isalpha() else f"({left.text}){sign}({right.text})"
    return Case(text, icepool.map(lambda one, other: int(work(one, other)), left.die, right.die))


NUMBERS = st.integers(-4, 9).map(lambda number: Case(str(number), icepool.Die([number])))
SMALL = pools(DICE | LARGER, 2) | NUMBERS


@settings(max_examples=300)
@given(pools(DICE | LARGER, 6) | joined(SMALL) | joined(joined(pools(DICE, 1) | NUMBERS)))
def test_odds_agree_with_icepool(case):
    expected = {total: Fraction(ways, case.die.denominator()) for total, ways in case.die.items() if ways}
    odds = dice.odds(case.text, depth=DEPTH)
    assert dict(odds) == expected
    assert list(odds) == sorted(expected)
    shape = Budget().shape(bind(case.text, depth=DEPTH))
    assert shape.low <= min(odds) <= max(odds) <= shape.high
    assert len(odds) <= shape.length


def brute_force(text, depth):
    term = bind(text, depth=depth)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(handfuls, "PATIENCE", 1)
        return outcomes(lambda chance: rolling.roll_term(term, text, chance, "test").total)


@settings(max_examples=120)
@given(pools(DICE, 3) | joined(pools(DICE, 1) | NUMBERS))
def test_odds_agree_with_every_way_that_the_roller_can_go(case):
    assert dict(dice.odds(case.text, depth=1)) == brute_force(case.text, 1)


@pytest.mark.parametrize(
    "text", ["3d4!cs>=3", "2d4e>2cs<2", "3d4min2max3kh2", "2d3ro3!", "2d4r1min3!", "2d3r3!"]
)
def test_rarer_combinations_agree_with_the_roller(text):
    assert dict(dice.odds(text, depth=2)) == brute_force(text, 2)


def test_large_pools_agree_with_icepool():
    for text, die in [
        ("30d20kh11", icepool.d20.highest(30, 11)),
        ("20d6!", 20 @ icepool.d6.explode(depth=9)),
    ]:
        assert dict(dice.odds(text)) == dict(zip(die.outcomes(), die.probabilities(), strict=True))
