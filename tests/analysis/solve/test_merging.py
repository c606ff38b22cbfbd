"""Leaving things out of positions, and remembering rules, never changes a value."""

from collections import Counter
from fractions import Fraction
from itertools import islice

import pytest

from companion import Rules, Score, Several, move, simulate, solve

BOXES = ["chance", "yahtzee", "full house", "small straight", "large straight"]


def worth(box, dice):
    counts, faces = sorted(Counter(dice).values()), set(dice)
    runs = [size for size in (4, 5) for low in (1, 2, 3) if set(range(low, low + size)) <= faces]
    scores = sum(dice), 50 * (counts == [5]), 25 * (counts == [2, 3]), 30 * (4 in runs), 40 * (5 in runs)
    return scores[BOXES.index(box)]


class Yahtzee(Rules, players=1):
    class Tables(Rules.Tables):
        boxes: int = 5

    dice: list[int] = []
    rolls: int = 3
    filled: dict[str, bool] = {}
    points: Score[int] = 0

    @move(when=lambda self, tables: self.rolls, keep=lambda self, tables: Several(self.dice, 0, 5))
    def roll(self, tables, chance, keep):
        self.dice = sorted(keep + chance.roll("Dice", 5 - len(keep), 6).sorted)
        self.rolls -= 1

    @move(
        when=lambda self, tables: self.dice,
        box=lambda self, tables: [box for box in BOXES[: tables.boxes] if box not in self.filled],
    )
    def score(self, tables, chance, box):
        self.points += worth(box, self.dice)
        self.filled[box], self.dice, self.rolls = True, [], 3
        return f"has {self.points:3d}"

    def result(self, tables):
        if len(self.filled) == tables.boxes:
            return [self.points]


def test_the_chance_box_alone():
    solution = solve(Yahtzee, dials={"boxes": 1})
    assert solution.value == [Fraction(70, 3)]
    [scoring] = solution.moves(dice=[1, 2, 3, 4, 6], rolls=0, points=100)
    assert scoring.value == 116
    assert solution.states == 2 + 3 * 252
    assert [fields["rolls"] for _, fields, _, _ in islice(solution.strategy(), 2)] == [3, 2]


def test_five_boxes_need_neither_the_score_nor_the_order_of_the_sheet():
    solution = solve(Yahtzee)
    assert float(solution.value[0]) == pytest.approx(97.333069, abs=1e-6)
    assert solution.states == 31 * (1 + 3 * 252) + 1
    assert (
        solution.best(dice=[6] * 5, rolls=0, filled={"full house": True, "chance": True}) == "score yahtzee"
    )


def test_best_plays_from_a_book_without_the_score():
    assert simulate(Yahtzee, "best", 400, dials={"boxes": 2}, workers=1).mean[0] == pytest.approx(
        float(solve(Yahtzee, dials={"boxes": 2}).value[0]), abs=2.5
    )


def race(mark, twist):
    class Race(Rules, players=2):
        points: mark = [1, 0]
        marks: dict[str, int] = {}
        spare: int = 0
        turns: int = 0

        @move(way=["bold", "safe", "sly"])
        def run(self, tables, chance, way):
            face = chance.roll("Die", 1, 30 if way == "bold" else 2).total
            self.points[self.turn] += {"bold": face // 10, "safe": face, "sly": self.spare}[way]
            if face % 7 == 0 or way == "safe":
                self.spare = face % 4
            self.marks[way] = 1
            if twist == "capped":
                self.points[self.turn] = min(self.points[self.turn], 3)
            elif twist == "stolen" and way == "sly":
                self.points.reverse()
            elif twist == "ordered" and next(iter(self.marks)) == "sly":
                self.points[self.turn] += 2
            self.turn, self.turns = 1 - self.turn, self.turns + 1

        def result(self, tables):
            if self.turns == 4:
                return [2 * each for each in self.points] if twist == "doubled" else self.points

    return Race


@pytest.mark.parametrize("twist", ["", "capped", "stolen", "ordered", "doubled"])
def test_a_score_is_left_out_only_where_that_changes_nothing(twist, monkeypatch):
    merged = solve(race(Score[list[int]], twist))
    monkeypatch.setattr("companion.analysis.solve.merging._order_matters", lambda machine: True)
    monkeypatch.setattr("companion.analysis.solve.graph._FEW_WAYS", 1000)
    plain = solve(race(list[int], twist))
    assert merged.value == plain.value
    assert bool(merged.merging.score) == (twist in ("", "ordered"))
    assert merged.merging.sorts_dicts == (twist != "ordered")
    assert merged.states < plain.states
