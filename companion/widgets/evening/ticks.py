"""Ticking players and foes, and doing one thing to them all."""

from collections.abc import Sequence
from functools import partial

import htpy as h

from companion.core.errors import Refusal
from companion.core.words import counted, listed
from companion.evening.model import Tracker, is_hp, key, role_of
from companion.widgets.evening.acting import amount_in, typed
from companion.widgets.evening.marks import marking_form
from companion.widgets.kit import controls
from companion.widgets.kit.page import current, notify
from companion.widgets.seat.desk import Desk

_TICK = "tick:"


def ticked(desk: Desk) -> list[str]:
    """A tick goes when its owner does, or the next Goblin 1 would arrive with it."""
    memory, present = current().memory, [*desk.players, *desk.evening.whole.foes]
    ticks = {name: value for name, value in memory.items() if name.startswith(_TICK)}
    for gone in (name for name, value in ticks.items() if value not in present):
        del memory[gone]
    return [name for name in present if name in ticks.values()]


def set_ticks(names: Sequence[str]) -> None:
    """Each is a value of its own, which the page's memory follows through a rename."""
    memory = current().memory
    for old in [name for name in memory if name.startswith(_TICK)]:
        del memory[old]
    memory.update({f"{_TICK}{at}": name for at, name in enumerate(names)})


def tick_box(desk: Desk, name: str) -> h.Node:
    def toggle() -> None:
        names = ticked(desk)
        set_ticks([each for each in names if each != name] if name in names else [*names, name])

    state = str(name in ticked(desk)).lower()
    press = controls.pressable(toggle, repeat=True)
    return h.button(".eve-tick", press, role="checkbox", aria_checked=state, aria_label=f"Tick {name}")[h.i]


def _kind(tracker: Tracker) -> str:
    return key(role_of(tracker.name) or tracker.name)


def ticked_card(desk: Desk) -> h.Node:
    if not (names := ticked(desk)):
        return None
    owned = [tracker for name in names for tracker in desk.evening.trackers_of(name)]
    choices = {
        _kind(each): role_of(each.name) or each.name
        for each in sorted(owned, key=lambda each: not is_hp(each.name))
    }

    def done(*_: object) -> None:
        controls.close_dialog()
        set_ticks([])

    def change(setting: str, values: controls.Values) -> None:
        chosen = [each for each in owned if _kind(each) == typed(values, "tracker")]
        if not chosen:
            raise Refusal("Choose what to change.")
        # If none can be filled, the refusal says why.
        able = [each for each in chosen if each.most or setting != "fill=yes"] or chosen
        owners = [each.owner for each in able]
        desk.do(desk.shared(["track", chosen[0].name, setting, f"to={','.join(owners)}"]), then=done)
        if passed_over := [name for name in names if name not in owners]:
            notify(f"Done, but not for {listed(passed_over)}, with no such bar.")

    def by(sign: int, divisor: int, values: controls.Values) -> None:
        change(f"by={sign * (amount_in(values) // divisor)}", values)

    mark = controls.opener("A condition", lambda: marking_form(desk, ticked(desk), done))
    # The amount stays, since those who saved against a spell are ticked next.
    numbers = [
        h.div(".dice-entry")[
            controls.number("amount", "Amount", low=0), controls.select("tracker", "Of", choices)
        ],
        h.div(".eve-buttons")[
            controls.submit("Take away", partial(by, -1, 1), keep=True),
            controls.submit("Take half", partial(by, -1, 2), tone="plain", keep=True),
            controls.submit("Add", partial(by, 1, 1), tone="plain", keep=True),
            controls.submit("Fill", partial(change, "fill=yes"), tone="plain", keep=True),
        ],
    ]
    others = h.div(".eve-buttons.others")[
        controls.button("Condition", mark),
        controls.button(f"Untick {len(names)}", partial(set_ticks, []), tone="quiet"),
    ]
    label = f"For {counted(len(names), 'ticked row')}"
    return h.section(".card.accent.eve-ticked", data_key="ticked", aria_label=label)[
        controls.form("ticked", bool(choices) and numbers, others)
    ]
