"""The evening's commands. To their rules the evening is the state, and the players stand for the tables."""

import re
from collections.abc import Sequence

from companion.core.commands import Field, flag
from companion.core.errors import Refusal, refusing
from companion.core.events import GM, PUBLIC, Event, public
from companion.core.game import Words
from companion.core.names import fold
from companion.core.numbers import whole
from companion.core.words import listed
from companion.evening import handouts, rolls, trackers, turns
from companion.evening.model import ANYONE, Evening, named
from companion.rules.declaring import Offer, move
from companion.rules.moves import Moves
from companion.rules.parameters import Rest

SESSION = "session"
_NUMBER = re.compile(r"[-+−]?\d{1,9}")


@move(ANYONE, words=Rest())
def roll(
    evening: Evening, players: Sequence[str], seat: str, throw: rolls.Throw, words: Words
) -> list[Event]:
    events, request = rolls.roll(evening, seat, words, players, throw)
    if request and request.order:
        hidden = PUBLIC not in events[0].audience or _is_hidden(evening, seat)
        events += turns.enter(evening.order, seat, _score(events), players, hidden=hidden)
    return events


def _is_hidden(evening: Evening, name: str) -> bool:
    entrant = turns.entrant_named(evening.order, name)
    return bool(entrant and entrant.hidden)


def _score(events: Sequence[Event]) -> int:
    data = events[-1].data
    if not isinstance(data["total"], int) or not _NUMBER.fullmatch(data["answer"]):
        raise rolls.no_score(data["expression"])
    return data["total"]


@move(Offer(verbs=["turn roll"]), dice=Rest())
def roll_order(evening: Evening, players: Sequence[str], throw: rolls.Throw, dice: Words) -> list[Event]:
    if not players or not "".join(dice).strip():
        raise Refusal("To roll the turn order, there must be players, and dice for them to roll.")
    return [event for name in players for event in add(evening, players, GM, throw, (name, *dice))]


@move(Offer(to=ANYONE.to, verbs=["turn add"]), words=Rest())
def add(evening: Evening, players: Sequence[str], seat: str, throw: rolls.Throw, words: Words) -> list[Event]:
    if seat != GM and [fold(word) for word in words[:1]] != [fold(seat)]:
        raise Refusal("A player can only add themselves to the turn order.")
    switches = [word[7:] for word in words[1:] if fold(word).startswith("hidden=")]
    words = (*words[:1], *(word for word in words[1:] if not fold(word).startswith("hidden=")))
    if len(words) < 2 or not words[1].strip():
        raise Refusal("An entry in the turn order needs a name, then a score or dice.")
    if switches and seat != GM:
        raise Refusal("Only the GM can hide an entry or show it.")
    name, score = named(words[0], "the turn order"), " ".join(words[1:]).strip()
    with refusing("Hidden"):
        hidden = flag(switches[-1]) if switches else _is_hidden(evening, name)
    if _NUMBER.fullmatch(score):
        return turns.enter(evening.order, name, whole(score), players, hidden=hidden)
    # A player's dice read that player's trackers and saved rolls, whoever throws them.
    roller = next((player for player in players if fold(player) == fold(name)), GM)
    roll = rolls.meant(evening, roller, score)
    secret = hidden or roll.to == GM
    # An entry shows its total, so that of a secret roll is open only on purpose.
    hidden = hidden if switches else secret
    settings = ["for=turn order" if roller != GM else f"for={name}", f"to={GM if secret else PUBLIC}"]
    if untracked := rolls.missing(evening, roll):
        whose = "the GM’s" if roller == GM else f"{roller}’s"
        raise Refusal(f"{score} cannot be rolled: no tracker of {whose} gives {listed(untracked)}.")
    events = rolls.thrown(evening, roll, settings, players, throw)
    return [*events, *turns.enter(evening.order, name, _score(events), players, hidden=hidden)]


@move(Offer(verbs=["session end"]), title=Field("title", "Title", optional=True))
def end_session(evening: Evening, players: Sequence[str], title: str | None) -> list[Event]:
    evening.sessions.append(named(title, "a session") if title else "")
    evening.requests = []
    heading = session_heading(evening.sessions, len(evening.sessions))
    return [public(f"{heading} is over.", SESSION, number=len(evening.sessions))]


def session_heading(titles: Sequence[str], number: int) -> str:
    title = titles[number - 1] if number <= len(titles) else ""
    return f"Session {number} ({title})" if title else f"Session {number}"


DECLARED = Moves(roll, handouts, trackers, rolls, add, roll_order, turns, end_session, to=GM)
