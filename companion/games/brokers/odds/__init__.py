"""Exact odds, found by running the rules along every path."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any, Literal, NamedTuple

from companion.analysis.enumeration import merge, outcomes, then
from companion.core.chance import Chance, ScriptedChance
from companion.core.errors import Refusal, refusing
from companion.core.events import GM
from companion.core.files import Folder, resolve_tables
from companion.core.names import MAX_PLAYERS, find
from companion.core.numbers import exact
from companion.games.brokers.game import GAME, staged
from companion.games.brokers.model.state import State
from companion.games.brokers.model.tables import ROLES, SPECIALS, Tables
from companion.games.brokers.rules import opening, specials
from companion.play.match import Match

Fate = Literal["missed", "second dies", "target dies"]
FATES: tuple[Fate, ...] = ("missed", "second dies", "target dies")
_MAX_ACTIONS = 400


class Split(NamedTuple):
    """A number of players of each role."""

    nobles: int
    brokers: int
    officials: int


def scum_odds(
    *,
    nobles: int | None = None,
    brokers: int | None = None,
    officials: int | None = None,
    scum: int | None = None,
    tables: Tables | Folder | None = None,
) -> dict[Split, Fraction]:
    """The chance of each way in which the scum can fall among the roles.

    >>> sum(chance for split, chance in scum_odds().items() if split.brokers)  # a Power Broker is scum
    Fraction(61, 91)
    """
    loaded = resolve_tables(GAME, tables)
    given = zip(ROLES, (nobles, brokers, officials), strict=True)
    cast = Counter({role: loaded.roles[role].count if count is None else count for role, count in given})
    if min(cast.values()) < 0 or not 1 <= cast.total() <= MAX_PLAYERS:
        raise Refusal(f"There must be 1 to {MAX_PLAYERS} players, and no role can have fewer than none.")
    scum = opening.usual_scum(loaded, cast.total()) if scum is None else scum
    if not 0 <= scum <= cast.total():
        raise Refusal(f"There cannot be {scum} scum among {cast.total()} players.")

    def deal_one(dealt: Split, chance: Chance) -> Split:
        left = [role for role, taken in zip(ROLES, dealt, strict=True) for _ in range(cast[role] - taken)]
        [drawn] = opening.deal_scum(chance, left, 1)
        return Split(
            *(taken + 1 if role == drawn else taken for role, taken in zip(ROLES, dealt, strict=True))
        )

    odds = {Split(0, 0, 0): Fraction(1)}
    for _ in range(scum):
        odds = then(odds, lambda dealt: outcomes(partial(deal_one, dealt)))
    return dict(sorted(odds.items(), reverse=True))


@dataclass(frozen=True)
class Pursuit:
    """One plot against a target who may slip away in each of the weeks that it takes."""

    weeks: int
    #: For each fate and number of journeys, the sum of its chances over the weeks that those could fall in.
    terms: dict[tuple[Fate, int], Fraction]

    def odds(self, move: Any) -> dict[Fate, Any]:
        """`move` is the weekly chance of a journey: a `Fraction`, or a sympy symbol for a formula."""
        odds: dict[Fate, Any] = dict.fromkeys(FATES, Fraction())
        for (fate, moves), weight in self.terms.items():
            odds[fate] += weight * move**moves * (1 - move) ** (self.weeks - moves)
        return odds


def pursuit(
    target: str = "noble",
    *,
    by: str = "follower",
    aim: str = "capital",
    followers: int | None = None,
    plot_first: bool = True,
    tables: Tables | Folder | None = None,
) -> Pursuit:
    """Play out a Power Broker's plot against someone last seen in the capital.

    A journey is in secret, to any other place alike. `by` is `follower` or `operative`, `aim` is `capital`
    or `castle`, and `plot_first` says whether the plot was sent before the target's journey.

    >>> pursuit("noble").odds(Fraction(1, 2))["missed"]
    Fraction(7, 10)
    """
    loaded = resolve_tables(GAME, tables)
    mark = f"{find(target, ROLES, 'role')[0].upper()}2"
    place = {"capital": "capital", "castle": "N1"}[find(aim, ("capital", "castle"), "aim")]
    plot = ["operative"] if find(by, ("follower", "operative"), "assassin") == "operative" else []
    plot += ["assassinate", mark, "at", place]
    stage = staged(loaded, opening.stock_cast(loaded), ScriptedChance(()))
    for name, count in (("B1", 1), (mark, followers)):
        if count is not None:
            if not 0 <= count <= loaded.numbers.party.followers:
                raise Refusal(f"A player has 0 to {loaded.numbers.party.followers} followers, not {count}.")
            GAME.override(loaded, stage.state, f"players.{name}.followers", count)
    seat = stage.state.number(mark)
    start, shields = stage.state.model_dump_json(), len(stage.state.players[seat].party)
    stage.do("B1", *plot)
    weeks = max(1, stage.state.orders[0].due - 1 if stage.state.orders else 0)

    def week(position: str, journey: str | None, chance: Chance) -> str:
        game = Match(GAME, loaded, State.model_validate_json(position), chance)
        orders = [(mark, ["travel-hidden", journey])] if journey else []
        if game.state.week == 1:
            orders.insert(0 if plot_first else len(orders), ("B1", plot))
        for sender, words in orders:
            if game.state.players[seat].alive:
                game.do(sender, *words)
        game.do(GM, "lockdown")
        return str(game.state.model_dump_json())

    def branches(node: tuple[str, int]) -> dict[tuple[str, int], Fraction]:
        position, moves = node
        offered = GAME.options(loaded, State.model_validate_json(position), mark)
        journeys = [
            key for each in offered if each.words == ("travel-hidden",) for key in each.fields[0].choices
        ]
        # Someone who cannot travel stays put in the weeks when they would have left, too.
        ways: list[tuple[str | None, int, Fraction]] = [(None, 0, Fraction(1))]
        ways += [(to, 1, Fraction(1, len(journeys))) for to in journeys] or [(None, 1, Fraction(1))]
        return merge(
            ((after, moves + moved), share * chance)
            for journey, moved, share in ways
            for after, chance in outcomes(partial(week, position, journey)).items()
        )

    def fate(position: str) -> Fate:
        player = State.model_validate_json(position).players[seat]
        return (
            "target dies" if not player.alive else "second dies" if len(player.party) < shields else "missed"
        )

    nodes = {(start, 0): Fraction(1)}
    for _ in range(weeks):
        nodes = then(nodes, branches)
    return Pursuit(
        weeks, merge(((fate(position), moves), weight) for (position, moves), weight in nodes.items())
    )


def assassination_odds(
    move: Fraction | float | str,
    target: str = "noble",
    *,
    by: str = "follower",
    aim: str = "capital",
    followers: int | None = None,
    plot_first: bool = True,
    tables: Tables | Folder | None = None,
) -> dict[Fate, Fraction]:
    """The fates of a `pursuit` whose target makes a journey each week with the chance `move`.

    >>> assassination_odds("1/2", "noble")["missed"]
    Fraction(7, 10)
    """
    with refusing("The chance of moving"):
        chance = exact(move)
    if not 0 <= chance <= 1:
        raise Refusal(f"The chance of moving must lie between 0 and 1, not {chance}.")
    return pursuit(target, by=by, aim=aim, followers=followers, plot_first=plot_first, tables=tables).odds(
        chance
    )


def _one_action(tables: Tables, actions: int) -> dict[str | None, Fraction]:
    if not 0 <= actions <= _MAX_ACTIONS:
        raise Refusal(f"The number of aggressive actions must be 0 to {_MAX_ACTIONS}, not {actions}.")
    return outcomes(lambda chance: specials.draw_special(tables, chance, "a player"))


def special_odds(actions: int, *, tables: Tables | Folder | None = None) -> dict[int, Fraction]:
    """The chance of each number of special actions being earned by this many aggressive successes.

    >>> special_odds(2)
    {0: Fraction(9, 16), 1: Fraction(3, 8), 2: Fraction(1, 16)}
    """
    one = _one_action(resolve_tables(GAME, tables), actions)
    odds = {0: Fraction(1)}
    for _ in range(actions):
        odds = merge(
            (count + 1 if kind else count, p * q) for count, p in odds.items() for kind, q in one.items()
        )
    return dict(sorted(odds.items()))


class SpecialsForecast(NamedTuple):
    week: int
    expected: Fraction
    #: The chance that each special action has been earned at least once.
    earned: dict[str, Fraction]


def specials_by_week(
    per_week: int, weeks: int = 10, *, tables: Tables | Folder | None = None
) -> list[SpecialsForecast]:
    """What has been earned by the end of each week, if `per_week` aggressive actions succeed in each.

    >>> specials_by_week(per_week=3, weeks=4)[-1].expected
    Fraction(3, 1)
    """
    if min(per_week, weeks) < 0:
        raise Refusal("Neither the actions in a week nor the weeks can be fewer than none.")
    one = _one_action(resolve_tables(GAME, tables), max(per_week, 1) * weeks)
    return [
        SpecialsForecast(
            week,
            week * per_week * (1 - one.get(None, Fraction())),
            {kind: 1 - (1 - one.get(kind, Fraction())) ** (week * per_week) for kind in SPECIALS},
        )
        for week in range(1, weeks + 1)
    ]
