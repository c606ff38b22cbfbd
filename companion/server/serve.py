"""`companion serve`: one Voila for the GM and one for the players, which stop together."""

import os
import signal
import subprocess
import sys
import time
import webbrowser
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from companion.core.errors import CompanionError, Refusal
from companion.core.files import bundled, data_folder
from companion.saves import Session
from companion.saves.links import DEFAULT_PORT, EVERYWHERE, LOOPBACK, PLAYERS_VARIABLE, announce
from companion.saves.networks import networks
from companion.saves.paths import SAVE_VARIABLE
from companion.server import addresses

_STOP_SECONDS = 20


def serve(
    save: Path | None,
    *,
    lan: bool,
    port: int | None,
    browser: bool,
    say: Callable[[str], None],
    public_url: str | None = None,
) -> None:
    public = "" if public_url is None else addresses.public_address(public_url)
    if public and lan:
        raise Refusal(
            "Choose --lan or --public-url. The public address serves phones at home too, "
            "and --lan would let their links travel unencrypted."
        )
    if save:
        Session(save).close()
    found = networks() if lan else []
    if lan and not found:
        raise Refusal("--lan needs a network, and this computer is on none.")
    player_host = EVERYWHERE if lan else LOOPBACK
    # A proxy forwards to one port, so another must not be taken in silence.
    port = addresses.choose_port(DEFAULT_PORT if public and port is None else port, player_host)
    key, players = addresses.gm_key(), public or f"http://{player_host}:{port + 1}"
    announce(port, players, save)
    shared = {name: value for name, value in os.environ.items() if name != addresses.KEY_VARIABLE} | {
        "COMPANION_HOME": str(data_folder()),
        SAVE_VARIABLE: str(save.resolve()) if save else "",
        PLAYERS_VARIABLE: players,
    }
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.default_int_handler)
    try:
        with ExitStack() as stack:
            servers = [
                start_voila(
                    stack, "gm", LOOPBACK, port, shared | {addresses.KEY_VARIABLE: key}, public_url=public
                ),
                start_voila(stack, "player", player_host, port + 1, shared, public_url=public),
            ]
            if not all(server.stdout and server.stdout.readline() for server in servers):
                raise CompanionError(f"The servers could not start on ports {port} and {port + 1}.")
            link = f"http://{LOOPBACK}:{port}/?key={key}"
            if _prints_to_journal():
                say(f"GM console: {link.removesuffix(key)} and the key in {data_folder() / 'gm-key'}")
            else:
                say(f"GM console: {link}")
            where = (
                f"on your network, at {found[0]}" if lan else "on this computer only (add --lan for phones)"
            )
            if public:
                where = f"at {public}/ once your proxy forwards that to {LOOPBACK}:{port + 1}"
            say(f"Players' pages are served {where}. Their links are under Seats.")
            if found[1:]:
                say("If phones cannot reach that address, choose another there.")
            say("Press Ctrl-C to stop. Every step is already saved.")
            if browser:
                webbrowser.open(link)
            while all(server.poll() is None for server in servers):
                time.sleep(0.3)
            raise CompanionError("A server stopped unexpectedly. Start Companion again; nothing is lost.")
    except KeyboardInterrupt:
        say("Stopped.")


def _prints_to_journal() -> bool:
    """Under systemd, what is printed is kept in a log, which is no place for the GM's key."""
    if not (journal := os.environ.get("JOURNAL_STREAM")):
        return False
    output = os.fstat(sys.stdout.fileno())
    return journal == f"{output.st_dev}:{output.st_ino}"


def start_voila(
    stack: ExitStack,
    role: str,
    host: str,
    port: int,
    environment: dict[str, str],
    notebook: Path | None = None,
    public_url: str = "",
) -> "subprocess.Popen[bytes]":
    """A server that prints a line when ready, and stops when its input closes, even if we are killed."""
    notebook = notebook or bundled("dashboards") / f"{role}.ipynb"
    server = subprocess.Popen(
        [sys.executable, "-P", "-m", "companion.server", role, str(notebook), host, str(port), public_url],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=environment,
        # Ctrl-C must reach us alone, so that we can stop the servers in order. Each system has its way.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )
    stack.callback(_stop, server)
    return server


def _stop(server: "subprocess.Popen[bytes]") -> None:
    if server.stdin:
        server.stdin.close()
    try:
        server.wait(_STOP_SECONDS)
    except (subprocess.TimeoutExpired, KeyboardInterrupt):
        server.kill()
        server.wait()
