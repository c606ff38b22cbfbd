"""Telling how far long work has come."""

from collections.abc import Callable

#: Called now and then with what the work has come to, in words.
Reporter = Callable[[str], object]


def quiet(text: str) -> None:
    """The reporter of work that nobody watches."""
