from fractions import Fraction

import pytest

from companion.core import markup
from companion.core.commands import Field, Option, keywords
from companion.core.errors import Refusal
from companion.core.numbers import jsonable, percent

FIELDS = (
    Field("who", "Player", "choice", {"Ann Lee": "Ann", "Bo": "Bo"}, keyed=True),
    Field("legions", "Legions", "number", low=1, high=9, default=1, keyed=True),
    Field("rich", "Rich", "flag", keyed=True),
)


def test_a_filled_option_parses_back():
    words = Option("Move", ("move",), FIELDS).fill({"who": "ann lee", "legions": "3", "rich": "yes"})
    assert words == ("move", "who=Ann Lee", "legions=3", "rich=yes")
    assert keywords(words[1:], FIELDS) == {"who": "Ann Lee", "legions": 3, "rich": True}


def test_an_unquoted_name_may_span_words():
    assert keywords(["WHO=Ann", "Lee"], FIELDS) == {"who": "Ann Lee", "legions": 1, "rich": False}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "Player is needed"),
        (["who=Ann Le"], "Did you mean Ann Lee"),
        (["who=Bo", "legions=10"], "at most 9, not 10"),
        (["who=Bo", "legions=1.000"], "not a whole number"),
        (["who=Bo", "who=Bo"], "given twice"),
        (["who=Bo", "rich=maybe"], "not yes or no"),
        (["Bo"], "name=value"),
    ],
)
def test_bad_arguments_name_their_cause(words, message):
    with pytest.raises(Refusal, match=message):
        keywords(words, FIELDS)


def test_a_percentage_never_rounds_to_certainty():
    chances = (Fraction(0), Fraction(1, 10**6), Fraction(5, 18), 1 - Fraction(1, 10**6), Fraction(1))
    assert [percent(chance) for chance in chances] == ["0%", "<0.1%", "27.8%", ">99.9%", "100%"]


def test_json_keeps_fractions_exact():
    assert jsonable({1: (Fraction(4, 2), Fraction(5, 18))}) == {"1": [2, "5/18"]}


def test_a_short_decimal_is_written_as_one_for_people():
    assert jsonable([Fraction(512, 25), Fraction(5, 18)], decimals=True) == ["20.48", "5/18"]


def test_text_stays_text():
    assert markup.markdown("# <b>*a*|[x](y)\nz") == r"\# \<b\>\*a\*\|\[x\](y) z"
    assert markup.markdown("1. first") == r"1\. first"
    assert "[url" not in markup.bbcode("[url=x]")
    assert [markup.spreadsheet(cell) for cell in ("=1+1", " @x", "-5", "ok")] == ["'=1+1", "' @x", "-5", "ok"]
