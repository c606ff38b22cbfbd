"""The screens between rounds: free mastery, events, ordinances and the Relay Station."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import htpy as h

from companion.games.silvereye.model.cards import Card
from companion.games.silvereye.odds.advice import Outlook
from companion.games.silvereye.screens import parts as game_parts
from companion.widgets.kit import controls, parts
from companion.widgets.kit.page import bring_into_view, current
from companion.widgets.seat.desk import Desk

#: Marks the part of the board with the target, the constraints and the hand.
ROUND_KEY = "silvereye:round"
_KINDS = {"character": "Characters", "modification": "Modifications", "protocol": "Original Protocols"}


def _offer(name: str, effect: str, obstacle: str, button: h.Node) -> h.Renderable:
    return h.div(".sv-offer", role="group", aria_label=name)[
        h.h3[name], h.p[effect], obstacle and h.small[obstacle], button
    ]


def _act(
    desk: Desk,
    outlook: Outlook,
    label: str,
    *words: str,
    tone: controls.Tone = "plain",
    then: Callable[[Sequence[object]], None] | None = None,
) -> h.Node:
    """A button for whoever may play, which asks first if it would lose the run."""
    if not desk.view["may_play"]:
        return None
    warning = game_parts.loss_warning(outlook.losses(words))
    return desk.button(label, words, tone="danger" if warning else tone, confirm=warning, then=then)


def mastery(desk: Desk, outlook: Outlook) -> h.Node:
    run, offers = outlook.run, []
    for hand in run.offers:
        name, level = outlook.tables.hands[hand].name, run.level(hand)
        offers.append(
            _offer(
                name, f"Level {level} → {level + 1}", "", _act(desk, outlook, f"Raise {name}", "master", hand)
            )
        )
    text = parts.muted("One hand that was used in this round gains a level.")
    return parts.card("Free mastery", text, parts.grid(offers, width=200), mood="accent")


def choice(desk: Desk, outlook: Outlook) -> h.Node:
    run = outlook.run
    event = run.phase == "event"
    offers = [
        _offer(
            item["name"],
            item["effect"],
            item["obstacle"],
            _act(desk, outlook, "Choose" if event else "Enact", "choose", str(number), tone="primary"),
        )
        for number, item in enumerate(desk.view["choices"], 1)
    ]
    title = outlook.tables.choices[run.offers[0]].event if event else "City Ordinance"
    return parts.card(
        title,
        parts.grid(offers, width=220),
        parts.row(_act(desk, outlook, "Pass", "pass", tone="quiet")),
        aside=[parts.badge("Event" if event else "Sector cleared", "accent"), parts.house()],
        mood="accent",
    )


def station(desk: Desk, outlook: Outlook) -> h.Node:
    view, run, tables = desk.view, outlook.run, outlook.tables
    stall, allowances = view["station"], view["allowances"]
    price = stall["mastery_price"]
    favourite = max(tables.hands, key=run.level)
    train = controls.opener(f"Train a hand for {price} C", _training, desk, outlook)
    services = [
        _offer(
            "Cooling",
            f"Bio Load −{allowances['cooling']}, once at each station.",
            stall["cooling_obstacle"],
            _act(desk, outlook, f"Cool · {allowances['cooling-price']} C", "cool"),
        ),
        _offer(
            "Mastery",
            f"One more level for any hand, at {price} C.",
            "",
            view["may_play"]
            and parts.row(
                _act(desk, outlook, f"Train {tables.hands[favourite].name} · {price} C", "train", favourite),
                controls.button("Another hand…", train, tone="quiet"),
            ),
        ),
    ]
    shelves: list[h.Node] = []
    for kind, title in _KINDS.items():
        if goods := [_goods(desk, outlook, item) for item in stall["goods"] if item["kind"] == kind]:
            shelves += [h.p(".label")[title], parts.grid(goods, width=220)]
    onward = f"Start round {run.round + 1} · target {stall['next_target']:,}"
    return parts.card(
        "Relay Station",
        parts.grid(services, width=220),
        shelves,
        parts.row(_act(desk, outlook, onward, "next-round", tone="primary", then=_show_round)),
        aside=[parts.badge(f"{run.credits} Credits", "good"), parts.house()],
        mood="accent",
    )


def _goods(desk: Desk, outlook: Outlook, item: Mapping[str, Any]) -> h.Node:
    label = f"{'Hire' if item['kind'] == 'character' else 'Buy'} · {item['price']} C"
    button = _act(desk, outlook, label, "buy", item["id"])
    if item["cards"][1] and desk.view["may_play"]:
        button = controls.button(
            f"{label}…", None if item["obstacle"] else partial(_aim, desk, outlook, item)
        )
    return _offer(item["name"], item["effect"], item["obstacle"], button)


def _show_round(_: Sequence[object]) -> None:
    bring_into_view(ROUND_KEY)


def _aim(desk: Desk, outlook: Outlook, item: Mapping[str, Any]) -> None:
    """Ask which cards of the deck a purchase is for."""
    deck, (low, high) = outlook.run.deck, item["cards"]
    label = f"Buy · {item['price']} C"

    def body() -> h.Node:
        memory, draft = current().memory, current().draft_of("cards")
        picked = [card for card in memory.read(draft, list[Card]) or () if card in deck]

        def tap(card: Card) -> None:
            memory.write(draft, game_parts.toggled(picked, card, deck.count(card), high))

        words = ["buy", item["id"], *map(str, picked)]
        buy = _act(desk, outlook, label, *words, tone="primary", then=controls.close_when_saved)
        obstacle = desk.refusal(words) if len(picked) >= low else None
        return [
            h.p[item["effect"], " Pick one card." if high == 1 else f" Pick {low} to {high} cards."],
            h.div(data_unsaved=bool(picked))[game_parts.picker(outlook.tables, deck, picked, tap)],
            obstacle and parts.notice(obstacle, "warn"),
            parts.row(buy, game_parts.chips(outlook.tables, picked)),
        ]

    controls.open_dialog(item["name"], body)


def _training(desk: Desk, outlook: Outlook) -> h.Node:
    def button(hand: str) -> h.Node:
        label = f"{outlook.tables.hands[hand].name} → {outlook.run.level(hand) + 1}"
        return _act(desk, outlook, label, "train", hand, then=controls.close_when_saved)

    return parts.grid([button(hand) for hand in outlook.tables.hands], width=160)
