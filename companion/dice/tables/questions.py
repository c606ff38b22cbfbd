"""What a reader asks where a table could mean two things, and the answers that it has been given."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from companion.core.errors import TableError
from companion.dice.tables.model import LeftOut

#: The answers, and the file or sheet that is being read if there are several.
_GIVEN: ContextVar[tuple[tuple[str, ...], str]] = ContextVar("answers", default=((), ""))


class Unclear(TableError):
    def __init__(self, question: LeftOut, *, file: str = "", row: int | str | None = None) -> None:
        super().__init__(f"{question.what} is unclear: {question.why}", file=file, row=row)
        self.question = question

    def __str__(self) -> str:
        return f"{super().__str__()}.{self.question.advice()}"


@contextmanager
def answering(answers: Iterable[str] = (), within: str = "") -> Iterator[None]:
    """An answer is `heading@3` for one line, `heading@Omens.md:3` among files, or `heading` for all."""
    given, place = _GIVEN.get()
    token = _GIVEN.set(((*given, *answers), place + (within and re.sub(r"[^\w./]+", "-", within) + ":")))
    try:
        yield
    finally:
        _GIVEN.reset(token)


def ask(line: int, why: str, choices: dict[str, str]) -> str:
    """The key of the choice that was made. The values are the choices as people are shown them."""
    given, place = _GIVEN.get()
    spelled = {word: f"{word.replace(' ', '')}@{place}{line}" for word in choices}
    chosen = [word for word in choices if spelled[word] in given]
    if chosen := chosen or [word for word in choices if word in given]:
        return chosen[0]
    question = LeftOut(why=why, choices=tuple((spelled[word], label) for word, label in choices.items()))
    raise Unclear(question, row=line)
