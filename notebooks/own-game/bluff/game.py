from functools import partial

from pydantic import BaseModel, PositiveInt

from companion import (
    GM,
    DeclaredGame,
    Field,
    Moves,
    Offer,
    Origin,
    Override,
    Reading,
    Row,
    move,
    private,
    public,
    read_players,
    read_toml,
)


class Tables(Row):
    origin: Origin
    sides: PositiveInt
    target: int


class State(BaseModel):
    dice: dict[str, int]
    scores: dict[str, int]


def attempt(tables, die, chance, label="Dare"):
    """The one rule, which serves play and odds alike."""

    def read(total):
        outcome = "scores" if total + die >= tables.target else "fails"
        return Reading(outcome, f"{total} + {die} = {total + die}")

    return read(chance.roll(label, 2, tables.sides, read).total).outcome


def deal(state, tables, chance, player):
    state.dice[player] = chance.roll(f"Secret die of {player}", 1, tables.sides).total
    return private(player, f"Your secret die shows {state.dice[player]}.")


@move(
    Offer(lambda state, tables, player: f"{player} dares"),
    player=lambda state, tables, seat: list(state.scores) if seat == GM else [seat],
)
def dare(state, tables, chance, player):
    outcome = attempt(tables, state.dice[player], chance, f"Dare of {player}")
    state.scores[player] += outcome == "scores"
    return [public(f"{player} dares and {outcome}."), deal(state, tables, chance, player)]


class Bluff(DeclaredGame):
    name = "bluff"
    title = "Bluff"
    blurb = "Dare, if your secret die is good enough."
    state_type = State
    roster_columns = (Field("player", "Player"),)
    declared = Moves(dare)

    def load_tables(self, files):
        return read_toml(files, "rules.toml", Tables)

    def start(self, tables, setup, chance):
        players = read_players(setup.roster)
        state = State(dice={}, scores=dict.fromkeys(players, 0))
        return state, [deal(state, tables, chance, player) for player in players]

    def seats(self, state):
        return list(state.scores)

    def view(self, tables, state, seat):
        return {
            "scores": dict(state.scores),
            "dice": {player: die for player, die in state.dice.items() if seat in (GM, player)},
        }

    def settable(self, tables, state):
        for player, die in state.dice.items():
            field = Field(
                f"{player}.die", f"Die of {player}", "number", default=die, low=1, high=tables.sides
            )
            yield Override(field, partial(state.dice.__setitem__, player))

    def status(self, tables, state):
        return f"{sum(state.scores.values())} points scored"


GAME = Bluff()
