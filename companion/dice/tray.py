"""The tray's `roll`. It stands apart from the shelf, whose readers and odds a player's page must not load.

roll EXPRESSION [NAME=VALUE]... [to=SEAT] [for=TEXT] [dialect=roll20|foundry]
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate
from textwrap import shorten

from companion.core.chance import Chance, SeededChance
from companion.core.commands import Command, Field, keywords
from companion.core.errors import Refusal
from companion.core.events import GM, Event, who
from companion.dice.audiences import TO, audience_of, manner_of, read_settings, subject_and_settings, told
from companion.dice.notation.binding import bind
from companion.dice.notation.grammar import tidied
from companion.dice.notation.terms import Program, pools
from companion.dice.rolling import roll_term

#: Every die of a roll goes into the log, and onto every phone.
MAX_TRAY_DICE = 1000
#: A player's roll, with its rerolls and explosions. The save keeps each throw, and a label for each handful.
MAX_PLAYER_THROWS = 2000
MAX_PLAYER_HANDFULS = 60
#: How much of the working of a player's roll is told. The GM's list of rolls has every die.
MAX_PLAYER_WORKING = 600
_DICE_PICTURED = 60
_LONGEST_LABEL = 40
_DIALECT = Field("dialect", "The dialect", optional=True, high=20)
_ROLL_FIELDS = (TO, Field("for", "What it is for", optional=True, high=120), _DIALECT)


def _check_handful(count: int) -> None:
    """For a rolled number of dice. One that is read as digits is up to three real ones."""
    if count > 3 * MAX_TRAY_DICE:
        raise Refusal(f"That is {count:,} dice; the tray holds {MAX_TRAY_DICE:,}.")


def _count_throws(handfuls: list[int], count: int) -> None:
    handfuls.append(count)
    if sum(handfuls) > MAX_PLAYER_THROWS or len(handfuls) > MAX_PLAYER_HANDFULS:
        raise Refusal(
            f"With its rerolls and explosions, a player’s roll can throw {MAX_PLAYER_THROWS:,} dice in "
            f"{MAX_PLAYER_HANDFULS} handfuls, and this one needs more. The GM can roll it for you."
        )


def roll(command: Command, chance: Chance, seats: Sequence[str]) -> Event:
    expression, words = subject_and_settings(command.args)
    expression = tidied(expression)
    chosen = [word for word in words if word.casefold().startswith("dialect=")]
    dialect = keywords(chosen, [_DIALECT], "setting")["dialect"] or ""
    given, values = read_settings(words, _ROLL_FIELDS, expression, dialect)
    to, term = audience_of(given["to"], command.seat, seats), bind(expression, values, dialect=dialect)
    if (count := sum(pool.count for pool in pools(term))) > MAX_TRAY_DICE:
        raise Refusal(f"That is {count:,} dice; the tray holds {MAX_TRAY_DICE:,}.")
    roller, manner = who(command.seat), manner_of(to, command.seat)
    # Each roller and audience has luck of its own, so a hidden roll changes no roll that others see.
    is_long = isinstance(term, Program) and (term.lets or term.names)
    brief = shorten(expression, _LONGEST_LABEL, placeholder=" …") if is_long else expression
    label = f"{roller} rolls {brief}{manner}"
    made = chance.rolls if isinstance(chance, SeededChance) else []
    earlier = len(made)
    if command.seat == GM:
        rolled = roll_term(term, expression, chance, label, before_throw=_check_handful)
    else:
        rolled = roll_term(term, expression, chance, label, before_throw=partial(_count_throws, []))
        rolled = replace(rolled, working=shorten(rolled.working, MAX_PLAYER_WORKING, placeholder=" …"))
    why = " ".join((given["for"] or "").split())
    data = {
        "seat": command.seat,
        "expression": expression,
        "why": why,
        "total": rolled.as_json()["total"],
        "answer": rolled.answer,
        "reading": rolled.reading,
        "dice": [[die.faces, die.kept, die.successes] for die in rolled.dice[:_DICE_PICTURED]],
        "count": len(rolled.dice),
    }
    if command.seat != GM and any(each.physical for each in made[earlier:]):
        data["own_dice"] = True
    if is_long:
        # Where each named throw begins among the dice.
        starts = accumulate((len(dice) for _, dice in rolled.pools), initial=0)
        named = zip(starts, rolled.pools, strict=False)
        data["throws"] = [
            [at, name.partition(":")[0][:30]] for at, (name, dice) in named if dice and at < _DICE_PICTURED
        ]
    text = f"{roller} rolls{why and f' for {why}'}{manner}: {rolled}"
    if warnings := rolled.warnings:
        data["warnings"], text = warnings, f"{text}\nWarning: {warnings[0]}"
    return told(to, command.seat, text, "roll", data)
