"""How long a location stays secret, as a Markov chain over rounds.

Losing another location changes both the number of attacks and this one's share of them, so a state is the
set of locations still held. Garrisons stay put, nothing is bought, and only NPC attacks start talk.
"""

from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from typing import TYPE_CHECKING

from companion.analysis.enumeration import merge, then
from companion.core.errors import Refusal
from companion.core.names import find
from companion.games.gossip.odds import blow_odds, count_odds
from companion.games.gossip.rules import battles
from companion.games.gossip.schema import Tables
from companion.games.gossip.state import Player
from companion.games.gossip.wording import placeholders

if TYPE_CHECKING:
    from scipy.sparse import csr_array

MAX_STATES = 1000
KNOWN, FORGOTTEN = "known", "seized for good"
#: The indexes of the locations held; or, once it is seized, the rounds left until its auction; or an end.
Stage = tuple[int, ...] | int | str


class LocationChain:
    def __init__(self, tables: Tables, player: Player, location: str, round: int = 1) -> None:
        names = [held.name for held in player.locations]
        self._tables, self._player, self._round = tables, player, round
        self._at = names.index(find(location, names, f"location of {player.name}"))
        self._steps: dict[tuple[Stage, bool], Mapping[Stage, Fraction]] = {}
        watched = player.locations[self._at]
        if watched.homeworld:
            raise Refusal(f"{watched.name} is a homeworld, so its name is never published.")
        self.states: list[Stage] = [KNOWN if watched.exposed else tuple(range(len(names)))]
        for state in self.states:
            reached = [*self._step(state, round), *self._step(state, self._late)]
            self.states.extend(later for later in dict.fromkeys(reached) if later not in self.states)
            if len(self.states) > MAX_STATES:
                raise Refusal(f"These holdings make a chain of more than {MAX_STATES:,} states.")

    @property
    def _late(self) -> int:
        return max(self._round, self._tables.attacks.number.early_rounds + 1)

    def _step(self, state: Stage, round: int) -> Mapping[Stage, Fraction]:
        if isinstance(state, str):
            return {state: Fraction(1)}
        if isinstance(state, int):
            announced = "location" in placeholders(self._tables.wording.phrases["auction"])
            return {state - 1 if state > 1 else KNOWN if announced else FORGOTTEN: Fraction(1)}
        key = (state, round >= self._late)
        if key not in self._steps:
            self._steps[key] = self._attacks(state, round)
        return self._steps[key]

    def _attacks(self, held: tuple[int, ...], round: int) -> dict[Stage, Fraction]:
        player = self._player.model_copy(update={"locations": [self._player.locations[at] for at in held]})
        watched = held.index(self._at)
        # An attack matters here only by naming the watched location or by seizing something.
        one = merge(
            (
                frozenset([KNOWN] if blow.named and blow.target == watched else [blow.target] * blow.seized),
                chance,
            )
            for blow, chance in blow_odds(self._tables, player).items()
        )
        effects = [{frozenset[int | str | None](): Fraction(1)}]
        counts = count_odds(self._tables, len(held), player.diplomacy, round)
        for _ in range(max(counts)):
            effects.append(merge((a | b, p * q) for a, p in effects[-1].items() for b, q in one.items()))

        def stage(effect: frozenset[int | str | None]) -> Stage:
            if KNOWN in effect:
                return KNOWN
            if watched in effect:
                return self._tables.attacks.auction.delay
            return self._lumped([at for place, at in enumerate(held) if place not in effect])

        odds = then(counts, effects.__getitem__)
        return merge((stage(effect), chance) for effect, chance in odds.items() if chance)

    def _lumped(self, held: list[int]) -> tuple[int, ...]:
        """Locations that are equally easy to seize are interchangeable, so keep the first of each kind."""
        kinds = [
            (
                at == self._at,
                location.homeworld,
                any(location.garrison.values()),
                battles.defence(self._tables, "seizure", self._player, location),
            )
            for at, location in enumerate(self._player.locations)
        ]
        left = Counter(kinds[at] for at in held)
        return tuple(at for at, kind in enumerate(kinds) if kinds[:at].count(kind) < left[kind])

    def known_within(self, rounds: int) -> Fraction:
        """The exact chance that a rumour or an auction has named it by the end of this many rounds."""
        odds: dict[Stage, Fraction] = {self.states[0]: Fraction(1)}
        for round in range(self._round, self._round + rounds):
            odds = then(odds, {state: self._step(state, round) for state in odds}.__getitem__)
        return odds.get(KNOWN, Fraction())

    def matrix(self, round: int) -> "csr_array":
        """The transitions of one round, from the row's state to the column's."""
        from scipy.sparse import csr_array, dok_array

        index = {state: at for at, state in enumerate(self.states)}
        matrix = dok_array((len(index), len(index)))
        for state, row in index.items():
            for later, chance in self._step(state, round).items():
                matrix[row, index[later]] = float(chance)
        return csr_array(matrix)

    def curve(self, rounds: int) -> list[float]:
        """`known_within` for 0 to `rounds` rounds, in floating point."""
        import numpy as np

        early, late = self.matrix(self._round), self.matrix(self._late)
        known = np.array([state == KNOWN for state in self.states])
        odds = np.eye(1, len(self.states))[0]
        curve = [float(odds @ known)]
        for round in range(self._round, self._round + rounds):
            odds = odds @ (late if round >= self._late else early)
            curve.append(float(odds @ known))
        return curve
