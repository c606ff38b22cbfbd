"""Other rollers' habits: what is accepted, what gets a warning, and how each dialect reads it."""

import re
from fractions import Fraction

import pytest

from companion import dice
from companion.core.errors import Refusal
from companion.dice.mechanics import Preset


def mean(text, dialect=""):
    """Explosions go deep enough that what is left out is far below the margin."""
    return pytest.approx(float(dice.odds(text, depth=40, dialect=dialect).mean), abs=1e-9)


@pytest.mark.parametrize(
    ("text", "expected"),
    {
        "{1d4,1d6}kh1": "47/12",
        "(1d4,1d6)kh1": "47/12",
        "2d6[fire]+1": "8",
        "2d6 # fire": "7",
        "/roll [[2d6]]": "7",
        "4d6d1": "15869/1296",
        "floor(1d6/2)": "3/2",
        "ceil(1d6/2)": "2",
        "round(1d6/4)": "1",
        "abs(1d6-4)": "3/2",
        "1d6%2": "1/2",
        "3d6>=5f1": "1/2",
        "3d6cs>=5df=1": "1/2",
        "1d6!p": "4",
        "1d6xo6": "49/12",
        "4d6mi2": "44/3",
        "4d6s": "14",
        "2d6u": "7",
    }.items(),
)
def test_what_has_one_plain_meaning_is_accepted(text, expected):
    assert mean(text) == float(Fraction(expected))
    assert dice.odds(text).warnings == []


def test_unique_dice_differ():
    assert dice.odds("2d6u").totals == list(range(3, 12))


@pytest.mark.parametrize(
    ("text", "dialect", "theirs", "ours"),
    [
        ("3d6!>4", "roll20", "3d6e>=4", "(3d6!)>4"),
        ("3d10>=8", "roll20", "count(3d10>=8)", "(3d10)>=8"),
        ("1d20cs>18", "roll20", "1d20", "count(1d20>18)"),
        ("3d6!kh2", "roll20", "3d6x=6kh2", "3d6!!kh2"),
        ("3d6x6", "foundry", "3d6x=6", "3d6*6"),
        ("1d8r1", "foundry", "1d8ro1", "1d8rr1"),
        ("d66", "foundry", "d(66)", "d6*10+d6"),
    ],
)
def test_a_warning_gives_the_way_to_write_each_meaning(text, dialect, theirs, ours):
    (warning,) = dice.odds(text).warnings
    assert f"Write {theirs} " in warning
    assert f"or {ours} " in warning
    assert dice.roll(text).warnings == [warning]
    assert dice.odds(text, dialect=dialect) == dice.odds(theirs) != dice.odds(ours) == dice.odds(text)
    assert (
        dice.odds(theirs).warnings
        == dice.odds(ours).warnings
        == dice.odds(text, dialect=dialect).warnings
        == []
    )


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("2d6ro<2", "ro<=2 to include 2, or ro<=1"),
        ("6x4d6kh3", "repeat(6, 4d6kh3)"),
        ("1d20+5>15", ">=15 to count a tie"),
        ("1d6/2", "keep the fraction"),
        ("{2d6,d8}kh1", "to keep totals"),
        ("(d6+2>d10)+(d6+2>d10)", "thrown afresh"),
        ('"a" if 2d6>=10 else "b" if 2d6>=7 else "c"', "thrown afresh"),
        ("2d6>=13", "always false"),
        ("2*d6=7", "always false"),
        ('let pool = 9d10; "hit" if pool >= 8 else "miss"', "always true"),
        ("count(5d6>=7)", "always false"),
        ("count(5d10!>=8)", "x=10 to count each throw"),
    ],
)
def test_other_doubts(text, said):
    (warning,) = dice.odds(text).warnings
    assert said in warning


@pytest.mark.parametrize(
    "text", ["2d6>=7", "d20+5>=15", "10d6cs>=5", "4d6kh3", "3d6!", "3d6x10", "1d20+5>2d10"]
)
def test_everyday_dice_get_no_warning(text):
    assert dice.odds(text).warnings == []


@pytest.mark.parametrize(
    ("dialect", "text", "expected"),
    [
        ("roll20", "3d6!>4", "21"),
        ("roll20", "7d10>=8", "21/10"),
        ("roll20", "2d6ro<2", "25/3"),
        ("roll20", "1d20cs>18cf<3", "21/2"),
        ("roll20", "10d6<4f>5", "10/3"),
        ("roll20", "{3d20+5}>21", "3/4"),
        ("roll20", "{1d4+1d6}k1", "47/12"),
        ("roll20", "{2d6,1d4+0}d1", "1013/144"),
        ("roll20", "1d6/2", "7/4"),
        ("roll20", "(5/2)d6", "21/2"),
        ("roll20", "(1d2-3)%2", "-1/2"),
        ("roll20", "1d20+5 for initiative", "31/2"),
        ("foundry", "3d6x6", "63/5"),
        ("foundry", "1d8r1", "79/16"),
        ("foundry", "1d8rr<3", "11/2"),
        ("foundry", "6d6cs>3df", "0"),
        ("foundry", "6d6cf<3", "2"),
        ("foundry", "1d6sf<3", "5/2"),
        ("foundry", "3d6ms>10", "1/2"),
        ("foundry", "4d6even+4dc", "4"),
    ],
)
def test_a_dialect_reads_as_its_program_does(dialect, text, expected):
    assert mean(text, dialect) == float(Fraction(expected))


@pytest.mark.parametrize(
    ("dialect", "text", "cause"),
    [
        ("", "d20cf<3", "choose a dialect"),
        ("foundry", "4d6kh3r1", "one after another"),
        ("foundry", "7d10>=8", "Write cs"),
        ("roll20", "d20+@{STR}", "plain name"),
        ("avrae", "d6", "no dialect"),
        ("", "highest(d6, d8)", "one pool of several dice"),
        ("", "count(3d6+1 > 4)", "given a total"),
        ("", '"hit" + 1', "not a number"),
        ("", '2d{"a", "b"} > 1', "cannot be added"),
        ("", 'count(2d{"hit", ""}, "hti")', "They show hit"),
        ("", 'draw(3, {"a": 2})', "the most is 2"),
        ("", "let a = d6; let a = d8; a", "already in use"),
        ("", "let a = d6", "semicolon"),
        ("", "1 if d6 > 3", "needs its “else”"),
        ("", "d6*1,000", "without the comma"),
        ("", "d6*1.5", "how to round"),
    ],
)
def test_what_is_unclear_or_unsupported_is_refused(dialect, text, cause):
    for use in (dice.odds, dice.roll):
        with pytest.raises(Refusal, match=cause):
            use(text, dialect=dialect)


@pytest.mark.parametrize("text", ["7d10>=8", "10d6>4", "5d10!>=8", "6d6<3", "8d6=6", "9d10kh5>=7"])
def test_a_total_that_nobody_means_is_refused_with_both_spellings(text):
    pool, test = re.fullmatch(r"(.+?)([<>=]+\d+)", text).groups()
    for use in (dice.odds, dice.roll):
        with pytest.raises(Refusal, match=re.escape(f"count({text}) to count dice, or ({pool}){test} ")):
            use(text)
    assert max(dice.odds(f"({pool}){test}").values()) >= Fraction(99, 100)


def test_a_total_that_may_be_meant_is_answered():
    assert dice.odds("2d6>=4")[1] == Fraction(11, 12)
    assert dice.odds("Nd10>=8", N=7)[0] == dice.odds("7d10>=T", T=8)[0] == Fraction(1, 10**7)


def test_stored_dice_still_open():
    assert Preset(name="Pool", expression="7d10>=8").expression == "7d10>=8"
    assert "(7d10>=8)" in dice.read_tables("d2\n1-2 [[7d10>=8]]")[0].roll().text


@pytest.mark.parametrize(
    ("text", "each", "in_turn"), [("3d8kh2dl1", "3d8kh2", "3d8kh1"), ("5d6kh4kl3", "5d6dl1dh2", "5d6dl1dh1")]
)
def test_keeping_twice_is_reported(text, each, in_turn):
    (warning,) = dice.odds(text).warnings
    assert f"Write {each} to apply each to all the dice, or {in_turn} " in warning
    assert dice.odds(text) == dice.odds(in_turn)
    assert dice.odds("5d6dh1dl1").warnings == []


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("5d10>=7!>=10", "5d10e>=10cs>=7"),
        ("6d6>4!", "6d6!cs>4"),
        ("d20+5 DC 15", "Write >=15 for a total"),
        ("1d20+5 t6", "Write >=6 for a total, or cs>=6"),
        ("d20 vs 15", "Write >=15"),
        ("2d20+5kh1", "straight after them"),
    ],
)
def test_another_rollers_spelling_gets_a_hint(text, hint):
    with pytest.raises(Refusal, match=re.escape(hint)):
        dice.odds(text)
