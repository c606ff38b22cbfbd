"""Ways to play a run without a person. Each is a bot, which reads only open information."""

from collections.abc import Sequence
from functools import partial
from random import Random

from companion.analysis.bots.registry import ready
from companion.analysis.playout import at_random
from companion.core.game import AnyGame, Bot, View, Words
from companion.games.silvereye.model.state import Run
from companion.games.silvereye.model.tables import Tables
from companion.games.silvereye.policies.expert import Expert
from companion.games.silvereye.policies.planner import ONWARD, Planner

PLANNERS: dict[str, Planner | Expert] = {
    "competent": Planner(),
    "expert": Expert(),
    "expert-upper": Expert(("upper",)),
    "seeker": Planner(seeks=True),
    "all-upper": Planner(("upper",)),
    "all-lower": Planner(("lower",)),
}
_WAY_ON = {"event": ("pass",), "ordinance": ("pass",), "station": ONWARD}


def _planning(planner: Planner | Expert, game: AnyGame, tables: Tables, players: int) -> Bot:
    def bot(view: View, moves: Sequence[Words], luck: Random) -> Words:
        run = view.get("run") or Run.model_validate(view)
        words = planner(tables, run, view["face_down"])
        # Between rounds a planner may want what the rules turn down. It then moves on.
        return _WAY_ON[run.phase] if run.phase in _WAY_ON and words not in moves else words

    return bot


BOTS = {
    **{name: partial(_planning, planner) for name, planner in PLANNERS.items()},
    **ready({"random": at_random}),
}
