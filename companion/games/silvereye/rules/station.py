"""Between rounds: free mastery, an event or ordinance, and the Relay Station."""

from collections.abc import Iterable, Sequence
from math import floor

from companion.core.chance import Chance
from companion.core.errors import Refusal
from companion.core.events import Event, public
from companion.core.words import counted
from companion.games.silvereye.model.cards import Card, listed
from companion.games.silvereye.model.facts import Moment
from companion.games.silvereye.model.state import Member, Run, State
from companion.games.silvereye.model.tables import Character, Content, Goods, Hand, Protocol, Tables
from companion.games.silvereye.rules import consequences, constraints, deck, effects
from companion.games.silvereye.rules.arithmetic import MAX_LEVEL
from companion.games.silvereye.rules.choosing import FromPile, during, rows
from companion.games.silvereye.rules.effects import Fired, Source
from companion.rules.declaring import Offer, Step, move
from companion.rules.parameters import Choice, OneOf


def offer_mastery(tables: Tables, state: State, chance: Chance) -> list[Event]:
    state.phase, state.offers = "mastery", sorted(set(state.plays))
    if len(state.offers) > 1:
        return []
    if not state.offers:
        return _offer_choice(tables, state, chance)
    return master(state, tables, chance, tables.hands[state.offers[0]])


@move(
    Offer(lambda state, tables, hand: f"Raise {hand.name}"),
    when=during("mastery"),
    hand=lambda state, tables: rows(map(tables.hands.__getitem__, state.offers), "hand used in this round"),
)
def master(state: State, tables: Tables, chance: Chance, hand: Hand) -> list[Event]:
    consequences.train(state, hand.id)
    event = public(f"Free mastery: {hand.name} rises to level {state.level(hand.id)}.", "mastery")
    return [event, *_offer_choice(tables, state, chance)]


def _draw(state: State, what: str, pool: Iterable[Content], count: int, chance: Chance) -> list[str]:
    names = {row.id: row.name for row in pool}
    return chance.keyed(state.salt).draw(
        f"{what} after round {state.round}", list(names), max(0, min(count, len(names))), names.__getitem__
    )


def _offer_choice(tables: Tables, state: State, chance: Chance) -> list[Event]:
    if state.round % tables.rules.run.rounds_per_sector == 0:
        open_to = [row for row in tables.ordinances.values() if row.id not in state.ordinances]
        count = tables.rules.station.ordinances
        seconds = [row for row in open_to if row.amends in state.ordinances]
        offers = _draw(state, "Amendment", seconds, min(1, count), chance)
        firsts = [row for row in open_to if not row.amends]
        offers += _draw(state, "Ordinances", firsts, count - len(offers), chance)
        state.phase, text = "ordinance", "The sector is clear, and the city offers an ordinance."
    else:
        titles = dict.fromkeys(row.event for row in tables.choices.values())
        unmet = [title for title in titles if title not in state.events_met]
        met = chance.keyed(state.salt).draw(f"Event after round {state.round}", unmet, min(1, len(unmet)))
        state.events_met += met
        offers = [row.id for row in tables.choices.values() if row.event in met]
        state.phase, text = "event", f"Event: {''.join(met)}."
    state.offers = offers
    return [public(text, state.phase)] if offers else open_station(tables, state, chance)


def _afford(run: Run, what: str, cost: int) -> None:
    if cost > run.credits:
        raise Refusal(f"{what} costs {counted(cost, 'Credit')}, and you have {run.credits}.")


def _use(tables: Tables, state: State, row: Content, cost: int = 0) -> list[Fired]:
    """What a protocol or choice would do, unless it is unaffordable, fatal or wasted."""
    fired = effects.fire(Source(row), Moment(tables, state))
    if not fired:
        raise Refusal(f"{row.name} would do nothing now. {row.description}")
    _afford(state, row.name, cost - sum(min(0, int(item.amount)) for item in fired if item.verb == "credits"))
    load = state.load + sum(item.amount for item in fired if item.verb == "load")
    if load >= tables.rules.load.collapse:
        raise Refusal(f"{row.name} would bring Bio Load to {load} and collapse the run.")
    verbs = {item.verb for item in fired}
    if verbs & {"reroll", "shield"} and not state.next_constraints:
        raise Refusal("The next round has no constraint.")
    if "reroll" in verbs and not constraints.alternatives(tables, state):
        raise Refusal("No other constraint is allowed in the next round.")
    if verbs == {"original-character"} and all(member.original for member in state.crew):
        raise Refusal("There is no character left to make Original.")
    return fired


def _offers(state: State, tables: Tables) -> OneOf:
    numbered = enumerate(map(tables.offerable.__getitem__, state.offers), 1)
    return OneOf([Choice(row, (str(number),), [row.name, row.id]) for number, row in numbered], "choice")


@move(
    Offer(lambda state, tables, row: row.name, help=lambda state, tables, row: row.description),
    when=during("event", "ordinance"),
    row=_offers,
)
def choose(state: State, tables: Tables, row: Content) -> Step:
    fired = _use(tables, state, row) if state.phase == "event" else []

    def step(chance: Chance) -> list[Event]:
        if state.phase == "ordinance":
            state.ordinances.append(row.id)
            events = [public(f"Enacted: {row.name}. {row.description}", "choice")]
        else:
            events = consequences.carry_out(tables, state, fired, chance=chance)
        return events + open_station(tables, state, chance)

    return step


@move(when=during("event", "ordinance"))
def pass_(state: State, tables: Tables, chance: Chance) -> list[Event]:
    return [public("The offer is declined.", "choice"), *open_station(tables, state, chance)]


def open_station(tables: Tables, state: State, chance: Chance) -> list[Event]:
    rules, hired = tables.rules.station, {member.id for member in state.crew}
    characters = [row for row in tables.characters.values() if row.active and row.id not in hired]
    state.phase, state.cooled, state.trained = "station", False, 0
    state.offers = [
        *_draw(state, "Characters", characters, effects.allowance(tables, state, "offers"), chance),
        *_draw(state, "Modifications", tables.modifications.values(), rules.modifications, chance),
        *_draw(state, "Protocols", tables.protocols.values(), rules.protocols, chance),
    ]
    return [public(f"The Relay Station opens. You have {state.credits} Credits.", "station")]


def _discounted(usual: int, change: int) -> int:
    return max(min(1, usual), usual + change)


def price(tables: Tables, run: Run, row: Goods) -> int:
    return _discounted(row.price, effects.allowance(tables, run, "prices"))


def mastery_price(tables: Tables, run: Run) -> int:
    rules = tables.rules.station
    usual = rules.mastery_price + rules.mastery_price_step * run.trained
    return _discounted(usual, effects.allowance(tables, run, "mastery-price"))


def refund(tables: Tables, member: Member) -> int:
    return floor(tables.characters[member.id].price * tables.rules.station.refund)


def check_purchase(tables: Tables, state: State, row: Goods) -> list[Fired]:
    """Everything that could stand in the way, except the cards picked."""
    cost = price(tables, state, row)
    _afford(state, row.name, cost)
    if isinstance(row, Character) and len(state.crew) >= effects.allowance(tables, state, "slots"):
        raise Refusal("Every character slot is taken. Dismiss someone first.")
    return _use(tables, state, row, cost) if isinstance(row, Protocol) else []


def _spend(tables: Tables, state: State, cost: int, text: str, trigger: str) -> list[Event]:
    state.credits -= cost
    return [public(f"For {cost} C: {text}", "purchase"), *consequences.set_off(tables, state, trigger)]


@move(
    Offer(
        lambda state, tables, item: f"{item.name} ({price(tables, state, item)} C)",
        group="Buy",
        help=lambda state, tables, item: item.description,
    ),
    when=during("station"),
    item=lambda state, tables: rows(map(tables.goods.__getitem__, state.offers), "thing on offer"),
    cards=lambda state, tables, item: FromPile(state.deck, "in the deck", *deck.cards_needed(item)),
)
def buy(state: State, tables: Tables, item: Goods, cards: Sequence[Card]) -> Step:
    fired = check_purchase(tables, state, item)
    edited = deck.edited(tables, state.deck, item, cards)

    def step(chance: Chance) -> list[Event]:
        text = f"{item.name}. {item.description}"
        if cards:
            text += f" {listed(cards)} → {listed(deck.replacements(item, cards)) or 'removed'}."
        events = _spend(tables, state, price(tables, state, item), text, "buy")
        state.offers.remove(item.id)
        state.deck = edited
        if isinstance(item, Character):
            state.crew.append(Member(id=item.id))
        elif isinstance(item, Protocol):
            state.protocols.append(item.id)
        return events + consequences.carry_out(tables, state, fired, chance=chance)

    return step


@move(
    Offer(lambda state, tables: f"Train ({mastery_price(tables, state)} C)", group="Buy"),
    when=during("station"),
    hand=lambda state, tables: rows(tables.hands.values(), "hand", menu="Hand"),
)
def train(state: State, tables: Tables, hand: Hand) -> Step:
    _afford(state, "A level of mastery", cost := mastery_price(tables, state))
    if state.level(hand.id) >= MAX_LEVEL:
        raise Refusal(f"{hand.name} is at the highest level.")

    def step(chance: Chance) -> list[Event]:
        consequences.train(state, hand.id)
        state.trained += 1
        return _spend(tables, state, cost, f"{hand.name} rises to level {state.level(hand.id)}.", "buy")

    return step


def _cooling_price(run: Run, tables: Tables) -> int:
    return effects.allowance(tables, run, "cooling-price")


@move(
    Offer(lambda state, tables: f"Cool ({_cooling_price(state, tables)} C)", group="Buy"),
    when=during("station"),
)
def cool(state: State, tables: Tables) -> Step:
    if state.cooled:
        raise Refusal("Cooling is available once at each Relay Station.")
    if not state.load:
        raise Refusal("Bio Load is already 0.")
    _afford(state, "Cooling", cost := _cooling_price(state, tables))

    def step(chance: Chance) -> list[Event]:
        state.cooled = True
        state.load = max(0, state.load - effects.allowance(tables, state, "cooling"))
        return _spend(tables, state, cost, f"cooling brings Bio Load to {state.load}.", "cool")

    return step


def _crew(state: State, tables: Tables) -> OneOf:
    named = [Choice(member, (member.id,), [tables.characters[member.id].name]) for member in state.crew]
    return OneOf(named, "character in the crew")


@move(Offer(group="Crew"), when=during("station"), member=_crew)
def dismiss(state: State, tables: Tables, chance: Chance, member: Member) -> list[Event]:
    state.crew.remove(member)
    paid = refund(tables, member)
    paid -= consequences.pay(tables, state, paid)
    return [public(f"{tables.characters[member.id].name} is dismissed, for {paid} C.", "crew")]


def _is_behind(state: State, tables: Tables, member: Member) -> bool:
    if member is state.crew[0]:
        raise Refusal(f"{tables.characters[member.id].name} is already in the first slot.")
    return True


@move(
    Offer(
        lambda state, tables, member: f"Put {tables.characters[member.id].name} first",
        group="Crew",
        bots=False,
    ),
    when=(during("station"), _is_behind),
    member=_crew,
)
def first(state: State, tables: Tables, chance: Chance, member: Member) -> list[Event]:
    state.crew.sort(key=lambda other: other is not member)
    return [public(f"{tables.characters[member.id].name} takes the first slot.", "crew")]
