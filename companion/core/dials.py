"""Every value in a game's table files, by name: listing them, setting them, and seeing what differs.

In TOML a name is the value's path, with dots: `severity.severe`. An item of a list goes by its `id`, or else
by its place from 1: `card.white-stag.choice.2.effects.trust`. In CSV it is file, row and column:
`hands.H03.base`.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from pathlib import Path
from typing import Any

from companion.core.commands import Field, flag
from companion.core.errors import Refusal, refusing
from companion.core.names import find, fold
from companion.core.numbers import exact
from companion.core.sheets import COPIES, DASHES, as_csv, attribute_of, parse_delimited
from companion.core.tables import TableFiles, parse_toml

Place = tuple[str | int, ...]
_NOT_DIALS = ("id", "origin")


@dataclass(frozen=True)
class Dial:
    file: str
    place: Place
    #: An `int` if it is written without a point, a `Fraction` for any other number, a flag, text or a list.
    value: Any

    @property
    def is_number(self) -> bool:
        return isinstance(self.value, int | Fraction) and not isinstance(self.value, bool)


def dials(files: TableFiles) -> dict[str, Dial]:
    """A name that two files share takes its file's name in front.

    >>> dials({"rules.toml": "[severity]\\nsevere = 4"})["severity.severe"].value
    4
    """
    found = [named for name, text in files.items() if name != "roster.csv" for named in _in_file(name, text)]
    uses = Counter(key for key, _ in found)
    return {key if uses[key] == 1 else f"{Path(dial.file).stem}.{key}": dial for key, dial in found}


@lru_cache(maxsize=64)
def _in_file(name: str, text: str) -> list[tuple[str, Dial]]:
    if name.endswith(".csv"):
        return list(_in_csv(name, text))
    return list(_in_toml(name, parse_toml(text, name), (), ()))


def _in_toml(file: str, node: Any, names: tuple[str, ...], place: Place) -> Iterator[tuple[str, Dial]]:
    if isinstance(node, dict):
        for key, item in node.items():
            if key not in _NOT_DIALS:
                yield from _in_toml(file, item, (*names, key), (*place, key))
        return
    if not isinstance(node, list) or not any(isinstance(item, dict) for item in node):
        yield ".".join(names), Dial(file, place, _read(node))
    if isinstance(node, list):
        for at, item in enumerate(node):
            name = item.get("id", at + 1) if isinstance(item, dict) else at + 1
            yield from _in_toml(file, item, (*names, str(name)), (*place, at))


def _in_csv(file: str, text: str) -> Iterator[tuple[str, Dial]]:
    rows = [cells for _, cells in parse_delimited(text, file).rows]
    top = max(range(len(rows)), key=lambda at: sum(map(bool, rows[at])), default=0)
    if rows and rows[top][0] == "name" and set(COPIES) & set(map(attribute_of, rows[top])):
        yield from _in_cards(file, rows)
        return
    for at in range(top + 1, len(rows)):
        row = dict(zip((title.casefold() for title in rows[top]), rows[at], strict=False))
        for column, (title, cell) in enumerate(row.items()):
            if cell and title not in _NOT_DIALS:
                key = f"{Path(file).stem}.{row.get('id', rows[at][0])}.{title}"
                yield key, Dial(file, (at, column), _read(cell))


def _in_cards(file: str, rows: list[tuple[str, ...]]) -> Iterator[tuple[str, Dial]]:
    """In a sheet of cards even an empty cell is a dial. Among numbers it is 0."""
    for column, title in list(enumerate(rows[0]))[1:]:
        values = [_read(row[column]) for row in rows[1:]]
        empty = "" if all(isinstance(value, str) for value in values) else 0
        for at, value in enumerate(values, 1):
            key = f"{Path(file).stem}.{rows[at][0]}.{attribute_of(title)}"
            yield key, Dial(file, (at, column), empty if value in ("", *DASHES) else value)


def _read(value: Any) -> Any:
    if isinstance(value, list):
        return [_read(item) for item in value]
    if isinstance(value, str | Decimal):
        with suppress(ValueError):
            number = exact(value)
            return int(number) if str(value).lstrip("+-").isdigit() else number
    return value


def written(value: Any) -> str:
    """A dial's value as a table file has it: a decimal where one is exact."""
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(written, value))}]"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Fraction) and 10**12 % value.denominator == 0:
        return f"{Decimal(value.numerator) / value.denominator:f}"
    return str(value)


def settings_of(words: Iterable[str]) -> dict[str, str]:
    """The keys and values of each `--set KEY=VALUE`."""
    chosen: dict[str, str] = {}
    for word in words:
        key, equals, value = (part.strip() for part in word.partition("="))
        if not equals:
            raise Refusal(f"--set takes KEY=VALUE, not “{word}”.")
        if chosen.setdefault(key, value) != value:
            raise Refusal(f"{key} is set twice, to {chosen[key]} and to {value}.")
    return chosen


def settings_and_dials(
    chosen: Mapping[str, object], settings: Iterable[Field], files: TableFiles
) -> tuple[dict[str, object], dict[str, object]]:
    """Part what is chosen for a new game. A setting wins over a dial of the same name."""
    names = {fold(setting.name) for setting in settings}
    strays = [key for key in chosen if fold(key) not in names]
    known = set(map(fold, dials(files))) if strays else set()
    # A slip is left to whichever it looks more like, to be refused there.
    turned = {key: chosen[key] for key in strays if fold(key) in known or "." in key or (known and not names)}
    return {key: value for key, value in chosen.items() if key not in turned}, turned


def find_dial(known: Mapping[str, Dial], key: str) -> str:
    if key in known:
        return key
    if not known:
        raise Refusal(f"There is no dial called “{key}”: this game has no dials.")
    card, _, column = fold(key).rpartition(".")
    if column == "copies" and (
        same := [name for name in known for c in COPIES if fold(name) == f"{card}.{c}"]
    ):
        return same[0]
    if ending := [name for name in known if name.casefold().endswith(f".{key.casefold()}")]:
        raise Refusal(f"There is no dial called “{key}”. Did you mean {' or '.join(ending[:3])}?")
    return find(key, known, "dial")


def with_dials(files: TableFiles, values: Mapping[str, object]) -> dict[str, str]:
    """The files with these values, and with their comments. The game has yet to validate them.

    >>> with_dials({"rules.toml": "goal = 100  # to win"}, {"goal": 40})
    {'rules.toml': 'goal = 40  # to win'}
    """
    known = dials(files) if values else {}
    edits: dict[str, dict[Place, Any]] = {}
    for given, value in values.items():
        dial = known[key := find_dial(known, given)]
        with refusing(key):
            typed = _like(dial.value, value)
        if typed != dial.value:
            edits.setdefault(dial.file, {})[dial.place] = typed
    return dict(files) | {
        name: (_edit_csv if name.endswith(".csv") else _edit_toml)(name, files[name], changes)
        for name, changes in edits.items()
    }


def _like(present: Any, value: Any) -> Any:
    if isinstance(present, list):
        items = value if isinstance(value, list | tuple) else str(value).strip("[]() ").split(",")
        texts = [written(item).strip(" \"'") for item in items]
        return [_like(present[0], text) if present else _read(text) for text in texts if text]
    if isinstance(present, bool):
        return flag(value)
    return exact(value) if isinstance(present, int | Fraction) else str(value)


def _edit_toml(name: str, text: str, changes: Mapping[Place, Any]) -> str:
    import tomlkit

    def item(value: Any) -> Any:
        if isinstance(value, list):
            return [item(each) for each in value]
        if isinstance(value, Fraction):
            return str(value) if "/" in written(value) else tomlkit.value(written(value))
        return value

    document = tomlkit.parse(text)
    for (*path, last), value in changes.items():
        node: Any = document
        for step in path:
            node = node[step]
        node[last] = written(value) if isinstance(node[last], str) else item(value)
    return document.as_string()


def _edit_csv(name: str, text: str, changes: Mapping[Place, Any]) -> str:
    numbered = {line: list(cells) for line, cells in parse_delimited(text, name).rows}
    rows = list(numbered.values())
    for (row, column), value in changes.items():
        rows[int(row)][int(column)] = written(value)
    return as_csv(numbered)


def changed_dials(before: TableFiles, after: TableFiles) -> dict[str, tuple[Any, Any]]:
    """Each dial that differs, with both values. One that a side lacks is None there."""
    first, second = ({key: dial.value for key, dial in dials(files).items()} for files in (before, after))
    pairs = {key: (first.get(key), second.get(key)) for key in first | second}
    return {
        key: (a, b) for key, (a, b) in pairs.items() if a != b and not isinstance(a if b is None else b, list)
    }
