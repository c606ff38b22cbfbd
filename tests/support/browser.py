"""A real server on loopback, and Chromium to visit it."""

import atexit
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import nbformat
import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

from companion.saves import Session

PHONE = {"width": 390, "height": 844}
LAPTOP = {"width": 1440, "height": 900}
PATIENCE_MS = 90_000
_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
#: Browsers trust loopback as they do HTTPS. Under this name for it, a page has only what one on a LAN has.
LAN_HOST = "table.test"
_LAN_NAME = [f"--host-resolver-rules=MAP {LAN_HOST} 127.0.0.1", "--no-proxy-server"]
#: Below those that the system hands to outgoing connections, which could take one before its server starts.
_PORTS = range(21000, 32000, 2)
expect.set_options(timeout=60_000)


def chromium_path():
    names = ("chromium", "chromium-browser", "google-chrome", "chrome")
    return os.environ.get("COMPANION_CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


def free_port():
    """A free port whose successor is free too. No other test of this run or of another is given either."""
    for port in _PORTS:
        with suppress(OSError), ExitStack() as stack:
            # The UDP port of the same number marks the pair as taken, and is in no server's way.
            stack.enter_context(socket.socket(type=socket.SOCK_DGRAM)).bind(("127.0.0.1", port))
            for each in (port, port + 1):
                socket.create_server(("127.0.0.1", each)).close()
            atexit.register(stack.pop_all().close)
            return port
    raise OSError("No pair of ports is free.")


def eventually(holds, seconds=60):
    deadline = time.monotonic() + seconds
    while not (held := holds()) and time.monotonic() < deadline:
        time.sleep(0.1)
    return held


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def running(processes):
    def alive(process):
        try:
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return list(filter(alive, processes))


def is_listening(process):
    return any(each.status == psutil.CONN_LISTEN for each in process.net_connections())


def forkless(folder):
    """Variables under which Linux starts pages as Windows and macOS do: a path too long for socket files."""
    (temporary := folder / ("long" * 8)).mkdir()
    return {"TMPDIR": str(temporary)}


def kernels_under(pid):
    """The kernels of a server: bare Voila's, forked ones, and spares that are in use and so listen."""
    found = []
    for process in running(psutil.Process(pid).children(recursive=True)):
        with suppress(psutil.Error):
            words = process.cmdline()
            forked = "forkserver" in " ".join(words) and words == process.parent().cmdline()
            was_spare = "spawn_main" in " ".join(words) and is_listening(process)
            if forked or was_spare or "ipykernel_launcher" in words:
                found.append(process)
    return found


class Server:
    """`companion serve`, as a user starts it. Also a context manager."""

    def __init__(self, save=None, port=None, command=(sys.executable, "-m", "companion"), cwd=None, flags=()):
        self.save, self.port = save, port or free_port()
        words = [*command, "serve", *([str(save)] if save else []), "--port", str(self.port), "--no-browser"]
        self.process = subprocess.Popen([*words, *flags], stdout=subprocess.PIPE, text=True, cwd=cwd)
        line = self.process.stdout.readline()
        assert "http://" in line, "the server did not start"
        self.gm_link = line.split()[-1]
        self.players = f"http://127.0.0.1:{self.port + 1}"

    def link(self, seat, save=None):
        with Session(save or self.save) as session:
            return f"{self.players}/?seat={session.tokens()[seat]}"

    def descendants(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def kernels(self):
        return kernels_under(self.process.pid)

    def stop(self):
        if self.process.poll() is None:
            # On Windows, Ctrl-C would reach the tests too.
            self.process.send_signal(signal.SIGTERM if os.name == "nt" else signal.SIGINT)
        self.process.communicate(timeout=60)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        instance = playwright.chromium.launch(executable_path=chromium_path(), args=[*_QUIET, *_LAN_NAME])
        yield instance
        instance.close()


def open_page(instance, link, size=LAPTOP, scheme="light"):
    """A page that has finished loading. `page.received` is its document and every frame that it is sent."""
    # The proxy of a test signs its own certificate.
    own = link.startswith(f"https://{LAN_HOST}:")
    context = instance.new_context(
        viewport=size, color_scheme=scheme, has_touch=size is PHONE, ignore_https_errors=own
    )
    page = context.new_page()
    page.set_default_timeout(PATIENCE_MS)
    page.received = []
    page.on("websocket", lambda ws: ws.on("framereceived", lambda data: page.received.append(_text(data))))
    page.received.append(page.goto(link).text())
    settle(page)
    return page


def write_notebook(path, *sources):
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), path)
    return path


@contextmanager
def lab_start(instance, folder, size=LAPTOP, path=""):
    """`companion lab` on a folder, opened where its address leads."""
    port, settings = free_port(), str(folder / ".jupyter")
    own = {"JUPYTER_TOKEN": "t", "JUPYTER_CONFIG_DIR": settings, "JUPYTER_DATA_DIR": settings}
    words = [sys.executable, "-m", "companion", "lab", folder, "--no-browser", "--port", str(port)]
    with subprocess.Popen(words, env=os.environ | own) as lab:
        try:
            assert eventually(lambda: listening(port))
            page = instance.new_page(viewport=size)
            page.set_default_timeout(PATIENCE_MS)
            page.goto(f"http://127.0.0.1:{port}/{path}?token=t")
            page.get_by_text("| Idle").wait_for()
            yield page
        finally:
            lab.terminate()
            lab.communicate(timeout=60)


@contextmanager
def lab_page(instance, folder, source, size=LAPTOP):
    """`companion lab` on a folder, with a notebook open whose one cell has been run."""
    write_notebook(folder / "mine.ipynb", source)
    with lab_start(instance, folder, size, "lab/tree/mine.ipynb") as page:
        run_cell(page)
        yield page


def run_cell(page):
    page.evaluate("document.querySelector('.cmp')?.classList.add('old')")
    page.locator(".jp-Notebook .cm-content").first.click()
    page.keyboard.press("Control+Enter")
    page.wait_for_selector(".cmp:not(.old)")
    settle(page)


def _text(data):
    text = data if isinstance(data, str) else data.decode(errors="replace")
    try:  # Unescape, so that a search for a secret with an accent in it cannot miss.
        return json.dumps(json.loads(text), ensure_ascii=False)
    except ValueError:
        return text


def settle(page):
    """Wait until Python has answered everything that the page has sent."""
    page.wait_for_selector(".cmp[aria-busy=false] .page")


def press(page, label, index=0, *, exact=False):
    """Click the button of this name, in the open dialog if there is one, and wait for the answer."""
    within = page.locator(".dialog") if page.locator(".dialog").count() else page
    within.get_by_role("button", name=label, exact=exact).nth(index).click()
    settle(page)


def audit(page):
    """What is wrong with the page: sideways scroll, small targets, weak contrast, missing names."""
    return page.evaluate(Path(__file__).with_name("audit.js").read_text(encoding="utf-8"))


def lacking(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture
def browser():
    if not chromium_path():
        lacking("Chromium was not found on PATH or in COMPANION_CHROMIUM, so browser tests cannot run")
    with chromium() as instance:
        yield instance


@pytest.fixture
def serve(data_folder):
    """`serve(save)` starts a server. Afterwards no page may have logged an error."""
    with ExitStack() as stack:
        yield lambda *args, **kwargs: stack.enter_context(Server(*args, **kwargs))
    log = data_folder / "errors.log"
    assert not log.exists() or "Traceback" not in log.read_text(), log.read_text()


@pytest.fixture
def visit(browser):
    """`visit(link, PHONE, "dark")` opens a page."""
    return lambda *args, **kwargs: open_page(browser, *args, **kwargs)
