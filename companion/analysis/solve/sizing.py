"""How large a game may be to be solved, and telling early that one is larger."""

import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from math import prod
from random import Random
from statistics import median

from companion.analysis.rollouts import RolloutChance
from companion.analysis.solve.counting import Census, Part, Successors
from companion.analysis.solve.merging import Merging
from companion.core.errors import Refusal
from companion.rules.machine import MAX_MOVES, Machine
from companion.rules.packing import Packed

#: With nothing hidden: positions, and the ways from one to another.
MAX_POSITIONS, MAX_STEPS = 2_000_000, 25_000_000
#: With something hidden: the different histories of play, as the seats see them.
MAX_HISTORIES = 300_000
#: The memory for positions, once they have grown by so many bytes since the start.
MAX_GROWING_BYTES, GROWN = 300_000_000, 800
_WEIGHED_EVERY = 100
#: A game that is only just too large for an estimate to tell is solved, rather than refused at the end.
LEEWAY = 1.1
#: Once this many positions have been found, the size of the whole is estimated.
SIZED_AT = 100_000
#: Processor time for each kind of estimate. A game is explored if they show nothing in that time.
_PARTS_SECONDS, _CENSUS_SECONDS = 1.8, 0.3
_PARTS_WAYS, _TRIAL_MOVES, _CENSUS_ROUNDS, _MARGIN = 400_000, 20_000, 4, 1.25
#: One estimate in parts is too high by this factor with odds of at most 1 in as many, and so is a product.
_SURE = 100
#: By the number of such estimates: the share of the limit that is enough, if each is above it.
_ALL_ABOVE = {2: 3, 3: 1.03}


class Unsolvable(Refusal):
    def __init__(self, reason: str) -> None:
        self.reason = reason
        super().__init__(
            f"{reason} The “search” bot can still play it: companion simulate GAME --bots search,random"
        )

    def __reduce__(self) -> tuple[type["Unsolvable"], tuple[str]]:
        return Unsolvable, (self.reason,)


def too_large(found: str, limit: int) -> Unsolvable:
    return Unsolvable(
        f"This game is too large to solve: it has {found}, and the limit is {limit:,}. Turn a dial down with "
        "--set, or keep less in its state: a field that only counts or remembers multiplies the positions."
    )


def estimated(count: float, what: str, limit: int) -> Unsolvable:
    return too_large(f"an estimated {int(float(f'{count:.1e}')):,} {what} or more", limit)


def _bytes_in(held: object) -> int:
    if isinstance(held, tuple):
        return sys.getsizeof(held) + sum(_bytes_in(part) for part in held if isinstance(part, tuple | str))
    return len(held) if isinstance(held, str) else 0


class MemoryGuard:
    """Refuses positions that keep growing, which fill the memory long before they are too many."""

    def __init__(self, machine: Machine, start: Packed) -> None:
        self._machine, self._start = machine, start
        self._count = self._bytes = self.growth = 0

    def weigh(self, latest: Packed, count: int) -> None:
        """The latest position stands for all that were found since the last call."""
        if count < self._count + _WEIGHED_EVERY:
            return
        growth = [_bytes_in(now) - _bytes_in(was) for now, was in zip(latest, self._start, strict=True)]
        self.growth = sum(growth)
        self._bytes += (count - self._count) * self.growth
        self._count = count
        if self.growth > GROWN and self._bytes > MAX_GROWING_BYTES:
            name = list(self._machine.blueprint.fields)[growth.index(max(growth))]
            raise Unsolvable(
                f"This game is too large to solve: “{name}” keeps growing, and its positions need over "
                f"{MAX_GROWING_BYTES // 10**6} MB. Keep in the state only what matters later."
            )


def check_growth(machine: Machine, position: Packed, successors: Successors) -> None:
    """Run ahead along one game, and weigh the positions beside it, for as long as they go on growing."""
    guard, luck, count = MemoryGuard(machine, position), Random(0), 0
    for number in range(1, MAX_MOVES):
        if machine.result(position) is not None:
            return
        if number % _WEIGHED_EVERY == 0:
            earlier, width = guard.growth, len(set(successors(position)))
            guard.weigh(position, count := count + width * _WEIGHED_EVERY)
            if width == 1 or guard.growth <= earlier:
                return
        position, _ = machine.play(
            position, luck.choice(machine.moves(position)), RolloutChance.of(luck.random)
        )


class _Spent(Exception):
    pass


def check_parts(starts: Sequence[Packed], successors: Successors) -> None:
    """Refuse on estimates that are far too large, or on several that all are too large."""
    luck, began, shares, ways = Random(0), time.thread_time(), list[float](), 0

    def within_budget(position: Packed) -> Sequence[Packed]:
        nonlocal ways
        # Once one estimate is too large, the others are worth waiting for.
        if ways > _PARTS_WAYS or time.thread_time() - began > _PARTS_SECONDS * (2 if shares else 1):
            raise _Spent
        ways += len(afters := successors(position))
        return afters

    with suppress(_Spent):
        while len(shares) < 6 and prod(shares) >= 1:
            size = Part(within_budget, luck, starts, {}).size(_SURE * MAX_POSITIONS / prod(shares))
            shares, ways = [*shares, size / MAX_POSITIONS], 0
            if prod(shares) >= _SURE or min(shares) > _ALL_ABOVE.get(len(shares), _SURE):
                raise estimated(median(shares) * MAX_POSITIONS, "positions", MAX_POSITIONS)


def check_census(
    merging: Merging, starts: Sequence[Packed], successors: Successors | None, has_ending: bool
) -> None:
    """More play makes it err less, so it goes on while a limit is in sight."""
    census = Census(merging, starts, Random(0))
    moves = census.moves()
    for done in range(1, _CENSUS_ROUNDS + 1):
        end = time.thread_time() + _CENSUS_SECONDS
        for _ in islice(moves, _TRIAL_MOVES):
            if time.thread_time() > end:
                break
        if not census.ended and not has_ending:
            if census.endless > 2:
                raise merging.machine.endless()
            continue
        if (positions := census.positions()) > _MARGIN * MAX_POSITIONS:
            raise estimated(positions, "positions", MAX_POSITIONS)
        if (ways := census.ways(successors) if successors else 0) > _MARGIN * MAX_STEPS:
            raise estimated(ways, "ways between positions", MAX_STEPS)
        # An estimate grows at most with the square of the play.
        if max(positions / MAX_POSITIONS, ways / MAX_STEPS) < (done / _CENSUS_ROUNDS) ** 2:
            return
