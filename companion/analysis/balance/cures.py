"""The edit to try on a card that is strong or weak. It goes by the names of dials, so it is a guess."""

import re
import shlex
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from companion.analysis.balance.choices import Choice
from companion.core.dials import Dial, written

_COSTS = re.compile(r"\b(cost|price)s?\b")
_GAINS = re.compile(r"\b(points?|vp|value|score|worth|bonus|trust)\b")
_NEITHER = re.compile(r"\b(copies|count|quantity|qty|players|weight)\b")


class Cure(NamedTuple):
    dial: str
    was: Fraction | int
    #: One step in the direction that should help, and as far as is worth searching.
    value: Fraction | int
    furthest: Fraction | int
    choice: str
    #: An edge that is no larger than this, either way, does not matter.
    even: float

    @property
    def measures(self) -> tuple[str, str]:
        return f"edge:{self.choice}", f"taken:{self.choice}"

    def commands(self, start: Sequence[str]) -> tuple[str, str]:
        """A `compare` and a `tune`. `start` names the game, and how the report was run."""
        low, high = map(written, sorted((self.was, self.furthest)))
        compare = ["--set", f"{self.dial}={written(self.value)}", "--measure", self.measures[0]]
        tune = [
            "--vary",
            f"{self.dial}={low}..{high}",
            "--target",
            f"{self.measures[0]}={-self.even:.2g}..{self.even:.2g}",
            "--tries",
            "6",
        ]
        return shlex.join(["companion", "compare", *start, *compare]), shlex.join(
            ["companion", "tune", *start, *tune]
        )


def cure_for(choice: Choice, dials: Mapping[str, Dial], even: float, *, is_strong: bool) -> Cure | None:
    """A card's cost if it has one, or else its points, or else its largest number."""
    own = {
        key: f".{key.casefold()}.".replace(name, ".").replace("_", ".")
        for key, dial in dials.items()
        if choice.thing
        and dial.is_number
        and (name := f".{choice.thing.casefold()}.") in f".{key.casefold()}."
    }

    def rank(key: str) -> tuple[object, ...]:
        is_cost = bool(_COSTS.search(own[key])) and dials[key].value > 0
        return (
            is_cost,
            not is_strong or dials[key].value > 0,
            bool(_GAINS.search(own[key])),
            abs(dials[key].value),
        )

    if not (key := max((key for key in own if not _NEITHER.search(own[key])), key=rank, default="")):
        return None
    was, rises = dials[key].value, bool(_COSTS.search(own[key])) == is_strong
    step = max(1, abs(was) // 3) * (1 if rises else -1)
    furthest = was + 4 * step if rises or was <= 0 else max(0, was + 4 * step)
    return Cure(key, was, was + step, furthest, choice.text, even)
