"""The worth of every position of a game with nothing hidden, from its endings backwards.

Each seat plays for its own payoff. Where no position recurs the values are exact. Where some do, each
strongly connected component is iterated, once all that it leads to is known.
"""

from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from operator import add, mul
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from companion.analysis.progress import Reporter
from companion.analysis.solve.graph import Graph
from companion.analysis.solve.iteration import Array, Stratum, spans


@dataclass
class Evaluation:
    exact: bool
    #: By position and seat: fractions if exact, else floats.
    values: Any
    #: Where each position's moves begin among all moves, and where the last ones end.
    first_moves: Array
    #: What each move is worth to the seat that makes it.
    worths: Array
    #: The best move of each position, counted among its own.
    best: Array
    #: Whether a seat ever has equally good moves that differ for another seat.
    ties_matter: bool = False
    #: Whether some play never ends.
    may_stall: bool = False


def _steps(graph: Graph) -> Any:
    """The chance that each move leads to each position."""
    sizes = np.array([len(odds) for odds in graph.odds])
    flat = np.array([float(chance) for odds in graph.odds for chance in odds])
    which = np.frombuffer(graph.move_odds, dtype=np.intc)
    chances = flat[spans((np.cumsum(sizes) - sizes)[which], sizes[which])]
    ends = np.concatenate([[0], np.cumsum(sizes[which])]).astype(np.intc)
    targets = np.frombuffer(graph.targets, dtype=np.intc)
    return sparse.csr_array((chances, targets, ends), shape=(len(which), len(graph.positions)))


def _levels(steps: Any, first_moves: Array) -> tuple[list[Array], bool]:
    """Groups of positions that lead only to themselves and earlier groups, and whether any recurs."""
    size, ends = steps.shape[1], steps.indptr[first_moves]
    links = sparse.csr_array((np.ones(steps.nnz, dtype=bool), steps.indices.copy(), ends), shape=(size, size))
    links.sum_duplicates()
    count, parts = connected_components(links, connection="strong")
    sources, targets = np.repeat(parts, np.diff(links.indptr)), parts[links.indices]
    across = sources != targets
    back = sparse.csr_array(
        (np.ones(across.sum(), dtype=bool), (targets[across], sources[across])), shape=(count, count)
    )
    waiting, level = np.bincount(back.indices, minlength=count), np.zeros(count, dtype=int)
    ready, depth, fans = np.flatnonzero(waiting == 0), 0, np.diff(back.indptr)
    while ready.size:
        level[ready], depth = depth, depth + 1
        freed, times = np.unique(back.indices[spans(back.indptr[ready], fans[ready])], return_counts=True)
        waiting[freed] -= times
        ready = freed[waiting[freed] == 0]
    order = np.argsort(level[parts], kind="stable")
    return np.split(order, np.cumsum(np.bincount(level[parts]))[:-1]), not across.all()


def evaluate(graph: Graph, unending: Fraction, report: Reporter) -> Evaluation | None:
    """`unending` is what play that never ends is worth to each seat. Gains on the way must not recur."""
    counts = np.frombuffer(graph.move_counts, dtype=np.intc)
    first_moves, steps = np.concatenate([[0], np.cumsum(counts)]), _steps(graph)
    levels, recurs = _levels(steps, first_moves)
    levels = [going for level in levels if (going := level[counts[level] > 0]).size]
    if not recurs:
        return _exactly(graph, levels, first_moves, steps.indptr.tolist(), report)
    if graph.gains:
        return None
    floats = {id(payoffs): payoffs for payoffs in graph.endings.values()}
    rows = {key: [float(payoff) for payoff in payoffs] for key, payoffs in floats.items()}
    endings = np.array([rows[id(payoffs)] for payoffs in graph.endings.values()])
    values = np.zeros((len(counts), endings.shape[1]))
    values[list(graph.endings)] = endings
    turns = np.array(
        [
            position[0] if count else 0
            for position, count in zip(graph.positions, graph.move_counts, strict=True)
        ]
    )
    found = Evaluation(False, values, first_moves, np.zeros(steps.shape[0]), np.zeros(len(counts), dtype=int))
    scale, places = float(np.abs(endings).max()) or 1.0, np.full(len(counts), -1, dtype=np.intc)
    for done, level in enumerate(levels):
        moves = spans(first_moves[level], counts[level])
        leading = steps[moves]
        places[level] = np.arange(len(level))
        inside = places[leading.indices]
        places[level] = -1
        stratum = Stratum(leading, inside, leading @ values, counts[level], turns[level], scale)
        values[level], found.best[level], found.worths[moves] = stratum.solve(float(unending))
        found.may_stall |= stratum.may_stall
        if done % 20 == 19:
            report(f"Iterating values: stage {done + 1:,} of {len(levels):,}")
    return found


def _exactly(
    graph: Graph, levels: list[Array], first_moves: Array, ends: list[int], report: Reporter
) -> Evaluation:
    from flint import fmpq

    def quick(numbers: tuple[Fraction, ...]) -> list[Any]:
        return [fmpq(number.numerator, number.denominator) for number in numbers]

    values: list[Any] = [None] * len(graph.positions)
    for position, payoffs in graph.endings.items():
        values[position] = quick(payoffs)
    odds, firsts = [quick(chances) for chances in graph.odds], first_moves.tolist()
    found = Evaluation(True, values, first_moves, np.zeros(len(ends) - 1), np.zeros(len(values), dtype=int))
    for done, position in enumerate(position for level in levels for position in level.tolist()):
        first, last, turn = firsts[position], firsts[position + 1], graph.positions[position][0]
        options = []
        for move, (start, end) in enumerate(pairwise(ends[first : last + 1]), first):
            afters = [values[target] for target in graph.targets[start:end]]
            chances = odds[graph.move_odds[move]]
            options.append(
                afters[0] if len(afters) == 1 else [_mean(chances, own) for own in zip(*afters, strict=True)]
            )
            if gains := graph.gains.get(move):
                options[-1] = list(map(add, options[-1], quick(gains)))
        own = [option[turn] for option in options]
        best = found.best[position] = own.index(most := max(own))
        values[position], found.worths[first:last] = options[best], [float(worth) for worth in own]
        found.ties_matter |= any(option[turn] == most and option != options[best] for option in options)
        if done % 20_000 == 19_999:
            report(f"Working backwards: {done + 1:,} of {len(values):,} positions")
    return found


def _mean(chances: list[Any], values: tuple[Any, ...]) -> Any:
    return sum(map(mul, chances, values))
