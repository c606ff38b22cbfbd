"""The GM's dialog for who is at the table."""

from collections.abc import Sequence
from functools import partial

import htpy as h

from companion.core.events import Event
from companion.core.sheets import parse_sheet
from companion.evening.party import PARTY, party_words
from companion.widgets.evening.acting import typed
from companion.widgets.kit import controls, parts
from companion.widgets.seat.desk import Desk

_EXAMPLE = "player,HP,STR,Attack\nAda,9 of 12,2,d20+STR\nBo,14 of 14,-1,d20+STR\n"


def party_dialog(desk: Desk) -> h.Node:
    reading = [
        parts.muted(
            "A row for each player, and a column for each tracker (2, or 9 of 12) or saved roll (d20+STR)."
        ),
        parts.row(
            controls.upload("Read a spreadsheet", partial(_read, desk), ".csv,.tsv,.txt,.xlsx"),
            controls.download("Download an example", "party.csv", lambda: _EXAMPLE),
        ),
    ]

    def join(values: controls.Values) -> None:
        desk.do(["join", typed(values, "name")])

    adding = h.div(".dice-entry")[controls.text("name", "Add a player"), controls.submit("Add", join)]
    return [
        "join" in desk.seating_verbs and controls.form("join", adding),
        "rename" in desk.seating_verbs and [_player(desk, name) for name in desk.players],
        h.div(".well.stack")[reading],
    ]


def _player(desk: Desk, name: str) -> h.Node:
    def rename(values: controls.Values) -> None:
        desk.do(["rename", name, typed(values, "name")])

    warning = f"{name} leaves the game, with their link, trackers and saved rolls. Undo brings all back."
    remove = partial(
        controls.confirm,
        f"Remove {name}?",
        warning,
        "Remove",
        partial(desk.do, ["remove", name]),
        tone="danger",
    )
    row = h.div(".dice-entry.eve-player")[
        controls.text("name", f"Name of {name}", name),
        controls.submit("Rename", rename, tone="plain"),
        controls.button("✕", remove, tone="quiet", name=f"Remove {name}"),
    ]
    return controls.form(f"player:{name}", row)


def _read(desk: Desk, name: str, content: bytes) -> None:
    words = desk.shared(["party", *party_words(parse_sheet(content, name))])
    events = desk.preview(words).events
    controls.confirm("Is this right?", _changes(events), "Use it", partial(desk.do, words))


def _changes(events: Sequence[Event]) -> h.Node:
    return [
        [parts.notice(event.text, "warn") for event in events if event.kind == PARTY],
        h.ul(".feed")[[h.li[event.text] for event in events if event.kind != PARTY]],
    ]
