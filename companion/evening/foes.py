"""Bringing in foes. A foe is a row of the turn order, which owns trackers and saved rolls as a player does.

foe NAME [count=N] [order=SCORE|DICE] [hidden=yes] [NAME=NUMBER|DICE]...
"""

import re
from collections.abc import Iterable, Sequence

from companion.core.chance import Chance
from companion.core.commands import Field
from companion.core.errors import CompanionError, Refusal
from companion.core.events import GM, PUBLIC, Event, secret
from companion.core.game import Words
from companion.core.names import fold
from companion.core.words import listed
from companion.evening import card_places, cells, initiative, turns
from companion.evening.model import MAX_FOES, Evening, FoeRow, is_hp, key, named, role_of
from companion.rules.declaring import move
from companion.rules.parameters import Rest

#: The headings of the number of foes, as `key` gives them.
_COUNTS = ("count", "number", "howmany", "quantity", "qty")
_COUNT = Field("count", "The number of foes", "number", default=1, low=1, high=MAX_FOES)
_HIDDEN = Field("hidden", "Hidden", "flag")
#: To whoever writes it, `+4` adds to a die. Which die, only they know.
_BARE_BONUS = re.compile(r"[+]\d+")
_LONGEST_PHRASE = 120
_DICE = r"[-+\dd ]*d[-+\dd ]*\d"
_AVERAGE_AND_DICE = re.compile(rf"\d+\s*\(({_DICE})\)[a-z ,.]*", re.IGNORECASE)
_DICE_AND_KIND = re.compile(rf"({_DICE})(?: [a-z]{{3,}})+\.?", re.IGNORECASE)


def row_of(name: str, given: Iterable[tuple[str, str]]) -> FoeRow:
    """A kind of foe, from headings and what stands under them."""
    row, seen = FoeRow(name=named(name, "a foe")), set()
    if fold(row.name) in (GM, PUBLIC):
        raise Refusal(f"“{row.name}” is the name of a built-in seat, so a foe needs another.")
    for heading, cell in ((heading.strip(), cell.strip()) for heading, cell in given if cell.strip()):
        if key(heading) in seen:
            raise Refusal(f"{heading} is given twice.")
        seen.add(key(heading))
        role, cell = role_of(heading), _plain(role_of(heading), cell)
        if _BARE_BONUS.fullmatch(cell) and role in ("Attack", "Initiative"):
            raise Refusal(f"{role} needs its die too, as in d20{cell}.")
        if key(heading) in _COUNTS:
            row.count = _COUNT.parse(cell)
        elif role == "Initiative":
            row.order = cell
        elif key(heading) == "hidden":
            row.hidden = _HIDDEN.parse(cell)
        elif role == "HP" and cells.HAS_DICE.search(cell):
            raise Refusal(f"{heading} needs a number, such as 7.")
        else:
            row.cells[named(heading, "a tracker or a roll")] = cell
    return row


def _plain(role: str, cell: str) -> str:
    """As bestiaries write them: `13 (2d8+4)` hit points, `15 (shield)`, or `5 (1d6+2) slashing` damage."""
    if len(cell) > _LONGEST_PHRASE:
        return cell
    parts = [
        _AVERAGE_AND_DICE.fullmatch(part) or _DICE_AND_KIND.fullmatch(part) for part in cell.split(" plus ")
    ]
    if role == "Damage" and all(parts):
        return "+".join(part[1].strip() for part in parts if part)
    if role == "Attack":
        return re.sub(r" to hit\.?$", "", cell)
    if role in ("HP", "AC") and (match := re.fullmatch(r"(\d+)\s*\(.*\)|(\d+)[.,]00?", cell)):
        return match[1] or match[2]
    return cell


def is_needed(heading: str) -> bool:
    """Whether a fight would go wrong without this cell."""
    return bool(role_of(heading)) or key(heading) in (*_COUNTS, "hidden")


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


def _numbered(stem: str, how_many: int, taken: Iterable[str]) -> list[str]:
    """Numbers go on from the highest in use, so that a newcomer is never taken for one who was there."""
    pattern = re.compile(rf"{re.escape(fold(stem))}(?: (\d+))?")
    highest = max(
        (int(match[1] or 1) for name in taken if (match := pattern.fullmatch(fold(name)))), default=0
    )
    if how_many == 1 and not highest:
        return [stem]
    return [named(f"{stem} {highest + number}", "a foe") for number in range(1, how_many + 1)]


def _make_way(evening: Evening, players: Sequence[str], stem: str, names: Sequence[str]) -> list[Event]:
    """Hidden namesakes take later numbers, since a lone Guard 3 would betray two more."""
    wanted = set(map(fold, names))
    if not (in_the_way := [name for name in evening.foes if fold(name) in wanted]):
        return []
    renamed = dict(
        zip(in_the_way, _numbered(stem, len(in_the_way), [*names, *players, *evening.foes]), strict=True)
    )
    evening.rename(renamed)
    return [secret(f"The hidden {old} is now {new}.", "turn") for old, new in renamed.items()]


def bring_in(evening: Evening, players: Sequence[str], row: FoeRow, chance: Chance | None) -> list[Event]:
    """Where places are cards, each draws one in place of its dice. Without `chance`, none gets a place."""
    own, entrants = equipment(row), []
    others = [name for name, foe in evening.foes.items() if row.hidden or not foe.hidden]
    names = _numbered(row.name, row.count, [*players, *others])
    events, deck = _make_way(evening, players, row.name, names), card_places.giving_places(evening)
    typed = initiative.typed_score(row.order)
    drawn = card_places.draw_places(evening, deck, chance, names) if chance and deck and typed is None else {}
    for name in names:
        evening.trackers += [each.model_copy(update={"owner": name}) for each in own.trackers]
        evening.rolls += [each.model_copy(update={"owner": name}, deep=True) for each in own.rolls]
        score, card = drawn.get(name, (typed, ""))
        if chance and not card and (dice := evening.roll_for(name, "Initiative")):
            score = initiative.rolled(evening, dice, chance)
        evening.order.left.pop(fold(name), None)
        entrants.append(turns.join(evening.order, name, score, player=False, hidden=row.hidden))
        entrants[-1].card = card
    places = [
        each.name if each.score is None else f"{each.name} ({turns.reading(each)})" for each in entrants
    ]
    text = f"Into the turn order{', hidden' * row.hidden}: {listed(places)}."
    return [turns.told(entrants[0], text), *events]


@move(words=Rest())
def foe(evening: Evening, players: Sequence[str], chance: Chance, words: Words) -> list[Event]:
    return bring_in(evening, players, row_in(words), chance)
