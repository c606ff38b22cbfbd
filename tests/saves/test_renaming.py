"""A step names people, so it outlasts the undoing or redoing of a rename."""

import pytest

from companion.saves import Session
from companion.saves.renaming import Renaming


def undo_mine(session):
    plan = session.carry_out(session.plan("undo-mine"))
    return len(plan.kept), plan.changed, plan.lost


@pytest.mark.parametrize("name", ["Yseult", "Ilse the Red", "Ils", "O'Neil, Jr. (2)", "HP"])
def test_damage_taken_under_a_new_name_outlasts_undo_and_redo(session, name):
    session.do("track HP 10 to=Ilse")
    session.do(["rename", "Ilse", name])
    session.do(["track", "HP", "by=-3", f"to={name}"], seat=name)
    assert undo_mine(session) == (1, (), ())
    assert session.trackers("Ilse") == {"HP": 7}
    session.do("track HP by=-2 to=ilse", seat="Ilse")
    session.redo()
    assert session.trackers(name) == {"HP": 5}
    assert session.notices(name) == []


def test_a_tracker_that_is_called_after_someone_keeps_its_name(session):
    session.do("rename Ilse Yseult")
    session.do("track Yseult 4", seat="Marlow")
    assert undo_mine(session) == (1, (), ())
    assert session.trackers("Marlow") == {"Yseult": 4}


def test_a_vote_for_someone_who_was_renamed_still_counts(tmp_path):
    with Session.create(tmp_path / "court", "brokers", seed=1, settings={"voting": "yes"}) as court:
        voter, suspect, *_ = court.position().players
        court.do(["vote", suspect], seat=voter)
        expected = court.view("public")
        court.undo()
        court.do(["rename", suspect, "Ann Lee"])
        court.do("vote Ann Lee", seat=voter)
        assert undo_mine(court) == (1, (), ())
        assert court.view("public") == expected


def test_a_name_is_not_found_inside_a_longer_one():
    renaming = Renaming({"Ann": "Bo", "Ann Lee": "Ann Lee"})
    assert renaming.text("Ann, Ann Lee and Anna") == "Bo, Ann Lee and Anna"
