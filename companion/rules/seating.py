"""Joining, renaming and leaving, for a game whose players are a list of names."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from pydantic import Field as Member

from companion.core.chance import Chance
from companion.core.commands import Field
from companion.core.errors import Refusal, refusing
from companion.core.events import GM, Event, public
from companion.core.game import Record, Tables
from companion.core.names import MAX_NAME, check_room, fold, seat_name
from companion.rules.declared import DeclaredGame
from companion.rules.declaring import Offer, Step, move
from companion.rules.parameters import OneOf

NAME = Field("name", "Name", high=MAX_NAME)


class Seated(Record):
    """The base of such a game's state."""

    players: list[str] = Member(default_factory=list)

    def reseat(self, old: str, new: str | None) -> None:
        """Give a player another name, or with `None` let them go. Extend it for whatever else holds names."""
        names = (new if player == old else player for player in self.players)
        self.players = [name for name in names if name]


State = TypeVar("State", bound=Seated)


class SeatedGame(DeclaredGame[Tables, State]):
    """A game whose state is `Seated`."""

    def seats(self, state: State) -> Sequence[str]:
        return state.players

    def renamed(self, before: State, after: State) -> Mapping[str, str]:
        if len(before.players) != len(after.players):
            return {}
        return {new: old for old, new in zip(before.players, after.players, strict=True) if new != old}


def free_name(text: str, players: Sequence[str], otherwise: str) -> str:
    with refusing(otherwise):
        name = seat_name(text)
    if fold(name) in map(fold, players):
        raise Refusal(f"{name} is already at the table.")
    return name


def _players(state: Seated, tables: object) -> OneOf:
    return OneOf(state.players, "player")


@move(Offer(None, to=GM, bots=False), name=NAME)
def join(state: Seated, tables: object, name: str) -> Step:
    name = free_name(name, state.players, "This player cannot join")
    check_room(len(state.players) + 1)

    def step(chance: Chance) -> list[Event]:
        state.players.append(name)
        return [public(f"{name} joins the table.")]

    return step


@move(Offer(None, to=GM, bots=False), player=_players, name=NAME)
def rename(state: Seated, tables: object, player: str, name: str) -> Step:
    others = [other for other in state.players if other != player]
    if (name := free_name(name, others, f"{player} cannot be renamed")) == player:
        raise Refusal(f"{player} has that name already.")

    def step(chance: Chance) -> list[Event]:
        state.reseat(player, name)
        return [public(f"{player} is now called {name}.")]

    return step


@move(Offer(None, to=GM, bots=False), player=_players)
def remove(state: Seated, tables: object, chance: Chance, player: str) -> list[Event]:
    state.reseat(player, None)
    return [public(f"{player} leaves the table.")]
