"""A balance report as HTML: a page of its own, a notebook's output, or a part of the odds dashboard."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import htpy as h
from markupsafe import Markup

from companion.analysis.balance.cures import Cure
from companion.analysis.balance.findings import Finding
from companion.analysis.balance.report import Balance
from companion.analysis.balance.sections import Histogram, Scale, Section, Shown, basis, no_findings, sections
from companion.analysis.notebook import Table
from companion.core.errors import Refusal
from companion.core.files import Folder
from companion.core.numbers import percent
from companion.core.writing import write_whole

#: So many findings come first. Any others are folded away.
FEW = 5


def _interval(shown: Shown, scale: Scale) -> h.Node:
    def along(value: float) -> float:
        return round(100 * min(max((value - scale.low) / (scale.high - scale.low), 0), 1), 1)

    low, high = map(along, shown.estimate.interval)
    return h.span(".plot", aria_hidden="true")[
        scale.even is not None and h.i(".even", style=f"left:{along(scale.even)}%"),
        h.i(".range", style=f"left:{low}%;right:{100 - high:.1f}%"),
        h.i(".dot", style=f"left:{along(shown.estimate.value)}%"),
    ]


def _cell(cell: str | Shown) -> h.Node:
    if isinstance(cell, str):
        return h.td[cell]
    figure = h.span(".figure")[h.b[cell.value], " ", h.small[cell.interval]]
    return h.td(".drawn")[h.div[figure, _interval(cell, cell.scale)]] if cell.scale else h.td[figure]


def _histogram(histogram: Histogram) -> h.Node:
    most = max(share for _, _, share in histogram.bars)
    bars = [
        h.i(
            style=f"height:{100 * share / most:.0f}%",
            title=f"{low}{f' to {high}' * (low < high)}: {percent(share)}",
        )
        for low, high, share in histogram.bars
    ]
    ends = h.div(".ends")[h.span[str(histogram.bars[0][0])], h.span[str(histogram.bars[-1][1])]]
    caption = h.figcaption[histogram.title, " ", h.small[f"The tallest bar is {percent(most, 0)} of games."]]
    return h.figure[caption, h.div(".columns", aria_hidden="true")[bars], ends]


def _section(section: Section) -> h.Node:
    scales = (cell.scale for row in section.rows for cell in row if isinstance(cell, Shown))
    about = section.about + " The line marks an even share." * any(scale and scale.even for scale in scales)
    head = h.tr[[h.th(scope="col")[text] if text else h.td for text in section.headings]]
    table = h.table[h.thead[head], h.tbody[[h.tr[map(_cell, row)] for row in section.rows]]]
    return h.section[
        h.h2[section.title],
        about and h.p[about],
        table if section.rows else None,
        h.div(".figures")[map(_histogram, section.histograms)] if section.histograms else None,
    ]


def check_page_name(path: Folder) -> None:
    if Path(path).suffix.casefold() not in (".html", ".htm"):
        raise Refusal(f"A report is saved as an .html file, not as “{Path(path).name}”.")
    if not Path(path).resolve().parent.is_dir():
        raise Refusal(f"There is no folder {Path(path).parent} to save the report in.")


@dataclass(repr=False, eq=False)
class BalanceReport(Balance):
    """It displays in a notebook. `games`, `moves` and `choices` are pandas data frames."""

    def _commands(self, cure: Cure) -> h.Node:
        summary = h.summary[f"Try {cure.in_words}"]
        compare, tune = cure.commands(self.command)
        return h.details[
            summary, h.pre[compare], h.p["Or search for the value that evens it out:"], h.pre[tune]
        ]

    def drawn(self, offer: Callable[[Cure], h.Node] | None = None) -> h.Renderable:
        """`offer` draws the way to try a cure, in place of its commands."""

        def listed(findings: Sequence[Finding]) -> h.Node:
            return h.ul[
                [h.li[h.p[one.text], one.cure and (offer or self._commands)(one.cure)] for one in findings]
            ]

        first, more = self.findings[:FEW], self.findings[FEW:]
        findings = h.section(".findings")[
            h.h2["Findings"],
            listed(first) if first else h.p[no_findings(self)],
            h.details[h.summary[f"{len(more)} smaller"], listed(more)] if more else None,
            h.p(".basis")[basis(self)],
        ]
        style = h.style[Markup(Path(__file__).with_suffix(".css").read_text(encoding="utf-8"))]
        return h.div(".balance")[style, findings, map(_section, sections(self))]

    def html(self) -> str:
        """One page, which needs no other file and runs no script."""
        title = f"The balance of {self.title}"
        head = h.head[
            h.meta(charset="utf-8"),
            h.meta(name="viewport", content="width=device-width, initial-scale=1"),
            h.title[title],
        ]
        return str(h.html(lang="en")[head, h.body(".balance-page")[h.main[h.h1[title], self.drawn()]]])

    def save(self, path: Folder) -> Path:
        check_page_name(path)
        write_whole(Path(path), self.html())
        return Path(path)

    def _repr_html_(self) -> str:
        return str(self.drawn())

    def opening(self) -> str:
        """The findings, as text."""
        lines = [f"The balance of {self.title}", basis(self), ""]
        for finding in self.findings[:FEW]:
            lines.append(f"• {finding.text}")
            commands = finding.cure.commands(self.command) if finding.cure else ()
            lines += [f"  {way}: {command}" for way, command in zip(("Try", "Or"), commands, strict=False)]
        if more := self.findings[FEW:]:
            lines.append(f"Smaller ones: {', '.join(f'{one.about} ({one.kind})' for one in more)}.")
        return "\n".join(lines if self.findings else [*lines, no_findings(self)])

    def __repr__(self) -> str:
        parts = [self.opening()]
        for section in sections(self):
            table = repr(Table(section.headings, section.rows)) if section.rows else ""
            parts.append("\n".join(filter(None, [section.title, section.about, table])))
        return "\n\n".join(parts)
