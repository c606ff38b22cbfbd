"""The figures for Pig, Shut the Box and Kuhn poker come from separate solvers and from print."""

from fractions import Fraction
from pathlib import Path

import pytest

from companion import Hidden, Own, Rules, move, solve
from companion.analysis.solve import sizing
from companion.core.errors import Refusal
from companion.rules.faults import GameFileError
from tests.support.cli import companion

GAMES = Path(__file__).parents[2] / "rules/games"


@pytest.mark.parametrize(("goal", "value"), [(10, 0.709424), (20, 0.615559), (30, 0.567915), (40, 0.544694)])
def test_pig(goal, value):
    answer = companion("solve", "pig", "--set", f"goal={goal}", "--json").json
    assert answer["value"] == pytest.approx([value, 1 - value], abs=5e-7)
    assert (answer["exact"], answer["notes"]) == (False, [])


@pytest.mark.parametrize(
    ("one_die", "value"), [("no", "466473281/6530347008"), ("yes", "956177159/9795520512")]
)
def test_shut_the_box(one_die, value):
    answer = companion("solve", "shut-the-box", "--set", f"one_die={one_die}", "--json").json
    assert (answer["value"], answer["exact"]) == ([value], True)


def test_kuhn_poker_and_the_second_seats_only_equilibrium():
    solution = solve("kuhn_poker")
    assert solution.value == pytest.approx([-1 / 18, 1 / 18])
    second = {
        (sees["cards"], *after): worths[0].share for seat, sees, after, worths in solution.strategy() if seat
    }
    checks = {("Jack", "check"): 2 / 3, ("Queen", "check"): 1, ("King", "check"): 0}
    calls = {("Jack", "bet"): 0, ("Queen", "bet"): 1 / 3, ("King", "bet"): 1}
    assert second == pytest.approx(checks | calls)


def test_a_secret_move_is_mixed():
    for _, _, _, worths in solve(GAMES / "hands.py").strategy():
        assert [worth.share for worth in worths] == pytest.approx([1 / 4, 1 / 2, 1 / 4])


def test_nim_is_won_unless_the_piles_cancel():
    for piles in ([1, 2, 3], [1, 2, 4], [2, 2, 0], [3, 3, 1]):
        won = piles[0] ^ piles[1] ^ piles[2] != 0
        assert solve(GAMES / "three_piles.py", dials={"piles": piles}).value == [won, not won]
    assert solve(GAMES / "three_piles.py", dials={"piles": [1, 2, 4]}).best() == ("take", "C", "1")


def test_three_seats_are_told_when_ties_decide():
    assert "several ways of best play" in solve(GAMES / "three_piles.py", players=3).notes[0]
    forced = solve(GAMES / "three_piles.py", players=3, dials={"piles": [1, 1, 1]})
    assert (forced.value, forced.notes) == ([0, 0, 1], [])


def test_the_best_move_anywhere_even_where_play_never_leads(tmp_path):
    words = ("solve", "shut_the_box", "--at", "open_tiles=1,2,3", "--at", "to_shut=3", "--json")
    assert {row["move"]: row["value"] for row in companion(*words).json["moves"]} == {
        "shut 3": "1/18",
        "shut 1 2": "1/18",
    }
    assert solve("pig", dials={"goal": 10}).best(scores=[0, 0], pot=1) == "roll"
    save = tmp_path / "save"
    companion("new", "kuhn_poker", save, "--seed", 1)
    companion("do", save, "bet")
    answer = companion("solve", save, "--json").json
    assert answer["at"]["cards"][0] is None
    assert answer["best"] == ("call" if answer["at"]["cards"][1] == "King" else "fold")


def test_a_position_must_give_what_the_setup_leaves_to_luck():
    class Higher(Rules, players=1):
        card: int = 0
        won: bool | None = None

        def setup(self, tables, chance):
            self.card = chance.roll("Card", 1, 6).total

        @move(choices=lambda self, tables: ["higher", "lower"])
        def call(self, tables, chance, way):
            self.won = (chance.roll("Next", 1, 6).total > self.card) == (way == "higher")

        def result(self, tables):
            return None if self.won is None else [self.won]

    solution = solve(Higher)
    assert (solution.best(card=1), solution.best(card=6)) == ("call higher", "call lower")
    with pytest.raises(Refusal, match="leaves card to luck"):
        solution.best()


class Race(Rules, players=3):
    """The first to roll the highest face wins."""

    class Tables(Rules.Tables):
        misses: int = 5

    won: bool = False

    @move
    def roll(self, tables, chance):
        self.won = chance.pick("Die", [False, True], weights=[tables.misses, 1])
        self.turn = self.turn if self.won else (self.turn + 1) % 3

    def result(self, tables):
        return [seat == self.turn for seat in range(3)] if self.won else None


def test_recurring_positions_with_three_seats_however_slowly_they_end():
    assert solve(Race).value == pytest.approx([36 / 91, 30 / 91, 25 / 91])
    assert solve(Race, dials={"misses": 10**7}).value == pytest.approx([1 / 3] * 3, abs=1e-6)


class Dawdle(Rules, players=2):
    class Tables(Rules.Tables):
        chances: int = 3

    winner: int | None = None

    @move
    def wait(self, tables, chance):
        self.turn = 1 - self.turn

    @move(when=lambda self, tables: self.turn == 0)
    def strike(self, tables, chance):
        self.winner = 0 if chance.roll("Die", 1, 4).total <= tables.chances else 1

    def result(self, tables):
        return None if self.winner is None else [self.winner == 0, self.winner == 1]


def test_a_seat_that_is_ahead_does_not_stall_and_one_that_is_behind_does():
    ahead, behind = solve(Dawdle), solve(Dawdle, dials={"chances": 1})
    assert (ahead.value, ahead.best()) == (pytest.approx([0.75, 0.25]), "strike")
    assert (behind.value, behind.best()) == (pytest.approx([0.5, 0.5]), "wait")
    assert "for ever" in behind.notes[0]


def test_each_seat_plays_for_its_own_payoff():
    class Trust(Rules, players=2):
        paid: tuple[int, ...] = ()

        @move
        def grab(self, tables, chance):
            self.paid = (0, 4) if self.turn else (1, 0)

        @move
        def share(self, tables, chance):
            self.paid, self.turn = (3, 3) if self.turn else (), 1

        def result(self, tables):
            return self.paid or None

    solution = solve(Trust)
    assert (solution.value, solution.exact, solution.best(turn=1)) == ([1, 0], True, "grab")


def test_luck_of_every_kind_is_exact():
    class Lucky(Rules, players=1):
        score: Fraction | None = None

        @move
        def go(self, tables, chance):
            doubles = len(set(chance.roll("Dice", 2, 6).faces)) == 1
            aces = chance.draw("Cards", ["ace", "ace", "two", "two"], 2).count("ace") == 2
            self.score = Fraction(doubles + aces, 2)

        def result(self, tables):
            return None if self.score is None else [self.score]

    assert solve(Lucky).value == [Fraction(1, 6)]


class Guess(Rules, players=range(1, 4)):
    class Tables(Rules.Tables):
        again: bool = False
        prize: int = 0

    ball: Hidden[int]
    found: int = -1

    def setup(self, tables, chance):
        self.ball = chance.pick("Cup", [0, 1, 1])

    @move(choices=lambda self, tables: [0, 1])
    def lift(self, tables, chance, cup):
        if cup == self.ball or not tables.again:
            self.found = int(cup == self.ball)

    def result(self, tables):
        return (
            None
            if self.found < 0
            else [self.found, tables.prize - self.found * (not tables.prize), 0][: self.players]
        )


def test_what_is_hidden_is_not_known_to_the_solver():
    assert solve(Guess).value == pytest.approx([2 / 3])

    class Peek(Guess):
        peeked: Own[list[int]] = [-1]

        @move(when=lambda self, tables: self.peeked[0] < 0)
        def peek(self, tables, chance):
            self.peeked[0] = self.ball

    assert solve(Peek).value == pytest.approx([1])


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        ({"players": 3}, "only one or two seats"),
        ({"players": 2, "dials": {"prize": 5}}, "only pure rivals"),
        ({"dials": {"again": True}}, "positions recur"),
    ],
)
def test_what_cannot_be_solved_says_why_and_offers_search(arguments, why, monkeypatch):
    monkeypatch.setattr(sizing, "_TRIAL_MOVES", 100)
    with pytest.raises(Refusal, match=f"{why}.*“search” bot"):
        solve(Guess, **arguments)


def test_a_game_past_the_budget_is_refused_early(monkeypatch):
    for name, smaller in (("MAX_POSITIONS", 27_000), ("SIZED_AT", 2000), ("_TRIAL_MOVES", 5000)):
        monkeypatch.setattr(sizing, name, smaller)
    reports = []
    with pytest.raises(Refusal, match=r"too large to solve: it has an estimated.*--set.*“search” bot"):
        solve("pig", dials={"goal": 100}, progress=reports.append)
    assert reports == ["Estimating the size"]
    assert solve("pig", dials={"goal": 31}).states > 26_000  # One that only just fits is not refused.
    monkeypatch.setattr(sizing, "MAX_POSITIONS", 500)
    with pytest.raises(Refusal, match="over 500 positions"):
        solve("pig", dials={"goal": 11})
    assert "Only a game in one file" in companion("solve", "reign").err


def test_a_game_with_no_ending_is_a_mistake_in_its_file():
    with pytest.raises(GameFileError, match=r"line \d+: this game seems never to end"):
        solve(type("Stuck", (Race,), {"result": lambda self, tables: None}))
