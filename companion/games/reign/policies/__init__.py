"""The built-in ways to play. Their thresholds are the `[policies]` and `[expert]` sections of tuning.toml.

`freeloader` and `pious` judge cards exactly as `steward` does, so they lose through their shopping alone.
"""

from collections.abc import Callable
from functools import partial
from itertools import combinations
from math import inf

import numpy as np

from companion.games.reign.model.meters import CONTROL, NEEDS, NOBODY, PATRONS, ROOMS
from companion.games.reign.model.schema import ExpertHabits, Habits, Supplier
from companion.games.reign.policies.interface import Aftermath, CourtReadings, Minister, Policy
from companion.games.reign.rules.court import Mask, Value

__all__ = ["at_random", "expert", "freeloader", "idle", "pious", "steward"]

#: Scores that put an outcome beyond any comparison of coin and Trust.
_LAST_RESORT = 1000
#: Policies read floats, in which a need that lands exactly on its floor can seem to clear it.
_HAIR = 1e-9
PIOUS = "plain-and-pious"


def _low(court: CourtReadings, habits: Habits, need: str) -> Mask:
    """Time to restock, unless what is there will see out the reign."""
    level, rate, floor = court[need], court.per_beat(need), court.tables.floor(need)
    low = (level <= habits.restock_at[need]) | (level + rate <= floor + _HAIR)
    return low & (level + rate * court.beats_to_go <= floor + _HAIR)


def _dull(court: CourtReadings, habits: Habits) -> Mask:
    return court.splendour <= habits.polish_at


def _control_price(court: CourtReadings, habits: Habits) -> float:
    """The coin that a point of control is worth at the line. Below it, the price falls with the square."""
    endgame = habits.endgame if isinstance(habits, ExpertHabits) else 0
    share = court.beats_to_go / endgame if court.beats_to_go < endgame else 1
    return float(habits.control_price) * share


def _risk(court: CourtReadings, habits: Habits, supplier: Supplier) -> tuple[Value, Mask]:
    """A supplier's cost for each point of refill, with control priced in, and whether it is unsafe."""
    tuning = court.tables.tuning
    line = max(tuning.control.line, 1)
    cost, unsafe = supplier.price, (court.treasury == supplier.price) & (supplier.price > 0)
    for meter, amount in supplier.effects.items():
        if meter in CONTROL.values() and amount > 0:
            after = court[meter] + amount
            cost = cost + after * after * (amount * _control_price(court, habits) / line**2)
            unsafe = unsafe | (after >= line - habits.control_margin)
        elif meter in tuning.erosion.bands and amount < 0:
            unsafe = unsafe | (court[meter] + amount <= tuning.erosion.bands[meter])
    return cost / supplier.refill, unsafe


def _necessity(court: CourtReadings, habits: Habits, supplier: Supplier) -> Value:
    cost, unsafe = _risk(court, habits, supplier)
    return cost + _LAST_RESORT * unsafe


def _luxury(court: CourtReadings, habits: Habits, supplier: Supplier) -> Value:
    cost, unsafe = _risk(court, habits, supplier)
    return np.where(unsafe | (court.treasury < supplier.price + habits.reserve), inf, cost)


def _provide(court: Minister, habits: Habits) -> None:
    for need in NEEDS:
        court.buy_best(need, partial(_necessity, court, habits), when=_low(court, habits, need))
    court.buy_best("splendour", partial(_luxury, court, habits), when=_dull(court, habits))


def steward(court: Minister) -> None:
    """Keeps Splendour high while that is safe, buys from whoever holds least, and gives nobody a room.

    >>> from companion.games.reign import simulate
    >>> simulate.play(steward, n=20, workers=1)
    wins about 65.0% (estimate: 95% interval 43.3% to 81.9%, n=20, seed 0)
    """
    for room in ROOMS:
        court.seat(room, NOBODY, when=court.occupied(room))
    _provide(court, court.tables.tuning.policies)


def _lodge(court: Minister, habits: ExpertHabits, room: str, spare: Value) -> Value:
    """Furnish and fill a room while its Splendour is worth more than its control. Return the gain.

    `spare` is the Splendour a beat that is still worth having.
    """
    tables, tuning = court.tables, court.tables.tuning
    held = np.array([court[CONTROL[patron]] for patron in PATRONS])
    least, line = held.min(axis=0), max(tuning.control.line, 1)
    safe = least < line - habits.room_margin
    price = _control_price(court, habits) * ((least + line) / 2 / line) ** 2
    shine = [np.minimum(float(glitter - tables.glitter[0]), spare) for glitter in tables.glitter]
    worth = [
        safe * (gained * float(habits.glitter_worth) - float(gain + tuning.control.ebb) * price)
        for gained, gain in zip(shine, tables.seat_gains[room], strict=True)
    ]
    level, prices = court.furnishing(room), [tier.price for tier in tuning.furnishing]
    now, upgrade = np.maximum(np.choose(level, worth), 0), False
    for low, high in combinations(range(len(prices)), 2):
        pays = (worth[high] - now) * court.beats_to_go > sum(prices[low + 1 : high + 1])
        upgrade = upgrade | ((level == low) & pays & (court.treasury > prices[low + 1] + habits.reserve))
    court.furnish(room, when=upgrade)
    wanted = np.choose(court.furnishing(room), worth) > 0
    court.seat(room, NOBODY, when=court.occupied(room) & ~wanted)
    for number, patron in enumerate(PATRONS):
        court.seat(room, patron, when=wanted & (held.argmin(axis=0) == number))
    return wanted * np.choose(court.furnishing(room), shine)


def expert(court: Minister) -> None:
    """Shops as the steward does, by tuned habits, and furnishes and fills a room whenever that pays.

    >>> from companion.games.reign import simulate
    >>> simulate.play("expert", n=20, workers=1)
    wins about 90.0% (estimate: 95% interval 69.9% to 97.2%, n=20, seed 0)
    """
    tables = court.tables
    spare = float(tables.tuning.needs.decay["splendour"] - len(ROOMS) * tables.glitter[0])
    promising = True
    for room in sorted(ROOMS, key=lambda room: tables.seat_gains[room]):
        # Once a room is not worth furnishing, no dearer one is.
        if promising or np.any(court.furnishing(room)):
            spare = spare - _lodge(court, tables.tuning.expert, room, spare)
            promising = promising and bool(np.any(court.furnishing(room)))
        else:
            court.seat(room, NOBODY, when=court.occupied(room))
    _provide(court, tables.tuning.expert)


def _shop(court: Minister, cost: Callable[[Supplier], Value]) -> None:
    habits = court.tables.tuning.policies
    for need in NEEDS:
        court.buy_best(
            need, cost, when=_dull(court, habits) if need == "splendour" else _low(court, habits, need)
        )


def freeloader(court: Minister) -> None:
    """Buys when the steward would, always from the cheapest supplier.

    >>> from companion.games.reign import simulate
    >>> simulate.play(freeloader, n=20, workers=1)
    wins about 10.0% (estimate: 95% interval 2.8% to 30.1%, n=20, seed 0)
    """
    _shop(court, lambda supplier: supplier.price)


def pious(court: Minister) -> None:
    """Keeps Splendour high on Plain & pious, and buys nothing else.

    >>> from companion.games.reign import simulate
    >>> simulate.play(pious, n=20, workers=1)
    wins about 0% (estimate: 95% interval 0% to 16.1%, n=20, seed 0)
    """
    court.buy(PIOUS, when=_dull(court, court.tables.tuning.policies))


def at_random(court: Minister) -> None:
    """Buys when the steward would, from any supplier that it can pay.

    >>> from companion.games.reign import simulate
    >>> simulate.play(at_random, n=20, workers=1)
    wins about 25.0% (estimate: 95% interval 11.2% to 46.9%, n=20, seed 0)
    """
    numbers = {key: number for number, key in enumerate(court.tables.suppliers, 10)}
    _shop(court, lambda supplier: court.dice(numbers[supplier.id]))


def idle(court: Minister) -> None:
    """Buys nothing.

    >>> from companion.games.reign import simulate
    >>> simulate.play(idle, n=20, workers=1)
    wins about 0% (estimate: 95% interval 0% to 16.1%, n=20, seed 0)
    """


def prudence(after: Aftermath, habits: Habits | None = None) -> Value:
    """Trust, plus the coin still needed, less whatever is close to a danger band or the control line."""
    tuning = after.tables.tuning
    habits = habits or tuning.policies
    purse = after.treasury + sum(after[need] for need in NEEDS) * float(habits.need_price)
    # The price of control rises with its square in `_risk`, so all that is held has cost its cube.
    cube_price = _control_price(after, habits) / 3 / max(tuning.control.line, 1) ** 2
    purse = purse - sum(held * held * held for held in after.control.values()) * cube_price
    wanted = float(habits.coin_per_beat) * after.beats_to_go
    score = after.trust + np.minimum(purse, wanted) * float(habits.coin_worth)
    for meter, band in tuning.erosion.bands.items():
        score = score - np.maximum(band + habits.danger_margin - after[meter], 0) * float(habits.danger_worth)
    return score - _LAST_RESORT * (after.trust <= 0)


POLICIES = {
    "steward": Policy(steward, prudence),
    "expert": Policy(expert, lambda after: prudence(after, after.tables.tuning.expert)),
    "freeloader": Policy(freeloader, prudence),
    "pious": Policy(pious, prudence),
    "random": Policy(at_random, lambda after: after.dice(after.choice)),
    "idle": Policy(idle, lambda after: -after.choice),
}
