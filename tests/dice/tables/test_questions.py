"""A table that could mean two things is refused, and each answer gives its own reading."""

import json

import pytest

from companion import dice
from companion.core.errors import Refusal
from companion.dice.tables.questions import Unclear
from tests.dice.helpers import lines, odds, one
from tests.dice.test_shelving import shelf
from tests.support.cli import companion

BODY = "|Roll|Result| / |-|-| / |1-3|a| / |4-6|b|"
LEVELS = "## Ranks / |Level|Title| / |-|-| / |1|Page| / |2|Knight|"
OMENS = "## Omens / |d4|Omen| / |-|-| / |1-3|[[Foes]]| / |4|Hail|"
FOES = "## Foes / |||  / |-|-| / |5|Orc| / |1|Imp|"
THIRDS, HALVES = "1/3 1/3 1/3", "1/2 1/2"


@pytest.mark.parametrize(
    ("text", "name", "readings"),
    [
        ("Birds / Heron / Crane", "", {"heading@1": HALVES, "row@1": THIRDS}),
        ("What they want / A way home. / Their ring.", "", {"heading@1": HALVES, "row@1": THIRDS}),
        ("Foe / Orc / Imp", "a.csv", {"heading@1": HALVES, "row@1": THIRDS}),
        ("Beast,Haunt / Wolf,Wood / Eel,Fen", "a.csv", {"heading@1": HALVES, "row@1": THIRDS}),
        ("Orc x3 / Imp x1", "", {"weights@1": "3/4 1/4", "text@1": HALVES}),
        ("3x Orc / 1x Imp", "", {"weights@1": "3/4 1/4", "text@1": HALVES}),
        ("60% Rain / 30% Snow", "", {"shares@1": "2/3 1/3", "gap@1": "3/5 3/10"}),
        ("4,Orc / 1,Imp", "a.csv", {"weights@1": "4/5 1/5", "rolls@1": "1/4 1/4"}),
        ("Orc,4 / Imp,1", "a.csv", {"weights@1": "4/5 1/5", "rolls@1": "1/4 1/4"}),
        ("4-Jan,Spy / 6-May,Envoy", "a.csv", {"ranges@1": "2/3 1/3"}),
        ("- Orc /   - with an axe / - Imp", "a.md", {"details@1": HALVES, "rows@1": THIRDS}),
        ("1 Wolf / Rain / 2 Bears", "", {"amounts@1": THIRDS, "rolls@1": HALVES}),
        ("d4 / 1-2 a song of / 4 kings / 3-4 a boot", "", {"text@3": HALVES, "row@3": "1/2 1/4 1/4"}),
        ("d2,Omen,Notes / 1,,wet / 2,,dry", "a.csv", {"next@2": HALVES}),
        (
            "|d2|Omen| / |-|-| / |1|Hail| / ||At sea| / |2|Fog|",
            "",
            {"text@4": HALVES, "subheading@4": HALVES},
        ),
        ("|d2|1|2| / |-|-|-| / |1|a|b| / |2|c|d|", "", {"both@3": "1/4 1/4 1/4 1/4", "row@3": HALVES}),
        (f"Even: 1d6 / Likely: 2d6kh1 /  / {BODY}", "", {"1d6@6": HALVES, "2d6kh1@6": "1/4 3/4"}),
        (f"Roll 2d6 /  / {BODY}", "", {"1d6@5": HALVES, "2d6@5": "1/12 1/3"}),
        (f"At night roll 2d6 and take the higher. /  / {BODY}", "", {"2d6kh1@5": "1/4 3/4", "d6@5": HALVES}),
        ("A miss costs 1d8 blood. / |Roll|x| / |-|-| / |6-|Miss| / |7+|Hit|", "", {"1d8@4": "3/4 1/4"}),
        (f"Elves roll with advantage. /  / {BODY}", "", {"2d6kh1@5": "1/4 3/4", "d6@5": HALVES}),
        (
            f"Roll 2d6, the worst counts. /  / {BODY}",
            "",
            {"2d6kl1@5": "3/4 1/4", "2d6kh1@5": "1/4 3/4", "d6@5": HALVES},
        ),
        (
            f"Roll three times and keep the best. /  / {BODY}",
            "",
            {"3d6kl1@5": "7/8 1/8", "3d6kh1@5": "1/8 7/8", "d6@5": HALVES},
        ),
        (
            f"The lower roll counts. /  / {BODY}",
            "",
            {"2d6kl1@5": "3/4 1/4", "2d6kh1@5": "1/4 3/4", "d6@5": HALVES},
        ),
        (f"Roll a d6 by day or 2d6 by night. /  / {BODY}", "", {"d6@5": HALVES, "2d6@5": "1/12 1/3"}),
        ("Roll d3: / - 2 axes / - 3 ropes / - 10 arrows", "", {"amounts@2": THIRDS, "rolls@2": "1/3 1/3"}),
        ("1-4 imps / 2-8 wolves / 1-6 rats", "", {"amounts@1": THIRDS, "rolls@1": "1/2 1/2 0"}),
        ("A few birds that I have used. / Heron / Crane", "", {"heading@1": HALVES, "row@1": THIRDS}),
        ("Exported from the isles / Grown here / Smuggled", "", {"heading@1": HALVES, "row@1": THIRDS}),
        ("The following day / Tonight / Never", "", {"heading@1": HALVES, "row@1": THIRDS}),
        ("Heron,3 / Crane,1", "", {"weights@1": "3/4 1/4", "text@1": HALVES}),
        ("d2 / 1 Rain / 2 Sun / Add 1 in summer.", "", {"text@4": HALVES, "note@4": HALVES}),
        ("Item,Cost,Weight / Rope,1,9 / Torch,1,1", "a.csv", {"weights@2": "9/10 1/10", "text@2": HALVES}),
        (LEVELS, "a.md", {"1d2@4": HALVES}),
    ],
)
def test_each_answer_gives_its_reading(text, name, readings):
    with pytest.raises(Unclear) as raised:
        dice.read_tables(lines(text), name)
    assert [answer for answer, _ in raised.value.question.choices] == list(readings)
    for answer, chances in readings.items():
        assert f"--read {answer} " in str(raised.value)
        for spelling in (answer, answer.partition("@")[0]):
            assert odds(one(lines(text), name, read=[spelling])) == chances.split()


def test_columns_of_different_lengths_are_asked_about():
    text = lines("Name,Sky / Ann,Rain / Bo,Fog / Cy,")
    with pytest.raises(Unclear, match="different lengths"):
        dice.read_tables(text, "a.csv")
    assert [table.labels for table in dice.read_tables(text, "a.csv", read=["tables"])] == [
        ["Ann", "Bo", "Cy"],
        ["Rain", "Fog"],
    ]
    assert one(text, "a.csv", read=["row"]).details(0) == "Sky: Rain"


def test_a_choice_of_rolls_is_asked_about():
    text = lines("Roll once, or roll for each column. /  / |d2|A|B| / |-|-|-| / |1|a|b| / |2|c|d|")
    with pytest.raises(Unclear, match="leaves a choice"):
        dice.read_tables(text)
    assert [len(dice.read_tables(text, read=[way])[0].results()) for way in ("columns", "row")] == [4, 2]


@pytest.fixture
def note(tmp_path):
    path = tmp_path / "a.md"
    path.write_text(lines(f"{FOES} /  / {OMENS} /  / ## Sky / {BODY}"), encoding="utf-8")
    return path


def test_what_was_left_out_is_said_whichever_table_is_asked_for(note):
    for verb in ("odds", "roll"):
        assert "“Foes” at line 4 was left out" in (said := companion(verb, note, "--table", "Sky").out)
        assert "--read weights@4" in said
    assert "--read weights@4" in companion("convert", note, "--table", "Sky").err


@pytest.mark.parametrize("words", [("roll",), ("odds", "--table", "Foes")])
def test_a_table_in_question_is_refused_and_no_other_takes_its_place(note, words):
    run = companion(words[0], note, *words[1:])
    assert (run.code, "“Foes” at line 4 is unclear" in run.err, "--read weights@4" in run.err) == (
        2,
        True,
        True,
    )
    run = companion(words[0], note, *words[1:], "--read", "weights@4", "--json")
    assert "Foes" in run.out
    assert "left out" not in json.dumps(json.loads(run.out))


def test_in_a_folder_an_answer_names_its_file(tmp_path):
    for name in ("my a.txt", "b.txt"):
        (tmp_path / name).write_text(lines("Birds / Heron / Crane"), encoding="utf-8")
    found = dice.load_tables(tmp_path, read=["heading@my-a.txt:1", "row@b.txt:1"])
    assert {table.name: len(table.rows) for table in found} == {"b": 3, "Birds": 2}


def test_a_table_without_a_die_can_be_claimed():
    text = lines(f"{OMENS} /  / ## Kit / |Thing|Use| / |-|-| / |Rope|Climb| / |Lamp|See|")
    assert [len(dice.read_tables(text, read=read)) for read in ([], ["table@10"])] == [1, 2]


def test_the_shelf_names_its_own_setting(session, note):
    with pytest.raises(Refusal, match=r"add read=weights@4"):
        session.do(["shelf", "add", lines(FOES)])
    assert "read=weights@4" in session.do(["shelf", "add", note.read_text()]).events[0].text
    session.do(["shelf", "add", lines(FOES), "read=weights@4"])
    assert odds(shelf(session)["Foes"]) == ["5/6", "1/6"]


def test_a_row_whose_table_has_gone_gets_a_warning(session, note):
    warning = "Row 1 calls a table that is not here: Foes."
    assert warning in dice.load_tables(note)["Omens"].warnings()
    session.do(["shelf", "add", note.read_text(), "read=weights"])
    assert shelf(session)["Omens"].warnings() == []
    session.do("shelf remove Foes")
    assert shelf(session)["Omens"].warnings() == [warning]
    session.do(["shelf", "add", lines(FOES), "read=weights"])
    assert shelf(session)["Omens"].warnings() == []
