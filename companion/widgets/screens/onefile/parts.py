"""Any game's fields, laid out from a view alone."""

import dataclasses
from collections.abc import Mapping, Sequence
from enum import Enum
from fractions import Fraction
from typing import Any

import htpy as h
from pydantic import BaseModel

from companion.core.events import Entry
from companion.core.game import View
from companion.core.numbers import decimal_text
from companion.core.words import spoken
from companion.rules import narration
from companion.rules.packed_rules import PackedRules
from companion.widgets.kit import parts

_PIECES_SHOWN, _DICE_SHOWN, _TURNS_SHOWN = 120, 8, 3


def text_of(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Enum):
        return spoken(value.name.lower())
    if isinstance(value, float | Fraction):
        return decimal_text(Fraction(value), 3)
    if (entries := _entries(value)) is not None:
        return ", ".join(f"{key} {text_of(item)}" for key, item in entries.items()) or "none"
    if isinstance(value, list | tuple | set | frozenset):
        return ", ".join(map(text_of, _in_order(value))) or "none"
    return "–" if value is None or value == "" else str(value)


def _entries(value: Any) -> Mapping[Any, Any] | None:
    if isinstance(value, BaseModel):
        return dict(value)
    if dataclasses.is_dataclass(value):
        return {item.name: getattr(value, item.name) for item in dataclasses.fields(value)}
    return value if isinstance(value, Mapping) else None


def _in_order(items: Any) -> list[Any]:
    if isinstance(items, set | frozenset):
        return sorted(items, key=lambda item: (0, item, "") if isinstance(item, int) else (1, 0, str(item)))
    return list(items)


def _value(value: Any) -> h.Node:
    """A number is large, a list is a row of pieces, and a list of lists is a grid."""
    if (entries := _entries(value)) is not None:
        pieces = [h.span(".piece")[h.small[text_of(key)], text_of(item)] for key, item in entries.items()]
    elif isinstance(value, list | tuple | set | frozenset):
        if value and all(isinstance(row, list) for row in value):
            return h.div(".rows")[[_value(row) for row in value]]
        pieces = [h.span(".piece")[text_of(item)] for item in _in_order(value)]
    else:
        return h.strong(class_={"long": len(text_of(value)) > 12})[text_of(value)]
    more = len(pieces) - _PIECES_SHOWN
    return h.div(".pieces")[
        pieces[:_PIECES_SHOWN] or h.span(".muted")["none"], more > 0 and f"and {more} more"
    ]


def _field(name: str, body: h.Node, mark: str = "") -> h.Node:
    return h.div(".held")[h.span(".label")[spoken(name), mark and [" ", parts.badge(mark, "warn")]], body]


def _by_seat(rules: PackedRules, view: View) -> list[str]:
    count = len(view["players"])
    return [name for name in _fields(view) if narration.by_seat(rules.blueprint, name, view[name], count)]


def _fields(view: View) -> list[str]:
    return [name for name in view if name not in narration.NOT_FIELDS]


def seats(rules: PackedRules, view: Any, reader: str, *, sees_all: bool) -> h.Node:
    """A tile for each seat, with the fields that have an entry for each."""
    players, payoffs = view["players"], view["result"]
    won = narration.winners(players, payoffs) if payoffs else []

    def entry(name: str, seat: int) -> h.Node:
        value = view[name][seat] if seat < len(view[name]) else None
        if name not in rules.blueprint.own:
            return _field(name, _value(value))
        if sees_all or players[seat] == reader:
            return _field(name, _value(value), "private")
        return _field(name, h.span(".piece.facedown")["hidden"])

    def tile(seat: int, name: str) -> h.Node:
        moving = payoffs is None and view["turn"] == seat and not view.is_simultaneous
        badges = [
            name == reader and parts.badge("you"),
            name in view["played_by"] and parts.badge(f"bot: {spoken(view['played_by'][name]).lower()}"),
            moving and name != reader and parts.badge("to move", "accent"),
            name in won and parts.badge("wins", "good"),
        ]
        return h.div(class_=["seat", {"moving": moving, "won": name in won}], data_key=f"seat:{seat}")[
            parts.row(h.h3[name], badges), h.div(".holdings")[[entry(field, seat) for field in by_seat]]
        ]

    by_seat = _by_seat(rules, view)
    if len(players) == 1 and not by_seat:
        return None
    return h.div(".seats")[[tile(seat, name) for seat, name in enumerate(players)]]


def middle(rules: PackedRules, view: View) -> h.Node:
    """The fields that belong to no seat."""
    by_seat = _by_seat(rules, view)
    shown = [
        _field(name, _value(view[name]), "GM only" if name in rules.blueprint.hidden else "")
        for name in _fields(view)
        if name not in by_seat
    ]
    return h.div(".holdings.well")[shown] if shown else None


def lately(entries: Sequence[Entry]) -> h.Node:
    """The latest turns, newest first: each run of moves by one seat as its dice and its last line."""

    def line(run: list[Entry]) -> h.Node:
        faces = [face for entry in run for roll in entry.data.get("dice", ()) for face in roll]
        dice = [h.span(".die.small")[face] for face in faces[-_DICE_SHOWN:]]
        # A move without dice would otherwise leave no trace.
        moves = [entry for entry in run if entry.kind != "told"]
        kept = [*[entry for entry in moves[:-1] if not entry.data.get("dice")][-3:], *moves[-1:]]
        told = [entry.text for entry in run if entry in kept or entry.kind == "told"]
        return h.li[len(faces) > _DICE_SHOWN and "…", dice, h.span[" ".join(told)]]

    runs: list[list[Entry]] = []
    mover = None
    for entry in entries:
        seat = mover if entry.kind == "told" else entry.data.get("seat", entry.number)
        if not runs or seat != mover:
            runs.append([])
        runs[-1].append(entry)
        mover = seat
    return h.ul(".lately", aria_label="Latest moves")[[line(run) for run in reversed(runs[-_TURNS_SHOWN:])]]


def about(rules: PackedRules, tables: Any) -> h.Node:
    paragraphs = [h.p[" ".join(text.split())] for text in rules.about.split("\n\n") if text]
    dials = [parts.badge(f"{spoken(name)}: {text_of(value)}") for name, value in tables]
    return parts.card("The rules", paragraphs, parts.row(dials)) if paragraphs or dials else None
