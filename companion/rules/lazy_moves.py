"""Moves that are too many to list on every turn."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

from companion.core.errors import Refusal
from companion.core.game import Words


class LazyMoves(Sequence[Words]):
    """Those of the `candidates` that are sure to be allowed, or that `check` does not refuse.

    They are listed only for a bot that looks through them, and `in` just checks. They hold for one turn.
    """

    def __init__(
        self, candidates: Callable[[], Iterable[tuple[Words, bool]]], check: Callable[[Words], object]
    ) -> None:
        self._candidates, self._check = candidates, check

    def __contains__(self, words: Any) -> bool:
        try:
            self._check(tuple(words))
        except Refusal:
            return False
        return True

    def _allowed(self) -> Iterator[Words]:
        return (words for words, is_sure in self._candidates() if is_sure or words in self)

    @cached_property
    def _listed(self) -> list[Words]:
        return list(dict.fromkeys(self._allowed()))

    def __getitem__(self, at: Any) -> Any:
        return self._listed[at]

    def __len__(self) -> int:
        return len(self._listed)

    def __bool__(self) -> bool:
        return any(self._allowed())
