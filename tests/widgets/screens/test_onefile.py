import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect

from companion.core.files import bundled
from companion.saves import Session
from companion.testing import Screen
from companion.widgets.screens.app import App
from tests.support.browser import PHONE, audit, eventually, press

GAMES = Path(__file__).parents[2] / "rules/games"
PIG = (bundled("notebooks") / "own-game" / "games" / "pig.py").read_text(encoding="utf-8")


@pytest.fixture
def games(data_folder):
    (folder := data_folder / "games").mkdir()
    return folder


def test_a_broken_file_has_a_card_and_spoils_nothing(games):
    shutil.copy(GAMES / "hands.py", games)
    (games / "broken.py").write_text("class Broken(\n")
    (games / "reign.py").write_text(PIG)
    home = Screen(App)
    assert all(
        text in home.text for text in ("broken.py, line 1", "another name", "Kuhn Poker", "Rock, paper")
    )
    assert "Ilse to move" in home.press("Try the example: Hands").text


def test_a_new_game_takes_dials_and_resumes_under_a_changed_file(games):
    (games / "hog.py").write_text(PIG.replace("class Pig", "class Hog"))
    assert "Goal: 30" in Screen(App).press("New game: Hog").press("Start the game", goal="30").text
    (games / "hog.py").write_text(PIG.replace("class Pig", "class Hog").replace("Roll to", "Throw to"))
    home = Screen(App).press("Resume Hog")
    assert all(text in home.text for text in ("has been edited", "Roll to build"))
    assert "Throw to build" in home.press("Go on with the changed file").text


def test_a_save_whose_own_version_is_gone_is_offered_the_file(games, data_folder):
    (games / "hog.py").write_text(PIG.replace("class Pig", "class Hog"))
    Screen(App).press("Try the example: Hog")
    (games / "hog.py").write_text(PIG.replace("class Pig", "class Hog").replace("scores", "points"))
    shutil.rmtree(data_folder / "named-games")
    home = Screen(App).press("Resume Hog")
    assert ("has changed" in home.text, "companion adopt" in home.text) == (True, False)
    assert "Scores: 0, 0" in home.press("Go on with the changed file").text
    assert "Points 0" in home.press("Go on").text


def test_open_pages_notice_an_edit_to_the_file(tmp_path):
    (file := tmp_path / "hog.py").write_text(PIG)
    with Session.create(tmp_path / "save", file) as session:
        console, home = Screen.console(session), Screen(lambda: App(str(file)))
        odds = Screen(lambda: App(str(file))).press("Open the odds dashboard")
        assert "has been edited" not in console.text
        file.write_text(PIG.replace("goal: int = 100", "goal: int = 100\n        bonus: int = 1"))
        assert "has been edited" in console.text
    assert "bonus" in odds.text
    assert "Bonus: 1" in home.press("Try the example").text


def test_odds_name_once_what_every_outcome_shares(tmp_path):
    (file := tmp_path / "hog.py").write_text(PIG.replace("self.pot += face", "self.scores[1] += 1"))
    with Session.create(tmp_path / "save", file) as session:
        text = Screen.console(session).text
    assert ("Rolls 2 1/6" in text, text.count("Marlow’s scores 1")) == (True, 1)


def test_the_console_shows_odds_and_worth_and_the_tray_still_rolls(tmp_path):
    with Session.create(tmp_path / "save", "pig", settings={"goal": 10}) as session:
        console = Screen.console(session)
        assert "Rolls 1: Marlow’s turn 1/6" in console.text
        console.press("What each move is worth")
        assert eventually(lambda: "Roll best 0.7094" in console.text)
        console.press("At the table").press("d20")
        assert (console.error, session.log()[-1].kind, session.view()["pot"]) == (None, "roll", 0)


def test_playing_alone_against_a_bot_hides_its_cards(tmp_path):
    with Session.create(tmp_path / "save", "kuhn_poker", seed=1) as session:
        own, other = session.view()["cards"]
        console = Screen.console(session)
        assert other in console.text
        console.change("bot-1", "best").press("What each move is worth")
        assert eventually(lambda: "bot: best" in console.text and "can expect" in console.text)
        assert (own in console.text, other in console.text) == (True, False)


def test_the_console_asks_for_the_dice_of_the_setup_and_of_a_bot(tmp_path):
    with Session.create(tmp_path / "kuhn", "kuhn_poker") as session:
        console = Screen.console(session).press("Set up with real dice")
        console.press("King").press("Queen").press("Done")
        assert session.view()["cards"] == ["King", "Queen"]
        assert not console.press("Check").buttons("Set up with real dice")
    with Session.create(tmp_path / "pig", "pig") as session:
        console = Screen.console(session).change("bot-1", "hold_at_20").press("Roll by roll")
        assert not console.buttons("Set up with real dice")
        console.change("bots-dice", "yes").press("Roll").press("Die 1 shows 1")
        assert "Die, for Marlow’s bot" in console.text
        for _ in range(4):
            console.press("Die 1 shows 5")
        assert session.view()["scores"] == [0, 20]


def test_a_card_of_a_large_deck_is_given_by_its_name(tmp_path):
    with Session.create(tmp_path / "save", GAMES / "tricks.py", settings={"ranks": 15, "hand": 1}) as session:
        console = Screen.console(session).press("Set up with real dice")
        face = console.soup.select_one(".dialog").find("option", string="12")["value"]
        console.change("drawn:0", face).press("Roll all the rest")
        assert session.view()["hands"][0] == [12]


def test_real_dice_do_not_show_a_lone_player_the_bots_secret_move(tmp_path):
    source = (GAMES / "hands.py").read_text(encoding="utf-8")
    rolling = source.replace("chance, shape):", "chance, shape):\n        chance.roll('Nerve', 1, 6)")
    (file := tmp_path / "hands.py").write_text(rolling)
    with Session.create(tmp_path / "save", file) as session:
        console = Screen.console(session).change("bot-1", "random").press("Roll by roll")
        told = console.press("Show rock").press("Die 1 shows 3").soup.select_one(".dialog").get_text(" ")
    assert ("Ilse shows rock" in told, "Marlow shows" in told, told.count("Nerve")) == (True, False, 1)


def test_a_player_gets_no_odds_that_rest_on_what_is_hidden(tmp_path):
    with Session.create(tmp_path / "save", GAMES / "tricks.py", seed=1, settings={"ranks": 6}) as session:
        assert "The odds" in Screen.console(session).text
        assert "The odds" not in Screen.board(session, "Ilse").text
        assert not Screen.board(session, "Marlow").buttons("Play ")


def test_a_file_may_draw_its_own_picture_or_board(tmp_path):
    own = """
from companion.widgets.screens.onefile.board import Board as Standard

def picture(view):
    return "<pot> " + "o" * view["pot"]

class Board(Standard):
    def table(self, view, reader):
        return f"Only for {reader}"
"""
    (tmp_path / "mine.py").write_text(PIG + own)
    with Session.create(tmp_path / "save", tmp_path / "mine.py") as session:
        session.do("roll", dice=[3])
        assert "<pot> ooo" in Screen.console(session).text
        assert "Only for Ilse" in Screen.board(session, "Ilse").text


@pytest.mark.browser
def test_a_bot_moves_once_with_two_consoles_and_a_phone_open(tmp_path, serve, visit):
    (tmp_path / "mine.py").write_text(PIG)
    with Session.create(tmp_path / "save", tmp_path / "mine.py", seed=3) as session:
        server = serve(session.path)
        first, second, phone = visit(server.gm_link), visit(server.gm_link), visit(server.link("Ilse"), PHONE)
        first.get_by_label("Marlow is played by").select_option("hold_at_20")
        expect(phone.locator(".seats")).to_contain_text("bot: hold at 20")
        for label in ("Roll by roll", "Roll", "Die 1 shows 1", "Done"):
            press(first, label, exact=True)
        for page in (second, phone):
            expect(page.locator(".lately")).to_contain_text("Marlow rolls")
            assert not audit(page)
        session.undo()
        expect(phone.locator(".lately")).not_to_contain_text("rolls")
        assert [entry.kind for entry in session.log()] == ["setup", "bot"]
