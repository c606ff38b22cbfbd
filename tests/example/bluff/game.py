from pydantic import BaseModel, PositiveInt

from companion.core.chance import Reading
from companion.core.commands import Field, Option
from companion.core.errors import Refusal
from companion.core.events import GM, private, public
from companion.core.game import Game
from companion.core.names import find
from companion.core.tables import Origin, Row, read_players, read_toml


class Tables(Row):
    origin: Origin
    sides: PositiveInt
    target: int


class State(BaseModel):
    dice: dict[str, int]
    scores: dict[str, int]


def dare(tables, die, chance, label="Dare"):
    """The one rule, which serves play and odds alike."""

    def read(total):
        return Reading(
            "scores" if total + die >= tables.target else "fails", f"{total} + {die} = {total + die}"
        )

    return read(chance.roll(label, 2, tables.sides, read).total).outcome


def _deal(tables, state, player, chance):
    state.dice[player] = chance.roll(f"Secret die of {player}", 1, tables.sides).total
    return private(player, f"Your secret die shows {state.dice[player]}.")


class Bluff(Game):
    name = "bluff"
    title = "Bluff"
    blurb = "Dare, if your secret die is good enough."
    state_type = State
    roster_columns = (Field("player", "Player"),)

    def load_tables(self, files):
        return read_toml(files, "rules.toml", Tables)

    def start(self, tables, setup, chance):
        players = read_players(setup.roster)
        state = State(dice={}, scores=dict.fromkeys(players, 0))
        return state, [_deal(tables, state, player, chance) for player in players]

    def seats(self, state):
        return list(state.scores)

    def options(self, tables, state, seat):
        players = state.scores if seat == GM else [name for name in state.scores if name == seat]
        return [Option(f"{name} dares", ("dare", name)) for name in players]

    def _darer(self, state, command):
        if command.verb != "dare" or len(command.args) != 1:
            raise Refusal("The only command is: dare PLAYER.")
        player = find(command.args[0], state.scores, "player")
        if command.seat not in (GM, player):
            raise Refusal("You can dare only for yourself.")
        return player

    def check(self, tables, state, command):
        self._darer(state, command)

    def apply(self, tables, state, command, chance):
        player = self._darer(state, command)
        outcome = dare(tables, state.dice[player], chance, f"Dare of {player}")
        state.scores[player] += outcome == "scores"
        return [public(f"{player} dares and {outcome}."), _deal(tables, state, player, chance)]

    def view(self, tables, state, seat):
        return {
            "scores": dict(state.scores),
            "dice": {p: die for p, die in state.dice.items() if seat in (GM, p)},
        }

    def overrides(self, tables, state):
        return [
            Field(f"{name}.die", f"Die of {name}", "number", default=die, low=1, high=tables.sides)
            for name, die in state.dice.items()
        ]

    def override(self, tables, state, key, value):
        state.dice[key.removesuffix(".die")] = value
        return []

    def status(self, tables, state):
        return f"{sum(state.scores.values())} points scored"


GAME = Bluff()
