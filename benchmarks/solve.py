"""Solving Pig: to 40 against OpenSpiel's value iteration, and to 100 within 2 GB. Other games, and refusals.

It needs the `bench` extra, unless the argument `alone` leaves out OpenSpiel. Each solver runs in a
process of its own. Imports are timed only for a refusal, which is set against solving Pig to 100.
"""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

TARGET_RATIO, TARGET_BYTES = 10, 2 * 10**9
#: Neller and Presser (2004).
PUBLISHED_100 = 0.530593
#: A refusal takes at most this share of the time for Pig to 100, which is 5 s where that takes 17.
REFUSAL_SHARE, REFUSAL_BYTES = 0.3, 10**9
#: Each with the share of the time for Pig to 100 that it may take.
SOLVED = {
    "Yahtzee, one box": ("Yahtzee", {"boxes": 1}, 0.1),
    "Yahtzee, five boxes": ("Yahtzee", {"boxes": 5}, 0.55),
    "Yahtzee, seven boxes": ("Yahtzee", {"boxes": 7}, 3.3),
    "Liar's Dice with one die each": ("LiarsDice", {"dice": 1}, 0.12),
}
TOO_LARGE = {
    "A list of throws": ("Diary", {}),
    "A list that grows with no choice": ("Diary", {"sides": 1}),
    "Gomoku on 361 cells": ("InARow", {}),
    "Connect Four": ("InARow", {"width": 7, "height": 6, "row": 4, "drops": True}),
    "Liar's Dice with two dice each": ("LiarsDice", {}),
    **{f"Pig to {goal}": ("pig", {"goal": goal}) for goal in (130, 200, 300)},
}


def peak_bytes() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def ours(goal: int) -> tuple[float, float, int]:
    import scipy.sparse.linalg  # noqa: F401

    from companion import solve

    began = time.process_time()
    value = solve("pig", dials={"goal": goal}).value[0]
    return value, time.process_time() - began, peak_bytes()


def open_spiel(goal: int) -> tuple[float, float, int]:
    import pyspiel
    from open_spiel.python.algorithms.value_iteration import value_iteration

    sys.setrecursionlimit(100_000)
    began = time.process_time()
    game = pyspiel.load_game("pig", {"winscore": goal})
    values = value_iteration(game, depth_limit=-1, threshold=1e-9, cyclic_game=True)
    # Its payoffs are 1 and −1.
    return (values[str(game.new_initial_state())] + 1) / 2, time.process_time() - began, peak_bytes()


def timed(name: str, dials: dict) -> tuple[float, float]:
    import plain_games
    import scipy.optimize  # noqa: F401
    import too_large

    from companion import solve

    game, began = getattr(plain_games, name, None) or getattr(too_large, name), time.process_time()
    return float(solve(game, dials=dials).value[0]), time.process_time() - began


def within_share(name: str, yardstick: float) -> bool:
    game, dials, share = SOLVED[name]
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        value, seconds = pool.submit(timed, game, dials).result()
    print(
        f"{name}: {value:.6f} in {seconds:.1f} s, {seconds / yardstick:.2f} of Pig to 100 (target: {share})"
    )
    return seconds <= share * yardstick


def refusal(game: str, dials: dict) -> tuple[bool, float, int]:
    import too_large

    from companion import CompanionError, solve

    try:
        solve(getattr(too_large, game, game), dials=dials)
    except CompanionError as error:
        return "too large" in str(error), time.process_time(), peak_bytes()
    return False, time.process_time(), peak_bytes()


def refused(name: str, yardstick: float) -> bool:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        is_refused, seconds, peak = pool.submit(refusal, *TOO_LARGE[name]).result()
    print(
        f"{name}: {'refused' if is_refused else 'NOT refused'} in {seconds:.1f} s, {seconds / yardstick:.2f} "
        f"of Pig to 100 (target: {REFUSAL_SHARE}), {peak / 1e6:,.0f} MB"
    )
    return is_refused and seconds <= REFUSAL_SHARE * yardstick and peak <= REFUSAL_BYTES


def run(name: str, solver, goal: int) -> tuple[float, float, int]:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        value, seconds, peak = found = pool.submit(solver, goal).result()
    print(f"{name}, Pig to {goal}: {value:.6f} in {seconds:.2f} s of processor time, {peak / 1e6:,.0f} MB")
    return found


def main() -> bool:
    full_value, yardstick, peak = run("Companion", ours, 100)
    missed = [name for name in TOO_LARGE if not refused(name, yardstick)]
    missed += [name for name in SOLVED if not within_share(name, yardstick)]
    if sys.argv[1:] == ["alone"]:
        return not missed
    value, seconds, _ = run("Companion", ours, 40)
    peers_value, peers_seconds, _ = run("OpenSpiel", open_spiel, 40)
    print(f"{peers_seconds / seconds:.0f} times as fast (target: {TARGET_RATIO})")
    right = abs(value - peers_value) < 1e-6 and abs(full_value - PUBLISHED_100) < 1e-6
    return right and not missed and peers_seconds >= TARGET_RATIO * seconds and peak <= TARGET_BYTES


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
