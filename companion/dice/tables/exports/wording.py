"""The text of rows in another program's markup."""

import hashlib
import re
from collections.abc import Sequence

from companion.dice.tables.cells import ARROW, Again, Inline, Missing, Piece, RollOn, read_cell, shown
from companion.dice.tables.exports.arrangement import Destination, Slot, notation
from companion.dice.tables.linking import LinkedTable
from companion.dice.tables.model import by_column, listed
from companion.dice.tables.nesting import AND


def identifier(name: str) -> str:
    return hashlib.sha256(name.encode(errors="replace")).hexdigest()[:16]


def link_name(name: str) -> str:
    return " ".join(re.sub(r"[\[\]{}|#^`]", " ", name).split())


class Markup(Destination):
    def cell(self, table: LinkedTable, text: str, link: str = "") -> str:
        if link and (target := table.find(link) or table.find(text)):
            return self.call(RollOn(target))
        parts = table.read(text)
        if ARROW in parts or any(isinstance(part, Again) for part in parts):
            # Words such as "roll again" are their own markup.
            return self.text(shown(parts) if ARROW in parts else text)
        return "".join(map(self._part, parts))

    def _part(self, part: Piece) -> str:
        if isinstance(part, RollOn):
            return self.call(part)
        if isinstance(part, Inline):
            dice = notation(part.expression, part.dialect, self)
            if dice is None or read_cell(part.expression, lambda target: None) == [Inline(dice)]:
                return self.text(part.expression)
            return self.dice(dice)
        if isinstance(part, Missing) and "^" in part.target:
            return f"[[{part.target}]]"
        return self.text(shown([part]))

    def grid(self, table: LinkedTable, slots: Sequence[Slot]) -> tuple[list[str], list[list[str]]]:
        """The headings after the die, and the cells of each slot."""
        keyed = [by_column(row.details) for row in table.rows]
        columns = list(dict.fromkeys(key for details in keyed for key in details))
        lines = []
        for slot in slots:
            results = (self.cell(table, table.rows[at].text, table.rows[at].link) for at in slot.rows)
            details = (
                AND.join(self.cell(table, keyed[at][key]) for at in slot.rows if key in keyed[at])
                for key in columns
            )
            lines.append([slot.filler or AND.join(results), *details])
        return ["Result", *(self.text(heading or "Description") for heading, _ in columns)], lines

    def losses(self, table: LinkedTable, exported: Sequence[LinkedTable]) -> list[str]:
        """What becomes of the links, the dice and the further rolls in its rows."""
        parts = [part for index in range(len(table.rows)) for part in table.parts(index)]
        names = {other.name for other in exported}
        absent = [name for name in table.called if name not in names]
        absent += [part.label for part in parts if isinstance(part, Missing)]
        foreign = [
            part.expression
            for part in parts
            if isinstance(part, Inline)
            and notation(part.expression, part.dialect, self) is None
            and read_cell(part.expression, lambda target: None) != [part]
        ]
        losses = [f"It rolls on tables that are not in this export: {listed(absent)}."] if absent else []
        if foreign:
            losses.append(
                f"These dice are written as words, as they mean something else there: {listed(foreign)}."
            )
        if self.dialect != "" and any(isinstance(part, Again) or part == ARROW for part in parts):
            losses.append(f"{self.name} shows words such as “roll again”, and leaves that roll to you.")
        return losses
