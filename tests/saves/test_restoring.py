"""Whatever befalls a save or its spare copy, the game comes back with at most its last step lost."""

import gzip
import os
import random
import shutil
import sqlite3
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import pytest

from companion.core.errors import LostSave, SaveError
from companion.saves import Session, copies, library
from companion.saves.copies import SpareCopy
from companion.saves.restoring import restore
from tests.saves.test_damage import played, read
from tests.saves.test_mishaps import WRITER, run_sql
from tests.support.cli import companion

COMPATIBILITY = Path(__file__).parents[1] / "compatibility"


@pytest.fixture
def save(tmp_path):
    return played(tmp_path / "court.companion", 2)


def notes(path):
    with Session(path) as session:
        session.verify()
        return [entry.text.split()[1] for entry in session.log(kinds=["note"])]


def flip(path, place, bit):
    data = bytearray(path.read_bytes())
    data[place] ^= 1 << bit
    path.write_bytes(data)


def rot(path, text):
    """Spoil some text as a disk does, without a trace in the file's time."""
    status = path.stat()
    flip(path, path.read_bytes().index(text), 0)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


def another_game(path):
    other = path.with_name("other.companion")
    Session.create(other, "gossip", seed=1).close()
    shutil.copyfile(other, path)


MISHAPS = {
    "deleted": Path.unlink,
    "deleted with its folder": lambda path: shutil.rmtree(path.parent),
    "emptied": lambda path: path.write_bytes(b""),
    "overwritten by text": lambda path: path.write_text("shopping list"),
    "overwritten by another game": another_game,
    "cut in half": lambda path: path.write_bytes(path.read_bytes()[: path.stat().st_size // 2]),
    "cut by a byte": lambda path: path.write_bytes(path.read_bytes()[:-1]),
    "without a table": lambda path: run_sql(path, "DROP TABLE steps"),
    "called newer": lambda path: flip(path, 63, 0),
    "called unwritable": lambda path: flip(path, 18, 1),
}


@pytest.mark.parametrize("mishap", MISHAPS)
def test_a_save_comes_back_whole_and_what_it_replaces_is_kept(save, mishap):
    sound = read(save)
    MISHAPS[mishap](save)
    spoilt = save.read_bytes() if save.exists() else None
    for command in ("show", "deadline", "recap"):
        assert f'companion restore "{save}"' in companion(command, save).err
    answer = companion("restore", save, "--json").json
    assert (answer["restored"], answer["status"], answer["lost"]) == (True, "Round 3", [])
    assert read(save) == sound
    assert (answer["kept"] and Path(answer["kept"]).read_bytes()) == spoilt
    assert companion("restore", save, "--json").json["restored"] is False
    assert companion("do", save, "note", "after").code == 0
    save.unlink()
    restore(save)
    assert notes(save) == ["after"]


@pytest.mark.parametrize("mishap", [name for name in MISHAPS if name != "overwritten by another game"])
def test_a_spoilt_copy_is_made_again_before_the_next_step(save, mishap):
    with Session(save) as session:
        MISHAPS[mishap](SpareCopy(save).path)
        session.do("note after")
    sound = read(save)
    save.unlink()
    restore(save)
    assert read(save) == sound


@pytest.mark.parametrize(
    ("flips", "filler"),
    [(24, 0), pytest.param(300, 0, marks=pytest.mark.slow), pytest.param(60, 200, marks=pytest.mark.slow)],
)
def test_any_flipped_bit_is_mended(tmp_path, flips, filler):
    save, luck = played(tmp_path / "save", 3, filler), random.Random(flips)
    copy, sound, mended = SpareCopy(save).path, read(save), Counter()
    for number in range(flips):
        target = (save, copy)[number % 2]
        flip(target, luck.randrange(target.stat().st_size), luck.randrange(8))
        if target == copy:
            Session(save).close()
            save.unlink()
        done = restore(save)
        mended[target] += done.changed
        assert (read(save), done.lost) == (sound, [])
    assert mended[save] > 0
    assert mended[copy] == flips // 2


def test_a_bit_flipped_in_each_file_is_mended_from_the_other(save):
    for word in ("first", "second"):
        companion("do", save, "note", word)
    sound = read(save)
    for path, text in ((save, b"Note: first"), (SpareCopy(save).path, b"Note: second")):
        flip(path, path.read_bytes().rindex(text), 0)
    assert (restore(save).lost, read(save)) == ([], sound)


@pytest.mark.slow
def test_every_bit_of_the_header_is_harmless_or_mended(tmp_path):
    Session.create(save := tmp_path / "save", "freeplay").close()
    for number in range(100 * 8):
        flip(save, *divmod(number, 8))
        restore(save)
        with Session(save) as session:
            session.do(["note", str(number)])
    assert notes(save) == list(map(str, range(100 * 8)))


def test_after_a_kill_the_copy_lacks_at_most_the_last_step(tmp_path):
    save, luck = tmp_path / "save", random.Random(2)
    Session.create(save, "gossip").close()
    for attempt in range(4):
        command = [sys.executable, "-c", WRITER, save, str(attempt)]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as writer:
            writer.stdout.readline()
            time.sleep(luck.random() / 20)
            writer.kill()
            finished = 1 + len(writer.stdout.read().split())
        save.unlink()  # Any journal stays behind.
        restore(save)
        kept = [note for note in notes(save) if note.startswith(f"{attempt}-")]
        assert kept == [f"{attempt}-{number}" for number in range(len(kept))]
        assert len(kept) in (finished, finished + 1)


def test_two_writers_leave_a_copy_with_the_steps_of_both(save):
    script = WRITER.replace("100_000", "25")
    writers = [
        subprocess.Popen([sys.executable, "-c", script, save, name], stdout=subprocess.DEVNULL)
        for name in "ab"
    ]
    assert [writer.wait() for writer in writers] == [0, 0]
    assert library.earlier(save) == []
    save.unlink()
    restore(save)
    assert sorted(notes(save)) == sorted(f"{name}-{number}" for name in "ab" for number in range(25))


def test_with_no_room_for_the_copy_it_never_falls_two_steps_behind(save, monkeypatch):
    def full(*_, **__):
        raise OSError(28, "No space left on device")

    def connect(target, *arguments, real=sqlite3.connect, **keywords):
        sql = real(target, *arguments, **keywords)
        if "latest" in target:
            sql.execute("PRAGMA max_page_count = 1")
        return sql

    with Session(save) as session:
        with monkeypatch.context() as disk:
            disk.setattr(sqlite3, "connect", connect)
            disk.setattr(shutil, "copyfile", full)
            session.do(["note", "first " + "x" * 3990])
            with pytest.raises(SaveError, match=r"Nothing was changed.*spare copy.*No space"):
                session.do("note second")
        session.do("note third")
    save.unlink()
    restore(save)
    assert notes(save) == ["first", "third"]


def test_a_restore_that_finds_no_room_changes_nothing(save, monkeypatch):
    sound = read(save)
    save.write_bytes(b"spoilt")
    with monkeypatch.context() as disk:
        disk.setattr(os, "fsync", lambda _: os.write(os.open("/dev/full", os.O_WRONLY), b"x"))
        assert companion("restore", save).code == 2
    assert save.read_bytes() == b"spoilt"
    restore(save)
    assert read(save) == sound


def test_a_step_that_only_the_damaged_save_has_is_brought_back(save):
    copy = SpareCopy(save).path
    behind = copy.read_bytes()
    companion("do", save, "note", "last")
    copy.write_bytes(behind)
    run_sql(save, "UPDATE events SET text = 'spoilt' WHERE id = (SELECT min(id) FROM events)")
    assert (restore(save).lost, notes(save)) == ([], ["last"])
    copy.write_bytes(behind)
    run_sql(save, "UPDATE steps SET status = 'spoilt' WHERE id = (SELECT max(id) FROM steps)")
    assert (restore(save).lost, notes(save)) == (["The last step was lost."], [])


def test_damage_to_an_old_row_stops_play_at_once_and_says_the_way_back(tmp_path):
    save = played(tmp_path / "large", 1, notes=200)
    with Session(save) as session:
        flip(save, save.read_bytes().index(b"Note: ") + 9, 0)
        with pytest.raises(LostSave, match="companion restore"):
            session.do("note unaware")
        restore(save)
        session.do("note aware")
    assert [companion(verb, save).code for verb in ("backup", "show", "export")] == [0, 0, 0]


def test_damage_that_leaves_no_trace_is_found_by_a_reader_or_within_a_day(save):
    companion("do", save, "note", "early")
    rot(save, b"Note: early")
    with Session(save) as console, Session(save, check=False) as other:
        assert console.trouble() is None
        with pytest.raises(LostSave):
            other.log()
        assert "damaged" in console.trouble().problem
    restore(save)
    rot(save, b"Note: early")
    os.utime(SpareCopy(save).folder / "origin.json", (0, time.time() - 25 * 3600))
    with pytest.raises(LostSave):
        Session(save)


def test_a_backup_put_in_its_place_plays_on_and_the_later_game_is_kept(save):
    backup = companion("backup", save, "--json").json["backup"]
    companion("do", save, "note", "later")
    shutil.copyfile(backup, save)
    assert "overwritten" in companion("do", save, "note", "instead").err
    assert companion("do", save, "note", "again").err == ""
    (earlier,) = companion("restore", save, "--json").json["earlier"]
    assert notes(save) == ["instead", "again"]
    kept = companion("restore", save, "--from", earlier, "--json").json["kept"]
    assert notes(save) == ["later"]
    assert companion("restore", save, "--from", kept).code == 0
    assert notes(save) == ["instead", "again"]


def test_a_new_game_under_the_name_of_a_deleted_one_leaves_its_copy(save):
    save.unlink()
    Session.create(save, "freeplay").close()
    assert [copy.status for copy in library.earlier(save)] == ["Round 3"]


def test_going_back_to_a_damaged_backup_is_refused(save, tmp_path):
    (backup := tmp_path / "backup").write_bytes(save.read_bytes()[:-5000])
    before = save.read_bytes()
    run = companion("restore", save, "--from", backup)
    assert (run.code, save.read_bytes()) == (2, before)
    assert f"{backup} is damaged" in run.err


def test_a_backup_of_a_save_with_a_damaged_schema_is_refused(save):
    flip(save, save.read_bytes().index(b"previous_of_kind"), 0)
    assert companion("backup", save).code == 2
    assert list(save.with_name("backups").iterdir()) == []


@pytest.mark.parametrize("format", ["format-1", "format-2"])
def test_a_released_save_gets_its_copy_when_it_is_first_seen(tmp_path, format):
    old = gzip.decompress((COMPATIBILITY / format / "gossip.companion.gz").read_bytes())
    (save := tmp_path / "old.companion").write_bytes(old)
    shown = companion("show", save).out
    save.unlink()
    assert companion("restore", save).code == 0
    assert companion("show", save).out == shown


def test_an_upgrade_keeps_the_old_file(tmp_path):
    old = gzip.decompress((COMPATIBILITY / "format-1" / "gossip.companion.gz").read_bytes())
    (save := tmp_path / "old.companion").write_bytes(old)
    Session(save).close()
    assert save.read_bytes() != old
    assert [path.read_bytes() for path in SpareCopy(save).earlier()] == [old]


def test_with_no_copy_a_lost_line_is_marked_and_the_rest_is_whole(save):
    companion("do", save, "note", "early")
    companion("do", save, "note", "late")
    shutil.rmtree(SpareCopy(save).folder)
    flip(save, save.read_bytes().index(b"Note: early"), 0)
    assert restore(save).lost == ["The text of 1 line of the log was lost."]
    with Session(save) as session:
        assert [entry.text for entry in session.log(last=2)] == [
            "(This line was lost to damage.)",
            "Note: late",
        ]
        assert session.undo() == "note late"
    assert notes(save) == []


@pytest.mark.parametrize("table", ["blobs", "steps", "rolls", "entries", "writes"])
def test_with_no_copy_the_position_outlasts_a_lost_row(save, table):
    with Session(save) as session:
        view, tokens = session.view(), session.tokens()
    shutil.rmtree(SpareCopy(save).folder)
    run_sql(save, f"DELETE FROM {table} WHERE id = (SELECT min(id) FROM {table})")
    assert "Undo cannot go back" in restore(save).lost[0]
    assert read(save)
    with Session(save) as session:
        assert (session.view(), session.tokens()) == (view, tokens)
        session.do("end-round")
        assert session.undo() == "end-round"
        session.verify()


def test_with_both_files_cut_short_an_early_position_comes_back_and_earlier_copies_are_named(save):
    companion("restore", save, "--from", companion("backup", save, "--json").json["backup"])
    for seed in range(10):
        companion("do", save, "note", random.Random(seed).randbytes(1000).hex())
    for path in (save, SpareCopy(save).path):
        path.write_bytes(path.read_bytes()[:-12288])
    run = companion("restore", save)
    assert (run.code, "were lost" in run.out, "--from" in run.out) == (0, True, True)
    assert len(notes(save)) < 10


def test_with_nothing_left_restoring_is_refused(tmp_path):
    (junk := tmp_path / "junk").write_text("shopping list")
    assert "too little is left" in companion("restore", junk).err
    assert "no copy is kept" in companion("restore", tmp_path / "never").err
    assert junk.read_text() == "shopping list"


def test_deleting_for_good_asks_first_and_leaves_no_copy_under_any_name(save, tmp_path):
    Session.create(bystander := tmp_path / "bystander", "freeplay").close()
    bystander.unlink()
    renamed = save.rename(tmp_path / "renamed.companion")
    companion("do", renamed, "note", "hush")
    assert companion("delete", renamed).code == 2
    assert renamed.exists()
    assert companion("delete", renamed, "--yes").code == 0
    assert list(copies.copies_folder().rglob("*.companion")) == [SpareCopy(bystander).path]
    assert not renamed.exists()


def test_the_copy_of_a_temporary_save_goes_a_month_after_the_save(save, tmp_path):
    Session.create(gone := tmp_path / "gone", "freeplay").close()
    gone.unlink()
    for path in (save, gone):
        os.utime(SpareCopy(path).path, (0, time.time() - 31 * 24 * 3600))
    assert (
        subprocess.run([sys.executable, "-m", "companion", "new", "freeplay", tmp_path / "next"]).returncode
        == 0
    )
    assert [SpareCopy(path).path.exists() for path in (save, gone)] == [True, False]
