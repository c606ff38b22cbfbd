"""A one-file game's dials all have defaults, so its variant holds only those that were turned."""

from collections.abc import MutableMapping
from typing import Any

from pydantic import BaseModel

from companion.core.errors import TableError
from companion.core.game import AnyGame
from companion.core.tables import TableFiles

DIALS = "rules.toml"
#: Among a save's tables, before the name of a sheet of cards: that sheet as the game's own files had it,
#: and the cards that edits have taken out of it.
STANDARD, RETIRED = "standard:", "retired:"


def without_defaults(game: AnyGame, files: TableFiles) -> dict[str, str]:
    """These files without the dials that are as standard, which the game may later change or drop."""
    import tomlkit

    def drop(table: MutableMapping[str, Any], tables: BaseModel, standard: BaseModel) -> None:
        for name, value in tables:
            if name not in table:
                continue
            if value == getattr(standard, name, None):
                del table[name]
            elif isinstance(value, BaseModel):
                # Where a file names a group, the dials that it leaves out take the group's own defaults.
                drop(table[name], value, type(value).model_construct())

    drop(document := tomlkit.parse(files[DIALS]), tables := game.load_tables(files), type(tables)())
    return {**files, DIALS: document.as_string()}


def with_defaults(game: AnyGame, files: TableFiles) -> TableFiles:
    """These files with every dial written out, so that each can be set, and a save keeps them all."""
    import tomlkit

    def fill(table: MutableMapping[str, Any], values: dict[str, Any]) -> None:
        for name, value in values.items():
            if name not in table:
                table[name] = value
            elif isinstance(value, dict):
                fill(table[name], value)

    try:
        tables = game.load_tables(files)
    except TableError:  # Whoever loads them tells of it, unless a dial that is yet to be set mends it.
        return files
    if DIALS not in files or not isinstance(tables, BaseModel):
        return files
    fill(document := tomlkit.parse(files[DIALS]), tables.model_dump(mode="json", exclude_none=True))
    return {**files, DIALS: document.as_string()}
