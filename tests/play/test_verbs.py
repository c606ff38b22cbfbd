import pytest

from companion.core.commands import Command
from companion.core.errors import Refusal
from companion.core.events import GM, public
from companion.core.names import find
from companion.play import catalog
from companion.play.position import EVENING_VERBS
from companion.saves import Session
from companion.testing import Screen
from tests.example.bluff.game import Bluff


class Hunters(Bluff):
    """One of its verbs is also a shared one."""

    def check(self, tables, state, command):
        find(command.verb, ["track", "tall"], "command")
        if command.seat == GM:
            raise Refusal("Only a hunter can follow a trail.")

    def apply(self, tables, state, command, chance):
        return [public("The trail is warm.")]


def test_an_outside_games_verb_comes_first_and_the_panels_still_work(bluff, monkeypatch):
    monkeypatch.setattr(type(bluff.game), "verbs", ("track", "tall"))
    monkeypatch.setattr(Bluff, "check", Hunters.check)
    monkeypatch.setattr(Bluff, "apply", Hunters.apply)
    assert bluff.do("track Deer 3", seat="Ada").events[0].text == "The trail is warm."
    with pytest.raises(Refusal, match="Only a hunter"):
        bluff.do("track Doom 3")
    assert bluff.do("tell Ada Hush.").events[0].text == "From the GM: Hush."
    bluff.do("tray track Doom 3")
    Screen.console(bluff).press("At the table").press("Raise Doom")
    assert bluff.trackers() == {"Doom": 4}


@pytest.mark.parametrize("game", catalog.PACKAGES)
def test_our_games_leave_every_shared_verb_free(tmp_path, game):
    with Session.create(tmp_path / "save", game) as session:
        session.do("deck Fate standard")
        assert "from Fate" in session.do(["deal", "fate", session.position().players[0], "2"]).events[0].text
        at = session.position()
        for seat in (GM, *at.players[:2]):
            for verb in set(EVENING_VERBS) - {"deal"}:
                for args in ((), (at.players[0], "3"), ("Doom", "by=1")):
                    assert at.as_shared(Command((verb, *args), seat)), (seat, verb, args)


@pytest.mark.parametrize("game", [*catalog.PACKAGES, "kuhn_poker"])
def test_the_prefix_of_a_shared_command_works_in_every_game(tmp_path, game):
    with Session.create(tmp_path / "save", game) as session:
        assert session.do("tray roll 2d6", dice=[4, 5]).rolls[0].total == 9
        session.do("tray track Doom 3"), session.do("tray note Hm.")
        assert (session.trackers(), session.log()[-1].text) == ({"Doom": 3}, "Note: Hm.")
