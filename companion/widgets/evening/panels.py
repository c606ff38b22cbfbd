"""The evening's parts put together, for the GM and for the other seats."""

import htpy as h

from companion.core.events import PUBLIC, Entry
from companion.core.words import counted
from companion.evening.commands import SESSION
from companion.saves.news import News
from companion.widgets.dice import parts as dice_parts
from companion.widgets.dice.tray import Tray
from companion.widgets.evening.asking import answers, asking_dialog
from companion.widgets.evening.handouts import handout, telling_dialog, this_sessions
from companion.widgets.evening.order import has_turn, order_card
from companion.widgets.evening.recaps import sessions_dialog
from companion.widgets.evening.rolls import SavedRolls
from companion.widgets.evening.trackers import trackers_card
from companion.widgets.kit import controls, parts
from companion.widgets.kit.page import Panel, current
from companion.widgets.seat.desk import Desk

_LOG_LINES = 12


class _EveningPanel(Panel):
    def __init__(self, desk: Desk) -> None:
        self.desk, self.rolls = desk, SavedRolls(desk)
        self.use_stylesheet(beside=Tray)
        self.use_stylesheet()


class TablePanel(_EveningPanel):
    """The GM's whole evening, on one screen of a laptop."""

    def render(self) -> h.Node:
        from companion.widgets.evening.party import party_dialog
        from companion.widgets.evening.shelf import shelf_card

        desk, rolls = self.desk, self.rolls
        ask = controls.opener("Ask for a roll", asking_dialog, desk)
        tools = h.div(".eve-buttons")[
            controls.button("Tell", controls.opener("Tell", telling_dialog, desk), tone="primary"),
            controls.button("Players", controls.opener("Players", party_dialog, desk)),
            controls.button("Session", controls.opener("Sessions", sessions_dialog, desk)),
        ]
        rolling = parts.card(
            "Rolls",
            dice_parts.latest_results(desk, "roll"),
            rolls.entry(),
            answers(desk),
            rolls.buttons(),
            aside=controls.button("Ask for a roll", ask, tone="quiet"),
        )
        log = h.section(".card.eve-log", tabindex="0", aria_label="Log")[
            parts.feed(desk.log(last=_LOG_LINES, seat=desk.looking_as), audiences=True)
        ]
        return h.div(".eve-table")[
            h.div(".column")[tools, order_card(desk)],
            h.div(".column")[trackers_card(desk), shelf_card(desk)],
            h.div(".column")[rolling, log],
        ]


class SeatEvening(_EveningPanel):
    """What a player or the public has of the evening, around any game's board."""

    def render(self) -> h.Node:
        return h.div(".eve-seat")[order_card(self.desk), trackers_card(self.desk), self.shown()]

    @property
    def is_in_use(self) -> bool:
        return bool(self.desk.evening.order or self.desk.evening.trackers or self.shown())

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
