"""The one way to simulate: games in fixed batches, each with luck of its own, and a report on them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import chain
from typing import Any, ClassVar, Generic, TypeVar, cast

from companion.analysis.bots.registry import bot_makers, each_of, make_bots
from companion.analysis.driver import play_out
from companion.analysis.estimates import Estimate, check_count, share
from companion.core.errors import Refusal
from companion.core.files import resolve_tables
from companion.core.game import AnyGame
from companion.core.names import find
from companion.play.match import Match
from companion.rules.faults import GameFileError

#: All the games of one simulation. Usually it is a list of their summaries.
Games = TypeVar("Games")
#: Called with the number of games just finished.
Progress = Callable[[int], None]
#: Some work, and how many games it plays.
Batch = tuple[Callable[[], Any], int]
#: cloudpickle's name for the file of any code that it sends to a worker.
_SENT_CODE = "<dynamic-code>"


@dataclass(frozen=True)
class Simulation:
    """What `simulate` reports."""

    policy: str
    estimate: Estimate
    #: What counts as a win: "reigns won".
    measure: str
    #: Further estimates by heading and then by label, such as the causes of defeat.
    breakdowns: Mapping[str, Mapping[str, Estimate]] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    #: The mean payoff of each seat. A table that wins or loses as one needs none: it is the rate.
    mean: tuple[float, ...] = ()
    #: In words, the mean score of a game that has no winner. It is then the headline.
    score: str = ""

    def __repr__(self) -> str:
        if self.score:
            return f"{self.policy}: a mean score of {self.score}, with seed {self.estimate.seed}"
        return (
            f"{self.policy}: {self.estimate.wins:,} of {self.estimate.n:,} {self.measure}, {self.estimate!r}"
        )


class Simulator(ABC, Generic[Games]):
    """`n` games under one set of tables, in which one bot, the policy, plays for the whole table.

    A game says how its matches `begin`, what `summary` is kept of each, and how to `report` on them. One
    with a quicker way than playing move by move gives `play_batch` and `joined` in place of the first two.
    A game's luck must depend on the seed and its number alone: then workers never change a result, and
    two sets of tables can be compared game by game.
    """

    game: AnyGame
    usual_games: ClassVar[int] = 1000
    batch_size: ClassVar[int] = 200

    def __init__(
        self, tables: Any, bots: Any = None, n: int | None = None, seed: int = 0, stepwise: bool = False
    ) -> None:
        self.n = self.usual_games if n is None else n
        check_count(self.n)
        self.tables, self.bots = resolve_tables(self.game, tables), bots
        self.seed, self.stepwise = seed, stepwise

    @classmethod
    def run(
        cls,
        tables: Any,
        policy: str | None = None,
        n: int | None = None,
        seed: int = 0,
        *,
        stepwise: bool = False,
        workers: int = -1,
        progress: Progress | None = None,
    ) -> Simulation:
        """Play `n` games by a policy, and report as `companion simulate` does.

        >>> from companion.games.silvereye import load_tables, simulate
        >>> simulate.run(load_tables(), "random", n=2, workers=1).estimate
        about 0% (estimate: 95% interval 0% to 65.8%, n=2, seed 0)
        """
        return cls(tables, policy, n, seed, stepwise).simulation(workers, progress)

    def policies(self) -> list[str]:
        """The names that can be asked for. The first is the default."""
        return list(bot_makers(self.game))

    @cached_property
    def policy(self) -> str:
        """Who plays, by name."""
        known = self.policies()
        named = set(each_of(self.bots or known[0]))
        if len(named) != 1 or not isinstance(name := named.pop(), str):
            raise Refusal(f"One policy plays the whole of {self.game.title}. Name one, such as {known[0]}.")
        return find(name, known, "policy")

    @cached_property
    def seated(self) -> Sequence[Any]:
        """The bots, ready to play."""
        return make_bots(self.game, self.tables, 1, self.policy)

    def begin(self, number: int) -> Match:
        raise NotImplementedError

    def is_cut_short(self, match: Match) -> bool:
        """Whether to stop a match that has no result yet."""
        return False

    def summary(self, match: Match) -> Any:
        """What is kept of a finished match, with its `fingerprint`."""
        raise NotImplementedError

    def match(self, number: int) -> Match:
        """One of the games, played out."""
        key = f"{self.seed}:{number}"
        return play_out(self.begin(number), self.seated, key, stepwise=self.stepwise, until=self.is_cut_short)

    def play_batch(self, first: int, count: int) -> Any:
        return [self.summary(self.match(number)) for number in range(first, first + count)]

    def joined(self, batches: Sequence[Any]) -> Games:
        return cast(Games, list(chain.from_iterable(batches)))

    def fingerprints(self, games: Any) -> Sequence[object]:
        """What tells each game from any that went otherwise."""
        return [one.fingerprint for one in games]

    @abstractmethod
    def report(self, games: Games, /) -> Simulation: ...

    def share(self, holds: Iterable[bool]) -> Estimate:
        cases = list(holds)
        return share(sum(cases), len(cases), self.seed)

    def play(self, workers: int = -1, progress: Progress | None = None) -> Games:
        return play_all([self], workers, progress)[0]

    def simulation(self, workers: int = -1, progress: Progress | None = None) -> Simulation:
        return self.report(self.play(workers, progress))


def play_all(
    simulators: Sequence[Simulator[Games]], workers: int = -1, progress: Progress | None = None
) -> list[Games]:
    """The games of several simulations, which share the workers."""
    groups = []
    for one in simulators:
        one.seated  # noqa: B018 - A bot is prepared once, and not again by each worker.
        counts = {first: min(one.batch_size, one.n - first) for first in range(0, one.n, one.batch_size)}
        groups.append([(partial(one.play_batch, first, count), count) for first, count in counts.items()])
    played = in_batches(groups, workers, progress)
    return [one.joined(batches) for one, batches in zip(simulators, played, strict=True)]


def in_batches(groups: Sequence[Sequence[Batch]], workers: int, progress: Progress | None) -> list[list[Any]]:
    """What each batch gives, in the same groups.

    The work goes to joblib's active backend: all cores by default, or a cluster inside
    `joblib.parallel_config(backend="dask")`.
    """
    from joblib import Parallel, delayed

    batches = [(at, *batch) for at, group in enumerate(groups) for batch in group]
    pool = Parallel(n_jobs=workers if len(batches) > 1 else 1, return_as="generator")
    found: list[list[Any]] = [[] for _ in groups]
    try:
        results = pool(delayed(_attempt)(number, work) for number, (_, work, _) in enumerate(batches))
        for (at, _, count), result in zip(batches, results, strict=True):
            found[at].append(result)
            if progress:
                progress(count)
    except _Unplaced as unplaced:
        number, error = unplaced.args
        _, work, _ = batches[number]
        work()  # The same luck meets the same mistake, and here it can be told by its file.
        raise error from None
    return found


class _Unplaced(Exception):
    """A batch's number, and a mistake in the rules that a worker met but could not place in a file."""


def _attempt(number: int, work: Callable[[], Any]) -> Any:
    try:
        return work()
    except GameFileError as error:
        if error.file == _SENT_CODE:
            raise _Unplaced(number, error) from None
        raise
