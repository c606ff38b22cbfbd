"""Table design in reverse: from the odds that a designer wants to the closest ranges on a die."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from math import lcm

import htpy as h

from companion.core.errors import Refusal, refusing
from companion.core.numbers import decimal_text, exact, odds_text, percent
from companion.dice import display
from companion.dice.tables.layout import die_odds
from companion.dice.tables.model import RollTable, Row
from companion.dice.tables.shelf import Shelf, Table

#: Rows times totals.
MAX_FIT = 50_000


@dataclass(frozen=True, repr=False)
class Design:
    table: Table
    wanted: list[Fraction]
    #: What the odds added up to, if they were percentages and that was not 100%.
    rescaled_from: Fraction | None = None

    @property
    def ranges(self) -> dict[str, str]:
        return {row.text: row.range for row in self.table.rows}

    @property
    def error(self) -> Fraction:
        """The share of all rolls that land on another row than was wanted."""
        gaps = (abs(got - wish) for got, wish in zip(self.table.odds(), self.wanted, strict=True))
        return sum(gaps, Fraction()) / 2

    @property
    def verdict(self) -> str:
        text = "The odds are exactly as wanted."
        if self.error:
            text = f"{percent(self.error)} of rolls land on another row than you wanted."
        if self.rescaled_from:
            total = decimal_text(100 * self.rescaled_from)
            text += f" Your odds add up to {total}%, so they were scaled to 100%."
        return text

    def lines(self) -> list[list[str]]:
        rows = zip(self.table.rows, self.wanted, self.table.odds(), strict=True)
        return [[row.range, row.text, percent(wish), odds_text(got)] for row, wish, got in rows]

    def __repr__(self) -> str:
        return "\n".join(
            f"{span}: {text}, wanted {wish}, gets {got}" for span, text, wish, got in self.lines()
        )

    def _repr_html_(self) -> str:
        headings, rows = [self.table.die, "Result", "Wanted", "Gets"], [line[:3] for line in self.lines()]
        return display.block(display.chance_table(headings, rows, self.table.odds()), h.p[self.verdict])


def design(wanted: Mapping[str, object], die: str, *, name: str = "Designed table") -> Design:
    """Unbroken ranges, in the order given, with the least total difference from the wanted odds.

    The odds may be percentages, fractions or weights; they count in proportion.
    Each row gets at least one total.

    >>> design({"Rain": 25, "Sun": 75}, "d20").ranges
    {'Rain': '1–5', 'Sun': '6–20'}
    """
    wishes = [_wish(text, value) for text, value in wanted.items()]
    if not wishes:
        raise Refusal("Give at least one row with the odds that you want for it.")
    # Beside 10%, a bare 25 could be 25% or 250 times as likely.
    has_percentages = any(map(_is_percentage, wanted.values()))
    for value, wish in zip(wanted.values(), wishes, strict=True):
        if has_percentages and wish >= 1 and not _is_percentage(value):
            raise Refusal(f"Some odds are percentages, so “{value}” could mean two things. Write {value}%.")
    total = sum(wishes, Fraction())
    rescaled_from = total if total != 1 and has_percentages else None
    wishes = [wish / total for wish in wishes]
    odds = die_odds(die)
    if len(wishes) > len(odds):
        raise Refusal(f"{die} has only {len(odds)} totals, too few for {len(wishes)} rows.")
    if len(wishes) * len(odds) > MAX_FIT:
        raise Refusal(f"The rows times the totals of the die may come to at most {MAX_FIT:,}.")
    cuts = _best_cuts(odds.running, wishes)
    rows = (
        Row(spans=((odds.totals[start], odds.totals[stop - 1]),), text=text)
        for text, start, stop in zip(wanted, cuts, cuts[1:], strict=False)
    )
    return Design(Shelf([RollTable(name=name, die=die, rows=tuple(rows))])[0], wishes, rescaled_from)


def _is_percentage(value: object) -> bool:
    return isinstance(value, str) and value.strip().endswith("%")


def _wish(text: str, value: object) -> Fraction:
    with refusing(f"The odds of “{text[:40]}”"):
        wish = exact(str(value).strip()[:-1]) / 100 if _is_percentage(value) else exact(value)
    if wish <= 0:
        raise Refusal(f"The odds of “{text[:40]}” must be above zero.")
    return wish


def _best_cuts(running: Sequence[int], wishes: Sequence[Fraction]) -> list[int]:
    """Where each row starts among the totals, and where the last one ends."""
    scale, count = lcm(*(wish.denominator for wish in wishes)), len(running) - 1
    whole = running[-1] * scale
    # Of equally close tables, the one that spreads its error most evenly wins.
    tie_break = 4 * whole * whole

    def total(before: dict[int, int], target: int, start: int, stop: int) -> int:
        miss = abs((running[stop] - running[start]) * scale - target)
        return before[start] + miss * tie_break + miss * miss

    best, starts = {0: 0}, []
    for index, wish in enumerate(wishes):
        cost = partial(total, best, int(wish * whole))
        chosen = _best_starts(cost, range(index + 1, count - (len(wishes) - index) + 2), min(best), max(best))
        best = {stop: cost(start, stop) for stop, start in chosen.items()}
        starts.append(chosen)
    cuts = [count]
    for chosen in reversed(starts):
        cuts.insert(0, chosen[cuts[0]])
    return cuts


def _best_starts(cost: Callable[[int, int], int], stops: range, first: int, last: int) -> dict[int, int]:
    """The cost is convex in a row's width, so a later stop never has an earlier best start."""
    if not stops:
        return {}
    middle = len(stops) // 2
    stop = stops[middle]
    start = min(range(first, min(last, stop - 1) + 1), key=lambda start: cost(start, stop))
    earlier = _best_starts(cost, stops[:middle], first, start)
    later = _best_starts(cost, stops[middle + 1 :], start, last)
    return earlier | {stop: start} | later
