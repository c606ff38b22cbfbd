"""What a release has promised. Add to the fixtures here; never change or remove what they hold.

`format-N/` has a save of each game in that format, and what it showed. Each save embeds that release's
table files, so it is their fixture too.
"""

import gzip
import json
import random
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

import pytest

from companion.core.files import load_tables
from companion.play import catalog
from companion.saves import Session
from companion.saves.database import FORMAT_VERSION
from companion.testing import Screen
from companion.testing.random_play import random_step

HERE = Path(__file__).parent
FIXTURES = sorted(HERE.glob("format-*/*.companion.gz"))


@pytest.fixture(params=FIXTURES, ids=lambda path: f"{path.parent.name}-{path.name.split('.')[0]}")
def released(request, tmp_path):
    (tmp_path / "save").write_bytes(gzip.decompress(request.param.read_bytes()))
    shown = request.param.with_name(request.param.name.replace(".companion.gz", ".json"))
    with Session(tmp_path / "save") as session:
        yield session, json.loads(shown.read_text(encoding="utf-8"))


def assert_within(old, new):
    """A view may gain keys, but must keep what it had."""
    if isinstance(old, dict):
        for key, value in old.items():
            assert_within(value, new[key])
    elif isinstance(old, list):
        for before, after in zip(old, new, strict=True):
            assert_within(before, after)
    else:
        assert old == new


def test_every_format_has_a_fixture_of_every_game():
    assert {path.parent.name for path in FIXTURES} == {f"format-{n}" for n in range(1, FORMAT_VERSION + 1)}
    assert {path.name.split(".")[0] for path in FIXTURES} == set(catalog.PACKAGES)


def test_a_released_save_opens_whole(released):
    session, shown = released
    session.verify()
    assert session.tokens() == shown["tokens"]
    assert [
        table for table in shown["shelf"] if table not in session.position().tray().model_dump_json()
    ] == []
    for seat, known in shown["seats"].items():
        assert [entry.text for entry in session.log(seat)] == known["log"]
        assert session.notices(seat) == known.get("notices", [])
        assert_within(known["view"], session.view(seat))


def test_a_released_save_can_be_played_on_and_undone_to_its_start(released):
    session, shown = released
    assert Screen.console(session).error is None
    session.redo()
    session.do(["draw", shown["shelf"][0]])
    played = bool(random_step(session, random.Random(1)))
    for _ in range(shown["steps"] + played + 2):
        session.undo()
        assert session.view()
    assert not session.can_undo()


def test_released_table_files_still_load(released, tmp_path):
    session, _ = released
    with closing(sqlite3.connect(session.path)) as sql:
        (blob,) = sql.execute("SELECT data FROM blobs, steps WHERE blobs.id = tables LIMIT 1").fetchone()
    (folder := tmp_path / "tables").mkdir()
    for name, text in json.loads(zlib.decompress(blob)).items():
        (folder / name).write_text(text, encoding="utf-8")
    assert type(load_tables(session.game, folder)) is type(session.position().tables)
