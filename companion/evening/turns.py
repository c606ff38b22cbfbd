"""The turn order: highest score first, and equal scores in the order in which they came.

turn add NAME SCORE|DICE [hidden=yes]  |  turn roll DICE  |  turn next  |  turn clear
turn hide NAME  |  turn show NAME  |  turn remove NAME
"""

from collections.abc import Sequence
from dataclasses import dataclass

from companion.core.errors import Refusal
from companion.core.events import GM, PUBLIC, Event, public, secret
from companion.core.names import fold
from companion.evening.model import Entrant, Evening, Order, named, told_to
from companion.rules.declaring import Offer, move
from companion.rules.parameters import Choice, OneOf

#: Of the GM's own entries. Every player has room besides.
MAX_ENTRANTS = 100


@dataclass(frozen=True)
class Turn:
    """An entry as a seat knows it."""

    name: str
    score: int
    player: bool
    hidden: bool
    current: bool


def known(order: Order, seat: str) -> list[Turn]:
    """While a hidden entry has the turn, others go on seeing it where it was."""
    seen = sorted((each for each in order.entrants if each.visible_to(seat)), key=lambda each: each.place)
    aside = [each for serial in order.aside for each in seen if each.serial == serial and each.hidden]
    current = aside[-1] if aside else next((e for e in seen if e.place == order.at and not e.hidden), None)
    return [Turn(each.name, each.score, each.player, each.hidden, each is current) for each in seen]


def _told(entrant: Entrant, text: str) -> Event:
    hidden_owner = entrant.name if entrant.player else GM
    return told_to(hidden_owner if entrant.hidden else PUBLIC, text, "turn")


def entrant_named(order: Order, name: str) -> Entrant | None:
    return next((each for each in order.entrants if fold(each.name) == fold(name)), None)


def enter(order: Order, name: str, score: int, players: Sequence[str], *, hidden: bool) -> list[Event]:
    """Put someone in the order, or give them a new score."""
    player = next((each for each in players if fold(each) == fold(name)), None)
    name = player or named(name, "the turn order")
    old = entrant_named(order, name)
    events = [_leave(order, old)] if old else []
    if not player and sum(not each.player for each in order.entrants) >= MAX_ENTRANTS:
        raise Refusal(f"The turn order holds at most {MAX_ENTRANTS} entries besides the players.")
    order.serials += 1
    entrant = Entrant(name=name, score=score, serial=order.serials, player=bool(player), hidden=hidden)
    order.entrants.append(entrant)
    entered = _told(entrant, f"{name} is in the turn order at {score}{', hidden' if hidden else ''}.")
    return [*events, entered] if old and hidden and not old.hidden else [entered]


def _leave(order: Order, entrant: Entrant) -> Event:
    order.entrants.remove(entrant)
    return _told(entrant, f"{entrant.name} leaves the turn order.")


def _entrants(evening: Evening, players: Sequence[str]) -> OneOf:
    return OneOf((Choice(each, (each.name,)) for each in evening.order.entrants), "entry in the turn order")


@move(Offer(verbs=["turn remove"]), entrant=_entrants)
def remove(evening: Evening, players: Sequence[str], entrant: Entrant) -> list[Event]:
    return [_leave(evening.order, entrant)]


@move(Offer(verbs=["turn hide"]), entrant=_entrants)
def hide(evening: Evening, players: Sequence[str], entrant: Entrant) -> list[Event]:
    return _enter_again(evening.order, entrant, players, hidden=True)


@move(Offer(verbs=["turn show"]), entrant=_entrants)
def show(evening: Evening, players: Sequence[str], entrant: Entrant) -> list[Event]:
    return _enter_again(evening.order, entrant, players, hidden=False)


def _enter_again(order: Order, entrant: Entrant, players: Sequence[str], *, hidden: bool) -> list[Event]:
    """To the players, hiding and showing are just someone leaving or coming."""
    if entrant.hidden == hidden:
        raise Refusal(f"{entrant.name} is {'hidden' if hidden else 'in sight'} already.")
    had_turn = any(turn.current and turn.name == entrant.name for turn in known(order, GM))
    events = enter(order, entrant.name, entrant.score, players, hidden=hidden)
    if had_turn and hidden:
        order.aside.append(order.serials)
    elif had_turn:
        events.append(_give_turn(order, order.entrants[-1]))
    return events


@move(Offer(verbs=["turn next"]))
def advance(evening: Evening, players: Sequence[str]) -> list[Event]:
    order = evening.order
    if not order.entrants:
        raise Refusal("Nobody is in the turn order yet.")
    onward = sorted(order.entrants, key=lambda each: (bool(order.at and each.place <= order.at), each.place))
    waiting = [each for each in onward if not (each.hidden and each.serial in order.aside)]
    if not waiting:
        order.aside = []
    entrant = (waiting or onward)[0]
    if not entrant.hidden:
        return [_give_turn(order, entrant)]
    order.aside.append(entrant.serial)
    return [_told(entrant, f"It is the turn of {entrant.name}, unseen.")]


def _give_turn(order: Order, entrant: Entrant) -> Event:
    if order.at is None or entrant.place <= order.at:
        order.round += 1
    order.at, order.aside = entrant.place, []
    return public(f"Round {order.round}: it is the turn of {entrant.name}.", "turn")


@move(Offer(verbs=["turn clear"]))
def clear(evening: Evening, players: Sequence[str]) -> list[Event]:
    order = evening.order
    if not order.entrants and not order.round:
        raise Refusal("The turn order is empty already.")
    text = "The turn order is cleared."
    is_public = order.round or not all(each.hidden for each in order.entrants)
    events = [public(text, "turn")] if is_public else [_told(e, text) for e in order.entrants if e.player]
    order.entrants, order.at, order.round, order.aside = [], None, 0, []
    return events or [secret(text, "turn")]
