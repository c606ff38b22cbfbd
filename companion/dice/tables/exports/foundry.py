"""RollTable JSON that Foundry 10 to 13 can import."""

import html
import json
import re
from collections.abc import Sequence
from functools import partial
from typing import Any

from companion.core.errors import Refusal
from companion.dice.tables.cells import RollOn
from companion.dice.tables.exports.arrangement import Export, Slot, arrange, closed
from companion.dice.tables.exports.wording import Markup, identifier, link_name
from companion.dice.tables.formats.foundry import DETAILS_TAG
from companion.dice.tables.linking import LinkedTable
from companion.dice.tables.model import listed

#: Versions 10 and 11 need a number, and 12 and 13 turn it into their own word.
_TEXT_RESULT = 0


def _name(name: str) -> str:
    """A name that can stand in a link, and is the same as text and as HTML."""
    return link_name(re.sub(r"[<>]", " ", name).replace("&", "and")) or identifier(name)


def _call(part: RollOn) -> str:
    """By name: Import Data keeps the id of the table that it fills, so a link by id would dangle."""
    link = f"@RollTable[{_name(part.table)}]{{{_name(part.table)}}}"
    return "; ".join([link] * int(part.times)) if part.times.isdigit() else f"[[/r {part.times}]] × {link}"


_ESCAPE = partial(html.escape, quote=False)
_MARKUP = Markup("Foundry", "foundry", _ESCAPE, _call, lambda dice: f"[[/r {dice}]]", is_foundry=True)


def write_foundry(tables: Sequence[LinkedTable], name: str, others: Sequence[LinkedTable] = ()) -> Export:
    """One RollTable, or a list of them. `others` are exported too, in files of their own."""
    documents, losses = [], []
    for table in tables:
        lost = _MARKUP.losses(table, others or tables)
        try:
            documents.append(_document(table, lost))
        except Refusal as error:
            if len(tables) == 1:
                raise
            lost = [f"It is left out. {error}"]
        losses += [f"{table.name}: {loss}" for loss in lost]
    if len(tables) > 1:
        losses.append("Foundry's Import Data takes one table to a file. Export them one by one, or as a zip.")
    text = json.dumps(documents[0] if len(tables) == 1 else documents, indent=2, ensure_ascii=False)
    return Export(text + "\n", losses)


def _document(table: LinkedTable, losses: list[str]) -> dict[str, Any]:
    die, slots = arrange(table, _MARKUP, losses)
    if die is None:
        raise Refusal(f"Foundry has no notation for {table.die}, the die of “{table.name}”; write CSV.")
    if table.called:
        names = listed(map(_name, table.called))
        losses.append(f"A roll on another table is a link to click. Import these under these names: {names}.")
    if any(call.column for index in range(len(table.rows)) for call in table.script(index).calls):
        losses.append("A link to one column of a table becomes a link to the whole table.")
    if not table.stored.replacement and any(slot.spans[1:] for slot in slots):
        losses.append("A row with several ranges becomes several results, and each can be drawn once.")
    results = [
        _result(table, slot) | {"range": [low, high], "weight": high - low + 1}
        for slot in slots
        for low, high in closed(slot, table)
    ]
    return {
        "_id": identifier(table.name),
        "name": _name(table.name),
        "description": _MARKUP.text(table.stored.description),
        "formula": die,
        "replacement": table.stored.replacement,
        "displayRoll": True,
        "results": results,
    }


def _result(table: LinkedTable, slot: Slot) -> dict[str, Any]:
    """Up to version 12 its words are in `text`, and in 13 in `description`."""
    text, drawn = slot.filler, False
    for row in (table.rows[index] for index in slot.rows):
        result, _, description = row.text.partition(" ### ")
        details = "; ".join(
            f"{_MARKUP.text(heading)}{': ' if heading else ''}{_MARKUP.cell(table, cell)}"
            for heading, cell in (("", description), *row.details)
            if cell
        )
        text, drawn = _MARKUP.cell(table, result, row.link), row.drawn
        text += f"{DETAILS_TAG} — {details}</span>" if details else ""
    return {"type": _TEXT_RESULT, "text": text, "name": "", "description": text, "drawn": drawn}
