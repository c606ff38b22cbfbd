"""Finding memory or luck that rules keep to themselves, by making the same moves twice with the same dice."""

import time
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from random import Random
from typing import NamedTuple

from companion.core.chance import SeededChance
from companion.core.errors import CompanionError
from companion.rules.faults import fault_in
from companion.rules.giveaways import sealed_after
from companion.rules.listing import Move
from companion.rules.machine import Machine
from companion.rules.packing import Packed

#: Random play stops at either: so many steps, or seconds of processor time.
_STEPS, _SECONDS = 150, 0.2
_PROBLEM = (
    "this went two ways from one position with the same dice. It keeps state outside the fields, such as in "
    "a global, or has luck that is not from chance. Saves, undo and odds would know nothing of either."
)


class _Call(NamedTuple):
    rule: object
    again: Callable[[], object]
    gave: object


def _step(machine: Machine, position: Packed | None, move: Move | None, seed: int) -> Packed:
    chance = SeededChance(seed)
    return (machine.play(position, move, chance) if position and move else machine.start(chance))[0]


def _random_play(machine: Machine) -> Iterator[_Call]:
    rules, moves = machine.blueprint.rules, machine.blueprint.moves
    luck, end = Random(0), time.process_time() + _SECONDS
    position, move, sealed = None, None, False
    for seed in range(_STEPS):
        if position and move:
            sealed = sealed_after(machine, position, move, sealed)
        try:
            step = partial(_step, machine, position, move, seed)
            yield _Call(moves[move.name].function if move else rules.setup, step, position := step())
            machine.check_size(position)
            yield _Call(rules.result, partial(machine.result, position), payoffs := machine.result(position))
            move = None if payoffs else luck.choice(machine.moves(position))
        except CompanionError:  # Any other mistake is told where play really meets it.
            return
        sealed = sealed and not payoffs
        if time.process_time() > end:
            return


@lru_cache(maxsize=16)
def check_steady(machine: Machine) -> None:
    """Refuse rules that depend on more than the fields, the dials and the dice, or give a secret away."""
    machine.watch_globals()
    calls = list(_random_play(machine))
    machine.check_constants()
    # Backwards, since a counter that runs in a circle might be where it was at first.
    for call in reversed(calls):
        if call.again() != call.gave:
            raise fault_in(call.rule, _PROBLEM)
