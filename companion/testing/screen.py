"""A page driven without a browser: find a control by its label, and press it as the browser would."""

import base64
from collections.abc import Callable
from typing import Any, Self

from bs4 import BeautifulSoup

from companion.saves import Session
from companion.widgets.kit.page import Page, Panel
from companion.widgets.screens.board_frame import BoardFrame
from companion.widgets.screens.console_frame import ConsoleFrame


class Screen:
    """A console or a board to press and read.

    >>> with Session.create("pig.companion", "pig") as session:
    ...     "Your turn" in Screen.board(session, "Ilse").text
    True
    """

    def __init__(self, build: Callable[[], Panel]) -> None:
        self.page = Page(build)

    @classmethod
    def console(cls, session: Session) -> Self:
        return cls(lambda: ConsoleFrame(session))

    @classmethod
    def board(cls, session: Session, seat: str) -> Self:
        return cls(lambda: BoardFrame(session, seat))

    @property
    def soup(self) -> Any:
        self.page.tick()
        return BeautifulSoup(self.page.html, "html.parser")

    @property
    def text(self) -> str:
        return " ".join(self.soup.get_text(" ").split())

    @property
    def error(self) -> str | None:
        """The refusal on display, if there is one."""
        return self.page.message[1] if self.page.message and self.page.message[0] == "bad" else None

    def buttons(self, label: str) -> list[Any]:
        """The buttons within reach that have this label, or else those whose label contains it."""
        soup = self.soup
        named = [
            ({" ".join(button.get_text(" ").split()), button.get("aria-label", "")}, button)
            for button in (soup.select_one(".dialog") or soup).find_all("button")
        ]
        exact = [button for names, button in named if label in names]
        return exact or [button for names, button in named if any(label in name for name in names)]

    def press(self, label: str, index: int = 0, /, **values: Any) -> Self:
        """Press a button. For a form's button, `values` replace what its inputs hold."""
        found = [button for button in self.buttons(label) if not button.has_attr("disabled")]
        assert found, f"no enabled button {label!r} in: {self.text}"
        button = found[index]
        if button.has_attr("data-submit"):
            form = button.find_parent("form")
            held = _values(form)
            assert set(values) <= set(held), f"the form has only {list(held)}"
            return self._act(button["data-submit"], held | values, form["data-form"])
        return self._act(button["data-click"], None)

    def change(self, name: str, value: Any) -> Self:
        """Change an input that reports at once."""
        return self._act(self.soup.find(attrs={"name": name, "data-change": True})["data-change"], value)

    def upload(self, name: str, data: bytes, index: int = 0) -> Self:
        file = {"name": name, "size": len(data), "data": base64.b64encode(data).decode()}
        return self._act(self.soup.select("[data-upload]")[index]["data-upload"], file)

    def paste(self, html: str) -> Self:
        """Paste from a web page into the box that takes it."""
        return self._act(self.soup.select_one("[data-paste]")["data-paste"], {"html": html})

    def downloaded(self) -> bytes:
        return base64.b64decode([m for m in self.page.outbox if m["type"] == "download"][-1]["data"])

    def _act(self, control: Any, value: Any, form: str = "") -> Self:
        self.page.handle(
            {"type": "act", "frame": self.page.frame, "control": int(control), "value": value, "form": form}
        )
        return self


def _values(form: Any) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for item in form.select("[name]"):
        name, checked = item["name"], item.has_attr("checked")
        if item.name == "select":
            option = item.find("option", selected=True) or item.find("option")
            values[name] = option["value"] if option else ""
        elif item.name == "textarea":
            values[name] = item.get_text()
        elif item.has_attr("data-several"):
            values[name] = values.get(name, []) + ([item["value"]] if checked else [])
        elif item["type"] == "radio":
            values[name] = item["value"] if checked else values.get(name, "")
        else:
            values[name] = (
                ("yes" if checked else "no") if item["type"] == "checkbox" else item.get("value", "")
            )
    return values
