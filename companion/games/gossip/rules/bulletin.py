"""One round's public news, as a post for a forum or a chat."""

from collections.abc import Iterable

from companion.core.events import Entry
from companion.core.markup import bbcode_section, markdown_section

#: The kinds of public log entry that a bulletin holds, each with its heading.
HEADINGS = {"rumour": "Rumours", "auction": "Auctions"}
QUIET = "The court is quiet."
Sections = dict[str, list[str]]


def title(round: int) -> str:
    return f"Court bulletin: round {round}"


def sections(entries: Iterable[Entry], round: int) -> Sections:
    """The round's lines of the public log, under their headings."""
    found: Sections = {heading: [] for heading in HEADINGS.values()}
    for entry in entries:
        if entry.kind in HEADINGS and entry.data["round"] == round:
            found[HEADINGS[entry.kind]].append(entry.text)
    return {heading: lines for heading, lines in found.items() if lines}


def as_markdown(round: int, news: Sections) -> str:
    blocks = [markdown_section(*section) for section in news.items()]
    return "\n\n".join([f"## {title(round)}", *(blocks or [QUIET])]) + "\n"


def as_bbcode(round: int, news: Sections) -> str:
    blocks = [bbcode_section(*section) for section in news.items()]
    return "\n\n".join([f"[b]{title(round)}[/b]", *(blocks or [QUIET])]) + "\n"
