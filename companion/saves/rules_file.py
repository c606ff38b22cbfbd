"""Which version of a one-file game a save goes by. To change that is a step, which undo takes back."""

import json
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from companion.core.commands import Command
from companion.core.errors import CompanionError, Refusal
from companion.core.events import public, secret
from companion.core.game import AnyGame
from companion.play import catalog, kept_copies
from companion.rules.carrying import Changes, carry, try_moves
from companion.rules.sheet_edits import carry_sheets
from companion.rules.version import Version, sources_of
from companion.saves.opening import open_save
from companion.saves.store import NOBODY, THE_GM, Store
from companion.saves.timeline import EARLIER_RULES, Timeline, version_of
from companion.saves.versions import CHOSEN_COPY, noted


class WouldDrop(Refusal):
    """Going on under these rules would set values aside, and the GM has not agreed to that."""

    def __init__(self, changes: Changes) -> None:
        super().__init__("\n".join(["Nothing was changed. Under these rules:", *_lines(changes)]))


def is_meant(name: str) -> bool:
    """Whether what is to be adopted is a game, as opposed to tables."""
    return name.casefold().endswith(".py") or (not Path(name).exists() and name in catalog.one_file_names())


def plan(save: Path, game: AnyGame) -> Changes:
    """What `adopt` would do to the game's values. The save is not changed."""
    with closing(open_save(save, check=False)) as database, database.transaction(write=True, trial=True):
        return _adopt(Store(database), game)


def adopt(save: Path, game: AnyGame, agreed: Changes | None = None) -> str:
    """Go on under this version. Only values that `agreed` names may be set aside."""
    with closing(open_save(save)) as database, database.transaction(write=True):
        changes = _adopt(store := Store(database), game)
        _note_choice(store, game)
        if not changes.dropped.keys() <= (agreed or Changes()).dropped.keys():
            raise WouldDrop(changes)
        return "\n".join([f"{save.name} goes by these rules. {store.head().status}.", *_lines(changes)])


def _note_choice(store: Store, game: AnyGame) -> None:
    sources = sources_of(game)
    chosen = sources.digest if sources and kept_copies.is_copy(sources.file) else None
    if chosen != store.extra(CHOSEN_COPY):
        with store.writing(NOBODY):
            store.set_extra(CHOSEN_COPY, chosen)


def _lines(changes: Changes) -> list[str]:
    return [f"{heading}: {'; '.join(values)}." for heading, values in changes.listed()]


def _adopt(store: Store, game: AnyGame) -> Changes:
    """It works on the position as it is written, since the version that wrote it may be gone."""
    head, save, name = store.head(), store.database.path, store.records.save.game
    files, state = json.loads(store.get(head.tables)), json.loads(store.get(head.state))
    if (digest := version_of(store, files)) is None or not (version := game.capability(Version)):
        raise Refusal(f"{save.name} is not a save of a one-file game, so it cannot adopt {game.name}.py.")
    if game.name != name and digest != version.digest and files.get(EARLIER_RULES) != version.digest:
        raise Refusal(
            f"{save.name} is a game of {name[:80]}.py. If {game.name}.py is that game, give it that name."
        )
    if digest == version.digest:
        noted(game, version, files)
        return Changes()
    timeline = Timeline(store, game)
    try:
        changes = carry(version, state, files)
        tables = game.load_saved_tables(files := carry_sheets(version, state, files, changes))
        position = timeline.position(head, game, tables, game.state_type.model_validate(state))
        game.adopt(tables, position.state)
        is_over = game.result(tables, position.state) is not None
        changes.ends = is_over and game.status(tables, position.state) != head.status
        if files.get(EARLIER_RULES) != version.digest:  # The way back is open, whatever faults it has.
            try_moves(version, tables, position.state)
    except CompanionError as error:
        raise Refusal(
            f"Nothing was changed: {game.name}.py cannot take up the game in {save.name}. {error}"
        ) from None
    events = [
        public(f"The game goes on {'with edited cards' if changes.cards else 'under other rules'}.", "rules")
    ]
    events += [secret(line, "rules") for line in _lines(replace(changes, own={}))]
    with store.writing(THE_GM):
        blob = store.put(json.dumps({**noted(game, version, files), EARLIER_RULES: digest}))
        timeline.record(head, Command(("adopt",)), position, blob, events)
        store.records.change(undone=0)
    return changes
