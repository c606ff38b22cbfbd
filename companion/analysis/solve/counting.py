"""Two estimates of how many positions a game has. Both err low, so that a game which fits is not refused."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from random import Random
from typing import Any

from companion.analysis.rollouts import RolloutChance
from companion.analysis.solve.merging import Merging
from companion.rules.machine import MAX_MOVES, Machine
from companion.rules.packing import Packed

Successors = Callable[[Packed], Sequence[Packed]]
#: Where a value lies in a position: its field, and then its place in each list.
Place = tuple[int, ...]
#: The ways followed in a part before it is divided, then from each value of the place, and from all of them.
_WAYS_A_PART, _WAYS_A_VALUE, _WAYS_A_PLACE = 2000, 100, 20_000
#: So many positions show how a part is best divided.
_LOOKED_AT = 40
_MANY_VALUES, _STALLS = 8, 4
_BIAS_LASTS, _MOVES_TRIED = 20, 32
#: A census keeps so many positions of each of its first layers.
_EXAMPLES, _EXAMPLES_UP_TO = 5, 100


def _values(held: tuple[Any, ...], place: Place = ()) -> Iterator[tuple[Place, Any]]:
    for at, value in enumerate(held):
        if isinstance(value, tuple):
            yield from _values(value, (*place, at))
        else:
            yield (*place, at), value


def _value(held: Any, place: Place) -> Any:
    try:
        for at in place:
            held = held[at]
    except (IndexError, TypeError):
        return None
    return held


class Part:
    """The positions that hold given values in given places, as far as moves among them have shown.

    One too large to list is divided by a further place, and a few of the pieces stand for all. That is
    Knuth's estimate of a tree's size. No position lies in two pieces, however many ways lead to it.
    """

    def __init__(
        self, successors: Successors, luck: Random, known: Sequence[Packed], given: Mapping[Place, Any]
    ) -> None:
        self._successors, self._luck, self._given = successors, luck, given
        #: Each position that is known, and the one that led to it.
        self._parents = {position: position for position in known}

    def _follow(self, position: Packed) -> tuple[list[Packed], int]:
        """The new positions of this part that one leads to, and the number of all its ways."""
        new = afters = self._successors(position)
        for place, value in self._given.items():
            new = [after for after in new if _value(after, place) == value]
        fresh = {after: position for after in new if after not in self._parents}
        self._parents |= fresh
        return list(fresh), len(afters) or 1

    def _steadiest(self) -> Place | None:
        """The place that differs most between positions, for how seldom a move changes it."""
        held, changes = Counter[tuple[Place, Any]](), Counter[Place]()
        sample = self._luck.choices(list(self._parents), k=_LOOKED_AT)
        for position in sample:
            held.update(values := dict(_values(position)).items())
            changes.update(place for place, _ in values - set(_values(self._parents[position])))
        commonest = {place: count for (place, _), count in reversed(held.most_common())}
        varied = [
            place for place, count in commonest.items() if count < len(sample) and place not in self._given
        ]
        return max(
            varied, key=lambda place: (len(sample) - commonest[place]) / (changes[place] + 1), default=None
        )

    def _pieces(self, place: Place, waiting: deque[Packed]) -> tuple[list[Any], dict[Any, list[Packed]]]:
        """Look for every value of a place. Give those whose pieces may hold more, and each one's piece."""
        spent, left, stalls = Counter[Any](), _WAYS_A_PLACE, 0
        passed = defaultdict[Any, list[Packed]](list)
        while waiting:
            if (value := _value(position := waiting.popleft(), place)) not in spent:
                stalls = 0
            if spent[value] < _WAYS_A_VALUE and left > 0:
                new, ways = self._follow(position)
                waiting += new
                spent[value] += ways
                left -= ways
            else:
                passed[value].append(position)
            # The next value may be slow to come, as when the turn must go round. So the latest get more.
            if not waiting and left > 0 and len(spent) >= _MANY_VALUES and (stalls := stalls + 1) <= _STALLS:
                for value in [value for value in spent if value in passed][-_STALLS:]:
                    waiting += passed.pop(value)
                    spent[value] = 0
        pieces = defaultdict(list)
        for position in self._parents:
            pieces[_value(position, place)].append(position)
        return sorted(passed, key=lambda value: (len(repr(value)), repr(value))), pieces

    def size(self, enough: float, fans: int = 2) -> float:
        """Stops once it is past `enough`. At up to `fans` divisions, it takes four pieces and not one."""
        waiting, spent = deque(self._parents), 0
        while waiting and spent < _WAYS_A_PART:
            new, ways = self._follow(waiting.popleft())
            waiting += new
            spent += ways
        if not waiting or len(self._parents) > enough or (place := self._steadiest()) is None:
            return len(self._parents)
        values, pieces = self._pieces(place, waiting)
        listed = len(self._parents) - sum(len(pieces[value]) for value in values)
        shares = [offset := self._luck.random()]
        if fans and len(values) >= _MANY_VALUES:
            # In mirrored pairs, which are right for pieces that grow or shrink steadily.
            shares, fans = [offset / 4, (2 - offset) / 4, (2 + offset) / 4, (4 - offset) / 4], fans - 1
        chosen = [values[int(share * len(values)) % len(values)] for share in shares if values]
        self._parents, pieces = {}, {value: pieces[value] for value in chosen}
        parts = (
            Part(self._successors, self._luck, pieces[value], {place: value, **self._given})
            for value in chosen
        )
        return listed + sum(part.size(enough / len(values), fans) for part in parts) * len(values) / len(
            shares
        )


class _Bias:
    """A seat's weights for the moves, and a run of high, low or middling dice.

    These take play to corners that even odds would hardly ever reach.
    """

    def __init__(self, machine: Machine, luck: Random) -> None:
        self.weights = {name: luck.expovariate(1) ** 3 for name in machine.blueprint.moves}
        ends = luck.random(), luck.random()
        self.chance = RolloutChance.of(lambda: luck.random() if luck.random() < 0.02 else luck.uniform(*ends))


class Census:
    """In how many games of random play each position came up, by the number of moves that led to it."""

    def __init__(self, merging: Merging, starts: Sequence[Packed], luck: Random) -> None:
        self._machine, self._plain, self._starts, self._luck = merging.machine, merging.plain, starts, luck
        self._met = defaultdict[int, Counter[int]](Counter)
        self._games = Counter[int]()
        self._examples = defaultdict[int, list[Packed]](list)
        self.endless = self.ended = 0

    def moves(self) -> Iterator[None]:
        """Play on for as long as this is iterated. Several moves are tried for each that is made."""
        machine, luck = self._machine, self._luck
        while True:
            position = luck.choice(self._starts)
            for number in range(MAX_MOVES):
                if machine.result_of(state := machine.state(position)) is not None:
                    self.ended += 1
                    break
                if number % _BIAS_LASTS == 0:
                    biases = [_Bias(machine, luck) for _ in range(machine.players)]
                moves, bias = machine.moves_of(state), biases[position[0]]
                tried = moves if len(moves) <= _MOVES_TRIED else luck.sample(moves, _MOVES_TRIED)
                afters = [self._plain(machine.play(position, move, bias.chance)[0]) for move in tried]
                (position,) = luck.choices(afters, [bias.weights[move.name] for move in tried])
                self._met[number].update(set(map(hash, afters)))
                self._games[number] += 1
                if number < _EXAMPLES_UP_TO and len(self._examples[number]) < _EXAMPLES:
                    self._examples[number].append(position)
                yield
            else:
                self.endless += 1

    def positions(self) -> int:
        """The layers add up only if no position was met in two of them."""
        layers = self._met.values()
        is_layered = sum(map(len, layers)) == len(set().union(*layers))
        sizes = [0, *map(self._size, self._met)]
        return sum(sizes) if is_layered else max(sizes)

    def ways(self, successors: Successors) -> int:
        """The ways out of the largest layer."""
        number = max(self._examples, key=self._size, default=0)
        widths = [len(successors(position)) for position in self._examples[number]]
        return self._size(number) * sum(widths) // _EXAMPLES

    def _size(self, number: int) -> int:
        """Chao's estimate of a layer, from how seldom games met in it. Two more meetings are allowed for."""
        met, games = self._met[number], self._games[number]
        times = Counter(met.values())
        return len(met) + times[1] ** 2 * (games - 1) // (2 * games * times[2] + 4 * met.total() + 1)
