"""Trackers: a number with a name, which is the GM's, public, a player's or a foe's.

track NAME VALUE [of=MOST] [least=N] [to=OWNER[,OWNER]...] [as=number|bar|clock]
track NAME by=-3  |  track NAME fill=yes  |  track NAME name=NEW  |  track NAME remove=yes

A command is judged by what its seat can see and nothing else, so no refusal betrays a hidden tracker.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from companion.core.commands import Field
from companion.core.errors import Refusal
from companion.core.events import GM, PUBLIC, Event
from companion.core.game import Words
from companion.core.names import MAX_NAME, find
from companion.dice.limits import MAX_NUMBER
from companion.evening.model import ANYONE, Evening, Tracker, is_hp, key, named, names_in, role_of, told_to
from companion.rules.declaring import Named, move
from companion.rules.parameters import Rest

#: For each owner.
MAX_TRACKERS = 60
MAX_SEGMENTS = 24
LOOKS = {"number": "Number", "bar": "Bar", "clock": "Clock"}
_VALUE = Field("value", "The value", "number", low=-MAX_NUMBER, high=MAX_NUMBER)
LEAST = Field("least", "The least", "number", optional=True, low=-MAX_NUMBER, high=0)
_USAGE = "A tracker is made with: track NAME VALUE, and changed with: track NAME by=-3."


def is_visible(evening: Evening, tracker: Tracker, seat: str) -> bool:
    return seat in (GM, tracker.owner) or _reader(evening, tracker) == PUBLIC


def _reader(evening: Evening, tracker: Tracker) -> str:
    """Who sees it besides the GM. A revealed foe shows its hit points, or without any its bars and clocks."""
    foe = evening.foes.get(tracker.owner) if tracker.most or is_hp(tracker.name) else None
    if foe and foe.is_laid_open and (is_hp(tracker.name) or not evening.hp_of(tracker.owner)):
        return PUBLIC
    return tracker.owner


def known(evening: Evening, seat: str) -> dict[str, Tracker]:
    """The trackers that a seat sees, by label. Of namesakes, only the seat's own keeps the bare name."""
    seen, foes = [each for each in evening.trackers if is_visible(evening, each, seat)], evening.foes
    counts = Counter(key(tracker.name) for tracker in seen)
    labelled: dict[str, Tracker] = {}
    for tracker in seen:
        is_alone = counts[key(tracker.name)] == 1 and tracker.owner not in foes
        is_plain = is_alone or _keeper(tracker.owner) == seat
        label = tracker.name if is_plain else f"{tracker.name} ({tracker.owner})"
        while label in labelled:
            label += "′"
        labelled[label] = tracker
    return labelled


def read(evening: Evening, seat: str, parameters: Sequence[str]) -> dict[str, Tracker]:
    """The tracker that each parameter means to a seat, for those that mean one."""
    return match(known(evening, seat), parameters)


def match(labelled: Mapping[str, Tracker], parameters: Sequence[str]) -> dict[str, Tracker]:
    by_key = {key(label): tracker for label, tracker in labelled.items()}
    return {name: by_key[key(name)] for name in parameters if key(name) in by_key}


def _keeper(owner: str) -> str:
    """Who changes a tracker. A keeper has one tracker of each name."""
    return GM if owner == PUBLIC else owner


def kept(evening: Evening, owner: str, name: str) -> Tracker | None:
    wanted = _keeper(owner), key(name)
    return next((each for each in evening.trackers if (_keeper(each.owner), key(each.name)) == wanted), None)


@move(
    ANYONE,
    subject=Rest(),
    by=Named(Field("by", "The change", "number", optional=True, low=-MAX_NUMBER, high=MAX_NUMBER)),
    of=Named(Field("of", "The most", "number", optional=True, low=0, high=MAX_NUMBER)),
    least=Named(LEAST),
    fill=Named(Field("fill", "Fill", "flag")),
    to=Named(Field("to", "Whose", optional=True, high=MAX_NAME * MAX_TRACKERS)),
    from_=Named(Field("from", "Whose", optional=True, high=MAX_NAME)),
    as_=Named(Field("as", "Look", "choice", LOOKS, optional=True)),
    name=Named(Field("name", "The new name", optional=True, high=MAX_NAME)),
    remove=Named(Field("remove", "Remove", "flag")),
)
def track(evening: Evening, players: Sequence[str], seat: str, subject: Words, **given: Any) -> list[Event]:
    # A refusal lists the names, and a player must not learn those of hidden foes.
    owners = [GM, PUBLIC, *players, *(evening.foes if seat == GM else ())]
    origin = given["from_"] and find(given["from_"], owners, "seat")
    several: Sequence[str | None] = names_in(given["to"] or "", owners, "player or foe")
    if origin and several[1:]:
        raise Refusal("A tracker can be handed to one owner only.")
    return [event for to in several or [None] for event in _track(evening, seat, subject, origin, to, given)]


def _track(
    evening: Evening, seat: str, subject: Words, origin: str | None, to: str | None, given: Mapping[str, Any]
) -> list[Event]:
    if seat != GM and {to, origin} - {None, seat}:
        raise Refusal("A player keeps only their own trackers.")
    name, value = _name_and_value(subject, given)
    is_known = any(key(each.name) == key(name) for each in known(evening, seat).values())
    if given["by"] is not None and len(subject) > 1 and subject[-1].isdigit() and not is_known:
        raise Refusal("Give a tracker a value or a change, not both.")
    if value is None or origin:
        old: Tracker | None = _meant(evening, seat, name, origin or to)
    else:
        old = kept(evening, to or seat, name) or _labelled(evening, seat, name, to)
    if old and seat not in (GM, old.owner):
        raise Refusal(f"Only the GM can change {old.name}.")
    if old and given["remove"]:
        evening.trackers.remove(old)
        return [_gone(evening, old)]
    new = old.model_copy() if old else Tracker(name=name, owner=seat, value=0)
    new.owner = to or new.owner
    remark = _change(new, value, given)
    others = [each.owner for each in known(evening, seat).values() if key(each.name) == key(name)]
    if seat == GM and others and not (old or to):
        remark = f" It is a new one, for the GM alone: to set {others[0]}’s, add to={others[0]}."
    put(evening, new, old)
    return _report(evening, old, new, remark)


def _name_and_value(subject: Sequence[str], given: Mapping[str, Any]) -> tuple[str, int | None]:
    has_value = len(subject) > 1 and given["by"] is None and not (given["remove"] or given["fill"])
    if has_value and (re.fullmatch(r"[-+−]?[\d.,/]+", subject[-1]) or not any(given.values())):
        if subject[-1].startswith("+"):
            raise Refusal(f"To add to a tracker, write by={subject[-1][:20]}. To set it, leave out the plus.")
        return named(" ".join(subject[:-1]), "a tracker"), _VALUE.parse(subject[-1])
    if not subject or all(value is None or value is False for value in given.values()):
        raise Refusal(_USAGE)
    return named(" ".join(subject), "a tracker"), None


def _labelled(evening: Evening, seat: str, name: str, to: str | None) -> Tracker | None:
    """The tracker that the seat knows as “HP (Ada)”, or a public one that a player tries to set."""
    tracker = None if to else read(evening, seat, [name]).get(name)
    return tracker if tracker and (seat != GM or key(tracker.name) != key(name)) else None


def _meant(evening: Evening, seat: str, name: str, owner: str | None) -> Tracker:
    seen = known(evening, seat)
    if owner:
        # One sheet has HP, and another Hit Points.
        if tracker := kept(evening, owner, name) or (
            role_of(name) and evening.tracker_for(owner, role_of(name))
        ):
            return tracker
        seen = {each.name: each for each in seen.values() if _keeper(each.owner) == _keeper(owner)}
    elif tracker := read(evening, seat, [name]).get(name):
        return tracker
    if owners := [each.owner for each in seen.values() if key(each.name) == key(name)]:
        raise Refusal(f"{', '.join(owners)} each have {name}. Say whose, as in to={owners[0]}.")
    return seen[find(name, seen, "tracker" if owner in (None, GM, PUBLIC) else f"tracker of {owner}’s")]


def _change(tracker: Tracker, value: int | None, given: Mapping[str, Any]) -> str:
    """Edit a tracker, and return anything that its report should add."""
    if given["name"]:
        tracker.name = named(given["name"], "a tracker")
    if given["of"] is not None:
        if not (given["of"] and tracker.most):
            tracker.look = "bar" if given["of"] else "number"
        tracker.most = given["of"] or None
    tracker.look = given["as_"] or tracker.look
    tracker.least = tracker.least if given["least"] is None else given["least"]
    if given["fill"]:
        if tracker.most is None:
            raise Refusal(f"{tracker.title} is a plain number, so it has no maximum to be filled to.")
        value = tracker.most
    if value is not None:
        tracker.value = value
        return ""
    wanted = tracker.value + (given["by"] or 0)
    # One that was set below its least stays there.
    floor = min(tracker.least, tracker.value)
    tracker.value = wanted if tracker.most is None else max(floor, min(wanted, tracker.most))
    return "" if tracker.value == wanted else f" It stops there, and does not go to {wanted}."


def put(evening: Evening, tracker: Tracker, old: Tracker | None) -> None:
    """Check a tracker, and let it take the place of `old`."""
    name, most = tracker.name, tracker.most
    if most is None and tracker.look != "number":
        raise Refusal(f"A {tracker.look} needs the most that {name} can be.")
    if most is not None and (tracker.value > most or (tracker.look == "clock" and tracker.value < 0)):
        raise Refusal(f"{name} runs from {tracker.least} to {most}, so it cannot be {tracker.value}.")
    if max(abs(tracker.value), most or 0) > MAX_NUMBER:
        raise Refusal(f"A tracker goes up to {MAX_NUMBER:,}.")
    if tracker.look == "clock" and (most or 0) > MAX_SEGMENTS:
        raise Refusal(f"A clock has at most {MAX_SEGMENTS} segments. Show {name} as a bar.")
    if (namesake := kept(evening, tracker.owner, name)) and namesake is not old:
        raise Refusal(f"There is a tracker called {namesake.name} there already.")
    if old and old.owner == tracker.owner:
        evening.trackers[evening.trackers.index(old)] = tracker
        return
    if sum(each.owner == tracker.owner for each in evening.trackers) >= MAX_TRACKERS:
        raise Refusal(f"A seat has at most {MAX_TRACKERS} trackers.")
    # It goes last, as a new one would: its place must not say how long it had been hidden.
    evening.trackers = [*(each for each in evening.trackers if each is not old), tracker]


def _told(evening: Evening, tracker: Tracker, text: str) -> Event:
    reader = _reader(evening, tracker)
    return told_to(GM if reader in evening.foes else reader, text, "track")


def _gone(evening: Evening, tracker: Tracker) -> Event:
    return _told(evening, tracker, f"{tracker.title} is no longer tracked.")


def _report(evening: Evening, old: Tracker | None, new: Tracker, remark: str) -> list[Event]:
    if old is None or _reader(evening, old) != _reader(evening, new) or old.owner != new.owner:
        made = _told(evening, new, f"{new.title} is {new.reading}.{'' if old else remark}")
        return [_gone(evening, old), made] if old and old.owner != GM else [made]
    was = "" if old.name == new.name else f"{old.name}, "
    return [_told(evening, new, f"{new.title} is {new.reading} (was {was}{old.value}).{remark}")]
