"""A session as one seat knew it, to read or to print."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import zip_longest
from pathlib import Path

import htpy as h
from markupsafe import Markup

from companion.core.errors import Refusal
from companion.core.events import GM, PUBLIC, Entry
from companion.core.words import listed
from companion.evening import views
from companion.evening.commands import SESSION, session_heading
from companion.evening.handouts import HANDOUT
from companion.evening.model import Tracker
from companion.saves.records import Step
from companion.saves.timeline import Timeline

STYLE = Path(__file__).with_name("recap.css")
#: Handouts and trackers have sections of their own, and the rest is bookkeeping.
_NOT_TOLD = (
    HANDOUT,
    SESSION,
    "track",
    "turn",
    "mark",
    "encounter",
    "keep",
    "ask",
    "party",
    "shelf",
    "untold",
)


@dataclass(frozen=True)
class Recap:
    game: str
    heading: str
    seat: str
    is_over: bool
    entries: Sequence[Entry]
    #: Each tracker at the end, with its value at the start if the seat knew it then.
    trackers: Sequence[tuple[Tracker, int | None]]
    #: As data addresses, by key.
    pictures: Mapping[str, str]

    def html(self) -> str:
        """A page that needs no other file."""
        head = h.head[
            h.meta(charset="utf-8"),
            h.meta(name="viewport", content="width=device-width, initial-scale=1"),
            h.title[f"{self.game}: {self.heading}"],
            h.style[Markup(STYLE.read_text(encoding="utf-8"))],
        ]
        handouts = [self._handout(entry) for entry in self.entries if entry.kind == HANDOUT]
        story = self._story()
        body = h.body[
            h.header[h.p[self.game], h.h1[self.heading], h.p[" · ".join(self._particulars())]],
            bool(self.trackers) and [h.h2["Where things stand"], self._standing()],
            bool(handouts) and [h.h2["Handouts"], handouts],
            h.h2["What happened"],
            h.ol[story] if story else h.p["Nothing was rolled or drawn."],
        ]
        return f"{h.html(lang='en')[head, body]}\n"

    def _story(self) -> list[h.Node]:
        told = [entry for entry in self.entries if entry.kind not in _NOT_TOLD]
        lines: list[h.Node] = []
        for entry, following in zip_longest(told, told[1:]):
            # A roll whose total alone was shown has two entries in the log of a seat that knows more.
            working = following.data.get("total_shown") if following else None
            if not entry.data.get("total_shown"):
                lines.append(h.li[entry.text, working and h.small[working], self._who(entry)])
        return lines

    def _particulars(self) -> list[str]:
        reader = {GM: "For the GM alone: it holds every secret", PUBLIC: "For everyone"}
        moments = [datetime.fromisoformat(entry.time).astimezone() for entry in self.entries if entry.time]
        days = dict.fromkeys(f"{moment.day} {moment:%B %Y}" for moment in (*moments[:1], *moments[-1:]))
        facts = [
            reader.get(self.seat, f"For {self.seat}"),
            " to ".join(days),
            "" if self.is_over else "so far",
        ]
        return [fact for fact in facts if fact]

    def _standing(self) -> h.Node:
        owners = dict.fromkeys(tracker.owner for tracker, _ in self.trackers)

        def line(tracker: Tracker, before: int | None) -> h.Node:
            was = None if before in (None, tracker.value) else h.small[f"was {before}"]
            return h.tr[h.th[tracker.name], h.td[was, h.b[tracker.reading]]]

        def group(owner: str) -> h.Node:
            caption = h.caption[{GM: "GM only", PUBLIC: "The table"}.get(owner, owner)]
            return h.table[caption, [line(*pair) for pair in self.trackers if pair[0].owner == owner]]

        return h.div(".standing")[[group(owner) for owner in owners]]

    def _handout(self, entry: Entry) -> h.Node:
        picture = self.pictures.get(entry.data.get("picture", ""))
        return h.figure[
            picture and h.img(src=picture, alt="A picture from the GM"),
            h.figcaption[entry.data.get("text", entry.text), self._who(entry)],
        ]

    def _who(self, entry: Entry) -> h.Node:
        if entry.scope == "public":
            return None
        return h.small["GM only" if entry.scope == "gm" else f"to {listed(entry.audience, 'you')}"]


class Recaps:
    def __init__(self, timeline: Timeline) -> None:
        self._store, self._timeline = timeline.store, timeline

    def of(self, seat: str, number: int | None = None) -> Recap:
        """By default, the last session that ended. The one after it is the session so far."""
        store = self._store
        with store.database.transaction():
            head = store.head()
            now = self._timeline.load(head)
            titles, person = now.evening().sessions, store.seats(head)[now.seat(seat)].person
            number = max(len(titles), 1) if number is None else number
            if not 1 <= number <= len(titles) + 1:
                raise Refusal(f"There is no session {number}: this is session {len(titles) + 1}.")
            start, end = self._bounds(head, number)
            # Whoever had no seat yet has inherited the public's log of that time.
            reader = store.seat_of(person, end) or PUBLIC
            first_reader = store.seat_of(person, start) or PUBLIC
            skipped = store.seats(start)[first_reader].length if number > 1 else 0
            entries = store.log(end, reader, max(0, store.seats(end)[reader].length - skipped))
            keys = [entry.data.get("picture") for entry in entries if entry.kind == HANDOUT]
            names = {name: store.seat_of(held.person, end) for name, held in store.seats(start).items()}
            before = {(names[t.owner], t.name): t.value for t in self._trackers(start, first_reader)}
            return Recap(
                store.extra("title") or now.title,
                session_heading(titles, number),
                now.seat(seat),
                number <= len(titles),
                entries,
                [(each, before.get((each.owner, each.name))) for each in self._trackers(end, reader)],
                {key: store.picture(key) for key in keys if key},
            )

    def _trackers(self, step: Step, seat: str) -> list[Tracker]:
        evening = self._timeline.load(step).evening()
        seen, foes = views.view(evening, seat).trackers.values(), evening.foes
        return [each for each in seen if each.owner not in foes]

    def _bounds(self, head: Step, number: int) -> tuple[Step, Step]:
        """The step that ended the session before, or the game's first, and the session's last step."""
        end = head
        for step in self._store.back_from(head):
            if SESSION in step.command.casefold():
                told = self._store.told(step, GM)
                ended = [entry.data.get("number") for entry in told if entry.kind == SESSION]
                if number in ended:
                    end = step
                elif number - 1 in ended:
                    break
        return step, end
