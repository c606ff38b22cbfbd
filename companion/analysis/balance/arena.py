"""Playing a game for the report, and forking it.

Where a choice is open, the game is played on from that very position: with the bot's own move, with that
choice, and with another of its family. All meet the same luck, so the difference is what the choice causes.
Who was ahead, and so could afford it, is the same on each side and drops out.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from random import Random
from typing import Any, NamedTuple

from companion.analysis.balance.choices import Choice
from companion.analysis.standings import Result, Standings

#: Moves, each with the choices that it is.
Options = Mapping[Any, tuple[Choice, ...]]


class Point(NamedTuple):
    """Where a seat moved."""

    seat: int
    options: Options
    made: Any
    #: Whatever the arena needs to go on from here.
    place: Any = None

    @property
    def open(self) -> list[Choice]:
        """The choices that could be made here, and could also be left."""
        counts: dict[Choice, int] = {}
        for choices in self.options.values():
            for choice in choices:
                counts[choice] = counts.get(choice, 0) + 1
        return [choice for choice, count in counts.items() if count < len(self.options)]


class Played(NamedTuple):
    payoffs: Result
    length: int
    #: Who made each move, and its words.
    seats: Sequence[int] = ()
    moves: Sequence[str] = ()
    #: For each field that has a number for each seat: those at half-time, and at the end.
    tallies: Mapping[str, tuple[Result, Result]] = {}


class Fork(NamedTuple):
    """How one game ended after the bot's own move, after a choice, and after another in its place."""

    game: int
    seat: int
    choice: Choice
    against: tuple[Choice, ...]
    own: Result
    taking: Result
    leaving: Result


@dataclass
class Sample:
    games: list[Played] = field(default_factory=list)
    offered: Counter[Choice] = field(default_factory=Counter)
    taken: Counter[Choice] = field(default_factory=Counter)
    forks: list[Fork] = field(default_factory=list)

    def add(self, other: "Sample") -> None:
        self.games += other.games
        self.forks += other.forks
        self.offered.update(other.offered)
        self.taken.update(other.taken)

    def count(self, point: Point) -> list[Choice]:
        """Give the choices that were open."""
        self.offered.update(choices := point.open)
        for choice in point.options[point.made]:
            self.taken[choice] += choice in choices
        return choices


class Arena(ABC):
    """One game under one set of tables, with its seats taken. It goes to the workers."""

    seed: int
    #: The seats that get a payoff.
    names: Sequence[str]
    #: What its length is counted in.
    unit = "moves"
    #: How much work goes to a worker at a time.
    batch_seconds: float = 2

    @abstractmethod
    def seconds(self) -> float:
        """About how long a game takes. It must be the same in every run."""

    @abstractmethod
    def sample(self, first: int, count: int, rates: Mapping[Choice, float], others: float) -> Sample:
        """Play some games. Each choice is forked at its rate, or else at that of the `others`."""

    def results(self, first: int, count: int) -> list[Result]:
        return [one.payoffs for one in self.sample(first, count, {}, 0).games]

    def sides(self, standings: Standings) -> Mapping[str, Callable[[Result], bool]]:
        return standings.sides(self.names)


class OneByOne(Arena):
    """An arena that plays one game at a time."""

    @abstractmethod
    def play(self, number: int, forking: bool) -> tuple[Played, list[Point]]: ...

    @abstractmethod
    def play_on(self, point: Point, move: Any, key: str) -> Result: ...

    def prefer(self, point: Point, moves: Sequence[Any], luck: Random) -> Any:
        """The bot's pick of some of the moves, if it can be asked for that."""
        return luck.choice(moves)

    def sample(self, first: int, count: int, rates: Mapping[Choice, float], others: float) -> Sample:
        sample, forking = Sample(), bool(rates or others)
        for number in range(first, first + count):
            played, points = self.play(number, forking)
            sample.games.append(played)
            luck = Random(f"{self.seed}:{number}:forks")
            for point in points:
                # One draw for all choices, so that those which are tested share the games that they can.
                draw = luck.random()
                if tested := [choice for choice in sample.count(point) if draw < rates.get(choice, others)]:
                    sample.forks += self._forks(number, point, tested, luck)
        return sample

    def _forks(self, number: int, point: Point, tested: Sequence[Choice], luck: Random) -> Iterator[Fork]:
        key, options = str(luck.getrandbits(62)), point.options
        ending = cache(lambda move: self.play_on(point, move, key))

        def pick(moves: Sequence[Any]) -> Any:
            return point.made if point.made in moves else self.prefer(point, moves, luck)

        for choice in tested:
            others = [move for move in options if choice not in options[move]]
            fellows = [move for move in others if any(each.family == choice.family for each in options[move])]
            taking = pick([move for move in options if choice in options[move]])
            leaving = pick((choice.family and fellows) or others)
            yield Fork(
                number, point.seat, choice, options[leaving], *map(ending, (point.made, taking, leaving))
            )
