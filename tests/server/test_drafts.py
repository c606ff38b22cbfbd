"""A draft belongs to the thing being edited and goes when it is sent, and a dialog holds people."""

import io
import random

import pytest
from PIL import Image
from playwright.sync_api import expect

from companion.saves import Session, library
from tests.support.browser import PHONE, audit, press, settle

pytestmark = pytest.mark.browser

SMALL_LAPTOP = {"width": 1280, "height": 800}
REFUSING = (
    "() => { navigator.clipboard.writeText = () => Promise.reject(); document.execCommand = () => false }"
)


@pytest.fixture
def night(data_folder):
    with Session.create(library.new_path("Night"), "freeplay") as session:
        yield session


def reload(page):
    page.reload()
    settle(page)


def upload(page, name, content):
    page.locator("[data-upload]").first.set_input_files({"name": name, "mimeType": "", "buffer": content})


def test_each_tracker_has_its_own_draft_and_a_tell_keeps_its_picture(serve, visit, night, data_folder):
    night.do("track Doom 1"), night.do("track Traitor 2")
    gm = visit(serve(night.path).gm_link, SMALL_LAPTOP)
    dialog = gm.locator(".dialog")
    press(gm, "Doom: 1")
    dialog.get_by_label("Who sees it").select_option(label="Everyone")
    reload(gm)
    press(gm, "Traitor: 2")
    dialog.get_by_label("Value", exact=True).fill("3")
    press(gm, "Save", exact=True)
    assert (night.trackers("public"), night.trackers()) == ({}, {"Doom": 1, "Traitor": 3})
    press(gm, "Doom: 1")
    expect(dialog.get_by_label("Who sees it")).to_have_value("public")
    press(gm, "Close")
    press(gm, "Doom: 1")
    expect(dialog.get_by_label("Who sees it")).to_have_value("gm")
    press(gm, "Close")

    # Noise does not compress, so this is nearly as large as a picture may be.
    noise = Image.frombytes("RGB", (800, 800), random.Random(1).randbytes(3 * 800 * 800))
    noise.save(content := io.BytesIO(), "PNG")
    press(gm, "Tell", exact=True)
    upload(gm, "old map.png", content.getvalue())
    expect(dialog.get_by_text("old map.png")).to_be_visible()
    gm.keyboard.press("Escape")
    gm.get_by_role("button", name="Keep going").click()
    dialog.get_by_label("Odile").check()
    reload(gm)
    press(gm, "Tell", exact=True)
    night.do("rename Odile Odette")
    expect(dialog.get_by_label("Odette")).to_be_checked()
    press(gm, "Send")
    assert night.log("Odette")[-1].text == "A picture from the GM."
    press(gm, "Tell", exact=True)
    expect(dialog.get_by_text("Add a picture")).to_be_visible()
    expect(dialog.get_by_label("Odette")).not_to_be_checked()
    assert not list((data_folder / "drafts").iterdir())


def test_a_new_game_starts_from_a_clean_form_and_back_keeps_a_dialogs_draft(serve, visit):
    gm = visit(serve().gm_link, SMALL_LAPTOP)
    press(gm, "New game: Power Brokers")
    gm.get_by_label("Name of this game").fill("First")
    gm.get_by_label("Seed").fill("7")
    press(gm, "Start the game")
    press(gm, "At the table")
    press(gm, "Tell", exact=True)
    gm.get_by_label("What they learn").fill("Half a sentence")
    gm.go_back()
    expect(gm.get_by_label("Name of this game")).to_have_value("")
    expect(gm.get_by_label("Seed")).to_have_value("")
    gm.go_forward()
    press(gm, "Tell", exact=True)
    expect(gm.get_by_label("What they learn")).to_have_value("Half a sentence")


@pytest.mark.slow
def test_a_roster_too_large_for_the_browser_outlasts_a_reload(serve, visit):
    gm = visit(serve().gm_link, SMALL_LAPTOP)
    press(gm, "New game: Court Gossip")
    heading = "Player,Combat,Diplomacy,Intrigue,Location,Asset,Homeworld,Legions"
    rows = [f"Zoë,3,2,3,Place {number},{'x' * 200},no,0" for number in range(4000)]
    upload(gm, "crowd.csv", "\n".join([heading, *rows]).encode())
    expect(gm.get_by_text("and 3800 more rows")).to_be_visible()
    reload(gm)
    expect(gm.get_by_text("and 3800 more rows")).to_be_visible()


def test_a_secret_reaches_only_whom_it_is_for_through_a_rename(serve, visit, night):
    night.do("track HP 9 to=Ilse"), night.do("keep Sneak d6 to=gm", seat="Ilse"), night.do("ask Ilse Sneak")
    server = serve(night.path)
    gm, ilse = visit(server.gm_link, SMALL_LAPTOP), visit(server.link("Ilse"), PHONE)
    expect(ilse.get_by_text("for the GM’s eyes only")).to_be_visible()
    press(ilse, "Roll it")
    night.do("ask Ilse d8")
    press(ilse, "Own dice")
    press(gm, "Ilse’s HP: 9")
    gm.get_by_label("Change it by").fill("2")
    night.do("rename Ilse Ada")
    expect(gm.locator("#dialog-title")).to_have_text("Ada’s HP")
    expect(ilse.locator(".masthead")).to_contain_text("Ada")
    press(gm, "Take away")
    expect(ilse.get_by_role("button", name="HP: 7")).to_be_attached()
    press(ilse, "Die 1 shows 8")
    expect(gm.locator(".eve-answers")).to_contain_text("Ada 8")
    assert night.trackers("Ada") == {"HP": 7}
    assert "Sneak" not in str(night.log("public"))

    ilse.get_by_text("More", exact=True).click()
    ilse.get_by_label("What for").fill("Lockpicking")
    press(ilse, "d12", exact=True)
    expect(ilse.get_by_label("What for")).to_have_value("")
    assert "Lockpicking" in night.log("public")[-1].text

    gm.get_by_label("Who sees it").select_option(label="Whisper to Ada")
    gm.get_by_label("Dice", exact=True).fill("d100")
    press(gm, "Roll", exact=True)
    expect(gm.get_by_label("Who sees it")).to_have_value("gm")
    gm.get_by_label("Dice", exact=True).fill("d20")
    press(gm, "Roll", exact=True)
    assert "d100" in night.log("Ada")[-1].text
    assert "in secret" in night.log()[-1].text

    press(gm, "Seats", exact=True)
    expect(gm.locator(".qr")).to_have_count(0)
    assert night.tokens()["Ada"] not in gm.locator(".cmp").inner_text()
    assert audit(gm) == []
    press(gm, "Show code", 1)
    expect(gm.locator(".qr")).to_have_attribute("alt", "QR code of the link for Ada")
    gm.evaluate(REFUSING)
    press(gm, "Copy link")
    expect(gm.get_by_label("Copy it from here")).to_have_value(server.link("Ada"))
    assert not gm.locator(".copied").count()
    gm.keyboard.press("Escape")
    gm.evaluate("delete document.execCommand")
    press(gm, "Copy link")
    expect(gm.locator(".copied")).to_be_visible()
    press(gm, "At the table", exact=True)
    press(gm, "Seats", exact=True)
    expect(gm.locator(".qr")).to_have_count(0)

    press(gm, "Roll by roll")
    press(gm, "At the table", exact=True)
    gm.get_by_label("Dice", exact=True).fill("draw(1, {2: 1, 3: 1, 4: 1, 5: 1})")
    press(gm, "Roll", exact=True)
    expect(gm.locator(".dialog button.die")).to_have_text(["2", "3", "4", "5"])
    assert audit(gm) == []
    press(gm, "5", exact=True)
    expect(gm.locator(".dialog .feed")).to_contain_text("5")
