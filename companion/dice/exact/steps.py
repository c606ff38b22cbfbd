"""Each step adds one value to a state. Values that nothing reads any more are blanked, so states merge."""

from collections.abc import Callable
from operator import itemgetter

from companion.dice.exact.budget import Budget
from companion.dice.exact.mixing import Ways, merged, mixed, shares
from companion.dice.exact.parts import Part, State


class Steps:
    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.steps: list[Part] = []

    def add(self, step: Part) -> int:
        """The place in the state that holds its value. Place 0 is always None."""
        self.steps.append(step)
        return len(self.steps)

    def run(self, result: Part) -> Ways:
        alive = [result.reads]
        for step in reversed(self.steps):
            alive.append(alive[-1] | step.reads)
        states: Ways = {(None,): 1}
        for place, step in enumerate(self.steps, 1):
            kept = [at if at in alive[-1 - place] else 0 for at in range(place + 1)]
            states = self._advance(states, step, itemgetter(*kept) if 0 in kept[1:] else None)
            self.budget.allow_results(len(states))
        if not result.is_certain:
            return mixed(((weight, result.work(state)) for state, weight in states.items()), self.budget)
        self.budget.spend(len(states) * (0.5 + result.size / 8))
        return merged(map(result.work, states), states.values())

    def _advance(self, states: Ways, step: Part, keep: Callable[[State], State] | None) -> Ways:
        """`keep` blanks the values that are no longer read, if there are any."""
        work, length = step.work, len(self.steps) / 10
        self.budget.spend(len(states) * (0.5 + length + step.size / 8))
        if step.is_certain:
            grown = {(*state, work(state)): weight for state, weight in states.items()}
        elif len(states) == 1:
            (state,) = states
            grown = {(*state, value): count for value, count in work(state).items()}
            self.budget.spend(len(grown) * (1 + length))
        elif step.reads:
            cases = shares(((weight, work(state)) for state, weight in states.items()), self.budget)
            self.budget.spend(sum(len(ways) for _, ways in cases) * (0.5 + length))
            grown = {
                (*state, value): factor * count
                for state, (factor, ways) in zip(states, cases, strict=True)
                for value, count in ways.items()
            }
        else:
            ways = work((None,))
            largest = max(states.values()) * max(ways.values())
            self.budget.spend_on(len(states) * len(ways) * (2 + length), largest)
            own = ways.items()
            grown = {
                (*state, value): weight * count for state, weight in states.items() for value, count in own
            }
        return merged(map(keep, grown), grown.values()) if keep else grown

    def settled(self, part: Part) -> Part:
        """The same value from here on, whatever dice it has."""
        if part.is_certain and part.size == 1:
            return part
        place = self.add(part)
        return Part(itemgetter(place), True, frozenset([place]))
