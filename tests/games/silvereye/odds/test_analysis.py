from collections import Counter
from fractions import Fraction

import pytest

from companion import measures
from companion.core.chance import SeededChance
from companion.core.files import table_files
from companion.games import silvereye
from companion.games.silvereye import claims, simulate
from companion.games.silvereye.game import GAME
from companion.games.silvereye.model.cards import RANKS
from companion.games.silvereye.odds import algebra
from companion.games.silvereye.rules import rounds, station
from tests.games.silvereye.runs import TABLES, do, edited, new_run
from tests.support.cli import companion


def played(tables, policy, seed, number, stepwise=False):
    return simulate.Runs(tables, policy, seed=seed, stepwise=stepwise).match(number).state


def rates(policy, n):
    return simulate.run(TABLES, policy, n, seed=0, workers=1)


@pytest.mark.slow
def test_competent_play_wins_some_runs_and_every_authority_reaches_its_top():
    result = rates("competent", 120)
    low, high = result.estimate.interval
    assert 0.1 <= low < high <= 0.5
    grown = result.breakdowns["Runs that reach ×8, by Authority"]
    assert [estimate.wins > 0 for estimate in grown.values()] == [True] * 8


def test_the_rounds_counted_as_cleared_are_those_that_play_settled(monkeypatch):
    settled = Counter()

    def offer_mastery(tables, state, chance, original=station.offer_mastery):
        settled[state.round] += 1
        return original(tables, state, chance)

    monkeypatch.setattr(station, "offer_mastery", offer_mastery)
    result = rates("competent", 16)
    by_round = [estimate.wins for estimate in result.breakdowns["Runs that clear each round"].values()]
    # The last round ends the run instead of offering a mastery.
    assert by_round[:17] == [settled[round] for round in range(1, 18)]
    endings = result.breakdowns["Endings"]
    assert by_round[17] == endings["Won, normal route"].wins + endings["Won, Original route"].wins
    assert 0 < by_round[17] < by_round[0]


def test_the_original_route_can_be_reached_by_play_alone():
    assert any(played(TABLES, "seeker", 0, number).ending == "original" for number in range(60))


@pytest.mark.slow
def test_random_play_almost_never_wins_and_all_lower_play_collapses():
    assert rates("random", 400).estimate.interval[1] < 0.01
    assert rates("all-lower", 80).breakdowns["Endings"]["Collapsed"].interval[0] > 0.2


@pytest.mark.parametrize("policy", ["competent", "random"])
def test_a_policy_plays_the_same_from_the_public_view_of_a_reloaded_state(policy):
    for number in range(4):
        assert played(TABLES, policy, 1, number, stepwise=True) == played(TABLES, policy, 1, number)


def test_the_result_does_not_depend_on_the_workers():
    assert simulate.run(TABLES, "random", 45, 2, workers=2) == simulate.run(
        TABLES, "random", 45, 2, workers=1
    )


def test_the_command_line_compares_policies():
    report = companion("simulate", "silvereye", "--policy", "compare", "-n", 3, "--json").json
    assert report["n"] == 3
    assert list(report["breakdowns"]["Runs won, by policy"]) == list(simulate.BOTS)


def test_the_claims_follow_the_tables():
    assert [claim.verdict for claim in claims.claims(TABLES) if claim.verdict != "holds"] == ["approximate"]
    changed = claims.claims(edited("rules.toml", "all_upper = 8", "all_upper = 9"))
    assert [claim.computed for claim in changed if claim.verdict == "false"] == [9]


@pytest.mark.parametrize("interval", [1, Fraction(3, 2), 2, Fraction(13, 5), 4])
@pytest.mark.parametrize(("levels", "growth"), [(1, 1), (2, 8)])
def test_the_formula_falls_behind_when_real_scores_do(interval, levels, growth):
    def total(round):
        return silvereye.final_score(450, "upper", 1 + levels * (round - 1), interval, growth)

    behind = next((round for round in range(1, 19) if total(round) < silvereye.round_target(round)), None)
    assert algebra.falls_behind(TABLES, 450, levels, interval, growth) == behind
    if behind:
        build = {
            algebra.OUTPUT: 450,
            algebra.LEVELS: levels,
            algebra.INTERVAL: interval,
            algebra.GROWTH: growth,
        }
        assert behind - 1 <= algebra.crossing(TABLES).subs(build) < behind


@pytest.mark.parametrize("additions", [0, 10])
def test_lower_beats_upper_below_the_break_even_rank_sum(additions):
    limit = algebra.break_even_ranks(TABLES, "H02").subs(algebra.ADDITIONS, additions)
    for rank in RANKS.values():
        pair = silvereye.calculate(f"{rank}S {rank}H", additions=additions, deck_growth=100)
        assert (pair.lower.score > pair.upper.score) == bool(pair.upper.contribution < limit)


def ending_at(activity, lower):
    """Play a run whose every round makes this activity load, with `lower` thirds of its score Lower."""
    tables = edited("hands.csv", "High Card,3,2,3", f"High Card,3,2,{activity}")
    state = new_run(tables=tables)
    while state.phase != "over":
        if state.phase == "play":
            state.schedule[state.round - 1], state.target = [], 10**9
            do(state, f"assign upper {state.face_up[0]}", tables=tables)
            state.upper, state.lower, state.target = 3 - lower, lower, 3
            if state.phase != "over":
                rounds.proceed(tables, state, SeededChance(0))
        else:
            station.open_station(tables, state, SeededChance(0))
            state.credits = 10
            do(state, "cool", tables=tables)
            do(state, "next-round", tables=tables)
    return state.ending


@pytest.mark.parametrize("lower", [0, 1, 2, 3])
def test_the_sustainable_activity_is_the_most_that_survives(lower):
    most = int(algebra.sustainable_activity(TABLES, whole_run=True).subs(algebra.SHARE, Fraction(lower, 3)))
    assert (ending_at(most, lower), ending_at(most + 1, lower)) == ("normal", "collapse")


def test_the_expert_gains_by_lower_and_beats_the_plain_planner():
    names = ["expert_wins", "competent_wins", "lower_gain"]
    found = measures("silvereye", names, n=16, seed=3, workers=1)
    assert found["expert_wins"] > found["competent_wins"]
    assert found["lower_gain"] >= 0.05


@pytest.mark.slow
def test_the_expert_beats_expert_upper_by_five_points():
    assert measures("silvereye", "lower_gain", n=200, seed=3).figures["lower_gain"].interval[0] >= 0.05


def test_the_expert_plays_alike_from_a_seat_s_view_and_from_older_tables():
    files = table_files(GAME)
    older = GAME.load_tables(files | {"rules.toml": files["rules.toml"].partition("[expert]")[0]})
    assert older.rules == TABLES.rules
    assert played(older, "expert", 0, 1, stepwise=True) == played(TABLES, "expert", 0, 1)
