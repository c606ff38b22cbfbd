"""The player board that every game plugs into."""

import time
from contextlib import suppress
from functools import partial
from typing import Self

import htpy as h

from companion.core.errors import CompanionError, LostSave, Refusal, SaveError
from companion.core.events import GM, PUBLIC
from companion.saves import Session, admitting, lobby
from companion.widgets.dice.tray import Tray
from companion.widgets.evening.handouts import HandoutsPanel
from companion.widgets.evening.panels import SeatEvening
from companion.widgets.kit import controls, parts
from companion.widgets.kit.masthead import masthead
from companion.widgets.kit.page import LOG, Panel, current
from companion.widgets.screens.supplied import seat_panel
from companion.widgets.screens.weeks import MissedPanel, countdown
from companion.widgets.seat.desk import NO_SEAT, Desk
from companion.widgets.seat.panel import SeatPanel
from companion.widgets.seat.records import TRAY_KINDS, LogPanel, export_buttons, with_whispers

_PUT_AWAY = "This game has been put away or moved. If the GM takes it up again, it will appear here."
_UNREADABLE = "The game cannot be read just now. Please tell the GM. It will appear here once it is back."


class BoardFrame(Panel):
    def __init__(self, session: Session, seat: str, token: str | None = None) -> None:
        self._session, self._token = session, token
        self._closed_because, self._next_heartbeat = "", 0.0
        self._desk = Desk(session, seat, admitted=self._admitted)
        if self._desk.seat == GM:
            raise Refusal("A board is for a player or the public. The GM has the console.")
        self._take_up_game()
        self._evening, self._handouts = SeatEvening(self._desk), HandoutsPanel(self._desk)
        self._log = LogPanel(self._desk)
        self._tray: Tray | None = None
        # Only a player's own link says that it is they who look.
        is_own = token and self._desk.seat != PUBLIC
        self._missed = (
            MissedPanel(session, self._desk, lambda count: self._board.shows_latest(count))
            if is_own
            else None
        )

    def _take_up_game(self) -> None:
        """Make all that depends on the rules, whose version may change while the page is open."""
        self._board: SeatPanel = seat_panel(self._desk, "Board")
        self._game = self._desk.game
        self._tabs = {"game": "Game", "log": "Log"} | ({} if self._board.shows_tray else {"dice": "Dice"})
        self._tabs["handouts"] = "Handouts"

    @classmethod
    def for_token(cls, token: str) -> Self:
        if not (found := admitting.open_seat(token)):
            raise Refusal(NO_SEAT)
        return cls(*found, token)

    def _admitted(self) -> bool:
        return self._token is None or self._token in self._session.tokens().values()

    def tick(self) -> bool:
        if self._token and time.monotonic() >= self._next_heartbeat:
            self._next_heartbeat = time.monotonic() + lobby.HEARTBEAT_SECONDS
            lobby.note_present(self._token)
        if self._closed_because:
            return self._why_closed() != self._closed_because
        try:
            changed = self._desk.is_ahead_of_page()
            # The panels cannot go on if a step has taken away their seat, or their rules.
            if self._desk.game is not self._game or (changed and not self._desk.admitted()):
                return True
            return self._board.tick() | changed
        except LostSave:
            return True

    def _why_closed(self) -> str:
        """Why the game cannot be shown here, if it cannot. It may come back, so the page goes on asking."""
        with suppress(LostSave):
            if not self._desk.trouble():
                return "" if self._desk.admitted() else NO_SEAT
        return _UNREADABLE if self._session.path.exists() else _PUT_AWAY

    def explain(self, error: CompanionError) -> str:
        if isinstance(error, SaveError):
            # The cause names a path on the GM's computer, which is the GM's business.
            if current().message is None:
                LOG.error("%s", error)
            return "The game could not be read or saved just now, so nothing changed. Please tell the GM."
        return str(error)

    def render(self) -> h.Node:
        desk, title = self._desk, self._desk.title
        self._closed_because = reason = self._why_closed()
        if reason:
            current().dialog_waits = True
            subtitle = "No seat" if reason == NO_SEAT else "Closed"
            return [masthead(title, subtitle), h.main(".page")[parts.notice(reason, "warn")]]
        desk.begin_frame()
        if desk.game is not self._game:
            self._take_up_game()
        shared = desk.seat == PUBLIC
        tab, tabs = ("game", None) if shared else controls.tabs("tab", self._tabs)
        return [
            masthead(title if shared else desk.seat, desk.status if shared else f"{title} · {desk.status}"),
            h.main(".page.shared" if shared else ".page.narrow")[
                self._notices(),
                None if shared else desk.unfinished_roll(),
                countdown(self._session),
                self._missed.render() if self._missed else None,
                tabs,
                h.div(".stack", data_key=tab)[current().guarded(partial(self._tab, tab))],
                None if shared else current().guarded(partial(self._evening.alerts, self._session.news)),
            ],
        ]

    def _notices(self) -> h.Node:
        if not (notices := self._session.notices(self._desk.seat)):
            return None
        read = controls.button("Got it", lambda: self._session.dismiss_notices(self._desk.present_seat()))
        told = h.div(".stack", role="alert")[
            [parts.notice(text, "warn") for text in notices], parts.row(read)
        ]
        return parts.cue(f"notices:{len(notices)}", "The GM has undone something", told)

    def _tab(self, tab: str) -> h.Node:
        if tab == "log":
            exports = export_buttons(self._session, self._desk.seat, self._desk)
            return [parts.card("Everything you know", self._log.render()), parts.card("Keep a copy", exports)]
        if tab == "handouts":
            return self._handouts.render()
        if tab == "dice":
            self._tray = self._tray or Tray(self._desk)
            tray = self._tray.render(saved=self._evening.rolls.buttons())
            return [tray, self._evening.render()]
        evening = (
            self._evening.render() if self._evening.is_in_use and not self._board.shows_evening else None
        )
        # While a fight is on, its order must not lie below a whole board.
        both = (
            [evening, self._board.render()] if self._desk.evening.order else [self._board.render(), evening]
        )
        if self._board.shows_tray:
            return both
        # A board that shows its own news would still leave out the tray's rolls.
        latest = self._desk.log(last=6) if self._board.wants_log else self._desk.log(*TRAY_KINDS, last=3)
        news = parts.card("Latest", with_whispers(self._desk, latest, parts.feed)) if latest else None
        return [both, news]
