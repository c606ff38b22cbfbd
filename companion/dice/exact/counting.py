"""Exact odds of plain sums, as products of polynomials."""

from collections import Counter
from dataclasses import replace
from functools import reduce
from math import comb, gcd

from flint import fmpz_poly

from companion.core.counts import ways_by_total
from companion.dice.exact.budget import Budget, Shape
from companion.dice.exact.mixing import merged, pair_by_pair
from companion.dice.exact.tally import Tally, certain
from companion.dice.notation.arithmetic import COMPARISONS, calculate
from companion.dice.notation.pool import Pool
from companion.dice.notation.syntax import Number, Operation
from companion.dice.notation.terms import Term

Counts = dict[int, int]
#: A die's values from the first to be kept to the last, each as (score, ways).
Ranking = list[tuple[int, int]]
#: Up to this many faces in all, a plain roll is quicker without a polynomial.
_FEW_FACES = 24
_PLAIN_SIGNS = {"+", "-", "*", "/", "min", "max", *COMPARISONS}


def is_plain(term: Term) -> bool:
    """Whether it is whole-number arithmetic on dice that are each used once."""
    if isinstance(term, Operation):
        return term.sign in _PLAIN_SIGNS and is_plain(term.right) and is_plain(term.left)
    if isinstance(term, Pool):
        return not (term.unique or term.keeps_throws or (term.failure and term.keeps))
    return isinstance(term, Number) and term.value.denominator == 1


def plain_ways(term: Term, budget: Budget) -> Counts:
    """The ways to reach each possible total, lowest first."""
    dice, bonus = term, 0
    if isinstance(term, Operation) and term.sign == "+" and isinstance(term.right, Number):
        dice, bonus = term.left, int(term.right.value)
    if isinstance(dice, Pool) and not dice.written and dice.count * len(dice.faces) <= _FEW_FACES:
        sides = len(dice.faces)
        if dice.faces == range(1, sides + 1):
            budget.spend(_FEW_FACES)
            return {total + bonus: ways for total, ways in ways_by_total(dice.count, sides).items()}
    budget.shape(term)
    return _tally(term).counts()


def _tally(term: Term) -> Tally:
    if isinstance(term, Number):
        return certain(int(term.value))
    if isinstance(term, Pool):
        return _pool(term)
    assert isinstance(term, Operation)
    if isinstance(term.right, Number) and term.sign in ("+", "-"):
        low, step, polynomial = _tally(term.left)
        return Tally(calculate(term.sign, low, term.right.value), step, polynomial)
    sign, left, right = term.sign, _tally(term.left), _tally(term.right)
    if sign == "+":
        return left.plus(right)
    if sign == "-":
        return left.plus(right.negated())
    if sign in ("min", "max"):
        return _extreme(left.counts(), right.counts(), highest=sign == "max")
    if sign in COMPARISONS:
        left, right = left.plus(right.negated()), certain(0)
    return Tally.of(pair_by_pair(sign, left.counts(), right.counts()))


def _extreme(left: Counts, right: Counts, *, highest: bool) -> Tally:
    counts = {}
    left_passed = right_passed = 0
    for total in sorted(left.keys() | right.keys(), reverse=not highest):
        before = left_passed * right_passed
        left_passed += left.get(total, 0)
        right_passed += right.get(total, 0)
        if ways := left_passed * right_passed - before:
            counts[total] = ways
    return Tally.of(counts)


def rolled_count_ways(counts: Counts, most: Pool, budget: Budget) -> Counts | None:
    """The total of a rolled number of dice like `most`, all kept, unless a die can be negative.

    It is the polynomial of their number, with that of one die put in place of its variable.
    """
    shape = budget.shape(most)
    if shape.low < 0 or shape.high > 2 * shape.length + most.count * _FEW_FACES:
        return None
    budget.spend(most.count * (3 + budget.allow(Shape(0, shape.high, 1, shape.digits)).bulk / 30))
    low, step, die = _pool(replace(most, count=1))
    faces = int(die(1))
    number = [counts.get(count, 0) * faces ** (most.count - count) for count in range(most.count + 1)]
    return Tally(0, 1, fmpz_poly(number)(die.inflate(step or 1).left_shift(low))).counts()


def one_throw(pool: Pool, later: bool = False) -> tuple[Counter[int], Counter[int]]:
    """The ways for each worth of a throw once rerolled: those that end its die, and those that explode."""
    if not (pool.rerolls or pool.explosion or pool.floor is not None or pool.ceiling is not None):
        return Counter(pool.faces), Counter()
    second_tries = sum(pool.rerolled(face, later) for face in pool.faces) if pool.reroll_once else 0
    stopping: Counter[int] = Counter()
    going: Counter[int] = Counter()
    for face in pool.standing_faces(later):
        ways = second_tries + (0 if pool.rerolled(face) else len(pool.faces)) if second_tries else 1
        (going if pool.explodes(face) else stopping)[pool.worth(face, later)] += ways
    return stopping, going


def one_die(pool: Pool) -> Tally:
    """The value of one die after its rerolls and explosions."""
    if pool.plain_faces and isinstance(pool.faces, range):
        return Tally(pool.faces[0], 1, fmpz_poly([1] * len(pool.faces)))
    first = one_throw(pool)
    if not first[1] or not pool.depth:
        return Tally.of(first[0] + first[1])
    later = one_throw(pool, later=True) if pool.penetrates or pool.rerolls_first_only else first
    die, ways = Tally.of(later[0] + later[1]), later[0].total() + later[1].total()
    rest, opening = ([Tally.of(part) if part else None for part in throw] for throw in (later, first))
    for depth in range(1, pool.depth + 1):
        stop, go = opening if depth == pool.depth else rest
        assert go
        die = stop.weighted(ways**depth).either(go.plus(die)) if stop else go.plus(die)
    return die


def _pool(pool: Pool) -> Tally:
    if not pool.kept:
        return certain(0)
    die = one_die(pool)
    if pool.kept == pool.count and not pool.is_scored:
        return die.repeated(pool.count)
    ranking = [(pool.score(value), ways) for value, ways in die.counts().items()]
    if pool.kept == pool.count:
        return Tally.of(merged(*zip(*ranking, strict=True))).repeated(pool.count)
    if pool.drop_low and pool.drop_high:
        return _keep_middle(ranking, pool.count, pool.drop_low, pool.kept)
    ranking = ranking[::-1] if pool.drop_low else ranking
    return _keep_one(ranking, pool.count) if pool.kept == 1 else _keep_first(ranking, pool.count, pool.kept)


def _keep_one(ranking: Ranking, count: int) -> Tally:
    """The best die shows a value when no die is better and not all are worse."""
    scores: Counts = {}
    worse = 0
    for score, ways in reversed(ranking):
        scores[score] = scores.get(score, 0) + (worse + ways) ** count - worse**count
        worse += ways
    return Tally.of(scores)


def _keep_first(ranking: Ranking, count: int, kept: int) -> Tally:
    """Split the throws by the value of the last die kept.

    With that value fixed, the total depends only on the dice ranked strictly before it. If `ahead` is the
    polynomial of one such die and c[a] counts the ways to have exactly a of them, the case is the
    composition c(ahead), which FLINT does quickly.
    """
    dropped = count - kept
    step = gcd(*(score - ranking[0][0] for score, _ in ranking)) or 1
    behind = sum(ways for _, ways in ranking)
    choices = [1]
    for taken in range(1, kept):  # Each binomial from the last: thousands of `comb` calls take seconds.
        choices.append(choices[-1] * (count - taken + 1) // taken)
    passed: Counts = {}
    cases: dict[int, list[Tally]] = {1: [], -1: []}
    # Where no score repeats, `ahead` only has to be moved along.
    is_strict, last, ahead = len(dict(ranking)) == len(ranking), 0, fmpz_poly()
    for score, ways in ranking:
        behind -= ways
        # `rest` counts the throws of m dice, none ahead and at most `dropped` behind, for m = dropped + 1...
        rest, spill, weights = (ways + behind) ** dropped, behind ** (dropped + 1), []
        for extra in range(kept):
            rest = rest * (ways + behind) - spill
            spill = spill * ways * (dropped + extra + 1) // (extra + 1)
            weights.append(rest * choices[kept - 1 - extra])
        # Scores are monotonic or just 0 and 1, so those ahead all lie to one side of this one.
        if is_strict and passed:
            side, ahead = (
                (1 if last > score else -1),
                (ahead + passed[last]).left_shift(abs(last - score) // step),
            )
        else:
            side = -1 if passed and min(passed) < score else 1
            reach = max((abs(other - score) for other in passed), default=0)
            ahead = fmpz_poly([passed.get(score + side * gap, 0) for gap in range(0, reach + 1, step)])
        case = Tally(side * score * kept, step, fmpz_poly(weights[::-1])(ahead))
        cases[side].append(case)
        passed[score], last = passed.get(score, 0) + ways, score
    falling = [reduce(Tally.either, cases[-1]).negated()] if cases[-1] else []
    return reduce(Tally.either, cases[1] + falling)


def _keep_middle(ranking: Ranking, count: int, skipped: int, kept: int) -> Tally:
    """Deal the dice out to the values in order, tracking how many are placed."""
    placed = {0: certain(0)}
    for score, ways in ranking:
        after: dict[int, Tally] = {}
        for before, tally in placed.items():
            for now in range(before, count + 1):
                scoring = max(0, min(now, skipped + kept) - max(before, skipped))
                case = tally.plus(
                    certain(score * scoring, comb(count - before, now - before) * ways ** (now - before))
                )
                after[now] = after[now].either(case) if now in after else case
        placed = after
    return placed[count]
