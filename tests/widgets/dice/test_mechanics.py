"""Presets, named results, sweeps, dialects and the address, on the dashboard and in the tray."""

import pytest

from companion import dice
from companion.core.numbers import percent
from companion.dice import mechanics
from companion.testing import Screen
from companion.widgets.dice import sweeps
from companion.widgets.dice.dashboard import Dashboard
from companion.widgets.dice.query import Query, expressions_in
from tests.support.browser import LAPTOP, PHONE, audit, press, settle


@pytest.fixture(autouse=True)
def _whole_sweeps(monkeypatch):
    monkeypatch.setattr(sweeps, "_SECONDS_A_FRAME", 600)


def test_every_preset_is_one_expression_and_shows_its_odds():
    screen = Screen(Dashboard)
    for name, preset in dice.presets().items():
        assert len(expressions_in(preset.expression)) == 1, name
        assert name in screen.change("preset", name).text
        assert not screen.soup.select(".notice")
        assert len(screen.soup.select("[type=range][name^=slide]")) == len(preset.values)


def test_named_results_follow_a_slider_in_their_written_order():
    screen = Screen(Dashboard).change("preset", "PbtA move").change("slide-stat", "2")
    assert "miss 1/6 (16.7%) weak hit 5/12 (41.7%) strong hit 5/12 (41.7%)" in screen.text
    assert "strong hit,0.416666666667,,,5 in 12" in screen.press("Download results").downloaded().decode()


def test_one_parameter_gives_lines_and_two_a_heat_map():
    screen = Screen(Dashboard).change("preset", "Shadowrun 5e glitches").change("across", "dice")
    lines = screen.soup.select("[data-key=Sweep] svg[role=img] polyline")
    assert [len(line["points"].split()) for line in lines] == [24] * 5
    screen.change("down", "needed").change("shown", "Chance of success")
    row = screen.soup.select(".dice-heat tbody tr")[4]
    assert row.th.text == "5"
    expected = dice.presets()["Shadowrun 5e glitches"].odds(DICE=5, NEEDED=2)["success"]
    assert row.select("td")[1]["title"] == percent(expected, 3)


def test_large_means_in_a_heat_map_are_rounded_to_fit_a_phone():
    screen = Screen(Dashboard).press("Compare", expressions="d{0,0,1} + 100*A + B")
    cells = screen.change("across", "a").change("down", "b").soup.select(".dice-heat tbody td")
    assert {cell["title"]: cell.text for cell in cells}["100.3333"] == "100"


def test_a_sweep_says_which_settings_it_leaves_out():
    screen = Screen(Dashboard).press("Compare", expressions="Nd6").change("across", "n")
    assert "left out. The number of dice cannot be negative" in screen.text


def test_a_slow_sweep_is_finished_in_later_frames(monkeypatch):
    screen = Screen(Dashboard).press("Compare", expressions="d6+N")
    monkeypatch.setattr(sweeps, "_SECONDS_A_FRAME", -1)
    assert "Still working" in screen.change("across", "n").text
    monkeypatch.setattr(sweeps, "_SECONDS_A_FRAME", 600)
    screen.page.tick()
    assert "Still working" not in screen.text


def test_a_preset_of_ones_own_is_saved_replaced_and_removed():
    screen = Screen(Dashboard).press("Compare", expressions="let x = d6;\nx+N").change("type-n", "30")
    screen.press("Save preset", **{"preset-name": "Mine"})
    assert dice.presets()["Mine"].parameters == {"N": (30, -5, 60)}
    screen.change("type-n", "2").press("Save preset", **{"preset-name": "mine"}).press("Replace it")
    assert [preset.values for preset in mechanics.own_presets().values()] == [{"N": 2}]
    screen.press("Remove this preset").press("Remove it")
    assert not mechanics.own_presets()


def test_a_mistake_in_ones_own_presets_is_shown_and_the_rest_work():
    mechanics.own_file().write_text("[[preset]\n", encoding="utf-8")
    screen = Screen(Dashboard).change("preset", "PbtA move")
    assert "not valid TOML" in screen.text
    assert "weak hit 4/9" in screen.text


def test_a_warning_goes_when_a_dialect_is_chosen(session):
    screen = Screen(Dashboard).press("Compare", expressions="3d10>=8")
    assert "count(3d10>=8)" in screen.soup.select_one(".notice.warn").text
    assert not screen.change("dialect", "roll20").soup.select(".notice.warn")
    phone = Screen.board(session, "Ilse").press("Roll", expression="3d6x6")
    assert "Foundry would read" in phone.soup.select_one(".dice-result .notice").text
    phone.change("dialect", "foundry").press("Roll", expression="6d6even")
    assert "6d6even [" in session.log("public")[-1].text


def test_an_address_gives_back_its_question_and_nonsense_in_it_is_passed_over():
    question = Query('"a&b" if d6 > N else "#=+"', "foundry", 3, "at_most", {"n": (2, -1, 9)}, "n")
    assert Query.at(question.address) == question
    assert Query.at("dice=d6&depth=x&view=y&dialect=z&set=n:1,m:a:b:c,,") == Query("d6")


@pytest.mark.browser
def test_a_question_is_bookmarked_and_a_preset_rolled_in_a_browser(session, serve, visit):
    def choose(page, label, option):
        page.get_by_label(label, exact=True).select_option(option)
        settle(page)

    server = serve(session.path)
    page = visit(f"{server.gm_link}#dice=2d6%2BN&set=n:4:0:9", LAPTOP)
    page.get_by_text("2d6+N, N = 4").first.wait_for()
    choose(page, "Preset", "Vampire V5 with hunger")
    page.get_by_label("HUNGER", exact=True).fill("4")
    settle(page)
    choose(page, "Sweep", "pool")
    page.get_by_text("Still working").wait_for(state="detached")
    assert audit(page) == []
    choose(page, "Against", "hunger")
    choose(page, "Show", "Chance of messy critical")
    page.get_by_text("Still working").wait_for(state="detached")
    page.wait_for_url("**shown=*")
    assert audit(page) == []
    bookmark, heat = page.url, page.locator(".dice-heat").inner_text()
    press(page, "Home")
    assert "#" not in page.url
    page.go_back()
    page.locator(".dice-heat").wait_for()
    page.goto(f"{bookmark.partition('#')[0]}#dice=3d10>=8")
    page.get_by_text("Roll20 would read").wait_for()
    assert page.get_by_label("Expressions, one to a line").input_value() == "3d10>=8"

    assert "key" not in bookmark
    other = visit(f"{server.gm_link}#{bookmark.partition('#')[2]}", PHONE, "dark")
    other.locator(".dice-heat").wait_for()
    other.get_by_text("Still working").wait_for(state="detached")
    assert other.get_by_label("HUNGER", exact=True).input_value() == "4"
    assert other.locator(".dice-heat").inner_text() == heat
    assert audit(other) == []

    phone = visit(server.link("Ilse"), PHONE)
    phone.get_by_text("More", exact=True).click()
    choose(phone, "Preset", "Ironsworn action roll")
    press(phone, "Roll", exact=True)
    assert phone.locator(".dice-result .die").count() == 3
    assert phone.locator(".dice-result .total").inner_text() == session.log("public")[-1].data["answer"]
    assert audit(phone) == []
