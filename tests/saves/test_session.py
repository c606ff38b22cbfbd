import csv
import io
import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from companion.core.chance import RollNeeded
from companion.core.commands import Command
from companion.core.errors import Refusal, StaleRevision
from companion.core.events import PUBLIC
from companion.saves import Session, admitting, export, library
from companion.testing.secrecy import snapshot


def count_steps(session):
    with closing(sqlite3.connect(session.path)) as sql:
        return sql.execute("SELECT count(*) FROM steps").fetchone()[0]


def test_nothing_is_saved_until_every_die_is_in(bluff):
    before = bluff.path.read_bytes()
    with pytest.raises(RollNeeded, match="Secret die of Ada"):
        bluff.do("dare Ada", dice=[6, 6])
    with pytest.raises(Refusal, match="Too many dice"):
        bluff.do("dare Ada", dice=[6, 6, 2, 2])
    bluff.preview("dare Ada")
    assert bluff.path.read_bytes() == before
    bluff.do("dare Ada", dice=[6, 6, 2])
    assert bluff.view("Ada") == {"scores": {"Ada": 1, "Ben": 0, "Cy": 0}, "dice": {"Ada": 2}}


def test_each_seats_log_is_numbered_without_gaps(bluff):
    for words in ("dare Ada", "note hush", "dare Ben"):
        bluff.do(words)
    assert [entry.number for entry in bluff.log("Cy")] == [1, 2, 3]
    assert [entry.number for entry in bluff.log(PUBLIC, last=1)] == [2]
    assert [entry.text for entry in bluff.log(kinds=["note", "override"])] == ["Note: hush"]


def test_a_players_value_is_set_with_or_without_its_place_in_the_view(bluff):
    for key, value in (("players.ada.die", 2), ("Ada.die", 5)):
        bluff.do(["set", key, str(value)])
        assert bluff.view()["dice"]["Ada"] == value


def test_undo_deletes_nothing_and_a_new_step_ends_redo(bluff):
    bluff.do("dare Ada")
    assert bluff.plan("undo").seen_by[0] == PUBLIC
    assert bluff.undo() == "dare Ada"
    bluff.do("note instead")
    assert bluff.plan("undo").seen_by == ()
    assert count_steps(bluff) == 3
    with pytest.raises(Refusal, match="nothing to redo"):
        bluff.redo()
    bluff.undo()
    with pytest.raises(Refusal, match="nothing to undo"):
        bluff.undo()


def test_a_double_click_applies_once(bluff):
    seen = bluff.revision
    bluff.do("dare Ada", seen=seen)
    with pytest.raises(StaleRevision):
        bluff.do("dare Ada", seen=seen)
    with pytest.raises(StaleRevision):
        bluff.undo(seen=seen)
    assert count_steps(bluff) == 2


def test_independent_orders_made_on_one_revision_all_land(bluff):
    seen = bluff.revision

    def dare(player):
        with Session(bluff.path) as own:
            own.do(["dare", player], seat=player, seen=seen)

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(dare, ["Ada", "Ben", "Cy"]))
    assert sorted(entry.text.split()[0] for entry in bluff.log(PUBLIC)) == ["Ada", "Ben", "Cy"]
    with pytest.raises(StaleRevision):
        bluff.do("dare Ada", seat="ada", seen=seen)


def test_several_commands_land_together_or_not_at_all(bluff):
    before = snapshot(bluff)
    with pytest.raises(Refusal, match="only for yourself"):
        bluff.do_all([Command(("dare", "Ada")), Command(("dare", "Ada"), "Ben")])
    assert snapshot(bluff) == before
    bluff.do("note This takes the number of the refused step.")
    assert bluff.view()["dice"] == json.loads(before[0])["dice"]


@pytest.mark.parametrize(
    ("seat", "words"), [("Ada", "set Ada.die 6"), ("Ada", "note x"), (PUBLIC, "dare Ada")]
)
def test_only_the_gm_has_the_gms_commands(bluff, seat, words):
    with pytest.raises(Refusal, match=r"Only the GM|only watches"):
        bluff.do(words, seat=seat)


def test_a_save_keeps_its_tables_until_edited_ones_are_adopted(bluff_in_catalog, tmp_path):
    rules = tmp_path / "rules.toml"
    rules.write_text('origin = "house"\nsides = 6\ntarget = 3')
    Session.create(tmp_path / "save", "bluff", tables=tmp_path).close()
    rules.write_text('origin = "house"\nsides = 6\ntarget = 99')
    with Session(tmp_path / "save") as session:
        assert session.position().tables.target == 3
        session.adopt(tmp_path)
        assert session.position().tables.target == 99
        session.undo()
        assert session.position().tables.target == 3


def test_a_reissued_link_revokes_the_old_one_and_undo_does_not_bring_it_back(bluff, monkeypatch):
    monkeypatch.setenv("COMPANION_SAVE", str(bluff.path))
    old = bluff.tokens()["Ada"]
    bluff.do("dare Ada")
    new = bluff.reissue("ada")
    bluff.undo()
    assert admitting.open_seat(old) is None
    session, seat = admitting.open_seat(new)
    session.close()
    assert seat == "Ada"


def test_exports_hold_the_seats_log_in_every_format(bluff):
    bluff.do("dare Ada", dice=[6, 6, 2])
    bluff.do(["note", "=SUM(A1) [b]<i>"])
    texts = [entry.text for entry in bluff.log("Ada")]
    assert [row["text"] for row in csv.DictReader(io.StringIO(export(bluff, "Ada", "csv")))] == texts
    assert [entry["text"] for entry in json.loads(export(bluff, "Ada", "json"))["log"]] == texts
    assert "2. Ada dares and scores." in export(bluff, "Ada", "md")
    assert "[*]Ada dares and scores." in export(bluff, "Ada", "bbcode")
    assert r"=SUM(A1) \[b\]\<i\>" in export(bluff, "gm", "md")
    assert "rolled 6 + 6" in export(bluff, "gm", "md")
    assert "rolled" not in export(bluff, "Ada", "md")


def test_a_title_cannot_lead_out_of_the_data_folder(data_folder):
    assert library.new_path("../../etc/<x>") == data_folder / "saves" / "etc x.companion"
