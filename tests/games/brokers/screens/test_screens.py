"""The console, the board and the dashboard, pressed without a browser."""

import io
from zipfile import ZipFile

import pytest

from companion.core.commands import Command
from companion.games.brokers.screens.dashboard import Dashboard
from companion.saves import Session, export
from companion.testing import Screen
from companion.testing.random_play import HOSTILE
from tests.games.brokers.table import ALLIANCE, ARMIES_AT_THE_GATES, COUP, HOSTAGE, Table, roster, steps


@pytest.fixture
def session(tmp_path):
    with Session.create(tmp_path / "game", "brokers", seed=1, players=roster(N4=HOSTILE)) as session:
        yield session


def play(session, script):
    session.do_all([Command(tuple(words), seat) for seat, words in steps(script)])


def test_a_player_is_offered_only_the_orders_open_to_them():
    game = Table()
    assert set(game.options("O1")) == {"investigate-plots", "investigate-escape", "disband", "arrest", "pass"}
    assert set(game.options("N1")) == {
        "travel-hidden",
        "travel-escorted",
        "call-banners",
        "house-arrest",
        "pass",
    }
    assert set(game.options("B2")) == {"travel-hidden", "assassinate", "kidnap", "pass", "say brokers"}
    assert set(game.play("B2 assassinate O1 at capital").options("B2")) == {"travel-hidden", "say brokers"}
    assert list(game.play(HOSTAGE).options("N1")["kill"].fields[0].choices) == ["O1"]


def test_an_order_is_sent_only_after_it_is_confirmed(session):
    board = Screen.board(session, "B2").press("Plan an assassination")
    assert "Orders are final" in board.press("Send order", player="O1", at="capital").text
    assert board.press("Cancel").error is None
    assert session.view()["orders"] == []
    board.press("Send order", player="O1", at="capital").press("Send")
    assert "Under way Your second: assassinate O1 in the capital entering week 3" in board.text
    assert not board.buttons("Plan an assassination")


def test_an_order_left_unconfirmed_over_a_lockdown_is_not_sent(session):
    board = Screen.board(session, "O1").press("Investigate plots").press("Send order")
    play(session, "lockdown")
    assert "Orders are final" not in board.text
    assert "nothing was sent" in board.error


def test_a_scum_broker_can_tell_the_operative_from_the_follower(session):
    board = Screen.board(session, "B1").press("Plan an assassination", 1)
    board.press("Send order", player="O1", at="capital").press("Send")
    assert session.view()["orders"][0]["by"] == "The operative"


def test_a_message_reaches_the_thread_and_stays_text(session):
    Screen.board(session, "B2").press("Threads").press("Send", message=HOSTILE)
    reader = Screen.board(session, "B3").press("Threads")
    assert f"B2, week 1 {HOSTILE}" in reader.text
    assert "<img" not in reader.page.html


def test_the_moderator_enters_an_order_for_a_player_who_is_awaited(session):
    console = Screen.console(session).press("O2").press("Investigate plots").press("Send order").press("Send")
    assert "O2" not in session.view()["waiting"]
    assert "Entering week 2 O2 : investigate plots" in console.text


def test_the_lockdown_is_stepped_through_before_it_is_run(session):
    play(session, "O1 disband N1; N1 house-arrest O1")
    console = Screen.console(session).press("Preview the lockdown")
    assert "Step 1 of 2. N1’s second: put O1 under house arrest ✓ worked" in console.text
    assert "✕ failed Why: O1 is under house arrest. Ruling, House arrest:" in console.press("Next").text
    assert session.view()["week"] == 1
    console.press("Run the lockdown").press("End week 1")
    assert "[*]O1’s order to disband N1’s guard comes to nothing." in console.text
    assert "- O1’s order to disband" in console.press("Markdown").text
    assert len(console.soup.select("[data-copy]")) == 15
    assert "may already have seen" in console.press("Undo").text


def test_a_late_order_stops_a_lockdown_that_did_not_show_it(session):
    console = Screen.console(session).press("Lockdown").press("Run the lockdown")
    play(session, "O1 disband N1")
    assert "An order has arrived" in console.press("End week 1").error
    assert session.view()["week"] == 1


def test_pasted_orders_wait_for_answers_and_confirmation(session):
    thread = "Post by O1 » Mon\nArrest: B’s 2nd\nDisband: N1's Guard\nPost by O2 » Tue\n[b]disband: n2[/b]"
    console = Screen.console(session).press("Forum").press("Find the orders", post=thread)
    assert "Who is “b”?" in console.text
    assert console.buttons("Send 2 orders")[0].has_attr("disabled")
    assert (
        "Will not be sent. O1 would be told: You have already used your action"
        in console.change("name-0-0", "B3").text
    )
    assert session.view()["orders"] == []
    console.press("Send 2 orders")
    assert session.view()["players"]["B3"]["followers"] == 0
    assert [order["text"] for order in session.view()["orders"]] == ["disband N2’s guard"]


def test_a_player_is_replaced_from_the_console(session):
    console = Screen.console(session).press("Players").press("Replace a player")
    console.press("Replace a player", 1, player="O1", newcomer="Newt").press("Send")
    assert "Newt (was O1)" in console.text


@pytest.mark.parametrize("ending", ["", "end-game town"])
def test_every_tab_draws_a_tangled_game(session, ending):
    play(
        session,
        f"set voting yes; {HOSTAGE} {COUP} {ALLIANCE} O2 pledge B3; O5 operative infiltrate N1 O1; lockdown",
    )
    play(
        session,
        f"N1 whisper O1 hi; O3 vote N1; N1 support-coup N1; B3 assassinate O4 at N1; remove N3; {ending}",
    )
    console = Screen.console(session)
    for tab in ("Realm", "Lockdown", "Intrigue", "Players", "Posts"):
        assert console.press(tab).error is None
        assert "<img src=x" not in console.page.html
    assert ("The full reveal" in console.text) == bool(ending)
    for seat in ("O1", "O2", "B3", "N1", "O5"):
        board = Screen.board(session, seat)
        for tab in ("Threads", "Role", "Realm"):
            assert board.press(tab).error is None
        assert ("Scum: N5, B1, O5" in board.text) == bool(ending)


@pytest.mark.parametrize("seat", ["O2", "public"])
def test_a_board_shows_every_action_only_while_the_game_is_over(session, seat):
    account = "assassinate O1 in N3’s castle — failed. O1 is in the capital"
    play(session, f"{ALLIANCE} B2 assassinate O1 at N3; lockdown; lockdown")
    board = Screen.board(session, seat)
    assert account not in board.text
    play(session, "end-game scum")
    assert account in board.text
    assert "N1 and O1 had a secret alliance" in board.text
    assert account in export(session, seat, "json")
    session.undo()
    assert account not in board.text + export(session, seat, "json")


def test_the_dashboard_follows_its_sliders(monkeypatch):
    monkeypatch.setattr("companion.games.brokers.screens.dashboard._GAMES", 3)
    screen = Screen(Dashboard)
    assert "Second dies 3/10 (30.0%)" in screen.text
    assert "Second dies 1/5 (20.0%)" in screen.change("move", 100).text
    assert "Among the Nobles 0 scum 9/14" in screen.change("scum", 1).text
    assert "estimate: 95% interval" in screen.press("Play 3 games").text


def test_who_wins_follows_the_sliders(monkeypatch):
    monkeypatch.setattr("companion.games.brokers.screens.dashboard._GAMES", 3)
    screen = Screen(Dashboard).change("policy", "passive").press("Play 3 games")
    for slider in ("noble", "broker", "official"):
        screen.change(slider, 1)
    assert "For 1 Noble, 1 Power Broker and 1 Court Official, with 1 scum" in screen.text
    assert "A game lasts" not in screen.text
    assert "1 to 5 weeks about 100%" in screen.press("Play 3 games").text


def test_each_private_message_downloads_as_its_own_file_under_the_present_name(session):
    play(session, "replace O1 with Newt")
    archive = ZipFile(io.BytesIO(Screen.console(session).press("Posts").press("Download all").downloaded()))
    texts = {name: archive.read(name).decode() for name in archive.namelist()}
    assert [text.count("your role is") for text in texts.values()] == [1] * 14
    assert "[*]Newt, your role is" in texts["10-for-Newt.txt"]
    assert "O1" not in texts["10-for-Newt.txt"]


def test_a_confirmation_says_who_acts_and_what_can_still_change(session):
    for index, who in enumerate(["your second", "the operative"]):
        board = Screen.board(session, "B1").press("Plan an assassination", index)
        assert f"This goes to {who}." in board.press("Send order", player="O1", at="capital").text
    watching = Screen.board(session, "N1")
    play(session, ARMIES_AT_THE_GATES)
    assert "A coup can now be backed" in watching.text
    watching.press("Support a coup").press("Send order", slate=["B2"])
    assert "You may back another court" in watching.text
    assert "Orders are final" not in watching.text


def test_the_owner_of_a_struck_order_is_told_on_any_tab(session):
    play(session, "O1 investigate-plots")
    board = Screen.board(session, "O1").press("Realm")
    Screen.console(session).press("Orders").press("Strike it").press("Send")
    assert "has struck O1’s order to investigate plots" in board.text


def test_a_thread_shows_its_latest_messages_and_older_ones_on_request(session, monkeypatch):
    play(session, "B1 say scum quiet;" + ";".join(f"B2 say brokers m{number}x" for number in range(100)))
    board = Screen.board(session, "B1").press("Threads")
    size, read, log = len(board.page.html), [], session.log
    monkeypatch.setattr(session, "log", lambda *seat, **how: read.append(how["last"]) or log(*seat, **how))
    play(session, ";".join(f"B2 say brokers m{number}x" for number in range(100, 120)))
    assert ("quiet" in board.text, "m112x" in board.text, "m111x" in board.text) == (True, True, False)
    assert len(board.page.html) < size + 100
    assert None not in read
    session.undo()
    assert "m119x" not in board.text
    assert "m81x" in board.press("Show earlier messages").text
