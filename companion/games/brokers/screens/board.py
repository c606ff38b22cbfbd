"""A player's screen, and the public one for a shared TV."""

from functools import partial

import htpy as h

from companion.core.commands import Option
from companion.core.game import View
from companion.games.brokers.forum import posts
from companion.games.brokers.screens import parts as game_parts
from companion.games.brokers.screens.history import History
from companion.widgets.kit import controls, parts
from companion.widgets.kit.page import current, notify
from companion.widgets.seat import forms
from companion.widgets.seat.desk import Desk
from companion.widgets.seat.panel import SeatPanel

_FINAL = "Orders are final: this one cannot be changed or withdrawn."
_RESULTS = ("result", "alert", "special", "unlock", "struck")
_NEWS = ("news", "death", "order", "week", "victory", "reveal")
#: Orders that a later one can replace, so there is nothing final to warn of.
_CHANGEABLE = {
    "vote": "You may change your vote until the lockdown.",
    "support-coup": "You may back another court until a coup succeeds. "
    "If this one has its majority, it takes office at once.",
    "unvote": "",
    "pass": "",
}


def _warning(option: Option, seat: str | None) -> str:
    """What a confirmation says: who will act, since a second and the operative have the same orders."""
    if option.words[0] in _CHANGEABLE:
        return _CHANGEABLE[option.words[0]]
    whose = f"{seat}’s" if seat else "your"
    who = option.group.replace("Your ", f"{whose} ", 1) if option.group.startswith("Your ") else option.group
    if option.group in ("Your action", "Your journey", "Your service"):
        return f"This uses {who}. {_FINAL}"
    if option.words[0] == "operative":
        who = "the operative"
    return _FINAL if option.group == "Declarations" else f"This goes to {who}. {_FINAL}"


def _openings(view: View) -> set[str]:
    """The votes that are open, as they are announced to a page that is scrolled elsewhere."""
    votes = {
        "The weekly vote is open.": view["voting"],
        "A coup can now be backed by the army leaders at the capital.": view["coup_open"],
    }
    return {text for text, is_open in votes.items() if is_open and not view["winner"]}


def order_form(desk: Desk, seat: str | None = None) -> h.Node:
    """Only the orders open to a seat, grouped by who would carry them out."""
    options = [option for option in desk.options(seat) if option.group != "Threads"]
    key, warning = f"order:{seat or ''}", partial(_warning, seat=seat)

    def section(group: str) -> h.Node:
        own = [option for option in options if option.group == group]
        picker = forms.option_picker(desk, key, own, seat=seat, confirm=warning, submit="Send order")
        return h.div(".stack", role="group", aria_label=group, data_key=group)[h.h3[group], picker]

    sections = [section(group) for group in dict.fromkeys(option.group for option in options)]
    return sections or parts.empty("No more orders can be given this week.")


class Board(SeatPanel):
    wants_log = False

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.week = desk.view["week"]
        self.history = History(desk)
        self.openings = _openings(desk.view)
        self.struck = desk.log("struck", last=1)
        self.heeded = desk.view

    def _cue(self, new_week: bool) -> None:
        view = self.heeded = self.desk.view
        openings, struck = _openings(view), self.desk.log("struck", last=1)
        cues = sorted(openings if new_week else openings - self.openings)
        if new_week and not view["winner"]:
            cues.insert(0, f"It is week {view['week']}.")
        cues += [entry.text for entry in struck if all(entry.number > old.number for old in self.struck)]
        self.openings, self.struck = openings, struck
        if cues:
            notify(" ".join(cues))

    def tick(self) -> bool:
        before, self.week = self.week, self.desk.view["week"]
        if self.desk.view is not self.heeded:
            self._cue(before != self.week)
        # An order thought out for last week must not become final in this one.
        if before != self.week and current().dialog:
            controls.close_dialog()
            current().message = ("bad", f"Week {before} ended before you confirmed, so nothing was sent.")
        return bool(before != self.week)

    def render(self) -> h.Node:
        view = self.desk.view
        if "you" not in view:
            return parts.stack(game_parts.ending(view), self._reveal(), self._realm(view, news=8))
        fresh = sum(entry.data["week"] == view["week"] for entry in self.desk.log("message", last=99))
        threads = f"Threads ({fresh})" if fresh else "Threads"
        sections = {"orders": "Orders", "threads": threads, "realm": "Realm", "role": "Role"}
        tab, bar = controls.tabs("board", sections)
        body = {"orders": self._orders, "threads": self._threads, "realm": self._realm, "role": self._role}
        return parts.stack(
            game_parts.ending(view), self._reveal(), self._standing(view), bar, body[tab](view)
        )

    def _reveal(self) -> h.Node:
        if not self.desk.view["winner"]:
            return None
        secrets = [entry.text for entry in self.desk.log("reveal", last=None)]
        return parts.card(
            "The full reveal",
            h.ul(".feed")[[h.li[secret] for secret in secrets]],
            [
                parts.fold(week, h.ul(".feed")[[h.li[step] for step in steps]], key=f"reveal:{week}")
                for week, steps in posts.history(self.desk.disclosed())
            ],
        )

    def _standing(self, view: View) -> h.Node:
        me = view["you"]
        party = [
            f"{each['player'] or 'a follower'} under arrest"
            if each["arrested"]
            else f"{each['player'] or 'your'}{' as' if each['player'] else ''} {each['rank']}"
            + ("" if each["free"] else " (busy)")
            for each in me["party"]
        ]
        held = "Held hostage in" if me["hostage"] else "Under arrest in" if me["arrested"] else "Whereabouts"
        guests = [
            f"{each['player']}{' (hostage)' if each['hostage'] else ''} "
            f"in {game_parts.place_text(each['castle'])}"
            for each in me["guests"]
        ]
        facts = {
            held: game_parts.place_text(me["location"]),
            "Guard": "With you" if me["guard"] else ("None" if me["role"] == "noble" else ""),
            "Followers": _sentence(party) or ("" if me["role"] == "official" else "None"),
            "Sworn to": me["liege"],
            "Under your roof": ", ".join(guests),
            "Special actions": ", ".join(me["special_names"]),
            "Escape route to": me["escape"] and game_parts.place_text(me["escape"]),
        }
        return parts.card(
            [game_parts.emblem(me["role"]), " ", me["title"]],
            h.dl(".pb-facts")[[h.div[h.dt(".label")[key], h.dd[fact]] for key, fact in facts.items() if fact]]
            if me["alive"]
            else parts.notice("You are dead. You can follow the game, but give no more orders.", "warn"),
            aside=[
                game_parts.side(me),
                me["office"] and me["role"] != "official" and parts.badge("holds office", "accent"),
                me["alive"]
                and not me["office"]
                and me["role"] == "official"
                and parts.badge("deposed", "warn"),
            ],
        )

    def _orders(self, view: View) -> h.Node:
        pending = [
            h.li[
                h.span[f"{order['by']}: {order['text']}"],
                parts.badge("cancelled", "bad")
                if order["cancelled"]
                else parts.badge(f"entering week {order['due']}"),
            ]
            for order in view["orders"]
        ]
        results = [
            h.li[h.span[entry.text], parts.badge(f"week {entry.data['week']}")]
            for entry in reversed(self.desk.log(*_RESULTS, last=12))
        ]
        playing = view["you"]["alive"] and not view["winner"]
        return parts.grid(
            playing and parts.card(f"Orders for week {view['week']}", order_form(self.desk)),
            parts.stack(
                playing and pending and parts.card("Under way", h.ul(".feed")[pending]),
                parts.card(
                    "Your results", h.ul(".feed")[results] if results else parts.empty("No results yet.")
                ),
                parts.card("Latest news", parts.feed(self.desk.log(*_NEWS, last=6))),
            ),
            width=340,
        )

    def _threads(self, view: View) -> h.Node:
        if not view["threads"]:
            return parts.empty("You are in no private thread.")
        me = view["you"]
        self.history.catch_up()
        return parts.grid(
            [
                self.history.card(
                    thread,
                    me["name"],
                    thread["write"] and me["alive"] and not view["winner"] and self._composer(thread),
                    aside=not thread["write"] and parts.badge("you read this unseen", "warn"),
                )
                for thread in view["threads"]
            ],
            width=340,
        )

    def _composer(self, thread: game_parts.Known) -> h.Node:
        def send(values: controls.Values) -> None:
            self.desk.do([*thread["write"], str(values.get("message", ""))])
            notify("Sent.")

        return controls.form(
            f"write:{thread['key']}",
            controls.text("message", f"Write in: {thread['title']}", lines=2),
            parts.row(controls.submit("Send", send)),
        )

    def _realm(self, view: View, news: int = 20) -> h.Node:
        announced = [
            h.li[h.span[f"{order['sender']}: {order['text']}"], parts.badge(f"entering week {order['due']}")]
            for order in view["announced"]
        ]
        aside = parts.stack(
            game_parts.tallies(view),
            announced and not view["winner"] and parts.card("Announced orders", h.ul(".feed")[announced]),
            parts.card("Public news", parts.feed(self.desk.log(*_NEWS, last=news))),
        )
        return h.div(".pb-stage")[
            parts.card(f"The realm in week {view['week']}", game_parts.realm(view)), aside
        ]

    def _role(self, view: View) -> h.Node:
        powers = view["you"]["powers"]
        rulings = [h.li[h.b[f"{each.title}. "], each.text] for each in self.desk.tables.rulings.values()]
        return parts.card(
            "Your role",
            [h.p[line] for line in view["you"]["brief"]],
            powers
            and [h.h3["The orders that come with it"], h.ul(".feed")[[h.li[power] for power in powers]]],
            parts.fold("The rulings", h.ul(".feed")[rulings]),
        )


def _sentence(items: list[str]) -> str:
    text = ", ".join(items)
    return text[:1].upper() + text[1:] if text.startswith(("your ", "a follower")) else text
