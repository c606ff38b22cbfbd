"""Named parameters, `Several`, `together`, `seats` and `tell`, in one-file games."""

import textwrap
from fractions import Fraction
from pathlib import Path

import pytest
from playwright.sync_api import expect

from companion import CompanionError, Refusal, Session, simulate, solve
from companion.analysis.checking import check_by_playing
from companion.core.commands import Command
from companion.core.sheets import Sheet
from companion.play import catalog
from companion.testing import GameContract, Screen
from tests.support.browser import PHONE, press

GAMES = Path(__file__).parent / "games"
TOP = "from companion import GM, Field, Hidden, Named, Offer, Own, Refusal, Rules, Several, move\n"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("COMPANION_HOME", str(tmp_path / "home"))


@pytest.fixture
def start(tmp_path):
    sessions = []

    def create(game, *names, seed=1):
        players = Sheet.of("roster", [["player"], *([name] for name in names)]) if names else None
        path = tmp_path / f"{len(sessions)}.companion"
        sessions.append(Session.create(path, str(GAMES / game), players=players, seed=seed))
        return sessions[-1]

    yield create
    for session in sessions:
        session.close()


@pytest.fixture
def written(tmp_path):
    def write(body):
        head = "class Game(Rules, players=2):\n    over: bool = False\n"
        tail = "    def result(self, tables):\n        return [1, 0] if self.over else None\n"
        file = tmp_path / "game.py"
        file.write_text(TOP + head + textwrap.indent(textwrap.dedent(body), "    ") + tail)
        return str(file)

    return write


def said(session, seat):
    return [entry.text for entry in session.log(seat)]


def open_to(session, seat):
    at = session.position()
    return [str(move) for move in at.game.moves(at.tables, at.state, seat)]


def test_later_options_follow_from_earlier_ones_and_a_seat_is_typed_as_its_name(start):
    session = start("spies.py", "Ada Byron", "Bo", "Cy")
    assert open_to(session, "Ada Byron")[:3] == ["play Peek Bo", "play Peek Cy", "play Rest"]
    session.do("play rest", seat="Ada Byron")
    session.do("play peek ada byron", seat="Bo")
    assert said(session, "public")[-2:] == ["Bo: Play Peek, Ada Byron.", "Bo looks at Ada Byron’s card."]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("play", "The card is needed. Choose from: Peek, Rest"),
        ("play Poke Bo", "no card called “Poke”"),
        ("play Peek", "The player is needed. Choose from: Bo, Cy"),
        ("play Peek Ada", "no player called “Ada”"),
        ("play Rest Bo", "no target called “Bo”"),
        ("spend 1 1 1", "cannot be chosen again"),
        ("spend", "choose 1 to 2, not 0"),
        ("spend 1 1 2", "choose 1 to 2, not 3"),
        ("accuse Bo", "Look at a card first"),
        ("hint Bo Careful", "Only the GM"),
    ],
)
def test_a_refusal_names_its_cause(start, words, cause):
    session = start("spies.py", "Ada", "Bo", "Cy")
    with pytest.raises(Refusal, match=cause):
        session.do(words, seat="Ada")
    assert not session.can_undo()


def test_several_come_as_a_tuple_in_no_order_with_a_move_for_each_handful(start):
    session = start("spies.py", "Ada", "Bo", "Cy")
    assert open_to(session, "Ada")[3:] == ["spend 1", "spend 2", "spend 1 1", "spend 1 2"]
    session.do("spend 2, 1", seat="Ada")
    assert session.view()["coins"][0] == [1]
    assert said(session, "Bo")[-1] == "Ada: Spend 1, 2 — (1, 2)."


def test_what_is_told_reaches_its_seat_alone_and_its_bot_after_a_reload(start):
    session = start("spies.py", "Ada", "Bo", "Cy")
    session.do("play Peek Cy", seat="Ada")
    line = f"Cy holds {session.view()['cards'][2]}"
    with Session(session.path) as loaded:
        at = loaded.position()
        for seat in ("Ada", "Bo", "Cy"):
            assert (f"{line}." in said(loaded, seat)) == (seat == "Ada")
            assert (line in at.game.view(at.tables, at.state, seat).observations[-1].text) == (seat == "Ada")
        assert f"{line}." not in said(loaded, "public")


def test_the_gm_has_a_move_with_free_text_at_any_time(start):
    session = start("spies.py", "Ada", "Bo", "Cy")
    console = Screen.console(session)
    console.press("Hint Bo").press("Hint Bo", text="Mind <b>Cy</b>")
    assert said(session, "Bo")[-1] == "Mind <b>Cy</b>."
    assert not any("Mind" in line for line in said(session, "Cy"))
    assert session.position().status == "Ada to move"


def test_several_are_tapped_one_by_one(start):
    session = start("spies.py", "Ada", "Bo", "Cy")
    assert Screen.board(session, "Ada").press("Spend 1").press("Spend 1").press("Done").error is None
    assert session.view()["coins"][0] == [2]


def test_a_seat_that_is_kept_in_a_field_is_a_plain_number_before_and_after_a_reload(start, written):
    game = written("""
        last: int = 0
        @move(rival=lambda self, tables: self.seats)
        def point(self, tables, chance, rival):
            was, self.last = self.last, rival
            return f"{self.turn} {rival:>3} {rival:d} {was} {self.seats[was]}"
        """)
    session = start(game, "Ada", "Bo")
    session.do("point Bo"), session.do("point Ada")
    assert said(session, "Bo")[-2:] == ["Ada  Bo 1 0 Ada.", "Ada Ada 0 1 Bo."]


def test_a_game_keeps_its_own_seats_and_tell_and_its_turn_stays_a_number(start, written):
    game = written("""
        seats: int = 3
        @move
        def tell(self, tables, chance):
            self.seats -= 1
            return f"at {self.turn}, {self.seats} left"
        """)
    assert start(game).do("tell").events[0].text == "Ilse: Tell — at 0, 2 left."


def test_dice_are_not_shown_beside_a_private_word(start, written):
    game = written("""
        @move
        def listen(self, tables, chance):
            self.tell(f"You hear {chance.roll('Noise', 1, 6).total}", to=self.turn)
        """)
    session = start(game, "Ada", "Bo")
    session.do("listen", dice=[5])
    assert (said(session, "Ada")[-1], said(session, "Bo")[-1]) == ("You hear 5.", "Ada: Listen.")


@pytest.mark.parametrize("order", [("Ada", "Bo"), ("Bo", "Ada")])
def test_seats_choose_together_in_any_order_and_unseen(start, order):
    session, signs = start("signs.py", "Ada", "Bo"), {"Ada": "Rock", "Bo": "Paper"}
    first, second = order
    before = said(session, second), session.view(second), said(session, "public")
    session.do(["show", signs[first]], seat=first)
    assert (said(session, second), session.view(second), said(session, "public")) == before
    with pytest.raises(Refusal, match="nothing to choose"):
        session.do("show Scissors", seat=first)
    with Session(session.path) as loaded:
        loaded.do(["show", signs[second]], seat=second)
    assert said(session, "public")[-3:] == ["Ada shows Rock.", "Bo shows Paper.", "Bo wins (Ada −1, Bo 1)."]
    session.undo()
    assert (open_to(session, first), len(open_to(session, second))) == ([], 3)


def test_the_gm_says_whose_choice_it_is_unless_one_alone_is_awaited(start):
    session = start("signs.py", "Ada", "Bo")
    with pytest.raises(Refusal, match=r"Say whose choice this is .*: Ada and Bo"):
        session.do("show Rock")
    session.do("show Rock", seat="Bo"), session.do("show Paper")
    assert session.view()["result"] == [1, -1]


def test_a_seat_without_options_is_none_and_an_override_reopens_a_choice_that_it_closed(start):
    session = start("draft.py", "Ada", "Bo", "Cy")
    session.do(["set", "hands", "[[1, 2], [3, 4], []]"])
    session.do("keep 1", seat="Ada")
    session.do(["set", "hands", "[[5, 2], [3, 4], []]"])
    assert open_to(session, "Ada") == ["keep 5", "keep 2"]
    assert said(session, "Ada")[-1] == "Ada’s choice is no longer open, and does not count."
    session.do("keep 3", seat="Bo"), session.do("keep 5", seat="Ada")
    assert session.view()["kept"] == [[5], [3], []]


def test_a_choice_does_not_outlast_an_override_that_ends_the_choosing(start):
    session = start("draft.py", "Ada", "Bo")
    session.do(deal := ["set", "hands", "[[1, 2], [3, 4]]"])
    session.do("keep 1", seat="Ada")
    session.do(["set", "hands", "[[], []]"]), session.do(deal)
    assert open_to(session, "Ada") == ["keep 1", "keep 2"]


def test_a_press_is_not_stale_for_a_choice_that_its_seat_cannot_see(start):
    session = start("signs.py", "Ada", "Bo")
    seen = session.revision
    session.do("show Rock", seat="Ada")
    session.do_all([Command(("show", "Paper"), "Bo")], seen=seen, writer="Bo")
    assert session.view()["result"] == [-1, 1]


def test_seats_write_free_text_together(start, written):
    game = written("""
        @move(together=True, clue=Field("clue", "Clue"))
        def write(self, tables, chance, clue):
            return " / ".join(clue)
        """)
    session = start(game, "Ada", "Bo")
    session.do("write red fox", seat="Bo")
    assert (said(session, "Bo")[-1], open_to(session, "Bo")) == ("Bo chooses: Write red fox.", [])
    session.do("write owl", seat="Ada")
    assert said(session, "public")[-1] == "Write: all have chosen — owl / red fox."


def test_a_label_is_followed_by_the_choices_on_its_buttons_and_in_the_log(start, written):
    game = written("""
        NOTE = Named(Field("note", "Note", optional=True))
        @move(Offer("Give away"), who=lambda self, tables: self.seats, note=NOTE)
        def gift(self, tables, chance, who, note):
            pass
        """)
    session = start(game, "Ada", "x=1")
    assert [option.label for option in session.options()] == ["Give away Ada", "Give away x=1"]
    assert session.do(["gift", "x=1"]).events[0].text == "Ada: Give away x=1."


def test_the_gms_press_for_a_player_is_stale_once_that_player_has_moved(start):
    session = start("draft.py", "Ada", "Bo")
    session.do(["set", "hands", "[[1, 2], [1, 2]]"])
    seen = session.revision
    session.do("keep 1", seat="Ada"), session.do("keep 1", seat="Bo")
    with pytest.raises(Refusal, match="moved on"):
        session.do_all([Command(("keep", "2"), "Bo")], seen=seen, writer="gm")


def test_the_gm_hears_why_a_rule_failed_when_acting_for_a_player(start, written):
    game = written("""
        pile: Hidden[list[int]]
        @move
        def take(self, tables, chance):
            self.pile.pop()
        """)
    session = start(game, "Ada", "Bo")
    assert "pop from empty list" in Screen.console(session).press("Take").error
    assert "pop from empty list" not in Screen.board(session, "Ada").press("Take").error


def test_several_rounds_of_sealed_bids_are_solved_where_best_play_never_leads_too():
    solution = solve(str(GAMES / "auction.py"))
    assert solution.value == pytest.approx([1 / 2, 1 / 2])
    shares = [sum(worth.share for worth in worths) for *_, worths in solution.strategy()]
    assert len(shares) > 20
    assert shares == pytest.approx([1] * len(shares))


def test_phones_and_the_console_offer_each_seat_its_choice(start):
    session = start("signs.py", "Ada", "Bo")
    ada = Screen.board(session, "Ada")
    assert "Your choice" in ada.text
    assert "Waiting for the others" in ada.press("Show Rock").text
    assert "Show Rock" not in Screen.board(session, "public").text
    assert "Bo wins" in Screen.console(session).press("Show Paper").text


def test_a_simultaneous_game_is_solved():
    """Rock wins double, which makes the equilibrium 1/4, 1/2, 1/4."""
    solution = solve(str(GAMES / "signs.py"), dials={"rock": 2})
    assert solution.value == pytest.approx([0, 0])
    for _, _, _, worths in solution.strategy():
        assert [worth.share for worth in worths] == pytest.approx([1 / 4, 1 / 2, 1 / 4])


def test_the_solver_knows_what_a_seat_was_told(written):
    body = """
        coin: Hidden[int] = 0
        won: int = -1
        def setup(self, tables, chance):
            self.coin = chance.roll("Coin", 1, 2).total
            self.tell(f"It is {self.coin}", to=LISTENER)
        @move(side=[1, 2])
        def call(self, tables, chance, side):
            self.won = int(side == self.coin)
        """
    values = []
    for listener in "01":
        file = Path(written(body.replace("LISTENER", listener)))
        text = file.read_text().replace("[1, 0] if self.over", "[self.won, 1 - self.won] if self.won >= 0")
        (copy := file.with_name(f"told_{listener}.py")).write_text(text)
        values.append(solve(str(copy)).value[0])
    assert values == pytest.approx([1, Fraction(1, 2)])


@pytest.mark.parametrize("bot", ["random", "search", "best"])
def test_a_bot_chooses_at_once_under_the_players_own_names(start, bot):
    session = start("signs.py", "Ada", "Bo")
    session.do(["bot", "Bo", bot])
    assert (len(open_to(session, "Ada")), open_to(session, "Bo")) == (3, [])
    assert not any("Bo chooses" in line for line in said(session, "Ada"))
    session.do("show Rock", seat="Ada")
    assert session.view()["result"] is not None


def test_search_beats_random_at_a_draft():
    assert simulate(str(GAMES / "draft.py"), "search,random", n=30, workers=1).estimate.wins >= 22


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("@move(card=[1])\ndef go(self, tables, chance, kard): pass\n", r"\(self, tables, chance, card\)"),
        (
            "@move(a=lambda self, tables, b: [1], b=[1])\ndef go(self, tables, chance, a, b): pass\n",
            "b= must come before",
        ),
        ("@move(when=lambda self, tables, x: 1, a=[1])\ndef go(self, tables, chance, a): pass\n", "any of a"),
        ("@move(a=lambda self, tables: 1 / 0)\ndef go(self, tables, chance, a): pass\n", "ZeroDivision"),
        ("@move(a=[1], b=lambda self, a: [1])\ndef go(self, tables, chance, a, b): pass\n", "any of a"),
        ("@move(a=lambda self, tables: None)\ndef go(self, tables, chance, a): pass\n", "a= must return"),
        ("@move(a='cards')\ndef go(self, tables, chance, a): pass\n", "write a= as"),
        ("@move(to=GM)\ndef go(self, tables, chance): pass\n", r"Offer\(to=GM\)"),
        ("@move(a=Field('a', 'A', int))\ndef go(self, tables, chance, a): pass\n", "kind is"),
        ("@move(a=Named([1]), b=[1])\ndef go(self, tables, chance, a, b): pass\n", "not Named first"),
        ("@move(a=[[1]])\ndef go(self, tables, chance, a): pass\n", "a choice is a number"),
        ("@move(a=Several(range(40), 9))\ndef go(self, tables, chance, a): pass\n", "at most 10,000"),
        ("@move(a=[1, None], b=[1, None])\ndef go(self, tables, chance, a, b): pass\n", "written alike"),
        ("@move\ndef go(self, tables, chance): self.tell('x', to=None)\n", "to= takes a seat"),
        ("@move\ndef go(self, tables, chance): self.tell('x' * 5000)\n", "4,000 characters"),
        (
            "@move(together=True)\ndef go(self, tables, chance): pass\n"
            "@move\ndef no(self, tables, chance): pass\n",
            "“no” cannot be open too",
        ),
    ],
)
def test_a_mistake_is_told_by_its_line(written, body, cause):
    with pytest.raises(CompanionError, match=rf"game.py, line \d+: .*{cause}"):
        check_by_playing(catalog.game(written(body)))


def test_a_number_of_a_vast_range_is_typed_and_not_listed(start, written):
    game = written("""
        @move(gold=Field("gold", "Gold", "number", low=0, high=10**12))
        def bid(self, tables, chance, gold):
            return gold + 1
        """)
    assert start(game).do("bid 123456").events[0].text == "Ilse: Bid 123456 — 123457."


def test_a_game_that_awaits_nobody_has_no_moves_for_bots(tmp_path):
    with Session.create(tmp_path / "save", "gossip") as session:
        assert open_to(session, "gm") == []


def test_free_text_cannot_be_solved(written):
    game = written("""
        @move(word=Field("word", "Word"))
        def say(self, tables, chance, word):
            self.over = True
        """)
    with pytest.raises(CompanionError, match="“Say” takes free text"):
        solve(game)


class TestSpies(GameContract):
    game = GAMES / "spies.py"


class TestDraft(GameContract):
    game = GAMES / "draft.py"


@pytest.mark.browser
def test_two_phones_choose_at_once_through_a_reload(start, serve, visit):
    session = start("signs.py", "Ada", "Bo")
    server = serve(session.path)
    ada, bo = (visit(server.link(seat, session.path), PHONE) for seat in ("Ada", "Bo"))
    press(ada, "Show Rock")
    ada.reload()
    expect(ada.locator(".onefile")).to_contain_text("Waiting for the others")
    expect(bo.locator(".onefile")).to_contain_text("Your choice")
    press(bo, "Show Paper")
    for page in (ada, bo):
        expect(page.locator(".onefile")).to_contain_text("Ada shows Rock. Bo shows Paper.")
