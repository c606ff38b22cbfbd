"""Teaching a policy by self-play, with proximal policy optimisation (Schulman and others, 2017).

In each round the policy plays every seat. A second output of its network learns what a view is worth, and
a move is made likelier if what followed was better than that. The step is clipped, so that the games of one
round can be gone over several times. An entropy bonus keeps it trying other moves.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import chain, count
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from companion.analysis.bots.features import MOST_FEATURES, PAIR, Vocabulary
from companion.analysis.bots.policy import Array, Policy
from companion.analysis.effort import seconds_for
from companion.analysis.playout import Lineup, Playout
from companion.analysis.standings import utilities
from companion.rules.faults import GameFileError
from companion.rules.listing import Move
from companion.rules.packed_rules import PackedRules

_WIDTH, _ROUNDS, _EPOCHS = 64, 100, 2
#: A round's choices are learned from in so many batches, unless those would be smaller or larger than these.
_BATCHES, _SMALLEST, _LARGEST = 8, 512, 2048
#: Adam's step, PPO's clip, the entropy bonus, the λ of the advantages, and the weight of the value's error.
_RATE, _CLIP, _ENTROPY, _LAMBDA, _WORTH_WEIGHT = 0.004, 0.2, 0.06, 0.8, 0.5
#: What NumPy adds to the time of a decision, and of each move that it is among.
_SECONDS_A_DECISION, _SECONDS_A_MOVE = 2e-5, 1e-6
#: A small game is learned long before the time is up.
_DECISIONS_A_FEATURE = 30_000
#: A game is given up, as worth nothing, after so many times the moves of the first ones.
_PATIENCE = 10
_LONGEST = 5000


class _Choice(NamedTuple):
    seat: int
    view: bytes
    moves: list[int]
    made: int


class _Learner:
    """The policy in a seat, noting each choice."""

    recalls = False

    def __init__(self, policy: Policy) -> None:
        self._policy, self.choices = policy, list[_Choice]()

    def choose(self, playout: Playout, seat: int, moves: Sequence[Move]) -> Move:
        if len(moves) == 1:
            return moves[0]
        policy = self._policy
        view, numbers = policy.view_in(playout, seat), policy.numbers(moves, seat, playout.state.players)
        made = policy.pick(view, numbers, playout.random())
        self.choices.append(_Choice(seat, view, numbers, made))
        return moves[made]


def _rows(vectors: Sequence[bytes], width: int) -> Any:
    pairs = np.frombuffer(b"".join(vectors), PAIR)
    ends = np.cumsum([0, *map(len, vectors)]) // pairs.itemsize
    return sparse.csr_array((pairs["weight"].copy(), pairs["number"].copy(), ends), (len(vectors), width))


class _Batch:
    """Some choices, with all their moves end to end."""

    def __init__(self, policy: Policy, choices: Sequence[_Choice]) -> None:
        self.views = _rows([one.view for one in choices], len(policy.of_views.numbers))
        self.sizes = np.array([len(one.moves) for one in choices])
        self.firsts = np.cumsum(self.sizes) - self.sizes
        self.made = self.firsts + [one.made for one in choices]
        numbers = np.fromiter(chain.from_iterable(one.moves for one in choices), np.intp)
        met, self.moves = np.unique(numbers, return_inverse=True)
        self.features = _rows([policy.move_features[number] for number in met], len(policy.of_moves.numbers))

    def spread(self, by_choice: Array) -> Array:
        return np.repeat(by_choice, self.sizes, axis=0)

    def sums(self, by_move: Array) -> Array:
        return np.add.reduceat(by_move, self.firsts)

    def forward(self, policy: Policy) -> tuple[Array, Array, Array]:
        """The hidden layer of each choice, each distinct move's vector, and each move's log-probability."""
        hidden = np.maximum(self.views @ policy.seeing[: self.views.shape[1]], 0)
        vectors = self.features @ policy.moving[: self.features.shape[1]]
        logits = np.einsum("ij,ij->i", self.spread(hidden), vectors[self.moves])
        logits -= self.spread(np.maximum.reduceat(logits, self.firsts))
        return hidden, vectors, logits - self.spread(np.log(self.sums(np.exp(logits))))


class _Adam:
    """Kingma and Ba's method, on as many rows of an array as a gradient has."""

    def __init__(self, weights: Array) -> None:
        self._weights, self._mean, self._square = weights, np.zeros_like(weights), np.zeros_like(weights)
        self._steps = 0

    def climb(self, gradient: Array, rate: float) -> None:
        self._steps += 1
        mean, square = self._mean[: len(gradient)], self._square[: len(gradient)]
        mean += 0.1 * (gradient - mean)
        # The floor keeps the rows of rare features from decaying into the slow, denormal numbers.
        square += 0.01 * (gradient * gradient + 1e-12 - square)
        mean += 1e-20
        warmed = (1 - 0.99**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        self._weights[: len(gradient)] += rate * warmed * mean / (np.sqrt(square) + 1e-5)


class _Trainer:
    def __init__(self, rules: PackedRules, tables: Any) -> None:
        self._luck = np.random.default_rng(0)
        seeing = self._luck.normal(0, 0.1, (MOST_FEATURES, _WIDTH)).astype(np.float32)
        seeing[0] += 0.2  # The feature that every view has: most units begin awake.
        growing = Vocabulary(grows=True), Vocabulary(grows=True)
        self.policy = Policy(rules.blueprint, *growing, seeing, np.zeros_like(seeing))
        self._judging = np.zeros(_WIDTH, np.float32)
        self._adams = [_Adam(weights) for weights in (seeing, self.policy.moving, self._judging)]
        self._learner, self._keys = _Learner(self.policy), map(str, count())
        counts = rules.blueprint.rules.player_counts
        self.lineups = [Lineup(rules.machine(tables, players), [self._learner]) for players in counts]
        self._limit, self._scale = _LONGEST, 0.0

    def seconds_a_decision(self) -> float:
        """From a few games, which also show any number of players that the rules fail with."""
        lengths, sound = [], []
        for lineup in self.lineups:
            with suppress(GameFileError):  # It is told when a game with so many is asked for.
                (playout := Playout(lineup, "")).finish(limit=_LONGEST)
                lengths.append(playout.moves_made or _LONGEST)
                sound.append(lineup)
        self.lineups = sound or self.lineups
        self._limit = min(_LONGEST, 200 + _PATIENCE * max(lengths, default=0))

        def play() -> None:
            self._learner.choices = []
            for number in range(max(1, 600 // (sum(lengths) or 1))):
                for lineup in self.lineups:
                    Playout(lineup, f"trial {number}").finish(limit=self._limit)

        seconds, choices = seconds_for(play), self._learner.choices
        seconds += sum(_SECONDS_A_DECISION + _SECONDS_A_MOVE * len(one.moves) for one in choices)
        return seconds / len(choices) if choices else 0

    def _play(self, decisions: int) -> tuple[list[_Choice], list[tuple[int, list[float]]]]:
        """The choices of whole games, and for each game where its choices end and what it gave each seat."""
        choices, games = list[_Choice](), []
        self._learner.choices = choices
        for done, lineup in enumerate(self.lineups, 1):
            for _ in range(decisions):
                payoffs = Playout(lineup, next(self._keys)).finish(limit=self._limit)
                games.append((len(choices), utilities(payoffs or [0] * lineup.machine.players)))
                if len(choices) >= decisions * done / len(self.lineups):
                    break
        return choices, games

    def _advantages(
        self, seats: list[int], worths: list[float], games: list[tuple[int, list[float]]]
    ) -> Array:
        """Generalised advantage estimation, along each seat's own choices."""
        spread = float(np.std([gain for _, gains in games for gain in gains]))
        self._scale = max(0.95 * self._scale, spread) or 1.0
        found, start = [0.0] * len(seats), 0
        for end, gains in games:
            later = [gain / self._scale for gain in gains]
            for at in reversed(range(start, end)):
                found[at] = later[seats[at]] - worths[at]
                later[seats[at]] = worths[at] + _LAMBDA * found[at]
            start = end
        return np.array(found, np.float32)

    def round(self, decisions: int, left: float) -> None:
        """`left` falls from 1 to a tenth over the rounds, and scales the steps and the entropy bonus."""
        choices, games = self._play(decisions)
        if not choices:
            return
        size = min(max(len(choices) // _BATCHES, _SMALLEST), _LARGEST)
        parts = np.array_split(self._luck.permutation(len(choices)), max(1, len(choices) // size))
        batches = [_Batch(self.policy, [choices[at] for at in part.tolist()]) for part in parts]
        worths, before = np.zeros(len(choices), np.float32), []
        for part, batch in zip(parts, batches, strict=True):
            hidden, _, logs = batch.forward(self.policy)
            worths[part] = hidden @ self._judging
            before.append(logs[batch.made])
        advantages = self._advantages([one.seat for one in choices], worths.tolist(), games)
        targets, advantages = (
            worths + advantages,
            (advantages - advantages.mean()) / (advantages.std() + 1e-3),
        )
        for _ in range(_EPOCHS):
            for part, batch, was in zip(parts, batches, before, strict=True):
                gradients = self._gradients(
                    batch,
                    was,
                    advantages[part],
                    targets[part],
                    _ENTROPY * (0.25 + 0.75 * left),
                )
                for adam, gradient in zip(self._adams, gradients, strict=True):
                    adam.climb(gradient / len(part), _RATE * left)
        policy = self.policy
        policy.move_vectors[: len(policy.move_features)] = (
            _rows(policy.move_features, MOST_FEATURES) @ policy.moving
        )

    def _gradients(
        self, batch: _Batch, before: Array, advantages: Array, targets: Array, bonus: float
    ) -> list[Array]:
        hidden, vectors, logs = batch.forward(self.policy)
        chances, ratios = np.exp(logs), np.exp(np.minimum(logs[batch.made] - before, 1))
        pull = np.where(np.sign(advantages) * (ratios - 1) < _CLIP, advantages * ratios, 0)
        entropies = -batch.sums(chances * logs)
        by_logit = -chances * (batch.spread(pull) + bonus * (logs + batch.spread(entropies)))
        by_logit[batch.made] += pull
        ends = np.append(batch.firsts, len(logs))
        by_pair = sparse.csr_array((by_logit, batch.moves, ends), (len(hidden), len(vectors)))
        misses = _WORTH_WEIGHT * (targets - hidden @ self._judging)
        by_hidden = (by_pair @ vectors + np.outer(misses, self._judging)) * (hidden > 0)
        return [batch.views.T @ by_hidden, batch.features.T @ (by_pair.T @ hidden), misses @ hidden]


def teach(rules: PackedRules, tables: Any, seconds: float, report: Callable[[str], object]) -> Policy:
    """One policy for every number of players, from so many seconds of work by the count of `effort`."""
    trainer = _Trainer(rules, tables)
    policy = trainer.policy
    if each := trainer.seconds_a_decision():
        for done in range(_ROUNDS):
            report(f"The bot is teaching itself: {100 * done // _ROUNDS}%")
            decisions = min(seconds / each, _DECISIONS_A_FEATURE * len(policy.of_views.numbers))
            trainer.round(max(1, round(decisions / _ROUNDS)), 1 - 0.9 * done / _ROUNDS)
    return policy
