"""The turn order: highest score first, and equal scores in the order in which they came.

turn next  |  turn clear  |  turn first highest|lowest  |  turn remove NAME
turn hide NAME  |  turn show NAME  |  turn reveal NAME  |  turn conceal NAME

Each entry knows the round of its next turn. The turn goes to whoever is due soonest, and among those to the
first in the order. So everyone has one turn a round, however scores and secrets are edited meanwhile.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from fractions import Fraction

from companion.core.errors import Refusal
from companion.core.events import GM, PUBLIC, Event, public, secret
from companion.core.names import fold
from companion.core.numbers import decimal_text
from companion.evening import marks
from companion.evening.model import MAX_FOES, Entrant, Evening, Order, named, told_to
from companion.rules.declaring import Offer, move
from companion.rules.parameters import Choice, OneOf

_PLACES = 4


@dataclass(frozen=True)
class Turn:
    """An entry as a seat knows it."""

    name: str
    score: Fraction | None
    player: bool
    hidden: bool
    current: bool
    card: str = ""
    revealed: bool = False
    down: bool = False

    @property
    def reading(self) -> str:
        return reading(self)


def reading(entry: Entrant | Turn) -> str:
    return entry.card or ("–" if entry.score is None else decimal_text(entry.score, _PLACES))


def in_order(order: Order) -> list[Entrant]:
    return sorted(order.entrants, key=lambda each: order.rank(each.place))


def current(order: Order, seat: str = GM) -> Entrant | None:
    """While a hidden entry has the turn, others go on seeing it where it was."""
    seen = {each.serial: each for each in order.entrants if each.visible_to(seat)}
    if seat == GM and order.aside:
        return seen.get(order.aside[-1])
    unseen = [seen[serial] for serial in order.aside if serial in seen and seen[serial].hidden]
    last = seen.get(order.at[1]) if order.at else None
    return unseen[-1] if unseen else last


def round_known(order: Order, seat: str) -> int:
    if seat != GM:
        return order.round
    acting = current(order)
    return (acting.due - 1 if acting else order.round) + order.unseen_rounds


def known(evening: Evening, seat: str) -> list[Turn]:
    acting = current(evening.order, seat)
    return [
        Turn(
            each.name,
            each.score,
            each.player,
            each.hidden,
            current=each is acting,
            card=each.card,
            revealed=each.revealed,
            down=evening.is_down(each),
        )
        for each in in_order(evening.order)
        if each.visible_to(seat)
    ]


def told(entrant: Entrant, text: str) -> Event:
    hidden_owner = entrant.name if entrant.player else GM
    return told_to(hidden_owner if entrant.hidden else PUBLIC, text, "turn")


def entrant_named(order: Order, name: str) -> Entrant | None:
    return next((each for each in order.entrants if fold(each.name) == fold(name)), None)


def is_hidden(order: Order, name: str) -> bool:
    entrant = entrant_named(order, name)
    return bool(entrant and entrant.hidden)


def stop_asking(evening: Evening, names: Collection[str]) -> None:
    """A late answer would take the place of the one that they have been given meanwhile."""
    evening.requests = [each for each in evening.requests if not (each.order and each.roll.owner in names)]


def join(order: Order, name: str, score: Fraction | None, *, player: bool, hidden: bool) -> Entrant:
    """A newcomer whose place has gone by in this round waits for the next."""
    if not player and sum(not each.player for each in order.entrants) >= MAX_FOES:
        raise Refusal(f"The turn order holds at most {MAX_FOES} entries besides the players.")
    order.serials += 1
    entrant = Entrant(name=name, score=score, serial=order.serials, player=player, hidden=hidden)
    acting = current(order) if hidden and order.aside else None
    at, number = (acting.place, acting.due - 1) if acting else (order.at, order.round)
    entrant.due = order.left.pop(fold(name), 0) or order.round_of(entrant.place, at, number)
    order.entrants.append(entrant)
    return entrant


def enter(
    order: Order, name: str, score: Fraction, players: Sequence[str], *, hidden: bool, card: str = ""
) -> list[Event]:
    """Put someone in the order, or give them a new score."""
    player = next((each for each in players if fold(each) == fold(name)), None)
    name = player or named(name, "the turn order")
    if not (entrant := entrant_named(order, name)):
        entrant = join(order, name, score, player=bool(player), hidden=hidden)
    events = _hide(order, entrant) if hidden and not entrant.hidden else []
    entrant.score, entrant.card = score, card
    return [*events, *(_show(order, entrant) if entrant.hidden and not hidden else [_placed(entrant)])]


def _placed(entrant: Entrant) -> Event:
    place = "" if entrant.score is None else f" at {reading(entrant)}"
    return told(entrant, f"{entrant.name} is in the turn order{place}{', hidden' if entrant.hidden else ''}.")


def _leaves(entrant: Entrant) -> Event:
    return told(entrant, f"{entrant.name} leaves the turn order.")


def _entrants(evening: Evening, players: Sequence[str]) -> OneOf:
    return OneOf((Choice(each, (each.name,)) for each in evening.order.entrants), "entry in the turn order")


def _foes(evening: Evening, players: Sequence[str]) -> OneOf:
    return OneOf((Choice(each, (name,)) for name, each in evening.foes.items()), "foe")


@move(Offer(verbs=["turn remove"]), entrant=_entrants)
def remove(evening: Evening, players: Sequence[str], entrant: Entrant) -> list[Event]:
    order, event = evening.order, _leaves(entrant)
    order.left[fold(entrant.name)] = entrant.due
    order.entrants.remove(entrant)
    if not entrant.player:
        evening.rename({entrant.name: None})
    return [event]


@move(Offer(verbs=["turn hide"]), entrant=_entrants)
def hide(evening: Evening, players: Sequence[str], entrant: Entrant) -> list[Event]:
    if entrant.hidden:
        raise Refusal(f"{entrant.name} is hidden already.")
    return [*_hide(evening.order, entrant), _placed(entrant)]


@move(Offer(verbs=["turn show"]), entrant=_entrants)
def show(evening: Evening, players: Sequence[str], entrant: Entrant) -> list[Event]:
    if not entrant.hidden:
        raise Refusal(f"{entrant.name} is in sight already.")
    return _show(evening.order, entrant)


def _hide(order: Order, entrant: Entrant) -> list[Event]:
    """To the players, hiding and showing are just someone leaving or coming."""
    if current(order) is entrant:
        order.aside.append(entrant.serial)
    event, entrant.hidden = _leaves(entrant), True
    return [event]


def _show(order: Order, entrant: Entrant) -> list[Event]:
    has_turn, entrant.hidden = current(order) is entrant, False
    return [_placed(entrant), *([_announce(order, entrant)] if has_turn else [])]


@move(Offer(verbs=["turn reveal"]), foe=_foes)
def reveal(evening: Evening, players: Sequence[str], foe: Entrant) -> list[Event]:
    foe.revealed = True
    return [told(foe, f"The players see the hit points and conditions of {foe.name}.")]


@move(Offer(verbs=["turn conceal"]), foe=_foes)
def conceal(evening: Evening, players: Sequence[str], foe: Entrant) -> list[Event]:
    foe.revealed = False
    return [secret(f"The players do not see the hit points and conditions of {foe.name}.", "turn")]


@move(Offer(verbs=["turn first"]), score=["highest", "lowest"])
def first(evening: Evening, players: Sequence[str], score: str) -> list[Event]:
    evening.order.lowest_first = score == "lowest"
    return [public(f"The {score} score goes first.", "turn")]


@move(Offer(verbs=["turn next"]))
def advance(evening: Evening, players: Sequence[str]) -> list[Event]:
    order = evening.order
    if not order.entrants:
        raise Refusal("Nobody is in the turn order yet.")
    if all(map(evening.is_down, order.entrants)):
        raise Refusal("Everyone in the turn order is down.")
    while evening.is_down(entrant := _next_due(order)):
        marks.begin_turn(evening, entrant.name)
    ended = [] if entrant.hidden else marks.end_turns(evening)
    marks.begin_turn(evening, entrant.name)
    if not entrant.hidden:
        return [_announce(order, entrant), *ended]
    order.aside = [*(serial for serial in order.aside if serial != entrant.serial), entrant.serial]
    return [told(entrant, f"{entrant.name}’s turn, unseen.")]


def begin_round_again(evening: Evening) -> list[Event]:
    """For new places that are dealt as a round opens: its first turn goes to whoever is first now."""
    order, acting = evening.order, current(evening.order)
    others = [each for each in order.entrants if each is not acting and not evening.is_down(each)]
    if not acting or any(each.due >= acting.due for each in others):
        return []
    acting.due -= 1
    marks.take_back_turn(evening, acting.name)
    return advance(evening, [])


def _next_due(order: Order) -> Entrant:
    """Whoever comes next, with that turn counted as had."""
    entrant = min(order.entrants, key=lambda each: (each.due, order.rank(each.place)))
    # The players' count of rounds must not jump over one in which they saw nothing.
    if unseen := max(0, entrant.due - order.round - 1):
        order.unseen_rounds += unseen
        for each in order.entrants:
            each.due -= unseen
    entrant.due += 1
    return entrant


def _announce(order: Order, entrant: Entrant) -> Event:
    order.at, order.round, order.aside = entrant.place, entrant.due - 1, []
    order.left = {name: due for name, due in order.left.items() if due > order.round}
    return public(f"Round {order.round}: {entrant.name}’s turn.", "turn")


@move(Offer(verbs=["turn clear"]))
def clear(evening: Evening, players: Sequence[str]) -> list[Event]:
    order = evening.order
    if not order.entrants and not order.round:
        raise Refusal("The turn order is empty already.")
    text = "The turn order is cleared."
    is_public = order.round or not all(each.hidden for each in order.entrants)
    events = [public(text, "turn")] if is_public else [told(e, text) for e in order.entrants if e.player]
    evening.rename(dict.fromkeys(evening.foes))
    stop_asking(evening, players)
    evening.order = Order(lowest_first=order.lowest_first, dice=order.dice)
    evening.discard_places()
    return [*(events or [secret(text, "turn")]), *marks.end_timed(evening)]
