"""The report finds what was planted, and nothing else."""

import shlex

import joblib
import pytest

from companion import CompanionError, Rules, Score, compare, move, report
from companion.analysis.balance.study import Study
from companion.analysis.standings import RIVALS, SCORE, TABLE, TEAMS, Standings
from companion.analysis.trial import Trial
from companion.play import catalog
from companion.saves import Session
from tests.support.cli import companion

STALL = '''
from companion import Cards, Pile, Rules, Score, move


class Stall(Rules, players=range(2, 4)):
    """Three wares are on offer. Each is worth its points and a die. Only a leader is offered the Crown."""

    class Tables(Rules.Tables):
        wares: Cards = Cards("stall.csv")
        head_start: int = 0
        rounds: int = 3

    shelf: Pile
    points: Score[list[int]]
    turns: int = 0

    def setup(self, tables, chance):
        self.points = [tables.head_start] + [0] * (self.players - 1)
        self.stock(tables, chance)

    def stock(self, tables, chance):
        lead = self.points[self.turn] - self.points[self.turn - 1]
        self.shelf = Pile(ware for ware in tables.wares if not ware.cost or ware.cost <= lead).draw(chance, 3)

    @move(ware=lambda self, tables: self.shelf)
    def buy(self, tables, chance, ware):
        self.points[self.turn] += ware.points + chance.roll("Haggle", 1, 6).total
        self.turn, self.turns = (self.turn + 1) % self.players, self.turns + 1
        self.stock(tables, chance)

    def result(self, tables):
        if self.turns == tables.rounds * self.players:
            return self.points
'''
WARES = "name,cost,points\nPie,0,2\nEel,0,2\nSwan,0,2\n<b>Tart</b>,0,2\nCrown,1,2\n"
QUICK = {"bots": "random", "n": 300, "players": 2, "workers": 1}


@pytest.fixture
def stall(tmp_path):
    (tmp_path / "stall.csv").write_text(WARES)
    (path := tmp_path / "stall.py").write_text(STALL)
    return path


def found_in(result):
    return [(finding.kind, finding.about) for finding in result.findings]


@pytest.mark.parametrize(
    ("dials", "finding"),
    [
        ({"wares.Swan.points": 5}, ("strong", "buy Swan")),
        ({"wares.Eel.points": -1}, ("weak", "buy Eel")),
        ({"wares.Crown.cost": 99}, ("unused", "buy Crown")),
        ({"head_start": 2}, ("seat", "seat 1 of 2")),
    ],
)
def test_a_planted_fault_is_the_one_finding(stall, dials, finding):
    assert found_in(report(stall, dials=dials, **QUICK)) == [finding]


def test_an_effect_is_what_the_card_adds_to_the_bots_average(stall):
    choices = report(stall, dials={"wares.Swan.points": 5}, **QUICK).choices.set_index("move")
    low, high = choices.interval["buy Swan"]
    assert low < 2 < high < low + 0.4  # It gives 3 more than the others, and is taken one time in three.
    assert choices.taken["buy Swan"] / choices.offered["buy Swan"] == pytest.approx(1 / 3, abs=0.05)


def test_a_card_that_only_leaders_can_afford_is_not_called_strong(stall):
    found = report(stall, **QUICK)
    crowns = found.moves[found.moves.move == "buy Crown"].merge(found.games, on=["players", "game"])
    assert crowns.wins_0.where(crowns.seat == 0, crowns.wins_1).mean() > 0.7
    assert found.choices.set_index("move").effect["buy Crown"] == 0
    assert not found.findings


class Wagers(Rules, players=2):
    """Each wager has the same mean and luck of its own, so forks differ by noise alone."""

    points: Score[list[int]] = [0, 0]  # noqa: RUF012
    turns: int = 0

    @move(wager=["Red", "Green", "Blue", "Black", "White"])
    def lay(self, tables, chance, wager):
        self.points[self.turn] += chance.roll(wager, 1, 6).total
        self.turn, self.turns = 1 - self.turn, self.turns + 1

    def result(self, tables):
        return self.points if self.turns == 6 else None


@pytest.mark.parametrize("n", [40, pytest.param(1000, marks=pytest.mark.slow)])
def test_a_fair_game_has_no_finding_in_nineteen_runs_of_twenty(n):
    reports = [report(Wagers, **QUICK | {"n": n, "seed": seed}) for seed in range(20)]
    assert sum(not one.findings for one in reports) >= 19
    intervals = [interval for one in reports for interval in one.choices.interval]
    assert sum(low < 0 < high for low, high in intervals) >= 0.88 * len(intervals)


def test_a_bot_that_always_takes_the_broken_card_still_finds_it(stall):
    found = report(stall, dials={"wares.Swan.points": 6}, **QUICK | {"bots": "learned:2"})
    assert found_in(found) == [("strong", "buy Swan")]
    swan = found.choices.set_index("move").loc["buy Swan"]
    assert swan.taken > 0.9 * swan.offered
    [bout] = found.json()["tournament"]
    assert (bout["bot"], bout["among"]) == ("learned:2", "random")
    assert bout["gets"] > 0.75


def test_the_command_gives_json_a_page_and_a_cure_that_runs(stall, tmp_path):
    (tmp_path / "stall.csv").write_text(WARES.replace("Swan,0,2", "Swan,0,5"))
    words = "report", stall, "--bots", "random", "-n", 200, "--set", "wares.Swan.points=6"
    with joblib.parallel_config(backend="sequential"):
        found = companion(*words, "--json", "-o", tmp_path / "out.html").json
    assert {
        count: round(sum(seat["wins"] for seat in seats), 9) for count, seats in found["seats"].items()
    } == {"2": 1, "3": 1}
    assert all(seat["interval"][0] < seat["wins"] < seat["interval"][1] for seat in found["seats"]["3"])
    assert found["games"]["2"]["length"]["mean"] == 6
    assert 0.6 < found["games"]["2"]["half_time_leader"]["wins"] < 0.9
    page = (tmp_path / "out.html").read_text(encoding="utf-8")
    assert "Buy &lt;b&gt;Tart" in page
    assert not any(text in page for text in ("<b>Tart", "<script", "http", "url("))
    [finding] = found["findings"]
    small = "-n", 40, "--players", 2, "--json"
    tuned = companion(*shlex.split(finding["cure"]["tune"])[1:], *small).json
    assert tuned["best"]["wares.Swan.points"] in (1, 2, 3)
    compared = companion(*shlex.split(finding["cure"]["compare"])[1:], *small).json
    assert compared["changed"] == {"wares.Swan.points": [6, 2]}
    before, after = compared["measures"]["edge:buy Swan"]
    assert before > 0.1 > abs(after)
    assert compared["estimated_changes"]["edge:buy Swan"]["interval"][1] < 0


def test_a_cure_is_compared_with_the_game_that_was_reported(stall, tmp_path):
    dials = {"wares.Swan.points": 6, "wares.Pie.points": 1}
    cure = report(stall, dials=dials, **QUICK).json()["findings"][0]["cure"]
    words = *shlex.split(cure["compare"])[1:], "-n", 20, "-o", tmp_path / "cured", "--json"
    with joblib.parallel_config(backend="sequential"):
        assert companion(*words).json["changed"] == {"wares.Swan.points": [6, 2]}
    cured = companion("dials", stall, "--tables", tmp_path / "cured", "--json").json
    assert cured["wares.Pie.points"] == 1


def test_the_cure_for_a_card_out_of_reach_brings_it_within_reach(stall):
    [finding] = report(stall, dials={"wares.Crown.cost": 99, "wares.Pie.cost": 2}, **QUICK).findings
    assert (finding.cure.dial, finding.cure.value) == ("wares.Crown.cost", 2)
    dear, cheap = {"wares.Crown.cost": 99}, {"wares.Crown.cost": 2}
    found = compare(stall, both=dear, dials=cheap, names=["taken:buy crown"], **QUICK | {"n": 40})
    before, after = found.measures["taken:buy crown"]
    assert before is None
    assert 0.1 < after < 0.6


def test_workers_change_nothing(stall):
    alone, shared = (report(stall, bots="random", n=100, workers=count) for count in (1, 2))
    assert alone.json() == shared.json()


@pytest.mark.parametrize(
    ("results", "kind", "wins"),
    [
        ([(3, 3, 1), (1, 2, 3)], RIVALS, (0.5, 0.5, 0)),
        ([(1, 1, 0), (1, 0, 0), (0, 0, 1), (0, 1, 0)], RIVALS, (0.5, 0.5, 0)),
        ([(-4, -9), (-7, -2)], RIVALS, (1, 0)),
        ([(1, 1), (1, 0), (0, 1)], RIVALS, (0.5, 0.5)),
        ([(90, 0, 90, 0), (0, 40, 0, 40)], TEAMS, (1, 0, 1, 0)),
        ([(1, 1, 1, 0), (0, 1, 0, 0)], TEAMS, (1, 1, 1, 0)),
        ([(1, 1), (0, 0)], TABLE, (1, 1)),
        ([(12,), (7,)], SCORE, (1,)),
    ],
)
def test_a_tie_is_shared_and_a_team_wins_whole(results, kind, wins):
    standings = Standings.of(catalog.game("pig"), results)
    assert (standings.kind, standings.wins(results[0])) == (kind, wins)


def test_people_are_set_beside_the_bots_and_are_too_few(stall, tmp_path):
    (saves := tmp_path / "saves").mkdir()
    with Session.create(saves / "night.companion", stall, seed=1) as session:
        winners = []
        for _ in range(2):
            while session.view()["result"] is None:
                session.do(session.options(session.view()["players"][session.view()["turn"]])[0].words)
            winners.append(session.view()["result"])
            session.do("play-again")
    (saves / "copy.companion").write_bytes((saves / "night.companion").read_bytes())
    (saves / "torn.companion").write_text("no save")
    Session.create(saves / "other.companion", "pig").close()
    found = report(stall, saves=saves, **QUICK | {"n": 30})
    people = found.json()["playtests"]
    assert (people["too_few"], people["games"]["2"]["n"], people["games"]["2"]["length"]["mean"]) == (
        True,
        2,
        6,
    )
    assert people["seats"]["2"][0]["wins"] == sum((a > b) + (a == b) / 2 for a, b in winners) / 2
    assert sum(found.playtests.samples[2].taken.values()) == 12
    for text in (
        "2 games are too few to judge",
        "torn.companion was left out",
        "2 games copied",
        "1 save of another",
    ):
        assert text in repr(found)


@pytest.mark.parametrize(
    ("game", "bot", "headline"),
    [
        ("reign", "steward", "Games won"),
        ("brokers", "vigilante", "Won by town"),
        ("silvereye", "expert", "Games won"),
    ],
)
def test_the_shipped_games_are_reported_on(game, bot, headline):
    found = report(game, bots=bot, n=2 if game == "silvereye" else 6, seed=1, workers=1)
    [games] = found.json()["games"].values()
    assert games["headline"]["measure"] == headline
    assert found.choices.effect.notna().any()
    plain = Study(Trial.of(game, bots=bot, seed=1)).arenas.popitem()[1].sample(0, len(found.games), {}, 0)
    assert plain.games == next(iter(found.samples.values())).games, "Forking must leave each game as it was."
    assert not found.findings
    assert len(found.moves) > len(found.games)


@pytest.mark.parametrize(
    ("given", "problem"),
    [
        ({"players": "4..2"}, "from low to high"),
        ({"players": "2..5"}, "is for 2 or 3 players, not 4"),
        ({"bots": "learned,clever"}, "clever"),
        ({"bots": "search:lots"}, "budget of search"),
        ({"n": 10**6}, "from 2 to 100,000"),
        ({"saves": "nowhere"}, "no folder nowhere"),
    ],
)
def test_bad_input_is_refused_before_any_work(stall, given, problem):
    told = []
    with pytest.raises(CompanionError, match=problem):
        report(stall, progress=told.append, **given)
    assert not told


def test_a_game_with_no_ending_and_a_choice_that_is_never_open_are_refused(stall):
    assert "no winner or score" in companion("report", "gossip").err
    assert "as an .html file" in companion("report", stall, "-o", "out.pdf").err
    with pytest.raises(CompanionError, match="buy Swan"):
        compare(stall, dials={"rounds": 2}, names=["edge:buy Swon"], bots="random", n=20, workers=1)
