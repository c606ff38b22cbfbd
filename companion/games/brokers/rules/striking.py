"""The moderator strikes one order, and everybody else's stand."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from companion.core.errors import Refusal
from companion.core.events import GM
from companion.core.words import listed
from companion.games.brokers.model.state import Order, State
from companion.games.brokers.model.tables import SPECIALS, Tables
from companion.games.brokers.rules.book import insiders, performer, phrase
from companion.games.brokers.rules.nobles import army_of
from companion.games.brokers.rules.orders import slot
from companion.games.brokers.rules.resolution import is_known
from companion.games.brokers.rules.scene import Scene
from companion.rules.declaring import Offer, move
from companion.rules.parameters import Choice, OneOf


class Strike(NamedTuple):
    label: str
    carry_out: Callable[[Scene], None]


def _has_acted(tables: Tables, state: State, seat: int) -> bool:
    """Whether a seat has an order of this week that waits, or that has resolved as a burst."""
    senders = {slot(tables, order): order.sender for order in state.orders if order.sent == state.week}
    party = {str(seat), *(str(follower.id) for follower in state.players[seat].followers)}
    return any(
        senders[used] == seat if used in senders else used.partition(":")[2] in party
        for used in state.this_week.spent
    )


def _strike_order(order: Order, scene: Scene) -> None:
    tables, state = scene.tables, scene.state
    sender, week, what = state.players[order.sender], state.this_week, phrase(state, order)
    state.orders = [other for other in state.orders if other is not order]
    if order.actor == "player" and "special" in tables.actions[order.action].who:
        sender.specials += [special for special in SPECIALS if special == order.action]
    refund = ""
    if order.sent == state.week and (used := slot(tables, order)) in week.spent:
        week.spent = [each for each in week.spent if each not in (used, order.action)]
        if not _has_acted(tables, state, order.sender):
            week.reported = [seat for seat in week.reported if seat != order.sender]
        refund = " Another can be given in its place this week."
    if is_known(tables, state, order):
        scene.announce(f"The moderator strikes {sender.name}’s order to {what}.", "order")
    whose = "the operative’s" if order.actor == "operative" else f"{sender.name}’s"
    scene.tell(insiders(state, order), f"The moderator has struck {whose} order to {what}.{refund}", "struck")


def _strike_declaration(seat: int, what: str, scene: Scene) -> None:
    if what == "vote":
        del scene.state.this_week.votes[seat]
    else:
        army_of(scene.state, seat).slate = []
    scene.announce(f"The moderator strikes {scene.state.name(seat)}’s {what}.", "order")
    scene.tell(seat, f"The moderator has struck your {what}. You may give it again.", "struck")


def strikes(state: State) -> dict[str, Strike]:
    """What can be struck, by the words that name it. A burst that has resolved can only be undone."""
    found = {
        str(number): Strike(
            f"{performer(state, order)}: {phrase(state, order)}", partial(_strike_order, order)
        )
        for number, order in enumerate(state.orders, 1)
    }
    for seat, named in state.this_week.votes.items():
        found[f"vote {state.name(seat)}"] = Strike(
            f"{state.name(seat)}: vote for {state.name(named)}", partial(_strike_declaration, seat, "vote")
        )
    for seat, army in state.armies_at_capital().items():
        if army.slate:
            found[f"coup {state.name(seat)}"] = Strike(
                f"{state.name(seat)}: back a court of {listed(state.names(army.slate))}",
                partial(_strike_declaration, seat, "backing for a coup"),
            )
    return found


def _standing(state: State, tables: Tables) -> OneOf:
    standing = (Choice(each, (key,), label=each.label) for key, each in strikes(state).items())
    return OneOf(standing, "waiting order", menu="Order")


def _any_stands(state: State, tables: Tables) -> bool:
    if not strikes(state):
        raise Refusal("No order is waiting, so there is none to strike.")
    return True


@move(Offer("Strike an order", to=GM, group="Orders"), when=_any_stands, order=_standing)
def strike(state: State, tables: Tables, scene: Scene, order: Strike) -> None:
    """Its owner is told, and may replace an order of this week. Everybody else’s orders stand."""
    order.carry_out(scene)
