"""Small pieces of English."""

from collections.abc import Iterable


def counted(count: int, noun: str, none: str = "0") -> str:
    return f"{count or none} {noun}{'' if count == 1 else 's'}"


def listed(items: Iterable[str], nothing: str = "nobody") -> str:
    *most, last = list(items) or [nothing]
    return f"{', '.join(most)} and {last}" if most else last


def spoken(name: str) -> str:
    """A name from the code as a label: `end_round` as “End round”."""
    text = name.replace("_", " ").strip()
    return text[:1].upper() + text[1:]
