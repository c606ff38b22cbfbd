"""The GM's screen: the clock, the open card, the suppliers, the palace and the adviser."""

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

import htpy as h

from companion.analysis.estimates import with_interval
from companion.games.reign.model.meters import TREASURY
from companion.games.reign.model.schema import Supplier
from companion.games.reign.rules.commands import occupant_names
from companion.games.reign.screens import dialogs
from companion.games.reign.screens import parts as game_parts
from companion.games.reign.screens.real_time import RealTime
from companion.games.reign.screens.tour import Tour, in_tutorial
from companion.widgets.kit import charts, controls, parts
from companion.widgets.kit.page import bring_into_view, current
from companion.widgets.seat.desk import Desk
from companion.widgets.seat.panel import SeatPanel

if TYPE_CHECKING:
    from companion.games.reign.simulate.adviser import Advice


class Console(SeatPanel):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._tour = Tour(running=in_tutorial(desk.view))
        self._real_time = RealTime(desk)
        self._advised: tuple[object, list[Advice]] = (None, [])

    def tick(self) -> bool:
        return self._real_time.tick(busy=self._tour.stop is not None or bool(current().dialog))

    def elsewhere(self) -> h.Node:
        return self._real_time.strip()

    def render(self) -> h.Node:
        desk, tables, view = self.desk, self.desk.tables, self.desk.view
        playing = view["status"] == "playing"
        orders = controls.opener("Standing orders", dialogs.standing_orders, desk)
        history = desk.log(*game_parts.CHARTED_KINDS, last=game_parts.CHARTED_ENTRIES)
        advice = self._advice()
        return [
            game_parts.ending(tables, view),
            parts.card(
                None,
                game_parts.vitals(tables, view),
                self._clock() if playing else parts.row(self._tour.button()),
            ),
            self._tour.render(tables, view),
            self._news(),
            view["card"] and game_parts.cued(view, "A card is open", self._card(advice)),
            not view["card"] and self._counsel(advice),
            parts.card(
                "Needs",
                game_parts.needs(tables, view, self._suppliers if playing and not view["card"] else None),
                aside=playing and controls.button("Standing orders", orders),
            ),
            parts.card("Standing", game_parts.standing(tables, view)),
            game_parts.estate(tables, view, history, self._room_controls if playing else None),
        ]

    def _news(self) -> h.Node:
        view = self.desk.view
        running = self._real_time.running and not view["card"]
        outcome = game_parts.aftermath(self.desk.log(last=30), lasting=running)
        news = [game_parts.warnings(view), outcome]
        if not running:
            return h.div(".reign-news", data_key="news")[news] if any(news) else None
        # Its height is fixed while beats pass, so that no supplier moves under the pointer.
        return h.div(".reign-news.steady", data_key="news", tabindex="0")[news]

    def _clock(self) -> h.Node:
        desk, running, touring = self.desk, self._real_time.running, self._tour.stop is not None
        held = "The clock is paused during the tour." if touring else desk.refusal(["advance"]) or ""
        improvise = controls.opener("Improvise a card", dialogs.improvise, desk)

        def mover(label: str, word: str, tone: controls.Tone) -> h.Node:
            act = None if held else partial(desk.do, [word])
            return controls.button(label, act, tone=tone, hint=held, repeat=word == "advance")

        return h.div(".reign-clock")[
            self._real_time.status()
            if running
            else parts.row(
                mover("Run until something happens", "run", "primary"),
                mover("Step one beat", "advance", "plain"),
                self._real_time.start_button(),
            ),
            parts.row(
                controls.button("Ask the adviser", self._ask),
                controls.button("Improvise a card", improvise),
                self._tour.button(),
            ),
        ]

    def _position(self) -> object:
        return self.desk.tables, self.desk.state.model_dump(exclude={"votes"})

    def _ask(self) -> None:
        from companion.games.reign.simulate.adviser import advise

        if not self.desk.view["card"]:
            self._real_time.pause()
        self._advised = self._position(), advise(self.desk.tables, self.desk.state)

    def _advice(self) -> "list[Advice]":
        position, advice = self._advised
        return advice if advice and position == self._position() else []

    def _method(self, advice: "list[Advice]") -> h.Node:
        text = (
            f"Estimates with 95% intervals, from {advice[0].chance.n:,} games for each option, played on by "
            "the expert, a tuned policy that shops carefully and uses a room when that pays. "
            "The adviser does not know the cards to come. "
        )
        return h.p[h.small[text], parts.house()]

    def _counsel(self, advice: "list[Advice]") -> h.Node:
        if not advice:
            return None
        ranked = sorted(advice, key=lambda item: -item.chance.rate)
        bars = charts.bars([(item.label, item.chance.rate, with_interval(item.chance)) for item in ranked], 1)
        return parts.card("The adviser: chance of winning", bars, self._method(advice), mood="accent")

    def _card(self, advice: "list[Advice]") -> h.Node:
        view = self.desk.view
        chances = {item.words: item.chance for item in advice}

        def action(choice: Mapping[str, Any]) -> h.Node:
            words = ("choose", str(choice["number"]))
            chance = chances.get(words)
            label = ["Choose", h.span(".reign-unseen")[f" {choice['label']}"]]
            fatal = (
                ""
                if choice["trust"]["after"]
                else f"This choice ends the {self.desk.tables.labels.words.reign}."
            )
            return [
                h.p(".reign-advice")[h.b["Wins "], with_interval(chance)] if chance else None,
                self.desk.button(label, words, tone="primary", confirm=fatal, then=lambda _: self._decided()),
            ]

        voted = {player for choice in view["card"]["choices"] for player in choice["votes"]}
        silent = [player for player in view["players"] if player not in voted]
        footer = [
            self._method(advice) if advice else None,
            bool(voted and silent) and parts.muted(f"Yet to vote: {', '.join(silent)}."),
            game_parts.waiting(view),
        ]
        return game_parts.card(self.desk.tables, view["card"], action, footer)

    def _decided(self) -> None:
        self._tour.go(None)
        bring_into_view("news")

    def _suppliers(self, need: str) -> h.Node:
        tables, order = self.desk.tables, self.desk.view["orders"].get(need)
        standing = (
            order
            and h.small[
                f"Standing order at {order['level']}: ",
                ", then ".join(map(tables.supplier_names.get, order["suppliers"])),
            ]
        )
        return [[self._supplier(row) for row in tables.suppliers_of(need)], standing]

    def _price(self, coins: int) -> str:
        return f"{coins} {self.desk.tables.labels.words.coin}" if coins else "free"

    def _supplier(self, row: Supplier) -> h.Node:
        desk, tables, words = self.desk, self.desk.tables, ["source", row.id]
        refusal = desk.refusal(words)
        last_coin = 0 < row.price == desk.view[TREASURY]
        press = controls.pressable(None if refusal else partial(desk.do, words))
        return h.button(".reign-supplier", press, title=refusal, data_key=row.id)[
            h.span[h.b[tables.supplier_names[row.id]], h.span[f"+{row.refill} · {self._price(row.price)}"]],
            game_parts.tags(tables, row.effects),
            last_coin and parts.badge(f"Bankrupts: {tables.bankruptcy_tag}", "bad"),
        ]

    def _room_controls(self, key: str) -> h.Node:
        desk, tables = self.desk, self.desk.tables
        room, name = desk.view["rooms"][key], tables.labels.names.rooms[key]
        step = room["next"]
        price = self._price(step["price"])
        label = f"Make {tables.labels.names.furnishing[step['furnishing']].lower()} · {price}"
        stripping = "" if step["furnishing"] else f"{name} loses its furnishing, and nothing is refunded."
        seat = controls.select(
            f"seat-{key}",
            f"Seat in {name}",
            occupant_names(tables),
            room["occupant"],
            on_change=lambda who: desk.do(["seat", key, who]),
        )
        return h.fieldset(".reign-room-controls", disabled=bool(desk.view["card"]), aria_label=name)[
            seat, desk.button(label, ["furnish", key], confirm=stripping)
        ]
