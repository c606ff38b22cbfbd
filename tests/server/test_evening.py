"""One evening of Dice & Tables, from the example on the home screen to the recaps."""

import io
import re
from datetime import UTC, datetime

from PIL import Image
from playwright.sync_api import expect

from companion.saves import Session, library
from tests.support.browser import PHONE, audit, press, settle

SMALL_LAPTOP = {"width": 1280, "height": 800}
TELEVISION = {"width": 1920, "height": 1080}


def assert_in_sight(page, *titles):
    """These cards are whole on the screen, and neither they nor the page scroll."""
    assert page.evaluate("document.documentElement.scrollHeight") <= page.viewport_size["height"]
    for title in titles:
        card = page.locator(f'.card[data-key="{title}"]')
        expect(card).to_be_in_viewport(ratio=1)
        assert not card.evaluate(
            """card => [card, ...card.querySelectorAll("*")].some(
                (box) => getComputedStyle(box).overflowY === "auto"
                    && box.scrollHeight > box.clientHeight + 1)"""
        ), title
    assert audit(page) == []


def test_an_evening_with_a_restart_in_the_middle(serve, visit):
    server = serve()
    gm = visit(server.gm_link, SMALL_LAPTOP)
    press(gm, "Try the example: Dice & Tables")
    (save,) = library.paths()
    assert_in_sight(gm, "Turn order", "Party", "Trackers", "Dice tray")
    odile, shared = visit(server.link("Odile", save), PHONE), visit(server.link("public", save), TELEVISION)
    assert_in_sight(shared, "Turn order", "Trackers", "From the GM", "Latest rolls")

    expect(odile.get_by_text("It is your turn")).to_be_in_viewport()
    expect(odile.get_by_role("button", name="Roll it 60.0% yes")).to_be_in_viewport()
    assert audit(odile) == []
    press(odile, "Mark as read")
    press(odile, "Own dice")
    assert audit(odile) == []
    press(odile, "Close")
    press(odile, "Roll it")
    expect(gm.locator(".eve-answers")).to_contain_text(re.compile("Odile (yes|no)"))
    odile.get_by_role("button", name="Raise Might").click(click_count=2)
    attack = odile.get_by_role("button", name="Attack mean 11.5, 2 to 21")
    expect(attack).to_be_in_viewport(ratio=1)
    attack.tap()
    expect(shared.locator(".dice-result").first).to_contain_text("Odile · Attack")

    press(gm, "Tell", exact=True)
    gm.get_by_label("Odile", exact=True).check()
    gm.get_by_label("What they learn").fill("A map, in your grandmother’s hand.")
    Image.new("RGB", (320, 200), "tan").save(content := io.BytesIO(), "PNG")
    gm.locator("[data-upload]").set_input_files(
        {"name": "map.png", "mimeType": "image/png", "buffer": content.getvalue()}
    )
    expect(gm.get_by_text("map.png")).to_be_visible()
    press(gm, "Send")
    press(odile, "Open handouts")
    expect(odile.locator(".eve-handout img")).to_have_js_property("naturalWidth", 320)
    press(gm, "Next turn")
    expect(gm.locator(".eve-order [aria-current]")).to_contain_text("The ferryman")
    press(gm, "Next turn")
    expect(odile.get_by_text("It is your turn")).to_be_hidden()
    expect(odile.locator(".eve-handout img")).to_have_js_property("naturalWidth", 320)
    assert sum("data:image/png;base64" in text for text in odile.received[1:]) == 1

    for page in (gm, odile, shared):
        page.evaluate("document.querySelector('.cmp').classList.add('old')")
    server.stop()
    serve(port=server.port)
    for page in (gm, odile, shared):
        page.wait_for_selector(".cmp:not(.old)")  # Each page finds its way back by itself.
        settle(page)
    expect(odile.locator(".eve-handout img")).to_have_js_property("naturalWidth", 320)
    expect(shared.locator(".eve-order [aria-current]")).to_contain_text("Marlow")
    press(gm, "Raise The flood")
    expect(shared.locator("svg .filled")).to_have_count(5)
    with Session(save) as session:
        session.deadlines.set(datetime(2099, 1, 3, tzinfo=UTC))
        session.do(["tell", "public", "The water rises, and the bell goes on tolling. " * 20])
    for page in (gm, shared):
        expect(page.get_by_text("The water rises").first).to_be_attached()
    assert_in_sight(gm, "Turn order", "Party")
    expect(shared.locator(".eve-handout p")).to_be_in_viewport(ratio=1)
    assert_in_sight(shared, "Turn order", "From the GM")
    press(gm, "Draw from Omens")
    press(gm, "Session", exact=True)
    press(gm, "End session 1")
    expect(odile.get_by_text("Your recap is ready")).to_be_visible()
    press(odile, "Print the recap")
    expect(odile.frame_locator("iframe.cmp-print").locator("figure:has(img)")).to_contain_text("A map")
    with odile.expect_download() as download:
        press(odile, "Download")
    recap = download.value.path().read_text(encoding="utf-8")
    assert "Odile rolls for Attack" in recap
    for secret in ("ferryman", "Betrayal", "wight’s"):
        assert secret not in "".join([recap, *odile.received, *shared.received])
    assert not any("grandmother" in text or "Might" in text for text in shared.received)
    with Session(save) as session:
        assert session.trackers("Odile")["Might"] == 1
