"""Tables that are not one result to a row, or whose die or further rolls are said in words."""

import json

import pytest

from companion import dice
from companion.analysis.enumeration import outcomes
from companion.core.errors import Refusal
from companion.dice.tables import drawing
from tests.dice.helpers import lines, one, results, rows


def note(text):
    return dice.read_tables(lines(text), "Note.md")


@pytest.mark.parametrize(
    ("text", "expected", "warning"),
    [
        (
            "| Crew | Raw | Able | / |-|-|-| / | Navy | 01-30 | 31-00 | / | Pressed | 01-75 | 76-00 |",
            {"Navy": {"Raw": "3/10", "Able": "7/10"}, "Pressed": {"Raw": "3/4", "Able": "1/4"}},
            "",
        ),
        (
            "| d66 | 1-2 | 3-6 | / |-|-|-| / | 1-3 | ash | elm | / | 4-6 | oak | yew |",
            {"Note": {"ash": "1/6", "elm": "1/3", "oak": "1/6", "yew": "1/3"}},
            "",
        ),
        (
            "| | 1 | 2-4 | / |-|-|-| / | 1-2 | ash | elm | / | 3-4 | oak | yew |",
            {"Note": {"ash": "1/8", "elm": "3/8", "oak": "1/8", "yew": "3/8"}},
            "",
        ),
        (
            "| 1st d6 | d4 | Tree | / |-|-|-| / | 1-2 | 1 | ash | / | | 2-4 | elm | / | 3-6 | 1-4 | oak |",
            {"Tree": {"ash": "1/12", "elm": "1/4", "oak": "2/3"}},
            "",
        ),
        (
            "| Hue (d2) | Cut (d3) | / |-|-| / | red | oval | / | blue | pear | / | | rose |",
            {"Hue": {"red": "1/2", "blue": "1/2"}, "Cut": {"oval": "1/3", "pear": "1/3", "rose": "1/3"}},
            "",
        ),
        (
            "# Birds /  / | # | Bird | / |-|-| / | 1-2 | Wren | /  / | # | Bird | / |-|-| / | 3-6 | Rook |",
            {"Birds": {"Wren": "1/3", "Rook": "2/3"}},
            "",
        ),
        (
            "| d6 | Tin | Gold | / |-|-|-| / | 1 | 2d4 | – | / | 2-3 | – | 1d4 | / | 4-6 | – | 2d4 |",
            {"Note": {"Tin: 2d4": "1/6", "Gold: 1d4": "1/3", "Gold: 2d4": "1/2"}},
            "",
        ),
        (
            "| d6 | Job | / |-|-| / | 1-3 | Botched | / | 4/5 | Messy | / | Natural 6 | Clean |",
            {"Job": {"Botched": "1/2", "Messy": "1/3", "Clean": "1/6"}},
            "",
        ),
        (
            "| 2D | Port | / |-|-| / | 4- | Shut | / | 5+ | Open |",
            {"Port": {"Shut": "1/6", "Open": "5/6"}},
            "",
        ),
        (
            "## 1d2 Hats /  / 1. Cap / 2. Hood /  / ## Steps /  / 1. Sit / 2. Roll",
            {"1d2 Hats": {"Cap": "1/2", "Hood": "1/2"}},
            "“Steps” at line 8 was left out",
        ),
    ],
)
def test_layouts(text, expected, warning):
    shelf = note(text)
    assert {table.name: rows(table) for table in shelf} == expected
    said = " ".join(line for table in shelf for line in table.warnings())
    assert warning in said if warning else not said


def test_a_link_to_a_column_never_gives_another_column():
    shelf = note(
        "| d2 | Find | / |-|-| / | 1-2 | mark `dice: [[#^pets]]\\|Spots` | /  / "
        "| d2 | Pet | Spots | / |-|-|-| / | 1 | Dog | black | / | 2 | Eel | | / ^pets"
    )
    assert results(shelf["Find"]) == {"mark black": "1/2", "mark ": "1/2"}


def test_rolls_that_must_differ(monkeypatch):
    monkeypatch.setattr(drawing, "_PATIENCE", 1)
    table = one(lines("d6 Sky / 1,3 Sun / 2 Fog / 4 Hail / 5-6 Roll twice, ignoring duplicates"))
    found = results(table)
    assert (found["Sun; Fog"], found["Fog; Sun"], found.get("Sun; Sun")) == ("1/12", "1/18", None)
    assert outcomes(lambda chance: drawing.Drawer(chance, {}).draw(table).text) == table.results()
    assert results(one(table.write("csv"))) == found
    few = one(lines("d2 Sky / 1 Sun / 2 Roll twice, rerolling repeats"))
    for use in (few.results, lambda: [few.roll(seed=seed) for seed in range(20)]):
        with pytest.raises(Refusal, match="too few rows"):
            use()


def test_a_row_may_say_more_after_it_asks_for_two_rolls():
    table = one(lines("d2 Sky / 1 Sun / 2 Roll twice on this table. Both happen at dusk."))
    assert results(table)["Roll twice on this table. Both happen at dusk. → Sun; Sun"] == "1/2"


@pytest.mark.parametrize(("duplicates", "twice"), [("reroll", None), ("keep", "1/20")])
def test_an_oracle_keeps_its_rule_for_duplicates_and_a_column_its_collection(duplicates, twice):
    again = [{"auto": True, "number_of_rolls": 2, "duplicates": duplicates}]
    listed = [
        {"min": 1, "max": 40, "description": "Reeds"},
        {"min": 41, "max": 80, "text": "Mud"},
        {"min": 81, "max": 100, "text": "Roll twice", "oracle_rolls": again},
    ]
    column = {"name": "Inland", "oracle_type": "column_text", "rows": listed}
    table = one(json.dumps({"oracles": {"fen": {"name": "Fen", "contents": {"inland": column}}}}))
    assert (table.name, results(table)["Reeds"]) == ("Fen: Inland", "2/5")
    assert results(table).get("Mud; Mud") == twice
