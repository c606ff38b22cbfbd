"""Working a rule out once for each value of the fields that it reads.

The rule runs on a state whose fields are filled only as they are first read, which shows what it depends on.
Rolling the dice that were not kept reads no score sheet, so one answer serves every sheet.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from operator import itemgetter
from typing import Any, NamedTuple

from companion.analysis.solve.luck import CERTAIN, NotSimple, OneFork, outcomes_of
from companion.analysis.solve.merging import Merging
from companion.core.chance import Chance
from companion.rules.listing import Move
from companion.rules.machine import Payoffs
from companion.rules.packing import Packed

CALLS_RULES = True
#: Past so many outcomes, no more are remembered.
_MOST_OUTCOMES = 1_000_000
#: The places of the fields that a rule touched, their values afterwards, and what it added to the score.
_Way = tuple[tuple[int, ...], Packed, Payoffs]


class Spread:
    """The values that a move may leave in the fields that it writes, with their odds."""

    def __init__(
        self, size: int, written: Sequence[int], values: Sequence[Packed], odds: tuple[Fraction, ...]
    ) -> None:
        self.values, self.odds, self.blank = values, odds, (None,) * len(written)
        places = [size + written.index(at) if at in written else at for at in range(size)]
        #: Takes a position with some values after it, and gives it with those in their places.
        self.merged: Callable[[Packed], Packed] = (
            itemgetter(*places) if places[1:] else lambda both: (both[places[0]],)
        )
        #: Whether later moves may have this very spread.
        self.is_kept = False

    def afters(self, position: Packed) -> list[Packed]:
        return [self.merged(position + values) for values in self.values]


class Effect(NamedTuple):
    spread: Spread
    #: What it adds to each seat's score on average, if that is left out of positions.
    gains: Payoffs


class _Field:
    """It is asked only while the state itself lacks the field."""

    def __init__(self, read: Callable[[Any], Any]) -> None:
        self._read = read

    def __get__(self, state: Any, owner: object) -> Any:
        return self._read(state)


class Sharing:
    def __init__(self, merging: Merging) -> None:
        self._merging, self._machine = merging, (machine := merging.machine)
        blueprint, self._fork = machine.blueprint, OneFork()
        self._places = {name: at for at, name in enumerate(blueprint.fields)}
        fields = {name: _Field(self._reader(name)) for name in self._places}
        blank = machine.state(machine.blank)
        fixed = {
            name: getattr(blank, name) for name in ("players", "_seats", "_told") if hasattr(blank, name)
        }
        self._state: Any = object.__new__(type(blueprint.rules)("Traced", (blueprint.rules,), fields | fixed))  # type: ignore[misc]
        self._position: Packed = ()
        self._read: set[int] = set()
        self._packers: dict[tuple[str, ...], tuple[tuple[int, ...], Callable[[Any], Packed]]] = {}
        #: By move and the places that it read: a way to get those of a position, and the effects by them.
        self._known: dict[Move, dict[tuple[int, ...], tuple[Callable[[Packed], Any], dict[Any, Effect]]]] = {}
        self._spreads: dict[object, Spread] = {}
        self._outcomes = 0

    def _reader(self, name: str) -> Callable[[Any], Any]:
        at, (_, fill) = self._places[name], self._machine.packer({name: self._machine.blueprint.fields[name]})

        def read(state: Any) -> Any:
            self._read.add(at)
            fill(state, (self._position[at],))
            return state.__dict__[name]

        def tallies(state: Any) -> Any:
            return state.__dict__.setdefault(name, self._merging.tallies())

        return tallies if name == self._merging.name else read

    def effect(self, position: Packed, move: Move) -> Effect:
        """Raises whatever the rule does."""
        known = self._known.get(move) or self._known.setdefault(move, {})
        for key_of, effects in known.values():
            if effect := effects.get(key_of(position)):
                return effect
        self._position, self._read = position, set()
        effect = self._effect(*self._ways(move))
        if effect.spread.is_kept and self._outcomes < _MOST_OUTCOMES:
            self._outcomes += 1
            if (read := tuple(sorted(self._read))) not in known:
                known[read] = itemgetter(*read) if read else len, {}
            known[read][1][known[read][0](position)] = effect
        return effect

    def _packer(self, touched: tuple[str, ...]) -> tuple[tuple[int, ...], Callable[[Any], Packed]]:
        fields = self._machine.blueprint.fields
        kinds = {name: fields[name] for name in sorted(touched, key=self._places.__getitem__)}
        pack = (
            self._machine.packer(kinds, sorts_dicts=self._merging.sorts_dicts)[0] if kinds else lambda _: ()
        )
        return self._packers.setdefault(touched, (tuple(map(self._places.__getitem__, kinds)), pack))

    def _ways(self, move: Move) -> tuple[list[_Way], tuple[Fraction, ...]]:
        state, tables, score, packers = self._state, self._machine.tables, self._merging.name, self._packers
        rule, held, arguments = self._machine.blueprint.moves[move.name].function, vars(state), move.arguments
        getattr(state, "_told", []).clear()

        def way(chance: Chance) -> _Way:
            held.clear()
            rule(state, tables, chance, *arguments)
            gains = self._merging.gains(held.pop(score)) if score in held else ()
            places, pack = packers.get(touched := tuple(held)) or self._packer(touched)
            return places, pack(state), gains

        chance = self._fork
        chance.fork = chance.given = None
        try:
            ways = [way(chance)]
            fork: Any = chance.fork
            for chance.given in fork.others if fork else ():
                ways.append(way(chance))
        except NotSimple:
            odds = outcomes_of(way)
            return list(odds), tuple(odds.values())
        return ways, fork.odds if fork else CERTAIN

    def _effect(self, ways: Sequence[_Way], odds: tuple[Fraction, ...]) -> Effect:
        position, (kinds, values, gains) = self._position, zip(*ways, strict=True)
        touched = sorted(set().union(*set(kinds)))
        if len(set(kinds)) > 1:
            # A field that only some ways set keeps its value on the others, and so counts as read.
            self._read |= set(touched) - set(touched).intersection(*kinds)
            sets = map(dict, map(zip, kinds, values))
            values = tuple(tuple(own.get(at, position[at]) for at in touched) for own in sets)
        columns = dict(zip(touched, zip(*values, strict=True), strict=True))
        written = [
            at for at in touched if at not in self._read or columns[at].count(position[at]) < len(ways)
        ]
        values = tuple(zip(*(columns[at] for at in written), strict=True)) or ((),) * len(ways)
        # Fractions are slow to hash, so the odds are only compared.
        spread = self._spreads.get(key := (*written, values))
        if spread is None or not (spread.odds is odds or spread.odds == odds):
            spread = Spread(len(position), written, values, odds)
            if self._outcomes < _MOST_OUTCOMES:
                self._spreads[key], spread.is_kept = spread, True
                self._outcomes += len(values)
        if len(set(gains)) == 1:
            return Effect(spread, gains[0])
        by_seat = zip(*(own or (0,) * self._machine.players for own in gains), strict=True)
        return Effect(spread, tuple(sum(map(Fraction.__mul__, odds, own), Fraction()) for own in by_seat))
