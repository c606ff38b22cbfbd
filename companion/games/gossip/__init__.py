"""Court Gossip's exact odds. `tables=` takes a folder of tables, or what `load_tables` returned."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from companion.core import files
from companion.core.errors import Refusal
from companion.core.names import find
from companion.games.gossip import odds
from companion.games.gossip.game import GAME
from companion.games.gossip.model.state import Location, Player
from companion.games.gossip.model.tables import Tables
from companion.games.gossip.odds import CourtOdds, RoundOdds
from companion.games.gossip.odds.markov import LocationChain
from companion.games.gossip.rules.arguments import attack_type

__all__ = [
    "attack_count_odds",
    "best_placings",
    "breach_odds",
    "household",
    "improvements",
    "load_tables",
    "location_chain",
    "round_odds",
    "saved_round",
    "severity_formulas",
    "severity_odds",
]

_Tables = Tables | files.Folder | None


def _resolve(tables: _Tables) -> Tables:
    return files.resolve_tables(GAME, tables)


def _at_least(least: int, **values: int) -> None:
    for name, value in values.items():
        if value < least:
            raise Refusal(f"{name} must be at least {least}, not {value}.")


def load_tables(folder: files.Folder | None = None, *, dials: Mapping[str, object] | None = None) -> Tables:
    """The standard tables, or those of a folder, with `dials` changed. Load them once for many questions.

    >>> breach_odds("raid", defence=7, tables=load_tables())
    Fraction(1, 3)
    """
    return files.load_tables(GAME, folder, dials)


def severity_odds(di: int, *, doubled: bool = False, tables: _Tables = None) -> dict[str, Fraction]:
    """The chance of each severity of rumour. `doubled` takes the higher of two rolls, as for a crushing raid.

    >>> severity_odds(di=5)["severe"]
    Fraction(5, 18)
    """
    return {str(tier): chance for tier, chance in odds.severity_odds(_resolve(tables), di, doubled).items()}


def severity_formulas(*, tables: _Tables = None) -> dict[str, Any]:
    """The chance of each severity as a sympy expression in the symbol `DI`.

    >>> severity_formulas()["severe"]
    Piecewise((1, DI <= -2), (-(DI - 6)*(DI + 11)/72, DI <= 4), ((DI - 10)*(DI - 9)/72, DI <= 10), (0, True))
    """
    from companion.games.gossip.odds import formulas

    return formulas.severity_formulas(_resolve(tables))


def attack_count_odds(
    locations: int, diplomacy: int, round: int = 1, *, tables: _Tables = None
) -> dict[int, Fraction]:
    """The chance of each number of NPC attacks on one player in a round.

    >>> attack_count_odds(locations=6, diplomacy=2)[3]
    Fraction(1, 3)
    """
    _at_least(0, locations=locations)
    _at_least(1, round=round)
    return dict(odds.count_odds(_resolve(tables), locations, diplomacy, round))


def breach_odds(attack: str, defence: int, *, tables: _Tables = None) -> Fraction:
    """The chance that an NPC `raid`, `seizure` or `house-raid` beats this defence.

    >>> breach_odds("raid", defence=7)
    Fraction(1, 3)
    """
    return odds.breach_odds(_resolve(tables), attack_type(attack), defence)


def saved_round(save: files.Folder) -> CourtOdds:
    """The round that a save stands at, under the tables that it embeds. The file is only read.

    >>> from companion.saves import Session
    >>> Session.create("court.companion", "gossip", seed=1).close()
    >>> round(float(saved_round("court.companion").anyone("exposed")), 2)
    0.41
    """
    from companion.saves import Session

    with Session(save) as session:
        position = session.position()
    if position.game is not GAME:
        raise Refusal(f"{save} is a game of {position.game.title}, not of {GAME.title}.")
    return CourtOdds(position.tables, position.state)


def household(
    combat: int, diplomacy: int, intrigue: int, locations: int = 6, legions: Sequence[int] = ()
) -> Player:
    """A player to ask questions about. `legions` are the garrisons of Homeworld, Location 2 and so on.

    >>> player = household(combat=3, diplomacy=3, intrigue=2, locations=2, legions=[2, 1])
    >>> [(location.name, location.legions) for location in player.locations]
    [('Homeworld', 2), ('Location 2', 1)]
    """
    _at_least(max(1, len(legions)), locations=locations)
    _at_least(0, legions=min(legions, default=0))
    held = [Location(name=f"Location {number + 1}") for number in range(locations)]
    held[0] = Location(name="Homeworld", homeworld=True)
    for location, count in zip(held, legions, strict=False):
        location.legions = count
    return Player(name="the household", combat=combat, diplomacy=diplomacy, intrigue=intrigue, locations=held)


def round_odds(player: Player, round: int = 1, *, tables: _Tables = None) -> RoundOdds:
    """The chances that a player is attacked, beaten and exposed in one round.

    >>> round_odds(household(combat=3, diplomacy=3, intrigue=2), round=3).attacked
    Fraction(2, 3)
    """
    _at_least(1, round=round)
    return odds.round_odds(_resolve(tables), player, round)


def improvements(
    player: Player, round: int = 1, risk: str = "exposed", *, tables: _Tables = None
) -> dict[str, RoundOdds]:
    """The round as it stands, with +1 in each attribute that can rise, and with one more legion.

    >>> for change, odds in improvements(household(3, 3, 2, locations=2)).items():
    ...     print(f"{change}: {float(odds.exposed):.1%}")
    As it stands: 8.4%
    +1 Diplomacy: 3.1%
    +1 Intrigue: 4.5%
    +1 Combat: 6.3%
    +1 legion on Location 2: 4.3%
    """
    return odds.improvements(_resolve(tables), player, round, find(risk, odds.RISKS, "risk"))


def best_placings(
    player: Player, legions: int, round: int = 1, risk: str = "exposed", *, tables: _Tables = None
) -> list[tuple[dict[str, int], Fraction]]:
    """Every distinct way to post this many legions in all, with its chance of `risk`, the safest first.

    >>> placing, chance = best_placings(household(3, 3, 2, locations=2), legions=2)[0]
    >>> placing
    {'Location 2': 2}
    """
    _at_least(0, legions=legions)
    return odds.placings(_resolve(tables), player, legions, round, find(risk, odds.RISKS, "risk"))


def location_chain(player: Player, location: str, round: int = 1, *, tables: _Tables = None) -> LocationChain:
    """The Markov chain of one location's secrecy, from this round on.

    >>> location_chain(household(3, 3, 2), "Location 2", round=3).known_within(1)
    [Fraction(0, 1), Fraction(3353, 78732)]
    """
    return LocationChain(_resolve(tables), player, location, round)
