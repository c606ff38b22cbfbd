"""Court Gossip as a `Game`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from companion.core.chance import Chance
from companion.core.commands import Field, Option
from companion.core.errors import TableError
from companion.core.events import GM, Event, public, secret
from companion.core.game import Setup, View
from companion.core.sheets import Sheet
from companion.core.tables import TableFiles
from companion.games.gossip.model.state import Location, Player, State
from companion.games.gossip.model.tables import Tables, read_tables
from companion.games.gossip.model.terms import ATTRIBUTES
from companion.games.gossip.rules import editing, holdings, planting, roster, rounds, triggers, views
from companion.games.gossip.rules.publishing import learn
from companion.games.gossip.rules.trigger_forms import trigger_forms
from companion.rules.declared import DeclaredGame, Override
from companion.rules.moves import Moves

_ROUND = Field("round", "Round", "number", default=1, low=1, high=1_000_000)


def _value(record: Player | Location, field: Field) -> Override:
    named = replace(field, name=f"{record.name}.{field.name}", label=f"{record.name}: {field.label}")
    return Override.of(record, field.name, named)


def _expose(court: State, location: Location, is_exposed: bool) -> list[Event]:
    if is_exposed:
        return learn(court, location, ["name"])
    location.published = []
    return []


class CourtGossip(DeclaredGame[Tables, State]):
    name = "gossip"
    title = "Court Gossip"
    blurb = "Run the rumour mill and the NPC raids of an imperial court, where a secret is worth a legion."
    declared = Moves(rounds, triggers, planting, editing, holdings, to=GM)
    state_type = State
    roster_columns = roster.COLUMNS

    def load_tables(self, files: TableFiles) -> Tables:
        return read_tables(files)

    def roster_rows(self, sheet: Sheet) -> list[dict[str, str]]:
        return [row for _, row in roster.roster_records(sheet)]

    def warnings(self, tables: Tables) -> Sequence[str]:
        found = list(tables.wording.warnings())
        # Not an error, or narrowing the attributes' range would bar a GM's own roster too.
        try:
            roster.read_roster(tables, tables.roster)
        except TableError as error:
            found.append(str(error))
        return found

    def settings(self, tables: Tables) -> Sequence[Field]:
        return (replace(_ROUND, label="Starting round", help="For a campaign that is under way."),)

    def start(self, tables: Tables, setup: Setup, chance: Chance) -> tuple[State, list[Event]]:
        court = State(round=setup.settings["round"], players=roster.read_roster(tables, setup.roster))
        events = [public(f"The court assembles. Round {court.round} begins.", "round", round=court.round)]
        for player in court.players:
            if not player.homeworld:
                events.append(
                    secret(f"{player.name} has no homeworld, so any of their locations can be named.")
                )
        return court, events

    def seats(self, state: State) -> Sequence[str]:
        return [player.name for player in state.players]

    def renamed(self, before: State, after: State) -> Mapping[str, str]:
        old = self.seats(before)
        newly_named = (player for player in after.players if player.name not in old)
        return {player.name: player.former_name for player in newly_named if player.former_name}

    def options(self, tables: Tables, state: State, seat: str) -> Sequence[Option]:
        return [*(trigger_forms(tables, state) if seat == GM else ()), *super().options(tables, state, seat)]

    def view(self, tables: Tables, state: State, seat: str) -> View:
        return views.view(tables, state, seat)

    def status(self, tables: Tables, state: State) -> str:
        return f"Round {state.round}"

    def settable(self, tables: Tables, state: State) -> Iterator[Override]:
        yield Override(
            replace(_ROUND, default=state.round),
            lambda round: rounds.begin_round(tables, state, round) if round != state.round else [],
        )
        for player in state.players:
            yield from (_value(player, roster.attribute_field(tables, name)) for name in ATTRIBUTES)
        for _, location in state.holdings():
            yield from (_value(location, field) for field in roster.DETAILS if field.kind == "number")
            if not location.homeworld:
                exposed = _value(location, Field("exposed", "Exposed", "flag"))
                yield Override(exposed.field, partial(_expose, state, location))


GAME = CourtGossip()
