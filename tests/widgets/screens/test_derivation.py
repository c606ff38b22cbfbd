import pytest

from companion.testing import Screen
from companion.widgets.screens.app import App
from companion.widgets.screens.derivation import notebook_of
from companion.widgets.screens.odds_frame import OddsFrame
from tests.support.notebooks import cells

ANSWERS = {
    "gossip": "15 rounds",
    "reign": "290 coin",
    "brokers": "two games in three",
    "silvereye": "level 38",
}


@pytest.mark.parametrize("game", ANSWERS)
def test_a_derivation_is_read_from_the_odds_dashboard_with_its_mathematics_typeset(game):
    screen = Screen(lambda: OddsFrame(game)).press("Read the derivation")
    assert screen.error is None
    assert ANSWERS[game] in screen.text
    assert "$" not in screen.text
    assert len(screen.soup.select("[role=img] > svg")) > 20
    assert len(screen.soup.select("img")) == "".join(cells(notebook_of(game), "code")).count("= chart(")
    assert not screen.soup.select("a")
    assert "What the rule text claims" in screen.press("Dashboard").text


def test_each_game_keeps_its_own_view_and_a_game_in_one_file_has_no_derivation():
    screen = Screen(App).press("I only want odds").press("Court Gossip").press("Read the derivation")
    assert "How long does a secret keep?" in screen.text
    assert "The answer" not in screen.press("Silvereye").text
    assert not screen.press("Pig").buttons("Read the derivation")
