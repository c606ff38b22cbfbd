"""The forms for a player's orders, built from what that seat may know."""

from collections.abc import Iterator

from companion.core.commands import Field, Option
from companion.games.brokers.model.state import CAPITAL, Order, State
from companion.games.brokers.model.tables import Action, Tables
from companion.games.brokers.rules import orders
from companion.games.brokers.rules.book import RULES, performer
from companion.games.brokers.rules.scene import Param

_SEEN = {"public": "Public", "next-week": "Revealed next week", "hidden": "Hidden"}


def _offered(tables: Tables, state: State, order: Order, param: Param) -> list[int]:
    if param.offer:
        return list(param.offer(tables, state, order.leader))
    if param.kind == "player":
        return [seat for seat in state.living() if seat != order.sender]
    return [place for place in state.open_places() if param.kind == "place" or place != CAPITAL]


def _field(tables: Tables, state: State, order: Order, param: Param) -> Field:
    values, key = _offered(tables, state, order, param), param.before or param.kind
    if param.kind in ("place", "castle"):
        choices = {
            state.place_word(place): "The capital" if place == CAPITAL else state.place_text(place)
            for place in values
        }
    else:
        choices = {name: name for name in state.names(values) if name != state.name(order.sender)}
        if order.action in ("support-coup", "release"):
            choices = {name: name for name in state.names(values)}
    if param.kind == "slate":
        return Field(key, param.label, "choices", choices, low=1, high=tables.numbers.coup.slate)
    return Field(key, param.label, "choice", choices, before=(param.before,) if param.before else ())


def _group(state: State, action: Action, order: Order) -> str:
    if order.actor == "player":
        return {"action": "Your action", "journey": "Your journey"}.get(action.uses, "Declarations")
    return "Your service" if order.follower == order.sender else performer(state, order, order.sender)


def _option(tables: Tables, state: State, order: Order, prefix: tuple[str, ...]) -> Option | None:
    action = tables.actions[order.action]
    fields = tuple(_field(tables, state, order, param) for param in RULES[action.id].params)
    if not all(field.choices for field in fields):
        return None
    week = orders.due(tables, state, order)
    when = "at once" if week == state.week else f"entering week {week}"
    seen = _SEEN["hidden" if order.actor == "operative" else action.visibility]
    if order.spoken:
        seen = "Everyone will hear this order"
    note = f"{action.summary} {seen}; resolves {when}."
    return Option(action.name, (*prefix, action.id), fields, _group(state, action, order), note.strip())


def order_options(tables: Tables, state: State, seat: int) -> Iterator[Option]:
    player = state.players[seat]
    routes: list[tuple[tuple[str, ...], bool, int | None]] = [((), False, None)]
    routes += [(("order", state.name(each.id)), False, each.id) for each in player.party if each.sworn]
    if player.scum:
        routes.append((("operative",), True, None))
    for prefix, by_operative, sworn in routes:
        for action in tables.actions:
            order = orders.assign(tables, state, seat, action, by_operative, sworn)
            # A sworn follower's orders are offered once, under their name.
            if isinstance(order, str) or (order.spoken and sworn is None):
                continue
            if option := _option(tables, state, order, prefix):
                yield option
