"""The GM's prepared encounters, each with the party's odds against it."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import htpy as h

from companion.core.numbers import percent
from companion.core.sheets import parse_sheet
from companion.evening import encounters, party
from companion.evening.model import FoeRow, named
from companion.widgets.evening.acting import SHEETS, act, confirm_sheet, typed
from companion.widgets.evening.foes import foe_form
from companion.widgets.kit import controls, parts
from companion.widgets.kit.background import BackgroundTask, Progress
from companion.widgets.seat.desk import Desk

if TYPE_CHECKING:
    from companion.analysis.fight import FightOdds

#: Enough for an interval of about two points either way.
_FIGHTS = 2000
_AT_FIRST = 8
_EXAMPLE = """encounter,foe,count,HP,AC,Attack,Damage,order,hidden
Ambush,Goblin,6,7,15,d20+4,d6+2,d20+2,
Ambush,Goblin boss,1,21,17,d20+4,2d6+2,d20+2,yes
"""


class Encounters:
    def __init__(self, desk: Desk) -> None:
        self._desk, self._shown = desk, _AT_FIRST
        #: By encounter: all that its odds depend on, and the work on them.
        self._tasks: dict[str, tuple[object, BackgroundTask[FightOdds]]] = {}

    def open(self, *_: object) -> None:
        controls.close_dialog()
        controls.open_dialog("Encounters", self._render)

    def tick(self) -> bool:
        return sum(task.tick() for _, task in self._tasks.values()) > 0

    def _render(self) -> h.Node:
        desk, evening = self._desk, self._desk.evening.whole
        prepared = evening.prepared.encounters
        new = h.div(".dice-entry")[
            controls.text("title", "A new encounter", placeholder="Ambush at the ford"),
            controls.submit("Prepare", self._begin, tone="plain"),
        ]
        sheet = partial(encounters.encounter_sheet, evening) if prepared else lambda: _EXAMPLE
        more = controls.button("Show more", partial(setattr, self, "_shown", self._shown + _AT_FIRST))
        has_fight = any(map(evening.hp_of, evening.foes))
        return [
            controls.form("new", new),
            has_fight and h.div(".well.stack", data_key="now")[h.h3["The fight now"], self._odds("")],
            [self._encounter(name, rows) for name, rows in list(prepared.items())[::-1][: self._shown]],
            parts.row(
                len(prepared) > self._shown and more,
                controls.upload("Read a spreadsheet", partial(self._read, desk), SHEETS),
                controls.download(
                    "Download them" if prepared else "Download an example", "encounters.csv", sheet
                ),
            ),
        ]

    def _read(self, desk: Desk, name: str, content: bytes) -> None:
        confirm_sheet(desk, ["encounter", "read", *party.sheet_words(parse_sheet(content, name))], self.open)

    def _begin(self, values: controls.Values) -> None:
        self._edit(named(typed(values, "title"), "an encounter"))

    def _edit(self, name: str, row: FoeRow | None = None) -> None:
        desk = self._desk

        def save(words: Sequence[str]) -> None:
            desk.do(desk.shared(["encounter", "add", name, *words]), then=self.open)

        def body() -> h.Node:
            words = desk.shared(["encounter", "remove", name, f"foe={row.name if row else ''}"])
            remove = controls.button("Remove", partial(desk.do, words, then=self.open), tone="danger")
            return [
                foe_form(desk, "Save", save, row),
                parts.row(row and remove, controls.button("Back", self.open)),
            ]

        controls.open_dialog(f"{row.name if row else 'A foe'} in {name}", body)

    def _encounter(self, name: str, rows: Sequence[FoeRow]) -> h.Node:
        desk = self._desk
        start = partial(act, desk, "encounter", "start", name)
        remove = partial(desk.do, desk.shared(["encounter", "remove", name]))
        return h.div(".well.stack.eve-encounter", data_key=name)[
            h.div(".save")[
                h.h3[name],
                parts.row(
                    controls.button(
                        "+ Foe", partial(self._edit, name), tone="quiet", name=f"Add a foe to {name}"
                    ),
                    controls.button("Remove", remove, tone="quiet", name=f"Remove {name}"),
                    controls.button("Bring in", start, tone="primary", name=f"Bring in {name}"),
                ),
            ],
            [self._row(name, row) for row in rows],
            self._odds(name),
        ]

    def _row(self, name: str, row: FoeRow) -> h.Node:
        def step(sign: str, by: int, word: str) -> h.Node:
            words = ["encounter", "count", name, f"foe={row.name}", f"by={by}"]
            tap = partial(self._desk.nudge, words) if row.count + by else None
            return controls.button(sign, tap, name=f"One {row.name} {word} in {name}", repeat=True)

        facts = [*map(" ".join, row.cells.items()), *(["hidden"] if row.hidden else [])]
        face = h.button(".front", controls.pressable(partial(self._edit, name, row)))[
            h.span(".name")[row.name, h.small[" · ".join(facts)]], h.b[f"×{row.count}"]
        ]
        return h.div(".eve-tracker", data_key=row.name)[face, step("−", -1, "fewer"), step("+", 1, "more")]

    def _odds(self, name: str) -> h.Node:
        """Without a name, of the fight that is under way."""
        evening, players = self._desk.evening.whole, self._desk.players
        basis = evening.trackers, evening.rolls, evening.order, evening.prepared.encounters.get(name), players

        def work(progress: Progress) -> "FightOdds":
            from companion.analysis.fight import Fight

            return Fight(evening, players, name).odds(_FIGHTS, progress=lambda _: progress(""))

        if name not in self._tasks or self._tasks[name][0] != basis:
            if name in self._tasks:
                self._tasks[name][1].stop()
            self._tasks[name] = basis, BackgroundTask(work)
        task = self._tasks[name][1]
        if task.error:
            return parts.notice(["No odds yet. ", str(task.error)], "warn")
        return _estimates(task.result, name)


def _estimates(odds: "FightOdds | None", name: str) -> h.Node:
    """It keeps its size while the next are worked out, so that no button moves from under the hand."""
    figures, notes = ["…"] * 3, ["\N{NO-BREAK SPACE}"] * 3
    if odds:
        shares = odds.party_wins, odds.someone_falls
        figures = [*(percent(each.rate, 0) for each in shares), f"{odds.rounds.value:.1f}"]
        notes = [*(" to ".join(percent(end, 0) for end in each.interval) for each in shares), "on average"]
    stats = map(parts.stat, ("The party wins", "Someone falls", "Rounds"), figures, notes)
    assumed = [h.p[text] for text in odds.assumptions] if odds else None
    return [
        h.div(".eve-odds", aria_live="polite")[list(stats)],
        parts.fold(f"An estimate from {_FIGHTS:,} fights. What it assumes", assumed, key=f"assumes:{name}"),
    ]
