"""Dice & Tables as a `Game`."""

from collections.abc import Sequence

from companion.core.chance import Chance
from companion.core.commands import Command, Field, Option
from companion.core.errors import Refusal
from companion.core.events import GM, Event, public
from companion.core.game import Setup, View
from companion.core.names import MAX_NAME
from companion.core.sheets import Sheet
from companion.core.tables import TableFiles, read_players
from companion.core.words import counted
from companion.evening.party import members
from companion.rules import seating
from companion.rules.declaring import Step
from companion.rules.moves import Moves
from companion.rules.seating import Seated, SeatedGame


class FreePlay(SeatedGame[None, Seated]):
    name = "freeplay"
    title = "Dice & Tables"
    blurb = "An evening of any game: dice, trackers, turn order, handouts and your own roll tables."
    plays_in_rounds = False
    declared = Moves(seating)
    state_type = Seated
    roster_columns = (Field("player", "Player", high=MAX_NAME),)
    takes_party = True

    def load_tables(self, files: TableFiles) -> None:
        return None

    def start(self, tables: None, setup: Setup, chance: Chance) -> tuple[Seated, list[Event]]:
        players = read_players(setup.roster)
        return Seated(players=players), [public(f"At the table: {', '.join(['the GM', *players])}.")]

    def roster_rows(self, sheet: Sheet) -> list[dict[str, str]]:
        return [{"player": member.name, **member.cells} for member in members(sheet)]

    def options(self, tables: None, state: Seated, seat: str) -> Sequence[Option]:
        return [Option("Add a player", ("join",), (seating.NAME,))] if seat == GM else []

    def plan(self, tables: None, state: Seated, command: Command) -> Step:
        if command.verb not in self.verbs:
            known = "roll, keep, track, card and turn"
            if command.seat == GM:
                known = f"foe, mark, encounter, deck, deal, ask, tell, draw, shelf, party, {known}"
                known = f"join, rename, remove, session, note, {known}"
            raise Refusal(f"There is no command “{command.verb[:40]}”. You can use {known}.")
        return super().plan(tables, state, command)

    def view(self, tables: None, state: Seated, seat: str) -> View:
        return {"players": list(state.players)}

    def status(self, tables: None, state: Seated) -> str:
        return counted(len(state.players), "player")


GAME = FreePlay()
