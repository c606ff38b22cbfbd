"""Striking an order, and what players are told when their standing changes."""

from tests.games.brokers.table import ARMIES_AT_THE_GATES, COUP, Table


def waiting(game):
    return [order["text"] for order in game.view()["orders"]]


def test_a_struck_order_goes_alone_and_its_owner_may_replace_it():
    game = Table("B2 assassinate O1 at capital; O2 disband N1; strike 1")
    assert waiting(game) == ["disband N1’s guard"]
    assert "has struck B2’s order to assassinate O1 in the capital. Another can" in game.heard("B2")
    assert "B2" in game.view()["waiting"]
    assert game.heard("O1") == Table("O2 disband N1").heard("O1")
    assert "assassinate O3 in the capital" in waiting(game.play("B2 assassinate O3 at capital"))


def test_a_public_order_is_struck_in_public():
    game = Table("O2 disband N1; strike 1; lockdown")
    assert "The moderator strikes O2’s order to disband N1’s guard." in game.heard()
    assert game["N1"]["guard"]


def test_striking_last_weeks_order_frees_nothing_of_this_week():
    game = Table("B2 assassinate O1 at capital; lockdown; B2 assassinate O2 at capital; strike 1")
    assert "No follower is free" in game.refusal("B2 assassinate O3 at capital")


def test_a_struck_special_action_is_given_back():
    game = Table("set players.B2.specials.recruit-ally 1; B2 recruit-ally; strike 1")
    assert game["B2"]["specials"]["recruit-ally"] == 1


def test_a_vote_and_a_coups_backing_can_be_struck():
    game = Table(f"{ARMIES_AT_THE_GATES} N1 support-coup B2; O1 vote N1; O2 vote N1", voting=True)
    game.play("strike vote O1; strike coup N1")
    assert (game.view()["votes"], game.view()["slates"]) == ({"O2": "N1"}, {})
    assert "struck your vote" in game.heard("O1")


def test_only_the_moderator_strikes_and_only_what_waits():
    assert "none to strike" in Table("O1 arrest B2").refusal("strike 1")
    assert "Only the GM" in Table("O1 disband N1").refusal("N1 strike 1")


def test_a_noble_kidnapped_to_their_own_castle_is_told_that_they_are_free():
    game = Table("set players.N1.guard no; O5 operative kidnap N1 at capital to N1; lockdown")
    assert (game["N1"]["hostage"], game["N1"]["location"]) == (False, "N1")
    assert "so you are free" in game.heard("N1")
    assert "taken hostage" not in game.heard("N1") + game.heard("O5")


def test_an_official_who_escaped_to_a_castle_can_go_back_and_nowhere_else():
    game = Table("set players.O1.specials.escape-route 1; O1 escape-route N1")
    game.play("O5 operative assassinate O1 at capital; lockdown")
    assert list(game.options("O1")["travel-hidden"].fields[0].choices) == ["capital"]
    assert game.refusal("O1 travel N2 hidden") == "You can only return to the capital."
    assert game.play("O1 travel capital hidden; lockdown")["O1"]["location"] == "capital"
    assert "travel-hidden" not in game.options("O1")


def test_a_role_and_its_powers_follow_a_coup_and_a_pledge():
    game = Table(COUP)

    def role(name):
        me = game.view(name)["you"]
        return " ".join(me["brief"] + me["powers"])

    assert "lost your office" in role("O1")
    assert "Pledge" in role("O1")
    assert "You hold office" not in role("O1")
    assert "Disband" not in role("O1")
    assert "also hold office" in role("B2")
    assert "Disband" in role("B2")
    game.play("O1 pledge N1")
    assert "House arrest (fast, public, for your liege)" in role("O1")


def test_an_order_may_be_worded_as_the_rule_text_words_it():
    game = Table("B2 Plan assassination on O1 in the capital; N1 call the banners")
    assert waiting(game) == ["call the banners", "assassinate O1 in the capital"]
