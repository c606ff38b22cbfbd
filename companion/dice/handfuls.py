"""Throwing one set of dice, or drawing cards, and keeping every face."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate
from typing import Any

from companion.core.chance import Chance, Reading, Request, Roll
from companion.dice.notation.modifiers import DIGIT_DICE
from companion.dice.notation.pool import Deck, Pool, dropped

#: After this many rerolls in a row, a die with only the standing faces is thrown. The odds are the same.
PATIENCE = 12


@dataclass
class Die:
    #: One list per throw: the faces that were rerolled, then the one that stood. Later throws are explosions.
    throws: list[list[Any]] = field(default_factory=list)
    #: A number, or text that holds symbols.
    value: Any = 0
    kept: bool = True
    #: A failure is −1.
    successes: int = 0

    @property
    def faces(self) -> str:
        """`1→4` was rerolled and `6!+3` exploded."""
        return "!+".join("→".join(map(str, throw)) for throw in self.throws) or "blank"

    def __str__(self) -> str:
        return self.faces + marks(self.successes) if self.kept else f"({self.faces})"


def marks(successes: int) -> str:
    return "✓" * successes + "✗" * -successes


class Thrower(Chance):
    """Throws with another source of luck, once `before_throw` has allowed each handful."""

    def __init__(self, chance: Chance, before_throw: Callable[[int], None]) -> None:
        self.chance, self.before_throw = chance, before_throw
        #: What a rule has thrown with this as its own luck.
        self.rolls: list[Roll] = []
        #: Goes before a rule's own labels, so that each roller has luck of their own.
        self.prefix = ""

    def _throw(self, request: Request) -> Roll:
        roll = self.handful(
            self.prefix + request.label, request.count, request.sides, request.read, request.face
        )
        self.rolls.append(Roll(request, roll.faces))
        return self.rolls[-1]

    def handful(
        self,
        label: str,
        count: int,
        sides: int,
        read: Callable[[int], Reading] | None = None,
        face: Callable[[int], str] | None = None,
    ) -> Roll:
        self.before_throw(count)
        return self.chance._throw(Request(label, count, sides, read, face))

    def cards(self, deck: Deck, label: str) -> list[Die]:
        """Each card is one die on which every kind owns a face for each copy that is left."""
        left, hand = dict(deck.copies), []
        for _ in range(deck.count):
            kinds = [face for face, copies in left.items() if copies]
            tops = list(accumulate(left[face] for face in kinds))
            place = 0
            if len(kinds) > 1:
                key = ", ".join(f"up to {top} {face}" for face, top in zip(kinds[:8], tops, strict=False))
                read = partial(_card_reading, kinds, tops)
                card = partial(_card, kinds, tops)
                roll = self.handful(f"{label}, a card ({key[:80]})", 1, tops[-1], read, card)
                place = bisect_left(tops, roll.total)
            else:
                self.before_throw(1)
            left[kinds[place]] -= 1
            hand.append(Die([[kinds[place]]], kinds[place]))
        return hand

    def dice(self, pool: Pool, label: str, read: Callable[[int], Reading] | None = None) -> list[Die]:
        if isinstance(pool.faces[0], str):
            return [Die([[face]], face) for face in self.faces(pool, pool.count, label)]
        dice = live = [Die() for _ in range(pool.count)]
        for depth in range(pool.depth + 1):
            later = depth > 0
            if later and pool.separate:
                live = [Die() for _ in live]
                dice += live
            for die, throw in zip(live, self.throws(pool, len(live), label, later, read), strict=True):
                die.throws.append(throw)
                die.value += pool.worth(throw[-1], later)
            if not (live := [die for die in live if pool.explodes(die.throws[-1][-1])]):
                break
        low, high = dropped(len(dice), pool.keeps)
        ranked = sorted(dice, key=lambda die: die.value)
        for die in ranked[:low] + ranked[len(dice) - high :]:
            die.kept = False
        if pool.success and pool.penalty != "sf":
            for die in dice:
                die.successes = pool.score(die.value) if die.kept else 0
        return ranked[:: pool.order] if pool.order else dice

    def throws(
        self, pool: Pool, count: int, label: str, later: bool, read: Callable[[int], Reading] | None
    ) -> list[list[int]]:
        first = self.faces(pool, count, f"{label}, exploding" if later else label, read)
        throws = [[face] for face in first]
        if not (pool.rerolls or pool.unique):
            return throws

        def unsettled() -> list[list[int]]:
            if not pool.unique:
                return [throw for throw in throws if pool.rerolled(throw[-1], later)]
            shown = [throw[-1] for throw in throws]
            return [throw for at, throw in enumerate(throws) if shown.index(throw[-1]) < at]

        for _ in range(1 if pool.reroll_once else PATIENCE):
            again = unsettled()
            for throw, face in zip(again, self.faces(pool, len(again), f"{label}, reroll"), strict=True):
                throw.append(face)
        while not pool.reroll_once and (again := unsettled()):
            standing = pool.standing_faces()
            if pool.unique:
                again, standing = again[:1], sorted(set(standing) - {throw[-1] for throw in throws})
            borne = partial(_face, standing)
            last = self.handful(f"{label}, among the faces that stand", len(again), len(standing), face=borne)
            for throw, place in zip(again, last.faces, strict=True):
                throw.append(standing[place - 1])
        return throws

    def faces(
        self, pool: Pool, count: int, label: str, read: Callable[[int], Reading] | None = None
    ) -> list[Any]:
        if not count:
            return []
        if places := DIGIT_DICE.get(pool.die):
            digits = "".join(map(str, self.handful(f"{label}, digit by digit", count * places, 6).faces))
            return [int(digits[start : start + places]) for start in range(0, len(digits), places)]
        borne = None
        if pool.faces != range(1, len(pool.faces) + 1):
            borne = partial(_face, pool.faces)
            shown = pool.die[1 : 200 if isinstance(pool.faces[0], str) else 60]
            label += " (1 is minus, 2 blank, 3 plus)" if pool.die == "dF" else f" (by place in {shown})"
        roll = self.handful(label, count, len(pool.faces), read, borne)
        return [pool.faces[place - 1] for place in roll.faces]


def _face(faces: Sequence[Any], place: int) -> str:
    return str(faces[place - 1]) or "blank"


def _card(kinds: list[Any], tops: list[int], place: int) -> str:
    return str(kinds[bisect_left(tops, place)])


def _card_reading(kinds: list[Any], tops: list[int], total: int) -> Reading:
    return Reading(_card(kinds, tops, total))
