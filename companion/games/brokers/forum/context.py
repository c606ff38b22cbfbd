"""Whether the lines around an order, in its own post, leave it standing as it is written."""

import re
from collections.abc import Callable, Sequence

from companion.games.brokers.forum.quotes import HEADING, Line
from companion.games.brokers.forum.wording import IDLE_WORDS

_QUOTING = re.compile(r">|click to expand")
_SECOND_THOUGHTS = re.compile(
    r"\b(?:cancel|scratch|retract|disregard|ignore (?:that|this|my)|never ?mind|jk|kidding|joking|options)\b"
    r"|(?:\bnot|\wn't|\bnever)[: ]*$"
)
#: These are everyday words above an order. After one, they may take it back.
_CORRECTION = re.compile(
    r"\b(?:actually|nvm|no,? wait|wait,? no|w?h?oops|meant|instead|changed|make that|correction)\b"
    r"|^(?:edit|ebwop)\b|^(?:\.\.\.|…)"
)
_RUNS_ON = re.compile(r"(?::|\.\.\.|…|\b(?:[cw]ould|should|might|to|if|that|said|says|did))$")
#: Any other word in a lead-in may make what follows a condition, a plan or somebody else's order.
_PLAIN_WORDS = re.compile(
    rf"{IDLE_WORDS}|here|here's|goes|is|are|this|for|of|as|follows|like|said|do|final|new|public|private"
    r"|week|week's|orders?|actions|votes?|moves?|therefore|thus"
)


def doubts(
    lines: Sequence[Line], orders: set[int], week: int, performer_of: Callable[[str], object]
) -> dict[int, str]:
    """Why the order on a line may not be meant, by the line's number. `orders` are those numbers."""
    lines = [line for line in lines if line.text and not _QUOTING.match(line.text)]
    if hedge := next(filter(None, (_SECOND_THOUGHTS.search(line.text) for line in lines)), None):
        return dict.fromkeys(orders, f"its post says “{hedge[0].strip(': ')}”, so it may not be meant")
    found, lead_in = {}, ""
    for line in lines:
        if line.number not in orders:
            runs_on = _RUNS_ON.search(line.text) and not _is_plain(line.text, week)
            lead_in = line.text if runs_on and performer_of(line.text) is None else ""
        elif lead_in:
            found[line.number] = f"“{lead_in[-60:]}” leads into it, so it may not be meant now"
    correction = None
    for line in reversed(lines):
        if correction and line.number in orders:
            found[line.number] = f"“{correction[0]}” follows it, so it may have been taken back"
        correction = _CORRECTION.search(line.text) or correction
    return found


def _is_plain(text: str, week: int) -> bool:
    if HEADING.search(text):  # Where a quote ends is judged elsewhere.
        return True
    return all(word == str(week) or _PLAIN_WORDS.fullmatch(word) for word in re.findall(r"[\w']+", text))
