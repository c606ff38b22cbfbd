"""Dice come in the order asked for: number, then per attack its type, target, battle score and gossip."""

import pytest

from companion.core.errors import Refusal
from companion.games.gossip.model.state import Location, Player
from companion.games.gossip.rules.battles import defence, result_of, targets
from tests.games.gossip.court import DICE, ROSTER, TABLES, Play, edited

# In round 1, Ada's modifier is +1 for three locations, −3 for Diplomacy and +1 for the round.
NONE, ONE, TWO = 2, 3, 5
RAID, SEIZURE, HOUSE_RAID = 1, 5, 6


def test_defence_depends_on_the_type_and_counts_every_unit():
    player = Player(name="Ada", combat=4, diplomacy=3, intrigue=2)
    held = Location(name="Korrin", legions=2, militia=1, elites=1, bonus=-1)
    scores = {attack: defence(TABLES, attack, player, held) for attack in ("raid", "seizure", "house-raid")}
    assert scores == {"raid": 6 + 7, "seizure": 8 + 7, "house-raid": 7 + 7}


def test_a_tie_goes_to_the_attacker_and_four_either_way_is_crushing():
    results = [result_of(TABLES, margin) for margin in (-4, -3, -1, 0, 3, 4)]
    assert results == ["routed", "held", "held", "lost", "lost", "crushed"]


def test_targets_by_type_and_with_extra_weight_on_the_ungarrisoned():
    held = [Location(name="A", homeworld=True), Location(name="B", militia=1), Location(name="C")]
    assert targets(TABLES, "raid", held) == {0: 1, 1: 1, 2: 1}
    assert targets(TABLES, "seizure", held) == {1: 1, 2: 1}
    assert targets(TABLES, "house-raid", held) == {0: 1}
    opportunists = edited("attacks.toml", "ungarrisoned_weight = 1", "ungarrisoned_weight = 3")
    assert targets(opportunists, "raid", held) == {0: 3, 1: 1, 2: 3}


def test_each_roll_shows_its_arithmetic():
    play = Play()
    play.do("attacks Ada", [ONE, RAID, 2, 3, *DICE["minor"]])
    assert [str(roll).split(" rolled ")[1] for roll in play.rolls] == [
        "3; 3 +1 (3 locations) −3 (Diplomacy) +1 (early round) = 2 → 1 attack",
        "1 → Raid",
        "2 → Korrin",
        "3; 3 +2 = 5 against defence 5 → Attack succeeds",
        "3 + 4 = 7; 7 − DI 5 = 2 → Minor",
    ]


def test_a_battle_report_goes_to_the_defender_alone():
    play = Play()
    assert play.do("attacks Ada", [ONE, RAID, 2, 3, *DICE["none"]]) == []
    [report] = play.told("Ada")
    assert "lost to a raid on Korrin" in report
    assert play.told("Ben") == []


def test_npcs_do_not_boast_of_a_loss_and_an_ordinary_house_raid_has_no_table():
    assert Play().do("attacks Ada", [ONE, RAID, 2, 2]) == []
    assert Play().do("attacks Ada", [ONE, HOUSE_RAID, 4]) == []
    play = Play()
    assert play.do("attacks Ben", [3, RAID, 2, 1]) == []
    assert play.court.battles[0].result == "routed"


def test_a_crushing_raid_rolls_twice():
    play = Play(ROSTER.replace("Ada,3,3,2", "Ada,2,3,2"))
    assert play.do("attacks", [ONE, RAID, 2, 6, *DICE["none"], *DICE["minor"], 1]) == [
        "Word is that Korrin was raided."
    ]


def test_a_seized_location_is_auctioned_two_rounds_later():
    play = Play()
    assert play.do("attacks Ada", [ONE, SEIZURE, 1, 2]) == []
    assert str(play.rolls[2]).endswith("→ Korrin")
    assert "Korrin" not in play.view("Ada")["you"]["locations"]
    assert play.do("end-round without-attacks") == ["Round 2 begins."]
    with pytest.raises(Refusal, match="in round 3"):
        play.do("auction Korrin player=Ben bid=500")
    assert play.view("public")["auctions"] == []
    assert play.do("end-round without-attacks")[1] == "Up for auction: the Tin Mine on Korrin."
    assert len(play.view("public")["auctions"]) == 1
    assert play.do("auction Korrin player=Ben bid=1199") == ["The auction of Korrin has closed."]
    assert play.view("Ben")["you"]["locations"]["Korrin"]["exposed"]
    assert play.view("public")["auctions"] == []


def test_a_rich_planet_starts_talk_when_seized_and_again_when_sold():
    play = Play()
    [line] = play.do("attacks", [ONE, SEIZURE, 2, 2, *DICE["moderate"], 1])
    assert line == f"They say that Ophir has passed to {play.court.lots[0].seized_by}."
    play.do("set round 3")
    _, purchase, bid = play.do("auction Ophir player=Ben bid=3000", [6, 6, 3, 3])
    assert "passed to Ben" in purchase
    assert "1700" in purchase
    assert bid == "Someone paid far over the odds for Ophir."


def test_all_of_a_rounds_attacks_meet_the_holdings_as_they_stood():
    play = Play()
    play.do("attacks Ada", [TWO, SEIZURE, 1, 2, SEIZURE, 1, 3])
    assert [battle.location for battle in play.court.battles] == ["Korrin", "Korrin"]
    assert [lot.seized_by for lot in play.court.lots] == [play.court.battles[1].attacker]


def test_a_lone_homeworld_cannot_be_seized():
    play = Play("\n".join(ROSTER.splitlines()[:2]))
    play.do("attacks Ada", [4, SEIZURE])
    assert (play.owner("Lyonesse"), play.court.battles) == ("Ada", [])


def test_the_gm_enters_losses_and_the_rumour_is_retold_with_them():
    play = Play()
    play.do("edit-location Lyonesse militia=1")
    [line] = play.do("attacks", [ONE, HOUSE_RAID, 6, *DICE["severe"], 1])
    assert "untold numbers" in line
    with pytest.raises(Refusal, match="had 1 militia to lose, not 2 militia"):
        play.do("losses 1 militia=2")
    [line] = play.do("losses 1 militia=1 damage='800 MS'")
    assert "who lost 1 militia. The damage: 800 MS" in line
    assert play.location("Lyonesse").militia == 0
    with pytest.raises(Refusal, match="have been entered"):
        play.do("losses 1")


def test_losses_stay_private_where_the_rumour_would_not_tell_them():
    play = Play()
    play.do("attacks Ada", [ONE, HOUSE_RAID, 5, *DICE["minor"]])
    assert play.do("losses 1 damage=ruinous") == []
    assert "ruinous" in play.told("Ada")[0]


def test_each_player_is_attacked_once_a_round_and_ending_it_rolls_the_rest():
    play = Play()
    play.do("attacks Ada", [NONE])
    with pytest.raises(Refusal, match="have been rolled"):
        play.do("attacks ada", [NONE])
    play.do("end-round", [1])
    assert play.told("Ben") == ["No NPC attacked you this round.", "Round 2 begins."]
    play.do("attacks", [NONE, 1])
    with pytest.raises(Refusal, match="Everyone's"):
        play.do("attacks")


def test_the_bulletins_order_does_not_follow_the_seats():
    dice = [ONE, RAID, 2, 6, *DICE["minor"], 3, RAID, 2, 6, 3, 3]
    lines = Play(ROSTER.replace("no,2,3", "no,1,0")).do("attacks", dice)
    assert lines == ["Word is that Far Umber was raided.", "Word is that Korrin was raided."]


def test_old_battles_leave_the_state():
    play = Play()
    play.do("attacks Ada", [ONE, RAID, 2, 1])
    for kept in (1, 0):
        play.do("end-round without-attacks")
        assert len(play.court.battles) == kept


@pytest.mark.parametrize("order", [("Ada", "Ben"), ("Ben", "Ada")])
def test_rolling_in_turn_publishes_nothing_until_the_last_and_then_not_in_seat_order(order):
    play, dice = Play(), {"Ada": [ONE, RAID, 2, 3, 3, 4], "Ben": [3, RAID, 2, 3, 3, 3]}
    play.do("edit-location 'Far Umber' legions=0 militia=0")
    first, last = order
    assert play.do(f"attacks {first}", dice[first]) == []
    assert not any("Word is" in line for line in play.told(last))
    assert play.do(f"attacks {last}", dice[last]) == [
        "Word is that Far Umber was raided.",
        "Word is that Korrin was raided.",
    ]


@pytest.mark.parametrize("ending", ["end-round without-attacks", "set round 2"])
def test_held_rumours_go_out_with_their_round(ending):
    play = Play()
    play.do("attacks Ada", [ONE, RAID, 2, 3, 3, 4])
    assert play.do(ending) == ["Word is that Korrin was raided.", "Round 2 begins."]
    assert [event.data["round"] for event in play.events if event.kind == "rumour"] == [1]


def test_held_rumours_go_out_when_the_last_player_to_be_rolled_for_leaves():
    play = Play()
    play.do("attacks Ada", [ONE, RAID, 2, 3, 3, 4])
    play.do("add-player Cy combat=2 diplomacy=2 intrigue=2 homeworld=Nest")
    assert play.do("remove-player Cy") == ["Cy leaves the court."]
    assert play.do("remove-player Ben") == ["Ben leaves the court.", "Word is that Korrin was raided."]
    assert play.court.held_rumours == []


def crushed_at_korrin():
    play = Play(ROSTER.replace("Ada,3,3,2", "Ada,2,3,2").replace("Tin Mine,no,0", "Tin Mine,no,1"))
    play.do("attacks Ada", [ONE, SEIZURE, 1, 6, *DICE["minor"]])
    return play


def test_late_losses_are_bounded_by_the_garrison_and_told_as_the_same_seizure():
    play = crushed_at_korrin()
    play.do("end-round without-attacks")
    with pytest.raises(Refusal, match="Korrin had 1 legion to lose, not 50 legions"):
        play.do("losses 1 legions=50")
    assert play.do("losses 1 legions=1") == [
        "More about the same seizure, in round 1: A seizure has cost Ada a holding and 1 legion."
    ]


def test_losses_entered_before_the_rumour_goes_out_make_one_rumour():
    play = crushed_at_korrin()
    assert play.do("losses 1 legions=1") == []
    assert play.do("attacks Ben", [1]) == ["A seizure has cost Ada a holding and 1 legion."]
