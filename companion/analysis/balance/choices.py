"""The choices that a report weighs. One stands for many moves: “play Soar” is that card to any cell."""

from typing import Any, NamedTuple

from companion.rules.base import Seat
from companion.rules.blueprint import Blueprint
from companion.rules.boards import Cell
from companion.rules.listing import Move
from companion.rules.parameters import spelled


class Choice(NamedTuple):
    text: str
    #: Choices are weighed against others of their family, such as the other cards that could be bought.
    family: str = ""
    #: The card or word that it names, by which its dials are found.
    thing: str = ""
    #: Whether it should be as good as its fellows on the whole. A number or a plain move has its moment.
    is_card: bool = False


def choices_of(blueprint: Blueprint, move: Move) -> tuple[Choice, ...]:
    """Each card, word or number in a move. Seats are left out, and so are cells beside anything else."""
    rule, found = blueprint.moves[move.name], []
    values = dict(zip(rule.arguments, move.arguments, strict=True))
    for at, name in enumerate(rule.parameters):
        value: Any = values[name]
        if value is None or type(value) is Seat or (type(value) is Cell and len(values) > 1):
            continue
        are_cards = type(value) is tuple and all(isinstance(member, str) for member in value)
        for member in value if are_cards else [value]:
            words = (
                " ".join(spelled(member)) if isinstance(member, str | int | float | tuple) else str(member)
            )
            text = f"{move.name} ({name} {words})" if at else f"{move.name} {words or 'nothing'}"
            is_card = isinstance(member, str)
            found.append(Choice(text, f"{move.name} {name}", words if is_card else "", is_card))
    return tuple(dict.fromkeys(found)) or (Choice(move.name),)
