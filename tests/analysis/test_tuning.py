"""Measuring, comparing and tuning, on a class such as a notebook cell defines."""

from fractions import Fraction

import pytest

from companion import CompanionError, Rules, compare, measure, measures, move, simulate, tune
from companion.analysis.estimates import change, mean_of
from companion.analysis.trial import Trial


class Vault(Rules, players=range(1, 4)):
    """The first seat may try the lock once. Everyone else wins if that fails."""

    class Tables(Rules.Tables):
        sides: int = 20
        needs: int = 11
        prize: float = 1.0
        paint: int = 0

    face: int = 0

    @move
    def attempt(self, tables, chance):
        self.face = chance.roll("Lock", 1, tables.sides).total

    @move
    def leave(self, tables, chance):
        self.face = -1

    def result(self, tables):
        opened = self.face >= tables.needs
        payoffs = [tables.prize if opened else 0] + [int(not opened)] * (self.players - 1)
        return payoffs if self.face else None

    @measure(bots="bold")
    def thrown(self, tables):
        """The face of the die."""
        return self.face

    @measure
    def misses(tables):
        return tables.needs - 1


def bold(view, moves, luck):
    return "attempt"


FEW = {"n": 200, "workers": 1}


def test_measures_are_exact_or_say_that_they_are_estimates():
    found = measures(Vault, dials={"needs": 16}, **FEW)
    assert (found["value"], found["misses"]) == (Fraction(1, 4), 15)
    low, high = found.figures["thrown"].interval
    assert low < 10.5 < high
    assert [name for name, figure in found.figures.items() if "estimate" in repr(figure)] == [
        "first_seat_wins",
        "moves",
        "thrown",
    ]


def test_a_win_needs_a_payoff_above_zero_and_may_be_shared():
    alone = simulate(Vault, [bold], **FEW)
    assert 70 < alone.estimate.wins < 130
    assert alone.mean == (alone.estimate.rate,)
    three = simulate(Vault, "bold,random", players=3, **FEW)
    assert three.estimate == alone.estimate
    [rows] = three.breakdowns.values()
    lost = 200 - alone.estimate.wins
    assert [row.wins for row in rows.values()] == [alone.estimate.wins, lost, lost, 0]
    assert simulate(Vault, "bold", dials={"prize": 0}, **FEW).estimate.wins == 0


def test_a_lead_that_is_no_win_is_explained():
    behind = simulate(Vault, "bold", 10, dials={"needs": 1, "prize": -1}, players=2)
    assert behind.breakdowns["Outright winner"]["Nobody"].wins == 10
    assert "the seat ahead in 10 games" in behind.notes[-1]


def test_both_sides_of_a_comparison_meet_the_same_luck():
    found = compare(Vault, dials={"needs": 12}, bots="bold", **FEW)
    assert found.changed == {"needs": (11, 12)}
    assert found.measures["value"] == (Fraction(1, 2), Fraction(9, 20))
    assert set(found.changes["first_seat_wins"].samples) == {0, -1}
    assert not found.same_games


def test_an_edit_that_changes_no_simulated_game_is_called_out():
    found = compare(Vault, dials={"paint": 3}, **FEW)
    assert found.same_games
    assert "changed no simulated game" in repr(found)
    assert "changed no simulated game" in repr(tune(Vault, {"paint": (0, 3)}, {"moves": 2}, **FEW))


def test_a_paired_interval_is_narrower_than_either_side_s():
    before, after = mean_of([1] * 50 + [0] * 50), mean_of([1] * 54 + [0] * 46)
    low, high = change(before, after).interval
    assert low < 0.04 < high < low + 0.1 < before.interval[1] - before.interval[0]


@pytest.mark.parametrize(
    ("vary", "target", "best"),
    [
        ({"needs": "1..20"}, {"value": "35%"}, {"needs": 14}),
        ({"needs": (1, 20)}, {"value": (None, "1/4")}, {"needs": 16}),
        ({"needs": (1, 20)}, {"value": "0.4..0.6"}, {"needs": 11}),
        ({"needs": range(5, 9)}, {"value": "max"}, {"needs": 5}),
        ({"needs": range(2, 20, 5)}, {"value": (0.75, None)}, {"needs": 2}),
        ({"needs": "1..1000"}, {"misses": 776}, {"needs": 777}),
        ({"prize": "0..2"}, {"value": 0.63}, {"prize": Fraction(63, 50)}),
        ({"needs": "1..40", "sides": "20..40"}, {"misses": 6, "value": 0.8}, {"needs": 7, "sides": 30}),
    ],
)
def test_a_target_that_can_be_met_is_met_by_the_smallest_edit(vary, target, best):
    found = tune(Vault, vary, target)
    assert (found.best, found.met) == (best, True)


def test_many_dials_are_evolved():
    vary = {"needs": "1..20", "sides": "10..30", "prize": "0..2", "paint": "0..9"}
    found = tune(Vault, vary, {"value": "1.2.."}, tries=120)
    assert found.met
    assert measures(Vault, "value", dials=found.best)["value"] >= 1.2


def test_a_target_out_of_reach_gives_the_nearest():
    found = tune(Vault, {"needs": (5, 9)}, {"value": 0.1})
    assert (found.best, found.met, found.measures["value"]) == ({"needs": 9}, False, Fraction(3, 5))
    assert "cannot be met in these ranges" in repr(found)


def test_the_reported_estimate_is_from_fresh_games(tmp_path):
    found = tune(Vault, {"needs": (14, 18)}, {"first_seat_wins": 0.25}, bots="bold", **FEW)
    assert found.variant.seed != 0
    again = {"tables": found.save(tmp_path / "tuned"), "bots": "bold", **FEW}
    assert measures(Vault, "first_seat_wins", seed=found.variant.seed, **again) == found.measures
    with pytest.raises(CompanionError, match="already there"):
        found.save(tmp_path / "tuned")


@pytest.mark.parametrize(
    ("vary", "target", "message"),
    [
        ({"need": "1..2"}, {"value": 1}, "Did you mean needs"),
        ({"needs": "1..2"}, {"valeu": 1}, "Did you mean value"),
        ({"needs": "9..2"}, {"value": 1}, "from low to high"),
        ({"needs": "9"}, {"value": 1}, "LOW..HIGH"),
        ({"needs": "1..2"}, {"value": "high"}, "'high' is not a number"),
        ({"needs": "1.2..1.8"}, {"value": 1}, "None of the .* settings tried can be used"),
        ({}, {"value": 1}, "at least one dial"),
    ],
)
def test_a_slip_is_named(vary, target, message):
    with pytest.raises(CompanionError, match=message):
        tune(Vault, vary, target)


def test_a_policy_for_the_whole_table_cannot_sit_beside_a_function():
    with pytest.raises(CompanionError, match="plays the whole table"):
        simulate("reign", ["steward", bold], 1)


def test_a_bot_s_illegal_move_is_told():
    with pytest.raises(CompanionError, match="The bot for Ilse chose “dance”"):
        simulate(Vault, [lambda view, moves, luck: "dance"], 1)


@pytest.mark.parametrize("game", ["reign", "silvereye", "brokers"])
def test_a_plain_function_can_play_each_shipped_game(game):
    def plodder(view, moves, luck):
        return moves[0]

    def plot(view, moves, luck):
        others = [
            name for name, one in view["players"].items() if one["alive"] and name != view["you"]["name"]
        ]
        strike = ("operative", "assassinate", others[-1], "at", "capital")
        return strike if strike in moves else moves[0]

    [finished] = (
        Trial.of(game, n=1, bots=[plot if game == "brokers" else plodder]).simulator(stepwise=True).play()
    )
    assert finished.moves > 3
    assert len(finished.payoffs) == (14 if game == "brokers" else 1)


@pytest.mark.slow
def test_a_class_from_a_notebook_is_tuned_on_a_local_dask_cluster():
    import joblib
    from distributed import Client, LocalCluster

    cell = {"__name__": "__main__"}
    exec(
        "from companion import Rules, move\n"
        "class Coin(Rules, players=1):\n"
        "    class Tables(Rules.Tables):\n"
        "        needs: int = 1\n"
        "    face: int = 0\n"
        "    @move\n"
        "    def toss(self, tables, chance):\n"
        "        self.face = chance.roll('Die', 1, 4).total\n"
        "    def result(self, tables):\n"
        "        return [int(self.face >= tables.needs)] if self.face else None\n",
        cell,
    )

    def search(**more):
        found = tune(cell["Coin"], {"needs": (1, 4)}, {"first_seat_wins": 0.5}, n=1000, **more)
        return (
            found.best,
            dict(found.measures),
            measures("silvereye", "rounds_cleared", bots="random", n=40, **more),
        )

    settings = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **settings) as cluster, Client(cluster) as client:
        with joblib.parallel_config(backend="dask"):
            spread = search()
        assert all(client.run(lambda dask_worker: dask_worker.state.executed_count).values())
    assert spread == search(workers=1)
    assert spread[0] == {"needs": 3}
