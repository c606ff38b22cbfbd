"""Silvereye as the engine sees it."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

from companion.core.chance import Chance, SeededChance
from companion.core.commands import Command, Field
from companion.core.errors import Refusal
from companion.core.events import GM, PUBLIC, Event, public
from companion.core.faces import Face, colours_of
from companion.core.game import Payoffs, Setup, View
from companion.core.numbers import decimal_text
from companion.core.tables import TableFiles, read_players
from companion.games.silvereye.model.cards import STANDARD_DECK
from companion.games.silvereye.model.state import State
from companion.games.silvereye.model.tables import Tables, load, look_alikes
from companion.games.silvereye.rules import commands, overrides, rounds, views
from companion.rules.declared import Override
from companion.rules.declaring import Step
from companion.rules.seating import SeatedGame

SALTS = 2**48


def begin(tables: Tables, state: State, chance: Chance) -> list[Event]:
    """Start the run of a state that names only its players, Authority and salt."""
    state.deck = list(STANDARD_DECK)
    state.credits = tables.rules.credits.start
    state.mastery = dict.fromkeys(tables.hands, 1)
    authority = tables.authorities[state.authority]
    opening = public(f"The run begins under the {authority.name}. {authority.description}", "start")
    return [opening, *rounds.begin(tables, state, 1, chance)]


class Silvereye(SeatedGame[Tables, State]):
    name = "silvereye"
    title = "Silvereye"
    blurb = "Poker hands chase a doubling target through 18 rounds. Lower scores more, and risks collapse."
    declared = commands.MOVES
    state_type = State
    roster_columns = (Field("player", "Player"),)

    def load_tables(self, files: TableFiles) -> Tables:
        return load(files)

    def settings(self, tables: Tables) -> Sequence[Field]:
        rows = tables.authorities.values()
        authorities = {row.id: f"{row.name}. {row.description}" for row in rows}
        return (
            Field("authority", "Starting Authority", "choice", authorities, next(iter(authorities))),
            Field("physical", "Physical deck", "flag", default=False, help="The GM enters the cards drawn."),
        )

    def start(self, tables: Tables, setup: Setup, chance: Chance) -> tuple[State, list[Event]]:
        state = State(
            players=read_players(setup.roster),
            authority=setup.settings["authority"],
            physical=setup.settings["physical"],
            salt=chance.roll("The run's salt", 1, SALTS).total,
        )
        return state, begin(tables, state, chance)

    def plan(self, tables: Tables, state: State, command: Command) -> Step:
        return commands.plan(tables, state, command)

    def view(self, tables: Tables, state: State, seat: str) -> View:
        return views.view(tables, state, seat)

    def to_act(self, tables: Tables, state: State) -> Sequence[str]:
        return () if state.ending else (state.pilot or next(iter(state.players), GM),)

    def result(self, tables: Tables, state: State) -> Payoffs | None:
        """The table wins or loses as one."""
        return {PUBLIC: Fraction(views.status(state) == "won")} if state.ending else None

    def settable(self, tables: Tables, state: State) -> Iterable[Override]:
        # An override is handed no luck. Every draw is keyed by the salt, so any seed deals the same cards.
        return overrides.settable(tables, state, SeededChance(state.salt))

    def override(self, tables: Tables, state: State, key: str, value: Any) -> list[Event]:
        events = super().override(tables, state, key, value)
        return events + rounds.proceed(tables, state, SeededChance(state.salt))

    def status(self, tables: Tables, state: State) -> str:
        if state.ending:
            return f"{views.status(state).capitalize()} in round {state.round}"
        return f"Round {state.round} of {tables.rounds}" + ("" if state.in_round else " cleared")

    def faces(self, tables: Tables) -> Sequence[Face]:
        """The characters that can be offered, coloured by when they act."""
        active = [each for each in tables.characters.values() if each.active]
        colours = colours_of([each.does.trigger for each in active])
        return [
            Face(each.name, each.description, str(each.price), colour=colours[each.does.trigger])
            for each in active
        ]

    def rules_sheet(self, tables: Tables) -> Sequence[tuple[str, Sequence[str]]]:
        hands = [f"{hand.name}: {hand.base} × {decimal_text(hand.factor)}" for hand in tables.hands.values()]
        about = "These cards are the characters. The number in the corner is the price."
        return [("", [self.blurb, about]), ("Each hand’s base and factor", hands)]

    def warnings(self, tables: Tables) -> Sequence[str]:
        return [
            f"characters.csv: {row.name} differs from {earlier.name} in no more than a number."
            for row, earlier in look_alikes(tables.characters.values())
        ]

    def adopt(self, tables: Tables, state: State) -> None:
        active = {row.id for row in tables.characters.values() if row.active}
        on_offer = {
            "mastery": tables.hands.keys(),
            "event": tables.choices.keys(),
            "ordinance": tables.ordinances.keys(),
        }.get(state.phase, {*active, *tables.modifications, *tables.protocols})
        for what, used, known in (
            ("Authority", [state.authority], tables.authorities),
            ("active character", [member.id for member in state.crew], active),
            ("ordinance", state.ordinances, tables.ordinances),
            ("modification", [card.modification for card in state.deck], {"", *tables.modifications}),
            ("constraint", [item.kind for items in state.schedule for item in items], tables.constraints),
            ("row to offer called", state.offers, on_offer),
        ):
            if missing := [name for name in used if name not in known]:
                raise Refusal(f"These tables have no {what} “{missing[0]}”, which this run uses.")
        needed = state.round if state.in_round or state.ending else state.round + 1
        if needed > tables.rounds:
            raise Refusal(f"These tables end at round {tables.rounds}, and this run is past it.")
        if state.phase == "deal" and not rounds.draws_due(tables, state):
            raise Refusal("Enter the cards drawn before adopting tables with a smaller hand.")


GAME = Silvereye()
