"""Markdown that Obsidian's Dice Roller can roll on."""

import re
from collections import Counter
from collections.abc import Sequence
from urllib.parse import quote

from companion.core import markup
from companion.dice.tables.cells import RollOn
from companion.dice.tables.exports.arrangement import Export, arrange, closed
from companion.dice.tables.exports.wording import Markup, identifier, link_name
from companion.dice.tables.formats.grids import DECK_MARK
from companion.dice.tables.formats.markdown import OWN_NAME
from companion.dice.tables.linking import LinkedTable
from companion.dice.tables.model import slug, spans_text


def write_markdown(tables: Sequence[LinkedTable], name: str) -> Export:
    """`name` is that of the note. Dice Roller needs it even in a link within the note."""
    note = link_name(name.replace('"', " ")) or slug(tables[0].name) or "tables"
    # It strips round brackets from a link, and then decodes it as an address.
    link = re.sub(r"[()%]", lambda mark: quote(mark[0]), note)
    slugs = Counter(slug(table.name) for table in tables[0].shelf)

    def block(table: str) -> str:
        return slug(table) if slug(table) and slugs[slug(table)] == 1 else identifier(table)

    def call(part: RollOn) -> str:
        times, column = "" if part.times == "1" else part.times, part.column and f"\\|{part.column}"
        return f"`dice: {times}[[{link}#^{block(part.table)}]]{column}`"

    style = Markup("Dice Roller", None, markup.markdown_in_note, call, lambda dice: f"`dice: {dice}`")
    sections, losses = [], []
    for table in tables:
        lost = style.losses(table, tables)
        about = [style.text(table.stored.description), "" if table.stored.replacement else DECK_MARK]
        parts = [f"## {style.text(table.name)}", *about, _grid(table, style, lost), f"^{block(table.name)}"]
        sections.append("\n\n".join(filter(None, parts)))
        losses += [f"{table.name}: {loss}" for loss in lost]
    if any(f"[[{link}#^" in section for section in sections):
        sections.insert(0, f'---\n{OWN_NAME}: "{link}"\n---')
        if note != name:
            losses.append(f"The links work in Obsidian only if the note is called “{note}”.")
    return Export("\n\n".join(sections) + "\n", losses)


def _grid(table: LinkedTable, style: Markup, losses: list[str]) -> str:
    """Dice Roller takes the first two numbers in a cell as its range, without their signs."""
    die, slots = arrange(table, style, losses)
    spans = [closed(slot, table) for slot in slots]
    if die is None:
        die = table.stored.formula
        losses.append(f"Dice Roller has no notation for {die}, and will not roll it with these odds.")
    elif shift := -min([0, *(low for runs in spans for low, _ in runs)]):
        die, spans = f"{die}+{shift}", [[(low + shift, high + shift) for low, high in runs] for runs in spans]
        losses.append(
            f"Dice Roller has no negative ranges, so {shift} is added to the die and to each range."
        )
    header, cells = style.grid(table, slots)
    # It also skips an empty cell, and would give the next column in its place.
    rows = [
        [spans_text([span], "-"), result or "&nbsp;", *details]
        for runs, (result, *details) in zip(spans, cells, strict=True)
        for span in runs
    ]
    if header[1:]:
        losses.append("Dice Roller gives only the Result column. The others are in the note to be read.")
    if not table.stored.replacement:
        losses.append("Dice Roller does not keep drawn rows out.")
    if any(call.column for index in range(len(table.rows)) for call in table.script(index).calls):
        losses.append(
            "Dice Roller cannot pick a column of a table that has a die, and gives its Result column."
        )
    lines = [[f"dice: {die}", *header], ["---"] * (len(header) + 1), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
