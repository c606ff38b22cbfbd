"""`rumour TRIGGER key=value ...`: the eight happenings that can start talk."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from companion.core.chance import Chance
from companion.core.commands import MAX_TEXT, Field
from companion.core.errors import Refusal
from companion.core.events import Event, secret
from companion.core.names import MAX_NAME, find
from companion.games.gossip.model.state import Location, Player, State
from companion.games.gossip.model.tables import Tables
from companion.games.gossip.model.terms import ATTACKS, DEFEATS, AttackType, Result, troops
from companion.games.gossip.rules.arguments import Typed, attack_type, checked_name, named, slug
from companion.games.gossip.rules.battles import Talk, is_seized, result_of, victory_talk
from companion.games.gossip.rules.holdings import check_receiver, hand_over, remind
from companion.games.gossip.rules.publishing import Facts, spread
from companion.games.gossip.rules.roster import MAX_MONEY, MAX_TROOPS
from companion.rules.declaring import Offer, Step, move

_MONEY = {"income": "Income", "bid": "Winning bid", "liquid": "Liquid value", "amount": "Amount in MS"}
_SHORT = ("player", "location", "place", "asset", "attacker", "defender", "name", "role")
_LONG = ("traits", "attack", "result", "involvement", "casualties", "origins", "damage")
#: Any trigger takes any of these, and uses those that its table can tell.
KEYS = {
    field.name: field
    for field in (
        *(Field(name, name.title(), high=MAX_NAME) for name in _SHORT),
        *(Field(name, name.title(), high=200) for name in _LONG),
        Field("items", "Items", high=1000),
        *(Field(name, label, "number", low=0, high=MAX_MONEY) for name, label in _MONEY.items()),
        *(Field(name, name.title(), "number", low=0, high=MAX_TROOPS) for name in ("legions", "militia")),
        Field("margin", "Margin", "number"),
        *(
            Field(name, name.title(), "flag")
            for name in ("crushing", "elector", "warmaster", "assassinated", "rich")
        ),
    )
}
_KEY_ALIASES = {
    **dict.fromkeys(("buyer", "bidder", "winner", "to"), "player"),
    **dict.fromkeys(("at", "world", "target"), "location"),
    **dict.fromkeys(("victim", "character", "who"), "name"),
    **dict.fromkeys(("title", "rank"), "role"),
    **dict.fromkeys(("type", "kind", "attack-type", "cause", "battle"), "attack"),
    **dict.fromkeys(("origin", "from"), "origins"),
    **dict.fromkeys(("list", "resources", "item", "goods"), "items"),
    **dict.fromkeys(("troops", "count"), "legions"),
    **dict.fromkeys(("ms", "total", "sum"), "amount"),
    "trait": "traits",
    "outcome": "result",
    "side": "involvement",
    "losses": "casualties",
    "price": "bid",
    "winning-bid": "bid",
    "value": "liquid",
}
_VICTORIES = ("victory", "win", "won", "success")
_LOSSES = ("loss", "defeat", "lost", "failure")
_WARMASTERS = ("warmaster", "master-of-assassins")


@dataclass(frozen=True)
class _Report:
    """What the GM said had happened."""

    tables: Tables
    court: State
    values: dict[str, Any]

    @property
    def place(self) -> str:
        if "location" in self.values and "place" in self.values:
            raise Refusal("Give a location from the roster or another place, not both.")
        place: str = self.values.get("location") or self.values.get("place", "")
        return place

    @property
    def needed_place(self) -> str:
        if not self.place:
            raise Refusal("The location is needed.")
        return self.place

    @property
    def location(self) -> Location | None:
        return self.court.holding(self.place)[1] if self.court.has_location(self.place) else None

    def subject(self, role: str = "player") -> Player:
        """Whose DI defends: the player named in this role, or else the location's owner."""
        if name := self.values.get(role) or self.values.get("player"):
            return self.court.player(name)
        if role != "attacker" and self.place and (owner := self.court.holding(self.place)[0]):
            return owner
        raise Refusal("Say which player the gossip is about.")

    def facts(self) -> dict[str, object]:
        facts = {key: self.values.get(key) for key in ("asset", "income", "militia", "damage", "origins")}
        casualties = self.values.get("casualties", "")
        counted = casualties.isascii() and casualties.isdigit()
        facts["casualties"] = troops(int(casualties), "legions") if counted else casualties
        return facts if self.location else facts | {"location": self.place}

    def spread(self, player: Player, talk: Talk, more: Facts | None = None) -> Step:
        facts, location = {**self.facts(), **(more or {})}, self.location
        return lambda chance: spread(self.tables, self.court, player, talk, facts, location, chance)

    def quiet(self, why: str) -> list[Event]:
        return [secret(f"{why} There is no gossip roll.", "quiet", round=self.court.round)]


def _battle(report: _Report, attack: AttackType, result: Result) -> Step:
    if "margin" in report.values:
        result = result_of(report.tables, report.values["margin"])
    if result == "routed":
        return report.spread(report.subject("attacker"), Talk(f"{attack}-loss"))
    player, location = report.subject("defender"), report.location
    if location is None and (attack == "raid" and not (report.place and "asset" in report.values)):
        # Without its asset, a raided place that is not on the roster is most likely a slip of the pen.
        report.court.holding(report.needed_place)
    owner = location and report.court.owner(location)
    if location and attack == "raid" and owner and owner is not player:
        raise Refusal(f"{location.name} belongs to {owner.name}, not {player.name}. Name the defender.")
    attacker = next(
        (p for p in report.court.players if slug(p.name) == slug(report.values.get("attacker", ""))), None
    )
    steps = [report.spread(player, talk) for talk in victory_talk(attack, result)]

    def step(chance: Chance) -> list[Event]:
        if location and attacker and attacker is not player and not location.homeworld:
            location.known_to = list(dict.fromkeys([*location.known_to, attacker.name]))
        events = [event for each in steps for event in each(chance)]
        if not steps:
            how = "succeeded, but was not crushing" if result in DEFEATS else "failed, but not crushingly"
            events = report.quiet(f"The {ATTACKS[attack]} on {player.name} {how}.")
        if is_seized(attack, result):
            events += remind(report.court, player, f"{player.name} lost to a seizure.", location)
        return events

    return step


def _result(report: _Report, crushing: bool) -> Result:
    """`crushing` is what the trigger implies, where the GM does not say."""
    said = slug(report.values.get("result", "victory"))
    crushing = report.values.get("crushing", crushing or said.startswith("crushing-"))
    if find(said.removeprefix("crushing-"), (*_VICTORIES, *_LOSSES), "result") in _VICTORIES:
        return "crushed" if crushing else "lost"
    return "routed" if crushing else "held"


def _raid(report: _Report) -> Step:
    return _battle(report, "raid", _result(report, crushing=False))


def _crushing(report: _Report) -> Step:
    if "margin" not in report.values and "result" not in report.values:
        raise Refusal("Say whether the result for the attacker was a victory or a loss.")
    return _battle(report, attack_type(report.values.get("attack", "raid")), _result(report, crushing=True))


def _acquisition(report: _Report, table: str, why_quiet: str) -> Step:
    """A purchase or a winning bid: either way the location is now the player's."""
    court, player = report.court, report.subject()
    location = report.location or Location(name=checked_name(report.needed_place))
    check_receiver(player, location)

    def step(chance: Chance) -> list[Event]:
        changes_hands = location not in player.locations
        events = hand_over(court, location, player)
        for key in ("asset", "income", "liquid", "militia", "rich"):
            setattr(location, key, report.values.get(key, getattr(location, key)))
        if table == "bid" and changes_hands and location.rich:
            events += spread(report.tables, court, player, Talk("purchase"), {}, location, chance)
        if why_quiet:
            return events + report.quiet(why_quiet)
        return events + spread(report.tables, court, player, Talk(table), {}, location, chance)

    return step


def _purchase(report: _Report) -> Step:
    location = report.location
    if location and report.court.owner(location) is report.subject():
        raise Refusal(f"{report.subject().name} already holds {location.name}. Name its new owner.")
    if location:
        check_receiver(report.subject(), location)
    # Where the roster marks no Rich Planet at all, the GM vouches for this one.
    marked = any(held.rich for _, held in report.court.holdings())
    if location and marked and not location.rich and "rich" not in report.values:
        raise Refusal(
            f"{location.name} is not a Rich Planet. Transfer it, or first mark it as one on the roster."
        )
    rich = report.values.setdefault("rich", True)
    return _acquisition(report, "purchase", "" if rich else f"{report.place} is not a Rich Planet.")


def is_extravagant(tables: Tables, bid: int, liquid: int) -> bool:
    return bid >= tables.gossip.bid.multiple * liquid


def _bid(report: _Report) -> Step:
    bid = report.values.get("bid", report.values.get("amount"))
    liquid = report.values.get("liquid", report.location.liquid if report.location else None)
    if bid is None or liquid is None or is_extravagant(report.tables, bid, liquid):
        return _acquisition(report, "bid", "")
    multiple = report.tables.gossip.bid.multiple
    return _acquisition(
        report, "bid", f"A bid of {bid} is less than {multiple} times the Liquid value, {liquid}."
    )


def _victim(report: _Report, role: str) -> Facts:
    name, traits = report.values.get("name"), report.values.get("traits")
    if name:
        victim = name if slug(role) in slug(name) else f"{role} {name}"
    else:
        role = role or report.tables.wording.phrase("unknown-role")
        victim = f"{'an' if role[0].lower() in 'aeiou' else 'a'} {role}"
    return {"victim": f"{victim} ({traits})" if traits else victim}


def _role(report: _Report, default: str = "") -> str:
    flagged = next((role for role in ("elector", "warmaster") if report.values.get(role)), default)
    role: str = report.values.get("role", flagged)
    titles = {"elector": "Elector", "warmaster": "Warmaster", "master-of-assassins": "Master of Assassins"}
    return (titles | {"other": ""}).get(slug(role), role)


def _assassination(report: _Report, default_role: str = "") -> Step:
    role = _role(report, default_role)
    talk = Talk("elector" if slug(role) == "elector" else "assassination", doubled=slug(role) in _WARMASTERS)
    court, player, name = report.court, report.subject(), report.values.get("name", "")
    spread_death = report.spread(player, talk, _victim(report, role))
    if talk.table != "elector":
        return spread_death
    # An Elector is a location too.
    titles = (slug(name), slug(f"Elector {name}"))
    seat = next((held for held in player.locations if slug(held.name) in titles), None)
    return lambda chance: [
        *spread_death(chance),
        *remind(court, player, f"An Elector who served {player.name} is dead.", seat),
    ]


def _warmaster(report: _Report) -> Step:
    murdered = report.values.get("assassinated") or slug(report.values.get("attack", "")).startswith(
        "assassin"
    )
    # Only the Electors' table is always public, so it takes an Elector's death of any kind.
    if murdered or slug(_role(report)) == "elector":
        return _assassination(report, "warmaster")
    side = slug(report.values.get("involvement", "leading"))
    side = (
        "defending"
        if side.startswith("defen")
        else "leading"
        if side.startswith(("lead", "attack"))
        else side
    )
    involvement = report.tables.wording.phrase(find(side, ("leading", "defending"), "involvement"))
    attack = ATTACKS[attack_type(report.values["attack"])] if "attack" in report.values else "battle"
    facts = {**_victim(report, _role(report, "warmaster")), "attack": attack, "involvement": involvement}
    return report.spread(report.subject(), Talk("warmaster"), facts)


def _kaitain(report: _Report) -> Step:
    legions = report.values.get("legions")
    if legions == 0:
        raise Refusal("Moving troops to Kaitain takes at least 1 legion.")
    return report.spread(
        report.subject(), Talk("kaitain"), {"legions": legions and troops(legions, "legions")}
    )


def _liquidation(report: _Report) -> Step:
    player, limit = report.subject(), report.tables.gossip.liquidation.above
    amount = report.values.get("amount", report.values.get("liquid"))

    def step(chance: Chance) -> list[Event]:
        player.liquidated += amount or 0
        items = filter(
            None, (player.liquidated_items, report.values.get("items") or (amount and f"{amount} MS"))
        )
        player.liquidated_items = ", ".join(items)[:MAX_TEXT]
        if player.liquidation_rolled:
            return report.quiet(f"{player.name}'s liquidating has had its roll this round.")
        # With no amount, the GM vouches that the limit was passed.
        if amount is not None and player.liquidated <= limit:
            return report.quiet(
                f"{player.name} has liquidated {player.liquidated} MS this round, not above {limit}."
            )
        player.liquidation_rolled = True
        return report.spread(player, Talk("liquidation"), {"items": player.liquidated_items})(chance)

    return step


TRIGGERS: dict[str, Callable[[_Report], Step]] = {
    "raid": _raid,
    "purchase": _purchase,
    "bid": _bid,
    "assassination": _assassination,
    "warmaster": _warmaster,
    "kaitain": _kaitain,
    "liquidation": _liquidation,
    "crushing": _crushing,
}
#: Other names for a trigger, each with the arguments that it implies.
_SYNONYMS: dict[str, tuple[str, dict[str, str]]] = {
    **{name: ("raid", {}) for name in ("successful-raid", "raided")},
    **{name: ("purchase", {}) for name in ("transfer", "rich", "rich-planet", "planet")},
    **{name: ("bid", {}) for name in ("winning-bid", "high-bid", "overbid")},
    **{name: ("assassination", {}) for name in ("assassinate", "assassinated")},
    **{name: ("assassination", {"role": "elector"}) for name in ("elector", "elector-death")},
    **{name: ("warmaster", {}) for name in ("warmaster-death", "death-of-warmaster", "death")},
    **{name: ("kaitain", {}) for name in ("troops", "move-troops", "troop-movement")},
    **{name: ("liquidation", {}) for name in ("liquidate", "liquidating")},
    **{name: ("crushing", {}) for name in ("crush", "battle")},
    **{f"crushing-{result}": ("crushing", {"result": result}) for result in ("victory", "loss")},
    **{
        name: ("crushing", {"attack": attack, "result": result})
        for attack in ATTACKS
        for result in ("victory", "loss")
        for name in (f"{attack}-{result}", f"{attack}-crushing-{result}", f"crushing-{attack}-{result}")
    },
    **{name: ("crushing", {"attack": name}) for name in ("seizure", "house-raid")},
}


@move(
    Offer(None, verbs=("rumour", "rumor")),
    trigger=Field("trigger", "The trigger", optional=True),
    subject=Typed(replace(KEYS["player"], optional=True)),
    **named(_KEY_ALIASES, **{key: Typed(replace(field, optional=True)) for key, field in KEYS.items()}),
)
def rumour(court: State, tables: Tables, trigger: str | None, subject: str | None, **given: Any) -> Step:
    if not trigger:
        raise Refusal(f"Say what happened. The triggers are: {', '.join(TRIGGERS)}.")
    if subject and given["player"]:
        raise Refusal("Player is given twice.")
    trigger, implied = _SYNONYMS.get(slug(trigger)) or (find(slug(trigger), TRIGGERS, "trigger"), {})
    given["player"] = given["player"] or subject
    values = {key: value for key, value in given.items() if value is not None}
    return TRIGGERS[trigger](_Report(tables, court, implied | values))
