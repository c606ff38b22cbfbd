"""Saved rolls, rolls that the GM asks for, and trackers as their parameters. The tray does the rolling.

keep NAME DICE [NAME=VALUE|TRACKER]... [to=SEAT]  |  keep NAME remove=yes  |  roll NAME [foe=NAME]
ask SEAT[,SEAT]... DICE|NAME [for=TEXT] [to=gm] [order=yes]  |  ask clear
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from companion.core.chance import Chance
from companion.core.commands import Command, Field
from companion.core.errors import Refusal
from companion.core.events import GM, PUBLIC, Event, private, who
from companion.core.names import MAX_NAME, find, fold
from companion.core.words import listed
from companion.dice.audiences import audience_of, manner_of, read_settings, subject_and_settings
from companion.dice.notation.grammar import parameters, tidied
from companion.evening import trackers
from companion.evening.model import (
    ANYONE,
    OWN_DICE,
    AskedRoll,
    Evening,
    SavedRoll,
    Tracker,
    key,
    named,
    seats_named,
    told_to,
)
from companion.rules.declaring import Offer, move
from companion.rules.parameters import Rest

if TYPE_CHECKING:
    from companion.dice.mechanics import Preset

#: For each seat.
MAX_SAVED_ROLLS = 40
#: That one player has yet to answer.
MAX_REQUESTS = 5
_TIE_BREAK = re.compile(r"[^()]*\d\.\d+\s*|.*[+-]\s*\w+\s*/\s*10+\s*")
_TO = Field("to", "Who sees it", optional=True, high=MAX_NAME)
_FOR = Field("for", "What it is for", optional=True, high=MAX_NAME)
_DIALECT = Field("dialect", "The dialect", optional=True, high=MAX_NAME)
_ORDER = Field("order", "Turn order", "flag")


def saved(evening: Evening, seat: str, name: str) -> SavedRoll | None:
    wanted = fold(name)
    return next((each for each in evening.rolls if each.owner == seat and fold(each.name) == wanted), None)


def open_requests(evening: Evening, seat: str) -> list[AskedRoll]:
    return [each for each in evening.requests if each.roll.owner == seat and each.answer is None]


def _trackers_of(evening: Evening, roll: SavedRoll) -> dict[str, Tracker]:
    """The tracker that each open parameter reads, as far as the roll's owner can see one."""
    sources = {name: roll.sources.get(name, name) for name in roll.parameters if name not in roll.values}
    found = trackers.read(evening, roll.owner, list(sources.values()))
    return {name: found[source] for name, source in sources.items() if source in found}


def values_of(evening: Evening, roll: SavedRoll) -> dict[str, int]:
    return {name: tracker.value for name, tracker in _trackers_of(evening, roll).items()} | roll.values


def missing(evening: Evening, roll: SavedRoll) -> list[str]:
    """The parameters that are neither fixed nor tracked."""
    values = values_of(evening, roll)
    return [name for name in roll.parameters if name not in values]


def new_roll(name: str, owner: str, expression: str, settings: Sequence[str] = ()) -> SavedRoll:
    expression, dialect = tidied(expression), _given(settings).get("dialect", "").strip()
    needed = parameters(expression, dialect)
    return SavedRoll(name=name, owner=owner, expression=expression, dialect=dialect, parameters=needed)


def put(evening: Evening, roll: SavedRoll) -> None:
    try:
        is_dice = not parameters(roll.name)
    except Refusal:
        is_dice = False
    if is_dice:
        raise Refusal(f"“{roll.name}” is itself something to roll, so a saved roll needs another name.")
    if old := saved(evening, roll.owner, roll.name):
        evening.rolls[evening.rolls.index(old)] = roll
    elif sum(each.owner == roll.owner for each in evening.rolls) >= MAX_SAVED_ROLLS:
        raise Refusal(f"A seat has at most {MAX_SAVED_ROLLS} saved rolls.")
    else:
        evening.rolls.append(roll)


def _without(name: str, words: Sequence[str]) -> list[str]:
    return [word for word in words if not fold(word).startswith(f"{name}=")]


def _owner_and_words(evening: Evening, seat: str, words: Sequence[str]) -> tuple[str, Sequence[str]]:
    """With `foe=`, the GM acts for that foe."""
    if seat == GM and evening.foes and (foe := _given(words[1:]).get("foe")):
        return find(foe, evening.foes, "foe"), _without("foe", words)
    return seat, words


@move(ANYONE, words=Rest())
def keep(evening: Evening, players: Sequence[str], seat: str, words: Sequence[str]) -> list[Event]:
    owner, words = _owner_and_words(evening, seat, words)
    if len(words) < 2:
        raise Refusal("A roll is saved with: keep NAME DICE.")
    if fold(words[-1]) == "remove=yes":
        own = {roll.name: roll for roll in evening.rolls if roll.owner == owner}
        old = own[find(" ".join(words[:-1]), own, "saved roll")]
        evening.rolls.remove(old)
        return [told_to(seat, f"{who(owner)} no longer keeps {old.name}.", "keep")]
    name, (expression, words) = words[0], subject_and_settings(words[1:])
    roll = new_roll(named(name, "a saved roll"), owner, expression, words)
    words = _without_sources(evening, roll, words)
    given, roll.values = read_settings(words, [_TO, _DIALECT], expression, roll.dialect)
    roll.to = given["to"] and audience_of(given["to"], seat, players)
    put(evening, roll)
    _check(roll)
    text = f"{who(owner)} keeps {roll.name}: {roll.expression}."
    if untracked := missing(evening, roll):
        text += f" No tracker gives {listed(untracked)} yet."
    return [told_to(seat, text, "keep")]


def _without_sources(evening: Evening, roll: SavedRoll, words: Sequence[str]) -> list[str]:
    """Note each `parameter=TRACKER` on the roll, and give the other words."""
    names, others = {fold(name): name for name in roll.parameters}, []
    for word in words:
        given, _, value = word.partition("=")
        if fold(given) in names and any(map(str.isalpha, value)):
            roll.sources[names[fold(given)]] = find(value, trackers.known(evening, roll.owner), "tracker")
        else:
            others.append(word)
    return others


def preset_words(preset: "Preset", given: Sequence[str], tracked: Collection[str]) -> list[str]:
    """What follows the name in `keep`. A parameter has its usual value unless it is given or tracked."""
    is_set = {*_given(given), *map(fold, tracked)}
    usual = [f"{name}={value}" for name, value in preset.values.items() if fold(name) not in is_set]
    return [preset.expression, *given, *usual, f"dialect={preset.dialect}"]


def _check(roll: SavedRoll) -> None:
    """Refuse now what could never be rolled, whatever any tracker comes to."""
    from companion.dice.notation.binding import bind

    if roll.values.keys() >= set(roll.parameters):
        bind(roll.expression, roll.values, dialect=roll.dialect)


def no_score(expression: str) -> Refusal:
    return Refusal(f"The turn order needs a number, which {expression} does not give.")


def for_a_place(roll: SavedRoll) -> SavedRoll:
    """A fraction at the end of a score, as in `d20+DEX/100`, breaks ties. Roll20's notation keeps it."""
    if roll.dialect or not _TIE_BREAK.fullmatch(roll.expression):
        return roll
    return roll.model_copy(update={"dialect": "roll20"})


def check_score(evening: Evening, roll: SavedRoll) -> None:
    """It is the GM who can mend such a request, so the players must not be the ones who are refused."""
    from companion.dice.notation.binding import bind
    from companion.dice.notation.terms import gives_names, is_test

    if not missing(evening, roll):
        term = bind(roll.expression, values_of(evening, roll), dialect=roll.dialect)
        if is_test(term) or gives_names(term):
            raise no_score(roll.expression)


def meant(evening: Evening, seat: str, subject: str, settings: Sequence[str] = ()) -> SavedRoll:
    """A copy of the seat's saved roll of this name, or else a nameless one of these dice."""
    roll = saved(evening, seat, subject)
    return roll.model_copy(deep=True) if roll else new_roll("", seat, subject, settings)


def initiative_of(evening: Evening, player: str) -> SavedRoll:
    """A player's own roll for a place. Failing that, the usual dice, plus any tracker that is their bonus."""
    if own := evening.roll_for(player, "Initiative"):
        return own.model_copy(deep=True)
    usual, bonus = meant(evening, player, evening.order.dice), evening.tracker_for(player, "Initiative")
    if not bonus or usual.name or usual.parameters:
        return usual
    return new_roll("", player, f"{usual.expression}+{key(bonus.name).capitalize()}")


def _is_unknown_name(evening: Evening, roll: SavedRoll) -> bool:
    return not roll.name and roll.parameters == [roll.expression] and not values_of(evening, roll)


@move(Offer(verbs=["ask clear"]))
def clear_requests(evening: Evening, players: Sequence[str]) -> list[Event]:
    if not evening.requests:
        raise Refusal("No roll has been asked for.")
    waiting = [request.roll.owner for request in evening.requests if request.answer is None]
    evening.requests = []
    return [private(waiting, "The GM is no longer waiting for a roll.", "ask")]


@move(words=Rest())
def ask(evening: Evening, players: Sequence[str], words: Sequence[str]) -> list[Event]:
    seats, words = seats_named(words, players)
    asked = players if PUBLIC in seats else seats
    if not asked or not words:
        raise Refusal("Say who is to roll, and what: a player, several or public, then the dice.")
    subject, words = subject_and_settings(["", *words] if fold(words[0]).startswith("order=") else words)
    requests = []
    for seat in asked:
        is_own = not subject.strip() and "order" in _given(words)
        roll = initiative_of(evening, seat) if is_own else meant(evening, seat, subject, words)
        if _is_unknown_name(evening, roll):
            raise Refusal(f"{seat} has no saved roll called “{subject}”. Ask for dice instead.")
        given, values = read_settings(words, [_TO, _FOR, _ORDER, _DIALECT], roll.expression, roll.dialect)
        roll.values |= values
        roll.name = " ".join((given["for"] or roll.name or ("turn order" if given["order"] else "")).split())
        to = audience_of(given["to"] or PUBLIC, seat, players)
        roll.to = GM if roll.to == GM else to
        if given["order"]:
            check_score(evening, roll := for_a_place(roll))
        _check(roll)
        requests.append(AskedRoll(roll=roll, order=given["order"]))
    evening.requests = [*_standing(evening.requests, requests), *requests]
    if busy := [seat for seat in asked if len(open_requests(evening, seat)) > MAX_REQUESTS]:
        raise Refusal(f"{busy[0]} has {MAX_REQUESTS} rolls to make already. Stop waiting for those first.")
    why = f" for {given['for']}" if given["for"] else ""
    return [private(seats, f"The GM asks for a roll{why}: {subject or 'initiative'}.", "ask")]


def _standing(earlier: Sequence[AskedRoll], new: Sequence[AskedRoll]) -> list[AskedRoll]:
    """The answers to a question stay in sight until everyone has given theirs."""
    asked_again = {(each.roll.owner, each.topic) for each in new}
    kept = [each for each in earlier if (each.roll.owner, each.topic) not in asked_again]
    waiting = {each.topic for each in kept if each.answer is None}
    return [each for each in kept if each.topic in waiting]


def roll(
    evening: Evening, seat: str, words: Sequence[str], players: Sequence[str], chance: Chance
) -> tuple[list[Event], AskedRoll | None]:
    """Roll dice or a saved roll. Also gives the request that this has answered, if any."""
    owner, words = _owner_and_words(evening, seat, words)
    subject, words = subject_and_settings(words)
    wanted, given = meant(evening, owner, subject, words), _given(words)
    fitting = [each for each in open_requests(evening, seat) if _answers(each, wanted, given.get("for", ""))]
    if request := next(iter(fitting), None):
        # The tray and a saved roll's button answer too, and neither may publish what one side keeps secret.
        if GM in (answer_to(evening, request), wanted.to):
            words = [*_without("to", words), f"to={GM}"]
        wanted = request.roll
    elif given.get("asked") == "yes":
        raise Refusal("The GM is no longer waiting for this roll.")
    own = [each.name for each in evening.rolls if each.owner == owner]
    if own and _is_unknown_name(evening, wanted) and fold(subject) not in given:
        find(subject, own, "saved roll")  # Refuses, and names the nearest.
    events = thrown(evening, wanted, [word for word in words if word != "asked=yes"], players, chance)
    if request:
        request.answer, request.own_dice = events[-1].data["answer"], "own_dice" in events[-1].data
        if request.own_dice:
            events[0] = replace(events[0], text=f"{events[0].text} {OWN_DICE}")
    return events, request


def answer_to(evening: Evening, request: AskedRoll) -> str | None:
    """Who will see the answer. It is secret if the player has saved that roll as a secret one."""
    own = (each for each in evening.rolls if each.owner == request.roll.owner)
    return GM if any(each.to == GM and _answers(request, each, "") for each in own) else request.roll.to


def _answers(request: AskedRoll, roll: SavedRoll, why: str) -> bool:
    """The same dice answer a request, unless they are rolled for something else."""
    asked, rolled = ("".join(fold(each.expression).split()) for each in (request.roll, roll))
    return asked == rolled and fold(why or roll.name) in ("", fold(request.roll.name))


def _given(words: Sequence[str]) -> dict[str, str]:
    return {fold(name): value for name, equals, value in (word.partition("=") for word in words) if equals}


def thrown(
    evening: Evening, roll: SavedRoll, words: Sequence[str], players: Sequence[str], chance: Chance
) -> list[Event]:
    """Throw a roll, whose settings `words` overrule. The last event holds the whole working."""
    from companion.dice import tray

    foe, words = evening.foes.get(roll.owner), [word for word in words if fold(word) not in ("for=", "to=")]
    seat, given = GM if foe else roll.owner, _given(words)
    read = [tracker for name, tracker in _trackers_of(evening, roll).items() if fold(name) not in given]
    to = given.get("to") or roll.to
    # The GM's roll with a hidden tracker is open only on purpose: even its total says something.
    if to is None and seat == GM and (foe or any(tracker.owner != PUBLIC for tracker in read)):
        to = GM
    is_named = foe and (fold(to or "") == GM or not foe.hidden)
    why = f"{roll.owner}’s {roll.name or 'roll'}"[:MAX_NAME] if is_named else roll.name
    settings = values_of(evening, roll) | {"for": why, "to": to or PUBLIC, "dialect": roll.dialect}
    added = [f"{name}={value}" for name, value in settings.items() if fold(name) not in given]
    event = tray.roll(Command(("roll", roll.expression, *words, *added), seat), chance, players)
    if all(trackers.is_visible(evening, tracker, reader) for tracker in read for reader in event.audience):
        return [event]
    data = event.data
    manner = manner_of(audience_of(to or PUBLIC, seat, players), seat)
    bare = {"seat": seat, "expression": "", "reading": "", "dice": [], "count": 0}
    bare |= {part: data[part] for part in ("why", "total", "answer", "own_dice") if part in data}
    heading = f"{who(seat)} rolls{data['why'] and ' for '}{data['why']}{manner}"
    working = event.text.removeprefix(f"{heading}: ")
    whole = private(
        {seat} - {GM},
        f"{who(seat)}’s roll in full (the others see only the total): {working}",
        "roll",
        **data,
        total_shown=working,
    )
    return [replace(event, text=f"{heading}: {data['answer']}", data=bare), whole]
