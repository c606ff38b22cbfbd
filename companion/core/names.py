"""Names as people type them."""

import difflib
import unicodedata
from collections.abc import Iterable

from companion.core.errors import Refusal
from companion.core.events import GM, PUBLIC

MAX_NAME = 80
MAX_PLAYERS = 100
_QUOTES = str.maketrans("’‘“”", "''\"\"")


def fold(text: str) -> str:
    """A form in which letter case, spacing, curly quotes and Unicode composition do not matter."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_QUOTES)
    return " ".join(text.casefold().split())


def find(text: str, names: Iterable[str], what: str) -> str:
    """The one of `names` that `text` means. The refusal lists them, so pass only what the asker may know.

    >>> find("isolde", ["Isolde", "Kasimir"], "player")
    'Isolde'
    """
    if text in (names := list(names)):
        return text
    known = {fold(name): name for name in names}
    if fold(text) in known:
        return known[fold(text)]
    if close := difflib.get_close_matches(fold(text)[:MAX_NAME], known, n=1):
        hint = f" Did you mean {known[close[0]]}?"
    else:
        hint = f" Choose from: {', '.join(known.values())}." if 0 < len(known) <= 24 else ""
    raise Refusal(f"There is no {what} called “{text[:MAX_NAME]}”.{hint}")


def clean_name(text: str) -> str:
    """A name on one line. Raises `ValueError`, so that it can serve as a pydantic validator."""
    name = " ".join(unicodedata.normalize("NFC", text).split())
    if not name:
        raise ValueError("a name is needed")
    if len(name) > MAX_NAME:
        raise ValueError(f"a name has at most {MAX_NAME} characters")
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        raise ValueError("a name cannot hold control characters")
    return name


def check_room(players: int) -> None:
    if players > MAX_PLAYERS:
        raise Refusal(f"A game seats at most {MAX_PLAYERS} players, not {players:,}.")


def seat_name(text: str) -> str:
    name = clean_name(text)
    if fold(name) in (GM, PUBLIC):
        raise ValueError(f"“{name}” is the name of a built-in seat, so a player needs another")
    return name
