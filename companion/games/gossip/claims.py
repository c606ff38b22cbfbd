"""The numbers that the rule text states, each computed afresh from the tables."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial

from companion.analysis.claims import NEAR, Claim, chance, equals, verdict
from companion.analysis.enumeration import chance_of, outcomes, then
from companion.core.numbers import odds_text
from companion.games.gossip import odds
from companion.games.gossip.model.state import Location, Player
from companion.games.gossip.model.tables import Tables
from companion.games.gossip.model.terms import Severity
from companion.games.gossip.rules import battles
from companion.games.gossip.rules.severity import severity_of


def _statement(claim: str, stated: str, computed: Fraction, holds: bool, house: bool = False) -> Claim:
    return Claim(claim, stated, computed, verdict(holds), house, odds_text(computed))


def _least_roll(tables: Tables, di: int, severity: Severity) -> int | str:
    dice, sides = tables.gossip.strength.dice, tables.gossip.strength.sides
    rolls = (total for total in range(dice, dice * sides + 1) if severity_of(tables, total, di) == severity)
    return next(rolls, "never")


def _severity(tables: Tables) -> Iterator[Claim]:
    strength, span = tables.gossip.strength, tables.gossip.attributes
    totals = outcomes(lambda chance: chance.roll("", strength.dice, strength.sides).total)
    yield equals("A rumour's mean strength is 7", 7, sum(total * p for total, p in totals.items()))
    weak = chance_of(totals, lambda total: total <= 7)
    yield _statement("Most rumours have strength 7 or less", "over 50%", weak, weak > Fraction(1, 2))
    yield equals(
        "Diplomacy 3 and Intrigue 2 make DI 5", 5, Player(name="", combat=0, diplomacy=3, intrigue=2).di
    )
    yield equals("The lowest DI is 4", 4, 2 * span.lowest, span.origin == "house")
    yield equals("An attribute goes up to 5", 5, span.highest, span.origin == "house")
    for di, roll in ((5, 9), (4, 8)):
        yield equals(
            f"At DI {di}, Severe gossip needs a roll of {roll}", roll, _least_roll(tables, di, "severe")
        )
    for di, stated in ((5, 28), (4, 40), (7, 8)):
        yield chance(f"At DI {di}, gossip is Severe", stated, odds.severity_odds(tables, di)["severe"])
    for di, stated in ((5, 40), (7, 70)):
        yield chance(f"At DI {di}, there is no gossip", stated, odds.severity_odds(tables, di)["none"])
    quiet = odds.severity_odds(tables, 4)["none"]
    just_under = 0 < Fraction(3, 10) - quiet <= NEAR
    near = replace(chance("At DI 4, there is no gossip", 30, quiet), stated="just under 30%")
    yield replace(near, verdict="holds") if just_under else near
    yield equals("At DI 10, Minor gossip needs a roll of 12", 12, _least_roll(tables, 10, "minor"))
    risk = 1 - odds.severity_odds(tables, 2 * span.highest)["none"]
    yield _statement("Even the highest DI is not immune", "over 0%", risk, risk > 0, span.origin == "house")


def _doubling(tables: Tables) -> Iterator[Claim]:
    once, twice = (1 - odds.severity_odds(tables, 5, doubled)["none"] for doubled in (False, True))
    ratio = twice / once if once else Fraction(1)
    shown = f"×{float(ratio):.2f}: {odds_text(once)} becomes {odds_text(twice)}"
    found, house = verdict(ratio == 2, abs(ratio - 2) <= 2 * NEAR), tables.gossip.doubled.origin == "house"
    for claim in ("An assassinated Warmaster is twice as likely", "A crushing raid is twice as likely"):
        yield Claim(f"{claim} to start gossip (at DI 5)", "×2", ratio, found, house, shown)


def _raids(tables: Tables) -> Iterator[Claim]:
    rules = tables.attacks
    house_defence = "house" in (rules.defence.origin, rules.garrison.origin)
    house_crushing = rules.crushing.origin == "house"
    types = odds.type_odds(tables)
    raids = types.get("raid", Fraction())
    commonest = all(raids > share for attack, share in types.items() if attack != "raid")
    yield _statement("Raids are the commonest attack", "the largest share", raids, commonest)
    yield equals("A raid succeeds from a margin of 0", 0, rules.victory.margin)
    safe = rules.raid.sides + rules.raid.bonus - rules.victory.margin + 1
    yield equals("No raid can beat a defence of 9", 9, safe)
    for rich, place in ((False, "an ordinary location"), (True, "a Rich Planet")):
        blows = then(types, partial(odds.fight_odds, tables, defence=9, di=5, rich=rich))
        talk = chance_of(blows, lambda blow: blow.talked)
        yield chance(f"At defence 9, an attack on {place} never starts gossip (at DI 5)", 0, talk, True)
    player = Player(name="", combat=3, diplomacy=2, intrigue=2)
    garrisoned = battles.defence(tables, "raid", player, Location(name="", legions=1))
    yield equals("Combat + Intrigue of 5 and one legion defend with 7", 7, garrisoned, house_defence)
    breach = odds.breach_odds(tables, "raid", 7)
    yield replace(
        equals("A third of raids get past a defence of 7", Fraction(1, 3), breach), shown=odds_text(breach)
    )
    crushed = odds.result_odds(tables, "raid", 7).get("crushed", Fraction())
    yield chance("A raid never crushes defence 7", 0, crushed, house_crushing)


def _targets(tables: Tables) -> Iterator[Claim]:
    def mean(locations: int, diplomacy: int) -> Fraction:
        counts = odds.count_odds(tables, locations, diplomacy, 3)
        return sum((count * chance for count, chance in counts.items()), Fraction())

    for claim, more, fewer in (
        ("Diplomacy 3 draws fewer attacks than 2 (six locations, round 3)", mean(6, 2), mean(6, 3)),
        ("Three locations draw fewer attacks than six (Diplomacy 3, round 3)", mean(6, 3), mean(3, 3)),
    ):
        shown = f"{float(fewer):.2f} attacks against {float(more):.2f}"
        yield Claim(claim, "fewer", fewer - more, verdict(fewer < more), shown=shown)
    bare, guarded = battles.targets(
        tables, "raid", [Location(name=""), Location(name="", legions=1)]
    ).values()
    ratio, house = Fraction(bare, guarded), tables.attacks.targets.origin == "house"
    claim = "NPCs strongly prefer ungarrisoned locations"
    yield Claim(claim, "much more likely", ratio, verdict(ratio > 1), house, f"×{ratio}")
    delay, house = tables.attacks.auction.delay, tables.attacks.auction.origin == "house"
    claim = "A seized location is auctioned within about two rounds"
    yield Claim(claim, "2 or fewer", delay, verdict(delay <= 2), house)


def _thresholds(tables: Tables) -> Iterator[Claim]:
    yield equals("A bid starts gossip at 3 times Liquid value", 3, tables.gossip.bid.multiple)
    yield equals("Liquidation starts gossip above 6000 MS", 6000, tables.gossip.liquidation.above)


def claims(tables: Tables) -> list[Claim]:
    """What the rulebook states, each beside what these tables give.

    >>> from companion.games.gossip import load_tables
    >>> first = claims(load_tables())[0]
    >>> first.claim, first.stated, first.verdict
    ("A rumour's mean strength is 7", '7', 'holds')
    """
    return [claim for part in (_severity, _doubling, _raids, _targets, _thresholds) for claim in part(tables)]
