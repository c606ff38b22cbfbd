"""Tables that a person reads at a glance, and that a reader is apt to get wrong."""

import json
from pathlib import Path
from urllib.parse import unquote

import pytest

from companion import dice
from companion.analysis.enumeration import outcomes
from companion.core.errors import TableError
from companion.dice.tables.drawing import Drawer
from companion.dice.tables.editing import editable, edited
from companion.dice.tables.writers import WRITERS
from tests.dice.helpers import lines, odds, one, results, rows

INPUTS = Path(__file__).parent / "inputs"
FOUR = "|d4|Quay| / |-|-| / |1|a| / |2|b| / |3|c| / |4|d|"
PAIRS = "|d2|Name|Trade| / |-|-|-| / |1|Ann|Smith| / |2|Bo|Cook|"
LOWER, HIGHER, EVEN = "7/16 5/16 3/16 1/16", "1/16 3/16 5/16 7/16", "1/4 1/4 1/4 1/4"


@pytest.mark.parametrize(
    ("file", "chances", "last"),
    [
        ("roll-rule.md", LOWER, "A harbour"),
        ("number-in-list.txt", "1/6 1/6 1/6 1/6 1/6 1/6", "The dog will not come in"),
        ("prose-list.md", "3/4 1/4", "An otter"),
        ("ditto.md", EVEN, "triple"),
        ("zero-start.md", "3/5 39/100 1/100", "Felled"),
        ("lead-in.csv", EVEN, "Bees"),
        ("side-by-side.md", "5/18 4/9 5/18", "Half"),
        ("two-dice.md", "1/2 1/8 1/8 1/8 1/8", "A sail"),
        ("plain-data.json", EVEN, "A tin ring"),
        ("stamp-name.csv", "3/4 1/4", "Hail"),
    ],
)
def test_files(file, chances, last):
    (table,) = dice.load_tables(INPUTS / file)
    assert (odds(table), table.labels[-1]) == (chances.split(), last)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (f"Roll for each column. /  / {PAIRS}", "a.md"),
        (f"Roll 1d2 once on **each** of the two columns: /  / {PAIRS}", "a.md"),
        (f"Roll twice, once for Name and once for Trade. /  / {PAIRS}", "a.md"),
        (f"Roll on both columns and combine. /  / {PAIRS}", "a.md"),
        (f"## Folk (roll per column) / {PAIRS}", "a.md"),
        (f"When you need one at random, pick or roll for each column. /  / {PAIRS}", "a.md"),
        (f"{PAIRS} /  / Roll for each column.", "a.md"),
        (f"## Folk (2d2) / {PAIRS}", "a.md"),
        ("Roll each column separately. /  / |Name|Trade| / |-|-| / |Ann|Smith| / |Bo|Cook|", "a.md"),
        ("Folk,, / Roll once for each column,, / d2,Name,Trade / 1,Ann,Smith / 2,Bo,Cook", "a.csv"),
        ("Roll for each column / d2\tName\tTrade / 1\tAnn\tSmith / 2\tBo\tCook", ""),
        ("2d2;Name;Trade / 1;Ann;Smith / 2;Bo;Cook", "a.csv"),
    ],
)
def test_a_roll_for_each_column(text, name):
    shelf = dice.read_tables(lines(text), name)
    expected = {f"{who}; Trade: {trade}": "1/4" for who in ("Ann", "Bo") for trade in ("Smith", "Cook")}
    assert (results(shelf[0]), shelf[0].warnings()) == (expected, [])
    assert outcomes(lambda chance: Drawer(chance, {}).draw(shelf[0]).text) == shelf[0].results()
    for form in ("md", "csv"):
        again = dice.read_tables(shelf.write(form))
        assert (len(again), results(again[0])) == (2, expected)


def test_each_column_has_the_odds_of_its_ranges():
    text = "Roll for each column. /  / |d4|A|B|C| / |-|-|-|-| / |1-3|a|b|c| / |4|x|y|z|"
    found = results(dice.read_tables(lines(text))[0])
    assert (len(found), found["a; B: y; C: c"]) == (8, "9/64")


def test_namesakes_on_a_shelf_keep_their_own_columns(session):
    for trade in ("Cook", "Thief"):
        session.do(["shelf", "add", lines(f"Roll for each column. /  / {PAIRS.replace('Cook', trade)}")])
    assert "Trade: Thief" in session.do(["draw", "Table (2)"], dice=[1, 2]).events[0].text


@pytest.mark.parametrize(
    "above",
    ["Each column is a season.", "Roll once and read across all columns.", "Do not roll for each column."],
)
def test_other_talk_of_columns_changes_nothing(above):
    assert rows(one(lines(f"{above} /  / {PAIRS}"))) == {"Ann": "1/2", "Bo": "1/2"}


@pytest.mark.parametrize(
    ("rule", "chances"),
    [
        ("Roll two d4 and keep the highest.", HIGHER),
        ("Roll twice and take the lower result.", LOWER),
        ("To find its size, roll **2d4**, using the smaller.", LOWER),
        ("Roll 2d4, drop the lowest.", HIGHER),
        ("Roll 3d4 and take the lowest.", "37/64 19/64 7/64 1/64"),
        ("Roll 2d4. Use the\xa0lower die.", LOWER),
        ("Roll 1d6 times on this table.", EVEN),
        ("Roll with disadvantage.", LOWER),
        ("Roll d4. If it rains, roll twice and take the lower.", EVEN),
        ("Roll 2d6 and keep the higher for its guards.", EVEN),
    ],
)
def test_a_rule_for_the_roll(rule, chances):
    assert odds(one(lines(f"{rule} /  / {FOUR}"))) == chances.split()


@pytest.mark.parametrize(
    "rule",
    [
        "Roll 2d6 and subtract the lower from the higher.",
        "Roll two dice and take the difference.",
        "Roll 2d6, taking the smaller from the larger.",
        "Roll 2d6 and multiply them.",
    ],
)
@pytest.mark.parametrize(
    ("body", "name"),
    [
        ("0-1 a / 2-5 b", ""),
        ("Roll,x / 0-1,a / 2-5,b", "a.csv"),
        ("|2d6|x| / |-|-| / |0-1|a| / |2-5|b|", "a.md"),
    ],
)
def test_dice_combined_in_an_unknown_way_must_be_named(rule, body, name):
    text = lines(f'"{rule}", / {body}' if name == "a.csv" else f"{rule} /  / {body}")
    with pytest.raises(TableError, match=f"(?i)“{rule[:-1]}.*the die of “.+” must be named"):
        dice.read_tables(text, name)
    assert odds(dice.read_tables(text, name, die="abs(d6-d6)")[0]) == ["4/9", "5/9"]


@pytest.mark.parametrize(
    ("rule", "die"),
    [
        ("Roll 2d6 and subtract the lower from the higher.", "abs(d6-d6)"),
        ("Roll 2d6 and multiply them for its gold.", "d20"),
        ("Roll 2d6 and subtract your armour.", "2d6"),
        ("Roll 2d6 and subtract two for water from the river.", "2d6"),
        ("Roll 2d6 and multiply by 10 for its gold.", "2d6"),
    ],
)
def test_other_sums_leave_the_named_die_alone(rule, die):
    assert one(lines(f"{rule} /  / |{die}|x| / |-|-| / |3-|a| / |4+|b|")).die == die


@pytest.mark.parametrize(
    ("text", "name", "expected"),
    [
        ("Quay / Roll 2d2 and use the lower die. / 1 a / 2 b", "", "a 3/4, b 1/4"),
        ("Roll 2d2 and use the higher, / Roll,Quay / 1,a / 2,b", "a.csv", "a 1/4, b 3/4"),
        ("1 wolf / Rain / 2 bears / Snow", "", "1 wolf 1/4, Rain 1/4, 2 bears 1/4, Snow 1/4"),
        ("d3 Foes / 1 Wolf / 2 Bears / Rain", "", "1 Wolf 1/3, 2 Bears 1/3, Rain 1/3"),
        ("d2 / 1 a road to / Dunmore / 2 a ford", "", "a road to Dunmore 1/2, a ford 1/2"),
        ("d10 / 0-5 a / 6-9 b / 0 c", "", "a 1/2, b 2/5, c 1/10"),
        ("00-49 a / 50-99 b", "", "a 1/2, b 1/2"),
        ("Roll,Blow / 0-90,a / 91-99,b / 00,c", "a.csv", "a 9/10, b 9/100, c 1/100"),
        ("Who knocks? / Ann / Bo", "a.csv", "Ann 1/2, Bo 1/2"),
        ("Tower /  / Raised by... / Ann / Bo", "a.csv", "Ann 1/2, Bo 1/2"),
        ("d3 Cries / Who goes there? / Halt / Run", "", "Who goes there? 1/3, Halt 1/3, Run 1/3"),
        ("Axe,It is heavy. / Bow,It is light.", "a.csv", "Axe 1/2, Bow 1/2"),
        ('{"name": "Sky", "1-3": "a", "4": "b"}', "a.json", "a 3/4, b 1/4"),
        ("It smells of… / tar / fish", "", "tar 1/2, fish 1/2"),
        ("Tavern Names / The Ox / The Eel", "", "The Ox 1/2, The Eel 1/2"),
        ("OMENS / A heron / A crane", "", "A heron 1/2, A crane 1/2"),
        ("Giant Rat / Orc / Imp", "", "Giant Rat 1/3, Orc 1/3, Imp 1/3"),
        ("d6,d2,Sight / 1-4,,a / 5-6,1,b / 5-6,2,c", "a.csv", "a 2/3, b 1/6, c 1/6"),
        ("|d2|d%|x| / |-|-|-| / |1|01-10|a| / ||11-00|b| / |2|any|c|", "", "a 1/20, b 9/20, c 1/2"),
        ("|d2/d3|1|2-3| / |-|-|-| / |1|a|b| / |2|c|d|", "", "a 1/6, b 1/3, c 1/6, d 1/3"),
        ("Might,Bonus,,d4,Door / 3-9,0,,1,a / 10-18,+1,,2-4,b", "a.csv", "a 1/4, b 3/4"),
        ("|Wit|Add|2d2|x| / |-|-|-|-| / |3-9|0|2|a| / |10-18|1|3+|b|", "", "a 1/4, b 3/4"),
        ("- a\n- No\n- 3 crows\n- d", "a.yaml", "a 1/4, No 1/4, 3 crows 1/4, d 1/4"),
        ("1-3: a\n4: b", "a.yml", "a 3/4, b 1/4"),
        ("Omens:\n  - a\n  - b", "a.yml", "a 1/2, b 1/2"),
        ('["a", "b"]', "", "a 1/2, b 1/2"),
        ('{"a": 3, "b": 1}', "a.json", "a 3/4, b 1/4"),
        (json.dumps([{"text": "a", "weight": 3}, {"text": "b", "weight": 1}]), "a.json", "a 3/4, b 1/4"),
    ],
)
def test_others_of_their_kinds(text, name, expected):
    table = one(lines(text), name)
    assert ", ".join(map(" ".join, rows(table).items())) == expected


@pytest.mark.parametrize("above", ["It deals 1d2 damage to these:", "Roll 1d2 for its cost, and pick one:"])
@pytest.mark.parametrize("marks", [("-", "-"), ("1.", "2.")])
def test_a_list_of_rules_is_no_table(above, marks):
    text = f"# Bell / {above} /  / {marks[0]} Doors / {marks[1]} Locks /  / # Quay / {FOUR}"
    assert one(lines(text), "a.md").name == "Quay"


@pytest.mark.parametrize("mark", ["”", "〃", "''", "Ditto", "same as above", '-"-'])
def test_ditto_marks(mark):
    table = one(lines(f"|d3|A|B| / |-|-|-| / |1|a|x| / |2|{mark}|y| / |3|{mark}|{mark}|"))
    assert (table.labels, table.details(2)) == (["a"] * 3, "B: y")


@pytest.mark.parametrize("stamp", ["# Exported: 2024-03-02", "// Generated by: Tabler", "#Author: me"])
def test_a_stamp_is_no_name(stamp):
    assert one(lines(f"{stamp} / d4,Result / 1-3,Mist / 4,Hail"), "Sky.csv").name == "Sky"
    assert one(lines(f"{stamp} / Mist / Hail"), "Sky.txt").name == "Sky"


@pytest.mark.parametrize(
    ("line", "text", "details"),
    [
        ("1-3|Heron", "Heron", ()),
        ("1-3| Heron", "Heron", ()),
        ("| 1-3 | Heron | grey |", "Heron", (("", "grey"),)),
        ("1-3 |Heron|grey", "Heron", (("", "grey"),)),
        ("1-3|[[Bird|Heron]] {a|b}", "[[Bird|Heron]] {a|b}", ()),
    ],
)
def test_the_editor_needs_no_spaces_round_a_bar(line, text, details):
    table = one(lines("d4 / 1-3 a / 4 b"))
    edit = editable(table)
    edit.lines = f"{line}\n4|Owl"
    row = edited(table.stored, edit).rows[0]
    assert (row.spans, row.text, row.details) == (((1, 3),), text, details)


@pytest.mark.parametrize(
    ("text", "name", "chances"),
    [
        (f"Roll 2d4kl1. /  / {FOUR}", "a.md", LOWER),
        (f"## Quay (2d4, take the lower) / {FOUR}", "a.md", LOWER),
        (f"## Quay (roll 2d4 and keep the highest) / {FOUR}", "a.md", HIGHER),
        (FOUR.replace("d4", "2d4 (lowest)"), "a.md", LOWER),
        ("Quay (2d4, take the lower) / 1 a / 2 b / 3 c / 4 d", "", LOWER),
        (f"Roll 3d4 and take the middle. /  / {FOUR}", "a.md", "5/32 11/32 11/32 5/32"),
        (f"Roll twice for higher-level parties. /  / {FOUR}", "a.md", EVEN),
    ],
)
def test_a_title_or_a_heading_may_say_which_die_counts(text, name, chances):
    table = one(lines(text), name)
    assert (table.name, odds(table)) == ("Quay", chances.split())


@pytest.mark.parametrize(
    "above",
    [
        "Use these by the river.",
        "Here are some birds",
        "Exported from Notion on 5 March 2024",
        "Generated by a tool,2024-03-05",
    ],
)
def test_a_lead_in_is_no_result(above):
    assert one(lines(f"{above} / Heron / Crane / Owl")).labels == ["Heron", "Crane", "Owl"]


@pytest.mark.parametrize(
    "text",
    [
        "Bird,Weight,Sky,Weight / Owl,3,Rain,1 / Tit,1,Fog,1 / ,,Sun,2",
        "Bird,Notes,Weight,,Sky,Weight / Owl,shy,3,,Rain,1 / Tit,,1,,Fog,1 / ,,,,Sun,2",
        "%,Bird,%,Sky / 75,Owl,25,Rain / 25,Tit,25,Fog / ,,50,Sun",
    ],
)
def test_weighted_tables_may_stand_side_by_side(text):
    found = {table.name: odds(table) for table in dice.read_tables(lines(text), "a.csv")}
    assert found == {"Bird": ["3/4", "1/4"], "Sky": ["1/4", "1/4", "1/2"]}


def test_a_second_column_of_weights_for_the_same_results_is_no_table():
    assert odds(one(lines("Bird,Chance (day),Chance (night) / Owl,1,3 / Tit,3,1"), "a.csv")) == ["1/4", "3/4"]


@pytest.mark.parametrize(
    ("text", "tables"),
    [
        ("Talk / - Ghosts / - Debts /  / Names / - Ada / - Bo", [["Ghosts", "Debts"], ["Ada", "Bo"]]),
        ("Wood (d6) / 1-3 Deer / 4-6 Hare / Night / 1-3 Owl / 4-6 Wolf", [["Deer", "Hare"], ["Owl", "Wolf"]]),
        ("Roll 1d6 twice and add them / 2-6 Hostile / 7 Wary / 8-12 Kind", [["Hostile", "Wary", "Kind"]]),
        ("d3 Foes / 1 - 2 imps / 2 - 3 wolves / 3 - 4 rats", [["2 imps", "3 wolves", "4 rats"]]),
        ("Birds / 1. A heron that / stands still / 1. Owl", [["A heron that stands still", "Owl"]]),
        ("d6 / 1 thru 4 Miss / 5 thru 6 Hit", [["Miss", "Hit"]]),
    ],
)
def test_pastes_that_need_no_question_and_no_warning(text, tables):
    shelf = dice.read_tables(lines(text))
    assert [(table.labels, table.warnings()) for table in shelf] == [(labels, []) for labels in tables]


def test_tables_pasted_side_by_side_are_not_run_together():
    with pytest.raises(TableError, match="side by side; paste each alone"):
        dice.read_tables(lines("d2 Birds   d2 Sky / 1 Owl   1 Rain / 2 Tit   2 Fog"))


def test_a_lone_quotation_mark_in_a_csv_is_a_ditto_mark():
    assert one(lines('d3,Bird / 1,Owl / 2," / 3,Tit'), "a.csv").labels == ["Owl", "Owl", "Tit"]


def test_dice_roller_can_follow_a_link_to_any_note():
    shelf, name = (
        dice.read_tables(lines("d2 Find / 1 [[Gem]] / 2 [[Gem]] /  / d2 Gem / 1 Jet / 2 Opal")),
        "Loot (50%)",
    )
    text, losses = WRITERS["md"].write(list(shelf), name)
    link = text.partition("`dice: [[")[2].partition("#")[0]
    # It strips brackets, and then decodes.
    assert (link, unquote(link), losses) == ("Loot %2850%25%29", name, [])
    assert results(dice.read_tables(text, f"{name}.md")[0]) == {"Jet": "1/2", "Opal": "1/2"}
