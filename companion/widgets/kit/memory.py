"""A page's memory of what is half done, which its browser keeps for it through a reload.

Text in a form stays in the browser alone (`drafts.js`). All else is here, under a key that names the thing
being edited. What comes back from the browser may say anything, so it is read only as a declared type, or as
one of some choices.
"""

import json
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from functools import cache
from typing import Any, get_type_hints

from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python

from companion.widgets.kit.people import People, renames

_MOST_KEYS = 1000
_LEFT, _CHOSEN = "left:", "people"
_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def memory_in(message: Mapping[str, Any]) -> dict[str, str]:
    memory = message.get("memory")
    pairs = list(memory.items())[-_MOST_KEYS:] if isinstance(memory, dict) else []
    return {str(key): str(value) for key, value in pairs}


class Memory(dict[str, str]):
    def __init__(self) -> None:
        super().__init__()
        self._kept: dict[str, KeptAttributes] = {}

    def read(self, key: str, kind: Any) -> Any:
        """What was written under a key, or `None` if that is not of this type."""
        try:
            return _adapter(kind).validate_python(json.loads(self[key])) if key in self else None
        except (ValueError, RecursionError):
            return None

    def write(self, key: str, value: object) -> None:
        """Writing anything empty forgets the key."""
        if value:
            self[key] = json.dumps(value, default=to_jsonable_python)
        else:
            self.pop(key, None)

    def chosen(self, key: str, choices: Collection[str]) -> str:
        """The choice that was made, while it is still on offer, and otherwise the first."""
        return self[key] if self.get(key) in choices else next(iter(choices))

    def setter(self, key: str) -> Callable[[str], None]:
        return lambda choice: self.update({key: choice})

    def keep(self, key: str, attributes: "KeptAttributes") -> None:
        """A panel takes over from the last one that had this key."""
        self.write_kept()
        self._kept[key] = attributes
        self._restore(key)

    def write_kept(self) -> None:
        for key, attributes in self._kept.items():
            self.write(key, attributes.changes())

    def _restore(self, key: str) -> None:
        if changes := self.read(key, dict[str, tuple[Any, Any]]):
            self._kept[key].restore(changes)

    def take_back(self, stored: Mapping[str, str]) -> None:
        """Go on from what the browser has stored."""
        self.update(stored)
        for key in list(self._kept):
            self._restore(key)

    def move(self, old: str, new: str) -> None:
        """Put the memory of one screen aside, and take up that of another."""
        self.write_kept()
        self._kept.clear()
        self.write(_LEFT + old, {key: self.pop(key) for key in list(self) if not key.startswith(_LEFT)})
        self.update(self.read(_LEFT + new, dict[str, str]) or {})
        self.forget(new)

    def forget(self, screen: str) -> None:
        """Drop what `move` put aside for a screen."""
        self.pop(_LEFT + screen, None)

    def follow(self, people: People) -> None:
        """A player who was chosen stays so through a rename."""
        changed = renames(self.read(_CHOSEN, dict[str, int]) or {}, people)
        self.update({key: changed[value] for key, value in self.items() if value in changed})
        self.write(_CHOSEN, {name: people[name] for name in self.values() if name in people})


class KeptAttributes:
    """Only what the user changed is kept, so the rest follows the defaults when tables change them."""

    def __init__(self, owner: object, names: Sequence[str], restored: Callable[[], object]) -> None:
        self._owner, self._restored = owner, restored
        self._defaults = {name: self._value(name) for name in names}

    def _value(self, name: str) -> Any:
        return json.loads(json.dumps(getattr(self._owner, name), default=to_jsonable_python))

    def changes(self) -> dict[str, tuple[Any, Any]]:
        """By attribute: its default, and what it is now."""
        return {name: (was, now) for name, was in self._defaults.items() if (now := self._value(name)) != was}

    def restore(self, changes: Mapping[str, tuple[Any, Any]]) -> None:
        declared = get_type_hints(type(self._owner))
        for name in changes.keys() & self._defaults:
            (was, value), default = changes[name], self._defaults[name]
            if all(isinstance(each, dict) for each in (was, value, default)):
                value |= {key: deepcopy(default[key]) for key in default if was.get(key) == value.get(key)}
            kind = declared.get(name, Any if default is None else type(default))
            with suppress(ValueError):
                setattr(self._owner, name, _adapter(kind).validate_python(value))
        self._restored()
