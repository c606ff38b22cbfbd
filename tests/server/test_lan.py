"""`--lan` on a real interface: the GM's computer and a phone, as two network namespaces joined by a cable."""

import os
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from companion.saves import Session, library
from tests.support.browser import Server, chromium_path

LAPTOP, PHONE, PORT = "192.168.77.1", "192.168.77.2", 8866
ON_THE_PHONE = f"""
import socket, sys
from tests.support.browser import PHONE, chromium, open_page, press

with socket.socket() as probe:
    print("console reached:", probe.connect_ex(("{LAPTOP}", {PORT})) == 0)
with chromium() as browser:
    page = open_page(browser, sys.argv[1], PHONE)
    press(page, "d20", exact=True)
    print("without a link:", page.goto(sys.argv[1][:-1]).status)
"""


def ip(*words):
    return subprocess.run(["ip", *words], capture_output=True, text=True, timeout=30, check=True)


@pytest.fixture
def hosts():
    """The words that run a command on the laptop, and those for the phone."""
    if not (shutil.which("ip") and chromium_path()):
        pytest.skip("--lan is not tested: that needs Chromium, and `ip` from Linux's iproute2")
    laptop, phone = names = [f"companion-{host}-{os.getpid()}" for host in ("laptop", "phone")]
    with ExitStack() as stack:
        try:
            for name in names:
                ip("netns", "add", name)
                stack.callback(ip, "netns", "delete", name)
            ip("-n", laptop, "link", "add", "wifi", "type", "veth", "peer", "name", "wifi", "netns", phone)
        except subprocess.CalledProcessError as error:
            pytest.skip(
                f"--lan is not tested: network namespaces may not be made here ({error.stderr.strip()})"
            )
        for name, address in ((laptop, LAPTOP), (phone, PHONE)):
            ip("-n", name, "address", "add", f"{address}/24", "dev", "wifi")
            for interface in ("lo", "wifi"):
                ip("-n", name, "link", "set", interface, "up")
        yield [["ip", "netns", "exec", name] for name in names]


@pytest.mark.slow
@pytest.mark.browser
def test_a_phone_on_the_network_plays_and_cannot_reach_the_console(hosts):
    on_laptop, on_phone = hosts
    command = [*on_laptop, sys.executable, "-m", "companion"]
    with (
        Session.create(library.new_path("Friday"), "freeplay") as game,
        Server(port=PORT, command=command, flags=["--lan"]),
    ):
        seats = subprocess.check_output([*command, "seats", game.path], text=True)
        (link,) = (word for word in seats.split() if game.tokens()["Ilse"] in word)
        assert link.startswith(f"http://{LAPTOP}:{PORT + 1}/?seat=")
        words = [*on_phone, sys.executable, "-c", ON_THE_PHONE, link]
        run = subprocess.run(
            words, capture_output=True, text=True, timeout=180, cwd=Path(__file__).parents[2]
        )
        assert run.stdout.splitlines() == ["console reached: False", "without a link: 403"], run.stderr
        assert game.log("Marlow")[-1].text.startswith("Ilse rolls")
