from companion.core.events import GM, PUBLIC
from companion.saves import Session
from companion.testing import GameContract
from tests.support.playthrough import check_playthrough


class TestContract(GameContract):
    game = "reign"
    steps = 20

    def secrets(self, new):
        everyone = [PUBLIC, "Isolde", "Odile"]
        # The seed, and so the cards to come, and the card that waits behind the open one.
        first, second = new(seed=1), new(seed=2)
        for session, card in ((first, "whale"), (second, "comet")):
            session.do(["deal", card])
        yield first, second, everyone


def test_playthrough(tmp_path):
    steps = [
        ("Isolde", "vote 1"),
        ("Bertram", "vote 2"),
        (GM, "choose 1"),
        (GM, "seat outer-1 merchants"),
        (GM, "furnish outer-1"),
        (GM, "run"),
        (GM, "source noble-artisans"),
        (GM, "order splendour 20 plain-and-pious merchant-luxuries"),
        (GM, "advance 10", [3]),
        (GM, "choose 1"),
        (GM, "choose 2"),
        (GM, "advance 10"),
        (GM, "deal lords-council"),
        (GM, "choose 3"),
        (GM, "choose 3"),
        (GM, "choose 2"),
    ]
    introduction = "A short and badly run reign, on the standard tables. A physical d45 draws the first card."
    with Session.create(tmp_path / "save", "reign", seed=1) as session:
        check_playthrough(session, introduction, steps, ["Isolde"])
