"""Undo and redo that know their steps, and carry over what players have sent since."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile
from typing import Literal

from companion.core.chance import Request, Roll, SeededChance
from companion.core.commands import Command
from companion.core.errors import Refusal
from companion.core.events import GM, PUBLIC, Entry
from companion.play.naming import name_step
from companion.play.position import EVENING_VERBS, TRAY_VERBS
from companion.saves.pace import PACE
from companion.saves.records import Step, StoredRoll, Undone
from companion.saves.renaming import Renaming
from companion.saves.store import THE_GM, Notice
from companion.saves.timeline import Timeline

#: `undo` takes back the last step, and `undo-mine` the GM's own last step.
Move = Literal["undo", "undo-mine", "redo"]


@dataclass(frozen=True)
class Plan:
    """What an undo or a redo does. Every text is for the GM, in the game's words."""

    move: Move
    #: The step that is taken back or put back: its id, its name and its command.
    step: int
    name: str
    command: str
    #: The player in whose name it was made, if any.
    owner: str | None
    seen_by: tuple[str, ...]
    #: What players have sent since: as it was, with another result, or no longer possible.
    kept: tuple[str, ...] = ()
    changed: tuple[str, ...] = ()
    lost: tuple[str, ...] = ()

    @property
    def warning(self) -> str:
        """Who may have seen the step that goes, if anyone."""
        who = "Everyone" if PUBLIC in self.seen_by else ", ".join(self.seen_by)
        return f"{who} may already have seen that step." if who and self.move != "redo" else ""

    @property
    def needs_consent(self) -> bool:
        return bool(self.changed or self.lost)

    def consequences(self) -> list[tuple[str, tuple[str, ...]]]:
        """What becomes of the players' later steps, under headings."""
        groups = (
            ("Lost, and their owners are told", self.lost),
            ("Kept with a difference, and their owners are told", self.changed),
            ("Kept as sent", self.kept),
        )
        return [(heading, steps) for heading, steps in groups if steps]

    def covers(self, other: "Plan") -> bool:
        """Whether to agree to this plan is to agree to the other."""
        return (self.step, self.changed, self.lost) == (other.step, other.changed, other.lost)


def command_of(step: Step) -> str:
    text = " ".join(" ".join(step.words).split())[:120]
    return text if step.seat == GM else f"{step.seat}: {text}"


def _is_to_another(entry: Entry) -> bool:
    """Only the GM's entries have an audience."""
    return bool(entry.audience) and entry.scope == "private"


def _addressed(entry: Entry) -> str:
    names = ", ".join(name for name in entry.audience if name != GM) if _is_to_another(entry) else ""
    return entry.text if entry.text.startswith(names) else f"(to {names}) {entry.text}"


class _SameDice(SeededChance):
    """The rolls that a step made before, and no others."""

    def __init__(self, rolls: Sequence[StoredRoll]) -> None:
        super().__init__(0)
        self._left = list(reversed(rolls))

    def _make(self, request: Request, occurrence: int) -> Roll:
        if self._left:
            roll = self._left.pop()
            faces = tuple(json.loads(roll.faces))
            if (len(faces), roll.sides) == (request.count, request.sides):
                return Roll(request, faces, roll.occurrence, bool(roll.physical))
        raise Refusal("It would need other dice.")


class Undoing:
    """One undo or redo, made inside a write. Roll the write back, and it was a preview."""

    def __init__(self, timeline: Timeline) -> None:
        self._timeline, self._store, self._records = timeline, timeline.store, timeline.store.records
        self._kept: list[str] = []
        self._changed: list[str] = []
        self._lost: list[str] = []
        #: A person, their step as they know it, and what became of it.
        self._told: list[tuple[int, str, str]] = []

    def move(self, move: Move) -> Step:
        """Make the move, and return the step that it took back or put back."""
        step = self._redo() if move == "redo" else self._undo(mine=move == "undo-mine")
        _ = self._timeline.game  # Refuses to go to a version of the rules that can no longer be found.
        self._store.set_extra(PACE, None)
        return step

    def make(self, move: Move) -> Plan:
        """Make the move, and give an account of it."""
        step = self.move(move)
        return Plan(
            move,
            step.id,
            self._name(step),
            command_of(step),
            None if step.seat == GM else step.seat,
            tuple(self._store.witnesses(step)),
            tuple(self._kept),
            tuple(self._changed),
            tuple(self._lost),
        )

    def _undo(self, *, mine: bool) -> Step:
        top = self._store.head()
        later = list(takewhile(lambda step: mine and step.sent, self._store.back_from(top)))
        step = self._store.step(later[-1].parent) if later else top
        if not step.parent:
            why = "the GM has made no step yet" if later else "this is the start of the game"
            raise Refusal(f"There is nothing to undo: {why}.")
        self._tell(step, "The GM took back this step of yours")
        self._carry(later, step.parent)
        save, told = self._records.save, json.dumps([(person, name) for person, name, _ in self._told])
        undone = self._records.add(Undone(0, save.undone, step.id, top.id, save.head, told))
        self._records.change(undone=undone)
        self._post(self._store.notices(), undone)
        return step

    def _redo(self) -> Step:
        if not self._records.save.undone:
            raise Refusal("There is nothing to redo.")
        undone, notices = self._records.get(Undone, self._records.save.undone), self._store.notices()
        # Whoever has not yet read of the undo need not hear of it at all.
        unread = {notice.person for notice in notices if notice.undone == undone.id}
        for person, name in json.loads(undone.told):
            if person not in unread:
                self._told.append((person, name, "This step of yours stands again, as you first sent it"))
        since = takewhile(lambda step: step.id != undone.base, self._store.back_from(self._store.head()))
        self._carry(list(since), undone.top)
        self._records.change(undone=undone.previous)
        self._post([notice for notice in notices if notice.undone != undone.id], 0)
        return self._store.step(undone.step)

    def _carry(self, newest_first: Sequence[Step], onto: int) -> None:
        self._records.change(head=onto)
        for step in reversed(newest_first):
            try:
                again = self._replay(step)
            except Refusal as refusal:
                self._lost.append(f"{self._name(step)} ({str(refusal).rstrip('.')})")
                self._tell(step, "The GM corrected the game, and this step of yours no longer stands")
                continue
            if difference := self._difference(step, again):
                self._changed.append(f"{self._name(step)} ({difference})")
                self._tell(step, f"The GM corrected the game, and this step of yours stands ({difference})")
            else:
                self._kept.append(self._name(step))

    def _replay(self, step: Step) -> Step:
        if (seat := self._store.seat_of(step.person, self._store.head())) is None:
            raise Refusal(f"{step.seat} would have no seat.")
        chance = _SameDice(self._store.rolls_of(step))
        self._timeline.play(self._command(step, seat), chance, sent=True, made=step.made)
        return self._store.head()

    def _renaming(self, step: Step, now: Step) -> Renaming:
        """A step names people: its words are read by who sat where when it was made."""
        present = {seat.person: name for name, seat in self._store.seats(now).items()}
        then = self._store.seats(self._store.step(step.parent))
        return Renaming({name: present.get(seat.person, name) for name, seat in then.items()})

    def _command(self, step: Step, seat: str) -> Command:
        """The wording that tells its owner the same as before, or else the first that the rules allow."""
        if not (renaming := self._renaming(step, head := self._store.head())):
            return Command(step.words, seat)
        before = list(map(renaming.text, self._texts(step, step.seat)))
        commands, allowed = [Command(words, seat) for words in renaming.wordings(step.words)], []
        for command in commands:
            with suppress(Refusal):
                chance = _SameDice(self._store.rolls_of(step))
                events = self._timeline.apply(self._timeline.load(head), command, chance)
                if [renaming.text(event.text) for event in events if event.visible_to(seat)] == before:
                    return command
                allowed.append(command)
        return allowed[0] if allowed else commands[-1]

    def _difference(self, step: Step, again: Step) -> str:
        """How a replayed step differs, as far as its owner may know."""
        renamed = self._renaming(step, again).text
        before, after = list(map(renamed, self._texts(step, step.seat))), self._texts(again, again.seat)
        if before != list(map(renamed, after)):
            new = " ".join(text for text in after if renamed(text) not in before)
            return f"now: {new.rstrip('.')}" if new else "now with less effect"
        if Command(step.words).verb in (*TRAY_VERBS, *EVENING_VERBS):  # A roll is the same in any round.
            return ""
        status = self._store.step(again.parent).status
        return f"now in {status}" if status != renamed(self._store.step(step.parent).status) else ""

    def _texts(self, step: Step, reader: str) -> list[str]:
        return [entry.text for entry in self._store.told(step, reader)]

    def _name(self, step: Step, reader: str = GM) -> str:
        before = self._timeline.load(self._store.step(step.parent))
        told = self._store.told(step, step.seat) or self._store.told(step, reader)
        # What is said to a player says “you”, so the GM is better served by anything else.
        lines = [_addressed(entry) for entry in sorted(told, key=_is_to_another)]
        name = name_step(before, Command(step.words, step.seat), lines)
        says_whose = bool(lines) and lines[0].startswith(step.seat) and step.seat in name
        return name if step.seat == reader or says_whose else f"{step.seat} · {name}"

    def _tell(self, step: Step, what: str) -> None:
        if step.person != THE_GM:
            self._told.append((step.person, self._name(step, step.seat), what))

    def _post(self, standing: Sequence[Notice], undone: int) -> None:
        new = [Notice(person, undone, f"{what}: “{name}”") for person, name, what in self._told]
        self._store.set_notices([*standing, *new])
