"""Working out what a path holds, for `companion check`."""

from functools import cached_property
from pathlib import Path

from companion.core.chance import SeededChance
from companion.core.errors import TableError
from companion.core.files import standard_folder, table_files, table_names
from companion.core.game import AnyGame
from companion.core.sheets import Sheet, decode, parse_sheet, read_bytes
from companion.core.tables import TableFiles, read_sheet
from companion.core.words import counted
from companion.dice import mechanics
from companion.dice.tables.readers import load_tables
from companion.dice.tables.shelf import Table
from companion.play import catalog
from companion.play.match import Match
from companion.saves import Session
from companion.saves.database import is_save

#: What was checked, and the warnings about it.
Report = tuple[str, list[str]]
_ROLL_TABLES = (".csv", ".tsv", ".xlsx", ".md", ".txt", ".json", ".yaml", ".yml")


class Vault:
    """A folder that `check` goes through file by file. Links reach from each file to the others."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @cached_property
    def _tables(self) -> list[Table]:
        try:
            return list(load_tables(self._folder))
        except TableError:  # Each file is then checked alone, and says what is wrong with it.
            return []

    def tables_in(self, path: Path) -> list[Table]:
        source = path.relative_to(self._folder).with_suffix("").as_posix()
        return [table for table in self._tables if table.stored.source == source]

    def holds_no_table(self, path: Path) -> bool:
        """Whether this is one of the notes and other files that lie between the tables."""
        return (
            path.suffix.lower() in (".md", ".yaml", ".yml")
            and bool(self._tables)
            and not self.tables_in(path)
        )


def _game_of(folder: Path, names: list[str]) -> str | None:
    """The game that these files belong to: by the folder's name, or else by theirs."""
    folder = folder.resolve()
    shared = {
        name: set(names) & set(table_names(standard_folder(catalog.game(name)))) for name in catalog.PACKAGES
    }
    for name in (folder.name, folder.parent.name):
        if shared.get(name):
            return name
    best, second = sorted(shared, key=lambda name: len(shared[name]), reverse=True)[:2]
    return best if len(shared[best]) > len(shared[second]) else None


def games_in(folder: Path) -> list[str]:
    """The games whose tables a folder holds, itself or in subfolders named after them."""
    below = [name for name in catalog.PACKAGES if (folder / name).is_dir()]
    own = None if below else _game_of(folder, table_names(folder))
    return [own] if own else below


def check_path(path: Path, vault: Vault | None = None) -> list[Report]:
    if not path.is_dir():
        return [_check_file(path)]
    if name := _game_of(path, table_names(path)):
        game = catalog.game(name)
        reports = [_check_game(game, table_files(game, path), path)]
    else:
        vault = vault or Vault(path)
        reports = [
            _check_file(file, vault)
            for file in _children(path)
            if file.suffix.lower() in _ROLL_TABLES or file.name == mechanics.FILE
        ]
    for folder in _children(path):
        if (
            folder.is_dir()
            and not folder.is_symlink()
            and any(f.suffix in (".toml", *_ROLL_TABLES) for f in folder.rglob("*"))
        ):
            reports += check_path(folder, vault)
    if not reports:
        raise TableError("this folder holds no tables", file=str(path))
    return reports


def _children(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if not path.name.startswith((".", "~")))


def _check_file(path: Path, vault: Vault | None = None) -> Report:
    if path.suffix.lower() == ".py":
        from companion.analysis.checking import check_by_playing
        from companion.rules.loading import load_file

        game: AnyGame = load_file(path)
        return f"{path} (the game {game.title})", check_by_playing(game)
    if path.name == mechanics.FILE:
        return f"{path} ({counted(len(mechanics.presets_in(path)), 'preset')})", []
    if is_save(path):
        with Session(path, read_only=True) as session:
            session.verify()
            trouble = session.trouble()
            return f"{path} (a save of {session.game.title})", [str(trouble)] if trouble else []
    data = read_bytes(path)
    # A GM's roll table may share a name with one of a game's, so a CSV file needs its company to count.
    company = [path.name] if path.suffix == ".toml" else table_names(path.parent)
    if name := _game_of(path.parent, company):
        game = catalog.game(name)
        files = dict(table_files(game))
        if path.name in files and (path.suffix == ".toml" or len(files.keys() & set(company)) > 1):
            beside = {
                n: decode(read_bytes(path.with_name(n)), n) for n in table_names(path.parent) if n in files
            }
            return _check_game(game, files | beside, path)
    if path.suffix.lower() in (".csv", ".xlsx") and (
        game_name := _roster_game(sheet := parse_sheet(data, path.name))
    ):
        game = catalog.game(game_name)
        Match.begin(game, game.load_tables(table_files(game)), sheet, SeededChance(0))
        return f"{path} (a roster for {game.title})", []
    return str(path), _check_roll_tables(path, vault)


def _check_roll_tables(path: Path, vault: Vault | None) -> list[str]:
    if vault and vault.holds_no_table(path):
        return ["It holds no table that can be rolled."]
    tables = (vault.tables_in(path) if vault else []) or load_tables(path)
    return [f"{table.name}: {warning}" for table in tables for warning in table.warnings()]


def _roster_game(sheet: Sheet) -> str | None:
    """The game whose roster has most of this sheet's columns, if it has a player column and more."""

    def matched(name: str) -> int:
        try:
            rows = sheet.records(["player"], [column.name for column in catalog.game(name).roster_columns])
        except TableError:
            return 0
        return len({key for _, row in rows for key in row})

    best = max(catalog.PACKAGES, key=matched)
    return best if matched(best) > 1 else None


def _check_game(game: AnyGame, files: TableFiles, path: Path) -> Report:
    try:
        tables = game.load_tables(files)
        Match.begin(game, tables, read_sheet(files, "roster.csv"), SeededChance(0))
    except TableError as error:
        folder = path if path.is_dir() else path.parent
        file = str(folder / error.file) if (folder / error.file).is_file() else error.file
        raise TableError(error.problem, file=file, row=error.row, field=error.field) from None
    return f"{path} ({game.title})", list(game.warnings(tables))
