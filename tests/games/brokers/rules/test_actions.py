"""Each row of actions.csv, and the rules around it."""

import pytest

from tests.games.brokers.table import (
    ALLIANCE,
    ARMIES_AT_THE_GATES,
    COUP,
    HOSTAGE,
    TABLES,
    Table,
    edited,
    marched,
)

ROUTE = "set players.{0}.specials.escape-route 1; {0} escape-route {1};"
THIRD = "set players.B2.followers 2;"


def test_every_action_has_a_test_named_after_it():
    named = [name for name in globals() if name.startswith("test_")]
    for action in TABLES.actions:
        assert any(name.startswith(f"test_{action.replace('-', '_')}_") for name in named), action


def test_travel_hidden_is_fast_and_drops_the_traveller_from_the_roll_call():
    game = Table("B2 travel N1 hidden; lockdown")
    assert (game["B2"]["location"], game["B2"]["followers"]) == ("N1", 1)
    assert not game.view("public")["players"]["B2"]["seen_in_capital"]


def test_travel_escorted_is_slow_and_keeps_the_guard():
    game = Table("N1 travel N2 escorted; lockdown")
    assert game["N1"]["location"] == "capital"
    game.play("lockdown")
    assert (game["N1"]["location"], game["N1"]["guard"]) == ("N2", True)


@pytest.mark.parametrize(
    ("before", "order", "cause"),
    [
        ("", "O1 travel N1 hidden", "only to Nobles and Power Brokers"),
        ("", "B2 travel N1 escorted", "no household guard"),
        ("", "B2 travel capital hidden", "already in the capital"),
        ("", "B2 travel O1 hidden", "no place called “O1”"),
        ("", "B2 travel N1", "hidden|escorted"),
        ("N1 travel N2 escorted", "N1 travel N3 hidden", "already used your journey"),
        ("O1 investigate-plots", "O1 arrest B1", "already used your action"),
        ("B2 assassinate O1 at capital", "B2 assassinate O2 at capital", "No follower is free"),
        ("", "N1 assassinate O1 at capital", "Power Broker’s followers"),
        ("", "B2 assassinate O1 at capital by operative", "no operative"),
        ("", "B2 assassinate B2 at capital", "yourself"),
        ("", "B2 assassinate O1", "assassinate PLAYER at PLACE"),
        ("", "B2 assasinate O1 at capital", "Did you mean assassinate?"),
        ("", "B2 kidnap O1 at capital to capital", "no castle called"),
        ("", "B1 distract O1 by operative", "not something that the operative does"),
        ("B1 operative kidnap O1 at N1 to N2", "O5 operative infiltrate N1 N2", "already has an order"),
        ("", "B2 infiltrate N1 N2", "not unlocked"),
        ("", "B1 operative infiltrate N1 N1", "twice"),
        ("", "N1 move-army capital", "call the banners first"),
        ("N1 call-banners; lockdown", "N1 siege N2", "must stand at someone else’s castle"),
        (marched(N1="N2"), "N1 siege N3", "The army is at N2’s castle"),
        ("", "N1 recruit-guard", "already has a guard"),
        ("O1 disband N1; lockdown", "N1 recruit-guard", "must be in a castle"),
        ("O1 disband N1; lockdown", "N1 house-arrest O1", "no household guard"),
        ("", "N1 recruit-ally", "a player who has earned it"),
        ("", "O1 vote O2", "Voting is off"),
        ("", "O1 lockdown", "Only the GM"),
        ("", "gm travel N1 hidden", "--as PLAYER"),
        ("", "O1 say brokers hello", "no thread of yours"),
        ("set players.O1.alive no", "O1 investigate-plots", "dead"),
        (HOSTAGE, "O1 investigate-plots", "hostage cannot act"),
        (marched(N1="capital"), "N1 support-coup N1", "at least 2 armies"),
        (ARMIES_AT_THE_GATES, "N1 support-coup N1 N2 N3 N4 N5 B1", "at most 5"),
        (COUP, "O1 investigate-plots", "hold office"),
        (COUP, "O1 pledge O3", "Noble or Power Broker"),
        (f"{COUP} O1 pledge N1", "O1 pledge N2", "already used “Pledge”"),
    ],
)
def test_a_refusal_names_its_cause(before, order, cause):
    assert cause in Table(before).refusal(order)


def test_a_noble_has_an_action_a_follower_and_a_journey_and_a_slow_order_costs_one_week():
    game = Table(
        "N1 call-banners; N1 house-arrest O1; N1 travel N2 escorted; B2 assassinate O1 at N1; lockdown"
    )
    assert len(game.play("N1 travel N3 escorted; B2 assassinate O2 at N1").view()["orders"]) == 4


@pytest.mark.parametrize(("victim", "side"), [("O5", "scum"), ("O4", "town")])
def test_investigate_death_tells_only_the_investigator(victim, side):
    game = Table(f"set players.{victim}.alive no; O1 investigate-death {victim}; lockdown")
    assert f"{victim} was {side}." in game.heard("O1")
    assert f"was {side}" not in game.heard("O2")


def test_investigate_death_of_the_living_fails():
    assert "investigate the death of O5 failed." in Table("O1 investigate-death O5; lockdown").heard("O1")


def test_investigate_plots_counts_both_kinds_but_not_cancelled_ones():
    game = Table("B1 assassinate O2 at N1; B2 kidnap O2 at N1 to N2; B3 assassinate O2 at N1; O2 arrest B3")
    assert "There are 2 active plots." in game.play("O1 investigate-plots; lockdown").heard("O1")


def test_investigate_escape_gives_the_destination():
    game = Table(f"{ROUTE.format('B2', 'N3')} O1 investigate-escape B2; O2 investigate-escape B3; lockdown")
    assert "B2 has an escape route to N3’s castle." in game.heard("O1")
    assert "B3 has no escape route." in game.heard("O2")


def test_disband_is_announced_at_once_and_works_only_in_the_capital():
    game = Table("N2 travel N2 escorted; lockdown; lockdown; O1 disband N1; O2 disband N2")
    assert "O1 gives an order to disband N1’s guard." in game.heard()
    game.play("lockdown")
    assert (game["N1"]["guard"], game["N2"]["guard"]) == (False, True)
    assert "O2’s order to disband N2’s guard comes to nothing." in game.heard()


def test_arrest_promotes_the_third_and_interrupts_only_the_second():
    game = Table(f"{THIRD} B2 assassinate O1 at capital; B2 assassinate O2 at capital; O3 arrest B2")
    assert [each["rank"] for each in game["B2"]["party"] if not each["arrested"]] == ["second"]
    game.play("O4 release B2; lockdown; lockdown")
    assert (game["O1"]["alive"], game["O2"]["alive"]) == (True, False)


def test_arrest_outside_the_capital_is_accepted_and_fails():
    game = Table("B2 travel N1 hidden; lockdown; O1 arrest B2")
    assert (game["B2"]["followers"], game.verdicts()[-1]) == (1, ("failed", "followers"))


def test_release_by_any_official_sends_the_follower_to_the_back_wherever_the_leader_is():
    game = Table(f"{THIRD} O1 arrest B2; B2 travel N1 hidden; lockdown; O2 release B2")
    assert game["B2"]["followers"] == 2
    assert "rejoins you as your third" in game.heard("B2")


def test_kill_passes_followers_and_guards_but_only_reaches_the_castle():
    game = Table("N2 travel N1 escorted; lockdown; lockdown; N1 kill N2; N3 kill O1")
    assert (game["N2"]["alive"], game["O1"]["alive"]) == (False, True)
    assert "N1 puts N2 to death." in game.heard()


def test_a_leaders_death_cancels_the_followers_plot():
    game = Table("B2 travel N1 hidden; B2 assassinate O1 at capital; lockdown; N1 kill B2; lockdown")
    assert game["O1"]["alive"]


@pytest.mark.parametrize("verb", ["release-hostage", "release"])
def test_release_hostage_returns_them_to_the_capital_at_the_lockdown(verb):
    game = Table(f"{HOSTAGE} N1 {verb} O1")
    assert game["O1"]["hostage"]
    game.play("lockdown")
    assert (game["O1"]["hostage"], game["O1"]["location"]) == (False, "capital")


def test_recruit_guard_takes_two_weeks_at_home():
    game = Table("N1 travel N1 hidden; lockdown; N1 recruit-guard; lockdown")
    assert not game["N1"]["guard"]
    assert game.play("lockdown")["N1"]["guard"]


def test_call_banners_that_are_blocked_are_never_revealed():
    game = Table("O1 disband N1; lockdown; N1 call-banners; N2 house-arrest N1; lockdown")
    assert not game.view()["armies"]["N1"]["prepared"]
    assert "banners" not in game.heard()


def test_move_army_leaves_the_noble_behind_and_the_army_prepared():
    game = Table(marched(N1="N3"))
    assert game.view("public")["armies"]["N1"] == {"place": "N3", "prepared": True, "broken": False}
    assert game["N1"]["location"] == "capital"


def test_siege_hands_over_hostages_and_alerts_and_happens_once():
    game = Table(f"{HOSTAGE} {marched(N2='N1')} N2 siege N1; lockdown")
    assert "O1 is a hostage in N1’s castle" in game.heard("N2")
    assert "cannot be prepared or moved" in game.refusal("N1 call-banners")
    assert game.play("N1 kill O1")["O1"]["alive"]
    assert not game.play("N2 kill O1; B2 travel N1 hidden; lockdown")["O1"]["alive"]
    assert "B2 is a guest" in game.heard("N2")
    assert "B2 is a guest" not in game.heard("N1")
    assert "only once" in game.play("N2 move-army N3; lockdown; lockdown").refusal("N2 siege N3")


def test_a_dead_conquerors_castle_goes_back_to_its_owner():
    game = Table(f"{marched(N2='N1')} N2 siege N1; lockdown; set players.N2.alive no")
    assert game.view()["castles"]["N1"] == {"holder": "N1"}


def test_support_coup_needs_most_leaders_on_one_slate_in_any_order():
    game = Table(
        f"{marched(N1='capital', N2='capital', N3='capital')} N1 support-coup N1 B2; N2 support-coup N1"
    )
    assert not game["N1"]["office"]
    game.play("N3 support-coup B2,N1")
    assert [name for name, player in game.view()["players"].items() if player["office"]] == ["N1", "B2"]
    assert game.play("N1 arrest B3; N1 house-arrest O1")["B3"]["followers"] == 0
    assert "already used your action" in game.refusal("N1 move-army N2")


def test_pledge_brings_the_player_along_with_a_followers_actions():
    game = Table(f"{COUP} B3 travel N4 hidden; lockdown; O1 pledge B3")
    assert (game["O1"]["location"], game["B3"]["followers"]) == ("N4", 2)
    assert "O1 is a guest" in game.heard("N4")
    game.play("O1 assassinate O4 at capital; B3 travel N3 hidden; lockdown; lockdown")
    assert (game["O4"]["alive"], game["O1"]["location"]) == (False, "N3")
    assert "assassinate" not in game.heard()


@pytest.mark.parametrize("order", ["B3 order O1 assassinate", "B3 assassinate O3 at N1; B3 assassinate"])
def test_a_lieges_order_to_a_sworn_player_is_public_and_binding(order):
    game = Table(f"{COUP} O1 pledge B3; {order} O4 at capital")
    assert "B3 orders O1 to assassinate O4 in the capital." in game.heard()
    assert "No follower is free" in game.refusal("O1 assassinate O3 at capital")


def test_a_change_of_liege_cancels_the_players_own_slow_order_alone():
    game = Table(f"{COUP} O1 pledge B3; O1 assassinate O4 at capital; B3 assassinate O3 at capital; lockdown")
    game.play("O1 pledge N1; lockdown")
    assert (game["O4"]["alive"], game["O3"]["alive"], game["B3"]["followers"]) == (True, False, 1)


def test_a_broker_whose_followers_are_dead_may_pledge_and_then_dies_for_the_liege():
    game = Table("O5 operative assassinate B2 at capital; lockdown; set players.N1.followers 0; B2 pledge N1")
    assert "goes only where" in game.refusal("B2 travel N2 hidden")
    game.play("O5 operative assassinate N1 at capital; lockdown")
    assert (game["N1"]["alive"], game["B2"]["alive"]) == (True, False)


def test_an_arrested_player_stays_behind_until_released():
    game = Table(
        f"{COUP} set players.N1.followers 0; O1 pledge N1; O3 arrest N1; N1 travel N1 hidden; lockdown"
    )
    assert game["O1"]["location"] == "capital"
    assert "under arrest" in game.refusal("O1 pledge N2")
    assert game.play("O3 release N1")["O1"]["location"] == "N1"


@pytest.mark.parametrize("before", ["", "set players.N2.guard no; set players.N2.location N2"])
def test_house_arrest_fails_against_a_guard_or_at_a_distance(before):
    game = Table(f"{before}; N1 house-arrest N2; N2 call-banners; lockdown")
    assert game.view()["armies"]["N2"]["prepared"]


def test_house_arrest_stops_neither_journeys_nor_followers_nor_later_weeks():
    game = Table("B2 assassinate O2 at capital; lockdown; N1 house-arrest B2; B2 travel N2 hidden")
    game.play("N2 house-arrest O1; lockdown; O1 disband N2; lockdown")
    assert (game["O2"]["alive"], game["B2"]["location"], game["N2"]["guard"]) == (False, "N2", False)


def test_assassinate_at_the_wrong_place_is_accepted_and_fails_without_a_reason():
    game = Table("B2 assassinate O1 at N3; lockdown; lockdown")
    assert game["O1"]["alive"]
    assert "The order to assassinate O1 in N3’s castle failed.\n" in game.heard("B2")
    assert "O1 is in the capital, not N3’s castle." in game.heard("gm")


def test_the_operative_outlives_whoever_sent_it():
    game = Table(
        "B1 travel N1 hidden; lockdown; B1 operative assassinate O1 at capital; N1 kill B1; lockdown"
    )
    assert not game["O1"]["alive"]


def test_kidnap_jails_the_victim_beyond_plots_and_cancels_their_orders():
    game = Table(f"B2 assassinate O1 at N1; O1 disband N2; {HOSTAGE} lockdown")
    assert (game["O1"]["alive"], game["O1"]["location"], game["N2"]["guard"]) == (True, "N1", True)
    assert not game.play("N1 kill O1")["O1"]["alive"]


def test_a_hostage_goes_free_when_the_castles_holder_dies():
    game = Table(f"{HOSTAGE} set players.N1.alive no")
    assert (game["O1"]["hostage"], game["O1"]["location"]) == (False, "capital")


def test_infiltrate_unlocks_by_chance_after_an_alliance_and_reads_unseen():
    game = Table().play("lockdown", dice=[1, 1, 1, 1])
    assert not game["B1"]["can_infiltrate"]
    game.play(f"{ALLIANCE} N1 whisper O1 early; lockdown", dice=[2, 1, 3, 4])
    assert [game[name]["can_infiltrate"] for name in ("B1", "B2", "B3", "B4")] == [False, True, False, False]
    game.play("B2 infiltrate O1 N1; lockdown; O1 whisper N1 later")
    assert "O1: later" in game.heard("B2")
    assert "early" not in game.heard("B2")
    assert "no ally of yours" in game.refusal("B2 whisper N1 boo")


@pytest.mark.parametrize("orders", ["O1 disband N1; B1 distract O1", "B1 distract O1; O1 disband N1"])
def test_distract_spoils_the_weeks_action_whichever_comes_first(orders):
    game = Table(f"{orders}; lockdown")
    assert game["N1"]["guard"]
    assert not game.play("O1 disband N1; lockdown")["N1"]["guard"]


def test_distract_comes_too_late_for_a_burst():
    assert Table("O1 arrest B2; B1 distract O1; lockdown")["B2"]["followers"] == 0


def test_distract_rotates_among_the_living_brokers():
    game, turns = Table("set players.B3.alive no"), []
    assert "not B2’s week" in game.refusal("B2 distract O1")
    for _ in range(4):
        turns.append(game.view()["distractor"])
        game.play("lockdown")
    assert turns == ["B1", "B2", "B4", "B1"]


@pytest.mark.parametrize(
    ("face", "special"), [(1, "recruit-ally"), (2, "secret-alliance"), (3, "escape-route")]
)
def test_an_aggressive_success_may_earn_a_special_action(face, special):
    assert Table().play("O1 arrest B2", dice=[1, face])["O1"]["specials"][special] == 1


@pytest.mark.parametrize("script", ["O1 arrest O2", "N1 house-arrest O1; lockdown"])
def test_a_failure_or_a_gentle_action_earns_nothing(script):
    assert "earned" not in Table().play(script, dice=[1, 1]).heard("gm")


def test_recruit_ally_is_slow_and_gives_another_action_once_a_game():
    game = Table("set players.B2.specials.recruit-ally 2; B2 recruit-ally; lockdown")
    assert game["B2"]["followers"] == 1
    game.play("lockdown; B2 assassinate O1 at capital; B2 assassinate O2 at capital")
    assert [order["by"] for order in game.view()["orders"]] == ["B2’s second", "B2’s third"]
    assert "once a game" in game.play("set players.B2.followers 1").refusal("B2 recruit-ally")


def test_an_officials_ally_gives_a_second_official_action():
    game = Table("set players.O1.specials.recruit-ally 1; O1 recruit-ally; lockdown; lockdown")
    game.play("O1 arrest B1; O1 arrest B2")
    assert (game["B1"]["followers"], game["B2"]["followers"]) == (0, 0)


def test_secret_alliance_opens_a_thread_for_two_and_is_spent():
    game = Table(f"{ALLIANCE} O1 whisper N1 meet me at dusk; lockdown")
    assert "O1: meet me at dusk" in game.heard("N1")
    assert "dusk" not in game.heard("N2")
    assert "earned it" in game.refusal("N1 secret-alliance O2")


def test_escape_route_waits_until_the_follower_is_dead_and_works_once():
    strike = "O5 operative assassinate B2 at {}; lockdown"
    game = Table(f"{ROUTE.format('B2', 'N3')} {strike.format('capital')}")
    assert (game["B2"]["followers"], game["B2"]["escape"]) == (0, "N3")
    game.play(strike.format("capital"))
    assert (game["B2"]["alive"], game["B2"]["location"], game["B2"]["escape"]) == (True, "N3", None)
    assert not game.play(strike.format("N3"))["B2"]["alive"]


def test_escape_route_cheats_the_executioner():
    hostage = Table(f"{ROUTE.format('O1', 'capital')} {HOSTAGE} N1 kill O1")["O1"]
    assert (hostage["alive"], hostage["hostage"], hostage["location"]) == (True, False, "capital")


def test_vote_eliminates_only_with_a_majority_of_the_living():
    seven = ";".join(f"{name} vote N1" for name in ("B1", "B2", "B3", "B4", "O1", "O2", "O3"))
    game = Table(f"{seven}; O4 vote N1; O4 unvote; O5 vote N1; O5 vote N2; lockdown", voting=True)
    assert game["N1"]["alive"]
    assert not game.play(f"{seven}; O4 vote N1; lockdown")["N1"]["alive"]


def test_town_wins_when_the_last_scum_dies_and_everything_is_revealed():
    game = Table(
        "set players.N5.alive no; set players.O5.alive no; B1 travel N1 hidden; lockdown; N1 kill B1"
    )
    assert game.view("public")["winner"] == "town"
    assert game.view("O1")["players"]["N5"]["alignment"] == "scum"
    assert "The scum: N5, B1 and O5." in game.heard()
    assert "game is over" in game.refusal("lockdown")


def test_scum_win_at_parity():
    game = Table(
        ";".join(f"set players.{name}.alive no" for name in ("N1", "N2", "N3", "N4", "B2", "B3", "B4"))
    )
    assert game.view()["winner"] is None
    assert game.play("O5 operative assassinate O1 at capital; lockdown").view()["winner"] == "scum"


def test_the_table_decides_who_acts_how_fast_and_in_whose_sight():
    row = "broker-follower operative,action,slow,no,hidden"
    game = Table(
        "N1 assassinate O1 at capital", tables=edited("actions.csv", row, "noble,action,burst,no,public")
    )
    assert not game["O1"]["alive"]
    assert "O1 is assassinated" in game.heard()
    assert "only to Nobles" in game.refusal("B2 assassinate O2 at capital")
