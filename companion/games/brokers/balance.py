"""For the balance report: each kind of order is one choice, for town and for scum apart."""

from collections.abc import Callable, Mapping
from random import Random

from companion.analysis.balance.arena import Options
from companion.analysis.balance.arenas import MatchArena
from companion.analysis.balance.choices import Choice
from companion.analysis.standings import Result, Standings
from companion.core.game import Words
from companion.games.brokers.policies import filled_at_random
from companion.games.brokers.rules.moves import DONE, Orders
from companion.play.match import Match

USUAL_BOT = "vigilante"


class Weeks(MatchArena):
    unit = "weeks"

    def seconds(self) -> float:
        return 0.03

    def length(self, match: Match) -> int:
        return sum(command.verb == "lockdown" for command, _ in match.steps) or 1

    def options(self, match: Match, seat: str, made: Words) -> Options:
        """One order of each kind, with its targets picked at random."""
        if not isinstance(orders := match.moves(seat), Orders):
            return {}
        side = "scum" if match.state.players[match.state.seat_of(seat)].scum else "town"
        luck = Random(f"{seat}:{len(match.steps)}:{match.state.week}")
        filled = (filled_at_random(option, luck) for option in orders.options)
        kinds = {
            _kind(words): words for words in (DONE, *(words for words in filled if words in orders), made)
        }
        return {words: (Choice(f"{kind} ({side})", side),) for kind, words in kinds.items()}

    def sides(self, standings: Standings) -> Mapping[str, Callable[[Result], bool]]:
        return dict(zip(("town", "scum"), standings.sides(self.names).values(), strict=True))


def _kind(words: Words) -> str:
    if words == DONE:
        return "no further order"
    return " ".join(words[: 2 if words[0] == "operative" else 1]).replace("-", " ")


ARENA = Weeks
