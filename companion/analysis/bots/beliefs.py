"""A particle filter over worlds: the positions that a seat might be in, from nothing but what it has seen."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from random import Random
from typing import Any

from companion.analysis.solve.luck import RolloutChance
from companion.rules.faults import GameFileError
from companion.rules.listing import Move, Together, offers_of
from companion.rules.machine import Machine, Observation
from companion.rules.packing import Packed, freeze

_WORLDS, _TRIES = 60, 240


def sample_worlds(
    machine: Machine,
    seat: int,
    observations: Sequence[Observation],
    luck: Random,
    earlier: Sequence[Packed] = (),
) -> list[Packed]:
    """Replay the game with other luck, and keep the replays in which this seat would have seen the same.

    With a large deck few agree by themselves, so others are mended, which is rough but still no peeking.
    `earlier` are the worlds that were sampled before these observations.
    """
    chance = RolloutChance(luck)
    worlds = list(earlier)
    for observation in observations:
        agreeing: list[Packed] = []
        others: list[Packed] = []
        for _ in range(_TRIES):
            # A mended position may be one that the rules never meet, and fail on.
            with suppress(GameFileError):
                after, seen = _replay(
                    machine, seat, worlds and luck.choice(worlds), observation, luck, chance
                )
                (agreeing if seen == observation else others).append(after)
            if len(agreeing) == _WORLDS:
                break
        wanted = _WORLDS - len(agreeing) if len(agreeing) < _WORLDS // 10 else 0
        worlds = agreeing + [
            _mended(machine, seat, world, observation) for world in (others or worlds)[:wanted]
        ]
    return worlds


def _replay(
    machine: Machine, seat: int, world: Any, observation: Observation, luck: Random, chance: RolloutChance
) -> tuple[Packed, Observation | None]:
    if not world:
        after, said = machine.start(chance)
        return after, machine.observation(seat, {}, None, said, after)
    moves, made, rules = machine.moves(world), observation.move, machine.blueprint.moves
    if isinstance(together := moves[0], Together):
        fitting: list[Move] = [together.picking({seat: made} if made and made.name == together.name else {})]
    elif made is None:
        fitting = [move for move in moves if rules[move.name].secret and world[0] != seat]
    else:
        fitting = [made] if made in moves else [move for move in moves if move.name == made.name]
    if not fitting:
        return world, None
    after, said = machine.play(world, move := luck.choice(fitting), chance)
    return after, machine.observation(seat, offers_of(world[0], moves), move, said, after)


def _mended(machine: Machine, seat: int, world: Packed, observation: Observation) -> Packed:
    """Put what the seat really sees in place of what it would, and swap those cards among the rest."""
    blueprint, fields = machine.blueprint, machine.fields(world)
    gained, lost = Counter[Any](), dict[Any, list[Any]]()
    unseen: list[tuple[Any, Any]] = [(fields, name) for name in fields if name in blueprint.hidden]
    holder: Any
    for name, real in machine.seen_fields(observation.seen).items():
        holder, key = (fields[name], seat) if name in blueprint.own else (fields, name)
        if name in blueprint.own:
            unseen += [(holder, other) for other in range(len(holder)) if other != seat]
            if seat >= len(holder):
                continue
        if name in blueprint.own or (isinstance(real, list) and name not in blueprint.seated):
            for place, at in _cards(holder, key):
                lost.setdefault(freeze(place[at]), []).append(place[at])
            gained.update(freeze(place[at]) for place, at in _cards([real], 0))
        holder[key] = real
    gained.subtract({card: len(copies) for card, copies in lost.items()})
    spare = [card for key, copies in lost.items() for card in copies[: max(0, -gained[key])]]
    for place, at in (card for holder, key in unseen for card in _cards(holder, key)):
        if spare and gained[card := freeze(place[at])] > 0:
            gained[card] -= 1
            place[at] = spare.pop()
    return machine.position(fields)


def _cards(holder: Any, key: Any) -> Iterator[tuple[Any, Any]]:
    """The place of each thing in a value, however deep its lists go."""
    if isinstance(holder[key], list):
        for at in range(len(holder[key])):
            yield from _cards(holder[key], at)
    else:
        yield holder, key
