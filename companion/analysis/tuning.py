"""Searching for the dials that give measures the values that a designer wants."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product
from math import floor, inf, log10, prod
from pathlib import Path
from random import Random
from typing import Any, Self

from companion.analysis.estimates import Estimate, Figure, figure_text, value_of
from companion.analysis.measuring import Dials, Measures, measured, offered
from companion.analysis.notebook import Report
from companion.analysis.trial import Trial
from companion.core.dials import Dial, dials, find_dial, written
from companion.core.errors import CompanionError, Refusal, TableError, refusing
from companion.core.files import Folder
from companion.core.measures import Unmeasurable
from companion.core.names import find
from companion.core.numbers import exact
from companion.core.words import counted

Point = tuple[int, ...]
Span = str | Sequence[object]
TRIES_PER_DIAL = 60
MAX_TRIES = 100_000
#: Up to this many dials, the space is divided up. Beyond it, a population is evolved.
_FEW_DIALS = 3
#: What a setting that the game refuses scores. The optimisers need a finite number.
_REFUSED = 1e12
#: Missing a target outweighs any gain in a measure that is only to be made large or small.
_MISS = 1000
_MET = {True: "yes", False: "no", None: "too few games to tell"}


def _number(text: object, what: str) -> Fraction:
    typed = str(text).strip()
    with refusing(what):
        return exact(typed[:-1]) / 100 if typed.endswith("%") else exact(text)


@dataclass(frozen=True)
class Range:
    """The values that a dial may take: `low`, and `steps` more, each `step` above the last."""

    low: Fraction
    step: Fraction
    steps: int

    @classmethod
    def of(cls, key: str, dial: Dial, span: Span) -> Self:
        """Whole numbers if the dial and both ends are written without a point, and else 100 steps or more."""
        ends = span.split("..") if isinstance(span, str) else span
        if not dial.is_number:
            raise Refusal(f"{key} is not a number, so it cannot be varied. Set it, and compare.")
        if isinstance(ends, range) and ends:
            return cls(Fraction(min(ends[0], ends[-1])), Fraction(abs(ends.step)), len(ends) - 1)
        if not isinstance(ends, Sequence) or len(ends) != 2:
            raise Refusal(f"Write the range of {key} as LOW..HIGH, not “{span}”.")
        low, high = (_number(end, key) for end in ends)
        if low > high:
            raise Refusal(f"The range of {key} runs from low to high, but {written(low)} > {written(high)}.")
        whole = isinstance(dial.value, int) and not re.search("[./%]", "".join(map(str, ends)))
        step = Fraction(1) if whole or low == high else Fraction(10) ** floor(log10((high - low) / 100))
        if high - low >= Fraction(1, 100):
            step = max(step, Fraction(1, 1000))
        return cls(low, step, floor((high - low) / step))

    def value(self, place: int) -> Fraction | int:
        value = self.low + place * self.step
        return int(value) if value.denominator == 1 else value

    def nearest(self, value: Fraction) -> int:
        return min(max(round((value - self.low) / self.step), 0), self.steps)


@dataclass(frozen=True)
class Target:
    """Anything from `low` to `high`. With both at infinity, as far that way as can be had."""

    low: Fraction | float
    high: Fraction | float
    text: str
    tolerance: Fraction = Fraction(0)

    @classmethod
    def of(cls, name: str, wanted: object, tolerance: object = None) -> Self:
        text = str(wanted).strip()
        if isinstance(wanted, tuple | list):
            text = "..".join("" if end is None else str(end) for end in wanted)
        if text.casefold() in ("max", "min"):
            end = inf if text.casefold() == "max" else -inf
            return cls(end, end, text.casefold())
        low, dots, high = text.partition("..")
        if dots:
            target = cls(_number(low, name) if low else -inf, _number(high, name) if high else inf, text)
            if target.low > target.high or not (low or high):
                raise Refusal(f"The target of {name} must run from low to high, not “{text}”.")
            return target
        value = _number(wanted, name)
        if tolerance is not None:
            return cls(value, value, text, abs(_number(tolerance, "The tolerance")))
        usual = max(Fraction(1), abs(value)) / 200
        return cls(value, value, text, min(usual, abs(value) / 10 or usual))

    @property
    def is_extreme(self) -> bool:
        return self.text in ("max", "min")

    def loss(self, figure: Figure) -> float:
        value, (least, most) = value_of(figure), _interval(figure)
        if self.is_extreme:
            return float(-value if self.text == "max" else value)
        # An estimate is aimed well inside a range, so that fresh games will bear it out.
        margin = min(most - least, self.high - self.low) / 2 if most < inf else 0
        gap = max(self.low + margin - value, value - self.high + margin, 0)
        sizes = [abs(float(end)) for end in (self.low, self.high) if end not in (-inf, inf)]
        return _MISS * float(gap) / max(1, *sizes)

    def met_by(self, figure: Figure) -> bool | None:
        """An estimate settles it only if its whole interval lies on one side. Otherwise this is None."""
        if self.is_extreme:
            return True
        least, most = self.low - self.tolerance, self.high + self.tolerance
        low, high = _interval(figure)
        if least <= low and high <= most:
            return True
        return False if high < least or most < low else None


def _interval(figure: Figure) -> tuple[Fraction | float, Fraction | float]:
    return figure.interval if isinstance(figure, Estimate) else (figure, figure)


@dataclass(frozen=True, repr=False)
class Tuned(Report):
    """The nearest setting found, with its measures. Estimates among them come from fresh games."""

    best: Mapping[str, Fraction | int]
    measures: Measures
    met: bool
    was: Mapping[str, Any]
    targets: Mapping[str, Target]
    notes: tuple[str, ...]
    variant: Trial

    def save(self, folder: Folder) -> Path:
        """Write the tuned tables to a new folder, for `--tables`."""
        return self.variant.save(folder)

    def sections(self) -> list[tuple[list[str], list[list[str]]]]:
        settings = [[key, written(self.was[key]), written(value)] for key, value in self.best.items()]
        figures = [
            [
                name,
                self.targets[name].text,
                figure_text(figure),
                _MET[self.targets[name].met_by(figure)],
            ]
            for name, figure in self.measures.figures.items()
        ]
        return [(["Dial", "Was", "Best"], settings), (["Measure", "Target", "Value", "Met"], figures)]


class _Spent(Exception):
    """The search has used its tries, or can do no better."""


class _Search:
    """Scores each setting once. All of them meet the same luck, so chance does not favour any."""

    def __init__(
        self,
        trial: Trial,
        ranges: Mapping[str, Range],
        targets: Mapping[str, Target],
        tries: int,
        tried: Callable[[int, int], None] | None,
    ) -> None:
        self.trial, self.ranges, self.targets, self.tried = trial, ranges, targets, tried
        self.size = prod(span.steps + 1 for span in ranges.values())
        self.tries = self.limit = min(tries, self.size)
        known = dials(trial.files)
        self.start = tuple(span.nearest(known[key].value) for key, span in ranges.items())
        self.losses: dict[Point, float] = {}
        self.found: dict[Point, Measures] = {}
        self.refusals: list[CompanionError] = []
        #: One for each different set of simulated games.
        self.fingerprints: set[int] = set()

    def setting(self, point: Point) -> dict[str, Fraction | int]:
        return {key: span.value(place) for (key, span), place in zip(self.ranges.items(), point, strict=True)}

    def __call__(self, places: Iterable[Any]) -> float:
        point = tuple(round(place) for place in places)
        if point not in self.losses:
            if len(self.losses) >= self.limit:
                raise _Spent
            self.losses[point] = self._loss(point)
            if self.tried:
                self.tried(len(self.losses), self.tries)
        return self.losses[point]

    def _loss(self, point: Point) -> float:
        try:
            trial = self.trial.under(self.setting(point))
            found = measured(trial, list(self.targets))
        except (TableError, Unmeasurable) as refusal:
            self.refusals.append(refusal)
            return _REFUSED
        lighter = {name: replace(estimate, samples=None) for name, estimate in found.estimates.items()}
        self.found[point] = replace(found, figures={**found.figures, **lighter})
        if trial.fingerprints:
            self.fingerprints.add(hash(tuple(map(tuple, trial.fingerprints.values()))))
        return sum(target.loss(found.figures[name]) for name, target in self.targets.items())

    @property
    def best(self) -> Point:
        """Of settings that do equally well, the one nearest to the tables as they are."""

        def moved(point: Point) -> float:
            spans = zip(point, self.start, self.ranges.values(), strict=True)
            return sum(abs(place - was) / max(span.steps, 1) for place, was, span in spans)

        return min(self.losses, key=lambda point: (self.losses[point], moved(point)))

    def run(self) -> None:
        tops = [span.steps for span in self.ranges.values()]
        if self(self.start) == 0 and not any(target.is_extreme for target in self.targets.values()):
            return
        if self.size <= self.tries:
            for point in product(*(range(top + 1) for top in tops)):
                self(point)
            return
        self.limit = self.tries * 4 // 5
        with suppress(_Spent):
            self._optimise(tops)
        self.limit = self.tries
        with suppress(_Spent):
            self._polish(tops)

    def _optimise(self, tops: Sequence[int]) -> None:
        from scipy import optimize

        # Each whole place owns the unit around it.
        bounds = optimize.Bounds([-0.499] * len(tops), [top + 0.499 for top in tops])
        if len(tops) <= _FEW_DIALS:
            optimize.direct(self, bounds, maxfun=20 * self.tries)
            return
        population = max(1, min(5, self.tries // (12 * len(tops))))
        optimize.differential_evolution(
            self, bounds, x0=self.start, popsize=population, tol=0, polish=False, seed=self.trial.seed % 2**32
        )

    def _polish(self, tops: Sequence[int]) -> None:
        """Step to a better neighbour until there is none."""
        point = None
        while point != self.best:
            point = self.best
            for at, step in product(range(len(tops)), (-1, 1)):
                if 0 <= point[at] + step <= tops[at]:
                    self((*point[:at], point[at] + step, *point[at + 1 :]))


def tuned(
    trial: Trial,
    vary: Mapping[str, Span],
    target: Mapping[str, object],
    tries: int | None = None,
    tolerance: object = None,
    tried: Callable[[int, int], None] | None = None,
) -> Tuned:
    if not vary or not target:
        raise Refusal("Tuning needs at least one dial to vary and one measure to aim at.")
    if tries is not None and not 1 <= tries <= MAX_TRIES:
        raise Refusal(f"The number of tries must be from 1 to {MAX_TRIES:,}, not {tries:,}.")
    known, names = dials(trial.files), offered(trial, target)
    spans = {find_dial(known, key): span for key, span in vary.items()}
    ranges = {key: Range.of(key, known[key], span) for key, span in spans.items()}
    targets = {
        find(name, names, "measure"): Target.of(name, want, tolerance) for name, want in target.items()
    }
    search = _Search(trial, ranges, targets, tries or TRIES_PER_DIAL * len(ranges), tried)
    search.run()
    if not search.found:
        raise Refusal(f"None of the {len(search.losses)} settings tried can be used. {search.refusals[0]}")
    best, found = search.setting(search.best), search.found[search.best]
    variant = trial.under(best)
    if found.estimates:
        # The best of many settings was partly lucky in the search's games, so those would flatter it.
        variant = replace(variant, seed=Random(f"after {trial.seed}").randrange(10**6, 10**9))
        found = measured(variant, list(targets))
    met = {name: aim.met_by(found.figures[name]) for name, aim in targets.items()}
    notes = (*_verdict(search, met), *found.notes)
    return Tuned(
        best, found, all(met.values()), {key: known[key].value for key in best}, targets, notes, variant
    )


def _verdict(search: _Search, met: Mapping[str, bool | None]) -> list[str]:
    missed, unsure = ([name for name in met if met[name] is verdict] for verdict in (False, None))
    count, at_best = len(search.losses), search.found[search.best].figures
    scope = f"all {count:,} settings" if 1 < count == search.size else counted(count, "setting")
    if all(target.is_extreme for target in search.targets.values()):
        notes = [f"This is the best of {scope} tried."]
    elif unsure and not missed:
        notes = [
            f"Too few games to tell, after trying {scope}: the interval of {', '.join(unsure)} lies partly "
            "outside the target. Four times the games halve an interval. Or aim at a wider range."
        ]
    elif not missed:
        notes = [f"Met, after trying {scope}."]
    elif all(search.targets[name].met_by(at_best[name]) is not False for name in missed):
        notes = [
            f"Not met: fresh games did not bear out the search for {', '.join(missed)}. Play more games."
        ]
    else:
        is_certain = count == search.size and not search.fingerprints
        cannot = "cannot be met in these ranges" if is_certain else "was not met"
        notes = [f"The target {cannot}: {', '.join(missed)} still misses after trying {scope}."]
        notes.append("The setting shown is the nearest found.")
    if len(search.found) > 1:
        if len(search.fingerprints) == 1:
            notes.append("These dials changed no simulated game.")
        if len({tuple(found.values()) for found in search.found.values()}) == 1:
            notes.append("No setting that was tried moved these measures at all.")
    if search.refusals:
        notes.append(f"The game refused {len(search.refusals)} of the settings. {search.refusals[0]}")
    if search.fingerprints:
        notes.append(
            f"The search played on seed {search.trial.seed}. The figures shown are from fresh games."
        )
    return notes


def tune(
    game: Any,
    vary: Mapping[str, Span],
    target: Mapping[str, object],
    *,
    tables: Folder | None = None,
    dials: Dials | None = None,
    tries: int | None = None,
    tolerance: object = None,
    **sampling: Any,
) -> Tuned:
    """Vary dials, each from low to high, until measures reach their targets.

    A target is a number, a pair of bounds with None for an open end, `"max"` or `"min"`.

    >>> found = tune("gossip", {"severity.severe": (4, 8)}, {"severe_at_di_5": "1/12"})
    >>> found.best, found.met
    ({'severity.severe': 6}, True)
    """
    return tuned(Trial.of(game, tables, dials, **sampling), vary, target, tries, tolerance)
