"""Small pieces of English."""

from collections.abc import Iterable


def counted(count: int, noun: str, none: str = "0") -> str:
    return f"{count or none} {noun}{'' if count == 1 else 's'}"


def listed(items: Iterable[str], nothing: str = "nobody") -> str:
    *most, last = list(items) or [nothing]
    return f"{', '.join(most)} and {last}" if most else last
