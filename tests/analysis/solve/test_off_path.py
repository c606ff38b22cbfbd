"""With something hidden, best play is also best where it never goes."""

from random import Random

import pytest

from companion import Own, Rules, move, solve

BEATS = {"rock": "scissors", "paper": "rock", "scissors": "paper"}


def tree(seed, is_hidden):
    """Four turns of three moves, with payoffs at random. The hidden token changes nothing."""
    luck = Random(seed)
    gains = luck.sample(range(-500, 500), 81)

    class Tree(Rules, players=2):
        path: tuple[int, ...] = ()

        @move(choices=lambda self, tables: range(3))
        def go(self, tables, chance, way):
            self.path, self.turn = (*self.path, way), 1 - self.turn

        def result(self, tables):
            if len(self.path) == 4:
                gain = gains[int("".join(map(str, self.path)), 3)]
                return [gain, -gain]

    class WithToken(Tree):
        token: Own[list[int]]

        def setup(self, tables, chance):
            self.token = [chance.roll("Token", 1, 2).total, 0]

    return WithToken if is_hidden else Tree


@pytest.mark.parametrize("seed", range(5))
def test_every_decision_agrees_with_backward_induction(seed):
    plain, decisions = solve(tree(seed, False)), list(solve(tree(seed, True)).strategy())
    assert len(decisions) == 2 * (1 + 9) + 3 + 27
    for seat, sees, _, worths in decisions:
        best = plain.best(turn=seat, path=sees["path"])
        assert {worth.move: worth.share for worth in worths}[best] == pytest.approx(1)


class Duel(Rules, players=2):
    """The first seat does best to walk away. Else both show a hand, and a win with rock is double."""

    shapes: Own[list[str]] = ["", ""]
    stage: str = "open"

    @move(when=lambda self, tables: self.stage == "open", choices=lambda self, tables: ["left", "duel"])
    def go(self, tables, chance, stage):
        self.stage = stage

    @move(when=lambda self, tables: self.stage == "duel", choices=lambda self, tables: BEATS, secret=True)
    def show(self, tables, chance, shape):
        self.shapes[self.turn], self.turn = shape, 1 - self.turn

    def result(self, tables):
        first, second = self.shapes
        if self.stage == "left":
            return [9, -9]
        if second:
            won = (BEATS[first] == second) - (BEATS[second] == first)
            stake = 2 if {first, second} == {"rock", "scissors"} else 1
            return [won * stake, -won * stake]


def test_both_seats_mix_rightly_after_a_mistake():
    opening, *duel = ([worth.share for worth in worths] for *_, worths in solve(Duel).strategy())
    assert opening == [1, 0]
    assert duel == [pytest.approx([1 / 4, 1 / 2, 1 / 4])] * 2
