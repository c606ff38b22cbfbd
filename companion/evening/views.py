"""What one seat knows of the evening. Pages, exports and recaps are built from this alone."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from companion.core.events import GM, PUBLIC
from companion.evening import rolls, trackers, turns
from companion.evening.model import AskedRoll, Evening, SavedRoll, Tracker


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
    rolls: Sequence[ReadyRoll]
    #: The roll that the GM is waiting for from this seat.
    asked: ReadyRoll | None
    #: Every request and its answer, for the GM.
    requests: Sequence[AskedRoll]
    sessions: Sequence[str]

    @property
    def values(self) -> dict[str, int]:
        return {label: tracker.value for label, tracker in self.trackers.items()}

    def parameter_values(self, parameters: Sequence[str]) -> dict[str, int]:
        return {name: tracker.value for name, tracker in trackers.match(self.trackers, parameters).items()}

    def as_json(self) -> dict[str, Any]:
        """The trackers, and whichever other parts are in use."""
        others = {
            "order": [asdict(turn) for turn in self.order],
            "round": self.round,
            "saved_rolls": {each.roll.name: each.roll.expression for each in self.rolls},
            "asked": self.asked and self.asked.roll.expression,
            "answers": {each.roll.owner: each.answer for each in self.requests},
            "own_dice": [each.roll.owner for each in self.requests if each.own_dice],
        }
        return {"trackers": self.values} | {key: value for key, value in others.items() if value}

    def outline(self) -> Iterator[tuple[int, str]]:
        """As indented lines for people, leaving out what is empty."""
        whose = {GM: " (GM only)", PUBLIC: ""}
        sections = {
            "Trackers": [
                f"{each.name}: {each.reading}{whose.get(each.owner, f' ({each.owner})')}"
                for each in self.trackers.values()
            ],
            f"Turn order, round {self.round}" if self.round else "Turn order": [
                f"{turn.name}: {turn.score}{', hidden' if turn.hidden else ''}"
                f"{', has the turn' if turn.current else ''}"
                for turn in self.order
            ],
            "Saved rolls": [f"{each.roll.name}: {each.roll.expression}" for each in self.rolls],
            "Asked to roll": [f"{each.roll.owner}: {each.reply or 'waiting'}" for each in self.requests]
            or ([self.asked.roll.expression] if self.asked else []),
        }
        for heading, lines in sections.items():
            if lines:
                yield 0, heading
                yield from ((1, line) for line in lines)


def view(evening: Evening, seat: str) -> EveningView:
    def ready(roll: SavedRoll) -> ReadyRoll:
        return ReadyRoll(roll, rolls.values_of(evening, roll))

    asked = None
    if (request := rolls.request_of(evening, seat)) and request.answer is None:
        asked = ready(request.roll.model_copy(update={"to": rolls.answer_to(evening, request)}))
    return EveningView(
        trackers.known(evening, seat),
        turns.known(evening.order, seat),
        evening.order.round,
        [ready(roll) for roll in evening.rolls if roll.owner == seat],
        asked,
        evening.requests if seat == GM else [],
        evening.sessions,
    )
