"""The end of a round: NPC attacks, their losses, and the auction of what was seized."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from companion.core.chance import Chance
from companion.core.commands import Field
from companion.core.errors import Refusal
from companion.core.events import Event, private, public, secret
from companion.games.gossip.model.state import Battle, HeldRumour, Location, Lot, Player, State
from companion.games.gossip.model.tables import Tables
from companion.games.gossip.model.terms import ATTACKS, FACTS, UNITS, Unit, garrison_text
from companion.games.gossip.model.wording import placeholders
from companion.games.gossip.rules.arguments import Typed, in_place, locations, named, players, preset
from companion.games.gossip.rules.battles import Assault, Talk, is_seized, roll_assaults
from companion.games.gossip.rules.holdings import check_receiver, hand_over, release
from companion.games.gossip.rules.publishing import (
    bulletin,
    compose,
    learn,
    publish,
    release_rumours,
    release_when_all_rolled,
    spread,
)
from companion.games.gossip.rules.roster import DETAILS
from companion.games.gossip.rules.triggers import KEYS, is_extravagant
from companion.rules.declaring import Named, Offer, Step, move
from companion.rules.parameters import Choice, OneOf

LOSSES = (*(field for field in DETAILS if field.name in UNITS), KEYS["damage"])


def _fight(
    tables: Tables, court: State, player: Player, assault: Assault, garrison: dict[Unit, int], attacker: str
) -> list[Event]:
    court.battles_fought += 1
    battle = Battle(
        number=court.battles_fought,
        round=court.round,
        player=player.name,
        attack=assault.attack,
        location=assault.target.name
        if assault.target
        else tables.wording.phrase("homeworld", player=player.name),
        attacker=attacker,
        score=assault.score,
        defence=assault.defence,
        result=assault.result,
        gossip=assault.gossip,
        garrison=garrison,
    )
    court.battles.append(battle)
    facts = battle.model_dump(include={"location", "attacker", "score", "defence"})
    text = tables.wording.phrase(f"report-{battle.result}", attack=ATTACKS[battle.attack], **facts)
    return [private(player.name, text, "report", round=court.round, result=battle.result)]


def _attack_player(tables: Tables, court: State, player: Player, chance: Chance) -> list[Event]:
    player.attacks_rolled = True
    events: list[Event] = []
    fought = 0
    # A seizure empties its location, which a later attack of the round still meets as it stood.
    garrisons = {location.name: location.garrison for location in player.locations}
    for assault in list(roll_assaults(tables, player, court.round, chance)):
        if assault is None:
            events.append(
                secret(f"An attack on {player.name} found nothing to take.", "quiet", round=court.round)
            )
            continue
        # Attackers take turns, because a name that changes nothing should not cost the GM a die.
        turn = court.round + court.players.index(player) * 3 + fought
        attacker = tables.attackers[turn % len(tables.attackers)]
        fought += 1
        garrison = garrisons[assault.target.name] if assault.target else dict.fromkeys(UNITS, 0)
        events += _fight(tables, court, player, assault, garrison, attacker)
        if assault.target and is_seized(assault.attack, assault.result):
            events += release(court, assault.target)
            due = court.round + tables.attacks.auction.delay
            court.lots.append(Lot(location=assault.target, seized_by=attacker, auction_round=due))
        for table, severity in assault.gossip.items():
            new_owner = {"player": attacker} if table == "purchase" else {}
            for event in publish(tables, court, player, table, severity, new_owner, assault.target):
                if event.kind == "rumour":
                    held = HeldRumour(battle=court.battles_fought, table=table, text=event.text)
                    court.held_rumours.append(held)
                else:
                    events.append(event)
    if not fought:
        text = tables.wording.phrase("report-quiet")
        events.append(private(player.name, text, "report", round=court.round, result="quiet"))
    return events


def _attack_all(tables: Tables, court: State, players: Iterable[Player], chance: Chance) -> list[Event]:
    events = [event for player in players for event in _attack_player(tables, court, player, chance)]
    return events + release_when_all_rolled(court)


def unrolled(court: State) -> list[Player]:
    return [player for player in court.players if not player.attacks_rolled]


def _is_unrolled(court: State, tables: Tables, player: Player | None) -> bool:
    if player and player.attacks_rolled:
        raise Refusal(f"The attacks on {player.name} have been rolled this round.")
    if not unrolled(court):
        raise Refusal("Everyone's attacks have been rolled this round.")
    return True


def _attacks_label(court: State, tables: Tables, player: Player | None) -> str:
    return f"Roll attacks on {player.name}" if player else "Resolve everyone's attacks"


@move(
    Offer(_attacks_label, group="Attacks"),
    when=_is_unrolled,
    player=Named(lambda court, tables: [None, *players()(court).options], bare=True),
)
def attacks(court: State, tables: Tables, chance: Chance, player: Player | None) -> list[Event]:
    return _attack_all(tables, court, [player] if player else unrolled(court), chance)


def _announce(tables: Tables, court: State, phrase: str, location: Location) -> Event:
    line = tables.wording.phrases[phrase]
    learn(court, location, (FACTS[fact] for fact in placeholders(line)))
    return public(compose(tables, court, line, {}, location), "auction", round=court.round)


def begin_round(tables: Tables, court: State, round: int) -> list[Event]:
    events = release_rumours(court)
    court.round = round
    court.battles = [battle for battle in court.battles if round - 1 <= battle.round <= round]
    for player in court.players:
        player.attacks_rolled = player.liquidation_rolled = False
        player.liquidated, player.liquidated_items = 0, ""
    events.append(public(f"Round {round} begins.", "round", round=round))
    court.lots.sort(key=lambda lot: lot.location.name)
    for lot in court.lots:
        if not lot.notice and lot.auction_round <= round:
            events.append(_announce(tables, court, "auction", lot.location))
            lot.notice = events[-1].text
    return events


@move(
    Offer(lambda court, tables: f"End round {court.round}", group="Attacks"),
    spared=Field("spared", "Without the attacks still to come", "flag", before=("without-attacks",)),
)
def end_round(court: State, tables: Tables, chance: Chance, spared: bool) -> list[Event]:
    events = _attack_all(tables, court, [] if spared else unrolled(court), chance)
    return events + begin_round(tables, court, court.round + 1)


def _is_on_sale(court: State, tables: Tables, location: Location) -> bool:
    lot = next((lot for lot in court.lots if lot.location is location), None)
    if lot is None:
        raise Refusal(f"{location.name} has not been seized, so it is not up for auction.")
    if not lot.notice:
        raise Refusal(f"{location.name} comes up for auction in round {lot.auction_round}.")
    return True


@move(
    Offer(in_place("Close the auction"), group="Auctions"),
    when=_is_on_sale,
    **named(
        {"winner": "player", "buyer": "player", "price": "bid"},
        location=locations(),
        player=players("Winner"),
        bid=Typed(KEYS["bid"]),
        liquid=lambda court, tables, location: Typed(replace(KEYS["liquid"], default=location.liquid)),
    ),
)
def auction(court: State, tables: Tables, location: Location, player: Player, bid: int, liquid: int) -> Step:
    check_receiver(player, location)

    def step(chance: Chance) -> list[Event]:
        location.liquid = liquid
        events = [_announce(tables, court, "auction-closed", location), *hand_over(court, location, player)]
        for table, triggered in (("purchase", location.rich), ("bid", is_extravagant(tables, bid, liquid))):
            if triggered:
                events += spread(tables, court, player, Talk(table), {}, location, chance)
        return events

    return step


def _bury(court: State, battle: Battle, dead: dict[Unit, int]) -> None:
    """Troops that met two attacks in one round can be lost only once."""
    for other in court.battles:
        if other.garrison and (other.round, other.location) == (battle.round, battle.location):
            other.garrison = {unit: max(0, count - dead[unit]) for unit, count in other.garrison.items()}


def _retell(tables: Tables, court: State, battle: Battle, table: str, text: str) -> list[Event]:
    """Replace a rumour that has not gone out yet. One that has must not pass for a second battle."""
    for held in court.held_rumours:
        if (held.battle, held.table) == (battle.number, table):
            held.text = text
            return []
    attack = ATTACKS[battle.attack]
    return [
        bulletin(court, tables.wording.phrase("follow-up", attack=attack, round=battle.round, rumour=text))
    ]


def _battles(court: State, tables: Tables) -> OneOf:
    numbered = [Choice(battle, (str(battle.number),)) for battle in court.battles]
    return OneOf(numbered, "battle of this round or the last")


def _lacks_losses(court: State, tables: Tables, battle: Battle) -> bool:
    if battle.losses:
        raise Refusal(f"The losses of that battle have been entered: {battle.losses}.")
    return True


@move(
    Offer(in_place("Enter losses"), group="Losses"),
    when=_lacks_losses,
    battle=Named(_battles, bare=True),
    **named({"casualties": "legions"}, **{field.name: preset(field, field.default) for field in LOSSES}),
)
def losses(court: State, tables: Tables, battle: Battle, damage: str | None, **lost: Any) -> Step:
    player, dead = court.player(battle.player), {unit: lost[unit] for unit in UNITS}
    held = next((location for location in player.locations if location.name == battle.location), None)
    if battle.garrison is not None and any(count > battle.garrison[unit] for unit, count in dead.items()):
        raise Refusal(
            f"{battle.location} had {garrison_text(battle.garrison)} to lose, not {garrison_text(dead)}."
        )
    if held and any(count > held.garrison[unit] for unit, count in dead.items()):
        raise Refusal(
            f"{held.name} has {garrison_text(held.garrison)}, so it cannot lose {garrison_text(dead)}."
        )

    def step(chance: Chance) -> list[Event]:
        for unit, count in dead.items():
            if held:
                setattr(held, unit, held.garrison[unit] - count)
        _bury(court, battle, dead)
        facts = {"casualties": garrison_text(dead), "damage": damage}
        battle.losses = garrison_text(dead) + (f"; damage: {damage}" if damage else "")
        text = f"Your losses in the {ATTACKS[battle.attack]} on {battle.location}: {battle.losses}."
        events = [private(player.name, text, "report", round=court.round, result="losses")]
        location = court.holding(battle.location)[1] if court.has_location(battle.location) else None
        # The rumour had no figures. It is retold with them, at the severity already rolled.
        for table, severity in battle.gossip.items():
            if facts.keys() & placeholders(tables.wording.line(table, severity)):
                for event in publish(tables, court, player, table, severity, facts, location):
                    is_rumour = event.kind == "rumour"
                    events += _retell(tables, court, battle, table, event.text) if is_rumour else [event]
        return events

    return step
