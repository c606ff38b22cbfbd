"""Creating a save's file and opening it: in today's format, and with its spare copy following every write."""

import json
import secrets
from collections.abc import Mapping
from contextlib import closing, suppress
from pathlib import Path

from companion.core.chance import SeededChance
from companion.core.commands import Command, keywords
from companion.core.dials import settings_and_dials, with_dials
from companion.core.errors import LostSave, SaveError
from companion.core.events import Event
from companion.core.files import Folder, read_roster, table_files
from companion.core.game import AnyGame, Setup
from companion.core.names import check_room
from companion.core.sheets import Sheet
from companion.core.tables import read_sheet
from companion.evening import party
from companion.play.position import Position
from companion.rules.version import Version
from companion.saves import format_1
from companion.saves.copies import Overwritten, SpareCopy
from companion.saves.database import Database, Unwritable, built_aside
from companion.saves.restoring import accept
from companion.saves.store import Store
from companion.saves.timeline import RULES_FILE, Timeline
from companion.saves.versions import noted


def create_save(
    path: Path,
    game: AnyGame,
    seed: int | None,
    players: int | Folder | Sheet | None,
    tables: Folder | None,
    settings: Mapping[str, object],
    title: str,
) -> None:
    """The arguments are those of `Session.create`. The file appears only once it holds the first step."""
    files = table_files(game, tables)
    loaded = game.load_tables(files)
    settings, dials = settings_and_dials(settings, game.settings(loaded), files)
    if dials:
        files = with_dials(files, dials)
        loaded = game.load_tables(files)
    if players is None:
        players = read_sheet(files, "roster.csv")
    elif not isinstance(players, Sheet):
        players = read_roster(players)
    chance = SeededChance(secrets.randbits(62) if seed is None else seed)
    position, events = _start(game, loaded, players, settings, chance)
    if version := game.capability(Version):
        files = noted(game, version, files)

    with built_aside(path, "a new game") as database, database.transaction(write=True):
        database.begin_format()
        with (store := Store(database)).beginning(game.name, chance.seed):
            store.set_extra("title", title)
            if version:
                store.set_extra(RULES_FILE, version.digest)
            blob, command = store.put(json.dumps(files)), Command(("new", game.name))
            Timeline(store, game).record(None, command, position, blob, events, chance.rolls)
    with suppress(SaveError):  # If the copy cannot be made now, the first step says why.
        accept(path)


def _start(
    game: AnyGame, tables: object, players: Sheet, settings: Mapping[str, object], chance: SeededChance
) -> tuple[Position, list[Event]]:
    chosen = [f"{key}={value}" for key, value in settings.items()]
    roster = party.roster(players) if game.takes_party else players
    setup = Setup(roster, keywords(chosen, game.settings(tables), "setting"))
    state, events = game.start(tables, setup, chance)
    check_room(len(game.seats(state)))
    position = Position(game, tables, state)
    if game.takes_party:
        events += position.seat_party(players, chance)
    return position, events


def open_save(path: Path, *, check: bool = True, read_only: bool = False) -> Database:
    """The file itself, or a copy in memory if it is of an older format and must stay as it is."""
    spare = SpareCopy(path)
    if not path.exists() and not spare.path.exists():
        raise SaveError(f"There is no save at {path}.")
    database = _followed(path, spare, check=check)
    trouble: LostSave | None = spare.trouble(daily=True) if check and not read_only else None
    if trouble and not isinstance(trouble, Overwritten):
        database.close()
        raise trouble
    # A backup may be put in a save's place on purpose. Pages that were open, and players, cannot know that.
    spare.step_accepts = bool(trouble)
    frozen = f"Nothing was changed in {path}: it was opened read-only." if read_only else ""
    if database.version == 1:
        with closing(database):
            if not frozen:
                try:
                    format_1.upgrade(database)
                    return _followed(path, SpareCopy(path), check=False)
                except Unwritable as error:
                    frozen = f"{error} It is in an older format, so open it afresh once that is mended."
            database = database.in_memory()
        format_1.upgrade(database)
        database.keeper = spare
    database.frozen = frozen
    return database


def _followed(path: Path, spare: SpareCopy, *, check: bool) -> Database:
    try:
        database = Database.open(path, check=check)
    except LostSave:
        spare.doubt()
        raise
    database.keeper = spare
    return database
