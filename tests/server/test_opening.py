"""What a browser meets as it opens a link, and where links point."""

import subprocess
import sys

import pytest
from playwright.sync_api import expect

from companion.saves import Session, library, links
from companion.saves.folder import recall
from tests.server.wire import Wire
from tests.support.browser import PHONE, Server, press, settle

ANNOUNCER = """
import sys, pathlib
from companion.saves.links import announce
port, *save = sys.argv[1:]
announce(int(port), f"http://127.0.0.1:{int(port) + 1}", pathlib.Path(*save) if save else None)
print(flush=True), sys.stdin.read()
"""


@pytest.fixture
def game():
    with Session.create(library.new_path("Friday"), "freeplay", seed=1) as session:
        yield session


def test_links_name_a_server_that_is_running_and_else_the_first(game, tmp_path):
    def started(*words):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        process = subprocess.Popen([sys.executable, "-c", ANNOUNCER, *words], **pipes)
        process.stdout.readline()
        return process

    elsewhere = tmp_path / "elsewhere.companion"
    first, second = "http://127.0.0.1:9001/?seat=t", "http://127.0.0.1:9003/?seat=t"
    with started("9000") as older:
        with started("9002", elsewhere):
            assert (links.seat_link("t", game.path), links.seat_link("t", elsewhere)) == (first, second)
        assert links.seat_link("t") == first
        assert (links.is_served(game.path), links.is_served(elsewhere)) == (True, False)
        with started("9002"):
            older.communicate()
            assert links.seat_link("t") == second
    assert (links.seat_link("t"), recall("port"), links.is_served(game.path)) == (first, "9000", False)


@pytest.mark.browser
def test_no_address_of_the_console_holds_the_key(serve, visit, browser):
    server = serve()
    bare, key = server.gm_link.split("?key=")
    gm = visit(server.gm_link)
    assert gm.url == bare
    press(gm, "Odds")
    assert key not in gm.url + gm.content() + str(gm.context.cookies())
    gm.reload()
    settle(gm)
    second = gm.context.new_page()
    second.goto(gm.url)
    settle(second)

    stranger = browser.new_page()
    stranger.goto(gm.url)
    expect(stranger.get_by_text("Use the link that Companion printed")).to_be_visible()
    # A wrong key does not push out the right one.
    assert second.goto(f"{bare}?key=wrong").status == 403
    second.goto(bare)
    settle(second)


@pytest.mark.browser
@pytest.mark.slow
def test_a_link_whose_save_is_away_opens_by_itself_once_it_is_back(serve, browser, game, tmp_path):
    link = serve().link("Ilse", game.path)
    game.close()
    game.path.rename(tmp_path / "away")
    phone = browser.new_page(viewport=PHONE)
    phone.goto(link)
    expect(phone.get_by_text("The game cannot be opened just now")).to_be_visible()
    (tmp_path / "away").rename(game.path)
    expect(phone.locator(".masthead")).to_contain_text("Ilse")


FAILING = """
import sys
if "companion.server" in sys.orig_argv:
    from companion.core.errors import SaveError
    from companion.saves import admitting
    def seat_of(token):
        raise {"refused": SaveError, "bug": KeyError}[token]("/home/gm/Friday")
    admitting.seat_of = seat_of
"""


@pytest.mark.slow
def test_whatever_goes_wrong_at_the_door_gives_a_page_that_tries_again(tmp_path, monkeypatch, data_folder):
    (tmp_path / "sitecustomize.py").write_text(FAILING)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with Server() as server:
        wire = Wire(server.players)
        for token, status in (("refused", 503), ("bug", 500)):
            for reply in (wire.ask(f"/?seat={token}"), wire.start(f"seat={token}")):
                assert reply.status == status
                assert "by itself" in reply.text
                assert "startAgain(1)" in reply.text
                assert "Friday" not in reply.text
    assert "KeyError" in (data_folder / "errors.log").read_text()
