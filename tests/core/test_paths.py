"""Exact odds of Python rules, against playing every ordered throw."""

from collections import Counter
from fractions import Fraction
from math import comb
from random import Random

import numpy as np
import pytest

from companion.analysis.enumeration import outcomes
from companion.analysis.rollouts import RolloutChance
from companion.core.chance import RollNeeded, ScriptedChance, SeededChance
from companion.core.errors import Refusal

DECK = ["land"] * 24 + ["spell"] * 36


def by_playing(rule, faces=(), share=Fraction(1)):
    try:
        return Counter({rule(ScriptedChance(faces)): share})
    except RollNeeded as needed:
        sides = needed.request.sides
        return sum(
            (by_playing(rule, (*faces, face), share / sides) for face in range(1, sides + 1)), Counter()
        )


def looks(*parts):
    def rule(chance):
        first, second = chance.roll("", 3, 3), chance.roll("", 2, 2)
        return tuple(getattr(roll, part) for part in parts for roll in (second, first))

    return rule


def add_die(total, chance):
    return total + chance.roll("", 1, 3).total


def loop_that_looks_back(chance):
    bonus = chance.roll("", 1, 2)
    return chance.repeat(lambda total, luck: add_die(total, luck) + bonus.total, 0, times=2), bonus.total


@pytest.mark.parametrize(
    "rule",
    [
        looks("faces"),
        looks("total", "faces"),
        looks("total", "sorted", "faces"),
        looks("sorted", "total"),
        looks("faces", "sorted", "total"),
        lambda chance: tuple(chance.draw("", "aabbc", 3)),
        lambda chance: tuple(chance.draw("", "abacb", 3, ordered=False)),
        lambda chance: chance.pick("", "abc", [2, 0, 4]),
        lambda chance: chance.repeat(add_die, 0, until=lambda total: total >= 5),
        lambda chance: chance.repeat(add_die, add_die(0, chance), lambda total: total >= 6, times=3),
        lambda chance: chance.repeat(lambda n, luck: luck.repeat(add_die, n, times=2), 0, times=2),
        loop_that_looks_back,
    ],
)
def test_the_odds_are_those_of_play(rule):
    assert outcomes(rule) == by_playing(rule)


def test_the_first_of_two_dice_can_be_the_higher():
    def rule(chance):
        first, second = chance.roll("", 2, 6).faces
        return first > second

    assert outcomes(rule)[True] == Fraction(5, 12)


def test_a_rule_that_reads_only_the_total_has_a_path_for_each_total():
    assert outcomes(lambda chance: chance.roll("", 12, 6).total, 61)[42] == Fraction(36210119, 544195584)


def test_equal_cards_are_merged():
    lands = outcomes(lambda chance: chance.draw("", DECK, 10).count("land"), max_paths=1024)
    assert lands[4] == Fraction(comb(24, 4) * comb(36, 6), comb(60, 10))


def test_order_is_never_taken_not_to_matter():
    def rare(chance, count):
        return chance.roll("", count, 6).faces[:5] == (6, 5, 4, 3, 2)

    assert outcomes(lambda chance: rare(chance, 5))[True] == Fraction(1, 6**5)
    with pytest.raises(Refusal, match=r"too many to list.*roll\.sorted"):
        outcomes(lambda chance: rare(chance, 8))
    assert outcomes(lambda chance: chance.roll("", 10, 6).sorted[-1])[6] == 1 - Fraction(5, 6) ** 10


BONUS = 0


class Fighter:
    edge = 0

    def __init__(self):
        self.gear = {"bonus": [0]}

    def hit(self, chance):
        return chance.roll("", 1, 2).total + self.gear["bonus"][0] + self.edge + bonus_in_force()


def bonus_in_force():
    return BONUS


def changes_a_variable(chance):
    def hit(chance):
        return chance.roll("", 1, 2).total + bonus

    bonus = 0
    bonus = 10 * chance.stage(hit)
    return chance.stage(hit)


def changes_an_array(chance):
    def hit(chance):
        return chance.roll("", 1, 2).total + int(bonus[0])

    bonus = np.zeros(1)
    bonus[0] = 10 * chance.stage(hit)
    return chance.stage(hit)


def changes_an_object(chance):
    fighter = Fighter()
    fighter.gear["bonus"][0] = 10 * chance.stage(fighter.hit)
    return chance.stage(fighter.hit)


def changes_a_global(chance):
    global BONUS
    hit = Fighter().hit
    BONUS = 10 * chance.stage(hit)
    result, BONUS = chance.stage(hit), 0
    return result


def changes_a_class(chance):
    hit = Fighter().hit
    Fighter.edge = 10 * chance.stage(hit)
    result, Fighter.edge = chance.stage(hit), 0
    return result


@pytest.mark.parametrize(
    "rule", [changes_a_variable, changes_an_array, changes_an_object, changes_a_global, changes_a_class]
)
def test_a_stage_follows_what_it_reads(rule):
    assert outcomes(rule) == dict.fromkeys([11, 12, 21, 22], Fraction(1, 4))


@pytest.mark.parametrize("is_loop", [False, True])
@pytest.mark.parametrize("is_lasting", [False, True])
def test_a_part_that_changes_what_the_rule_reads_is_refused(is_loop, is_lasting):
    lasting = []

    def rule(chance):
        def throw(*given):
            seen.append(given[-1].roll("", 1, 2).total)

        seen = lasting if is_lasting else []
        chance.repeat(throw, None, times=1) if is_loop else chance.stage(throw)
        return seen[-1]

    with pytest.raises(Refusal, match="throw changes something outside itself"):
        outcomes(rule)


@pytest.mark.parametrize("count", [5, -1])
@pytest.mark.parametrize("ordered", [True, False])
def test_no_kind_of_chance_draws_more_than_there_is(count, ordered):
    def rule(chance):
        return tuple(chance.draw("Deal", "ab", count, ordered=ordered))

    for play in (
        outcomes,
        lambda rule: rule(SeededChance(1)),
        lambda rule: rule(RolloutChance.of(Random(1).random)),
    ):
        with pytest.raises(Refusal, match=f"Deal: there is no way to draw {count} from 2"):
            play(rule)


def test_a_draw_says_which_card_each_place_bears():
    with pytest.raises(RollNeeded) as needed:
        ScriptedChance([]).draw("Deal", [2, 3, 4, 5], 1)
    assert [needed.value.request.face(place) for place in range(1, 5)] == ["2", "3", "4", "5"]
    assert ScriptedChance([0]).draw("Deal", range(1, 11), 1) == [10]
    with pytest.raises(Refusal, match="cannot show 0"):
        ScriptedChance([0]).draw("Deal", range(10), 1)


def test_a_loop_may_come_back_to_a_state():
    def bet(purse, chance):
        return purse + chance.pick("", [1, -1], [2, 1])

    ruin = outcomes(lambda chance: chance.repeat(bet, 3, until=lambda purse: purse in (0, 10)))
    assert ruin[10] == (1 - Fraction(1, 2) ** 3) / (1 - Fraction(1, 2) ** 10)


def until_a_six(chance):
    throws = 1
    while chance.roll("", 1, 6).total < 6:
        throws += 1
    return throws


@pytest.mark.parametrize(
    ("rule", "advice"),
    [
        (lambda chance: sum(chance.roll("", 1, 20).total for _ in range(10)), "chance.repeat"),
        (lambda chance: tuple(chance.draw("", range(52), 7)), "too many to list"),
        (lambda chance: sum(chance.draw("", range(52), 7)), "too many to list"),
        (until_a_six, "more than 1,000 rolls"),
        (lambda chance: chance.roll("", 30, 20).sorted, "too many to list"),
        (lambda chance: chance.repeat(add_die, 0, until=lambda total: total < 0), "cap anything"),
        (lambda chance: chance.repeat(lambda n, luck: n, 0, until=bool), "for ever"),
        (lambda chance: chance.repeat(lambda n, luck: add_die(n, chance), 0, times=2), "that it is given"),
        (lambda chance: chance.repeat(add_die, 0), "until= or times="),
        (lambda chance: chance.draw("", DECK, 2), "cannot be a list"),
    ],
)
def test_a_rule_without_exact_odds_is_refused_with_advice(rule, advice):
    with pytest.raises(Refusal, match=advice):
        outcomes(rule)


@pytest.mark.parametrize("weights", [[-1, 3], [-1, -1], [0, 0], [0.5, 1], [1]])
def test_unfit_weights_are_refused(weights):
    with pytest.raises(Refusal, match="Target"):
        SeededChance(1).pick("Target", "ab", weights)
