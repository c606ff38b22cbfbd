"""Turning facts into a line of the bulletin, and keeping the ledger of what the court has heard."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache

from companion.core.chance import Chance
from companion.core.events import Event, private, public, secret
from companion.core.names import fold
from companion.games.gossip.model.state import Location, Player, State
from companion.games.gossip.model.tables import Tables
from companion.games.gossip.model.terms import FACTS, SEVERITIES, Severity
from companion.games.gossip.model.wording import OMISSIBLE, RESULT_TABLES, fill, placeholders
from companion.games.gossip.rules.battles import Talk, roll_talk

Facts = Mapping[str, object]
#: Every fact of every rumour is searched for the same names.
_folded_name = lru_cache(maxsize=4096)(fold)


def _pattern(names: Iterable[str]) -> re.Pattern[str]:
    """Whole names in any case, the longest first: a mention of Vega Minor is not one of Vega."""
    spelled = (
        r"\s+".join(re.sub("['’‘]", "['’‘]", re.escape(word)) for word in name.split())
        for name in sorted(names, key=len, reverse=True)
    )
    return re.compile(rf"(?<![^\W_])(?:{'|'.join(spelled) or '(?!)'})(?![^\W_])", re.IGNORECASE)


def mentions(text: str, names: Iterable[str]) -> set[str]:
    return {fold(found) for found in _pattern(names).findall(text)}


def mask(tables: Tables, court: State, text: str) -> str:
    """The text with each homeworld's name replaced by whose it is."""
    text = unicodedata.normalize("NFC", text)
    # Most texts name no homeworld, and a pattern of every location is dear in a large court.
    folded = fold(text)
    masks = {
        fold(home.name): tables.wording.phrase("homeworld", player=player.name)
        for player in court.players
        if (home := player.homeworld) and _folded_name(home.name) in folded
    }
    if not masks:
        return text
    # A homeworld that shares its owner's name cannot be hidden by a phrase that repeats it.
    for player in court.players:
        masks.pop(fold(player.name), None)
    names = _pattern(
        location.name for _, location in court.holdings() if _folded_name(location.name) in folded
    )
    return names.sub(lambda found: masks.get(fold(found[0]), found[0]), text)


def names_location(tables: Tables, table: str, severity: Severity) -> bool:
    return "location" in placeholders(tables.wording.line(table, severity))


def learn(court: State, location: Location, facts: Iterable[str]) -> list[Event]:
    """Enter facts in the ledger, and warn the owner if the location has just been exposed."""
    hidden = not location.exposed
    heard = {*location.published, *facts} - ({"name"} if location.homeworld else set())
    location.published = [fact for fact in FACTS.values() if fact in heard]
    owner = court.owner(location)
    if owner and hidden and location.exposed:
        text = f"{location.name} is exposed: the court has heard its name."
        return [private(owner.name, text, "exposure", round=court.round)]
    return []


def bulletin(court: State, text: str) -> Event:
    """Real and planted rumours both pass through here, so nothing in the event tells them apart."""
    return public(text, "rumour", round=court.round)


def release_rumours(court: State) -> list[Event]:
    """Publish the talk of the round's attacks. In seat order, it would hint at whose location each names."""
    texts, court.held_rumours = sorted(held.text for held in court.held_rumours), []
    return [bulletin(court, text) for text in texts]


def release_when_all_rolled(court: State) -> list[Event]:
    return release_rumours(court) if all(player.attacks_rolled for player in court.players) else []


def compose(tables: Tables, court: State, line: str, facts: Facts, location: Location | None) -> str:
    known: dict[str, object] = {fact: tables.wording.phrase(f"unknown-{fact}") for fact in OMISSIBLE}
    known["militia"] = 0
    if location:
        own = {fact: getattr(location, fact) for fact in ("asset", "income", "militia")}
        facts = {"location": location.name, **own, **_given(facts)}
    told = placeholders(line)
    for fact, value in _given(facts).items():
        if fact in told:
            known[fact] = value if fact == "player" else mask(tables, court, str(value))
    # `mask` spares a name that is also a player's, but here it can only mean the place.
    if location and location.homeworld and (owner := court.owner(location)):
        known["location"] = tables.wording.phrase("homeworld", player=owner.name)
    return fill(line, known)


def _given(facts: Facts) -> dict[str, object]:
    return {fact: value for fact, value in facts.items() if value not in (None, "")}


def publish(
    tables: Tables,
    court: State,
    player: Player,
    table: str,
    severity: Severity,
    facts: Facts,
    location: Location | None = None,
) -> list[Event]:
    """Say what this table says at this severity. `location` is the roster's location that it concerns."""
    line = tables.wording.line(table, severity)
    facts = {"player": player.name, **facts}
    text = compose(tables, court, line, facts, location)
    about = f"{player.name}, {RESULT_TABLES[table].title}"
    note = f"{about}: {SEVERITIES[severity]}." + (
        " It is public regardless." if severity == "none" and line else ""
    )
    events = [secret(note, "gossip", round=court.round, about=about, severity=severity, said=text)]
    if not line:
        return events
    events.append(bulletin(court, text))
    told = placeholders(line)
    if location and "location" in told:
        owner = court.owner(location)
        # Naming the victim of an assassination on someone else's world does not say whose world it is.
        ties_owner = "victim" not in facts and (owner is None or owner.name == facts["player"])
        heard = [FACTS[fact] for fact in told if fact in FACTS and (fact != "player" or ties_owner)]
        events += learn(court, location, heard)
    if "origins" in told:
        named = mentions(str(facts.get("origins") or ""), (held.name for _, held in court.holdings()))
        for _, origin in court.holdings():
            if fold(origin.name) in named:
                events += learn(court, origin, ["name"])
    return events


def spread(
    tables: Tables,
    court: State,
    player: Player,
    talk: Talk,
    facts: Facts,
    location: Location | None,
    chance: Chance,
) -> list[Event]:
    """Roll against the player's DI, and publish the result."""
    return publish(
        tables, court, player, talk.table, roll_talk(tables, player, talk, chance), facts, location
    )
