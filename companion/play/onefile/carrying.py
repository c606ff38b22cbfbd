"""Carrying a saved position over to another version of its game. What that has no place for is set aside."""

import json
import tomllib
from dataclasses import dataclass, field
from typing import Any

from pydantic import ValidationError

from companion.core.defaults import DIALS
from companion.core.tables import TableFiles
from companion.play.onefile.game import OneFileGame
from companion.play.onefile.machine import spoken

_DIAL = "the dial "
_LONGEST_VALUE = 120


@dataclass
class Changes:
    """What becomes of the game's values, each by its name."""

    dropped: dict[str, Any] = field(default_factory=dict)
    afresh: dict[str, Any] = field(default_factory=dict)
    restored: dict[str, Any] = field(default_factory=dict)
    #: The dials that the save has set otherwise than the file.
    own: dict[str, Any] = field(default_factory=dict)

    def listed(self, *, values: bool = True) -> list[tuple[str, list[str]]]:
        """Under headings. Values may be secret."""
        groups = {
            "Set aside, as these rules have no place for it": self.dropped,
            "Starts afresh": self.afresh,
            "Comes back as it was set aside": self.restored,
            "Stays as this game has it, whatever the file says": self.own,
        }
        return [
            (heading, [f"{spoken(name)}: {_text(held[name])}" if values else spoken(name) for name in held])
            for heading, held in groups.items()
            if held
        ]


def _text(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}…"


def carry(game: OneFileGame, state: dict[str, Any], files: TableFiles) -> Changes:
    """Change a state, given as JSON values, into one that this version can read."""
    changes, aside = Changes(), state.setdefault("set_aside", {})
    old, new = state["position"], dict[str, Any]()
    for name, default in game.blueprint.defaults().items():
        stays = name in old and _holds(game, name, old[name])
        # What was set aside comes back, unless play has since given the field a value of its own.
        if (
            name in aside
            and _holds(game, name, aside[name])
            and (not stays or _within(old[name], aside[name]))
        ):
            new[name] = changes.restored[name] = aside.pop(name)
        elif stays:
            new[name] = old[name]
        else:
            try:  # A record that has lost one of its parts keeps the others.
                new[name] = game.codec.write_field(name, game.codec.read_field(name, old[name]))
            except (KeyError, ValidationError):
                new[name] = changes.afresh[name] = game.codec.write_field(name, default)
    changes.dropped = {
        name: was for name, was in old.items() if name not in new or not _within(was, new[name])
    }
    _carry_dials(game, files, aside, changes)
    state.update(position=new, set_aside=aside | changes.dropped, imagined={})
    return changes


def _carry_dials(game: OneFileGame, files: TableFiles, aside: dict[str, Any], changes: Changes) -> None:
    """A save's tables go on holding a dial that the rules have lost, so it needs only to be told of."""
    saved, standard = tomllib.loads(files[DIALS]), game.blueprint.rules.Tables().model_dump(mode="json")
    for name, value in saved.items():
        if name not in standard and _DIAL + name not in aside:
            changes.dropped[_DIAL + name] = value
        elif name in standard and aside.pop(_DIAL + name, None) is not None:
            changes.restored[_DIAL + name] = value
        elif name in standard and not _within(value, standard[name]):
            changes.own[_DIAL + name] = value


def _holds(game: OneFileGame, name: str, written: Any) -> bool:
    """Whether a field can take this value and lose none of it."""
    try:
        return _within(written, game.codec.write_field(name, game.codec.read_field(name, written)))
    except ValidationError:
        return False


def _within(part: Any, whole: Any) -> bool:
    """Whether two values are equal, but for entries that records of the second have gained."""
    if isinstance(part, dict) and isinstance(whole, dict):
        return all(key in whole and _within(value, whole[key]) for key, value in part.items())
    if isinstance(part, list) and isinstance(whole, list):
        return len(part) == len(whole) and all(map(_within, part, whole))
    return bool(part == whole)
