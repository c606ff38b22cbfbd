"""What goes wrong at a real table, in a real browser."""

from contextlib import suppress

import psutil
import pytest
from playwright.sync_api import expect

from companion.core.sheets import MAX_FILE_BYTES
from companion.saves import Session, library
from tests.server.wire import SOONER_THAN_CULLING
from tests.support.browser import (
    LAN_HOST,
    PHONE,
    audit,
    eventually,
    press,
    running,
    settle,
)
from tests.support.wifi import Wifi

pytestmark = pytest.mark.browser
RECOVERY_MS = 90_000


@pytest.fixture
def game():
    with Session.create(library.new_path("Friday"), "gossip", seed=1) as session:
        yield session


def first_player(session):
    return session.position().players[0]


def test_a_newcomer_goes_from_the_home_screen_to_a_players_page(serve, visit, tmp_path):
    server = serve()
    gm = visit(server.gm_link)
    assert audit(gm) == []
    press(gm, "New game: Court Gossip")
    (tmp_path / "huge.csv").write_bytes(b"x" * (MAX_FILE_BYTES + 1))
    gm.locator("[type=file]").set_input_files(tmp_path / "huge.csv")
    expect(gm.get_by_role("alert").last).to_contain_text("limit of 2 MB")
    (tmp_path / "ours.csv").write_text(
        "player;combat;diplomacy;intrigue;location;asset;homeworld;legions\n"
        "<i>Zoë</i> 🎲;2;2;2;Ashen;Keep;yes;1\nYan;2;4;2;Corva;Hall;yes;0\n",
        encoding="utf-8-sig",
    )
    gm.locator("[type=file]").set_input_files(tmp_path / "ours.csv")
    expect(gm.get_by_label("Player, row 2")).to_have_value("Yan")
    assert audit(gm) == []
    gm.get_by_label("Player, row 2").fill("Yann")
    press(gm, "Start the game")
    for tab in ("Roll tables", "Tools", "Seats"):
        press(gm, tab)
        assert audit(gm) == [], tab
    assert gm.locator(".card h2").all_inner_texts()[2:4] == ["<i>Zoë</i> 🎲", "Yann"]

    link = gm.get_by_role("link", name="Open").nth(1).get_attribute("href")
    phone = visit(link.replace("127.0.0.1", LAN_HOST), PHONE, "dark")
    assert not phone.evaluate("isSecureContext")
    expect(phone.locator("h1")).to_have_text("<i>Zoë</i> 🎲")
    for tab in ("Dice", "Log"):
        press(phone, tab, exact=True)
        assert audit(phone) == [], tab
    with phone.expect_download() as download:
        press(phone, "Markdown")
    assert "Ashen" in download.value.path().read_text(encoding="utf-8")
    assert "Corva" not in "".join(phone.received)

    asked = phone.evaluate(
        "performance.getEntriesByType('resource').filter(r => r.responseStatus).map(r => r.name)"
    )
    assert all(url.startswith(f"http://{LAN_HOST}:{server.port + 1}/") for url in asked)

    press(gm, "New link", 1)
    press(gm, "Issue it")
    expect(phone.locator(".cmp")).to_contain_text("no longer opens a seat")


def test_a_double_click_applies_once_and_the_keyboard_is_enough(serve, visit, game):
    gm = visit(serve(game.path).gm_link)
    gm.get_by_role("button", name="Roll by roll").press("Enter")
    settle(gm)
    press(gm, "At the table")
    gm.get_by_role("button", name="d20", exact=True).dblclick(delay=200)
    settle(gm)
    assert len(game.log(kinds=["roll"])) == 1

    gm.get_by_role("button", name="↶ Undo").press("Enter")
    expect(gm.get_by_role("dialog")).to_be_focused()
    gm.keyboard.press("Escape")
    expect(gm.get_by_role("button", name="↶ Undo")).to_be_focused()
    gm.keyboard.press("Control+z")
    expect(gm.get_by_role("dialog")).to_be_focused()
    for key in ("Tab", "Tab", "Enter"):
        gm.keyboard.press(key)
    expect(gm.get_by_role("status")).to_contain_text("Undone")
    assert game.log(kinds=["roll"]) == []


@pytest.mark.slow
def test_pages_recover_by_themselves_when_the_server_or_their_kernel_is_killed(serve, visit, game):
    server = serve(game.path)
    gm, phone = visit(server.gm_link), visit(server.link(first_player(game)), PHONE)
    press(gm, "Tools")
    gm.get_by_label("Only you will see it").fill("half a thought")
    family = server.descendants()
    for process in (server.process, *family):
        with suppress(psutil.NoSuchProcess):  # Some stop by themselves once their parent has.
            process.kill()
    assert eventually(lambda: not running(family))
    expect(phone.locator(".reconnecting")).to_be_visible()

    game.do("end-round")
    server = serve(game.path, server.port)
    for page in (gm, phone):
        expect(page.locator(".masthead")).to_contain_text("Round 2", timeout=RECOVERY_MS)
    expect(gm.get_by_label("Only you will see it")).to_have_value("half a thought")
    press(gm, "Add note")
    assert game.log()[-1].text == "Note: half a thought"
    expect(gm.get_by_label("Only you will see it")).to_have_value("")

    for _ in range(3):
        phone.reload()
        settle(phone)
    gm.goto("about:blank")
    assert eventually(lambda: len(server.kernels()) == 1, SOONER_THAN_CULLING), "kernels are left behind"
    server.kernels()[0].kill()
    game.do("end-round")
    expect(phone.locator(".masthead")).to_contain_text("Round 3", timeout=RECOVERY_MS)


@pytest.mark.slow
def test_a_phone_that_slept_says_so_catches_up_and_keeps_its_half_written_order(serve, visit):
    with Session.create(library.new_path("Intrigue"), "brokers", seed=1) as game:
        server = serve(game.path)
        player, order = next(
            (name, option)
            for name in game.position().players
            for option in game.options(name)
            if option.words[0] == "assassinate"
        )
        target = order.fields[0]
        with Wifi(server.port + 1) as wifi:
            phone = visit(f"http://127.0.0.1:{wifi.port}/?seat={game.tokens()[player]}", PHONE)
            press(phone, "Orders")
            press(phone, order.label)
            phone.locator(f"[name={target.name}]").select_option(list(target.choices)[-1])
            wifi.cut()
            expect(phone.locator(".reconnecting")).to_be_visible()
            game.do("lockdown")
            wifi.up = True
            expect(phone.locator(".masthead")).to_contain_text("Week 2", timeout=RECOVERY_MS)
            expect(phone.locator(".reconnecting")).to_be_hidden()
            expect(phone.locator(f"[name={target.name}]")).to_have_value(list(target.choices)[-1])
            settle(phone)
