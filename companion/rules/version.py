"""Which version of its files a game was run from, and what that makes of a save from another version."""

import tomllib
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from companion.core.defaults import DIALS, STANDARD
from companion.core.errors import TableError
from companion.core.game import AnyGame
from companion.core.tables import TableFiles

if TYPE_CHECKING:  # Every save asks for this capability, and most games have no use for these modules.
    from companion.rules.packed_rules import PackedRules
    from companion.rules.sources import Sources


@dataclass(eq=False)
class Version:
    """A capability, of a game whose rules may be edited while a save goes by them."""

    rules: "PackedRules"
    #: Empty for a shipped example, which a save knows by its name, and `None` for a class in no file.
    digest: str | None
    #: The files that it was run from, unless Python imported it.
    sources: "Sources | None" = None

    def standard_sheets(self) -> dict[str, str]:
        """For a save to hold, so that its own changes to a sheet can be told from the designer's."""
        return {STANDARD + file: cards.sheet.text for _, file, cards in self.rules.sheets()}

    def load_tables(self, files: TableFiles) -> Any:
        """A save may hold a dial that the game's file has since lost, or given another type."""
        saved, taken = tomllib.loads(files[DIALS]), self.saved_dials(files)
        return self.rules.load_tables(files) if taken == saved else self._under(files, taken)

    def saved_dials(self, files: TableFiles) -> dict[str, Any]:
        """Those of a save's dials that this version can take."""
        saved, known = tomllib.loads(files[DIALS]), self.rules.blueprint.rules.Tables.model_fields
        with suppress(TableError):
            if saved.keys() <= known.keys():
                self.rules.load_tables(files)
                return saved
        taken: dict[str, Any] = {}
        for name in (name for name in saved if name in known):
            with suppress(TableError):
                self._under(files, taken | {name: saved[name]})
                taken[name] = saved[name]
        return taken

    def _under(self, files: TableFiles, dials: dict[str, Any]) -> Any:
        import tomlkit

        return self.rules.load_tables({**files, DIALS: tomlkit.dumps(dials)})


def sources_of(game: AnyGame) -> "Sources | None":
    version = game.capability(Version)
    return version.sources if version else None
