import gzip
import json
from fractions import Fraction
from pathlib import Path

import pytest

from companion.analysis.enumeration import outcomes
from companion.core.chance import RollNeeded, ScriptedChance
from companion.core.events import GM
from companion.saves import Session, export
from companion.saves.export import FORMATS
from tests.games.silvereye.released_runs import luck_of
from tests.games.silvereye.runs import TABLES, at_station, do, holding, new_run

HERE = Path(__file__).parents[1]
#: Printed by released_runs.py under release dd2c441.
RELEASED = json.loads((HERE / "released_runs.json").read_text(encoding="utf-8"))


@pytest.fixture
def session(tmp_path):
    with Session.create(tmp_path / "run.companion", "silvereye", seed=3) as opened:
        yield opened


def odds_after(state, words, read):
    def rule(chance):
        after = state.model_copy(deep=True)
        do(after, words, chance=chance)
        return read(after)

    return outcomes(rule)


def test_a_released_save_goes_on_dealing_the_same_cards(tmp_path):
    packed = HERE.parents[1] / "compatibility" / "format-1" / "silvereye.companion.gz"
    (save := tmp_path / "old.companion").write_bytes(gzip.decompress(packed.read_bytes()))
    with Session(save) as session:
        assert luck_of(session) == RELEASED


def test_a_one_card_discard_has_44_outcomes():
    state = new_run()
    odds = odds_after(state, f"discard {state.face_up[0]}", lambda after: tuple(after.face_up))
    assert list(odds.values()) == [Fraction(1, 44)] * 44


def test_a_face_down_draw_is_enumerated_too():
    state = holding("AS KS QS JS 9H 8H 7H 6H", "face-down")
    state.exhausted, state.pile = state.pile[:1], state.pile[1:]
    odds = odds_after(state, "discard AS", lambda after: tuple(after.face_down))
    assert list(odds.values()) == [Fraction(1, 43)] * 43


def test_events_and_constraints_are_enumerated():
    state = holding("KS KH KD 7C 7D", target=1)
    events = odds_after(state, "assign upper KS", lambda after: after.events_met[0])
    assert list(events.values()) == [Fraction(1, 16)] * 16
    state = at_station("LP13")
    kinds = odds_after(state, "buy LP13", lambda after: after.next_constraints[0].kind)
    others = TABLES.constraints.keys() - {state.next_constraints[0].kind}
    assert kinds == dict.fromkeys(others, Fraction(1, 5))
    state.physical = True
    kinds = odds_after(state, "next-round", lambda after: after.next_constraints[0].kind)
    assert kinds == dict.fromkeys(others, Fraction(1, 5))


def test_physical_dice_can_pick_a_card_and_the_offers():
    state = holding("KS KH KD 7C 7D 2S 3S 9H")
    do(state, "discard 2S", chance=(chance := ScriptedChance([1])))
    assert [str(roll) for roll in chance.rolls] == ["Deck of round 1: 1d44 rolled 1 → A♠"]
    assert str(state.face_up[0]) == "AS"
    do(state := holding("KS", target=1), "assign upper KS")
    with pytest.raises(RollNeeded, match="1d122 for: Characters after round 1"):
        do(state.model_copy(deep=True), "pass", chance=ScriptedChance([]))
    do(state, "pass", chance=ScriptedChance([2], then_seeded=True))
    assert state.offers[0] == "C002"


def test_no_roll_is_listed_or_asked_for_while_a_card_is_face_down(session):
    for words in ("set round 5", "set total 9999", "pass"):
        session.do(words)
    rolls = session.do("next-round").rolls
    assert session.view()["face_down"]
    assert rolls
    # One card, then another: a draw that is itself face up is hidden as well.
    for _ in range(2):
        assert session.do(["discard", session.view()["face_up"][0]], dice=[]).rolls == ()
    for text in (*session.rolls(), *(export(session, GM, format) for format in FORMATS)):
        assert "Deck of round 6" not in text
