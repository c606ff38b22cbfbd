"""The odds along one parameter as lines, and along two as a heat map."""

import time
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import htpy as h

from companion.core.errors import CompanionError
from companion.core.numbers import decimal_text, percent
from companion.dice.exact.distribution import Distribution, distribution
from companion.dice.limits import MAX_NUMBER
from companion.widgets.dice.query import Query
from companion.widgets.kit import charts, controls, parts

#: A phone has room for only so many columns.
_MOST_POINTS, _MOST_ROWS, _MOST_COLUMNS = 41, 31, 11
_MOST_LINES, _MOST_CHOICES = 8, 60
_POINTS_KEPT = 5000
#: A frame spends this long on new points. The rest follow in later frames, so the page stays live.
_SECONDS_A_FRAME = 0.25
_MEAN = "Mean"


class Asked(NamedTuple):
    """One expression of a query, at the sliders' values."""

    title: str
    values: dict[str, int]
    odds: Distribution


class _Point(NamedTuple):
    mean: Fraction | None
    chances: Mapping[str, Fraction]

    def figure(self, result: str) -> Fraction | None:
        return self.mean if result == _MEAN else self.chances.get(result, Fraction())


def _settings(query: Query, key: str, most: int) -> list[int]:
    _, low, high = query.slider(key)
    return list(range(low, high + 1, -(-(high - low) // (most - 1)) or 1))


def _ends(query: Query, key: str, name: str) -> h.Node:
    def field(end: str, label: str, value: int) -> h.Node:
        def move(to: int) -> None:
            query.narrow(key, **{end: to})

        return controls.number(f"{end}-{key}", label, value, low=-MAX_NUMBER, high=MAX_NUMBER, on_change=move)

    _, low, high = query.slider(key)
    return h.div(".fields", data_key=f"ends-{key}")[
        field("low", f"{name} from", low), field("high", f"{name} to", high)
    ]


class Sweeps:
    def __init__(self) -> None:
        self._points: dict[object, _Point | str] = {}
        self._deadline = 0.0
        self._faults: list[str] = []
        #: Whether the last frame lacked points for want of time.
        self.is_unfinished = False

    def _point(self, query: Query, asked: Asked, changes: Mapping[str, int]) -> _Point | None:
        values = {name: changes.get(name.casefold(), value) for name, value in asked.values.items()}
        key = (asked.odds.expression, *values.values(), query.depth, query.dialect)
        if key not in self._points:
            if time.monotonic() > self._deadline:
                self.is_unfinished = True
                return None
            try:
                odds = distribution(asked.odds.expression, values, query.depth, query.dialect)
                chances = {"yes": odds.mean} if odds.is_test else {} if odds.is_numeric else odds.by_label
                if odds.is_numeric and not asked.odds.is_numeric:
                    chances = odds.by_label
                self._points[key] = _Point(odds.mean if odds.is_numeric else None, chances)
            except CompanionError as error:
                self._points[key] = str(error).partition("\n")[0]
        point = self._points[key]
        if isinstance(point, str):
            self._faults.append(point)
            return None
        return point

    def card(self, query: Query, found: Sequence[Asked]) -> h.Node:
        self._deadline, self._faults, self.is_unfinished = time.monotonic() + _SECONDS_A_FRAME, [], False
        if len(self._points) > _POINTS_KEPT:
            self._points.clear()
        names = {name.casefold(): name for asked in found for name in asked.values}
        if not names:
            return None
        across = query.across if query.across in names else ""
        others = {key: name for key, name in names.items() if key != across}
        down = query.down if across and query.down in others else ""

        def picker(name: str, label: str, choices: Mapping[str, str], chosen: str) -> h.Node:
            return controls.select(name, label, choices, chosen, on_change=partial(setattr, query, name))

        pickers = [picker("across", "Sweep", {"": "Nothing", **names}, across)]
        if across and others:
            pickers.append(picker("down", "Against", {"": "Nothing", **others}, down))
        ends = [_ends(query, key, names[key]) for key in (across, down) if key]
        swept = [asked for asked in found if {across, down} & {name.casefold() for name in asked.values}]
        body: h.Node = parts.muted("Choose one parameter for lines, or two for a heat map.")
        if down:
            if len(_settings(query, across, _MOST_POINTS)) > len(_settings(query, down, _MOST_POINTS)):
                across, down = down, across
            grid = {
                (row, column): [self._point(query, asked, {across: column, down: row}) for asked in swept]
                for row in _settings(query, down, _MOST_ROWS)
                for column in _settings(query, across, _MOST_COLUMNS)
            }
            figures = _figures(swept, list(grid.values()))
            shown = query.shown if query.shown in figures else next(iter(figures), "")
            pickers.append(len(figures) > 1 and picker("shown", "Show", {key: key for key in figures}, shown))
            body = bool(figures) and _heat_map(names[down], names[across], grid, shown, *figures[shown])
        elif across:
            line = {
                setting: [self._point(query, asked, {across: setting}) for asked in swept]
                for setting in _settings(query, across, _MOST_POINTS)
            }
            body = _lines(names[across], line, _figures(swept, list(line.values())))
        return parts.card(
            "Sweep",
            h.div(".fields")[pickers],
            ends,
            body,
            self.is_unfinished and parts.muted("Still working out the rest…"),
            bool(self._faults) and parts.muted(f"Some settings are left out. {self._faults[0]}"),
        )


def _figures(swept: Sequence[Asked], places: Sequence[Sequence[_Point | None]]) -> dict[str, tuple[int, str]]:
    """By its label, each figure that can be drawn: the place of its expression, and a result or the mean."""
    figures = {}
    for at, asked in enumerate(swept):
        seen = [label for points in places if (point := points[at]) for label in point.chances]
        own = [] if asked.odds.is_numeric else list(asked.odds.by_label)
        for result in list(dict.fromkeys([*own, *seen]))[:_MOST_CHOICES] or [_MEAN]:
            label = result if result == _MEAN else f"Chance of {result}"
            figures[f"{asked.title}: {label}" if len(swept) > 1 else label] = at, result
    return figures


def _lines(
    name: str, line: Mapping[int, Sequence[_Point | None]], figures: Mapping[str, tuple[int, str]]
) -> h.Node:
    means: dict[str, list[tuple[int, Fraction]]] = {}
    chances: dict[str, list[tuple[int, Fraction]]] = {}
    for label, (at, result) in figures.items():
        found = [(setting, point.figure(result)) for setting, row in line.items() if (point := row[at])]
        series = means if result == _MEAN else chances
        series[label.replace("Chance of ", "")] = [(x, y) for x, y in found if y is not None]
    # There are only so many colours and dashes, so more lines go in another chart.
    labels = list(chances)
    groups = [labels[start : start + _MOST_LINES] for start in range(0, len(labels), _MOST_LINES)]
    return [
        bool(means) and charts.lines(f"Mean by {name}", means, x_label=name),
        [
            charts.lines(
                f"Chances by {name}",
                {label: chances[label] for label in group},
                x_label=name,
                y_text=lambda share: f"{share * 100:.3g}%",
            )
            for group in groups
        ],
    ]


def _heat_map(
    down: str,
    across: str,
    grid: Mapping[tuple[int, int], Sequence[_Point | None]],
    title: str,
    at: int,
    result: str,
) -> h.Node:
    figures = {place: point.figure(result) if (point := row[at]) else None for place, row in grid.items()}
    known = [figure for figure in figures.values() if figure is not None] or [Fraction()]
    low, high = min(known), max(known)
    places = 1 if max(high, -low) < 100 else 0
    rows, columns = (list(dict.fromkeys(axis)) for axis in zip(*grid, strict=True))

    def cell(figure: Fraction | None) -> h.Node:
        if figure is None:
            return h.td["–"]
        heat = float((figure - low) / (high - low)) if high > low else 0
        brief = decimal_text(figure, places) if result == _MEAN else percent(figure, 0).removesuffix("%")
        full = decimal_text(figure, 4) if result == _MEAN else percent(figure, 3)
        return h.td(style=f"--heat:{heat:.2f}", title=full)[brief]

    table = h.table(aria_label=f"{title} by {down} and {across}")[
        h.thead[h.tr[h.td, [h.th(scope="col")[column] for column in columns]]],
        h.tbody[
            [h.tr[h.th(scope="row")[row], [cell(figures[row, column]) for column in columns]] for row in rows]
        ],
    ]
    return [
        parts.muted(
            f"{title}{'' if result == _MEAN else ' in percent'}, with {across} across and {down} down."
        ),
        h.div(".dice-heat", tabindex="0")[table],
    ]
