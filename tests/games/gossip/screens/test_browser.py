import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, audit, press, settle


@pytest.mark.browser
def test_the_gms_click_reaches_a_phone_and_no_secret_does(session, serve, visit):
    session.do("note The heir is a changeling")
    server = serve(session.path)
    gm, ben = visit(server.gm_link), visit(server.link("Ben"), PHONE, "dark")

    def throw(*rolls):
        for faces in rolls:
            for die, face in enumerate(faces, 1):
                row = gm.locator("[data-key=next] .row:has(.die)").nth(die - 1)
                row.locator(".die").nth(face - 1).click()
                settle(gm)

    # Two raids on Ada: one is beaten off at Ophir, and one succeeds at her homeworld and is much talked of.
    press(gm, "Roll for Ada")
    throw([5], [1], [3], [1], [1], [1], [4])
    expect(gm.locator(".dialog")).to_contain_text("5/18")
    assert audit(gm) == []
    throw([4, 5])
    press(gm, "Done")
    expect(gm.get_by_text("1 rumour held back")).to_be_visible()

    press(gm, "Roll for Ben")
    throw([3], [1], [2], [1])
    press(gm, "Done")
    expect(ben.locator(".gossip-bulletin")).to_contain_text("Ada's Palace on Ada's Homeworld was raided")
    expect(ben.locator(".gossip-reports")).to_contain_text("You crushed a raid on Far Umber")

    sent, sent_to_gm = "".join(ben.received), "".join(gm.received)
    assert "Homeworld was raided" in sent
    for secret in ("Lyonesse", "Ophir", "changeling", "DI 5"):
        assert secret in sent_to_gm
        assert secret not in sent
    assert audit(ben) == []
    for tab in ("Round", "Roster", "Who knows what", "Bulletin"):
        press(gm, tab, exact=True)
        assert audit(gm) == []

    gm.context.grant_permissions(["clipboard-read", "clipboard-write"])
    press(gm, "Copy as BBCode")
    assert "[*]The whole court knows that Ada's Palace" in gm.evaluate("navigator.clipboard.readText()")

    press(gm, "Roster", exact=True)
    press(gm, "Edit Korrin")
    gm.locator(".dialog [name=legions]").fill("5")
    press(gm, "Cancel")
    press(gm, "Edit Korrin")
    gm.locator(".dialog [name=militia]").fill("2")
    press(gm, "Save location")
    assert session.log("Ada")[-1].text == "Korrin: Militia is now 2."
