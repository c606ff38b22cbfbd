from collections import Counter

import pytest

from companion.core.chance import SeededChance
from companion.core.errors import Refusal
from companion.core.events import GM, PUBLIC
from companion.games.silvereye.game import GAME
from companion.games.silvereye.model.cards import parse_cards
from companion.games.silvereye.model.state import Constraint, Member
from companion.games.silvereye.rules import constraints
from tests.games.silvereye.runs import TABLES, at_station, do, edited, holding, new_run

HOUSE = "KS KH KD 7C 7D"
HAND = f"{HOUSE} 2S 3S 9H"


def refused(state, words, message, seat=GM):
    before = state.model_dump()
    with pytest.raises(Refusal, match=message):
        do(state, words, seat)
    assert state.model_dump() == before


def view(state, seat=GM):
    return GAME.view(TABLES, state, seat)


def test_a_run_opens_ready_to_assign():
    seen = view(new_run())
    wanted = {"round": 1, "target": 200, "total": 0, "load": 0, "credits": 8, "status": "playing"}
    assert {key: seen[key] for key in wanted} == wanted
    assert (len(set(seen["hand"])), seen["assignments"], seen["discards"], seen["constraints"]) == (
        8,
        5,
        2,
        [],
    )


def test_played_cards_are_exhausted_and_the_hand_refills():
    state = holding(HAND)
    do(state, "assign upper ks K♥")
    do(state, "discard 2s 3S")
    assert (state.upper, state.load, state.assignments, state.discards) == (54, 4, 4, 1)
    assert state.exhausted == parse_cards("KS KH 2S 3S")
    assert len(state.face_up) == 8
    assert Counter(state.face_up + state.exhausted + state.pile) == Counter(state.deck)


def test_the_order_of_the_deck_does_not_depend_on_the_play():
    first, second = new_run(), new_run()
    one, other = first.face_up[:2]
    do(first, f"discard {one} {other}")
    do(second, f"assign upper {other}")
    do(second, f"discard {one}")
    assert first.face_up == second.face_up


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("assign upper AS", "no AS in the hand"),
        ("assign upper KS KS", "no other KS"),
        ("assign upper 1X", "not a card"),
        ("assign KS", "Choose from: upper, lower"),
        ("assign lower", "one to five"),
        (f"discard {HAND}", "one to five"),
        ("discard ??", "no face-down card"),
        ("cool", "a round is being played"),
        ("asign upper KS", "Did you mean assign"),
    ],
)
def test_a_refused_play_costs_nothing(words, message):
    refused(holding(HAND), words, message)


def test_discards_run_out():
    refused(holding(HAND, discards=0), "discard KS", "No discards")


def test_only_the_pilot_and_the_gm_play():
    state = holding(HAND, pilot="Ilse")
    refused(state, "discard KS", "watches", "Tomo")
    refused(state, "discard KS", "can only watch", PUBLIC)
    do(state, "discard KS", "Ilse")
    assert state.discards == 1


def test_a_clear_brings_surcharge_credits_mastery_and_an_event():
    state = holding(HAND)
    kinds = [event.kind for event in do(state, f"assign lower {HOUSE}") if event.kind != "effect"]
    assert kinds == ["assignment", "surcharge", "settlement", "mastery", "event"]
    assert (state.total, state.load, state.credits, state.level("H07")) == (262, 16, 8 + 5 + 1, 2)


def test_free_mastery_is_a_choice_among_the_hands_used():
    state = holding(HAND)
    do(state, "assign upper 2S")
    do(state, f"assign upper {HOUSE}")
    refused(state, "master flush", "High Card, Full House")
    do(state, "master high card")
    assert (state.level("H01"), state.level("H07"), state.phase) == (2, 1, "event")


def test_credits_over_the_cap_are_lost():
    state = holding(HAND, credits=48)
    do(state, f"assign upper {HOUSE}")
    assert state.credits == 50


@pytest.mark.parametrize(
    ("load", "direction", "ending"),
    [(92, "upper", "collapse"), (91, "upper", "normal"), (84, "lower", "collapse"), (83, "lower", "normal")],
)
def test_collapse_beats_a_clear_even_in_the_last_round(load, direction, ending):
    state = holding(HAND, round=18, schedule=[[]] * 18, load=load)
    do(state, f"assign {direction} {HOUSE}")
    assert (state.ending, view(state)["status"]) == (ending, "won" if ending == "normal" else "lost")
    refused(state, "next-round", "the run is over")


@pytest.mark.parametrize("short", ["", "keys", "records", "protocols"])
def test_the_original_route_needs_keys_records_and_protocols(short):
    gathered = {"keys": 3, "records": ["a", "b"], "protocols": ["LP01", "LP02"]}
    gathered.pop(short, None)
    state = holding(HAND, round=18, schedule=[[]] * 18, **gathered)
    do(state, f"assign upper {HOUSE}")
    assert state.ending == ("normal" if short else "original")


@pytest.mark.parametrize("position", [{"assignments": 1}, {"pile": []}])
def test_a_run_ends_when_assignments_or_cards_are_spent(position):
    state = holding("2S", **position)
    do(state, "assign upper 2S")
    assert state.ending == "shortfall"


def test_the_assignment_that_earns_deck_growth_does_not_get_it():
    state = holding("KS KH KD KC", authority="undertow", marks=1, target=10**6)
    first, second = (do(state, f"assign lower {pair}")[0].data["score"] for pair in ("KS KH", "KD KC"))
    assert (first, second) == (57, 115)


def test_the_schedule_keeps_the_exclusion_rule_and_is_uniform():
    met = Counter()
    for salt in range(120):
        state = new_run(salt)
        assert len(state.schedule) == 2
        state.round = 18
        constraints.extend(TABLES, state, SeededChance(0))
        kinds = [{item.kind for item in items} for items in state.schedule]
        assert list(map(len, kinds)) == [0, *[1] * 16, 2]
        assert not any(kinds[at] & (kinds[at - 1] | kinds[at - 2]) for at in range(2, 18))
        met.update(kind for its in kinds for kind in its)
    assert len(met) == 6
    assert all(abs(count - 360) < 45 for count in met.values())


@pytest.mark.parametrize("round", [1, 8, 17])
def test_lp13_rerolls_within_the_exclusion_and_lp14_removes_all(round):
    for salt in range(25):
        state = at_station("LP13", "LP14", "LP13", salt=salt, round=round)
        constraints.extend(TABLES, state, SeededChance(0))
        old = {item.kind for item in state.next_constraints}
        do(state, "buy LP13")
        new = {item.kind for item in state.next_constraints}
        assert new != old
        assert len(new) == len(old)
        assert not new & {item.kind for items in state.schedule[:round][-2:] for item in items}
        do(state, "buy lp14")
        refused(state, "buy LP13", "no constraint")
        do(state, "next-round")
        assert state.constraints == []


def face_down_round():
    state = at_station(schedule=[[], [Constraint(kind="face-down")]])
    do(state, "next-round")
    return state, state.face_down[0]


def test_a_face_down_card_is_hidden_until_it_is_played():
    state, card = face_down_round()
    assert (view(state, "Ilse")["hand"][-1], view(state)["hand"][-1]) == ("??", card.face)
    refused(state, f"assign upper {card}", f"^There is no {card} in the hand.$", "Ilse")
    refused(state, "discard ?? ??", "no such face-down card", "Ilse")
    assert card.pretty in do(state, "assign upper ??", "Ilse")[0].text


def test_the_gm_may_name_a_face_down_card():
    state, card = face_down_round()
    do(state, f"discard {card}")
    assert state.exhausted == [card]


def test_with_a_physical_deck_the_gm_enters_the_draws():
    state = new_run(physical=True)
    refused(state, "assign upper KS", "enter the cards drawn")
    refused(state, "deal KS", "Only the GM", "Ilse")
    refused(state, f"deal {HAND} AS", "needs 8")
    do(state, f"deal {HOUSE}")
    do(state, "deal 2S 3S 9H")
    do(state, "discard 2S")
    refused(state, "deal 2S", "no 2S in the draw pile")
    do(state, "deal AS")
    assert (state.phase, state.face_up[0].face) == ("play", "AS")


def test_cooling_is_once_a_station_and_floors_at_zero():
    state = at_station(load=9)
    do(state, "cool")
    assert (state.load, state.credits) == (0, 25)
    refused(state, "cool", "once")


@pytest.mark.parametrize(
    ("position", "words", "message"),
    [
        ({"credits": 3}, "buy C001", "costs 4 Credits, and you have 3"),
        ({"credits": 4, "load": 50}, "cool", "costs 5"),
        ({"credits": 6}, "train pair", "costs 7"),
        ({"crew": [Member(id=f"C01{n}") for n in range(5)]}, "buy Spade Sexton", "slot is taken"),
        ({}, "buy C002", "no thing on offer"),
        ({}, "buy etched", "takes one card"),
        ({}, "buy LP06 AS", "change nothing"),
        ({}, "buy LP01 AS AS", "no other AS in the deck"),
        ({"deck": parse_cards("AS " * 20)}, "buy LP01 AS", "would leave 19"),
        ({"load": 85}, "buy LP15", "collapse"),
    ],
)
def test_a_refused_purchase_costs_nothing(position, words, message):
    refused(at_station("C001", "etched", "LP01", "LP06", "LP15", **position), words, message)


@pytest.mark.parametrize(
    ("words", "gone", "come"),
    [
        ("LP01 2S 2H", "2S 2H", ""),
        ("LP03 AS", "", "AS AS AS"),
        ("LP04 AS 9H", "AS 9H", "2S 10H"),
        ("LP05 2S", "2S", "AS"),
        ("Rose Wash 2S 3C", "2S 3C", "2H 3H"),
        ("LP10 KS 2H 3D", "2H 3D", "KH KD"),
        ("LP11 KS 2H 3D", "2H 3D", "KS KS"),
        ("LP12 KS", "KS", "KS+original"),
        ("gilded KS", "KS", "KS+gilded"),
    ],
)
def test_a_change_to_the_deck_lasts_into_the_next_round(words, gone, come):
    state = at_station(*TABLES.protocols, *TABLES.modifications)
    expected = Counter(state.deck) - Counter(parse_cards(gone)) + Counter(parse_cards(come))
    do(state, f"buy {words}")
    do(state, "next-round")
    assert Counter(state.pile + state.face_up + state.face_down) == expected


def test_mastery_gets_dearer_and_the_crew_can_be_rearranged():
    state = at_station("C001", "C002")
    for words in ("train two-pair", "train Two Pair", "buy C001", "buy heart nurse", "first C002"):
        do(state, words)
    assert (state.level("H03"), state.credits, state.crew[0].id) == (3, 30 - 7 - 9 - 8, "C002")
    do(state, "dismiss C002")
    assert (state.credits, len(state.crew)) == (8, 1)


def test_a_sector_ends_with_ordinances_and_an_amendment_needs_its_first():
    state = holding(HAND, round=3, schedule=[[]] * 4, ordinances=["O02A"])
    do(state, f"assign upper {HOUSE}")
    assert [offer[-1] for offer in state.offers] == ["B", "A", "A"]
    refused(state, "choose 4", "no choice called “4”")
    do(state, "choose 1")
    do(state, "next-round")
    assert (state.ordinances, state.discards) == (["O02A", "O02B"], 5)


def test_an_override_has_its_consequences():
    state = new_run()
    GAME.override(TABLES, state, "round", 18)
    assert (state.target, len(state.constraints)) == (26_214_400, 2)
    GAME.override(TABLES, state, "hand", HAND)
    assert sorted(state.face_up) == sorted(parse_cards(HAND))
    GAME.override(TABLES, state, "total", state.target)
    assert state.ending == "normal"
    GAME.override(TABLES, state := new_run(), "load", 100)
    assert state.ending == "collapse"


def test_tables_that_lack_what_a_run_uses_are_not_adopted():
    tables = edited("characters.csv", "C001", "C999")
    GAME.adopt(tables, new_run())
    with pytest.raises(Refusal, match="C001"):
        GAME.adopt(tables, new_run(crew=[Member(id="C001")]))


def test_the_gm_can_reopen_a_run_that_has_ended():
    state = holding(HAND, load=99)
    do(state, "assign upper KS")
    assert {"round", "load", "credits"} <= {field.name for field in GAME.overrides(TABLES, state)}
    with pytest.raises(Refusal, match="Set the load lower first"):
        GAME.override(TABLES, state, "round", 1)
    GAME.override(TABLES, state, "load", 50)
    assert state.ending == "collapse"
    GAME.override(TABLES, state, "round", 1)
    assert (GAME.view(TABLES, state, PUBLIC)["status"], state.phase, state.total) == ("playing", "play", 0)


@pytest.mark.parametrize(
    ("fields", "paid", "text"),
    [
        ({"target": 54}, 8, "8 Credits"),
        ({"target": 30}, 10, "10 Credits (8 for the round + 2 for beating the target)"),
        (
            {"target": 54, "credits": 49, "bonuses": {"settlement": 1}},
            1,
            "1 Credit (8 for the round + 1 from lasting effects − 8 lost over the cap)",
        ),
    ],
)
def test_a_settlement_leads_with_what_it_pays(fields, paid, text):
    before = (state := holding(HAND, **fields)).credits
    assert f"Settlement: {text}." in [event.text for event in do(state, "assign upper KS KH")]
    assert state.credits - before == paid


def test_a_move_out_of_turn_is_refused_in_the_games_words():
    refused(holding(HAND), "next-round", r"^That cannot be done now: a round is being played\.$")
    refused(at_station(), "discard AS", r"^That cannot be done now: the run is at the Relay Station\.$")
