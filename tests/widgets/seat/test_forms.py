"""Forms and the roll dialog speak the game's words, and take dice as they lie."""

import random
import re

import pytest

from companion.core.commands import Command
from companion.core.errors import Refusal
from companion.core.events import GM
from companion.play import catalog
from companion.saves import Session
from companion.testing import Screen
from companion.widgets.kit import controls
from companion.widgets.seat.desk import Desk
from companion.widgets.seat.panel import SeatPanel

TYPED = {"flag": ["yes", "no"], "number": ["", "1", "50", "x"], "text": ["", "word", "two words"]}


def entered(field, luck):
    if field.kind == "choices":
        return luck.sample(list(field.choices), luck.randint(0, min(3, len(field.choices))))
    return luck.choice(TYPED.get(field.kind) or ["", *field.choices])


def test_no_form_is_refused_in_command_syntax(tmp_path):
    luck, refusals = random.Random(1), []
    for game in catalog.PACKAGES:
        with Session.create(tmp_path / f"{game}.companion", game, seed=1) as session:
            at = session.position()
        for seat in [GM, *at.players[:4]]:
            for option in list(at.game.options(at.tables, at.state, seat)) * 10:
                values = {field.name: entered(field, luck) for field in option.fields}
                try:
                    at.check(Command(option.fill(values), seat))
                except Refusal as refusal:
                    refusals.append(str(refusal))
    assert len(refusals) > 100
    assert {text for text in refusals if re.search(r"\w=|--\w", text)} == set()


class Roller(SeatPanel):
    def render(self):
        self.desk.begin_frame()
        return [
            controls.button(dice, lambda dice=dice: self.desk.do(["roll", dice], ask=True))
            for dice in ("1d100", "5d10")
        ]


@pytest.mark.parametrize(
    ("dice", "faces", "total"),
    [("1d100", "00,0", 100), ("1d100", "70 3", 73), ("1d100", "00 7", 7), ("5d10", "0 0 1 2 3", 26)],
)
def test_the_roll_dialog_takes_dice_as_thrown(tmp_path, dice, faces, total):
    with Session.create(tmp_path / "night.companion", "freeplay") as session:
        screen = Screen(lambda: Roller(Desk(session, GM))).press(dice).press("Use these", faces=faces)
        assert screen.error is None
        assert session.log(GM)[-1].data["total"] == total


def reloaded(screen, session):
    again = Screen.console(session)
    again.page.handle({"type": "memory", "memory": dict(screen.page.memory)})
    return again


@pytest.fixture
def half_rolled(tmp_path):
    """A console on which 1d20+2d6 has had its 17, and one of its sixes."""
    with Session.create(tmp_path / "court.companion", "gossip") as session:
        screen = Screen.console(session).press("At the table").press("Roll", expression="1d20+2d6")
        yield screen.press("Die 1 shows 17").press("Die 2 shows 6"), session


def test_dice_entered_before_a_reload_are_taken_up_after_it(half_rolled):
    screen, session = half_rolled
    screen = reloaded(reloaded(screen, session), session)
    assert "You had entered 17, 6," in screen.text
    session.do("roll d4", seat="Isolde")
    screen.press("Go on rolling").press("Die 1 shows 2").press("Done")
    assert session.log(GM)[-1].data["total"] == 25
    assert "half rolled" not in screen.text + reloaded(screen, session).text


@pytest.mark.parametrize("button", ["Roll on screen", "Roll all the rest"])
def test_the_screen_rolls_only_the_dice_that_have_not_been_tapped(half_rolled, button):
    screen, _ = half_rolled
    for _ in range(3):
        assert re.search(r"\[17\] \+ 2d6 \[\d, 6\]", screen.press(button).text)
        screen.press("Done").press("Roll", expression="1d20+2d6")
        screen.press("Die 1 shows 17").press("Die 2 shows 6")


def test_dice_that_were_thrown_away_do_not_come_back(half_rolled):
    screen, session = half_rolled
    second = reloaded(screen, session).press("Throw these dice away")
    for page in (screen.press("Close"), second):
        assert "half rolled" not in page.text + reloaded(page, session).text
    assert not session.can_undo()


def test_a_half_rolled_step_is_not_made_again_from_a_second_tab(half_rolled):
    screen, session = half_rolled
    second = reloaded(screen, session)
    screen.press("Die 1 shows 2")
    assert "The game has moved on" in second.press("Go on rolling").error
    assert "You had entered 17, 6," in second.text
    assert len(session.log(GM, kinds=["roll"])) == 1


def test_the_roll_dialog_ends_by_saying_who_was_told_what(tmp_path):
    with Session.create(tmp_path / "court.companion", "gossip", seed=1) as session:
        screen = Screen.console(session).press("Resolve everyone").press("Roll all the rest")
        told = {badge.text for badge in screen.soup.select(".dialog .feed .badge")}
        assert told >= {f"to {name}" for name in session.position().players}
