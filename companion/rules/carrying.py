"""Carrying a saved position over to another version of its game. What that has no place for is set aside."""

import tomllib
from dataclasses import dataclass, field
from typing import Any

from pydantic import ValidationError

from companion.core.chance import SeededChance
from companion.core.defaults import DIALS
from companion.core.tables import TableFiles
from companion.core.words import spoken
from companion.rules.packed_rules import outlook
from companion.rules.state import Codec, State
from companion.rules.version import Version

_DIAL = "the dial "
#: Beside a value that is set aside: the one that took its place.
_STAND_IN = "in place of "
_LONGEST_VALUE, _CARDS_LISTED = 120, 12


@dataclass
class Changes:
    """What becomes of the game's values, each by its name."""

    dropped: dict[str, Any] = field(default_factory=dict)
    afresh: dict[str, Any] = field(default_factory=dict)
    converted: dict[str, Any] = field(default_factory=dict)
    restored: dict[str, Any] = field(default_factory=dict)
    #: Values that were set aside and could come back, had play not given their fields others since.
    superseded: dict[str, Any] = field(default_factory=dict)
    #: The dials that the save has set otherwise than the file.
    own: dict[str, Any] = field(default_factory=dict)
    #: What an edit of a sheet has done, in words.
    cards: list[str] = field(default_factory=list)
    #: Whether the game is over under these rules, with a result that it did not have before.
    ends: bool = False

    def listed(self, *, values: bool = True) -> list[tuple[str, list[str]]]:
        """Under headings. Values may be secret."""
        groups = {
            "Set aside, as these rules have no place for it": self.dropped,
            "Starts afresh": self.afresh,
            "Becomes": self.converted,
            "Comes back as it was set aside": self.restored,
            "Stays aside, as play has since given it another value": self.superseded,
            "Stays as this game has it, whatever the file says": self.own,
        }
        listed = [
            (heading, [f"{spoken(name)}: {_text(held[name])}" if values else spoken(name) for name in held])
            for heading, held in groups.items()
            if held
        ]
        more = len(self.cards) - _CARDS_LISTED
        cards = self.cards[:_CARDS_LISTED] + [f"and {more} more"] * (more > 0)
        return [("The cards", cards)] * bool(cards) + listed


def _text(value: Any) -> str:
    text = _words(value)
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}…"


def _words(value: Any, *, inner: bool = False) -> str:
    if isinstance(value, dict | list):
        pairs = value.items() if isinstance(value, dict) else (("", part) for part in value)
        text = ", ".join(f"{name} {_words(part, inner=True)}".lstrip() for name, part in pairs) or "empty"
        return f"({text})" if inner else text
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "nothing" if value is None else f"“{value}”" if isinstance(value, str) else str(value)


def carry(version: Version, state: dict[str, Any], files: TableFiles) -> Changes:
    """Change a state, given as JSON values, into one that this version can read."""
    codec, changes, aside = version.rules.codec, Changes(), state.setdefault("set_aside", {})
    old, new = dict(state["position"]), dict[str, Any]()
    for name, default in version.rules.blueprint.defaults().items():
        stays = name in old and _holds(codec, name, old[name])
        can_return = name in aside and _holds(codec, name, aside[name])
        is_untouched = name in old and aside.get(_STAND_IN + name, ()) == old[name]
        if can_return and (is_untouched or not stays or _within(old[name], aside[name])):
            new[name] = changes.restored[name] = aside.pop(name)
            if is_untouched:
                del old[name], aside[_STAND_IN + name]
        elif stays:
            new[name] = old[name]
            if can_return:
                changes.superseded[name] = aside[name]
        else:
            try:  # A record that has lost one of its parts keeps the others.
                converted = codec.read_field(name, old[name])
                new[name] = changes.converted[name] = codec.write_field(name, converted)
            except (KeyError, ValidationError):
                new[name] = changes.afresh[name] = codec.write_field(name, default)
    changes.dropped = {
        name: was for name, was in old.items() if name not in new or not _within(was, new[name])
    }
    stand_ins = {_STAND_IN + name: new[name] for name in changes.dropped if name in new}
    _carry_dials(version, files, aside, changes)
    state.update(position=new, set_aside=aside | changes.dropped | stand_ins, imagined={})
    return changes


def try_moves(version: Version, tables: Any, state: State) -> None:
    """Make each kind of move that is open, in thought, to meet a mistake before play does."""
    machine = version.rules.machine(tables, state.players)
    _, moves = outlook(machine, state.position)
    for move in {move.name: move for move in moves}.values():
        outlook(machine, machine.play(state.position, move, SeededChance(0))[0])


def _carry_dials(version: Version, files: TableFiles, aside: dict[str, Any], changes: Changes) -> None:
    """A save's tables go on holding a dial that the rules cannot take, so it needs only to be told of."""
    saved, standard = (
        tomllib.loads(files[DIALS]),
        version.rules.blueprint.rules.Tables().model_dump(mode="json"),
    )
    taken = version.saved_dials(files)
    lost = {_DIAL + name: saved[name] for name in saved if name not in taken and _DIAL + name not in aside}
    changes.dropped |= lost
    if lost:  # One of the others may be the same dial under a new name.
        changes.afresh |= {_DIAL + name: value for name, value in standard.items() if name not in taken}
    for name, value in taken.items():
        if aside.pop(_DIAL + name, None) is not None:
            changes.restored[_DIAL + name] = value
        elif not _within(value, standard[name]):
            changes.own[_DIAL + name] = value


def _holds(codec: Codec, name: str, written: Any) -> bool:
    """Whether a field can take this value and lose none of it."""
    try:
        return _within(written, codec.write_field(name, codec.read_field(name, written)))
    except ValidationError:
        return False


def _within(part: Any, whole: Any) -> bool:
    """Whether two values are equal, but for entries that records of the second have gained."""
    if isinstance(part, dict) and isinstance(whole, dict):
        return all(key in whole and _within(value, whole[key]) for key, value in part.items())
    if isinstance(part, list) and isinstance(whole, list):
        return len(part) == len(whole) and all(map(_within, part, whole))
    return bool(part == whole)
