"""The evening's parts put together, for a player or the shared screen."""

import htpy as h

from companion.core.events import PUBLIC, Entry
from companion.core.words import counted
from companion.evening.commands import SESSION
from companion.saves.news import News
from companion.widgets.dice.tray import Tray
from companion.widgets.evening.decks import hand_card, played_card
from companion.widgets.evening.handouts import handout, this_sessions
from companion.widgets.evening.marks import badges
from companion.widgets.evening.order import has_turn, order_card
from companion.widgets.evening.rolls import SavedRolls
from companion.widgets.evening.trackers import trackers_card
from companion.widgets.kit import controls, parts
from companion.widgets.kit.page import Panel, current
from companion.widgets.seat.desk import Desk


class EveningPanel(Panel):
    def __init__(self, desk: Desk) -> None:
        self.desk, self.rolls = desk, SavedRolls(desk)
        self.use_stylesheet(beside=Tray)
        self.use_stylesheet()


class SeatEvening(EveningPanel):
    """What a player or the public has of the evening, around any game's board."""

    def render(self) -> h.Node:
        desk = self.desk
        cards = [
            order_card(desk),
            self._conditions(),
            hand_card(desk),
            played_card(desk),
            trackers_card(desk),
        ]
        return h.div(".eve-seat")[cards, self.shown()]

    def _conditions(self) -> h.Node:
        """Of a player who is not in the turn order, where they would show."""
        desk = self.desk
        is_listed = any(turn.name == desk.seat for turn in desk.evening.order)
        return not is_listed and bool(desk.evening.marks_of(desk.seat)) and parts.row(badges(desk, desk.seat))

    @property
    def is_in_use(self) -> bool:
        evening = self.desk.evening
        return bool(evening.order or evening.trackers or evening.marks or evening.decks or self.shown())

    def shown(self) -> h.Node:
        """On the shared screen: what the GM last showed to everyone."""
        if self.desk.seat != PUBLIC or not (entries := this_sessions(self.desk)):
            return None
        return parts.card("From the GM", handout(self.desk, entries[-1]), mood="accent")

    def alerts(self, news: News) -> h.Node:
        """What needs a player now. It keeps to the foot of the screen, under the thumb, on every tab."""
        turn = has_turn(self.desk) and h.div(".eve-alert.turn", data_key="turn")["It is your turn"]
        alerts = [self._unread(news), self.rolls.asked(), turn]
        return h.div(".eve-alerts", data_key="alerts", aria_live="assertive")[alerts]

    def _unread(self, news: News) -> h.Node:
        desk = self.desk
        if not (entries := this_sessions(desk) or desk.log(SESSION, last=1)):
            return None
        bookmark = news.bookmark(desk.seat)
        if not (unread := [entry for entry in entries if _mark(entry) > bookmark]):
            return None
        latest = unread[-1]

        def dismiss() -> None:
            news.set_bookmark(desk.present_seat(), _mark(latest))

        def read() -> None:
            dismiss()
            current().memory["tab"] = "handouts"

        text = f"{latest.text} Your recap is ready." if latest.kind == SESSION else latest.text
        more = len(unread) > 1 and h.small[f" and {counted(len(unread) - 1, 'more handout')}"]
        return h.div(".eve-alert", data_key="news")[
            h.p[h.span[text], more],
            controls.button("Open", read, name="Open handouts"),
            controls.button("✕", dismiss, tone="quiet", name="Mark as read"),
        ]


def _mark(entry: Entry) -> str:
    """Sorts as entries were written. After an undo, a number alone would come round again."""
    return f"{entry.time} {entry.number:09}"
