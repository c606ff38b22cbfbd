"""The HTML that turns up inside notes and Foundry's texts."""

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser

from companion.dice.tables import effort

_TAG_WORK, _WORD_WORK = 6, 3
_TAG = re.compile(
    r"</?(?:(p|br|div|li|ul|ol|tr|td|th|h\d|hr|table|tbody|thead|section|blockquote|details|summary)"
    r"|[bius]|a|em|strong|span|img|font|sup|sub|small|mark|code|center)\b[^<>]{0,2000}>|<!--[^<>]{0,2000}-->"
)


def without_tags(text: str) -> str:
    """Only tags of HTML go. Others, such as `<name>`, are a writer's own words."""
    # A raised footnote must not join the number before it.
    return _TAG.sub(lambda tag: " " if tag[1] else "", text.replace("<sup>", "^"))


@dataclass
class _Cell:
    rows: int
    columns: int
    words: list[str] = field(default_factory=list)


class _Rows(HTMLParser):
    """Keeps no tree, whose depth could cost without limit. A table in a cell is part of that cell's text."""

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[list[_Cell]] = []
        self._cell: _Cell | None = None
        self._depth = 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._depth += tag == "table"
        if self._depth <= 1 and tag == "tr":
            self.rows.append([])
        elif self._depth <= 1 and tag in ("td", "th") and self.rows:
            self._cell = _Cell(_span(dict(attrs).get("rowspan")), _span(dict(attrs).get("colspan")))
            self.rows[-1].append(self._cell)

    def handle_endtag(self, tag: str) -> None:
        if self._depth <= 1 and tag in ("td", "th", "tr", "table"):
            self._cell = None
        self._depth -= tag == "table"

    def handle_data(self, data: str) -> None:
        if self._cell and not self.cdata_elem:
            self._cell.words += data.split()


def table_cells(source: str) -> list[list[str]]:
    """The rows of a `<table>`. A cell that spans several rows is on each of them."""
    # Any word may be an attribute of a tag that is never closed.
    effort.spend(_TAG_WORK * source.count("<") + _WORD_WORK * len(re.findall(r"[\s/=&]+", source)))
    parser = _Rows()
    parser.feed(source)
    rows: list[list[str]] = []
    spanning: dict[int, tuple[int, str]] = {}
    for number, row in enumerate(parser.rows):
        cells: list[str] = []
        for cell in (*row, None):
            while spanning.get(len(cells), (0, ""))[0] > number:
                cells.append(spanning[len(cells)][1])
            if cell is not None:
                spanning[len(cells)] = number + cell.rows, (text := " ".join(cell.words))
                cells += [text, *[""] * (cell.columns - 1)]
        effort.spend(len(cells) + sum(map(len, cells)) // 4)
        rows.append(cells)
    return rows


def _span(value: object) -> int:
    return int(str(value)) if re.fullmatch(r"[1-9][0-9]?", str(value)) else 1
