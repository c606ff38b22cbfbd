"""Pictures of rolls and odds, shared by the tray, the boards and the odds dashboard."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import htpy as h

from companion.core.errors import CompanionError
from companion.core.events import GM, Entry, who
from companion.core.numbers import odds_text
from companion.dice.handfuls import marks
from companion.widgets.kit import charts, parts
from companion.widgets.seat.records import with_whispers

if TYPE_CHECKING:
    from companion.dice.exact.distribution import Distribution
    from companion.widgets.seat.desk import Desk

#: How the part of an address that asks the odds dashboard a question begins.
ADDRESS_START = "dice="
_MOST_BARS = 24
_LONGEST_SHOWN = 80


def _die(faces: str, kept: bool, successes: int) -> h.Node:
    if not kept:
        return h.s(".die.small.dropped", title="Dropped")[faces]
    return h.span(class_=["die small", {"hit": successes > 0}])[faces, marks(successes)]


def _result(entry: Entry) -> h.Node:
    data, audience = entry.data, parts.audience(entry.scope, entry.audience)
    if entry.scope == "private" and data.get("seat", GM) != GM:
        audience = parts.badge("to the GM", "accent")
    if data.get("total_shown"):
        audience = parts.badge("total shown", "good", "It reads a tracker that others cannot see.")
    if entry.kind == "draw":
        return h.div(".dice-result.drawn", data_key=entry.number)[
            h.div(".stack")[
                h.p(".muted")[f"{data['table']} · {data['working']} ", audience],
                h.strong[data["result"]],
                data["details"] and h.p[data["details"]],
            ]
        ]
    unseen = data["count"] - len(data["dice"])
    names = dict(data.get("throws", ()))
    dice = [[at in names and h.small[names[at]], _die(*die)] for at, die in enumerate(data["dice"])]
    # A whole program would push the result off a phone, so it is folded away with its reading.
    is_long = len(data["expression"]) > _LONGEST_SHOWN
    reading: h.Node = h.small[data["reading"]]
    if is_long:
        reading = parts.fold(
            "How it was read", h.code[data["expression"]], reading, key=f"read:{entry.number}"
        )
    return h.div(".dice-result", data_key=entry.number)[
        h.strong(class_=["total", {"named": len(data["answer"]) > 5}])[data["answer"]],
        h.div(".stack")[
            h.p[
                h.b[who(data["seat"])],
                not is_long and data["expression"] and f" · {data['expression']}",
                data["why"] and f" · {data['why']}",
                " ",
                audience,
                data.get("own_dice") and [" ", parts.badge("own dice", "warn")],
            ],
            h.div(".row")[dice, unseen > 0 and h.small[f"and {unseen} more"]],
            reading,
            warning_notices(data.get("warnings", ())),
        ],
    ]


def latest_results(desk: "Desk", *kinds: str, count: int = 1) -> h.Node:
    def draw(entries: list[Entry]) -> h.Node:
        shown = [_result(entry) for entry in reversed(entries)] or parts.empty("Nothing has been rolled yet.")
        return h.div(".stack.dice-latest", aria_live="polite", data_key="results")[shown]

    return with_whispers(desk, desk.log(*kinds, last=count), draw)


def latest_by_player(desk: "Desk") -> h.Node:
    """Each player's last roll that this seat may see, as for initiative."""
    latest = {entry.data["seat"]: entry.data for entry in desk.log("roll", last=200)}

    def seat(name: str) -> h.Node:
        if not (roll := latest.get(name)):
            return parts.stat(name, "–", "no roll yet")
        return parts.stat(
            name,
            roll["answer"],
            " · ".join(
                filter(
                    None,
                    (roll["expression"] if len(roll["expression"]) <= _LONGEST_SHOWN else "", roll["why"]),
                )
            ),
            "accent",
        )

    return (
        parts.grid([seat(name) for name in desk.players], width=130)
        if desk.players
        else parts.empty("Nobody yet.")
    )


def problem(error: CompanionError | None) -> h.Node:
    """A refusal. The lines after its first point at a place, so they need a font of fixed width."""
    if error is None:
        return None
    first, _, pointer = str(error).partition("\n")
    return parts.notice([first, pointer and h.pre(".dice-pointer")[pointer]], "bad")


def warning_notices(warnings: Sequence[str]) -> list[h.Node]:
    return [parts.notice(f"⚠ {warning}", "warn") for warning in warnings]


def odds_picture(odds: "Distribution") -> h.Node:
    reading = h.p[odds.reading]
    return [
        parts.fold("How it was read", reading) if len(odds.expression) > _LONGEST_SHOWN else reading,
        warning_notices(odds.warnings),
        odds.is_numeric and not odds.is_test and parts.muted(f"{odds.summary.capitalize()}."),
        charts.bars([(label, chance, odds_text(chance)) for label, chance in odds.bars(_MOST_BARS)]),
    ]
