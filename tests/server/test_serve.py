"""`companion serve` over plain HTTP, as a browser or a script would meet it."""

import json
import signal
import socket
import sys
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import psutil
import pytest

from companion.saves import Session, library
from companion.saves.folder import remember
from companion.server import addresses
from companion.server.limits import PAGES_PER_LINK
from tests.server.wire import SOONER_THAN_CULLING, Wire
from tests.support.browser import eventually, free_port, running
from tests.support.cli import companion

_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def get(url):
    try:
        with _DIRECT.open(url, timeout=120) as reply:
            return reply.status, reply.read().decode(errors="replace"), reply.headers
    except urllib.error.HTTPError as error:
        return error.code, error.read().decode(errors="replace"), error.headers


@pytest.fixture
def game():
    with Session.create(library.new_path("Friday"), "gossip", seed=1) as session:
        yield session


def test_only_a_live_token_opens_a_page_or_starts_a_kernel_and_it_runs_no_code(serve, game, tmp_path):
    server, player = serve(game.path), game.position().players[0]
    gm, key = server.gm_link.split("/?key=")
    revoked = server.link(player)
    game.reissue(player)
    token = game.tokens()[player]
    refused = [
        revoked,
        *(
            f"{server.players}/{query}"
            for query in ("", "?seat=", "?seat=gm", "?seat=%C3%A9", f"?seat={token[:-1]}")
        ),
        *(f"{server.players}/?{name}={key}" for name in ("key", "seat")),
        *(f"{gm}/{query}" for query in ("", "?key=", f"?key={token}", f"?seat={token}")),
    ]
    assert {url: get(url)[0] for url in refused} == dict.fromkeys(refused, 403)
    assert server.kernels() == []

    paths = ["gm.ipynb", "voila/render/gm.ipynb", "voila/files/gm.ipynb", "voila/tree", "voila/api/contents"]
    paths += ["api/kernels", "api/contents", "login", f"voila/files/{game.path}"]
    assert {get(f"{server.players}/{path}?seat={token}")[0] for path in paths} == {403}
    assert server.kernels() == []

    status, page, headers = get(f"{server.link(player)}&template=classic&theme=dark")
    assert status == 200
    assert "jupyter-config-data" in page
    assert "served_board" not in page
    assert "default-src 'self'" in headers["Content-Security-Policy"]
    assert headers["Referrer-Policy"] == "no-referrer"
    assert server.kernels() == [], "a chat program's preview of the link starts nothing"

    wire, console = Wire(server.players), Wire(gm)
    unwelcome = [wire.start(query) for query in ("", revoked.partition("?")[2], f"seat={key}", f"key={key}")]
    unwelcome += [console.start(query) for query in ("", "key=", f"key={token}", f"seat={token}")]
    unwelcome.append(wire.ask(f"/start?seat={token}"))
    assert {reply.status for reply in unwelcome} == {403}
    assert get(server.gm_link)[0] == 200
    assert server.kernels() == []

    own = wire.page(f"seat={token}&template=classic&theme=dark")
    (kernel,) = server.kernels()
    assert key not in str(kernel.environ())

    # The kernel answers in order, so once the ping is answered the code would have run.
    own.send("execute_request", {"code": f"open({str(tmp_path / 'ran')!r}, 'w').close()", "silent": False})
    assert own.say({"type": "ping"}) is None
    assert not (tmp_path / "ran").exists()


def test_one_link_holds_only_a_few_kernels_and_ctrl_c_leaves_no_process(serve, game):
    server = serve(game.path)
    listening = set()
    for process in server.descendants():
        with suppress(psutil.NoSuchProcess):  # Some libraries run a short program as they are imported.
            listening |= {each.laddr.ip for each in process.net_connections() if each.status == "LISTEN"}
    assert listening == {"127.0.0.1"}
    wire, query = Wire(server.players), f"seat={game.tokens()[game.position().players[0]]}"
    with ThreadPoolExecutor(PAGES_PER_LINK) as pool:
        assert {reply.status for reply in pool.map(wire.start, [query] * PAGES_PER_LINK)} == {200}
        assert {reply.status for reply in pool.map(wire.start, [query] * 2)} == {200}
    assert eventually(lambda: len(server.kernels()) == PAGES_PER_LINK, SOONER_THAN_CULLING)
    family = server.descendants()
    server.stop()
    assert server.process.returncode == 0
    assert eventually(lambda: not running(family))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such limit")
@pytest.mark.slow
def test_the_open_file_limit_of_macos_does_not_cap_the_table(serve, game):
    limited = ["sh", "-c", 'ulimit -Sn 256 && exec "$@"', "sh", sys.executable, "-m", "companion"]
    server = serve(game.path, command=limited)
    with ExitStack() as stack:
        # With a page's own, these hold more files than the limit, for the price of one kernel.
        for _ in range(240):
            stack.enter_context(socket.create_connection(("127.0.0.1", server.port + 1)))
        reply = Wire(server.players).start(f"seat={game.tokens()[game.position().players[0]]}")
    assert reply.status == 200
    assert json.loads(reply.text)["widget"]


def test_the_servers_do_not_outlive_a_killed_parent(serve):
    server = serve()
    gm, query = server.gm_link.split("/?")
    assert Wire(gm).start(query).status == 200
    family = server.descendants()
    server.process.send_signal(signal.SIGKILL)
    assert eventually(lambda: not running(family))


@pytest.mark.parametrize("offset", [0, 1])
def test_a_busy_port_is_refused_if_it_was_asked_for_and_avoided_if_not(offset):
    port = free_port()
    remember("port", str(port))
    assert addresses.choose_port(None, addresses.LOOPBACK) == port
    with socket.create_server(("127.0.0.1", port + offset)):
        run = companion("serve", "--port", port, "--no-browser")
        assert addresses.choose_port(None, addresses.LOOPBACK) != port
    assert run.code == 2
    assert f"Port {port + offset} is in use" in run.err


def test_a_missing_save_or_an_unwritable_data_folder_is_refused(tmp_path, monkeypatch):
    assert "no save at" in companion("serve", tmp_path / "nothing", "--no-browser").err
    (tmp_path / "file").touch()
    monkeypatch.setenv("COMPANION_HOME", str(tmp_path / "file" / "home"))
    assert "cannot be written" in companion("--port", free_port(), "--no-browser").err
