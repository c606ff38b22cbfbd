"""Generated programs against brute force in plain Python, and against every way that the roller can go."""

import operator
from collections import Counter
from fractions import Fraction
from itertools import combinations, product
from math import prod
from typing import Any, NamedTuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion import dice
from companion.analysis.enumeration import outcomes
from companion.dice import handfuls, rolling
from companion.dice.notation.binding import bind

TESTS = {">=": operator.ge, "<": operator.lt, "=": operator.eq, "!=": operator.ne}
SIGNS = {"+": operator.add, "-": operator.sub, "*": operator.mul} | TESTS
SIGNS |= {"and": lambda one, other: one and other, "or": lambda one, other: one or other}


def throws(count, *faces):
    return [list(throw) for throw in product(faces, repeat=count)]


#: Each pool, with all its equally likely throws.
POOLS = {
    "d3": throws(1, 1, 2, 3),
    "3d2": throws(3, 1, 2),
    "2d3": throws(2, 1, 2, 3),
    "2d{-1,2,2}": throws(2, -1, 2, 2),
    "0d6": [[]],
    "3d2kh2": [sorted(throw)[1:] for throw in throws(3, 1, 2)],
    "(d2)d2": throws(1, 1, 2) * 2 + throws(2, 1, 2),
    "2d3u": [list(hand) for hand in combinations([1, 2, 3], 2)],
    "draw(2, {1: 2, 3: 1, 4: 1})": [list(hand) for hand in combinations([1, 1, 3, 4], 2)],
    "repeat(2, d2+1)": throws(2, 2, 3),
    "d2xo2": [[1], [1], [2, 1], [2, 2]],
}


class Case(NamedTuple):
    text: str
    #: The value, given each named throw.
    value: Any

    def __repr__(self):
        return self.text


@st.composite
def views(draw, depth):
    shape = draw(st.sampled_from(["name", "name", "mixed", "choice"] if depth else ["name"]))
    if shape == "name":
        name = draw(st.sampled_from("ab"))
        return Case(name, lambda seen: seen[name])
    one, other = draw(views(depth - 1)), draw(views(depth - 1))
    if shape == "choice":
        test = draw(numbers(depth - 1))
        text = f"({one} if {test} else {other})"
        return Case(text, lambda seen: (one if test.value(seen) else other).value(seen))
    keep, part = draw(
        st.sampled_from([("", (None,)), ("kh2", (-2, None)), ("kl1", (1,)), ("dl1dh1", (1, -1))])
    )
    return Case(
        f"{{{one}, {other}}}{keep}", lambda seen: sorted(one.value(seen) + other.value(seen))[slice(*part)]
    )


@st.composite
def numbers(draw, depth):
    shapes = ["count", "ranks", "widest", "sum", "sign", "sign", "choice"]
    shape = draw(st.sampled_from(shapes if depth else ["leaf"]))
    if shape == "leaf":
        leaf = draw(st.sampled_from([0, 1, 2, 3, "a", "b", "c"]))
        return Case(str(leaf), lambda seen: sum(seen[leaf]) if leaf in seen else leaf)
    pool, one = draw(views(depth - 1)), draw(numbers(depth - 1))
    if shape == "count":
        sign = draw(st.sampled_from(sorted(TESTS)))
        text = f"count({pool} {sign} {one})"
        return Case(text, lambda seen: sum(TESTS[sign](face, one.value(seen)) for face in pool.value(seen)))
    if shape == "ranks":
        word = draw(st.sampled_from(["highest", "lowest", "ranked"]))

        def value(seen):
            faces, amount = sorted(pool.value(seen), reverse=word != "lowest"), one.value(seen) % 3 + 1
            return sum(faces[amount - 1 if word == "ranked" else 0 : amount])

        return Case(f"{word}({pool}, {one} % 3 + 1)", value)
    if shape == "widest":
        return Case(f"widest({pool})", lambda seen: max(Counter(pool.value(seen)).values(), default=0))
    if shape == "sum":
        return Case(f"sum({pool})", lambda seen: sum(pool.value(seen)))
    other = draw(numbers(depth - 1))
    if shape == "choice":
        text = f"({one} if not {pool} else {other})"
        return Case(text, lambda seen: (other if sum(pool.value(seen)) else one).value(seen))
    sign = draw(st.sampled_from(sorted(SIGNS)))
    return Case(f"({one} {sign} {other})", lambda seen: int(SIGNS[sign](one.value(seen), other.value(seen))))


def by_the_roller(text, depth=1, dialect=""):
    term = bind(text, depth=depth, dialect=dialect)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(handfuls, "PATIENCE", 1)
        return outcomes(lambda chance: rolling.roll_term(term, text, chance, "test").total)


NAMES = st.sampled_from(sorted(POOLS))


@settings(max_examples=120)
@given(NAMES, NAMES, numbers(3), numbers(2))
def test_programs_agree_with_brute_force_and_with_the_roller(first, second, one, other):
    text = f"let a = {first}; let b = {second}; let c = d2+0; {one}, {other}"
    spaces = POOLS[first], POOLS[second], [[1], [2]]
    seen = [dict(zip("abc", throw, strict=True)) for throw in product(*spaces)]
    counts = Counter((one.value(throw), other.value(throw)) for throw in seen)
    expected = {result: Fraction(count, prod(map(len, spaces))) for result, count in sorted(counts.items())}
    assert list(dice.odds(text).items()) == list(expected.items())
    assert by_the_roller(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        'let p = {2d{"a", "a b", ""}, draw(2, {"a": 2, "b": 3})}; count(p, "a") - count(p, "b"), widest(p)',
        '2d{"a", "a b", ""}',
        "let p = 3d3; let q = (count(p = 1))d2; highest({p, q}, 2), count(q = lowest(p))",
        "let x = d3; highest(repeat(3, x + d2), 2)",
        "let x = d3; repeat(d2, x)",
        "let p = 2d3; let q = {p, d2+1}; count(q >= d3), count(q >= d3), q",
        "let n = d3-1; 6/n if n else (n)d4",
        "let p = 3d3; let hits = count(p >= 3); ranked(p, hits) if hits else lowest(p, hits), highest(p)",
        "let p = 2d3; let n = d3-1; 7 if n = 0 else abs(highest(p, n-1) - 2*count(p > 2/n))",
        "let p = d3; let n = d3-1; n and count({p, (n-1)d3} > 1), not n or {p, (n-1)d2}kh1",
        "let p = 2d2; let n = d2+0; let q = (highest(p, n))d2; highest(q) if n = 1 else 0, count(q)",
        "let p = 3d2 if d2 = 1 else 2d3cs>1; highest(p), p",
        "(d3-1)d3cs>=2f1 + (d2)d2! + d(d3)",
        "(d3)d3kh(d2)cs>=(d2+1)",
        'let r = "a" if d3 > 1 else 7; r, r = "a"',
        "2d3x=3kh2 + 2d2!pkl1",
        "3d3cs>=3f1kh2",
        "(d2-1 and d3) + (d2-1 or d4) + (not d2-1)",
        "floor(d4*1.5) + ceil(d3/2) + round(d4/4) + abs(d3-2)**2 + -d3%2",
    ],
)
def test_rarer_programs_agree_with_the_roller(text):
    assert dict(dice.odds(text, depth=1)) == by_the_roller(text)


@pytest.mark.parametrize(
    ("dialect", "text"),
    [
        *(
            ("roll20", text)
            for text in ("2d3!>2k2", "2d3!p>2d1>2f1", "{2d3+1d4}k2", "{d3/2, d2}kh1", "{2d3!}>2f1")
        ),
        *(("foundry", text) for text in ("2d3r1x", "2d3rr1xkh2cs>1df", "3d3sf<2", "2d2rr1x2kh", "3d4oddkh2")),
    ],
)
def test_dialects_agree_with_the_roller(dialect, text):
    assert dict(dice.odds(text, depth=2, dialect=dialect)) == by_the_roller(text, 2, dialect)


def test_large_pools_are_not_gone_through_throw_by_throw():
    doubled = dice.odds("let pool = 30d10; count(pool >= 7) + count(pool = 10)")
    assert doubled == dice.odds("30d{0,0,0,0,0,0,1,1,1,2}")
    assert dice.odds("let pool = 40d10; count(pool = highest(pool))")[40] == Fraction(10, 10**40)
    assert dice.odds("widest(30d10)")[30] == Fraction(10, 10**30)
    assert dice.odds("let pool = 100d100; pool - pool, pool > 0") == {(0, 1): 1}
