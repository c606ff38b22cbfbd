"""What a move may bring, and how likely each outcome is."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any, NamedTuple

import htpy as h

from companion.core.errors import CompanionError
from companion.core.paths import EnumeratingChance
from companion.core.words import spoken
from companion.rules import narration
from companion.rules.listing import Move
from companion.rules.machine import Machine
from companion.rules.packing import Packed
from companion.rules.wording import text_of
from companion.widgets.kit import charts

_MOST_PATHS, _MOST_OUTCOMES = 2000, 24


def _changes(machine: Machine, players: Sequence[str], before: Packed, after: Packed) -> Iterator[str]:
    if (payoffs := machine.result(after)) is not None:
        yield narration.ending(players, payoffs)
        return
    was: dict[str, Any] = machine.fields(before)
    for name, value in machine.fields(after).items():
        if name == "turn" or name in machine.blueprint.undrawn or value == was[name]:
            continue
        value = narration.with_seats(machine.blueprint, name, value, players)
        if all(narration.by_seat(machine.blueprint, name, each, len(players)) for each in (value, was[name])):
            for player, old, new in zip(players, was[name], value, strict=False):
                if old != new:
                    yield f"{player}’s {spoken(name).lower()} {text_of(new)}"
        else:
            yield f"{spoken(name).lower()} {text_of(value)}"
    if after[0] != before[0]:
        yield f"{players[after[0]]}’s turn"


class MoveOdds(NamedTuple):
    #: The changes that come however the dice fall.
    certain: list[str]
    outcomes: dict[str, Fraction]

    def render(self) -> h.Node:
        always = self.certain and h.small[f"Always: {', '.join(self.certain)}."]
        return [charts.odds_bars(self.outcomes), always or None]


@lru_cache(maxsize=256)
def odds_of(machine: Machine, players: tuple[str, ...], position: Packed, move: Move) -> MoveOdds | None:
    """It runs the rule on the whole position, so it is only for those who may see all of that."""
    try:
        ways = EnumeratingChance(_MOST_PATHS).odds(partial(machine.play, position, move))
        changes = {after: list(_changes(machine, players, position, after)) for after, _ in ways}
    except CompanionError:  # Too many ways, or a mistake in the file, which making the move will explain.
        return None
    first, *others = changes.values()
    certain = [change for change in first if all(change in other for other in others)]
    outcomes: dict[str, Fraction] = {}
    for (after, (text, _)), chance in ways.items():
        own = ", ".join(change for change in changes[after] if change not in certain)
        label = spoken(f"{text}: {own}" if text and own else text or own or "no change")
        outcomes[label] = outcomes.get(label, Fraction()) + chance
    return MoveOdds(certain, outcomes) if 1 < len(outcomes) <= _MOST_OUTCOMES else None
