"""A particle filter over worlds: the positions that a seat might be in, from nothing but what it has seen."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from random import Random
from typing import Any

from companion.analysis.rollouts import RolloutChance
from companion.rules.cards import Card
from companion.rules.faults import GameFileError
from companion.rules.listing import Move, Together, offers_of
from companion.rules.machine import Machine, Observation
from companion.rules.packing import Packed, freeze
from companion.rules.piles import Backs, Pile
from companion.rules.sight import sees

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
    chance = RolloutChance.of(luck.random)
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
            _mended(machine, seat, world, observation, luck) for world in (others or worlds)[:wanted]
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


def _mended(machine: Machine, seat: int, world: Packed, observation: Observation, luck: Random) -> Packed:
    """Put what the seat really sees in place of what it would, and swap those cards among the rest."""
    blueprint, seen = machine.blueprint, machine.seen_fields(observation.seen)
    fields = {name: _as_lists(value) for name, value in machine.fields(world).items()}
    gained, lost = Counter[Any](), dict[Any, list[Any]]()
    #: Each place that the seat cannot see, with what it sees there instead.
    unseen: list[tuple[Any, Any, Any]] = []

    def take(holder: Any, key: Any, real: Any, are_cards: bool) -> None:
        if are_cards:
            for place, at in _cards(holder, key):
                lost.setdefault(freeze(place[at]), []).append(place[at])
            gained.update(freeze(place[at]) for place, at in _cards([real], 0))
        holder[key] = real

    for name, value in fields.items():
        real = _as_lists(seen.get(name))
        if name in blueprint.hidden:
            unseen.append((fields, name, real))
        elif name in blueprint.secrets:
            for at in range(min(len(value), machine.players)):
                if sees(blueprint, name, at, seat):
                    take(value, at, real[at], True)
                else:
                    unseen.append((value, at, real[at]))
        else:
            is_row = isinstance(real, list) and name not in blueprint.seated
            take(fields, name, real, is_row or name in blueprint.piled or isinstance(real, Card))
    gained.subtract({card: len(copies) for card, copies in lost.items()})
    spare = [card for key, copies in lost.items() for card in copies[: max(0, -gained[key])]]
    piles = [pile for holder, key, backs in unseen for pile in _piles(holder[key], backs)]
    _redeal(piles, gained, spare, luck)
    for place, at in (card for holder, key, backs in unseen if not backs for card in _cards(holder, key)):
        if spare and gained[card := freeze(place[at])] > 0:
            gained[card] -= 1
            place[at] = spare.pop()
    return machine.position(fields)


def _redeal(
    piles: Sequence[tuple[list[Any], int]], gained: Counter[Any], spare: list[Any], luck: Random
) -> None:
    """Take the cards that are seen elsewhere out of face-down piles, and give each its real size."""
    everything = [card for pile, _ in piles for card in pile] + spare
    for pile, size in piles:
        luck.shuffle(pile)
        for card in list(pile):
            if gained[freeze(card)] > 0:
                gained[freeze(card)] -= 1
                pile.remove(card)
        spare += pile[size:]
        del pile[size:]
    for pile, size in piles:
        while len(pile) < size and everything:
            fitting = [card for card in spare if isinstance(card, str) == isinstance(everything[0], str)]
            pile.append(card := luck.choice(fitting or everything))
            if fitting:
                spare.remove(card)


def _piles(held: Any, backs: Any) -> Iterator[tuple[list[Any], int]]:
    """Each face-down pile in a value, and the size that it is seen to have."""
    if isinstance(backs, Backs) and isinstance(held, list):
        yield held, int(backs)
    elif isinstance(backs, list) and isinstance(held, list):
        yield from (pile for each in zip(held, backs, strict=False) for pile in _piles(*each))


def _as_lists(value: Any) -> Any:
    """Piles as lists, whose cards have places to be swapped in. Packing makes them piles again."""
    return list(map(_as_lists, value)) if type(value) in (list, Pile) else value


def _cards(holder: Any, key: Any) -> Iterator[tuple[Any, Any]]:
    """The place of each thing in a value, however deep its lists go."""
    if isinstance(holder[key], list):
        for at in range(len(holder[key])):
            yield from _cards(holder[key], at)
    else:
        yield holder, key
