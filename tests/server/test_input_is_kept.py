"""Drafts, Back, Escape and what is in sight, in a real browser and a real JupyterLab."""

import os
from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import expect

from companion.saves import Session, library
from companion.saves.links import LOOPBACK
from companion.server.addresses import KEY_VARIABLE
from companion.server.serve import start_voila
from tests.support.browser import PHONE, free_port, lab_page, press, run_cell, settle, write_notebook

pytestmark = pytest.mark.browser

SMALL_LAPTOP = {"width": 1280, "height": 800}
LONG_PAGE = """
import time
import htpy as h
from companion.widgets.kit import controls, parts
from companion.widgets.kit.page import Panel, bring_into_view
from companion.widgets.kit.surface import Surface

class Long(Panel):
    number, vote = 1, False

    def slowly(self, number):
        time.sleep(0.5)
        self.number = number

    def render(self):
        drawn = str(self.number)
        return h.main(".page")[
            self.vote and parts.cue("vote", "A vote has opened", parts.card("Vote")),
            parts.card("Hand"),
            controls.number("number", "Number", self.number, on_change=self.slowly),
            controls.download(f"Download {drawn}", "number.txt", lambda: drawn),
            h.div(style="height: 3000px"),
            controls.button("Open a vote", lambda: setattr(self, "vote", True)),
            controls.button("Deal", lambda: bring_into_view("Hand")),
        ]

Surface(Long)
"""


def test_the_console_loses_no_input_and_saves_none_that_was_cancelled(serve, visit):
    gm = visit(serve().gm_link, SMALL_LAPTOP)
    press(gm, "New game: Court Gossip")
    tops = gm.locator(".roster tbody tr").first.locator("td")
    assert len(set(tops.evaluate_all("cells => cells.map((cell) => cell.offsetTop)"))) == 1
    gm.get_by_label("Name of this game").fill("Friday: Jörg's court #2")
    gm.get_by_label("Player, row 2", exact=True).fill("Ysolde")
    press(gm, "Add a row")
    gm.go_back()
    expect(gm.get_by_text("Start something new")).to_be_visible()
    gm.go_forward()
    expect(gm.get_by_label("Player, row 1", exact=True)).to_have_value("Ysolde")
    settle(gm)
    gm.reload()
    expect(gm.get_by_label("Player, row 1", exact=True)).to_have_value("Ysolde")
    press(gm, "Start the game")
    expect(gm.locator(".masthead")).to_contain_text("Friday: Jörg's court #2")

    press(gm, "Roster", exact=True)
    dialog = gm.locator(".dialog")
    combat, intrigue = dialog.get_by_label("Combat"), dialog.get_by_label("Intrigue")
    press(gm, "Edit Ysolde")
    combat.fill("5")
    press(gm, "Cancel")
    press(gm, "Edit Ysolde")
    expect(combat).to_have_value("2")
    intrigue.fill("2")
    gm.keyboard.press("Escape")
    gm.get_by_role("button", name="Keep going").click()
    expect(intrigue).to_have_value("2")
    with Session(library.paths()[0]) as session:
        session.do(["edit-player", "player=Ysolde", "intrigue=4", "diplomacy=3"])
        expect(intrigue).to_have_value("4")
        expect(dialog.locator("[data-note*='You had entered: 2']")).to_be_visible()
        combat.fill("3")
        dialog.locator("[type=submit]").first.click()
        expect(dialog).to_be_hidden()
        player = session.position().state.players[0]
    assert (player.combat, player.diplomacy, player.intrigue) == (3, 3, 4)

    press(gm, "At the table")
    gm.get_by_label("Dice", exact=True).fill("1d100+1d10+1d6")
    gm.keyboard.press("Enter")
    dialog.get_by_label("Your 1d100").fill("70 3")
    press(gm, "Use these")
    expect(dialog.locator(".rolls")).to_contain_text("73")
    gm.reload()
    press(gm, "Go on rolling")
    expect(dialog.locator(".rolls")).to_contain_text("73")
    gm.keyboard.press("Escape")
    expect(dialog).to_be_visible()
    gm.get_by_role("button", name="Throw it away").click()
    expect(dialog).to_be_hidden()


def test_a_press_uses_what_was_just_typed_and_news_comes_into_sight(visit, tmp_path):
    port, notebook = free_port(), write_notebook(tmp_path / "long.ipynb", LONG_PAGE)
    with ExitStack() as stack:
        start_voila(stack, "gm", LOOPBACK, port, os.environ | {KEY_VARIABLE: "k"}, notebook).stdout.readline()
        phone = visit(f"http://{LOOPBACK}:{port}/?key=k", PHONE)
        button = phone.get_by_role("button", name="Download")
        # The second way leaves the focus in the field, as Safari does.
        for typed, click in (("7", button.click), ("8", lambda: button.dispatch_event("click"))):
            phone.get_by_label("Number").fill(typed)
            with phone.expect_download() as download:
                click()
            assert Path(download.value.path()).read_text() == typed
        press(phone, "Open a vote")
        cue = phone.get_by_role("button", name="A vote has opened")
        cue.click()
        expect(phone.get_by_role("heading", name="Vote")).to_be_in_viewport()
        expect(cue).to_be_hidden()
        press(phone, "Deal")
        expect(phone.get_by_role("heading", name="Hand")).to_be_in_viewport()


@pytest.mark.slow
def test_the_lab_keeps_messages_in_sight_and_a_roll_secret_and_shares_its_save(
    browser, serve, visit, tmp_path
):
    cell = "from companion.widgets import play\nplay('gossip')"
    with lab_page(browser, tmp_path, cell, SMALL_LAPTOP) as lab:
        table = tmp_path / "tables" / "gossip" / "gossip.toml"
        good = table.read_text(encoding="utf-8")
        table.write_text("nonsense = [", encoding="utf-8")
        press(lab, "New game: Court Gossip")
        warning = lab.get_by_text("Standard is chosen instead")
        expect(warning).to_be_in_viewport()
        table.write_text(good, encoding="utf-8")
        expect(warning).to_be_hidden()
        lab.get_by_label("Player, row 9", exact=True).fill("Newcomer")
        lab.keyboard.press("Tab")
        expect(lab.locator(".toast")).to_be_in_viewport(ratio=1)
        press(lab, "Start the game")
        press(lab, "Roster", exact=True)
        press(lab, "Edit Newcomer")
        expect(lab.locator(".dialog")).to_be_in_viewport(ratio=1)
        press(lab, "Cancel")
        press(lab, "At the table")
        press(lab, "Tell", exact=True)
        lab.get_by_label("What they learn").press_sequentially("one\ntwo")
        expect(lab.get_by_label("What they learn")).to_have_value("one\ntwo")
        expect(lab.get_by_text("Jupyter news")).to_have_count(0)
        press(lab, "Close")
        lab.get_by_label("Who sees it").first.select_option(label="Only me (secret)")
        settle(lab)
        run_cell(lab)
        expect(lab.get_by_label("Who sees it").first).to_have_value("gm")

        (save,) = library.paths()
        gm = visit(serve(save).gm_link)
        press(lab, "Tools")
        lab.get_by_label("Only you will see it").press_sequentially("from the lab, add dd")
        press(lab, "Add note")
        expect(gm.locator("aside")).to_contain_text("from the lab, add dd")
        press(gm, "Undo")
        press(gm, "Undo it")
        expect(lab.locator(".cmp aside")).not_to_contain_text("from the lab")
    assert (tmp_path / "notebooks" / "gossip" / "run.ipynb").is_file()
