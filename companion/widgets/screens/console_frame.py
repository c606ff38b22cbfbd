"""The GM console that every game plugs into."""

from collections.abc import Callable
from functools import partial

import htpy as h

from companion.core.errors import CompanionError, LostSave
from companion.core.events import GM
from companion.rules.version import Version
from companion.saves import Session, admitting
from companion.widgets.kit import controls, parts
from companion.widgets.kit.masthead import masthead
from companion.widgets.kit.page import Panel, current
from companion.widgets.screens.by_post import ByPostPanel
from companion.widgets.screens.onefile.editing import EditsPanel
from companion.widgets.screens.recovery import problem_of, trouble_card
from companion.widgets.screens.seats import SeatsPanel
from companion.widgets.screens.supplied import seat_panel
from companion.widgets.screens.tools import ToolsPanel
from companion.widgets.screens.undo import ask_redo, ask_undo
from companion.widgets.screens.weeks import countdown
from companion.widgets.seat.desk import Desk
from companion.widgets.seat.panel import SeatPanel
from companion.widgets.seat.records import LogPanel

_TABS = {
    "game": "Game",
    "table": "At the table",
    "dice": "Roll tables",
    "seats": "Seats",
    "post": "By post",
    "tools": "Tools",
}
_ROLLS_IN_SIGHT = 4


class ConsoleFrame(Panel):
    def __init__(self, session: Session, home: Callable[[], object] | None = None) -> None:
        self.session, self._home = session, home
        admitting.give_own_links(session)
        self._trouble: LostSave | None = None
        self._desk = Desk(session, GM)
        self._tab = "game"
        self._log = LogPanel(self._desk, 12)
        self._panels: dict[str, Panel] = {
            "seats": SeatsPanel(session),
            "post": ByPostPanel(session, self._desk),
            "tools": ToolsPanel(session, self._desk),
        }
        self._take_up_game()

    def _take_up_game(self) -> None:
        """Make all that depends on the rules, whose version may change while the page is open."""
        self._console: SeatPanel = seat_panel(self._desk, "Console")
        self._game, self._panels["game"] = self._desk.game, self._console
        self._tabs = dict(_TABS)
        if self._console.shows_evening:
            self._tabs["game"] = self._tabs.pop("table")
            del self._tabs["post"]  # Few play such an evening by post, so that is among the tools.
        self._edits: EditsPanel | None = None
        if version := self._game.capability(Version):
            self._edits = EditsPanel(self.session.path, self.session.versions, self._desk, version.sources)

    def tick(self) -> bool:
        before, self._trouble = self._trouble, self._desk.trouble()
        if str(before) != str(self._trouble):
            return True
        if self._trouble:
            return False
        changed = self._desk.is_ahead_of_page()
        if self._desk.game is not self._game:
            return True
        panels = [self._console, self._edits, self._panels[self._tab] if self._tab != "game" else None]
        return bool(sum(panel.tick() for panel in panels if panel)) | changed

    def explain(self, error: CompanionError) -> str:
        return problem_of(error) if isinstance(error, LostSave) else str(error)

    def _leave_if_another_game(self) -> None:
        if self._home and self._desk.trouble():
            self._home()

    def render(self) -> h.Node:
        self._trouble = self._desk.trouble()
        if self._trouble:
            current().dialog_waits = True
            bar = masthead(self.session.title, "Play is waiting for you", home=self._home)
            return [bar, h.main(".page.narrow")[trouble_card(self._trouble, self._leave_if_another_game)]]
        self._desk.begin_frame()
        if self._desk.game is not self._game:
            self._take_up_game()
        self._desk.looking_as = self._console.looking_as()
        tab, tabs = controls.tabs("tab", self._tabs)
        self._tab = tab
        if tab not in self._panels:
            from companion.widgets.dice.shelf import ShelfPanel
            from companion.widgets.evening.table import TablePanel

            self._panels[tab] = ShelfPanel(self._desk) if tab == "dice" else TablePanel(self._desk)
        subtitle = self._desk.status
        # A save that was given no name has the game's, which a reskin replaces.
        name = self.session.title.replace(self.session.game.title, self._desk.title)
        if name != self._desk.title:
            subtitle += f" · {name}"
        bar = masthead(self._desk.title, subtitle, *self._actions(), home=self._home)
        pinned = None if tab == "game" else current().guarded(self._console.elsewhere)
        # The evening's screen is as wide as the page, and has a log of its own.
        is_evening = tab == "table" or (tab == "game" and self._console.shows_evening)
        pinned_time = countdown(self.session) if is_evening else None
        edited = current().guarded(self._edits.render) if self._edits else None
        as_they_were = current().guarded(self._edits.way_back) if self._edits and tab == "game" else None
        panel = current().guarded(self._panels[tab].render)
        by_post = None
        if tab == "tools" and "post" not in self._tabs:
            by_post = parts.fold("Play by post", current().guarded(self._panels["post"].render))
        body = h.div(".stack", data_key=tab)[pinned, pinned_time, panel, by_post, as_they_were]
        # The screen is turned to the players when they scan their codes, and the log holds secrets.
        side = (
            None if tab == "seats" or is_evening else h.aside(".stack")[countdown(self.session), self._side()]
        )
        return h.div[
            bar,
            h.main(".page")[edited, self._desk.unfinished_roll(), tabs, h.div(".with-side")[body, side]],
        ]

    def _actions(self) -> list[h.Node]:
        memory, key = current().memory, f"roll-by-roll:{self.session.game.name}"
        asked = self._desk.roll_by_roll = memory.get(key, str(self._console.roll_by_roll)) == "True"
        back = partial(ask_undo, self.session) if self.session.can_undo() else None
        forth = partial(ask_redo, self.session) if self.session.can_redo() else None
        undo = controls.button("↶ Undo", back, hint="Ctrl+Z")
        redo = controls.button("↷ Redo", forth, hint="Ctrl+Shift+Z")
        hint = "Stop at each roll, show its odds, and take physical dice"
        return [
            h.span(data_shortcut="undo")[undo],
            h.span(data_shortcut="redo")[redo],
            controls.button(
                "Roll by roll", partial(memory.update, {key: str(not asked)}), pressed=asked, hint=hint
            ),
        ]

    def _side(self) -> h.Node:
        if (reader := self._desk.looking_as) != GM:
            return parts.card(f"{reader}’s log", parts.feed(self._desk.log(last=12, seat=reader)))
        rolls = self.session.rolls(latest_step=True) if self.session.can_undo() else []
        listed: h.Node = h.ul(".feed")[[h.li[roll] for roll in rolls]]
        if len(rolls) > _ROLLS_IN_SIGHT:
            listed = parts.fold(f"{len(rolls)} rolls", listed, key="rolls")
        return [parts.card("Last rolls", listed) if rolls else None, parts.card("Log", self._log.render())]
