"""How well and how fast the bots play. Name some games to run only those.

A bot takes each seat in turn, against another in all the rest. `learned` is taught afresh, and timed.
`search` against OpenSpiel's MCTS at Connect Four needs the `bench` extra, and runs for `connect-four`.
"""

import os
import sys
import tempfile
import time

import heuristics
import plain_games
import too_large

from companion.analysis.bots.registry import make_bots
from companion.analysis.estimates import mean_of
from companion.analysis.playout import Lineup, Playout
from companion.analysis.standings import Standings
from companion.analysis.trial import Trial
from companion.rules.packed_rules import packed_rules

SLOWEST, AGAINST_RANDOM, AGAINST_MCTS, SIMULATIONS = 10, 0.8, 0.45, (100, 400)
#: Where the heuristic is near the best play, it takes more games to tell a bot from it.
CLOSE = ("pig", "shut_the_box")
#: Each game, its heuristic, and whether it is a game of skill for two.
GAMES = {
    "pig": ("pig", heuristics.pig, True),
    "shut_the_box": ("shut_the_box", heuristics.shut_the_box, False),
    "kuhn_poker": ("kuhn_poker", heuristics.kuhn_poker, False),
    "beacon": ("beacon", heuristics.beacon, True),
    "heron": ("heron", heuristics.heron, True),
    "posy": ("posy", heuristics.posy, True),
    "masked_ball": ("masked_ball", heuristics.masked_ball, True),
    "wreckers": ("wreckers", heuristics.wreckers, False),
    "liars_dice": (too_large.LiarsDice, heuristics.liars_dice, True),
    "market": (plain_games.Market, heuristics.market, True),
    "four": (plain_games.ConnectFour, None, True),
}


def against(trial, bot, rival, n):
    """The bot's share of wins, or its payoff where that counts, and its gain on the rival in its place."""
    machine = packed_rules(trial.game).machine(trial.tables)
    seats = range(machine.players)
    lineups = [Lineup(machine, [bot if at == seat else rival for at in seats]) for seat in seats]

    def results(lineups):
        return [Playout(lineups[at % len(lineups)], str(at)).finish() for at in range(n)]

    mixed, alone = results(lineups), results([Lineup(machine, [rival])])
    standings = Standings.of(trial.game, mixed + alone)
    own, usual = (
        [standings.merit(one)[at % len(seats)] for at, one in enumerate(each)] for each in (mixed, alone)
    )
    return mean_of(own), mean_of([one - other for one, other in zip(own, usual, strict=True)])


def seconds_a_move(trial, bot):
    lineup, moves = Lineup(packed_rules(trial.game).machine(trial.tables), [bot]), 0
    began = time.process_time()
    while time.process_time() - began < 1:
        (playout := Playout(lineup, str(moves))).finish()
        moves += playout.moves_made
    return (time.process_time() - began) / moves


def text(estimate):
    return "{:.3f} ({:.3f} to {:.3f})".format(estimate.value, *estimate.interval)


def measure(name: str) -> bool:
    game, heuristic, is_duel = GAMES[name]
    trial, began = Trial.of(game), time.process_time()
    players = trial.game.blueprint.rules.player_counts[0]
    random, search, learned = (
        make_bots(trial.game, trial.tables, players, bot)[0] for bot in ("random", "search", "learned")
    )
    taught = time.process_time() - began
    slower = seconds_a_move(trial, learned) / seconds_a_move(trial, random)
    wins, _ = against(trial, learned, random, 2000)
    print(f"{name}: taught in {taught:.0f} s, {slower:.1f} times as slow as random, gets {text(wins)}")
    holds = not heuristic
    for title, bot, n in (("learned", learned, 20_000 if name in CLOSE else 4000), ("search", search, 60)):
        if not holds:
            own, gain = against(trial, bot, heuristic, n)
            print(f"    {title} gets {text(own)} against the heuristic, a gain of {text(gain)}", flush=True)
            holds = gain.interval[1] >= 0
    return holds and slower <= SLOWEST and (wins.value >= AGAINST_RANDOM or not is_duel)


def beats_mcts(machine, search, simulations: int, number: int) -> bool:
    """MCTS has the settings of OpenSpiel's own example: a UCT constant of 2, one rollout, and its solver."""
    import pyspiel

    peer = pyspiel.load_game("connect_four")
    rollouts, state = pyspiel.RandomRolloutEvaluator(1, number), peer.new_initial_state()
    mcts = pyspiel.MCTSBot(peer, rollouts, 2, simulations, 1000, True, number, False)

    def either(view, moves, luck):
        is_ours = view.seat == number % 2
        column = search(view, moves, luck).choice if is_ours else mcts.step(state)
        state.apply_action(column)
        return f"drop {column}"

    return Playout(Lineup(machine, [either]), str(number)).finish()[number % 2] == 1


def connect_four(simulations: int, n: int = 100) -> bool:
    trial = Trial.of(plain_games.ConnectFour)
    machine = packed_rules(trial.game).machine(trial.tables)
    (search,) = make_bots(trial.game, trial.tables, 2, f"search:{simulations}")
    wins = mean_of([beats_mcts(machine, search, simulations, number) for number in range(n)])
    print(f"search wins {text(wins)} against MCTS at {simulations} simulations each")
    return wins.value >= AGAINST_MCTS


def main() -> bool:
    with tempfile.TemporaryDirectory() as os.environ["COMPANION_HOME"]:
        names = sys.argv[1:] or [*GAMES, "connect-four"]
        met = [measure(name) for name in names if name in GAMES]
        return all(met + [connect_four(each) for each in SIMULATIONS if "connect-four" in names])


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
