"""The moderator's screen."""

from functools import partial

import htpy as h

from companion.core.game import View
from companion.games.brokers.screens import parts as game_parts
from companion.games.brokers.screens.board import order_form
from companion.games.brokers.screens.history import History
from companion.games.brokers.screens.intrigue_graph import intrigue_figure
from companion.games.brokers.screens.lockdown import Lockdown
from companion.games.brokers.screens.outbox import Outbox
from companion.games.brokers.screens.reader import Reader
from companion.widgets.kit import controls, parts
from companion.widgets.kit.page import current
from companion.widgets.seat import forms
from companion.widgets.seat.desk import Desk
from companion.widgets.seat.panel import SeatPanel

_TABS = {
    "realm": "Realm",
    "orders": "Orders",
    "forum": "Forum",
    "lockdown": "Lockdown",
    "posts": "Posts",
    "intrigue": "Intrigue",
    "players": "Players",
}


def _open(tab: str, **remembered: str) -> None:
    current().memory.update(remembered, brokers=tab)


class Console(SeatPanel):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.reader, self.outbox = Reader(desk), Outbox(desk)
        self.history = History(desk)
        self.lockdown = Lockdown(desk, self.reader, self._show_posts)

    def _show_posts(self) -> None:
        self.outbox.chosen = None
        _open("posts")

    def render(self) -> h.Node:
        view = self.desk.view
        live = {
            tab: label for tab, label in _TABS.items() if not (view["winner"] and tab in ("orders", "forum"))
        }
        tab, bar = controls.tabs("brokers", live, label="Moderator’s desk")
        draw = {
            "realm": self._realm,
            "orders": self._orders,
            "forum": self.reader.render,
            "lockdown": self.lockdown.render,
            "posts": self.outbox.render,
            "intrigue": self._intrigue,
            "players": self._players,
        }
        return parts.stack(game_parts.ending(view), bar, draw[tab]())

    def _waiting(self, view: View) -> h.Node:
        if view["winner"]:
            return parts.row(controls.button("Get the full reveal", self._show_posts, tone="primary"))
        living = [player for player in view["players"].values() if player["alive"]]
        scum, waiting = sum(player["alignment"] == "scum" for player in living), view["waiting"]
        names = [
            controls.button(name, partial(_open, "orders", sender=name), hint=f"Enter orders for {name}")
            for name in waiting
        ]
        return parts.card(
            f"Week {view['week']}",
            parts.muted(
                f"{len(living) - scum} town and {scum} scum are alive. "
                + (f"No orders yet from {len(waiting)} of them:" if waiting else "Everyone has sent orders.")
            ),
            names and parts.row(names),
            aside=[
                view["week"] == 1 and controls.button("Get the role messages", self._show_posts),
                controls.button("Preview the lockdown", partial(_open, "lockdown"), tone="primary"),
            ],
        )

    def _calendar(self, view: View) -> h.Node:
        if view["winner"]:
            return None
        last = max([view["week"] + 2, *(order["due"] for order in view["orders"])])

        def column(week: int) -> h.Node:
            orders = [
                h.li[
                    h.span[h.b[order["by"]], f": {order['text']}"],
                    parts.badge(order["stage"].lower()),
                    order["known"] and parts.badge("public", "good"),
                    order["cancelled"] and parts.badge("cancelled", "bad"),
                ]
                for order in view["orders"]
                if order["due"] == week
            ]
            heading = h.h3[f"Entering week {week}"]
            return h.div(".well.stack.pb-due")[
                heading, h.ol(".feed")[orders] if orders else parts.muted("Nothing is due.")
            ]

        weeks = [column(week) for week in range(view["week"] + 1, last + 1)]
        return parts.card(
            "Calendar", parts.grid(weeks, width=280), aside=h.small["In the order of resolution"]
        )

    def _realm(self) -> h.Node:
        view = self.desk.view
        return [
            self._waiting(view),
            parts.card("Who is where", game_parts.realm(view)),
            self._calendar(view),
            parts.grid(game_parts.tallies(view)),
        ]

    def _orders(self) -> h.Node:
        view, memory = self.desk.view, current().memory
        senders = {
            name: f"{name}, {player['title']}" + (" (no orders yet)" if name in view["waiting"] else "")
            for name, player in view["players"].items()
            if player["alive"]
        }
        sender = memory.chosen("sender", senders)
        picker = controls.select("sender", "Player", senders, sender, on_change=memory.setter("sender"))
        return [
            parts.card(
                "Enter a player’s orders",
                parts.muted(
                    "For orders that you are told. Paste a written one under Forum. "
                    "Players with a link can send their own."
                ),
                h.div(".fields.pb-roomy")[picker],
                order_form(self.desk, sender),
            ),
            [
                parts.card(
                    option.label,
                    forms.option_form(
                        self.desk, option, confirm="Its owner will be told at once.", submit="Strike it"
                    ),
                    parts.muted("A burst that has resolved, such as an arrest, can only be undone."),
                )
                for option in self.desk.options()
                if option.group == "Orders"
            ],
            self._calendar(view),
        ]

    def _intrigue(self) -> h.Node:
        view = self.desk.view
        self.history.catch_up()
        threads = [
            self.history.card(
                thread,
                aside=[parts.badge(f"{name} reads it unseen", "warn") for name in thread["observers"]],
            )
            for thread in view["threads"]
        ]
        return [intrigue_figure(view), parts.grid(threads)]

    def _players(self) -> h.Node:
        actions = self.desk.tables.actions

        def secrets(player: game_parts.Known) -> str:
            held = [
                actions[special].name for special, count in player["specials"].items() for _ in range(count)
            ]
            if player["escape"]:
                held.append(f"Escape route: {game_parts.place_text(player['escape'])}")
            if player["can_infiltrate"]:
                held.append("Can infiltrate")
            return ", ".join(held)

        rows: list[list[h.Node]] = [
            [
                [
                    h.b[name],
                    player["former_names"] and h.small[f" (was {', '.join(player['former_names'])})"],
                ],
                [game_parts.emblem(player["role"]), " ", player["title"]],
                game_parts.side(player),
                game_parts.place_text(player["location"])
                if player["alive"]
                else "Left"
                if player["removed"]
                else "Dead",
                secrets(player),
            ]
            for name, player in self.desk.view["players"].items()
        ]
        changes = [option for option in self.desk.options() if option.group == "Players"]
        warning = "Every player will see this at once."
        return [
            bool(changes)
            and parts.card(
                "Change the cast", forms.option_picker(self.desk, "cast", changes, confirm=warning)
            ),
            parts.card("The cast", parts.table(["Player", "Role", "Side", "Where", "Special actions"], rows)),
        ]
