"""YAML as plain lists and dictionaries, built from libyaml's events so that it is measured as it grows.

PyYAML's own loader will not do: it is ten times slower, Datasworn's files use an anchor twice, and `No` must
stay a word, as it does in YAML 1.2.
"""

import re
from typing import Any

import yaml

from companion.core.errors import TableError
from companion.dice.limits import MAX_YAML_VALUES
from companion.dice.tables import effort

_MAX_DEPTH = 100
_EVENT_WORK = 3
_WORDS = {"": None, "~": None} | {
    spelling: value
    for word, value in (("null", None), ("true", True), ("false", False))
    for spelling in (word, word.title(), word.upper())
}
_NUMBER = re.compile(r"[-+]?[0-9]{1,300}(\.[0-9]*)?")
_MERGE = "<<"
#: libyaml takes no dot in an anchor, so there it is spelt another way until the text has been parsed.
_DOTTED_ANCHOR = re.compile(r"[&*][\w-]+\.[\w.-]*")
_DOT = "-_dot_-"


def load_yaml(text: str) -> list[Any]:
    text = _DOTTED_ANCHOR.sub(lambda anchor: anchor[0].replace(".", _DOT), text)
    try:
        documents = _Builder(text).items(0)
    except yaml.YAMLError as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", "a stray character")
        row = min(mark.line, text.rstrip().count("\n")) + 1 if mark else None
        raise TableError(f"this is not valid YAML ({problem})", row=row) from None
    return [document for document in documents if document is not None]


class _Builder:
    def __init__(self, text: str) -> None:
        self._events = yaml.parse(text, yaml.CBaseLoader)
        #: Each anchor's value, and how many values that stands for.
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._size = 0

    def items(self, depth: int) -> list[Any]:
        """The values up to the end of the list or mapping that is open, or of the text."""
        found = []
        for event in self._events:
            effort.spend(_EVENT_WORK)
            if isinstance(event, yaml.NodeEvent):
                found.append(self._value(event, depth))
            elif isinstance(event, yaml.CollectionEndEvent):
                break
        return found

    def _value(self, event: Any, depth: int) -> Any:
        value: Any
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise _fault("this YAML holds itself, or an alias that has no anchor", event)
            value, size = self._anchors[event.anchor]
            self._grow(size, event)
            return value
        if event.tag and not re.fullmatch(r"!|tag:yaml.org,2002:\w+", event.tag):
            raise _fault(f"this is not valid YAML (the tag {event.tag[:80]} is unknown)", event)
        before = self._size
        if isinstance(event, yaml.ScalarEvent):
            value = _scalar(event)
            self._grow(1 + len(event.value) // 20, event)  # A long text counts as several.
        elif depth > _MAX_DEPTH:
            raise _fault("this YAML is nested too deeply", event)
        else:
            self._grow(1, event)
            value = self.items(depth + 1)
            value = self._mapping(value, event) if isinstance(event, yaml.MappingStartEvent) else value
        if event.anchor:
            self._anchors[event.anchor] = value, self._size - before
        return value

    def _mapping(self, items: list[Any], event: Any) -> dict[Any, Any]:
        try:
            own = dict(zip(items[::2], items[1::2], strict=True))
        except TypeError:
            raise _fault("this is not valid YAML (a key is a list or a mapping)", event) from None
        if 2 * len(own) < len(items):
            raise _fault("this is not valid YAML (a mapping has one key twice)", event)
        merged = own.pop(_MERGE, [])
        for other in merged if isinstance(merged, list) else [merged]:
            if not isinstance(other, dict):
                raise _fault("this is not valid YAML (only mappings can be merged)", event)
            own.update((key, value) for key, value in other.items() if key not in own)
        return own

    def _grow(self, size: int, event: Any) -> None:
        self._size += size
        if self._size > MAX_YAML_VALUES:
            raise _fault(f"counting its aliases, this passes the limit of {MAX_YAML_VALUES:,} values", event)


def _fault(problem: str, event: Any) -> TableError:
    return TableError(problem, row=event.start_mark.line + 1)


def _scalar(event: Any) -> object:
    text = event.value.replace(_DOT, ".")
    if event.style or event.tag in ("!", "tag:yaml.org,2002:str"):
        return text
    if number := _NUMBER.fullmatch(text):
        return float(text) if number[1] else int(text)
    return _WORDS.get(text, text)
