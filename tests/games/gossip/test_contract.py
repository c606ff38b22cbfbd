from companion.core.sheets import parse_delimited
from companion.testing import GameContract
from tests.games.gossip.court import DICE, ROSTER


class TestContract(GameContract):
    game = "gossip"

    def secrets(self, new):
        def court(*steps, roster=ROSTER):
            session = new(players=parse_delimited(roster, "roster.csv"))
            for words, dice, *seat in steps:
                session.do(words, dice=dice, seat=seat[0] if seat else "gm")
            return session

        others, everyone = ["public", "Ben"], ["public", "Ada", "Ben"]
        raid = "rumour raid player=Ada location="
        hidden = (
            ROSTER.replace("Ada,3,3,2", "Ada,2,5,5")
            .replace("Tin Mine,no,0", "Port,no,4")
            .replace("Ophir", "Ys")
        )
        yield court(), court(roster=hidden), others
        renamed = ROSTER.replace("Lyonesse", "Avalon")
        yield court((f"{raid}Lyonesse", [6, 6])), court((f"{raid}Avalon", [6, 6]), roster=renamed), others
        # A roll that starts no talk, two severities with one wording, and a lie in place of the truth.
        yield court(), court((f"{raid}Korrin", DICE["none"])), everyone
        seizure = "rumour seizure-victory player=Ada"
        yield court((seizure, DICE["minor"])), court((seizure, DICE["severe"])), everyone
        yield (
            court((f"{raid}Korrin", DICE["minor"])),
            court(("plant Word is that Korrin was raided.", [])),
            everyone,
        )
        # An attack that is beaten off, and a seizure that nobody talks about.
        yield court(), court(("attacks Ada", [3, 1, 2, 1])), others
        yield court(), court(("attacks Ada", [3, 5, 1, 2])), others
        yield court(), court(("plant Ben is a traitor", [], "Ada"), ("reject 1", [])), others
        yield court(), court(("rumour liquidation player=Ada amount=100", [])), others
        yield court(), court(("reveal Korrin to=Ben", [])), ["public", "Ada"]
