"""What a policy sees and does. One policy plays a single reign and a batch alike.

In a batch each reading is an array with an entry for every reign. So a policy says `when=` instead of
`if`, joins conditions with `&` and `|`, and takes `minimum` and `where` from NumPy.
"""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from math import inf
from typing import Any

from companion.core.names import find
from companion.games.reign.model.meters import CONTROL, METERS, NEEDS, OCCUPANTS, ROOMS
from companion.games.reign.model.schema import MAX_CHOICES, Supplier
from companion.games.reign.policies import keyed_dice
from companion.games.reign.rules import clock, decisions, household
from companion.games.reign.rules.court import Court, Mask, Value


class CourtReadings:
    """The meters by name (`court.splendour`, `court.control["clergy"]`), the `beat` and the `tables`."""

    def __init__(self, court: Court) -> None:
        self._court, self.tables = court, court.tables

    @property
    def beat(self) -> int:
        return self._court.beat

    @property
    def beats_to_go(self) -> int:
        return self.tables.tuning.clock.beats - self.beat

    @property
    def control(self) -> dict[str, Value]:
        return {patron: self[meter] for patron, meter in CONTROL.items()}

    def __getitem__(self, meter: str) -> Value:
        return self._court.reading(find(meter, METERS, "meter"))

    def __getattr__(self, meter: str) -> Value:
        if meter not in METERS:
            raise AttributeError(f"The court has no meter called {meter!r}.")
        return self[meter]

    def occupied(self, room: str) -> Mask:
        return self._court.room(find(room, ROOMS, "room"))[0] > 0

    def furnishing(self, room: str) -> Value:
        """The level of a room's furnishing, from 0 for bare."""
        return self._court.room(find(room, ROOMS, "room"))[1]

    def per_beat(self, need: str) -> Value:
        """How a need changes on each beat, with the rooms as they are."""
        rate = clock.need_rate(self._court, need) / self._court.rate([Fraction(1)])
        return float(rate) if isinstance(rate, Fraction) else rate


class Aftermath(CourtReadings):
    """The position that a choice would leave, with the `choice` (from 1) and the Trust that it moved."""

    def __init__(self, court: Court, choice: int, trust_change: Value, dice: Callable[[int], Value]) -> None:
        super().__init__(court)
        self.choice, self.trust_change, self.dice = choice, trust_change, dice


Judge = Callable[[Aftermath], Value]


class Minister(CourtReadings):
    """The moves of a policy. One that the rules would refuse is skipped."""

    def __init__(self, court: Court, keys: Any) -> None:
        super().__init__(court)
        self._keys = keys

    def dice(self, number: int = 0) -> Value:
        """Luck from 0 up to 1, fixed by the reign, the beat and `number` (below 1000)."""
        return keyed_dice.below(2**30, self._keys, keyed_dice.POLICY, self.beat * 1000 + number) / 2**30

    def buy(self, supplier: str, when: Mask = True) -> None:
        if self._court.anywhere(when):
            known = self.tables.suppliers
            row = known[find(supplier, known, "supplier")]
            if self._court.anywhere(where := self._may(when, row.price)):
                self._buy(row, where)

    def buy_best(self, need: str, cost: Callable[[Supplier], Value], when: Mask = True) -> None:
        """Buy from the affordable supplier with the least `cost`. An infinite cost rules one out."""
        court = self._court
        if not court.anywhere(when):
            return
        suppliers = self.tables.suppliers_of(find(need, NEEDS, "need"))
        best, least = -1, inf
        for number, supplier in enumerate(suppliers):
            quoted = cost(supplier)
            better = household.affords(court, supplier.price) & (quoted < least)
            best, least = court.select(better, number, best), court.select(better, quoted, least)
        for number, supplier in enumerate(suppliers):
            self.buy(supplier.id, when & (best == number))

    def seat(self, room: str, faction: str, when: Mask = True) -> None:
        if not self._court.anywhere(when):
            return
        room, faction = find(room, ROOMS, "room"), find(faction, OCCUPANTS, "faction to seat")
        if self._court.anywhere(where := self._may(when, 0)):
            self._seat(room, faction, where)

    def furnish(self, room: str, when: Mask = True) -> None:
        room = find(room, ROOMS, "room")
        if self._court.anywhere(where := self._may(when, household.next_furnishing(self._court, room)[1])):
            self._furnish(room, where)

    def _may(self, when: Mask, price: Value) -> Mask:
        return when & household.at_leisure(self._court) & household.affords(self._court, price)

    def _buy(self, supplier: Supplier, where: Mask) -> None:
        household.buy(self._court, supplier, where)

    def _seat(self, room: str, faction: str, where: Mask) -> None:
        household.seat(self._court, room, faction, where)

    def _furnish(self, room: str, where: Mask) -> None:
        household.furnish(self._court, room, where)


@dataclass(frozen=True)
class Policy:
    """`tend` runs before each beat. `judge` scores each choice of a card, and the highest legal one wins.

    >>> from companion.games.reign import policies, simulate
    >>> first_choice = Policy(policies.steward, judge=lambda after: -after.choice)
    >>> simulate.play(first_choice, n=20, workers=1)
    wins about 40.0% (estimate: 95% interval 21.9% to 61.3%, n=20, seed 0)
    """

    tend: Callable[[Minister], object]
    judge: Judge


def decide(court: Court, keys: Any, judge: Judge) -> Value:
    """The choice, counted from 0, that a judge makes on the open card.

    A choice that chains is judged by where the best choice on the next card would leave things.
    """
    return _best(court, Minister(court, keys), judge, None)[0]


def _best(
    court: Court, player: Minister, judge: Judge, first: tuple[int, Value] | None
) -> tuple[Value, Value]:
    best, highest = -1, -inf
    for number in range(MAX_CHOICES):
        terms = court.terms(number)
        allowed = decisions.legal(court, terms) & court.deciding
        if not court.anywhere(allowed):
            continue
        after = court.copy()
        change = decisions.resolve(after, terms, allowed).total
        choice, earlier = first or (number + 1, 0)
        score = judge(Aftermath(after, choice, earlier + change, player.dice))
        chained = allowed & terms.chains & after.playing
        if first is None and court.anywhere(chained):
            score = court.select(chained, _best(after, player, judge, (choice, change))[1], score)
        better = allowed & ((best < 0) | (score > highest))
        best, highest = court.select(better, number, best), court.select(better, score, highest)
    return best, highest
