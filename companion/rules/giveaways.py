"""Finding a secret move whose choice the other seats could read from a plain field.

Such a move may open what an earlier one kept, as the second hand does in rock, paper, scissors, and it may
end the game. Otherwise it is a mistake.
"""

from contextlib import suppress
from functools import lru_cache

from companion.core.chance import SeededChance
from companion.rules.faults import GameFileError, fault_in
from companion.rules.listing import Move
from companion.rules.machine import Machine
from companion.rules.packing import Packed

_CHOICES_TRIED = 30


def sealed_after(machine: Machine, position: Packed, move: Move, sealed: bool) -> bool:
    """Whether, once this move is made, the latest secret move has kept its secret. `sealed` is so before."""
    rule = machine.blueprint.moves[move.name]
    if not rule.secret or rule.together or not rule.is_listed or machine.players == 1:
        return sealed
    field = _telltale(machine, position, move.name if rule.parameters else None)
    if field and not (sealed and machine.blueprint.has_secrets):
        problem = (
            f"this move is secret, but every seat could tell what it chose from the field “{field}”. "
            "Make that field Own or Hidden."
        )
        raise fault_in(rule.function, problem)
    return not field


@lru_cache(maxsize=4096)
def _telltale(machine: Machine, position: Packed, name: str | None) -> str | None:
    """A plain field that tells apart the choices of one move, or else the secret moves that have none."""
    blueprint = machine.blueprint
    rivals = [
        move
        for move in machine.moves(position)
        if blueprint.moves[move.name].secret and (move.name == name if name else not move.arguments)
    ]
    seen: list[Packed] = []
    for move in rivals[:_CHOICES_TRIED]:
        # A rule's other mistakes are told when play meets them.
        with suppress(GameFileError):
            after, _ = machine.play(position, move, SeededChance(0))
            if machine.result(after) is None:
                seen.append(machine.seen(after, None)[1:])
        # Choices that look alike keep their secret, provided that there is a field to keep it in.
        if blueprint.has_secrets and len(set(seen)) < len(seen):
            return None
    columns = zip(list(blueprint.fields)[1:], zip(*seen, strict=True), strict=False)
    return next((field for field, values in columns if len(set(values)) > 1), None)
