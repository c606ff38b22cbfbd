"""A game in progress: its rules joined to its save."""

import json
import shlex
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Self

from companion.core.chance import Roll, ScriptedChance
from companion.core.commands import Command, Option
from companion.core.errors import LostSave, Refusal, SaveError, StaleRevision, refusing
from companion.core.events import GM, Entry, Event, secret
from companion.core.files import Folder, table_files
from companion.core.game import AnyGame
from companion.core.numbers import jsonable
from companion.core.physical_dice import faces_meant
from companion.core.sheets import Sheet
from companion.evening import views
from companion.evening.handouts import HANDOUT
from companion.play import catalog
from companion.play.position import Position
from companion.saves import copies, rolls
from companion.saves.deadlines import Deadlines
from companion.saves.news import News
from companion.saves.opening import create_save, open_save
from companion.saves.pace import Pace
from companion.saves.recaps import Recaps
from companion.saves.records import Step
from companion.saves.store import NOBODY, THE_GM, Store, new_token, seat_holding
from companion.saves.timeline import MOVED_ON, Timeline, game_at
from companion.saves.undoing import Move, Plan, Undoing, command_of
from companion.saves.versions import Versions, notes_in

Words = str | Sequence[str]
Dice = Sequence[int | None]


@dataclass(frozen=True)
class Result:
    """Everything that a step produced, secrets included. Filter with `Event.visible_to`."""

    events: tuple[Event, ...]
    rolls: tuple[Roll, ...]


class Session:
    """One save, opened. Each step is one transaction, and any number of sessions may share a file.

    Opening a save of an older format upgrades the file, unless it is opened `read_only`.

    >>> Session.create("night.companion", "freeplay").close()
    >>> with Session("night.companion") as session:
    ...     session.game.title
    'Dice & Tables'
    """

    def __init__(self, path: Folder, *, check: bool = True, read_only: bool = False) -> None:
        self.path = Path(path)
        self._database = open_save(self.path, check=check, read_only=read_only)
        self._store = Store(self._database)
        self.pace, self.news = Pace(self._store), News(self._store)
        self.versions = Versions(self._store)
        self._position: tuple[Step, Position] | None = None
        try:
            with self._database.transaction():
                self._store.records.check_schema()
                save = self._store.records.save
                self._seed = int(save.seed)
                #: It is the same in a copy of this save, and in no other.
                self.origin = save.game, save.seed
                #: What the GM called this game, or else the file's name.
                self.title: str = self._store.extra("title") or self.path.stem
                self._timeline = Timeline(self._store, game_at(self._store, self._store.head()))
                self.deadlines = Deadlines(self._timeline, self._writing)
                self.recaps = Recaps(self._timeline)
                self._opened_after_edit = bool(self.versions.unanswered_edit(self.position().game))
        except BaseException:
            self.close()
            raise

    @classmethod
    def create(
        cls,
        path: Folder,
        game: object,
        *,
        seed: int | None = None,
        players: int | Folder | Sheet | None = None,
        tables: Folder | None = None,
        settings: Mapping[str, object] | None = None,
        title: str = "",
    ) -> Self:
        """Start a game in a new file. Without `players` it has the example roster.

        `game` is a name, or the path of a one-file game. `settings` may also set dials of the tables.

        >>> with Session.create("court.companion", "gossip", seed=1) as session:
        ...     session.view()["round"]
        1
        """
        create_save(Path(path), catalog.game(game), seed, players, tables, settings or {}, title)
        return cls(path)

    def close(self) -> None:
        """Let go of the file. Every step is saved already, and a `with` block closes for you.

        >>> session = Session.create("night.companion", "freeplay")
        >>> session.close()
        >>> session.path.exists()
        True
        """
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def game(self) -> AnyGame:
        """The rules. A one-file game's are those of the version that the save goes by at this moment.

        >>> with Session.create("night.companion", "pig") as session:
        ...     session.game.title
        'Pig'
        """
        if self._timeline.has_versions:
            with suppress(SaveError):  # A save that is closed or lost still has the game that it had.
                self.position()
        assert self._position
        return self._position[1].game

    @property
    def revision(self) -> int:
        """Rises with every write. Pass the one that you saw as `seen`, and a stale write is refused.

        >>> with Session.create("night.companion", "freeplay") as session:
        ...     seen = session.revision
        ...     _ = session.do("join Ada", seen=seen)
        ...     session.revision - seen
        1
        """
        with self._database.transaction():
            return self._store.records.save.revision

    def position(self) -> Position:
        """The present tables and state, secrets included. Read it; only `do` changes a game.

        >>> with Session.create("night.companion", "freeplay") as session:
        ...     list(session.position().players)
        ['Ilse', 'Marlow', 'Odile', 'Tancred']
        """
        with self._database.transaction():
            save = self._store.records.save
            if (save.game, save.seed) != self.origin:
                raise LostSave(self.path, f"{self.path} has been overwritten by another game.")
            head = self._store.step(save.head)
            if (
                not self._position
                or self._position[0] != head
                or self._position[1].game is not self._timeline.game
            ):
                self._position = head, self._timeline.load(head)
        return self._position[1]

    def history(self) -> list[tuple[Command, Position]]:
        """Each step that stands, from the first, with the position after it.

        >>> with Session.create("court.companion", "gossip") as session:
        ...     _ = session.do("end-round")
        ...     [position.state.round for _, position in session.history()]
        [1, 2]
        """
        with self._database.transaction():
            steps = reversed(list(self._store.back_from(self._store.head())))
            return [
                (Command(tuple(json.loads(step.command)), step.seat), self._timeline.load(step))
                for step in steps
            ]

    def trouble(self) -> LostSave | None:
        """Whether the file has been damaged, overwritten or deleted. It is cheap to ask often.

        >>> with Session.create("night.companion", "freeplay") as session:
        ...     _ = session.path.write_text("a shopping list")
        ...     session.trouble().problem
        'night.companion is not a Companion save, or its start is damaged. It was left untouched.'
        """
        return keeper.trouble() if (keeper := self._database.keeper) else None

    def people(self) -> dict[str, int]:
        """Who holds each seat. A person keeps their number through a rename, and nobody else ever gets it.

        >>> with Session.create("court.companion", "gossip") as session:
        ...     before = session.people()
        ...     _ = session.do("edit-player Isolde name=Yseult")
        ...     session.people()["Yseult"] == before["Isolde"]
        True
        """
        with self._database.transaction():
            return {name: seat.person for name, seat in self._store.seats(self._store.head()).items()}

    def view(self, seat: str = GM) -> dict[str, Any]:
        """What a seat may know, as JSON values.

        >>> with Session.create("court.companion", "gossip") as session:
        ...     session.view("Isolde")["round"]
        1
        """
        at = self.position()
        return dict(jsonable(at.game.view(at.tables, at.state, at.seat(seat))))

    def trackers(self, seat: str = GM) -> dict[str, int]:
        """The value of each tracker that a seat can see.

        >>> with Session.create("night.companion", "freeplay") as session:
        ...     _ = session.do("track Doom 2"), session.do("track Torches 5 to=public")
        ...     session.trackers("Ilse")
        {'Torches': 5}
        """
        at = self.position()
        return views.view(at.evening(), at.seat(seat)).values

    def picture(self, seat: str, key: str) -> str:
        """The picture of one of a seat's handouts, as a data address. The key is in the entry's data.

        >>> with Session.create("night.companion", "freeplay") as session:
        ...     session.picture("Ilse", "a guess")
        Traceback (most recent call last):
        companion.core.errors.Refusal: No handout of this seat has that picture.
        """
        with self._database.transaction():
            if all(entry.data.get("picture") != key for entry in self.log(seat, kinds=[HANDOUT])):
                raise Refusal("No handout of this seat has that picture.")
            return self._store.picture(key)

    def options(self, seat: str = GM) -> Sequence[Option]:
        """What a seat may do now, each with the fields that it needs.

        >>> with Session.create("night.companion", "freeplay") as session:
        ...     [option.label for option in session.options()]
        ['Add a player']
        """
        at = self.position()
        return at.game.options(at.tables, at.state, at.seat(seat))

    def log(self, seat: str = GM, *, last: int | None = None, kinds: Sequence[str] = ()) -> list[Entry]:
        """A seat's log, oldest first.

        >>> with Session.create("night.companion", "freeplay") as session:
        ...     _ = session.do("join Ada")
        ...     session.log("Ilse")[-1].text
        'Ada joins the table.'
        """
        with self._database.transaction():
            return self._store.log(self._store.head(), self.position().seat(seat), last, kinds)

    def disclosed(self) -> list[Entry]:
        """The entries of the GM's log that the game has opened to everyone, as when it is over.

        >>> with Session.create("court.companion", "brokers") as session:
        ...     session.disclosed()  # nothing, while the game goes on
        []
        """
        kinds = self.game.disclosed(self.position().state)
        return self.log(GM, kinds=kinds) if kinds else []

    def rolls(self, *, latest_step: bool = False) -> list[str]:
        """The labelled rolls, which only the GM may see.

        >>> with Session.create("night.companion", "freeplay") as session:
        ...     _ = session.do("roll 2d6", dice=[4, 5])
        ...     session.rolls()
        ['The GM rolls 2d6: 2d6 rolled 4 + 5 = 9']
        """
        with self._database.transaction():
            head = self._store.head()
            made = self._store.rolls_of(head) if latest_step else rolls.since(self._store.records, head.roll)
        return [roll.text for roll in made]

    def do(
        self, words: Words, *, seat: str = GM, dice: Dice | str | None = None, seen: int | None = None
    ) -> Result:
        """Carry out a command and save it. `dice` are physical faces; without them the seed rolls.

        >>> with Session.create("night.companion", "freeplay") as session:
        ...     session.do("roll 2d6", dice=[4, 5]).rolls[0].total
        9
        """
        # A page shows that the game's file has been edited. A script would never learn of it.
        if self._opened_after_edit:
            self.versions.refuse_unanswered_edit(self.game)
        faces = self._faces(words, seat, dice)
        return self.do_all([Command(_split(words), seat)], dice=faces, seen=seen, writer=seat)

    def do_all(
        self,
        commands: Sequence[Command],
        *,
        dice: Dice | None = None,
        then_seeded: bool = False,
        seen: int | None = None,
        writer: str | None = GM,
    ) -> Result:
        """Save each command as a step of its own: all of them, or on a refusal none.

        >>> with Session.create("night.companion", "freeplay") as session:
        ...     _ = session.do_all([Command(("join", "Ada")), Command(("join", "Bo"))])
        ...     list(session.position().players)[-2:]
        ['Ada', 'Bo']
        """
        events: list[Event] = []
        with self._writing(writer, seen, seats={command.seat for command in commands} - {GM}) as person:
            chance, sent = self._chance(dice, then_seeded), person not in (THE_GM, NOBODY)
            for command in commands:
                events += self._timeline.play(command, chance, sent=sent)
            chance.finish()
            if sent:
                self._store.dismiss_notices(person)
            else:
                self._store.records.change(undone=0)
        return Result(tuple(events), tuple(chance.rolls))

    @contextmanager
    def _writing(
        self, writer: str | None, seen: int | None, *, seats: Collection[str] = (), trial: bool = False
    ) -> Iterator[int]:
        """One write, which raises the revision. Gives the person who makes it."""
        with self._database.transaction(write=True, trial=trial):
            person = self.people()[self.position().seat(writer)] if writer else NOBODY
            acting_for = [number for name, number in self.people().items() if name in seats]
            self._timeline.refuse_stale(person, seen, acting_for)
            with self._store.writing(person):
                yield person

    def preview(self, words: Words, *, seat: str = GM, dice: Dice | str | None = None) -> Result:
        """What `do` would give, down to the rolls, without saving it.

        >>> with Session.create("night.companion", "freeplay") as session:
        ...     session.preview("join Ada").events[0].text, "Ada" in session.position().players
        ('Ada joins the table.', False)
        """
        return self._tried(words, seat, self._faces(words, seat, dice))

    def _faces(self, words: Words, seat: str, dice: Dice | str | None) -> Dice | None:
        """One face to a die, though a d100 may have been given as its tens and its units."""
        if not isinstance(dice, str) and (dice is None or None in dice):
            return dice
        typed = dice if isinstance(dice, str) else " ".join(map(str, dice))
        return faces_meant(typed, partial(self._tried, words, seat))

    def _tried(self, words: Words, seat: str, dice: Dice | None) -> Result:
        with self._database.transaction():
            position, chance = self._timeline.load(self._store.head()), self._chance(dice)
            events = self._timeline.apply(position, Command(_split(words), position.seat(seat)), chance)
            chance.finish()
        return Result(tuple(events), tuple(chance.rolls))

    def _chance(self, dice: Dice | None, then_seeded: bool = False) -> ScriptedChance:
        earlier = partial(rolls.occurrences, self._store.records, self._store.head().roll)
        return ScriptedChance(dice or (), self._seed, earlier, then_seeded=then_seeded or dice is None)

    def adopt(self, tables: Folder | None, *, seen: int | None = None) -> None:
        """Go on under edited tables, as a step that can be undone.

        >>> with Session.create("reign.companion", "reign") as session:
        ...     session.adopt("family")
        ...     session.log()[-1].text
        'Adopted edited tables: deck.toml, events.toml, labels.toml.'
        """
        files = table_files(self.game, tables)
        loaded = self.game.load_tables(files)
        with self._writing(GM, seen):
            head = self._store.head()
            old = json.loads(self._store.get(head.tables))
            if not (changed := [name for name, text in files.items() if old.get(name) != text]):
                raise Refusal("These tables are the same as the ones that the game already uses.")
            position = replace(self._timeline.load(head), tables=loaded)
            self.game.adopt(loaded, position.state)
            event = secret(f"Adopted edited tables: {', '.join(changed)}.", "tables")
            blob = self._store.put(json.dumps({**files, **notes_in(old)}))
            self._timeline.record(head, Command(("adopt",)), position, blob, [event])
            self._store.records.change(undone=0)

    def plan(self, move: Move) -> Plan:
        """What `undo`, `redo` or `undo-mine` would do, in the game's words. Nothing is changed.

        `undo-mine` takes back the GM's own last step, and replays what players have sent since.

        >>> with Session.create("night.companion", "freeplay") as session:
        ...     _ = session.do("join Ada"), session.do("roll d6", seat="Ada")
        ...     plan = session.plan("undo-mine")
        ...     plan.name, len(plan.lost)
        ('Add a player: Ada joins the table.', 1)
        """
        with self._writing(GM, None, trial=True):
            return Undoing(self._timeline).make(move)

    def carry_out(self, plan: Plan, *, seen: int | None = None) -> Plan:
        """Do as planned, and return what was done. Refused if it would now cost anything else.

        >>> with Session.create("night.companion", "freeplay") as session:
        ...     _ = session.do("join Ada"), session.do("roll d6", seat="Ilse", dice=[4])
        ...     _ = session.carry_out(session.plan("undo-mine"))
        ...     "Ada" in session.position().players, session.rolls()
        (False, ['Ilse rolls d6: 1d6 rolled 4'])
        """
        with self._writing(GM, seen):
            if not plan.covers(done := Undoing(self._timeline).make(plan.move)):
                raise StaleRevision(MOVED_ON)
        return done

    def undo(self, *, seen: int | None = None) -> str:
        """Take back the last step, whoever made it, and return its command.

        >>> with Session.create("night.companion", "freeplay") as session:
        ...     _ = session.do("join Ada")
        ...     session.undo()
        'join Ada'
        """
        with self._writing(GM, seen):
            return command_of(Undoing(self._timeline).move("undo"))

    def redo(self, *, seen: int | None = None) -> str:
        """Put back the step that was last undone, and return its command.

        What players have sent since is kept. Where it cannot be, only `carry_out` will go ahead.

        >>> with Session.create("night.companion", "freeplay") as session:
        ...     _ = session.do("join Ada")
        ...     session.undo(), session.redo()
        ('join Ada', 'join Ada')
        """
        with self._writing(GM, seen):
            if (done := Undoing(self._timeline).make("redo")).lost:
                raise Refusal(f"Redo would lose what players have sent since: {'; '.join(done.lost)}.")
        return done.command

    def notices(self, seat: str) -> list[str]:
        """What undo has done to a player's own steps, until they dismiss it or next act.

        >>> with Session.create("night.companion", "freeplay") as session:
        ...     _ = session.do("roll d6", seat="Ilse"), session.undo()
        ...     session.notices("Ilse")[0].partition(":")[0]
        'The GM took back this step of yours'
        """
        with self._database.transaction():
            person = self.people()[self.position().seat(seat)]
            return [notice.text for notice in self._store.notices() if notice.person == person]

    def dismiss_notices(self, seat: str) -> None:
        """Mark a player's notices as read.

        >>> with Session.create("night.companion", "freeplay") as session:
        ...     _ = session.do("roll d6", seat="Ilse"), session.undo(), session.dismiss_notices("Ilse")
        ...     session.notices("Ilse")
        []
        """
        with self._writing(None, None):
            self._store.dismiss_notices(self.people()[self.position().seat(seat)])

    def can_undo(self) -> bool:
        """Whether there is a step to take back.

        >>> with Session.create("night.companion", "freeplay") as session:
        ...     session.can_undo()  # nothing has happened yet
        False
        """
        with self._database.transaction():
            return bool(self._store.head().parent)

    def can_redo(self) -> bool:
        """Whether there is an undone step to put back.

        >>> with Session.create("night.companion", "freeplay") as session:
        ...     _ = session.do("join Ada"), session.undo()
        ...     session.can_redo()
        True
        """
        with self._database.transaction():
            return bool(self._store.records.save.undone)

    def tokens(self) -> dict[str, str]:
        """The secret in each seat's link, for `public` and each player.

        >>> with Session.create("night.companion", "freeplay") as session:
        ...     list(session.tokens())
        ['public', 'Ilse', 'Marlow', 'Odile', 'Tancred']
        """
        with self._database.transaction():
            return self._store.tokens()

    def seat_of(self, token: str) -> str | None:
        """The seat whose link holds this token, if there is one.

        >>> with Session.create("night.companion", "freeplay") as session:
        ...     session.seat_of(session.tokens()["Ilse"]), session.seat_of("a guess")
        ('Ilse', None)
        """
        return seat_holding(token, self.tokens())

    def reissue(self, seat: str) -> str:
        """Give a seat a new token. The old link stops working, also on pages that are open.

        >>> with Session.create("night.companion", "freeplay") as session:
        ...     old, new = session.tokens()["Ilse"], session.reissue("Ilse")
        ...     session.seat_of(old), session.seat_of(new)
        (None, 'Ilse')
        """
        with self._writing(None, None):
            if (person := self.people()[self.position().seat(seat)]) == THE_GM:
                raise Refusal("The GM has no seat link.")
            links = self._store.links()
            links[person] = new_token()
            self._store.set_links(links)
        return links[person]

    def verify(self) -> None:
        """Check the whole file, however large, and raise `SaveError` if it is damaged.

        >>> with Session.create("night.companion", "freeplay") as session:
        ...     session.verify()  # silent, as the file is sound
        """
        copies.check(self._database)


def _split(words: Words) -> tuple[str, ...]:
    with refusing("The command cannot be split into words"):
        return tuple(shlex.split(words) if isinstance(words, str) else words)
