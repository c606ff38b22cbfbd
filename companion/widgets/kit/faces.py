"""Cards on a screen, and the buttons that print them."""

import hashlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import htpy as h

from companion.core.errors import TableError
from companion.core.faces import STYLESHEET, Face, picture_address
from companion.core.game import AnyGame
from companion.play.printing import PAPERS, printed_page
from companion.widgets.kit import controls, parts
from companion.widgets.kit.page import current

_NO_PICTURE = "data:image/svg+xml;base64,PHN2ZyB4bWxucz0iaHR0cDovL3d3dy53My5vcmcvMjAwMC9zdmciLz4="


def face(
    card: Face, *marks: h.Node, classes: Sequence[str] = (), press: Mapping[str, Any] | None = None
) -> h.Node:
    """With the attributes of `controls.pressable`, it is a button."""
    if STYLESHEET not in current().stylesheets:
        current().stylesheets.insert(0, STYLESHEET)
    attributes = {"class": " ".join(["face", *classes]), "style": f"--colour:{card.colour}", **(press or {})}
    if press:
        attributes["aria-description"] = card.description
    attributes["title"] = card.description
    return (h.button if press else h.span)(attributes)[card.contents(_picture(card.picture)), marks]


def _picture(path: Path | None) -> h.Node:
    with suppress(OSError):
        if path:
            key = hashlib.sha256(f"{path}{path.stat().st_mtime_ns}".encode(errors="replace")).hexdigest()[:24]
            return controls.picture(key, "", partial(_address, path))
    return None


def _address(path: Path) -> str:
    """A player can do nothing about a broken picture. Checking and printing tell the designer."""
    with suppress(TableError):
        return picture_address(path)
    return _NO_PICTURE


def copies(count: int) -> h.Node:
    return count != 1 and h.span(".copies")[f"×{count}"]


def gallery(cards: Sequence[Face]) -> h.Node:
    return h.div(".faces.large")[[face(card, card.copies > 1 and copies(card.copies)) for card in cards]]


def printing(game: AnyGame, tables: Any) -> h.Node:
    """For a game that has cards."""
    if not game.faces(tables):
        return None
    pages = {paper.name: partial(printed_page, game, tables, key) for key, paper in PAPERS.items()}
    return parts.card(
        "Print the cards",
        parts.muted("Poker size, with cut marks and a rules sheet. Print at 100%, or save as a PDF."),
        parts.row([controls.print_page(f"Print on {name}", page) for name, page in pages.items()]),
    )
