"""For the balance report: the choices on each card, forked a whole batch at a time."""

from collections.abc import Mapping

import numpy as np

from companion.analysis.balance.arena import Arena, Fork, Played, Sample
from companion.analysis.balance.choices import Choice
from companion.games.reign.model.schema import MAX_CHOICES
from companion.games.reign.rules import decisions
from companion.games.reign.rules.single import opening
from companion.games.reign.simulate import Batches, Reigns, Watch, finish
from companion.games.reign.simulate.batch import Array, ManyCourts

USUAL_BOT = "expert"
_RESULTS = (0.0,), (1.0,)


class Courts(Arena):
    names, unit, batch_seconds = ("The table",), "beats", 12

    def __init__(self, simulator: Batches) -> None:
        self._tables, self.seed, (self._policy,) = simulator.tables, simulator.seed, simulator.seated
        self._choices = [
            [
                Choice(f"{card.title}: {choice.label}", card.id, f"{card.id}.choice.{at}")
                for at, choice in enumerate(card.choice, 1)
            ]
            for card in self._tables.cards.values()
        ]

    def seconds(self) -> float:
        return 0.004

    def _played(self, courts: ManyCourts, watch: Watch | None = None) -> Reigns:
        return Reigns(self._tables, self.seed, *finish(courts, self._policy, watch))

    def _wins(self, courts: ManyCourts, number: int, legal: Array) -> list[int]:
        """A reign's cards are fixed by its key and the beat, so every choice meets the same luck."""
        wins, after = np.zeros(len(courts), int), courts.apart(np.flatnonzero(legal))
        if len(after):
            decisions.resolve(after, after.terms(number), after.playing)
            wins[legal] = self._played(after).won
        return list(wins.tolist())

    def sample(self, first: int, count: int, rates: Mapping[Choice, float], others: float) -> Sample:
        """In batches it costs little more to fork everywhere, so the rates only say whether to."""
        sample, moves = Sample(), [list[str]() for _ in range(count)]

        def watch(courts: ManyCourts, made: Array) -> None:
            legal = [decisions.legal(courts, courts.terms(number)) for number in range(MAX_CHOICES)]
            wins = [self._wins(courts, *each) for each in enumerate(legal)] if rates or others else []
            rows = zip(
                courts.places.tolist(),
                courts.queue[0].tolist(),
                made.tolist(),
                np.transpose(legal).tolist(),
                strict=True,
            )
            for at, (place, card, own, allowed) in enumerate(rows):
                choices, numbers = (
                    self._choices[card],
                    [number for number in range(MAX_CHOICES) if allowed[number]],
                )
                moves[place].append(choices[own].text)
                if not numbers[1:]:
                    continue
                sample.offered.update(choices[number] for number in numbers)
                sample.taken[choices[own]] += 1
                fellows = [number for number in numbers if number != own]
                for number in numbers if wins else ():
                    other = fellows[place % len(fellows)] if number == own else own
                    endings = (_RESULTS[wins[each][at]] for each in (own, number, other))
                    sample.forks.append(Fork(first + place, 0, choices[number], (choices[other],), *endings))

        reigns = self._played(
            ManyCourts(self._tables, [opening(self._tables)], self.seed, first, count), watch
        )
        for won, beats, made in zip(reigns.won.tolist(), reigns.ended.tolist(), moves, strict=True):
            sample.games.append(Played(_RESULTS[won], beats, bytes(len(made)), made))
        return sample


ARENA = Courts
