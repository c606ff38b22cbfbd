"""A paste under review: the moderator's answers, and what would come of each order with them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from pydantic import BaseModel

from companion.core.chance import SeededChance
from companion.core.commands import Command
from companion.core.errors import Refusal
from companion.core.game import View
from companion.games.brokers.forum.items import FoundPost, Item
from companion.games.brokers.forum.memory import record
from companion.games.brokers.forum.names import Name
from companion.games.brokers.forum.pages import Pasted
from companion.games.brokers.forum.reader import Findings
from companion.games.brokers.forum.wording import MANNERS, OWN_NAMES, Kind
from companion.games.brokers.game import GAME
from companion.games.brokers.model.state import Order, State
from companion.games.brokers.model.tables import Tables
from companion.games.brokers.model.taken import TakenPost, Taking
from companion.games.brokers.rules import grammar, orders
from companion.games.brokers.rules.book import performer, phrase
from companion.games.brokers.screens.parts import place_text
from companion.play.match import Match

_PLAIN = {"unvote": "withdraw their vote", "pass": "pass this week"}
_QUESTIONS = {"player": "Who is", "place": "Where is", "castle": "Whose castle is"}
_BLANKS = {"player": "Which player?", "place": "Which place?", "castle": "Which castle?", "manner": "How?"}
_OWN_PARTY = "own"


class Paste(BaseModel):
    pasted: Pasted
    week: int
    #: By the key of their question.
    answers: dict[str, str] = {}


@dataclass
class Question:
    key: str
    label: str
    choices: dict[str, str]
    #: Empty while it is open.
    answer: str


@dataclass
class Row:
    item: Item
    #: Why the moderator is asked whether to send it, if they are.
    doubt: str
    send: Question
    #: While it is to be sent: its author, performer and names, each under the name of its control.
    details: dict[str, Question]
    command: Command | None = None
    #: What the command would do, or why it would be refused.
    outcome: str = ""

    @property
    def is_open(self) -> bool:
        return not all(question.answer for question in (self.send, *self.details.values()))

    @property
    def is_left_out(self) -> bool:
        """By the moderator's choice, and not by the reader's."""
        reading = self.item.reading
        return self.send.answer == "no" and (reading.ask or not reading.why)


class Review:
    def __init__(self, paste: Paste, findings: Findings, view: View, tables: Tables, state: State) -> None:
        self.paste, self.findings, self.view = paste, findings, view
        # Tried in turn on a copy, since one order can allow the next, or use up what it needs.
        self._trial = Match(GAME, tables, state.model_copy(deep=True), SeededChance(0))
        self.posts = [(found, [self._row(found, item) for item in found.items]) for found in findings.posts]
        self.rows = [row for _, rows in self.posts for row in rows]
        self.ready = [row.command for row in self.rows if row.command]
        self.unsent = [row for row in self.rows if row.command or row.is_open]
        self.unanswered = sum(row.is_open for row in self.rows)

    def _question(self, key: str, label: str, choices: dict[str, str], default: str | None) -> Question:
        answer = self.paste.answers.get(key, default or "")
        return Question(key, label, choices, answer if answer in choices else "")

    def _whether(self, item: Item, doubt: str) -> Question:
        """The key holds the reason, so that the answer lapses if a later step changes it."""
        default = None if doubt else "no" if item.reading.why else "yes"
        choices = {"yes": "Yes, send it", "no": "No, leave it out"}
        return self._question(_key(item, doubt or item.reading.why), "Send this order?", choices, default)

    def _which(self, key: str, label: str, name: Name, kind: Kind) -> Question:
        if kind in ("player", "manner"):
            choices = MANNERS if kind == "manner" else {player: player for player in self.view["players"]}
        else:
            places = ["capital", *self.view["castles"]] if kind == "place" else self.view["castles"]
            choices = {place: place_text(place) for place in places}
        first = {each: choices[each] for each in name.candidates if each in choices}
        if not name.sure and kind != "manner":
            first = {each: f"{text} (possible)" for each, text in first.items()}
        return self._question(key, label, first | choices | first, name.player)

    def _performer(self, item: Item, author: str) -> Question:
        choices = {_OWN_PARTY: "Their own party", "operative": "The operative"}
        state, reading = self._trial.state, item.reading
        seat = state.seat_of(author)
        sworn = (
            [state.name(each.id) for each in state.players[seat].followers if each.sworn]
            if seat is not None
            else []
        )
        choices |= {f"order {name}": name for name in (*sworn, *reading.performer[1:])}
        default = " ".join(reading.performer) or _OWN_PARTY
        label = "Performed by" if reading.performer_sure else "Who is to perform it?"
        return self._question(
            _key(item, "performer"), label, choices, default if reading.performer_sure else None
        )

    def _details(self, found: FoundPost, item: Item) -> dict[str, Question]:
        reading, author = item.reading, item.author
        # One answer serves every post under a forum name that is nearly a player's.
        is_shared = found.post.signed and author is found.post.author and not author.sure
        key = f"author|{author.written}" if is_shared else _key(item, "author")
        sender = self._which(key, "Sent by" if author.sure else "Who wrote this?", author, "player")
        details = {"author": sender}
        if reading.is_action:
            details["performer"] = self._performer(item, sender.answer)
        for place, (name, kind) in enumerate(zip(reading.names, reading.kinds, strict=True)):
            if name.written in OWN_NAMES and name.candidates == author.candidates and sender.answer:
                name = Name(name.written, (sender.answer,), True)
            if not name.written or kind == "manner":
                label = _BLANKS[kind]
            else:
                label = f"“{name.written}” is" if name.sure else f"{_QUESTIONS[kind]} “{name.written}”?"
            details[f"name-{place}"] = self._which(_key(item, place), label, name, kind)
        return details

    def _row(self, found: FoundPost, item: Item) -> Row:
        doubt = item.reading.why if item.reading.ask else ""
        send = self._whether(item, doubt)
        row = Row(item, doubt, send, self._details(found, item) if send.answer == "yes" else {})
        if row.is_open or send.answer == "no":
            return row
        answers = {name: question.answer for name, question in row.details.items()}
        author, by = answers.pop("author"), answers.pop("performer", _OWN_PARTY)
        words = item.reading.by(() if by == _OWN_PARTY else tuple(by.split(" ", 1))).words
        command = Command((*words, *answers.values()), author)
        try:
            order = self._order(command)
            if (
                order
                and not item.reading.why
                and any(_is_twin(order, each) for each in self._trial.state.orders)
            ):
                row.doubt = f"{author} has given the same order already"
                row.send = self._whether(item, row.doubt)
                if row.send.answer != "yes":
                    return row
            state = self._trial.state
            said = (
                (performer(state, order), phrase(state, order)) if order else (author, _PLAIN[command.verb])
            )
            self._trial.do(author, *command.words)
        except Refusal as error:
            row.outcome = str(error)
        else:
            row.command, row.outcome = command, ": ".join(said)
        return row

    def _order(self, command: Command) -> Order | None:
        tables, state = self._trial.tables, self._trial.state
        GAME.check(tables, state, command)
        seat = state.seat_of(command.seat)
        if seat is None or command.verb in _PLAIN:
            return None
        return orders.draft(tables, state, seat, grammar.parse(state, command.words))

    def leave_out_unanswered(self) -> None:
        self.paste.answers |= {row.send.key: "no" for row in self.rows if row.is_open}

    def records(self, found: FoundPost, rows: Sequence[Row], *, sending: bool = True) -> list[TakenPost]:
        """What is sent, refused or left out by choice is kept. What the reader skipped is judged afresh."""
        post = found.post
        decided = [
            (row.command.seat if row.command and not post.signed else "", row)
            for row in rows
            if (row.command and sending) or (post.signed and (row.send.answer != "no" or row.is_left_out))
        ]
        return [
            record(
                post,
                self.view["week"],
                [(row.item.key, sending and bool(row.command)) for _, row in group],
                sender,
            )
            for sender, group in groupby(decided, lambda pair: pair[0])
        ]

    def taking(self, *, sending: bool = True) -> list[Command]:
        """What sends the orders and remembers their posts. Without `sending`, all of them are left out."""
        posts = [each for found, rows in self.posts for each in self.records(found, rows, sending=sending)]
        sent = [(command.seat, command.words) for command in self.ready if sending]
        return [Command(("take-posts", Taking(posts=posts, orders=sent).model_dump_json()))] if posts else []


def _key(item: Item, question: int | str) -> str:
    return f"{item.line.number}|{item.reading.key}|{question}"


def _is_twin(order: Order, other: Order) -> bool:
    """The engine would give a repeated order to the next free follower. The operative is named on purpose."""
    parts = ("sender", "action", "targets", "places", "sent")
    is_operative = [each.actor == "operative" for each in (order, other)]
    return all(getattr(order, part) == getattr(other, part) for part in parts) and len(set(is_operative)) == 1
