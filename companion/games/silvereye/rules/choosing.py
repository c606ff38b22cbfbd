"""What the moves share: who may play, when, and how cards and rows of the tables are named."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from companion.core.commands import Field
from companion.core.errors import Refusal
from companion.core.events import GM
from companion.core.game import Words
from companion.games.silvereye.model.cards import (
    FACE_DOWN,
    FIVE,
    Card,
    parse_cards,
    read_token,
    take,
    tokens,
    without,
)
from companion.games.silvereye.model.state import Phase, Run, State
from companion.games.silvereye.model.tables import Named, Tables
from companion.games.silvereye.rules import scoring
from companion.rules.parameters import Choice, OneOf, Parameter, Readings

WAITING: dict[Phase, str] = {
    "deal": "the GM has still to enter the cards drawn",
    "play": "a round is being played",
    "mastery": "a hand has to be chosen for free mastery",
    "event": "an event is waiting for an answer",
    "ordinance": "an ordinance has to be chosen",
    "station": "the run is at the Relay Station",
    "over": "the run is over",
}


def may_play(run: Run, seat: str) -> bool:
    return seat == GM or (seat in run.players and run.pilot in (None, seat))


def pilot(run: Run, seat: str) -> bool:
    if not may_play(run, seat):
        raise Refusal(f"This seat watches the run. {run.pilot or 'A player'} or the GM plays it.")
    return True


def during(*phases: Phase) -> Callable[[Run, Tables], bool]:
    def holds(run: Run, tables: Tables) -> bool:
        if run.phase not in phases:
            raise Refusal(f"That cannot be done now: {WAITING[run.phase]}.")
        return True

    return holds


def rows(listed: Iterable[Named], what: str, menu: str = "") -> OneOf:
    """Rows of a table, each by its id or its name."""
    return OneOf([Choice(row, (row.id,), [row.name]) for row in listed], what, menu=menu)


def back_names(count: int) -> list[str]:
    return [FACE_DOWN] if count == 1 else [f"?{place}" for place in range(1, count + 1)]


def _picker(cards: Iterable[Card], low: int, high: int, backs: int = 0) -> list[Field]:
    counts = Counter(cards)
    choices = {str(card): card.pretty + (f" ×{count}" if count > 1 else "") for card, count in counts.items()}
    choices |= dict.fromkeys(back_names(backs), "Face-down card")
    return [Field("cards", "The selection", "choices", choices, low=low, high=high)] if high else []


@dataclass(frozen=True)
class FromPile(Parameter):
    """Cards of a pile that everyone knows. A bot takes neighbours, as all selections would be too many."""

    pile: Sequence[Card]
    place: str
    low: int
    high: int

    def readings(self, words: Words, name: str, *, is_last: bool) -> Readings:
        yield take(parse_cards(words), self.pile, self.place), ()

    def choices(self) -> Iterator[Choice]:
        for at in range(len(self.pile) if self.high else 1):
            yield Choice(cards := self.pile[at : at + self.high], tuple(map(str, cards)))

    def fields(self, name: str) -> Sequence[Field]:
        return _picker(self.pile, self.low, self.high)


class Selection(NamedTuple):
    up: list[Card]
    down: list[Card]


@dataclass(frozen=True)
class FromHand(Parameter):
    """One to five cards of the hand. `?2` is the second face-down card, and `??` is any."""

    state: State
    tables: Tables
    seat: str

    def readings(self, words: Words, name: str, *, is_last: bool) -> Readings:
        state, typed = self.state, tokens(words)
        backs = [token for token in typed if re.fullmatch(r"\?(\?|[1-9]\d?)?", token, re.ASCII)]
        named = [card for token in typed if token not in backs for card in read_token(token)]
        scoring.check_selection(len(backs) + len(named))
        left = dict(enumerate(state.face_down, 1))
        up, down, showing = [], [], list(state.face_up)
        for back in sorted(backs, key=lambda token: not token[1:].isdigit()):
            place = int(back[1:]) if back[1:].isdigit() else next(iter(left), 0)
            if place not in left:
                raise Refusal(f"There is no {'such ' if state.face_down else ''}face-down card in the hand.")
            down.append(left.pop(place))
        # Only the GM may name a face-down card: a player's right guess must fare like a wrong one.
        for card in take(named, [*showing, *(left.values() if self.seat == GM else ())], "in the hand"):
            if card in showing:
                showing = without(showing, [card])
                up.append(card)
            else:
                down.append(card)
        yield Selection(up, down), ()

    def choices(self) -> Iterator[Choice]:
        hand = [*map(str, self.state.face_up), *[FACE_DOWN] * len(self.state.face_down)]
        return (Choice(None, cards) for size in range(1, FIVE + 1) for cards in combinations(hand, size))

    def fields(self, name: str) -> Sequence[Field]:
        return _picker(self.state.face_up, 1, FIVE, len(self.state.face_down))
