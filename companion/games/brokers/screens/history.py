"""The messages of a seat's threads. A new one costs the same however many came before it."""

from collections import defaultdict
from functools import partial

import htpy as h

from companion.core.events import Entry
from companion.games.brokers.screens.parts import Known
from companion.widgets.kit import controls, parts
from companion.widgets.seat.desk import Desk

_LATEST, _PAGE = 8, 30


class History:
    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self._entries: list[Entry] = []
        self._threads: defaultdict[str, list[Entry]] = defaultdict(list)
        self._shown: dict[str, int] = {}

    def catch_up(self) -> None:
        """Read the end of the log, and all of it only if that does not join on to what was read before."""
        latest = self.desk.log("message", last=_PAGE)
        if len(latest) == _PAGE and latest[0] in self._entries[-2 * _PAGE :]:
            while self._entries and self._entries[-1].number >= latest[0].number:
                self._threads[self._entries.pop().data["thread"]].pop()
        else:
            latest, self._entries = self.desk.log("message", last=None), []
            self._threads.clear()
        for entry in latest:
            self._entries.append(entry)
            self._threads[entry.data["thread"]].append(entry)

    def card(self, thread: Known, me: str = "", composer: h.Node = None, *, aside: h.Node) -> h.Node:
        members = h.small[", ".join(thread["members"])]
        return parts.card(thread["title"], members, self._messages(thread["key"], me), composer, aside=aside)

    def _messages(self, key: str, me: str) -> h.Node:
        written, shown = self._threads[key], self._shown.get(key, _LATEST)
        if not written:
            return parts.empty("Nothing has been written here yet.")
        bubbles = [
            h.li(class_={"pb-mine": each.data["author"] == me}, data_key=each.number)[
                parts.when(each),
                h.small[f"{each.data['author']}, week {each.data['week']}"],
                h.p[each.data["body"]],
            ]
            for each in written[-shown:]
        ]
        show = partial(self._shown.__setitem__, key)
        paging = [
            len(written) > shown
            and controls.button(
                f"Show earlier messages ({len(written) - shown:,})", partial(show, shown + _PAGE), repeat=True
            ),
            shown > _LATEST and controls.button("Show only the latest", partial(show, _LATEST)),
        ]
        return [any(paging) and parts.row(paging), h.ol(".pb-messages")[bubbles]]
