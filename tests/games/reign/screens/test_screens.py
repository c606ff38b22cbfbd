import re

import pytest
from playwright.sync_api import expect

from companion.games import reign
from companion.games.reign.game import GAME
from companion.games.reign.screens import dashboard, real_time
from companion.games.reign.simulate import lab
from companion.saves import Session, pace
from companion.saves.export import export
from companion.testing import Screen
from companion.widgets.screens.odds_frame import OddsFrame
from companion.widgets.screens.table_sets import TableSets
from tests.games.reign.courts import edited
from tests.support.browser import PHONE, audit, eventually, press


@pytest.fixture
def session(tmp_path):
    with Session.create(tmp_path / "court.companion", "reign", seed=3) as made:
        yield made


@pytest.fixture
def clock(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(real_time, "monotonic", lambda: now[0])
    monkeypatch.setattr(pace, "time", lambda: now[0])
    return now


def wait(screen, clock, seconds, *others):
    for _ in range(seconds * 4):
        clock[0] += 0.25
        for each in (screen, *others):
            each.page.tick()


def test_the_tour_opens_a_first_game_and_replays_without_changing_it(session, clock):
    screen = Screen.console(session)
    assert "Tour: 1 of 6" in screen.text
    assert "Tour:" not in screen.press("Choose Grant").text
    log = session.log()
    screen.press("Real time").press("Tour").press("Next")
    assert "An example only" in screen.text
    wait(screen, clock, 5)
    assert session.view()["beat"] == 0
    for _ in range(4):
        screen.press("Next")
    assert "Tour:" not in screen.press("Finish").text
    assert session.log() == log


def test_real_time_keeps_pace_pauses_on_a_card_and_resumes(session, clock):
    screen = Screen.console(session).press("Choose Grant").press("Real time")
    wait(screen, clock, 8)
    assert session.view()["beat"] == 7
    wait(screen, clock, 20)
    assert (session.view()["beat"], session.view()["card"]["kind"]) == (9, "crisis")
    wait(screen.press("Choose Regild"), clock, 2)
    assert session.view()["beat"] == 10
    session.undo()
    wait(screen, clock, 5)
    assert session.view()["beat"] == 9


def test_every_tab_shares_one_clock_which_outlasts_a_reload_and_makes_up_nothing(session, clock):
    first = Screen.console(session).press("Choose Grant").press("Real time")
    with Session(session.path) as again:
        second = Screen.console(again).press("Tools")
        wait(first, clock, 4, second)
        assert session.view()["beat"] == 3
        for shown in ("Real time is running", "Beat 3", "King’s Trust", "Splendour"):
            assert shown in second.text
        wait(first.press("Standing orders"), clock, 30, second)
        assert session.view()["beat"] == 3

    clock[0] += 3600
    reloaded = Screen.console(session)
    wait(reloaded, clock, 2)
    assert session.view()["beat"] == 4
    wait(reloaded.press("Seats").press("Pause"), clock, 3)
    assert session.view()["beat"] == 4
    assert "Real time" not in reloaded.text


def test_undoing_a_purchase_stops_the_clock_and_so_keeps_redo(session, clock):
    screen = Screen.console(session).press("Choose Grant").press("Real time")
    wait(screen, clock, 2)
    screen.press("Noble guards")
    session.undo()
    wait(screen, clock, 5)
    assert (session.view()["beat"], session.can_redo()) == (1, True)
    wait(screen.press("Real time"), clock, 2)
    assert session.view()["beat"] == 2


def test_real_time_waits_for_the_gms_die_in_every_tab(session, clock):
    screen = Screen.console(session).press("Choose Grant")
    session.do("set beat 10")
    other = Screen.console(session)
    wait(screen.press("Real time"), clock, 1, other)
    wait(screen.press("Roll by roll"), clock, 9, other)
    assert (session.view()["beat"], session.rolls()) == (11, [])
    assert "waits for the card of beat 12" in other.text
    other.press("Draw the card").press("Use", faces="1")
    assert session.view()["card"]["id"] == reign.load_tables().deck[0]


def test_a_reign_is_played_to_its_ending_with_buttons_alone(session):
    screen = Screen.console(session).press("Choose Grant")
    screen.press("Noble guards").change("seat-inner-1", "clergy").press("Make fine")
    screen.press("Standing orders").press("Give these orders", security=[])
    assert list(session.view()["orders"]) == ["provisions", "splendour"]
    while session.view()["status"] == "playing":
        screen.press("Choose" if session.view()["card"] else "Run until")
        if screen.page.dialog:
            screen.press("Yes, do it")
        assert screen.error is None
    assert session.view()["verdict"] in screen.text
    assert "What decided it" in Screen.board(session, "public").text


def test_improvising_takes_no_typed_command(session):
    screen = Screen.console(session).press("Choose Grant").press("Improvise a card")
    card = {"title": "A <b>Goat</b>", "choice1": "Knight it", "choice2": "Eat it", "meter1-1": "prestige"}
    assert "needs both" in screen.press("Play this card", **card).error
    assert "Effect 1 of choice 1: " in screen.press("Play this card", **card, **{"amount1-1": "1.5"}).error
    dear = {"meter1-1": "treasury", "amount1-1": "-1", "meter2-1": "treasury", "amount2-1": "-1"}
    assert "allow it even without the coin" in screen.press("Play this card", **card | dear).error
    screen.press("Play this card", **card, **{"amount1-1": "-5"})
    assert "A <b>Goat</b>" in screen.text
    assert "direct 0 mood −5 erosion −2 offenders 0 King’s Trust −7 → 41" in screen.text


def test_votes_reach_the_gm_and_the_tv_cannot_vote(session):
    gm, phone = Screen.console(session), Screen.board(session, "Odile")
    assert "Your vote" in phone.press("Vote for Refuse it").text
    assert "1 vote: Odile" in gm.text
    assert "Yet to vote: Isolde, Bertram, Casimir." in gm.text
    assert not Screen.board(session, "public").buttons("Vote")
    assert not phone.buttons("Choose")


def test_advice_outlasts_a_vote_but_not_a_move(session):
    session.do("set beat 70")
    gm = Screen.console(session).press("Ask the adviser")
    session.do("vote 1", seat="Odile")
    assert gm.text.count("Wins ") == 2
    assert "Wins " not in gm.press("Choose Grant").text
    assert "As things stand" in gm.press("Ask the adviser").text


def test_the_family_screens_speak_of_no_king(tmp_path):
    with Session.create(tmp_path / "family", "reign", tables="family") as family:
        words = Screen.console(family).text.lower().replace(",", " ").split()
    assert "grandmother" in words
    assert not {"king", "king’s", "palace", "throne", "coin", "nobility", "splendour"} & set(words)


def test_a_family_game_never_speaks_of_the_court(tmp_path):
    def look():
        for screen, tabs in ((gm, ("Tools", "Seats", "Game")), (phone, ("Log", "Game"))):
            seen.extend(screen.press(tab).text for tab in tabs)
        seen.append(Screen.board(family, "public").text)
        seen.extend(
            export(family, seat, form) for seat in ("gm", "Odile") for form in ("md", "bbcode", "csv")
        )

    seen = []
    with Session.create(
        tmp_path / "gran", "reign", tables="family", seed=1, title=f"{GAME.title} 2"
    ) as family:
        gm, phone = Screen.console(family), Screen.board(family, "Odile")
        look()
        gm.press("Choose").change("seat-inner-1", "clergy").press("Real time")
        for dialog in ("Standing orders", "Improvise a card"):
            seen.append(gm.press(dialog).text)
            gm.press("Close")
        for words in ("order provisions 99 merchant-grain", "set treasury 1", "set beat 60", "set trust 3"):
            family.do(words)
        seen.append(gm.press("Ask the adviser").text)
        look()
        while family.view()["status"] == "playing":
            seen.append(gm.press("Choose" if family.view()["card"] else "Run until").text)
            if gm.page.dialog:
                gm.press("Yes, do it")
        look()
        assert phone.press("Log").press("Markdown").page.outbox[-1]["name"] == "head-of-the-family-Odile.md"
    text = " ".join(seen)
    assert "The campaign is lost" in text
    assert re.findall(r".{0,30}\b(?:master of the court|reigns?|control)\b.{0,30}", text, re.IGNORECASE) == []


def test_the_dashboard_follows_its_sliders(monkeypatch):
    monkeypatch.setattr(dashboard, "REIGNS", 100)
    monkeypatch.setattr(lab, "DIALS", {key: lab.DIALS[key] for key in ("clock.beats", "temperament.sting")})
    screen = Screen(lambda: dashboard.Dashboard(reign.load_tables()))
    screen.change("clock.beats", "20").change("temperament.sting", "20").press("Find out")
    assert eventually(lambda: "Cheapest clean supply" in screen.text and "to go…" not in screen.text)
    for shown in (
        "Games won 100%",
        "As the tables stand",
        "Sting of losing Prestige 1 (was 0.4)",
        "−8 mood",
    ):
        assert shown in screen.text
    assert "playing…" not in screen.text
    assert "Estimated points of win rate" in screen.text
    assert "As the tables stand" not in screen.press("Reset").text


def test_the_sliders_become_edited_dials_that_can_be_saved(monkeypatch, data_folder):
    monkeypatch.setattr(dashboard, "REIGNS", 20)
    screen = Screen(lambda: OddsFrame("reign"))
    screen.change("temperament.sting", "20").press("Keep as edited dials")
    assert "with edited dials: temperament.sting = 1." in screen.text
    assert "letters, digits" in screen.press("Save the variant", variant="a/b").error
    screen.press("Save the variant", variant="Touchy king")
    assert reign.mood(-5, tables=data_folder / "variants" / "reign" / "Touchy king") == -8
    assert "Touchy king" in TableSets(GAME).labels.values()
    assert "with edited dials" not in screen.text


@pytest.mark.browser
def test_a_phone_votes_and_the_gm_runs_the_clock_in_chromium(session, serve, visit):
    server = serve(session.path)
    gm, phone = (
        visit(server.gm_link, {"width": 1280, "height": 800}),
        visit(server.link("Odile"), PHONE, "dark"),
    )
    press(phone, "Vote for Refuse it")
    expect(gm.locator(".reign-votes")).to_have_text("1 vote: Odile")
    assert audit(gm) == audit(phone) == []

    press(gm, "Choose Refuse it")
    session.do("advance 7")
    expect(gm.get_by_text("7 of 80", exact=True)).to_be_visible()
    phone.get_by_role("button", name="Tour").scroll_into_view_if_needed()
    press(gm, "Real time")
    expect(gm.locator(".reign-warnings")).to_be_in_viewport(ratio=1)
    phone.get_by_role("button", name="A vote has opened").click()
    expect(phone.get_by_role("heading", name="The Ambassador Laughs")).to_be_in_viewport()
    assert session.view()["beat"] == 9

    gm.reload()
    expect(gm.get_by_text("Real time waits for a decision")).to_be_visible()
    expect(gm.locator(".reign-warnings")).to_be_in_viewport(ratio=1)
    press(gm, "Choose Regild")
    expect(gm.locator(".reign-aftermath")).to_be_in_viewport(ratio=0.99)
    expect(gm.locator(".reign-news.steady")).to_be_visible()
    press(gm, "Tools")
    expect(gm.locator(".reign-strip")).to_contain_text("King’s Trust")
    assert audit(gm) == []
    press(gm, "Pause")
    assert not session.pace.running

    session.do("set trust 0")
    expect(phone.get_by_role("heading", name="The reign is lost")).to_be_visible()
    assert audit(phone) == []


def test_the_dashboard_finishes_on_tables_without_the_pious_supplier(monkeypatch):
    monkeypatch.setattr(dashboard, "REIGNS", 20)
    tables = GAME.load_tables(edited("suppliers.toml", "plain-and-pious", "homespun"))
    screen = Screen(lambda: dashboard.Dashboard(tables))
    assert eventually(lambda: "Cheapest clean supply" in screen.text)
    assert screen.error is None
    assert "playing…" not in screen.text


def test_the_override_form_takes_a_fraction(session):
    screen = Screen.console(session).press("Tools").change("key", "splendour")
    assert screen.press("Set", splendour="9.2").error is None
    assert session.view()["beats_left"]["splendour"] == 2
