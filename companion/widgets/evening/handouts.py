"""Telling players things, and what they have been told."""

from functools import partial
from math import sqrt

import htpy as h

from companion.core.events import PUBLIC, Entry
from companion.core.faces import PICTURE_SUFFIXES
from companion.core.sheets import MAX_FILE_BYTES
from companion.evening.commands import SESSION
from companion.evening.handouts import HANDOUT, checked_picture, picture_word
from companion.widgets.evening.acting import picked_seats, typed
from companion.widgets.evening.recaps import recaps_card
from companion.widgets.kit import controls, parts
from companion.widgets.kit.attachment import Attachment
from companion.widgets.kit.page import Panel, notify
from companion.widgets.seat.desk import Desk

_AT_FIRST = 10
_LINE_LETTERS, _LETTERS_AT_FULL_SIZE = 30, 200


def handout(desk: Desk, entry: Entry) -> h.Node:
    key = entry.data.get("picture")
    about = h.small[parts.when(entry), " ", parts.audience(entry.scope, entry.audience)]
    text = entry.data.get("text", entry.text)
    # The shared screen sets a text smaller the longer it is, since nobody scrolls there.
    letters = len(text) + _LINE_LETTERS * text.count("\n")
    size = min(1, sqrt(_LETTERS_AT_FULL_SIZE / max(letters, 1)))
    return h.figure(".eve-handout", data_key=entry.number, style=f"--size: {size:.2f}")[
        key and controls.picture(key, "A picture from the GM", partial(desk.picture, key)),
        h.figcaption[h.p[text], desk.seat != PUBLIC and about],
    ]


def this_sessions(desk: Desk) -> list[Entry]:
    """The latest handouts since a session last ended, oldest first."""
    entries = desk.log(HANDOUT, SESSION, last=_AT_FIRST)
    return entries[max((at for at, entry in enumerate(entries, 1) if entry.kind == SESSION), default=0) :]


def telling_dialog(desk: Desk) -> h.Node:
    picture = Attachment("tell")

    def send(values: controls.Values) -> None:
        attached = [picture_word(picture.content)] if picture.name else []
        desk.do(desk.shared(["tell", picked_seats(values), typed(values, "text"), *attached]))
        controls.close_dialog()
        notify("It is in their handouts.")

    def check(content: bytes) -> None:
        checked_picture(picture_word(content))

    form = controls.form(
        "tell",
        controls.chips("seats", "To", desk.audiences, several=True),
        controls.text("text", "What they learn", lines=4),
        parts.row(
            picture.picker("Add a picture", ",".join(PICTURE_SUFFIXES), check),
            not picture.name and h.small[f"PNG, JPEG, GIF or WebP, up to {MAX_FILE_BYTES // 10**6} MB"],
        ),
        parts.row(controls.submit("Send", send)),
    )
    told = [handout(desk, entry) for entry in reversed(desk.log(HANDOUT, last=_AT_FIRST))]
    return [form, bool(told) and parts.fold("Told lately", told)]


class HandoutsPanel(Panel):
    """All that a player has been handed."""

    def __init__(self, desk: Desk) -> None:
        self._desk, self._shown = desk, _AT_FIRST

    def render(self) -> h.Node:
        desk = self._desk
        entries = desk.log(HANDOUT, last=self._shown + 1)
        shown = [handout(desk, entry) for entry in reversed(entries[-self._shown :])]
        more = controls.button(
            "Show earlier", partial(setattr, self, "_shown", self._shown + 30), tone="quiet"
        )
        return [
            recaps_card(desk),
            parts.card(
                "Handouts",
                shown or parts.empty("What the GM tells or shows you stays here."),
                len(entries) > self._shown and more,
            ),
        ]
