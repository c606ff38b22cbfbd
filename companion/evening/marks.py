"""Conditions. A player's are open to all, and a foe's are the GM's unless that foe is revealed.

mark NAME[,NAME]... TEXT [rounds=N]  |  mark NAME[,NAME]... TEXT remove=yes
"""

from collections.abc import Sequence

from companion.core.commands import Field
from companion.core.errors import Refusal
from companion.core.events import GM, PUBLIC, Event
from companion.core.game import Words
from companion.core.names import fold
from companion.core.words import counted
from companion.evening.model import Evening, Mark, leading_list, named, names_in, told_to
from companion.rules.declaring import Named, move
from companion.rules.parameters import Rest

#: For each bearer.
MAX_MARKS = 20
MAX_ROUNDS = 9999


def _is_open(evening: Evening, owner: str) -> bool:
    foe = evening.foes.get(owner)
    return not foe or foe.is_laid_open


def _told(evening: Evening, owner: str, text: str) -> Event:
    return told_to(PUBLIC if _is_open(evening, owner) else GM, text, "mark")


def known(evening: Evening, seat: str, acting: str) -> list[Mark]:
    """Each with the turns that it has left, counting that of whoever is `acting`."""
    if seat != GM:
        return [mark for mark in evening.marks if _is_open(evening, mark.owner)]
    settled = [mark.model_copy() for mark in evening.marks]
    for mark in settled:
        if mark.turns and mark.begun:
            mark.turns -= mark.begun - (mark.owner == acting)
    return [mark for mark in settled if mark.turns is None or mark.turns > 0]


@move(
    words=Rest(),
    rounds=Named(Field("rounds", "The number of rounds", "number", optional=True, low=1, high=MAX_ROUNDS)),
    remove=Named(Field("remove", "Remove", "flag")),
)
def mark(
    evening: Evening, players: Sequence[str], words: Words, rounds: int | None, remove: bool
) -> list[Event]:
    who, rest = leading_list(words)
    if not (owners := names_in(who, [*players, *evening.foes], "player or foe")) or not rest:
        raise Refusal("A condition needs someone to bear it, and a name such as Prone.")
    text, events = named(" ".join(rest), "a condition"), []
    for owner in owners:
        others = [each for each in evening.marks if (each.owner, fold(each.text)) != (owner, fold(text))]
        if remove and len(others) < len(evening.marks):
            events.append(_ended(evening, owner, text))
        elif not remove:
            if sum(each.owner == owner for each in others) >= MAX_MARKS:
                raise Refusal(f"{owner} has {MAX_MARKS} conditions, which is the most.")
            others.append(Mark(owner=owner, text=text, turns=rounds))
            length = f", for {counted(rounds, 'round')}" if rounds else ""
            events.append(_told(evening, owner, f"{owner}: {text}{length}."))
        evening.marks = others
    if not events:
        raise Refusal(f"There is no condition “{text}” there to end.")
    return events


def _ended(evening: Evening, owner: str, text: str) -> Event:
    return _told(evening, owner, f"{owner}: {text} has ended.")


def end_timed(evening: Evening) -> list[Event]:
    """Rounds are counted only in a fight, so what lasts some of them ends with it."""
    ended = [_ended(evening, each.owner, each.text) for each in evening.marks if each.turns]
    evening.marks = [each for each in evening.marks if not each.turns]
    return ended


def begin_turn(evening: Evening, owner: str) -> None:
    """Only a whole turn counts, so not the one in which a condition began."""
    for each in evening.marks:
        if each.owner == owner and each.turns:
            each.begun += 1


def take_back_turn(evening: Evening, owner: str) -> None:
    for each in evening.marks:
        if each.owner == owner and each.begun:
            each.begun -= 1


def end_turns(evening: Evening) -> list[Event]:
    """Take off the turns that have begun. It waits for an open turn, and meanwhile `known` does the sum."""
    events = []
    for each in list(evening.marks):
        if each.turns and each.begun:
            each.turns, each.begun = each.turns - each.begun, 0
            if each.turns <= 0:
                evening.marks.remove(each)
                events.append(_ended(evening, each.owner, each.text))
    return events
