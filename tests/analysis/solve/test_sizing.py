"""A game that is too large is refused after little work, and one that fits is not."""

from random import Random

import pytest

from companion import Hidden, Rules, move, solve
from companion.analysis.solve import graph, sizing
from companion.analysis.solve.counting import Part
from companion.analysis.solve.merging import Merging
from companion.analysis.solve.sharing import Sharing
from companion.analysis.trial import Trial
from companion.core.chance import SeededChance
from companion.core.errors import Refusal
from companion.rules.packed_rules import PackedRules


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    """Work is counted, so that no outcome depends on the machine's speed."""
    for name, value in (("_PARTS_SECONDS", 600), ("_CENSUS_SECONDS", 600), ("_TRIAL_MOVES", 100)):
        monkeypatch.setattr(sizing, name, value)
    monkeypatch.setattr(sizing, "SIZED_AT", 5000)


class Diary(Rules, players=1):
    class Tables(Rules.Tables):
        sides: int = 6

    throws: list[int] = []
    mood: int = 0

    @move
    def write(self, tables, chance):
        self.throws.append(chance.roll("Die", 1, tables.sides).total)

    def result(self, tables):
        return [1] if len(self.throws) == 9000 else None


class Moody(Diary):
    @move
    def write(self, tables, chance):
        self.throws.append(0)
        self.mood = chance.roll("Mood", 1, 20).total


class Secret(Diary):
    key: Hidden[int] = 0


class Board(Rules, players=2):
    cells: list[int] = [0] * 25

    @move(choices=lambda self, tables: [at for at, cell in enumerate(self.cells) if not cell])
    def place(self, tables, chance, at):
        self.cells[at], self.turn = self.turn + 1, 1 - self.turn

    def result(self, tables):
        return [0, 0] if all(self.cells) else None


@pytest.mark.parametrize(
    ("game", "why"),
    [
        (Diary, "an estimated [\\d,]+ positions"),
        (Board, "an estimated [\\d,]+ positions"),
        (Moody, "“throws” keeps growing"),
        (Secret, "an estimated [\\d,]+ histories"),
    ],
)
def test_a_game_far_too_large_is_refused_before_it_is_explored(game, why):
    reports = []
    with pytest.raises(Refusal, match=why):
        solve(game, progress=reports.append)
    assert not [report for report in reports if report.startswith("Exploring")]


@pytest.mark.parametrize("game", [Diary, Secret])
def test_a_list_that_grows_along_one_line_of_play_is_refused_by_its_memory(game, monkeypatch):
    monkeypatch.setattr(sizing, "MAX_GROWING_BYTES", 10**6)
    with pytest.raises(Refusal, match="“throws” keeps growing, and its positions need over 1 MB"):
        solve(game, dials={"sides": 1})


def test_pig_is_counted_closely_from_a_few_of_its_parts():
    machine = (trial := Trial.of("pig")).game.capability(PackedRules).machine(trial.tables)
    start, _ = machine.start(SeededChance(0))
    size = Part(
        graph._successors(merging := Merging(machine), Sharing(merging)), Random(0), [start], {}
    ).size(10**9)
    assert size == pytest.approx(962_082, rel=0.02)
