"""The roll tables in a Markdown note, with the headers, block names and links of Obsidian's Dice Roller."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import filterfalse, pairwise, zip_longest

from companion.core.errors import TableError
from companion.core.workbooks import MAX_CELLS
from companion.dice.limits import MAX_COLUMNS, MAX_TABLES
from companion.dice.tables.effort import at_most
from companion.dice.tables.formats import commonmark, html, ranges
from companion.dice.tables.formats.columns import read_grid
from companion.dice.tables.formats.commonmark import Block, plain
from companion.dice.tables.formats.drafts import DIE_IN_TEXT, Draft, DraftRow, title
from companion.dice.tables.formats.grids import DECK_MARK, Cells, is_header, is_key, require_narrow
from companion.dice.tables.formats.lists import read_beginnings, read_indented
from companion.dice.tables.formats.pasted import BLOCK_NAME, CHOOSING, names_die, read_pasted
from companion.dice.tables.formats.reshaping import unwrapped
from companion.dice.tables.formats.stacks import split_stack
from companion.dice.tables.model import name_key, slug

#: In front matter, the name by which a note's links call it, whatever its file is called now.
OWN_NAME = "linked-as"
_CALLED = re.compile(
    r"\[\[#?([^\[\]|#^\\]{1,120})(?:\]\]|\\?\|)|\]\(#([\w-]{1,120})\)"
    r"|\b[Rr]oll on (?:the )?([\w' -]{1,60}?) table"
)
_FIRST_RANGE = re.compile(r"0*1( ?[-–] ?\d+)?")
_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)
_NO_DIE = "it has no die, ranges or block name"
_SAYS_TO_ROLL = re.compile(r"\broll\b|`dice", re.IGNORECASE)
#: A line that only rolls on the table, or names the file that it came from, says nothing about it.
_ASIDE = re.compile(rf"{re.escape(DECK_MARK)}|`dice[^`]*`|[\w-]+\.\w{{2,4}}")
_RANDOM_NAME = re.compile(r"(?=.*\d)([0-9a-f]{6}|[0-9a-f]{16})")


class Note:
    def __init__(self, text: str) -> None:
        at_most(MAX_CELLS, "cells", len(re.findall(r"\| *[^|\s]", text)))
        self._blocks = list(commonmark.blocks(text))
        self._linked = _called(text)
        #: The lists that are tables only because something links to their heading.
        self._linked_lists: dict[str, Draft] = {}
        self.has_table = bool(self._of_kind("table", "html"))
        hidden = (line for block in self._of_kind("hidden") for line in block.texts[0].split("\n"))
        self.hides_table = any(map(commonmark.is_rule, hidden))

    def _of_kind(self, *kinds: str) -> list[Block]:
        return [block for block in self._blocks if block.kind in kinds]

    def drafts(self, *, alone: bool) -> list[Draft]:
        """`alone` says that the note was opened by itself, so whatever it holds is meant as a table."""
        found = self._without_stray_lists(self._found())
        # Beside real roll tables, one with no die, numbers or block name is a price list or a stat block.
        for draft in found if alone and all(draft.doubt == _NO_DIE for draft in found) else ():
            draft.doubt = ""
        if self.has_table:
            return self._with_own_links(found)
        prose = ("\n".join(block.texts) for block in self._of_kind("prose"))
        only_lists = self._of_kind("list") and sum(not BLOCK_NAME.fullmatch(text) for text in prose) <= 1
        if self.hides_table and not (found or only_lists):
            problem = "its only table is inside a code fence or a comment, where it is just an example"
            raise TableError(problem)
        try:
            pasted = read_pasted(self._as_text())
        except TableError:
            if alone and not found:
                raise
            pasted = []
        if not (alone or only_lists):
            pasted = [draft for draft in pasted if draft.die and draft.entries[0].key]
        # Each way of reading can miss a table that the other finds.
        count = sum(not draft.doubt for draft in pasted)
        prefers_found = len(found) > count or (len(found) == count and not alone)
        return self._with_own_links(found if prefers_found else pasted)

    def _without_stray_lists(self, found: list[Draft]) -> list[Draft]:
        """Rules link to each other too. A list counts if a row links to it, or a line that says to roll."""
        strays = dict(self._linked_lists)
        if not (strays and self.has_table):
            return found
        texts = [_row_texts(draft) for draft in found if draft not in strays.values()]
        lines = (line.cells[0] for block in self._blocks for line in block.lines if line.cells)
        texts += filter(_SAYS_TO_ROLL.search, lines)
        while texts:
            texts += [_row_texts(strays.pop(name)) for name in _called(texts.pop()) if name in strays]
        return [draft for draft in found if draft not in strays.values()]

    def _as_text(self) -> str:
        lines: dict[int, str] = {}
        for block in self._of_kind("heading", "prose", "list"):
            for line in block.lines:
                mark = "#" if block.kind == "heading" else "  " * line.depth + line.marker
                lines[line.number] = f"{mark} {line.text}" if mark.strip() else line.text
        return "\n".join(lines.get(number, "") for number in range(1, max(lines, default=0) + 1))

    def _with_own_links(self, drafts: list[Draft]) -> list[Draft]:
        front = self._blocks[0].lines[0].cells[0] if drafts and self._blocks[0].kind == "front matter" else ""
        if own := re.search(rf'^{OWN_NAME}: "(.+)"$', front, re.MULTILINE):
            link = f"[[{own[1]}#^"
            for entry in (entry for draft in drafts for entry in draft.entries):
                entry.text = entry.text.replace(link, "[[#^")
                entry.details = tuple((head, text.replace(link, "[[#^")) for head, text in entry.details)
        return drafts

    def _found(self) -> list[Draft]:
        above, found, before = _Above(), list[Draft](), list[Draft]()
        for at, (block, following) in enumerate(pairwise([*self._blocks, Block("hidden")])):
            name, drafts = _block_name(block, following), list[Draft]()
            if block.kind == "heading":
                above, before = _Above(block.lines[0].text, heads_table=self._heads_table(at)), []
            elif block.kind in ("table", "html"):
                drafts = _table(_table_lines(block))
                if not name and len(before) == len(drafts) == 1 and before[0].absorbs(drafts[0]):
                    continue
                before = drafts
            elif block.kind == "list":
                drafts = self._list(block, above, name)
            elif block.kind == "prose":
                for draft in () if above.prose or self._heads_table(at) else before:
                    draft.prose += f"\n{block.texts[0][:400]}"  # It may say how to roll, too.
                above.prose += filterfalse(BLOCK_NAME.fullmatch, block.texts)
                drafts = _rows_in_prose(block) if self.has_table else []
            above.caption(drafts, name)
            found += drafts
            if block.kind in ("prose", "list"):
                above.section += block.texts
            at_most(MAX_TABLES, "tables", len(found) // 2)
        return found

    def _heads_table(self, heading: int) -> bool:
        kinds = (self._blocks[at].kind for at in range(heading + 1, len(self._blocks)))
        return next((kind for kind in kinds if kind in ("heading", "table", "html")), "heading") != "heading"

    def _list(self, block: Block, above: "_Above", name: str) -> list[Draft]:
        """A list is a table if it has a block name or ranges, stands under a die, or is linked to."""
        draft, depths = Draft(), []
        for line in block.lines:
            text = line.text.removesuffix(f"^{name}").strip() if name else line.text
            if line.marker or not draft.entries:
                draft.entries.append(DraftRow(line.number, "", text))
                depths.append(line.depth)
            else:
                draft.entries[-1].text = f"{draft.entries[-1].text} {text}".strip()
        read_indented(draft, depths)
        is_ordered = block.lines[0].marker[:1].isdigit()
        if read_beginnings(draft) or name or above.names_die_for(len(draft.entries), is_ordered):
            return [draft]
        heading = name_key(title(above.heading))
        if heading in self._linked and not (above.used or above.heads_table):
            self._linked_lists[heading] = draft
            return [draft]
        return []


@dataclass
class _Above:
    """The heading and the text that stand over a table."""

    heading: str = ""
    prose: list[str] = field(default_factory=list)
    #: Whether an earlier table has taken the heading as its name.
    used: bool = False
    #: Whether a table drawn with bars is under the heading. A link to the heading then means that one.
    heads_table: bool = False
    #: All the text since the heading, including lists and what stands over earlier tables.
    section: list[str] = field(default_factory=list)

    def names_die_for(self, count: int, is_ordered: bool) -> bool:
        caption, heading = plain(self.prose[-1]) if self.prose else "", "" if self.used else self.heading
        opens_with_die = DIE_IN_TEXT.match(caption) or DIE_IN_TEXT.match(heading)
        fits = re.search(rf"\b1?d{count}\b", f"{heading} {caption * names_die(caption)}", re.IGNORECASE)
        is_named = bool(fits or (is_ordered and opens_with_die))
        return is_named and count > 1 and not CHOOSING.search(caption[-400:])

    def caption(self, drafts: Sequence[Draft], block: str) -> None:
        for draft in drafts:
            self._caption(draft, block if len(drafts) == 1 else "")
            if block or (draft.doubt == _NO_DIE and (draft.die or any(row.key for row in draft.entries))):
                draft.doubt = ""
            if block:
                draft.key_heading = ""
        if drafts:
            drafts[0].aliases.append(block)
            self.prose, self.used = [], True

    def _caption(self, draft: Draft, block: str) -> None:
        draft.replacement = DECK_MARK not in self.prose
        prose = [line for line in self.prose if not _ASIDE.fullmatch(line)]
        is_caption = prose and re.fullmatch(r"(\*\*|__)[^*_]{1,120}\1:?|Table\b.{1,120}", prose[-1])
        bold, heading = plain(prose[-1]) if is_caption else "", "" if self.used else self.heading
        captions = [title(re.sub(r"`dice[^`]{0,400}`", "", _words(text))) for text in (bold, heading)]
        if re.match(r"Roll\b.*\w\.$", bold):
            captions.reverse()  # An instruction in bold is a poorer name than the heading.
        names = [draft.name, *captions, *draft.aliases]
        # A block name that a program made, at random or from the caption, is only a way to link to the table.
        is_generated = block in map(slug, names[1:3]) or _RANDOM_NAME.fullmatch(block)
        names.insert(len(names) if is_generated else 0, block)
        draft.name, *draft.aliases = [name for name in names if name] or [""]
        # A link to a heading has all of its words, and none of its punctuation.
        anchors = (heading, re.sub(r"[^\w\s-]", "", heading))
        draft.aliases += [anchor for anchor in anchors if name_key(anchor) != name_key(title(heading))]
        draft.take_hints(bold if DIE_IN_TEXT.search(bold) else heading, "\n".join(prose[-3:]))
        if not draft.hints:
            draft.take_hints("", self.heading)
        is_open = not draft.weighted and any(ranges.is_open(entry.key) for entry in draft.entries)
        if is_open and not (draft.hints or draft.die or draft.key_heading):
            # The modifiers to a roll often stand between the die and its table.
            draft.take_hints("", "\n".join(self.section[-20:]))
        if len(prose) == 1 and not bold and "`dice" not in prose[0]:
            draft.description = _words(plain(prose[0]))


def _called(text: str) -> set[str]:
    return {name_key("".join(names)) for names in _CALLED.findall(text)} - {""}


def _row_texts(draft: Draft) -> str:
    return "\n".join(text for entry in draft.entries for _, text in (("", entry.text), *entry.details))


def _words(text: str) -> str:
    return re.sub(r"\[\[(?:[^\[\]|]{0,300}\|)?([^\[\]|]{1,300})\]\]", r"\1", text)


def _block_name(block: Block, following: Block) -> str:
    """It stands on the next line, or, as Markdown sees it, on the last line of a list."""
    texts = block.texts[-1:] if block.kind == "list" else []
    texts += following.texts[:1] if following.kind == "prose" else []
    return next((text[1:] for text in texts if BLOCK_NAME.fullmatch(text)), "")


def _rows_in_prose(block: Block) -> list[Draft]:
    """Rows that are typed one to a line, among tables that are drawn with bars."""
    # Most prose opens with a word, and need not be parsed to see that it is no row.
    others = (line for line in block.lines if not line.cells[0].lstrip("*_")[:1].isalpha())
    lines = [line for line in others if line.text[:1].isdigit()]
    draft = Draft(entries=[DraftRow(line.number, "", line.text) for line in lines])
    return [draft] if len(lines) >= len(block.lines) - 1 and read_beginnings(draft, singles=True) else []


def _table_lines(block: Block) -> list[tuple[int, list[str]]]:
    if block.kind == "html":
        return [(block.lines[0].number, cells) for cells in html.table_cells(block.texts[0])]
    return [
        (line.number, line.cells[:1] if _spans_columns(line.cells) else line.cells)
        for line in block.lines
        if not commonmark.is_rule("|" + "".join(line.cells).replace("===", "-")) or line is block.lines[0]
    ]


def _spans_columns(cells: list[str]) -> bool:
    """In kramdown's tables a footnote stands under a rule of `===`, and `<` widens the cell before it."""
    return {cell.strip() for cell in cells[1:]} == {"<"} and not is_key(plain(cells[0]))


def _rows_in_line(cells: list[str]) -> list[Cells]:
    """A line holds several rows if `<br>` parts its ranges, and each other cell into as many results."""
    if cells and _BREAK.search(cells[0]):
        columns = [[text for part in _BREAK.split(cell) if (text := plain(part))] for cell in cells]
        keys = columns[0]
        is_even = all(len(column) in (0, len(keys)) for column in columns)
        if is_even and all(map(is_key, keys)) and all(ranges.follows(*pair) for pair in pairwise(keys)):
            return list(zip_longest(*columns, fillvalue=""))
    return [tuple(map(plain, cells))]


def _table(lines: list[tuple[int, list[str]]]) -> list[Draft]:
    if len(lines) < 2:
        return []
    (first, heads), *rows = lines
    notes: list[str] = []
    filled = {len(cells) for _, cells in rows if any(cell.strip() for cell in cells)}
    # A whole column may lack a heading. In a row that is longer than the others, a bar is part of the text.
    width = max(len(heads), filled.pop()) if len(filled) == 1 else len(heads)
    for number, cells in rows:
        if any(cell.strip() for cell in cells[width:]):
            cells[width - 1 :] = ["|".join(cells[width - 1 :])]
            notes.append(f"Line {number} has more cells than headings, so its last bars are read as text.")
    heads = heads + [""] * (width - len(heads))
    header = tuple(cell if "`" in cell else _words(cell) for cell in map(plain, heads))
    body = [(number, row) for number, cells in rows for row in _rows_in_line(cells[:width]) if any(row)]
    try:
        require_narrow([(first, header), *body])
    except TableError as fault:
        return [Draft(fault=fault)]
    header, body = header[:MAX_COLUMNS], [(number, cells[:MAX_COLUMNS]) for number, cells in body]
    if not any(header):
        header = body.pop(0)[1] if body and is_header(body[0][1]) else ()
    elif body and is_key(header[0]) and (is_key(body[0][1][0]) or _FIRST_RANGE.fullmatch(header[0])):
        header, body = (), [(first, header), *body]
    grids = split_stack(header, body)
    drafts = [draft for grid in grids for draft in read_grid(grid, unwrapped)]
    if len(body) == 1 and header and not is_header(header) and drafts and drafts[0].fault:
        return []  # A creature's scores.
    for draft in drafts:
        draft.doubt = draft.doubt or (_NO_DIE if width > 1 else "")
        if len(grids) > 1:
            draft.name = draft.name or next(filter(None, draft.aliases), "")
    for draft in drafts[:1]:
        draft.notes += notes
    return drafts
