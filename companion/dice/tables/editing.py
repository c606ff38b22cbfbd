"""A table as lines that a GM can edit, and back: `1-3 | Wren | Colour: brown`."""

import re
from dataclasses import dataclass

from companion.core.errors import Refusal, TableError
from companion.dice.tables.formats import ranges
from companion.dice.tables.formats.building import build
from companion.dice.tables.formats.drafts import Draft, DraftRow
from companion.dice.tables.linking import LinkedTable
from companion.dice.tables.model import RollTable, Row, spans_text, table_name

_BAR = re.compile(r"(?<!\S)\|(?!\S)")
_RANGE_FIRST = re.compile(rf"({ranges.LABEL})[.:)]?(?:( ?\| ?)| |$)", re.IGNORECASE)
_TIGHT_BAR = re.compile(r" ?\|(?![^\[]*\]\]|[^{]*\}|\w+`) ?")


@dataclass
class Edit:
    name: str
    die: str
    lines: str
    replacement: bool
    all_matches: bool
    rerolls_gaps: bool


def _line(row: Row) -> str:
    cells = [row.text, *(f"{heading}: {text}" if heading else text for heading, text in row.details)]
    return " | ".join([spans_text(row.spans, "-"), *(_BAR.sub(r"\\|", cell) for cell in cells)])


def editable(table: LinkedTable) -> Edit:
    stored = table.stored
    lines = "\n".join(map(_line, stored.rows))
    return Edit(stored.name, stored.die, lines, stored.replacement, stored.all_matches, stored.rerolls_gaps)


def edited(table: RollTable, edit: Edit) -> RollTable:
    """What the lines do not show, such as a row's link, stays with a row whose text is unchanged."""
    name = table_name(edit.name)
    headings = {heading for row in table.rows for heading, _ in row.details}
    before = {row.text: (row.link, row.drawn) for row in table.rows}
    draft = Draft(name, edit.die.strip(), ranged=True, dialect=table.dialect)
    for number, line in enumerate(edit.lines.split("\n"), 1):
        line = " ".join(line.split())
        # A row may be pasted from a Markdown table, with a bar at each end.
        if not (line := line[1:-1].strip() if re.fullmatch(r"\|.+[^\\]\|", line) else line):
            continue
        cells = [re.sub(r"(?<!\S)\\\|(?!\S)", "|", cell.strip()) for cell in _BAR.split(line)]
        if not (cells[1:] and ranges.is_range(cells[0])):
            key = _RANGE_FIRST.match(ranges.plain_dashes(cells[0][:400]))
            rest = cells[0][key.end() if key else 0 :]
            # Whoever types no spaces round the first bar types none round the others.
            cells[:1] = [key[1] if key else "", *(_TIGHT_BAR.split(rest) if key and key[2] else [rest])]
        details = tuple(
            (heading, text) if heading in headings and text else ("", cell)
            for cell in filter(None, cells[2:])
            for heading, _, text in [cell.partition(": ")]
        )
        link, drawn = before.get(cells[1], ("", False))
        draft.entries.append(DraftRow(number, cells[0], cells[1], details, link, drawn))
    try:
        built = build(draft, table.source)
    except TableError as error:
        raise Refusal(f"{f'Line {error.row}: ' if error.row else ''}{error.problem}.") from None
    changes = {
        "die": built.die,
        "rows": built.rows,
        # What the reader had to assume about this table has now been looked at. What it left out has not.
        "notes": (*built.notes, *(note for note in table.notes if " was left out" in note)),
        "die_inferred": built.die_inferred,
        "replacement": edit.replacement,
        "all_matches": edit.all_matches,
        "rerolls_gaps": edit.rerolls_gaps,
    }
    return table.renamed(name).model_copy(update=changes)
