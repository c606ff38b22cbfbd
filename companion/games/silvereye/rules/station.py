"""Between rounds: free mastery, an event or ordinance, and the Relay Station.

A function that returns a `Step` refuses at once, and changes nothing until the step is given its luck.
"""

from collections.abc import Callable, Iterable, Sequence
from math import floor

from companion.core.chance import Chance
from companion.core.errors import Refusal
from companion.core.events import Event, public
from companion.core.words import counted
from companion.games.silvereye.model.cards import Card, listed
from companion.games.silvereye.model.facts import Moment
from companion.games.silvereye.model.state import Member, Run, State
from companion.games.silvereye.model.tables import Character, Content, Goods, Protocol, Tables
from companion.games.silvereye.rules import consequences, constraints, deck, effects
from companion.games.silvereye.rules.arithmetic import MAX_LEVEL
from companion.games.silvereye.rules.effects import Fired, Source

Step = Callable[[Chance], list[Event]]


def offer_mastery(tables: Tables, state: State, chance: Chance) -> list[Event]:
    state.phase, state.offers = "mastery", sorted(set(state.plays))
    if len(state.offers) > 1:
        return []
    if not state.offers:
        return _offer_choice(tables, state, chance)
    return master(tables, state, state.offers[0], chance)


def master(tables: Tables, state: State, hand: str, chance: Chance) -> list[Event]:
    consequences.train(state, hand)
    event = public(f"Free mastery: {tables.hands[hand].name} rises to level {state.level(hand)}.", "mastery")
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


def choose(tables: Tables, state: State, offer: str) -> Step:
    row = tables.offerable[offer]
    fired = _use(tables, state, row) if state.phase == "event" else []

    def step(chance: Chance) -> list[Event]:
        if state.phase == "ordinance":
            state.ordinances.append(row.id)
            events = [public(f"Enacted: {row.name}. {row.description}", "choice")]
        else:
            events = consequences.carry_out(tables, state, fired, chance=chance)
        return events + open_station(tables, state, chance)

    return step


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


def buy(tables: Tables, state: State, row: Goods, picked: Sequence[Card]) -> Step:
    fired = check_purchase(tables, state, row)
    cards = deck.edited(tables, state.deck, row, picked)

    def step(chance: Chance) -> list[Event]:
        text = f"{row.name}. {row.description}"
        if picked:
            text += f" {listed(picked)} → {listed(deck.replacements(row, picked)) or 'removed'}."
        events = _spend(tables, state, price(tables, state, row), text, "buy")
        state.offers.remove(row.id)
        state.deck = cards
        if isinstance(row, Character):
            state.crew.append(Member(id=row.id))
        elif isinstance(row, Protocol):
            state.protocols.append(row.id)
        return events + consequences.carry_out(tables, state, fired, chance=chance)

    return step


def train(tables: Tables, state: State, hand: str) -> Step:
    cost, name = mastery_price(tables, state), tables.hands[hand].name
    _afford(state, "A level of mastery", cost)
    if state.level(hand) >= MAX_LEVEL:
        raise Refusal(f"{name} is at the highest level.")

    def step(chance: Chance) -> list[Event]:
        consequences.train(state, hand)
        state.trained += 1
        return _spend(tables, state, cost, f"{name} rises to level {state.level(hand)}.", "buy")

    return step


def cool(tables: Tables, state: State) -> Step:
    cost = effects.allowance(tables, state, "cooling-price")
    if state.cooled:
        raise Refusal("Cooling is available once at each Relay Station.")
    if not state.load:
        raise Refusal("Bio Load is already 0.")
    _afford(state, "Cooling", cost)

    def step(chance: Chance) -> list[Event]:
        state.cooled = True
        state.load = max(0, state.load - effects.allowance(tables, state, "cooling"))
        return _spend(tables, state, cost, f"cooling brings Bio Load to {state.load}.", "cool")

    return step


def dismiss(tables: Tables, state: State, member: Member) -> list[Event]:
    state.crew.remove(member)
    paid = refund(tables, member)
    paid -= consequences.pay(tables, state, paid)
    return [public(f"{tables.characters[member.id].name} is dismissed, for {paid} C.", "crew")]


def move_first(tables: Tables, state: State, member: Member) -> list[Event]:
    state.crew.sort(key=lambda other: other is not member)
    return [public(f"{tables.characters[member.id].name} takes the first slot.", "crew")]
