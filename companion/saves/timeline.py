"""Where the rules meet the store: reading a step's position, recording a new step, and staleness."""

import datetime
import json
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, pairwise
from typing import Any

from pydantic import ValidationError

from companion.core.chance import Roll, SeededChance
from companion.core.commands import Command
from companion.core.errors import ChangedRules, SaveError, StaleRevision
from companion.core.events import GM, PUBLIC, Event
from companion.core.game import AnyGame
from companion.core.names import check_room
from companion.evening.handouts import without_pictures
from companion.play import catalog
from companion.play.position import Position
from companion.rules.version import Version, sources_of
from companion.saves import rolls
from companion.saves.database import Database
from companion.saves.records import Step, Write
from companion.saves.store import NOBODY, THE_GM, Seat, Store

MOVED_ON = "The game has moved on, so that was not done. Look again, and repeat it if need be."
#: Keys among a one-file game's tables, for the digest of its version and of the one that it went by before.
#: The first is also an extra of the save, which holds for steps whose tables do not say.
RULES_FILE, EARLIER_RULES = "rules-file", "earlier-rules"
#: Another, for a digest of the path of the game's file.
PLACE = "rules-place"


def game_of(store: Store, name: str) -> AnyGame:
    if name not in catalog.PACKAGES:
        raise SaveError(f"{store.database.path} holds a game that this Companion does not have: {name}.")
    return catalog.game(name)


def version_of(store: Store, files: Mapping[str, str]) -> str | None:
    return files[RULES_FILE] if RULES_FILE in files else store.extra(RULES_FILE)


def game_at(store: Store, step: Step) -> AnyGame:
    """The game in the version that holds after a step."""
    name = store.records.save.game
    if name in catalog.PACKAGES and store.extra(RULES_FILE) is None:
        return catalog.game(name)
    if (digest := version_of(store, files := json.loads(store.get(step.tables)))) is None:
        return game_of(store, name)
    from companion.play import game_files

    return game_files.of_save(store.database.path, name, str(digest), str(files.get(PLACE, "")))


def _written_trail(store: Store, last: Step, since: int) -> list[Any]:
    """Each step holds only what it added. One of an earlier release holds all that came before it."""
    parts = []
    with store.database.transaction():
        for step in store.back_from(last):
            state = json.loads(store.get(step.state))
            start = state.get("trail_start", 0)
            parts.append(state["trail"][max(0, since - start) :])
            if start <= since:
                break
    return [footprint for part in reversed(parts) for footprint in part]


def _follow_people(position: Position, before: dict[str, Seat], after: dict[str, Seat]) -> list[Event]:
    """What a person has at the table goes with them through a rename, and leaves when they do."""
    now = {seat.person: name for name, seat in after.items()}
    if now == {seat.person: name for name, seat in before.items()}:
        return []
    evening = position.evening()
    events = evening.reseat({name: now.get(seat.person) for name, seat in before.items()}, position.players)
    position.keep_evening(evening)
    return events


class Timeline:
    """Call every method inside a transaction."""

    def __init__(self, store: Store, game: AnyGame) -> None:
        self.store, self._game = store, game
        #: Whether the game's rules may differ from step to step.
        self.has_versions = game.capability(Version) is not None
        self._rules: tuple[int, AnyGame, Any] | None = None

    @property
    def game(self) -> AnyGame:
        """In the version that holds now."""
        if self.has_versions and self.store.records.save.head:
            return self._rules_at(self.store.head())[0]
        return self._game

    def _rules_at(self, step: Step) -> tuple[AnyGame, Any]:
        """The game and its tables after a step."""
        if not self._rules or self._rules[0] != step.tables:
            self._take_up(step, game_at(self.store, step) if self.has_versions else self._game)
        elif (sources := sources_of(self._rules[1])) and not sources.is_intact():
            # Its rules may read files that have been edited, so the kept copy takes over.
            with suppress(ChangedRules):
                if (game := game_at(self.store, step)) is not self._rules[1]:
                    self._take_up(step, game)
        assert self._rules
        return self._rules[1:]

    def _take_up(self, step: Step, game: AnyGame) -> None:
        self._rules = step.tables, game, game.load_saved_tables(json.loads(self.store.get(step.tables)))

    def load(self, step: Step) -> Position:
        """A copy of the position after a step."""
        game, tables = self._rules_at(step)
        return self.position(step, game, tables, self.state(step.state, game))

    def position(self, step: Step, game: AnyGame, tables: Any, state: Any) -> Position:
        """A state, with what the table holds after a step."""
        if version := game.capability(Version):
            state.leave_trail(partial(self._trail, step, version))
        tray, shelf = self.store.get(step.tray), self.store.get(step.shelf)
        evening = self.store.get(step.evening) if step.evening else "{}"
        return Position(game, tables, state, tray, shelf, evening)

    def _trail(self, last: Step, version: Version, since: int) -> list[Any]:
        """What has happened in a one-file game with secrets. A position may outlive its session."""
        with suppress(SaveError):
            return version.rules.codec.read_trail(_written_trail(self.store, last, since))
        with Database.reading(self.store.database.path) as database:
            return version.rules.codec.read_trail(_written_trail(Store(database), last, since))

    def state(self, blob: int, game: AnyGame | None = None) -> Any:
        game = game or self.game
        try:
            return game.state_type.model_validate_json(self.store.get(blob))
        except ValidationError:
            raise self.store.database.damaged(f"it holds no position of {game.title}") from None

    def apply(self, position: Position, command: Command, chance: SeededChance) -> list[Event]:
        """Carry out a command on a copy of a position, and let any bots at the table answer it."""
        events = position.apply(command, chance)
        if position.game.seated_bots(position.state):
            from companion.analysis.bots.seated import answer

            events += answer(position, command, chance, self.store.records.save.seed)
        return events

    def play(
        self, command: Command, chance: SeededChance, *, sent: bool, made: str | None = None
    ) -> list[Event]:
        """Carry out a command at the head, and record it."""
        head, rolled = self.store.head(), len(chance.rolls)
        position = self.load(head)
        command, seated = Command(command.words, position.seat(command.seat)), len(position.players)
        events = self.apply(position, command, chance)
        if len(position.players) > seated:
            check_room(len(position.players))
        self.record(head, command, position, head.tables, events, chance.rolls[rolled:], sent=sent, made=made)
        return events

    def record(
        self,
        parent: Step | None,
        command: Command,
        position: Position,
        tables: int,
        events: Sequence[Event],
        rolled: Sequence[Roll] = (),
        *,
        sent: bool = False,
        made: str | None = None,
    ) -> None:
        position.game.check_saved(position.state)
        store, state_json = self.store, position.state.model_dump_json()
        # A state that would not load again must never become the head of a save.
        position.game.state_type.model_validate_json(state_json)
        seats = self.seats_after(parent, position.state)
        if parent and position.evening_json != "{}":
            events = [*events, *_follow_people(position, store.seats(parent), seats)]
        step = Step(
            id=0,
            parent=parent.id if parent else 0,
            seat=command.seat,
            person=self.person(parent, command.seat),
            sent=int(sent and command.seat != GM),
            command=json.dumps(without_pictures(command.words)),
            status=position.game.status(position.tables, position.state),
            made=datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds") if made is None else made,
            tables=tables,
            state=store.put(state_json),
            tray=store.put(position.tray_json),
            shelf=store.put(position.shelf_json),
            seats=0,
            roll=0,
            evening=0 if position.evening_json == "{}" else store.put(position.evening_json),
        )
        store.add_step(step, seats, map(rolls.stored, rolled), events)

    def person(self, step: Step | None, seat: str) -> int:
        return self.store.seats(step)[seat].person if step and seat != GM else THE_GM

    def seats_after(self, parent: Step | None, state: Any) -> dict[str, Seat]:
        """Who sits where. A name that stays is the same person, and so is one that the game calls renamed."""
        game = self._game  # Seats are the same in every version.
        names = [PUBLIC, *game.seats(state)]
        before = [name for name in self.store.seats(parent) if name != GM] if parent else []
        renamed = game.renamed(self.state(parent.state), state) if parent and names != before else {}
        staying = {name: name for name in set(before) - set(renamed.values())} | dict(renamed)
        sources = {
            name: staying.get(name) or (PUBLIC if name == PUBLIC else game.predecessor(state, name))
            for name in names
        }
        return self.store.reseat(parent, sources, [name for name in names if name not in staying])

    def refuse_stale(self, writer: int, seen: int | None, acting_for: Collection[int] = ()) -> None:
        """Refuse a writer who has missed a write of their own, or one of the GM's that they could see.

        Other players' writes do not matter, so independent orders both land, unless the GM acts for them.
        """
        if seen is None:
            return
        records = self.store.records
        for write, before in pairwise(chain(records.chain(Write, records.save.write), [None])):
            if write is None or write.revision <= seen:
                return
            if write.writer == writer != NOBODY or write.writer in acting_for:
                raise StaleRevision(MOVED_ON)
            if write.writer == THE_GM and (
                writer == NOBODY or not before or self._alters(writer, before, write)
            ):
                raise StaleRevision(MOVED_ON)

    def _alters(self, person: int, before: Write, write: Write) -> bool:
        """Whether a write changed the game in a player's sight. A turn or a roll at the table does not."""
        old, new = self.store.step(before.head), self.store.step(write.head)
        is_same_game = (old.state, old.tables) == (new.state, new.tables)
        return not is_same_game and self._known(person, before) != self._known(person, write)

    def _known(self, person: int, write: Write) -> object:
        """What a player's page was made from after a write."""
        step = self.store.step(write.head)
        if (seat := self.store.seat_of(person, step)) is None:
            return None
        at = self.load(step)
        view, options = (
            at.game.view(at.tables, at.state, seat),
            at.game.options(at.tables, at.state, seat),
        )
        return seat, step.status, self.store.log(step, seat, 1), view, list(options)
