"""What looks like an order in one post: whose words it is, who is to perform it, and what is in doubt."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import Literal, NamedTuple

from companion.core.errors import Refusal
from companion.core.game import View
from companion.games.brokers.forum import context, quotes
from companion.games.brokers.forum.layout import PastedPost
from companion.games.brokers.forum.names import Name, Roster, plain
from companion.games.brokers.forum.quotes import Line
from companion.games.brokers.forum.wording import OPERATIVE, Reading, readings

#: What older phpBB styles and mail programs put above a signature.
_SIGNATURE_RULE = re.compile(r"_{5,}|--")
_WEEK = re.compile(r"[# ]*week (\d{1,7}) begins\.?")
#: What players of such games call the scum's own action, which may or may not mean the operative's.
_FACTIONAL = re.compile(r"\b(?:faction(?:al)?|agent|(?:night|scum|mafia|team) ?kill)\b")
_OWN_PARTY = re.compile(r"\b(?:second|third|2nd|3rd|followers?|ally|me|myself)\b")
_HEDGED = re.compile(r"\b(?:not?|if|unless|next|last)\b|n't")
MAX_LOOKALIKES = 2000
TOO_MANY = "That holds too much that looks like an order. Paste one page of the thread at a time."


@dataclass
class Item:
    """Something that looks like an order, and what is to become of it."""

    line: Line
    author: Name
    reading: Reading
    #: Whether these are the author's own words.
    own: bool = True
    #: Whether it was sent or left out when its post was taken before, if that is certain.
    sent_before: bool | None = None
    #: Whether it is certainly not this week's, or has been overtaken.
    old: bool = False

    @property
    def text(self) -> str:
        return " ".join(self.line.raw.split())[:200]

    @property
    def key(self) -> str:
        """What it is remembered by. An order that its author has since struck out is no longer the same."""
        return self.reading.key if self.own else f"{self.reading.key} (quoted)"

    def skip(self, why: str) -> None:
        self.reading = self.reading._replace(why=why, ask=False)

    def disown(self) -> None:
        self.own = False
        self.skip("quoted, struck out or shown as code")

    def doubt(self, why: str) -> None:
        """Ask about it, unless it is skipped anyway."""
        if self.reading.ask or not self.reading.why:
            self.reading = self.reading._replace(
                why="; ".join(filter(None, [why, self.reading.why])), ask=True
            )


class FoundPost(NamedTuple):
    post: PastedPost
    items: list[Item]

    @property
    def taken(self) -> bool:
        """Whether an order has been sent from it, and none is left to decide."""
        pending = (item for item in self.items if item.reading.ask or not item.reading.why)
        return any(item.sent_before for item in self.items) and not any(pending)


class WeekPost(NamedTuple):
    """The line in which the moderator opens a week."""

    line: int
    week: int
    #: Otherwise it may be a quote that has lost its marks.
    sure: bool


@dataclass
class _Quote:
    """A quote with no end mark. Whatever lies past its certain part may be in it or not."""

    first_item: int
    certain: Literal["post", "next line", "nothing"]
    #: Whether its heading is the last line that has been read.
    is_fresh: bool = True


class ItemFinder:
    """Reads one paste from the top, so that later lines see what earlier ones did."""

    def __init__(self, view: View, roster: Roster, *, private: bool) -> None:
        self.view, self.private, self.roster = view, private, roster
        #: Whom each player follows, or will once the pledges above have been sent.
        self.lieges = {name: {player["pledged_to"]} for name, player in view["players"].items()}
        self.items: list[Item] = []
        self.given: set[tuple[str | None, str]] = set()
        self.weeks: list[WeekPost] = []
        self.quote: _Quote | None = None

    def _follows(self, name: Name | None, author: Name) -> str | None:
        return (
            name.player
            if name and name.player and self.lieges[name.player] & set(author.candidates)
            else None
        )

    def _in_line(self, line: Line, post: PastedPost) -> Iterator[Item]:
        author, (before, colon, rest) = post.author, line.text.partition(":")
        named = self.roster.exact(before.strip()) if colon else None
        if rest.strip() and (follower := self._follows(named, author)):
            unknown = Reading((), why=f"it is addressed to {follower}, but is no order that is known")
            for each in list(readings(rest.strip(), self.roster, author, private=True)) or [unknown]:
                yield Item(line, author, each.by(("order", follower)))
            return
        for each in readings(rest.strip() if named else line.text, self.roster, author, private=self.private):
            item = Item(line, author, each)
            if named and named.player != author.player:
                # A chat log puts the speaker first; but in a post, this may be a plea or a count of votes.
                speakers = tuple(dict.fromkeys((*named.candidates, *author.candidates)))
                is_log = not (post.header or post.marked or author.candidates)
                item.author = (
                    author if post.stranger else Name(named.written, speakers, is_log and named.sure)
                )
            yield item

    def _quoted(self, line: Line, post: PastedPost, own: Sequence[Item]) -> Iterator[Item]:
        if not (line.quotes or line.text.startswith(">")):
            return
        mine = Counter(item.reading.key for item in own)
        for item in self._in_line(Line(line.number, line.raw, plain(quotes.bared(line.raw))), post):
            mine[item.reading.key] -= 1
            if mine[item.reading.key] < 0 and item.reading.words:
                item.disown()
                yield item

    def _vet(self, item: Item, post: PastedPost) -> None:
        words = item.reading.words
        if not words:
            return
        if post.stranger:
            item.skip(f"“{post.author.written}” is not a player")
        elif words[-1].endswith("vote") and not self.view["voting"]:
            item.skip("voting is off")
        elif not self.private and words[0] != "order" and self._is_hidden(item):
            item.doubt("this order is usually sent in private")
        if post.may_continue and any(
            (each, item.reading.key) in self.given for each in post.author.candidates[1:]
        ):
            item.doubt("the player named above it gave the same order, so it may be a reply’s preview")
        self.given.add((item.author.player, item.reading.key))
        if post.author.written in self.roster.replaced and post.signed:
            item.doubt(f"its author may have been replaced by {post.author.candidates[0]}")
        if words == ("pledge",) and (item.reading.ask or not item.reading.why):
            for player in item.author.candidates:
                self.lieges[player] |= set(item.reading.names[0].candidates)

    def _is_hidden(self, item: Item) -> bool:
        return item.reading.words[-1] in self.view.get("hidden_orders", ())

    def _heading(self, text: str, author: Name) -> tuple[str, ...] | None:
        """Whom a line such as “Orders for the operative:” gives the next order to, if that is plain."""
        sworn = (self._follows(self.roster.exact(name), author) for name in self.roster.mentions(text))
        named: list[tuple[str, ...]] = [("order", name) for name in sworn if name]
        named += [("operative",)] * bool(OPERATIVE.search(text)) + [()] * bool(_OWN_PARTY.search(text))
        is_heading = text.endswith(":") or len(text.split()) <= 2
        return named[0] if len(named) == 1 and is_heading and not _HEDGED.search(text) else None

    def _assign(self, post: PastedPost, items: list[Item]) -> None:
        """Give an order to the performer in the heading just above it. A looser mention makes a question."""
        actions = [item for item in items if item.own and item.reading.is_action]
        by_line = {number: list(group) for number, group in groupby(actions, lambda item: item.line.number)}
        talk = [line for line in post.body if line.text and line.number not in by_line]
        headings = {line.number: self._heading(line.text, post.author) for line in talk}
        is_loose = any(OPERATIVE.search(line.text) and headings[line.number] is None for line in talk)
        is_loose |= any(_FACTIONAL.search(line.text) for line in post.body)
        just_above: tuple[str, ...] | None = None
        further_above: tuple[str, ...] = ()
        for line in filter(lambda line: line.text, post.body):
            for item in by_line.get(line.number, ()):
                if item.reading.performer or _OWN_PARTY.search(line.text.partition(item.reading.words[0])[0]):
                    continue
                if just_above is not None:
                    item.reading = item.reading.by(just_above)
                elif (is_loose or further_above) and (self.private or self._is_hidden(item)):
                    item.reading = item.reading._replace(performer_sure=False)
            just_above = headings.get(line.number)
            further_above = further_above if just_above is None else just_above

    def _weigh(self, post: PastedPost, items: list[Item]) -> None:
        """An order is certain only if no line above runs into it, and none below takes it back."""
        orders = [item for item in items if item.own and item.reading.words]
        numbers = {item.line.number for item in orders}
        performer = partial(self._heading, author=post.author)
        doubts = context.doubts(post.body, numbers, self.view["week"], performer) if orders else {}
        for item in orders:
            if item.line.number in doubts:
                item.doubt(doubts[item.line.number])

    def _place(self, line: Line, post: PastedPost) -> Literal["own", "quoted", "unknown"]:
        """Whether a line is inside a quote that has no end mark."""
        quote = self.quote
        if line.text.startswith(">>> "):
            self.quote = _Quote(len(self.items), "post")
            return "quoted"
        if not quote:
            if line.opens or quotes.HEADING.search(line.text):
                is_talk = line.opens or post.marked or "said" in line.text
                self.quote = _Quote(len(self.items), "nothing" if is_talk else "next line", not line.opens)
            return "unknown" if self.quote else "own"
        if quote.certain == "post":
            return "quoted"
        if line.text.startswith("click to expand"):
            for item in self.items[quote.first_item :]:
                item.disown()
            self.quote = None
            return "own"
        if not (quote.is_fresh and line.raw.strip()):
            return "unknown"
        quote.is_fresh = False
        # Marks under a heading show where its quote ends, and a forum's markup has shown all of its own.
        if post.marked or line.text.startswith(">") or not line.text:
            self.quote = None
        return "quoted" if quote.certain == "next line" else "unknown"

    def read(self, post: PastedPost) -> FoundPost:
        start = since_quote = len(self.items)
        is_signature = False
        if not post.may_continue:
            self.quote = None
        # A player opens no week, whatever they write.
        may_open = not (self.private or (post.marked and post.author.sure))
        for line in post.body:
            place = self._place(line, post)
            if may_open and place == "own" and (week := _WEEK.fullmatch(line.text)):
                self.weeks.append(WeekPost(line.number, int(week[1]), post.stranger))
            own = [] if line.text.startswith(">") else list(self._in_line(line, post))
            for item in own:
                self._vet(item, post)
                if place == "quoted":
                    item.disown()
                elif place == "unknown":
                    item.doubt("it may be part of a quote, whose end is not marked")
                elif is_signature:
                    item.doubt("it stands under a rule, so it may be part of a signature")
            self.items += [*own, *self._quoted(line, post, own)]
            if line.closes and not self.quote:
                for item in self.items[since_quote:]:
                    item.doubt("a quote closes below it, whose beginning is not marked")
                since_quote = len(self.items)
            is_signature |= not post.marked and bool(_SIGNATURE_RULE.fullmatch(line.raw.strip()))
            if len(self.items) + len(self.weeks) > MAX_LOOKALIKES:
                raise Refusal(TOO_MANY)
        self._weigh(post, self.items[start:])
        self._assign(post, self.items[start:])
        return FoundPost(post, self.items[start:])
