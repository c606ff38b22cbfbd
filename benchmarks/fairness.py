"""What one seat can cost another: by reloading, and by filling a thread.

Needs the test extra and Chromium. Run: python benchmarks/fairness.py
"""

import os
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from threading import Event

sys.path.insert(0, str(Path(__file__).parent.parent))


from benchmarks.full_table import load_alone
from companion.core.commands import Command
from companion.saves import Session, library
from companion.server.limits import PAGES_PER_LINK
from companion.testing import Screen
from tests.games.brokers.table import roster
from tests.server.wire import Wire
from tests.support.browser import Server, chromium, eventually

RELOADS, SAMPLES, TARGET = 50, 3, 2
SHORT, LONG, MESSAGES, GROWTH = 50, 5000, 30, 1.25


def hammering(wire, path):
    """Holds the key down: each request is given up for the next."""
    for _ in range(RELOADS):
        asked = wire.begin(path, "POST")
        time.sleep(0.05)
        asked.close()


def one_after_another(wire, path):
    for _ in range(RELOADS):
        wire.ask(path, "POST")


def all_at_once(wire, path):
    with ThreadPoolExecutor(RELOADS) as pool:
        list(pool.map(wire.ask, [path] * RELOADS, ["POST"] * RELOADS))


def repeat(done, manner, wire, path):
    """So that the other page is never timed in peace."""
    while not done.is_set():
        manner(wire, path)


def reloads():
    """The reloading seat is a script, as its browser would be on another computer than this one."""
    with ExitStack() as stack:
        game = stack.enter_context(Session.create(library.new_path("Table"), "brokers", seed=1))
        server, browser = stack.enter_context(Server(game.path)), stack.enter_context(chromium())
        wire, pool = Wire(server.players), stack.enter_context(ThreadPoolExecutor(1))
        seats = iter(game.position().players)
        link = server.link(next(seats))
        load_alone(browser, link, 1)
        usual = median(load_alone(browser, link, 1) for _ in range(5))
        print(f"A page usually loads in {usual:.2f} s.")
        for manner in (hammering, one_after_another, all_at_once):
            seconds = []
            for _ in range(SAMPLES):
                # A fresh seat each time, so that its whole allowance is there to be used.
                before, loaded = len(server.kernels()), Event()
                reloading = pool.submit(
                    repeat, loaded, manner, wire, f"/start?seat={game.tokens()[next(seats)]}"
                )
                try:
                    seconds.append(load_alone(browser, link, 1))
                finally:
                    loaded.set()
                reloading.result()
                assert eventually(lambda before=before: len(server.kernels()) <= before + PAGES_PER_LINK, 10)
            ratio = median(seconds) / usual
            name = manner.__name__.replace("_", " ")
            print(f"Beside {RELOADS} reloads, {name}: {ratio:.2f} times that (target at most {TARGET})")
            yield ratio <= TARGET


def threads():
    """A message is saved, and drawn on another member's open Threads tab. The two lengths take turns."""
    costs = {SHORT: [], LONG: []}
    with ExitStack() as stack:
        tables = {}
        for length in costs:
            path, players = library.new_path("Thread"), roster(scum=["O4", "O5"])
            game = stack.enter_context(Session.create(path, "brokers", seed=1, players=players))
            game.do_all([Command(("say", "scum", f"Message {each:05}"), "O5") for each in range(length)])
            reader = Screen.board(stack.enter_context(Session(path)), "O4")
            reader.press("Threads")
            tables[length] = game, reader.page
        for each in range(MESSAGES):
            for length, (game, page) in tables.items():
                began = time.process_time()
                game.do(["say", "scum", f"Another {each:05}"], seat="O5")
                page.tick()
                costs[length].append((time.process_time() - began, len(page.html.encode())))
                assert f"Another {each:05}" in page.html
    for column, name in enumerate(("processor seconds", "bytes to the reader")):
        short, long = (median(cost[column] for cost in costs[length]) for length in (SHORT, LONG))
        print(f"A message's {name}: {short:.5g} after {SHORT}, {long:.5g} after {LONG:,}: ", end="")
        print(f"ratio {long / short:.2f} (target at most {GROWTH})")
        yield long / short <= GROWTH


def main() -> int:
    with tempfile.TemporaryDirectory() as home:
        os.environ["COMPANION_HOME"] = home
        return not all([*reloads(), *threads()])


if __name__ == "__main__":
    sys.exit(main())
