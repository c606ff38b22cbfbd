"""For the balance report: what is chosen between rounds, by the names on the offers."""

from contextlib import suppress

from companion.analysis.balance.arena import Options
from companion.analysis.balance.arenas import MatchArena
from companion.analysis.balance.choices import Choice
from companion.core.commands import Command
from companion.core.errors import Refusal
from companion.core.game import Words
from companion.games.silvereye.game import GAME
from companion.play.match import Match

USUAL_BOT = "expert"
#: Left out, as they follow from the rest: how each hand is played, and the order of the crew.
_WEIGHED = ("master", "choose", "pass", "buy", "cool", "next-round")


class Rounds(MatchArena):
    unit = "rounds"

    def seconds(self) -> float:
        return 0.1

    def length(self, match: Match) -> int:
        return int(match.state.round)

    def _choice(self, match: Match, seat: str, words: Words) -> Choice:
        _, known = GAME.declared.read(match.state, self.tables, Command(words, seat))
        if row := next((value for value in known.values() if hasattr(value, "id")), None):
            return Choice(f"{words[0]} {row.name}", words[0], row.id, is_card=words[0] != "master")
        return Choice(" ".join(words).replace("-", " "), words[0] if words[1:] else "")

    def options(self, match: Match, seat: str, made: Words) -> Options:
        if made[0] not in _WEIGHED:
            return {}
        offered = [one.words for one in GAME.options(self.tables, match.state, seat) if not one.fields]
        found: dict[Choice, Words] = {}
        for words in (words for words in (*offered, made) if words[0] in _WEIGHED):
            with suppress(Refusal):
                GAME.check(self.tables, match.state, Command(words, seat))
                found[self._choice(match, seat, words)] = words
        return {words: (choice,) for choice, words in found.items()}


ARENA = Rounds
