import pytest

from companion.core.errors import Refusal
from companion.evening import views
from companion.widgets.evening.rolls import brief_odds
from tests.support.cli import companion


def test_a_saved_roll_reads_the_trackers_of_the_moment(session):
    session.do("track 'Sword arm' 3 to=Ilse")
    session.do("track Blessing 1 to=public")
    session.do("keep Attack d20 + sword_arm + Blessing", seat="Ilse")
    assert session.do("roll attack", seat="Ilse", dice=[10]).events[-1].data["total"] == 14
    session.do("track 'Sword arm' by=-2", seat="Ilse")
    assert session.do("roll Attack", seat="Ilse", dice=[10]).events[-1].data["total"] == 12
    assert session.do("roll Attack Blessing=5", seat="Ilse", dice=[10]).events[-1].data["total"] == 16
    with pytest.raises(Refusal, match="Did you mean Attack"):
        session.do("roll Atack", seat="Ilse")
    with pytest.raises(Refusal):
        session.do("roll Attack", seat="Marlow")


def test_others_see_only_the_total_of_a_roll_that_reads_a_players_tracker(session):
    session.do("track Curse 7 to=Ilse")
    session.do("keep Hex d6+Curse", seat="Ilse")
    session.do("roll Hex", seat="Ilse", dice=[2])
    (entry,) = session.log("Marlow", kinds=["roll"])
    assert entry.text == "Ilse rolls for Hex: 9"
    assert "Curse" not in str(entry.data)
    assert entry.data["dice"] == []
    assert "1d6 [2] + Curse 7 = 9" in session.log("Ilse")[-1].text


def test_the_gms_roll_with_a_hidden_tracker_is_secret_unless_told_otherwise(session):
    for words in ("track Doom 4", "keep Omen d6+Doom", "roll Omen", "roll d6+Doom"):
        session.do(words)
    assert not session.log("Ilse", kinds=["roll"])
    session.do("roll Omen to=public", dice=[1])
    assert [entry.text for entry in session.log("Ilse", kinds=["roll"])] == ["The GM rolls for Omen: 5"]


def test_answers_to_a_request_come_in_and_can_fill_the_turn_order(session):
    session.do("keep Initiative d20+2", seat="Ilse")
    session.do("keep Initiative d20", seat="Odile")
    with pytest.raises(Refusal, match="Marlow has no saved roll"):
        session.do("ask public Initiative")
    session.do("ask Ilse, Odile Initiative order=yes")
    session.do("roll d20 for=luck", seat="Odile")
    session.do("roll Initiative", seat="Ilse", dice=[11])
    session.do("roll Initiative", seat="Ilse", dice=[20])
    known = views.view(session.position().evening(), "gm").as_json()
    assert known["answers"] == {"Ilse": "13", "Odile": None}
    assert [(turn["name"], turn["score"]) for turn in known["order"]] == [("Ilse", 13)]
    assert not session.log("Marlow", kinds=["ask"])


def test_an_answer_that_was_asked_for_in_secret_stays_so(session):
    session.do("ask Ilse d20 to=gm")
    session.do("roll d20", seat="Ilse")
    assert not session.log("Marlow", kinds=["roll"])


def test_a_roll_keeps_its_dialect(session):
    session.do("keep Pool 3d6>5 dialect=roll20")
    assert session.do("roll Pool", dice=[5, 6, 1]).events[0].data["total"] == 2


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("keep Attack", "keep NAME DICE"),
        ("keep Attack d20+", "ends too soon"),
        ("keep d20 d6", "another name"),
        ("keep d% d6", "another name"),
    ],
)
def test_what_cannot_be_kept(session, words, cause):
    with pytest.raises(Refusal, match=cause):
        session.do(words)


@pytest.mark.parametrize(
    ("expression", "text"),
    [
        ("d20+N >= 15", "45.0% yes"),
        ("2d6+N", "mean 10, 5 to 15"),
        ('"hit" if d6 > N else "miss"', "hit 50.0%; miss 50.0%"),
        ("d(N-3)", "no exact odds"),
    ],
)
def test_odds_in_a_few_words(expression, text):
    assert brief_odds(expression, "", (("N", 3),)) == text


def test_a_preset_is_kept_with_its_parameter_reading_a_tracker(session):
    session.do("track Cool 2 to=Ilse")
    for words in (["Act", "preset=pbta move", "stat=cool"], ["Usual", "preset=PbtA move"]):
        assert companion("do", session.path, "--as", "Ilse", "keep", *words).code == 0
    assert session.do("roll Act", seat="Ilse", dice=[4, 4]).events[-1].data["answer"] == "strong hit"
    assert session.do("roll Usual", seat="Ilse", dice=[4, 4]).events[-1].data["answer"] == "weak hit"
    assert "STAT" not in str(session.log("Marlow")[-2])


def test_undoing_a_tracker_replays_a_players_roll_with_the_same_dice(session):
    session.do("track STR 1 to=Ilse")
    session.do("keep Hit d20+STR", seat="Ilse")
    session.do("track STR 5 to=Ilse")
    session.do("roll Hit", seat="Ilse", dice=[10])
    assert session.carry_out(session.plan("undo-mine")).changed
    assert session.log("public")[-1].text == "Ilse rolls for Hit: 11"
