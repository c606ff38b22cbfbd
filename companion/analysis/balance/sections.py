"""A balance report in words and tables, which a page and a terminal each lay out in their own way."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import inf
from statistics import fmean
from typing import NamedTuple

from companion.analysis.balance.arena import Sample
from companion.analysis.balance.effects import Mean
from companion.analysis.balance.figures import Figures, rate
from companion.analysis.balance.findings import signed
from companion.analysis.balance.playtests import ENOUGH
from companion.analysis.balance.report import Balance
from companion.analysis.estimates import UNBOUNDED, Estimate, mean_of, number_text
from companion.analysis.standings import RIVALS, SCORE, TABLE
from companion.core.numbers import percent
from companion.core.words import counted, spoken

_MOST_CHOICES, _BARS = 400, 20


class Scale(NamedTuple):
    low: float
    high: float
    #: Where an even share, or no effect, lies.
    even: float | None = None


@dataclass(frozen=True)
class Shown:
    """An estimate in a table. With a scale it is also drawn."""

    estimate: Estimate
    worded: Callable[[float], str] = percent
    scale: Scale | None = None

    @property
    def value(self) -> str:
        return self.worded(self.estimate.value)

    @property
    def interval(self) -> str:
        low, high = self.estimate.interval
        return "" if low == high or (low, high) == UNBOUNDED else f"{self.worded(low)} to {self.worded(high)}"

    def __str__(self) -> str:
        return f"{self.value} ({self.interval})" if self.interval else self.value


Row = list[str | Shown]


class Histogram(NamedTuple):
    title: str
    #: Each bar's lowest and highest value, and its share of the games.
    bars: list[tuple[int, int, float]]


class Section(NamedTuple):
    title: str
    about: str
    headings: Sequence[str] = ()
    rows: Sequence[Row] = ()
    histograms: Sequence[Histogram] = ()


def basis(report: Balance) -> str:
    n, each = (
        len(next(iter(report.samples.values())).games),
        " at each number of players" * (len(report.samples) > 1),
    )
    return (
        f"Estimates from {counted(n, 'game')}{each} by the {report.bot} bot, with seed {report.seed}. "
        "Ranges are 95% intervals. People may play otherwise."
    )


def no_findings(report: Balance) -> str:
    edges = sorted(one.edge.margin(0.05) for one in report.effects.choices if one.edge)
    if not edges:
        return "Nothing stands out, but these games are too few to weigh any choice."
    in_points = not report.figures[min(report.figures)].standings.is_by_payoff
    usual = (
        signed(edges[len(edges) // 2], in_points=in_points).replace("+", "±")
        + " points of win chance" * in_points
    )
    return (
        f"Nothing is both sure and large enough to matter. A choice is known to about {usual}, "
        "and more games would settle any figure that looks large."
    )


def _wins(figures: Figures) -> Iterator[tuple[str, Shown]]:
    standings = figures.standings
    if standings.kind in (SCORE, TABLE):
        what, estimate = figures.headline()
        yield (
            what,
            Shown(estimate, number_text) if standings.kind == SCORE else Shown(estimate, scale=Scale(0, 1)),
        )
        return
    for side, has_won in figures.sides.items():
        yield f"Won by {side}", Shown(rate(list(map(has_won, figures.results))), scale=Scale(0, 1, 0.5))
    even = fmean(seat.value for seat in figures.seats)
    for seat, wins in enumerate(figures.seats):
        yield (
            f"Won by seat {seat + 1}",
            Shown(
                wins, scale=Scale(0, min(1, max(2 * even, *(one.interval[1] for one in figures.seats))), even)
            ),
        )
    for seat in range(standings.players if standings.is_by_payoff else 0):
        yield (
            f"Payoff of seat {seat + 1}",
            Shown(mean_of([one[seat] for one in figures.results]), partial(signed, in_points=False)),
        )


def _who_wins(report: Balance) -> Section:
    kind, rows = report.figures[min(report.figures)].standings.kind, list[Row]()
    for players, figures in report.figures.items():
        rows += [[str(players) if not at else "", *row] for at, row in enumerate(_wins(figures))]
    if kind in (SCORE, TABLE):
        title = "The score" if kind == SCORE else "How often it is won"
        is_one = len(report.figures) == 1
        return Section(title, "", ["Players", "", "Estimate"][is_one:], [row[is_one:] for row in rows])
    about = "A tie is shared." if kind == RIVALS else "A team’s win is a win for each member."
    return Section("Who wins", about, ["Players", "", "Share of games"], rows)


def _histogram(title: str, lengths: Sequence[int]) -> Histogram:
    low, width = min(lengths), (max(lengths) - min(lengths)) // _BARS + 1
    counts = Counter((length - low) // width for length in lengths)
    starts = ((at, low + at * width) for at in range(max(counts) + 1))
    return Histogram(title, [(start, start + width - 1, counts[at] / len(lengths)) for at, start in starts])


def _length(report: Balance) -> Section:
    rows, histograms = list[Row](), []
    has_ties = report.figures[min(report.figures)].standings.kind not in (SCORE, TABLE)
    for players, figures in report.figures.items():
        low, high = figures.usual_lengths
        rows.append(
            [
                str(players),
                Shown(figures.length, "{:.1f}".format),
                f"{low} to {high}" if low < high else str(low),
                Shown(figures.ties),
            ]
        )
        if low < high:
            title = f"{spoken(report.unit)} in a game" + f" of {players}" * (len(report.figures) > 1)
            histograms.append(_histogram(title, [one.length for one in figures.games]))
    headings = ["Players", f"Mean {report.unit}", "Nine games of ten", "Ties"]
    shown = slice(0 if has_ties or len(rows) > 1 else 1, 4 if has_ties else 3)
    title = "Length and ties" if has_ties else "Length"
    return Section(title, "", headings[shown], [row[shown] for row in rows], histograms)


def _half_time(report: Balance) -> Iterator[Section]:
    if report.figures[min(report.figures)].standings.kind != RIVALS:
        return
    title = "Can the leader be caught?"
    if not (halves := {players: one.half_time for players, one in report.figures.items() if one.half_time}):
        yield Section(title, "No field shows who is ahead at half-time.")
        return
    rows: list[Row] = [
        [str(players), Shown(half.leader_wins, scale=Scale(0, 1, 1 / players))]
        for players, half in halves.items()
    ]
    field = spoken(next(iter(halves.values())).field).lower()
    about = f"Of the games in which one seat leads in {field} at half-time."
    yield Section(title, about, ["Players", "The leader at half-time wins"], rows)


def _tournament(report: Balance) -> Iterator[Section]:
    if not report.bouts or not (report.bouts[1:] or report.bouts[0].among):
        return
    figures, skills = report.figures[min(report.figures)], list(map(report.skill, report.bouts))
    even = fmean(seat.value for seat in figures.seats) if report.bouts[0].among else None
    shown = [
        Shown(one, number_text) if figures.standings.is_by_payoff else Shown(one, scale=Scale(0, 1, even))
        for one in skills
    ]
    rows: list[Row]
    if even is None:
        rows = [
            [bout.bot, one, f"{len(bout.results):,}"] for bout, one in zip(report.bouts, shown, strict=True)
        ]
        yield Section(
            "How much skill matters",
            "Each bot plays the whole table.",
            ["Bot", figures.headline()[0], "Games"],
            rows,
        )
        return
    rows = [
        [bout.bot, bout.among, one, f"{len(bout.results):,}"]
        for bout, one in zip(report.bouts, shown, strict=True)
    ]
    about = f"With {min(report.figures)} players, one bot takes each seat in turn, and another all the rest."
    gets = "Mean payoff" if figures.standings.is_by_payoff else "Wins"
    yield Section("How much skill matters", about, ["Bot", "Against", gets, "Games"], rows)


def _choices(report: Balance) -> Iterator[Section]:
    if not (weighed := report.effects.choices):
        return
    often = {one.choice for one in sorted(weighed, key=lambda one: -one.offered)[:_MOST_CHOICES]}
    in_points = not report.figures[min(report.figures)].standings.is_by_payoff
    reach = max(
        [
            report.effects.spread / 4,
            *(1.15 * abs(one.edge.value) for one in weighed if one.edge and one.edge.n > 50),
        ]
    )

    def shown(mean: Mean | None, in_points: bool, scale: Scale | None = None) -> str | Shown:
        return Shown(mean.estimate, partial(signed, in_points=in_points), scale) if mean else "too few"

    rows: list[Row] = [
        [
            spoken(one.choice.text),
            f"{percent(one.taken / one.offered, 0)} of {one.offered:,}",
            shown(one.effect, False),
            shown(one.edge, in_points, Scale(-reach, reach, 0)),
        ]
        for one in sorted(weighed, key=lambda one: (one.choice.family, -one.edge.value if one.edge else inf))
        if one.choice in often
    ]
    about = (
        "Where a choice was open, the game was played on with it and without, on the same luck. Its effect "
        "is what it adds to the mover’s payoff, against what the bot does there. Its edge is what it adds "
        f"{'in points of win chance' if in_points else 'to the payoff'}, against another choice of its kind."
    )
    if len(weighed) > len(rows):
        about += f" These are the {len(rows)} of {len(weighed):,} that were open most often."
    yield Section("Cards and moves", about, ["Choice", "Taken when open", "Effect", "Edge"], rows)


def beside_the_bots(report: Balance) -> Iterator[Section]:
    if not report.playtests:
        return
    rows, notes, whole = list[Row](), [], Sample()
    for players, people in report.people.items():
        whole.add(report.playtests.samples[players])
        bots, n = report.figures.get(players), len(people.games)
        theirs = dict(_wins(bots)) if bots else {}
        rows.append([f"Games of {players}", f"{n:,}", f"{len(bots.games):,}" if bots else "none"])
        for what, shown in _wins(people):
            scale = shown.scale and shown.scale._replace(high=1)
            rows.append(
                [
                    what,
                    replace(shown, scale=scale),
                    replace(theirs[what], scale=scale) if what in theirs else "",
                ]
            )
        if people.length.value:
            rows.append(
                [
                    f"Mean {report.unit}",
                    *(Shown(one.length, "{:.1f}".format) if one else "" for one in (people, bots)),
                ]
            )
        if n < ENOUGH:
            few = f"{counted(n, 'game')} {'is' if n == 1 else 'are'} too few to judge"
            notes.append(f"With {counted(players, 'player')}, {few}: even a large gap needs {ENOUGH}.")
    for one in report.effects.choices:
        if offered := whole.offered[one.choice]:
            taken = (
                f"{percent(a / b, 0)} of {b:,}"
                for a, b in ((whole.taken[one.choice], offered), (one.taken, one.offered))
            )
            rows.append([f"{spoken(one.choice.text)}, when open", *taken])
    about = " ".join(
        [
            *(notes if rows else ["No game was finished by people, which is too few to judge."]),
            *report.playtests.notes,
        ]
    )
    yield Section("People beside the bots", about, ["", "People", "Bots"], rows)


def sections(report: Balance) -> list[Section]:
    return [
        _who_wins(report),
        _length(report),
        *_half_time(report),
        *_tournament(report),
        *_choices(report),
        *beside_the_bots(report),
    ]
