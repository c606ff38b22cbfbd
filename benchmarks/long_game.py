"""Does a save cost the same at 10,000 steps as at 100, and a game with secrets at move 500 as at 50?

Two Court Gossip saves are played to those lengths. The same step, load and undo are then timed on each in
turn, so that both meet the same machine. So are two saves of a one-file game with a hidden field, between
people and against each kind of bot. Run: python benchmarks/long_game.py
"""

import os
import sqlite3
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from statistics import median

from companion.saves import Session
from companion.widgets.kit.page import Page
from companion.widgets.screens.console_frame import ConsoleFrame

LENGTHS, REPEATS, TARGET = (100, 10_000), 60, 2.0
MOVES, MOVES_TIMED, SECRETS_TARGET = (50, 500), 20, 1.25
TUG = Path(__file__).parents[1] / "tests/rules/games/tug.py"


def rumour(session: Session, number: int) -> list[str]:
    players = session.position().players
    return ["rumour", "kaitain", f"player={players[number % len(players)]}", f"legions={number % 9 + 1}"]


def grow(session: Session, steps: int) -> dict[int, int]:
    """Play rounds of ten steps, and return the file's size at each tenth of the way."""
    sizes = {0: session.path.stat().st_size}
    for number in range(1, steps + 1):
        session.do(["end-round"] if number % 10 == 0 else rumour(session, number))
        if number % (steps // 10) == 0:
            sizes[number] = session.path.stat().st_size
    return sizes


def load(path: Path) -> None:
    with Session(path) as session:
        page = Page(lambda: ConsoleFrame(session))
        assert page.message is None, page.message


def timed(action, *arguments) -> float:
    began = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - began


def secrets(folder: Path, bot: str) -> bool:
    """Whether a step's time or bytes grow. Each game ends soon after, so a bot has as far to look ahead."""
    sessions = []
    for moves in MOVES:
        dials = {"length": moves + 2 * MOVES_TIMED + 2}
        sessions.append(session := Session.create(folder / f"{bot}{moves}", TUG, seed=1, settings=dials))
        while session.view()["pulls"] < moves - 2:
            session.do("pull 1")
        session.do(["bot", "Marlow", bot])
        session.do("pull 1")
    times, before = ([], []), [stored(session) for session in sessions]
    for _ in range(MOVES_TIMED):
        for side, session in enumerate(sessions):
            times[side].append(timed(session.do, "pull 2"))
    short, long = map(median, times)
    few, many = ((stored(each) - was) / MOVES_TIMED for each, was in zip(sessions, before, strict=True))
    print(
        f"with secrets, bot {bot}: {short * 1e3:.2f} ms at move 50, {long * 1e3:.2f} ms at 500: ratio "
        f"{long / short:.2f}; {few:.0f} and {many:.0f} bytes: ratio {many / few:.2f}"
        f" (targets at most {SECRETS_TARGET})"
    )
    return max(long / short, many / few) > SECRETS_TARGET


def stored(session: Session) -> int:
    """The bytes in a save's rows. Its file grows by whole pages, which would swamp twenty steps."""
    with closing(sqlite3.connect(session.path)) as sql:
        tables = [name for (name,) in sql.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        cells = (cell for name in tables for row in sql.execute(f"SELECT * FROM {name}") for cell in row)
        return sum(4 if isinstance(cell, int) else len(cell) for cell in cells)


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["COMPANION_HOME"] = folder
        grows = [secrets(Path(folder), bot) for bot in ("none", "random", "search")]
        sessions = [Session.create(Path(folder, str(length)), "gossip", seed=1) for length in LENGTHS]
        _, sizes = (grow(session, length) for session, length in zip(sessions, LENGTHS, strict=True))
        times = {name: ([], []) for name in ("step", "undo", "open", "open and draw the console")}
        for number in range(REPEATS):
            for side, session in enumerate(sessions):
                times["step"][side].append(timed(session.do, rumour(session, number)))
                times["undo"][side].append(timed(session.undo))
                times["open"][side].append(timed(lambda path: Session(path).close(), session.path))
                times["open and draw the console"][side].append(timed(load, session.path))
    ratios = []
    for name, (short, long) in times.items():
        ratios.append(median(long) / median(short))
        print(f"{name}: {median(short) * 1e3:.2f} ms at 100, {median(long) * 1e3:.2f} ms at 10,000", end="")
        print(f": ratio {ratios[-1]:.2f} (target at most {TARGET})")
    first, last = (sizes[1000] - sizes[0]) / 1000, (sizes[10_000] - sizes[9000]) / 1000
    print(
        f"bytes a step: {first:.0f} in the first thousand, {last:.0f} in the last: ratio {last / first:.2f}"
    )
    return any(grows) or max(ratios) > TARGET or last / first > 1.25


if __name__ == "__main__":
    sys.exit(main())
