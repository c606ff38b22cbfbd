"""What a one-file game says: its log, its ending, and its fields in words."""

import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from companion.core.chance import Chance, Roll
from companion.core.commands import MAX_TEXT
from companion.core.events import PUBLIC, Event, private, public, who
from companion.core.game import View
from companion.core.numbers import decimal_text
from companion.core.words import listed
from companion.rules.base import Seat
from companion.rules.blueprint import Blueprint
from companion.rules.boards import Cell, Grid, Track
from companion.rules.faults import fault_in
from companion.rules.listing import Move, Together
from companion.rules.machine import Machine, Said
from companion.rules.packing import mentions
from companion.rules.piles import Backs
from companion.rules.wording import text_of

#: The keys of a view that are not fields of the game.
NOT_FIELDS = ("turn", "players", "played_by", "result")
#: For one move, since a save keeps each.
MAX_ROLLS = 10_000


class RollMark:
    """Notes where a chance's list of rolls stands, if it keeps one."""

    def __init__(self, chance: Chance) -> None:
        self._rolls: list[Roll] = getattr(chance, "rolls", [])
        self._before = len(self._rolls)

    def since(self, rule: object) -> list[Roll]:
        rolls = self._rolls[self._before :]
        if len(rolls) > MAX_ROLLS:
            raise fault_in(rule, f"a move makes at most {MAX_ROLLS:,} rolls and draws.")
        if any(len(roll.request.label) > MAX_TEXT for roll in rolls):
            raise fault_in(rule, f"a roll’s label has at most {MAX_TEXT:,} characters.")
        return rolls


def _shown(machine: Machine, said: Said, rolls: Sequence[Roll]) -> list[Roll]:
    """Where anything is private, any roll may have decided it."""
    is_private = machine.blueprint.has_secrets or any(each.seats is not None for each in said.told)
    return [] if is_private else list(rolls)


def _reading(roll: Roll) -> str:
    read = roll.request.read
    return read(roll.total).outcome if read else " + ".join(map(str, roll.faces))


def _with_dice(line: str, text: str, rolls: Sequence[Roll]) -> str:
    by_label: dict[str, list[str]] = {}
    for roll in rolls:
        by_label.setdefault(roll.request.label, []).append(_reading(roll))
    if not rolls or (len(rolls) == 1 and _reading(rolls[0]) in text.split()):
        return _sentence(line)
    dice = "; ".join(f"{label}: {', '.join(readings)}" for label, readings in by_label.items())
    return f"{line.removesuffix('.')} ({dice[:MAX_TEXT]}{'…' * (len(dice) > MAX_TEXT)})."


def _sentence(line: str) -> str:
    return line if line.endswith((".", "!", "?")) else f"{line}."


def _told(players: Sequence[str], said: Said) -> list[Event]:
    return [
        public(_sentence(text), "told")
        if seats is None
        else private([players[seat] for seat in seats], _sentence(text), "told")
        for text, seats in said.told
        if text.strip()
    ]


def opening(
    machine: Machine, players: Sequence[str], heading: str, said: Said, rolls: Sequence[Roll]
) -> list[Event]:
    line = heading + (f". {said.text[:1].upper()}{said.text[1:]}" if said.text else "")
    return [public(_with_dice(line, said.text, _shown(machine, said, rolls)), "setup"), *_told(players, said)]


def _label(machine: Machine, move: Move) -> str:
    own = machine.blueprint.moves[move.name].offer.label
    return own + move.label.removeprefix(move.title) if own and isinstance(own, str) else move.label


def chose(machine: Machine, player: str, move: Move) -> Event:
    """Nobody else learns of it, since whether a seat has a choice at all may be a secret."""
    return private(
        player,
        f"{player} chooses: {_label(machine, move)}.",
        "move",
        seat=player,
        dice=[],
        choice=_label(machine, move),
    )


def moved(
    machine: Machine, players: Sequence[str], mover: str, move: Move, said: Said, rolls: Sequence[Roll]
) -> list[Event]:
    text, rolls, rule = said.text, _shown(machine, said, rolls), machine.blueprint.moves[move.name]
    dice = [list(roll.faces) for roll in rolls if not roll.request.read]
    told = _told(players, said)
    heard = [event for event in told if event.visible_to(PUBLIC)]
    if isinstance(move, Together):
        made = f"{_label(machine, move)}: all have chosen"
        line = _with_dice(made + (f" — {text}" if text else ""), text, rolls)
        movers, data, telling = [players[seat] for seat in move.picks], {}, heard[:1]
    else:
        actor = who(mover)
        if _says(text, actor, move):
            line = text
        elif text.casefold().startswith(move.title.casefold()) and _says(f"{actor} {text}", actor, move):
            line = f"{actor} {text}"  # "rolls 4" names the move `roll` already.
        else:
            line = f"{actor}: {_label(machine, move)}" + (f" — {text}" if text else "")
        made, line = f"{actor} makes a secret move", _with_dice(line, text, rolls)
        movers, data = [mover], {"seat": mover}
        telling = [event for event in heard[:1] if _says(event.text, actor, move)]
    if rule.secret:
        own = private(movers, line, "move", **data, dice=dice)
        return [public(f"{made}.", "move", **data, dice=[]), own, *told]
    if telling and not text:  # The rule has said it in its own words.
        line = _with_dice(telling[0].text, telling[0].text.rstrip("."), rolls)
        told.remove(telling[0])
    return [public(line, "move", **data, dice=dice), *told]


def _says(text: str, actor: str, move: Move) -> bool:
    """Whether a text tells who made a move and all that they chose, or if they chose nothing, which move."""
    named = [rf"(?<!\w){re.escape(word)}(?!\w)" for word in move[1:]] or [re.escape(move.title)]
    return text.startswith(f"{actor} ") and all(re.search(each, text[len(actor) :], re.I) for each in named)


def winners(players: Sequence[str], payoffs: Sequence[Fraction]) -> list[str]:
    """Those with the highest payoff, unless all have it. Alone, a payoff above 0 wins."""
    best = max(payoffs)
    if len(players) == 1:
        return list(players) if best > 0 else []
    return (
        []
        if best == min(payoffs)
        else [name for name, own in zip(players, payoffs, strict=True) if own == best]
    )


def ending(players: Sequence[str], payoffs: Sequence[Fraction]) -> str:
    won, plain = winners(players, payoffs), set(payoffs) <= {0, 1}
    scores = [decimal_text(payoff).replace("-", "−") for payoff in payoffs]
    if len(players) == 1:
        return f"{players[0]} " + (("wins" if won else "loses") if plain else f"scores {scores[0]}")
    if not won:
        return "Nobody wins" if payoffs[0] == 0 else f"All end level, on {scores[0]}"
    text = f"{listed(won)} {'wins' if len(won) == 1 else 'win'}"
    between = ": " if any(name[-1].isdigit() for name in players) else " "
    return text if plain else f"{text} ({', '.join(map(between.join, zip(players, scores, strict=True)))})"


def by_seat(blueprint: Blueprint, name: str, value: Any, players: int) -> bool:
    """Whether a field has an entry for each seat: it is marked so, or is used so and is that long."""
    if name in blueprint.own | blueprint.others:
        return True
    if name in blueprint.scores:
        return isinstance(value, list) and len(value) == players
    return players > 1 and isinstance(value, list) and len(value) == players and name in blueprint.seated


def with_seats(blueprint: Blueprint, name: str, value: Any, players: Sequence[str]) -> Any:
    """A field's value, with each number on a board that stands for a seat written as its player."""

    def seated(piece: Any) -> Any:
        return (
            Seat(piece, players[piece]) if type(piece) in (int, Seat) and 0 <= piece < len(players) else piece
        )

    if isinstance(value, Track):
        return replace(value, pieces=list(map(seated, value.pieces)))
    if isinstance(value, Grid) and not mentions(blueprint.fields[name], int):
        return replace(value, contents=list(map(seated, value.contents)))
    return [with_seats(blueprint, name, item, players) for item in value] if type(value) is list else value


def _worded(value: Any) -> Any:
    if isinstance(value, Backs | Grid | Track | Cell):
        return text_of(value)
    return list(map(_worded, value)) if type(value) is list else value


def worded(blueprint: Blueprint, view: View) -> View:
    players = view["players"]
    words = {
        name: _worded(with_seats(blueprint, name, value, players))
        for name, value in view.items()
        if name not in (*NOT_FIELDS, *blueprint.undrawn)
    }
    for name, value in words.items():
        if by_seat(blueprint, name, value, len(players)):
            words[name] = dict(zip(players, value, strict=False))
    turn = players[view["turn"]] if view["result"] is None else None
    return {"turn": turn, **words, "players": players, "played_by": view["played_by"]}
