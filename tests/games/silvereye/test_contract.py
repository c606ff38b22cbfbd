from companion.core.events import PUBLIC
from companion.games.silvereye.model.cards import STANDARD_DECK
from companion.testing import GameContract


class TestContract(GameContract):
    game = "silvereye"

    def secrets(self, new):
        yield *(self.dealt(new, hidden) for hidden in ("2C", "3D")), [PUBLIC, "Ilse", "Tomo"]

    def dealt(self, new, hidden):
        """A round of face-down records in which this is the hidden card."""
        session = new(settings={"physical": "yes"})
        for round in range(2, 19):
            session.do(f"set round {round}")
            if True in (due := session.view()["to_deal"]):
                break
        cards = [hidden if down else str(card) for card, down in zip(STANDARD_DECK, due, strict=False)]
        session.do(["deal", *cards])
        session.do(["discard", cards[0]], seat="Ilse")
        session.do("deal 9H")
        assert session.view()["hand"][-1] == hidden
        return session
