"""Random simulation against a bare loop over the author's own rules, with Python's `random` for dice.

The bare loop keeps one object, calls the author's functions, and checks nothing. Ours is `simulate` on one
worker, with its report. Each is timed in turn, three times, and the fastest counts.
"""

import random
import sys
import time
from copy import copy
from itertools import combinations

import plain_games
import too_large

from companion import Chance, Several, catalog, simulate
from companion.rules.base import Seat

TARGET_RATIO = 2
GAMES = {
    **{name: (name, {}) for name in catalog.one_file_names()},
    "Deck-builder of lists": (plain_games.Market, {}),
    "Race of dataclasses": (plain_games.Relay, {}),
    "Yahtzee, five boxes": (plain_games.Yahtzee, {}),
    "Liar's Dice": (too_large.LiarsDice, {}),
    "Connect Four": (too_large.InARow, {"width": 7, "height": 6, "row": 4, "drops": True}),
}


class Throw:
    def __init__(self, faces):
        self.faces, self.total = faces, sum(faces)

    @property
    def sorted(self):
        return tuple(sorted(self.faces))


def bare_chance():
    class Bare(Chance):
        _throw = None

        def roll(self, label, count, sides):
            return Throw([random.randint(1, sides) for _ in range(count)])

        def pick(self, label, options):
            return random.choice(options)

        def draw(self, label, items, count, ordered=True):
            return random.sample(items, count)

    return Bare()


def options_of(given):
    if isinstance(given, Several):
        sizes = range(given.low, given.high + 1)
        given = [way for size in sizes for way in combinations(given._options, size)]
    return dict.fromkeys(given)


def ways_of(rule):
    """A function that lists a move's arguments, as one would write it for this number of parameters."""
    parts = [
        part.given if callable(part.given) else lambda s, t, p=part: p.given
        for part in rule.parameters.values()
    ]
    if len(parts) == 2 and list(rule.parameters.values())[1].needs:
        return lambda s, t: [
            (a, b) for a in options_of(parts[0](s, t)) for b in options_of(parts[1](s, t, a))
        ]
    if len(parts) == 2:
        return lambda s, t: [(a, b) for a in options_of(parts[0](s, t)) for b in options_of(parts[1](s, t))]
    return (lambda s, t: [(a,) for a in options_of(parts[0](s, t))]) if parts else None


def bare(game, dials: dict, n: int) -> None:
    blueprint = game.blueprint
    tables, players, chance = blueprint.rules.Tables(**dials), blueprint.rules.player_counts[0], bare_chance()
    seats, defaults = [Seat(at, f"Player {at}") for at in range(players)], blueprint.defaults()
    moves = [
        (rule.function, rule.when[0].given if rule.when else None, ways_of(rule), rule.together)
        for rule in blueprint.moves.values()
    ]
    for _ in range(n):
        state = object.__new__(blueprint.state_class)
        for name, value in defaults.items():
            setattr(state, name, value if type(value) is int else copy(value))
        state.players, state._seats, state._told = players, seats, []
        state.setup(tables, chance)
        while state.result(tables) is None:
            offered = []
            for function, when, ways, together in moves:
                if together:
                    picks = []
                    for state.turn in seats:
                        is_open = when is None or when(state, tables)
                        picks.append(random.choice(ways(state, tables)) if is_open else None)
                    if first := next(filter(None, picks), None):
                        by_seat = [[pick and pick[at] for pick in picks] for at in range(len(first))]
                        offered.append((function, by_seat))
                elif when is None or when(state, tables):
                    offered += [(function, way) for way in ways(state, tables)] if ways else [(function, ())]
            function, arguments = random.choice(offered)
            function(state, tables, chance, *arguments)


def ours(game, dials: dict, n: int) -> None:
    simulate(game, "random", n, dials=dials, workers=1)


def seconds(play, *arguments) -> float:
    began = time.process_time()
    play(*arguments)
    return time.process_time() - began


def main() -> bool:
    ratios = []
    for name, (source, dials) in GAMES.items():
        if sys.argv[1:] and name not in sys.argv[1:]:
            continue
        game = catalog.game(source)  # Finding it by name takes as long as a thousand short games.
        ours(game, dials, 20)
        n = round(100 / seconds(bare, game, dials, 100))
        times = [(seconds(bare, game, dials, n), seconds(ours, game, dials, n)) for _ in range(3)]
        plain, engine = map(min, zip(*times, strict=True))
        ratios.append(engine / plain)
        print(f"{name}: {n / engine:,.0f} games a second, {ratios[-1]:.2f} times the bare loop")
    return max(ratios) <= TARGET_RATIO


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
