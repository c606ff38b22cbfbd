"""What a game's payoffs say of it: whether its seats are rivals, teams or one table, and who won."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from math import isclose
from typing import Any, Self

from companion.core.game import AnyGame
from companion.core.words import listed
from companion.rules.packed_rules import PackedRules

Result = tuple[float, ...]
#: `TABLE` is won or lost alone or as one. `SCORE` gives one seat, or all, the same number.
RIVALS, TEAMS, TABLE, SCORE = "rivals", "teams", "table", "score"
#: How much the mean of the others' payoffs counts against a bot's own.
_RIVALRY = 0.9


def utilities(payoffs: Sequence[Any]) -> list[float]:
    """What bots play for: their lead over the others. Where all get the same, that rises with the payoff."""
    own = [float(payoff) for payoff in payoffs]
    total, others = sum(own), max(1, len(own) - 1)
    return [payoff - _RIVALRY * (total - payoff) / others for payoff in own]


def leaders(payoffs: Result) -> frozenset[int]:
    most = max(payoffs)
    return frozenset(seat for seat, payoff in enumerate(payoffs) if payoff == most)


@dataclass(frozen=True)
class Standings:
    kind: str
    players: int
    #: Whether a payoff counts for more than a win does: a score with no rival, or stakes that change hands.
    is_by_payoff: bool = False
    #: Of teams that are always the same: the first seat's.
    first_team: frozenset[int] = frozenset()
    #: Of teams that are dealt: the size of the larger.
    larger: int = 0
    #: Whether a payoff says no more than won, drawn or lost.
    is_plain: bool = False

    @classmethod
    def of(cls, game: AnyGame, results: Iterable[Result]) -> Self:
        """No game declares its teams, so they are read from many results with one number of players."""
        counts = Counter(results)
        players, values = len(next(iter(counts))), {payoff for result in counts for payoff in result}
        standings = partial(cls, players=players, is_plain=values <= {-1, 0, 1})
        decided = [result for result in counts if min(result) < max(result)]
        is_always_drawn = players > 1 and len(counts) == 1 and isclose(sum(next(iter(counts))), 1)
        if not decided and not is_always_drawn:
            return standings(TABLE) if values <= {-1, 0, 1} else standings(SCORE, is_by_payoff=True)
        if players > 2 and decided and all(len(set(result)) == 2 for result in decided):
            seats, won = frozenset(range(players)), {leaders(result) for result in decided}
            sizes = {max(len(side), players - len(side)) for side in won}
            if max(map(len, won)) > 1:
                if len(firsts := {side if 0 in side else seats - side for side in won}) == 1:
                    return standings(TEAMS, first_team=firsts.pop())
                # Rivals who tie now and then look like dealt teams of one and two, but those need a secret.
                packed = game.capability(PackedRules)
                may_hide = not packed or packed.blueprint.has_secrets
                is_dealt = may_hide and len(decided) == len(counts) if players == 3 else True
                if len(sizes) == 1 and is_dealt:
                    return standings(TEAMS, larger=sizes.pop())
        has_stakes = len({max(result) for result in decided}) > 1 and all(
            isclose(sum(result), 0, abs_tol=1e-9) for result in counts
        )
        return standings(RIVALS, is_by_payoff=has_stakes)

    def wins(self, payoffs: Result) -> Result:
        """By seat. A tie is shared, and a team's win is a win for each member."""
        if self.kind in (TABLE, SCORE):
            return tuple(float(payoff > 0) for payoff in payoffs)
        ahead = leaders(payoffs)
        if self.kind == TEAMS:
            share = 1.0 if len(ahead) < len(payoffs) else 0.5 * bool(payoffs[0])
        else:
            share = 1 / len(ahead)
        return tuple(share * (seat in ahead) for seat in range(len(payoffs)))

    def winners(self, payoffs: Result) -> list[int]:
        """The seats with a share of the win and a payoff above 0. Level scores make no winner."""
        if not self.is_plain and min(payoffs) == max(payoffs):
            return []
        return [seat for seat, share in enumerate(self.wins(payoffs)) if share and payoffs[seat] > 0]

    def merit(self, payoffs: Result) -> Result:
        """What each seat plays for."""
        return payoffs if self.is_by_payoff else self.wins(payoffs)

    def is_tie(self, payoffs: Result) -> bool:
        ahead = len(leaders(payoffs))
        return {RIVALS: ahead > 1, TEAMS: ahead == len(payoffs)}.get(self.kind, False)

    def sides(self, names: Sequence[str]) -> dict[str, Callable[[Result], bool]]:
        """The two teams in words, each with whether it won a game."""

        def side(is_it: Callable[[frozenset[int]], bool]) -> Callable[[Result], bool]:
            return lambda payoffs: not self.is_tie(payoffs) and is_it(leaders(payoffs))

        first, second = "the first seat’s team", "the other team"
        if self.first_team:
            first = listed([names[seat] for seat in sorted(self.first_team)])
            second = listed([name for seat, name in enumerate(names) if seat not in self.first_team])
        elif (smaller := self.players - self.larger) != self.larger:
            return {
                f"the side of {self.larger}": side(lambda ahead: len(ahead) == self.larger),
                f"the side of {smaller}": side(lambda ahead: len(ahead) == smaller),
            }
        return {first: side(lambda ahead: 0 in ahead), second: side(lambda ahead: 0 not in ahead)}
