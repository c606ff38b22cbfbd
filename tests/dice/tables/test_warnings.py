"""Files that are easy to misread: each comes out right, or says what was assumed."""

import pytest

from companion import dice
from companion.core.errors import TableError
from tests.dice.helpers import lines, odds, one, results, rows

LOOT = "|Roll|Result| / |-|-| / |1-3|Gem| / |1-8|Coin|"
MOVE = "|Roll|Result| / |-|-| / |6-|Miss| / |7+|Hit|"


def warned(table, words):
    return sum(words in warning for warning in table.warnings()) == 1


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (f"## Loot (d10) / {LOOT}", "a.md"),
        (f"## Loot / Roll a **d10**. / {LOOT}", "a.md"),
        ("Loot d10, / Roll,Result / 1-3,Gem / 1-8,Coin", "a.csv"),
        ("Loot / When you search, throw a d10 and look below. / 1-3 Gem / 1-8 Coin", ""),
    ],
)
def test_a_gap_at_the_top_does_not_shrink_a_die_named_above_the_rows(text, name):
    table = one(lines(text), name)
    assert odds(table) == ["3/10", "1/2"]
    assert warned(table, "Gap at 9–10")


def test_the_die_that_is_rolled_beats_one_that_is_mentioned():
    assert one(lines(f"Roll 2d6. A miss costs 1d8 blood. / {MOVE}")).die == "2d6"


def test_unnumbered_rows_follow_the_die_in_their_heading():
    assert odds(one(lines("# Sky (2d2) / |Sky| / |-| / |Hail| / |Sun| / |Fog|"))) == ["1/4", "1/2", "1/4"]


@pytest.mark.parametrize(
    ("title", "die"),
    [
        ("Reaction (2d6 + CHA)", "2d6+CHA"),
        ("Reaction (2d6 + your Charm)", "2d6+Charm"),
        ("Roll 2d6 plus 1", "2d6+1"),
        ("Roll 2d6 and add 1", "2d6+1"),
        ("Roll 2d6 minus 1", "2d6-1"),
    ],
)
def test_what_is_added_to_a_die_is_kept(title, die):
    assert one(lines(f"{title} / 6- Miss / 7+ Hit")).die.replace(" ", "") == die


def test_a_colon_makes_the_first_line_a_heading():
    assert warned(one(lines("Fruit / Fig / Pear"), "a.csv"), "counts as a row")
    mended = one(lines("Fruit: / Fig / Pear"), "a.csv")
    assert (odds(mended), mended.warnings()) == (["1/2", "1/2"], [])


@pytest.mark.parametrize("text", ["Orc / Elf / Imp", "The Red Ox / The Eel / A bell", "Rats / Bats / Imp"])
def test_an_ordinary_list_has_no_warning(text):
    assert one(lines(text)).warnings() == []


@pytest.mark.parametrize(
    "text", ["Orc (75%) / Imp (25%)", "Orc: 75% / Imp: 25%", "Orc 1-3 / Imp 4", "d8 / Orc (1–6) / Imp (7–8)"]
)
def test_odds_at_the_ends_of_lines(text):
    assert rows(one(lines(text))) == {"Orc": "3/4", "Imp": "1/4"}


def test_numbers_that_are_part_of_the_results_stay():
    assert list(rows(one(lines("Room 1 / Room 2 / Room 3")))) == ["Room 1", "Room 2", "Room 3"]


def test_blank_rows_are_reported():
    assert warned(one(lines("d4,Result / 1,Orc / 2, / 3, / 4,Imp"), "a.csv"), "Rows 2, 3 have no result")


def test_a_spreadsheets_sum_is_no_result():
    assert rows(one(lines("Result,Weight / Orc,3 / Imp,1 / Total,4"))) == {"Orc": "3/4", "Imp": "1/4"}


def test_a_column_of_ranges_for_each_terrain():
    shelf = dice.read_tables(lines("Forest,Desert,Foe / 1-3,1,Wolf / 4-6,—,Bear / —,2-6,Asp"), "a.csv")
    assert rows(shelf["Forest"]) == {"Wolf": "1/2", "Bear": "1/2"}
    assert rows(shelf["Desert"]) == {"Wolf": "1/6", "Asp": "5/6"}


def test_lists_in_a_note_are_tables_if_they_are_called_or_have_a_die():
    note = "# Ring / |d1|Result| / |-|-| / |1|[[#Metal]] [[Stone]]| /  / # Metal / - tin / - gold"
    note += " / # Stone / - jet / - opal / - onyx / # Sky (d2) / - sun / - fog / # To do / - snacks / - maps"
    shelf = dice.read_tables(lines(note), "a.md")
    assert [table.name for table in shelf] == ["Ring", "Metal", "Stone", "Sky"]
    assert list(results(shelf["Ring"]).values()) == ["1/6"] * 6


def test_a_header_over_each_of_two_columns_is_one_name():
    assert one(lines("d4 Bird d4 Bird / 1 Owl 3 Jay / 2 Wren 4 Rook")).name == "Bird"


def test_dates_with_en_dashes():
    with pytest.raises(TableError, match="probably 1-4"):
        one(lines("d6 / 4–Jan Spy / 6–May Envoy"))


@pytest.mark.parametrize(
    ("text", "name", "limit"),
    [
        ("1 Orc\n" * 21_000, "", "20,000 rows"),
        (("a," * 90 + "a\n") * 2300, "a.csv", "200,000 cells"),
        ("|a|\n|-|\n" + ("|a" * 90 + "|\n") * 2300, "a.md", "200,000 cells"),
    ],
    ids=["paste", "csv", "markdown"],
)
def test_size_is_refused_before_the_rows_are_read(text, name, limit):
    with pytest.raises(TableError, match=limit):
        dice.read_tables(text, name)


def test_rr_rerolls_only_the_face_that_it_names():
    assert list(dice.odds("d4rr4")) == [1, 2, 3]
