"""A save is lost in mid-play, and every open page says so and comes back."""

import shutil

import pytest
from playwright.sync_api import expect

from companion.core.errors import LostSave
from companion.saves import Session, library
from companion.testing import Screen
from companion.widgets.screens.app import App
from companion.widgets.screens.board_frame import BoardFrame
from tests.support.browser import PHONE, audit, press


@pytest.fixture
def night():
    with Session.create(library.new_path("Night"), "freeplay", title="Night") as session:
        session.do("track Doom 3 to=public")
        yield session


@pytest.mark.browser
def test_open_pages_follow_a_save_that_is_spoilt_restored_and_put_away(night, serve, visit):
    server = serve()
    gm, phone = visit(server.gm_link), visit(server.link("Ilse", night.path), PHONE)
    press(gm, "Resume Night")
    press(gm, "Tell")
    gm.locator(".dialog textarea").fill("The door is warm")
    night.path.write_bytes(b"a shopping list")
    expect(phone.get_by_text("cannot be read just now")).to_be_visible()
    expect(gm.get_by_text("“Night” is not a Companion save")).to_be_visible()
    assert "companion restore" not in gm.inner_text("body")
    assert audit(gm) == audit(phone) == []
    press(gm, "Bring back Night")
    expect(gm.locator(".dialog textarea")).to_have_value("The door is warm")
    press(gm, "Close")
    night.do("track Doom 41")
    expect(phone.get_by_text("41", exact=True)).to_be_visible()
    expect(gm.get_by_text("41", exact=True).first).to_be_visible()
    library.archive(night.path)
    expect(phone.get_by_text("has been put away")).to_be_visible()
    expect(phone.get_by_text("Doom")).to_have_count(0)
    expect(gm.get_by_text("Doom")).to_have_count(0)


def test_one_button_on_the_home_screen_brings_back_a_deleted_game(night):
    home = Screen(App)
    night.path.unlink()
    assert "moved or deleted" in home.text
    assert library.new_path("Night") != night.path
    assert "The game is back" in home.press("Bring it back").text
    assert night.trackers() == {"Doom": 3}


def test_a_renamed_save_is_not_missed_but_one_that_left_an_older_copy_is(night):
    renamed = night.path.rename(night.path.with_stem("Campaign"))
    assert Screen(App).buttons("Bring it back") == []
    shutil.copy(renamed, renamed.with_stem("Older"))
    with Session(renamed) as session:
        session.do("join Ada")
    renamed.unlink()
    assert len(Screen(App).buttons("Bring it back")) == 1


def test_a_deleted_game_can_be_deleted_for_good_and_one_put_away_is_not_missed(night, data_folder):
    with Session.create(library.new_path("Other"), "freeplay") as other:
        library.archive(other.path)
    night.path.unlink()
    home = Screen(App).press("Delete for good").press("Delete it")
    assert home.buttons("Bring it back") == []
    assert not list((data_folder / "copies").rglob("Night*"))


def test_an_earlier_state_in_the_saves_place_waits_for_the_gm_and_can_be_left_again(night, tmp_path):
    backup = shutil.copy(night.path, tmp_path)
    night.do("join Ada")
    phone, console = Screen(lambda: BoardFrame.for_token(night.tokens()["Ilse"])), Screen.console(night)
    shutil.copyfile(backup, night.path)
    assert "cannot be read just now" in phone.text
    with Session(night.path, check=False) as page, pytest.raises(LostSave, match="overwritten"):
        page.do("roll d6", seat="Ilse")
    assert "overwritten" not in console.press("Go on with the file as it is").text
    night.do("track Doom 9")
    assert "Doom" in phone.text
    assert "Ada joins the table." in Screen(App).press("Earlier copies").text
    Screen(App).press("Earlier copies").press("Go back to this")
    with Session(night.path) as session:
        assert (session.position().players[-1], session.trackers()) == ("Ada", {"Doom": 3})


def test_a_replaced_players_page_says_only_that_the_link_has_ended(tmp_path):
    with Session.create(tmp_path / "court", "brokers", seed=1) as court:
        leaver = court.position().players[0]
        board = Screen.board(court, leaver)
        court.do(["replace", leaver, "Newcomer"])
        assert "no longer opens a seat" in board.text
        assert "no seat called" not in board.text
        court.undo()
        assert "no longer opens a seat" not in board.text
