"""Ranges, dice and weights, in each of the forms that hold them."""

import pytest

from companion.core.errors import TableError
from tests.dice.helpers import lines, odds, one


def as_paste(die, keys):
    return "\n".join([die, *(f"{key} Result {chr(65 + at)}" for at, key in enumerate(keys))]), ""


def as_csv(die, keys):
    return "\n".join([f"{die or 'roll'},result", *(f'"{key}",Thing' for key in keys)]), "table.csv"


def as_tabs(die, keys):
    return "\n".join([f"{die or 'Roll'}\tResult", *(f"{key}\tThing" for key in keys)]), ""


def as_markdown(die, keys):
    return "\n".join([f"| {die or 'Roll'} | Result |", "|-|-|", *(f"| {key} | Thing |" for key in keys)]), ""


FORMS = pytest.mark.parametrize("form", [as_paste, as_csv, as_tabs, as_markdown])


@FORMS
@pytest.mark.parametrize(
    ("die", "keys", "expected"),
    [
        ("d100", "01-95|96-00", "19/20 1/20"),
        ("d%", "01–99|00", "99/100 1/100"),
        ("d100", "00-09|10-99", "1/10 9/10"),
        ("d1000", "001-990|991-000", "99/100 1/100"),
        ("d1000", "1-990|991-1,000", "99/100 1/100"),
        ("d10", "1-8|9-0", "4/5 1/5"),
        ("d6", "01–02|03—06", "1/3 2/3"),
        ("d6", "1 to 2|3 - 5|6", "1/3 1/2 1/6"),
        ("d6", "4-6|2-3|1", "1/2 1/3 1/6"),
        ("d6", "1,3,5|2, 4, 6", "1/2 1/2"),
        ("d20", "1-12|13,14|15 or 16|17+", "3/5 1/10 1/10 1/5"),
        ("4dF", "-4 - -1|0|1-4", "31/81 19/81 31/81"),
        ("4dF", "−4–−1|0|+1 to +4", "31/81 19/81 31/81"),
        ("d66", "11-26|31-66", "1/3 2/3"),
        ("d88", "11-28|31-88", "1/4 3/4"),
        ("d66", "1-33|34-66", "1/2 1/2"),
        ("2d6+1", "6-|7-9|10+", "5/18 4/9 5/18"),
        ("2d6 + 1", "≤6|7–9|≥10", "5/18 4/9 5/18"),
        ("2d6", "6 or less|7|8 or more", "5/12 1/6 5/12"),
        ("2d6", "<7|7|>7", "5/12 1/6 5/12"),
        ("2d20kh1", "1-10|11-20", "1/4 3/4"),
        ("", "1-4|5-12", "1/3 2/3"),
        ("", "01-95|96-00", "19/20 1/20"),
        ("", "00-49|50-99", "1/2 1/2"),
        ("", "11-26|31-66", "1/3 2/3"),
        ("", "1-22|23-66", "1/3 2/3"),
        ("", "1|2|3", "1/3 1/3 1/3"),
    ],
)
def test_ranges_as_people_write_them(form, die, keys, expected):
    table = one(*form(die, keys.split("|")))
    assert odds(table) == expected.split()
    assert table.warnings() == []


@FORMS
def test_a_die_that_is_less_than_obvious_is_inferred_with_a_warning(form):
    table = one(*form("", ["2-6", "7", "8-12"]))
    assert (table.die, odds(table)) == ("2d6", ["5/12", "1/6", "5/12"])
    assert "read as 2d6" in table.warnings()[0]


@FORMS
@pytest.mark.parametrize(
    ("die", "keys", "cause"),
    [
        ("", "6-|7-9|10+", "a die that is not named"),
        ("", "5-9|10-17", "fits no usual die"),
        ("d6", "1-3|6-4", "runs backwards"),
        ("d6", "4-Jan|6-May", "into dates: “4-Jan” was probably 1-4, “6-May” was probably 5-6"),
        ("d6", "Jan-04|May-06", "probably 1-4, .* probably 5-6"),
        ("d6", "1/4/2025|5/6/2025", "probably 1-4, .* probably 5-6"),
        ("d20", "2025-01-10|2020-11-01", "probably 1-10, .* probably 11-20"),
        ("d100", "Jan-50|51-00", "probably 1-50"),
    ],
)
def test_an_unclear_table_is_refused_with_its_cause(form, die, keys, cause):
    with pytest.raises(TableError, match=cause):
        one(*form(die, keys.split("|")))


def test_the_die_can_be_supplied():
    assert odds(one(lines("6- Miss / 7-9 Mixed / 10+ Hit"), die="2d6+1")) == ["5/18", "4/9", "5/18"]


def test_overlaps_and_gaps_are_named_and_the_first_match_wins():
    table = one(lines("d10 / 1-3 Gem / 1-8 Coin"))
    assert table.warnings() == [
        "Overlap at 1–3: rows 1 (Gem) and 2 (Coin) match; the first wins.",
        "Gap at 9–10: no row matches.",
    ]
    assert odds(table) == ["3/10", "1/2"]
    assert odds(table, all_matches=True) == ["3/10", "4/5"]


def test_unreachable_rows_are_named():
    warnings = one(lines("d6 / 1-6 All / 2-3 Hidden / 7 Beyond")).warnings()
    assert "Row 2 (Hidden) is unreachable: earlier rows take all of 2–3." in warnings
    assert "Row 3 (Beyond) is unreachable: d6 cannot roll 7." in warnings
    assert one(lines("d6 / 1-4 Low / 5-8 High")).warnings() == [
        "Row 2 (High) covers 5–8, but d6 rolls only 1–6."
    ]


def test_a_modifier_shifts_the_roll_and_stops_at_the_ends():
    table = one(lines("d6 / 1-2 Low / 3-4 Middle / 5-6 High"))
    assert odds(table, modifier=2) == ["0", "1/3", "2/3"]
    assert odds(table, modifier=-1) == ["1/2", "1/3", "1/6"]
    assert table.roll(modifier=10).text == "High"


def test_a_parameter_in_the_die_counts_as_zero_until_given():
    table = one(lines("2d6+CHA,Reaction / 6-,Hostile / 7-9,Wary / 10+,Warm"))
    assert odds(table) == ["5/12", "5/12", "1/6"]
    assert odds(table, cha=1) == ["5/18", "4/9", "5/18"]
    assert "CHA in 2d6+CHA counts as 0" in table.warnings()[0]


@pytest.mark.parametrize(
    "text",
    [
        "weight,result / 3,Rain / 1,Snow",
        "Result,Weight / Rain,0.75 / Snow,0.25",
        "Result;Chance / Rain;0,75 / Snow;0,25",
        "Weather,Odds / Rain,3/4 / Snow,1/4",
        "Rain,75% / Snow,25%",
        "75% Rain / 25% Snow",
        "#,Result,Weight / 1,Rain,3 / 2,Snow,1",
        "weight,result / 3.00E+00,Rain / １,Snow",
        "note,result,weight / wet,Rain,3 / cold,Snow,1",
        "weight,result / 49.5,Rain / 16.5,Snow",
        "min,max,result / 1,3,Rain / 4,4,Snow",
    ],
)
def test_weights(text):
    table = one(lines(text), "weather.csv" if "," in text else "")
    assert (table.labels, odds(table), table.warnings()) == (["Rain", "Snow"], ["3/4", "1/4"], [])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("3,Rain / 1,Snow / 6,Sun", "could be weights or rolls"),
        ("Rain,3 / Snow,1", "could be weights or rolls"),
        ("weight,result / 3,Rain / -1,Snow", "row 3: a weight cannot be negative"),
        ("weight,result / 3,Rain / lots,Snow", "row 3: the weight 'lots' is not a number"),
        ("weight,result / 3,Rain / ,Snow", "row 3: “Snow” has no weight"),
        ("weight,result / 0,Rain / 0,Snow", "every weight is zero"),
        ("weight;result / 1,500;Rain / 2;Snow", "thousands or a decimal"),
        ("weight,result / 1,Rain / 999999,Snow", "round them"),
    ],
)
def test_unclear_weights_are_refused(text, cause):
    with pytest.raises(TableError, match=cause):
        one(lines(text), "weather.csv")


def test_odd_weights_get_warnings():
    assert "its weight is zero" in one(lines("weight,result / 1,Rain / 0,Snow")).warnings()[0]
