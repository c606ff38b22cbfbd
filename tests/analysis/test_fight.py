from fractions import Fraction
from functools import cache

import pytest

from companion.analysis.fight import Fight
from companion.core.errors import Refusal
from tests.support.cli import companion

N = 6000


def blows(hit, faces):
    """The chance of each amount of damage from one blow."""
    return [(0, 1 - hit), *((face, hit / len(faces)) for face in faces)]


def duel(hero, hero_blows, foe, foe_blows):
    """The exact chance that the hero, who strikes first, wins, and the mean number of rounds."""

    @cache
    def solve(hero, foe):
        wins, rounds, again = Fraction(), Fraction(1), Fraction()
        for dealt, chance in hero_blows:
            if dealt >= foe:
                wins += chance
                continue
            for taken, other in foe_blows:
                if not dealt and not taken:
                    again += chance * other
                elif taken < hero:
                    later = solve(hero - taken, foe - dealt)
                    wins, rounds = wins + chance * other * later[0], rounds + chance * other * later[1]
        return wins / (1 - again), rounds / (1 - again)

    return solve(hero, foe)


def odds(session, *lines, encounter=""):
    for line in lines:
        session.do(line)
    at = session.position()
    return Fight(at.evening(), at.players, encounter).odds(N)


def near(estimate, exact):
    low, high = estimate.interval
    return abs(estimate.value - exact) <= (high - low) * 0.9


@pytest.fixture
def ilse(session):
    session.do(["party", "player,HP,AC,STR,Attack,Damage\nIlse,9 of 12,14,2,d20+STR,d4+STR\n"])
    return session


ORC = "Orc HP=11 AC=12 Attack=d20+3 Damage=d6"
ILSE_BLOWS, ORC_BLOWS = blows(Fraction(11, 20), range(3, 7)), blows(Fraction(1, 2), range(1, 7))
ILSE_FIRST, ORC_FIRST = duel(9, ILSE_BLOWS, 11, ORC_BLOWS), duel(11, ORC_BLOWS, 9, ILSE_BLOWS)


def test_a_duel_agrees_with_its_exact_answer_for_either_order(ilse):
    found = odds(ilse, f"foe {ORC} order=5", "turn add Ilse 9")
    assert near(found.party_wins, ILSE_FIRST[0])
    assert near(found.rounds, ILSE_FIRST[1])
    assert found.someone_falls.wins == N - found.party_wins.wins
    assert not near(found.party_wins, 1 - ORC_FIRST[0])
    assert near(odds(ilse, "turn first lowest").party_wins, 1 - ORC_FIRST[0])


def test_a_fight_under_way_goes_on_from_whoever_has_the_turn(ilse):
    found = odds(ilse, f"foe {ORC} order=5", "turn add Ilse 9", "turn next", "turn next")
    assert near(found.party_wins, 1 - ORC_FIRST[0])


def test_a_prepared_encounter_rolls_initiative_in_each_fight(ilse):
    found = odds(ilse, f"encounter add Ford {ORC} order=5", "foe Dragon HP=999 Damage=99", encounter="ford")
    assert near(found.party_wins, ILSE_FIRST[0] * Fraction(3, 4) + (1 - ORC_FIRST[0]) / 4)
    assert "Initiative is d20 for Ilse." in found.assumptions


def test_targets_are_picked_at_random_among_those_who_stand(session):
    session.do(["party", "player,HP,Damage\nIlse,1,1\nOdile,1,\n"])
    found = odds(session, "foe Imp HP=1 Damage=1 order=9", "turn add Ilse 5", "turn add Odile 4")
    assert near(found.party_wins, 0.5)
    assert found.someone_falls.rate == 1


def test_a_player_without_a_place_is_left_out_only_once_the_fight_has_begun(session):
    session.do(["party", "player,HP,Damage\nIlse,1,\nOdile,9,9\n"])
    assert odds(session, "foe Imp HP=1 Damage=1 order=9", "turn add Ilse 5").party_wins.rate == 1
    assert odds(session, "turn next").party_wins.rate == 0


def test_an_attack_may_say_yes_or_no_by_itself(session):
    session.do(["party", "player,HP,Attack,Damage\nIlse,1,d100<=30,1\n"])
    found = odds(session, "foe Imp HP=1 Damage=count(2d6>=5) order=1", "turn add Ilse 5")
    assert near(found.party_wins, duel(1, blows(Fraction(3, 10), [1]), 1, blows(Fraction(5, 9), [1]))[0])


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("note none", "no foe has HP"),
        ("foe Orc HP=5", "Orc needs an AC"),
        ("foe Orc HP=5 AC=99", "Nobody can hurt"),
        ("foe Orc HP=5 AC=9 Attack=4 Damage=d6", "has no dice"),
        ("foe Orc HP=5 AC=9 Damage=d6+Rage", "gives Rage"),
    ],
)
def test_what_cannot_be_estimated_says_why(ilse, line, message):
    with pytest.raises(Refusal, match=message):
        odds(ilse, line)


def test_the_command_gives_the_same_for_a_seed_and_says_what_it_assumes(ilse):
    ilse.do(f"foe {ORC} order=d20")
    first, again, other = (
        companion("fight", ilse.path, "-n", 500, "--seed", seed, "--json").json for seed in (1, 1, 2)
    )
    assert first == again != other
    assert first["interval"][0] < first["party_wins"] < first["interval"][1]
    assert "have no HP: Marlow, Odile and Tancred" in companion("fight", ilse.path, "-n", 50).out
