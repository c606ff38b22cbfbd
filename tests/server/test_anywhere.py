"""The manual's recipe, run as it is written: its unit's command behind its Caddyfile, in real Caddy."""

import configparser
import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from companion.saves import Session, library
from companion.saves.folder import recall
from companion.server.addresses import public_address
from tests.games.brokers.table import roster
from tests.server.wire import SOONER_THAN_CULLING, Wire
from tests.support.browser import LAN_HOST, PHONE, eventually, free_port, kernels_under, listening, press
from tests.support.cli import companion

MANUAL = (Path(__file__).parents[2] / "docs" / "anywhere.md").read_text(encoding="utf-8")
CADDYFILE, UNIT = (re.search(f"```{kind}\n(.*?)```", MANUAL, re.DOTALL)[1] for kind in ("caddyfile", "ini"))
#: Keeps Caddy on loopback, away from public authorities and out of the system's store of trust.
ON_THIS_COMPUTER = """{
	admin off
	local_certs
	skip_install_trust
	default_bind 127.0.0.1
	auto_https disable_redirects
	servers {
		protocols h1 h2
	}
"""
RECOVERY_MS = 120_000


def need(program):
    if not shutil.which(program):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")


@contextmanager
def started(words, log, environment):
    """A service, whose output goes to a file that it is told is the journal, as systemd tells it."""
    with log.open("a") as journal:
        stream = os.fstat(journal.fileno())
        environment = os.environ | environment | {"JOURNAL_STREAM": f"{stream.st_dev}:{stream.st_ino}"}
        with subprocess.Popen(words, stdout=journal, stderr=journal, env=environment) as process:
            try:
                yield process
            finally:
                process.terminate()
                process.wait(60)


@contextmanager
def caddy(folder, port, upstream):
    """Gives the way to the public address."""
    folder.mkdir()
    text = CADDYFILE.replace("games.example.org", f"{LAN_HOST}:{port}").replace(":8867", f":{upstream}")
    (folder / "Caddyfile").write_text(ON_THIS_COMPUTER + text.removeprefix("{\n"))
    own = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(folder))
    with started(["caddy", "run", "--config", folder / "Caddyfile"], folder / "journal.log", own):
        ready = eventually(lambda: "certificate obtained" in (folder / "journal.log").read_text())
        assert ready, (folder / "journal.log").read_text()
        wire = Wire(f"https://{LAN_HOST}:{port}/court", folder / "caddy/pki/authorities/local/root.crt")
        assert eventually(lambda: _answers(wire))
        yield wire


def _answers(wire):
    try:
        wire.connect().close()
    except OSError:
        return False
    return True


@pytest.fixture
def site(tmp_path, data_folder):
    """The recipe on free ports. Afterwards no log may hold a token, the key or a traceback."""
    need("caddy")
    port, outside = free_port(), free_port()
    unit = configparser.ConfigParser()
    unit.read_string(UNIT.replace("games.example.org", f"{LAN_HOST}:{outside}").replace("8866", str(port)))
    words = [sys.executable, "-m", "companion", *shlex.split(unit["Service"]["ExecStart"])[1:]]
    journal, service = tmp_path / "journal.log", ExitStack()
    players = roster(scum=["O5"])

    def start():
        journal.touch()
        starts = journal.read_text().count("Ctrl-C")
        site.process = service.enter_context(started(words, journal, {}))
        assert eventually(lambda: journal.read_text().count("Ctrl-C") > starts), journal.read_text()

    with (
        Session.create(library.new_path("Intrigue"), "brokers", seed=1, players=players) as game,
        caddy(tmp_path / "caddy", outside, port + 1) as wire,
        service,
    ):
        site = SimpleNamespace(game=game, wire=wire, port=port, start=start, stop=service.close)
        site.tokens, site.kernels = game.tokens(), lambda: kernels_under(site.process.pid)
        start()
        site.key = recall("gm-key")
        yield site
    logs = {log: log.read_text() for log in {*tmp_path.rglob("*.log"), *data_folder.glob("*.log")}}
    assert "gm-key" in logs[journal]
    for text in logs.values():
        assert not [secret for secret in (site.key, *site.tokens.values(), "Traceback") if secret in text], (
            text
        )


@pytest.mark.slow
@pytest.mark.browser
def test_a_week_of_power_brokers_is_played_through_caddy(site, visit, tmp_path):
    site.game.do("say scum the nightingale sings", seat="O5")
    console = visit(f"http://127.0.0.1:{site.port}/?key={site.key}")
    press(console, "Seats")
    public = f"{site.wire.origin}/court/"
    links = {seat: f"{public}?seat={site.tokens[seat]}" for seat in ("B2", "O5")}
    for link in links.values():
        expect(console.locator(f"[data-copy='{link}']")).to_have_count(1)
    console.keyboard.press("Escape")
    console.goto(console.url)
    press(console, "Resume")

    phone, spy = visit(links["B2"], PHONE), visit(links["O5"], PHONE)
    assert phone.evaluate("isSecureContext")
    sockets = []
    phone.on("websocket", lambda socket: sockets.append(socket.url))
    press(phone, "Plan an assassination")
    phone.get_by_label("Target").select_option("O5")
    phone.get_by_label("Where they will be").select_option("capital")
    press(phone, "Send order")
    press(phone, "Send", exact=True)
    expect(console.get_by_text("assassinate O5 in the capital").first).to_be_visible()
    press(spy, "Threads")
    expect(spy.get_by_text("the nightingale sings").first).to_be_visible()

    # The machine is upgraded in the middle of the week, and the proxy answers for it meanwhile.
    press(phone, "Threads")
    phone.get_by_label("Write in").fill("half a thought")
    site.stop()
    expect(phone.locator(".reconnecting")).to_be_visible()
    assert site.wire.ask(f"/?seat={site.tokens['B2']}").status == 502
    phone.wait_for_event("response", lambda reply: reply.status == 502 and "/api/kernels/" in reply.url)
    expect(phone.locator(".reconnecting")).to_be_visible()
    with phone.expect_navigation(timeout=RECOVERY_MS), console.expect_navigation(timeout=RECOVERY_MS):
        site.start()
    expect(phone.get_by_label("Write in")).to_have_value("half a thought")
    press(phone, "Send", exact=True)
    expect(phone.locator(".pb-messages")).to_contain_text("half a thought")

    press(console, "Lockdown", exact=True)
    press(console, "Run the lockdown")
    press(console, "End week 1")
    for page in (phone, spy):
        expect(page.locator(".masthead")).to_contain_text("Week 2", timeout=RECOVERY_MS)
    assert "nightingale" not in "".join(phone.received)
    assert sockets
    assert all(re.fullmatch(rf"wss{public[5:]}api/kernels/[\w-]+/channels", url) for url in sockets)
    assert '"status":502' in (tmp_path / "caddy" / "journal.log").read_text()

    assert eventually(lambda: len(site.kernels()) == 3, 90)
    spy.goto("about:blank")
    assert eventually(lambda: len(site.kernels()) == 2, SOONER_THAN_CULLING)


@pytest.mark.slow
def test_what_secrecy_promises_holds_through_caddy(site, tmp_path):
    wire, tokens = site.wire, site.tokens
    revoked = tokens["N1"]
    site.game.reissue("N1")

    def answer(path, method="GET", headers=None):
        reply = wire.ask(path, method, headers)
        return (
            reply.status,
            reply.text,
            tuple(sorted(item for item in reply.headers.items() if item[0] != "Date")),
        )

    # Without a link there is one answer, it is the same when there is no game, and no kernel starts.
    refusal = answer("/")
    assert refusal[0] == 403
    assert not re.search("Intrigue|Brokers|[Vv]oil|Jupyter|Tornado", str(refusal))
    nobody = "00000000-0000-4000-8000-000000000000"
    paths = ["", "/?seat=", "/?seat=gm", "/?seat=%ff", f"/?seat={revoked}", f"/?seat={tokens['B2'][:-1]}"]
    paths += [f"/?key={site.key}", f"/?seat={site.key}", f"/gm.ipynb?key={site.key}"]
    routes = ["api", "api/kernels", f"api/kernels/{nobody}", f"api/kernels/{nobody}/channels", "api/contents"]
    routes += [
        "login",
        "start",
        "voila/tree",
        "voila/static/voila.js",
        "voila/render/gm.ipynb",
        "voila/files/gm.ipynb",
    ]
    paths += [f"/{route}{query}" for route in routes for query in ("", f"?seat={tokens['B2']}")]
    assert {path: answer(path) for path in paths} == dict.fromkeys(paths, refusal)
    for method in ("POST", "PUT", "DELETE", "OPTIONS"):
        for path in ("/", "/api/kernels", f"/voila/api/shutdown/{nobody}", f"/?seat={tokens['B2']}"):
            assert answer(path, method) == refusal, (method, path)
    saves = site.game.path.parent
    aside = saves.rename(saves.with_name("aside"))
    assert answer(f"/?seat={'0' * 32}") == refusal
    assert answer(f"/?seat={tokens['B2']}")[0] == 503  # The link is good, and its save can be brought back.
    aside.rename(saves)
    assert site.kernels() == []

    # A seat reaches its own kernel alone, even if it has learnt the id of another.
    mine, theirs = wire.page(f"seat={tokens['B2']}"), wire.page(f"seat={tokens['O5']}")
    assert "B2" in mine.html
    assert {"Secure", "HttpOnly"} <= set(mine.reply.headers["Set-Cookie"].split("; "))
    own = {"Cookie": mine.cookie}
    assert wire.ask(f"/api/kernels/{mine.kernel}", headers=own).status == 200
    for query in ("", f"?seat={tokens['B2']}"):
        assert wire.channel_status(theirs.kernel, mine.cookie, query) == 403
        assert answer(f"/api/kernels/{theirs.kernel}{query}", headers=own) == refusal
        assert answer(f"/api/kernels/{theirs.kernel}{query}", "DELETE", own) == refusal
        assert answer(f"/voila/api/shutdown/{theirs.kernel}{query}", "POST", own) == refusal
    assert wire.channel_status(mine.kernel) == 403
    assert wire.channel_status(mine.kernel, mine.cookie, origin="https://elsewhere.test") == 403
    assert theirs.say({"type": "ping"}) is None

    # It runs no code there. The kernel answers in order, so by the last answer the rest would have run.
    code = f"open({str(tmp_path / 'ran')!r}, 'w').close()"
    for channel in ("shell", "control"):
        mine.send("execute_request", {"code": code, "silent": False}, channel)
        mine.send("shutdown_request", {"restart": False}, channel)
    mine.send(
        "comm_msg", {"comm_id": mine.widget, "data": {"method": "update", "state": {"name": "changed"}}}
    )
    mine.send("comm_msg", {"comm_id": mine.widget, "data": {"method": "request_state"}})
    state = mine.wait(lambda heard: heard["content"].get("data", {}).get("state"))
    assert state["name"] != "changed"
    assert mine.say({"type": "ping"}) is None
    assert not (tmp_path / "ran").exists()

    # A tunnel may rewrite the Host, so the public origin is accepted by name.
    direct = Wire(f"http://127.0.0.1:{site.port + 1}/court")
    assert direct.channel_status(mine.kernel, mine.cookie, origin=wire.origin) == 101

    # Even a proxy that is pointed at the GM's port by mistake does not open the console.
    console = Wire(f"http://127.0.0.1:{site.port}")
    assert console.ask(f"/?key={site.key}").status == 200
    with caddy(tmp_path / "mistaken", free_port(), site.port) as mistaken:
        assert mistaken.ask(f"/?key={site.key}").status == 403
        assert mistaken.start(f"key={site.key}").status == 403
    for headers in ({"Host": LAN_HOST}, {"X-Forwarded-For": "127.0.0.1"}):
        assert console.ask(f"/?key={site.key}", headers=headers).status == 403


@pytest.mark.slow
def test_systemd_accepts_the_unit(tmp_path):
    need("systemd-analyze")
    unit = tmp_path / "companion.service"
    unit.write_text(UNIT.replace("/opt/companion/bin/companion", sys.executable))
    run = subprocess.run(["systemd-analyze", "verify", unit], capture_output=True, text=True, timeout=60)
    assert (run.returncode, run.stdout + run.stderr) == (0, "")


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ("https://games.example.org", "https://games.example.org"),
        (" HTTPS://Games.Example.org:443/My-Court/1/ ", "https://games.example.org/My-Court/1"),
        ("https://bücher.example:8443/", "https://xn--bcher-kva.example:8443"),
        ("https://[::1]:8443", "https://[::1]:8443"),
    ],
)
def test_a_public_address_is_written_as_a_browser_sends_it(given, meant):
    assert public_address(given) == meant


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        (["games.example.org"], "must begin with https://"),
        (["http://games.example.org"], "must begin with https://"),
        ([""], "must begin with https://"),
        (["https://"], "a host and a path"),
        (["https://games.example.org:port"], "needs a web address"),
        (["https://games.example.org/?seat=1"], "a host and a path"),
        (["https://me:pw@games.example.org"], "a host and a path"),
        (["https://games.example.org/my court"], "only the letters"),
        (["https://games.example.org/../court"], "only the letters"),
        (["https://games.example.org", "--lan"], "Choose --lan or --public-url"),
    ],
)
def test_an_address_that_cannot_be_served_is_refused(flags, reason):
    port = free_port()
    run = companion("serve", "--no-browser", "--port", port, "--public-url", *flags)
    assert (run.code, listening(port)) == (2, False)
    assert reason in run.err
