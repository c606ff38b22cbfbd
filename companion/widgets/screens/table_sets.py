"""The sets of tables that a screen can offer for a game."""

import os
import re
from pathlib import Path

from companion.core.errors import Refusal
from companion.core.files import Folder, data_folder, standard_folder, variants
from companion.core.game import AnyGame
from companion.core.names import fold
from companion.saves.folder import recall
from companion.saves.paths import LAB_VARIABLE

STANDARD, EDITED = "standard", "edited"
SAVED = "saved:"


def _saved_in(game: AnyGame) -> Path:
    return data_folder() / "variants" / game.name


def variant_folder(game: AnyGame, name: str) -> Path:
    """Where a variant that is saved from a screen goes."""
    name = " ".join(name.split())
    if not re.fullmatch(r"\w([\w -]{0,58}\w)?", name):
        raise Refusal("Name the variant with letters, digits, spaces and hyphens, up to 60 of them.")
    if fold(name) in map(fold, TableSets(game).labels.values()):
        raise Refusal(f"There are already tables called “{name}”. Choose another name.")
    return _saved_in(game) / name


class TableSets:
    def __init__(self, game: AnyGame, given: Folder | None = None) -> None:
        self.labels = {STANDARD: "Standard"}
        self._folders: dict[str, Folder | None] = {STANDARD: None}
        for name in variants(game):
            self.labels[name], self._folders[name] = name.capitalize(), standard_folder(game) / name
        for folder in sorted(_saved_in(game).glob("[!.]*/")):
            self.labels[SAVED + folder.name], self._folders[SAVED + folder.name] = folder.name, folder
        lab = os.environ.get(LAB_VARIABLE) or recall("last-lab")
        edited = given or (Path(lab, "tables", game.name) if lab else None)
        if edited and (given or Path(edited).is_dir()):
            self.labels[EDITED], self._folders[EDITED] = "My edited tables", edited
        preferred = given or os.environ.get(LAB_VARIABLE)
        self.default = EDITED if preferred and EDITED in self.labels else STANDARD
        self.watch(STANDARD)

    def folder(self, choice: str) -> Folder | None:
        return self._folders.get(choice)

    def watch(self, choice: str) -> None:
        """Call it just before reading a set's files, and `changed` will tell of any later edit."""
        self._watched = self.folder(choice) if choice == EDITED or choice.startswith(SAVED) else None
        self._stamp = _stamp(self._watched)

    def changed(self) -> bool:
        return _stamp(self._watched) != self._stamp


def _stamp(folder: Folder | None) -> set[tuple[str, int, int]]:
    try:
        files = {path.name: path.stat() for path in Path(folder).iterdir()} if folder else {}
    except OSError:  # An editor may be swapping a file just now. Reading the tables reports the rest.
        return set()
    return {(name, file.st_mtime_ns, file.st_size) for name, file in files.items()}
