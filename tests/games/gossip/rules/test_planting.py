import pytest

from companion.core.errors import Refusal
from tests.games.gossip.court import DICE, Play


def test_no_player_can_tell_a_planted_rumour_from_a_real_one():
    real, planted = Play(), Play()
    [line] = real.do("rumour raid location=Korrin", DICE["severe"])
    planted.do(f'plant "{line}"')
    for seat in ("public", "Ada", "Ben"):
        seen = [[event for event in play.events if event.visible_to(seat)] for play in (real, planted)]
        assert seen[0] == seen[1] != []
        assert real.view(seat) == planted.view(seat)


def test_a_players_rumour_waits_for_the_gm():
    play = Play()
    assert play.do("plant Ada is bankrupt", seat="Ben") == []
    assert play.told("Ada") == []
    assert play.view("Ben")["you"]["proposals"] == ["Ada is bankrupt"]
    assert play.do("approve 1") == ["Ada is bankrupt"]
    play.do("plant Ada is a spy", seat="Ben")
    assert play.do("reject 2") == []
    assert "turned down" in play.told("Ben")[0]
    assert play.court.proposals == []


def test_the_gm_sees_that_a_mask_would_confirm_a_guess_and_can_reword():
    play = Play()
    play.do("plant Lyonesse is burning", seat="Ben")
    assert play.view("Ben")["you"]["proposals"] == ["Lyonesse is burning"]
    assert play.view()["proposals"][0]["would_publish"] == "Ada's Homeworld is burning"
    for words in ("approve 1", "approve 1 text=All of lyonesse is burning"):
        with pytest.raises(Refusal, match="would confirm the guess"):
            play.do(words)
    assert play.do("approve 1 text=Something is burning") == ["Something is burning"]
    play.do("plant Thule is burning", seat="Ben")
    assert play.do("approve 2") == ["Ben's Homeworld is burning"]


def test_a_player_can_only_plant_and_only_so_much():
    play = Play()
    for words in ("approve 1", "attacks", "rumour raid location=Korrin", "rumour raid location=Nowhere"):
        with pytest.raises(Refusal, match=r"^Only the GM can use “\w+”\.$"):
            play.do(words, seat="Ben")
    for _ in range(3):
        play.do("plant Psst", seat="Ben")
    with pytest.raises(Refusal, match="already have 3"):
        play.do("plant Psst", seat="Ben")


def test_a_player_is_told_what_became_of_their_words():
    play = Play()
    for _ in range(2):
        play.do("plant Ada is bankrupt", seat="Ben")
    play.do("approve 1 text=Ada is bankrupt")
    assert play.told("Ben")[0] == "The GM approved: “Ada is bankrupt”"
    play.do("approve 2 text=Lyonesse is poor")
    assert (
        play.told("Ben")[0] == "The GM reworded: “Ada is bankrupt” It went out as: “Ada's Homeworld is poor”"
    )
