"""All that a seat can learn of a game, and the check that a secret makes no difference to it."""

import re
from collections.abc import Callable, Sequence

from companion.core.events import GM, PUBLIC
from companion.saves import Session, export
from companion.saves.export import FORMATS
from companion.testing.screen import Screen

#: Two games are never played at the very same second.
_TIME = re.compile(' datetime="[^"]*"')
New = Callable[..., Session]
#: Two games that differ only in a secret, and the seats that must not be able to tell them apart.
Secret = tuple[Session, Session, Sequence[str]]


def timeless(html: str) -> str:
    """A page without the times of its log, for comparing with another game's."""
    return _TIME.sub("", html)


def known_to(session: Session, seat: str) -> tuple[object, ...]:
    """Everything that reaches a seat: its view, log, options, exports and page."""
    page = Screen.board(session, seat).page
    assert page.message is None, page.message
    exports = [export(session, seat, format) for format in FORMATS]
    return (
        session.view(seat),
        session.log(seat),
        list(session.options(seat)),
        exports,
        timeless(page.html),
    )


def snapshot(session: Session) -> tuple[object, ...]:
    at = session.position()
    return (
        at.state.model_dump_json(),
        at.tray_json,
        at.evening_json,
        at.shelf_json,
        [session.log(seat) for seat in (GM, PUBLIC, *at.players)],
    )


def assert_same_to_outsiders(first: Session, second: Session, outsiders: Sequence[str]) -> None:
    """Two games that differ only in a secret: the GM can tell them apart, and these seats cannot.

    >>> with Session.create("a", "pig", seed=1) as first, Session.create("b", "pig", seed=1) as second:
    ...     _ = second.do("note The die is loaded.")
    ...     assert_same_to_outsiders(first, second, ["Ilse", "public"])
    """
    assert snapshot(first) != snapshot(second), "the two games do not differ at all"
    for seat in outsiders:
        assert known_to(first, seat) == known_to(second, seat), seat
