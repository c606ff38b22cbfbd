"""Upgrading format 1. `renames/` holds a save in which the release let names change hands.

Isolde was removed and a new Isolde added. Kasimir became Tmp, and the third player became Kasimir. Then a
round ended, and one more rename was undone.
"""

import gzip
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from companion.core.errors import SaveError
from companion.saves import Session, admitting, format_1, library
from companion.saves.database import Database
from tests.support.cli import companion

HERE = Path(__file__).parent / "renames"
SHOWN = json.loads((HERE / "gossip.json").read_text(encoding="utf-8"))


@pytest.fixture
def old(data_folder):
    (path := data_folder / "saves" / "old.companion").parent.mkdir()
    path.write_bytes(gzip.decompress((HERE / "gossip.companion.gz").read_bytes()))
    return path


def texts(session, seat):
    return [entry.text for entry in session.log(seat)]


def test_each_person_gets_their_own_log_and_a_link_that_nobody_else_has_held(old):
    with Session(old) as session:
        session.verify()
        assert session._store.head().made == ""
        for seat in set(SHOWN["logs"]) - {"Isolde", "Kasimir"}:
            assert texts(session, seat) == SHOWN["logs"][seat]
            assert session.tokens().get(seat) == SHOWN["tokens"].get(seat)
        for seat, own, other in (
            ("Isolde", "second Isolde", "first Isolde"),
            ("Kasimir", "third", "first Kasimir"),
        ):
            assert other in str(SHOWN["logs"][seat])
            assert own in str(texts(session, seat))
            assert other not in str(texts(session, seat))
            assert session.seat_of(SHOWN["tokens"][seat]) is None
        assert session.rolls() == SHOWN["rolls"]
        assert str(session.preview("roll d6 to=Isolde").rolls[0]) == SHOWN["next_roll"]
        assert session.redo() == "edit-player Tmp name=Last"
        assert session.seat_of(SHOWN["tokens"]["Tmp"]) == "Last"
        while session.can_undo():
            session.undo()
        assert session.seat_of(SHOWN["first_tokens"]["Isolde"]) == "Isolde"


def test_only_opening_for_play_rewrites_the_file(old):
    before = old.read_bytes()
    assert library.summary(old).status == "Round 2"
    assert admitting.open_seat("a guess") is None
    assert [companion(verb, old).code for verb in ("show", "export", "check")] == [0, 0, 0]
    assert old.read_bytes() == before
    session, seat = admitting.open_seat(SHOWN["tokens"]["Tmp"])
    with session:
        assert (seat, session._database.version) == ("Tmp", 2)


def test_an_upgrade_that_is_cut_short_loses_nothing(old, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    before = old.read_bytes()
    monkeypatch.setattr(format_1._Upgrade, "_hand_out_links", interrupt)
    with pytest.raises(KeyboardInterrupt):
        Session(old)
    assert old.read_bytes() == before


@pytest.mark.parametrize(
    ("pragma", "cause"), [("query_only = 1", "read-only"), ("max_page_count = 1", "full")]
)
def test_a_save_that_cannot_be_upgraded_opens_for_reading(old, monkeypatch, pragma, cause):
    def hampered(*arguments, real=Database.open, **keywords):
        (database := real(*arguments, **keywords)).sql.execute(f"PRAGMA {pragma}")
        return database

    before = old.read_bytes()
    monkeypatch.setattr(Database, "open", hampered)
    with Session(old) as session:
        assert texts(session, "gm") == SHOWN["logs"]["gm"]
        with pytest.raises(SaveError, match=cause):
            session.do("note x")
    assert old.read_bytes() == before


@pytest.mark.parametrize("damage", ["UPDATE save SET head = 3", "UPDATE blobs SET data = x'00' WHERE id = 2"])
def test_damage_is_refused_and_not_sealed_in(old, damage):
    with closing(sqlite3.connect(old)) as sql:
        sql.executescript(damage)
    before = old.read_bytes()
    with pytest.raises(SaveError, match="damaged"):
        Session(old)
    assert old.read_bytes() == before
