import pytest

from companion import dice
from companion.core.errors import TableError
from tests.dice.helpers import lines, odds, one, rows


@pytest.mark.parametrize(
    "text",
    [
        "d6 / 01–02 / Rain / 03–06 / Snow",
        "d6 /  / 01–02 /  / Rain /  / 03–06 /  / Snow",
        "d6 Weather / 1-2. Rain / 3-6. Snow",
        "Weather (d6) / 1-2: Rain / 3-6: Snow",
        "Roll 1d6: / (1-2) Rain / (3-6) Snow",
        "Weather / d6 Result / 1–2 – Rain / 3–6 – Snow",
        "- 1-2 Rain / - 3-6 Snow",
        "1\u00a0–\u00a02\u00a0Rain / 3\u00a0–\u00a06\u00a0Snow",
        "d6\tWeather / 1-2\tRain / 3-6\tSnow",
        "1-2|Rain / 3-6|Snow",
        "1-2, Rain / 3-6, Snow",
        "1 - Rain / 2-3 - Snow",
        "Roll 1d6 / On a 2-, Rain / On a 3+, Snow",
        "1) Rain / 2,3) Snow",
    ],
)
def test_the_shapes_of_a_paste(text):
    table = one(lines(text))
    assert (rows(table), table.warnings()) == ({"Rain": "1/3", "Snow": "2/3"}, [])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("d2 / 1 A purse of / 30 coins / 2 A boot", ["A purse of 30 coins", "A boot"]),
        ("d2 / 1 A boot / 2 A purse of / 30 coins", ["A boot", "A purse of 30 coins"]),
        ("d2 / 1 a boot / 2 a purse of / 30 coins", ["a boot", "a purse of 30 coins"]),
        ("1 A boot / 2 A purse of / 30 coins", ["A boot", "A purse of 30 coins"]),
        ("d2 / 1 A purse of / 2 coins / 2 A boot", ["A purse of 2 coins", "A boot"]),
        ("d2 / 1 A boot / 2 A purse of / 3 coins", ["A boot", "A purse of 3 coins"]),
        ("d6 / 1-3 It rains for / 2-3 days / 4-6 Sun", ["It rains for 2-3 days", "Sun"]),
        ("d2 / 1 A camp of / 2d6 bandits / 2 A boot", ["A camp of 2d6 bandits", "A boot"]),
        ("d2 / 1 / 30 coins / 2 / 2d6 bandits", ["30 coins", "2d6 bandits"]),
        ("d2 / 1 / 2 coins / 2 / 3 rats", ["2 coins", "3 rats"]),
        ("d2 / 1 A half- / buried boot / 2 A hat", ["A half-buried boot", "A hat"]),
        ("d2\tLoot / 1\tA purse of / 30 coins / 2\tA boot", ["A purse of 30 coins", "A boot"]),
        ("d2\tLoot / 1\tA boot / 2\tA purse of / 30 coins", ["A boot", "A purse of 30 coins"]),
        ("1 - 3 goblins / 2 - A troll / 3 - An ogre", ["3 goblins", "A troll", "An ogre"]),
        ("1- Owl / 2- Hare", ["Owl", "Hare"]),
        ("1.Owl / 2.Hare", ["Owl", "Hare"]),
        ("d4 Beast / 1 Owl 3 Fox / 2 Hare 4 Elk", ["Owl", "Hare", "Fox", "Elk"]),
        ("d4 Beast / 1 Owl / 2 Hare / d4 Beast / 3 Fox / 4 Elk", ["Owl", "Hare", "Fox", "Elk"]),
        ("100 Beasts / 1 Owl / 2 Hare", ["Owl", "Hare"]),
    ],
)
def test_a_wrapped_line_is_not_a_row(text, expected):
    table = one(lines(text))
    assert table.labels == expected
    assert len(set(odds(table))) == 1
    assert not any("Gap" in warning or "Overlap" in warning for warning in table.warnings())


@pytest.mark.parametrize("coins", [2, 30])
def test_a_wrapped_line_may_start_with_a_number(coins):
    table = one(lines(f"d2 / 1 A purse of / {coins} coins / 2 A boot"))
    assert (table.labels, table.warnings()) == ([f"A purse of {coins} coins", "A boot"], [])


def test_a_page_number_between_rows_is_reported():
    assert "Line 3 (“137”)" in one(lines("d2 / 1 A purse / 137 / 2 A boot")).warnings()[0]


def test_a_repeated_or_missing_number_is_a_fault_and_not_a_wrap():
    assert "Overlap at 2" in one(lines("d3 / 1 Owl / 2 Hare / 2 Fox / 3 Elk")).warnings()[0]
    assert "Gap at 3" in one(lines("d4 / 1 Owl / 2 Hare / 4 Elk")).warnings()[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Owl / Hare / Fox", ["Owl", "Hare", "Fox"]),
        ("Beasts: / Owl / Hare", ["Owl", "Hare"]),
        ("# Beasts / Owl / Hare", ["Owl", "Hare"]),
        ("d3 Beasts / Owl / Hare / Fox", ["Owl", "Hare", "Fox"]),
        ("Beasts / • Owl that / hoots / • Hare", ["Owl that hoots", "Hare"]),
        ("1. Owl / 1. Hare / 1. Fox", ["Owl", "Hare", "Fox"]),
        ("30 coins / A boot / 2 potions", ["30 coins", "A boot", "2 potions"]),
        ("1d4 wolves / A bear / 2d6 rats", ["1d4 wolves", "A bear", "2d6 rats"]),
        ("Owl, barn / Hare, brown / Fox", ["Owl, barn", "Hare, brown", "Fox"]),
    ],
)
def test_plain_lists(text, expected):
    assert rows(one(lines(text))) == dict.fromkeys(expected, f"1/{len(expected)}")


def test_a_list_that_does_not_fit_its_die_is_refused():
    with pytest.raises(TableError, match="d8 has 8 totals but the list has 3 rows"):
        one(lines("d8 Beasts / Owl / Hare / Fox"))


def test_a_title_and_a_description_are_kept():
    table = one(lines("d4 The cellar holds... / ### Ask who has the key / 1-3 Wine / 4 Bones"))
    assert (table.name, table.stored.description) == ("The cellar holds...", "Ask who has the key")


@pytest.mark.parametrize(
    "text",
    [
        "d2 Birds / 1 Owl / 2 Wren / d4 Beasts / 1 Hare / 2-4 Fox",
        "Birds / 1 Owl / 2 Wren /  / Beasts / 1 Hare / 2-4 Fox",
        "## Birds / 1. Owl / 2. Wren / ## Beasts / 1. Hare / 2-4. Fox",
        "Birds (d2) / 1 / Owl / 2 / Wren / Beasts (d4) / 1 / Hare / 2-4 / Fox",
        "Birds: / Owl / Wren /  / Beasts: / 1 Hare / 2-4 Fox",
    ],
)
def test_several_tables_in_one_paste(text):
    assert {table.name: rows(table) for table in dice.read_tables(lines(text))} == {
        "Birds": {"Owl": "1/2", "Wren": "1/2"},
        "Beasts": {"Hare": "1/4", "Fox": "3/4"},
    }


def test_text_after_a_table_is_left_out_with_a_warning():
    table = one(lines("d2 / 1 Owl / 2 Wren /  / Birds are rare in winter."))
    assert table.labels == ["Owl", "Wren"]
    assert "line 5" in table.warnings()[0]


@pytest.mark.parametrize("text", ["", " \n ", "Just a sentence.", "<table><tr><td>1", "%PDF-1.7"])
def test_what_is_not_a_table_is_refused(text):
    with pytest.raises(TableError):
        dice.read_tables(text)
