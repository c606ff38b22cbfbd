"""The edit to try on a card that is strong or weak. It goes by the names of dials, so it is a guess."""

import re
import shlex
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from companion.analysis.balance.choices import Choice
from companion.core.dials import Dial, written

_COSTS = re.compile(r"\b(cost|price)s?\b")
_GAINS = re.compile(r"\b(points?|vp|value|score|worth|bonus|trust)\b")
_NEITHER = re.compile(r"\b(copies|count|quantity|qty|players|weight)\b")
_FAR_ABOVE = 1.5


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
    def in_words(self) -> str:
        return f"{self.dial} at {written(self.value)} in place of {written(self.was)}"

    @property
    def measures(self) -> tuple[str, str]:
        return f"edge:{self.choice}", f"taken:{self.choice}"

    def commands(self, start: Sequence[str]) -> tuple[str, str]:
        """A `compare` and a `tune`. `start` names the game, and how the report was run.

        The comparison has the report's `--set` on both sides. In the search, one of this very dial gives way.
        """
        both = ["--both" if word == "--set" else word for word in start]
        earlier = [
            at for at, word in enumerate(start) if word.casefold().startswith(f"{self.dial.casefold()}=")
        ]
        start = [word for at, word in enumerate(start) if at not in earlier and at + 1 not in earlier]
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
        return shlex.join(["companion", "compare", *both, *compare]), shlex.join(
            ["companion", "tune", *start, *tune]
        )


def _peers(key: str, name: str, dials: Mapping[str, Dial]) -> list[Any]:
    """The same number of each other card."""
    start, _, end = f".{key.casefold()}.".partition(name)
    alike = re.compile(rf"{re.escape(start)}\.[^.]+\.{re.escape(end)}")
    others = (other for other in dials if other != key and alike.fullmatch(f".{other.casefold()}."))
    return [dials[other].value for other in others if dials[other].is_number]


def cure_for(choice: Choice, dials: Mapping[str, Dial], even: float, *, is_strong: bool) -> Cure | None:
    """A number that is far above every other card's, or else its cost, its points or its largest number."""
    name = f".{choice.thing.casefold()}."
    columns = {
        key: f".{key.casefold()}.".replace(name, ".").replace("_", ".")
        for key, dial in dials.items()
        if choice.thing and dial.is_number and name in f".{key.casefold()}."
    }
    own = [key for key in columns if not _NEITHER.search(columns[key])]
    rises = {key: bool(_COSTS.search(columns[key])) == is_strong for key in own}
    for key in own:
        was, peers = dials[key].value, _peers(key, name, dials)
        if not rises[key] and peers and was > _FAR_ABOVE * max(peers) > 0:
            return Cure(key, was, max(peers), max(0, min(peers) - 1), choice.text, even)

    def rank(key: str) -> tuple[object, ...]:
        is_cost = bool(_COSTS.search(columns[key])) and dials[key].value > 0
        can_move = rises[key] or dials[key].value > 0
        return is_cost, can_move, bool(_GAINS.search(columns[key])), abs(dials[key].value)

    if not (key := max(own, key=rank, default="")):
        return None
    was = dials[key].value
    step = max(1, abs(was) // 3) * (1 if rises[key] else -1)
    furthest = was + 4 * step if rises[key] or was <= 0 else max(0, was + 4 * step)
    return Cure(key, was, was + step, furthest, choice.text, even)
