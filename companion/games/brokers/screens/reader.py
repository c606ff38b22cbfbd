"""Turning a pasted thread or private message into orders, once the moderator has confirmed each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

import htpy as h
from pydantic import BaseModel

from companion.core.chance import SeededChance
from companion.core.commands import Command
from companion.core.errors import Refusal
from companion.core.words import counted
from companion.games.brokers.forum.names import Name
from companion.games.brokers.forum.reader import Findings, FoundPost, Item, read_post
from companion.games.brokers.forum.wording import MANNERS, Kind
from companion.games.brokers.game import GAME
from companion.games.brokers.model.taken import Taking
from companion.games.brokers.rules import grammar, orders
from companion.games.brokers.rules.book import performer, phrase
from companion.games.brokers.screens.parts import place_text
from companion.play.match import Match
from companion.widgets.kit import controls, parts
from companion.widgets.kit.page import Panel, bring_into_view, notify
from companion.widgets.seat.desk import Desk

_PLAIN = {"unvote": "withdraw their vote", "pass": "pass this week"}
_AUTHOR = -1
_EXAMPLE = "Post by Jessop » Mon 10:02\n[b]Disband: Ashgrove’s Guard[/b]"
_SOURCES = {"thread": "The game thread", "private": "A private message"}
_QUESTIONS = {"player": "Who is", "place": "Where is", "castle": "Whose castle is"}
_BLANKS = {"player": "Which player?", "place": "Which place?", "castle": "Which castle?", "manner": "How?"}


class _Paste(BaseModel):
    text: str
    author: str | None
    private: bool
    week: int
    #: The moderator's answers, by item and by place among its names.
    answers: dict[str, str] = {}
    #: Whether to send an item, where the moderator has said.
    wanted: dict[str, bool] = {}


@dataclass
class _Review:
    findings: Findings
    status: list[h.Node] = field(default_factory=list)
    ready: list[tuple[Item, Command]] = field(default_factory=list)
    unanswered: int = 0

    @property
    def items(self) -> list[Item]:
        return [item for found in self.findings.posts for item in found.items]


class Reader(Panel):
    #: The paste under review.
    paste: _Paste | None = None

    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self._found: tuple[object, Findings] | None = None
        self.keep("forum", "paste")

    def restored(self) -> None:
        self._found = None

    def _findings(self, paste: _Paste) -> Findings:
        """Read afresh after every step, since another tab may have taken the same posts."""
        view = self.desk.view
        if not self._found or self._found[0] is not view:
            log = self.desk.log("taken", last=None)
            self._found = view, read_post(paste.text, view, paste.author, log=log, private=paste.private)
        return self._found[1]

    def _read(self, values: controls.Values) -> None:
        author = values.get("author") if values.get("author") in self.desk.players else None
        private = values.get("source") == "private"
        paste = _Paste(
            text=str(values.get("post", "")), author=author, private=private, week=self.desk.view["week"]
        )
        self.paste = self._found = None
        self._findings(paste)
        self.paste = paste
        bring_into_view("Orders found")

    def forget(self) -> None:
        if self.paste:
            controls.discard("forum")
        self.paste = None

    def _review(self) -> _Review | None:
        if self.paste and self.paste.week != self.desk.view["week"]:
            self.forget()
        if not (paste := self.paste):
            return None
        review = _Review(self._findings(paste))
        # Tried in turn on a copy, since one order can allow the next, or use up what it needs.
        trial = Match(GAME, self.desk.tables, self.desk.state.model_copy(deep=True), SeededChance(0))
        for item in review.items:
            author, *names = (
                paste.answers.get(_key(item, place), name.player or "")
                for place, name in enumerate((item.author, *item.reading.names), _AUTHOR)
            )
            why, wanted = item.reading.why, _wanted(paste, item)
            if wanted is False:
                status = (
                    parts.muted(f"Skipped: {why}.")
                    if why and not item.reading.ask
                    else parts.badge("left out")
                )
            elif wanted is None or not (author and all(names)):
                review.unanswered += 1
                status = parts.badge("? needs your answer", "warn")
            else:
                command = Command((*item.reading.words, *names), author)
                try:
                    said = _describe(trial, command)
                    trial.do(author, *command.words)
                except Refusal as error:
                    status = parts.notice(f"Will not be sent. {error}", "bad")
                else:
                    status = parts.notice(f"✓ {said}", "good")
                    review.ready.append((item, command))
            review.status.append(status)
        return review

    def unsent(self) -> int:
        """How many orders have been found, or asked about, and not yet sent."""
        review = self._review()
        return len(review.ready) + review.unanswered if review else 0

    def leaving_out(self) -> list[Command]:
        """What records the posts under review as read, with none of their orders sent."""
        review = self._review()
        return self._taking(review.findings, []) if review else []

    def _taking(self, findings: Findings, ready: Sequence[tuple[Item, Command]]) -> list[Command]:
        sent, week = [item for item, _ in ready], self.desk.view["week"]
        posts = [
            found.record(week, sent)
            for found in findings.posts
            if not found.taken or any(item is each for item in found.items for each in sent)
        ]
        orders = [(command.seat, command.words) for _, command in ready]
        taking = Taking(posts=[post for post in posts if post.orders], orders=orders)
        return [Command(("take-posts", taking.model_dump_json()))] if taking.posts else []

    def _send(self, review: _Review) -> None:
        def sent(_: object) -> None:
            self.forget()
            notify(f"Sent {counted(len(review.ready), 'order', 'no')}. These posts will not be taken twice.")

        self.desk.do_all(self._taking(review.findings, review.ready), then=sent)

    def render(self) -> h.Node:
        authors = {"": "As the headers say"} | {name: name for name in self.desk.players}
        form = controls.form(
            "forum",
            controls.text(
                "post", "A post, or a page of the thread, or a message", lines=7, placeholder=_EXAMPLE
            ),
            h.div(".fields")[
                controls.select("source", "Copied from", _SOURCES),
                controls.select("author", "Written by", authors),
            ],
            parts.row(controls.submit("Find the orders", self._read, keep=True)),
        )
        note = (
            "Paste as much as you like: posts already taken are known. Nothing is sent until you confirm it."
        )
        review = self._review()
        return parts.stack(
            parts.card("Read the forum", parts.muted(note), form),
            self._card(self.paste, review) if self.paste and review else None,
        )

    def _choices(self, kind: Kind) -> dict[str, str]:
        view = self.desk.view
        if kind in ("player", "manner"):
            return MANNERS if kind == "manner" else {name: name for name in view["players"]}
        places = ["capital", *view["castles"]] if kind == "place" else view["castles"]
        return {place: place_text(place) for place in places}

    def _question(
        self, paste: _Paste, item: Item, at: tuple[int, int], name: Name, kind: Kind, label: str
    ) -> h.Node:
        choices = self._choices(kind)
        hint = "" if name.sure or kind == "manner" else " (likely)"
        likely = {each: choices[each] + hint for each in name.candidates if each in choices}
        return controls.select(
            f"name-{at[0]}-{at[1]}",
            label,
            {"": "Choose…"} | likely | {key: text for key, text in choices.items() if key not in likely},
            paste.answers.get(_key(item, at[1]), name.player or ""),
            on_change=partial(paste.answers.__setitem__, _key(item, at[1])),
        )

    def _controls(self, paste: _Paste, index: int, item: Item) -> Iterator[h.Node]:
        reading, wanted = item.reading, _wanted(paste, item)
        decide = partial(paste.wanted.__setitem__, _key(item, item.reading.why))
        if reading.ask:
            answers = {"yes": "Yes, send it", "no": "No, leave it out"}
            yield controls.select(
                f"send-{index}",
                "Is this an order to send?",
                {"": "Choose…"} | answers if wanted is None else answers,
                {None: "", True: "yes", False: "no"}[wanted],
                on_change=lambda answer: decide(answer == "yes"),
            )
        if wanted:
            label = "Sent by" if item.author.sure else "Who wrote this?"
            yield self._question(paste, item, (index, _AUTHOR), item.author, "player", label)
            for place, (name, kind) in enumerate(zip(reading.names, reading.kinds, strict=True)):
                if not name.written or kind == "manner":
                    label = _BLANKS[kind]
                else:
                    label = f"“{name.written}” is" if name.sure else f"{_QUESTIONS[kind]} “{name.written}”?"
                yield self._question(paste, item, (index, place), name, kind, label)
        if reading.words and not reading.ask:
            label = "Send it anyway" if reading.why else "Include"
            yield controls.checkbox(f"send-{index}", label, bool(wanted), on_change=decide)

    def _post(self, paste: _Paste, review: _Review, found: FoundPost, first: int) -> h.Node:
        post, marked = found.post, {item.line.number for item in found.items}
        header = " · ".join(" ".join(line.raw.split()) for line in post.header)[:200]
        whose = post.author.player or ("Not a player" if post.stranger else "Author unknown")
        text = [
            [h.mark[line.raw[:2000]] if line.number in marked else line.raw[:2000], "\n"]
            for line in post.message
        ]
        rows = [
            h.div(".stack.pb-found", data_key=index)[
                h.p[h.small[f"Line {item.line.number} "], h.code[item.text]],
                item.reading.ask and parts.notice(f"Check this: {item.reading.why}.", "warn"),
                h.div(".fields")[list(self._controls(paste, index, item))],
                h.div[review.status[index]],
            ]
            for index, item in enumerate(found.items, first)
        ]
        return h.article(".well.stack", data_key=first)[
            h.h3[whose, " ", found.taken and parts.badge("already taken")],
            h.small[f"Header: {header}" if header else "No header stands above this."],
            h.blockquote(".pb-post", tabindex=0)[text],
            rows,
        ]

    def _card(self, paste: _Paste, review: _Review) -> h.Node:
        findings, first = review.findings, 0
        old: list[h.Node] = []
        new: list[h.Node] = []
        for found in findings.posts:
            (old if found.taken else new).append(self._post(paste, review, found, first))
            first += len(found.items)
        label = f"Send {counted(len(review.ready), 'order')}" if review.ready else "Mark these posts as read"
        anything = bool(self._taking(findings, review.ready))
        passed = len(review.status) - len(review.ready) - review.unanswered
        return parts.card(
            "Orders found",
            [parts.notice(warning, "warn") for warning in findings.warnings],
            old and parts.fold(f"Already taken: {counted(len(old), 'post')}", old, key="taken"),
            new or parts.empty("There is no new order in this text."),
            review.unanswered > 0 and parts.notice("Answer each question, or leave that order out.", "warn"),
            parts.row(
                anything
                and controls.button(
                    label, None if review.unanswered else partial(self._send, review), tone="primary"
                ),
                controls.button("Discard this paste", self.forget),
            ),
            aside=h.small[f"{len(review.ready)} to send, {review.unanswered} to answer, {passed} not sent"],
        )


def _describe(trial: Match, command: Command) -> str:
    """Who would do what, if a player gave this order now."""
    GAME.check(trial.tables, trial.state, command)
    seat = trial.state.seat_of(command.seat)
    if seat is None or command.verb in _PLAIN:
        return f"{command.seat}: {_PLAIN.get(command.verb, command.verb)}"
    order = orders.draft(trial.tables, trial.state, seat, grammar.parse(trial.state, command.words))
    return f"{performer(trial.state, order)}: {phrase(trial.state, order)}"


def _key(item: Item, question: int | str) -> str:
    """Names an answer, so that it lapses if a later step changes the order or the reason for asking."""
    return f"{item.line.number}|{item.reading.key}|{question}"


def _wanted(paste: _Paste, item: Item) -> bool | None:
    """Whether an item is to be sent, or None while that is an open question."""
    return paste.wanted.get(_key(item, item.reading.why), None if item.reading.ask else not item.reading.why)
