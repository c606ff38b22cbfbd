from fractions import Fraction

import pytest
from scipy.stats import binomtest

from companion.analysis import claims
from companion.analysis.enumeration import outcomes, then
from companion.analysis.estimates import share
from companion.analysis.notebook import Table
from companion.analysis.simulator import Simulator, play_all
from companion.core.errors import Refusal
from companion.games.freeplay.game import GAME


def test_enumeration_follows_rolls_that_depend_on_earlier_ones():
    def rule(chance):
        return chance.roll("more", 2, 2).total if chance.pick("go on", [True, False], [1, 2]) else 0

    assert outcomes(rule) == {0: Fraction(2, 3), 2: Fraction(1, 12), 3: Fraction(1, 6), 4: Fraction(1, 12)}


def test_merged_stages_equal_one_enumeration():
    first = outcomes(lambda chance: chance.roll("count", 1, 3).total)
    staged = then(first, lambda count: outcomes(lambda chance: chance.roll("dice", count, 6).total))
    assert staged == outcomes(lambda chance: chance.roll("dice", chance.roll("count", 1, 3).total, 6).total)
    assert staged[18] == Fraction(1, 648)


def test_too_many_paths_are_refused_rather_than_dropped():
    with pytest.raises(Refusal, match="more than 100 ways"):
        outcomes(lambda chance: tuple(chance.draw("cards", range(6), 6)), max_paths=100)


@pytest.mark.parametrize("wins", [0, 7, 50])
def test_the_interval_is_wilsons(wins):
    assert share(wins, 50, 0).interval == pytest.approx(binomtest(wins, 50).proportion_ci(method="wilson"))
    assert "estimate" in repr(share(wins, 50, 0))


def test_verdicts():
    stated = [(28, Fraction(5, 18)), (40, Fraction(5, 12)), (33, Fraction(1, 4)), (0, Fraction(1, 1000))]
    assert [claims.chance("", *pair).verdict for pair in stated] == ["holds", "approximate", "false", "false"]


def test_batches_cover_every_game_once_in_order():
    class Slices(Simulator):
        game, batch_size, report = GAME, 4, None

        def play_batch(self, first, count):
            return [(first, count)]

    done = []
    played = play_all([Slices(None, n=10), Slices(None, n=5)], workers=1, progress=done.append)
    assert played == [[(0, 4), (4, 4), (8, 2)], [(0, 4), (4, 1)]]
    assert done == [4, 4, 2, 4, 1]


def test_a_notebook_table_shows_chances_and_escapes_text():
    html = Table(["Who", "Odds"], [["<b>", Fraction(5, 18)]])._repr_html_()
    assert "&lt;b&gt;" in html
    assert "5/18 (27.8%)" in html
