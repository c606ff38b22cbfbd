"""One-file games on the home screen: finding them, and a save whose file has changed."""

from collections.abc import Callable
from pathlib import Path

import htpy as h

from companion.core.errors import ChangedRules, CompanionError
from companion.core.files import data_folder
from companion.core.game import AnyGame
from companion.play import catalog, game_files
from companion.play.catalog import PACKAGES
from companion.rules.version import Version
from companion.widgets.kit import controls, parts
from companion.widgets.screens.onefile.editing import CHANGED, offer_switch


class OneFileGames:
    """A broken file gets a card that says why, and is run again only once it has been edited."""

    def __init__(self) -> None:
        self._stamp: object = None
        self._found: dict[str, AnyGame | str] = {}

    def changed(self) -> bool:
        return self._stamp is not None and self._stamp != _stamp()

    def cards(self, card: Callable[[str], h.Node]) -> h.Node:
        if self._stamp != (stamp := _stamp()):
            self._stamp, self._found = (
                stamp,
                {name: _load(name, load) for name, load in game_files.by_name().items()},
            )
        versions = [game.capability(Version) for game in self._found.values() if not isinstance(game, str)]
        used = {file for each in versions if each and each.sources for file in each.sources.files}
        shipped = game_files.examples().keys() - {path.stem for path in game_files.own_files()}
        cards = {
            name: parts.card(name, h.pre[found], mood="bad") if isinstance(found, str) else card(name)
            for name, found in self._found.items()
            if not (isinstance(found, str) and f"{name}.py" in used)
        }
        own = [drawn for name, drawn in cards.items() if name not in shipped]
        examples = [drawn for name, drawn in cards.items() if name in shipped]
        folder = h.code[str(data_folder() / "games")]
        return [
            h.h2["Games in one file"],
            parts.muted(["Put a game of your own in ", folder, ", and it appears here."]),
            parts.grid(own, width=300) if own else None,
            parts.fold(
                f"{len(examples)} examples, with cards, boards and dice",
                parts.grid(examples, width=300),
                key="examples",
            ),
        ]


def _stamp() -> list[tuple[Path, int]]:
    try:
        return [(path, path.stat().st_mtime_ns) for path in sorted((data_folder() / "games").glob("*"))]
    except OSError:  # An editor may be swapping a file just now.
        return []


def _load(name: str, loader: Callable[[], AnyGame]) -> AnyGame | str:
    if name.casefold() in PACKAGES:
        return f"Companion has a game called {name} already. Give the file another name."
    try:
        return loader()
    except CompanionError as error:
        return str(error)


def offer_rules(save: Path, changed: ChangedRules, resume: Callable[[], object]) -> None:
    """For a save whose own version is not to be had: offer the file as it is now."""

    def switch() -> None:
        offer_switch(save, catalog.game(changed.present), resume)

    advice = f"If you have the file and trust it, put it in {data_folder() / 'games'}."

    def draw() -> h.Node:
        return [
            h.p[f"{changed.problem} ", not changed.present and advice],
            parts.row(
                bool(changed.present) and controls.button(CHANGED, switch),
                controls.button("Cancel", controls.close_dialog, tone="quiet"),
            ),
        ]

    controls.open_dialog("The game’s file is not as it was", draw)
