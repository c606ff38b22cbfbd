"""Playing many reigns by a policy, in NumPy batches or one at a time through the game's own commands."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from companion.analysis.bots.registry import ready
from companion.analysis.estimates import Estimate, share
from companion.analysis.simulator import Progress, Simulation, Simulator, play_all
from companion.core.commands import Command
from companion.core.errors import Refusal
from companion.core.files import Folder
from companion.core.names import find
from companion.games.reign.game import GAME
from companion.games.reign.model.meters import CAUSES, METERS
from companion.games.reign.model.schema import Supplier
from companion.games.reign.model.state import Reign
from companion.games.reign.model.tables import Tables
from companion.games.reign.policies import POLICIES, keyed_dice, prudence
from companion.games.reign.policies.interface import Minister, Policy, decide
from companion.games.reign.rules import clock, decisions
from companion.games.reign.rules.court import Mask
from companion.games.reign.rules.single import OneCourt, opening
from companion.games.reign.simulate.batch import WON, Array, ManyCourts

__all__ = ["POLICIES", "AnyPolicy", "Policy", "Reigns", "play", "run", "sweep"]

#: A built-in policy's name, a `Policy`, or a function that tends the court and leaves cards to the steward.
AnyPolicy = str | Policy | Callable[[Minister], object]
#: Is shown the reigns that have a card open, and what each is about to choose.
Watch = Callable[[ManyCourts, Array], object]
BOTS = ready(POLICIES)
BATCH, STEPWISE_BATCH = 20_000, 50
DEFAULT_GAMES = 10_000
#: Each worker is an interpreter of its own, so this is what bounds the memory of `companion simulate`.
_MAX_WORKERS = 4
_MAX_CARDS_A_BEAT = 200
_SURVIVED = -1


@dataclass(frozen=True, repr=False)
class Reigns:
    """How each of many reigns ended. Entry `i` of two results with one seed met the same cards.

    >>> play("idle", n=3, workers=1).ended.tolist()  # the beat on which each ended
    [35, 34, 34]
    """

    tables: Tables
    seed: int
    ended: Array
    #: The final blow as a place in `CAUSES`, or -1 for a win.
    causes: Array
    #: From batches alone: a digest of each reign's choices and last meters, and each card's choices tallied.
    fingerprints: Array | None = None
    _taken: Array | None = None

    def __repr__(self) -> str:
        return f"wins {self.win_rate!r}"

    def _share(self, where: Array) -> Estimate:
        return share(int(where.sum()), len(where), self.seed)

    @property
    def won(self) -> Array:
        """For each reign, whether it was won.

        >>> int(play(n=50, workers=1).won.sum())
        33
        """
        return np.asarray(self.causes == _SURVIVED)

    @property
    def win_rate(self) -> Estimate:
        """The share of reigns won, with its interval.

        >>> play(n=50, workers=1).win_rate
        about 66.0% (estimate: 95% interval 52.2% to 77.6%, n=50, seed 0)
        """
        return self._share(self.won)

    @property
    def survival(self) -> list[float]:
        """The share of reigns not yet lost at the end of each beat, from beat 0.

        >>> alive = play("idle", n=20, workers=1).survival
        >>> alive[0], alive[-1]
        (1.0, 0.0)
        """
        deaths = np.bincount(self.ended[~self.won], minlength=self.tables.tuning.clock.beats + 1)
        return [float(alive) for alive in 1 - deaths.cumsum() / len(self.ended)]

    @property
    def deaths(self) -> dict[str, Estimate]:
        """The share of all reigns that each kind of final blow ended.

        >>> list(play("idle", n=20, workers=1).deaths)
        ['The king’s mood', 'Erosion', 'A shabby court']
        """
        shares = {cause: self._share(self.causes == place) for place, cause in enumerate(CAUSES)}
        return {self.tables.cause_label(cause): part for cause, part in shares.items() if part.wins}

    @property
    def choices(self) -> dict[str, list[int]]:
        """How often each choice of each card of the deck was taken.

        >>> play("idle", n=50, workers=1).choices["royal-nose"]
        [5, 0, 0]
        """
        if self._taken is None:
            raise Refusal("Choices are tallied in batches, and these reigns were played stepwise.")
        tallies = dict(zip(self.tables.cards, self._taken.sum(axis=0).tolist(), strict=True))
        return {card: tallies[card][: len(self.tables.cards[card].choice)] for card in self.tables.deck}


def policy_of(policy: AnyPolicy) -> Policy:
    if isinstance(policy, str):
        return POLICIES[find(policy, POLICIES, "policy")]
    return policy if isinstance(policy, Policy) else Policy(policy, prudence)


def _endless(tables: Tables, card: object) -> Refusal:
    where = f" ({tables.files[card]}, {card})" if isinstance(card, str) else ""
    return Refusal(f"More than {_MAX_CARDS_A_BEAT} cards opened on one beat: a chain loops for ever{where}.")


def batch_beats(courts: ManyCourts, policy: Policy, watch: Watch | None = None) -> Iterator[ManyCourts]:
    """Play a batch out, yielding it each time that a beat's cards are settled.

    A reign that has ended is in the batch for at least one yield, and may be dropped afterwards.
    """
    while True:
        for _ in range(_MAX_CARDS_A_BEAT):
            waiting = np.flatnonzero(courts.playing & courts.deciding)
            if not waiting.size:
                break
            part = courts.part(waiting)
            choices = decide(part, part.keys, policy.judge)
            part.note(choices)
            if watch:
                watch(part, choices)
            decisions.resolve(part, part.terms(choices), part.playing)
            courts.put(waiting, part)
        else:
            raise _endless(courts.tables, courts.cards[part.queue[0][0]])
        yield courts
        playing = np.flatnonzero(courts.playing)
        if not playing.size:
            return
        if playing.size < 0.8 * len(courts):
            courts = courts.part(playing)
        policy.tend(Minister(courts, courts.keys))
        clock.pass_beat(courts)


def finish(courts: ManyCourts, policy: Policy, watch: Watch | None = None) -> tuple[Array, Array]:
    """The beat and the cause of each reign's end."""
    ended, causes = np.full(len(courts), -1, np.int16), np.zeros(len(courts), np.int8)
    try:
        for batch in batch_beats(courts, policy, watch):
            over = np.flatnonzero(~batch.playing)
            over = over[ended[batch.places[over]] < 0]
            if over.size:
                done = batch.part(over)
                batch.digest(over, [done.reading(meter) for meter in METERS])
            ended[batch.places[over]] = batch.beat
            causes[batch.places[over]] = np.where(
                batch["status"][over] == WON, _SURVIVED, batch["cause"][over]
            )
    except ValueError as error:
        if "truth value of an array" not in str(error):
            raise
        raise Refusal(
            "This policy uses if, and, or, min or max on a meter, which in a batch is an array. "
            "Use when=, & and |, or pass stepwise=True."
        ) from error
    return ended, causes


class _Commander(Minister):
    """Makes a policy's moves as a GM would: by checked, narrated commands."""

    def __init__(self, tables: Tables, state: Reign, key: int) -> None:
        super().__init__(OneCourt(tables, state), key)
        self._state, self._luck = state, keyed_dice.DeckLuck(key)

    def do(self, *words: str) -> None:
        GAME.check(self.tables, self._state, Command(words))
        GAME.apply(self.tables, self._state, Command(words), self._luck)

    def _buy(self, supplier: Supplier, where: Mask) -> None:
        self.do("source", supplier.id)

    def _seat(self, room: str, faction: str, where: Mask) -> None:
        self.do("seat", room, faction)

    def _furnish(self, room: str, where: Mask) -> None:
        self.do("furnish", room)


def single_beats(tables: Tables, state: Reign, policy: Policy, key: int) -> Iterator[Reign]:
    """Play one reign out, yielding it at the moments when `batch_beats` yields."""
    court, commander = OneCourt(tables, state), _Commander(tables, state, key)
    while True:
        for _ in range(_MAX_CARDS_A_BEAT):
            if not court.deciding:
                break
            commander.do("choose", str(decide(court, key, policy.judge) + 1))
        else:
            raise _endless(tables, state.queue[0])
        yield state
        if not court.playing:
            return
        policy.tend(commander)
        if court.playing:
            commander.do("advance")
        else:
            # A batch keeps step, so it too dates a fatal purchase to the coming beat.
            state.beat += 1


class Batches(Simulator[Reigns]):
    """Besides a policy's name, it takes a `Policy` itself."""

    game, usual_games = GAME, DEFAULT_GAMES

    @property
    def batch_size(self) -> int:  # type: ignore[override]
        return STEPWISE_BATCH if self.stepwise else BATCH

    @cached_property
    def seated(self) -> Sequence[Policy]:
        return [self.bots] if isinstance(self.bots, Policy) else super().seated

    def play_batch(self, first: int, count: int) -> tuple[Array, ...]:
        [policy], tables = self.seated, self.tables
        if not self.stepwise:
            courts = ManyCourts(tables, [opening(tables)], self.seed, first, count)
            return *finish(courts, policy), courts.fingerprints, courts.taken[np.newaxis]
        ended, causes = [], []
        for number in range(first, first + count):
            *_, state = single_beats(tables, opening(tables), policy, keyed_dice.reign_key(self.seed, number))
            ended.append(state.beat)
            causes.append(CAUSES.index(state.ending.cause) if state.ending else _SURVIVED)
        return np.array(ended, np.int16), np.array(causes, np.int8)

    def joined(self, batches: Sequence[tuple[Array, ...]]) -> Reigns:
        return Reigns(self.tables, self.seed, *map(np.concatenate, zip(*batches, strict=True)))

    def fingerprints(self, games: Reigns) -> Sequence[object]:
        return [] if games.fingerprints is None else games.fingerprints.tolist()

    def simulation(self, workers: int = -1, progress: Progress | None = None) -> Simulation:
        from joblib import cpu_count

        return super().simulation(min(cpu_count(), _MAX_WORKERS) if workers == -1 else workers, progress)

    def report(self, reigns: Reigns) -> Simulation:
        breakdowns = {"Final blow": reigns.deaths} if reigns.deaths else {}
        notes = ("Rests on house values: the cards and the policy. The tutorial is skipped.",)
        return Simulation(self.policy, reigns.win_rate, "reigns won", breakdowns, notes)


SIMULATOR, run = Batches, Batches.run


def play(
    policy: AnyPolicy = "steward",
    n: int = DEFAULT_GAMES,
    seed: int = 0,
    *,
    tables: Tables | Folder | None = None,
    stepwise: bool = False,
    workers: int = -1,
    progress: Progress | None = None,
) -> Reigns:
    """Play `n` reigns without the tutorial. Neither `stepwise` nor `workers` changes the result.

    >>> play("steward", n=20, seed=1, workers=1)
    wins about 55.0% (estimate: 95% interval 34.2% to 74.2%, n=20, seed 1)
    """
    return Batches(tables, policy_of(policy), n, seed, stepwise).play(workers, progress)


def sweep(
    trials: Sequence[tuple[Tables, AnyPolicy]], n: int = DEFAULT_GAMES, seed: int = 0, *, workers: int = -1
) -> list[Reigns]:
    """Play the same `n` reigns under each pair of tables and policy, spread over joblib's workers.

    >>> from companion.games.reign import load_tables
    >>> tables = load_tables()
    >>> [int(reigns.won.sum()) for reigns in sweep([(tables, "steward"), (tables, "idle")], 20, workers=1)]
    [13, 0]
    """
    return play_all([Batches(tables, policy_of(policy), n, seed) for tables, policy in trials], workers)
