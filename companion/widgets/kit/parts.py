"""The shared vocabulary of layout. `theme.css` gives it its look."""

from collections.abc import Iterable, Sequence
from typing import Literal

import htpy as h

from companion.core.events import GM, Entry, Event, scope_of

Mood = Literal["plain", "accent", "good", "warn", "bad"]


def card(title: h.Node, *children: h.Node, aside: h.Node = None, mood: Mood = "plain") -> h.Renderable:
    heading = h.header[h.h2[title], aside and h.div(".row")[aside]] if title else None
    return h.section(f".card.{mood}", data_key=title if isinstance(title, str) else None)[heading, children]


def stack(*children: h.Node) -> h.Renderable:
    return h.div(".stack")[children]


def row(*children: h.Node) -> h.Renderable:
    """Side by side, wrapping when there is no room."""
    return h.div(".row")[children]


def grid(*children: h.Node, width: int = 320) -> h.Renderable:
    """As many equal columns of at least `width` pixels as fit."""
    return h.div(".grid", style=f"--column:{width}px")[children]


def badge(label: h.Node, mood: Mood = "plain", hint: str = "") -> h.Renderable:
    return h.span(f".badge.{mood}", title=hint or None)[label]


def house() -> h.Renderable:
    """Marks a figure or a row that rests on values which the rule text does not give."""
    return badge("house", hint="This rests on house values, which the rule text does not give.")


def stat(label: str, value: h.Node, note: h.Node = None, mood: Mood = "plain") -> h.Renderable:
    return h.div(f".stat.{mood}")[h.span(".label")[label], h.strong[value], note and h.small[note]]


def notice(content: h.Node, mood: Mood = "accent") -> h.Renderable:
    return h.div(f".notice.{mood}")[content]


def cue(name: str, text: str, *children: h.Node) -> h.Renderable:
    """Wraps something that needs the reader. If it is out of sight when `name` first appears, a button
    that says `text` floats on the screen and leads to it."""
    return h.div(".stack", data_key=f"cue:{name}", data_cue=name, data_cue_text=text)[children]


def muted(content: h.Node) -> h.Renderable:
    return h.p(".muted")[content]


def empty(content: h.Node) -> h.Renderable:
    return h.p(".empty")[content]


def fold(summary: str, *children: h.Node, open: bool = False, key: str = "") -> h.Renderable:
    """A section that the reader opens and shuts. Its content is in the page either way."""
    return h.details(".fold", open=open, data_key=key or summary)[h.summary[summary], stack(children)]


def table(
    headings: Sequence[str], rows: Iterable[Sequence[h.Node]], *, numeric: Sequence[int] = ()
) -> h.Renderable:
    """`numeric` columns align right. With over three columns, a narrow screen shows a block per row."""

    def classes(column: int) -> str | None:
        return "numeric" if column in numeric else None

    head = h.tr[[h.th(scope="col", class_=classes(at))[heading] for at, heading in enumerate(headings)]]
    body = [
        h.tr[[h.td(class_=classes(at), data_label=headings[at])[cell] for at, cell in enumerate(cells)]]
        for cells in rows
    ]
    return h.div(class_=["table", {"many": len(headings) > 3}])[h.table[h.thead[head], h.tbody[body]]]


def feed(entries: Sequence[Entry], *, audiences: bool = False) -> h.Renderable:
    """Log entries, newest first. With `audiences`, each says who can see it."""
    if not entries:
        return empty("Nothing yet.")
    return h.ol(".feed")[
        [
            h.li(value=entry.number, data_key=entry.number)[
                when(entry), h.span[entry.text], audiences and audience(entry.scope, entry.audience)
            ]
            for entry in reversed(entries)
        ]
    ]


def outcome(events: Sequence[Event]) -> h.Renderable:
    """What one step tells, in order, and to whom. For the GM, who would not know who “you” is otherwise."""
    lines = [
        h.li[h.span[event.text], audience(scope_of(event.audience), sorted(event.audience - {GM}))]
        for event in events
    ]
    return h.ul(".feed")[lines]


def when(entry: Entry) -> h.Node:
    """The time of a log entry, which the browser writes in its reader's zone."""
    return h.time(".when", datetime=entry.time) if entry.time else None


def audience(scope: str, seats: Iterable[str]) -> h.Renderable:
    if scope == "private":
        return badge(f"to {', '.join(seats) or 'you'}", "accent")
    return badge("public", "good") if scope == "public" else badge("GM only")
