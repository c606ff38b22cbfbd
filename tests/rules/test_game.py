import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

from companion import Rules, move, solve
from companion.core.errors import Refusal
from companion.core.files import bundled
from companion.saves import Session
from tests.support.cli import companion

GAMES = Path(__file__).with_name("games")
PIG = (bundled("notebooks") / "own-game" / "games" / "pig.py").read_text(encoding="utf-8")


def write(source, name="mine.py"):
    Path(name).write_text(source, encoding="utf-8")
    return name


def view(save="save", seat="gm"):
    return companion("show", save, "--seat", seat, "--json").json["view"]


def test_a_game_of_pig_with_real_dice():
    companion("new", write(PIG), "save", "--set", "goal=10")
    assert "not open now" in companion("do", "save", "hold").err
    assert "Ilse’s turn" in companion("do", "save", "--as", "Marlow", "roll").err
    assert "cannot show 7" in (refused := companion("do", "save", "roll", "--dice", 7).err)
    assert "line" not in refused
    assert companion("do", "save", "--as", "ilse", "Roll", "--dice", 4).out == "Ilse rolls 4.\n"
    assert "= 5" in companion("do", "save", "tray", "roll", "2d6", "--dice", "2,3").out
    assert "Ilse wins." in companion("do", "save", "roll", "--dice", 6).out
    assert (view()["scores"], view()["result"]) == ([10, 0], [1, 0])
    assert "The game is over" in companion("do", "save", "roll").err
    companion("undo", "save")
    for override in (["scores.1", 7], ["pot", 2], ["turn", 1]):
        assert companion("do", "save", "set", *override).code == 0
    assert "cannot be" in companion("do", "save", "set", "scores", "a,b").err
    assert "Scores: Ilse 0, Marlow 7" in companion("export", "save").out


def test_choices_seats_and_dials_that_rules_take_as_their_own():
    companion("new", GAMES / "three_piles.py", "save", "--players", 3)
    assert companion("do", "save", "take", "c,2").out == "Player 1: Take C, 2.\n"
    assert "Choose from: take A 1; take B 1" in companion("do", "save", "take", "C", 2).err
    assert (view()["piles"], view()["taken"]) == ([1, 2, 1], [2, 0, 0])
    assert (
        "for 2, 3 or 4 players, not 5" in companion("new", GAMES / "three_piles.py", "b", "--players", 5).err
    )


def test_a_real_deal_takes_the_place_of_the_seeds():
    companion("new", "kuhn_poker", "save", "--seed", 1)
    assert "Only the GM" in companion("do", "save", "--as", "Ilse", "setup").err
    for dice, cards in (("1,1", ["Jack", "Queen"]), ("3,1", ["King", "Jack"])):
        companion("do", "save", "setup", "--dice", dice)
        assert view()["cards"] == cards
    assert "Jack" not in companion("show", "save", "--seat", "Ilse").out
    companion("do", "save", "bet")
    assert companion("solve", "save", "--json").json["best"] == "fold"
    assert "before its first move" in companion("do", "save", "setup").err


def test_what_each_seat_sees():
    with Session.create("save", GAMES / "tricks.py", seed=2) as session:
        session.do("draw", seat="Ilse")
        whole, own = session.view(), session.view("Marlow")
        assert (own["hands"], "pile" in own, len(whole["pile"])) == ([None, whole["hands"][1]], False, 1)
        assert session.view("public")["hands"] == [None, None]
        assert [entry.text for entry in session.log("Marlow")][1:] == ["Ilse: Draw."]
        assert session.options("Marlow") == []
        assert len(session.options("Ilse")) == len(set(whole["hands"][0]))
    with Session.create("other", GAMES / "hands.py") as session:
        session.do("show rock")
        assert session.log("Marlow")[-1].text == "Ilse makes a secret move."
        assert session.log("Ilse")[-1].text == "Ilse shows rock."


HELPERS = """
from random import choice
from companion import Hidden, measure
TICKS = iter(range(10**9))
def bonus():
    return choice([0, 1])
"""
MISTAKES = [
    ("self.pot += face", "self.pot += (face", "SyntaxError", "(face"),
    ("self.pot += face", "self.pot += face // 0", "ZeroDivisionError", "// 0"),
    ("self.pot += face", "self.bonus = face", "declared in the class", "self.bonus"),
    ("pot: int = 0", "pot = 0", "declared in the class", "self.pot += face"),
    ("self.pot += face", "import random; self.pot += random.randint(1, 6)", "luck from “random”", "randint"),
    ("self.pot += face", "self.pot += face + bonus()", "luck from “random”", "choice([0, 1])"),
    ("pot: int = 0", "pot: int = choice([0, 2])", "luck from “random”", "choice([0, 2])"),
    ("    @move\n", "    @move(when=lambda self, tables: False)\n", "no move is open", "def result"),
    ("self.pot += face", "self.turn = 2; return", "turn must be a seat", "def result"),
    (
        "if max(self.scores) >= tables.goal:",
        "return True\n        if 0:",
        "a list of 2 numbers",
        "def result",
    ),
    ("def hold(self, tables, chance)", "def hold(self)", "must take (self, tables, chance)", "def hold("),
    ("    @move\n", "    @measure\n    def size(self): return 1\n    @move\n", "(self, tables)", "@measure"),
    ("goal: int = 100", "goal: int", "needs a default", "goal: int"),
    ("self.pot += face", "self.scores[0] = [face]; self.turn = 0; return", "not of the type", "scores: list"),
    ("pot: int = 0", "pot: list[Hidden[int]] = []", "around the whole type", "pot: list"),
    ("players=2", "players=0", "players is a number", "class Pig"),
    ("self.pot += face", "SEEN.pop()", "NameError", "SEEN"),
    ("self.pot += face", "raise SystemExit", "SystemExit", "raise SystemExit"),
    ("6).total", "6) == 6", "2, 6).total", "== 6"),
    ("self.pot += face", "chance.roll('Bonus', 1, 0).total", "no way to roll", "Bonus"),
    ("self.pot += face", "self.scores = 'ab'; return", "left 'ab' in scores", "scores: list"),
    ("self.pot += face", "self.pot += next(TICKS) % 3", "outside the fields", "def roll"),
    ("self.pot += face", "import os; self.pot += os.urandom(1)[0]", "not from chance", "def roll"),
    ("pot: int = 0", "pot: int = 0\n    box: object = object()", "A field holds", "box: object"),
    ("pot: int = 0", "pot: int = 0\n    def __init__(self): pass", "never called", "__init__"),
]


@pytest.mark.parametrize(("right", "wrong", "told", "where"), MISTAKES)
def test_a_mistake_is_told_by_its_line(right, wrong, told, where):
    source = HELPERS + PIG.replace(right, wrong, 1)
    line = next(number for number, text in enumerate(source.splitlines(), 1) if where in text)
    played = companion("new", write(source), "save", "--set", "goal=9")
    played = played if played.code else companion("do", "save", "roll", "--dice", 2)
    for run in (played, companion("solve", "mine.py", "--set", "goal=9"), companion("check", "mine.py")):
        assert run.code == 2
        assert run.err.startswith(f"mine.py, line {line}: ")
        assert told in run.err


@pytest.mark.parametrize(
    ("right", "wrong", "told"),
    [
        ('return f"rolls {face}"', 'return "x" * 20_000_000', "at most 4,000 characters"),
        ('return f"rolls {face}"', "return [face] * 5_000_000", "at most 4,000 characters"),
        ("self.pot += face", "self.scores += [0] * 5_000_000", "scores has grown too large"),
        ("self.pot += face", "self.pot = 1 << 10**8; return", "pot has grown too large"),
        ("self.pot += face", "self.pot = 10**5000; return", "pot has grown too large"),
        ("self.pot += face", "[chance.roll('Die', 1, 6) for _ in range(10_001)]", "at most 10,000 rolls"),
        ('"Die"', '"Die" * 2000', "label has at most"),
        (
            "    @move\n",
            "    @move(choices=lambda s, t: range(10**12))\n    def bid(*_): pass\n    @move\n",
            "10,000 choices",
        ),
        (
            "    @move\n",
            "    @move(choices=lambda s, t: ['x' * 10**7])\n    def bid(*_): pass\n    @move\n",
            "at most 200",
        ),
    ],
)
def test_what_is_too_large_is_refused_by_its_line(right, wrong, told):
    played = companion("new", write(PIG.replace(right, wrong, 1)), "save", "--seed", 2)
    played = played if played.code else companion("do", "save", "roll")
    assert (played.code, played.err.startswith("mine.py, line"), len(played.err) < 500) == (2, True, True)
    assert told in played.err


def test_a_rare_change_to_a_global_is_refused_where_an_exact_answer_is_wanted():
    rare = "self.pot += face\n        if self.scores == [8, 8] and self.pot == 6: SEEN.append(1)"
    write("SEEN = []\n" + PIG.replace("self.pot += face", rare))
    assert "outside the fields" in companion("solve", "mine.py", "--set", "goal=9").err


def test_a_game_or_a_rule_that_never_ends(monkeypatch):
    write(PIG.replace("if max(self.scores) >= tables.goal:", "if False:"))
    monkeypatch.setattr("companion.analysis.driver.MAX_MOVES", 100)
    monkeypatch.setattr("companion.analysis.checking.MAX_MOVES", 100)
    for words in (["simulate", "mine.py", "-n", 1], ["check", "mine.py"]):
        assert "mine.py, line 28: this game seems never to end" in companion(*words).err
    monkeypatch.setattr("companion.rules.faults.PATIENCE", 1)
    companion("new", write(PIG.replace("self.pot += face", "while face: face += 1")), "save")
    assert "mine.py, line 16: this was still running" in companion("do", "save", "roll").err


def test_a_player_does_not_learn_a_secret_from_a_rule_that_fails():
    source = GAMES.joinpath("hands.py").read_text(encoding="utf-8")
    companion("new", write(source.replace("BEATS[first]", "{}[first]")), "save")
    companion("do", "save", "show", "rock")
    assert "KeyError: 'rock'" in companion("do", "save", "show", "paper").err
    assert "rock" not in companion("do", "save", "--as", "Marlow", "show", "paper").err


def test_state_kept_outside_the_fields_is_refused():
    write(
        PIG.replace("pot: int = 0", "pot: int = 0\n    seen = []").replace(
            "self.pot += face", "self.seen.append(1)"
        )
    )
    assert "a rule changes “seen”" in companion("new", "mine.py", "save").err


def test_a_board_keyed_by_squares_is_saved():
    fields = "pot: int = 0\n    board: Hidden[dict[tuple[int, str], Fraction]]\n    share: Fraction"
    source = PIG.replace("pot: int = 0", fields).replace("self.pot += face", "self.board[face, 'a,b'] = 1")
    write(f"from fractions import Fraction\nfrom companion import Hidden\n{source}")
    companion("new", "mine.py", "save")
    companion("do", "save", "roll", "--dice", 2)
    with Session("save") as session:
        at = session.position()
        state = at.game.packed.machine(at.tables, at.state.players).state(at.state.position)
    assert (state.board, state.share) == ({(2, "a,b"): 1}, 0)


@dataclass
class Pawn:
    at: int = 0


class Walk(Rules, players=1):
    pawns: list[Pawn] = [Pawn()]
    visits: dict[int, list[int]] = {}

    @move
    def step(self, tables, chance):
        self.pawns[0].at += chance.roll("Die", 1, 2).total
        self.visits.setdefault(self.pawns[0].at, []).append(1)

    def result(self, tables):
        return [len(self.visits) / 4] if self.pawns[0].at >= 2 else None


def test_a_class_in_a_notebook_is_for_analysis_and_any_container_is_a_field():
    assert solve(Walk).value == [0.375]
    with pytest.raises(Refusal, match="%%writefile walk"):
        Session.create("save", Walk)
    assert not Path("save").exists()


def test_records_and_enums_are_saved_and_shown_under_annotations_that_are_text():
    records = """
from dataclasses import dataclass
from enum import Enum

class Suit(Enum):
    RED = "red"
    BLACK = 2

@dataclass
class Card:
    suit: Suit

class Pig("""
    fields = "pot: int = 0\n    cards: list[Card] = [Card(Suit.RED)]\n    suits: set[Suit] = {Suit.RED}"
    fields += "\n    trumps: Suit = Suit.RED"
    source = PIG.replace("class Pig(", records).replace("pot: int = 0", fields)
    companion("new", write("from __future__ import annotations\n" + source), "save")
    companion("do", "save", "roll")
    assert (view()["cards"], view()["suits"]) == ([{"suit": "red"}], ["red"])
    assert "was Red and is set to Black" in companion("do", "save", "set", "trumps", "black").out
    assert view()["trumps"] == 2


def test_a_save_from_elsewhere_runs_nothing_until_its_file_is_chosen(tmp_path, monkeypatch):
    companion("new", write(PIG + "open('ran', 'w').close()\n", "pig.py"), "save")
    Path("ran").unlink()
    monkeypatch.setenv("COMPANION_HOME", str(tmp_path / "another"))
    assert "not known here" in companion("show", "save").err
    assert not Path("ran").exists()
    (tmp_path / "another/games").mkdir(parents=True)
    shutil.copy("pig.py", tmp_path / "another/games")
    assert view()["pot"] == 0


def test_an_installed_game_is_found_by_its_entry_point(tmp_path, monkeypatch):
    write(PIG, "boxed_pig.py")
    Path("boxed-1.dist-info").mkdir()
    write("Name: boxed\nVersion: 1\n", "boxed-1.dist-info/METADATA")
    write("[companion.games]\nhog = boxed_pig:Pig\n", "boxed-1.dist-info/entry_points.txt")
    monkeypatch.syspath_prepend(tmp_path)
    assert companion("new", "hog", "save", "--json").json["game"] == "hog"
    assert companion("do", "save", "roll", "--dice", 3).code == 0
