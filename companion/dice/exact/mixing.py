"""Joining counts of ways: cases that exclude each other, and sums of independent totals."""

from collections.abc import Iterable, Mapping, Sequence
from math import gcd, lcm, log10
from typing import Any

from companion.dice.exact.budget import Budget, Shape
from companion.dice.exact.tally import Tally
from companion.dice.notation.arithmetic import calculate

#: The ways for each result. Only their proportions matter.
Ways = dict[Any, int]
#: Up to this many pairs, a loop is quicker than making polynomials.
_FEW_PAIRS = 150


def merged(results: Iterable[Any], ways: Iterable[int]) -> Ways:
    """The ways of equal results, added up."""
    together: Ways = {}
    for result, count in zip(results, ways, strict=True):
        together[result] = together.get(result, 0) + count
    return together


def pair_by_pair(sign: str, left: Ways, right: Ways) -> Ways:
    """Any operation on two independent totals."""
    ways: Ways = {}
    for one, count in left.items():
        for other, more in right.items():
            result = calculate(sign, one, other)
            ways[result] = ways.get(result, 0) + count * more
    return ways


def shares(cases: Iterable[tuple[int, Ways]], budget: Budget) -> list[tuple[int, Ways]]:
    """Each case's counts, with the factor that makes them add up in proportion to its weight."""
    reduced = []
    for weight, ways in cases:
        total = sum(ways.values())
        budget.spend((len(ways) + 2) * (0.6 + (weight * total).bit_length() / 330))
        common = gcd(weight, total)
        reduced.append((weight // common, total // common, ways))
    whole = 1
    for total in {total for _, total, _ in reduced}:
        whole = lcm(whole, total)
        budget.spend_on(1, whole)
    size = sum([len(ways) for _, _, ways in reduced])
    budget.spend_on(size / 2, whole * max([weight for weight, _, _ in reduced]))
    return [(weight * (whole // total), ways) for weight, total, ways in reduced]


def mixed(cases: Iterable[tuple[int, Ways]], budget: Budget) -> Ways:
    """The results of all the cases together."""
    together: Ways = {}
    for factor, ways in shares(cases, budget):
        for result, count in ways.items():
            together[result] = together.get(result, 0) + factor * count
    return together


def dense_shape(parts: Sequence[tuple[int, Mapping[Any, int]]]) -> Shape | None:
    """The polynomial for adding up each part so many times, or None if a total is not whole."""
    if any(type(total) is not int for _, ways in parts for total in ways):
        return None
    lows = [min(ways) for _, ways in parts]
    step = gcd(*(total - low for low, (_, ways) in zip(lows, parts, strict=True) for total in ways))
    span = sum(times * (max(ways) - low) for low, (times, ways) in zip(lows, parts, strict=True))
    return Shape(0, span, step, sum(times * log10(sum(ways.values())) for times, ways in parts))


def added(left: Mapping[Any, int], right: Mapping[Any, int], budget: Budget) -> Ways:
    """The sum of two independent totals."""
    pairs = len(left) * len(right)
    if pairs > _FEW_PAIRS and (shape := dense_shape([(1, left), (1, right)])) and shape.length * 2 < pairs:
        budget.allow(shape)
        return Tally.of(left).plus(Tally.of(right)).counts()
    budget.spend_on(pairs, max(left.values()) * max(right.values()))
    sums: Ways = {}
    for one, ways in left.items():
        for other, more in right.items():
            sums[one + other] = sums.get(one + other, 0) + ways * more
    return sums
