"""The way back for a save that is damaged, overwritten or gone."""

import datetime
from collections.abc import Callable
from functools import partial
from pathlib import Path

import htpy as h

from companion.core.errors import LostSave
from companion.saves import library
from companion.saves.copies import SpareCopy
from companion.saves.restoring import restore
from companion.widgets.kit import controls, parts
from companion.widgets.kit.page import notify

_COPIES_IN_SIGHT = 10


def played(save: library.Summary) -> str:
    return datetime.datetime.fromtimestamp(save.modified).strftime("%d %b %Y, %H:%M")


def problem_of(trouble: LostSave) -> str:
    return trouble.problem.replace(str(trouble.path), f"“{trouble.path.stem}”")


def trouble_card(trouble: LostSave, *buttons: h.Node, then: Callable[[], object] | None = None) -> h.Node:
    path = trouble.path
    copy = library.summary(SpareCopy(path).path)
    title = copy.given_title or path.stem
    bring_back = partial(_restore, path, None, then)
    return parts.card(
        title,
        h.p(role="alert")[problem_of(trouble) if path.exists() else "Its file has been moved or deleted."],
        not copy.problem and h.small[f"Its spare copy: {copy.status}", h.br, played(copy)],
        parts.row(
            (path.exists() or not copy.problem)
            and controls.button("Bring it back", bring_back, tone="primary", name=f"Bring back {title}"),
            buttons,
        ),
        mood="bad",
    )


def _restore(path: Path, source: Path | None, then: Callable[[], object] | None) -> None:
    lost = restore(path, source).lost
    controls.close_dialog()
    if then:
        then()
    if not lost:
        notify(f"The game is back: {library.summary(path).status}.")
        return

    def draw() -> h.Node:
        return [h.ul[[h.li[text] for text in lost]], parts.row(controls.button("OK", controls.close_dialog))]

    controls.open_dialog("The game is back, but not all of it", draw)


def delete_button(path: Path) -> h.Node:
    warning = "The game and every copy that Companion has kept of it are deleted. This cannot be undone."
    delete = partial(library.delete_for_good, path)
    ask = partial(controls.confirm, f"Delete {path.stem}?", warning, "Delete it", delete, tone="danger")
    return controls.button("Delete for good", ask, tone="quiet", name=f"Delete {path.stem} for good")


def earlier_button(save: library.Summary) -> h.Node:
    """Offers the games that this file has held before, if it has held any."""
    if not library.earlier(save.path):
        return None

    def row(copy: library.Summary) -> h.Node:
        about = h.div[
            h.b[copy.given_title or save.path.stem], h.br, h.small[f"{copy.status} · {played(copy)}"]
        ]
        return h.div(".save")[
            about, controls.button("Go back to this", partial(_restore, save.path, copy.path, None))
        ]

    def draw() -> h.Node:
        return [
            parts.muted("The game as it is now is kept too, so you can return to it here."),
            [row(copy) for copy in library.earlier(save.path)[:_COPIES_IN_SIGHT]],
        ]

    show = partial(controls.open_dialog, f"Earlier copies of {save.title}", draw)
    return controls.button("Earlier copies", show, tone="quiet", name=f"Earlier copies of {save.title}")
