"""The luck of games that only bots play. It is quick, as it keeps no record, and is never the table's own."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from hashlib import blake2b
from itertools import accumulate
from math import floor
from struct import Struct
from typing import Any, Self

from companion.core.chance import Chance, Faces, Request, Roll

#: Gives numbers from 0 up to 1.
Stream = Callable[[], float]
_WORDS = Struct("<16I").unpack


class Streams(dict[str, Stream]):
    """A stream for each label, fixed by the key. So a roll more or less of one kind changes no other."""

    __slots__ = ("key",)

    def __init__(self, key: str) -> None:
        self.key = key

    def __missing__(self, label: str) -> Stream:
        stream = self[label] = _numbers(f"{self.key}\0{label}".encode("utf-8", "surrogatepass")).__next__
        return stream


def _numbers(key: bytes) -> Iterator[float]:
    """A chain of hashes, since seeding a `Random` takes longer than a whole short game."""
    while True:
        key = blake2b(key).digest()
        for word in _WORDS(key):
            yield word / 2**32


@lru_cache(maxsize=4096)
def _rolled(label: str, sides: int, faces: Faces) -> Roll:
    return Roll(Request(label, len(faces), sides), faces)


class RolloutChance(Chance):
    def __init__(self, streams: Mapping[str, Stream]) -> None:
        self._streams = streams

    @classmethod
    def of(cls, stream: Stream) -> Self:
        """With one stream for every label."""
        return cls(defaultdict(lambda: stream))

    def roll(self, label: str, count: int, sides: int, read: Any = None) -> Roll:
        if read or type(count) is not int or type(sides) is not int or count < 0 or sides < 1:
            return super().roll(label, count, sides, read)
        stream = self._streams[label]
        if count == 1:
            return _rolled(label, sides, (floor(stream() * sides) + 1,))
        return _rolled(label, sides, tuple([floor(stream() * sides) + 1 for _ in range(count)]))

    def _throw(self, request: Request) -> Roll:
        return Roll(request, self.roll(request.label, int(request.count), int(request.sides)).faces)

    def pick(self, label: str, options: Any, weights: Any = None, name: Any = str) -> Any:
        if weights is None and (listed := list(options)):
            return listed[floor(self._streams[label]() * len(listed))]
        return super().pick(label, options, weights, name)

    def _choose(self, label: str, weights: Sequence[int], name: Callable[[int], str]) -> int:
        tops = list(accumulate(weights))
        return bisect_right(tops, self._streams[label]() * tops[-1])

    def draw(self, label: str, items: Any, count: int, name: Any = str, ordered: bool = True) -> list[Any]:
        pile, stream = list(items), self._streams[label]
        size = len(pile)
        if not 0 <= count <= size:
            self._check_draw(label, count, size)
        if count == 1:
            return [pile[floor(stream() * size)]]
        drawn = []
        for taken in range(count):
            drawn.append(pile.pop(floor(stream() * (size - taken))))
        return drawn if ordered else sorted(drawn, key=list(items).index)
