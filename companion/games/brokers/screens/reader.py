"""The Forum tab: a pasted thread or private message becomes orders, once the moderator has confirmed them."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import PurePath

import htpy as h

from companion.core.commands import Command
from companion.core.errors import Refusal
from companion.core.words import counted
from companion.games.brokers.forum.items import FoundPost
from companion.games.brokers.forum.layout import PastedPost
from companion.games.brokers.forum.memory import LOG_KINDS
from companion.games.brokers.forum.pages import MAX_PAGE, Pasted, read_page
from companion.games.brokers.forum.reader import Findings, find_orders, pasted_text
from companion.games.brokers.screens.review import Paste, Question, Review, Row
from companion.widgets.kit import controls, parts
from companion.widgets.kit.page import Panel, bring_into_view, notify
from companion.widgets.seat.desk import Desk

_EXAMPLE = "Posted by Jessop\nDisband: Ashgrove’s Guard"
_SOURCES = {"thread": "The game thread", "private": "A private message"}
_PAGES = (".html", ".htm", ".xhtml")
_NOTE = (
    "Select the posts in your browser, with their authors’ names, and paste them here. "
    "Nothing is sent until you confirm it, and no post is taken twice."
)


class Reader(Panel):
    #: The paste under review.
    paste: Paste | None = None

    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self.source, self.author = "thread", ""
        self._found: tuple[object, Findings] | None = None
        self.keep("forum", "paste", "source", "author")

    def restored(self) -> None:
        self._found = None

    def _find(self, pasted: Pasted) -> Findings:
        author = self.author if self.author in self.desk.players else None
        log = self.desk.log(*LOG_KINDS, last=None)
        return find_orders(pasted, self.desk.view, author, log, self.source == "private")

    def _findings(self, paste: Paste) -> Findings:
        """Read afresh after every step, since another tab may have taken the same posts."""
        if not self._found or self._found[0] is not self.desk.view:
            self._found = self.desk.view, self._find(paste.pasted)
        return self._found[1]

    def _open(self, pasted: Pasted, *, is_edit: bool = False) -> None:
        """One that is refused leaves the last paste as it was. An edit is of the text in the box."""
        last, paste = self._review(), Paste(pasted=pasted, week=self.desk.view["week"])
        found = {(item.author.written, item.key) for each in self._find(pasted).posts for item in each.items}
        unsent = (
            [row.item for row in last.unsent] if last and (last.paste.pasted.posts or not is_edit) else []
        )

        def replace() -> None:
            self.paste, self._found = paste, None
            controls.discard("forum")
            bring_into_view("Orders found")

        if lost := sum((item.author.written, item.key) not in found for item in unsent):
            body = f"It has {counted(lost, 'order')} that you have not sent, and that the new one lacks."
            controls.confirm("Discard the last paste?", body, "Discard it", replace, tone="danger")
        else:
            replace()

    def _read_box(self, values: controls.Values) -> None:
        self.source, self.author = str(values.get("source")), str(values.get("author"))
        text = str(values.get("post", ""))
        if not text.strip() and self.paste and self.paste.pasted.posts:
            return bring_into_view("Orders found")
        return self._open(pasted_text(text), is_edit=True)

    def _read_clipboard(self, html: str, before: str, after: str) -> None:
        pasted = read_page(html)
        if pasted.posts:
            self._open(pasted)
        else:
            self._open(Pasted(text=f"{before}{pasted.text}{after}"), is_edit=True)

    def _read_file(self, name: str, data: bytes) -> None:
        if PurePath(name).suffix.lower() not in _PAGES:
            raise Refusal(f"{name} is not an HTML file. Save the page as “Webpage, complete” or “HTML only”.")
        self._open(read_page(data))

    def _choose(self, setting: str, value: str) -> None:
        setattr(self, setting, value)
        self._found = None

    def forget(self) -> None:
        if self.paste:
            controls.discard("forum")
        self.paste, self.source, self.author = None, "thread", ""

    def _review(self) -> Review | None:
        desk = self.desk
        if self.paste and self.paste.week != desk.view["week"]:
            self.forget()
        if not self.paste:
            return None
        return Review(self.paste, self._findings(self.paste), desk.view, desk.tables, desk.state)

    def unsent(self) -> int:
        """How many orders have been found, or asked about, and not yet sent."""
        review = self._review()
        return len(review.unsent) if review else 0

    def leaving_out(self) -> list[Command]:
        """What records the orders under review as left out."""
        review = self._review()
        return review.taking(sending=False) if review else []

    def _send(self, review: Review) -> None:
        def sent(_: object) -> None:
            self.forget()
            notify(f"Sent {counted(len(review.ready), 'order', 'no')}.")

        self.desk.do_all(review.taking(), then=sent)

    def render(self) -> h.Node:
        review = self._review()
        authors = {"": "As the headers say"} | {name: name for name in self.desk.players}
        box = controls.paste_box(
            "post",
            "A post, or a page of the thread, or a message",
            self.paste.pasted.text if self.paste else "",
            self._read_clipboard,
            limit=MAX_PAGE,
            placeholder=_EXAMPLE,
        )
        settings = [
            controls.select(name, label, choices, getattr(self, name), on_change=partial(self._choose, name))
            for name, label, choices in [
                ("source", "Copied from", _SOURCES),
                ("author", "Written by", authors),
            ]
        ]
        buttons = parts.row(
            controls.submit("Find the orders", self._read_box, tone="plain" if review else "primary"),
            controls.upload("Open a saved page", self._read_file, ",".join(_PAGES), MAX_PAGE),
        )
        form = controls.form("forum", box, h.div(".fields")[settings], buttons)
        return parts.stack(
            parts.card("Read the forum", parts.muted(_NOTE), form), self._card(review) if review else None
        )

    def _card(self, review: Review) -> h.Node:
        shown: dict[str, list[h.Node]] = {"new": [], "Already taken": [], "Old, quoted or left out": []}
        first = 0
        for found, rows in review.posts:
            is_past = all(item.old or not item.own or item.sent_before is False for item in found.items)
            heading = "Already taken" if found.taken else "Old, quoted or left out" if is_past else "new"
            shown[heading].append(_post(review.paste, found, rows, first))
            first += len(rows)
        new, pasted = shown.pop("new"), review.paste.pasted
        passed = len(review.rows) - len(review.unsent)
        label = f"Send {counted(len(review.ready), 'order')}" if review.ready else "Leave these out"
        send = None if review.unanswered else partial(self._send, review)
        return parts.card(
            "Orders found",
            parts.muted(
                f"Read {counted(len(pasted.posts), 'post')} of {pasted.forum}."
                if pasted.posts
                else "Read as plain text, which shows less of who wrote what."
            ),
            [parts.notice(warning, "warn") for warning in review.findings.warnings],
            [
                parts.fold(f"{heading}: {counted(len(posts), 'post')}", posts, key=heading)
                for heading, posts in shown.items()
                if posts
            ],
            new or parts.empty("There is no new order here."),
            review.unanswered > 0 and parts.notice("Answer each question, or leave that order out.", "warn"),
            parts.row(
                bool(review.unanswered or review.taking()) and controls.button(label, send, tone="primary"),
                review.unanswered > 1
                and controls.button("Leave out all unanswered", review.leave_out_unanswered),
                controls.button("Discard this paste", self.forget),
            ),
            aside=h.small[f"{len(review.ready)} to send, {review.unanswered} to answer, {passed} not sent"],
        )


def _select(paste: Paste, name: str, question: Question) -> h.Node:
    choices = question.choices if question.answer else {"": "Choose…"} | question.choices
    on_change = partial(paste.answers.__setitem__, question.key)
    return controls.select(name, question.label, choices, question.answer, on_change=on_change)


def _controls(paste: Paste, index: int, row: Row) -> Iterator[h.Node]:
    def tick(is_ticked: bool) -> None:
        paste.answers[row.send.key] = "yes" if is_ticked else "no"

    if row.doubt:
        yield _select(paste, f"send-{index}", row.send)
    for name, question in row.details.items():
        yield _select(paste, f"{name}-{index}", question)
    if row.item.reading.words and not row.doubt:
        label = "Send it anyway" if row.item.reading.why else "Include"
        yield controls.checkbox(f"send-{index}", label, row.send.answer == "yes", on_change=tick)


def _status(row: Row) -> h.Node:
    if row.command:
        return parts.notice(f"✓ {row.outcome}", "good")
    if row.outcome:
        sender = row.details["author"].answer
        return parts.notice(f"Will not be sent. {sender} would be told: {row.outcome}", "bad")
    if row.is_open:
        return parts.badge("? needs your answer", "warn")
    return parts.badge("left out") if row.is_left_out else parts.muted(f"Skipped: {row.item.reading.why}.")


def _order(paste: Paste, index: int, row: Row) -> h.Node:
    return h.div(".stack.pb-found", data_key=index)[
        h.p[h.code[row.item.text]],
        row.doubt and parts.notice(f"Check this: {row.doubt}.", "warn"),
        h.div(".fields")[list(_controls(paste, index, row))],
        h.div[_status(row)],
    ]


def _header(post: PastedPost) -> h.Node:
    if post.marked:
        when = h.small[h.time(datetime=post.time.isoformat(), data_dated=True)] if post.time else None
        return [h.h3[post.header[0].raw[:200] if post.header else "Author unknown"], when]
    lines = " · ".join(" ".join(line.raw.split()) for line in post.header)[:200]
    return [
        h.h3[post.author.player or ("Not a player" if post.stranger else "Author unknown")],
        h.small[
            f"{'Header' if post.signed else 'Under'}: {lines}" if lines else "No header stands above this."
        ],
    ]


def _post(paste: Paste, found: FoundPost, rows: Sequence[Row], first: int) -> h.Node:
    marked = {item.line.number for item in found.items if item.own}
    text: list[h.Node] = [
        [(h.mark if line.number in marked else h.span if line.text else h.small)[line.raw[:2000]], "\n"]
        for line in found.post.body
        if line.raw.strip()
    ]
    own = [_order(paste, index, row) for index, row in enumerate(rows, first) if row.item.own]
    quoted = [_order(paste, index, row) for index, row in enumerate(rows, first) if not row.item.own]
    return h.article(".well.stack", data_key=first)[
        _header(found.post),
        h.blockquote(".pb-post", tabindex=0)[text],
        own,
        quoted
        and parts.fold(
            f"Quoted or struck out: {counted(len(quoted), 'order')}", quoted, key=f"quoted-{first}"
        ),
    ]
