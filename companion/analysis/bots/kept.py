"""Arrays that a bot took long to work out, kept in the data folder under their rules and tables."""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from companion.core.files import data_folder
from companion.core.game import AnyGame
from companion.core.writing import aside
from companion.rules.loading import has_strayed
from companion.rules.packed_rules import packed_rules
from companion.rules.version import Version


class Kept:
    """It only saves time, so a folder that cannot be written is no fault. `latest` files stay in it."""

    def __init__(self, game: AnyGame, folder: str, latest: int, *made_from: object) -> None:
        self._game, self._latest, self._file = game, latest, None
        if (version := game.capability(Version)) and version.digest is not None:
            source = version.digest or Path(packed_rules(game).blueprint.file).read_text(encoding="utf-8")
            name = hashlib.sha256(repr((source, *made_from)).encode()).hexdigest()
            self._file = data_folder() / folder / f"{name[:32]}.npz"

    def read(self) -> dict[str, Any] | None:
        if self._file:
            with suppress(OSError, ValueError, EOFError, BadZipFile), np.load(self._file) as kept:
                return dict(kept)
        return None

    def write(self, arrays: Mapping[str, Any]) -> None:
        if not self._file or has_strayed(self._game):
            return
        with suppress(OSError):
            with aside(self._file) as draft:
                np.savez(draft, **arrays)
            files = sorted(self._file.parent.glob("*.npz"), key=lambda path: path.stat().st_mtime)
            for old in files[: -self._latest]:
                old.unlink()
