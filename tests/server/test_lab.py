import pytest
from playwright.sync_api import expect

from tests.support.browser import PATIENCE_MS, PHONE, lab_start, press, settle

pytestmark = pytest.mark.browser


def test_the_lab_opens_on_a_start_page_that_leads_to_a_running_reign(browser, tmp_path):
    with lab_start(browser, tmp_path) as lab:
        lab.get_by_role("link", name="Run a reign").click()
        cell = lab.locator(".cm-content:visible", has_text='play("reign")')
        expect(lab.get_by_role("heading", name="How do I run a reign")).to_be_visible(timeout=PATIENCE_MS)
        # JupyterLab drops a cell that is run before its kernel has started.
        lab.locator("#jp-main-statusbar", has_text="run.ipynb").get_by_text("| Idle").wait_for()
        cell.click()
        lab.keyboard.press("Shift+Enter")
        settle(lab)
        press(lab, "Try the example: Master of the Court")
        expect(lab.locator(".cmp")).to_contain_text("Beat 0 of 80")


def test_a_derivation_fits_a_phone_and_outlasts_a_reload(serve, visit):
    page = visit(serve(None).gm_link, PHONE)
    for label in ("I only want odds", "Court Gossip", "Read the derivation"):
        press(page, label)
    page.reload()
    settle(page)
    expect(page.get_by_role("heading", name="How long does a secret keep?")).to_be_visible()
    page.locator(".derivation .math.block").evaluate_all(
        "all => all.forEach(each => each.scrollTo(each.scrollWidth, 0))"
    )
    edges = page.locator(".derivation :is(svg, img)").evaluate_all(
        "all => all.map(each => each.getBoundingClientRect().right)"
    )
    assert max(edges) <= PHONE["width"] == page.evaluate("document.documentElement.scrollWidth")
    scales = page.locator(".derivation [role=img] > svg").evaluate_all(
        "all => all.map(each => each.getBoundingClientRect().width / each.width.baseVal.value)"
    )
    assert min(scales) > 0.69
