"""One step of any game: its own commands, and those that all games share."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from companion.core.chance import Chance
from companion.core.commands import MAX_TEXT, Command
from companion.core.errors import Refusal
from companion.core.events import GM, PUBLIC, Event, secret
from companion.core.game import AnyGame
from companion.core.names import find, fold
from companion.core.sheets import Sheet
from companion.core.tables import refuse_twins
from companion.evening import commands, party
from companion.evening.model import Evening, Prepared

if TYPE_CHECKING:
    from companion.dice.shelving import Tray

TRAY_VERBS = ("roll", "shelf", "draw")
EVENING_VERBS = ("party", *(verb for verb in commands.DECLARED.verbs if verb not in TRAY_VERBS))
#: Put before a shared command whose verb is also a move: `tray roll 2d6`.
SHARED = "tray"
_SHARED_VERBS = ("set", "note", *TRAY_VERBS, *EVENING_VERBS)
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")


@dataclass
class Position:
    game: AnyGame
    tables: Any
    state: Any
    #: The dice tray, and what the evening has prepared, as JSON. It is parsed only when it is used.
    tray_json: str = "{}"
    #: The tray's roll tables. They are large and seldom change, so steps share them.
    shelf_json: str = "[]"
    #: Trackers, saved rolls, the turn order and sessions.
    evening_json: str = "{}"

    @property
    def players(self) -> list[str]:
        return list(self.game.seats(self.state))

    @property
    def title(self) -> str:
        return self.game.title_under(self.tables)

    @property
    def status(self) -> str:
        """To stand beside `title`. In lists of saves, a reskin's status opens with its name."""
        return self.game.status(self.tables, self.state).removeprefix(f"{self.title} · ")

    def seat(self, name: str) -> str:
        return find(name, [GM, PUBLIC, *self.players], "seat")

    def tray(self) -> "Tray":
        from companion.dice.shelving import Tray

        tray = Tray.model_validate_json(self.tray_json)
        tray.load_tables(self.shelf_json)
        return tray

    def keep(self, tray: "Tray") -> None:
        """Make a changed copy of the tray this position's own."""
        self.shelf_json = tray.store_tables(self.shelf_json)
        self.tray_json = tray.model_dump_json(exclude={"tables"})

    def evening(self) -> Evening:
        evening = Evening.model_validate_json(self.evening_json)
        evening.prepared = Prepared.model_validate(json.loads(self.tray_json).get("prepared", {}))
        return evening

    def keep_evening(self, evening: Evening) -> None:
        self.evening_json = evening.model_dump_json(exclude_defaults=True)
        tray, prepared = json.loads(self.tray_json), evening.prepared.model_dump(exclude_defaults=True)
        if prepared != tray.get("prepared", {}):
            self.tray_json = json.dumps(tray | {"prepared": prepared})

    def shared(self, words: Sequence[str], seat: str = GM) -> list[str]:
        """The words of a shared command, in a form that no move of the game can take for its own."""
        return [SHARED, *words] if Command(tuple(words), seat).verb in self.game.verbs else list(words)

    def as_shared(self, command: Command) -> Command | None:
        """A shared command without its prefix, or None for any that is the game's to judge."""
        if command.verb in self.game.verbs:  # Its own come first, as `roll` does in Pig.
            return command if self._deals_from_a_deck(command) else None
        if command.verb == SHARED:
            command = Command(command.args, command.seat)
        return command if command.verb in _SHARED_VERBS else None

    def _deals_from_a_deck(self, command: Command) -> bool:
        """Many games have a `deal` of their own, which never names a deck of the evening."""
        is_whole = command.verb == "deal" and len(command.args) > 2
        return is_whole and fold(command.args[0]) in map(fold, self.evening().prepared.decks)

    def check(self, command: Command) -> None:
        """Refuse what the game's rules forbid. The tray judges its own commands as it applies them."""
        if not command.words:
            raise Refusal("A command needs at least one word.")
        if _NOT_TEXT.search(str(command)):
            raise Refusal("The command holds characters that are not text.")
        if command.seat == PUBLIC:
            raise Refusal("The public seat only watches.")
        if not (shared := self.as_shared(command)):
            self.game.check(self.tables, self.state, command)
        elif shared.verb in ("set", "note", "party"):
            if shared.seat != GM:
                raise Refusal(f"Only the GM can use “{shared.verb}”.")
        elif shared.verb in EVENING_VERBS:
            commands.DECLARED.meant(None, shared)

    def apply(self, command: Command, chance: Chance) -> list[Event]:
        self.check(command)
        if shared := self.as_shared(command):
            return self._apply_shared(shared, chance)
        return self.game.apply(self.tables, self.state, command, chance)

    def _apply_shared(self, command: Command, chance: Chance) -> list[Event]:
        if command.verb == "note":
            return _note(" ".join(command.args).strip())
        if command.verb == "set":
            return self._override(command.args)
        if command.verb == "party":
            return self.seat_party(party.sheet_in(command.args), chance)
        if command.verb in ("roll", *EVENING_VERBS):
            evening = self.evening()
            rule = commands.DECLARED.bind(evening, self.players, command)
            events: list[Event] = rule(chance=chance)
            self.keep_evening(evening)
            return events
        return self._use_tray(chance, command)

    def _use_tray(self, chance: Chance, command: Command) -> list[Event]:
        from companion.dice.shelving import apply

        tray = self.tray()
        events = apply(tray, command, chance, self.players)
        self.keep(tray)
        return events

    def seat_party(self, sheet: Sheet, chance: Chance) -> list[Event]:
        """Give a party its trackers and rolls. In a game that takes a party, newcomers join first."""
        events = []
        members = party.members(sheet) if self.game.takes_party else []
        refuse_twins(
            ((each.row, each.name) for each in members), file=sheet.name, field="player", known=self.players
        )
        for member in members:
            if fold(member.name) not in map(fold, (GM, PUBLIC, *self.players)):
                events += self.apply(Command(("join", member.name)), chance)
        evening = self.evening()
        events += evening.reseat({}, self.players)
        events += party.equip(evening, sheet, self.players)
        self.keep_evening(evening)
        return events

    def _override(self, words: tuple[str, ...]) -> list[Event]:
        if len(words) < 2 or not words[-1].strip():
            raise Refusal("An override is written: set KEY VALUE.")
        fields = {item.name: item for item in self.game.overrides(self.tables, self.state)}
        # A player's value may be named with or without its place in the view.
        short = {fold(name).removeprefix("players."): item for name, item in fields.items()}
        item = (
            short.get(fold(words[0]).removeprefix("players."))
            or fields[find(words[0], fields, "value to set")]
        )
        value = item.parse(" ".join(words[1:]))
        text = (
            f"Override: {item.label} was {item.describe(item.default)} and is set to {item.describe(value)}."
        )
        consequences = self.game.override(self.tables, self.state, item.name, value)
        return [secret(text, "override", key=item.name), *consequences]


def _note(text: str) -> list[Event]:
    if not text or len(text) > MAX_TEXT:
        raise Refusal(f"A note needs some text, of at most {MAX_TEXT} characters.")
    warning = "Nobody was told: a note is the GM’s alone. To send it to a player, use “tell”."
    note = secret(f"Note: {text}", "note")
    return [note, secret(warning, "untold")] if fold(text).startswith("to=") else [note]
