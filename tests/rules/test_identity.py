"""A game is its file together with what it imports and reads beside it."""

import errno
import gzip
import shutil
import sys
from pathlib import Path

import pytest

from companion import simulate, solve
from companion.analysis.bots import best
from companion.core.errors import ChangedRules, CompanionError, SaveError
from companion.play import catalog
from companion.rules.sources import digest_of
from companion.saves import Session, rules_file
from companion.testing import Screen
from companion.widgets.screens.app import App
from tests.support.cli import companion

RELEASED = Path(__file__).with_name("released")
GAME = """
from pathlib import Path
from companion import Rules, move
HERE = Path(__file__).parent
{top}
class Prize(Rules, players=1):
    won: int = 0

    @move(choices=lambda self, tables: (0, 1))
    def take(self, tables, chance, box):
        {inside}
        self.won += int({value}) if box else 6

    def result(self, tables):
        return [self.won] if self.won else None
"""
#: The file that holds the prize, and the code at the top, inside the rule, and for the value.
WAYS = {
    "import": ("prizes.py", "import prizes", "", "prizes.SIZE"),
    "from": ("prizes.py", "from prizes import SIZE as BIG", "", "BIG"),
    "star": ("prizes.py", "from prizes import *", "", "SIZE"),
    "import in a rule": ("prizes.py", "", "import prizes as p", "p.SIZE"),
    "package": ("kit/prizes.py", "import kit.relay", "", "kit.relay.SIZE"),
    "package in a rule": ("kit/prizes.py", "", "from kit import relay", "relay.SIZE"),
    "search path": (
        "kit/prizes.py",
        "import sys; sys.path.append(str(HERE / 'kit'))\nimport prizes",
        "",
        "prizes.SIZE",
    ),
    "read at load": (
        "prizes.csv",
        "SIZE = Path(__file__).with_name('pri' + 'zes.c' + 'sv').read_text()",
        "",
        "SIZE",
    ),
    "read in a rule": ("prizes.csv", "", "", "(HERE / 'prizes.csv').read_text()"),
    "plain name": ("prizes.csv", "", "with open('prizes.csv') as file: size = file.read()", "size"),
    "plain path": ("prizes.csv", "NAME = 'prizes.csv'; SIZE = Path(NAME).read_text()", "", "SIZE"),
    "name put together": ("kit/box1.csv", "", "", "(HERE / 'kit' / f'box{box}.csv').read_text()"),
}


def lay_out(way):
    """Write the game, and give its file and the way to set the prize."""
    name, top, inside, value = WAYS[way]
    Path("own/kit").mkdir(parents=True)
    Path("own/kit/relay.py").write_text("from .prizes import SIZE\n")
    (file := Path("own/prize.py").resolve()).write_text(GAME.format(top=top, inside=inside, value=value))

    def set_prize(size):
        Path("own", name).write_text(f"SIZE = {size}" if name.endswith(".py") else str(size))

    set_prize(7)
    return file, set_prize


def keep_the_old_rules():
    """A script is asked which rules hold, and the refusal ends with the way to keep the old ones."""
    refused = companion("do", "save", "note", "x")
    assert (refused.code, "has changed" in refused.err) == (2, True)
    with Session("save") as session, pytest.raises(ChangedRules):
        session.do("note x")
    assert companion("adopt", "save", refused.err.split('"')[-2]).code == 0


@pytest.mark.parametrize("way", WAYS)
def test_an_edit_beside_the_file_reaches_solving_but_not_a_save(way, monkeypatch):
    monkeypatch.setattr("sys.path", list(sys.path))
    monkeypatch.setattr(best, "_WORTH_KEEPING", 0)
    file, set_prize = lay_out(way)
    with Session.create("save", file) as session:
        assert solve(file).value == [*simulate(file, "best", 1).mean] == [7]
        set_prize(2)
        assert solve(file).value == [*simulate(file, "best", 1).mean] == [6]
        assert "scores 7" in session.preview("take 1").events[-1].text
        keep_the_old_rules()
        assert "scores 7" in companion("do", "save", "take", 1, "--preview").out
        rules_file.adopt(session.path, catalog.game(file))
        assert "scores 2" in session.preview("take 1").events[-1].text
    shutil.rmtree("own")
    companion("undo", "save")
    assert "scores 7" in companion("do", "save", "take", 1).out


def test_workers_get_a_games_neighbours_as_they_now_are():
    file, set_prize = lay_out("package in a rule")
    for size in (7, 9):
        set_prize(size)
        assert simulate(file, "best", 450, workers=2).mean == (size,)


def test_nothing_is_reused_of_a_game_that_reads_outside_its_folder(monkeypatch):
    monkeypatch.setattr(best, "_WORTH_KEEPING", 0)
    file, _ = lay_out("import")
    file.write_text(GAME.format(top="SIZE = (HERE.parent / 'far.csv').read_text()", inside="", value="SIZE"))
    for size, most in ((7, 7), (2, 6)):
        Path("far.csv").write_text(str(size))
        assert simulate(file, "best", 1).mean == (most,)


def test_files_that_a_game_writes_or_never_names_are_no_part_of_it():
    inside = "with LOG.open('a') as log: log.write('x')"
    Path("prize.py").write_text(GAME.format(top="LOG = HERE / 'moves.txt'", inside=inside, value=7))
    Path("results.csv").write_text("1")
    solve("prize.py")
    assert Path("moves.txt").exists()
    assert catalog.game("prize.py").version.digest == digest_of(Path("prize.py").read_bytes())


def test_a_rule_cannot_read_a_file_that_its_version_does_not_hold():
    Path("prize.py").write_text(GAME.format(top="", inside="", value="(HERE / 'ezirp'[::-1]).read_text()"))
    Path("prize").write_text("7")
    with pytest.raises(CompanionError, match="line 12: this reads prize, which must be known"):
        solve("prize.py")


def test_a_library_comes_before_its_namesake_beside_the_game():
    Path("csv.py").write_text("raise SystemExit")
    Path("prize.py").write_text(GAME.format(top="import csv", inside="", value="csv.QUOTE_NONE + 4"))
    assert solve("prize.py").value == [7]


def test_a_neighbour_may_hold_records_and_is_no_broken_game(data_folder):
    (games := data_folder / "games").mkdir()
    records = "from __future__ import annotations\nfrom dataclasses import dataclass\nSize = int\n"
    (games / "boxes.py").write_text(f"{records}@dataclass\nclass Box:\n    size: Size = 7\n")
    source = GAME.format(top="from boxes import Box", inside="", value="self.box.size")
    (games / "prize.py").write_text(source.replace("won: int = 0", "won: int = 0\n    box: Box = Box()"))
    home = Screen(App)
    assert "no game in it" not in home.text
    assert "Won 7" in home.press("Try the example: Prize").press("Take 1").text


def test_a_mistake_in_a_neighbour_is_told_by_its_line():
    file, _ = lay_out("import")
    Path("own/prizes.py").write_text("\nSIZE = 1 // 0")
    assert companion("check", file).err.startswith("prizes.py, line 2: ZeroDivisionError")


def test_a_copy_is_whole_or_absent_and_a_damaged_one_is_mended(data_folder, monkeypatch):
    file, set_prize = lay_out("read in a rule")

    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as disk:
        disk.setattr("os.fsync", full)
        with pytest.raises(SaveError, match="No space"):
            Session.create("save", file)
    assert not [path for path in data_folder.rglob("*") if path.is_file()]
    Session.create("save", file).close()
    for copy in (data_folder / "named-games").glob("*/prize*"):
        copy.write_bytes(b"")
    Session("save").close()
    set_prize(2)
    keep_the_old_rules()
    assert "scores 7" in companion("do", "save", "take", 1).out


def released(name):
    Path("save").write_bytes(gzip.decompress((RELEASED / f"{name}.companion.gz").read_bytes()))


@pytest.mark.parametrize("name", ["pig", "kuhn_poker", "shut_the_box"])
def test_a_released_save_of_an_example_goes_on(name):
    released(name)
    with Session("save") as session:
        assert session.do(session.options()[0].words).events


@pytest.mark.parametrize("since", ["nothing", "an edit", "an empty copy"])
def test_a_released_save_knows_its_game_by_the_one_file(since, data_folder):
    released("prize")
    source = (RELEASED / "prize.py").read_bytes()
    (games := data_folder / "games").mkdir()
    (kept := data_folder / "named-games" / digest_of(source)).mkdir(parents=True)
    (kept / "prize.py").write_bytes(b"" if since == "an empty copy" else source)
    (games / "prize.py").write_bytes(source.replace(b"+=", b"-=") if since == "an edit" else source)
    (games / "prize.csv").write_text("5")
    if since == "an edit":
        keep_the_old_rules()
    assert companion("do", "save", "take").code == 0
    (games / "prize.csv").write_text("100")
    if since != "an edit":
        keep_the_old_rules()
    assert companion("do", "save", "take").code == 0
    assert companion("show", "save", "--json").json["view"]["won"] == 15


def test_a_released_save_with_secrets_goes_on_and_its_seats_recall_it_all(data_folder):
    released("tug")
    (data_folder / "games").mkdir()
    shutil.copy(RELEASED.with_name("games") / "tug.py", data_folder / "games")
    with Session("save") as session:
        session.do("pull 1")
        at = session.position()
        seen = at.game.view(at.tables, at.state, "Ilse").observations
    assert [str(observation.move) for observation in seen] == ["None", "pull 1", "pull 2", "pull 2", "pull 1"]
