import pytest

from companion.core.events import PUBLIC
from companion.games.silvereye.model.cards import STANDARD_DECK, parse_cards
from companion.games.silvereye.screens.dashboard import Dashboard
from companion.saves import Session
from companion.testing import Screen
from companion.widgets.screens.console_frame import ConsoleFrame
from tests.games.silvereye.runs import TABLES, play_until
from tests.support.cli import companion
from tests.support.playthrough import check_playthrough

HAND = "KS KH KD 7C 7D 2S 3S 9H"


@pytest.fixture
def session(tmp_path):
    with Session.create(tmp_path / "run.companion", "silvereye", seed=3) as opened:
        yield opened


@pytest.fixture
def phone(session):
    session.do(f"set hand {HAND}")
    return Screen.board(session, "Ilse")


def test_a_selection_is_previewed_both_ways_and_then_assigned(session, phone):
    phone.press("King of Spades").press("King of Hearts")
    assert "▲ Upper 54 Load +4 → 4 Surcharge +0 projected" in phone.text
    assert "▼ Lower 57 Load +4 → 4 Surcharge +4 projected" in phone.text
    phone.press("Assign Lower")
    assert session.view()["lower"] == 57
    assert "Tap one to five cards" in phone.text


def test_a_ranked_discard_is_selected_by_a_tap(session, phone):
    session.do("set hand AH JH 8H 3H KS 9D 6C 2S")
    assert "Flush: 61.4%" in phone.press("Sort by").press("Best discards").text
    phone.press("Then about").press("Discard")
    assert sorted(session.view()["exhausted"]) == ["2S", "6C", "9D", "KS"]


def test_a_play_that_collapses_the_run_is_flagged_and_asks_first(session, phone):
    session.do("set load 85")
    phone.press("Best plays").press("Lower 262")
    assert phone.text.count("collapses the run") == 1
    phone.press("Assign Lower")
    assert session.view()["status"] == "playing"
    assert "Bio Load reached its limit" in phone.press("Yes, do it").text


def test_discard_odds_on_request(session, phone):
    session.do("set hand 2H 5H 9H KH 3S 7C JD QS")
    for card in ("Three of Spades", "Seven of Clubs", "Jack of Diamonds", "Queen of Spades"):
        phone.press(card)
    assert "Flush 61.4% 1083/1763" in phone.press("Discard odds").text


def test_watchers_see_the_hand_and_cannot_play_it(session, phone):
    Screen.console(session).change("pilot", "Tomo")
    assert "▲ Upper 26" in phone.press("King of Spades").text
    assert not phone.buttons("Assign")
    shared = Screen.board(session, PUBLIC)
    assert (len(shared.soup.select(".sv-card")), shared.buttons("King")) == (8, [])


def test_a_face_down_card_is_a_gamble_and_only_the_gm_can_peek(session):
    play_until(session, lambda view: view["face_down"])
    phone, console = Screen.board(session, "Ilse"), Screen.console(session)
    assert "A gamble on 1 face-down card" in phone.press("Face-down card").text
    assert not phone.buttons("Peek")
    assert not console.press("Peek").buttons("Face-down card")
    assert "turned over" in phone.press("Discard").text


def test_the_gm_taps_in_physical_draws(session):
    console = Screen.console(session).change("physical", "yes")
    session.do("set round 1")
    console.press("Ace of Spades").press("Two of Clubs").press("Deal 2 of 8")
    assert session.view()["hand"] == ["AS", "2C"]
    assert "The GM is entering" in Screen.board(session, "Ilse").text


def test_a_modification_is_bought_for_a_card_of_the_deck(session):
    play_until(session, lambda view: view["station"])
    phone, reloaded = Screen.board(session, "Ilse"), Screen.board(session, "Ilse")
    phone.press("C…").press("Two of Clubs").press("Close")
    assert not phone.press("C…").soup.select("[data-unsaved]")
    reloaded.page.handle({"type": "memory", "memory": phone.press("Nine of Hearts").page.memory})
    reloaded.press("C…").press("Buy")
    assert [card[:3] for card in session.view()["deck"] if "+" in card] == ["9H+"]


def test_every_screen_of_a_won_run_draws(tmp_path):
    with Session.create(tmp_path / "won.companion", "silvereye", seed=1) as session:
        screens, drawn = [Screen.console(session), Screen.board(session, PUBLIC)], set()

        def over(view):
            if (view["round"] // 6, view["phase"]) not in drawn:
                drawn.add((view["round"] // 6, view["phase"]))
                for screen in screens:
                    assert f"Round {view['round']}" in screen.text
                    assert screen.error is None
            return view["ending"]

        play_until(session, over)
        assert "The run is won" in screens[1].text
    assert {phase for _, phase in drawn} == {"play", "mastery", "event", "ordinance", "station", "over"}


def test_the_dashboard():
    screen = Screen(lambda: Dashboard(TABLES))
    screen.change("cards", "as A♥").change("deck_growth", "2")
    assert "Final score 116 115" in screen.text
    assert "“ZZ” is not a card" in screen.change("cards", "zz").text
    screen.press("Hand odds").change("size", 5)
    assert "Four of a Kind 1/4165" in screen.text
    assert "no other AS in the deck" in screen.change("removed", "AS AS").text
    assert "1083/1763" in screen.change("removed", "").press("Discard odds").text
    assert "Characters (1)" in screen.press("Content").change("find", "sexton").text


def test_the_command_line_plays_a_fresh_save(tmp_path):
    save = tmp_path / "cli.companion"
    companion("new", "silvereye", save, "--seed", 1, "--set", "authority=ferry")
    hand = companion("show", save, "--seat", "public", "--json").json["view"]["hand"]
    assert companion("do", save, "--as", "Ilse", "assign", "lower", hand[0].lower()).code == 0
    again = companion("do", save, "discard", hand[0])
    assert (again.code, f"no {hand[0]} in the hand" in again.err) == (2, True)


def test_the_playthrough(session):
    commands = play_until(session, lambda view: view["round"] == 2)
    while session.can_undo():
        session.undo()
    skip = [("gm", "set round 6"), ("Tomo", "assign lower ??")]
    steps = [("Ilse", words) for words in commands] + skip
    introduction = "The first round and station of seed 3, then a jump to a round of face-down records."
    check_playthrough(session, introduction, steps, ["Tomo"])


def test_a_gamble_on_the_last_assignment_asks_first(session):
    session.do("set round 6")
    session.do("set assignments 1")
    phone = Screen.board(session, "Ilse").press("Face-down card")
    assert phone.text.count("The last assignment, and the total may fall short") == 2
    phone.press("Assign Upper")
    assert session.view()["status"] == "playing"


def test_a_gamble_on_three_cards_is_an_estimate_and_still_warns_of_collapse(session):
    for words in ("set round 6", "set load 98"):
        session.do(words)
    while session.view()["face_down"] < 3:
        session.do(["discard", *session.view()["hand"][:5]])
    phone = Screen.board(session, "Ilse")
    for place in range(3):
        phone.press("Face-down card", place)
    assert "Estimates from 1,000 samples" in phone.text
    assert phone.text.count("Collapse, now or projected: about 100%") == 2


def test_a_move_that_uses_up_the_last_cards_asks_first(session):
    session.do("set discards 20")
    while session.view()["draw_pile"]:
        session.do(["discard", *session.view()["hand"][:4]])
    session.do(["discard", *session.view()["hand"][:5]])
    phone = Screen.board(session, "Ilse")
    for card in parse_cards(session.view()["hand"]):
        phone.press(card.spoken)
    assert phone.text.count("The last cards, and the total falls short") == 2
    assert "This will leave nothing to play" in phone.press("Discard").text
    assert session.view()["status"] == "playing"


def test_the_calculator_and_the_odds_name_what_no_run_can_have():
    screen = Screen(lambda: Dashboard(TABLES))
    assert "No run has deck growth ×3" in screen.change("deck_growth", "3").text
    assert "at most 4 here, not 9" in screen.change("original_cards", "9").text
    screen.press("Discard odds").change("hand", " ".join(map(str, STANDARD_DECK[:17])))
    assert "at most 16 cards, not 17" in screen.text


def test_roll_by_roll_asks_for_cards_except_while_one_is_face_down(session):
    session.do(f"set hand {HAND}")
    console = Screen(lambda: ConsoleFrame(session)).press("Roll by roll")
    assert "Deck of round 1 1d44" in console.press("Two of Spades").press("Discard").text
    console.press("Roll on screen").press("Done")
    assert session.view()["exhausted"] == ["2S"]
    session.do("set round 6")
    shown = parse_cards(session.view()["face_up"])[0].spoken
    assert "Deck of round 6" not in console.press(shown).press("Discard").text
    assert len(session.view()["exhausted"]) == 1
