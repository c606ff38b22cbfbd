"""markdown-it, set up for the notes that people keep, and its tokens as a flat run of blocks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import pairwise
from typing import Literal
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt, rules_block
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.front_matter import front_matter_plugin

from companion.core.errors import TableError
from companion.dice.tables import effort
from companion.dice.tables.formats.html import without_tags

#: A bar in a wikilink, in Dice Roller's code or among a generator's choices does not end a cell.
_HOLDS_BARS = re.compile(r"\[\[[^\[\]]{1,300}\]\]|`[^`]{1,400}`|\{[^{}\s|][^{}]{0,200}\}")
#: With no references, a bracket is a mark only in a link.
_MARKS = re.compile(r"[\\`*_<&\n]|\]\(")
_BLOCK_WORK, _INLINE_WORK, _CELL_WORK = 12, 14, 2
#: Marks are paid for as they are parsed, which prose seldom is. Past so many, a note is refused at sight.
_MARKS_UNCOUNTED = 200_000
_MARGIN = "> \t"
#: The cells that a row lacks are filled in later, so a wide header over many short rows would cost dearly.
_MAX_MISSING_CELLS = 60_000


@dataclass
class SourceLine:
    number: int
    #: In a table, each cell as written. Elsewhere one piece of Markdown.
    cells: list[str]
    #: For an item of a list: what stands before it, and how deep it is.
    marker: str = ""
    depth: int = 0

    @property
    def text(self) -> str:
        return plain(self.cells[0])


@dataclass
class Block:
    kind: Literal["heading", "prose", "list", "table", "html", "hidden", "front matter"]
    lines: list[SourceLine] = field(default_factory=list)

    @property
    def texts(self) -> list[str]:
        """Its lines as written, if it is no table."""
        return [line.cells[0] for line in self.lines]


def _comment_or_table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Other HTML, such as `<details>`, is ornament, and the Markdown inside it counts."""
    is_wanted = _line(state, start).lower().startswith(("<!--", "<table"))
    return is_wanted and rules_block.html_block(state, start, end, silent)


def _table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """markdown-it says where a table starts. Its own rule would go on to make three tokens of each cell."""
    if not (found := rules_block.table(state, start, end, True)) or silent:
        return found
    enders, outer = state.md.block.ruler.getRules("blockquote"), state.parentType
    state.parentType, state.line = "table", start + 2
    while (
        state.line < end
        and state.sCount[state.line] >= state.blkIndent
        and not any(ends(state, state.line, end, True) for ends in enders)
    ):
        state.line += 1
    state.parentType = outer
    state.push("table", "", 0).map = [start, state.line]
    return True


def _line(state: StateBlock, number: int) -> str:
    return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]]


def _no_row(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A line without a bar, such as a block name, ends a table."""
    return silent and "|" not in _line(state, start)


def _wikilink(state: StateInline, silent: bool) -> bool:
    end = state.src.find("]]", state.pos, state.pos + 304) if state.src.startswith("[[", state.pos) else -1
    if end < 0 or end + 2 > state.posMax or "[" in state.src[state.pos + 2 : end]:
        return False
    if not silent:
        state.pending += state.src[state.pos : end + 2].replace("\\|", "|")
    state.pos = end + 2
    return True


def _meter(work: int, *_: object) -> bool:
    """A rule that comes first and never matches, so that it counts each place where the others are tried."""
    effort.spend(work)
    return False


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable("table").use(front_matter_plugin)
    # Pasted tables are often indented. Only the lines that are used have their inline marks parsed.
    parser.disable(["code", "reference"]).core.ruler.disable("inline")
    blocks, in_prose = parser.block.ruler, ["paragraph", "reference"]
    blocks.at("table", _table, {"alt": in_prose})
    blocks.at("html_block", _comment_or_table, {"alt": [*in_prose, "blockquote"]})
    # A row may start as a list or a heading does: `- | Frozen`, `1. | Owl`.
    blocks.at("list", rules_block.list_block, {"alt": in_prose})
    blocks.at("heading", rules_block.heading, {"alt": in_prose})
    blocks.after("table", "no_row", _no_row, {"alt": ["blockquote"]})
    parser.inline.ruler.before("link", "wikilink", _wikilink)
    blocks.before("front_matter", "meter", partial(_meter, _BLOCK_WORK), {"alt": in_prose})
    parser.inline.ruler.before("text", "meter", partial(_meter, _INLINE_WORK))
    # An address in angle brackets stays as it was written.
    parser.normalizeLinkText = str  # type: ignore[method-assign, assignment]
    return parser


def plain(text: str) -> str:
    """Inline Markdown as text. Dice Roller's code and links between notes stay, as they mean something."""
    if not _MARKS.search(text):
        return text.strip()
    tokens: list[Token] = []
    _parser().inline.parse(text, _parser(), {}, tokens)
    words, address, start = list[str](), "", 0
    for token in tokens:
        if token.type == "link_open":
            address, start = str(token.attrs["href"]), len(words)
        elif token.type == "link_close":
            words[start:] = [_as_wikilink(address, "".join(words[start:]))]
        elif token.type == "code_inline" and token.content.startswith("dice"):
            words.append("`" + token.content.replace("\\|", "|") + "`")
        elif token.type == "html_inline":
            words.append(without_tags(token.content))
        else:
            words.append(" " if token.type.endswith("break") else token.content)
    return "".join(words).strip()


def _as_wikilink(address: str, label: str) -> str:
    """A link to a place in a note may mean a table. One to a whole note means its table of that name."""
    try:
        scheme, host, path, _, place = urlsplit(address)
    except ValueError:
        return label
    if scheme or host or not (place or path.endswith(".md")):
        return label
    target = f"{unquote(path)}#{unquote(place) or label}"
    return label if not label or set(target + label) & set("[]|") else f"[[{target}|{label}]]"


def _split(line: str) -> list[str]:
    cells = [cell.replace("\\|", "|") for cell in re.split(r"\|(?<!\\\|)", line.lstrip(_MARGIN).rstrip())]
    return cells[not cells[0] : -1 if not cells[-1] else None]


def _cells(line: str) -> list[str]:
    if line.count("|") > 1 or "[[" in line:
        line = _HOLDS_BARS.sub(lambda span: span[0].replace("\\|", "|").replace("|", "\\|"), line)
    return _split(line)


def is_rule(line: str) -> bool:
    return "|" in line and "-" in line and not line.strip(f"|:-{_MARGIN}")


def _mended(lines: list[str]) -> str:
    """Obsidian's `%%` comments as HTML's, and each rule under a header as wide as that header."""
    mended, width, missing, commented = list[str](), 0, 0, False
    for above, line in zip(["", *lines], lines, strict=False):
        if line.strip() == "%%":
            line, commented = "-->" if commented else "<!--", not commented
        elif "|" not in line:
            width = 0
        elif is_rule(line) and "|" in above and not width:
            width = len(_split(above))
            line = line[: len(line) - len(line.lstrip(_MARGIN))] + "|" + "-|" * width
        elif width:
            missing += max(0, width - line.count("|") + 1)
        if missing > _MAX_MISSING_CELLS + len(lines):
            raise TableError("the rows have far fewer cells than their headings")
        mended.append(line)
    return "\n".join(mended)


def blocks(text: str) -> Iterator[Block]:
    effort.spend(_INLINE_WORK * max(0, sum(map(text.count, "\\`*_<&[")) - _MARKS_UNCOUNTED))
    lines = text.split("\n")
    items, marker, depth = list[SourceLine](), "", 0
    for before, token in pairwise([Token("", "", 0), *_parser().parse(_mended(lines))]):
        first = token.map[0] if token.map else 0
        depth += token.nesting if token.tag in ("ul", "ol") else 0
        if items and (token.type == "table" or not depth):
            yield Block("list", items)
            items = []
        match token.type:
            case "table" if token.map:
                rows = [first, *range(first + 2, token.map[1])]
                effort.spend(_CELL_WORK * sum(lines[at].count("|") for at in rows))
                yield Block("table", [SourceLine(at + 1, _cells(lines[at])) for at in rows])
            case "list_item_open":
                marker = token.info + token.markup
            case "inline":
                texts = token.content.split("\n")
                found = [SourceLine(at, [line.strip()]) for at, line in enumerate(texts, first + 1)]
                if depth:
                    found[0].marker, found[0].depth, marker = marker, depth, ""
                    items += found
                else:
                    is_heading = before.type == "heading_open" and len(found) == 1
                    yield Block("heading" if is_heading else "prose", found)
            case "front_matter":
                yield Block("front matter", [SourceLine(1, [token.content])])
            case "fence" | "html_block":
                is_table = token.type == "html_block" and not token.content.lstrip().startswith("<!--")
                yield Block("html" if is_table else "hidden", [SourceLine(first + 1, [token.content])])
