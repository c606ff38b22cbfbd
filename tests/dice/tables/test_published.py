"""The ways in which collections, vaults and packs lay their tables out."""

import json
from pathlib import Path

import pytest

from companion import dice
from companion.core.errors import Refusal, TableError
from companion.dice.tables.formats.yaml import load_yaml
from tests.dice.helpers import lines, odds, one, results, rows

INPUTS = Path(__file__).with_name("inputs")
OMENS = "## Omens / | d4 | Omen | / |-|-| / | 1-3 | Crows | / | 4 | Hail |"


def summary(shelf):
    return {table.name: list(results(table).values()) for table in shelf}


def warnings(shelf):
    return " ".join(warning for table in shelf for warning in table.warnings())


@pytest.mark.parametrize(
    ("file", "expected", "warning"),
    [
        ("folded.md", {"Gait": ["1/6"] * 6}, ""),
        ("other-note.md", {"hoard": ["1/2"] * 2, "kinds": ["1/2"] * 2}, "not here: Jewels#^kinds"),
        ("markdown-link.md", {"beast": ["3/8", "3/8", "1/4"], "land": ["1/2"] * 2}, ""),
        ("any-cell.md", {"copse": [*["1/8"] * 4, "1/2"], "trees": ["1/2"] * 2}, ""),
        ("plain-link.md", {"Coast": ["1/4", "1/4", "1/2"], "Wreck": ["1/2"] * 2}, ""),
        ("not-rolled.md", {"Omens": ["3/4", "1/4"]}, "under “Lever” may not be rolls"),
        ("oracle.yaml", {"Fen oracles": ["2/5", "3/5"]}, ""),
        ("price-list.md", {"Omens": ["3/4", "1/4"]}, "“Prices” at line 12 was left out"),
        ("bar-in-cell.md", {"hat": ["1/2"] * 2, "boots": ["1/2"] * 2}, ""),
        ("dash-row.md", {"Sky": ["1/2"] * 2, "Marsh air": ["3/10", "7/10"]}, "(Frozen) is unreachable"),
        ("stacked.md", {"Habit": ["3/4", "1/4"], "Debt": ["1/2"] * 2}, ""),
        (
            "collection.txt",
            {"The mill is...": ["1/4"] * 4, "...and run by...": ["1/4"] * 4, "The wheel is...": ["1/2"] * 2},
            "",
        ),
        ("foundry-pool.json", {"Cellar": ["1/4", "3/4"]}, ""),
        ("foundry.yml", {"Tide": ["1/6", "2/3", "1/6"]}, ""),
    ],
)
def test_files(file, expected, warning):
    shelf = dice.load_tables(INPUTS / file)
    assert summary(shelf) == expected
    assert warning in warnings(shelf) if warning else not warnings(shelf)


@pytest.mark.parametrize(
    "text",
    [
        "|Gait|||| / |-|-|-|-| / |1|a|3|c| / |2|b|4|d|",
        "|d4|Gait||| / |-|-|-|-| / |1|a|3|c| / |2|b|4|d|",
        "|d4|Gait|d4|Gait, continued| / |-|-|-|-| / |1|a|3|c| / |2|b|4|d|",
        "||||| / |-|-|-|-| / |1|a|2|b| / |3|c|4|d|",
        "|1|a|3|c| / |-|-|-|-| / |2|b|4|d|",
        "||| / |-|-| / |1. a|3. c| / |2. b|4. d|",
        "|Gait|||| / |-|-|-|-| / |1|2|3|4| / |a|b|c|d|",
        "d4 | Gait / -|-|- / 1. | a / 2. | b / 3. | c / 4. | d",
        "<details> / |d4|Gait| / |-|-| / |1|<b>a</b>| / |2|b| / |d4|Gait| / |3|c| / |4|d| / </details>",
        "<table><tr><th>d4</th><th>Gait</th></tr>"
        + "".join(f"<tr><td>{at}</td><td>{text}</td></tr>" for at, text in enumerate("abcd", 1))
        + "</table>",
        "    |d4|Gait| /     |-|-| /     |1|a| /     |2|b| /     |3|c| /     |4|d|",
        "**d4 Gait** /  / 1. a /  / 2. b /  / 3. c /  / 4. d",
    ],
)
def test_layouts_of_one_table(text):
    table = one(lines(text), "a.md")
    assert (table.labels, odds(table), table.warnings()) == (list("abcd"), ["1/4"] * 4, [])


def test_a_fold_with_a_slip_in_it_is_not_silent():
    table = one(lines("# Gait (d6) / ||||| / |-|-|-|-| / |1|a|3|d| / |2|b|5|e| / |3|c|6|f|"), "a.md")
    assert (len(table.rows), "Overlap at 3" in warnings([table])) == (6, True)


def test_a_column_of_prices_is_no_fold():
    table = one(lines("|d2|Item|Price|Where| / |-|-|-|-| / |1|Rope|10|Quay| / |2|Lamp|25|Hill|"), "a.md")
    assert rows(table) == {"Rope": "1/2", "Lamp": "1/2"}


@pytest.mark.parametrize("mark", ["¹", "<sup>1</sup>", "\\*", "[^1]"])
def test_a_footnote_is_no_part_of_a_range(mark):
    assert odds(one(lines(f"|d20|x| / |-|-| / |1{mark}|a| / |2-20|b|"))) == ["1/20", "19/20"]


def test_columns_of_ranges_with_a_slip_are_still_a_table_each():
    shelf = dice.read_tables(
        lines("|Minor|Major|Item| / |-|-|-| / |01-60|—|a| / |61-00|01-40|b| / |—|42-00|c|")
    )
    assert (rows(shelf["Minor"]), "Gap at 41" in warnings(shelf)) == ({"a": "3/5", "b": "2/5"}, True)


def test_in_a_note_of_lists_each_is_a_table():
    shelf = dice.read_tables(lines("# Folk / - Ann / - Bo /  / # Sky (d2) / - sun / - fog"), "a.md")
    assert summary(shelf) == {"Folk": ["1/2"] * 2, "Sky": ["1/2"] * 2}


def test_a_title_row_starts_another_table():
    shelf = dice.read_tables(
        lines("|d4|Habit| / |-|-| / |1-3|Hums| / |4|Spits| / |**Debt**|| / |1|a| / |2|b|")
    )
    assert summary(shelf) == {"Habit": ["3/4", "1/4"], "Debt": ["1/2", "1/2"]}


def test_a_table_may_follow_a_block_name_at_once():
    text = "|d1|x| / |-|-| / |1|`dice: [[#^b]]`| / ^a / |d2|x| / |-|-| / |1|p| / |2|q| / ^b"
    assert summary(dice.read_tables(lines(text), "n.md")) == {"a": ["1/2"] * 2, "b": ["1/2"] * 2}


@pytest.mark.parametrize("wrap", ["```md / {} / ```", "~~~ / {} / ~~~", "<!-- / {} / -->", "%% / {} / %%"])
def test_an_example_is_not_a_table(wrap):
    hidden = wrap.format("|d2|x| / |-|-| / |1|a| / |2|b|")
    assert one(lines(f"{hidden} /  / {OMENS}"), "a.md").name == "Omens"
    with pytest.raises(TableError, match="inside a code fence or a comment"):
        one(lines(f"How to write one: / {hidden} / That is all."), "a.md")


def test_an_empty_result_column_is_named():
    with pytest.raises(TableError, match="“Result” is empty"):
        one(lines("d2,Result,Notes / 1,,wet / 2,,dry"), "a.csv")


@pytest.mark.parametrize(
    "text",
    [
        "Exported: 2015-09-28, / d2,Result / 1,a / 2,b",
        "Exported:,2015-09-28 / d2,Result / 1,a / 2,b",
        "Exported: 2015-09-28 / d2 / 1 a / 2 b",
    ],
)
def test_a_date_stamp_is_no_name(text):
    table = one(lines(text), "sky.txt")
    assert (table.name, table.labels) == ("sky", ["a", "b"])


@pytest.mark.parametrize(
    ("text", "name", "reason"),
    [
        (f"## Bad / |d6|x| / |-|-| / |6-1|a| /  / {OMENS}", "a.md", "runs backwards"),
        (f"## Bad / |9999d9999|x| / |-|-| / |1|a| /  / {OMENS}", "a.md", "cannot be used"),
        (f"## Bad / |d2|x| / |-|-| / |1-2|[[Bad]]| /  / {OMENS}", "a.md", "cycle"),
        (
            "Bad, / d6,Result / 1,a,b / 2,c /  / Omens, / d4,Result / 1-3,Crows / 4,Hail",
            "a.csv",
            "more cells",
        ),
        ("d6 Bad / 1-2 a / 6-3 b /  / d4 Omens / 1-3 Crows / 4 Hail", "", "runs backwards"),
        (
            '[{"name": "Bad", "results": [3]}, {"name": "Omens", "results": ["a", "b"]}]',
            "",
            "must be an object",
        ),
        ("!import-table-item --Bad / !import-table-item --Omens --a --1", "", "no text"),
    ],
)
def test_one_bad_table_is_left_out_by_name(text, name, reason):
    table = one(lines(text), name)
    (warning,) = table.warnings()
    assert (table.name, warning.startswith("“Bad”"), reason in warning) == ("Omens", True, True)


def test_links_to_a_note_under_its_old_name_are_followed_with_a_warning():
    table = "|d1|x| / |-|-| / |1|{}| / ^{} /  / ".format
    text = table("`dice: [[Old#^b]]`", "a") + table("`dice: [[Old#^c]]`", "b") + table("gold", "c")
    shelf = dice.read_tables(lines(text), "New.md")
    assert results(shelf["a"]) == {"gold": "1"}
    assert "“Old”" in warnings(shelf)


def foundry(*results, **fields):
    listed = [{"text": text, "range": span} | (more[0] if more else {}) for text, span, *more in results]
    return json.dumps({"name": "Sky", "formula": "1d4", "results": listed} | fields)


def test_a_foundry_table_draws_every_match_and_rerolls_gaps_and_drawn_rows():
    table = one(foundry(("a", [1, 2]), ("b", [2, 2]), ("c", [3, 3], {"drawn": True})))
    assert (odds(table), results(table)) == (["1", "1/2", "0"], {"a": "1/2", "a; b": "1/2"})
    assert {str(table.roll(seed=seed)) for seed in range(30)} == {"a", "a; b"}
    with pytest.raises(Refusal, match="has been drawn"):
        one(foundry(("a", [1, 4], {"drawn": True}))).roll()


def test_dice_in_a_row_follow_the_dialect_of_their_file():
    def totals(table):
        return {int(table.roll(seed=seed).text.split()[0]) for seed in range(60)}

    assert {1, 5} <= totals(dice.load_tables(INPUTS / "foundry-inline.json")[0])
    assert max(totals(one("!import-table-item --Rats --[[3d6!>4]] rats --1"))) > 18
    assert totals(one(foundry(("1d2x10 coins", [1, 4])))) == {10, 20}


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        (
            "Pass a [[/save ability=dex dc=12]] or fall &Reference[Prone].",
            "Pass a DC 12 dex save or fall Prone.",
        ),
        ("a [[/save con 15]] saving throw", "a DC 15 con saving throw"),
        ("[[/check skill=ath dc=10]], &amp;Reference[condition=prone]{down}", "DC 10 ath check, down"),
        ("take [[/damage 2d6 + 1 fire]] damage", "take 2d6 + 1 fire damage"),
        ("[[/r 2d6[cold]]] and [[/healing 1d4 temp]]{some health}", "2d6 and some health"),
        ("@Check[type:reflex|dc:20] or @Damage[2d6[fire]]", "DC 20 reflex check or 2d6 fire"),
    ],
)
def test_foundry_buttons_become_words(written, shown):
    assert one(foundry((written, [1, 4]))).labels == [shown]


ORACLES = """
_id: fen
oracles:
  core:
    name: Core
    _source: &Source {title: Fen, page: 1}
    contents:
      omen:
        name: Omen
        oracle_type: table_text
        _source: {<<: *Source, page: 2}
        match: &Source {text: Twice}
        rows:
          - {roll: {min: 1, max: 50}, text: No, <<: &i18n.word {_i18n: {}}}
          - roll: {min: 51, max: 75}
            text: "[Beast](datasworn:oracle_rollable:fen/core/beast)"
            oracle_rolls: [{oracle: "oracle_rollable:fen/core/beast", auto: true}]
          - roll: {min: 76, max: 100}
            text: A nest
            template: {text: "A {{text>oracle_rollable:fen/core/beast}} nest"}
          - {roll: null, text: Shown only}
      beast:
        name: Beast
        dice: 1d4
        table:
          - {min: 1, max: 3, result: "**Eel**", text2: slick}
          - {min: 4, max: 4, result: Heron}
"""


def test_datasworn_in_yaml_and_json():
    expected = {"No": "1/2", "Eel": "3/16", "Heron": "1/16", "A Eel nest": "3/16", "A Heron nest": "1/16"}
    for text, name in ((ORACLES, "fen.yaml"), (ORACLES, ""), (json.dumps(load_yaml(ORACLES)[0]), "")):
        shelf = dice.read_tables(text, name)
        assert (results(shelf["Omen"]), shelf["Beast"].details(0)) == (expected, "slick")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60)), "aliases"),
        (
            "a0: &a0 {x: 1}\n" + "".join(f"a{n + 1}: &a{n + 1} {{<<: [*a{n}, *a{n}]}}\n" for n in range(60)),
            "aliases",
        ),
        ("rows: &a [*a]", "holds itself"),
        ("rows: !!python/object/apply:os.getcwd []", "not valid YAML"),
        ("name: a\nrows: [", "row 2: this is not valid YAML"),
        ("rows: 1\nrows: 2", "one key twice"),
    ],
    ids=range(6),
)
def test_yaml_that_is_refused(text, cause):
    with pytest.raises(TableError, match=cause):
        dice.read_tables(text, "a.yaml")
