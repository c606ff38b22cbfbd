"""The `Court` of many reigns at once: one row of integers for each thing that a reign remembers."""

import copy
from collections.abc import Sequence
from fractions import Fraction
from math import lcm
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from companion.games.reign.model.meters import CAUSES, FINE, FULL, METERS, OCCUPANTS, ROOMS, TREASURY
from companion.games.reign.model.schema import MAX_CHOICES, Card
from companion.games.reign.model.state import Reign
from companion.games.reign.model.tables import Tables
from companion.games.reign.policies import keyed_dice
from companion.games.reign.rules.court import Mask, Terms, Value
from companion.games.reign.rules.single import terms_of

Array = NDArray[Any]
PLAYING, WON, LOST = range(3)
STATUSES = ("playing", "won", "lost")
NO_CARD = -1
_PRIME = np.uint64(1_000_003)


class ManyCourts:
    """`count` reigns from each of some positions, which must be at one beat with one set of cards drawn.

    Reign `first + i` has the same luck from every position, and in any batch that holds it.
    """

    def __init__(self, tables: Tables, positions: Sequence[Reign], seed: int, first: int, count: int) -> None:
        self.tables, self.beat = tables, positions[0].beat
        self.cards: list[str | Card] = list(tables.cards)
        self.cards += [entry for state in positions for entry in state.queue if not isinstance(entry, str)]

        tuning = tables.tuning
        fractions = [*tuning.needs.decay.values(), tuning.control.ebb, *tables.glitter]
        fractions += [gain for gains in tables.seat_gains.values() for gain in gains]
        fractions += [state.meters[meter] for state in positions for meter in FINE]
        self.scale = lcm(*(fraction.denominator for fraction in fractions))
        self._dtype = np.int32 if self.scale <= 10_000 else np.int64
        self._units = {meter: self.scale if meter in FINE else 1 for meter in METERS}
        self._tabulate_choices()

        # Simulated cards are settled as they come, so one beat's summons is the most that can be added.
        self._slots = max(len(state.queue) for state in positions) + len(tables.summons) + 1
        columns = [self._column(state) for state in positions]
        self._rows = {name: row for row, name in enumerate(columns[0])}
        table = np.array([list(column.values()) for column in columns], self._dtype)
        self._data = np.repeat(table.T, count, axis=1)
        numbers = np.arange(first, first + count, dtype=np.uint64)
        self.keys = np.tile(keyed_dice.reign_key(seed, numbers), len(positions))
        self._draws = 0
        self._deck = np.array([self.cards.index(card) for card in tables.deck])
        undrawn = np.array([card not in positions[0].drawn for card in tables.deck])
        self._left = int(undrawn.sum())
        self.undrawn = np.tile(undrawn, (len(self.keys), 1))
        #: Each reign's place in the batch as it was made, which `part` preserves.
        self.places = np.arange(len(self.keys))
        #: How often each choice of each card has been taken. Parts of a batch add to the same tally.
        self.taken = np.zeros((len(self.cards), MAX_CHOICES), np.int64)
        #: A digest of each reign's choices, by its place.
        self.fingerprints = np.zeros(len(self.keys), np.uint64)

    def _column(self, state: Reign) -> dict[str, int]:
        column = {meter: int(state.meters[meter] * self._units[meter]) for meter in METERS}
        for room in ROOMS:
            column[f"occupant {room}"] = OCCUPANTS.index(state.rooms[room].occupant)
            column[f"furnishing {room}"] = state.rooms[room].furnishing
        column |= {f"armed {trigger}": trigger not in state.disarmed for trigger in self.tables.summons}
        cause = CAUSES.index(state.ending.cause) if state.ending else 0
        column |= {"status": STATUSES.index(state.status), "cause": cause, "queued": len(state.queue)}
        queue = [self.cards.index(entry) for entry in state.queue] + [NO_CARD] * self._slots
        return column | {f"slot {slot}": queue[slot] for slot in range(self._slots)}

    def _tabulate_choices(self) -> None:
        rows = [terms_of(self.tables, card, number) for card in self.cards for number in range(MAX_CHOICES)]
        places = {card: place for place, card in enumerate(self.tables.cards)}
        self._choices = Terms(
            offered=np.array([row.offered for row in rows]),
            effects={m: np.array([row.effects.get(m, 0) for row in rows], self._dtype) for m in METERS},
            price=np.array([row.price for row in rows], self._dtype),
            erodes=np.array([row.erodes for row in rows]),
            chains=np.array([row.chains for row in rows]),
            follow_up=np.array([places.get(row.follow_up, NO_CARD) for row in rows], self._dtype),
        )

    def __len__(self) -> int:
        return len(self.keys)

    def __getitem__(self, name: str) -> Array:
        row: Array = self._data[self._rows[name]]
        return row

    @property
    def queue(self) -> Array:
        return self._data[-self._slots :]

    def part(self, indices: Array) -> Self:
        """Some of the reigns, as a batch of their own."""
        part = copy.copy(self)
        part._data = self._data.take(indices, axis=1)
        part.keys, part.places = self.keys[indices], self.places[indices]
        return part

    def apart(self, indices: Array) -> Self:
        """Like `part`, but playing it leaves no mark on this batch."""
        part = self.part(indices)
        part.undrawn = self.undrawn[part.places]
        part.places, part.taken = np.arange(len(part)), np.zeros_like(self.taken)
        part.fingerprints = np.zeros(len(part), np.uint64)
        return part

    def note(self, choices: Array) -> None:
        """Record what each reign is about to choose on its open card."""
        np.add.at(self.taken, (self.queue[0], choices), 1)
        self.digest(np.arange(len(self)), [choices])

    def digest(self, indices: Array, readings: Sequence[Array]) -> None:
        places = self.places[indices]
        for reading in readings:
            self.fingerprints[places] = self.fingerprints[places] * _PRIME + np.rint(
                reading * 1000 + 1
            ).astype(np.uint64)

    def put(self, indices: Array, part: Self) -> None:
        self._data[:, indices] = part._data

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin._data = self._data.copy()
        return twin

    @property
    def playing(self) -> Mask:
        return self["status"] == PLAYING

    @property
    def deciding(self) -> Mask:
        return self["queued"] > 0

    def anywhere(self, mask: Mask) -> bool:
        return bool(mask.any() if isinstance(mask, np.ndarray) else mask)

    def select(self, mask: Mask, chosen: Value, otherwise: Value) -> Value:
        return np.where(mask, chosen, otherwise)

    def at_most(self, meter: str, limit: Value) -> Mask:
        return self[meter] <= limit * self._units[meter]

    def at_least(self, meter: str, limit: Value) -> Mask:
        return self[meter] >= limit * self._units[meter]

    def reading(self, meter: str) -> Value:
        return self[meter] / self._units[meter]

    def shift(self, meter: str, amount: Value, where: Mask) -> Value:
        before = self[meter].copy()
        self.drift(meter, amount * self._units[meter], where)
        return self[meter] - before

    def rate(self, rates: Sequence[Fraction], index: Value = 0) -> Value:
        scaled = np.array([rate.numerator * self.scale // rate.denominator for rate in rates], self._dtype)
        # Most policies leave the rooms alone, and one number is far cheaper than a gather.
        return scaled.take(index) if self.anywhere(index) else scaled[0]

    def drift(self, meter: str, rate: Value, where: Mask) -> None:
        row = self[meter]
        row += np.multiply(rate, where, dtype=self._dtype)
        top = np.iinfo(self._dtype).max if meter == TREASURY else FULL * self._units[meter]
        row.clip(self._dtype(0), self._dtype(top), out=row)

    def account(self, cause: str, change: Value) -> None:
        """A batch keeps only the final blow."""

    def room(self, room: str) -> tuple[Value, Value]:
        return self[f"occupant {room}"], self[f"furnishing {room}"]

    def set_room(self, room: str, occupant: Value, furnishing: Value, where: Mask) -> None:
        np.copyto(self[f"occupant {room}"], occupant, where=where)
        np.copyto(self[f"furnishing {room}"], furnishing, where=where)

    def armed(self, trigger: str) -> Mask:
        return self[f"armed {trigger}"] > 0

    def set_armed(self, trigger: str, armed: bool, where: Mask) -> None:
        row = self[f"armed {trigger}"]
        row |= where
        if not armed:
            row ^= where

    def _append(self, cards: Value, indices: Array) -> None:
        self.queue[self["queued"][indices], indices] = cards
        self["queued"][indices] += 1

    def summon(self, card: str, where: Mask) -> None:
        self._append(self.cards.index(card), np.flatnonzero(where))

    def draw(self, where: Mask) -> None:
        if not self._left:
            self.undrawn[:], self._left = True, len(self._deck)
        indices = np.flatnonzero(where)
        places = self.places[indices]
        nth = keyed_dice.below(self._left, self.keys[indices], keyed_dice.DECK, self._draws).astype(np.int16)
        drawn = (self.undrawn[places].cumsum(axis=1, dtype=np.int16) > nth[:, None]).argmax(axis=1)
        self.undrawn[places, drawn] = False
        self._draws, self._left = self._draws + 1, self._left - 1
        self._append(self._deck[drawn], indices)

    def terms(self, choice: Value) -> Terms:
        rows, table = self.queue[0].astype(np.intp) * MAX_CHOICES + choice, self._choices
        gathered = ((meter, column[rows]) for meter, column in table.effects.items())
        effects = {meter: amounts for meter, amounts in gathered if amounts.any()}
        flags = (table.erodes[rows], table.chains[rows])
        return Terms(table.offered[rows], effects, table.price[rows], *flags, table.follow_up[rows])

    def close_card(self, where: Mask) -> None:
        np.copyto(self.queue[:-1], self.queue[1:], where=where)
        np.copyto(self.queue[-1], NO_CARD, where=where)
        self["queued"][:] -= where

    def open_first(self, follow_up: Value, where: Mask) -> None:
        if where.any():
            np.copyto(self.queue[1:], self.queue[:-1], where=where)
            np.copyto(self.queue[0], follow_up, where=where)
            self["queued"][:] += where

    def lose(self, cause: str, where: Mask) -> None:
        if where.any():
            self["status"][where], self["cause"][where] = LOST, CAUSES.index(cause)

    def win(self, where: Mask) -> None:
        self["status"][where] = WON
