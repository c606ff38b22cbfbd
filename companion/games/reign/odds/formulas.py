"""Closed forms, in sympy, with the tables' constants in them."""

from typing import Any

import sympy as sp
from sympy import Rational

from companion.core.errors import Refusal
from companion.core.files import Folder, resolve_tables
from companion.core.names import find
from companion.games.reign.game import GAME
from companion.games.reign.model.meters import CONTROL, NEEDS, ROOMS
from companion.games.reign.model.tables import Tables
from companion.games.reign.rules import decisions
from companion.games.reign.rules.clock import need_rate
from companion.games.reign.rules.single import OneCourt, opening

Expr = Any
AnyTables = Tables | Folder | None
PRESTIGE, LEGITIMACY, STABILITY = sp.symbols("P L S", integer=True)
#: Where a meter stands now.
LEVEL = sp.Symbol("x", nonnegative=True)
#: A room's furnishing level, and the rooms that are both occupied and furnished to it.
FURNISHING, KEPT_ROOMS = sp.symbols("f k", nonnegative=True, integer=True)


def raw_mood(tables: AnyTables = None) -> Expr:
    """The mood before rounding, from the very function that play uses."""
    mind = resolve_tables(GAME, tables).tuning.temperament
    weights = tuple(map(Rational, (mind.prestige, mind.legitimacy, mind.stability, mind.sting)))
    return sp.expand(decisions.vanity(weights, PRESTIGE, LEGITIMACY, STABILITY) / 2)


def mood_formula(tables: AnyTables = None) -> Expr:
    """The Trust won or lost through the king's temperament, as a sympy expression.

    >>> sorted(map(str, mood_formula().free_symbols))
    ['L', 'P', 'S']
    """
    return sp.floor(raw_mood(tables) + sp.S.Half)


def prestige_slopes(tables: AnyTables = None) -> tuple[Expr, Expr]:
    """The Trust won for each point of Prestige gained, and the Trust lost for each point lost.

    >>> prestige_slopes()
    (3/5, 1)
    """
    step = sp.Symbol("d", positive=True)
    alone = raw_mood(tables).subs({LEGITIMACY: 0, STABILITY: 0})
    return sp.diff(alone.subs(PRESTIGE, step), step), -sp.diff(alone.subs(PRESTIGE, -step), step)


def _first_beat(gap: Expr, rate: Expr) -> Expr:
    """The first whole beat on which a steady rate has closed a gap; infinite if it never does."""
    return sp.Piecewise((sp.ceiling(gap / rate), rate > 0), (sp.oo, True))


def time_to_crisis(need: str, furnishing: int = 1, tables: AnyTables = None) -> Expr:
    """The beats until a need at `LEVEL` runs out. Splendour also depends on `KEPT_ROOMS`.

    >>> time_to_crisis("splendour").subs({LEVEL: 20, KEPT_ROOMS: 0})
    4
    """
    loaded = resolve_tables(GAME, tables)
    need = find(need, NEEDS, "need")
    if furnishing not in range(len(loaded.glitter)):
        levels = ", ".join(f"{level} ({name})" for level, name in enumerate(loaded.labels.names.furnishing))
        raise Refusal(f"The furnishing must be one of {levels}, not {furnishing!r}.")
    drain = Rational(loaded.tuning.needs.decay[need])
    if need == "splendour":
        kept, neglected = Rational(loaded.glitter[furnishing]), Rational(loaded.glitter[0])
        drain -= kept * KEPT_ROOMS + neglected * (len(ROOMS) - KEPT_ROOMS)
    return _first_beat(LEVEL, sp.expand(drain))


def time_to_overreach(*rooms: str, tables: AnyTables = None) -> Expr:
    """The beats until a faction at `LEVEL` reaches the line by sitting in rooms, all at `FURNISHING`.

    >>> time_to_overreach("inner-1", "outer-1").subs({LEVEL: 14, FURNISHING: 1})
    35
    """
    loaded = resolve_tables(GAME, tables)
    gains = [loaded.seat_gains[find(room, ROOMS, "room")] for room in rooms]
    rate = sum((Rational(bare) + Rational(fine - bare) * FURNISHING for bare, fine, *_ in gains), sp.S.Zero)
    return _first_beat(loaded.tuning.control.line - LEVEL, rate)


def time_to_overreach_by_custom(supplier: str, tables: AnyTables = None) -> Expr:
    """The same for a patron who supplies all of one need to an empty palace.

    This spreads each purchase evenly over the beats that it lasts, so it only approximates play.

    >>> time_to_overreach_by_custom("noble-guards").subs(LEVEL, 14)
    95
    """
    loaded = resolve_tables(GAME, tables)
    row, tuning = loaded.suppliers[find(supplier, loaded.suppliers, "supplier")], loaded.tuning
    gain = max(row.effects.get(control, 0) for control in CONTROL.values())
    drain = -need_rate(OneCourt(loaded, opening(loaded)), row.need)
    rate = drain / row.refill * gain - tuning.control.ebb
    return _first_beat(tuning.control.line - LEVEL, Rational(rate))
