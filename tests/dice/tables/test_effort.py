"""Text that is costly to read is refused with its cause, and large ordinary files are not."""

import io
import json
import zipfile

import pytest

from companion import dice
from companion.core.errors import TableError
from companion.dice.tables import effort
from companion.dice.tables.formats.html import table_cells
from companion.dice.tables.formats.yaml import load_yaml
from companion.dice.tables.readers import pack

NOTE = "# Keep\n\nThe **old keep** stands over [[Harbour]], and owes *everyone* 2d6 gold.\n\n**AC** 15\n"
TABLE = "|d2|Find|\n|-|-|\n|1|{0}|\n|2|{0}|\n"


@pytest.fixture
def little_effort(monkeypatch):
    monkeypatch.setattr(effort, "MAX_READING_WORK", 5000)


def zipped(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        *(
            ("a.md", TABLE.format(mark * 390))
            for mark in ("[a](", "*a*", "<b>", "[[a]]", "1d6 ", "roll on a ")
        ),
        ("a.md", "- a\n" * 1000),
        ("a.md", "<table><tr><td>" * 1000),
        ("a.md", "<table>" + "<tr><td colspan=99>a" * 100),
        ("a.yaml", "- a\n" * 3000),
        ("a.json", json.dumps({"results": ["a"] * 1000})),
        ("a.json", json.dumps({"rows": [{"min": 1, "max": 1}] * 1000})),
        ("", pack(dice.read_tables(TABLE.format("1d6 " * 390)).stored)),
    ],
    ids=range(13),
)
def test_dense_text_is_refused(little_effort, name, text):
    with pytest.raises(TableError, match="more than the limit of markup, links and dice"):
        dice.read_tables(text, name)


def test_a_folder_holds_any_number_of_ordinary_notes_but_not_of_dense_ones(little_effort):
    table = {"Find.md": TABLE.format("Dust")}
    assert len(dice.read_tables(zipped(table | {f"{at}.md": NOTE for at in range(50)}), "a.zip")) == 1
    with pytest.raises(TableError, match=r"a\.zip: “\d+\.md” has more than the limit"):
        dice.read_tables(zipped(table | {f"{at}.md": "*a*" * 120 for at in range(50)}), "a.zip")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "head", "row"),
    [
        ("a.md", "\n|d10000|Find|\n|-|-|\n", "|{0}|**Find {0}**, worth 1d4 gold|\n"),
        ("a.md", "\n## d10000 Find\n\n", "{0}. Find {0}\n"),
        (
            "a.md",
            "\n<table><tr><th>d10000</th><th>Find</th></tr>\n",
            "<tr><td>{0}</td><td>Find {0}</td></tr>\n",
        ),
        ("a.yaml", "rows:\n", "- {{roll: {{min: {0}, max: {0}}}, text: Find {0}}}\n"),
    ],
    ids=["markdown", "list", "html", "yaml"],
)
def test_the_longest_table_is_read_in_every_form(name, head, row):
    (table,) = dice.read_tables(head + "".join(map(row.format, range(1, 10_001))), name)
    assert len(table.rows) == 10_000


def test_html_may_leave_out_end_tags_and_hold_a_table_in_a_cell():
    source = "<table><tr><th>d2<th>Find<tr><td>1<td>Salt &amp; <table><tr><td>tin</table> ore"
    source += "<tr><td>2<td>Dust</table>"
    assert table_cells(source) == [["d2", "Find"], ["1", "Salt & tin ore"], ["2", "Dust"]]


@pytest.mark.parametrize(
    ("written", "meant"),
    [("on", "on"), ("1:30", "1:30"), ("010", 10), ("2020-01-01", "2020-01-01"), ("~", None)],
)
def test_yaml_guesses_at_no_kind_of_value(written, meant):
    assert load_yaml(f"text: {written}") == [{"text": meant}]


def test_yaml_is_read_as_its_version_1_2_says():
    text = """
base: &a.b {word: No, quoted: "12", number: 012, real: 1.50, empty: , flag: true, text: R&D.x *a.b}
more: {word: Yes?, <<: *a.b}
"""
    base = {"word": "No", "quoted": "12", "number": 12, "real": 1.5, "empty": None, "flag": True}
    base["text"] = "R&D.x *a.b"
    assert load_yaml(text) == [{"base": base, "more": base | {"word": "Yes?"}}]
