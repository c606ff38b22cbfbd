"""Finding the orders in a pasted thread or private message. Each is proposed, asked about or skipped."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from companion.core.errors import Refusal
from companion.core.events import Entry
from companion.core.game import View
from companion.core.markup import unescaped
from companion.core.words import listed
from companion.games.brokers.forum.items import MAX_LOOKALIKES, TOO_MANY, FoundPost, Item, ItemFinder
from companion.games.brokers.forum.layout import split_marked, split_text
from companion.games.brokers.forum.memory import Memory
from companion.games.brokers.forum.names import Name, Roster, plain
from companion.games.brokers.forum.pages import Pasted, is_html, read_page
from companion.games.brokers.forum.wording import count_marks

MAX_PASTE = 200_000
MAX_ORDERS = 200
_MAX_LINES = 20_000
_ONE_PAGE = "Paste one page of the thread at a time."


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
class Findings:
    proposals: list[FoundOrder] = field(default_factory=list)
    #: Everything else that looks like an order, including what the console would ask about.
    skipped: list[Skipped] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    #: The posts that hold any of these, in order.
    posts: list[FoundPost] = field(default_factory=list)


def _proposal(item: Item) -> FoundOrder:
    words, names = item.reading.words, item.reading.names
    if words[0] == "order" and all(name.sure for name in names):
        words, names = (*words, *(name.candidates[0] for name in names)), ()
    return FoundOrder(item.line.number, item.text, item.author, words, names)


def _within_limits(text: str) -> str:
    if len(text) > MAX_PASTE:
        raise Refusal(f"That is more than {MAX_PASTE:,} characters of text. {_ONE_PAGE}")
    text = "\n".join(re.sub(r"(?<!\r)\r+\n", "\n", unescaped(text)).splitlines())
    if text.count("\n") >= _MAX_LINES:
        raise Refusal(f"That is more than {_MAX_LINES:,} lines. {_ONE_PAGE}")
    if count_marks(plain(text)) > MAX_LOOKALIKES:
        raise Refusal(TOO_MANY)
    return text


def pasted_text(text: str) -> Pasted:
    return read_page(text) if is_html(text) else Pasted(text=text)


def find_orders(
    pasted: Pasted, view: View, author: str | None, log: Sequence[Entry], private: bool
) -> Findings:
    roster, private = Roster(view, log), private or pasted.private
    first = Name(plain(author) or author, (author,), True) if author else Name("")
    text = _within_limits(pasted.text + "\n".join(post.text for post in pasted.posts))
    if pasted.posts:
        posts = split_marked(pasted.posts, roster, first)
    else:
        posts = split_text(text, roster, first, private=private)
    finder = ItemFinder(view, roster, private=private)
    # A post without orders may be one that has lost its order in an edit.
    read = [
        found for found in map(finder.read, posts) if found.items or found.post.id or found.post.stamp.clock
    ]
    findings = Findings(posts=[found for found in read if found.items])
    Memory(log, view, roster).check(read, finder.weeks, findings.warnings)
    if hiding := dict.fromkeys(post.author or "somebody" for post in pasted.posts if post.hides):
        findings.warnings.append(
            f"The browser did not copy what is in the closed spoilers of {listed(hiding)}. "
            "Open them and copy again, or save the page and open that."
        )
    for item in finder.items:
        if why := item.reading.why or (not item.reading.performer_sure and "it does not say who performs it"):
            findings.skipped.append(Skipped(item.line.number, item.text, why))
        else:
            findings.proposals.append(_proposal(item))
    if len(findings.proposals) > MAX_ORDERS:
        raise Refusal(f"That holds more than {MAX_ORDERS} orders. {_ONE_PAGE}")
    return findings


def read_post(
    text: str, view: View, author: str | None = None, *, log: Sequence[Entry] = (), private: bool = False
) -> Findings:
    """The orders in a post or thread, as a page's HTML or as text. `author` wrote what precedes any header.

    `view` is any seat's view of the game. With the GM's, a hidden order is held back unless `private` says
    that the text is a message to the GM. Given the GM's `log`, what is taken, old or overtaken is skipped.

    >>> from companion.saves import Session
    >>> with Session.create("court.companion", "brokers", seed=1) as session:
    ...     len(read_post("Kill: Corvane", session.view(), author="Ashgrove").proposals)
    1
    """
    return find_orders(pasted_text(text), view, author, log, private)
