import datetime
import io
import json

import openpyxl
import pytest

from companion import dice
from companion.core.errors import TableError
from companion.core.files import bundled
from tests.dice.helpers import lines, odds, one, results, rows

WEATHER = {"Rain": "1/3", "Snow": "2/3"}
NOTE = """---
tags: [loot]
---
# Hoards

Try it: `dice: [[Hoards#^hoard]]`

| dice:1d% | Find |
|:-:|:-:|
| 1-75 | `dice: [[Hoards#^coin]]` |
| 76-100 | A box of `dice:[[Hoards^coin]]` and `dice: 1d4` *pearls* |
^hoard

| Coin | Colour |
|--|--|
| **Penny** | brown |
| [Crown](https://example.org/crown_(coin)) | gold \\| white |

^coin

- Sword
- Shield
^arms

| Item | Price |
|--|--|
| Rope | 1 gp |
| Lamp | 5 gp |
"""


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, content in sheets.items():
        page = book.create_sheet(name)
        for row in content:
            page.append(row)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize("name", ["weather.csv", ""])
@pytest.mark.parametrize(
    "text",
    [
        "d6,Weather / 1-2,Rain / 3-6,Snow",
        "1-2;Rain / 3-6;Snow",
        "1,2\tRain / 3,4,5,6\tSnow",
        "1,2\tRain / 3,4-6\tSnow",
        "sep=; / Roll;Result / 1-2;Rain / 3-6;Snow",
        "Weather by season, /  / d6,Result / 1-2,Rain / , / 3-6,Snow",
        ",d6,Result / ,1-2,Rain / ,3-6,Snow",
        "Result,d6 / Rain,1-2 / Snow,3-6",
        "Wurf,Wetter / 1-2,Rain / 3-6,Snow",
        "d6,Result / 1-2,Rain / d6,Result / 3-6,Snow",
        "d6,Result,d6,Result / 1-2,Rain,3-6,Snow",
        "d6,1-2,3-6 / Weather,Rain,Snow",
        "d6,Result / '1-2,Rain / '3-6,Snow",
    ],
)
def test_the_shapes_of_a_sheet(text, name):
    table = one(lines(text), name)
    assert (rows(table), table.warnings()) == (WEATHER, [])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(encoding):
    table = one("d6\tMétéo\r\n1–2\tGrêle\r\n3–6\tÉclair\r\n".encode(encoding), "météo.tsv")
    assert (table.name, rows(table)) == ("météo", {"Grêle": "1/3", "Éclair": "2/3"})


def test_a_list_may_be_headed_by_the_name_of_its_file():
    assert one(lines("Weapon / Axe / Bow"), "weapons.csv").labels == ["Axe", "Bow"]
    assert one(lines("Pike / Axe / Bow"), "weapons.csv").labels == ["Pike", "Axe", "Bow"]


def test_further_columns_and_descriptions_are_details():
    table = one(lines("d2,Horn,Guests / 1,Tin ### It is dented,2d1+1 / 2,Brass,"))
    assert (table.labels, table.details(0)) == (["Tin", "Brass"], "It is dented; Guests: 2d1+1")
    assert str(table.roll(modifier=-1)) == "Tin — It is dented; Guests: 3 (2d1+1)"


@pytest.mark.parametrize(
    "text",
    [
        "Birds, / d2,Result / 1,Owl / 2,Wren /  / Beasts, / d4,Result / 1,Hare / 2-4,Fox",
        "d2,Birds / 1,Owl / 2,Wren / d4,Beasts / 1,Hare / 2-4,Fox",
        "d2,Birds,,d4,Beasts / 1,Owl,,1,Hare / 2,Wren,,2-4,Fox",
        "table,roll,result / Birds,1,Owl / Birds,2,Wren / Beasts,1,Hare / ,2-4,Fox",
        "Creature,Birds (d2),Beasts (d4) / Owl,1,— / Wren,2, / Hare,-,1 / Fox,,2-4",
    ],
)
def test_several_tables_in_one_sheet(text):
    assert {table.name: rows(table) for table in dice.read_tables(lines(text), "wild.csv")} == {
        "Birds": {"Owl": "1/2", "Wren": "1/2"},
        "Beasts": {"Hare": "1/4", "Fox": "3/4"},
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("d6,Result / 1-2,Rain, heavy / 3-6,Snow", "row 2: there are more cells than columns"),
        ("1-2,Rain / 3,4,Hail / 5-6,Snow", "row 2: there are more cells than columns"),
        ("d6,Result / 1-2,Rain / ,Hail / 3-6,Snow", "row 3: “Hail” has no range"),
        ("d6,Result / 1-2,Rain / 3x6,Snow", "row 3: “3x6” is not a range"),
        ("d6,Result / 45661,Spy / 45783,Envoy", "probably 1-4, .* probably 5-6"),
        ("1-2 / 3-6", "numbers but no results"),
        ("4-Jan,Spy / 6-May,Envoy", "probably 1-4, .* probably 5-6"),
    ],
)
def test_a_fault_in_a_sheet_names_its_row(text, cause):
    with pytest.raises(TableError, match=f"weather.csv.*{cause}"):
        one(lines(text), "weather.csv")


def test_a_workbook_has_a_table_on_each_sheet():
    data = workbook(
        Sky=[["d3", "Result"], [1, "[[Wind]]"], ["2-3", "Calm"]], Wind=[["Result"], ["Gale"], ["Breeze"]]
    )
    shelf = dice.read_tables(data, "weather.xlsx")
    assert [table.name for table in shelf] == ["Sky", "Wind"]
    assert results(shelf["sky"]) == {"Gale": "1/6", "Breeze": "1/6", "Calm": "2/3"}


def test_a_sheet_of_notes_is_not_a_table():
    table = one(
        workbook(Notes=[["Ask Ana"], ["Check the odds"]], Sky=[["1-2", "Rain"], ["3-6", "Snow"]]), "a.xlsx"
    )
    assert rows(table) == WEATHER
    assert "“Notes” at line 1 was left out" in table.warnings()[0]


def test_text_copied_from_a_chat_or_a_terminal():
    assert rows(one('```json\n{"results": ["Rain", "Snow"]}\n```')) == {"Rain": "1/2", "Snow": "1/2"}
    assert rows(one("1-2 Rain\n\x1b[32m3-6 Snow\x1b[0m")) == WEATHER


def test_a_workbook_whose_ranges_became_dates():
    data = workbook(
        Sky=[["d6", "Who"], [datetime.date(2025, 1, 4), "Spy"], [datetime.date(2025, 6, 5), "Envoy"]]
    )
    with pytest.raises(TableError, match=r"probably 1-4, .* probably 5-6"):
        dice.read_tables(data, "court.xlsx")


def test_an_obsidian_note():
    shelf = dice.read_tables(NOTE, "Hoards.md")
    assert [(table.name, table.die) for table in shelf] == [
        ("hoard", "1d%"),
        ("coin", "1d2"),
        ("arms", "1d2"),
    ]
    assert results(shelf["hoard"]) == {
        "Penny": "3/8",
        "Crown": "3/8",
        "A box of Penny and 1d4 pearls": "1/8",
        "A box of Crown and 1d4 pearls": "1/8",
    }
    assert shelf["coin"].details(1) == "Colour: gold | white"
    assert shelf["hoard"].warnings() == [
        "“Hoards” at line 27 was left out: it has no die, ranges or block name."
    ]


def test_a_link_can_repeat_and_pick_a_column():
    note = NOTE + "\n| d1 | Pair |\n|-|-|\n| 1 | `dice: 2[[#^coin]]\\|Colour` |\n^pair"
    assert results(dice.read_tables(note)["pair"])["brown; brown"] == "1/4"


def test_links_prefer_their_own_note_and_can_reach_another(tmp_path):
    for name, other in (("North", "South"), ("South", "North")):
        main = f"|d2|x|\n|-|-|\n|1|`dice: [[#^beast]]`|\n|2|`dice: [[{other}#^beast]]` afar|\n^main\n"
        (tmp_path / f"{name}.md").write_text(f"{main}\n|d1|x|\n|-|-|\n|1|{name} bear|\n^beast\n")
    shelf = dice.load_tables(tmp_path / "North.md", tmp_path / "South.md")
    assert results(shelf["main (2)"]) == {"South bear": "1/2", "North bear afar": "1/2"}


@pytest.mark.parametrize(
    "text",
    [
        "### Weather / | | | / |--|--| / | d6 | Sky | / | 1-2 | Rain | / | 3+ | Snow |",
        "# Book / **Table- Weather** /  / d6 | Sky / --|-- / 1-2 | Rain / 3-6 | Snow / | | |",
        "## Weather / Roll 1d6 at dawn. /  / | Roll | Sky | / |-|-| / | 2- | Rain | / | 3+ | Snow |",
        "## Weather / > | d6 | Sky | / > |-|-| / > | **1-2** | Rain | / > | **3-6** | _Snow_ |",
        "## Weather / | 1-2 | Rain | / |-|-| / | 3-6 | Snow |",
        "## Weather / | dice: 1d3;1d2 | Sky | / |-|-| / | 1;1-2 | Rain | / | 2-3;1-2 | Snow |",
    ],
)
def test_the_shapes_of_a_markdown_table(text):
    table = one(lines(text))
    assert (table.name, rows(table), table.warnings()) == ("Weather", WEATHER, [])


def test_a_rulebook_chapter():
    shelf = dice.read_tables(
        lines(
            "## Moods / Roll **2d6**. /  / | | | | / |-|-|-| / | **2-6** | **7** | **8-12** |"
            " / | Sour | Flat | Sweet |"
            " / ## Steps / 1. Sit down / 2. Deal"
            " / ## Noises / Each hour, roll a d2: / 1. **Drip** / 2. Creak"
            " / ## Ranks / | Level | Title | / |-|-| / | 5 | Squire | / | 9 | Knight |"
            " / ## Luck / | d2 | Bad | / |-|-| / | 1 | Mud | Sun | / | 2 | Fleas | Pie |"
        )
    )
    assert {table.name: odds(table) for table in shelf} == {
        "Moods": ["5/12", "1/6", "5/12"],
        "Noises": ["1/2", "1/2"],
        "Luck": ["1/2", "1/2"],
    }
    assert "line 18 was left out: the numbers 5, 9 could be weights or rolls" in shelf[0].warnings()[0]


def test_a_note_that_holds_only_a_list():
    assert one(lines("--- / a: b / --- / # Sky / - **Rain** / - Snow"), "x.md").labels == ["Rain", "Snow"]


def foundry(*results, **fields):
    return {"name": "Sky", "results": list(results), **fields}


@pytest.mark.parametrize(
    "document",
    [
        foundry({"type": 0, "text": "Rain", "range": [1, 2]}, {"text": "Snow", "range": [3, 6]}, formula=""),
        foundry({"text": "Rain", "rangeL": 1, "rangeH": 2}, {"text": "Snow", "rangeL": 3, "rangeH": 6}),
        foundry(
            {"type": "text", "name": "", "description": "<p>Rain</p>", "range": [1, 1], "weight": 1},
            {"type": "text", "name": "Snow", "description": "Deep", "range": [2, 3], "weight": 1},
            formula="1d3",
        ),
        foundry({"text": "Rain", "weight": 1}, {"text": "Snow", "weight": 2}),
        foundry({"text": "Rain", "range": [1, 22]}, {"text": "Snow", "range": [23, 66]}, formula="1d66"),
    ],
)
def test_foundry_old_and_new(document):
    table = one(json.dumps(document))
    assert (table.name, rows(table), table.warnings()) == ("Sky", WEATHER, [])


def test_in_foundry_ranges_rule_over_weights():
    document = foundry(
        *({"text": "x", "range": span, "weight": 1} for span in ([1, 7], [8, 8])), formula="1d8"
    )
    assert odds(one(json.dumps(document))) == ["7/8", "1/8"]


def test_foundry_notation_is_translated():
    document = foundry({"text": "x", "range": [1, 1]}, {"text": "y", "range": [2, 4]}, formula="1d4r1")
    assert odds(one(json.dumps(document))) == ["1/16", "15/16"]


@pytest.mark.parametrize(
    "link",
    [
        {"type": 1, "collection": "RollTable", "resultId": "abc", "text": "Renamed"},
        {"type": "document", "documentCollection": "RollTable", "documentId": "lost", "text": "Wind"},
        {"type": "document", "documentUuid": "Compendium.world.pack.RollTable.abc", "name": "Renamed"},
        {"type": "text", "text": "@UUID[RollTable.abc]{Renamed}"},
    ],
)
def test_foundry_links(link):
    sky = json.dumps(foundry(link | {"range": [1, 1]}))
    wind = json.dumps({"_id": "abc", "name": "Wind", "entries": ["Gale", "Breeze"], "replacement": False})
    shelf = dice.read_tables(f"{sky}\n{wind}")
    assert results(shelf[0]) == {"Gale": "1/2", "Breeze": "1/2"}
    assert not shelf[1].stored.replacement
    assert "calls a table that is not here" in one(sky).warnings()[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"name": "Sky",\n"results": [}', "row 2: this is not valid JSON"),
        ('{"name": "A goblin"}', "not a Foundry RollTable"),
        ('{"results": [{"text": "x", "range": "1-2"}]}', "row 1, field range"),
        ('{"results": [{"text": "x", "range": [1, 1]}], "formula": "1d"}', "die of “x” cannot be used"),
        ("[" * 100_000, "nested too deeply"),
    ],
)
def test_faults_in_json(text, cause):
    with pytest.raises(TableError, match=cause):
        dice.read_tables(text, "x.json")


def test_roll20_import_text():
    shelf = dice.read_tables(
        "!import-table --Night-Sky --show\n"
        "!import-table-item --Night-Sky --0 - No stars --3 --\n"
        "!import-table-item --Night-Sky --<%%91%%><%%91%%>1t[Moon]<%%93%%><%%93%%> --1 --https://example.org/a.png\n"
        "!import-table --Moon --hide\n"
        "!import-table-item --Moon --[[1d2]] moons\n"
    )
    assert results(shelf["night sky"]) == {"0 - No stars": "3/4", "1d2 moons": "1/4"}


def test_size_limits():
    with pytest.raises(TableError, match="larger than the limit"):
        dice.read_tables("x\n" * 1_000_001)
    with pytest.raises(TableError, match="limit of 10,000 rows"):
        dice.read_tables("x\n" * 10_001)
    with pytest.raises(TableError, match="row 2: a line has at most"):
        dice.read_tables("x\n" + "[" * 20_001)
    with pytest.raises(TableError, match="at most 100 columns"):
        dice.read_tables(("d6,x," * 60 + "\n") * 2, "wide.csv")
    with pytest.raises(TableError, match="too big for exact odds"):
        dice.read_tables("".join(f"d{90_000 + at} Big\n1-5 A\n6 B\n" for at in range(99)))


SHELVES = [
    NOTE,
    *(path.read_text(encoding="utf-8") for path in sorted((bundled("tables") / "dice").iterdir())),
    lines("4dF Fate / -4 - -1 =1+1 / 0 <b>Tom & “Jerry”</b> | *x* [y] `z` 🎲 / 1,3 @home / 2,4 -[[4dF]]"),
    lines("d66 Digits / 11-26 Low / 31-66 Roll on Deep twice / d6! Deep / 1-5 Near / 6+ Far"),
    lines("2d6+1 Move / 6- Miss / 7-9 Mixed, and roll again / 10+ Hit"),
    lines("d4r1 Odd / 2 A, then roll on Even. / 3-4 B / d2 Even / 1 C / 2 D"),
    lines("weight,result / 65,Many / 1,Few / 0,None"),
]


@pytest.mark.parametrize("form", ["md", "csv", "foundry"])
@pytest.mark.parametrize("text", SHELVES, ids=range(len(SHELVES)))
def test_what_is_written_reads_back_the_same(text, form):
    shelf = dice.read_tables(text)
    for before, after in zip(shelf, dice.read_tables(shelf.write(form)), strict=True):
        assert (after.name, after.stored.replacement) == (before.name, before.stored.replacement)
        assert results(after) == results(before)


def test_written_text_stays_text():
    shelf = dice.read_tables(lines("d4 / 1-2 =1+1 / 3-4 <img src=x>"))
    assert "1–2,'=1+1" in shelf.write("csv")
    assert "<img src=x>" not in shelf.write("md") + shelf.write("foundry")
