"""Previewing a lockdown and stepping through it."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import htpy as h

from companion.core.commands import Command
from companion.core.errors import Refusal
from companion.core.events import Event, public
from companion.core.words import counted
from companion.games.brokers.model.tables import Tables
from companion.games.brokers.screens.parts import Known
from companion.games.brokers.screens.reader import Reader
from companion.widgets.kit import controls, parts
from companion.widgets.seat.desk import Desk

_VERDICTS: dict[str, tuple[str, parts.Mood]] = {
    "worked": ("✓ worked", "good"),
    "failed": ("✕ failed", "bad"),
    "cancelled": ("– cancelled", "warn"),
}


class Resolved(NamedTuple):
    account: Known
    effects: Sequence[Event]


def split(events: Sequence[Event]) -> tuple[list[Resolved], list[Event]]:
    """Each action with what it caused, and the news that follows them all."""
    steps, rest = [], []
    stream: Iterator[Event] = iter(events)
    for event in stream:
        if event.kind == "step":
            effects = [next(stream) for _ in range(event.data["effects"])]
            steps.append(
                Resolved(
                    event.data, [public(event.data["heard"]), *effects] if event.data["heard"] else effects
                )
            )
        elif event.kind not in ("lockdown", "standing", "posts"):
            rest.append(event)
    return steps, rest


def _verdict(account: Known) -> h.Node:
    return parts.badge(*_VERDICTS[account["verdict"]])


def _account(tables: Tables, account: Known) -> h.Node:
    ruling = tables.rulings[account["ruling"]]
    return [
        h.p[h.b["Why: "], account["why"]],
        h.p(".pb-ruling")[
            h.b[f"Ruling, {ruling.title}: "], ruling.text, " ", ruling.origin == "house" and parts.house()
        ],
    ]


class Lockdown:
    def __init__(self, desk: Desk, reader: Reader, on_done: Callable[[], object]) -> None:
        self.desk, self.reader, self.on_done = desk, reader, on_done
        self.at = 0

    def _go(self, at: int) -> None:
        self.at = at

    def _unsent(self) -> h.Node:
        count = self.reader.unsent()
        return count > 0 and parts.notice(
            f"Found under Forum but not sent: {counted(count, 'order')}. "
            "Whatever is unsent when the week ends is left out for good.",
            "bad",
        )

    def _run(self, previewed: Sequence[Event]) -> None:
        def finish(_: object) -> None:
            self.at = 0
            self.reader.forget()
            self.on_done()

        def agreed() -> None:
            # Players' orders do not make a press stale, but they do change a lockdown.
            if self.desk.preview(["lockdown"]).events != tuple(previewed):
                raise Refusal(
                    "An order has arrived, or the game has moved on, since you looked. "
                    "Check the lockdown again before running it."
                )
            self.desk.do_all([*self.reader.leaving_out(), Command(("lockdown",))], then=finish)

        waiting, week = self.desk.view["waiting"], self.desk.view["week"]
        body = [
            h.p["Every player will see their results at once."],
            self._unsent(),
            waiting and parts.notice(f"No orders yet from {', '.join(waiting)}.", "warn"),
        ]
        controls.confirm(f"End week {week}?", body, f"End week {week}", agreed)

    def render(self) -> h.Node:
        return parts.stack(None if self.desk.view["winner"] else self._preview(), self._history())

    def _preview(self) -> h.Node:
        events = self.desk.preview(["lockdown"]).events
        steps, rest = split(events)
        at = min(self.at, len(steps))
        titles = [
            [h.small[step.account["stage"]], h.span[step.account["title"]], _verdict(step.account)]
            for step in steps
        ]
        titles.append([h.small["Then"], h.span["The news of the week"]])
        index = h.ol(".pb-steps")[
            [
                h.li[
                    h.button(
                        controls.pressable(partial(self._go, number), repeat=True),
                        aria_current="step" if number == at else None,
                    )[title]
                ]
                for number, title in enumerate(titles)
            ]
        ]
        if at < len(steps):
            account, effects = steps[at]
            detail: h.Node = [
                h.h3[f"Step {at + 1} of {len(steps)}. {account['title']} ", _verdict(account)],
                _account(self.desk.tables, account),
                [h.h3["Who is told what"], parts.outcome(effects)] if effects else None,
            ]
        else:
            detail = [
                h.h3["The news of the week" if steps else "No orders are due at this lockdown."],
                parts.outcome(rest),
            ]
        paging = parts.row(
            controls.button("← Back", partial(self._go, at - 1) if at else None, repeat=True),
            controls.button("Next →", partial(self._go, at + 1) if at < len(steps) else None, repeat=True),
        )
        return parts.card(
            f"Lockdown of week {self.desk.view['week']}",
            parts.muted("A preview: nothing is saved or shown to players until you run it."),
            self._unsent(),
            self.desk.roll_by_roll
            and parts.notice("You will be asked for each roll, so what is earned or unlocked may differ."),
            h.div(".pb-split")[
                h.div(".stack.well")[paging, h.div(".stack", aria_live="polite")[detail]], index
            ],
            aside=controls.button("Run the lockdown", partial(self._run, events), tone="primary"),
        )

    def _history(self) -> h.Node:
        weeks: dict[int, list[h.Node]] = {}
        for entry in self.desk.log("step", last=300):
            account = entry.data
            weeks.setdefault(account["week"], []).append(
                h.li[
                    h.p[h.b[f"{account['stage']}. {account['title']}"], _verdict(account)],
                    _account(self.desk.tables, account),
                ]
            )
        folds = [parts.fold(f"Week {week}", h.ol(".feed")[items]) for week, items in reversed(weeks.items())]
        return folds and parts.card("Already resolved", h.div[folds])
