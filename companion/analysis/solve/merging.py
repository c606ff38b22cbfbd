"""What a solver may leave out of a position: a score that is only added to, and the order of a dict."""

from collections.abc import Iterator
from fractions import Fraction
from random import Random
from typing import Any, NoReturn

from companion.analysis.rollouts import RolloutChance, Streams
from companion.rules.faults import GameFileError, blamed
from companion.rules.machine import Machine, Payoffs
from companion.rules.packing import Packed, mentions

CALLS_RULES = True
#: So many moves of random play must go the same with every dict sorted.
_TRIAL_MOVES = 1000


class _Tally:
    """Stands for a seat's score, whatever it is, plus a gain. A rule that tries to read it fails."""

    __slots__ = ("gain", "seat")

    def __init__(self, seat: int, gain: int | Fraction = 0) -> None:
        self.seat, self.gain = seat, gain

    def __add__(self, more: object) -> "_Tally":
        return _Tally(self.seat, self.gain + more) if isinstance(more, int | Fraction) else NotImplemented

    __radd__ = __add__

    def __sub__(self, less: object) -> "_Tally":
        return self + -less if isinstance(less, int | Fraction) else NotImplemented

    def __bool__(self, *_: object) -> NoReturn:
        raise TypeError("the score is read")

    __eq__ = __hash__ = __bool__

    def __format__(self, spec: str) -> str:
        """A solver keeps no log."""
        return ""


class Merging:
    """`score` is the place of the field that is left out, or 0. In a plain position it is 0 for each seat."""

    def __init__(self, machine: Machine, score: int = 0, sorts_dicts: bool = False) -> None:
        self.machine, self.score, self.sorts_dicts = machine, score, sorts_dicts
        fields = machine.blueprint.fields
        self.name = list(fields)[score] if score else ""
        self._is_list = bool(score) and mentions(fields[self.name], list)
        self.pack = machine.packer(fields, sorts_dicts=True)[0] if sorts_dicts else machine.packed

    def plain(self, position: Packed) -> Packed:
        """The one position that stands for all that differ only in what is left out."""
        if self.sorts_dicts:
            position = self.pack(self.machine.state(position))
        if at := self.score:
            return *position[:at], (0,) * len(position[at]) if self._is_list else 0, *position[at + 1 :]
        return position

    def scores(self, position: Packed) -> tuple[Any, ...]:
        """What a position is worth to each seat beyond its plain one."""
        if not self.score:
            return (0,) * self.machine.players
        return tuple(position[self.score]) if self._is_list else (position[self.score],)

    def tallies(self) -> Any:
        return [*map(_Tally, range(self.machine.players))] if self._is_list else _Tally(0)

    def gains(self, field: Any) -> Payoffs:
        """What has been added to the tallies that a field was given."""
        return self._gains(field if self._is_list else [field])

    def _gains(self, tallies: Any) -> Payoffs:
        if [type(each) is _Tally and each.seat + 1 for each in tallies] != [
            *range(1, self.machine.players + 1)
        ]:
            raise GameFileError("The score is more than a sum.")
        return tuple([each.gain for each in tallies])

    def fill(self, state: Any, position: Packed) -> None:
        self.machine.fill(state, position)
        setattr(state, self.name, self.tallies())

    def result_of(self, state: Any) -> Payoffs | None:
        try:
            given = type(state).result(state, self.machine.tables)
            return None if given is None else self._gains(given)
        except Exception as error:
            raise blamed(error) from None


def _order_matters(machine: Machine) -> bool:
    plain, luck, position = Merging(machine, sorts_dicts=True).plain, Random(0), None

    def outlook(position: Packed, key: str) -> tuple[Any, ...]:
        if (payoffs := machine.result(position)) is not None:
            return payoffs, None
        moves = machine.moves(position)
        return moves, machine.play(position, Random(key).choice(moves), RolloutChance(Streams(key)))[0]

    try:
        for step in map(str, range(_TRIAL_MOVES)):
            position = position or machine.start(RolloutChance.of(luck.random))[0]
            (seen, after), (seen_sorted, after_sorted) = (
                outlook(position, step),
                outlook(plain(position), step),
            )
            if seen != seen_sorted or (after and plain(after) != plain(after_sorted)):
                return True
            position = after
    except GameFileError:  # Solving will meet it too, and tell it.
        return True
    return False


def mergings(machine: Machine) -> Iterator[Merging]:
    """Those to try in turn. The last leaves every score in, and so always holds."""
    fields = machine.blueprint.fields
    sorts_dicts = any(mentions(kind, dict) for kind in fields.values()) and not _order_matters(machine)
    for at, (name, kind) in enumerate(fields.items()):
        if name in machine.blueprint.scores and not mentions(kind, dict) and not mentions(kind, float):
            yield Merging(machine, at, sorts_dicts)
    yield Merging(machine, 0, sorts_dicts)
