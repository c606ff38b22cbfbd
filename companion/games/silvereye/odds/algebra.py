"""The growth of scores and load as sympy formulas, with the tables' numbers put in.

They leave out the rounding of single scores.
"""

from fractions import Fraction
from typing import Any

import sympy
from sympy import Rational

from companion.games.silvereye.model.hands import RUNS, SHAPES
from companion.games.silvereye.model.tables import Tables

__all__ = [
    "GROWTH",
    "INTERVAL",
    "LEVELS",
    "OUTPUT",
    "ROUND",
    "SHARE",
    "best_rank_sum",
    "break_even_ranks",
    "crossing",
    "falls_behind",
    "headroom",
    "output",
    "round_load",
    "sustainable_activity",
    "target",
]

Expr = Any
ROUND, INTERVAL, OUTPUT, LEVELS, GROWTH, RANK_SUM = sympy.symbols("r g S m D R", positive=True)
ADDITIONS, SHARE, ACTIVITY = sympy.symbols("a s A", nonnegative=True)


def target(tables: Tables) -> Expr:
    """The score that clears round `ROUND`.

    >>> from companion.games.silvereye import load_tables
    >>> target(load_tables())
    200*2**(r - 1)
    """
    run = tables.rules.run
    return run.first_target * Rational(run.target_growth) ** (ROUND - 1)


def output() -> Expr:
    """A round's total for a build that scores `S` at level 1, gains `m` levels a round and has growth `D`.

    >>> output()
    2**(m*(r - 1)/g)*D*S
    """
    return OUTPUT * GROWTH * 2 ** (LEVELS * (ROUND - 1) / INTERVAL)


def headroom(tables: Tables) -> Expr:
    """The doublings by which the build exceeds the target. It is linear in the round.

    >>> from companion.games.silvereye import load_tables
    >>> build = {OUTPUT: 450, LEVELS: 1, INTERVAL: 4, GROWTH: 1}
    >>> round(float(headroom(load_tables()).subs(build).subs(ROUND, 1)), 2)
    1.17
    """
    return sympy.expand_log(sympy.log(output() / target(tables)), force=True) / sympy.log(2)


def crossing(tables: Tables) -> Expr:
    """The round, as a real number, at which output and target are equal.

    >>> from companion.games.silvereye import load_tables
    >>> build = {OUTPUT: 450, LEVELS: 1, INTERVAL: 4, GROWTH: 1}
    >>> round(float(crossing(load_tables()).subs(build)), 1)
    2.6
    """
    lead = sympy.log((output() / target(tables)).subs(ROUND, 1), 2)
    loss = sympy.factor(sympy.simplify(-sympy.diff(headroom(tables), ROUND)))
    return 1 + lead / loss


def falls_behind(
    tables: Tables, score: int, levels: Fraction | int, interval: Fraction | int, deck_growth: int
) -> int | None:
    """The first round of the run whose target the build misses, if there is one.

    >>> from companion.games.silvereye import load_tables
    >>> falls_behind(load_tables(), score=450, levels=1, interval=4, deck_growth=1)
    3
    """
    build = {
        OUTPUT: score,
        LEVELS: Rational(levels),
        INTERVAL: Rational(interval),
        GROWTH: deck_growth,
    }
    ratio = (output() / target(tables)).subs(build)
    return next((round for round in range(1, tables.rounds + 1) if ratio.subs(ROUND, round) < 1), None)


def break_even_ranks(tables: Tables, hand: str) -> Expr:
    """The rank sum of the scoring cards below which Lower beats Upper, given additions `a` to both.

    >>> from companion.games.silvereye import load_tables
    >>> break_even_ranks(load_tables(), "H02")  # a pair
    a/4 + 87/4
    """
    rules, shared = tables.rules, tables.hands[hand].base + ADDITIONS
    upper = (shared + RANK_SUM) * Rational(rules.multipliers.upper)
    lower = (shared + rules.scoring.lower_per_card * SHAPES[hand].size) * Rational(rules.multipliers.lower)
    return next(iter(sympy.solve(upper - lower, RANK_SUM, check=False)), sympy.oo)


def best_rank_sum(tables: Tables, hand: str) -> int:
    """The most that Upper can count for a hand, in any deck.

    >>> from companion.games.silvereye import load_tables
    >>> best_rank_sum(load_tables(), "H02")  # a pair
    22
    """
    shape, values = SHAPES[hand], tables.rules.scoring.rank_values
    if shape.run:
        return max(sum(values[rank - 2] for rank in run) for run in RUNS)
    # A flush can hold three of a kind and still be no better a hand.
    groups = shape.groups or (3, 1, 1)
    return sum(size * value for size, value in zip(groups, sorted(values, reverse=True), strict=False))


def round_load() -> Expr:
    """What a round adds to Bio Load, for activity `A` and Lower share `s`.

    >>> round_load()
    A + ceiling(A*s)
    """
    return ACTIVITY + sympy.ceiling(ACTIVITY * SHARE)


def sustainable_activity(tables: Tables, *, whole_run: bool = False, cooling: bool = True) -> Expr:
    """The most activity a round: for ever, or to end the run just short of collapse.

    >>> from companion.games.silvereye import load_tables
    >>> sustainable_activity(load_tables())
    floor(15/(s + 1))
    """
    rules, rounds = tables.rules.load, tables.rounds
    cooled = rules.cooling if cooling else 0
    budget = Rational(rules.collapse - 1 + cooled * (rounds - 1), rounds) if whole_run else cooled
    # For a whole A and a whole budget, A + ceil(A s) fits exactly when A (1 + s) does.
    limit = sympy.solve(ACTIVITY * (1 + SHARE) - sympy.floor(budget), ACTIVITY)
    return sympy.floor(limit[0])
