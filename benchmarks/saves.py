"""What does the spare copy cost a step, and do many saves slow a link down?

The same step is made in turn in a save with its copy and in one without. Then a link that opens nothing,
and the link of the oldest save, are looked up among 20 saves and among 200. Run: python benchmarks/saves.py
"""

import os
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from companion.saves import Session, admitting, library

STEPS = {"freeplay": "track Doom by=1", "gossip": "rumour kaitain player=Isolde legions=3"}
REPEATS, COPY_TARGET, LINK_TARGET = 200, 2.0, 2.0


def timed(action, *arguments) -> float:
    began = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - began


def report(name: str, base: list[float], measured: list[float], target: float) -> bool:
    ratio = median(measured) / median(base)
    times = f"{median(measured) * 1e3:.2f} ms against {median(base) * 1e3:.2f} ms"
    print(f"{name}: {times}: ratio {ratio:.2f} (target at most {target})")
    return ratio <= target


def copy_costs(folder: Path, game: str, step: str) -> bool:
    alone, copied = (Session.create(folder / f"{game} {name}", game, seed=1) for name in ("alone", "copied"))
    alone._database.keeper = None
    times = {alone: [], copied: []}
    for session in times:
        session.do("track Doom 0")
    for number in range(REPEATS):
        for session, taken in times.items():
            taken.append(timed(session.do, step))
            if game == "gossip" and number % 10 == 9:
                session.do("end-round")
    return report(f"a step of {game}, with its copy and without", times[alone], times[copied], COPY_TARGET)


def link_times(home: Path, saves: int) -> dict[str, list[float]]:
    os.environ["COMPANION_HOME"] = str(home)
    tokens = []
    for number in range(saves):
        with Session.create(library.new_path(f"Game {number}"), "freeplay") as session:
            tokens.append(session.tokens()["Ilse"])
    time.sleep(0.1)
    links = {"a wrong link": "0" * 32, "an old link": tokens[0]}
    return {name: [timed(admitting.seat_of, link) for _ in range(REPEATS)] for name, link in links.items()}


def main() -> int:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["COMPANION_HOME"] = str(folder / "home")
        met = [copy_costs(folder, game, step) for game, step in STEPS.items()]
        few, many = (link_times(folder / str(saves), saves) for saves in (20, 200))
        met += [report(f"{link}, among 200 and 20", few[link], many[link], LINK_TARGET) for link in few]
    return not all(met)


if __name__ == "__main__":
    sys.exit(main())
