"""How a place in the turn order is found: by a number that is typed, or by dice.

turn add NAME SCORE|DICE [hidden=yes]  |  turn roll [DICE]
"""

import re
from collections.abc import Sequence
from fractions import Fraction

from companion.core.chance import Chance
from companion.core.commands import flag
from companion.core.errors import Refusal, refusing
from companion.core.events import GM, PUBLIC, Event
from companion.core.game import Words
from companion.core.names import fold
from companion.core.numbers import exact
from companion.core.words import listed
from companion.evening import card_places, rolls, turns
from companion.evening.model import ANYONE, Evening, SavedRoll, named
from companion.rules.declaring import Offer, move
from companion.rules.parameters import Rest

_NUMBER = re.compile(r"[-+−]?\d{1,9}([.,]\d{1,9})?")


def typed_score(text: str) -> Fraction | None:
    return exact(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def keep_dice(evening: Evening, owner: str, expression: str) -> None:
    rolls.put(evening, roll := rolls.new_roll("Initiative", owner, expression))
    rolls.check_score(evening, rolls.for_a_place(roll))
    require_trackers(evening, roll)


def require_trackers(evening: Evening, roll: SavedRoll) -> None:
    if untracked := rolls.missing(evening, roll):
        whose = "the GM’s" if roll.owner == GM else f"{roll.owner}’s"
        raise Refusal(f"{roll.expression} cannot be rolled: no tracker of {whose} gives {listed(untracked)}.")


def rolled(evening: Evening, roll: SavedRoll, chance: Chance) -> Fraction:
    """A score that is told without its dice."""
    from companion.dice.notation.binding import bind
    from companion.dice.rolling import roll_term

    require_trackers(evening, roll)
    rolls.check_score(evening, roll := rolls.for_a_place(roll))
    term = bind(roll.expression, rolls.values_of(evening, roll), dialect=roll.dialect)
    return Fraction(roll_term(term, roll.expression, chance, f"{roll.owner}’s initiative").total)


def score_of(events: Sequence[Event]) -> Fraction:
    """That of a roll which has been told."""
    data = events[-1].data
    try:
        return exact(data["answer"])
    except ValueError:
        raise rolls.no_score(data["expression"]) from None


@move(Offer(verbs=["turn roll"]), dice=Rest())
def roll_order(evening: Evening, players: Sequence[str], chance: Chance, dice: Words) -> list[Event]:
    if not players:
        raise Refusal("There are no players to roll for.")
    if not (text := " ".join(dice).strip()):
        return [event for name in players for event in roll_in(evening, players, chance, name)]
    if typed_score(text) is None and "hidden=" not in fold(text):
        evening.order.dice = text
    return [event for name in players for event in add(evening, players, GM, chance, (name, *dice))]


def roll_in(evening: Evening, players: Sequence[str], chance: Chance, player: str) -> list[Event]:
    dice = rolls.initiative_of(evening, player)
    return add(evening, players, GM, chance, (player, dice.name or dice.expression))


@move(Offer(to=ANYONE.to, verbs=["turn add"]), words=Rest())
def add(evening: Evening, players: Sequence[str], seat: str, chance: Chance, words: Words) -> list[Event]:
    if seat != GM and [fold(word) for word in words[:1]] != [fold(seat)]:
        raise Refusal("A player can only add themselves to the turn order.")
    switches = [word[7:] for word in words[1:] if fold(word).startswith("hidden=")]
    words = (*words[:1], *(word for word in words[1:] if not fold(word).startswith("hidden=")))
    if len(words) < 2 or not words[1].strip():
        raise Refusal("An entry in the turn order needs a name, then a score or dice.")
    if switches and seat != GM:
        raise Refusal("Only the GM can hide an entry or show it.")
    name, text = named(words[0], "the turn order"), " ".join(words[1:]).strip()
    with refusing("Hidden"):
        hidden = flag(switches[-1]) if switches else turns.is_hidden(evening.order, name)
    turns.stop_asking(evening, [each for each in players if fold(each) == fold(name)])
    if seat == GM and (place := card_places.place_named(evening, text)):
        return turns.enter(evening.order, name, place[0], players, hidden=hidden, card=place[1])
    if (score := typed_score(text)) is not None:
        return turns.enter(evening.order, name, score, players, hidden=hidden)
    # The dice read the trackers and saved rolls of whoever they are for, if that one has any.
    owners = [*players, *evening.foes.keys() & {each.owner for each in evening.trackers}]
    roller = next((owner for owner in owners if fold(owner) == fold(name)), GM)
    roll = rolls.for_a_place(rolls.meant(evening, roller, text))
    secret = hidden or roll.to == GM
    # An entry shows its total, so that of a secret roll is open only on purpose.
    hidden = hidden if switches else secret
    if roller in evening.foes:
        return turns.enter(evening.order, name, rolled(evening, roll, chance), players, hidden=hidden)
    require_trackers(evening, roll)
    settings = ["for=turn order" if roller != GM else f"for={name}", f"to={GM if secret else PUBLIC}"]
    events = rolls.thrown(evening, roll, settings, players, chance)
    return [*events, *turns.enter(evening.order, name, score_of(events), players, hidden=hidden)]
