"""Tables as they stand in a rulebook that was turned into Markdown."""

import pytest

from companion import dice
from companion.core.errors import TableError
from tests.dice.helpers import lines, odds, one, results, rows


def note(text):
    return dice.read_tables(lines(text), "a.md")


def test_a_wrapped_row_is_one_row():
    (table,) = note(
        "|d4|Omen|Air| / |-|-|-| / |1-3|A heron|cold| / ||stands|and wet| / |4|Hail|| / ||falls||"
    )
    assert rows(table) == {"A heron stands": "3/4", "Hail falls": "1/4"}
    assert (table.rows[0].details, table.warnings()) == ((("Air", "cold and wet"),), [])


def test_a_subheading_is_no_part_of_a_row():
    text = "|d2|Omen| / |-|-| / |1|A road to| / ||Dunmore| / ||At sea| / |2|Fog|"
    assert one(lines(text), read=["subheading"]).labels == ["A road to Dunmore", "Fog"]


@pytest.mark.parametrize("body", ["|1|a| / ||b| / |3|c|", "|1|a| / |2|c| / ||b|", "||b| / |1-2|a| / |3|c|"])
def test_a_row_that_may_have_lost_its_range_is_refused(body):
    with pytest.raises(TableError, match="“b” has no range"):
        note(f"|d3|Omen| / |-|-| / {body}")


def test_a_row_without_a_weight_is_not_a_wrapped_line():
    with pytest.raises(TableError, match="“b” has no weight"):
        note("|Weight|Omen| / |-|-| / |1|a| / ||b| / |2|c|")


def test_line_breaks_part_rows_only_where_they_part_ranges():
    (table,) = note("|d6|Omen| / |-|-| / |1<br>**2-3**<br/>4|a<br>b<br/>c<br>| / |5-6|d<br>e|")
    assert rows(table) == {"a": "1/6", "b": "1/3", "c": "1/6", "d e": "1/3"}
    with pytest.raises(TableError, match="is not a range"):
        note("|d3|Omen| / |-|-| / |1<br>2|a<br>b<br>c| / |3|d|")


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("|Ages|20|30| / |Drills||| / |Kit|Pilot|Cook|", "|Pay|Pilot|Cook|"),
        ("|Drills|Kit|Kit|", "||Pay|Pay|"),
    ],
)
def test_a_block_of_careers_gives_a_table_for_each_part(first, second):
    shelf = note(f"|Trade|Pilot|Cook| / |-|-|-| / {first} / |1|a|b| / |2|c|d| / {second} / |1|5|7| / |2|9|8|")
    assert {table.name: table.labels for table in shelf} == {"Kit": ["a", "c"], "Pay": ["5", "9"]}
    assert shelf["Pay"].rows[1].details == (("Cook", "8"),)
    assert shelf["Pay"].warnings() == []


MODIFIED = "|When|Add| / |-|-| / |Rain|one| / |Dusk|two| /  / |Modified roll|Ford| / |-|-| / |≤2|a| / |3+|b|"


def test_a_die_may_stand_above_its_modifiers():
    (table,) = note(f"Roll a d8, and add these: /  / {MODIFIED}")
    assert odds(table) == ["1/4", "3/4"]
    with pytest.raises(TableError, match="a die that is not named"):
        note(f"# Ice / Roll a d8. / # Fords / {MODIFIED}")


def test_a_link_to_a_heading_means_its_table_and_not_the_rules_above_it():
    shelf = note(
        "# Road / |d1|x| / |-|-| / |1|[Omens](#omens)| /  / # Omens / - at dusk / - at a ford /  / "
        "**Roll on this table.** /  / |d4|x| / |-|-| / |1-3|Crows| / |4|Hail|"
    )
    assert [table.name for table in shelf] == ["Road", "Omens"]
    assert results(shelf["Road"]) == {"Crows": "3/4", "Hail": "1/4"}


def test_a_list_that_only_rules_link_to_is_no_table():
    shelf = note(
        "# Road / - See [Camp](#camp). /  / |d1|x| / |-|-| / |1|[[#Folk]]| /  / # Camp / - Eat. / - Sleep. / "
        "# Folk / - Ann / - [[#Kin]] / # Kin / - Bo / - Cy"
    )
    assert [table.name for table in shelf] == ["Road", "Folk", "Kin"]


@pytest.mark.parametrize("footnote", ["|===\n|* By day.|<|<", "|* By day.||"])
def test_a_footnote_leaves_columns_of_ranges_a_table_each(footnote):
    shelf = note(f"|Fen|Hill|Find / |-|-|- / |1-3|-|a / |4|1|b / |-|2-4|c / {footnote}")
    assert (rows(shelf["Fen"]), rows(shelf["Hill"])) == ({"a": "3/4", "b": "1/4"}, {"b": "1/4", "c": "3/4"})


@pytest.mark.parametrize("text", ["Weight / 0.5 / 1.5", "weight / 60% / 40%", "Chance / 1/4 / 3/4"])
def test_weights_alone_are_no_results(text):
    with pytest.raises(TableError, match="weights but no column of results"):
        one(lines(text), "a.csv")
