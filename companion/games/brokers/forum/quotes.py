"""The lines of a post, apart from what it only quotes, strikes out or shows as code."""

import re
from dataclasses import dataclass

from companion.games.brokers.forum.names import ATTRIBUTE, plain

_QUOTING = re.compile(
    rf"[\[<](/?)(quote|blockquote|s|strike|del|i?code|plain|noparse|pre|php|html){ATTRIBUTE}[\]>]",
    re.IGNORECASE,
)
_MARKDOWN = re.compile(r"```[^`]{1,4000}```|`[^`\n]{1,300}`|~~[^~\n]{1,300}~~")
#: Copied as text, a quote has a heading but no end mark.
HEADING = re.compile(
    r"(?:^|(?<!\bi)(?<!\bwe)\s)(?:wrote|said) ?:"
    r"|^(?:quote:? ?)?originally posted by|^quote from |^quote:$|^code: select all"
)


@dataclass
class Line:
    number: int
    raw: str
    #: Without markup, and without whatever is in closed quotes.
    text: str
    #: Whether a quote hides any of it.
    quotes: bool = False
    #: Whether a quote opens here and never closes, or closes and never opened.
    opens: bool = False
    closes: bool = False


def bared(line: str) -> str:
    """A line with its quoting marks taken away, to find what they held."""
    return re.sub(r"`+|~~|^[>\s]+", " . ", _QUOTING.sub(" . ", line))


def lines_of(text: str, first: int = 1) -> list[Line]:
    stack: list[tuple[str, int, int]] = []
    spans: list[tuple[int, int]] = []
    closing: set[int] = set()
    line, counted = first, 0
    for tag in _QUOTING.finditer(text):
        line, counted = line + text.count("\n", counted, tag.start()), tag.start()
        kind = tag[2].lower()
        if not tag[1]:
            stack.append((kind, tag.start(), line))
        elif any(opened == kind for opened, _, _ in stack[-20:]):
            while (top := stack.pop())[0] != kind:
                pass
            while spans and spans[-1][0] > top[1]:
                spans.pop()
            spans.append((top[1], tag.end()))
        elif "quote" in kind:
            closing.add(line)
    pieces, kept = [], 0
    for start, end in spans:
        pieces += [text[kept:start], " " + "\n" * text.count("\n", start, end)]
        kept = end
    visible = _MARKDOWN.sub(lambda held: " " + "\n" * held[0].count("\n"), "".join([*pieces, text[kept:]]))
    opening = {line for kind, _, line in stack if "quote" in kind}
    pairs = zip(text.split("\n"), visible.split("\n"), strict=True)
    return [
        Line(number, raw, plain(own), own != raw, number in opening, number in closing)
        for number, (raw, own) in enumerate(pairs, first)
    ]
