"""Trackers as numbers, bars and clocks, and the dialog that edits one."""

from collections.abc import Callable, Sequence
from functools import partial
from math import cos, sin, tau

import htpy as h

from companion.core.errors import Refusal
from companion.core.events import GM, PUBLIC
from companion.evening.model import Tracker, is_hp, key, named
from companion.evening.trackers import LOOKS
from companion.widgets.evening.acting import act, amount_in, entered_number, typed
from companion.widgets.kit import charts, controls, parts
from companion.widgets.seat.desk import Desk

_NUMBERS_IN_SIGHT = 3


def trackers_card(desk: Desk) -> h.Node:
    """The GM has the players' trackers with the party, and the foes' in the turn order."""
    owners = [PUBLIC, GM] if desk.seat == GM else dict.fromkeys([desk.seat, PUBLIC])
    seen = desk.evening.trackers.values()
    groups = [_group(desk, owner, own) for owner in owners if (own := [t for t in seen if t.owner == owner])]
    if desk.seat == PUBLIC and not groups:
        return None
    add = controls.button("+ Add", partial(open_new, desk, desk.seat), tone="quiet", name="Add a tracker")
    nothing = parts.muted("Doom, torches, supplies: anything with a number.")
    return parts.card(
        "Trackers", h.div(".eve-groups")[groups] if groups else nothing, aside=desk.seat != PUBLIC and add
    )


def _group(desk: Desk, owner: str, trackers: Sequence[Tracker]) -> h.Node:
    heading = h.h3(".label")["Only you see" if owner == GM else "Everyone sees"] if desk.seat == GM else None
    # A character's many plain numbers seldom change, and would push their rolls off a phone.
    numbers = [each for each in trackers if not (each.most or is_hp(each.name))]
    folded = numbers if owner == desk.seat != GM and len(numbers) > _NUMBERS_IN_SIGHT else []
    tiles = [tile(desk, tracker) for tracker in trackers if tracker not in folded]
    if folded:
        summary = " · ".join(f"{each.name} {each.value}" for each in folded)
        inside = h.div(".eve-group")[[tile(desk, each) for each in folded]]
        tiles.append(parts.fold(summary, inside, key="numbers"))
    return h.div(class_={"eve-group": True, "secret": owner == GM}, data_key=owner)[heading, tiles]


def tile(desk: Desk, tracker: Tracker) -> h.Node:
    figure = h.b[tracker.value, tracker.most is not None and h.small[f"/{tracker.most}"]]
    bar = charts.track(tracker.value, tracker.most) if tracker.look == "bar" and tracker.most else None
    face = [_clock(tracker), h.span(".name")[tracker.name], figure, bar]
    if desk.seat == PUBLIC or desk.seat not in (GM, tracker.owner):
        return h.div(f".eve-tracker.{tracker.look}.fixed", data_key=tracker.name)[h.div(".front")[face]]
    whose = tracker.name if tracker.owner in (desk.seat, PUBLIC) else tracker.title
    edit = controls.pressable(partial(_open, desk, tracker.name, desk.following(tracker.owner)))
    button = h.button(".front", edit, aria_label=f"{whose}: {tracker.reading}", title=tracker.name)[face]

    def step(sign: str, by: int, verb: str) -> h.Node:
        has_room = tracker.most is None or (
            tracker.value < tracker.most if by > 0 else tracker.value > tracker.least
        )
        words = ["track", tracker.name, f"from={tracker.owner}", f"by={by}"]
        tap = partial(desk.nudge, words) if has_room else None
        return controls.button(sign, tap, name=f"{verb} {whose}", repeat=True)

    box = h.div(f".eve-tracker.{tracker.look}", data_key=tracker.name)
    return box[button, step("−", -1, "Lower"), step("+", 1, "Raise")]


def _clock(tracker: Tracker) -> h.Node:
    if tracker.look != "clock" or not (count := tracker.most):
        return None

    def rim(turns: float) -> str:
        return f"{19 * sin(tau * turns / count):.2f} {-19 * cos(tau * turns / count):.2f}"

    def segment(at: int) -> h.Node:
        # Two arcs, since one cannot draw the whole circle of a clock with a single segment.
        arcs = f"A19 19 0 0 1 {rim(at + 0.5)}A19 19 0 0 1 {rim(at + 1)}"
        return h.path(d=f"M0 0L{rim(at)}{arcs}Z", class_="filled" if at < tracker.value else None)

    return h.svg(viewBox="-20 -20 40 40", aria_hidden="true")[[segment(at) for at in range(count)]]


def open_new(desk: Desk, owner: str) -> None:
    held = desk.following(owner)
    controls.open_dialog("New tracker", lambda: _editor(desk, Tracker(name="", owner=held()[0], value=0), []))


def _open(desk: Desk, name: str, owner: Callable[[], Sequence[str]]) -> None:
    tracker = _namesake(desk, name, *owner())
    controls.open_dialog(tracker.title if tracker else name, lambda: _dialog(desk, name, *owner()))


def _dialog(desk: Desk, name: str, owner: str) -> h.Node:
    if not (tracker := _namesake(desk, name, owner)):
        return parts.empty("This tracker is gone.")
    words = ["track", tracker.name, f"from={tracker.owner}"]
    return [change_form(desk, tracker), h.div(".well")[_editor(desk, tracker, words)]]


def change_form(desk: Desk, tracker: Tracker) -> h.Node:
    def change(sign: int, values: controls.Values) -> None:
        act(desk, "track", tracker.name, f"from={tracker.owner}", f"by={sign * amount_in(values)}")

    amount = h.div(".dice-entry")[
        controls.number("amount", f"{tracker.name} is {tracker.reading}. Change it by", low=0),
        controls.submit("Take away", partial(change, -1)),
        controls.submit("Add", partial(change, 1)),
    ]
    return controls.form("tracker-change", amount)


def _namesake(desk: Desk, name: str, owner: str) -> Tracker | None:
    seen = desk.evening.trackers.values()
    return next((each for each in seen if (key(each.name), each.owner) == (key(name), owner)), None)


def _editor(desk: Desk, tracker: Tracker, words: Sequence[str]) -> h.Node:
    """`words` begin a command about this tracker. Without them it is a new one."""

    def save(values: controls.Values) -> None:
        name, most, look = (typed(values, field) for field in ("name", "most", "look"))
        name, owner = named(name, "a tracker"), typed(values, "owner") or desk.seat
        value = entered_number("Value", typed(values, "value") or ("" if words else most or "0"))
        settings = [str(value), f"of={most or 0}", f"as={look}", f"to={owner}"]
        settings.append(f"least={typed(values, 'least') or 0}")
        if words:
            act(desk, *words[:2], *settings, words[2], f"name={name}")
        elif any(
            _namesake(desk, name, each) for each in ((GM, PUBLIC) if owner in (GM, PUBLIC) else [owner])
        ):
            raise Refusal(f"There is a tracker called {name} already.")
        else:
            act(desk, "track", name, *settings)

    owners = {GM: "Only me", PUBLIC: "Everyone", **{name: f"{name}’s own" for name in desk.players}}
    owners.setdefault(tracker.owner, f"Only me, for {tracker.owner}")
    look = "" if tracker.look == ("bar" if tracker.most else "number") else tracker.look
    fields = [
        controls.text("name", "Name", tracker.name, placeholder="Hit points"),
        controls.number("value", "Value", tracker.value if words else None),
        controls.number("most", "Out of (optional)", tracker.most, low=1),
        bool(words and tracker.most) and controls.number("least", "Goes down to", tracker.least, high=0),
        controls.select("look", "Shown as", {"": "Automatic", **LOOKS}, look),
        desk.seat == GM and controls.select("owner", "Who sees it", owners, tracker.owner),
    ]
    remove = controls.button("Remove", partial(act, desk, *words, "remove=yes"), tone="danger")
    buttons = [controls.submit("Save", save, tone="plain"), remove] if words else controls.submit("Add", save)
    return controls.form("tracker", h.div(".fields.eve-fields")[fields], parts.row(buttons))
