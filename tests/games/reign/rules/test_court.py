from dataclasses import replace
from fractions import Fraction

import pytest

from companion.core.errors import Refusal
from companion.games.reign.game import GAME
from companion.games.reign.model.meters import METERS
from tests.games.reign.courts import CALM, TABLES, Table, deck_of

SUPPLIERS = {
    "merchant-grain": {"provisions": 34, "treasury": -18, "control.merchants": 6, "merchants": 3},
    "noble-estates": {"provisions": 30, "control.nobility": 8, "nobility": 3, "commoners": -2},
    "church-tithes": {"provisions": 28, "treasury": -6, "control.clergy": 7, "clergy": 3},
    "crown-granary": {"provisions": 42, "treasury": -32, "legitimacy": 1},
    "noble-guards": {"security": 34, "control.nobility": 9, "nobility": 4, "stability": 2},
    "church-men": {"security": 30, "treasury": -8, "control.clergy": 7, "clergy": 3, "stability": 2},
    "hired-swords": {"security": 36, "treasury": -26, "stability": 3},
    "merchant-luxuries": {
        "splendour": 34,
        "treasury": -22,
        "control.merchants": 6,
        "prestige": 3,
        "merchants": 2,
    },
    "noble-artisans": {"splendour": 32, "treasury": -10, "control.nobility": 6, "prestige": 3, "nobility": 2},
    "plain-and-pious": {"splendour": 24, "treasury": -4, "control.clergy": 6, "clergy": 3, "prestige": -2},
}


@pytest.mark.parametrize("supplier", SUPPLIERS)
def test_a_supplier_trades_as_the_text_says_with_no_mood_or_erosion(supplier):
    table = Table(provisions=20, security=20)
    before = dict(table.state.meters)
    after = table.do(f"source {supplier}").state.meters
    assert {m: after[m] - before[m] for m in METERS if after[m] != before[m]} == SUPPLIERS[supplier]


def test_a_purchase_can_bankrupt_and_then_only_free_suppliers_serve():
    table = Table(treasury=18).do("source merchant-grain", "source noble-guards")
    assert table["treasury", "legitimacy", "trust"] == (0, 44, 48)
    with pytest.raises(Refusal, match="Church men costs 8"):
        table.do("source church-men")


def test_an_idle_court_is_shabby_on_beat_seven_and_in_crisis_on_nine():
    table = Table()
    assert table["beats_left"] == {"provisions": 16, "security": 22, "splendour": 9}
    assert table.do("advance 7")["splendour", "trust", "prestige"] == (Fraction(46, 5), 47, 49)
    assert table.do("advance 50")["beat", "splendour", "trust"] == (9, 0, 45)
    assert table.card == "threadbare"


@pytest.mark.parametrize(
    "words", ["advance", "run", "source noble-guards", "seat inner-1 clergy", "furnish inner-1"]
)
def test_an_open_card_stops_the_clock_and_the_household(words):
    with pytest.raises(Refusal, match="A card is open"):
        Table(tutorial=True).do(words)


def test_seating_gains_control_by_ring_and_furnishing_while_the_unseated_ebb():
    table = Table().do("seat inner-1 clergy", "seat outer-2 clergy", "seat outer-1 nobility")
    table.do("furnish inner-1", "furnish inner-1", "furnish inner-2", "advance")
    assert table["control"] == {
        "nobility": Fraction("14.45"),
        "clergy": 14 + Fraction("1.296") + Fraction("0.45"),
        "merchants": Fraction("9.8"),
    }
    # Two bare rooms and one that is fine but empty cost 0.6 each; the lavish one returns 1.5.
    assert table["splendour"] == 54 - 4 - Fraction("1.8") + Fraction("1.5")


def test_furnishing_cycles_and_moves_no_trust():
    table = Table()
    seen = [table.do("furnish outer-1")["treasury", "prestige", "trust"] for _ in range(3)]
    assert seen == [(95, 53, 48), (40, 59, 48), (40, 59, 48)]
    assert table["rooms"]["outer-1"]["furnishing"] == 0


def test_commoners_cannot_be_seated():
    with pytest.raises(Refusal, match="no faction that can be seated called “commoners”"):
        Table().do("seat inner-1 commoners")


def test_empty_needs_press_on_every_beat():
    assert Table(provisions=4, security=3).do("advance")["commoners", "stability"] == (49, 48)


def test_splendour_pays_on_every_fourth_beat_of_the_reign():
    table = Table(CALM, splendour=72, beat=2)
    assert [table.do("advance")["trust"] for _ in range(6)] == [48, 49, 49, 49, 49, 50]
    assert table["prestige"] == 52
    assert Table(CALM, splendour=71).do("advance 8")["trust"] == 48


def test_skimming_never_bankrupts():
    table = Table(CALM, control_merchants=90, treasury=5)
    table.state.disarmed.append("merchants")
    assert [table.do("advance 3")["treasury"] for _ in range(2)] == [2, 0]
    assert table["legitimacy"] == 50


def test_a_crisis_fires_once_and_rearms_the_moment_the_need_reaches_thirty():
    table = Table(provisions=4, splendour=100).do("advance")
    assert table.card == "empty-larder"
    assert table.do("choose 3", "advance").card is None
    assert table.do("source church-tithes").set(provisions=4).do("advance").card is None
    assert table.do("source noble-estates").set(provisions=4).do("advance").card == "empty-larder"


def test_overreach_fires_at_seventy_and_rearms_below_fifty_five():
    still = CALM.tuned({"control.ebb": 0})
    table = Table(still, control_clergy=69).do("advance")
    assert table.card is None
    assert table.set(control_clergy=70).do("advance").card == "bonfire"
    assert "The Clergy hold 70% of the palace." in table["warnings"].values()
    table.state.queue.clear()
    assert table.set(control_clergy=55).set(control_clergy=80).do("advance").card is None
    assert table.set(control_clergy=54).set(control_clergy=80).do("advance").card == "bonfire"


def test_the_queue_runs_crises_then_overreach_then_the_deck_and_survives_a_refill():
    table = Table(beat=11, provisions=1, security=1, control_nobility=80).do("advance")
    assert table.state.queue[:3] == ["empty-larder", "open-gates", "lords-council"]
    assert table.state.queue[3] in TABLES.deck
    assert table.set(security=90).do("choose 1").card == "open-gates"


def test_death_comes_before_a_crisis():
    table = Table(trust=1, splendour=1).do("advance")
    assert table["status", "card"] == ("lost", None)
    assert "A shabby court" in table["verdict"]


def test_six_cards_fall_and_the_reign_is_won_on_beat_eighty():
    dull = GAME.load_tables(deck_of(*[("card", f"c{n}", "effects = {}", "effects = {}") for n in range(4)]))
    table, falls = Table(replace(dull, tuning=CALM.tuning)), []
    while table.do("advance 99").card:
        falls.append((table["beat"], table.card))
        table.do("choose 1")
    assert [beat for beat, _ in falls] == [12, 24, 36, 48, 60, 72]
    assert len({card for _, card in falls[:4]}) == 4
    assert len(table.state.drawn) == 2
    assert table["status", "beat", "trust"] == ("won", 80, 36)


@pytest.mark.parametrize(("trust", "status"), [(48, "won"), (2, "lost")])
def test_the_last_beats_cards_come_before_victory(trust, status):
    table = Table(beat=79, provisions=1, trust=trust).do("advance")
    assert (table["status"], table.card) == ("playing", "empty-larder")
    assert table.do("choose 1")["status"] == status


def test_run_stops_just_before_trouble():
    table = Table().do("run")
    assert table["beat", "trust"] == (6, 48)
    assert "A shabby court next beat" in table.told


def test_standing_orders_take_turns_and_keep_the_clock_running():
    table = Table().do("order splendour 20 noble-artisans plain-and-pious", "run")
    assert table["beat", "trust", "treasury"] == (12, 48, 106)
    assert table.told.index("Standing order: Noble artisans") < table.told.index("Standing order: Plain")


def test_an_order_neither_bankrupts_nor_reaches_the_line_and_says_when_it_is_stuck():
    table = Table(treasury=26, control_nobility=65, security=13, splendour=100)
    table.do("order security 10 hired-swords noble-guards", "run")
    assert "order for Security is stuck" in table.told
    assert table.do("advance")["beat", "treasury", "security"] == (2, 26, 7)
    assert table.do("order security none")["orders"] == {}


def test_an_order_at_any_level_buys_before_the_need_runs_out():
    table = Table(security=2).do("order security 0 hired-swords", "advance")
    assert table["security", "card"] == (35, None)
