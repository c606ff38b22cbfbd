"""Any input gives a result or our own error."""

import contextlib
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion import dice
from companion.core.chance import SeededChance
from companion.core.commands import Command
from companion.core.errors import CompanionError, Refusal
from companion.dice.shelving import Tray, apply
from companion.dice.tables.readers import pack
from companion.dice.tray import roll
from tests.dice.tables.test_formats import SHELVES

TOKENS = (
    "0 1 2 6 66 99999 d D % F { } [ ] ( ) , .. + - − * / x ! !! kh kl dh dl r ro e cs min max >= < = DI ²"
)
WORDS = "1 2 3 00 1-2 3-6 96-00 6- 10+ -4 0.5 25% 4-Jan 1;2 never d6 2d6 d66 1d6;1d6 d0 weight table min max"
CELLS = [
    *WORDS.split(),
    *[
        "Result",
        "Roll again",
        "Roll twice",
        "[[A]]",
        "A",
        "# A",
        "^A",
        "`dice: 2[[#^A]]`",
        "---",
        "- x",
        '"',
        "",
    ],
    *["!import-table-item --A --", "1d4 rats", "d6 A", "Roll on A", "٣", "\\", "1.", "d2+X"],
]
NAMES = st.sampled_from(["", "a.csv", "a.md", "a.txt", "a.json"])
JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-3, 8) | st.floats() | st.sampled_from(CELLS),
    lambda inner: st.lists(inner, max_size=3),
    max_leaves=4,
)


def objects(keys, values=JSON):
    return st.dictionaries(st.sampled_from(keys.split()), values, max_size=5)


def use(content, name=""):
    try:
        shelf = dice.read_tables(content, name)
    except CompanionError as error:
        assert str(error)  # noqa: PT017
        return
    assert dice.read_tables(pack(shelf.stored)).stored == shelf.stored
    for table in shelf:
        assert sum(table.odds()) <= 1
        assert all(table.warnings())
        assert table._repr_html_()
        with contextlib.suppress(Refusal):
            assert sum(table.results(all_matches=True, modifier=1).values()) == 1
        with contextlib.suppress(Refusal):
            assert table.draw(2, seed=1)[0].trail
    for form in ("md", "csv", "foundry"):
        with contextlib.suppress(Refusal):
            assert shelf.write(form)


def try_expression(text):
    """Whether it was accepted."""
    try:
        rolled, odds = dice.roll(text, seed=1, DI=2), dice.odds(text, DI=2)
    except Refusal:
        return False
    assert odds[rolled.total] > 0
    return True


def share_accepted(attempt, examples, *strategies):
    """Refusing everything would pass each single case, so the cases that were accepted are counted."""
    accepted = []

    @settings(max_examples=examples)
    @given(st.tuples(*strategies))
    def each(case):
        accepted.append(attempt(*case))

    each()
    return sum(accepted) / len(accepted)


def test_expressions():
    texts = st.lists(st.sampled_from(TOKENS.split()), max_size=9).map("".join) | st.text(max_size=12)
    assert share_accepted(try_expression, 600, texts) > 0.01


@settings(max_examples=400)
@given(
    st.lists(st.lists(st.sampled_from(CELLS), min_size=1, max_size=4), max_size=7),
    st.sampled_from([" ", ",", "\t", "|", "markdown"]),
    NAMES,
)
def test_grids_of_likely_cells(rows, separator, name):
    lines = [("|" if separator == "markdown" else separator).join(cells) for cells in rows]
    use("\n".join([*lines[:1], *["|-|-|"] * (separator == "markdown"), *lines[1:]]), name)


@settings(max_examples=200)
@given(
    st.sampled_from(SHELVES),
    st.integers(0, 600),
    st.integers(0, 30),
    st.sampled_from(CELLS) | st.text(max_size=3),
)
def test_damaged_files(text, start, length, patch):
    start %= len(text)
    use(text[:start] + patch + text[start + length :])


@settings(max_examples=150)
@given(
    objects("name formula _id description replacement flags _stats"),
    st.lists(objects("range rangeL rangeH text name weight type documentUuid collection") | JSON, max_size=3),
)
def test_foundry_documents(document, results):
    use(json.dumps(document | {"results": results}))


@settings(max_examples=100)
@given(
    st.sampled_from(CELLS), st.lists(st.lists(st.lists(st.none() | st.integers(), min_size=2, max_size=2)))
)
def test_packed_tables(die, spans):
    rows = [{"spans": runs, "text": "x"} for runs in spans]
    use(json.dumps({"companion_tables": [{"name": "A", "die": die, "rows": rows}]}))


@given(st.binary(max_size=60) | st.binary(max_size=30).map(b"PK\x03\x04".__add__), NAMES)
def test_bytes(data, name):
    use(data, name)


@settings(max_examples=300)
@given(
    st.sampled_from(["roll", "draw", "shelf"]),
    st.lists(
        st.sampled_from([*CELLS, "add", "remove", "reset", "to=Ana", "n=0", "n=3", "X=2", "to=", "="]),
        max_size=4,
    ),
    st.sampled_from(["gm", "Ana"]),
)
def test_tray_commands(verb, words, seat):
    tray = Tray(tables=dice.read_tables("d2 A\n1 x\n2 y").stored)
    before = tray.model_dump_json()
    arguments = Command((verb, *words), seat), SeededChance(1), ["Ana"]
    try:
        events = [roll(*arguments)] if verb == "roll" else apply(tray, *arguments)
    except Refusal:
        assert tray.model_dump_json() == before
    else:
        assert all(json.dumps(event.data) for event in events)


PROGRAM_WORDS = (
    "let~a= let~b= ; ; a a b , ( ) ( ) { } 2d3 d2 3d2 0 1 2 ~if~ ~else~ ~and~ ~or~ not~ count( highest( "
    'lowest( ranked( widest( repeat( sum( floor( draw( risk( "x" "" d{"x",""} {"x":2} >= = < + - * / % ** '
    "1.5 d kh1 d1 ! !p x xo2 f1 df cs> u s r1 ms1 even [fire] # [[ ]]"
)
FORMS = (
    "({}+{});({}/{});({}={});({}**{});({} or {});({0} if {1} else {0});({0} if d2>1 else {1});{{{},{}}};"
    "{{{},{}}}kh1;({})d({});count({}>{});count({},{});highest({},{});widest({});repeat({},{});abs({})"
)
PIECES = st.sampled_from([word.replace("~", " ") for word in PROGRAM_WORDS.split()])
#: Text that is mostly well formed, so that it gets past the parser.
SHAPES = st.recursive(
    st.sampled_from(["a", "b", "0", "2", "d3", "2d2!", '"x"', '2d{"x",""}', 'draw(1,{"x":2})', "2d3cs>1"]),
    lambda inner: st.builds(str.format, st.sampled_from(FORMS.split(";")), inner, inner),
    max_leaves=5,
)
PROGRAMS = st.builds(
    "let a={}; let b={}; {}".format,
    st.sampled_from(["2d3", "d2-1", 'd{"x","y"}']),
    SHAPES.filter(lambda text: "b" not in text),
    SHAPES,
)


def try_program(text, dialect):
    """Whether it was accepted."""
    try:
        rolled = dice.roll(text, seed=1, depth=1, dialect=dialect)
        assert json.dumps([rolled.as_json(), rolled.warnings, rolled._repr_html_()])
        odds = dice.odds(text, depth=1, dialect=dialect)
        assert odds[rolled.total] > 0
        assert json.dumps([odds.warnings, odds._repr_html_(), odds.summary])
    except Refusal:
        return False
    return True


def test_programs():
    texts = st.lists(PIECES, max_size=10).map("".join) | PROGRAMS
    assert share_accepted(try_program, 700, texts, st.sampled_from(["", "", "roll20", "foundry"])) > 0.08


@pytest.mark.parametrize(
    "text",
    [
        "-" * 299 + "1",
        '"a" if d2>1 else ' * 115 + '"b"',
        "let a=d2;" + "+".join(["a"] * 299),
        "let a=d2;" + " or ".join(["not a"] * 149),
        "let a=d2;" + "**".join(["a"] * 299),
        "let a=2d2;" + "".join(f"let {'a' * (n + 1)}={{{'a' * n},{'a' * n}}};" for n in range(1, 30)) + "1",
        "let a=d2;"
        + "".join(f"let {'a' * (n + 1)}={'a' * n}+{'a' * n};" for n in range(1, 33))
        + "a" * 33
        + ">1",
        "repeat(9999, repeat(9999, repeat(9999, d6)))",
        "(((d100)d100)d100)d100",
        "let a=d1000; let b=d1000; let c=d1000; a*b*c, a, b, c",
        "let p=200d100; widest(p), highest(p, 50), count(p>3)",
        "500d6x>3kh250",
        "risk(d100, d100)",
        'draw(5000, {"a": 9000, "b": 9000, "c": 9000})',
        "9**9**9",
    ],
    ids=lambda text: text[:30],
)
def test_deep_or_huge_programs_give_a_result_or_our_own_error(text):
    for use in (dice.roll, dice.odds):
        try:
            found = use(text)
        except Refusal as error:
            assert any(word in str(error) for word in ("limit", "at most", "too large"))  # noqa: PT017
        else:
            assert found.reading
            assert len(found.warnings) < 2
