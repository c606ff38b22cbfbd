"""The party on the GM's screen, and the dialog for who is in it."""

from functools import partial

import htpy as h

from companion.core.sheets import parse_sheet
from companion.evening.model import is_hp
from companion.evening.party import party_sheet, party_words
from companion.widgets.evening import marks, stat_block, ticks, trackers
from companion.widgets.evening.acting import SHEETS, confirm_sheet, typed
from companion.widgets.kit import controls, parts
from companion.widgets.seat.desk import Desk

_EXAMPLE = """player,HP,AC,STR,Attack,Damage,Initiative
Ada,9 of 12,16,2,d20+STR,d8+STR,d20+1
Bo,14 of 14,13,-1,d20+4,2d6,d20+3
"""


def party_card(desk: Desk) -> h.Node:
    def row(name: str) -> h.Node:
        own = desk.evening.trackers_of(name)
        chief = own.pop(0) if own and (own[0].most or is_hp(own[0].name)) else None
        others = " · ".join(f"{each.name} {each.reading}" for each in own)
        face = h.button(".front", controls.pressable(stat_block.opener(desk, name)), title=others or None)[
            h.span(".who")[h.b(".name")[name], marks.badges(desk, name)], others and h.small[others]
        ]
        return h.li(data_key=name)[ticks.tick_box(desk, name), face, chief and trackers.tile(desk, chief)]

    buttons = [
        bool(desk.players)
        and controls.button("Tick all", partial(ticks.set_ticks, desk.players), tone="quiet"),
        controls.button("Players", controls.opener("Players", _party_dialog, desk), tone="quiet"),
    ]
    return parts.card("Party", h.ul(".eve-party")[[row(name) for name in desk.players]], aside=buttons)


def _party_dialog(desk: Desk) -> h.Node:
    sheet = partial(party_sheet, desk.evening.whole, desk.players)
    reading = [
        parts.muted(
            "A row for each player, and a column for each tracker (2, or 9 of 12) or saved roll (d20+STR)."
        ),
        parts.row(
            controls.upload("Read a spreadsheet", partial(_read, desk), SHEETS),
            controls.download("Download the party", "party.csv", sheet),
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
    confirm_sheet(desk, ["party", *party_words(parse_sheet(content, name))])
