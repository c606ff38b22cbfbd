"""Datasworn's oracles: lists of rows with `min` and `max`, wherever they stand in a package."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from companion.dice.tables import effort
from companion.dice.tables.cells import NO_DUPLICATES, Again, read_cell
from companion.dice.tables.formats.commonmark import plain
from companion.dice.tables.formats.documents import ITEM_WORK, VALUE_WORK, scalar
from companion.dice.tables.formats.drafts import Draft, DraftRow

#: Keys that only hold things together, and are no part of an id.
_CONTAINERS = ("oracles", "contents", "collections", "rows", "table")
_MAX_DEPTH = 40
_PLACEHOLDER = re.compile(r"\{\{\w{1,20}[>:]([\w:/.]{1,200})\}\}")
_LINK = re.compile(r"\[([^\[\]]{0,200})\]\(([^()]{0,300})\)")
_TEXTS = ("text", "result", "name", "summary", "description")
_DETAILS = ("text2", "text3", "summary", "detail", "description")

Node = dict[Any, Any]


class _Found(NamedTuple):
    owner: Node
    rows: list[Node]
    path: tuple[str, ...]
    #: Of the oracle and of the collections that it is in, outermost first.
    names: tuple[str, ...]


def read_datasworn(document: object) -> list[Draft]:
    package = scalar(document.get("_id") or document.get("id")) if isinstance(document, dict) else ""
    found = list(_oracles(document, (package,) if package else (), (), 0))
    uses = Counter(oracle.names[-1:] for oracle in found)
    return [_draft(oracle, has_namesake=uses[oracle.names[-1:]] > 1) for oracle in found]


def _is_row(row: object) -> bool:
    return isinstance(row, dict) and bool({"min", "roll"} & row.keys()) and bool(_text(row) or "max" in row)


def _text(row: Node) -> str:
    return next(filter(None, (scalar(row.get(key)) for key in _TEXTS)), "")


def _oracles(node: object, path: tuple[str, ...], names: tuple[str, ...], depth: int) -> Iterator[_Found]:
    effort.spend(VALUE_WORK)
    if isinstance(node, list) and depth < _MAX_DEPTH:
        for at, item in enumerate(node):
            yield from _oracles(item, (*path, str(at)), names, depth + 1)
    elif isinstance(node, dict) and depth < _MAX_DEPTH:
        names = (*names, name) if (name := scalar(node.get("name") or node.get("title"))) else names
        for key, value in node.items():
            below = path if key in _CONTAINERS else (*path, scalar(key))
            if isinstance(value, list) and any(map(_is_row, value)):
                effort.spend(ITEM_WORK * len(value))
                own = () if key in _CONTAINERS else (" ".join((*names[-1:], scalar(key))),)
                rows = [row if isinstance(row, dict) else {"text": row} for row in value]
                yield _Found(node, rows, below, (*names, *own))
            yield from _oracles(value, below, names, depth + 1)


def _identifier(text: object) -> str:
    """The same for the ids of Datasworn's old and new versions."""
    return "/".join(step for step in scalar(text).rpartition(":")[2].split("/") if step != "oracles")


def _draft(oracle: _Found, *, has_namesake: bool) -> Draft:
    owner, labels = oracle.owner, oracle.owner.get("column_labels")
    is_typed = "oracle_type" in owner or "_id" in owner or "_source" in owner
    # Some are named only as a column of their collection's table: `Small`, `Inland`.
    is_column = scalar(owner.get("oracle_type")).startswith("column")
    return Draft(
        ": ".join(oracle.names[-2 if has_namesake or is_column else -1 :]),
        scalar(owner.get("dice")) or ("1d100" if is_typed else ""),
        [_row(at, row, labels if isinstance(labels, dict) else {}) for at, row in enumerate(oracle.rows, 1)],
        ranged=True,
        description=_words(scalar(owner.get("summary"))),
        aliases=[_identifier(owner.get("_id") or owner.get("id")), "/".join(oracle.path)],
    )


def _words(text: str) -> str:
    return plain(_LINK.sub(r"\1", text))


def _row(number: int, row: Node, labels: Node) -> DraftRow:
    roll = row.get("roll", row)
    ends = [roll.get("min"), roll.get("max")] if isinstance(roll, dict) else [roll]
    # A row without a range is shown in the book, and never rolled.
    key = " to ".join(filter(None, map(scalar, ends))) or "never"
    written, template = _text(row), row.get("template")
    details = [
        (scalar(labels.get(name)), _words(text))
        for name in _DETAILS
        if (text := scalar(row.get(name))) and text != written
    ]
    if isinstance(template, dict) and (pattern := _text(template)):
        text = _words(_PLACEHOLDER.sub(lambda found: _call(found[1], 1), pattern))
        return DraftRow(number, key, text, tuple(details))
    text, further = _words(written), row.get("oracle_rolls")
    calls = []
    for roll in further if isinstance(further, list) else ():
        if not (isinstance(roll, dict) and roll.get("auto")):
            continue  # Without `auto`, a further roll is the player's to make or not.
        times = int(count) if re.fullmatch(r"[1-9]", count := scalar(roll.get("number_of_rolls"))) else 1
        if roll.get("oracle"):
            calls.append(_call(roll["oracle"], times))
            continue
        rule = NO_DUPLICATES if times > 1 and roll.get("duplicates", "reroll") == "reroll" else ""
        if not any(isinstance(part, Again) for part in read_cell(text, lambda target: None)):
            details.append(("", f"Roll again {times} times{rule}"))
        elif rule:
            text = text.rstrip(".") + rule
    if calls:
        says_more = re.search(r"\w", _LINK.sub("", written))
        text = f"{text}: {'; '.join(calls)}" if says_more else "; ".join(calls)
    return DraftRow(number, key, text, tuple(details))


def _call(oracle: object, times: int) -> str:
    target = _identifier(oracle)
    label = target.rpartition("/")[2].replace("_", " ")
    return f"`dice: {times if times > 1 else ''}[[{target}|{label}]]`"
