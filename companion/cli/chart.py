"""Bars of odds in a terminal."""

from collections.abc import Sequence
from fractions import Fraction

from companion.core.numbers import odds_text

_BLOCKS = " ▏▎▍▌▋▊▉"


def chart(rows: Sequence[tuple[str, Fraction, str]], width: int = 36) -> str:
    """A line for each (label, chance, text after the bar)."""
    tallest = max(chance for _, chance, _ in rows) or 1
    captions = [odds_text(chance) for _, chance, _ in rows]
    left, right = max(len(label) for label, _, _ in rows), max(map(len, captions))
    lines = []
    for (label, chance, text), caption in zip(rows, captions, strict=True):
        full, part = divmod(round(chance / tallest * width * 8), 8)
        bar = "█" * full + _BLOCKS[part].strip()
        lines.append(f"{label:>{left}}  {caption:>{right}}  {bar:<{width}}  {text}".rstrip())
    return "\n".join(lines)
