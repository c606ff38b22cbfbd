"""A file is written whole or not at all."""

import subprocess
import sys

import pytest

from companion.core.writing import aside, write_whole

KILLED = """
import os, sys, pathlib
from companion.core.writing import aside
with aside(pathlib.Path(sys.argv[1])) as draft:
    draft.write_text("half")
    os._exit(9)
"""
COUNTER = """
import sys, pathlib
from companion.core.writing import locked, write_whole
path = pathlib.Path(sys.argv[1])
for _ in range(30):
    with locked(path):
        write_whole(path, str(int(path.read_text()) + 1))
"""


def test_a_kill_leaves_the_old_file_and_the_next_write_clears_up(tmp_path):
    write_whole(path := tmp_path / "notes", "old")
    assert subprocess.run([sys.executable, "-c", KILLED, path]).returncode == 9
    assert (path.read_text(), len(list(tmp_path.iterdir()))) == ("old", 2)
    write_whole(path, "new\r\n")
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (b"new\r\n", [path])


def test_a_folder_appears_with_all_of_its_files(tmp_path):
    with aside(variant := tmp_path / "variant") as draft:
        draft.mkdir()
        (draft / "rules.toml").write_text("goal = 1")
        assert not variant.exists()
    assert (variant / "rules.toml").read_text() == "goal = 1"


def test_a_name_that_is_taken_meanwhile_is_not_written_over(tmp_path):
    def race(path):
        with aside(path, overwrite=False) as draft:
            draft.write_text("mine")
            path.write_text("theirs")

    with pytest.raises(FileExistsError):
        race(tmp_path / "notes")
    assert (tmp_path / "notes").read_text() == "theirs"


def test_two_writers_lose_nothing(tmp_path):
    write_whole(path := tmp_path / "count", "0")
    writers = [subprocess.Popen([sys.executable, "-c", COUNTER, path]) for _ in range(2)]
    assert [writer.wait() for writer in writers] == [0, 0]
    assert path.read_text() == "60"
