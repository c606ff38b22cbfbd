"""One look for the charts and tables of the designers' notebooks."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from html import escape
from typing import TYPE_CHECKING

from companion.core.numbers import odds_text

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__ = ["Table", "chart"]

#: Told apart by lightness as well as by hue.
PALETTE = ("#5b3fa8", "#d9822b", "#1b8a7a", "#b3324b", "#5aa0d8", "#6b6577", "#8a9a1b", "#d276b8")


def chart(title: str, x: str = "", y: str = "", *, percent: bool = False, height: float = 3.4) -> "Axes":
    """Empty axes to draw on. `percent` labels chances from 0 to 1 on the vertical axis."""
    import matplotlib.pyplot as plt
    from matplotlib.ticker import PercentFormatter

    # A name with dollar signs in it is text, not a formula.
    plt.rcParams["text.parse_math"] = False
    _, axes = plt.subplots(figsize=(7.2, height), dpi=90, layout="constrained")
    axes.set_prop_cycle(color=PALETTE)
    axes.set_title(title, loc="left", fontweight="bold")
    axes.set(xlabel=x, ylabel=y, axisbelow=True)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", alpha=0.25)
    if percent:
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    return axes


class Table:
    """Rows that display as a table. A `Fraction` is shown as a chance: `5/18 (27.8%)`."""

    def __init__(self, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        self.headings = list(headings)
        self.rows = [
            [odds_text(cell) if isinstance(cell, Fraction) else str(cell) for cell in row] for row in rows
        ]

    def __repr__(self) -> str:
        return "\n".join(" | ".join(row) for row in (self.headings, *self.rows))

    def _repr_html_(self) -> str:
        def line(tag: str, cells: Sequence[str]) -> str:
            return (
                "<tr>"
                + "".join(f'<{tag} style="text-align:left">{escape(c)}</{tag}>' for c in cells)
                + "</tr>"
            )

        body = "".join(line("td", row) for row in self.rows)
        return f"<table><thead>{line('th', self.headings)}</thead><tbody>{body}</tbody></table>"
