from pathlib import Path

import pytest

from companion.analysis.bots import best
from companion.analysis.bots.registry import make_bots
from companion.core.errors import CompanionError, Refusal
from companion.saves import Session
from companion.testing import Screen
from tests.support.cli import companion

GAMES = Path(__file__).with_name("games")
BIDS = """
from companion import Own, Rules, move

class Bids(Rules, players=2):
    bids: {kind} = [0, 0]
    coins: list[int] = [9000, 9000]
    shown: list[int] = [0, 0]
    made: int = 0

    @move(choices=lambda self, tables: (1, 2, 3), secret=True)
    def bid(self, tables, chance, size):
        self.bids[self.turn] = size
        {slip}
        if self.turn == 1:
            self.shown, self.bids = self.bids, [0, 0]
        self.turn, self.made = 1 - self.turn, self.made + 1

    def result(self, tables):
        return [0, 0] if self.made >= 400 else None
"""


def bids(kind="Own[list[int]]", slip=""):
    Path("bids.py").write_text(BIDS.format(kind=kind, slip=slip))
    return "bids.py"


@pytest.mark.parametrize(
    ("kind", "slip", "field"),
    [("list[int]", "", "bids"), ("Own[list[int]]", "self.coins[self.turn] -= size", "coins")],
)
def test_a_secret_move_that_shows_its_choice_is_a_mistake(kind, slip, field):
    game = bids(kind, slip)
    for run in (companion("check", game), companion("new", game, "save"), companion("solve", game)):
        assert run.err.startswith("bids.py, line 11: this move is secret")
        assert f"“{field}”" in run.err


def test_a_secret_that_would_show_late_in_a_game_is_refused_there():
    game = bids(slip="self.coins[self.turn] -= size * (self.made == 300)")
    assert "this move is secret" in companion("check", game).err
    with Session.create("save", game) as session:
        for words in ("set made 298", "bid 1", "bid 1"):
            session.do(words)
        with pytest.raises(CompanionError, match="line 11"):
            session.do("bid 3", seat="Ilse")
        assert session.view("Marlow")["coins"] == [9000, 9000]


def test_a_secret_move_may_open_what_an_earlier_one_kept():
    with Session.create("save", bids()) as session:
        for size in (1, 2, 3, 1, 2):
            session.do(f"bid {size}")
        assert (session.view("Marlow")["shown"], session.view("Marlow")["bids"]) == ([3, 1], [None, 0])


def test_no_tab_shows_a_lone_player_the_bots_secret_move():
    with Session.create("save", GAMES / "hands.py") as session:
        console = Screen.console(session)
        session.do("bot Ilse random")
        secret = session.log(kinds=["move"])[-1].text
        assert secret.startswith("Ilse shows")
        for tab in ("Game", "At the table", "Roll tables", "Seats", "By post", "Tools", "Undo"):
            assert secret not in console.press(tab).text


def test_roll_by_roll_does_not_list_the_hidden_pile_to_a_lone_player():
    with Session.create("save", GAMES / "tricks.py", seed=1, settings={"ranks": 6}) as session:
        session.do("bot Marlow random")
        console = Screen.console(session)
        assert not console.buttons("Set up with real dice")
        console.press("Roll by roll").press("Draw")
        assert (console.soup.select_one(".dialog"), len(session.view()["hands"][0])) == (None, 3)


def seen_by(session, seat):
    at = session.position()
    return [str(observation.move) for observation in at.game.view(at.tables, at.state, seat).observations]


def test_a_step_holds_only_what_it_adds_and_a_seat_recalls_all():
    with Session.create("save", GAMES / "tug.py", seed=1) as session:
        made, sizes = [f"pull {1 + number % 3 // 2}" for number in range(60)], []
        for words in made:
            session.do(words)
            with session._database.transaction():
                sizes.append(len(session._store.get(session._store.head().state)))
        assert sizes[-1] <= sizes[12] + 4
        (
            session.do("tray roll d6"),
            session.undo(),
            session.undo(),
            session.do("note Hm."),
            session.do("pull 1"),
        )
    with Session("save") as session:
        assert seen_by(session, "Marlow") == ["None", *made[:-1], "pull 1"]


def test_the_search_bot_goes_on_from_what_it_has_worked_out():
    source = (
        (GAMES / "tug.py")
        .read_text()
        .replace('felt = chance.roll("Grip", 1, 6).total > self.drag', "felt = self.drag * (self.pulls == 0)")
    )
    Path("tug.py").write_text(source)
    with Session.create("other", "tug.py", seed=1, settings={"length": 8}) as session:
        session.do("bot Marlow search")
        for _ in range(3):
            session.do("pull 1")
        seen, worlds = session.position().state.imagined["Marlow"]
        assert (seen, {world["drag"] for world in worlds}) == (6, {session.view()["drag"]})


def test_best_says_when_it_knows_no_move():
    with Session.create("save", "kuhn_poker", seed=1) as session:
        session.do("set stakes.0 5")
        at = session.position()
        [bot] = make_bots(at.game, at.tables, 2, "best")
        with pytest.raises(Refusal, match="not known here"):
            bot(at.game.view(at.tables, at.state, "Ilse"), at.game.moves(at.tables, at.state, "Ilse"), None)
        session.do("bot Marlow best"), session.do("bet")
        assert "only thinks ahead" in session.log("Ilse", kinds=["bot"])[-1].text
        assert "only thinks ahead" not in session.log("public", kinds=["bot"])[-1].text


def test_a_book_tells_text_from_numbers():
    assert best._key((True, 2.0, "it's")) == best._key((1, 2, "it's"))
    assert len({best._key((text,)) for text in ("True", "1", "1.0")}) == 3


def test_someone_who_plays_alone_must_ask_to_see_the_values_that_can_be_overridden():
    with Session.create("save", bids()) as session:
        session.do("bot Marlow random")
        tools = Screen.console(session).press("Tools")
        assert tools.soup.find("select", attrs={"name": "key"}) is None
        assert "Bids" in tools.press("Show them").soup.find("select", attrs={"name": "key"}).get_text()
