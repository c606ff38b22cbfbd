"""What a release has promised. Add to the fixtures here; never change or remove what they hold.

`format-N/` has a save of each game in that format, and what it showed. Each save embeds that release's
table files, so it is their fixture too.
"""

import gzip
import inspect
import json
import random
import sqlite3
import zlib
from contextlib import closing
from importlib import import_module
from pathlib import Path

import pytest

import companion
from companion.core.files import load_tables
from companion.play import catalog
from companion.released_paths import MOVED
from companion.saves import Session
from companion.saves.database import FORMAT_VERSION
from companion.testing import Screen
from companion.testing.random_play import random_step

HERE = Path(__file__).parent
FIXTURES = sorted(HERE.glob("format-*/*.companion.gz"))
#: Every name in their `__all__` is promised, so a new one must be listed.
PUBLIC_MODULES = [
    "companion",
    "companion.dice",
    "companion.saves",
    "companion.widgets",
    *catalog.PACKAGES.values(),
    *(f"companion.analysis.{name}" for name in ("enumeration", "notebook")),
    *(
        f"companion.games.reign.{name}"
        for name in ("odds", "odds.graphs", "odds.supply", "policies", "simulate", "simulate.lab")
    ),
    *(f"companion.games.silvereye.{name}" for name in ("odds.algebra", "simulate")),
]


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


def public_names():
    for module in map(import_module, PUBLIC_MODULES):
        for name in getattr(module, "__all__", []):
            value = getattr(module, name)
            members = vars(value) if inspect.isclass(value) else []
            yield f"{module.__name__}.{name}"
            yield from (f"{module.__name__}.{name}.{key}" for key in members if not key.startswith("_"))


def pinned(file):
    """Each name in a list, with its arguments in order. `=` marks a default."""
    lines = (HERE / file).read_text(encoding="utf-8").splitlines()
    return {name: rest for name, *rest in map(str.split, lines)}


def resolve(name):
    """What a dotted name means. A field without a default is no attribute of its class, and gives None."""
    found = companion
    for part in name.split(".")[1:]:
        if hasattr(found, part):
            found = getattr(found, part)
        elif inspect.isclass(found) and part in found.__annotations__:
            found = None
        else:
            found = import_module(f"{found.__name__}.{part}")
    return found


def arguments(item):
    if not (inspect.isfunction(item) or inspect.ismethod(item)):
        return []
    parameters = inspect.signature(item).parameters.values()
    return [p.name + "=" * (p.default is not p.empty) for p in parameters if p.name != "self"]


@pytest.mark.parametrize("file", ["public_names.txt", "game_author_names.txt"])
def test_promised_names_keep_their_arguments(file):
    for name, before in pinned(file).items():
        present = arguments(resolve(name))
        if before[-1:] == present[-1:] == ["values"]:  # **values has to come last.
            before, present = before[:-1], present[:-1]
        assert present[: len(before)] == before, name
        assert all(added.endswith("=") for added in present[len(before) :]), name


def test_a_new_public_name_is_listed():
    assert set(public_names()) - set(pinned("public_names.txt")) == set()


@pytest.mark.parametrize(("old", "new"), MOVED.items())
def test_a_released_import_path_gives_the_very_module_that_moved(old, new):
    assert import_module(old) is import_module(new)
