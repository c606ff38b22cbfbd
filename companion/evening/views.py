"""What one seat knows of the evening. Pages, exports and recaps are built from this alone."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from companion.core.errors import Refusal
from companion.core.events import GM, PUBLIC
from companion.core.numbers import jsonable
from companion.evening import decks, marks, rolls, trackers, turns
from companion.evening.model import AskedRoll, Evening, Mark, SavedRoll, Tracker, is_hp


@dataclass(frozen=True)
class ReadyRoll:
    """A saved or requested roll, with the values that its parameters have now."""

    roll: SavedRoll
    values: Mapping[str, int]

    @property
    def missing(self) -> list[str]:
        return [name for name in self.roll.parameters if name not in self.values]


@dataclass(frozen=True)
class EveningView:
    trackers: Mapping[str, Tracker]
    order: Sequence[turns.Turn]
    round: int
    marks: Sequence[Mark]
    rolls: Sequence[ReadyRoll]
    #: The rolls that the GM is waiting for from this seat.
    asked: Sequence[ReadyRoll]
    #: Every request and its answer, for the GM.
    requests: Sequence[AskedRoll]
    sessions: Sequence[str]
    decks: Sequence[decks.DeckView]
    seat: str
    _evening: Evening

    @property
    def whole(self) -> Evening:
        """For the GM alone. Do not change it."""
        if self.seat != GM:
            raise Refusal("A seat can look only as itself.")
        return self._evening

    def rolls_of(self, owner: str) -> list[ReadyRoll]:
        """For the GM: the saved rolls of a player or a foe."""
        return [_ready(self.whole, roll) for roll in self.whole.rolls if roll.owner == owner]

    def trackers_of(self, owner: str) -> list[Tracker]:
        """With the hit points first, then the bars and clocks."""
        own = (each for each in self.trackers.values() if each.owner == owner)
        return sorted(own, key=lambda each: (not is_hp(each.name), each.look != "bar", not each.most))

    def marks_of(self, owner: str) -> list[Mark]:
        return [mark for mark in self.marks if mark.owner == owner]

    def cards_of(self, holder: str) -> list[str]:
        return [card for deck in self.decks for card in deck.hands.get(holder, ())]

    @property
    def values(self) -> dict[str, int]:
        return {label: tracker.value for label, tracker in self.trackers.items()}

    def parameter_values(self, parameters: Sequence[str]) -> dict[str, int]:
        return {name: tracker.value for name, tracker in trackers.match(self.trackers, parameters).items()}

    def as_json(self) -> dict[str, Any]:
        """The trackers, and whichever other parts are in use."""
        others = {
            "order": [_turn_json(turn) for turn in self.order],
            "round": self.round,
            "saved_rolls": {each.roll.name: each.roll.expression for each in self.rolls},
            "asked": self.asked and self.asked[-1].roll.expression,
            "answers": {each.roll.owner: each.answer for each in self.requests},
            "own_dice": [each.roll.owner for each in self.requests if each.own_dice],
            "played": self.cards_of(PUBLIC),
            "decks": {deck.name: deck.as_json() for deck in self.decks if self.seat == GM},
        }
        always: dict[str, Any] = {"trackers": self.values, "marks": self._marks_by_owner()}
        if self.seat not in (GM, PUBLIC):
            always["hand"] = self.cards_of(self.seat)
        return always | {key: value for key, value in others.items() if value}

    def _marks_by_owner(self) -> dict[str, list[str]]:
        return {mark.owner: [each.text for each in self.marks_of(mark.owner)] for mark in self.marks}

    def outline(self) -> Iterator[tuple[int, str]]:
        """As indented lines for people, leaving out what is empty."""
        whose = {GM: " (GM only)", PUBLIC: ""}
        sections = {
            "Trackers": [
                f"{each.name}: {each.reading}{whose.get(each.owner, f' ({each.owner})')}"
                for each in self.trackers.values()
            ],
            f"Turn order, round {self.round}" if self.round else "Turn order": [
                f"{turn.name}: {turn.reading}{', hidden' if turn.hidden else ''}"
                f"{', has the turn' if turn.current else ''}"
                for turn in self.order
            ],
            "Conditions": [f"{owner}: {', '.join(texts)}" for owner, texts in self._marks_by_owner().items()],
            "Hand": self.cards_of(self.seat) if self.seat != PUBLIC else [],
            "Cards on the table": self.cards_of(PUBLIC),
            "Saved rolls": [f"{each.roll.name}: {each.roll.expression}" for each in self.rolls],
            "Asked to roll": [
                f"{each.roll.owner}, {each.topic}: {each.reply or 'waiting'}" for each in self.requests
            ]
            or [each.roll.expression for each in self.asked],
        }
        for heading, lines in sections.items():
            if lines:
                yield 0, heading
                yield from ((1, line) for line in lines)


def _turn_json(turn: turns.Turn) -> dict[str, Any]:
    seldom = ("card", "revealed", "down")
    return {name: jsonable(value) for name, value in asdict(turn).items() if value or name not in seldom}


def _ready(evening: Evening, roll: SavedRoll) -> ReadyRoll:
    return ReadyRoll(roll, rolls.values_of(evening, roll))


def view(evening: Evening, seat: str) -> EveningView:
    asked = [
        _ready(evening, request.roll.model_copy(update={"to": rolls.answer_to(evening, request)}))
        for request in rolls.open_requests(evening, seat)
    ]
    acting = turns.current(evening.order)
    return EveningView(
        trackers.known(evening, seat),
        turns.known(evening, seat),
        turns.round_known(evening.order, seat),
        marks.known(evening, seat, acting.name if acting else ""),
        [_ready(evening, roll) for roll in evening.rolls if roll.owner == seat],
        asked,
        evening.requests if seat == GM else [],
        evening.sessions,
        decks.known(evening, seat),
        seat,
        evening if seat == GM else Evening(),
    )
