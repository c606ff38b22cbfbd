"""Master of the Court as a `Game`."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import Any

from companion.core.chance import Chance
from companion.core.commands import Field
from companion.core.errors import Refusal, refusing
from companion.core.events import GM, PUBLIC, Event, public
from companion.core.faces import Face
from companion.core.game import Payoffs, Setup, View
from companion.core.numbers import decimal_text, exact
from companion.core.tables import TableFiles, read_players
from companion.games.reign.model.meters import FINE, FULL, METERS, TREASURY, TRUST
from companion.games.reign.model.state import Reign
from companion.games.reign.model.tables import Tables, load
from companion.games.reign.rules import commands, narration, printing, views
from companion.games.reign.rules.court import check_death, check_victory, rearm
from companion.games.reign.rules.single import OneCourt, opening
from companion.rules import seating
from companion.rules.declared import Override
from companion.rules.moves import Moves
from companion.rules.seating import SeatedGame

_MAX_TREASURY = 1_000_000
_PLACES = 3


class _FineField(Field):
    """A need or a control, which can be set to a fraction, also as the view's JSON writes one."""

    def parse(self, value: Any) -> str:
        with refusing(self.label):
            level = exact(super().parse(value))
        # The adviser's batches hold meters as scaled integers, as they do the tables' constants.
        if not 0 <= level <= FULL or 10**_PLACES % level.denominator:
            raise Refusal(f"{self.label} must be from 0 to {FULL}, with at most {_PLACES} decimal places.")
        return decimal_text(level, _PLACES)


def _meter_field(tables: Tables, meter: str, level: Fraction) -> Field:
    if meter in FINE:
        return _FineField(meter, tables.label(meter), default=decimal_text(level, _PLACES), high=FULL)
    high = _MAX_TREASURY if meter == TREASURY else FULL
    return Field(meter, tables.label(meter), "number", default=int(level), low=0, high=high)


def _set_meter(court: OneCourt, meter: str, value: Any) -> list[Event]:
    state = court.state
    if meter == TRUST:
        court.account("override", value - int(state.meters[TRUST]))
    state.meters[meter] = Fraction(value)
    if state.status == "lost":
        if not value:
            return []
        state.status, state.ending = "playing", None
    rearm(court, True)
    check_death(court, "override")
    check_victory(court)
    return narration.ending(court)


class MasterOfTheCourt(SeatedGame[Tables, Reign]):
    name = "reign"
    title = "Master of the Court"
    blurb = "Keep a vain king’s trust for a whole reign, while every favour costs a piece of the palace."
    declared = Moves(commands, seating, to=commands.the_gm)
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

    def view(self, tables: Tables, state: Reign, seat: str) -> View:
        return views.view(tables, state, seat)

    def to_act(self, tables: Tables, state: Reign) -> Sequence[str]:
        return (GM,) if state.status == "playing" else ()

    def result(self, tables: Tables, state: Reign) -> Payoffs | None:
        """The table wins or loses as one."""
        return None if state.status == "playing" else {PUBLIC: Fraction(state.status == "won")}

    def settable(self, tables: Tables, state: Reign) -> Iterator[Override]:
        # A lost reign keeps its meters for the record. Only giving Trust back takes it up again.
        for meter in {"playing": METERS, "lost": (TRUST,), "won": ()}[state.status]:
            field = _meter_field(tables, meter, state.meters[meter])
            yield Override(field, partial(_set_meter, OneCourt(tables, state), meter))
        if state.status == "playing" and state.beat <= (last := tables.tuning.clock.beats - 1):
            yield Override.of(state, "beat", Field("beat", "Beat", "number", low=0, high=last))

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

    def faces(self, tables: Tables) -> Sequence[Face]:
        return printing.faces(tables)

    def rules_sheet(self, tables: Tables) -> Sequence[tuple[str, Sequence[str]]]:
        return printing.rules_sheet(tables)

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
