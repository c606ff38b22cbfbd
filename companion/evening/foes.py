"""Bringing in foes. A foe is a row of the turn order, which owns trackers and saved rolls as a player does.

foe NAME [count=N] [order=SCORE|DICE] [hidden=yes] [NAME=NUMBER|DICE]...
"""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import count, islice

from companion.core.chance import Chance
from companion.core.commands import Field
from companion.core.errors import CompanionError, Refusal
from companion.core.events import GM, PUBLIC, Event
from companion.core.game import Words
from companion.core.names import fold
from companion.core.words import listed
from companion.evening import cells, initiative, turns
from companion.evening.model import MAX_FOES, Evening, FoeRow, is_hp, key, named
from companion.rules.declaring import move
from companion.rules.parameters import Rest

#: The headings of a row that are neither trackers nor rolls, as `key` gives them.
COUNT = ("count", "number", "howmany", "quantity", "qty")
_COUNT = Field("count", "The number of foes", "number", default=1, low=1, high=MAX_FOES)
_HIDDEN = Field("hidden", "Hidden", "flag")
#: To whoever writes it, `+4` adds to a die. Which die, only they know.
_BARE_BONUS = re.compile(r"[+]\d+")


def row_of(name: str, given: Iterable[tuple[str, str]]) -> FoeRow:
    """A kind of foe, from headings and what stands under them."""
    row, seen = FoeRow(name=named(name, "a foe")), set()
    if fold(row.name) in (GM, PUBLIC):
        raise Refusal(f"“{row.name}” is the name of a built-in seat, so a foe needs another.")
    for heading, cell in ((heading.strip(), cell.strip()) for heading, cell in given if cell.strip()):
        if key(heading) in seen:
            raise Refusal(f"{heading} is given twice.")
        seen.add(key(heading))
        if _BARE_BONUS.fullmatch(cell) and key(heading) in ("attack", *initiative.NAMES):
            raise Refusal(f"{heading} needs its die too, as in d20{cell}.")
        if key(heading) in COUNT:
            row.count = _COUNT.parse(cell)
        elif key(heading) in initiative.NAMES:
            row.order = cell
        elif key(heading) == "hidden":
            row.hidden = _HIDDEN.parse(cell)
        elif is_hp(heading) and cells.HAS_DICE.search(cell):
            raise Refusal(f"{heading} needs a number, such as 7.")
        else:
            row.cells[named(heading, "a tracker or a roll")] = cell
    return row


def row_in(words: Words) -> FoeRow:
    """From a name and then `NAME=VALUE` words. A word without `=` goes on with the value before it."""
    name, given = list[str](), list[list[str]]()
    for word in words:
        if (setting := re.fullmatch(r"([^=<>!]+)=(?!=)(.*)", word, re.DOTALL)) and name:
            given.append(list(setting.groups()))
        elif given:
            given[-1][1] += f" {word}"
        else:
            name.append(word)
    return row_of(" ".join(name), ((heading, cell) for heading, cell in given))


def equipment(row: FoeRow) -> Evening:
    """What one foe of this kind owns, under the kind's name. It is refused if a cell cannot be read."""
    own = Evening()
    for heading, cell in row.cells.items():
        is_full_bar = is_hp(heading) and cell.isdecimal() and cell.strip("0")
        try:
            cells.give(own, row.name, heading, f"{cell} of {cell}" if is_full_bar else cell)
        except (CompanionError, ValueError) as error:
            raise Refusal(f"{row.name}’s {heading}: {str(error).splitlines()[0].rstrip('.:')}.") from None
    if row.order and initiative.typed_score(row.order) is None:
        initiative.keep_dice(own, row.name, row.order)
    return own


def _names(evening: Evening, players: Sequence[str], row: FoeRow) -> list[str]:
    """Numbers go on from the highest in use, so that a newcomer is never taken for one who was there."""
    taken = set(map(fold, [*players, *evening.foes]))
    pattern = re.compile(rf"{re.escape(fold(row.name))}(?: (\d{{1,6}}))?")
    highest = max((int(match[1] or 1) for name in taken if (match := pattern.fullmatch(name))), default=0)
    if row.count == 1 and not highest:
        return [row.name]
    return [named(f"{row.name} {number}", "a foe") for number in islice(count(highest + 1), row.count)]


def bring_in(evening: Evening, players: Sequence[str], row: FoeRow, chance: Chance | None) -> list[Event]:
    """Without `chance`, dice for a place stay unrolled."""
    own, entrants = equipment(row), []
    for name in _names(evening, players, row):
        evening.trackers += [each.model_copy(update={"owner": name}) for each in own.trackers]
        evening.rolls += [each.model_copy(update={"owner": name}, deep=True) for each in own.rolls]
        score: Fraction | None = initiative.typed_score(row.order)
        if chance and (dice := initiative.own_dice(evening, name)):
            score = initiative.rolled(evening, dice, chance)
        evening.order.left.pop(fold(name), None)
        entrants.append(turns.join(evening.order, name, score, player=False, hidden=row.hidden))
    places = [
        each.name if each.score is None else f"{each.name} ({turns.reading(each)})" for each in entrants
    ]
    return [turns.told(entrants[0], f"Into the turn order{', hidden' * row.hidden}: {listed(places)}.")]


@move(words=Rest())
def foe(evening: Evening, players: Sequence[str], chance: Chance, words: Words) -> list[Event]:
    return bring_in(evening, players, row_in(words), chance)
