"""Quick play is the same game as play by commands, and the bots that use it see only their own seat's."""

from dataclasses import dataclass, field
from pathlib import Path
from random import Random

import pytest

from companion import CompanionError, Hidden, Own, Pile, Refusal, Rules, Seat, Several, move, simulate
from companion.analysis.bots import learned, self_play
from companion.analysis.bots.registry import make_bots
from companion.analysis.playout import Lineup, Playout, at_random
from companion.analysis.trial import Trial
from companion.play import catalog
from companion.rules.packed_rules import packed_rules
from companion.saves import Session

GAMES = Path(__file__).parents[1] / "rules/games"
FAULTY = """from companion import Rules, move


class Faulty(Rules, players=2):
    total: int = 0

    @move
    def roll(self, tables, chance):
        self.total = 100 // (chance.roll("Die", 1, 100).total - 1)

    def result(self, tables):
        return [1, 0] if self.total else None
"""


@dataclass
class Camp:
    chief: Seat | None = None
    stores: dict[str, list[int]] = field(default_factory=dict)


class Careless(Rules, players=2):
    """It shares lists, keeps a list for a pile and a seat for a number, all of which a save would undo."""

    heaps: list[list[int]]
    bag: Pile
    camp: Camp = Camp()
    last: int = 0
    log: list[str]

    def setup(self, tables, chance):
        self.heaps, self.bag = [[]] * 2, [3, 1, 2, 2]

    def is_odd(self, tables, some):
        if sum(some) == 4:
            raise Refusal("Not four.")
        return True

    @move(when=is_odd, some=lambda self, tables: Several(self.bag, 1, 2), whom=lambda self, _: {0, 1})
    def take(self, tables, chance, some, whom):
        self.heaps[whom] += [*some, *self.bag.draw(chance)]
        self.bag += [chance.pick("Back", [1, 2, 3], [1, 2, 3])]
        self.log.append(f"{self.last} {self.camp.chief}")
        self.camp = Camp(whom, {"a": self.heaps[0]})
        self.last, self.turn = self.seats[whom], 1 - self.turn

    def result(self, tables):
        return [sum(heap) for heap in self.heaps] if len(self.log) == 5 else None


@pytest.mark.parametrize(
    "game", [Careless, *catalog.one_file_names(), *sorted(set(GAMES.glob("*.py")) - {GAMES / "tug.py"})]
)
def test_quick_play_ends_where_saved_play_does(game):
    trial = Trial.of(game, n=3, workers=1)
    assert trial.by_seat(stepwise=True).play(1)[0].payoffs == trial.by_seat().play(1)[0].payoffs


@pytest.mark.parametrize("game", [Careless, *catalog.one_file_names()])
def test_remembered_moves_are_those_that_the_general_way_lists(game):
    trial = Trial.of(game)
    machine, record = packed_rules(trial.game).machine(trial.tables), []
    for number in range(10):
        Playout(Lineup(machine, [at_random]), str(number)).finish(record)
    lister = machine.lister
    for decision in record:
        state = machine.state(decision.position)
        afresh = [one for rule in lister._listed for one in lister._afresh(rule, state)]
        afresh = getattr(afresh[0], "offers", {decision.seat: afresh})[decision.seat]
        assert [(one, one.arguments) for one in afresh] == [(one, one.arguments) for one in decision.offered]


class Guess(Rules, players=2):
    """The first seat guesses a coin that only the second sees. Then the second does."""

    coins: Own[list[int]]
    secret: Hidden[int] = 0
    right: list[int]

    def setup(self, tables, chance):
        self.secret = chance.roll("Coin", 1, 2).total
        self.coins = [0, self.secret]

    @move(face=[1, 2])
    def guess(self, tables, chance, face):
        self.right.append(int(face == self.secret))
        self.turn = 1 - self.turn

    def result(self, tables):
        return self.right if len(self.right) == 2 else None


@pytest.mark.parametrize("bot", ["learned:1", "search:20"])
def test_a_bot_uses_what_its_seat_sees_and_no_more(bot):
    blind, seeing = simulate(Guess, bot, 200, workers=1).mean
    assert 0.38 < blind < 0.62
    assert seeing > 0.95


def test_learned_chooses_alike_from_a_view_and_in_quick_play():
    trial = Trial.of("beacon")
    machine = packed_rules(trial.game).machine(trial.tables, 3)
    (bot,) = make_bots(trial.game, trial.tables, 3, "learned:1")
    Playout(lineup := Lineup(machine, [bot]), "").finish(record := [])
    for number, decision in enumerate(record):
        playout = Playout(lineup, "", decision.position)
        playout.random = Random(number).random
        view = playout.view(decision.seat, decision.offered)
        assert bot.choose(playout, decision.seat, decision.offered) == bot(
            view, decision.offered, Random(number)
        )


@pytest.mark.parametrize("game", ["beacon", "heron", "masked_ball", "posy", "wreckers"])
def test_learned_plays_the_same_games_in_workers_as_here(game):
    here, in_workers = (simulate(game, "learned:1", 450, workers=workers).mean for workers in (1, 2))
    assert here == in_workers


def test_a_mistake_that_a_worker_meets_is_told_by_its_file_and_line(tmp_path):
    (path := tmp_path / "faulty.py").write_text(FAULTY)
    with pytest.raises(CompanionError, match=r"^faulty.py, line 9: ZeroDivisionError.*\n +self.total = "):
        simulate(path, "random", 50_000, workers=2)


def test_learned_beats_random_and_is_taught_again_only_after_a_change(tmp_path, monkeypatch):
    (path := tmp_path / "piles.py").write_text(source := (GAMES / "three_piles.py").read_text())
    assert simulate(path, "learned:3,random", 200, workers=1).estimate.rate >= 0.8
    taught, teach = [], self_play.teach
    monkeypatch.setattr(
        self_play, "teach", lambda *given: taught.append(1) or teach(*given[:2], 0.1, given[3])
    )
    learned._recent.clear()
    with Session.create(tmp_path / "night", path) as session:
        session.do("bot Ilse LEARNED:3")
        assert session.view()["played_by"] == {"Ilse": "learned:3"}
        assert session.view()["turn"] == 1
    assert not taught
    path.write_text(f"{source}\nEDITED = True\n")
    simulate(path, "learned:3", 1)
    simulate("pig", "learned:3", 1, dials={"goal": 9})
    simulate("pig", "learned:3", 1, dials={"goal": 8})
    simulate("pig", "learned:3", 1, dials={"goal": 9})
    assert len(taught) == 3


def test_a_budget_is_the_simulations_of_a_decision(monkeypatch):
    finished, finish = [], Playout.finish
    monkeypatch.setattr(
        Playout, "finish", lambda *given, **more: finished.append(1) or finish(*given, **more)
    )
    simulate(Guess, "search:50,random", 1)
    assert len(finished) == 1 + 50
    with pytest.raises(CompanionError, match="Only search and learned take a budget"):
        simulate(Guess, "random:5", 1)
