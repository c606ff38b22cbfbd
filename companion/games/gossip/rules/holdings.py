"""Who holds what: transfers, private knowledge, and the GM's edits to the roster."""

from collections.abc import Mapping, Sequence
from typing import Any

from companion.core.chance import Chance
from companion.core.commands import Field
from companion.core.errors import Refusal
from companion.core.events import Event, private, public, secret
from companion.core.names import MAX_PLAYERS, fold
from companion.games.gossip.model.state import Location, Player, Reminder, State
from companion.games.gossip.model.tables import Tables
from companion.games.gossip.model.terms import ATTRIBUTES, UNITS
from companion.games.gossip.rules.arguments import Step, arguments, checked_name, needed
from companion.games.gossip.rules.battles import Talk
from companion.games.gossip.rules.publishing import mask, release_when_all_rolled, spread
from companion.games.gossip.rules.roster import (
    ALIASES,
    DETAILS,
    ERASABLE,
    MAX_LOCATIONS,
    attribute_fields,
)

PLAYER = Field("player", "Player")
LOCATION = Field("location", "Location")
_NEW_NAME = Field("name", "Name")
_LABELS = {field.name: field.label for field in DETAILS} | {
    name: name.title() for name in (*ATTRIBUTES, "name")
}


def tell(court: State, player: Player, text: str) -> Event:
    return private(player.name, text, "holding", round=court.round)


def check_receiver(player: Player, location: Location) -> None:
    if location in player.locations:
        return
    if location.homeworld:
        raise Refusal(f"{location.name} is a homeworld, which cannot change hands.")
    if len(player.locations) >= MAX_LOCATIONS:
        raise Refusal(f"A player has at most {MAX_LOCATIONS} locations.")


def release(court: State, location: Location) -> list[Event]:
    """Take a location from whoever has it. They remember where it is. Its garrison does not go with it."""
    owner = court.owner(location)
    if owner is None and not any(lot.location is location for lot in court.lots):
        return []
    for unit in (*UNITS, "bonus"):
        setattr(location, unit, 0)
    location.published = [fact for fact in location.published if fact not in ("owner", "militia")]
    if owner is None:
        court.lots = [lot for lot in court.lots if lot.location is not location]
        return []
    owner.locations.remove(location)
    if owner.name not in location.known_to:
        location.known_to.append(owner.name)
    return [tell(court, owner, f"You no longer hold {location.name}.")]


def hand_over(court: State, location: Location, player: Player) -> list[Event]:
    if location in player.locations:
        return []
    events = release(court, location)
    location.known_to = [name for name in location.known_to if name != player.name]
    player.locations.append(location)
    return [*events, tell(court, player, f"You now hold {location.name}.")]


def remind(court: State, player: Player, text: str, location: Location | None) -> list[Event]:
    """Ask the GM to bring the roster up to date with a loss. A homeworld cannot be lost."""
    losable = [held for held in player.locations if not held.homeworld]
    if not losable:
        return []
    name = location.name if location and location in losable else ""
    text += f" On the roster, {name or 'each of their locations'} is still theirs."
    player.reminders.append(Reminder(text=text, location=name))
    return [secret(text, "reminder", round=court.round)]


def _settle(owner: Player | None, location: Location) -> None:
    """The GM has taken this location away, which answers the reminder about it, or else a vague one."""
    if owner:
        fitting = [each for name in (location.name, "") for each in owner.reminders if each.location == name]
        if fitting:
            owner.reminders.remove(fitting[0])


def dismiss(tables: Tables, court: State, words: Sequence[str]) -> Step:
    player = court.player(needed(arguments(words, (PLAYER,), ALIASES, bare="player"), "player"))
    if not player.reminders:
        raise Refusal(f"No change to the holdings of {player.name} is waiting.")

    def step(chance: Chance) -> list[Event]:
        del player.reminders[0]
        return [secret(f"The holdings of {player.name} stay as they are.", "reminder", round=court.round)]

    return step


def transfer(tables: Tables, court: State, words: Sequence[str]) -> Step:
    values = arguments(words, (LOCATION, PLAYER), ALIASES | {"to": "player"}, bare="location")
    owner, location = court.holding(needed(values, "location"))
    player = court.player(needed(values, "player"))
    if owner is player:
        raise Refusal(f"{player.name} already holds {location.name}.")
    check_receiver(player, location)

    def step(chance: Chance) -> list[Event]:
        _settle(owner, location)
        events = hand_over(court, location, player)
        if location.rich:
            events += spread(tables, court, player, Talk("purchase"), {}, location, chance)
        return events

    return step


def reveal(tables: Tables, court: State, words: Sequence[str]) -> Step:
    values = arguments(words, (LOCATION, PLAYER), ALIASES | {"to": "player"}, bare="location")
    owner, location = court.holding(needed(values, "location"))
    player = court.player(needed(values, "player"))
    if owner is player or player.name in location.known_to:
        raise Refusal(f"{player.name} already knows of {location.name}.")
    if location.homeworld:
        raise Refusal(f"{location.name} is a homeworld, and its name stays secret.")

    def step(chance: Chance) -> list[Event]:
        location.known_to.append(player.name)
        holder = owner.name if owner else "an NPC faction"
        asset = mask(tables, court, location.asset) or tables.wording.phrase("unknown-asset")
        text = f"Your spies have found the {asset} on {location.name}, held by {holder}."
        return [private(player.name, text, "intelligence", round=court.round)]

    return step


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
    def shown(value: object) -> object:
        if isinstance(value, bool):
            return "yes" if value else "no"
        return "blank" if value in (None, "") else value

    text = f"{record.name}: " + ", ".join(
        f"{_LABELS[key]} is now {shown(new)}" for key, new in changes.items()
    )
    for key, value in changes.items():
        setattr(record, key, value)
    return f"{text}."


def add_location(tables: Tables, court: State, words: Sequence[str]) -> Step:
    values = arguments(words, (LOCATION, PLAYER, *DETAILS), ALIASES | {"name": "location"}, bare="location")
    player = court.player(needed(values, "player"))
    name = _free_location_name(court, needed(values, "location"))
    check_receiver(player, Location(name=name))
    if values.get("homeworld"):
        _check_homeworld(player, None)
    location = Location(
        name=name, **{item.name: values[item.name] for item in DETAILS if item.name in values}
    )
    return lambda chance: hand_over(court, location, player)


def edit_location(tables: Tables, court: State, words: Sequence[str]) -> Step:
    values = arguments(words, (LOCATION, _NEW_NAME, *DETAILS), ALIASES, bare="location", blanks=ERASABLE)
    owner, location = court.holding(needed(values, "location"))
    del values["location"]
    if "name" in values:
        values["name"] = _free_location_name(court, values["name"], location.name)
    if values.get("homeworld"):
        _check_homeworld(owner, location)
    changes = _changes(location, values)

    def step(chance: Chance) -> list[Event]:
        for battle in court.battles:
            if battle.location == location.name:
                battle.location = changes.get("name", location.name)
        for reminder in owner.reminders if owner else ():
            if reminder.location == location.name:
                reminder.location = changes.get("name", location.name)
        text = _change(location, changes)
        return [private([owner.name] if owner else [], text, "holding", round=court.round)]

    return step


def remove_location(tables: Tables, court: State, words: Sequence[str]) -> Step:
    values = arguments(words, (LOCATION,), ALIASES, bare="location")
    owner, location = court.holding(needed(values, "location"))
    gone = private([], f"{location.name} has left the game.", "holding", round=court.round)

    def step(chance: Chance) -> list[Event]:
        _settle(owner, location)
        return release(court, location) or [gone]

    return step


def add_player(tables: Tables, court: State, words: Sequence[str]) -> Step:
    fields = (PLAYER, *attribute_fields(tables), Field("homeworld", "Homeworld"))
    values = arguments(words, fields, ALIASES | {"name": "player", "location": "homeworld"}, bare="player")
    if len(court.players) >= MAX_PLAYERS:
        raise Refusal(f"A court has at most {MAX_PLAYERS} players.")
    name = _free_player_name(court, needed(values, "player"))
    home = Location(name=_free_location_name(court, needed(values, "homeworld")), homeworld=True)
    player = Player(name=name, **{attribute: needed(values, attribute) for attribute in ATTRIBUTES})

    def step(chance: Chance) -> list[Event]:
        court.players.append(player)
        return [public(f"{name} joins the court.", "court"), *hand_over(court, home, player)]

    return step


def edit_player(tables: Tables, court: State, words: Sequence[str]) -> Step:
    values = arguments(words, (PLAYER, _NEW_NAME, *attribute_fields(tables)), ALIASES, bare="player")
    player = court.player(needed(values, "player"))
    del values["player"]
    if "name" in values:
        values["name"] = _free_player_name(court, values["name"], player)
    changes = _changes(player, values)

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


def _rename(court: State, old: str, new: str) -> None:
    for _, location in court.holdings():
        location.known_to = [new if name == old else name for name in location.known_to]
    for battle in court.battles:
        battle.player = new if battle.player == old else battle.player
    for proposal in court.proposals:
        proposal.player = new if proposal.player == old else proposal.player


def remove_player(tables: Tables, court: State, words: Sequence[str]) -> Step:
    player = court.player(needed(arguments(words, (PLAYER,), ALIASES, bare="player"), "player"))
    if len(court.players) == 1:
        raise Refusal("A court needs at least one player.")

    def step(chance: Chance) -> list[Event]:
        court.players.remove(player)
        court.battles = [battle for battle in court.battles if battle.player != player.name]
        court.proposals = [proposal for proposal in court.proposals if proposal.player != player.name]
        for _, location in court.holdings():
            location.known_to = [name for name in location.known_to if name != player.name]
        return [public(f"{player.name} leaves the court.", "court"), *release_when_all_rolled(court)]

    return step
