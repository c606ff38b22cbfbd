"""Links and logs belong to people, not to names."""

import pytest

from companion.core.errors import Refusal, StaleRevision, TableError
from companion.core.names import MAX_PLAYERS
from companion.core.sheets import Sheet
from companion.saves import Session
from companion.testing import Screen
from companion.widgets.screens.board_frame import BoardFrame

NEW_ISOLDE = "add-player Isolde combat=4 diplomacy=4 intrigue=4 homeworld=Newhome"


@pytest.fixture
def court(tmp_path):
    with Session.create(tmp_path / "court.companion", "gossip", seed=1) as session:
        for name in ("Isolde", "Kasimir"):
            session.do(["roll", "d6", f"to={name}", f"for=secret of {name}"])
        yield session


def told(session, seat):
    return " ".join(entry.text for entry in session.log(seat))


def phone(session, seat):
    return Screen(lambda: BoardFrame(session, seat, session.tokens()[seat]))


def test_a_newcomer_with_an_old_name_gets_neither_link_nor_log(court):
    link, page = court.tokens()["Isolde"], phone(court, "Isolde").press("Log")
    old_frame, export = page.page.frame, int(page.buttons("Markdown")[0]["data-click"])
    court.do("remove-player Isolde")
    court.do(NEW_ISOLDE)
    new_link = court.tokens()["Isolde"]
    assert court.seat_of(link) is None
    assert "secret of" not in told(court, "Isolde")
    assert "no longer opens a seat" in page.text
    page.page.handle({"type": "act", "frame": old_frame, "control": export})
    assert "no longer opens a seat" in page.error
    court.undo(), court.undo()
    assert (court.seat_of(link), court.seat_of(new_link)) == ("Isolde", None)
    assert "secret of Isolde" in page.text
    court.redo(), court.redo()
    assert (court.seat_of(link), court.seat_of(new_link)) == (None, "Isolde")


def test_link_log_and_open_page_follow_a_player_through_swapped_names(court):
    links, page = court.tokens(), phone(court, "Isolde")
    court.do("edit-player Isolde name=Tmp")
    court.do("edit-player Kasimir name=Isolde")
    assert [court.seat_of(links[name]) for name in ("Isolde", "Kasimir")] == ["Tmp", "Isolde"]
    assert "secret of Kasimir" in told(court, "Isolde")
    assert "secret of Isolde" not in told(court, "Isolde")
    assert "secret of Isolde" in page.text
    assert "secret of Kasimir" not in page.text
    assert page.press("Dice").press("d20").error is None
    assert court.log(last=1)[0].text.startswith("Tmp rolls")
    for _ in range(3):
        court.undo()
    assert court.tokens() == links


def test_a_replacement_gets_the_log_but_not_the_link(tmp_path):
    with Session.create(tmp_path / "save", "brokers", seed=1) as session:
        link, log = session.tokens()["Isolde"], session.log("Isolde")
        session.do("replace Isolde with Wren")
        assert session.seat_of(link) is None
        assert session.log("Wren")[: len(log)] == log
        session.undo()
        assert session.seat_of(link) == "Isolde"


@pytest.mark.parametrize(
    "hidden", ["roll d20 to=gm", "note hush", "roll d6 to=Ben", "set Ben.die 6", "roll d20", "turn add Ada 3"]
)
def test_a_step_that_leaves_the_game_as_a_player_sees_it_does_not_make_them_stale(bluff, hidden):
    seen = bluff.revision
    bluff.do(hidden)
    bluff.undo(), bluff.redo()
    assert bluff.do("dare Ada", seat="Ada", seen=seen).events


def test_a_step_that_changes_their_view_of_the_game_does(bluff):
    bluff.do("set Ada.die 6")
    seen = bluff.revision
    bluff.do("set Ada.die 1")
    with pytest.raises(StaleRevision):
        bluff.do("dare Ada", seat="Ada", seen=seen)


@pytest.mark.parametrize("game", ["reign", "silvereye", "freeplay"])
def test_too_many_players_are_refused(tmp_path, game):
    roster = Sheet.of("roster", [["player"], *([f"P{number}"] for number in range(MAX_PLAYERS + 1))])
    with pytest.raises((Refusal, TableError), match="at most 100 players"):
        Session.create(tmp_path / "save", game, players=roster)
