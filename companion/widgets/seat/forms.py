"""Forms made from a game's `Option`s, so that nobody has to type a command."""

from collections.abc import Callable, Sequence
from functools import partial

import htpy as h

from companion.core.commands import Field, Option
from companion.core.events import GM
from companion.widgets.kit import controls, parts
from companion.widgets.kit.page import current
from companion.widgets.seat.desk import Desk


def field_input(item: Field) -> h.Node:
    label = f"{item.label} (optional)" if item.optional and item.kind != "flag" else item.label
    if item.kind == "flag":
        return controls.checkbox(item.name, label, bool(item.default), help=item.help)
    if item.kind == "number":
        return controls.number(item.name, label, item.default, low=item.low, high=item.high, help=item.help)
    if item.kind == "choices":
        return controls.chips(item.name, label, item.choices, item.default or (), several=True)
    if item.kind == "choice":
        undecided = item.default is None and (item.optional or len(item.choices) > 1)
        blank = {"": "None" if item.optional else "Choose…"} if undecided else {}
        return controls.select(item.name, label, {**blank, **item.choices}, item.default, help=item.help)
    lines = 3 if item.high is None or item.high > 200 else 1
    return controls.text(item.name, label, str(item.default or ""), lines=lines, help=item.help)


def describe(option: Option, values: controls.Values) -> h.Node:
    """A filled-in option in words, for a confirmation."""
    details = [
        h.li[f"{item.label}: ", h.b[item.describe(item.parse(values.get(item.name)))]]
        for item in option.fields
        if item.words(values.get(item.name))
    ]
    return [h.p[h.b[option.label]], h.ul(".list")[details] if details else None]


def option_form(
    desk: Desk, option: Option, *, seat: str | None = None, confirm: str = "", submit: str = ""
) -> h.Renderable:
    """With `confirm`, a dialog shows the order and that warning before it is sent. The GM can preview."""

    def send(values: controls.Values) -> None:
        words = option.fill(values)
        desk.check(words, seat=seat)
        act: Callable[[], None] = partial(desk.do, words, seat=seat)
        if confirm:
            controls.confirm(
                "Send this?", [describe(option, values), parts.notice(confirm, "warn")], "Send", act
            )
        else:
            act()

    def preview(values: controls.Values) -> None:
        desk.show_preview(option.fill(values), seat=seat)

    return controls.form(
        f"{seat or desk.seat}:{' '.join(option.words)}:{option.label}",
        option.help and parts.muted(option.help),
        h.div(".fields")[[field_input(item) for item in option.fields]] if option.fields else None,
        parts.row(
            controls.submit(submit or option.label, send),
            desk.seat == GM and controls.submit("Preview", preview, tone="plain"),
        ),
    )


def option_picker(
    desk: Desk,
    key: str,
    options: Sequence[Option],
    *,
    seat: str | None = None,
    confirm: str | Callable[[Option], str] = "",
    submit: str = "",
) -> h.Node:
    """A button per option, by group, and the form of the one that is picked. The pick survives a reload."""
    if not options:
        return parts.empty("Nothing can be done just now.")
    memory = current().memory
    picked = next((option for option in options if " ".join(option.words) == memory.get(key)), None)

    def choice(option: Option) -> h.Node:
        pick = partial(memory.update, {key: "" if option is picked else " ".join(option.words)})
        return controls.button(option.label, pick, pressed=option is picked)

    def form(option: Option) -> h.Node:
        warning = confirm(option) if callable(confirm) else confirm
        return h.div(".well")[option_form(desk, option, seat=seat, confirm=warning, submit=submit)]

    groups = list(dict.fromkeys(option.group for option in options))
    return h.div(".stack", data_key=key)[
        [
            [
                len(groups) > 1 and group and h.h3[group],
                parts.row([choice(option) for option in options if option.group == group]),
                form(picked) if picked and picked.group == group else None,
            ]
            for group in groups
        ]
    ]
