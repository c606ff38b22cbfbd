"""How rolls, odds and tables show in a notebook: plain HTML that needs no plotting library or stylesheet."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

import htpy as h

from companion.analysis.notebook import PALETTE
from companion.core.numbers import odds_text, percent
from companion.dice.comparison import SUMMARY, Comparison
from companion.dice.distribution import Distribution
from companion.dice.rolling import Die, Rolled

if TYPE_CHECKING:
    from companion.dice.fitting import Design
    from companion.dice.tables.drawing import Drawn
    from companion.dice.tables.nesting import Results
    from companion.dice.tables.shelf import Table

_MOST_BANDS = 40
_MOST_ROWS = 120
_LEFT = "text-align:left"


def _table(headings: Sequence[str], rows: Iterable[Sequence[h.Node]]) -> h.Node:
    listed = list(rows)
    body = [h.tr[[h.td(style=_LEFT)[cell] for cell in cells]] for cells in listed[:_MOST_ROWS]]
    more = len(listed) > _MOST_ROWS and h.p[f"… and {len(listed) - _MOST_ROWS:,} more rows."]
    return [h.table[h.thead[h.tr[[h.th(style=_LEFT)[text] for text in headings]]], h.tbody[body]], more]


def _bar(chance: Fraction, tallest: Fraction, colour: int = 0) -> h.Node:
    width = 160 * float(chance / tallest) if tallest else 0
    return h.div(style=f"width:{width:.0f}px;height:0.8em;border-radius:2px;background:{PALETTE[colour % 8]}")


def _block(*children: h.Node) -> str:
    # Without these classes, JupyterLab would set the text between two dollar signs as mathematics.
    return str(h.div(".tex2jax_ignore.mathjax_ignore")[children])


def odds_html(odds: Distribution) -> str:
    bands = [(low, high, odds.between(low, high)) for low, high in odds.bands(_MOST_BANDS)]
    tallest = max(chance for _, _, chance in bands)
    rows: list[list[h.Node]] = [
        [odds.band_label(low, high), odds_text(chance), _bar(chance, tallest), percent(odds.at_least(low))]
        for low, high, chance in bands
    ]
    heading = h.p[h.b[odds.expression], f": {odds.summary}", h.br, odds.reading]
    return _block(heading, _table(["Total", "Chance", "", "At least"], rows))


def comparison_html(comparison: Comparison) -> str:
    means = [item.mean for item in comparison.odds]
    tallest = max(means) if min(means) >= 0 else Fraction()
    rows: list[list[h.Node]] = [
        [*cells[:2], _bar(mean, tallest, index), *cells[2:]]
        for index, (cells, mean) in enumerate(zip(comparison.summary(), means, strict=True))
    ]
    return _block(_table([*SUMMARY[:2], "", *SUMMARY[2:]], rows))


def _die(die: Die) -> h.Node:
    style = "display:inline-block;margin:1px 2px;padding:1px 7px;border:1px solid #888;border-radius:5px"
    return h.span(style=style)[str(die)] if die.kept else h.s(style=f"{style};opacity:0.6")[die.faces]


def roll_html(rolled: Rolled) -> str:
    rows: list[list[h.Node]] = [[name, [_die(die) for die in dice]] for name, dice in rolled.pools]
    heading = h.p[h.b[f"{rolled.expression} → {rolled.answer}"], h.br, rolled.reading]
    return _block(heading, _table(["Dice", "Faces"], rows) if rows else None)


def table_html(table: "Table") -> str:
    chances = table.odds()
    tallest = max(chances)
    rows: list[list[h.Node]] = [
        [
            row.range,
            [table.labels[index], h.br, h.small[table.details(index)]],
            odds_text(chance),
            _bar(chance, tallest),
        ]
        for index, (row, chance) in enumerate(zip(table.rows, chances, strict=True))
    ]
    warnings = [h.p[f"⚠ {warning}"] for warning in table.warnings()]
    return _block(h.p[h.b[table.name]], _table([table.die, "Result", "Chance", ""], rows), warnings)


def results_html(results: "Results") -> str:
    ranked = sorted(results.items(), key=lambda item: -item[1])
    rows: list[list[h.Node]] = [
        [text, odds_text(chance), _bar(chance, ranked[0][1])] for text, chance in ranked
    ]
    return _block(_table(["In the end", "Chance", ""], rows))


def drawn_html(drawn: "Drawn") -> str:
    details = drawn.details and f" — {drawn.details}"
    return _block(h.p[h.b[drawn.text], details], h.ul[[h.li[step] for step in drawn.trail]])


def design_html(design: "Design") -> str:
    chances = design.table.odds()
    rows: list[list[h.Node]] = [
        [*cells, _bar(chance, max(chances))] for cells, chance in zip(design.lines(), chances, strict=True)
    ]
    return _block(_table([design.table.die, "Result", "Wanted", "Gets", ""], rows), h.p[design.verdict])
