"""The plain HTML in which rolls, odds and tables show in a notebook. It needs no stylesheet."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

import htpy as h

from companion.core.numbers import odds_text
from companion.core.plots import PALETTE

_MOST_ROWS = 120
_LEFT = "text-align:left"


def table(headings: Sequence[str], rows: Iterable[Sequence[h.Node]]) -> h.Node:
    listed = list(rows)
    body = [h.tr[[h.td(style=_LEFT)[cell] for cell in cells]] for cells in listed[:_MOST_ROWS]]
    more = len(listed) > _MOST_ROWS and h.p[f"… and {len(listed) - _MOST_ROWS:,} more rows."]
    return [h.table[h.thead[h.tr[[h.th(style=_LEFT)[text] for text in headings]]], h.tbody[body]], more]


def bar(chance: Fraction, tallest: Fraction, colour: int = 0) -> h.Node:
    width = 160 * float(chance / tallest) if tallest else 0
    return h.div(style=f"width:{width:.0f}px;height:0.8em;border-radius:2px;background:{PALETTE[colour % 8]}")


def chance_table(
    headings: Sequence[str], rows: Iterable[Sequence[h.Node]], chances: Sequence[Fraction]
) -> h.Node:
    """Each row ends in its chance, which has the last heading, and a bar."""
    tallest, pairs = max(chances, default=Fraction()), zip(rows, chances, strict=True)
    return table([*headings, ""], ([*row, odds_text(chance), bar(chance, tallest)] for row, chance in pairs))


def warnings(texts: Iterable[str]) -> h.Node:
    return [h.p[h.b["Warning: "], text] for text in texts]


def block(*children: h.Node) -> str:
    # Without these classes, JupyterLab would set the text between two dollar signs as mathematics.
    return str(h.div(".tex2jax_ignore.mathjax_ignore")[children])
