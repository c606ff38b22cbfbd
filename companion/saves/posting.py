"""A seat's news as text to paste into a forum or a chat."""

import re
from collections.abc import Callable, Iterator

from companion.core.events import PUBLIC
from companion.core.markup import bbcode_section, markdown, markdown_section
from companion.core.names import find
from companion.play.position import Position
from companion.saves.news import Unposted

FORMATS = {"bbcode": "BBCode", "md": "Markdown", "discord": "Discord"}
#: The most that one Discord message holds.
DISCORD_LENGTH = 2000
#: Escaped, or counted in UTF-16 as a browser does, a piece this long is at most twice as long.
_PIECE = re.compile(r"\S.{0,899}(?=\s|$)|\S{1,900}")
_PART_NUMBER = "\n(9999/9999)"


def title_for(position: Position, seat: str) -> str:
    title = f"{position.title}: {position.status}"
    return title if seat == PUBLIC else f"{title}, for {seat}"


def posts(title: str, news: Unposted, format: str, *, private_only: bool = False) -> list[str]:
    """One text, or as many as Discord needs, or none if there is no news.

    `private_only` leaves out what the public post has too.
    """
    write = _WRITERS[find(format, FORMATS, "format")]
    sections = {
        heading: texts
        for heading, entries in (("Taken back since the last post", news.withdrawn), (title, news.entries))
        if (texts := [entry.text for entry in entries if not (private_only and entry.scope == "public")])
    }
    return write(sections) if sections else []


def _bbcode(sections: dict[str, list[str]]) -> list[str]:
    return ["\n\n".join(bbcode_section(*section) for section in sections.items())]


def _markdown(sections: dict[str, list[str]]) -> list[str]:
    return ["\n\n".join(markdown_section(*section) for section in sections.items())]


def _discord_lines(sections: dict[str, list[str]]) -> Iterator[str]:
    for heading, texts in sections.items():
        yield f"**{markdown(heading[:900])}**"
        for text in texts:
            for index, piece in enumerate(_PIECE.findall(" ".join(text.split()))):
                yield f"{'… ' if index else '- '}{markdown(piece)}"


def _length(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _discord(sections: dict[str, list[str]]) -> list[str]:
    parts: list[str] = []
    for line in _discord_lines(sections):
        if parts and _length(f"{parts[-1]}\n{line}{_PART_NUMBER}") <= DISCORD_LENGTH:
            parts[-1] += f"\n{line}"
        else:
            parts.append(line)
    if len(parts) == 1:
        return parts
    return [f"{part}\n({number}/{len(parts)})" for number, part in enumerate(parts, 1)]


_WRITERS: dict[str, Callable[[dict[str, list[str]]], list[str]]] = {
    "bbcode": _bbcode,
    "md": _markdown,
    "discord": _discord,
}
