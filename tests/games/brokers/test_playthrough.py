from companion.core.events import GM, PUBLIC
from companion.core.sheets import parse_delimited
from companion.saves import Session
from tests.support.playthrough import check_playthrough

ROSTER = """player,role,alignment
Ashgrove,noble,town
Blackmere,noble,town
Fennick,broker,scum
Greaves,broker,town
Jessop,official,town
Kestrel,official,scum
Lark,official,town
"""
INTRODUCTION = """\
Seven players, of whom Fennick and Kestrel are scum. Each heading is a command and the seat that sent it, and
each line under it says who is told. The views at the end are taken in week 5, one order before town wins.
This page is the expected output of `tests/games/brokers/test_playthrough.py`."""
STEPS = [
    ("Fennick", "say scum Disband the guard next week, and Ashgrove is ours."),
    ("Fennick", "kidnap Ashgrove at capital to Blackmere"),
    ("Kestrel", "assassinate Lark at capital by operative"),
    ("Jessop", "arrest Blackmere", [1, 2]),
    ("Blackmere", "call-banners"),
    (GM, "lockdown", [4]),
    ("Kestrel", "disband Ashgrove"),
    ("Ashgrove", "house-arrest Kestrel"),
    ("Jessop", "secret-alliance Greaves"),
    ("Jessop", "whisper Greaves Kestrel wants that guard gone. Why?"),
    ("Greaves", "assassinate Kestrel at capital"),
    (GM, "lockdown", [3, 2, 4]),
    ("Blackmere", "release Ashgrove"),
    ("Jessop", "investigate-plots"),
    (GM, "lockdown", [4, 3, 3]),
    ("Jessop", "investigate-death Kestrel"),
    ("Fennick", "travel Ashgrove hidden"),
    (GM, "lockdown", [2, 2]),
]


def test_the_playthrough_in_the_docs_is_what_happens(tmp_path):
    players = parse_delimited(ROSTER, "roster.csv")
    with Session.create(tmp_path / "game", "brokers", seed=1, players=players) as session:
        check_playthrough(session, INTRODUCTION, STEPS, [PUBLIC, *session.position().players, GM])
        session.do("kill Fennick", seat="Ashgrove")
        assert session.view(PUBLIC)["winner"] == "town"
