"""Exact odds of a rule, by running it along every path that its dice can take."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from fractions import Fraction
from typing import TYPE_CHECKING, Any, TypeVar

from companion.core.chance import Chance
from companion.core.paths import MAX_PATHS, EnumeratingChance
from companion.rules.stray_luck import refuse_in_functions

if TYPE_CHECKING:
    from companion.dice.exact.distribution import Distribution

__all__ = ["chance_of", "outcomes", "then"]

T = TypeVar("T", bound=Hashable)
U = TypeVar("U", bound=Hashable)
_LIKE_DICE = {
    *("exactly", "at_least", "at_most", "between", "quantile", "mean", "median", "variance", "spread"),
    *(
        "summary",
        "totals",
        "bands",
        "bars",
        "by_label",
        "is_numeric",
        "is_test",
        "plot",
        "to_sympy",
        "to_scipy",
    ),
}


class Odds(dict[T, Fraction]):
    """A plain dict of chances that also shows, plots and measures as `dice.odds` does."""

    #: What gave these odds, so that `dice.sweep` can try it with other settings.
    rule: Callable[..., T] | None = None

    def _as_dice(self) -> "Distribution":
        from companion.dice.exact.comparison import as_distribution

        return as_distribution(self)

    def __getattr__(self, name: str) -> Any:
        if name not in _LIKE_DICE:
            raise AttributeError(f"odds have no attribute {name!r}")
        return getattr(self._as_dice(), name)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *_LIKE_DICE]

    def __reduce__(self) -> tuple[Any, ...]:
        return Odds, (dict(self),)

    def _repr_html_(self) -> str:
        return self._as_dice()._repr_html_()


def merge(weighted: Iterable[tuple[T, Fraction]]) -> dict[T, Fraction]:
    odds: dict[T, Fraction] = {}
    for outcome, chance in weighted:
        odds[outcome] = odds[outcome] + chance if outcome in odds else chance
    return odds


def outcomes(rule: Callable[[Chance], T], max_paths: int = MAX_PATHS) -> Odds[T]:
    """The chance of each result of `rule`, which must depend on nothing but its rolls.

    Paths multiply, so write a loop as `chance.repeat`, or enumerate small rules and join them with `then`.
    The dict that is returned also has `mean`, `at_least`, `plot` and the rest of `dice.odds`.

    >>> outcomes(lambda chance: chance.roll("Attack", 2, 6).total >= 10)
    {False: Fraction(5, 6), True: Fraction(1, 6)}
    """
    refuse_in_functions([rule])
    odds = Odds(EnumeratingChance(max_paths).odds(rule))
    odds.rule = rule
    return odds


def then(odds: Mapping[T, Fraction], follow: Callable[[T], Mapping[U, Fraction]]) -> Odds[U]:
    """The odds after a second stage whose own odds depend on the outcome of the first.

    >>> hit = {"hit": Fraction(1, 2), "miss": Fraction(1, 2)}
    >>> damage = {"hit": {1: Fraction(2, 3), 2: Fraction(1, 3)}, "miss": {0: Fraction(1)}}
    >>> then(hit, lambda outcome: damage[outcome])
    {1: Fraction(1, 3), 2: Fraction(1, 6), 0: Fraction(1, 2)}
    """
    stages = ((chance, follow(outcome)) for outcome, chance in odds.items())
    return Odds(
        merge((later, chance * further) for chance, stage in stages for later, further in stage.items())
    )


def chance_of(odds: Mapping[T, Fraction], holds: Callable[[T], object]) -> Fraction:
    """The chance of an outcome for which `holds` is true.

    >>> die = outcomes(lambda chance: chance.roll("Attack", 1, 6).total)
    >>> chance_of(die, lambda total: total >= 5)
    Fraction(1, 3)
    """
    return sum((chance for outcome, chance in odds.items() if holds(outcome)), Fraction())
