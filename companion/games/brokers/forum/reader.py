"""Finding the orders in a pasted thread or private message. Each is proposed, asked about or skipped."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from companion.core.errors import Refusal
from companion.core.events import Entry
from companion.core.game import View
from companion.core.markup import unescaped
from companion.games.brokers.forum import memory, quotes
from companion.games.brokers.forum.layout import Line, PastedPost, split_posts
from companion.games.brokers.forum.names import Name, Roster, plain
from companion.games.brokers.forum.wording import Reading, count_marks, readings
from companion.games.brokers.model.taken import TakenPost

MAX_PASTE = 200_000
MAX_ORDERS = 200
_MAX_LINES = 20_000
_MAX_LOOKALIKES = 2000
#: What older phpBB styles and mail programs put above a signature.
_SIGNATURE_RULE = re.compile(r"_{5,}|--")
_TOO_MANY = "That holds too much that looks like an order. Paste one page of the thread at a time."


class FoundOrder(NamedTuple):
    """An order for the moderator to confirm. Its command is `words`, then a player or place for each name."""

    line: int
    text: str
    author: Name
    words: tuple[str, ...]
    names: tuple[Name, ...] = ()


class Skipped(NamedTuple):
    line: int
    text: str
    why: str


@dataclass
class Item:
    """Something that looks like an order, and what is to become of it."""

    line: Line
    author: Name
    reading: Reading
    #: Whether these are the author's own words, which are remembered when the post is taken.
    own: bool = True
    #: Whether it was sent or left out when its post was taken before, if that is certain.
    sent_before: bool | None = None

    @property
    def text(self) -> str:
        return " ".join(self.line.raw.split())[:200]

    def skip(self, why: str) -> None:
        self.reading = self.reading._replace(why=why, ask=False)

    def doubt(self, why: str) -> None:
        """Ask about it, unless it is skipped anyway."""
        if self.reading.ask or not self.reading.why:
            self.reading = self.reading._replace(
                why="; ".join(filter(None, [why, self.reading.why])), ask=True
            )


@dataclass
class FoundPost:
    post: PastedPost
    items: list[Item]
    #: Whether all of it has been dealt with before.
    taken: bool = False

    def record(self, week: int, sent: Sequence[Item] = ()) -> TakenPost:
        orders = [
            (item.reading.key, was_sent)
            for item in self.items
            if (was_sent := bool(item.sent_before) or any(item is each for each in sent)) or item.own
        ]
        return TakenPost(
            author=self.post.author.written, orders=orders, week=week, **self.post.stamp._asdict()
        )


@dataclass
class Findings:
    proposals: list[FoundOrder] = field(default_factory=list)
    #: Everything else that looks like an order, including what the console would ask about.
    skipped: list[Skipped] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    #: The posts that hold any of these, in order.
    posts: list[FoundPost] = field(default_factory=list)


@dataclass
class _Quote:
    """A quote with no end mark. It lasts for the rest of its post, or perhaps to an empty line."""

    line: int
    first_item: int
    lasts: Literal["post", "paragraph", "ended"]


class _Reading:
    """One paste, read from the top, so that later lines see what earlier ones did."""

    def __init__(self, view: View, *, private: bool) -> None:
        self.view, self.private, self.roster = view, private, Roster(view)
        self.warnings: list[str] = []
        #: Whom each player follows, or will once the pledges above have been sent.
        self.lieges = {name: {player["pledged_to"]} for name, player in view["players"].items()}
        self.items: list[Item] = []
        self.quote: _Quote | None = None

    def _own(self, line: Line, author: Name) -> Iterator[Item]:
        before, colon, rest = line.text.partition(":")
        named = self.roster.exact(before.strip()) if colon else None
        follower = named.player if named and named.player != author.player else None
        found = list(
            readings(rest.strip() if named else line.text, self.roster, author, private=self.private)
        )
        if follower and rest.strip() and self.lieges[follower] & set(author.candidates):
            found = list(readings(rest.strip(), self.roster, author, private=True))
            for each in found or [
                Reading((), why=f"it is addressed to {follower}, but is no order that is known")
            ]:
                yield Item(line, author, each._replace(words=each.words and ("order", follower, *each.words)))
            return
        for each in found:
            item = Item(line, author, each)
            if follower and named:
                # A chat log puts the speaker first; but inside a post, this may be a plea to that player.
                speakers = (follower, *author.candidates)
                item.author = Name(named.written, speakers, len(speakers) == 1)
            yield item

    def _quoted(self, line: Line, author: Name, own: Sequence[Item]) -> Iterator[Item]:
        if not (line.quotes or line.text.startswith(">")):
            return
        mine = Counter(item.reading.key for item in own)
        for item in self._own(Line(line.number, line.raw, plain(quotes.bared(line.raw))), author):
            mine[item.reading.key] -= 1
            if mine[item.reading.key] < 0 and item.reading.words:
                item.own = False
                item.skip("quoted, struck out or shown as code")
                yield item

    def _vet(self, item: Item, post: PastedPost, heading: str) -> None:
        words = item.reading.words
        if not words:
            return
        if heading == "operative" and words[0] not in ("operative", "order"):
            item.reading = item.reading._replace(words=("operative", *words))
            item.doubt("it stands under a line that names the operative")
        if post.stranger and item.author is post.author:
            item.skip(f"“{post.author.written}” is not a player")
        elif words[-1].endswith("vote") and not self.view["voting"]:
            item.skip("voting is off")
        elif not self.private and words[0] != "order" and words[-1] in self.view.get("hidden_orders", ()):
            item.doubt("this order is usually sent in private")
        if words == ("pledge",) and (item.reading.ask or not item.reading.why):
            for player in item.author.candidates:
                self.lieges[player] |= set(item.reading.names[0].candidates)

    def _follow_quote(self, line: Line, *, unclosed: bool) -> None:
        quote = self.quote
        if unclosed:
            self.warnings.append(
                f"Line {line.number} opens a quote that never closes, so its post is skipped."
            )
        if unclosed or line.text.startswith(">>> "):
            self.quote = _Quote(line.number, len(self.items), "post")
        elif (not quote or quote.lasts == "ended") and quotes.HEADING.search(line.text):
            self.quote = _Quote(line.number, len(self.items), "paragraph")
        elif quote and line.text.startswith("click to expand"):
            for item in self.items[quote.first_item :]:
                item.own = False
                item.skip("quoted")
            self.quote = None
        elif quote and quote.lasts == "paragraph" and not line.text and line.number > quote.line + 1:
            quote.lasts = "ended"

    def read(self, post: PastedPost, unclosed: set[int]) -> list[Item]:
        start, heading, signed = len(self.items), "", False
        if not post.may_continue:
            self.quote = None
        for line in post.header:
            for item in self._own(line, post.author):
                if item.reading.words:
                    item.doubt("it is on a header’s line")
                    self.items.append(item)
        for line in post.body:
            if re.fullmatch(rf"[# ]*week {self.view['week']} begins\.?", line.text):
                for item in self.items:
                    item.skip("from before this week’s post")
            self._follow_quote(line, unclosed=line.number in unclosed)
            own = [] if line.text.startswith(">") else list(self._own(line, post.author))
            for item in own:
                self._vet(item, post, heading)
                if self.quote and self.quote.lasts == "post":
                    item.own = False
                    item.skip("quoted")
                elif self.quote and self.quote.lasts == "paragraph":
                    item.doubt("it may be part of the quote above it")
                elif signed:
                    item.doubt("it stands under a rule, so it may be part of a signature")
            signed = signed or bool(_SIGNATURE_RULE.fullmatch(line.raw.strip()))
            self.items += [*own, *self._quoted(line, post.author, own)]
            if line.text:
                heading = line.text.strip(": ").removeprefix("the ")
            if len(self.items) > _MAX_LOOKALIKES:
                raise Refusal(_TOO_MANY)
        return self.items[start:]


def _mark_taken(found: FoundPost, recalled: memory.Recalled, warnings: list[str]) -> None:
    earlier, left, new = recalled.post, list(recalled.post.orders), []
    for item in found.items:
        match = next((order for order in left if order[0] == item.reading.key), None)
        if match and (item.own or match[1]):
            left.remove(match)
            fate = f"{'sent' if match[1] else 'left out'} in week {earlier.week}"
            if recalled.sure:
                item.sent_before = match[1]
                item.skip(f"already taken: {fate}")
            else:
                item.doubt(
                    f"the same order was {fate}, and the header does not show whether this is that post"
                )
        elif item.own:
            new.append(item)
    found.taken = recalled.sure and not new
    for item in new:
        item.doubt(f"this post seems to have changed since it was taken in week {earlier.week}")
    if found.post.header and (recalled.sure or new) and any(sent for _, sent in left):
        warnings.append(
            f"The post at line {found.post.header[0].number} seems to have lost an order sent from it. "
            "That order stands unless you strike it."
        )


def _remember(posts: list[FoundPost], week: int, taken: list[TakenPost], warnings: list[str]) -> None:
    records = [found.record(week) for found in posts]
    recalled = memory.recall(records, taken)
    for at, (found, record) in enumerate(zip(posts, records, strict=True)):
        if record.orders and (record.number or record.clock) and record in records[:at]:
            found.taken = bool(record.number or record.day)
            for item in found.items:
                (item.skip if found.taken else item.doubt)("the same post stands earlier in this paste")
        elif at in recalled:
            _mark_taken(found, recalled[at], warnings)
        elif any(later > at and each.sure for later, each in recalled.items()):
            for item in found.items:
                item.doubt("it stands above a post that was already taken, so it would be out of turn")


def _doubt_echoes(posts: list[FoundPost], taken: list[TakenPost], roster: Roster) -> None:
    """A copied quote has no end mark, so an order that the quoted player gave may still be theirs."""
    given = {(post.author, key) for post in taken for key, _ in post.orders}
    for found in posts:
        headings = [line for line in found.post.body if quotes.HEADING.search(line.text)]
        closed = sum(line.text.startswith("click to expand") for line in found.post.body) >= len(headings)
        for item in found.items:
            quoted = [
                name
                for line in headings
                if line.number < item.line.number
                for name in roster.mentions(line.text)
            ]
            if (
                not closed
                and not item.reading.why
                and any((name, item.reading.key) in given for name in quoted)
            ):
                item.doubt("the player quoted above gave the same order, and the quote may not have ended")
        given |= {(found.post.author.written, item.reading.key) for item in found.items}


def _proposal(item: Item) -> FoundOrder:
    words, names = item.reading.words, item.reading.names
    if words[0] == "order" and all(name.sure for name in names):
        words, names = (*words, *(name.candidates[0] for name in names)), ()
    return FoundOrder(item.line.number, item.text, item.author, words, names)


def read_post(
    text: str, view: View, author: str | None = None, *, log: Sequence[Entry] = (), private: bool = False
) -> Findings:
    """The orders in a post or thread. `author` wrote whatever comes before the first post header.

    `view` is any seat's view of the game. With the GM's, a hidden order is held back unless `private` says
    that the text is a message to the GM. Given the GM's `log`, posts that the console has taken are skipped.

    >>> from companion.saves import Session
    >>> with Session.create("court.companion", "brokers", seed=1) as session:
    ...     len(read_post("Kill: Corvane", session.view(), author="Ashgrove").proposals)
    1
    """
    if len(text) > MAX_PASTE:
        raise Refusal(f"That is more than {MAX_PASTE:,} characters. Paste one page of the thread at a time.")
    text = "\n".join(re.sub(r"(?<!\r)\r+\n", "\n", unescaped(text)).splitlines())
    if text.count("\n") >= _MAX_LINES:
        raise Refusal(f"That is more than {_MAX_LINES:,} lines. Paste one page of the thread at a time.")
    if count_marks(plain(text)) > _MAX_LOOKALIKES:
        raise Refusal(_TOO_MANY)
    reading = _Reading(view, private=private)
    visible, unclosed = quotes.unquoted(text, reading.warnings)
    pairs = zip(text.split("\n"), visible.split("\n"), strict=True)
    lines = [Line(number, raw, plain(own), own != raw) for number, (raw, own) in enumerate(pairs, 1)]
    first = Name(plain(author) or author, (author,), True) if author else Name("")
    posts = [
        FoundPost(post, reading.read(post, unclosed))
        for post in split_posts(lines, reading.roster, first, private=private)
    ]
    posts = [found for found in posts if found.items or any(found.post.stamp)]
    taken = memory.taken_posts(log)
    _doubt_echoes(posts, taken, reading.roster)
    _remember(posts, view["week"], taken, reading.warnings)
    findings = Findings(warnings=reading.warnings, posts=[found for found in posts if found.items])
    for item in reading.items:
        if item.reading.why:
            findings.skipped.append(Skipped(item.line.number, item.text, item.reading.why))
        else:
            findings.proposals.append(_proposal(item))
    if len(findings.proposals) > MAX_ORDERS:
        raise Refusal(f"That holds more than {MAX_ORDERS} orders. Paste one page of the thread at a time.")
    return findings
