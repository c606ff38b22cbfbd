"""Live gauges and charts, as HTML and inline SVG: a redraw takes milliseconds and loads no library."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from itertools import pairwise
from math import floor, log10

import htpy as h

from companion.core.numbers import decimal_text, odds_text
from companion.widgets.kit.parts import Mood

Number = int | float | Fraction
_DASHES = ("", "7 4", "2 4", "10 4 2 4", "14 5", "4 7", "1 3", "9 3 9 8")
_WIDTH, _LEFT, _RIGHT, _TOP, _BOTTOM = 480, 50, 14, 12, 28
#: Points that lie closer than this get no dots, which would run together.
_DOT_SPACING = 16


def _share(value: Number, whole: Number) -> str:
    return f"{max(0.0, min(100.0, 100 * float(value) / float(whole or 1))):.1f}%"


def gauge(
    label: str,
    value: int | Fraction,
    high: int | Fraction = 100,
    *,
    danger: tuple[Number, Number] | None = None,
    line: Number | None = None,
    note: h.Node = None,
    mood: Mood = "accent",
    shown: str = "",
) -> h.Renderable:
    """A meter from 0 to `high`, with a hatched `danger` band and a `line`. Within the band it says so."""
    endangered = danger is not None and danger[0] <= value <= danger[1]
    band = danger and h.i(
        ".band", style=f"left:{_share(danger[0], high)};width:{_share(danger[1] - danger[0], high)}"
    )
    mark = line is not None and h.i(".line", style=f"left:{_share(line, high)}")
    reading = {
        "aria-valuemin": "0",
        "aria-valuemax": decimal_text(high),
        "aria-valuenow": decimal_text(value),
    }
    return h.div(f".gauge.{'bad' if endangered else mood}")[
        h.div[h.span[label], endangered and h.em["⚠ danger"], h.b[shown or decimal_text(value, 1)]],
        h.div(".track", reading, role="meter", aria_label=label)[
            h.i(".fill", style=f"width:{_share(value, high)}"), band, mark
        ],
        note and h.small[note],
    ]


def track(value: Number, whole: Number) -> h.Renderable:
    """One bar with no label."""
    return h.span(".track")[h.i(".fill", style=f"width:{_share(value, whole)}")]


def bars(rows: Sequence[tuple[h.Node, Number, str]], high: Number | None = None) -> h.Renderable:
    """Rows of `(label, value, caption)`. A full bar is `high`, or else the largest value."""
    full = high or max((value for _, value, _ in rows), default=1)
    return h.div(".bars")[
        [h.div[h.span[label], track(value, full), h.b[caption]] for label, value, caption in rows]
    ]


def odds_bars(odds: Mapping[str, Fraction]) -> h.Renderable:
    return bars([(label, chance, odds_text(chance)) for label, chance in odds.items()], 1)


def _ticks(low: float, high: float, whole: bool = False) -> list[float]:
    rough = (high - low) / 5
    power = 10.0 ** floor(log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough * 0.999)
    step = max(step, 1) if whole else step
    first = -floor(-low / step + 1e-9)
    return [index * step for index in range(first, floor(high / step + 1e-9) + 1)]


def lines(
    title: str,
    series: Mapping[str, Sequence[tuple[Number, Number]]],
    *,
    x_label: str = "",
    x_range: tuple[Number, Number] | None = None,
    y_range: tuple[Number, Number] | None = None,
    y_text: Callable[[float], str] = lambda value: f"{value:g}",
    height: int = 220,
) -> h.Renderable:
    """A line per series of `(x, y)` points, told apart by dashes as well as by colour."""
    xs = [float(x) for points in series.values() for x, _ in points] or [0.0]
    ys = [float(y) for points in series.values() for _, y in points] or [0.0]
    x_low, x_high = map(float, x_range or (min(xs), max(xs)))
    y_low, y_high = map(float, y_range or (min(0.0, *ys), max(ys)))
    x_high, y_high = x_high if x_high > x_low else x_low + 1, y_high if y_high > y_low else y_low + 1

    def across(x: Number) -> str:
        return f"{_LEFT + (float(x) - x_low) / (x_high - x_low) * (_WIDTH - _LEFT - _RIGHT):.1f}"

    def up(y: Number) -> str:
        return f"{height - _BOTTOM - (float(y) - y_low) / (y_high - y_low) * (height - _TOP - _BOTTOM):.1f}"

    drawing: list[h.Node] = []
    for y in _ticks(y_low, y_high):
        drawing.append(h.line(".rule", x1=_LEFT, x2=_WIDTH - _RIGHT, y1=up(y), y2=up(y)))
        drawing.append(h.text(x=_LEFT - 6, y=up(y), dy=4, text_anchor="end")[y_text(y)])
    for x in _ticks(x_low, x_high, whole=all(x.is_integer() for x in xs)):
        drawing.append(h.text(x=across(x), y=height - 8, text_anchor="middle")[f"{x:g}"])
    legend = []
    for index, (name, points) in enumerate(series.items()):
        stroke = {
            "style": f"stroke:var(--series-{index % 8 + 1})",
            "stroke-dasharray": _DASHES[index % 8] or None,
        }
        drawing.append(
            h.polyline(".series", stroke, points=" ".join(f"{across(x)},{up(y)}" for x, y in points))
        )
        places = [float(across(x)) for x, _ in points]
        if all(abs(right - left) >= _DOT_SPACING for left, right in pairwise(places)):
            fill = f"fill:var(--series-{index % 8 + 1})"
            drawing += [h.circle(cx=across(x), cy=up(y), r=3, style=fill) for x, y in points]
        sample = h.svg(width=28, height=8, aria_hidden="true")[
            h.polyline(".series", stroke, points="0,4 28,4")
        ]
        legend.append(h.span[sample, name])
    return h.figure(".chart")[
        h.svg(viewBox=f"0 0 {_WIDTH} {height}", role="img", aria_label=title)[drawing],
        h.figcaption[legend, x_label and h.span(".muted")[f"→ {x_label}"]],
    ]
