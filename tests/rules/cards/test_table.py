"""The default screen of a card or board game: what it draws, and moves that are made by taps."""

import random

import pytest
from playwright.sync_api import expect

from companion import Refusal, Session
from companion.testing import Screen
from companion.testing.secrecy import assert_same_to_outsiders
from companion.widgets.screens.app import App
from companion.widgets.screens.board_frame import BoardFrame
from tests.support.browser import PHONE, audit, press, settle

EXAMPLES = ["masked_ball", "posy", "beacon", "heron", "wreckers"]
MARKET = """
        hand: Own[list[Pile]]
        market: Pile
        def setup(self, tables, chance):
            self.hand, self.market = [Pile(["Pie", "Pie", "Eel"]), Pile()], Pile(tables.dishes)
        def own(self, tables):
            return list(self.hand[self.turn])
        @move(card=lambda self, tables: [card for card in self.market if card.points < 3])
        def buy(self, tables, chance, card):
            pass
        @move(card=own)
        def eat(self, tables, chance, card):
            pass
        @move(card=lambda self, tables: self.own(tables)[:1], to=lambda self, _: self.seats)
        def give(self, tables, chance, card, to):
            pass
        def is_late(self, tables):
            raise Refusal("Nobody is tired yet.")
        @move(when=is_late)
        def sleep(self, tables, chance):
            self.over = True
        """


def ringed(screen, within=""):
    return [button["aria-label"] for button in screen.soup.select(f"{within} .open")]


def last_line(session):
    return session.log("public")[-1].text


def test_a_card_is_tapped_where_its_move_takes_it_from(written, start):
    phone = Screen.board(session := start(written(MARKET)), "Ilse")
    assert (ringed(phone, ".middle"), ringed(phone, ".foot")) == (["Buy Pie"], ["Eat Pie", "Eel"])
    assert "Sleep : Nobody is tired yet." in phone.text
    phone.press("Eel").press("Give Eel")
    assert ringed(phone) == ["Give Eel, Ilse", "Give Eel, Marlow"]
    phone.press("Back").press("Eel").press("Eat Eel")
    assert last_line(session) == "Ilse: Eat Eel."


def test_a_move_is_made_step_by_step_and_a_step_is_taken_back(start):
    session = start("heron")
    phone, revision = Screen.board(session, "Ilse"), session.revision
    first = ringed(phone)[0]
    cells = ringed(phone.press(first), ".board")
    assert len(cells) in (4, 8)
    assert ringed(phone.press("Take back"))[0] == first
    assert session.revision == revision
    phone.press(first).press(cells[0])
    assert last_line(session).startswith(f"Ilse plays {first.split()[1]} to {cells[0][-2:]}, and swims")
    assert len(session.log("public")) == 2
    assert {cell["title"] for cell in phone.soup.select(".cell.changed")} == {"C3", cells[0][-2:]}


def test_several_cards_are_picked_and_unpicked(written, start):
    game = written("""
        hand: Own[list[Pile]] = [Pile(["Pie", "Pie", "Eel", "Swan"]), Pile()]
        @move(cards=lambda self, tables: Several(self.hand[self.turn], 2, 3))
        def feast(self, tables, chance, cards):
            self.hand[self.turn] -= cards
            self.over = True
        """)
    phone = Screen.board(session := start(game), "Ilse").press("Feast Swan")
    assert not phone.buttons("Done")
    phone.press("Feast Pie").press("Feast Pie")
    assert ("✓ 2 of 2" in phone.text, ringed(phone)) == (True, [])
    phone.press("Take back Swan").press("Feast Eel").press("Done")
    assert (phone.error, session.view()["hand"][0]) == (None, ["Swan"])


def test_a_released_games_long_list_of_choices_becomes_steps_and_its_columns_are_tapped(written, start):
    game = written("""
        board: list[list[str]] = [["."] * 7 for _ in range(6)]
        @move(choices=lambda self, tables: [(count, face) for count in range(1, 6) for face in range(1, 7)])
        def bid(self, tables, chance, choice):
            pass
        @move(choices=lambda self, tables: [0, 6])
        def drop(self, tables, chance, column):
            pass
        """)
    phone = Screen.board(session := start(game), "Ilse")
    assert [edge.get("aria-label") for edge in phone.soup.select(".edge")[:7]] == [
        "Drop 0",
        *[None] * 5,
        "Drop 6",
    ]
    assert len(phone.buttons("Bid ")) == 5
    phone.press("Bid 3").press("Bid 3, 4")
    assert last_line(session) == "Ilse: Bid 3, 4."


def test_a_table_of_the_files_own_leaves_every_option_within_reach(written, start):
    game = written(MARKET)
    own = "from companion.widgets.screens.onefile.board import Board as Usual\n"
    game.write_text(f"{game.read_text()}\n{own}class Board(Usual):\n    table = lambda *_: 'Mine'\n")
    phone = Screen.board(session := start(game), "Ilse").press("Buy…").press("Buy Pie")
    phone.press("Eel").press("Give Eel").press("Give Eel, Marlow")
    assert [entry.text for entry in session.log()[1:]] == ["Ilse: Buy Pie.", "Ilse: Give Eel, Marlow."]


def test_numbers_in_a_list_are_never_taken_for_places_in_it(written, start):
    game = written("""
        hand: Own[list[list[int]]] = [[1, 0], []]
        @move(place=lambda self, tables: range(len(self.hand[self.turn])))
        def play(self, tables, chance, place):
            pass
        """)
    phone = Screen.board(start(game), "Ilse")
    assert (ringed(phone), len(phone.buttons("Play "))) == ([], 2)


def test_a_half_made_choice_outlasts_a_reload_and_a_rivals_choice_but_not_an_undo(start):
    session = start("wreckers")
    phone = Screen.board(session, "Ilse").press("Watch Deck")
    session.do("watch Hold Work", seat="Marlow")
    reloaded = Screen.board(session, "Ilse")
    reloaded.page.handle({"type": "memory", "memory": dict(phone.page.memory)})
    assert "You chose: Watch Deck, Work" in reloaded.press("Watch Deck, Work").text
    for seat in ("Odile", "Tancred"):
        session.do("watch Hold Work", seat=seat)
    session.undo()
    assert not phone.buttons("Back")


def test_nothing_shows_whether_a_seat_has_a_choice_that_a_secret_gave_it(written, start):
    game = written("""
        awake: Own[list[bool]] = [True, True]
        @move(together=True, when=lambda self, tables: self.awake[self.turn], step=["left", "right"])
        def creep(self, tables, chance, step):
            self.over = True
        """)
    first, second = start(game), start(game)
    second.do("set awake.1 no")
    assert_same_to_outsiders(first, second, ["Ilse", "public"])


def test_the_gm_chooses_for_whoever_has_sent_a_choice_by_post(banquet, start):
    session = start(banquet, "Ada", "Bo", "Cy")
    console = Screen.console(session).press("Choose for Cy")
    console.press(ringed(console)[0])
    assert session.deadlines.awaited() == ["Ada", "Bo"]
    assert "Cy" not in "".join(entry.text for entry in session.log("public")[1:])


def test_the_log_says_a_round_once_and_a_returning_player_reads_it_once(banquet, start):
    session = start(banquet)
    for seat, hand in zip(("Ilse", "Marlow"), session.view()["hands"], strict=True):
        session.do(["serve", hand[0]], seat=seat)
    assert [entry.text.split()[:2] for entry in session.log("public")[1:]] == [
        ["Ilse", "serves"],
        ["Marlow", "serves"],
    ]
    page = Screen(lambda: BoardFrame(session, "Ilse", session.tokens()["Ilse"]))
    assert (page.text.count("Marlow serves"), "chooses" in page.text) == (1, False)


def test_what_a_seat_was_told_stays_on_its_page(start):
    session, luck = start("wreckers", "Ada", "Bo", "Cy", "Di", "Ed", sinks=9), random.Random(0)
    lookout = session.position().players[session.view()["role"].index("Lookout")]
    for _ in range(18):
        at = session.position()
        seat = at.game.to_act(at.tables, at.state)[0]
        session.do(luck.choice(at.game.moves(at.tables, at.state, seat)), seat=seat)
    assert "Told in private You can trust" in Screen.board(session, lookout).text
    assert "You can trust" not in Screen.board(session, "public").text


def test_a_real_card_is_entered_by_its_face(banquet, start):
    console = Screen.console(session := start(banquet)).press("Set up with real dice or cards")
    assert [face["aria-label"] for face in console.soup.select(".dialog .face")] == ["Pie", "Eel", "Swan"]
    for card in ("Swan", "Swan", "Swan"):
        console.press(card)
    assert not console.buttons("Swan")
    for card in ("Pie", "Eel", "Eel"):
        console.press(card)
    assert session.view()["hands"] == [["Swan"] * 3, ["Eel", "Eel", "Pie"]]


def test_play_again_deals_anew_on_the_same_links_and_keeps_the_game_before(start):
    session = start("posy", rounds=1)
    links, dealt, phone = session.tokens(), session.view()["hand"], Screen.board(session, "Ilse")
    session.do("bot Marlow random")
    while ringed(phone):
        phone.press(ringed(phone)[0])
    ended = session.view()
    with pytest.raises(Refusal, match="Only the GM"):
        session.do("play-again", seat="Ilse")
    Screen.console(session).press("Play again")
    assert (session.tokens(), session.view()["points"]) == (links, [0, 0])
    assert session.view()["hand"] != dealt
    assert ("Game 2 begins" in phone.text, "picks" in phone.text) == (True, False)
    with Session(session.path) as opened:
        assert len(opened.log(kinds=["result"])) == 1
        opened.undo()
        assert opened.view() == ended


def test_a_seat_shows_who_is_out_and_a_hand_what_was_chosen(written, start):
    game = written("""
        hand: Own[list[Pile]] = [Pile(["Pie", "Eel"]), Pile(["Pie"])]
        out: list[bool] = [False, True]
        shielded: list[bool] = [True, False]
        @move(together=True, card=lambda self, tables: self.hand[self.turn])
        def play(self, tables, chance, card):
            self.over = self.out[self.turn] or self.shielded[self.turn]
        """)
    phone = Screen.board(start(game), "Ilse").press("Play Eel")
    assert [seat.text for seat in phone.soup.select(".seat")] == ["IIlseyouShielded", "MMarlowOutHand1"]
    assert phone.soup.select_one(".picked b").text == "Eel"


def test_the_home_screen_folds_the_examples_into_one_row():
    (fold,) = Screen(App).soup.select("details[data-key=examples]:not([open])")
    assert len(fold.select(".card")) == 8


@pytest.mark.parametrize("game", EXAMPLES)
def test_taps_reach_every_move_and_no_other(start, game):
    """Each way through the screen's steps ends in a move that a bot could make, and none is missing."""
    session, luck = start(game, "Ada", "Bo", "Cy", "Di"), random.Random(0)
    for _ in range(10):
        at = session.position()
        seat = at.game.to_act(at.tables, at.state)[0]

        def reached(taps, at=at, seat=seat):
            for stage in at.game.stages(at.tables, at.state, seat, taps):
                yield from [stage.words] * bool(stage.words)
                for tap in stage.taps:
                    yield from reached([stage.name, *taps[1:], tap.key])

        moves = at.game.moves(at.tables, at.state, seat)
        assert set(reached([])) == set(map(tuple, moves))
        session.do(luck.choice(moves), seat=seat)


@pytest.mark.browser
def test_a_game_is_played_to_its_end_by_taps_and_keys_on_two_phones(start, serve, visit):
    session = start("heron", stream=6)
    server, luck = serve(session.path), random.Random(0)
    phones = {
        "Ilse": visit(server.link("Ilse"), PHONE),
        "Marlow": visit(server.link("Marlow"), PHONE, "dark"),
    }
    tv, keys = visit(server.link("public"), {"width": 1280, "height": 720}), phones["Ilse"].keyboard
    phones["Ilse"].locator(".foot .open").first.focus()
    for key, rings in (("Enter", ".board"), ("Escape", ".foot"), ("Enter", ".board")):
        keys.press(key)
        expect(phones["Ilse"].locator(f"{rings} .open:focus")).to_have_count(1)
    keys.press("Enter")
    expect(tv.locator(".lately")).to_contain_text("Ilse plays")
    while (view := session.view())["result"] is None:
        phone = phones[view["players"][view["turn"]]]
        expect(phone.get_by_text("Your turn")).to_be_in_viewport()
        for place in (".foot", ".board"):
            target = luck.choice(phone.locator(f"{place} .open").all())
            expect(target).to_be_in_viewport(ratio=1)
            assert not audit(phone)
            target.tap()
            settle(phone)
    for page in (*phones.values(), tv):
        expect(page.locator(".ending")).to_contain_text("wins")
        assert not audit(page)
    press(visit(server.gm_link), "Play again")
    expect(phones["Ilse"].get_by_text("Your turn")).to_be_visible()


@pytest.mark.browser
@pytest.mark.slow
@pytest.mark.parametrize("game", EXAMPLES)
def test_a_hand_and_the_next_move_are_on_the_first_screen_of_a_phone(start, serve, visit, game):
    session = start(game, "Ada", "Bo", "Cy", "Wilhelmina Featherstonehaugh")
    server = serve(session.path)
    phone = visit(server.link("Ada"), PHONE)
    for part in (*phone.locator(".foot .face").all(), phone.locator(".moves")):
        expect(part).to_be_in_viewport(ratio=1)
    laptop = {"width": 1280, "height": 800}
    for page in (phone, visit(server.link("public"), laptop, "dark"), visit(server.gm_link, laptop)):
        assert not audit(page)
