"""A figure is right, or refused, or called an estimate."""

import random
from copy import copy
from fractions import Fraction

import pytest

from companion import compare
from companion.analysis import measuring
from companion.analysis.enumeration import outcomes
from companion.core.errors import CompanionError


def test_a_stage_may_read_a_roll_that_was_made_before_it():
    def duel(chance):
        attack = chance.roll("Attack", 2, 6)
        return chance.stage(lambda inner: inner.roll("Defence", 1, 6).total < attack.total)

    def first_die(chance):
        attack = chance.roll("Attack", 2, 6)
        return chance.stage(lambda inner, roll: inner.roll("Defence", 1, 6).total < roll.faces[0], attack)

    assert (outcomes(duel)[True], outcomes(first_die)[True]) == (Fraction(181, 216), Fraction(5, 12))


def test_luck_from_elsewhere_has_no_exact_odds():
    luck = random.Random()
    for rule in (lambda c: c.roll("d", 1, 6).total + random.randint(1, 6), lambda c: luck.randint(1, 6)):
        with pytest.raises(CompanionError, match="takes luck from “random”"):
            outcomes(rule)


def test_estimates_that_tie_by_chance_are_not_said_to_stand_still(monkeypatch):
    found, real = [], measuring.measured

    def tied(trial, names, **_):
        found.append(real(trial, names))
        return copy(found[0])

    monkeypatch.setattr(measuring, "measured", tied)
    result = compare("pig", dials={"goal": 10}, names=["first_seat_wins"], n=20)
    assert "No measure moved." not in result.notes
    assert [row[0] for row in result.sections()[1][1]] == ["first_seat_wins"]
