"""Value iteration on positions that lead to each other, when all else that they lead to is known."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from companion.analysis.solve.sizing import Unsolvable

Array = NDArray[Any]
#: As shares of the largest payoff: what still counts as a tie, and as no change.
_TIE, _SETTLED = 1e-11, 1e-13
_SWEEPS_A_ROUND, _ROUNDS, _MAX_SWEEPS = 12, 60, 200_000


def spans(starts: Array, sizes: Array) -> Array:
    """The ranges from each start, end to end.

    >>> spans(np.array([5, 0]), np.array([2, 3])).tolist()
    [5, 6, 0, 1, 2]
    """
    before = np.cumsum(sizes) - sizes
    ranges: Array = np.repeat(starts - before, sizes) + np.arange(sizes.sum())
    return ranges


class Stratum:
    """`leading` has a row for each move. `inside` numbers its entries within the stratum, or is -1."""

    def __init__(
        self, leading: Any, inside: Array, known: Array, counts: Array, turns: Array, scale: float
    ) -> None:
        stays = inside >= 0
        ends = np.concatenate([[0], np.cumsum(stays)])[leading.indptr]
        self._within = sparse.csr_array((leading.data[stays], inside[stays], ends), (len(known), len(counts)))
        self._leaves = np.diff(ends) < np.diff(leading.indptr)
        #: By move and seat: the part of its worth that comes from outside the stratum.
        self._known = known
        self._counts, self._turns, self._scale = counts, turns, scale
        self._firsts, self._moves = np.cumsum(counts) - counts, np.arange(len(known))
        #: Where each move's worth to its own seat lies among all worths.
        self._own = self._moves * known.shape[1] + np.repeat(turns, counts)
        self.may_stall = False

    def _first(self, chosen: Array) -> Array:
        firsts: Array = np.minimum.reduceat(np.where(chosen, self._moves, len(chosen)), self._firsts)
        return firsts

    def _sweep(self, values: Array, tie: float = 0) -> tuple[Array, Array, Array]:
        """Each move's worth by seat, its worth to its own seat, and whether it is among the best."""
        worths = self._within @ values
        worths += self._known
        own = worths.take(self._own)
        return worths, own, own >= np.repeat(np.maximum.reduceat(own, self._firsts) - tie, self._counts)

    def _improved(self, values: Array) -> tuple[Array, Array]:
        worths, _, best = self._sweep(values)
        return worths.take(policy := self._first(best), axis=0), policy

    def solve(self, unending: float) -> tuple[Array, Array, Array]:
        """Each position's values and best move, and each move's worth."""
        values = np.full((len(self._counts), self._known.shape[1]), unending)
        if self._within.nnz:
            self.may_stall = not self._must_end()
            values = self._iterated(values) if self.may_stall else self._settled(values)
        worths, own, best = self._sweep(values, _TIE * self._scale)
        policy = self._onward(best, values, unending) if self.may_stall else self._first(best)
        return values if self._within.nnz else worths[policy], policy - self._firsts, own

    def _advancing(self, ending: Array) -> Array:
        """The moves that may leave the stratum, or reach one of these positions."""
        moves: Array = self._leaves | (self._within @ ending.astype(float) > 0)
        return moves

    def _must_end(self) -> bool:
        ending = np.zeros(len(self._counts), dtype=bool)
        while not ending.all():
            if ((later := np.logical_and.reduceat(self._advancing(ending), self._firsts)) == ending).all():
                return False
            ending = later
        return True

    def _settled(self, values: Array) -> Array:
        """Sweeps find a policy, and a linear solve gives its true values, however slowly sweeps would."""
        from scipy.sparse.linalg import splu

        identity = sparse.eye_array(len(values), format="csr")
        for _ in range(_ROUNDS):
            for _ in range(_SWEEPS_A_ROUND):
                values, policy = self._improved(values)
            values = splu((identity - self._within[policy]).tocsc()).solve(self._known[policy])
            if self._sweep(values, _SETTLED * self._scale)[2][policy].all():
                return values
        return self._iterated(values)

    def _iterated(self, values: Array) -> Array:
        for _ in range(min(_MAX_SWEEPS, max(5000, 2 * 10**9 // (self._within.nnz + 20_000)))):
            earlier, (values, _) = values, self._improved(values)
            if np.abs(values - earlier).max() < _SETTLED * self._scale:
                return values
        raise Unsolvable(
            "The values of this game do not settle. Where positions recur, seats that are not pure rivals "
            "may have no steady best play without mixing their moves."
        )

    def _onward(self, best: Array, values: Array, unending: float) -> Array:
        """Of equally good moves, those that bring a seat that is ahead nearer to the end."""
        ahead = values[np.arange(len(values)), self._turns] > unending + _TIE * self._scale
        policy, ending = self._first(best), np.zeros(len(values), dtype=bool)
        # First where a seat that is behind cannot delay. Then, for the rest, where it need not.
        for willing in (ahead, np.ones_like(ahead)):
            while True:
                good = best & self._advancing(ending)
                some = np.logical_or.reduceat(good, self._firsts)
                every = np.logical_and.reduceat(good | ~best, self._firsts)
                if not (new := np.where(willing, some, every) & ~ending).any():
                    break
                policy[new], ending = self._first(good)[new], ending | new
        return policy
