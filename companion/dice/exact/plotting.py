"""Odds as matplotlib charts."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from companion.core.plots import chart
from companion.dice.exact.grouping import (
    MOST_BANDS,
    Chances,
    axis_label,
    curve,
    shared_bands,
    shared_labels,
    view_named,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes


_MARKERS = "os^Dv<>p"


def plot_odds(odds: Sequence[Chances], names: Sequence[str], view: str) -> "Axes":
    from matplotlib.ticker import MaxNLocator

    view = view_named(view)
    if view == "exactly" and not all(item.is_numeric for item in odds):
        return _plot_named(odds, names)
    bands = shared_bands(odds, 400)
    axes = chart(
        f"Chance of {view.replace('_', ' ')} each total", axis_label(view, bands), "chance", percent=True
    )
    for index, (name, item) in enumerate(zip(names, odds, strict=True)):
        marker = _MARKERS[index % len(_MARKERS)] if len(bands) <= 60 else ""
        places, chances = zip(*curve(item, view, bands), strict=True)
        axes.plot(places, [float(chance) for chance in chances], marker=marker, markersize=4, label=name)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set_ylim(bottom=0)
    axes.legend(frameon=False)
    return axes


def _plot_named(odds: Sequence[Chances], names: Sequence[str]) -> "Axes":
    rows = shared_labels(odds, MOST_BANDS)
    axes, width = chart("Chance of each result", "result", "chance", percent=True), 0.8 / len(odds)
    for index, name in enumerate(names):
        places = [place - 0.4 + (index + 0.5) * width for place in range(len(rows))]
        axes.bar(places, [float(row[index]) for row in rows.values()], width, label=name[:60])
    axes.set_xticks(range(len(rows)), list(rows), rotation=30, ha="right")
    axes.legend(frameon=False)
    return axes
