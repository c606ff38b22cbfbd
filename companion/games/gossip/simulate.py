"""Sampled first rounds of the example roster. A win is a round whose attacks expose no location."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property

from companion.analysis.bots.registry import ready
from companion.analysis.estimates import share
from companion.analysis.simulator import Simulation, Simulator
from companion.core.chance import Chance, SeededChance
from companion.core.commands import Command
from companion.core.numbers import percent
from companion.games.gossip import odds
from companion.games.gossip.game import GAME
from companion.games.gossip.model.state import Player, State
from companion.games.gossip.model.tables import Tables
from companion.games.gossip.rules.battles import roll_assaults
from companion.games.gossip.rules.publishing import names_location
from companion.games.gossip.rules.roster import read_roster


def _legions(player: Player) -> int:
    return sum(location.legions for location in player.locations)


#: Where each player posts the legions that the roster gives them.
POLICIES: dict[str, Callable[[Tables, Player], Player]] = {
    "roster": lambda tables, player: player,
    "best": lambda tables, player: odds.garrisoned(
        player, odds.placings(tables, player, _legions(player), 1, "exposed")[0][0]
    ),
    "home": lambda tables, player: odds.garrisoned(
        player, {(player.homeworld or player.locations[0]).name: _legions(player)}
    ),
}
BOTS = ready(POLICIES)


def _exposed_quickly(tables: Tables, court: State, chance: Chance) -> set[str]:
    return {
        player.name
        for player in court.players
        for assault in roll_assaults(tables, player, court.round, chance)
        if assault and assault.target and not assault.target.homeworld
        if any(names_location(tables, table, severity) for table, severity in assault.gossip.items())
    }


def _exposed_by_playing(tables: Tables, court: State, chance: Chance) -> set[str]:
    played = court.model_copy(deep=True)
    GAME.apply(tables, played, Command(("attacks",)), chance)
    named = {location.name for _, location in played.holdings() if location.exposed}
    return {player.name for player in court.players if any(held.name in named for held in player.locations)}


class FirstRounds(Simulator[Counter[str]]):
    """Counts the rounds that expose each player. No player's name is empty, so that key counts the wins."""

    game, batch_size = GAME, 5000

    @cached_property
    def court(self) -> State:
        [post], tables = self.seated, self.tables
        return State(players=[post(tables, player) for player in read_roster(tables, tables.roster)])

    def play_batch(self, first: int, count: int) -> Counter[str]:
        exposed_in = _exposed_by_playing if self.stepwise else _exposed_quickly
        tally: Counter[str] = Counter()
        for number in range(first, first + count):
            tally.update(
                exposed_in(self.tables, self.court, SeededChance((self.seed << 40) + number)) or [""]
            )
        return tally

    def joined(self, batches: Sequence[Counter[str]]) -> Counter[str]:
        return sum(batches, Counter())

    def report(self, games: Counter[str]) -> Simulation:
        exposed = {player.name: share(games[player.name], self.n, self.seed) for player in self.court.players}
        exact = 1 - odds.CourtOdds(self.tables, self.court).anyone("exposed")
        notes = (
            f"The exact chance is {percent(exact, 2)}.",
            f"House values: {', '.join(self.tables.house_values) or 'none'}.",
        )
        won, measure = share(games[""], self.n, self.seed), "first rounds in which no location is exposed"
        return Simulation(self.policy, won, measure, {"A location is exposed": exposed}, notes)


SIMULATOR, run = FirstRounds, FirstRounds.run
