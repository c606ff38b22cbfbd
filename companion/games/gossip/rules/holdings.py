"""Who holds what, and who knows of it in private."""

from companion.core.chance import Chance
from companion.core.errors import Refusal
from companion.core.events import Event, private, secret
from companion.games.gossip.model.state import Location, Player, Reminder, State
from companion.games.gossip.model.tables import Tables
from companion.games.gossip.model.terms import UNITS
from companion.games.gossip.rules.arguments import locations, named, players
from companion.games.gossip.rules.battles import Talk
from companion.games.gossip.rules.publishing import mask, spread
from companion.games.gossip.rules.roster import MAX_LOCATIONS
from companion.rules.declaring import Offer, Step, move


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


def _is_reminded(court: State, tables: Tables, player: Player) -> bool:
    if not player.reminders:
        raise Refusal(f"No change to the holdings of {player.name} is waiting.")
    return True


@move(Offer("Leave the roster as it is", group="Roster"), when=_is_reminded, **named(player=players()))
def dismiss(court: State, tables: Tables, chance: Chance, player: Player) -> list[Event]:
    del player.reminders[0]
    return [secret(f"The holdings of {player.name} stay as they are.", "reminder", round=court.round)]


def _is_no_homeworld(court: State, tables: Tables, location: Location) -> bool:
    if location.homeworld:
        raise Refusal(f"{location.name} is a homeworld, which cannot change hands. Its name stays secret.")
    return True


_LOCATION_TO_PLAYER = named({"to": "player"}, location=locations("Location"), player=players("To"))


@move(
    Offer("Transfer a location", group="Roster", help="A Rich Planet gets a gossip roll."),
    when=_is_no_homeworld,
    **_LOCATION_TO_PLAYER,
)
def transfer(court: State, tables: Tables, location: Location, player: Player) -> Step:
    if court.owner(location) is player:
        raise Refusal(f"{player.name} already holds {location.name}.")
    check_receiver(player, location)

    def step(chance: Chance) -> list[Event]:
        _settle(court.owner(location), location)
        events = hand_over(court, location, player)
        if location.rich:
            events += spread(tables, court, player, Talk("purchase"), {}, location, chance)
        return events

    return step


@move(
    Offer("Tell a player in private", group="Roster", help="The owner is not told."),
    when=_is_no_homeworld,
    **_LOCATION_TO_PLAYER,
)
def reveal(court: State, tables: Tables, location: Location, player: Player) -> Step:
    owner = court.owner(location)
    if owner is player or player.name in location.known_to:
        raise Refusal(f"{player.name} already knows of {location.name}.")

    def step(chance: Chance) -> list[Event]:
        location.known_to.append(player.name)
        holder = owner.name if owner else "an NPC faction"
        asset = mask(tables, court, location.asset) or tables.wording.phrase("unknown-asset")
        text = f"Your spies have found the {asset} on {location.name}, held by {holder}."
        return [private(player.name, text, "intelligence", round=court.round)]

    return step


@move(Offer("Remove a location", group="Roster"), **named(location=locations("Location")))
def remove_location(court: State, tables: Tables, chance: Chance, location: Location) -> list[Event]:
    _settle(court.owner(location), location)
    gone = private([], f"{location.name} has left the game.", "holding", round=court.round)
    return release(court, location) or [gone]
