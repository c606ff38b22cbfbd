import pytest

from companion.saves import Session
from companion.testing import Screen


@pytest.mark.parametrize("game", ["freeplay", "gossip", "reign", "brokers", "silvereye"])
def test_every_game_renames_and_removes_a_player_from_the_console(game, tmp_path):
    with Session.create(tmp_path / "save", game, seed=1) as session:
        first, second, *_ = session.position().players
        session.do(["tell", first, "The password is heron."])
        tokens, console = session.tokens(), Screen.console(session)
        if game != "freeplay":
            console.press("At the table")
        console.press("Players").press("Rename", name="Ann with Ada")
        assert session.seat_of(tokens[first]) == "Ann with Ada"
        assert any("heron" in entry.text for entry in session.log("Ann with Ada"))
        assert Screen.board(session, "Ann with Ada").error is None
        assert console.press(f"Remove {second}").press("Remove").error is None
        assert session.seat_of(tokens[second]) is None
        session.undo(), session.undo()
        assert session.tokens() == tokens


def test_a_vote_and_the_pilots_place_follow_a_rename_and_go_with_the_player(tmp_path):
    with Session.create(tmp_path / "run", "silvereye", seed=1) as run:
        run.do(["set", "pilot", name := run.position().players[0]])
        run.do(["rename", name, "Ada"])
        assert run.view()["pilot"] == "Ada"
        run.do("remove Ada")
        assert run.view()["pilot"] is None
    with Session.create(tmp_path / "reign", "reign", seed=1) as reign:
        name = reign.position().players[0]
        while not reign.options(name):
            reign.do(reign.options()[0].fill({}))
        reign.do(reign.options(name)[0].words, seat=name)
        reign.do(["rename", name, "Ada"])
        assert reign.position().state.votes == {"Ada": 1}
        reign.do("remove Ada")
        assert reign.position().state.votes == {}
