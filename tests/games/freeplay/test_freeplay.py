import pytest

from companion.core.errors import Refusal
from companion.saves import Session
from companion.testing import GameContract, Screen

TABLE = "d6 Omens\n1-3 A heron\n4-6 A crane"


class TestContract(GameContract):
    game = "freeplay"
    steps = 5

    def secrets(self, new):
        hidden = [
            ("gm", "roll d20 to=gm"),
            ("gm", "roll d20 to=Ilse"),
            ("Ilse", "roll d20 to=gm"),
            ("gm", "draw Omens to=gm"),
            ("gm", ["shelf", "add", "d2 Plots\n1 Poison\n2 Fire"]),
        ]
        for seat, words in hidden:
            first, second = new(), new()
            for session in (first, second):
                session.do(["shelf", "add", TABLE])
                if session is second:
                    session.do(words, seat=seat)
                session.do("roll d20")
                session.do("roll d20", seat="Ilse")
                session.do("draw Omens n=5")
            yield first, second, ["public", "Marlow"]


@pytest.fixture
def session(tmp_path):
    with Session.create(tmp_path / "night.companion", "freeplay", seed=1) as created:
        yield created


def test_a_latecomer_gets_a_seat_and_the_public_log(session):
    session.do("roll d6")
    session.do("roll d6 to=gm")
    Screen.console(session).press("Players").press("Add", name="Wen Li")
    assert "Wen Li" in session.tokens()
    assert len(session.log("Wen Li", kinds=["roll"])) == 1


@pytest.mark.parametrize(
    ("seat", "words", "cause"),
    [("gm", "join ilse", "already"), ("gm", "join GM", "built-in"), ("Ilse", "join Pal", "Only the GM")],
)
def test_who_cannot_join(session, seat, words, cause):
    with pytest.raises(Refusal, match=cause):
        session.do(words, seat=seat)


def test_the_shared_screen_shows_each_players_last_public_roll(session):
    session.do("roll d20 for=initiative", seat="Ilse", dice=[17])
    session.do("roll d20 to=gm", seat="Ilse", dice=[3])
    assert "Ilse 17 d20 · initiative Marlow – no roll yet" in Screen.board(session, "public").text
