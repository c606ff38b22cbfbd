"""The moderator's own powers: replacing and removing players, and correcting the position."""

import dataclasses
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from companion.core.chance import ScriptedChance
from companion.core.commands import Field
from companion.core.errors import Refusal, refusing
from companion.core.events import GM
from companion.core.names import MAX_NAME, fold
from companion.games.brokers.model.state import CAPITAL, Player, State, Winner
from companion.games.brokers.model.tables import SPECIALS, VERDICTS, Tables
from companion.games.brokers.rules import parties, politics, weeks
from companion.games.brokers.rules.opening import player_name, tell_role
from companion.games.brokers.rules.scene import Scene
from companion.rules.declared import Override
from companion.rules.declaring import Offer, move
from companion.rules.parameters import Choice, OneOf

_MAX_SPECIALS = 99


def _seated(state: State, tables: Tables) -> OneOf:
    seated = (Choice(seat, (each.name,)) for seat, each in enumerate(state.players) if not each.removed)
    return OneOf(seated, "player", menu="Player")


def _is_free(state: State, tables: Tables, newcomer: str) -> bool:
    with refusing("The new name cannot be used"):
        name = player_name(newcomer)
    # The log is addressed by name, so a name that came back would open another seat's secrets.
    if any(fold(name) in map(fold, (player.name, *player.former_names)) for player in state.players):
        raise Refusal(f"The name {name} has already been used in this game.")
    return True


@move(
    Offer("Replace a player", to=GM, group="Players"),
    when=_is_free,
    player=_seated,
    newcomer=Field("newcomer", "Newcomer’s name", high=MAX_NAME, before=("with",)),
)
def replace(state: State, tables: Tables, scene: Scene, player: int, newcomer: str) -> None:
    """The newcomer gets a new link, and inherits the role, orders and messages. The old link dies."""
    old = _take_name(state.players[player], newcomer, is_same_person=False)
    scene.announce(f"{state.name(player)} replaces {old}.")
    scene.tell(player, f"You take over {old}’s role, orders and messages.")
    tell_role(scene, player)


@move(
    Offer(None, to=GM), when=_is_free, player=_seated, newcomer=Field("name", "The new name", high=MAX_NAME)
)
def rename(state: State, tables: Tables, scene: Scene, player: int, newcomer: str) -> None:
    old = _take_name(state.players[player], newcomer, is_same_person=True)
    scene.announce(renaming(old, state.name(player)))


def renaming(old: str, new: str) -> str:
    return f"{old} is now called {new}."


def _take_name(player: Player, name: str, *, is_same_person: bool) -> str:
    player.former_names.append(player.name)
    player.name, player.renamed = player_name(name), is_same_person
    return player.former_names[-1]


@move(Offer("Remove a player", to=GM, group="Players"), player=_seated)
def remove(state: State, tables: Tables, scene: Scene, player: int) -> None:
    """They count as dead, their side stays secret, and their link stops working."""
    if state.players[player].alive:
        parties.die(scene, player, "has left the game, and counts as dead")
    else:
        scene.announce(f"{state.name(player)} has left the game.")
    state.players[player].removed = True


@move(
    Offer("End the game early", to=GM, group="Players"), winner=Field("winner", "Result", "choice", VERDICTS)
)
def end_game(state: State, tables: Tables, scene: Scene, winner: Winner) -> None:
    """For a concession or an abandoned game. Everything is revealed."""
    weeks.finish(scene, winner)


def _player_fields(tables: Tables, state: State, player: Player) -> Iterator[Field]:
    yield Field("alive", "alive", "flag", default=player.alive)
    if not player.alive:
        return
    places = {state.place_word(place): state.place_text(place) for place in state.open_places()}
    room = max(
        tables.numbers.party.followers - sum(each.arrested for each in player.followers), len(player.party)
    )
    yield Field("location", "location", "choice", places, state.place_word(player.location))
    yield Field("guard", "has a guard", "flag", default=player.guard)
    yield Field("followers", "followers at liberty", "number", default=len(player.party), low=0, high=room)
    yield Field("office", "holds office", "flag", default=player.office)
    yield Field("hostage", "is a hostage", "flag", default=player.hostage)
    yield Field("can_infiltrate", "can infiltrate", "flag", default=player.can_infiltrate)
    for special in SPECIALS:
        label, uses = f"uses of “{tables.actions[special].name}”", player.specials.count(special)
        yield Field(f"specials.{special}", label, "number", default=uses, low=0, high=_MAX_SPECIALS)


def settable(tables: Tables, state: State) -> Iterator[Override]:
    def correction(field: Field, correct: Callable[[Any, Scene], None]) -> Override:
        # No correction rolls anything, and a script without dice makes sure of it.
        no_dice = ScriptedChance(())
        return Override(field, lambda value: weeks.as_step(tables, state, partial(correct, value))(no_dice))

    if state.winner:
        return
    yield correction(Field("week", "Week", "number", default=state.week, low=1, high=1_000_000), _set_week)
    yield correction(Field("voting", "Weekly vote", "flag", default=state.voting), _set_voting)
    for seat, player in enumerate(state.players):
        for field in () if player.removed else _player_fields(tables, state, player):
            name, label = f"players.{player.name}.{field.name}", f"{player.name}: {field.label}"
            named = dataclasses.replace(field, name=name, label=label)
            yield correction(named, partial(_correct, seat, field.name))


def _set_week(week: int, scene: Scene) -> None:
    state = scene.state
    for order in state.orders:
        order.sent += week - state.week
        order.due += week - state.week
    state.week = week


def _set_voting(is_on: bool, scene: Scene) -> None:
    scene.state.voting, scene.state.this_week.votes = is_on, {}
    scene.announce(f"The weekly vote is now {'on' if is_on else 'off'}.")


def _correct(seat: int, key: str, value: Any, scene: Scene) -> None:
    state, player = scene.state, scene.state.players[seat]
    if key == "alive":
        if player.alive and not value:
            parties.die(scene, seat)
        elif value and not player.alive:
            player.alive, player.location, player.office = True, CAPITAL, player.role == "official"
            scene.announce(f"{player.name} is back in the game.")
    elif key == "location":
        if state.service(seat):
            raise Refusal(f"{player.name} is a sworn follower: move their liege instead.")
        place = next(place for place in state.open_places() if state.place_word(place) == value)
        parties.move(scene, seat, place, escorted=True)
    elif key == "followers":
        if value and state.service(seat):
            raise Refusal("A sworn follower cannot have followers.")
        for follower in player.party[value:]:
            parties.dismiss(scene, seat, follower, "The moderator took the follower away.")
        for _ in range(value - len(player.party)):
            parties.hire(state, seat)
    elif key == "office":
        politics.appoint(scene, seat, value)
    elif key == "guard" and value and player.hostage:
        raise Refusal(f"{player.name} is a hostage, and cannot have a guard.")
    elif key == "hostage" and value:
        if state.holder(player.location) in (None, seat):
            raise Refusal(f"{player.name} must be in someone else’s castle to be a hostage.")
        parties.capture(scene, seat, player.location)
    elif special := next((each for each in SPECIALS if key == f"specials.{each}"), None):
        player.specials = [each for each in player.specials if each != special] + [special] * value
    else:
        setattr(player, key, value)
