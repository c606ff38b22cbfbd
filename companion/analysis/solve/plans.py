"""A seat's best plan in sequence form, which is also sound where best play never goes.

One linear programme gives a plan that guarantees the game's value. It may hold anything after a mistake by
the rival, so long as the mistake does not pay. So each next programme keeps what is settled, has the rival
make its earliest mistakes, and gains the most from those. After a mistake of its own a seat plans afresh.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from companion.analysis.solve.iteration import Array
from companion.analysis.solve.sizing import Unsolvable

#: A weight below this is the rounding of a 0.
NEVER = 1e-9


class Side(NamedTuple):
    """A seat's decisions and sequences. The first of each is the start, at which nothing is chosen."""

    #: By decision: the sequence that leads to it, or -1.
    parents: Array
    #: By sequence: the decision at which it ends.
    owners: Array
    #: By decision and rival's sequence: the luck that it takes to get there.
    reach: Any

    def constraints(self) -> Any:
        """A decision's moves together weigh what led to it."""
        decisions, sequences = len(self.parents), len(self.owners)
        rows = np.concatenate([self.owners, np.arange(1, decisions)])
        columns = np.concatenate([np.arange(sequences), self.parents[1:]])
        signs = np.concatenate([np.ones(sequences), -np.ones(decisions - 1)])
        return sparse.csr_array((signs, (rows, columns)), shape=(decisions, sequences))

    def after(self, by_sequence: Array) -> Array:
        """By decision: what holds of the sequence that leads to it."""
        return np.where(self.parents < 0, 0, by_sequence[self.parents]).astype(by_sequence.dtype)


class Planner:
    """The unknowns are the seat's weights, and the least that it gets from each decision of the rival."""

    def __init__(self, payoffs: Any, own: Side, rival: Side) -> None:
        self._payoffs, self._own, self._rival = payoffs, own, rival
        self._limits = sparse.hstack([-payoffs.T, rival.constraints().T]).tocsc()
        self._flows = sparse.hstack(
            [own.constraints(), sparse.csr_array((len(own.parents), len(rival.parents)))]
        ).tocsc()
        self._start = np.arange(len(own.parents)) == 0
        self._first = self._solve(self._start, self._bounds(~np.zeros_like(self._start)), self._no_mistake())
        self.value = float(self._goal(self._no_mistake()) @ self._first[0])

    def _no_mistake(self) -> Array:
        return np.equal(np.arange(len(self._rival.owners)), 0)

    def _bounds(self, is_open: Array) -> Array:
        """Only open decisions have weight, so the rival's count only before or after one of them."""
        own, rival = self._own, self._rival
        matters = rival.reach @ is_open[own.owners].astype(float) > 0
        earlier = np.flatnonzero(own.reach.T @ is_open.astype(float))
        while earlier.size:
            matters[decisions := np.unique(rival.owners[earlier])] = True
            earlier = rival.parents[decisions[decisions > 0]]
        weights = np.where(is_open[own.owners, None], [0, np.inf], 0)
        return np.concatenate([weights, np.where(matters[:, None], [-np.inf, np.inf], 0)])

    def _solve(self, roots: Array, bounds: Array, forced: Array) -> tuple[Array, Array]:
        """Gain the most from the rival's `forced` sequences. Also give its best play from there."""
        # Most unknowns are soon settled, and leaving them out is far quicker than the solver's own way.
        free = bounds[:, 0] < bounds[:, 1]
        unknowns = np.where(free, 0, bounds[:, 0])
        limits, flows = self._limits[:, free].tocsr(), self._flows[:, free].tocsr()
        limited, flowing = np.diff(limits.indptr) > 0, np.diff(flows.indptr) > 0
        solver: Any = linprog  # Its stubs know nothing of sparse arrays.
        found = solver(
            -self._goal(forced)[free],
            A_ub=limits[limited],
            b_ub=-(self._limits @ unknowns)[limited],
            A_eq=flows[flowing],
            b_eq=(roots - self._flows @ unknowns)[flowing],
            bounds=bounds[free],
        )
        if not found.success:
            raise Unsolvable(f"The linear programme of this game failed: {found.message}")
        answer = forced.astype(float)
        unknowns[free] = found.x
        answer[limited] -= found.ineqlin.marginals
        return unknowns, answer

    def _goal(self, forced: Array) -> Array:
        return np.concatenate([self._payoffs @ forced.astype(float), self._rival.after(forced)])

    def _plan(self, roots: Array, is_open: Array) -> Array:
        """The weights of the `is_open` decisions' moves, for a seat that finds itself at `roots`."""
        own, rival, bounds = self._own, self._rival, self._bounds(is_open)
        size, has_choice = len(own.owners), np.bincount(own.owners) > 1
        forced = reached = self._no_mistake()
        found, answer = self._first if roots[0] else self._solve(roots, bounds, forced)
        while True:
            reached = reached | (answer > NEVER)
            plan, settled = np.maximum(found[:size], 0), own.reach @ reached.astype(float) > 0
            if not (has_choice & ~settled & (np.bincount(own.owners, plan) > NEVER)).any():
                return np.where(plan > NEVER, plan, 0)
            entered = rival.after(reached)
            bounds[:size][settled[own.owners]] = plan[settled[own.owners], None]
            bounds[size:][entered] = found[size:][entered, None]
            forced = entered[rival.owners] & ~reached
            found, answer = self._solve(roots, bounds, forced)

    def plans(self) -> tuple[Array, Array]:
        """The best plan, and weights that are like it but also go on where it never leads."""
        own, is_open = self._own, ~np.zeros_like(self._start)
        plan = weights = self._plan(self._start, is_open)
        has_choice = np.bincount(own.owners) > 1
        # With no rival to outguess, the worth of each move says all.
        while len(self._rival.parents) > 1:
            is_open = np.bincount(own.owners, weights) == 0
            if not (is_open & has_choice).any():
                break
            weights = weights + self._plan(is_open & own.after(~is_open[own.owners]), is_open)
        return plan, weights
