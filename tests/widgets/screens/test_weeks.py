import re

import pytest
from playwright.sync_api import expect

from companion.saves import Session
from companion.testing import Screen
from companion.widgets.screens.board_frame import BoardFrame
from tests.support.browser import PHONE, audit, eventually, press, settle

MISSED = "New since you last looked"


def look(screen, *, returned=False):
    screen.page.tick()
    screen.page.handle({"type": "looked", "frame": screen.page.frame, "returned": returned})
    return screen


def missed(screen):
    return [item.get_text() for item in screen.soup.select("[data-looks] li")]


def test_a_returning_player_sees_what_came_while_nobody_looked(session):
    def visit():
        return Screen(lambda: BoardFrame(session, "Ilse", session.tokens()["Ilse"]))

    first = look(visit())
    session.do("join Ada")
    assert missed(look(first)) == missed(visit()) == []
    session.do("join Bo")
    session.do("note Secret")
    assert missed(first) == []
    assert missed(visit()) == ["Bo joins the table."]
    assert missed(look(first, returned=True)) == ["Bo joins the table."]
    assert missed(first.press("Got it")) == missed(visit()) == []
    session.undo(), session.undo(), session.do("join Cy")
    assert missed(visit()) == ["Cy joins the table."]


@pytest.mark.browser
def test_a_deadline_and_a_missed_roll_reach_a_player_in_another_zone(session, serve, browser, data_folder):
    server = serve(session.path)

    def visit(link, zone, **options):
        page = browser.new_context(timezone_id=zone, locale="en-GB", **options).new_page()
        page.set_default_timeout(90_000)
        page.goto(link)
        settle(page)
        return page

    phone = visit(server.link("Ilse"), "America/New_York", viewport=PHONE)
    assert eventually(lambda: phone.wait_for_timeout(100) or list(data_folder.glob("looked/*")))
    phone.goto("about:blank")
    console = visit(server.gm_link, "Europe/Berlin")
    press(console, "Tools")
    console.get_by_text("Play by post").click()
    console.get_by_label("When, by your own clock").fill("2099-01-03T20:00")
    press(console, "Set the deadline")
    session.do("roll d6", seat="Marlow")
    expect(console.locator(".row", has_text="Not yet acted")).to_contain_text("IlseOdileTancred")
    phone.goto(server.link("Ilse"))
    expect(phone.get_by_role("timer")).to_contain_text(re.compile(r"3 Jan 2099, 14:00\d+ d \d+ h left"))
    expect(phone.locator(".card", has_text=MISSED).locator("li")).to_have_count(2)
    expect(phone.locator(".when").first).to_have_text(re.compile(r"\d:\d\d$"))
    assert audit(phone) == audit(console) == []


def test_a_step_that_lands_just_before_a_look_is_still_drawn(tmp_path):
    with Session.create(tmp_path / "night.companion", "freeplay") as session:
        screen = Screen(lambda: BoardFrame(session, "Ilse", session.tokens()["Ilse"]))
        session.do("tell Ilse The bell tolls.")
        screen.page.handle({"type": "looked", "frame": screen.page.frame, "returned": False})
        assert "The bell tolls." in screen.text
