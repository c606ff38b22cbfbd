"""Splitting a paste into posts. In plain text only a byline proves an author; less makes a question."""

import re
from dataclasses import dataclass, field
from datetime import datetime
from itertools import pairwise
from typing import NamedTuple

from companion.games.brokers.forum.names import Name, Roster, plain
from companion.games.brokers.forum.pages import MarkedPost
from companion.games.brokers.forum.quotes import HEADING, Line, lines_of
from companion.games.brokers.forum.wording import MAX_ARGUMENT, awaits_names, readings

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:[a-z]*(?:ary|ch|il|ust|ber)|e|y|t)?\.?"
_DAY = re.compile(
    rf"\b(?:{_MONTH} \d\d?(?:st|nd|rd|th)?,? \d{{4}}|\d\d?(?:st|nd|rd|th)? {_MONTH},? \d{{4}}"
    r"|\d{1,4}[/.-]\d\d?[/.-]\d{2,4})\b"
)
_CLOCK = re.compile(r"(?<![\d:])(\d\d?):(\d\d)(?::\d\d)? ?(?:([ap])\.?m\b\.?)?")
_NUMBER = re.compile(r"#(\d[\d,]*)")
_AGO = re.compile(r"\b(?:\d+|an?|one) (?:second|minute|moment|hour|day|week)s? ago\b|\bjust now\b")
_STAMP_WORDS = re.compile(
    r"\b(?:today|yesterday|at|on|posted|post|sent|date|iso|(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)"
    r"(?:day)?)\b|[\W_]"
)
#: Each kind of byline, with its author as the first group.
_BYLINES = {
    "by": re.compile(r"(?:.{0,80} |post)?by (.{1,80}?) ?».*"),
    "posted": re.compile(r"(?:#?\d+ )?post(?:ed)? (?:#?\d+ )?by:? (.{1,80}?)(?:(?: on | at |, ).*)?"),
    "from": re.compile(r"(?:from|author|poster) ?: ?(.{1,80})"),
    "dash": re.compile(r"(.{1,80}?) ?(?:[—–]| -) (?P<stamp>.{1,40})"),
}
_CHAT_LINE = re.compile(r"\[([^\]]{4,30})\] ?<?(.{1,80}?) ?[:>] ?(.*)")
_CHATS = ("dash", "chat")
_MENTION = re.compile(r"(?<!\w)@|\[(?:user|mention)[=\]]", re.IGNORECASE)
#: A name, whose place the null marks, among ornaments or before a title.
_DRESSED = re.compile(r"(?:\W*|by )\0(?:\W*| ?[(\[|·—–-].*| (?:says|writes):)")
_BULLET = re.compile(r"^(?:[-•]|\d+[.)]) ")
_MOST_WORDS_OF_A_NAME = 3


class Stamp(NamedTuple):
    """As much of a byline's number, date and time as will read the same when it is copied another day."""

    number: str = ""
    day: str = ""
    clock: str = ""


@dataclass
class PastedPost:
    author: Name
    header: list[Line] = field(default_factory=list)
    body: list[Line] = field(default_factory=list)
    #: Whether its author was named by the forum's markup or by a byline.
    signed: bool = False
    #: Whether its header may be only a line of the post before.
    may_continue: bool = False
    #: Whether it was read from a forum's markup, which alone can give the next two.
    marked: bool = False
    id: str = ""
    time: datetime | None = None

    @property
    def stranger(self) -> bool:
        return self.signed and not self.author.candidates

    @property
    def stamp(self) -> Stamp:
        if self.marked or not self.signed:
            return Stamp()
        text = " ".join(line.text.replace(self.author.written, "", 1) for line in self.header)
        number, day, clock = _NUMBER.search(text), _DAY.search(text), _CLOCK.search(text)
        time = ""
        if clock:
            hour = int(clock[1]) % 12 + (12 if clock[3] == "p" else 0) if clock[3] else int(clock[1])
            time = f"{hour:02}:{clock[2]}"
        return Stamp(number[1] if number else "", day[0] if day else "", time)


class _Byline(NamedTuple):
    kind: str
    author: str
    #: In a chat log, the message follows on the same line.
    said: str = ""


def _undated(text: str) -> str | None:
    """What is left of a line without its number, date and time, if it has any."""
    rest = text
    for pattern in (_DAY, _CLOCK, _NUMBER, _AGO):
        rest = pattern.sub(" ", rest)
    return None if rest == text else _STAMP_WORDS.sub(" ", rest).strip()


def _has_order(text: str, roster: Roster) -> bool:
    return any(each.words for each in readings(text, roster, Name("")))


def _can_head(text: str, roster: Roster) -> bool:
    return 0 < len(text) <= 200 and not HEADING.search(text) and (text in roster.known or text[0] != ">")


def _byline(text: str, roster: Roster) -> _Byline | None:
    if (chat := _CHAT_LINE.fullmatch(text)) and _undated(chat[1]) == "":
        return _Byline("chat", chat[2], chat[3])
    if not _can_head(text, roster) or text in roster.known:
        return None
    for kind, pattern in _BYLINES.items():
        match = pattern.fullmatch(text)
        is_whole = match and (kind != "dash" or _undated(match["stamp"]) == "")
        if match and is_whole and (match[1] in roster.known or not _has_order(text, roster)):
            return _Byline(kind, match[1])
    dated = (name for name in roster.mentions(text) if _undated(text.replace(name, " ", 1)) == "")
    return next((_Byline("dated", name) for name in dated), None)


def _is_fragment(text: str, roster: Roster, most_words: int) -> bool:
    """Whether a line is a few words that make neither a sentence nor an order."""
    return (
        len(text.split()) <= most_words
        and not text.endswith((".", "?", "!", "…"))
        and not _has_order(text, roster)
    )


def _may_head(line: Line, roster: Roster, bylines: str) -> bool:
    """Whether a line is little more than a name or a date, as a header is. `bylines` is the paste's kind."""
    text, is_chat = line.text, bylines in _CHATS
    if _MENTION.search(line.raw) and not any(_MENTION.search(name) for name in roster.known.get(text, ())):
        # In a chat, the preview of the message that a reply answers begins so, and ends the post above.
        return is_chat and len(text.split()) <= _MOST_WORDS_OF_A_NAME
    if text in roster.known:
        return True
    rest, named = _undated(text), roster.mentions(text)
    most_words = _MOST_WORDS_OF_A_NAME + len("".join(named[:1]).split())
    if not _can_head(text, roster) or not _is_fragment(text if rest is None else rest, roster, most_words):
        return False
    if rest is not None:
        return True
    if named:
        return bool(_DRESSED.fullmatch(text.replace(named[0], "\0", 1)))
    return (is_chat or not bylines) and not (text.endswith(":") and " " in text)


def _joined(lines: list[Line], roster: Roster) -> list[Line]:
    """Move names up into the order above them that awaits them."""
    unfinished: Line | None = None
    for line in lines:
        names = line.text if line.text in roster.known else _BULLET.sub("", line.text)
        if unfinished and len(unfinished.text) < MAX_ARGUMENT and roster.is_list(names):
            is_slate = "coup" in unfinished.text
            unfinished.text += f" {names}" if unfinished.text.endswith(":") else f", {names}"
            line.text, unfinished = "", unfinished if is_slate else None
        else:
            unfinished = line if awaits_names(line.text) else None
    return lines


def _is_typed_list(lines: list[Line], roster: Roster) -> bool:
    """Whether there are only players' names, each above their orders, so that no name is mere talk."""
    texts = [line.text for line in lines if line.text]
    is_name = [text.removesuffix(":").strip() in roster.known for text in texts]
    return (
        is_name[:1] == [True]
        and not any(map(all, pairwise(is_name)))
        and all(
            named or (_has_order(text, roster) and not awaits_names(text))
            for text, named in zip(texts, is_name, strict=True)
        )
    )


def _either(*names: Name) -> Name:
    return Name("", tuple(dict.fromkeys(player for name in names for player in name.candidates)))


def _bylines(lines: list[Line], roster: Roster, author: Name) -> dict[int, _Byline]:
    if not author.sure and _is_typed_list(lines, roster):
        names = {line.number: line.text.removesuffix(":").strip() for line in lines}
        return {number: _Byline("list", name) for number, name in names.items() if name in roster.known}
    return {line.number: byline for line in lines if (byline := _byline(line.text, roster))}


def _under_byline(line: Line, byline: _Byline, signer: Name, *, signed: bool) -> PastedPost:
    header = Line(line.number, line.raw, line.text.removesuffix(byline.said))
    body = [Line(line.number, line.raw, byline.said, line.quotes)] if byline.said else []
    return PastedPost(signer, [header], body, signed=signed, may_continue=not signed)


def split_text(text: str, roster: Roster, author: Name, *, private: bool) -> list[PastedPost]:
    """`author` wrote whatever comes before the first header."""
    lines = lines_of(text)
    bylines = _bylines(lines, roster, author)
    # One thread has one kind of byline. Another kind may be something that a player wrote.
    usual = next((byline.kind for byline in bylines.values()), "")
    posts, is_opening = [PastedPost(author)], True
    for line in _joined(lines, roster):
        post, is_dated = posts[-1], _undated(line.text) is not None
        if byline := bylines.get(line.number):
            signer, signed = roster.author(byline.author), byline.kind == usual
            posts.append(
                _under_byline(line, byline, signer if signed else _either(signer, post.author), signed=signed)
            )
            is_opening = not byline.said
            continue
        if not _may_head(line, roster, usual) or (private and author.sure and not is_dated):
            post.body.append(line)
            is_opening = is_opening and _is_fragment(line.text, roster, 2 * _MOST_WORDS_OF_A_NAME)
            continue
        named = _either(*map(roster.author, roster.mentions(line.text)))
        # A player may reply to their own message, so in a chat their own name too may begin a preview.
        known = set() if usual in _CHATS else {post.author.player}
        names_another = bool(set(named.candidates) - known or _MENTION.search(line.raw))
        if is_opening and post.may_continue:
            post.header.append(line)
            post.author = _either(named, post.author)
        elif (is_opening or named.candidates) and not names_another:
            (post.header if is_dated else post.body).append(line)
        else:
            earlier = Name("", post.author.candidates[:1])
            # A byline above is likelier to hold than a name that stands alone.
            likely = (earlier, named) if post.author.sure else (named, earlier)
            posts.append(PastedPost(_either(*likely), [line], may_continue=True))
            is_opening = True
    return posts


def split_marked(marked: list[MarkedPost], roster: Roster, author: Name) -> list[PastedPost]:
    """`author` wrote the first post, if the selection began below its header."""
    posts: list[PastedPost] = []
    number = 1
    for each in marked:
        lines = _joined(lines_of(each.text, number), roster)
        name = roster.author(plain(each.author)) if each.author else Name("") if posts else author
        header = [Line(number, each.author, "")] if each.author else []
        posts.append(
            PastedPost(name, header, lines, bool(each.author), marked=True, id=each.id, time=each.time)
        )
        number += len(lines)
    return posts
