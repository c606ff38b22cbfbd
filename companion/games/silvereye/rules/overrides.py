"""The values that a GM can set."""

from collections.abc import Iterator
from functools import partial

from companion.core.chance import Chance
from companion.core.commands import Field
from companion.core.errors import Refusal
from companion.core.events import Event, public
from companion.games.silvereye.model.cards import in_order, listed, parse_cards, take, without
from companion.games.silvereye.model.state import State
from companion.games.silvereye.model.tables import Tables
from companion.games.silvereye.rules import effects, rounds
from companion.games.silvereye.rules.arithmetic import MAX_LEVEL
from companion.rules.declared import Override

ANYONE = "any player"


def settable(tables: Tables, state: State, chance: Chance) -> Iterator[Override]:
    def number(name: str, label: str, low: int = 0, high: int | None = None, help: str = "") -> Override:
        return Override.of(state, name, Field(name, label, "number", low=low, high=high, help=help))

    pilots = {ANYONE: "Any player"} | {player: player for player in state.players}
    yield Override(
        Field("pilot", "Who plays", "choice", pilots, state.pilot or ANYONE, help="The others watch."),
        lambda name: setattr(state, "pilot", name if name in state.players else None),
    )
    yield Override.of(state, "physical", Field("physical", "Physical deck", "flag"))
    round = number("round", "Round", 1, tables.rounds, "Starts that round afresh, even after the end.")
    yield Override(round.field, partial(_set_round, tables, state, chance))
    yield number("load", "Bio Load", high=max(state.load, tables.rules.load.collapse))
    yield number(
        "credits", "Credits", high=max(state.credits, effects.allowance(tables, state, "credit-cap"))
    )
    yield number("keys", "Original Keys")
    yield number("marks", "Marks of deck growth")
    if state.in_round:
        yield number("target", "Target", 1)
        total = number("total", "Round total", help="The change falls on Upper first.")
        yield Override(total.field, partial(_set_total, state))
        yield number("upper", "Upper score")
        yield number("lower", "Lower score")
        yield number("assignments", "Assignments left")
        yield number("discards", "Discards left")
        showing = " ".join(map(str, state.face_up))
        hand = Field("hand", "Hand", default=showing, help="Any cards not yet exhausted. They come face up.")
        yield Override(hand, partial(_set_hand, tables, state))
    for id, row in tables.hands.items():
        level = Field(f"mastery.{id}", f"{row.name} level", "number", {}, state.level(id), 1, MAX_LEVEL)
        yield Override(level, partial(state.mastery.__setitem__, id))


def _set_round(tables: Tables, state: State, chance: Chance, round: int) -> list[Event]:
    if state.load >= tables.rules.load.collapse:
        raise Refusal(f"At Bio Load {state.load} the run would collapse again. Set the load lower first.")
    state.ending = None
    del state.schedule[round:]
    return rounds.begin(tables, state, round, chance)


def _set_total(state: State, total: int) -> None:
    state.lower = min(state.lower, total)
    state.upper = total - state.lower


def _set_hand(tables: Tables, state: State, typed: str) -> list[Event]:
    available = in_order([*state.face_up, *state.face_down, *state.pile])
    cards = take(parse_cards(typed), available, "in the hand or the draw pile")
    size = effects.allowance(tables, state, "hand-size")
    if not 1 <= len(cards) <= size:
        raise Refusal(f"A hand has 1 to {size} cards, not {len(cards)}.")
    state.face_up, state.face_down, state.pile = in_order(cards), [], without(available, cards)
    return [public(f"The hand is now {listed(state.face_up)}.", "deal")]
