"""A phone through a rename, whispers, an undo and a new link, in a real browser."""

import pytest
from playwright.sync_api import expect

from companion.saves import Session, library, links
from companion.testing import Screen
from tests.support.browser import PHONE, audit, press, settle

pytestmark = pytest.mark.browser
NOT_SERVED = "No server is running for this game"


@pytest.mark.slow
def test_a_phone_follows_its_player_and_hears_of_what_concerns_them(serve, visit, tmp_path):
    with Session.create(library.new_path("Friday"), "freeplay", seed=1) as night:
        night.do(["shelf", "add", "d3,Omen\n1,Owl\n2,Raven\n3,Moth", "name=Omen.csv"])
    with Session.create(library.new_path("Court"), "gossip", seed=1) as court:
        server = serve()
        gm = visit(server.gm_link, {"width": 1280, "height": 800})
        phone = visit(server.link("Isolde", court.path), PHONE)
        # This process stands for a notebook beside the server.
        assert NOT_SERVED not in Screen.console(court).press("Seats").text
        assert not links.is_served(tmp_path / "elsewhere.companion")

        court.do("edit-player Isolde name=Yseult")
        expect(phone.locator("header").first).to_contain_text("Yseult")
        press(phone, "Dice", exact=True)
        press(phone, "d20", exact=True)
        assert court.log(last=1)[0].text.startswith("Yseult rolls")

        court.do("add-player Wren combat=4 diplomacy=4 intrigue=4 homeworld=Nest")
        court.do("roll d6", seat="Wren"), court.do("roll d8", seat="Yseult")
        press(gm, "Resume Court")
        press(gm, "Undo")
        expect(gm.get_by_role("dialog")).to_contain_text("Wren joins the court.")
        expect(gm.get_by_role("dialog")).to_contain_text("Wren would have no seat")
        assert audit(gm) == []
        press(gm, "Undo my step")
        expect(gm.get_by_role("status")).to_contain_text("Wren joins the court.")
        press(gm, "Undo")
        press(gm, "Undo Yseult’s step")
        expect(phone.get_by_role("alert")).to_contain_text("The GM took back this step of yours")
        assert audit(phone) == []
        press(phone, "Got it")

        press(gm, "Home")
        press(gm, "Seats of Friday")
        press(gm, "New link", 1)
        press(gm, "Issue it")
        expect(gm.get_by_role("dialog").get_by_alt_text("QR code of the link for Ilse")).to_be_visible()

    phone.goto(server.link("Ilse", night.path))
    settle(phone)
    phone.set_viewport_size({"width": 390, "height": 400})
    phone.get_by_text("Tancred").last.scroll_into_view_if_needed()
    with Session(night.path) as night:
        night.do("draw Omen to=Ilse n=3 replace=no"), night.do("roll d6", seat="Odile")
    cue = phone.get_by_role("button", name="3 whispers from the GM")
    expect(cue).to_be_visible()
    cue.click()
    for omen in ("Owl", "Raven", "Moth"):
        expect(phone.locator(".dice-latest")).to_contain_text(omen)

    server.stop()
    with Session(night.path) as night:
        assert NOT_SERVED in Screen.console(night).press("Seats").text
