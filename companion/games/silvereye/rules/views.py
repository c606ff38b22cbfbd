"""What a seat knows. Only face-down cards are secret; the order of the deck is known to nobody."""

from collections.abc import Callable
from typing import Any

from companion.core.errors import Refusal
from companion.core.events import GM
from companion.core.game import View
from companion.games.silvereye.model.cards import FACE_DOWN
from companion.games.silvereye.model.state import Constraint, Run, State
from companion.games.silvereye.model.tables import Character, Goods, Modification, Tables
from companion.games.silvereye.model.vocabulary import ALLOWANCES
from companion.games.silvereye.rules import arithmetic, choosing, constraints, deck, effects, rounds, station


def status(run: Run) -> str:
    return "playing" if run.ending is None else "won" if run.ending in ("normal", "original") else "lost"


def view(tables: Tables, state: State, seat: str) -> View:
    hidden = [card.face if seat == GM else FACE_DOWN for card in state.face_down]
    return {
        "round": state.round,
        "target": state.target,
        "total": state.total,
        "load": state.load,
        "credits": state.credits,
        "status": status(state),
        "hand": [card.face for card in state.face_up] + hidden,
        **state.model_dump(mode="json", include=set(Run.model_fields)),
        "face_down": len(state.face_down),
        "draw_pile": len(state.pile),
        "to_deal": rounds.draws_due(tables, state) if state.phase == "deal" else [],
        "may_play": choosing.may_play(state, seat),
        "deck_growth": effects.deck_growth(tables, state),
        "surcharge": rounds.surcharge(state),
        "constraints": _constraints(tables, state.constraints),
        "next_constraints": _constraints(tables, state.next_constraints),
        "inspected": len(state.crew) - len(effects.working_crew(tables, state)),
        "allowances": {name: effects.allowance(tables, state, name) for name in ALLOWANCES},
        "choices": _choices(tables, state),
        "station": _station(tables, state) if state.phase == "station" else None,
        **({"pile": [str(card) for card in state.pile]} if seat == GM and state.phase == "deal" else {}),
    }


def _constraints(tables: Tables, items: list[Constraint]) -> list[dict[str, str]]:
    return [
        {"name": constraints.name(tables, item), "effect": tables.constraints[item.kind].description}
        for item in items
    ]


def _obstacle(check: Callable[..., object], *arguments: object) -> str:
    try:
        check(*arguments)
    except Refusal as refusal:
        return str(refusal)
    return ""


def _choices(tables: Tables, state: State) -> list[dict[str, str]]:
    if state.phase not in ("event", "ordinance"):
        return []
    return [
        {
            "name": row.name,
            "effect": row.description,
            "obstacle": _obstacle(station.choose, state, tables, row),
        }
        for row in (tables.offerable[offer] for offer in state.offers)
    ]


def _goods(tables: Tables, state: State, row: Goods) -> dict[str, Any]:
    kind = (
        "character" if isinstance(row, Character) else "modification" if isinstance(row, Modification) else ""
    )
    return {
        "id": row.id,
        "kind": kind or "protocol",
        "name": row.name,
        "effect": row.description,
        "price": station.price(tables, state, row),
        "cards": list(deck.cards_needed(row)),
        "obstacle": _obstacle(station.check_purchase, tables, state, row),
    }


def _station(tables: Tables, state: State) -> dict[str, Any]:
    return {
        "goods": [_goods(tables, state, tables.goods[offer]) for offer in state.offers],
        "mastery_price": station.mastery_price(tables, state),
        "cooling_obstacle": _obstacle(station.cool, state, tables),
        "refunds": [station.refund(tables, member) for member in state.crew],
        "next_target": arithmetic.round_target(tables, state.round + 1),
    }
