"""Spreading simulated games over workers so that the result does not depend on how many there are."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from companion.core.errors import Refusal

T = TypeVar("T")
#: Called with the number of games just finished.
Progress = Callable[[int], None]
#: The most games that one simulation plays, in any game.
MAX_GAMES = 20_000_000


def check_count(n: int) -> None:
    """Refuse a number of games that cannot be played, before any work or memory goes into them."""
    if n < 1:
        raise Refusal(f"The number of games must be at least 1, not {n}.")
    if n > MAX_GAMES:
        raise Refusal(f"The number of games must be at most {MAX_GAMES:,}, not {n:,}.")


def run_batches(
    jobs: Sequence[tuple[Callable[[int, int], T], int, int]],
    workers: int = -1,
    progress: Progress | None = None,
) -> list[list[T]]:
    """For each `(play, n, size)`, the results of `play(first, count)` on fixed slices of `n` games, in order.

    The work goes to joblib's active backend: all cores by default, or a cluster inside
    `joblib.parallel_config(backend="dask")`.
    """
    from joblib import Parallel, delayed

    slices = [
        (job, first, min(size, n - first))
        for job, (_, n, size) in enumerate(jobs)
        for first in range(0, n, size)
    ]
    pool = Parallel(n_jobs=workers if len(slices) > 1 else 1, return_as="generator")
    batches = pool(delayed(jobs[job][0])(first, count) for job, first, count in slices)
    results: list[list[T]] = [[] for _ in jobs]
    for batch, (job, _, count) in zip(batches, slices, strict=True):
        results[job].append(batch)
        if progress:
            progress(count)
    return results
