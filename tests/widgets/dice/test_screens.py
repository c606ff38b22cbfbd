import pytest

from companion import dice
from companion.core.numbers import odds_text
from companion.testing import Screen
from companion.widgets.dice.dashboard import Dashboard
from tests.dice.helpers import lines, odds
from tests.support.browser import LAPTOP, PHONE, audit, press, settle

BIRDS = lines("d6 Birds / 1 <img src=x> / 1-3 Wren / 4 Roll again")


def test_the_tray_rolls_for_the_chosen_audience(session):
    screen = (
        Screen.console(session).change("to", "Ilse").press("Roll", expression="4d6kh3", **{"for": "Luck"})
    )
    (entry,) = session.log("Ilse", kinds=["roll"])
    assert f"{entry.data['total']} The GM · 4d6kh3 · Luck to Ilse" in screen.text
    assert len(screen.soup.select(".die.dropped")) == 1
    assert "4d6kh3 [" not in Screen.board(session, "Marlow").text


def test_a_player_rolls_with_one_tap_and_sees_odds(session):
    screen = Screen.board(session, "Ilse").press("d20")
    assert session.log("public")[-1].text.startswith("Ilse rolls: 1d20 [")
    assert "1 (yes) 7/12 (58.3%)" in screen.press("Odds", expression="2d6>=7").text


def test_a_parameter_gets_a_field_and_a_syntax_error_a_pointer(session):
    screen = Screen.console(session).press("Roll", expression="d1+DI")
    assert "Give a value for DI" in screen.text
    screen.press("Roll", expression="d1+DI", **{"value-DI": "4"})
    assert session.log()[-1].data["total"] == 5
    assert screen.press("Roll", expression="2d6+*").soup.select_one(".dice-pointer").text.endswith("    ^")


def test_a_paste_is_previewed_shelved_drawn_from_and_exported(session):
    screen = Screen.console(session).press("Roll tables").press("Preview", text=BIRDS, name="Wings")
    assert "Overlap at 1" in screen.text
    assert "Gap at 5–6" in screen.text
    assert session.position().tray().tables == []
    screen.press("Add the table").press("Draw from Wings", n="2", unique="yes")
    assert {entry.data["result"] for entry in session.log("public", kinds=["draw"])} == {
        "<img src=x>",
        "Wren",
    }
    assert "<img" not in screen.page.html
    screen.press("Put back 2 drawn").press("Foundry JSON")
    assert odds(dice.read_tables(screen.downloaded())[0]) == ["1/6", "1/3", "1/6", "1/3"]
    assert "Rolls that match no row get a row of their own" in screen.text
    screen.press("OK")
    assert "Wren 2/5 (40.0%)" in screen.press("Odds through nesting").text
    screen.press("Close").press("Remove").press("Yes, do it")
    assert session.position().tray().tables == []


def test_an_upload_that_cannot_be_read_says_why(session):
    screen = Screen.console(session).press("Roll tables").upload("court.csv", b"4-1,Spy\n5-6,Envoy")
    assert "court.csv, row 1: the range “4-1” runs backwards" in screen.text
    screen.upload("court.csv", b"1-4,Spy\n5-6,Envoy").press("Add the table")
    assert "1d6 (inferred)" in screen.text
    assert "backwards" not in screen.text


def test_an_upload_can_be_given_its_die(session):
    screen = Screen.console(session).press("Roll tables").upload("move.csv", b"6-,Miss\n7+,Hit")
    assert "a die that is not named" in screen.text
    assert "Miss 5/12" in screen.press("Preview", die="2d6").text


def test_the_example_tables_have_no_warnings(session):
    screen = Screen.console(session).press("Roll tables").press("Try the examples").press("Add 5 tables")
    assert "⚠" not in screen.text
    assert "\n" not in session.log()[-1].text


def test_the_dashboard_compares_and_follows_its_sliders():
    screen = Screen(Dashboard).press("Compare", expressions="2d6-DI\n3d6\n2d6+\n")
    assert "ends too soon" in screen.text
    assert "2d6-DI, DI = 5 The sum of 2 dice of 6 sides minus the value of DI (5). 2 2.42" in (
        screen.change("slide-di", 5).text
    )
    assert "7 1/36 (2.8%) 49/54 (90.7%)" in screen.press("At least").text
    assert '"2d6-DI, DI = 5",7,0.0277777777778' in screen.press("Download CSV").downloaded().decode()
    assert int(screen.change("type-di", 50).soup.find(attrs={"name": "slide-di"})["max"]) >= 50


def test_the_dashboard_designs_a_table():
    screen = Screen(Dashboard).press("Design a table").press("1d20: exact")
    assert "8–17 A quiet road" in screen.text
    screen.press("Remove row 4").change("odds-2", "65%").press("Markdown")
    assert odds(dice.read_tables(screen.downloaded())[0]) == ["1/10", "1/4", "13/20"]
    assert "too few for 3 rows" in screen.change("die", "d2").text


@pytest.mark.browser
def test_an_evening_in_a_browser(session, serve, visit):
    server = serve(session.path)
    console, phone = visit(server.gm_link, LAPTOP), visit(server.link("Ilse"), PHONE, "dark")
    press(console, "Roll tables", exact=True)
    console.get_by_label("Paste a table").fill(lines("d2 Omens / 1 A hidden heron / 2 A hidden crane"))
    press(console, "Preview")
    assert audit(console) == []
    press(console, "Add the table")
    console.get_by_label("Who sees it").first.select_option("gm")
    settle(console)
    press(console, "Draw from Omens")
    before = phone.locator(".dice-quick").bounding_box()["y"]
    press(phone, "d20", exact=True)
    assert abs(phone.locator(".dice-quick").bounding_box()["y"] - before) < 8
    phone.get_by_label("Dice", exact=True).fill("10d6cs>=5")
    phone.keyboard.press("Enter")
    console.get_by_text("Ilse rolls: 10d6cs>=5").wait_for()
    assert "A hidden" in console.locator(".dice-result.drawn").inner_text()
    assert not any("A hidden" in frame or "Omens" in frame for frame in phone.received)
    assert audit(console) == audit(phone) == []


def column(screen, selector, index):
    return [
        row.select("td")[index].get_text(" ", strip=True)
        for row in screen.soup.select(f"{selector} tbody tr")
    ]


def test_the_shelfs_chances_follow_a_parameter_a_modifier_and_the_rows_drawn(session):
    session.do(["shelf", "add", lines("1-2 Low / 3-4 Middle / 5+ High"), "name=Mood", "die=d6+CHA"])
    screen = Screen.console(session).press("Roll tables")

    def chances():
        return [cell.split()[0] for cell in column(screen, ".dice-rows", 2)]

    assert chances() == ["1/3", "1/3", "1/3"]
    screen.change("value-CHA", "1")
    assert chances() == ["1/6", "1/3", "1/2"]
    screen.change("modifier", "-2")
    assert chances() == ["1/2", "1/3", "1/6"]
    session.do("draw Mood replace=no", dice=[3])
    assert chances()[::2] == ["3/4", "1/4"]


def test_the_designer_reads_percentages_beside_fractions():
    screen = Screen(Dashboard).press("Design a table").change("odds-2", "1/2").change("die", "d20")
    assert column(screen, ".dice-rows", 0) == ["1–2", "3–7", "8–17", "18–20"]
    assert "“25” could mean two things" in screen.change("odds-1", "25").text
    assert "add up to 110%" in screen.change("odds-1", "35 %").text


@pytest.mark.parametrize("pair", ["1d100\n2*1d50", "1d600\n1d6*100", "3d6!\n20d20"])
def test_the_comparer_groups_totals_and_drops_no_chance(pair):
    screen = Screen(Dashboard).press("Compare", expressions=pair)
    rows = [
        [cell.get_text() for cell in row.select("td")]
        for row in screen.soup.select("table")[-1].select("tbody tr")
    ]
    for index, expression in enumerate(pair.splitlines(), 1):
        exact, covered = dice.odds(expression), 0
        for label, *cells in rows:
            low, _, high = label.partition(" to ")
            chance = exact.between(int(low), int(high or low))
            assert cells[index - 1] == odds_text(chance)
            covered += chance
        assert covered == 1
    for line in dice.compare(*pair.splitlines()).plot().get_lines():
        assert sum(line.get_ydata()) == pytest.approx(1)


def test_a_reload_keeps_the_comparers_parameters_and_the_designers_rows():
    before = Screen(Dashboard).change("type-bonus", "40").press("Design a table").change("result-0", "Wolves")
    after = Screen(Dashboard)
    after.page.handle({"type": "memory", "memory": before.page.memory})
    assert "Wolves wanted 10.0%" in after.text
    assert "BONUS = 40" in after.press("Compare dice").text
