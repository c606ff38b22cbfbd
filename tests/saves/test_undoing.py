import datetime
import random

import pytest

from companion.core.commands import Command
from companion.core.errors import Refusal, StaleRevision
from companion.saves import Session
from companion.testing import Screen
from companion.testing.secrecy import snapshot
from tests.support.cli import companion


def test_a_plan_names_the_step_and_changes_nothing(session):
    session.do("join Ada")
    before = session.path.read_bytes()
    plan = session.plan("undo")
    assert (plan.name, plan.command) == ("Add a player: Ada joins the table.", "join Ada")
    assert session.path.read_bytes() == before


def test_the_gm_takes_back_their_own_step_and_players_keep_their_dice(session):
    session.do("join Ada")
    rolled = [
        session.do("roll 3d6", seat="Ilse", dice=dice).events[0].text for dice in ([6, 5, 4], None, None)
    ]
    whole, coming = snapshot(session), session.preview("roll 3d6", seat="Ilse").events
    done = session.carry_out(session.plan("undo-mine"))
    assert (len(done.kept), done.changed, done.lost, session.notices("Ilse")) == (3, (), (), [])
    assert [entry.text for entry in session.log("Ilse")][1:] == rolled
    assert "Ada" not in session.position().players
    assert session.preview("roll 3d6", seat="Ilse").events == coming
    session.redo()
    assert snapshot(session) == whole


def test_a_step_that_comes_out_differently_is_told_to_both(bluff):
    bluff.do("set Ada.die 1")
    bluff.do("set Ada.die 6")
    bluff.do("dare Ada", seat="Ada", dice=[3, 3, 2])
    plan = bluff.plan("undo-mine")
    assert plan.changed == ("Ada dares and scores. (now: Ada dares and fails)",)
    bluff.carry_out(plan)
    assert "now: Ada dares and fails" in bluff.notices("Ada")[0]
    assert bluff.notices("Ben") == []


def test_an_order_that_cannot_stand_is_listed_first_and_its_owner_is_told(tmp_path):
    with Session.create(tmp_path / "save", "brokers", seed=1) as session:
        session.do("pass", seat="Isolde")
        session.do("lockdown")
        session.do("pass", seat="Isolde")
        gm, phone = Screen.console(session), Screen.board(session, "Isolde")
        assert "End week 1" in gm.press("Undo").text
        assert "Lost, and their owners are told: Isolde · Pass this week" in gm.text
        assert "Undone: End week 1" in gm.press("Undo my step").text
        assert "no longer stands: “Pass this week" in phone.text
        assert "no longer stands" not in phone.press("Got it").text
        gm.press("Redo")
        assert "stands again" in phone.text


def test_an_order_that_arrives_after_the_question_is_never_lost_unseen(session):
    session.do("join Ada")
    plans = [session.plan(move) for move in ("undo", "undo-mine")]
    session.do("roll d6", seat="Ada")
    for plan in plans:
        with pytest.raises(StaleRevision):
            session.carry_out(plan)
    assert len(session.rolls()) == 1


def test_a_players_step_does_not_end_redo(session):
    session.do("join Ada"), session.do("join Bo"), session.undo(), session.undo()
    text = session.do("roll d20", seat="Ilse").events[0].text
    assert (session.redo(), session.redo()) == ("join Ada", "join Bo")
    assert [entry.text for entry in session.log()][1:] == [
        "Ada joins the table.",
        "Bo joins the table.",
        text,
    ]
    assert not session.can_redo()


def test_redo_loses_nothing_unasked(tmp_path):
    with Session.create(tmp_path / "save", "gossip", seed=1) as session:
        session.do("remove-player Isolde"), session.undo(), session.do("roll d6", seat="Isolde")
        with pytest.raises(Refusal, match=r"would lose .*Isolde would have no seat"):
            session.redo()
        Screen.console(session).press("Redo").press("Redo anyway")
        assert "Isolde" not in session.position().players


def test_a_step_entered_for_a_player_is_the_gms_own_and_the_player_is_told(bluff):
    bluff.do_all([Command(("dare", "Ada"), "Ada")])
    bluff.do("roll d6", seat="Ben")
    assert bluff.carry_out(bluff.plan("undo-mine")).owner == "Ada"
    assert bluff.notices("Ada")[0].startswith("The GM took back this step of yours: “Ada dares")
    bluff.redo()
    assert bluff.notices("Ada") == []


def test_the_command_line_asks_before_it_loses_an_order(session):
    session.do("join Ada"), session.do("roll d6", seat="Ada"), session.do("roll d8", seat="Ilse")
    refused = companion("undo", session.path, "--mine")
    assert refused.code == 2
    assert "Ada rolls" in refused.err
    assert "--yes" in refused.err
    assert companion("undo", session.path, "--mine", "--preview", "--json").json["saved"] is False
    assert "Undone: Add a player: Ada joins" in companion("undo", session.path, "--mine", "--yes").out
    assert "Ilse’s step" in companion("undo", session.path).out
    assert "took back this step of yours" in companion("show", session.path, "--seat", "Ilse").out


def test_redo_retraces_either_kind_of_undo_however_they_are_mixed_with_play(session):
    luck, retraced = random.Random(1), 0
    for number in range(150):
        move = luck.choice(["join", "roll", "roll", "undo", "undo-mine", "undo-mine", "redo", "redo"])
        if move == "join":
            session.do(f"join P{number}")
        elif move == "roll":
            session.do("roll d100", seat=luck.choice(session.position().players[-3:]))
        else:
            before = snapshot(session), session.tokens()
            try:
                plan = session.carry_out(session.plan(move))
            except Refusal:
                continue
            if move != "redo":
                session.redo()
                assert (snapshot(session), session.tokens()) == before
                session.carry_out(plan)
                retraced += 1
    session.verify()
    assert retraced > 20


def test_a_step_has_the_time_at_which_it_was_made(session):
    began = datetime.datetime.now(datetime.UTC).replace(microsecond=0)
    session.do("join Ada")
    made = datetime.datetime.fromisoformat(session._store.head().made)
    assert began <= made <= datetime.datetime.now(datetime.UTC)


def test_a_long_step_goes_by_its_label_and_no_name_says_its_label_twice(tmp_path):
    with Session.create(tmp_path / "court.companion", "gossip", seed=3) as court:
        court.do("end-round")
        assert court.plan("undo").name == "End round 1"
    with Session.create(tmp_path / "run.companion", "silvereye", seed=3) as run:
        run.do(["assign", "lower", str(run.position().state.face_up[0])])
        assert run.plan("undo").name.count("Lower") == 1
