"""What a report says first: only what is both beyond doubt and large enough to matter.

Every test of one report shares one small risk of a false alarm, in equal parts (Bonferroni).
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, median, pstdev
from typing import Any, NamedTuple

from companion.analysis.balance.choices import Choice
from companion.analysis.balance.cures import Cure, cure_for
from companion.analysis.balance.effects import Effects, Mean, Weighed, mean_by_game
from companion.analysis.balance.figures import Figures
from companion.analysis.estimates import Estimate, share, with_interval
from companion.analysis.standings import RIVALS, TABLE, TEAMS
from companion.core.dials import Dial
from companion.core.numbers import percent
from companion.core.words import counted, spoken
from companion.rules.cards import cards_of

_RISK = 0.01
#: In standard deviations of what seats play for. Where two play to win, they are 5 and 3 points in 100.
_CHOICE_MATTERS, _SEAT_MATTERS = 0.1, 0.06
#: A choice that is taken this seldom is as good as never taken, and likewise for always.
_SELDOM = 0.02
#: A strong choice is named before a weak one, unless it is less than this share as large.
_STRONG_FIRST = 0.6
_FEWEST_GAMES = 20
#: The shares of games that are too many: for a team, for a table, for the half-time leader, and for ties.
_LOPSIDED, _FOREGONE, _RUNAWAY, _TIED = 0.65, 0.95, 0.9, 0.5


class Finding(NamedTuple):
    kind: str
    about: str
    text: str
    #: In standard deviations, so that the largest can come first.
    weight: float
    size: Estimate | None = None
    cure: Cure | None = None


def signed(value: float, *, in_points: bool) -> str:
    return (f"{100 * value:+z.1f}" if in_points else f"{value:+z.{2 if abs(value) < 10 else 1}f}").replace(
        "-", "−"
    )


@dataclass
class Judge:
    figures: Mapping[int, Figures]
    effects: Effects
    bot: str
    tables: Any
    dials: Mapping[str, Dial]
    #: The names of the declared moves, of a game in one file.
    moves: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        self._risk = _RISK / (2 * len(self.effects.choices) + sum(players + 3 for players in self.figures))
        self._matters = _CHOICE_MATTERS * self.effects.spread
        self._in_points = not next(iter(self.figures.values())).standings.is_by_payoff

    def findings(self) -> list[Finding]:
        if min(len(one.games) for one in self.figures.values()) < _FEWEST_GAMES:
            return []
        found = [*self._choices(), *self._never_open()]
        for players, figures in self.figures.items():
            found += [*self._seat(players, figures), *self._shape(players, figures)]
        return sorted(found, key=lambda finding: -finding.weight)

    def _amount(self, mean: Mean) -> str:
        low, high = (signed(end, in_points=self._in_points) for end in mean.estimate.interval)
        unit = "points of win chance" if self._in_points else "in payoff"
        return f"{signed(mean.value, in_points=self._in_points)} {unit} (95% interval {low} to {high})"

    def _excess(self, one: Weighed, edges: Mapping[Choice, Mean]) -> float:
        """How far its edge stands out from nothing and from its family's, if that is sure. Else 0."""
        edge = edges[one.choice]
        fellows = [
            edges[other].value for other in edges if other != one.choice and edges[other].n >= _FEWEST_GAMES
        ]
        usual = median(fellows) if fellows[1:] else 0
        excess = max(0, edge.value - max(usual, 0)) + min(0, edge.value - min(usual, 0))
        if edge.n < _FEWEST_GAMES or abs(excess) < max(edge.margin(self._risk), self._matters):
            return 0
        if one.choice.is_card or self.bot == "random":
            return excess
        # A move that is right at some moments and wrong at others is what makes a game.
        mistakes = one.offered - one.taken if excess > 0 else one.taken
        return excess if mistakes <= _SELDOM * one.offered else 0

    def _excesses(self, members: Sequence[Weighed], without: Sequence[Choice]) -> dict[Weighed, float]:
        found = {
            one.choice: self.effects.edge(one.choice, without) for one in members if one.choice not in without
        }
        edges = {choice: edge for choice, edge in found.items() if edge}
        return {one: self._excess(one, edges) for one in members if one.choice in edges}

    def _choices(self) -> Iterator[Finding]:
        """Beside a broken card all others look weak. So each must stand out without those before it."""
        families = defaultdict(list)
        for one in self.effects.choices:
            families[one.choice.family].append(one)
        for family, members in families.items():
            if not family and len(members) == 1:
                continue  # The one move that takes nothing is the way to pass, and is meant to be poor.
            excess, named = self._excesses(members, ()), list[Choice]()
            for one in sorted(excess, key=lambda one: min(-excess[one] / _STRONG_FIRST, excess[one])):
                if (
                    one.edge
                    and excess[one]
                    and excess[one] * self._excesses(members, named if members[2:] else ()).get(one, 0) > 0
                ):
                    named.append(one.choice)
                    yield self._choice(one, one.edge)

    def _choice(self, one: Weighed, edge: Mean) -> Finding:
        is_strong, text = edge.value > 0, one.choice.text
        verdict = "is strong" if is_strong else "is weak"
        said = (
            f"“{spoken(text)}” {verdict}: in place of another choice it is worth {self._amount(edge)}. "
            f"The {self.bot} bot takes it {percent(one.taken / one.offered, 0)} of the times that it can."
        )
        cure = cure_for(one.choice, self.dials, self._matters, is_strong=is_strong)
        return Finding(
            "strong" if is_strong else "weak",
            text,
            said,
            abs(edge.value) / self.effects.spread,
            edge.estimate,
            cure,
        )

    def _never_open(self) -> Iterator[Finding]:
        """A move that nobody could make, or a card with a cost that nobody could pay."""
        if not self.moves:
            return
        games = [one for figures in self.figures.values() for one in figures.games]
        never = share(0, len(games), None)
        if never.interval[1] >= _SELDOM:
            return
        made = {move for one in games for move in one.moves}
        verbs = {text.split()[0] for text in (*made, *(one.choice.text for one in self.effects.choices))}
        missing = [Choice(name) for name in self.moves if name not in verbs]
        costs = {
            str(card): vars(card).get("cost", vars(card).get("price"))
            for card in cards_of(self.tables).values()
        }
        sold = [one.choice for one in self.effects.choices if costs.get(one.choice.thing) is not None]
        if sold:
            # The move that sells them is the one that has the most of them.
            [(verb, _)] = Counter(choice.text.split()[0] for choice in sold).most_common(1)
            met = {choice.thing for choice in sold}
            unseen = [card for card, cost in costs.items() if cost and card not in met]
            missing += [
                Choice(f"{verb} {card}", thing=card)
                for card in unseen
                if not any(card in move for move in made)
            ]
        for choice in missing:
            said = (
                f"“{spoken(choice.text)}” was never open in {len(games):,} games of the {self.bot} bot "
                f"(95% interval 0% to {percent(never.interval[1])} of games)."
            )
            cure = cure_for(choice, self.dials, self._matters, is_strong=False)
            yield Finding("unused", choice.text, said, _CHOICE_MATTERS, never, cure)

    def _where(self, players: int) -> str:
        return f" with {counted(players, 'player')}" if players > 1 else ""

    def _seat(self, players: int, figures: Figures) -> Iterator[Finding]:
        standings = figures.standings
        if standings.kind not in (RIVALS, TEAMS) or standings.first_team:
            return
        merits = list(map(standings.merit, figures.results))
        spread, evens = pstdev([each for merit in merits[:2000] for each in merit]), list(map(fmean, merits))
        leads = [
            mean_by_game(((at, merit[seat] - evens[at]) for at, merit in enumerate(merits)), spread)
            for seat in range(players)
        ]
        # Of two seats that are as far from even, the one that is ahead is named.
        seat, lead = max(
            ((at, one) for at, one in enumerate(leads) if one), key=lambda pair: abs(pair[1].value + 1e-9)
        )
        if abs(lead.value) > max(lead.margin(self._risk), _SEAT_MATTERS * spread):
            even = percent(fmean(evens))
            wins = f"it wins {with_interval(figures.seats[seat])}, where an even share is {even}"
            size = wins if self._in_points else f"it gets {self._amount(lead)}"
            said = (
                f"Seat {seat + 1} is {'ahead' if lead.value > 0 else 'behind'}{self._where(players)}: {size}."
            )
            yield Finding(
                "seat",
                f"seat {seat + 1} of {players}",
                f"{said} The {self.bot} bot has every seat.",
                abs(lead.value) / spread,
                lead.estimate,
            )

    def _is_above(self, estimate: Estimate, line: float, *, or_below: bool = False) -> bool:
        """Whether a share is surely above a line, or else as far below a half."""
        margin = Mean(0, (line * (1 - line) / estimate.n) ** 0.5, max(estimate.n, 2)).margin(self._risk)
        return max(estimate.value, or_below * (1 - estimate.value)) > line + margin

    def _shape(self, players: int, figures: Figures) -> Iterator[Finding]:
        kind, where, by = figures.standings.kind, self._where(players), f"in the {self.bot} bot’s games"
        about, (what, won) = counted(players, "player"), figures.headline()
        if kind == TEAMS and self._is_above(won, _LOPSIDED, or_below=True):
            said = f"The teams are uneven{where}: {with_interval(won)} of games are w{what[1:]}, {by}."
            yield Finding("side", about, said, abs(won.value - 0.5) * 2, won)
        if kind == TABLE and self._is_above(won, _FOREGONE, or_below=True):
            seldom = "lost" if won.value > 0.5 else "won"
            said = f"The game is hardly ever {seldom}{where}: the {self.bot} bot wins {with_interval(won)}."
            yield Finding("difficulty", about, said, abs(won.value - 0.5), won)
        if self._is_above(figures.ties, _TIED):
            said = f"Most games end in a tie{where}: {with_interval(figures.ties)}, {by}."
            yield Finding("ties", about, said, figures.ties.value / 2, figures.ties)
        if (half := figures.half_time) and self._is_above(half.leader_wins, _RUNAWAY):
            wins = with_interval(half.leader_wins)
            said = f"The leader is seldom caught{where}: whoever leads at half-time wins {wins}, {by}."
            yield Finding("runaway", about, said, half.leader_wins.value / 4, half.leader_wins)
