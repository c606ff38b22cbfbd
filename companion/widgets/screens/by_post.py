"""The GM's chores in a game over weeks: the deadline, and the news to post."""

from functools import partial
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import htpy as h

from companion.core.errors import Refusal
from companion.core.events import PUBLIC
from companion.saves import Session
from companion.saves.deadlines import MAX_PURPOSE, read_time
from companion.saves.news import Unposted
from companion.saves.posting import FORMATS, posts, title_for
from companion.widgets.kit import controls, parts
from companion.widgets.kit.page import Panel, current, notify
from companion.widgets.seat.desk import Desk

_MOST_PARTS = 20


class ByPostPanel(Panel):
    def __init__(self, session: Session, desk: Desk) -> None:
        self._session, self._desk = session, desk
        self._format, self._private = "bbcode", False
        # The seat is not kept: after a reload the safe one, everyone, is on show.
        self._seat, self._again = PUBLIC, False
        #: The news as it was copied. What comes in while the GM pastes it must not be marked as posted.
        self._copied: Unposted | None = None
        self.keep("by-post", "_format", "_private")

    def render(self) -> h.Node:
        return [self._deadline(), self._news()]

    def _set(self, values: controls.Values) -> None:
        if not values.get("due"):
            raise Refusal("Choose both a day and a time for the deadline.")
        try:
            zone = ZoneInfo(str(values.get("zone")))
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise Refusal("This browser has not said which time zone it is in.") from None
        due, purpose = read_time(str(values["due"]), zone), str(values.get("purpose", ""))
        notify(self._session.deadlines.set(due, purpose, seen=current().seen))

    def _deadline(self) -> h.Node:
        deadlines = self._session.deadlines
        standing, awaited = deadlines.current(), deadlines.awaited()
        form = controls.form(
            "deadline",
            h.div(".fields")[
                controls.moment("due", "When, by your own clock"),
                controls.text(
                    "purpose",
                    "What for (optional)",
                    standing.purpose if standing else "",
                    help=f"Up to {MAX_PURPOSE} characters.",
                ),
            ],
            parts.row(
                controls.submit("Move the deadline" if standing else "Set the deadline", self._set),
                bool(standing) and controls.button("Lift it", lambda: deadlines.lift(seen=current().seen)),
            ),
        )
        names = [parts.badge(name, "warn") for name in awaited] or parts.badge("nobody", "good")
        return parts.card(
            "Deadline",
            parts.muted("Players see it count down in their own time zone. It stops nobody by itself."),
            form,
            parts.row(h.span(".label")["Not yet acted (only you see this)"], names),
        )

    def _choose(self, seat: str, again: bool = False) -> None:
        self._seat, self._again, self._copied = seat, again, None

    def _mark(self, unposted: Unposted) -> None:
        self._session.news.mark_posted(unposted, again=self._again)
        self._choose(unposted.seat)
        notify("Marked as posted. Next time you get only what comes after it.")

    def _news(self) -> h.Node:
        seats = self._desk.audiences
        seat = self._seat if self._seat in seats else PUBLIC
        format = self._format if self._format in FORMATS else "bbcode"
        latest = self._session.news.unposted(seat, again=self._again)
        unposted = self._copied if self._copied and self._copied.seat == seat else latest
        hold = partial(setattr, self, "_copied", unposted)
        private = self._private and seat != PUBLIC
        texts = posts(title_for(self._session.position(), seat), unposted, format, private_only=private)

        def shown(number: int, text: str) -> h.Node:
            label = "Copy" if len(texts) == 1 else f"Copy part {number} of {len(texts)}"
            return [h.pre(tabindex=0)[text], parts.row(controls.copy(label, text, then=hold))]

        def all_parts() -> str:
            hold()
            return "\n\n".join(texts)

        moved_on = [
            parts.notice(
                "The game has moved on since you copied this. That waits for the next post.", "accent"
            ),
            parts.row(controls.button("Put it in this post", partial(self._choose, seat, self._again))),
        ]
        only_private = partial(setattr, self, "_private")
        return parts.card(
            "What is new, to post",
            h.div(".fields")[
                controls.select("news-for", "For", seats, seat, on_change=self._choose),
                controls.select("format", "As", FORMATS, format, on_change=partial(setattr, self, "_format")),
                seat != PUBLIC
                and controls.checkbox(
                    "private", "Leave out what everyone knows", private, on_change=only_private
                ),
            ],
            seat != PUBLIC and bool(texts) and parts.notice(f"This is for {seat} alone.", "warn"),
            [shown(number, text) for number, text in enumerate(texts[:_MOST_PARTS], 1)]
            or parts.empty("Nothing is new since the last post."),
            len(texts) > _MOST_PARTS
            and parts.row(controls.download(f"Download all {len(texts)} parts", "news.txt", all_parts)),
            unposted.mark != latest.mark and moved_on,
            parts.row(
                controls.button(
                    "Mark as posted", partial(self._mark, unposted) if texts else None, tone="primary"
                ),
                controls.button(
                    "Include the last post",
                    partial(self._choose, seat, not self._again),
                    pressed=self._again,
                ),
            ),
        )
