"""Decks for the GM, and hands and played cards for every seat."""

from functools import partial
from itertools import chain, count

import htpy as h

from companion.core.errors import Refusal
from companion.core.events import GM, PUBLIC
from companion.core.names import fold
from companion.evening.decks import DeckView, sheet_words, with_counts
from companion.widgets.evening.acting import SHEETS, act, picked_seats, typed
from companion.widgets.kit import controls, faces, parts
from companion.widgets.seat.desk import Desk

_EXAMPLE = (
    "name,copies,text\nWhite token,3,All goes well\nBlack token,2,It goes badly\nRed token,1,Draw again\n"
)


def hand_card(desk: Desk) -> h.Node:
    def face(deck: DeckView, card: str) -> h.Node:
        press = controls.pressable(controls.opener(card, _card_dialog, desk, deck.name, card))
        return faces.face(deck.faces[card], press=press | {"aria-label": card})

    held = [face(deck, card) for deck in desk.evening.decks for card in deck.hands.get(desk.seat, ())]
    return desk.seat != PUBLIC and bool(held) and parts.card("Your hand", h.div(".faces")[held])


def _card_dialog(desk: Desk, name: str, card: str) -> h.Node:
    deck = next((each for each in desk.evening.decks if each.name == name), None)
    if not deck or card not in deck.hands.get(desk.seat, ()):
        raise Refusal(f"{card} is no longer in your hand.")

    def button(label: str, action: str, tone: controls.Tone = "plain") -> h.Node:
        return controls.button(label, partial(act, desk, "card", action, card, f"deck={name}"), tone=tone)

    return [
        h.div(".faces")[faces.face(deck.faces[card])],
        parts.row(
            button("Play it", "play", "primary"),
            button("Show it to all", "show"),
            button("Discard it", "discard"),
        ),
    ]


def played_card(desk: Desk) -> h.Node:
    if not (decks := [deck for deck in desk.evening.decks if PUBLIC in deck.hands or deck.shown]):
        return None

    def sweep() -> None:
        desk.do_all([desk.command(["deck", deck.name, "sweep"]) for deck in decks])

    played = [faces.face(deck.faces[card]) for deck in decks for card in deck.hands.get(PUBLIC, ())]
    shown = [
        faces.face(deck.faces[card]._replace(kind=f"Shown by {'the GM' if holder == GM else holder}"))
        for deck in decks
        for holder, cards in deck.shown.items()
        for card in cards
    ]
    clear = desk.seat == GM and controls.button("Clear the table", sweep, tone="quiet")
    return parts.card("Cards played", h.div(".faces")[played, shown], aside=clear)


def decks_dialog(desk: Desk) -> h.Node:
    taken = [fold(deck.name) for deck in desk.evening.decks]

    def make(stem: str, *words: str) -> None:
        names = chain([stem], (f"{stem} {number}" for number in count(2)))
        desk.do(desk.shared(["deck", next(name for name in names if fold(name) not in taken), *words]))

    def read(file: str, content: bytes) -> None:
        make((file.rpartition(".")[0] or file)[:60], *sheet_words(content, file))

    new = [
        parts.row(
            controls.button("Standard deck", partial(make, "Cards", "standard")),
            controls.button("With two jokers", partial(make, "Cards", "standard", "jokers=2")),
            controls.upload("Read a spreadsheet", read, SHEETS),
            controls.download("Download an example", "bag.csv", lambda: _EXAMPLE),
        ),
        parts.muted("A sheet has a row for each card, with its name and copies. A bag of tokens is one too."),
    ]
    return [
        [_deck(desk, deck) for deck in desk.evening.decks],
        parts.fold("Another deck", new) if taken else new,
    ]


def _deck(desk: Desk, deck: DeckView) -> h.Node:
    def deal(values: controls.Values) -> None:
        act(desk, "deal", deck.name, picked_seats(values), typed(values, "count"))

    shuffle = partial(desk.do, desk.shared(["deck", deck.name, "shuffle"])) if deck.discards else None
    emptied = f"Every hand loses its cards of {deck.name}. Undo brings them back." if deck.hands else ""
    seats = {name: name for name in desk.players} | {GM: "Me"}
    dealing = controls.form(
        f"deal:{deck.name}",
        h.div(".dice-entry")[
            controls.number("count", "Cards for each", 1, low=1), controls.submit("Deal", deal)
        ],
        controls.chips("seats", "To", seats, desk.players, several=True),
    )
    holders = {**seats, PUBLIC: "On the table"}
    places = [h.li[h.b[holders[name]], f": {with_counts(cards)}"] for name, cards in deck.hands.items()]
    places += [h.li[h.b["Discarded"], f": {with_counts(deck.discards)}"]] if deck.discards else []
    return h.div(".well.stack", data_key=deck.name)[
        parts.row(h.h3[deck.name], parts.badge(f"{deck.left} left", "accent")),
        dealing,
        parts.row(
            controls.button(
                "Turn one up", partial(act, desk, "deck", deck.name, "draw") if deck.left else None
            ),
            controls.button("Shuffle the discards in", shuffle),
            desk.button("Gather all", desk.shared(["deck", deck.name, "reset"]), confirm=emptied),
            desk.button("Remove", desk.shared(["deck", deck.name, "remove"]), tone="danger", confirm=emptied),
        ),
        bool(places) and parts.fold("Who holds what", h.ul(".feed")[places], key=f"held:{deck.name}"),
    ]
