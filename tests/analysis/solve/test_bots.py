from collections import Counter
from pathlib import Path
from random import Random

import pytest

from companion import simulate
from companion.analysis.bots import best
from companion.analysis.bots.beliefs import sample_worlds
from companion.analysis.bots.registry import make_bots
from companion.analysis.solve import solving
from companion.core.errors import Refusal
from companion.core.events import GM
from companion.core.files import bundled
from companion.rules.packed_rules import PackedRules
from companion.saves import Session
from companion.testing.secrecy import snapshot
from tests.support.cli import companion

GAMES = Path(__file__).parents[2] / "rules/games"


def test_best_earns_the_value_and_search_beats_random():
    pig = simulate("pig", "best,best", 1500, dials={"goal": 10}, workers=1)
    assert pig.mean[0] == pytest.approx(0.709424, abs=0.035)
    assert simulate("kuhn_poker", "best,random", 600, workers=1).mean[0] > 0
    assert simulate(GAMES / "three_piles.py", "search,random", 20, workers=1).mean[0] >= 0.8


def test_a_game_from_a_file_or_a_notebook_cell_plays_the_same_on_workers():
    cell = {"__name__": "__main__"}
    exec((bundled("notebooks") / "own-game" / "games" / "kuhn_poker.py").read_text(encoding="utf-8"), cell)
    for game, bots, dials in (
        (cell["KuhnPoker"], "best,random", {}),
        ("pig", "best,hold_at_20", {"goal": 15}),
    ):
        alone, shared = (simulate(game, bots, 450, dials=dials, workers=count) for count in (1, 2))
        assert alone.mean == shared.mean


def decision(session, seat):
    at = session.position()
    return at.game.view(at.tables, at.state, seat), at.game.moves(at.tables, at.state, seat)


@pytest.mark.parametrize("bot", ["search", "best"])
def test_a_bot_cannot_tell_a_secret_move_from_another(bot, tmp_path):
    answers = []
    for shape in ("rock", "paper"):
        with Session.create(tmp_path / shape, GAMES / "hands.py", seed=1) as session:
            session.do(["show", shape])
            (made,) = make_bots(session.game, session.position().tables, 2, bot)
            answers.append([made(*decision(session, "Marlow"), Random(seed)) for seed in range(12)])
    assert answers[0] == answers[1]
    assert len(set(answers[0])) > 1


def test_search_imagines_whole_decks_that_agree_with_its_hand(tmp_path):
    with Session.create(
        tmp_path / "a", GAMES / "tricks.py", seed=1, settings={"ranks": 13, "hand": 5}
    ) as session:
        view, _ = decision(session, "Ilse")
        machine = session.game.capability(PackedRules).machine(session.position().tables)
    worlds = [machine.fields(world) for world in sample_worlds(machine, 0, view.observations, Random(0))]
    assert len({tuple(world["hands"][1]) for world in worlds}) > 30
    for world in worlds:
        assert world["hands"][0] == view["hands"][0]
        assert set(Counter(world["pile"] + world["hands"][0] + world["hands"][1]).values()) == {2}


@pytest.fixture
def pig(tmp_path):
    with Session.create(tmp_path / "pig", "pig", seed=3, settings={"goal": 20}) as session:
        yield session


def test_a_bot_answers_within_the_step_and_undo_takes_both_back(pig):
    pig.do("bot Marlow best")
    before = snapshot(pig)
    events = pig.do("roll", seat="Ilse", dice=[1]).events
    assert events[1].text.startswith("Marlow rolls")
    assert pig.view()["turn"] == 0
    after = snapshot(pig)
    pig.undo()
    with Session(pig.path) as other:
        assert snapshot(other) == before
    pig.do("roll", seat="Ilse", dice=[1])
    assert snapshot(pig) == after


def test_a_bot_takes_real_dice_once_it_is_told_to(pig):
    pig.do("bot Marlow hold_at_20")
    assert "Too many dice" in companion("do", pig.path, "roll", "--dice", "1,6").err
    pig.do("bot dice=real")
    assert "1d6 for: Die, for Marlow’s bot" in companion("do", pig.path, "roll", "--dice", "1,6").err
    assert companion("do", pig.path, "roll", "--dice", "1,7").err == "A d6 cannot show 7 (Die).\n"
    previewed = pig.preview("roll", dice=[1, 6, 6, 5, 4])
    assert pig.do("roll", dice=[1, 6, 6, 5, 4]) == previewed
    assert pig.view()["scores"] == [0, 21]


def test_bots_play_from_the_command_line_and_give_a_seat_back(pig):
    assert "Ilse rolls" in companion("do", pig.path, "bot", "ilse", "hold_at_20").out
    companion("do", pig.path, "bot", "Ilse", "none")
    assert pig.view()["played_by"] == {}
    assert "Only the GM" in companion("do", pig.path, "--as", "Ilse", "bot", "Ilse", "random").err
    pig.do("bot Ilse search"), pig.do("bot Marlow random")
    assert sorted(pig.view(GM)["result"]) == [0, 1]


def test_best_is_solved_once_and_follows_an_override(pig, data_folder, monkeypatch):
    pig.do("bot Marlow best")
    assert len(list((data_folder / "solved").iterdir())) == 1
    best._shelf.cache_clear()
    monkeypatch.setattr(solving, "solve_machine", None)
    pig.do("set pot 1")  # No roll gives a pot of 1.
    assert pig.do("set turn 1").events[1].text.startswith("Marlow rolls")


def test_best_is_refused_at_once_where_there_is_no_best(tmp_path):
    with Session.create(tmp_path / "a", GAMES / "tricks.py", settings={"ranks": 30, "hand": 9}) as session:
        with pytest.raises(Refusal, match="too large"):
            session.do("bot Marlow best")
        assert session.view()["played_by"] == {}
