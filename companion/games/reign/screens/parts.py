"""The court as the console and the boards draw it, from a seat's view. The caller supplies any controls."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from itertools import takewhile
from typing import Any

import htpy as h

from companion.core.events import Entry
from companion.core.game import View
from companion.core.numbers import decimal_text, exact, signed
from companion.core.words import counted
from companion.games.reign.model.meters import (
    CAUSES,
    CONTROL,
    FACTIONS,
    FULL,
    NEEDS,
    NOBODY,
    REALM,
    TREASURY,
    TRUST,
)
from companion.games.reign.model.tables import Tables
from companion.widgets.kit import charts, controls, parts

#: The kinds of log entry that carry points for the chart.
CHARTED_KINDS = ("opening", "beat", "choice", "purchase", "palace")
CHARTED_ENTRIES = 600
Extra = Callable[[Any], h.Node] | None
_CROWN = "M6 40 2 12l14 12L28 4l12 20 14-12-4 28zM6 44h44v6H6z"
_ITEMS = ("direct", "mood", "erosion", "offenders")
_SOON = 3


def crown() -> h.Node:
    return h.svg(".reign-crown", viewBox="0 0 56 52", aria_hidden="true")[h.path(d=_CROWN)]


def tags(tables: Tables, effects: Mapping[str, int], after: Mapping[str, Fraction] | None = None) -> h.Node:
    def tag(meter: str, amount: int) -> h.Node:
        harm: parts.Mood = "warn" if meter in CONTROL.values() else "bad"
        helps = (amount < 0) == (meter in CONTROL.values())
        result = h.i[f" → {decimal_text(after[meter], 1)}"] if after and meter in after else None
        return parts.badge([f"{tables.label(meter)} {signed(amount)}", result], "good" if helps else harm)

    return h.span(".reign-tags")[[tag(meter, amount) for meter, amount in effects.items() if amount]]


def vitals(tables: Tables, view: View) -> h.Node:
    """Trust, coin and time."""
    eroded = tables.tuning.erosion.flat
    coming = view["next_card"]
    return h.div(".reign-vitals")[
        h.div(".reign-trust")[
            charts.gauge(tables.label(TRUST), view[TRUST], note=f"At 0 all is lost. A card erodes {eroded}.")
        ],
        parts.stat(tables.label(TREASURY), view[TREASURY], mood="plain" if view[TREASURY] else "bad"),
        charts.gauge(
            "Beat",
            view["beat"],
            view["beats"],
            mood="plain",
            shown=f"{view['beat']} of {view['beats']}",
            note=f"Next card on beat {coming}" if coming else "No more scheduled cards",
        ),
    ]


def warnings(view: View) -> h.Node:
    lines = [h.li["⚠ ", text] for text in view["warnings"].values()]
    return parts.notice(h.ul(".reign-warnings")[lines], "bad") if lines else None


def _reckoning(tables: Tables, choice: Mapping[str, Any]) -> h.Node:
    trust = choice["trust"]
    items = [h.span[h.small[name], h.b[signed(trust[name]) if trust[name] else "0"]] for name in _ITEMS]
    change = signed(trust["total"]) if trust["total"] else "±0"
    offenders = ", ".join(map(tables.label, choice["offenders"]))
    return h.div(".reign-reckoning")[
        h.div(".reign-items")[items],
        offenders and h.small[f"In danger afterwards: {offenders}"],
        h.div(".reign-total")[h.span[tables.label(TRUST)], h.b[f"{change} → {trust['after']}"]],
    ]


def _choice(tables: Tables, choice: Mapping[str, Any], action: Extra) -> h.Node:
    fatal = f"☠ Ends the {tables.labels.words.reign}"
    flags = [
        choice["legal"] and not choice["trust"]["after"] and parts.badge(fatal, "bad"),
        not choice["legal"] and parts.badge(f"Not enough {tables.labels.words.coin}", "bad"),
        choice["legal"] and choice["bankrupt"] and parts.badge(f"Bankrupts: {tables.bankruptcy_tag}", "bad"),
        choice["forced"] and parts.badge("Takes what there is"),
        choice["chains"] and parts.badge("↪ More will follow", "accent"),
    ]
    votes = choice["votes"]
    tally: h.Node = [h.b[f"{counted(len(votes), 'vote')}: "], ", ".join(votes)]
    return h.div(".reign-choice", data_key=choice["number"])[
        h.h3[h.span(".reign-number")[choice["number"]], choice["label"]],
        tags(tables, choice["effects"], choice["after"] if choice["legal"] else None),
        any(flags) and h.span(".reign-tags")[flags],
        _reckoning(tables, choice),
        h.div(".reign-action")[bool(votes) and h.p(".reign-votes")[tally], action and action(choice)],
    ]


def card(tables: Tables, shown: Mapping[str, Any], action: Extra = None, footer: h.Node = None) -> h.Node:
    kinds = {"deck": "Decision", "overreach": tables.labels.words.overreach}
    kind = kinds.get(shown["kind"], shown["kind"].capitalize())
    mood: parts.Mood = "bad" if shown["kind"] in ("crisis", "overreach") else "accent"
    return h.section(f".card.reign-card.{mood}", data_key="card")[
        h.header[
            h.h2[shown["title"]],
            parts.row(parts.badge(kind, mood), shown["origin"] == "house" and parts.house()),
        ],
        shown["text"] and h.p(".reign-story")[shown["text"]],
        h.div(".reign-choices")[[_choice(tables, choice, action) for choice in shown["choices"]]],
        footer,
    ]


def cued(view: View, text: str, drawn: h.Node) -> h.Node:
    """The open card, with a cue for a reader who has scrolled away from it."""
    return parts.cue(f"card:{view['beat']}:{view['card']['title']}", text, drawn)


def waiting(view: View) -> h.Node:
    count = view["waiting"]
    titles = f": {', '.join(view['queue'])}" if "queue" in view else ""
    return bool(count) and parts.muted(f"{count} more card{' waits' if count == 1 else 's wait'}{titles}.")


def aftermath(entries: Sequence[Entry], *, lasting: bool = False) -> h.Node:
    """How the last choice turned out. Unless `lasting`, only for as long as nothing else has happened."""
    start = max((at for at, entry in enumerate(entries) if entry.kind == "choice"), default=len(entries))
    since = list(takewhile(lambda entry: entry.kind not in ("beat", "palace"), entries[start:]))
    if not since or (len(since) < len(entries) - start and not lasting):
        return None
    told = [h.p[entry.text] for entry in since if entry.kind in ("choice", "bankrupt", "trust")]
    return h.div(".reign-aftermath", data_key="aftermath")[parts.notice(told)]


def _need(tables: Tables, view: View, need: str) -> h.Node:
    left, rate = view["beats_left"][need], view["per_beat"][need]
    lasts = (
        "Not running out"
        if left is None
        else f"Runs out in {counted(left, 'beat')}"
        if left
        else "Has run out"
    )
    highs = [row.at_least for row in tables.tuning.pressure if row.meter == need and row.at_least]
    note = f"{lasts} · {signed(rate)} a beat" + (f" · pays from {min(highs)}" if highs else "")
    return charts.gauge(
        tables.label(need),
        view[need],
        danger=(0, tables.floor(need)),
        line=min(highs, default=None),
        note=note,
        mood="warn" if left is not None and left <= _SOON else "good",
    )


def needs(tables: Tables, view: View, below: Extra = None) -> h.Node:
    columns = [
        h.div(".stack.reign-need", data_key=need)[_need(tables, view, need), below and below(need)]
        for need in NEEDS
    ]
    return parts.grid(columns, width=240)


def standing(tables: Tables, view: View, *, with_needs: bool = False) -> h.Node:
    words, bands = tables.labels.words, tables.tuning.erosion.bands

    def gauge(meter: str) -> h.Node:
        return charts.gauge(
            tables.label(meter), view[meter], danger=(0, bands[meter]) if meter in bands else None
        )

    groups: list[tuple[str, h.Node]] = [
        (words.control, control(tables, view)),
        (words.factions, [gauge(meter) for meter in FACTIONS]),
        (words.realm, [gauge(meter) for meter in REALM]),
    ]
    if with_needs:
        groups.insert(0, ("Needs", [_need(tables, view, need) for need in NEEDS]))
    columns = [h.div(".stack")[h.h3[title], gauges] for title, gauges in groups]
    return h.div(".reign-standing", data_groups=len(groups))[columns]


def control(tables: Tables, view: View) -> h.Node:
    line = tables.tuning.control.line

    def gauge(patron: str) -> h.Node:
        left = view["beats_to_overreach"][patron]
        drift = f"{signed(view['per_beat'][patron])} a beat"
        note = (
            f"{drift} · reaches {line} in {counted(left, 'beat')}"
            if left
            else f"{drift} · the line is {line}"
        )
        held = view["control"][patron]
        return charts.gauge(
            tables.label(CONTROL[patron]), held, danger=(line, FULL), line=line, note=note, mood="warn"
        )

    return [gauge(patron) for patron in CONTROL]


def palace(tables: Tables, view: View, inside: Extra = None) -> h.Node:
    names = tables.labels.names

    def room(key: str) -> h.Node:
        seen = view["rooms"][key]
        occupant, level = seen["occupant"], seen["furnishing"]
        rates = [f"{tables.label('splendour')} {signed(seen['splendour'])}"]
        rates += (
            [f"{tables.labels.words.control.lower()} {signed(seen['control'])}"] if seen["control"] else []
        )
        return h.div(f".reign-room.{key}.{occupant}", data_key=key, data_furnishing=min(level, 2))[
            h.span(".label")[names.rooms[key]],
            h.b["Empty" if occupant == NOBODY else tables.label(occupant)],
            h.span[names.furnishing[level], " ", h.span(aria_hidden="true")["✦" * level]],
            h.small[", ".join(rates), " a beat"],
            inside and inside(key),
        ]

    throne = h.div(".reign-throne")[crown(), h.b[tables.labels.words.throne]]
    return h.div(".reign-plan")[
        h.div(".reign-palace")[
            room("outer-1"), h.div(".reign-inner")[room("inner-1"), throne, room("inner-2")], room("outer-2")
        ]
    ]


def chart(tables: Tables, view: View, entries: Sequence[Entry]) -> h.Node:
    now = {**view, **{CONTROL[patron]: held for patron, held in view["control"].items()}}
    points = [*(point for entry in entries for point in entry.data.get("points", ())), now]
    groups = {"trust": (TRUST,), "needs": NEEDS, "control": tuple(CONTROL.values()), "coin": (TREASURY,)}
    titles = {
        "trust": tables.label(TRUST),
        "needs": "Needs",
        "control": tables.labels.words.control,
        "coin": tables.label(TREASURY),
    }
    tab, tabs = controls.tabs("reign-chart", titles, label="What the chart shows")
    series = {
        tables.label(meter): [(point["beat"], exact(point[meter])) for point in points]
        for meter in groups[tab]
    }
    if tab == "control":
        series["The line"] = [(beat, Fraction(tables.tuning.control.line)) for beat in (0, view["beats"])]
    highest = max(level for line in series.values() for _, level in line)
    top = (0, max(float(highest), 1) * 1.2 if tab in ("trust", "coin") else FULL)
    drawn = charts.lines(
        f"{titles[tab]} by beat", series, x_label="beat", x_range=(0, view["beats"]), y_range=top, height=250
    )
    return parts.card(f"The {tables.labels.words.reign} so far", tabs, drawn)


def ending(tables: Tables, view: View) -> h.Node:
    if view["status"] == "playing":
        return None
    won = view["status"] == "won"
    gained, lost = view["trust_gained"], view["trust_lost"]
    most = max([1, *gained.values(), *lost.values()])

    def ledger(title: str, book: Mapping[str, int], sign: int) -> h.Node:
        ranked = sorted((cause for cause in CAUSES if cause in book), key=lambda cause: -book[cause])
        rows = [
            (tables.cause_label(cause, sign > 0), book[cause], signed(sign * book[cause])) for cause in ranked
        ]
        bars = charts.bars(rows, most) if rows else parts.muted("None.")
        return h.div(".stack", class_="reign-gains" if sign > 0 else "reign-losses")[h.h3[title], bars]

    trust = tables.label(TRUST)
    return h.section(f".card.reign-ending.{'good' if won else 'bad'}", data_key="ending")[
        crown(),
        h.h2[f"The {tables.labels.words.reign} is {view['status']}"],
        h.p(".reign-story")[tables.line(view["status"])],
        h.p[h.b["What decided it. "], view["verdict"]],
        parts.grid(ledger(f"{trust} lost", lost, -1), ledger(f"{trust} won", gained, 1), width=280),
    ]


def estate(tables: Tables, view: View, entries: Sequence[Entry], inside: Extra = None) -> h.Node:
    drawn = parts.card(tables.labels.words.palace, palace(tables, view, inside))
    return h.div(".reign-estate", data_key="estate")[drawn, chart(tables, view, entries)]
