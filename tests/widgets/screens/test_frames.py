"""The console and the board that all games share, driven through the example game."""

import json

import pytest

from companion.core.errors import Refusal, SaveError
from companion.saves import Session
from companion.testing import Screen
from companion.widgets.screens.board_frame import BoardFrame
from companion.widgets.seat.desk import Desk


@pytest.fixture
def gm(bluff):
    return Screen.console(bluff)


def dares(session):
    return [entry.text for entry in session.log("public")]


def test_roll_by_roll_shows_odds_before_and_arithmetic_after_and_saves_at_the_end(gm, bluff):
    bluff.do("set Ada.die 4")
    gm.press("Roll by roll").press("Ada dares")
    assert "fails 5/12 (41.7%) scores 7/12 (58.3%)" in gm.text
    gm.press("Die 1 shows 1").press("Die 2 shows 1").press("Back one roll")
    gm.press("Die 2 shows 5").press("Die 1 shows 3")
    assert "8 + 4 = 12 → scores" in gm.text
    assert dares(bluff) == []
    gm.press("Roll on screen")
    assert dares(bluff) == ["Ada dares and scores."]


def test_closing_the_roll_prompt_saves_nothing(gm, bluff):
    gm.press("Roll by roll").press("Ada dares").press("Roll on screen").press("Close")
    assert not bluff.can_undo()


def test_a_press_repeated_from_one_frame_applies_once(gm, bluff):
    press = {"type": "act", "control": int(gm.buttons("Ada dares")[0]["data-click"]), "frame": gm.page.frame}
    gm.page.handle(press)
    gm.page.handle(press)
    assert len(dares(bluff)) == 1
    assert "moved on" in gm.error


def test_two_consoles_on_one_save_follow_each_other_and_a_stale_one_is_refused(gm, bluff):
    other = Screen.console(Session(bluff.path))
    stale = {
        "type": "act",
        "control": int(other.buttons("Ben dares")[0]["data-click"]),
        "frame": other.page.frame,
    }
    gm.press("Ada dares")
    other.page.handle(stale)
    assert "moved on" in other.error
    assert "Ada dares and" in other.text
    other.press("Ben dares")
    assert "Ben dares and" in gm.text


def test_undo_warns_only_when_players_have_seen_the_step(gm, bluff):
    gm.press("Ada dares").press("Tools").press("Add note", note="hush").press("Undo")
    assert "Undo this step? ✕ Note: hush Undo it" in gm.text
    gm.press("Undo it")
    assert not bluff.log(kinds=["note"])
    assert "may already have seen" in gm.press("Undo").text
    assert len(dares(bluff)) == 1
    gm.press("Undo anyway")
    assert dares(bluff) == []
    gm.press("Redo")
    assert len(dares(bluff)) == 1


def test_the_tools_override_and_export(gm, bluff):
    gm.press("Tools").change("key", "Ben.die").press("Set", **{"Ben.die": "9"})
    assert "at most 6" in gm.error
    assert not gm.page.outbox, "a refused form keeps its draft"
    gm.press("Set", **{"Ben.die": "5"}).change("seat", "Ben").press("JSON")
    assert json.loads(gm.downloaded())["view"]["dice"] == {"Ben": 5}


def test_a_seats_code_can_be_shown_with_no_other_secret_on_screen(gm):
    gm.press("Seats").press("Show code", 1).press("Next: Ben")
    assert [image["alt"] for image in gm.soup.select("img")] == ["QR code of the link for Ben"]
    assert "secret die" not in gm.text


def test_a_hidden_step_sends_a_board_nothing(bluff):
    board = Screen.board(bluff, "Ben")
    frame = board.page.frame
    bluff.do("set Ada.die 6")
    board.page.tick()
    assert board.page.frame == frame
    assert board.press("Ben dares").error is None


def test_a_players_desk_is_only_theirs(bluff):
    desk = Desk(bluff, "Ben")
    attempts = [
        lambda: desk.state,
        lambda: desk.view_of("Ada"),
        lambda: desk.log(seat="gm"),
        lambda: desk.do(["dare", "Ada"], seat="Ada"),
        lambda: desk.preview(["dare", "Ben"]),
    ]
    for attempt in attempts:
        with pytest.raises(Refusal, match="only as itself"):
            attempt()


def test_a_reissued_link_shuts_an_open_page(gm, bluff):
    board = Screen(lambda: BoardFrame(Session(bluff.path), "Ada", bluff.tokens()["Ada"]))
    press = {
        "type": "act",
        "control": int(board.buttons("Ada dares")[0]["data-click"]),
        "frame": board.page.frame,
    }
    gm.press("Seats").press("New link", 1).press("Issue it")
    board.page.handle(press)
    assert dares(bluff) == []
    assert "no longer opens a seat" in board.text
    assert "secret die" not in board.text


@pytest.mark.parametrize(
    "message",
    [
        {},
        {"type": "act"},
        {"type": "act", "frame": 1, "control": -1},
        {"type": "act", "frame": [], "control": 0},
        {"type": "memory", "memory": {"tab": "tools"}},
    ],
)
def test_nonsense_from_a_browser_changes_nothing(bluff, message):
    board = Screen.board(bluff, "Ben")
    board.page.handle(message)
    assert "Ben dares" in board.text
    assert not bluff.can_undo()


def test_a_player_is_told_of_a_failed_save_but_not_where_it_lies(bluff, monkeypatch):
    def fail(*_, **__):
        raise SaveError(f"{bluff.path}: the disk is full")

    monkeypatch.setattr(bluff, "do_all", fail)
    board = Screen.board(bluff, "Ben").press("Ben dares")
    assert "tell the GM" in board.error
    assert bluff.path.name not in board.page.html


def test_a_screen_that_fails_to_draw_leaves_undo_within_reach(gm, bluff, monkeypatch):
    monkeypatch.setattr("companion.widgets.kit.page.LOG.exception", lambda message: None)
    monkeypatch.setattr("tests.example.bluff.board.Board.render", lambda self: 1 / 0)
    bluff.do("note hush")
    assert "cannot be shown" in gm.text
    gm.press("Undo").press("Undo it")
    assert not bluff.can_undo()


def test_a_bug_shows_a_plain_message_and_no_traceback(bluff, monkeypatch):
    logged = []
    monkeypatch.setattr("companion.widgets.kit.page.LOG.exception", logged.append)
    monkeypatch.setattr(bluff, "do_all", lambda *_, **__: {}["the secret"])
    board = Screen.board(bluff, "Ben").press("Ben dares")
    assert "Something went wrong" in board.error
    assert "the secret" not in board.page.html
    assert logged
