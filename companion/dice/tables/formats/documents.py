"""JSON as plain lists and dictionaries, and how to tell it and YAML from other text."""

import json
import re
from typing import Any

from companion.core.errors import TableError
from companion.dice.tables import effort

#: For each document or row that is looked into, and for each value that is only searched.
ITEM_WORK, VALUE_WORK = 20, 2
_YAML_ROWS = re.compile(r"^ {0,40}(results|rows|table): *\n *- +(\{ *)?[\w<]+:", re.MULTILINE)


def is_json(text: str) -> bool:
    return bool(re.match(r'\s*(\{\s*["}]|\[\s*[{\]])', text))


def is_yaml(text: str) -> bool:
    return bool(_YAML_ROWS.search(text)) and "```" not in text


def scalar(value: object) -> str:
    """A text or a number on one line. Anything else is empty."""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return ""
    if isinstance(value, int) and value.bit_length() > 1000:
        return ""
    return " ".join(str(value).encode(errors="replace").decode().replace("\0", "").split())


def load_json(text: str, file: str) -> list[Any]:
    """The documents in a JSON file, or in a compendium pack with one to a line."""
    documents: list[Any] = []
    decoder, at, space = json.JSONDecoder(strict=False), 0, re.compile(r"\S")
    try:
        while start := space.search(text, at):
            document, at = decoder.raw_decode(text, start.start())
            documents.append(document)
            effort.spend(VALUE_WORK)
    except json.JSONDecodeError as error:
        raise TableError(f"this is not valid JSON ({error.msg})", file=file, row=error.lineno) from None
    except (ValueError, RecursionError):
        raise TableError("this JSON is nested too deeply or holds too long a number", file=file) from None
    return documents
