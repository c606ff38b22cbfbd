"""Sends each of the evening's commands to its rule."""

import re
from collections.abc import Sequence

from companion.core.commands import Command, flag
from companion.core.errors import Refusal
from companion.core.events import GM, PUBLIC, Event, public
from companion.core.names import find, fold
from companion.core.numbers import whole
from companion.core.words import listed
from companion.evening import handouts, rolls, trackers, turns
from companion.evening.model import Evening, named

#: Those that a player may use too.
_FOR_ALL = ("track", "keep", "turn")
SESSION = "session"
_TURN_ACTIONS = ("add", "roll", "next", "hide", "show", "remove", "clear")
_NUMBER = re.compile(r"[-+−]?\d{1,9}")


def check(command: Command) -> None:
    if command.seat != GM and command.verb not in _FOR_ALL:
        raise Refusal(f"Only the GM can use “{command.verb}”.")


def apply(evening: Evening, command: Command, players: Sequence[str], throw: rolls.Throw) -> list[Event]:
    match command.verb:
        case "roll":
            return _roll(evening, command, players, throw)
        case "tell":
            return handouts.tell(command.args, players)
        case "track":
            return trackers.track(evening, command, players)
        case "keep":
            return rolls.keep(evening, command, players)
        case "ask":
            return rolls.ask(evening, command.args, players)
        case "turn":
            return _turn(evening, command, players, throw)
    return _end_session(evening, command.args)


def _roll(evening: Evening, command: Command, players: Sequence[str], throw: rolls.Throw) -> list[Event]:
    events, request = rolls.roll(evening, command, players, throw)
    if request and request.order:
        hidden = PUBLIC not in events[0].audience or _is_hidden(evening, command.seat)
        events += turns.enter(evening.order, command.seat, _score(events), players, hidden=hidden)
    return events


def _is_hidden(evening: Evening, name: str) -> bool:
    entrant = turns.entrant_named(evening.order, name)
    return bool(entrant and entrant.hidden)


def _score(events: Sequence[Event]) -> int:
    data = events[-1].data
    if not isinstance(data["total"], int) or not _NUMBER.fullmatch(data["answer"]):
        raise rolls.no_score(data["expression"])
    return data["total"]


def _turn(evening: Evening, command: Command, players: Sequence[str], throw: rolls.Throw) -> list[Event]:
    if not command.args:
        raise Refusal(f"The turn order takes: {', '.join(_TURN_ACTIONS)}.")
    action, words = find(command.args[0], _TURN_ACTIONS, "action on the turn order"), command.args[1:]
    if command.seat != GM and (action != "add" or [fold(word) for word in words[:1]] != [fold(command.seat)]):
        raise Refusal("A player can only add themselves to the turn order.")
    if action == "add":
        return _add(evening, command.seat, words, players, throw)
    if action == "roll":
        if not players or not "".join(words).strip():
            raise Refusal("To roll the turn order, there must be players, and dice for them to roll.")
        return [event for name in players for event in _add(evening, GM, [name, *words], players, throw)]
    if action == "next":
        return [turns.advance(evening.order)]
    if action == "clear":
        return turns.clear(evening.order)
    return turns.edit(evening.order, action, " ".join(words), players)


def _add(
    evening: Evening, seat: str, words: Sequence[str], players: Sequence[str], throw: rolls.Throw
) -> list[Event]:
    switches = [word[7:] for word in words[1:] if fold(word).startswith("hidden=")]
    words = [*words[:1], *(word for word in words[1:] if not fold(word).startswith("hidden="))]
    if len(words) < 2 or not words[1].strip():
        raise Refusal("An entry in the turn order needs a name, then a score or dice.")
    if switches and seat != GM:
        raise Refusal("Only the GM can hide an entry or show it.")
    name, score = named(words[0], "the turn order"), " ".join(words[1:]).strip()
    try:
        hidden = flag(switches[-1]) if switches else _is_hidden(evening, name)
    except ValueError as error:
        raise Refusal(f"Hidden: {error}.") from None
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


def _end_session(evening: Evening, words: Sequence[str]) -> list[Event]:
    if not words or fold(words[0]) != "end":
        raise Refusal("A session is ended with: session end [TITLE].")
    title = " ".join(words[1:]).strip()
    evening.sessions.append(title and named(title, "a session"))
    evening.requests = []
    heading = session_heading(evening.sessions, len(evening.sessions))
    return [public(f"{heading} is over.", SESSION, number=len(evening.sessions))]


def session_heading(titles: Sequence[str], number: int) -> str:
    title = titles[number - 1] if number <= len(titles) else ""
    return f"Session {number} ({title})" if title else f"Session {number}"
