"""What every reader produces, and the dice and titles that it finds in text."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from companion.core.errors import TableError
from companion.dice.notation.grammar import parameters
from companion.dice.notation.syntax import DiceError
from companion.dice.tables.formats import ranges
from companion.dice.tables.model import (
    Details,
    Dialect,
    by_column,
    digit_places,
)
from companion.dice.tables.questions import Unclear, ask

DIE = r"\d{0,4} ?[dD](?:\d{1,6}|%|[fF](?![a-z]))"
_MODIFIERS = r"(?:[kd][hl]\d{0,4}|(?:ro?|cs|e|min|max)[<>]?=?\d{1,4}|!(?!\s*$)){0,5}"
_PLUS = r" plus |,? and add "
_ADDED = (
    rf"(?:(?: ?[-+−] ?|{_PLUS}| minus )(?:{DIE}|\d{{1,4}}(?![\d-]))"
    r"| ?\+ ?(?:your |the )?[^\W\d]{2,20}){0,20}"
)
#: A die as it appears in a heading or a sentence, with whatever is added to it.
DIE_IN_TEXT = re.compile(rf"(?<![\w.])(?=\w){DIE}(?:;{DIE})*{_MODIFIERS}{_ADDED}(?!\w)")
_ROLLED = re.compile(rf"\b(?i:roll|throw)(?: an?| the)?:? [*_`(]{{0,3}}({DIE_IN_TEXT.pattern})(?! times)")
_KEPT = re.compile(r"([2-9]d\d+)(,? | \()(?:and )?(?:take |keep |use )?(?:the )?(low|high)e(?:r|st)\)")
_STAMP = re.compile(
    r"(?:#+ ?|// ?)?(?:(?:last )?(?:exported|generated|created|printed|updated|modified|saved|downloaded|date"
    r"|author|version|source)(?: (?:on|at|by|from))?(?::| \d)"
    r"|(?:exported|generated) (?:from|by|with) .{0,60}\d{4}"
    r"|[^\W\d][\w ]{0,30}: ?(?:\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{2,4}))",
    re.IGNORECASE,
)
_DITTO = re.compile(
    r"""[-–— ]*(?:["“”„〃″] ?|'' ?|,, ?)+[-–— ]*|ditto\.?|(?:same )?as above\.?""", re.IGNORECASE
)
_MOST_HINTS = 6


@dataclass
class DraftRow:
    line: int
    #: A range, a weight, or nothing in a plain list.
    key: str
    text: str
    details: Details = ()
    link: str = ""
    drawn: bool = False


@dataclass(eq=False)
class Draft:
    name: str = ""
    die: str = ""
    entries: list[DraftRow] = field(default_factory=list)
    weighted: bool = False
    #: Whether the format or a heading says that the keys are ranges, so that they cannot be weights.
    ranged: bool = False
    #: The text above its rows.
    prose: str = ""
    #: The dice that this mentions. One is used only if the ranges fit it.
    hints: list[str] = field(default_factory=list)
    #: Whether the title names them or the text says to roll them, so that the ranges need not fill them.
    hints_are_firm: bool = False
    #: Why it may be some other kind of table, such as a price list.
    doubt: str = ""
    description: str = ""
    replacement: bool = True
    aliases: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    dialect: Dialect = ""
    #: Why it cannot be read, if that is known already.
    fault: TableError | None = None
    #: The heading of its numbers, if that is no word for a roll. In a note they may be levels or prices.
    key_heading: str = ""

    def ask(self, why: str, choices: dict[str, str], line: int = 0) -> str:
        """With no answer it is refused in the end, and the rest of its file is still read."""
        try:
            return ask(line or self.entries[0].line, why, choices)
        except Unclear as question:
            self.fault = self.fault or question
            return ""

    def take_hints(self, caption: str, prose: str) -> None:
        firm = DIE_IN_TEXT.findall(caption[:400]) or _ROLLED.findall(prose := prose[-2000:])
        self.hints = [die_in(die) for die in (firm or DIE_IN_TEXT.findall(prose))[-_MOST_HINTS:]]
        self.prose, self.hints_are_firm = f"{self.prose}\n{caption[:400]}\n{prose[-2000:]}", bool(firm)

    def absorbs(self, after: "Draft", *, loosely: bool = False) -> bool:
        """Take in a table that is the rest of this one, as after a page break or in the next column."""
        if not (self.entries and after.entries and self.entries[-1].key) or after.die not in ("", self.die):
            return False
        start, last = ranges.lowest(after.entries[0].key), self.entries[-1].key
        # A slip may repeat a number, but a table of its own would start as low as the one before it.
        is_new = loosely and start > max(1, ranges.lowest(self.entries[0].key))
        is_alike = [name for name in after.aliases if name] in ([], self.aliases)
        if not (start == ranges.highest(last) + 1 > 1 or (is_new and is_alike)):
            return False
        self.entries, self.notes = self.entries + after.entries, self.notes + after.notes
        if start < ranges.lowest(last):  # The numbers run across the page.
            self.entries.sort(key=lambda entry: ranges.lowest(entry.key))
        return True

    def fill_dittos(self) -> None:
        for above, row in pairwise(self.entries):
            row.text = above.text if _DITTO.fullmatch(row.text[:40]) else row.text
            if any(_DITTO.fullmatch(text[:40]) for _, text in row.details):
                older, cells = by_column(above.details), by_column(row.details)
                cells |= {at: older[at] for at in older if _DITTO.fullmatch(cells.get(at, "")[:40])}
                row.details = tuple((heading, text) for (heading, _), text in cells.items())


def in_notation(text: str) -> str:
    """`Birds (2d4, take the lower)` as `Birds (2d4kl1)`, and `2d4 (lowest)` as `2d4kl1`."""
    return _KEPT.sub(lambda said: f"{said[1]}k{said[3][0]}1" + ("" if "(" in said[2] else ")"), text)


def die_in(text: str) -> str:
    """The die that a column heading names: `d20`, `dice: 1d%`, `Roll (2d6+CHA)`, `d100 roll`."""
    text = in_notation(text[:400]).strip("`* ")
    bare = re.sub(r"^(dice|die|roll)\b ?:? ?| (roll|result|score)s?$", "", text, flags=re.IGNORECASE).strip()
    bare = bare[1:-1] if re.fullmatch(r"\([^()]*\)", bare) else bare
    if digit_places(digits := bare.lower().replace(" ", "")):
        return digits
    if re.search(r"(?<![a-z])d[\d%f{(\[]", bare, re.IGNORECASE) and not re.search(r"\w \w\w", bare):
        try:
            if not parameters(bare) or DIE_IN_TEXT.match(bare):
                return bare
        except DiceError:
            pass
    if german := re.fullmatch(r"(\d{0,3})[wW](\d{1,4}|%)", bare):
        return f"{german[1]}d{german[2]}"
    if traveller := re.fullmatch(r"([1-9])D", bare):
        return f"{traveller[1]}d6"
    found = DIE_IN_TEXT.search(text)
    signs = re.sub(_PLUS, "+", found[0]).replace(" minus ", "-") if found else ""
    return re.sub(r"\b(your|the) | ", "", signs)


def is_stamp(text: str) -> bool:
    """A line such as `Exported: 2015-09-28`, which is about the file and not the table."""
    return bool(_STAMP.match(text))


def title(text: str) -> str:
    """A caption without its ornaments: `Table 3: Omens (d6)` is `Omens`."""
    text = in_notation(" ".join(text[:400].split())).strip("#*_ ")
    text = re.sub(r"^table\b[ \d.]*[-–—:] *", "", text, flags=re.IGNORECASE)
    return re.sub(rf" ?[(\[](?:[rR]oll )?{DIE_IN_TEXT.pattern}[)\]]", "", text).strip(" :-–—")
