"""The evening's commands. To their rules the evening is the state, and the players stand for the tables."""

from collections.abc import Sequence

from companion.core.chance import Chance
from companion.core.commands import Field
from companion.core.events import GM, PUBLIC, Event, public
from companion.core.game import Words
from companion.evening import (
    card_places,
    decks,
    encounters,
    foes,
    handouts,
    initiative,
    marks,
    rolls,
    trackers,
    turns,
)
from companion.evening.model import ANYONE, Evening, named
from companion.rules.declaring import Offer, move
from companion.rules.moves import Moves
from companion.rules.parameters import Rest

SESSION = "session"


@move(ANYONE, words=Rest())
def roll(evening: Evening, players: Sequence[str], seat: str, chance: Chance, words: Words) -> list[Event]:
    events, request = rolls.roll(evening, seat, words, players, chance)
    if request and request.order:
        hidden = PUBLIC not in events[0].audience or turns.is_hidden(evening.order, seat)
        events += turns.enter(evening.order, seat, initiative.score_of(events), players, hidden=hidden)
    return events


@move(Offer(verbs=["session end"]), title=Field("title", "Title", optional=True))
def end_session(evening: Evening, players: Sequence[str], title: str | None) -> list[Event]:
    evening.sessions.append(named(title, "a session") if title else "")
    evening.requests = []
    heading = session_heading(evening.sessions, len(evening.sessions))
    return [public(f"{heading} is over.", SESSION, number=len(evening.sessions))]


def session_heading(titles: Sequence[str], number: int) -> str:
    title = titles[number - 1] if number <= len(titles) else ""
    return f"Session {number} ({title})" if title else f"Session {number}"


DECLARED = Moves(
    roll,
    handouts,
    trackers,
    rolls,
    initiative,
    turns,
    foes,
    marks,
    encounters,
    decks,
    card_places,
    end_session,
    to=GM,
)
