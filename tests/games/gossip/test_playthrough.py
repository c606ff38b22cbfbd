from companion.saves import Session
from tests.support.playthrough import check_playthrough

INTRODUCTION = (
    "Two rounds with the example roster and physical dice. Each line says who hears it. "
    "[Court Gossip](../games/gossip.md) explains the commands and the order of the dice."
)
STEPS = [
    ("gm", "rumour raid location=Orrery attacker=Mirabel", [3, 4]),
    ("gm", "rumour assassination player=Isolde name=Corvane role=warmaster location=Veridane", [2, 3, 5, 6]),
    ("gm", "rumour liquidation player=Tobren amount=4000 items=pearls"),
    ("gm", "rumour liquidation player=Tobren amount=2500 items=grain", [4, 4]),
    ("Mirabel", "plant Troops were seen passing through Kaitain."),
    ("gm", "approve 1"),
    ("gm", "attacks Tobren", [4, 5, 1, 3, 4, 5, 1, 3, 5, 1, 2]),
    ("gm", "attacks Mirabel", [2, 6, 6, 5, 6]),
    ("gm", "losses 3 legions=1 damage='400 MS'"),
    ("gm", "end-round", [1, 1]),
    ("gm", "end-round without-attacks"),
    ("gm", "auction Brightwater player=Kasimir bid=7500", [1, 3, 3, 3]),
]


def test_playthrough(tmp_path):
    with Session.create(tmp_path / "court.companion", "gossip", seed=1) as session:
        check_playthrough(session, INTRODUCTION, STEPS, ["public", "Kasimir"])
