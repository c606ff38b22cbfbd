"""Dice & Tables as a `Game`."""

from collections.abc import Mapping, Sequence
from typing import Any

from companion.core.chance import Chance
from companion.core.commands import Command, Field, Option
from companion.core.errors import Refusal
from companion.core.events import GM, Event, public
from companion.core.game import Game, Setup, View
from companion.core.names import MAX_NAME
from companion.core.seating import renames
from companion.core.sheets import Sheet
from companion.core.tables import TableFiles, read_players
from companion.core.words import counted
from companion.evening.party import members
from companion.games.freeplay.model import State
from companion.games.freeplay.rules import JOIN, reseated


class FreePlay(Game[None, State]):
    name = "freeplay"
    title = "Dice & Tables"
    blurb = "An evening of any game: dice, trackers, turn order, handouts and your own roll tables."
    plays_in_rounds = False
    seating_verbs = ("join", "rename", "remove")
    state_type = State
    roster_columns = (Field("player", "Player", high=MAX_NAME),)
    takes_party = True

    def load_tables(self, files: TableFiles) -> None:
        return None

    def start(self, tables: None, setup: Setup, chance: Chance) -> tuple[State, list[Event]]:
        players = read_players(setup.roster)
        return State(players=players), [public(f"At the table: {', '.join(['the GM', *players])}.")]

    def roster_rows(self, sheet: Sheet) -> list[dict[str, str]]:
        return [{"player": member.name, **member.cells} for member in members(sheet)]

    def seats(self, state: State) -> Sequence[str]:
        return state.players

    def options(self, tables: None, state: State, seat: str) -> Sequence[Option]:
        return [JOIN] if seat == GM else []

    def check(self, tables: None, state: State, command: Command) -> None:
        reseated(state, command)

    def apply(self, tables: None, state: State, command: Command, chance: Chance) -> list[Event]:
        change = reseated(state, command)
        state.players = change.players
        return [public(change.news)]

    def renamed(self, before: State, after: State) -> Mapping[str, str]:
        return renames(before.players, after.players)

    def view(self, tables: None, state: State, seat: str) -> View:
        return {"players": list(state.players)}

    def overrides(self, tables: None, state: State) -> Sequence[Field]:
        return ()

    def override(self, tables: None, state: State, key: str, value: Any) -> list[Event]:
        raise Refusal("With no game there is no value to set.")

    def status(self, tables: None, state: State) -> str:
        return counted(len(state.players), "player")


GAME = FreePlay()
