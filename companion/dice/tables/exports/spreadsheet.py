"""CSV, for a spreadsheet and for reading back."""

from collections.abc import Sequence

from companion.core import markup
from companion.core.sheets import as_csv
from companion.dice.tables.cells import RollOn
from companion.dice.tables.exports.arrangement import Export, arrange
from companion.dice.tables.exports.wording import Markup, link_name
from companion.dice.tables.formats.grids import DECK_MARK
from companion.dice.tables.linking import LinkedTable
from companion.dice.tables.model import spans_text


def _call(part: RollOn) -> str:
    if part.times == "1" and not part.column:
        return f"[[{link_name(part.table)}]]"
    return f"`dice: {part.times}[[{link_name(part.table)}]]{part.column and '|' + part.column}`"


_MARKUP = Markup("A CSV file", "", str, _call, lambda expression: f"[[{expression}]]")


def write_csv(tables: Sequence[LinkedTable], name: str) -> Export:
    sheets, losses = [], []
    for table in tables:
        lost = _MARKUP.losses(table, tables)
        die, slots = arrange(table, _MARKUP, lost)
        if die is None:
            lost.append(f"{table.die} is in another program's notation, and will not read back the same.")
        header, cells = _MARKUP.grid(table, slots)
        about = [table.name, table.stored.description, "" if table.stored.replacement else DECK_MARK]
        # With en dashes, because a spreadsheet turns 1-4 into a date.
        rows = ([spans_text(list(slot.spans)), *line] for slot, line in zip(slots, cells, strict=True))
        lines = [*([text, ""] for text in about if text), [die or table.die, *header], *rows]
        sheets.append(as_csv({at: map(markup.spreadsheet, line) for at, line in enumerate(lines, 1)}))
        losses += [f"{table.name}: {loss}" for loss in lost]
    return Export("\n".join(sheets), losses)
