"""Master of the Court as a `Game`."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from companion.core import seating
from companion.core.chance import Chance
from companion.core.commands import Command, Field, Option
from companion.core.errors import Refusal
from companion.core.events import GM, PUBLIC, Event, public
from companion.core.game import Game, Payoffs, Setup, View, Words
from companion.core.numbers import decimal_text, exact
from companion.core.tables import TableFiles, read_players
from companion.games.reign.model.meters import FINE, FULL, METERS, NEEDS, OCCUPANTS, ROOMS, TREASURY, TRUST
from companion.games.reign.model.state import Reign
from companion.games.reign.model.tables import Tables, load
from companion.games.reign.rules import commands, decisions, household, narration, views
from companion.games.reign.rules.court import check_death, check_victory, rearm
from companion.games.reign.rules.single import OneCourt, opening

_MAX_TREASURY = 1_000_000
_PLACES = 3


class _FineField(Field):
    """A need or a control, which can be set to a fraction, also as the view's JSON writes one."""

    def parse(self, value: Any) -> str:
        try:
            level = exact(super().parse(value))
        except ValueError as error:
            raise Refusal(f"{self.label}: {error}.") from None
        # The adviser's batches hold meters as scaled integers, as they do the tables' constants.
        if not 0 <= level <= FULL or 10**_PLACES % level.denominator:
            raise Refusal(f"{self.label} must be from 0 to {FULL}, with at most {_PLACES} decimal places.")
        return decimal_text(level, _PLACES)


def _meter_field(tables: Tables, meter: str, level: Fraction) -> Field:
    if meter in FINE:
        return _FineField(meter, tables.label(meter), default=decimal_text(level, _PLACES), high=FULL)
    high = _MAX_TREASURY if meter == TREASURY else FULL
    return Field(meter, tables.label(meter), "number", default=int(level), low=0, high=high)


def _choices(court: OneCourt, verb: str) -> list[Option]:
    return [
        Option(choice.label, (verb, str(number + 1)), group="Card")
        for number, choice in enumerate(court.card.choice)
        if decisions.legal(court, court.terms(number))
    ]


def _between_beats(court: OneCourt) -> list[Option]:
    tables = court.tables
    room = Field("room", "Room", "choice", tables.labels.names.rooms)
    occupant = Field("occupant", "Occupant", "choice", commands.occupant_names(tables))
    return [
        Option("Advance", ("advance",), (commands.BEATS,), "Clock"),
        Option("Run until something happens", ("run",), group="Clock"),
        *(
            Option(tables.supplier_names[key], ("source", key), group=tables.label(supplier.need))
            for key, supplier in tables.suppliers.items()
            if household.affords(court, supplier.price)
        ),
        Option("Seat a faction", ("seat",), (room, occupant), "Palace"),
        Option("Furnish a room", ("furnish",), (room,), "Palace"),
    ]


def _at_any_time(court: OneCourt) -> list[Option]:
    tables, options = court.tables, []
    for need in NEEDS:
        names = tables.supplier_names_of(need)
        fields = (commands.LEVEL, Field("suppliers", "Suppliers, in turn", "choices", names, low=1))
        options.append(Option(f"Standing order for {tables.label(need)}", ("order", need), fields, "Orders"))
        if need in court.state.orders:
            options.append(
                Option(f"Cancel the order for {tables.label(need)}", ("order", need, "none"), group="Orders")
            )
    card = Field("card", "Card", "choice", {key: card.title for key, card in tables.cards.items()})
    return [
        *options,
        Option("Deal a card", ("deal",), (card,), "Cards"),
        Option("Improvise a card", ("improvise",), commands.CARD_FIELDS, "Cards"),
    ]


class MasterOfTheCourt(Game[Tables, Reign]):
    name = "reign"
    title = "Master of the Court"
    blurb = "Keep a vain king’s trust for a whole reign, while every favour costs a piece of the palace."
    seating_verbs = ("join", "rename", "remove")
    plays_in_rounds = False
    state_type = Reign
    roster_columns = (Field("player", "Player", high=80),)

    def load_tables(self, files: TableFiles) -> Tables:
        return load(files)

    def settings(self, tables: Tables) -> Sequence[Field]:
        return (Field("tutorial", "Begin with the guided tour", "flag", default=True),)

    def start(self, tables: Tables, setup: Setup, chance: Chance) -> tuple[Reign, list[Event]]:
        state = opening(tables, setup.settings["tutorial"])
        state.players = read_players(setup.roster)
        court = OneCourt(tables, state)
        line = tables.line("opening", beats=tables.tuning.clock.beats)
        events = [public(line, "opening", points=[narration.point(court)])]
        return state, events + ([narration.announce_card(court)] if court.deciding else [])

    def seats(self, state: Reign) -> Sequence[str]:
        return state.players

    def options(self, tables: Tables, state: Reign, seat: str) -> Sequence[Option]:
        court = OneCourt(tables, state)
        if not court.playing:
            return []
        if seat != GM:
            return _choices(court, "vote") if court.deciding and seat in state.players else []
        return [
            *(_choices(court, "choose") if court.deciding else _between_beats(court)),
            *_at_any_time(court),
        ]

    def check(self, tables: Tables, state: Reign, command: Command) -> None:
        if command.verb in seating.VERBS:
            seating.reseating(state.players, command)
            return
        commands.read(OneCourt(tables, state), command)

    def renamed(self, before: Reign, after: Reign) -> Mapping[str, str]:
        return seating.renames(before.players, after.players)

    def apply(self, tables: Tables, state: Reign, command: Command, chance: Chance) -> list[Event]:
        if command.verb in seating.VERBS:
            change = seating.reseating(state.players, command)
            state.players = change.players
            vote = state.votes.pop(change.old, None)
            if vote and change.new:
                state.votes[change.new] = vote
            return [public(change.news)]
        return commands.read(OneCourt(tables, state, chance), command)()

    def view(self, tables: Tables, state: Reign, seat: str) -> View:
        return views.view(tables, state, seat)

    def to_act(self, tables: Tables, state: Reign) -> Sequence[str]:
        return (GM,) if state.status == "playing" else ()

    def moves(self, tables: Tables, state: Reign, seat: str) -> list[Words]:
        """The GM plays for the table, whose votes only advise."""
        court = OneCourt(tables, state)
        if seat != GM or not court.playing:
            return []
        if court.deciding:
            return [option.words for option in _choices(court, "choose")]
        rooms = [
            room for room in ROOMS if household.affords(court, household.next_furnishing(court, room)[1])
        ]
        return [
            ("advance",),
            *(option.words for option in _between_beats(court) if option.words[0] == "source"),
            *(
                ("seat", room, who)
                for room in ROOMS
                for who in OCCUPANTS
                if who != state.rooms[room].occupant
            ),
            *(("furnish", room) for room in rooms),
        ]

    def result(self, tables: Tables, state: Reign) -> Payoffs | None:
        """The table wins or loses as one."""
        return None if state.status == "playing" else {PUBLIC: Fraction(state.status == "won")}

    def overrides(self, tables: Tables, state: Reign) -> Sequence[Field]:
        # A lost reign keeps its meters for the record. Only giving Trust back takes it up again.
        meters = {"playing": METERS, "lost": (TRUST,), "won": ()}[state.status]
        fields = [_meter_field(tables, meter, state.meters[meter]) for meter in meters]
        last = tables.tuning.clock.beats - 1
        if state.status == "playing" and state.beat <= last:
            fields.append(Field("beat", "Beat", "number", default=state.beat, low=0, high=last))
        return fields

    def override(self, tables: Tables, state: Reign, key: str, value: Any) -> list[Event]:
        court = OneCourt(tables, state)
        if key == "beat":
            state.beat = value
            return []
        if key == TRUST:
            court.account("override", value - int(state.meters[TRUST]))
        state.meters[key] = Fraction(value)
        if state.status == "lost":
            if not value:
                return []
            state.status, state.ending = "playing", None
        rearm(court, True)
        check_death(court, "override")
        check_victory(court)
        return narration.ending(court)

    def status(self, tables: Tables, state: Reign) -> str:
        title = self.title_under(tables)
        reskin = "" if title == self.title else f"{title} · "
        if state.status == "playing":
            return f"{reskin}Beat {state.beat} of {tables.tuning.clock.beats}"
        return f"{reskin}{state.status.capitalize()} on beat {state.beat}"

    def title_under(self, tables: Tables) -> str:
        return tables.labels.words.title

    def worded(self, tables: Tables, view: View) -> View:
        return views.worded(tables, view)

    def warnings(self, tables: Tables) -> Sequence[str]:
        from companion.games.reign.odds import graphs

        return graphs.warnings(tables)

    def adopt(self, tables: Tables, state: Reign) -> None:
        for entry in state.queue:
            if isinstance(entry, str) and entry not in tables.cards:
                raise Refusal(
                    f"The card {entry} is open or waiting, and these tables lack it. Decide it first."
                )
        for need, order in state.orders.items():
            if gone := set(order.suppliers) - {supplier.id for supplier in tables.suppliers_of(need)}:
                raise Refusal(f"A standing order uses {min(gone)}, which these tables lack. Change it first.")
        if any(room.furnishing >= len(tables.tuning.furnishing) for room in state.rooms.values()):
            raise Refusal("A room is furnished to a level that these tables lack.")
        too_late = tables.tuning.clock.beats + (1 if state.queue else 0)
        if state.status == "playing" and state.beat >= too_late:
            raise Refusal(f"These tables end the game on beat {tables.tuning.clock.beats}, which has passed.")


GAME = MasterOfTheCourt()
