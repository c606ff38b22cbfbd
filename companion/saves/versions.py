"""What a save knows of the other versions of its one-file game.

`game_files` is imported late, so that the pages of other games do not pay for it.
"""

import json
from pathlib import Path
from typing import NamedTuple

from companion.core.defaults import RETIRED, STANDARD
from companion.core.errors import ChangedRules, Refusal
from companion.core.game import AnyGame
from companion.core.tables import TableFiles
from companion.rules.version import Version, sources_of
from companion.saves.store import Store
from companion.saves.timeline import EARLIER_RULES, PLACE, RULES_FILE, version_of

#: The key in a save for the digest of a kept copy that the GM has chosen over the file as it is.
CHOSEN_COPY = "chosen-copy"


def noted(game: AnyGame, version: Version, files: TableFiles) -> TableFiles:
    """A save's tables with the version that they are for, of which a copy is kept."""
    from companion.play import game_files, kept_copies

    if version.digest is None:
        raise Refusal(
            f"A save could not find {game.title} again, as it is in no file. Put it in one, in a notebook "
            f"with %%writefile {game.name}.py, and name that."
        )
    if version.digest and version.sources:  # Any other is found by its name.
        game_files.remember(version.sources)
        if not kept_copies.is_copy(file := version.sources.file):
            files = {**files, PLACE: kept_copies.place_of(file)}
    return {**files, **version.standard_sheets(), RULES_FILE: version.digest}


def notes_in(files: TableFiles) -> dict[str, str]:
    """What a save's tables hold about the game's version. It stays when other tables are adopted."""
    return {
        key: files[key]
        for key in files
        if key.startswith((RULES_FILE, EARLIER_RULES, PLACE, STANDARD, RETIRED))
    }


class _Noted(NamedTuple):
    name: str
    #: The digests of the game's version, of the one before, and of its file's path.
    digest: str
    earlier: str | None
    place: str


class Versions:
    def __init__(self, store: Store) -> None:
        self._store = store

    def _noted(self) -> _Noted:
        store = self._store
        with store.database.transaction():
            files = json.loads(store.get(store.head().tables))
            digests = version_of(store, files) or "", files.get(EARLIER_RULES), files.get(PLACE, "")
            return _Noted(store.records.save.game, *digests)

    def file(self) -> Path | None:
        """Where the game is being worked on. A shipped example has no such place."""
        from companion.play import game_files

        name, digest, _, place = self._noted()
        return game_files.file_of(name, digest, place) if digest else None

    def unanswered_edit(self, game: AnyGame) -> ChangedRules | None:
        """The question to put, if the game's files have been edited and nobody has said which rules hold."""
        if not (sources := sources_of(game)) or not (file := self.file()) or sources.is_at(file):
            return None
        from companion.play import game_files

        with self._store.database.transaction():
            if self._store.extra(CHOSEN_COPY) == sources.digest:
                return None
        name, digest, _, place = self._noted()
        return game_files.changed(self._store.database.path, name, digest, place=place)

    def refuse_unanswered_edit(self, game: AnyGame) -> None:
        if question := self.unanswered_edit(game):
            raise question

    def earlier_digest(self) -> str | None:
        return self._noted().earlier

    def earlier(self) -> AnyGame:
        """The version that the save went by before this one."""
        from companion.play import game_files

        name, _, digest, place = self._noted()
        return game_files.of_save(self._store.database.path, name, digest or "", place)
