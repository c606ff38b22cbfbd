"""Physical dice as people read them off the table: a d100 may be two dice."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from companion.core.chance import Request, RollNeeded
from companion.core.errors import Refusal, refusing
from companion.core.numbers import whole

_PERCENTILE_PAIR = re.compile(r"[0-9]?0 [0-9]")
#: Each d100 may be one number or two, so a long list could be read in very many ways.
_MAX_TRIES = 2000


def thrown_faces(words: Sequence[str], request: Request) -> list[int]:
    """The faces that these words give for one roll.

    >>> thrown_faces(["70", "3"], Request("Loot", 1, 100)), thrown_faces(["00", "0"], Request("Loot", 1, 100))
    ([73], [100])
    """
    if len(words) == request.count:
        return [100 if (word, request.sides) == ("00", 100) else _face(word) for word in words]
    pairs = [words[at : at + 2] for at in range(0, len(words), 2)]
    if request.sides == 100 and len(pairs) == request.count:
        if all(_PERCENTILE_PAIR.fullmatch(" ".join(pair)) for pair in pairs):
            return [int(tens) + int(units) or 100 for tens, units in pairs]
        raise Refusal("Give percentile dice as the tens and then the units, such as 70 and 3, or as 73.")
    raise Refusal(f"{request.notation} needs {request.count} faces, not {len(words)}.")


def _face(word: str) -> int:
    with refusing("Enter the faces as numbers"):
        return whole(word)


def faces_meant(typed: str, attempt: Callable[[list[int]], object]) -> list[int]:
    """The faces that `70,3` gives a step, if it can be read in one way only."""
    first, *others = _readings(typed.replace(",", " ").split(), attempt)
    if others:
        # With three digits, a number cannot be taken for the tens of a pair.
        one, other = (
            ",".join(str(face) if face % 10 else f"{face:03}" for face in faces)
            for faces in (first, others[0])
        )
        raise Refusal(
            "These dice can be read in two ways, so nothing was done. "
            f'Give --dice {one} or {other}. In Python, that is dice="{one}" or "{other}".'
        )
    return first


def _readings(words: Sequence[str], attempt: Callable[[list[int]], object]) -> list[list[int]]:
    """Every list of faces that these words can mean for a step, those with one number to a die first.

    `attempt` tries the step without saving it. With no reading that fits, its refusal is raised.
    """
    refusals: list[Refusal] = []
    tries = 0

    def extend(faces: list[int], rest: Sequence[str]) -> Iterator[list[int]]:
        nonlocal tries
        if (tries := tries + 1) > _MAX_TRIES:
            raise Refusal("These dice can be read in too many ways. Give each d100 as one number.")
        try:
            attempt(faces)
        except RollNeeded as needed:
            request = needed.request
            if len(rest) < request.count:
                refusals.append(needed)
                return
            widths = [request.count]
            paired = len(rest) >= 2 * request.count and _PERCENTILE_PAIR.fullmatch(" ".join(rest[:2]))
            if request.sides == 100 and paired:
                widths.append(2 * request.count)
            for width in widths:
                try:
                    more = thrown_faces(rest[:width], request)
                except Refusal as refusal:
                    refusals.append(refusal)
                else:
                    yield from extend(faces + more, rest[width:])
        except Refusal as refusal:
            refusals.append(refusal)
        else:
            if rest:
                refusals.append(Refusal(f"Too many dice were given: nothing used {', '.join(rest)}."))
            else:
                yield faces

    # Without a pair in sight every word is one face, and the step itself can judge them.
    if "00" not in words and not any(_PERCENTILE_PAIR.fullmatch(" ".join(pair)) for pair in pairwise(words)):
        return [list(map(_face, words))]
    if found := list(extend([], words)):
        return found
    raise refusals[-1]
