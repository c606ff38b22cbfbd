"""What a form asks about each trigger. The command takes any of `KEYS`, which is too many to ask for."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from companion.core.commands import Field, Option
from companion.games.gossip.model.state import Location, State
from companion.games.gossip.model.tables import Tables
from companion.games.gossip.model.terms import ATTACKS
from companion.games.gossip.rules.arguments import locations, players
from companion.games.gossip.rules.triggers import KEYS


def _choice(name: str, label: str, choices: Mapping[str, str], optional: bool = False) -> Field:
    return Field(name, label, "choice", choices, keyed=True, optional=optional)


def _ask(name: str, label: str = "", help: str = "", *, optional: bool = True) -> Field:
    return replace(KEYS[name], label=label or KEYS[name].label, help=help, keyed=True, optional=optional)


def _players(court: State, label: str) -> Field:
    return replace(players(label)(court).fields("player")[0], keyed=True)


def _locations(court: State, is_listed: Callable[[Location], object] = bool) -> dict[str, str]:
    return {each.text: each.label for each in locations()(court).options if is_listed(each.value)}


def trigger_forms(tables: Tables, court: State) -> Iterator[Option]:
    def trigger(name: str, label: str, help: str, *fields: Field) -> Option:
        return Option(label, ("rumour", name), fields, "Rumours", help)

    where = (_choice("location", "Where", _locations(court), True), _ask("place", "Or elsewhere"))
    sold = (
        _choice("location", "Location", _locations(court, lambda location: not location.homeworld), True),
        _ask("place", "Or a new one"),
        _ask("asset"),
    )
    rich = _locations(court, lambda location: location.rich and not location.homeworld)
    dead = (_players(court, "In whose service"), _ask("name", "Their name"), _ask("traits"))
    attack = _choice("attack", "Type of attack", {str(key): name.title() for key, name in ATTACKS.items()})
    if held := _locations(court, lambda location: all(lot.location is not location for lot in court.lots)):
        yield trigger(
            "raid",
            "Successful raid",
            "Rolled against the DI of the location's owner.",
            _choice("location", "Location raided", held),
            replace(_players(court, "Raided by"), name="attacker", optional=True),
            _ask("crushing", "It was a crushing victory"),
        )
    yield trigger(
        "purchase",
        "Rich Planet changes hands",
        "The location goes to the buyer, whose DI defends.",
        _players(court, "New owner"),
        replace(sold[0], choices=rich or sold[0].choices),
        *sold[1:],
        _ask("income"),
    )
    yield trigger(
        "bid",
        "Extravagant bid",
        f"The winner gets the location. Talk starts at {tables.gossip.bid.multiple} times Liquid value. "
        "A Rich Planet of the roster also gets its roll for changing hands.",
        _players(court, "Winner"),
        *sold,
        _ask("bid"),
        _ask("liquid"),
        _ask("militia"),
    )
    roles = {"warmaster": "Warmaster", "master-of-assassins": "Master of Assassins"}
    yield trigger(
        "assassination",
        "Assassination",
        "A Warmaster's murder gets a second roll. The court hears of a dead Elector whatever the roll.",
        *dead,
        _choice("role", "Who they were", {"other": "A courtier", "elector": "Elector", **roles}),
        *where,
    )
    yield trigger(
        "warmaster",
        "Warmaster falls in battle",
        "Rolled against the DI of the player whom they served.",
        *dead,
        _choice("role", "Who they were", roles),
        attack,
        _choice("involvement", "Their part", {"leading": "Leading it", "defending": "Defending against it"}),
        *where,
    )
    yield trigger(
        "kaitain",
        "Troops to Kaitain",
        "Rolled against the DI of the player who moved them.",
        _players(court, "Whose troops"),
        replace(_ask("legions", optional=False), default=1, low=1),
    )
    yield trigger(
        "liquidation",
        "Liquidation",
        f"Enter each one. Talk starts when a player's round passes {tables.gossip.liquidation.above} MS.",
        _players(court, "Who liquidated"),
        _ask("amount", optional=False),
        _ask("items", "What was sold"),
    )
    yield trigger(
        "crushing",
        "Crushing battle",
        "The gossip is about whoever was crushed.",
        _players(court, "Who was crushed"),
        _choice("result", "They were", {"victory": "Defending", "loss": "Attacking"}),
        attack,
        where[0],
        _ask("casualties", "Casualties"),
        _ask("origins", "Troops from"),
        _ask("damage"),
    )
