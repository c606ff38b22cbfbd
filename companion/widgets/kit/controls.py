"""Things to press and fill in. Call them while a panel renders.

An input inside a `form` keeps its draft in the browser, across redraws and reloads, until a `submit` takes
it, `discard` drops it or its dialog closes. If the value that is drawn changes, the draft gives way and
says so. A draft belongs to its screen, its dialog's title and its form's key. A player who is named in
those, or chosen in it, is followed through a rename.

An input with `on_change` reports at once. A handler fails by raising a `CompanionError`.
"""

import base64
import binascii
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, Literal

import htpy as h

from companion.core.errors import Refusal, refusing
from companion.core.numbers import whole
from companion.core.sheets import MAX_FILE_BYTES, check_size
from companion.widgets.kit.page import LiveInput, current
from companion.widgets.kit.people import nameless, renames, with_names

Tone = Literal["plain", "primary", "danger", "quiet"]
#: What a form held: text by input name, "yes" or "no" for a checkbox, a list for `chips(several=True)`.
Values = Mapping[str, Any]
Choices = Mapping[str, str] | Sequence[str]


def pressable(on_click: Callable[[], object] | None, *, repeat: bool = False) -> dict[str, Any]:
    """Attributes that make any `button` element act, as in `h.button(".tile", pressable(f))`.

    The second click of a double click is dropped unless `repeat` is set. Without a handler it is disabled.
    """
    if on_click is None:
        return {"type": "button", "disabled": True}
    return {"type": "button", "data-click": current().register(lambda _: on_click()), "data-repeat": repeat}


def button(
    label: h.Node,
    on_click: Callable[[], object] | None,
    *,
    tone: Tone = "plain",
    hint: str = "",
    name: str = "",
    pressed: bool | None = None,
    repeat: bool = False,
) -> h.Renderable:
    """`name` is for screen readers where the label is a symbol; `pressed` makes it a toggle."""
    state = None if pressed is None else str(pressed).lower()
    attributes = pressable(on_click, repeat=repeat or pressed is not None)
    return h.button(
        f".button.{tone}", attributes, title=hint or None, aria_label=name or None, aria_pressed=state
    )[label]


def form(key: str, *children: h.Node) -> h.Renderable:
    """`key` names the thing being edited, so it differs between things and stays between redraws."""
    page = current()
    return h.form(
        ".form", data_form=page.draft_of(key), data_key=nameless(key, page.people), novalidate=True
    )[children]


def discard(key: str, field: str = "") -> None:
    """From a handler: drop the draft of a form that is in no dialog, or one field of it."""
    current().discard(current().draft_of(key), field)


def submit(
    label: h.Node, on_submit: Callable[[Values], object], *, tone: Tone = "primary", keep: bool = False
) -> h.Renderable:
    """Send the enclosing form, then clear it unless the handler refuses or `keep` is set."""
    control = current().register(lambda values: on_submit(values if isinstance(values, dict) else {}))
    return h.button(f".button.{tone}", type="submit", data_submit=control, data_keep=keep)[label]


def _live(
    name: str, value: object, on_change: Callable[[Any], object] | None, read: Callable[[Any], Any] = str
) -> dict[str, Any]:
    if on_change is None:
        return {}
    live = LiveInput("" if value is None else str(value), lambda entered: on_change(read(entered)))
    current().live[name] = live
    return {"data-change": current().register(live.change)}


def _whole(label: str, low: int | None, high: int | None) -> Callable[[Any], int]:
    def read(value: Any) -> int:
        with refusing(label):
            entered = whole(value)
        entered = entered if low is None else max(low, entered)
        return entered if high is None else min(high, entered)

    return read


def _labelled(label: str, name: str, control: h.Node, help: str, wide: bool = False) -> h.Renderable:
    caption = h.label[h.span(".label")[label], control]
    return h.div(class_=["field", {"wide": wide}], data_key=name)[caption, help and h.small[help]]


def _pairs(choices: Choices) -> Iterable[tuple[str, str]]:
    return choices.items() if isinstance(choices, Mapping) else ((item, item) for item in choices)


def _person(choice: str) -> str | None:
    people = current().people
    return f"#{people[choice]}" if choice in people else None


def text(
    name: str,
    label: str,
    value: str = "",
    *,
    on_change: Callable[[str], object] | None = None,
    placeholder: str = "",
    lines: int = 1,
    help: str = "",
    eager: bool = False,
) -> h.Renderable:
    """`on_change` is called when the field is left or, if it is `eager`, as each key is typed."""
    live = _live(name, value, on_change) | {"data-eager": eager}
    attributes = {"name": name, "placeholder": placeholder or None, "aria-label": label, **live}
    if lines > 1:
        return _labelled(label, name, h.textarea(attributes, rows=lines)[value], help, wide=True)
    return _labelled(label, name, h.input(attributes, type="text", value=value, autocomplete="off"), help)


def paste_box(
    name: str,
    label: str,
    value: str,
    on_html: Callable[[str, str, str], object],
    *,
    limit: int,
    placeholder: str,
) -> h.Renderable:
    """A box for text. A paste from a web page gives `on_html` its HTML, and the text on either side of it."""

    def receive(pasted: Any) -> None:
        if not isinstance(pasted, dict) or not pasted.get("html"):
            raise Refusal("That is too much to paste at once. Copy less of the page.")
        on_html(*(str(pasted.get(part, "")) for part in ("html", "before", "after")))

    attributes = {"data-paste": current().register(receive), "data-limit": limit}
    box = h.textarea(attributes, name=name, rows=5, placeholder=placeholder, aria_label=label)[value]
    return _labelled(label, name, box, "", wide=True)


def moment(name: str, label: str) -> h.Renderable:
    """A day and a time, inside a form. The form's `zone` then names the browser's time zone."""
    zone = h.input(type="hidden", name="zone", data_zone=True)
    return _labelled(label, name, [h.input(type="datetime-local", name=name, aria_label=label), zone], "")


def number(
    name: str,
    label: str,
    value: int | None = None,
    *,
    low: int | None = None,
    high: int | None = None,
    on_change: Callable[[int], object] | None = None,
    help: str = "",
) -> h.Renderable:
    live = _live(name, value, on_change, _whole(label, low, high))
    return _labelled(
        label, name, h.input(live, type="number", name=name, value=value, min=low, max=high), help
    )


def slider(
    name: str,
    label: str,
    value: int,
    low: int,
    high: int,
    on_change: Callable[[int], object],
    *,
    step: int = 1,
    shown: str = "",
) -> h.Renderable:
    """Whole numbers only. For tenths, slide over 0 to 10 and pass the real value as `shown`."""
    live = _live(name, value, on_change, _whole(label, low, high))
    track = h.input(
        live, type="range", name=name, min=low, max=high, step=step, value=value, aria_label=label
    )
    return h.div(".field.slider", data_key=name)[
        h.label[h.span(".label")[label, h.b[shown or str(value)]], track]
    ]


def _among(choices: Choices) -> Callable[[Any], str]:
    def read(value: Any) -> str:
        if str(value) not in choices:
            raise Refusal("That is not one of the choices.")
        return str(value)

    return read


def select(
    name: str,
    label: str,
    choices: Choices,
    value: str | None = None,
    *,
    on_change: Callable[[str], object] | None = None,
    help: str = "",
) -> h.Renderable:
    options = [
        h.option(value=key, selected=key == value, data_person=_person(key))[caption]
        for key, caption in _pairs(choices)
    ]
    menu = h.select(_live(name, value, on_change, _among(choices)), name=name, aria_label=label)
    return _labelled(label, name, menu[options], help)


def chips(
    name: str, label: str, choices: Choices, picked: Sequence[str] = (), *, several: bool = False
) -> h.Renderable:
    """All the choices in sight, inside a form."""
    kind = "checkbox" if several else "radio"
    boxes = [
        h.label(".chip")[
            h.input(
                type=kind,
                name=name,
                value=key,
                checked=key in picked,
                data_several=several,
                data_person=_person(key),
            ),
            h.span[caption],
        ]
        for key, caption in _pairs(choices)
    ]
    return h.fieldset(".field.wide", data_key=name)[h.legend(".label")[label], h.div(".row")[boxes]]


def checkbox(
    name: str,
    label: str,
    value: bool = False,
    *,
    on_change: Callable[[bool], object] | None = None,
    help: str = "",
) -> h.Renderable:
    live = _live(name, "yes" if value else "no", on_change, lambda answer: answer == "yes")
    box = h.input(live, type="checkbox", name=name, checked=value)
    return h.div(".field.tick", data_key=name)[h.label(".chip")[box, h.span[label]], help and h.small[help]]


def tabs(key: str, choices: Choices, *, label: str = "Sections") -> tuple[str, h.Renderable]:
    """The open tab, which survives a reload, and the bar that switches it."""
    memory, pairs = current().memory, dict(_pairs(choices))
    chosen = memory.chosen(key, pairs)

    def tab(value: str) -> h.Renderable:
        press = pressable(lambda: memory.update({key: value}), repeat=True)
        return h.button(".tab", press, aria_current="true" if value == chosen else None)[pairs[value]]

    return chosen, h.nav(".tabs", aria_label=label, data_key=key)[[tab(value) for value in pairs]]


def upload(
    label: str, on_file: Callable[[str, bytes], object], accept: str = "", limit: int = MAX_FILE_BYTES
) -> h.Renderable:
    """`on_file` gets the name and the content. The browser does not send a file that is past the limit."""

    def receive(file: Any) -> None:
        try:
            name = str(file["name"])[:200]
            check_size(name, int(file["size"]), limit)
            data = base64.b64decode(file["data"])
        except (KeyError, TypeError, ValueError, binascii.Error):
            raise Refusal("The file did not arrive whole. Please choose it again.") from None
        check_size(name, len(data), limit)
        on_file(name, data)

    picker = h.input(type="file", accept=accept, data_upload=current().register(receive), data_limit=limit)
    return h.label(".button.plain.upload")[picker, label]


def download(label: str, filename: str, content: Callable[[], str | bytes]) -> h.Renderable:
    def send() -> None:
        data = content()
        if isinstance(data, str):
            # Excel takes a CSV file without a byte-order mark for a Windows encoding.
            data = data.encode("utf-8-sig" if filename.endswith(".csv") else "utf-8")
        current().outbox.append(
            {"type": "download", "name": filename, "data": base64.b64encode(data).decode()}
        )

    return button(label, send)


def print_page(label: str, page: Callable[[], str], *, name: str = "") -> h.Renderable:
    """Open the browser's print dialog on a whole HTML page."""
    return button(label, lambda: current().outbox.append({"type": "print", "html": page()}), name=name)


def picture(key: str, description: str, address: Callable[[], str]) -> h.Renderable:
    """An image whose data address the browser fetches once for each `key`, however often it is drawn."""
    current().offer_picture(key, address)
    return h.img(data_picture=key, data_key=key, alt=description)


def copy(label: str, content: str, *, then: Callable[[], object] | None = None) -> h.Renderable:
    return h.button(".button.plain", pressable(then) if then else {"type": "button"}, data_copy=content)[
        label
    ]


def open_dialog(title: str, body: Callable[[], h.Node]) -> None:
    """Show `body`, drawn afresh each time, over the page until `close_dialog`. Call it from a handler."""
    page, people = current(), current().people

    def content() -> h.Node:
        try:
            return body()
        except Refusal as refusal:  # What it is about may have gone since it opened.
            return h.p(".empty")[str(refusal)]

    def draw() -> h.Node:
        heading = h.h2("#dialog-title")[with_names(title, renames(people, page.people))]
        close = h.button(".button.quiet", pressable(close_dialog), aria_label="Close", data_close=True)["✕"]
        return [h.header[heading, close], h.div(".stack")[page.guarded(content)]]

    page.open_dialog(title, draw)


def opener(title: str, body: Callable[..., h.Node], *args: object) -> Callable[[], None]:
    """A handler that opens a dialog on `body(*args)`."""
    return partial(open_dialog, title, partial(body, *args))


def close_dialog() -> None:
    """Close it, and discard what was entered in it."""
    current().close_dialog()


def close_when_saved(events: object) -> None:
    """For a command's `then`. Until its step is saved, the dialog may be asking for dice."""
    close_dialog()


def confirm(
    title: str, body: h.Node, label: str, action: Callable[[], object], *, tone: Tone = "primary"
) -> None:
    """Ask before doing something. `body` holds no controls. A form keeps its draft until it succeeds."""
    go_on = current().postpone(action)

    def agree() -> None:
        close_dialog()
        go_on()

    def draw() -> h.Node:
        buttons = [button(label, agree, tone=tone), button("Cancel", close_dialog)]
        return [h.p[body] if isinstance(body, str) else body, h.div(".row")[buttons]]

    open_dialog(title, draw)
