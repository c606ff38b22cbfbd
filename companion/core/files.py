"""Finding the files that ship with Companion, and reading a folder of tables."""

import os
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, TypeVar

from companion.core.defaults import with_defaults
from companion.core.dials import with_dials
from companion.core.errors import TableError
from companion.core.game import Game, State
from companion.core.names import check_room
from companion.core.sheets import Sheet, decode, parse_sheet, read_bytes
from companion.core.tables import TableFiles

Tables = TypeVar("Tables")
Folder = str | os.PathLike[str]
_PACKAGE = Path(__file__).resolve().parent.parent
_SUFFIXES = (".toml", ".csv")
#: Each game's standard tables, with the times and sizes that their files had.
_STANDARD: dict[str, tuple[object, Any]] = {}


def bundled(folder: str) -> Path:
    """A folder such as `tables` or `notebooks`: the copy in an installed wheel, else the repository's."""
    packaged = _PACKAGE / "data" / folder
    return packaged if packaged.is_dir() else _PACKAGE.parent / folder


def data_folder() -> Path:
    if home := os.environ.get("COMPANION_HOME"):
        return Path(home).resolve()
    from platformdirs import user_data_path

    return user_data_path("companion", appauthor=False)


def table_names(folder: Path, suffixes: Collection[str] = _SUFFIXES) -> list[str]:
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        raise TableError(f"cannot be read as a folder ({error.strerror})", file=str(folder)) from None
    # Editors and spreadsheets leave lock files beside what they have open.
    return [path.name for path in paths if path.suffix in suffixes and not path.name.startswith((".", "~"))]


def _read(folder: Path) -> dict[str, str]:
    return {name: decode(read_bytes(folder / name), name) for name in table_names(folder)}


def _read_own(game: Game[Tables, State], folder: Path) -> dict[str, str]:
    found: dict[str, str] = {}
    for name in table_names(folder, (*_SUFFIXES, ".tsv", ".xlsx")):
        path = folder / name
        if tables := game.own_table(path):
            if twice := found.keys() & tables.keys():
                raise TableError(f"another file in this folder is also {min(twice)}", file=str(path))
            found |= tables
        elif path.suffix in _SUFFIXES:
            found[name] = decode(read_bytes(path), name)
    return found


def standard_folder(game: Game[Tables, State]) -> Path:
    """`tables/<game>`, unless the game keeps a `tables` folder beside its own code."""
    import inspect

    own = Path(inspect.getfile(type(game))).parent / "tables"
    return own if own.is_dir() else bundled("tables") / game.name


def table_files(game: Game[Tables, State], folder: Folder | None = None) -> TableFiles:
    """The standard tables, with each file that `folder` holds taking the place of its namesake.

    `folder` is the game's own, or the one above it, or the name of a bundled variant.
    """
    own = game.own_files()
    files = _read(standard_folder(game)) if own is None else dict(own)
    if folder is None:
        return files
    path = Path(folder)
    if str(folder) in variants(game) and not path.exists():
        path = standard_folder(game) / path
    elif (path / game.name).is_dir():
        path /= game.name
    edited = _read(path) if own is None else _read_own(game, path)
    if not edited.keys() & files.keys():
        problem = f"this folder holds no table of {game.title}; they are {', '.join(files)}"
        raise TableError(problem, file=str(path))
    if strays := sorted(edited.keys() - files.keys()):
        problem = f"{game.title} has no table of this name; its tables are {', '.join(files)}"
        raise TableError(problem, file=str(path / strays[0]))
    return files | edited if own is None else with_defaults(game, files | edited)


def variants(game: Game[Tables, State]) -> list[str]:
    """The bundled reskins: subfolders of the standard tables."""
    if game.own_files() is not None:
        return []
    folders = sorted(standard_folder(game).iterdir())
    return [path.name for path in folders if path.is_dir() and not path.name.startswith(".")]


def read_roster(players: int | Folder) -> Sheet:
    """A roster from its file, or of so many numbered players."""
    if isinstance(players, int) or (os.fspath(players).isdecimal() and not Path(players).exists()):
        check_room(count := int(str(players)[:12]))
        return Sheet.of("The roster", [["player"], *([f"Player {seat + 1}"] for seat in range(count))])
    return parse_sheet(read_bytes(Path(players)), Path(players).name)


def load_tables(
    game: Game[Tables, State], folder: Folder | None = None, dials: Mapping[str, object] | None = None
) -> Tables:
    return game.load_tables(with_dials(table_files(game, folder), dials or {}))


def resolve_tables(game: Game[Tables, State], tables: Tables | Folder | None) -> Tables:
    """What a public function's `tables=` means: the standard ones, a folder, or tables already loaded."""
    if tables is None and game.own_files() is not None:  # Its name may be that of another file too.
        return load_tables(game)
    if tables is None:
        folder = standard_folder(game)
        found = {path: path.stat() for path in (folder / name for name in table_names(folder))}
        stamps = {path: (status.st_mtime_ns, status.st_size) for path, status in found.items()}
        if game.name not in _STANDARD or _STANDARD[game.name][0] != stamps:
            _STANDARD[game.name] = stamps, load_tables(game)
        standard: Tables = _STANDARD[game.name][1]
        return standard
    return load_tables(game, tables) if isinstance(tables, str | os.PathLike) else tables
