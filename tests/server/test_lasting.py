"""A server that is left running for weeks: nothing in it fills up or grows."""

import asyncio
import logging
import os
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import pytest

from companion.core.sheets import Sheet
from companion.saves import Session, library
from companion.saves.error_log import LARGEST_LOG, ErrorLog
from companion.saves.paths import SAVE_VARIABLE
from companion.server.door import Door
from companion.server.limits import LOADS
from companion.server.serve import start_voila
from tests.server.wire import Wire
from tests.support.browser import eventually, free_port, write_notebook

PAGES, PLAYERS, WARMING = 1000, 50, 400
#: In bytes for each page, after the warming. Jupyter's timers hold 70 kB of each page for a minute, so memory
#: rises at first, and then varies with the pace. A page that was held for good would pass this.
ALLOWED_GROWTH = 20_000


def holdings(server, folder):
    """All that must be the same whenever no page is open."""
    family = [psutil.Process(server.process.pid), *server.descendants()]
    opened = [link.readlink() for each in family for link in Path(f"/proc/{each.pid}/fd").iterdir()]
    return {
        "processes, with zombies": len(family),
        "descriptors": Counter(str(target).partition(":")[0] for target in opened),
        "files": sorted(folder.rglob("*")),
    }


def settled(server, folder):
    def look():
        try:
            return not server.kernels() and holdings(server, folder)
        except (OSError, psutil.Error):  # Something ended as it was looked at.
            return None

    looks = []
    assert eventually(lambda: looks.append(look()) or (looks[-1] and looks[-10:] == [looks[-1]] * 10), 120)
    return looks[-1], sum(each.memory_info().rss for each in server.descendants())


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc")
def test_the_thousandth_page_is_like_the_first_and_nothing_has_grown(serve, data_folder, monkeypatch, capfd):
    names = [f"Player {number}" for number in range(PLAYERS)]
    roster = Sheet.of("Roster", [["player"], *([name] for name in names)])
    with ExitStack() as stack:
        # Kernels' connection files and sockets go here. The path of a socket must be short.
        runtime = Path(stack.enter_context(TemporaryDirectory()))
        monkeypatch.setenv("TMPDIR", str(runtime))
        game = stack.enter_context(Session.create(library.new_path("Long"), "freeplay", players=roster))
        server, tokens = serve(), game.tokens()
        wire = Wire(server.players)

        def load(number):
            query = f"seat={tokens[names[number % PLAYERS]]}"
            if number % 7 == 0:  # A reload before the page has come.
                wire.abandon(f"/start?{query}")
            page = wire.page(query)
            assert page.say({"type": "ping"}) is None
            if WARMING < number < PAGES - 200 and number % 17 == 0:  # A phone that goes away without a word.
                page.socket.shutdown()
            else:
                page.leave()
            return page.html

        with ThreadPoolExecutor(2) as pool:
            early = list(pool.map(load, range(WARMING)))
            before, memory_before = settled(server, runtime)
            late = list(pool.map(load, range(WARMING, PAGES)))
        after, memory_after = settled(server, runtime)
        server.stop()
    assert late[-PLAYERS:] == early[:PLAYERS]
    assert after == before
    assert memory_after - memory_before < ALLOWED_GROWTH * (PAGES - WARMING)
    assert not (data_folder / "errors.log").exists()
    assert capfd.readouterr().err == ""


def test_what_a_kernel_prints_fills_no_pipe(session, tmp_path, monkeypatch):
    monkeypatch.setenv(SAVE_VARIABLE, str(session.path))
    cell = """
import sys
from companion.widgets.entry import served_board
print("x" * 200_000, file=sys.__stdout__, flush=True)
served_board()
"""
    port, notebook = free_port(), write_notebook(tmp_path / "loud.ipynb", cell)
    with ExitStack() as stack:
        server = start_voila(stack, "player", "127.0.0.1", port, dict(os.environ), notebook)
        server.stdout.readline()
        assert "Ilse" in Wire(f"http://127.0.0.1:{port}").page(f"seat={session.tokens()['Ilse']}").html
    assert server.stdout.read() == b""


def test_a_link_is_forgotten_once_it_has_no_page_and_owes_nothing(session, monkeypatch):
    monkeypatch.setenv(SAVE_VARIABLE, str(session.path))
    door = Door("player", "")
    _, playing, hasty = (asyncio.run(door.admit(link)) for link in list(session.tokens().values())[-3:])
    hasty.spend({LOADS: LOADS.most})
    door.forget_idle([playing.link])
    assert list(door.visitors.values()) == [playing, hasty]


def test_the_error_log_keeps_the_latest_within_its_size_and_holds_no_link(data_folder):
    log, token = ErrorLog(), "0123456789abcdef" * 2
    for number in range(50):
        log.emit(logging.makeLogRecord({"msg": f"failure {number} of {token} {'x' * (LARGEST_LOG // 10)}"}))
    log.emit(logging.makeLogRecord({"msg": "the latest"}))
    kept = "".join(path.read_text() for path in data_folder.iterdir())
    assert len(kept) < 2.2 * LARGEST_LOG
    assert "failure 49 of (secret)" in kept
    assert "the latest" in (data_folder / "errors.log").read_text()
