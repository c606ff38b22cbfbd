"""The forms that each seat is offered, built from what that seat may know."""

from collections.abc import Iterator

from companion.core.commands import MAX_TEXT, Field, Option
from companion.core.names import MAX_NAME
from companion.games.brokers.model.state import CAPITAL, Order, State
from companion.games.brokers.model.tables import VERDICTS, Action, Tables
from companion.games.brokers.rules import orders, striking, threads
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


def for_player(tables: Tables, state: State, seat: int) -> list[Option]:
    if state.winner or not state.players[seat].alive:
        return []
    options = sorted(order_options(tables, state, seat), key=lambda option: option.group == "Declarations")
    if seat in state.this_week.votes:
        options.append(Option("Withdraw your vote", ("unvote",), group="Declarations"))
    if seat not in state.this_week.reported:
        note = "Tell the moderator not to wait for you. You can still send orders until the lockdown."
        options.append(Option("Pass this week", ("pass",), group="Nothing to order", help=note))
    message = Field("message", "Message", high=MAX_TEXT)
    return options + [
        Option(threads.title(state, thread), threads.address(state, thread, seat), (message,), "Threads")
        for thread in state.threads
        if seat in thread.members
    ]


def for_moderator(state: State) -> list[Option]:
    if state.winner:
        return []
    seated = Field(
        "player", "Player", "choice", {each.name: each.name for each in state.players if not each.removed}
    )
    newcomer = Field("newcomer", "Newcomer’s name", high=MAX_NAME, before=("with",))
    standing = {key: each.label for key, each in striking.strikes(state).items()}
    strike = Option(
        "Strike an order",
        ("strike",),
        (Field("order", "Order", "choice", standing),),
        "Orders",
        "Its owner is told, and may replace an order of this week. Everybody else’s orders stand.",
    )
    return [
        Option(f"End week {state.week}", ("lockdown",), group="Lockdown"),
        *([strike] if standing else []),
        Option(
            "Replace a player",
            ("replace",),
            (seated, newcomer),
            "Players",
            "The newcomer gets a new link, and inherits the role, orders and messages. The old link dies.",
        ),
        Option(
            "Remove a player",
            ("remove",),
            (seated,),
            "Players",
            "They count as dead, their side stays secret, and their link stops working.",
        ),
        Option(
            "End the game early",
            ("end-game",),
            (Field("winner", "Result", "choice", VERDICTS),),
            "Players",
            "For a concession or an abandoned game. Everything is revealed.",
        ),
    ]
