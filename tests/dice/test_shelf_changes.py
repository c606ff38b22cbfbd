"""Changing one table of a shelf, drawing more than is left, and saving presets from two processes."""

import subprocess
import sys

import pytest

from companion.core.errors import Refusal
from companion.dice import mechanics
from companion.saves import Session

BIRDS = "d4 Birds\n1 Owl\n2 Wren\n3 Lark\n4 Rook"


def names(session):
    return [table.name for table in session.position().tray().tables]


def test_a_rename_stores_no_table_again_and_outlasts_other_changes(session):
    session.do(["shelf", "add", f"{BIRDS}\n\nd1 Sky\n1 A [[Birds]]\n\nd2 Coin\n1 Heads\n2 Tails"])
    stored = session.position().shelf_json
    session.do("shelf rename Birds Fowl"), session.do("shelf rename Fowl Wings")
    assert session.position().shelf_json == stored
    with Session(session.path) as reopened:
        assert names(reopened) == ["Wings", "Sky", "Coin"]
    session.do("shelf remove Coin")
    assert names(session) == ["Wings", "Sky"]
    session.do("draw Sky")
    assert session.log()[-1].data["result"] in ("A Owl", "A Wren", "A Lark", "A Rook")
    session.undo(), session.undo(), session.undo()
    assert names(session) == ["Fowl", "Sky", "Coin"]


def test_a_rename_that_closes_a_circle_is_refused(session):
    session.do(["shelf", "add", "d1 Hen\n1 An [[Egg]]\n\nd1 Nest\n1 A [[Hen]]"])
    with pytest.raises(Refusal, match="cycle that never ends"):
        session.do("shelf rename Nest Egg")


def test_too_many_draws_say_how_many_rows_are_left(session):
    session.do(["shelf", "add", BIRDS])
    session.do("draw Birds n=2 replace=no")
    with pytest.raises(Refusal, match="“Birds” has only 2 rows to give"):
        session.do("draw Birds n=5 replace=no")
    session.do("draw Birds n=2 replace=no")
    with pytest.raises(Refusal, match="Every row of “Birds” has been drawn"):
        session.do("draw Birds replace=no")


def test_a_row_that_is_out_of_reach_is_not_said_to_be_drawn(session):
    session.do(["shelf", "add", BIRDS])
    session.do("draw Birds replace=no modifier=9")
    with pytest.raises(Refusal, match="that this roll can give"):
        session.do("draw Birds replace=no modifier=9")


def test_two_processes_that_save_presets_lose_none():
    script = """
import sys
from companion.dice import save_preset
print(flush=True), input()
for number in range(12):
    save_preset(f"{sys.argv[1]} {number}", "2d6")
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    writers = [subprocess.Popen([sys.executable, "-c", script, name], **pipes) for name in ("Ada", "Ben")]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        writer.stdin.write(b"\n"), writer.stdin.flush()
    for writer in writers:
        writer.communicate(timeout=60)
    assert [writer.returncode for writer in writers] == [0, 0]
    assert len(mechanics.own_presets()) == 24
