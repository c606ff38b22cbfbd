"""Serving as Windows and macOS do, from spare kernels. .ci/wine runs this with Windows' Python."""

import json
import os
from contextlib import ExitStack, suppress

import psutil
import pytest
from bs4 import BeautifulSoup

from companion.core.files import bundled
from companion.saves import Session, library
from companion.server.serve import start_voila
from tests.server.wire import Wire
from tests.support.browser import eventually, forkless, free_port, running, write_notebook

pytestmark = [] if os.name == "nt" else [pytest.mark.slow]
REPORT = """
import json, os, pathlib, sys
from companion.widgets.entry import served_board
pathlib.Path({path!r}).write_text(json.dumps([os.getpid(), str([dict(os.environ), sys.argv])]))
served_board()
"""


@pytest.fixture(autouse=True)
def _no_fork(tmp_path, monkeypatch):
    for name, value in forkless(tmp_path).items():
        monkeypatch.setenv(name, value)


def spares_of(pid):
    found = []
    for process in running(psutil.Process(pid).children()):
        with suppress(psutil.Error, OSError):  # One that is starting or stopping cannot be read.
            found += [process] if "spawn_main" in " ".join(process.cmdline()) else []
    return found


@pytest.mark.parametrize("imports", ["", "import numpy\n"], ids=["plain", "numpy"])
def test_a_step_of_the_gm_reaches_a_player(serve, tmp_path, imports):
    pig = (bundled("notebooks") / "own-game/games/pig.py").read_text(encoding="utf-8")
    (rules := tmp_path / "mine.py").write_text(pig.replace("from companion", f"{imports}from companion"))
    with Session.create(library.new_path("Friday"), str(rules), seed=1) as game:
        server = serve(game.path)
        console, key = server.gm_link.split("/?")
        gm, phone = Wire(console).page(key), Wire(server.players).page(f"seat={game.tokens()['Marlow']}")
        assert "Ilse rolls" not in phone.html
        buttons = BeautifulSoup(gm.html, "html.parser").select(".moves button[data-click]")
        gm.say({"type": "act", "frame": gm.frame, "control": int(buttons[0]["data-click"])})
        assert game.log()[-1].text.startswith("Ilse rolls")
        # A page that has been silent for long is no longer kept up to date.
        phone.send("comm_msg", {"comm_id": phone.widget, "data": {"method": "custom", "content": {}}})
        phone.socket.settimeout(90)
        assert phone.wait(lambda heard: "Ilse rolls" in json.dumps(heard))
        family = server.descendants()
        server.stop()
        assert eventually(lambda: not running(family))


def test_a_spare_serves_one_link_and_a_dead_one_is_passed_over(tmp_path, capfd):
    report, port = tmp_path / "report.json", free_port()
    notebook = write_notebook(tmp_path / "telling.ipynb", REPORT.format(path=str(report)))
    with ExitStack() as stack:
        tokens = stack.enter_context(Session.create(library.new_path("Friday"), "freeplay")).tokens()
        server = start_voila(stack, "player", "127.0.0.1", port, dict(os.environ), notebook)
        server.stdout.readline()

        def visit(seat):
            assert seat in Wire(f"http://127.0.0.1:{port}").page(f"seat={tokens[seat]}").html
            pid, known = json.loads(report.read_text())
            assert [name for name, token in tokens.items() if token in known] == [seat]
            return pid

        assert eventually(lambda: len(spares_of(server.pid)) == 4)
        waiting = {spare.pid for spare in spares_of(server.pid)}
        first = visit("Ilse")
        assert first in waiting
        assert eventually(lambda: len(spares_of(server.pid)) == 5), "the spare is replaced"
        old = [spare for spare in spares_of(server.pid) if spare.pid in waiting - {first}]
        (newest,) = {spare.pid for spare in spares_of(server.pid)} - waiting
        for spare in old:
            spare.kill()
        assert eventually(lambda: not running(old))
        assert visit("Marlow") == newest, "one that was started after a visit knows nothing of it"
        family = spares_of(server.pid)
    assert eventually(lambda: not running(family))
    assert "Traceback" not in capfd.readouterr().err
