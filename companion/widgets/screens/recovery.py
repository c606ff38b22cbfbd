"""The way back for a save that is damaged, overwritten or gone."""

import datetime
from collections.abc import Callable
from functools import partial
from pathlib import Path
from textwrap import shorten

import htpy as h

from companion.core.errors import LostSave
from companion.saves import deleting, library
from companion.saves.copies import Overwritten, SpareCopy
from companion.saves.restoring import accept, restore
from companion.widgets.kit import controls, parts
from companion.widgets.kit.page import notify

_COPIES_IN_SIGHT = 10
_LONGEST_LINE = 100


def played(save: library.Summary) -> str:
    return datetime.datetime.fromtimestamp(save.modified).strftime("%d %b %Y, %H:%M")


def problem_of(trouble: LostSave) -> str:
    return trouble.problem.replace(str(trouble.path), f"“{trouble.path.stem}”")


def trouble_card(
    trouble: LostSave, then: Callable[[], object] = lambda: None, other: h.Node = None
) -> h.Node:
    """`then` follows the GM's choice of which file to go on with."""
    path = trouble.path
    copy, earlier = library.summary(SpareCopy(path).path), library.earlier(path)
    title = copy.given_title or path.stem

    def choose(action: Callable[[Path], object]) -> None:
        action(path)
        then()

    bring_back = controls.button(
        "Bring it back", partial(choose, _restore), tone="primary", name=f"Bring back {title}"
    )
    return parts.card(
        title,
        h.p(role="alert")[problem_of(trouble) if path.exists() else "Its file has been moved or deleted."],
        not copy.problem and h.small["Its spare copy: ", _described(copy)],
        parts.row(
            (path.exists() or not copy.problem) and bring_back,
            isinstance(trouble, Overwritten)
            and controls.button("Go on with the file as it is", partial(choose, accept)),
            other,
        ),
        bool(earlier) and parts.fold("Earlier copies", _choices(path, then), key=f"earlier:{path}"),
        mood="bad",
    )


def _described(copy: library.Summary) -> h.Node:
    return [f"{copy.status} · {played(copy)}", h.br, shorten(copy.latest, _LONGEST_LINE, placeholder="…")]


def _restore(path: Path, source: Path | None = None) -> None:
    if not (lost := restore(path, source).lost):
        notify("The game is back.")
        return

    def draw() -> h.Node:
        return [h.ul[[h.li[text] for text in lost]], parts.row(controls.button("OK", controls.close_dialog))]

    controls.open_dialog("The game is back, but not all of it", draw)


def delete_button(path: Path, then: Callable[[], object]) -> h.Node:
    def delete() -> None:
        deleting.delete_for_good(path)
        then()

    warning = "The game and every copy that Companion has kept of it are deleted. This cannot be undone."
    ask = partial(controls.confirm, f"Delete {path.stem}?", warning, "Delete it", delete, tone="danger")
    return controls.button("Delete for good", ask, tone="quiet", name=f"Delete {path.stem} for good")


def _choices(path: Path, then: Callable[[], object]) -> h.Node:
    def go_back(copy: Path) -> None:
        _restore(path, copy)
        then()

    return [
        h.div(".save")[
            h.div[h.b[copy.given_title or path.stem], h.br, h.small[_described(copy)]],
            controls.button("Go back to this", partial(go_back, copy.path)),
        ]
        for copy in library.earlier(path)[:_COPIES_IN_SIGHT]
    ]


def earlier_button(save: library.Summary) -> h.Node:
    """Offers the games that this file has held before, if it has held any."""
    if not library.earlier(save.path):
        return None

    def draw() -> h.Node:
        kept = parts.muted("The game as it is now is kept too, so you can return to it here.")
        return [kept, _choices(save.path, controls.close_dialog)]

    show = controls.opener(f"Earlier copies of {save.title}", draw)
    return controls.button("Earlier copies", show, tone="quiet", name=f"Earlier copies of {save.title}")
