import datetime

import openpyxl
import pytest

from companion.saves import Session
from tests.support.cli import companion

CLEAN = "player,HP,STR,Attack\nAda,9 of 12,+2,d20+STR\nBo,14/14,-1,\npublic,,,\n"
HELD = {"HP (Ada)": 9, "STR (Ada)": 2, "HP (Bo)": 14, "STR (Bo)": -1}


def read(session, tmp_path, text):
    (tmp_path / "party.csv").write_text(text, encoding="utf-8")
    return companion("do", session.path, "party", tmp_path / "party.csv")


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "Our party\n\n" + CLEAN.replace(",", ";").replace("player", "NAME"),
        "Character,HP,Max HP,STR,Attack\nAda,9,12,2,d20+STR\nBo,14,14,−1,\n",
        "Name,Current HP,HP (max),STR,Attack\nAda,9,12,2,d20+STR\nBo,14,14,-1,\n",
    ],
)
def test_a_party_is_read_at_the_start_and_during_a_game(session, tmp_path, text):
    assert read(session, tmp_path, text).code == 0
    with Session.create(tmp_path / "new", "freeplay", players=tmp_path / "party.csv") as new:
        for game in (session, new):
            assert game.position().players[-2:] == ["Ada", "Bo"]
            assert game.trackers() == HELD
            assert game.position().evening().trackers[0].most == 12
            assert game.do("roll Attack", seat="Ada", dice=[10]).events[-1].data["total"] == 12
    session.undo(), session.undo()
    assert (session.trackers(), len(session.position().players)) == ({}, 4)


def test_cells_that_cannot_be_read_are_named(session, tmp_path):
    book = openpyxl.Workbook()
    rows = [
        ["Player", "Class", "HP", "Hit"],
        ["Ilse", "Wizard (3)", datetime.date(2026, 3, 12), "d20+"],
        ["Odile", "bard42", 7.0],
    ]
    for row in rows:
        book.active.append(row)
    book.save(tmp_path / "party.xlsx")
    out = companion("do", session.path, "party", tmp_path / "party.xlsx").out
    assert "row 2, HP: “2026-03-12” looks like a date" in out
    assert "row 2, Hit: The expression ends too soon" in out
    assert "the text under Class" in out
    assert session.trackers() == {"HP": 7}
    assert (
        "looks like a date"
        in companion("new", "freeplay", tmp_path / "new", "--players", tmp_path / "party.xlsx").err
    )


def test_a_roster_with_odd_columns_and_rows_still_starts_a_game(tmp_path):
    (tmp_path / "old.csv").write_text(
        "player,Note,Note,Gold\nAda,a,b,3\n,c,,1\nTotal,,,3\n", encoding="utf-8"
    )
    run = companion("new", "freeplay", tmp_path / "new", "--players", tmp_path / "old.csv", "--json")
    assert run.json["players"] == ["Ada"]
    assert "columns headed Note, as there are several; row 3, which names no player; row 4" in run.err


def test_another_game_takes_trackers_for_its_own_players_only(bluff, tmp_path):
    run = read(bluff, tmp_path, CLEAN)
    assert (run.code, bluff.trackers()) == (2, {})
    assert "party.csv, row 3: There is no seat called “Bo”" in run.err
    assert read(bluff, tmp_path, CLEAN.replace("Bo", "Ben")).code == 0
    assert bluff.trackers("Ben") == {"HP": 14, "STR": -1}


def equip(session, name):
    for words in (f"track HP 9 to={name}", f"turn add {name} 7", f"tell {name} Psst.", f"ask {name} d8"):
        session.do(words)
    session.do("keep Rest d4+HP", seat=name)
    session.do("roll d20", seat=name, dice=[17])


@pytest.mark.parametrize(
    ("game", "words"), [("freeplay", "rename Ilse Yseult"), ("gossip", "edit-player Isolde name=Yseult")]
)
def test_all_that_a_player_has_follows_a_rename(tmp_path, game, words):
    with Session.create(tmp_path / "save", game) as session:
        equip(session, old := words.split()[1])
        token = session.tokens()[old]
        session.do(words)
        shown = companion("show", session.path, "--seat", "Yseult", "--json").json
        assert (shown["trackers"], shown["saved_rolls"], shown["asked"]) == (
            {"HP": 9},
            {"Rest": "d4+HP"},
            "d8",
        )
        assert shown["order"][0]["name"] == "Yseult"
        assert "From the GM: Psst." in shown["log"]
        assert session.log("public", kinds=["roll"])[-1].data["seat"] == "Yseult"
        assert session.seat_of(token) == "Yseult"
        session.undo()
        assert session.trackers(old) == {"HP": 9}


def test_a_newcomer_with_a_removed_players_name_gets_nothing_of_theirs(session):
    equip(session, "Ilse")
    token = session.tokens()["Ilse"]
    session.do("remove Ilse")
    session.do("join Ilse")
    shown = companion("show", session.path, "--seat", "Ilse", "--json").json
    assert {key for key, value in shown.items() if value} == {"game", "view", "log"}
    assert "From the GM: Psst." not in shown["log"]
    assert session.log(kinds=["roll"])[-1].data["seat"] != "Ilse"
    assert session.seat_of(token) is None


def test_a_newcomer_does_not_inherit_a_hidden_entry_of_their_name(session):
    for words in ("turn add Wen 9 hidden=yes", "join Wen"):
        session.do(words)
    assert session.do("turn add Wen 3", seat="Wen").events[0].text == "Wen is in the turn order at 3."
    assert len(session.position().evening().order.entrants) == 2
