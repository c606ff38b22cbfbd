import subprocess
import sys
from pathlib import Path

from companion.saves import Session, library
from companion.testing import Screen
from companion.widgets.screens.app import App

PARTY = b"Name;HP;STR;Attack\nAda;9 of 12;2;d20+STR>=15\n"


def test_the_gm_makes_edits_moves_and_removes_a_tracker(session):
    gm = (
        Screen.console(session)
        .press("Add a tracker")
        .press("Add", name="Day 2", value="1", most="6", look="clock")
    )
    assert len(gm.soup.select("svg path")) == 6
    assert "already" in gm.press("Add a tracker").press("Add", name="day 2", owner="public").error
    gm.press("Close").press("Day 2: 1 of 6").press("Add", amount="3")
    assert len(gm.soup.select("svg .filled")) == 4
    gm.press("Day 2: 4 of 6").press("Save", name="Fever", owner="Ilse", most="", look="")
    assert session.trackers("Ilse") == {"Fever": 4}
    gm.press("Ilse Fever 4").press("Ilse’s Fever: 4").press("Remove")
    assert session.trackers() == {}


def test_quick_taps_all_count_and_an_old_page_cannot_reveal_a_tracker(session):
    session.do("track Food 5 to=public")
    gm = Screen.console(session)
    tap = {"type": "act", "frame": gm.page.frame, "control": int(gm.buttons("Lower Food")[0]["data-click"])}
    gm.page.handle(tap)
    session.do("track Food to=gm")
    gm.page.handle(tap)
    assert (session.trackers(), session.trackers("Ilse")) == ({"Food": 3}, {})


def test_a_saved_roll_shows_odds_that_follow_its_tracker_and_asks_for_what_is_missing(session):
    ilse = Screen.board(session, "Ilse").press("Save a roll").press("Save", name="Hit", dice="d20+STR>=15")
    ilse.press("Hit needs STR").press("Roll", STR="20")
    assert session.log()[-1].data["answer"] == "yes"
    ilse.press("Add a tracker").press("Add", name="STR", value="2")
    assert "Hit 40.0% yes" in ilse.text
    assert "Hit 45.0% yes" in ilse.press("Raise STR").text
    ilse.press("Roll", expression="d1+STR")
    assert session.log()[-1].data["total"] == 4


def test_a_party_is_previewed_during_a_game_and_editable_at_its_start(session):
    gm = Screen.console(session).press("Players").upload("party.csv", PARTY)
    assert "Ada has HP 9 of 12, STR 2 and the roll Attack" in gm.text
    assert session.trackers() == {}
    gm.press("Use it").press("Players").press("Rename", -1, name="Adah").press("Remove Ilse").press("Remove")
    assert session.position().players == ["Marlow", "Odile", "Tancred", "Adah"]
    app = Screen(App).press("New game: Dice & Tables").upload("party.csv", PARTY).change("STR-1", "4")
    assert "HP 9 /12" in app.press("Start the game").text
    with Session(library.paths()[0]) as new:
        assert new.trackers("Ada") == {"HP": 9, "STR": 4}


def test_another_game_has_the_whole_evening(bluff):
    gm, ada = Screen.console(bluff).press("At the table"), Screen.board(bluff, "Ada")
    gm.press("Initiative").press("Ask them to roll")
    ada.press("Roll it")
    gm.press("Start").press("Tell").press("Send", seats=["Ada"], text="A draught.")
    assert "It is your turn" in ada.text
    assert "A draught. " in ada.press("Open handouts").text
    assert not ada.buttons("Open handouts")
    assert "your turn" not in Screen.board(bluff, "Ben").text
    gm.press("Session").press("End session 1")
    assert b"A draught." in ada.press("Download").downloaded()


def test_a_preset_becomes_a_button(session):
    session.do("track Cool 2 to=Ilse")
    ilse = Screen.board(session, "Ilse").press("Save a roll")
    picker = ilse.soup.select_one(".dialog [name=preset]")
    ilse._act(picker["data-change"], "PbtA move").press("Save", **{"value-STAT": "Cool"})
    assert "strong hit 41.7%" in ilse.buttons("PbtA move")[0].text


def test_the_gm_can_throw_real_dice_for_the_order(session):
    gm = Screen.console(session).press("Roll by roll").press("Add foes")
    gm.press("Add", name="Ogre", order="d6+1", hidden="yes").press("4")
    assert [(each.score, each.hidden) for each in session.position().evening().order.entrants] == [(5, True)]


def test_rolling_loads_neither_exact_odds_nor_the_shelfs_readers(session):
    script = (
        "import sys; from companion.saves import Session; session = Session(sys.argv[1])\n"
        "for words in ('track STR 2', 'keep Hit d20+STR', 'roll Hit'): session.do(words, seat='Ilse')\n"
        "print(sorted({'flint', 'numpy', 'companion.dice.shelving'} & set(sys.modules)))"
    )
    words, root = [sys.executable, "-c", script, session.path], Path(__file__).parents[3]
    assert subprocess.check_output(words, text=True, cwd=root).strip() == "[]"


def test_a_player_answers_with_real_dice_and_is_seen_to(session):
    for words in ("track STR 2 to=Ilse", "ask public 2d6+STR+Luck"):
        session.do(words)
    gm, ilse = Screen.console(session), Screen.board(session, "Ilse")
    ilse.press("Own dice").press("Roll", Luck="1").press("Die 1 shows 6")
    assert not ilse.buttons("Roll on screen") + ilse.buttons("Roll all the rest")
    session.do("track Torches 3 to=public")
    ilse.press("Die 2 shows 5")
    session.do("roll 2d6+STR+Luck STR=0 Luck=0", seat="Odile")
    answers = [badge.get_text() for badge in gm.soup.select(".eve-answers .badge")]
    assert (answers[0], answers[2].removeprefix("Odile ").isdigit()) == ("Ilse 14 (own dice)", True)
    assert session.log("Marlow", kinds=["roll"])[0].text == "Ilse rolls: 14 (own dice)"
    session.carry_out(session.plan("undo-mine"))
    assert "Ilse 14 (own dice)" in gm.text


def test_real_dice_for_a_secret_request_that_was_withdrawn_are_shown_to_nobody(session):
    session.do("ask Ilse d20 to=gm")
    ilse = Screen.board(session, "Ilse").press("Own dice")
    session.do("ask clear")
    assert "no longer waiting" in ilse.press("Die 1 shows 3").error
    assert session.log(kinds=["roll"]) == []


def test_a_second_foe_of_one_name_does_not_replace_the_first(session):
    gm = Screen.console(session).press("Add foes").press("Add", name="Goblin", order="12")
    assert "Goblin (12) · Goblin 2 (8)" in gm.press("Add", name="Goblin", order="8").text


def test_what_is_left_empty_is_asked_for_in_the_screens_words(session):
    session.do("track If 5")
    gm = Screen.console(session).press("Raise If").press("If: 6")
    assert gm.press("Save", value="").error == "Value needs a whole number, such as 3 or -1."
    assert "a name is needed" in gm.press("Save", name="").error
    gm.press("Close").press("Roll", expression="d1+If+Luck")
    assert "Give a value for Luck" in gm.text
    gm.press("Roll", expression="d1+If+Luck", **{"value-Luck": "2"})
    assert (session.log()[-1].data["total"], session.log()[-1].scope) == (9, "gm")
    gm.press("Initiative")
    assert "no tracker of Ilse’s gives DEX" in gm.press("Roll for them", dice="d20+DEX").error
    assert "needs a number" in gm.press("Ask them to roll", dice="d20>5").error


def test_a_handout_that_was_read_is_not_announced_again_on_the_next_visit(session):
    session.do("tell public The bell tolls.")
    Screen.board(session, "Ilse").press("Mark as read")
    assert not Screen.board(session, "Ilse").buttons("Open handouts")
    assert Screen.board(session, "Odile").buttons("Open handouts")
    session.do("tell Ilse It stops.")
    assert (
        Screen.board(session, "Ilse").soup.select_one(".eve-alert p").get_text() == "From the GM: It stops."
    )


def test_no_other_button_or_choice_publishes_a_secret_roll(session):
    session.do("keep Sneak d6 to=gm", seat="Ilse")
    ilse = Screen.board(session, "Ilse")
    for request, button in (("ask Ilse d20 to=gm", "d20"), ("ask Ilse Sneak", "Sneak")):
        session.do(request)
        assert not ilse.press(button).buttons("Roll it")
    session.do("keep Peek d20 to=gm")
    Screen.console(session).change("to", "Marlow").press("Peek")
    assert (len(session.log(kinds=["roll"])), session.log("Marlow", kinds=["roll"])) == (3, [])


def test_a_secret_answer_stays_secret_when_its_request_is_undone(session):
    session.do("ask Ilse d20 to=gm")
    Screen.board(session, "Ilse").press("Roll it")
    session.carry_out(session.plan("undo-mine"))
    assert (len(session.log(kinds=["roll"])), session.log("Marlow", kinds=["roll"])) == (1, [])


def test_a_new_bar_without_a_value_is_full(session):
    Screen.console(session).press("Add a tracker").press("Add", name="Wall", most="7")
    assert session.trackers() == {"Wall": 7}


def test_a_players_roll_lands_though_the_gm_has_just_passed_the_turn(session):
    session.do("turn add Ogre 3"), session.do("ask Ilse d20")
    ilse = Screen.board(session, "Ilse")
    tap = {"type": "act", "frame": ilse.page.frame, "control": int(ilse.buttons("Roll it")[0]["data-click"])}
    session.do("turn next")
    ilse.page.handle(tap)
    assert (ilse.error, len(session.log(kinds=["roll"]))) == (None, 1)


def test_a_players_own_dice_outlast_a_reload(session):
    session.do("ask Ilse 2d6")
    memory = Screen.board(session, "Ilse").press("Own dice").press("Die 1 shows 6").page.memory
    reloaded = Screen.board(session, "Ilse")
    reloaded.page.handle({"type": "memory", "memory": dict(memory)})
    reloaded.press("Go on rolling").press("Die 2 shows 5")
    assert (session.log()[-1].data["total"], reloaded.buttons("Go on rolling")) == (11, [])


def test_ticks_follow_a_rename_and_go_with_their_foe(session):
    session.do("foe Rat HP=5"), session.do("track HP 9 to=Ilse")
    gm = Screen.console(session).press("Tick Rat").press("Tick Ilse")
    session.do("rename Ilse Elsa"), session.do("turn clear")
    assert gm.buttons("Untick 1")
    session.do("foe Rat HP=5")
    gm.press("Take half", amount="5")
    assert session.trackers() == {"HP (Elsa)": 7, "HP (Rat)": 5}


def test_an_encounter_is_prepared_edited_and_brought_in_on_screen(session):
    gm = Screen.console(session).press("Encounters").press("Prepare", title="Ford")
    gm.press("Save", name="Orc", other="Rage", **{"cell-HP": "15", "other-value": "2"}).press("One Orc more")
    gm.press("Rage 2").press("Save", **{"cell-Damage": "d1+Rage"}).press("Bring in Ford")
    gm.press("Orc 2 15 /15").press("Damage")
    assert (session.log()[-1].data["total"], session.log()[-1].scope) == (3, "gm")
    gm.press("Mark", condition="Prone", rounds="2")
    assert "Orc 2 Prone · 2" in gm.text
