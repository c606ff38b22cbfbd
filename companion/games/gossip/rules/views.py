"""What each seat may know."""

from typing import Any

from companion.core.events import GM
from companion.core.game import View
from companion.games.gossip import odds
from companion.games.gossip.model.state import Location, Player, State
from companion.games.gossip.model.tables import Tables
from companion.games.gossip.model.terms import ATTACKS, ATTRIBUTES, RESULTS
from companion.games.gossip.rules.battles import defence, targets
from companion.games.gossip.rules.planting import confirms_guess, waiting
from companion.games.gossip.rules.publishing import mask

_OWN = {
    "asset",
    "homeworld",
    "legions",
    "militia",
    "elites",
    "bonus",
    "rich",
    "income",
    "liquid",
    "published",
}


def _location(tables: Tables, player: Player, location: Location) -> dict[str, Any]:
    threats = [attack for attack in ATTACKS if targets(tables, attack, [location])]
    return {
        **location.model_dump(include=_OWN),
        "exposed": location.exposed,
        "defence": {attack: defence(tables, attack, player, location) for attack in threats},
    }


def _house(tables: Tables, court: State, player: Player) -> dict[str, Any]:
    """A player as they know themselves."""
    risks = odds.round_odds(tables, player, court.round)
    return {
        "name": player.name,
        **{attribute: getattr(player, attribute) for attribute in ATTRIBUTES},
        "di": player.di,
        "attacks_rolled": player.attacks_rolled,
        "liquidated": player.liquidated,
        "locations": {location.name: _location(tables, player, location) for location in player.locations},
        "odds": {
            "severity": dict(odds.severity_odds(tables, player.di)),
            "attacks": {str(count): chance for count, chance in risks.attacks.items()},
            **{risk: getattr(risks, risk) for risk in ("attacked", "beaten", "exposed")},
        },
    }


def _public(tables: Tables, court: State) -> dict[str, Any]:
    return {
        "round": court.round,
        "court": [player.name for player in court.players],
        "auctions": [{"notice": lot.notice, "since": lot.auction_round} for lot in court.lots if lot.notice],
        "house_values": tables.house_values,
    }


def _gm(tables: Tables, court: State) -> dict[str, Any]:
    return {
        "players": {player.name: _house(tables, court, player) for player in court.players},
        "seized": {
            lot.location.name: {
                **lot.location.model_dump(include={"asset", "rich", "liquid"}),
                **lot.model_dump(include={"seized_by", "auction_round"}),
                "open": bool(lot.notice),
            }
            for lot in court.lots
        },
        "battles": [{**battle.model_dump(), "outcome": RESULTS[battle.result]} for battle in court.battles],
        "held_rumours": sorted(held.text for held in court.held_rumours),
        "reminders": [
            {"player": player.name, **reminder.model_dump()}
            for player in court.players
            for reminder in player.reminders
        ],
        "proposals": [
            {
                **proposal.model_dump(),
                "would_publish": mask(tables, court, proposal.text),
                "confirms_guess": confirms_guess(tables, court, proposal, proposal.text),
            }
            for proposal in court.proposals
        ],
        "ledger": [
            {
                "location": location.name,
                "owner": owner.name if owner else None,
                **location.model_dump(include={"homeworld", "published", "known_to"}),
            }
            for owner, location in court.holdings()
        ],
    }


def view(tables: Tables, court: State, seat: str) -> View:
    # No seat but the GM's gets a list of exposed locations: beside the bulletin, it would show the lies.
    known = _public(tables, court)
    if seat == GM:
        return known | _gm(tables, court)
    for player in court.players:
        if player.name == seat:
            planted = [proposal.text for proposal in waiting(court, player)]
            known["you"] = {**_house(tables, court, player), "proposals": planted}
    return known
