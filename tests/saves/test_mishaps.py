"""Whatever befalls the file or the process, no finished step is lost and nothing is made worse."""

import os
import random
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import closing
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace

import psutil
import pytest

from companion.core import writing
from companion.core.errors import SaveError
from companion.saves import Session, database, library
from companion.saves.database import FORMAT_VERSION
from companion.testing.secrecy import snapshot
from tests.support.cli import companion

WRITER = """
import sys
from companion.saves import Session, database, library
session = Session(sys.argv[1])
for number in range(100_000):
    session.do(["note", f"{sys.argv[2]}-{number} " + "x" * 3000])
    print(number, flush=True)
"""


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as sql:
        sql.executescript(script)


def test_a_kill_in_mid_write_loses_no_finished_step(tmp_path):
    path, luck = tmp_path / "save", random.Random(1)
    Session.create(path, "gossip").close()
    for attempt in range(6):
        with subprocess.Popen(
            [sys.executable, "-c", WRITER, path, str(attempt)], stdout=subprocess.PIPE
        ) as writer:
            writer.stdout.readline()
            time.sleep(luck.random() / 20)
            writer.kill()
            finished = 1 + len(writer.stdout.read().split())
        with Session(path) as session:
            session.verify()
            notes = [entry.text.split()[1] for entry in session.log(kinds=["note"])]
        kept = [note for note in notes if note.startswith(f"{attempt}-")]
        assert kept == [f"{attempt}-{number}" for number in range(len(kept))]
        assert len(kept) in (finished, finished + 1)


def _overwrite_middle(path):
    data = path.read_bytes()
    path.write_bytes(data[: len(data) // 2] + b"\xff" * 4096 + data[len(data) // 2 + 4096 :])


def _foreign(path):
    path.unlink()
    run_sql(path, "CREATE TABLE recipes (name)")


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.write_bytes(b""), "not a Companion save"),
        (lambda path: path.write_text("shopping list"), "not a Companion save"),
        (_foreign, "not a Companion save"),
        (lambda path: run_sql(path, f"PRAGMA user_version = {FORMAT_VERSION + 1}"), "newer Companion"),
        (lambda path: path.write_bytes(path.read_bytes()[:-5000]), "damaged"),
        (_overwrite_middle, "damaged"),
        (lambda path: run_sql(path, "UPDATE blobs SET data = x'00'"), "checksum"),
        (lambda path: run_sql(path, "DROP TABLE steps"), "damaged"),
        (lambda path: run_sql(path, "UPDATE save SET game = 'chess'"), "checksum"),
    ],
)
def test_a_bad_file_is_refused_and_left_untouched(bluff, spoil, message):
    bluff.close()
    spoil(bluff.path)
    before = {path: path.read_bytes() for path in bluff.path.parent.iterdir()}
    for words in (["show"], ["undo"], ["do", "note", "x"]):
        run = companion(words[0], bluff.path, *words[1:])
        assert (run.code, run.out) == (2, "")
        assert message in run.err
    assert {path: path.read_bytes() for path in bluff.path.parent.iterdir()} == before


def test_a_full_disk_refuses_the_step_and_play_goes_on_once_there_is_room(bluff):
    bluff._database._keep_open = True  # The limit lasts as long as the connection.
    sql, before = bluff._database.sql, snapshot(bluff)
    sql.execute("PRAGMA max_page_count = 1")  # SQLite now reports a full disk when the file would grow.
    with pytest.raises(SaveError, match="disk is full"):
        bluff.do(["note", "x" * 4000])
    assert snapshot(bluff) == before
    sql.execute("PRAGMA max_page_count = 1000000")
    bluff.do(["note", "x" * 4000])
    assert len(bluff.log(kinds=["note"])) == 1


@pytest.fixture
def locked_folder():
    """A folder with a save that can be read but not written, even when the tests run as root."""
    if os.name != "posix":
        pytest.skip("folder permissions are set the POSIX way")
    folder = Path(tempfile.mkdtemp())
    with Session.create(folder / "save", "gossip") as session:
        session.do("note before")
    (folder / "save").chmod(0o666)
    folder.chmod(0o555)
    yield folder
    folder.chmod(0o700)
    shutil.rmtree(folder)


class _Unprivileged:
    def __enter__(self):
        self.root = os.geteuid() == 0
        if self.root:
            os.seteuid(65534)

    def __exit__(self, *_):
        if self.root:
            os.seteuid(0)


def test_a_read_only_folder_can_be_read_and_refuses_a_step(locked_folder):
    before = (locked_folder / "save").read_bytes()
    with _Unprivileged(), Session(locked_folder / "save") as session:
        assert session.log()[-1].text == "Note: before"
        with pytest.raises(SaveError, match="read-only"):
            session.do("note after")
    assert (locked_folder / "save").read_bytes() == before


def test_new_never_overwrites(bluff):
    before = bluff.path.read_bytes()
    with pytest.raises(SaveError, match="already exists"):
        Session.create(bluff.path, "bluff")
    assert bluff.path.read_bytes() == before


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no device that is always full")
@pytest.mark.parametrize("words", [["export"], ["show", "--json"]])
def test_output_to_a_full_disk_gets_a_plain_message(session, words):
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "companion", *words, session.path]
        run = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (run.returncode, run.stderr) == (2, "The output could not be written in full: the disk is full.\n")


def test_a_windows_share_is_not_given_to_sqlite_as_a_host(session):
    assert database.file_uri(PureWindowsPath(r"\\nas\games\a #1.db")) == "file:////nas/games/a%20%231.db"
    assert database.file_uri(PureWindowsPath(r"C:\Games\a.db")) == "file:///C:/Games/a.db"
    if os.name == "posix":  # Here a path that begins with two slashes can be tried for real.
        sqlite3.connect(f"{database.file_uri(Path(f'/{session.path}'))}?mode=rw", uri=True).close()


def test_on_windows_a_save_is_not_held_open_so_it_can_be_put_away(tmp_path, monkeypatch):
    monkeypatch.setattr(database, "KEEP_OPEN", False)
    with Session.create(tmp_path / "held.companion", "freeplay") as session:
        session.do("join Ada"), session.undo(), session.redo()
        assert session.log()[-1].text == "Ada joins the table."
        assert str(session.path) not in [file.path for file in psutil.Process().open_files()]
        library.archive(session.path)
        with pytest.raises(SaveError, match="put away"):
            session.do("join Bo")


def test_on_macos_a_write_goes_past_the_cache_of_the_drive(session, tmp_path, monkeypatch):
    assert session._database.value("PRAGMA fullfsync") == 1
    flushed = []
    fcntl = SimpleNamespace(F_FULLFSYNC=51, fcntl=lambda file, what: flushed.append((file.read(), what)))
    monkeypatch.setitem(sys.modules, "fcntl", fcntl)
    monkeypatch.setattr(writing, "sys", SimpleNamespace(platform="darwin"))
    writing.write_whole(tmp_path / "presets", "whole")
    assert flushed == [(b"whole", 51)]


def test_a_file_that_a_page_is_just_reading_is_still_replaced_or_put_away(tmp_path):
    """Only Windows refuses to replace or move a file that is open."""
    writing.write_whole(path := tmp_path / "table-codes", "old")
    threading.Timer(0.2, path.open().close).start()
    writing.write_whole(path, "new")
    assert path.read_text() == "new"
    Session.create(save := library.new_path("Friday"), "freeplay").close()
    threading.Timer(0.2, save.open().close).start()
    library.archive(save)
    assert library.paths() == []
