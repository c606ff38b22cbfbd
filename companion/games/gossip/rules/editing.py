"""The GM's edits to the roster."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from companion.core.chance import Chance
from companion.core.commands import Field
from companion.core.errors import Refusal
from companion.core.events import Event, private, public
from companion.core.names import MAX_NAME, MAX_PLAYERS, fold
from companion.games.gossip.model.state import Location, Player, State
from companion.games.gossip.model.tables import Tables
from companion.games.gossip.model.terms import ATTRIBUTES
from companion.games.gossip.rules.arguments import (
    Typed,
    checked_name,
    editing,
    in_place,
    locations,
    named,
    players,
    preset,
)
from companion.games.gossip.rules.holdings import check_receiver, hand_over, tell
from companion.games.gossip.rules.publishing import release_when_all_rolled
from companion.games.gossip.rules.roster import COLUMNS, DETAILS, attribute_field
from companion.rules.declaring import Offer, Step, move

_NAME = Field("name", "Name", high=MAX_NAME)
_FIELDS = {field.name: field for field in (*COLUMNS, _NAME)}


def _free_location_name(court: State, text: str, own: str = "") -> str:
    name = checked_name(text)
    if fold(name) != fold(own) and court.has_location(name):
        raise Refusal(f"There is already a location called {name}.")
    return name


def _free_player_name(court: State, text: str, own: Player | None = None) -> str:
    name = checked_name(text, seat=True)
    if any(fold(player.name) == fold(name) for player in court.players if player is not own):
        raise Refusal(f"There is already a player called {name}.")
    return name


def _check_homeworld(owner: Player | None, location: Location | None) -> None:
    if owner is None:
        raise Refusal("A location in NPC hands cannot be a homeworld.")
    if owner.homeworld and owner.homeworld is not location:
        raise Refusal(f"{owner.name} already has a homeworld, {owner.homeworld.name}.")


def _changes(record: Player | Location, values: Mapping[str, Any]) -> dict[str, Any]:
    changes = {key: value for key, value in values.items() if getattr(record, key) != value}
    if not changes:
        raise Refusal(f"That would change nothing about {record.name}.")
    return changes


def _change(record: Player | Location, changes: Mapping[str, Any]) -> str:
    told = (f"{_FIELDS[key].label} is now {_FIELDS[key].describe(new)}" for key, new in changes.items())
    text = f"{record.name}: {', '.join(told)}."
    for key, value in changes.items():
        setattr(record, key, value)
    return text


def _new_attribute(name: str) -> Callable[..., Typed]:
    def asked(court: State, tables: Tables) -> Typed:
        field = attribute_field(tables, name)
        return Typed(replace(field, default=field.low), is_needed=True)

    return asked


def _held_attribute(name: str) -> Callable[..., Typed]:
    return lambda court, tables, player: editing(attribute_field(tables, name), player)


def _held_detail(field: Field) -> Callable[..., Typed]:
    return lambda court, tables, location: editing(field, location)


@move(
    Offer("Add a player", group="Roster"),
    **named(
        {"name": "player", "location": "homeworld"},
        player=Typed(_NAME),
        **{name: _new_attribute(name) for name in ATTRIBUTES},
        homeworld=Typed(replace(_NAME, label="Homeworld")),
    ),
)
def add_player(court: State, tables: Tables, player: str, homeworld: str, **attributes: Any) -> Step:
    if len(court.players) >= MAX_PLAYERS:
        raise Refusal(f"A court has at most {MAX_PLAYERS} players.")
    newcomer = Player(name=_free_player_name(court, player), **attributes)
    home = Location(name=_free_location_name(court, homeworld), homeworld=True)

    def step(chance: Chance) -> list[Event]:
        court.players.append(newcomer)
        return [public(f"{newcomer.name} joins the court.", "court"), *hand_over(court, home, newcomer)]

    return step


@move(
    Offer("Add a location", group="Roster"),
    **named(
        {"name": "location"},
        player=players("Owner"),
        location=Typed(_NAME),
        **{field.name: preset(field, field.default) for field in DETAILS},
    ),
)
def add_location(court: State, tables: Tables, player: Player, location: str, **details: Any) -> Step:
    name = _free_location_name(court, location)
    check_receiver(player, Location(name=name))
    if details["homeworld"]:
        _check_homeworld(player, None)
    new = Location(name=name, **{key: value for key, value in details.items() if value is not None})
    return lambda chance: hand_over(court, new, player)


@move(
    Offer(in_place("Save location"), group="Roster"),
    **named(location=locations(), **{field.name: _held_detail(field) for field in (_NAME, *DETAILS)}),
)
def edit_location(court: State, tables: Tables, location: Location, name: str, **details: Any) -> Step:
    owner, name = court.owner(location), _free_location_name(court, name, location.name)
    if details["homeworld"]:
        _check_homeworld(owner, location)
    changes = _changes(location, {"name": name, **details})

    def step(chance: Chance) -> list[Event]:
        for battle in court.battles:
            if battle.location == location.name:
                battle.location = name
        for reminder in owner.reminders if owner else ():
            if reminder.location == location.name:
                reminder.location = name
        text = _change(location, changes)
        return [private([owner.name] if owner else [], text, "holding", round=court.round)]

    return step


@move(
    Offer(in_place("Save player"), group="Roster"),
    **named(
        player=players(),
        name=lambda court, tables, player: editing(_NAME, player),
        **{name: _held_attribute(name) for name in ATTRIBUTES},
    ),
)
def edit_player(court: State, tables: Tables, player: Player, name: str, **attributes: Any) -> Step:
    changes = _changes(player, {"name": _free_player_name(court, name, player), **attributes})

    def step(chance: Chance) -> list[Event]:
        old = player.name
        text = _change(player, changes)
        events = [tell(court, player, text)]
        if player.name != old:
            player.former_name = old
            _rename(court, old, player.name)
            events.append(public(f"{old} is now known as {player.name}.", "court"))
        return events

    return step


@move(Offer(None), player=players(), name=Typed(_NAME))
def rename(court: State, tables: Tables, player: Player, name: str) -> Step:
    return edit_player(court, tables, player, name)


def _rename(court: State, old: str, new: str) -> None:
    for _, location in court.holdings():
        location.known_to = [new if name == old else name for name in location.known_to]
    for battle in court.battles:
        battle.player = new if battle.player == old else battle.player
    for proposal in court.proposals:
        proposal.player = new if proposal.player == old else proposal.player


def _has_several(court: State, tables: Tables) -> bool:
    if len(court.players) == 1:
        raise Refusal("A court needs at least one player.")
    return True


@move(
    Offer("Remove a player", group="Roster", help="Their locations leave the game with them."),
    when=_has_several,
    **named(player=players("Player")),
)
def remove_player(court: State, tables: Tables, chance: Chance, player: Player) -> list[Event]:
    court.players.remove(player)
    court.battles = [battle for battle in court.battles if battle.player != player.name]
    court.proposals = [proposal for proposal in court.proposals if proposal.player != player.name]
    for _, location in court.holdings():
        location.known_to = [name for name in location.known_to if name != player.name]
    return [public(f"{player.name} leaves the court.", "court"), *release_when_all_rolled(court)]


@move(Offer(None), when=_has_several, player=players())
def remove(court: State, tables: Tables, chance: Chance, player: Player) -> list[Event]:
    return remove_player(court, tables, chance, player)
