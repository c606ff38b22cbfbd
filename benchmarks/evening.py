"""A player's kernel in an evening that is under way, beside that of a bare Voila page.

The player has saved rolls with odds on them, changes trackers, rolls, and opens a picture near the limit
and a recap. Needs the test extra and Chromium. Run: python benchmarks/evening.py
"""

import io
import os
import random
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from PIL import Image

sys.path.insert(0, str(Path(__file__).parent.parent))

from benchmarks.full_table import BARE, bare_voila, blank_page
from companion.evening.handouts import picture_word
from companion.games.freeplay import example
from companion.saves import Session, library
from companion.widgets.kit.surface import POLL_SECONDS
from tests.support.browser import PHONE, Server, chromium, kernels_under, open_page, press, write_notebook

TARGET = 1.5


def megabytes(server_pid):
    return max(kernel.memory_info().rss for kernel in kernels_under(server_pid)) / 1e6


def main() -> int:
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        os.environ["COMPANION_HOME"] = str(home)
        example.create(path := library.new_path("Evening"))
        game, browser = stack.enter_context(Session(path)), stack.enter_context(chromium())
        notebook = write_notebook(home / "bare.ipynb", BARE.format(path=str(path), seconds=POLL_SECONDS))
        with bare_voila(notebook) as (pid, link):
            (page := blank_page(browser)).goto(link)
            page.wait_for_selector(".bare")
            bare = megabytes(pid)
            page.close()
        server = stack.enter_context(Server(path))
        page = open_page(browser, server.link("Odile"), PHONE)
        page.get_by_text("mean 13.5").wait_for()
        sizes = {"with the odds of saved rolls": megabytes(server.process.pid)}
        for label in ("Mark as read", "Roll it", *["Raise Might", "Attack", "Damage"] * 5):
            press(page, label)
        page.get_by_text("mean 14.5").wait_for()
        sizes["after tapping and rolling"] = megabytes(server.process.pid)
        Image.frombytes("L", (1400, 1400), random.Random(1).randbytes(1400**2)).save(
            file := io.BytesIO(), "PNG"
        )
        game.do(["tell", "Odile", picture_word(file.getvalue())])
        game.do("session end")
        press(page, "Handouts", exact=True)
        page.wait_for_function("document.querySelector('.eve-handout img')?.naturalWidth")
        sizes["after a 2 MB picture"] = megabytes(server.process.pid)
        press(page, "Download")
        sizes["after a recap that holds it"] = megabytes(server.process.pid)
        press(page, "Game", exact=True)
        page.get_by_label("Dice", exact=True).fill("4d6kh3")
        press(page, "Odds", exact=True)
        sizes["after the tray's own chart of odds"] = megabytes(server.process.pid)
    print(f"bare: {bare:.0f} MB")
    for name, size in sizes.items():
        print(f"{name}: {size:.0f} MB, ratio {size / bare:.2f} (target at most {TARGET})")
    return max(sizes.values()) / bare > TARGET


if __name__ == "__main__":
    sys.exit(main())
