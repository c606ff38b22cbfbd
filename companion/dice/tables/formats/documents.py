"""JSON as plain lists and dictionaries, and how to tell it and YAML from other text."""

import json
import re
from collections.abc import Iterator
from typing import Any

from companion.core.errors import TableError
from companion.dice.tables import effort
from companion.dice.tables.formats.grids import Cells, Grid, is_header, is_key

#: For each document or row that is looked into, and for each value that is only searched.
ITEM_WORK, VALUE_WORK = 20, 2
_YAML_ROWS = re.compile(r"^ {0,40}(results|rows|table): *\n *- +(\{ *)?[\w<]+:", re.MULTILINE)


def is_json(text: str) -> bool:
    return bool(re.match(r'\s*(\{\s*["}]|\[\s*([{\]]|"[^"\n]*"\s*[,\]]))', text))


def is_yaml(text: str) -> bool:
    return bool(_YAML_ROWS.search(text)) and "```" not in text


def scalar(value: object) -> str:
    """A text or a number on one line. Anything else is empty."""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return ""
    if isinstance(value, int) and value.bit_length() > 1000:
        return ""
    return " ".join(str(value).encode(errors="replace").decode().replace("\0", "").split())


def plain_grids(value: object, name: str = "", depth: int = 0) -> Iterator[Grid]:
    """Data in no program's format: lists of results or of records, results by range, weights by result."""
    if not isinstance(value, dict | list):
        return
    items = list(value.values() if isinstance(value, dict) else value)
    effort.spend(ITEM_WORK * len(items))
    header: Cells = ("Result",)
    rows: list[Cells] = [(scalar(item),) for item in items]
    if isinstance(value, dict):
        pairs = [(scalar(key), scalar(item)) for key, item in value.items()]
        if sum(is_key(key) and bool(text) for key, text in pairs) > 1:
            header, rows = ("Roll", "Result"), [(key, text) for key, text in pairs if is_key(key)]
            name = scalar(value.get("name")) or name
        elif all(type(item) in (int, float) for item in items):
            header, rows = ("Result", "Weight"), [*pairs]
        else:
            for key, item in value.items() if depth < 3 else ():
                yield from plain_grids(item, scalar(value.get("name")) or scalar(key), depth + 1)
            return
    elif items and all(isinstance(item, dict) for item in items):
        keys = dict.fromkeys(key for item in items for key in item if isinstance(key, str))
        header = tuple(keys)[:20]
        rows = [tuple(scalar(item.get(key)) for key in header) for item in items]
    if len(rows) > 1 and is_header(header) and all(map(any, rows)):
        yield Grid([name] if name else [], header, list(enumerate(rows, 1)))


def load_json(text: str) -> list[Any]:
    """The documents in a JSON file, or in a compendium pack with one to a line."""
    documents: list[Any] = []
    decoder, at, space = json.JSONDecoder(strict=False), 0, re.compile(r"\S")
    try:
        while start := space.search(text, at):
            document, at = decoder.raw_decode(text, start.start())
            documents.append(document)
            effort.spend(VALUE_WORK)
    except json.JSONDecodeError as error:
        raise TableError(f"this is not valid JSON ({error.msg})", row=error.lineno) from None
    except (ValueError, RecursionError):
        raise TableError("this JSON is nested too deeply or holds too long a number") from None
    return documents
