"""Power Brokers as a `Game`."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction

from companion.core.chance import Chance, SeededChance
from companion.core.commands import Command, Field, Option
from companion.core.errors import Refusal
from companion.core.events import GM, PUBLIC, Event
from companion.core.game import Payoffs, Setup, View, Words
from companion.core.names import MAX_PLAYERS
from companion.core.sheets import Sheet
from companion.core.tables import TableFiles
from companion.games.brokers.model.state import State
from companion.games.brokers.model.tables import VERDICTS, Tables, read_tables
from companion.games.brokers.rules import commands, moderator, opening, options, views
from companion.games.brokers.rules.moves import Orders
from companion.games.brokers.rules.scene import Scene
from companion.play.match import Match
from companion.rules.declared import DeclaredGame, Override
from companion.rules.declaring import Step


class PowerBrokers(DeclaredGame[Tables, State]):
    name = "brokers"
    title = "Power Brokers"
    blurb = (
        "Moderate a hidden-role game of castles, plots and coups, week by week, and get the posts written."
    )
    declared = commands.DECLARED
    state_type = State
    roster_columns = (
        Field("player", "Player"),
        Field(
            "role",
            "Role",
            "choice",
            {
                "noble": "Noble",
                "broker": "Power Broker",
                "official": "Court Official",
                "random": "Deal at random",
            },
            default="random",
        ),
        Field(
            "alignment",
            "Alignment",
            "choice",
            {"town": "Town", "scum": "Scum"},
            optional=True,
            help="Leave it empty to have it dealt.",
        ),
    )

    def load_tables(self, files: TableFiles) -> Tables:
        return read_tables(files)

    def settings(self, tables: Tables) -> Sequence[Field]:
        share = f"Leave it empty for {tables.numbers.scum.count} in every {tables.players} players."
        return (
            Field("voting", "Hold a weekly elimination vote", "flag", default=tables.numbers.voting.enabled),
            Field("scum", "Number of scum", "number", low=1, high=MAX_PLAYERS, optional=True, help=share),
        )

    def roster_rows(self, sheet: Sheet) -> list[dict[str, str]]:
        return opening.roster_rows(sheet)

    def warnings(self, tables: Tables) -> Sequence[str]:
        found = [f"actions.csv: nobody can use {row.id}" for row in tables.actions.values() if not row.who]
        if tables.numbers.delay.slow < tables.numbers.delay.fast:
            found.append("rules.toml: slow orders resolve sooner than fast ones")
        if tables.numbers.coup.armies > tables.roles["noble"].count:
            found.append("rules.toml: a coup needs more armies than there are Nobles")
        return found

    def adopt(self, tables: Tables, state: State) -> None:
        for player in state.players:
            if len(player.followers) > tables.numbers.party.followers:
                raise Refusal(f"{player.name} has more followers than these tables allow.")

    def start(self, tables: Tables, setup: Setup, chance: Chance) -> tuple[State, list[Event]]:
        state = opening.seat_players(
            tables, opening.read_roster(setup.roster), setup.settings.get("scum"), chance
        )
        state.voting = setup.settings.get("voting", tables.numbers.voting.enabled)
        scene = Scene(tables, state, chance)
        opening.open_game(scene)
        return state, scene.events

    def seats(self, state: State) -> Sequence[str]:
        return [player.name for player in state.players if not player.removed]

    def awaited(self, tables: Tables, state: State) -> Sequence[str]:
        return [] if state.winner else views.awaited(state)

    def renamed(self, before: State, after: State) -> Mapping[str, str]:
        pairs = zip(before.players, after.players, strict=True)
        return {new.name: old.name for old, new in pairs if new.renamed and new.name != old.name}

    def predecessor(self, state: State, seat: str) -> str:
        number = state.seat_of(seat)
        former = [] if number is None else state.players[number].former_names
        return former[-1] if former else PUBLIC

    def disclosed(self, state: State) -> Sequence[str]:
        return ("step",) if state.winner else ()

    def status(self, tables: Tables, state: State) -> str:
        return VERDICTS[state.winner] if state.winner else f"Week {state.week}"

    def options(self, tables: Tables, state: State, seat: str) -> Sequence[Option]:
        number = state.seat_of(seat)
        if state.winner or (number is not None and not state.players[number].alive):
            return []
        ordering = [] if number is None else list(options.order_options(tables, state, number))
        ordering.sort(key=lambda option: option.group == "Declarations")
        return [*ordering, *super().options(tables, state, seat)]

    def plan(self, tables: Tables, state: State, command: Command) -> Step:
        return commands.plan(tables, state, command)

    def check(self, tables: Tables, state: State, command: Command) -> None:
        super().check(tables, state, command)
        if command.verb == "take-posts":
            # Each of its orders is allowed or not by what the earlier ones did.
            self.apply(tables, state.model_copy(deep=True), command, SeededChance(0))

    def view(self, tables: Tables, state: State, seat: str) -> View:
        if seat == GM:
            return views.moderator(tables, state)
        number = state.seat_of(seat)
        return views.public(tables, state) if number is None else views.player(tables, state, number)

    def to_act(self, tables: Tables, state: State) -> Sequence[str]:
        if state.winner:
            return ()
        return state.names([seat for seat in state.living() if seat not in state.this_week.done]) or (GM,)

    def moves(self, tables: Tables, state: State, seat: str) -> Sequence[Words]:
        number = state.seat_of(seat)
        if state.winner or number is None or not state.players[number].alive:
            return [("lockdown",)] if seat == GM and not state.winner else []
        return Orders(tables, state, number, lambda words: self.plan(tables, state, Command(words, seat)))

    def result(self, tables: Tables, state: State) -> Payoffs | None:
        if not state.winner:
            return None
        return {one.name: Fraction(state.winner == ("scum" if one.scum else "town")) for one in state.players}

    def settable(self, tables: Tables, state: State) -> Iterable[Override]:
        return moderator.settable(tables, state)


GAME = PowerBrokers()


def staged(tables: Tables, roster: Sequence[opening.Entrant], chance: Chance) -> Match:
    """A game in memory, at the start of week 1."""
    state = opening.seat_players(tables, roster, None, chance)
    opening.open_game(Scene(tables, state, chance))
    return Match(GAME, tables, state, chance)
