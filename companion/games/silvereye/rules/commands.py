"""The moves of a round, and the list of all moves. Those between rounds are in `station`."""

from companion.core.chance import Chance
from companion.core.commands import Command
from companion.core.errors import Refusal
from companion.core.events import GM, Event
from companion.core.words import counted
from companion.games.silvereye.model.cards import Card
from companion.games.silvereye.model.state import DIRECTIONS, Direction, State
from companion.games.silvereye.model.tables import Tables
from companion.games.silvereye.rules import consequences, rounds, station
from companion.games.silvereye.rules.choosing import FromHand, FromPile, Selection, during, pilot
from companion.rules import seating
from companion.rules.declaring import Offer, Step, move
from companion.rules.moves import Moves


@move(
    Offer(lambda state, tables, direction: f"Assign to {direction.title()}"),
    when=during("play"),
    direction=DIRECTIONS,
    cards=FromHand,
)
def assign(
    state: State, tables: Tables, chance: Chance, direction: Direction, cards: Selection
) -> list[Event]:
    _, events = rounds.count_assignment(tables, state, direction, *cards)
    return events + rounds.proceed(tables, state, chance)


def _has_discards(state: State, tables: Tables) -> bool:
    if not state.discards:
        raise Refusal("No discards are left in this round.")
    return True


@move(when=(during("play"), _has_discards), cards=FromHand)
def discard(state: State, tables: Tables, chance: Chance, cards: Selection) -> list[Event]:
    return rounds.discard(tables, state, *cards, chance)


@move(
    Offer("Enter the cards drawn", to=GM, bots=False),
    when=during("deal"),
    cards=lambda state, tables: FromPile(
        state.pile, "in the draw pile", 1, len(rounds.draws_due(tables, state))
    ),
)
def deal(state: State, tables: Tables, cards: list[Card]) -> Step:
    due = len(rounds.draws_due(tables, state))
    if not 1 <= len(cards) <= due:
        raise Refusal(f"The hand needs {counted(due, 'more card')}, and you gave {len(cards)}.")
    return lambda chance: rounds.deal(tables, state, cards)


@move(when=during("station"))
def next_round(state: State, tables: Tables, chance: Chance) -> list[Event]:
    return rounds.begin(tables, state, state.round + 1, chance)


MOVES = Moves(assign, discard, deal, station, next_round, seating, to=pilot)


def plan(tables: Tables, state: State, command: Command) -> Step:
    step = MOVES.plan(state, tables, command)
    return lambda chance: step(chance) + consequences.collapse(tables, state)
