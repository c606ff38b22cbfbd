"""One seat cannot spoil it for the rest, and a page that fails to start mends itself."""

import os
from contextlib import ExitStack
from itertools import pairwise

import psutil
import pytest
from playwright.sync_api import expect

from companion.saves import Session, library
from companion.server import launching, limits
from companion.server.gate import DISPLACED
from companion.server.serve import start_voila
from tests.server.wire import SOONER_THAN_CULLING, Wire, reply_to
from tests.support.browser import (
    PHONE,
    audit,
    eventually,
    forkless,
    free_port,
    press,
    running,
    settle,
    write_notebook,
)

STOPPED_CLOCK = """
import functools, os, sys
if "companion.server" in sys.orig_argv:
    from companion.server.limits import Allowance
    Allowance.__init__ = functools.partialmethod(Allowance.__init__, clock=lambda: os.path.getmtime(__file__))
"""


@pytest.fixture
def game():
    with Session.create(library.new_path("Friday"), "freeplay") as session:
        yield session


@pytest.fixture
def set_clock(tmp_path, monkeypatch):
    """In servers, limits go by a clock that stands still until it is set: the time of a file."""
    (clock := tmp_path / "sitecustomize.py").write_text(STOPPED_CLOCK)
    os.utime(clock, (0, 0))
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    return lambda seconds: os.utime(clock, (seconds, seconds))


@pytest.mark.slow
def test_each_seat_has_its_own_limits_and_the_gm_has_none(serve, game, set_clock, capfd):
    server = serve(game.path)
    wire, seat = Wire(server.players), {name: f"seat={token}" for name, token in game.tokens().items()}
    first, second, other = (wire.page(seat[name]) for name in ("Ilse", "Ilse", "Marlow"))

    assert first.press("x" * limits.LARGEST_PRESS) == limits.TOO_LARGE
    most = limits.PRESSES.most
    assert {page.press() for page in (first, second) * (most // 2)} == {None}
    assert "limit of 120 presses a minute" in first.press()
    assert (first.say({"type": "ping"}), other.press()) == (None, None)
    assert "bytes of text an hour" in next(filter(None, (other.press("x" * 99_000) for _ in range(25))))
    other.socket.send("[]")
    assert other.closing_code() == 1008

    # A seat reloads 50 times without waiting for any page.
    seen, before = set(), set(server.kernels())
    for _ in range(50):
        wire.abandon(f"/start?{seat['Odile']}")
        seen |= set(server.kernels())
    assert "Tancred" in wire.page(seat["Tancred"]).html
    assert len((seen | set(server.kernels())) - before) <= 2
    assert eventually(lambda: len(server.kernels()) == len(before) + 1, SOONER_THAN_CULLING)
    refused = wire.start(seat["Odile"])
    assert (refused.status, refused.headers["Retry-After"]) == (429, "4")
    assert "limit of 20 page loads a minute" in refused.text

    opening = [wire.begin(f"/start?{seat['Tancred']}", "POST") for _ in range(12)]
    replies = [reply_to(connection) for connection in opening]
    assert {reply.status for reply in replies} == {200, 429}
    assert any("already opening 4 pages" in reply.text for reply in replies)

    newer = [wire.page(seat["Ilse"]) for _ in range(limits.PAGES_PER_LINK - 1)]
    assert first.closing_code() == DISPLACED
    assert {page.say({"type": "ping"}) for page in (second, *newer)} == {None}

    console = Wire(f"http://127.0.0.1:{server.port}").page(server.gm_link.partition("?")[2])
    assert console.press("x" * 2 * limits.LARGEST_MESSAGE) is None
    assert {console.press() for _ in range(most + 30)} == {None}
    server.stop()
    assert capfd.readouterr().err == ""


def test_a_kernel_is_given_its_own_link_and_no_other(game, tmp_path):
    cell = f"""
import gc, os, pathlib, ipywidgets
texts = [held for each in gc.get_objects() for held in gc.get_referents(each) if type(held) in (str, bytes)]
pathlib.Path({str(tmp_path)!r}, os.environ["QUERY_STRING"]).write_text(ascii([dict(os.environ), texts]))
"""
    port, tokens = free_port(), list(game.tokens().values())[:2]
    with ExitStack() as stack:
        notebook = write_notebook(tmp_path / "look.ipynb", "import gc; gc.unfreeze()", cell)
        start_voila(stack, "player", "127.0.0.1", port, dict(os.environ), notebook).stdout.readline()
        for token in tokens:
            assert Wire(f"http://127.0.0.1:{port}").start(f"seat={token}&key=other").status == 200
    for token in tokens:
        held = (tmp_path / f"seat={token}").read_text()
        assert [known for known in game.tokens().values() if known in held] == [token]


@pytest.mark.slow
@pytest.mark.parametrize("forked", [True, False])
def test_a_kernel_that_dies_as_it_starts_gives_a_page_that_retries(game, tmp_path, capfd, forked):
    def die_once(mark):
        path = str(tmp_path / mark)
        return f"import os\nif not os.path.exists({path!r}):\n    os.mkdir({path!r})\n    os._exit(1)"

    (profile := tmp_path / "ipython" / "profile_default").mkdir(parents=True)
    (profile / "ipython_kernel_config.py").write_text(die_once("before it answers"))
    cell = f"""{die_once("in the cell")}
import joblib
from companion.widgets.entry import served_board
assert joblib.Parallel(2)(joblib.delayed(abs)(each) for each in (-1, -2)) == [1, 2]  # as a simulation does
served_board()
"""
    environment = os.environ | {"IPYTHONDIR": str(profile.parent)} | ({} if forked else forkless(tmp_path))
    port, notebook = free_port(), write_notebook(tmp_path / "frail.ipynb", cell)
    wire, query = Wire(f"http://127.0.0.1:{port}"), f"seat={game.tokens()['Ilse']}"
    with ExitStack() as stack:
        server = start_voila(stack, "player", "127.0.0.1", port, environment, notebook)
        server.stdout.readline()
        failed = wire.start(query)
        assert (failed.status, "startAgain(1)" in failed.text) == (503, True)
        # Voila or the gate notices first. Without a widget, page.js starts again too.
        failed = wire.start(query)
        assert ("startAgain(1)" if failed.status == 503 else '"widget": null') in failed.text
        assert "Ilse" in wire.page(query).html
        family = psutil.Process(server.pid).children(recursive=True)
        afresh = any("spawn_main" in " ".join(process.cmdline()) for process in running(family))
        assert afresh == (not (forked and launching.FORKS))
    assert eventually(lambda: not running(family))
    assert "Traceback" not in capfd.readouterr().err


@pytest.mark.browser
@pytest.mark.slow
def test_a_page_says_which_limit_it_passed_and_starts_again_by_itself(serve, visit, game, set_clock):
    server = serve(game.path)
    phone = visit(server.link("Ilse"), PHONE)
    typed = phone.locator("form input[type=text]").first
    typed.evaluate("input => input.removeAttribute('maxlength')")
    typed.fill("1" * 2 * limits.LARGEST_MESSAGE)
    typed.press("Enter")
    expect(phone.get_by_role("alert").filter(has_text="The most is 100 kB")).to_be_visible()
    assert len(typed.input_value()) == 2 * limits.LARGEST_MESSAGE
    typed.fill("")
    assert audit(phone) == []
    press(phone, "d20", exact=True)
    expect(phone.get_by_text("The most is 100 kB")).to_be_hidden()
    assert len(game.log(kinds=["roll"])) == 1

    # The next three connections fail as they open.
    phone.add_init_script("""
        const starts = JSON.parse(sessionStorage.starts ?? "[]").concat(Date.now());
        sessionStorage.starts = JSON.stringify(starts);
        if (starts.length <= 3) WebSocket.prototype.send = function () { this.close(); };
    """)
    phone.reload()
    expect(phone.get_by_text("It will try again by itself")).to_be_visible()
    settle(phone)
    starts = phone.evaluate("JSON.parse(sessionStorage.starts)")
    waits = [later - earlier for earlier, later in pairwise(starts)]
    assert [wait >= least for wait, least in zip(waits, (1000, 2000, 4000), strict=True)] == [True] * 3
    assert eventually(lambda: len(server.kernels()) == 1, SOONER_THAN_CULLING)

    wire, query = Wire(server.players), f"seat={game.tokens()['Ilse']}"
    newer = [wire.page(query) for _ in range(limits.PAGES_PER_LINK)]
    expect(phone.get_by_text("can be open in 4 pages at once")).to_be_visible()
    assert 429 in {wire.ask(f"/start?{query}").status for _ in range(limits.LOADS.most)}
    set_clock(2.5)  # The next load is due at 3 s.
    with phone.expect_response(lambda reply: reply.status == 429):
        phone.get_by_role("link", name="Use it here").click()
    expect(phone.get_by_text("Too many reloads")).to_be_visible()
    set_clock(limits.MINUTE)
    settle(phone)
    assert newer[0].closing_code() == DISPLACED
