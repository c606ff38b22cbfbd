"""One GM and 14 players on loopback, beside Voila as it comes, with a page of one polling widget.

Companion is served twice: as on this system, and without fork, as on Windows and macOS. The bare page polls
the same save as often as Companion does. Needs the test extra and Chromium.
Run: python benchmarks/full_table.py [PLAYERS]
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median, quantiles
from unittest import mock

sys.path.insert(0, str(Path(__file__).parent.parent))

from companion.saves import Session, library
from companion.widgets.kit.surface import POLL_SECONDS
from tests.support.browser import (
    PHONE,
    Server,
    chromium,
    eventually,
    forkless,
    free_port,
    kernels_under,
    listening,
    open_page,
    write_notebook,
)

STEPS = 20
#: Between pages that are loaded alone, on every server. A spare kernel takes about this long to replace.
PAUSE_SECONDS = 3
BARE = """
import asyncio, sqlite3, ipywidgets
sql = sqlite3.connect({path!r}, timeout=20)
def status():
    row = sql.execute("SELECT status FROM steps, save WHERE steps.id = head").fetchone()
    return "<p class=bare>%s</p>" % row
widget = ipywidgets.HTML(status())
async def poll():
    while True:
        await asyncio.sleep({seconds})
        widget.value = status()
task = asyncio.create_task(poll())
widget
"""
#: Notes when the page first shows each week. The browser keeps the time, so that asking it costs nothing.
WATCH = """
window.arrivals = {};
new MutationObserver(() => {
  const week = document.querySelector(".bare, .masthead")?.textContent.match(/Week (\\d+)/)?.[1];
  if (week) arrivals[week] ??= Date.now();
}).observe(document, {subtree: true, childList: true, characterData: true});
"""
#: Voila's page links stylesheets on the internet. Without this, it would be timed waiting for them.
OFFLINE = "default-src 'self' data: blob: ws: 'unsafe-inline' 'unsafe-eval'"


@contextmanager
def bare_voila(notebook):
    port = free_port()
    flags = [f"--port={port}", "--Voila.ip=127.0.0.1", "--no-browser", "--KernelManager.transport=ipc"]
    flags.append(f"--Voila.tornado_settings={ {'headers': {'Content-Security-Policy': OFFLINE}} }")
    words = [sys.executable, "-m", "voila", notebook, *flags]
    with subprocess.Popen(words, stderr=subprocess.DEVNULL, cwd=notebook.parent) as server:
        try:
            assert eventually(lambda: listening(port))
            yield server.pid, f"http://127.0.0.1:{port}/"
        finally:
            server.terminate()


def blank_page(browser):
    page = browser.new_context(viewport=PHONE).new_page()
    page.set_default_timeout(180_000)
    page.add_init_script(WATCH)
    return page


def arrival(page, week):
    return (
        page.wait_for_function("week => window.arrivals?.[week]", arg=str(week), polling=250).json_value()
        / 1000
    )


def open_together(browser, links, week):
    """The pages, each with an empty cache, and the seconds until the last of them showed the game."""
    pages = [blank_page(browser) for _ in links]
    began = time.time() + 0.5 + 0.1 * len(links)
    for page, link in zip(pages, links, strict=True):
        page.evaluate(
            "([link, at]) => setTimeout(() => location = link, at - Date.now())", [link, began * 1000]
        )
    return pages, max(arrival(page, week) for page in pages) - began


def close(pages):
    for page in pages:
        page.goto("about:blank")
        page.context.close()


def load_alone(browser, link, week):
    time.sleep(PAUSE_SECONDS)
    pages, seconds = open_together(browser, [link], week)
    close(pages)
    return seconds


def seat_a_table(browser, game, links, server_pid):
    """One page's time, the time of all together, kernel memory, and a step's time to reach every page."""
    week, others = game.view()["week"], set(kernels_under(server_pid))
    load_alone(browser, links[0], week)  # A server's first page pays for imports.
    alone = median(load_alone(browser, link, week) for link in links[:5])
    eventually(lambda: set(kernels_under(server_pid)) <= others, 10)
    time.sleep(PAUSE_SECONDS)
    pages, together = open_together(browser, links, week)
    delays, luck = [], random.Random(1)
    for _ in range(STEPS):
        time.sleep(luck.random())
        began = time.time()
        game.do("lockdown")
        time.sleep(1.5)  # Asking the pages sooner would compete with them for the processor.
        delays.append(max(arrival(page, game.view()["week"]) for page in pages) - began)
    memory = median(kernel.memory_info().rss for kernel in set(kernels_under(server_pid)) - others) / 1e6
    close(pages)
    return alone, together, memory, quantiles(delays, n=20, method="inclusive")[-1]


def companion_table(browser, game, players):
    with Server(game.path) as server:
        console = open_page(browser, server.gm_link)
        links = [server.link(name) for name in game.position().players[:players]]
        figures = seat_a_table(browser, game, links, server.process.pid)
        close([console])
    return figures


def main(players: int = 14) -> int:
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        os.environ["COMPANION_HOME"] = str(home)
        game = stack.enter_context(Session.create(library.new_path("Table"), "brokers", seed=1))
        notebook = write_notebook(home / "bare.ipynb", BARE.format(path=str(game.path), seconds=POLL_SECONDS))
        browser, ours = stack.enter_context(chromium()), {}
        with Server(game.path) as server, bare_voila(notebook) as (pid, link):
            console = open_page(browser, server.gm_link)  # The GM's page takes its share here too.
            bare = seat_a_table(browser, game, [link] * players, pid)
            close([console])
        ours["Companion"] = companion_table(browser, game, players)
        with mock.patch.dict(os.environ, forkless(home)):
            ours["without fork"] = companion_table(browser, game, players)
    measures = [
        ("one page, median (s)", 0.5),
        (f"the last of {players} opened together (s)", 0.5),
        ("kernel memory, median (MB)", 1.5),
        ("step to all pages, p95 (s)", 2),
    ]
    missed = False
    for way, figures in ours.items():
        for (name, target), base, own in zip(measures, bare, figures, strict=True):
            print(
                f"{name}: bare {base:.2f}, {way} {own:.2f}: ratio {own / base:.2f} (target at most {target})"
            )
            missed |= own / base > target
    return missed


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
