"""What each seat may know, built up from the public facts."""

from typing import Any

from companion.games.brokers.model.state import Order, State, Thread
from companion.games.brokers.model.tables import SPECIALS, ActionId, Tables
from companion.games.brokers.rules import nobles, politics, threads
from companion.games.brokers.rules.book import insiders, performer, phrase
from companion.games.brokers.rules.opening import powers, role_message
from companion.games.brokers.rules.resolution import STAGES, is_known, turn

Json = dict[str, Any]


def _name(state: State, seat: int | None) -> str | None:
    return None if seat is None else state.name(seat)


def _open(tables: Tables, *actions: ActionId) -> bool:
    """Whether the tables leave these actions, and so what they change, in plain sight."""
    return all(tables.actions[action].visibility != "hidden" for action in actions)


def _known_player(tables: Tables, state: State, seat: int) -> Json:
    player = state.players[seat]
    known = {
        "role": player.role,
        "title": tables.roles[player.role].name,
        "alive": player.alive,
        "office": player.office,
        "seen_in_capital": player.alive and seat in state.roll_call,
        "seen_with_second": player.alive and state.roll_call.get(seat, False),
        "pledged_to": _name(state, player.pledged_to),
        "former_names": list(player.former_names),
        "removed": player.removed,
    }
    if _open(tables, "arrest", "release"):
        known["arrested_followers"] = sum(follower.arrested for follower in player.followers)
    return known


def _whole_player(tables: Tables, state: State, seat: int) -> Json:
    player, spent = state.players[seat], state.this_week.spent
    return _known_player(tables, state, seat) | {
        "alignment": "scum" if player.scum else "town",
        "location": state.place_word(player.location),
        "guard": player.guard,
        "followers": len(player.party),
        "party": [
            {
                "rank": state.rank_of(seat, follower.id),
                "player": state.name(follower.id) if follower.sworn else None,
                "arrested": follower.arrested,
                "free": not follower.arrested and f"follower:{follower.id}" not in spent,
            }
            for follower in player.followers
        ],
        "liege": _name(state, state.liege(seat)),
        "hostage": player.hostage,
        "arrested": state.is_arrested(seat),
        "specials": {special: player.specials.count(special) for special in SPECIALS},
        "escape": None if player.escape is None else state.place_word(player.escape),
        "can_infiltrate": player.can_infiltrate,
        "reported": seat in state.this_week.reported,
    }


def _armies(state: State, seats: list[int]) -> Json:
    return {
        state.name(seat): {
            "place": state.place_word(army.place),
            "prepared": army.prepared,
            "broken": army.broken,
        }
        for seat in seats
        if (army := state.players[seat].army)
    }


def _castles(state: State) -> Json:
    return {state.name(castle): {"holder": _name(state, state.holder(castle))} for castle in state.castles()}


def _order(tables: Tables, state: State, order: Order, viewer: int | None = None) -> Json:
    return {
        "action": order.action,
        "sender": state.name(order.sender),
        "by": performer(state, order, viewer),
        "text": phrase(state, order),
        "targets": state.names(order.targets),
        "due": order.due,
        "stage": STAGES[turn(tables, state, order).stage],
        "known": is_known(tables, state, order),
        "cancelled": order.cancelled is not None,
    }


def _thread(state: State, thread: Thread) -> Json:
    return {"key": thread.key, "title": threads.title(state, thread), "members": state.names(thread.members)}


def public(tables: Tables, state: State) -> Json:
    votes, leaders = state.this_week.votes, state.armies_at_capital()
    view: Json = {
        "week": state.week,
        "winner": state.winner,
        "voting": state.voting,
        "players": {
            player.name: _known_player(tables, state, seat) for seat, player in enumerate(state.players)
        },
        "castles": _castles(state) if _open(tables, "siege") else {},
        "armies": _armies(state, state.living())
        if _open(tables, "call-banners", "move-army", "siege")
        else {},
        "distractor": _name(state, state.distractor),
        "announced": [
            {"sender": state.name(order.sender), "text": phrase(state, order), "due": order.due}
            for order in state.orders
            if is_known(tables, state, order)
        ],
        "votes": {state.name(voter): state.name(named) for voter, named in votes.items()},
        "coup_open": _open(tables, "move-army") and len(leaders) >= tables.numbers.coup.armies,
        "majority": politics.majority(len(state.living())),
        "slates": {state.name(seat): state.names(army.slate) for seat, army in leaders.items() if army.slate},
    }
    if state.winner:
        view["players"] = _everyone(tables, state)
    return view


def _everyone(tables: Tables, state: State) -> Json:
    return {player.name: _whole_player(tables, state, seat) for seat, player in enumerate(state.players)}


def player(tables: Tables, state: State, seat: int) -> Json:
    me = state.players[seat]
    view = public(tables, state)
    view["armies"] |= _armies(state, [seat] if me.alive else [])
    view["you"] = _whole_player(tables, state, seat) | {
        "name": me.name,
        "brief": role_message(tables, state, seat),
        "powers": powers(tables, state, seat) if me.alive else [],
        "special_names": [tables.actions[special].name for special in me.specials],
        "guests": [
            {
                "player": state.name(guest),
                "castle": state.name(state.players[guest].location),
                "hostage": state.players[guest].hostage,
            }
            for guest in nobles.guests(tables, state, seat)
        ],
    }
    view["orders"] = [
        _order(tables, state, order, seat)
        for order in state.orders
        if me.alive and seat in insiders(state, order)
    ]
    view["threads"] = [
        _thread(state, thread)
        | {"write": list(threads.address(state, thread, seat)) if seat in thread.members else None}
        for thread in state.threads
        if seat in thread.members + thread.observers
    ]
    return view


def awaited(state: State) -> list[str]:
    return state.names([seat for seat in state.living() if _is_awaited(state, seat)])


def _is_awaited(state: State, seat: int) -> bool:
    return not (seat in state.this_week.reported or state.players[seat].hostage or state.is_arrested(seat))


def moderator(tables: Tables, state: State) -> Json:
    queue = sorted(state.orders, key=lambda order: (order.due, turn(tables, state, order)))
    return public(tables, state) | {
        "players": _everyone(tables, state),
        "castles": _castles(state),
        "armies": _armies(state, state.living()),
        "orders": [_order(tables, state, order) for order in queue],
        "threads": [
            _thread(state, thread) | {"kind": thread.kind, "observers": state.names(thread.observers)}
            for thread in state.threads
        ],
        "hidden_orders": [
            row.id.removesuffix("-hidden") for row in tables.actions.values() if row.visibility == "hidden"
        ],
        "waiting": awaited(state),
    }
