from pathlib import Path

import pytest
from playwright.sync_api import expect

from companion.games import gossip
from companion.games.reign.screens import dashboard
from companion.play import catalog
from companion.testing import Screen
from companion.widgets.dice.dashboard import Dashboard
from companion.widgets.screens.odds_frame import OddsFrame
from tests.support.browser import PHONE, audit, press, settle


def enter(page, label, text):
    page.get_by_label(label, exact=True).fill(text)
    page.get_by_label(label, exact=True).blur()
    settle(page)


def test_the_banner_and_the_odds_follow_the_later_of_a_slider_and_its_dial(monkeypatch):
    monkeypatch.setattr(dashboard, "REIGNS", 20)
    screen, trust = Screen(lambda: OddsFrame("reign")), "start.meters.trust"
    screen.change(trust, "49").change("temperament.sting", "20").press("Edit dials")
    screen.change("find-dial", trust).change(f"dial:{trust}", "70")
    assert f"edited dials: {trust} = 70." in screen.text
    assert screen.soup.find(attrs={"name": trust})["value"] == "70"
    assert screen.soup.find(attrs={"name": "temperament.sting"})["value"] == "20"
    assert f"edited dials: {trust} = 49 by its slider." in screen.change(trust, "49").text


def test_a_sweep_is_narrowed_to_every_value():
    screen = (
        Screen(Dashboard).press("Compare", expressions="d20+A>=B").change("across", "a").change("down", "b")
    )
    screen.change("low-a", "0").change("high-a", "4").change("low-b", "10").change("high-b", "16")
    while "Still working" in screen.text:
        pass
    headings = [int(cell.text) for cell in screen.soup.select(".dice-heat th")]
    assert headings == [*range(5), *range(10, 17)]


@pytest.mark.browser
def test_the_first_click_compares_and_a_variant_is_set_against_the_standard(serve, visit):
    page = visit(serve().gm_link, PHONE)
    press(page, "Open the odds dashboard")
    press(page, "Court Gossip")
    press(page, "Edit dials")
    enter(page, "Find a dial", "severity.severe")
    page.get_by_label("severity.severe", exact=True).fill("5")
    # A hand holds the button down for long enough that the edit is drawn meanwhile.
    page.get_by_role("button", name="Compare", exact=True).hover(position={"x": 20, "y": 4})
    page.mouse.down()
    expect(page.get_by_text("was 4")).to_be_visible()
    page.mouse.up()
    moved = page.locator("tr", has_text="severe_at_di_5").first
    expect(moved).to_contain_text("5/18 (0.2778)1/6")
    page.get_by_label("Name of the variant").fill("Quiet")
    press(page, "Save the variant")
    expect(moved).to_have_count(0)
    press(page, "Compare with the standard")
    expect(moved).to_contain_text("5/18 (0.2778)1/6")
    assert audit(page) == []


@pytest.mark.browser
@pytest.mark.slow
def test_a_designer_edits_compares_tunes_and_saves_a_variant(data_folder, serve, visit):
    page = visit(serve().gm_link)
    press(page, "Open the odds dashboard")
    press(page, "Court Gossip")
    press(page, "Edit dials")
    enter(page, "Find a dial", "Sever")
    enter(page, "severity.severe", "lots")
    expect(page.get_by_role("alert")).to_contain_text("severity.severe: 'lots' is not a number")
    enter(page, "severity.severe", "5")
    page.reload()
    expect(page.get_by_text("with edited dials: severity.severe = 5")).to_be_visible()
    press(page, "Compare")
    expect(page.locator("tr", has_text="severe_at_di_5").first).to_contain_text("5/18 (0.2778)1/6")
    page.set_viewport_size(PHONE)
    assert audit(page) == []

    page.get_by_label("Dial to vary").select_option("severity.severe")
    page.get_by_label("Measure", exact=True).select_option("severe_at_di_5")
    for label, text in {"Lowest": "4", "Highest": "9", "Target": "1/12"}.items():
        page.get_by_label(label, exact=True).fill(text)
    press(page, "Tune")
    press(page, "Use this value")
    page.get_by_label("Name of the variant").fill("Quiet court")
    press(page, "Save the variant")
    expect(page.get_by_label("Tables", exact=True)).to_have_value("saved:Quiet court")

    press(page, "Pig")
    enter(page, "goal", "10")
    enter(page, "Games for an estimate", "50")
    press(page, "Measure", exact=True)
    expect(page.locator("tr", has_text="under best play")).to_contain_text("0.7094")
    folder = data_folder / "variants" / "gossip" / "Quiet court"
    assert str(gossip.severity_odds(5, tables=folder)["severe"]) == "1/12"


def when_done(screen, text):
    while text not in (shown := screen.text):
        assert "Stop" in shown


@pytest.mark.slow
def test_the_balance_report_outlasts_a_reload_and_leads_to_its_cure():
    first = Screen(lambda: OddsFrame("posy")).change("bots", "random").change("games", "40")
    first.change("find-dial", "Peony").change("dial:flowers.Peony.points", "12").press("Make the report")
    when_done(first, "“Pick Peony” is strong")
    screen = Screen(lambda: OddsFrame("posy"))
    screen.page.handle({"type": "memory", "memory": first.page.memory})
    assert screen.text == first.text
    assert "“Pick Peony” is strong" in screen.press("Download the page").downloaded().decode()
    assert screen.soup.select_one(".findings li button").text.startswith("Try flowers.Peony.points")
    screen.press("Try flowers.Peony.points at 2 in place of 12")
    when_done(screen, "edge:pick Peony")
    assert "The dials have changed since this report was made." in screen.text
    assert "companion compare" not in screen.text


def test_a_kept_report_is_dropped_if_the_rules_change_or_it_is_spoilt(tmp_path, data_folder):
    def opened():
        return Screen(lambda: OddsFrame(str(file)))

    file, source = tmp_path / "mine.py", Path(catalog.game("kuhn_poker").blueprint.file).read_text()
    file.write_text(source)
    when_done(opened().change("bots", "random").change("games", "20").press("Make the report"), "Who wins")
    assert "Who wins" in opened().text
    file.write_text(source.replace("[won, -won] if", "[won, -2 * won] if"))
    assert opened().buttons("Make the report")
    (data_folder / "reports" / "mine.json").write_text("{")
    assert opened().buttons("Make the report")
