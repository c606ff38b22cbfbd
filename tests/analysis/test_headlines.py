"""`simulate` and `tune` say no more than their games show."""

from fractions import Fraction

import pytest

from companion import CompanionError, Hidden, Rules, measures, move, simulate, tune
from companion.analysis.estimates import UNBOUNDED, Estimate
from companion.analysis.tuning import Target


def toss(heads, tails):
    """A game of one coin, with these payoffs."""

    class Toss(Rules, players=len(heads)):
        face: Hidden[int] = 0

        @move
        def throw(self, tables, chance):
            self.face = chance.roll("Coin", 1, 2).total

        def result(self, tables):
            return [None, heads, tails][self.face]

    return Toss


def rows_of(simulation):
    [rows] = simulation.breakdowns.values()
    return [row.wins for row in rows.values()]


@pytest.mark.parametrize("stake", [1, 120])
def test_a_team_wins_together(stake):
    game = toss([stake, 0, stake, 0], [0, stake, 0, stake])
    found = simulate(game, n=40)
    won = found.estimate.wins
    assert 10 < won < 30
    assert rows_of(found) == [won, 40 - won, won, 40 - won, 0]
    assert f"{won} of 40 games won by Ilse and Odile" in repr(found)
    assert measures(game, "first_seat_wins", n=40)["first_seat_wins"] == won / 40


def test_teams_that_are_dealt_are_told_by_their_size():
    found = simulate("wreckers", n=60)
    assert "games won by the side of 3" in repr(found)
    assert sum(rows_of(found)) == 3 * found.estimate.wins + (60 - found.estimate.wins)


@pytest.mark.parametrize("loss", [0, -1])
def test_a_table_wins_or_loses_as_one(loss):
    found = simulate(toss([1, 1], [loss, loss]), n=40)
    won = found.estimate.wins
    assert 10 < won < 30
    assert rows_of(found) == [won, won, 40 - won]
    assert "games won by the whole table" in repr(found)


@pytest.mark.parametrize("seats", [1, 3])
def test_a_score_is_no_win(seats):
    game = toss([10] * seats, [20] * seats)
    found = simulate(game, n=40)
    assert f"a mean score of about {found.mean[0]:g} (estimate: 95% interval" in repr(found)
    assert "won" not in repr(found)
    assert not found.breakdowns
    assert "first_seat_wins" not in measures(game, n=40)
    assert measures(game, "payoff", n=40)["payoff"] == found.mean[0]


def test_a_draw_is_no_win():
    half = [Fraction(1, 2)] * 2
    assert rows_of(simulate(toss(half, half), n=10)) == [0, 0, 10]


def test_an_author_is_told_how_a_rule_with_secrets_failed():
    class Broken(toss([1], [0])):
        @move
        def throw(self, tables, chance):
            self.face = 1 // self.face

    with pytest.raises(CompanionError, match=r"line \d+: ZeroDivisionError"):
        simulate(Broken, n=1)


@pytest.mark.parametrize(
    ("wanted", "interval", "met"),
    [
        (0.5, (0.42, 0.71), None),
        (0.5, (0.497, 0.504), True),
        (0.5, (0.51, 0.6), False),
        ("0.4..0.6", (0.42, 0.71), None),
        ("0.4..0.6", (0.42, 0.58), True),
        ("0.4..", UNBOUNDED, None),
    ],
)
def test_an_estimate_meets_a_target_only_with_its_whole_interval(wanted, interval, met):
    assert Target.of("wins", wanted).met_by(Estimate(0.5, 40, interval)) is met


def test_few_games_do_not_meet_a_narrow_target():
    found = tune("pig", {"goal": (4, 6)}, {"first_seat_wins": 0.6}, n=40)
    assert not found.met
    assert found.notes[0].startswith("Too few games to tell")
