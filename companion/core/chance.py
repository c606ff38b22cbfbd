"""Where rules get their luck: from a seed or from the GM's own dice. `paths` follows every possibility."""

import hashlib
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Callable, Hashable, Sequence
from copy import copy
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from math import gcd
from numbers import Integral, Number
from operator import attrgetter
from typing import NamedTuple, TypeVar

from companion.core.counts import ways_by_total
from companion.core.errors import Refusal

T = TypeVar("T")
H = TypeVar("H", bound=Hashable)
Faces = tuple[int, ...]
MAX_REPEATS = 10_000
_PARTS = attrgetter("request", "faces", "occurrence", "physical")


class Reading(NamedTuple):
    """What a total means (`"Severe"`) and the arithmetic behind it (`"9 − DI 5 = 4"`)."""

    outcome: str
    working: str = ""


@dataclass(frozen=True)
class Request:
    """Dice to be thrown. A pick is one die on which each option owns as many faces as its weight."""

    label: str
    count: int
    sides: int
    read: Callable[[int], Reading] | None = None
    #: What each place on the die bears, where that is not its number: a card, a symbol.
    face: Callable[[int], str] | None = None

    @property
    def notation(self) -> str:
        return f"{self.count}d{self.sides}"

    def odds(self) -> dict[str, Fraction]:
        """The exact chance of each reading, or nothing if the rule gave no way to read the dice."""
        odds: dict[str, Fraction] = {}
        if self.read:
            for total, ways in ways_by_total(self.count, self.sides).items():
                outcome = self.read(total).outcome
                odds[outcome] = odds.get(outcome, Fraction()) + Fraction(ways, self.sides**self.count)
        return odds


@dataclass(frozen=True)
class Roll:
    request: Request
    faces: Faces
    occurrence: int = 0
    physical: bool = False

    def __eq__(self, other: object) -> bool:
        # Otherwise `chance.roll(...) == 6` would be false in silence.
        if isinstance(other, Number):
            raise TypeError("a Roll cannot be compared with a number")
        return isinstance(other, Roll) and _PARTS(self) == _PARTS(other)

    @property
    def total(self) -> int:
        return sum(self.faces)

    @property
    def sorted(self) -> Faces:
        """The faces from lowest to highest. Exact odds come far quicker from these than from `faces`."""
        return tuple(sorted(self.faces))

    def __str__(self) -> str:
        text = f"{self.request.label}: {self.request.notation} rolled {' + '.join(map(str, self.faces))}"
        if len(self.faces) > 1:
            text += f" = {self.total}"
        if self.request.read:
            outcome, working = self.request.read(self.total)
            text += f"; {working} → {outcome}" if working else f" → {outcome}"
        return text


class Chance(ABC):
    """The only luck that rules may use. A label says what the roll is for, in words that a GM can read."""

    @abstractmethod
    def _throw(self, request: Request) -> Roll: ...

    def roll(self, label: str, count: int, sides: int, read: Callable[[int], Reading] | None = None) -> Roll:
        """Throw dice. With `read`, a console shows the odds beforehand and the arithmetic afterwards.

        >>> ScriptedChance([4, 5]).roll("Attack", 2, 6).total  # the GM's own dice
        9
        """
        if not (isinstance(count, Integral) and isinstance(sides, Integral)) or count < 0 or sides < 1:
            raise Refusal(f"{label}: there is no way to roll {count!r} dice of {sides!r} sides.")
        return self._throw(Request(label, count, sides, read))

    def pick(
        self,
        label: str,
        options: Sequence[T],
        weights: Sequence[int] | None = None,
        name: Callable[[T], str] = str,
    ) -> T:
        """Choose one option. No die is thrown when there is no choice.

        >>> SeededChance(1).pick("Weather", ["rain", "sun"], weights=[1, 3])
        'sun'
        """
        shares = [1] * len(options) if weights is None else _shares(label, weights, len(options))
        if not any(shares):
            raise Refusal(f"{label}: there is nothing to choose from.")
        # A roll is read again for the log, by when the caller may have changed its own list.
        listed = list(options)
        return listed[self._choose(label, shares, lambda index: name(listed[index]))]

    def _choose(self, label: str, weights: Sequence[int], name: Callable[[int], str]) -> int:
        tops = list(accumulate(weights))
        if tops[-1] == 1:
            return tops.index(1)

        def face(place: int) -> str:
            return name(bisect_left(tops, place))

        roll = self._throw(Request(label, 1, tops[-1], lambda total: Reading(face(total)), face))
        return bisect_left(tops, roll.total)

    def draw(
        self, label: str, items: Sequence[T], count: int, name: Callable[[T], str] = str, ordered: bool = True
    ) -> list[T]:
        """Draw without replacement, in order. Drawing everything is a shuffle, and more is refused.

        With `ordered=False` the cards come as they stand in `items`, equal ones together, and exact odds
        come far quicker.

        >>> SeededChance(1).draw("Deal", ["ace", "king", "queen", "jack"], 2)
        ['queen', 'ace']
        """
        pile = list(items)
        self._check_draw(label, count, len(pile))
        drawn = []
        for _ in range(count):
            left = tuple(pile)
            drawn.append(pile.pop(self.pick(label, range(len(left)), name=_namer(left, name))))
        return drawn if ordered else sorted(drawn, key=list(items).index)

    def repeat(
        self,
        step: Callable[[H, "Chance"], H],
        state: H,
        until: Callable[[H], object] | None = None,
        *,
        times: int | None = None,
    ) -> H:
        """Apply `step(state, chance)` until `until(state)` holds, or `times` times, and return the state.

        For exact odds, equal states are merged, so a loop may be long or even come back to where it was.

        >>> def climb(height, chance):
        ...     return height + chance.roll("Climb", 1, 6).total
        >>> ScriptedChance([4, 5, 2]).repeat(climb, 0, until=lambda height: height >= 10)
        11
        """
        self._check_loop(until, times)
        for done in range(MAX_REPEATS + 1):
            if done == times or (until and until(state)):
                return state
            state = step(state, self)
        raise Refusal(f"A loop of the rules was still going after {MAX_REPEATS:,} steps.")

    def stage(self, rule: Callable[..., H], *arguments: Hashable) -> H:
        """Play `rule(chance, *arguments)`, whose result must be all that comes of it.

        For exact odds, equal results are merged. It is worked out once for each set of arguments, and again
        when anything else that it reads has changed.

        >>> def best(chance, count):
        ...     return chance.roll("Attack", count, 6).sorted[-1]
        >>> ScriptedChance([2, 5, 3]).stage(best, 3)
        5
        """
        return rule(self, *arguments)

    @staticmethod
    def _check_draw(label: str, count: int, size: int) -> None:
        if not 0 <= count <= size:
            advice = " To take what is left, draw min(count, len(pile))." if count > size else ""
            raise Refusal(f"{label}: there is no way to draw {count} from {size}.{advice}")

    @staticmethod
    def _check_loop(until: object, times: int | None) -> None:
        if until is None and times is None:
            raise Refusal("chance.repeat needs until= or times=, or it would never end.")
        if times is not None and not 0 <= times <= MAX_REPEATS:
            raise Refusal(f"chance.repeat takes from 0 to {MAX_REPEATS:,} times, not {times}.")

    def keyed(self, salt: int, position: int = 0, *, hidden: bool = False) -> "Chance":
        """The same source of luck, for rolls that must not depend on what was rolled before.

        What a seed would roll is fixed by `salt`, the label and `position` instead. Physical dice and
        enumeration work as ever. A `hidden` roll is neither listed nor asked of the GM, who may be playing.

        >>> [SeededChance(seed).keyed(7).roll("Deal", 1, 52).total for seed in (1, 2)]
        [51, 51]
        """
        return self


def _shares(label: str, weights: Sequence[int], options: int) -> list[int]:
    """The faces that each option owns on the smallest die that gives these weights."""
    if len(weights) != options:
        raise Refusal(f"{label}: there are {options} options but {len(weights)} weights.")
    if unfit := [weight for weight in weights if not isinstance(weight, Integral) or weight < 0]:
        raise Refusal(f"{label}: a weight is a whole number from 0 up, not {unfit[0]}.")
    unit = gcd(*weights) or 1
    return [int(weight) // unit for weight in weights]


def _namer(items: Sequence[T], name: Callable[[T], str]) -> Callable[[int], str]:
    return lambda index: name(items[index])


class SeededChance(Chance):
    """Luck keyed by seed, label and occurrence, so undo, reload and preview never change a roll.

    `earlier` says how often a label was rolled before this object existed.
    """

    def __init__(self, seed: int, earlier: Callable[[str], int] = lambda label: 0) -> None:
        self.seed = seed
        self.rolls: list[Roll] = []
        self._earlier = earlier
        self._next: dict[str, int] = {}

    def keyed(self, salt: int, position: int = 0, *, hidden: bool = False) -> Chance:
        # A shallow copy shares the list of rolls, and any physical dice that are still to be used.
        twin = SeededChance(salt) if hidden else copy(self)
        twin.seed, twin._earlier, twin._next = salt, lambda label: position, {}
        return twin

    def without_dice(self) -> "SeededChance":
        """The same run of rolls, for those that no person throws."""
        return self

    def _throw(self, request: Request) -> Roll:
        label = request.label
        occurrence = self._next[label] if label in self._next else self._earlier(label)
        self._next[label] = occurrence + 1
        self.rolls.append(self._make(request, occurrence))
        return self.rolls[-1]

    def _make(self, request: Request, occurrence: int) -> Roll:
        # A hash rather than `random`, whose methods may change between Python versions.
        key = f"{self.seed}\0{request.label}\0{occurrence}".encode(errors="surrogatepass")
        stream = hashlib.shake_128(key).digest(16 * request.count)
        faces = tuple(
            int.from_bytes(stream[start : start + 16]) % request.sides + 1
            for start in range(0, len(stream), 16)
        )
        return Roll(request, faces, occurrence)


class RollNeeded(Refusal):
    """The physical dice ran out. `request` is the next roll, `rolls` those made so far."""

    def __init__(self, request: Request, rolls: Sequence[Roll]) -> None:
        self.request, self.rolls = request, tuple(rolls)
        super().__init__(f"More dice are needed. Next is {request.notation} for: {request.label}.")


def _has_zero_for_ten(request: Request) -> bool:
    """A real d10 shows its ten as 0. Where another place bears a 0, that could mean either."""
    return request.sides == 10 and "0" not in map(request.face or str, range(1, 11))


class ScriptedChance(SeededChance):
    """The faces of physical dice, in the order that they are asked for.

    `None` leaves one die to the seed, and `then_seeded` leaves it all dice after the last given.
    """

    def __init__(
        self,
        faces: Sequence[int | None],
        seed: int = 0,
        earlier: Callable[[str], int] = lambda label: 0,
        *,
        then_seeded: bool = False,
    ) -> None:
        super().__init__(seed, earlier)
        self._faces = list(faces)
        self._then_seeded = then_seeded

    def _make(self, request: Request, occurrence: int) -> Roll:
        given = self._faces[: request.count]
        if len(given) < request.count and not self._then_seeded:
            raise RollNeeded(request, self.rolls)
        del self._faces[: request.count]
        faces = list(super()._make(request, occurrence).faces)
        for index, face in enumerate(given):
            if face is not None:
                face = 10 if face == 0 and _has_zero_for_ten(request) else face
                if not 1 <= face <= request.sides:
                    raise Refusal(f"A d{request.sides} cannot show {face} ({request.label}).")
                faces[index] = face
        return Roll(request, tuple(faces), occurrence, physical=any(face is not None for face in given))

    def without_dice(self) -> SeededChance:
        twin = SeededChance(self.seed, self._earlier)
        twin.rolls, twin._next = self.rolls, self._next
        return twin

    def finish(self) -> None:
        """Refuse dice that no rule asked for: they were probably meant for something else."""
        if self._faces:
            spare = ", ".join(str(face) for face in self._faces)
            raise Refusal(f"Too many dice were given: nothing used {spare}.")
