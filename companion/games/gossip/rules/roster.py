"""Reading a roster: one row per location, with its owner's attributes."""

from collections.abc import Mapping
from typing import Any

from companion.core.commands import Field, flag
from companion.core.errors import Refusal, TableError
from companion.core.names import MAX_NAME, MAX_PLAYERS, clean_name, fold, seat_name
from companion.core.sheets import Sheet
from companion.core.tables import refuse_twins, require_distinct
from companion.games.gossip.model.state import Location, Player
from companion.games.gossip.model.tables import Tables
from companion.games.gossip.model.terms import ATTRIBUTES
from companion.games.gossip.rules.arguments import ALIASES, plain_number

MAX_LOCATIONS = 60
MAX_TROOPS = 999
MAX_MONEY = 10**12

#: What describes a location, in a roster and in the commands that edit one.
DETAILS = (
    Field("asset", "Asset", optional=True, high=MAX_NAME, help="What is there: a mine, a port, an Elector."),
    Field("homeworld", "Homeworld", "flag", help="Its name is never published."),
    Field("legions", "Legions", "number", default=0, low=0, high=MAX_TROOPS),
    Field("militia", "Militia", "number", default=0, low=0, high=MAX_TROOPS, optional=True),
    Field("elites", "Elites", "number", default=0, low=0, high=MAX_TROOPS, optional=True),
    Field("bonus", "Defence bonus", "number", default=0, low=-99, high=99, optional=True),
    Field("rich", "Rich Planet", "flag", optional=True),
    Field("income", "Income", "number", low=0, high=MAX_MONEY, optional=True),
    Field("liquid", "Liquid value", "number", low=0, high=MAX_MONEY, optional=True),
)
COLUMNS = (
    Field("player", "Player", per_player=True),
    *(Field(name, name.title(), "number", optional=True, per_player=True) for name in ATTRIBUTES),
    Field("location", "Location"),
    *DETAILS,
)
_REQUIRED = ("player", *ATTRIBUTES, "location", "asset", "homeworld", "legions")
_OPTIONAL = tuple(column.name for column in COLUMNS if column.name not in _REQUIRED)


def attribute_field(tables: Tables, name: str) -> Field:
    span = tables.gossip.attributes
    return Field(name, name.title(), "number", low=span.lowest, high=span.highest)


class _Line:
    """One row's cells, read so that a fault names the file, row and field."""

    def __init__(self, file: str, number: int, cells: Mapping[str, str]) -> None:
        self.file, self.number, self.cells = file, number, cells

    def fault(self, field: str, problem: str) -> TableError:
        return TableError(problem, file=self.file, row=self.number, field=field)

    def value(self, field: Field) -> Any:
        cell = self.cells.get(field.name, "")
        try:
            return field.parse(plain_number(cell) if field.kind == "number" else cell)
        except Refusal as error:
            raise self.fault(field.name, str(error).removeprefix(f"{field.label}: ")) from None

    def name(self, field: str) -> str:
        try:
            return (seat_name if field == "player" else clean_name)(self.cells.get(field, ""))
        except ValueError as error:
            raise self.fault(field, str(error)) from None


def roster_records(sheet: Sheet) -> list[tuple[int, dict[str, str]]]:
    return sheet.records(_REQUIRED, _OPTIONAL, ALIASES)


def read_roster(tables: Tables, sheet: Sheet) -> list[Player]:
    lines = [_Line(sheet.name, *record) for record in roster_records(sheet)]
    if not lines:
        raise TableError("there are no players under the header", file=sheet.name)
    groups: dict[str, list[_Line]] = {}
    owner = ""
    for line in lines:
        # People name an owner once, or merge the cells, and list the locations beneath.
        if "player" in line.cells or not owner or line.cells.keys() & set(ATTRIBUTES):
            owner = fold(line.name("player"))
        groups.setdefault(owner, []).append(line)
        if len(groups) > MAX_PLAYERS:
            raise line.fault("player", f"a court has at most {MAX_PLAYERS} players")
    owners = ((first.number, first.name("player")) for first, *_ in groups.values())
    refuse_twins(owners, file=sheet.name, field="player")
    require_distinct(
        ((line.number, line.name("location")) for line in lines), file=sheet.name, field="location"
    )
    return [_player(tables, group) for group in groups.values()]


def _player(tables: Tables, lines: list[_Line]) -> Player:
    name = lines[0].name("player")
    if len(lines) > MAX_LOCATIONS:
        raise lines[MAX_LOCATIONS].fault("location", f"a player has at most {MAX_LOCATIONS} locations")
    attributes = {}
    for field in (attribute_field(tables, attribute) for attribute in ATTRIBUTES):
        first, *others = [line for line in lines if field.name in line.cells] or lines
        attributes[field.name] = value = first.value(field)
        for line in others:
            if line.value(field) != value:
                problem = f"{name} has {field.label} {value} in row {first.number}, and the rows must agree"
                raise line.fault(field.name, problem)
    names = {fold(line.name("location")) for line in lines}
    locations = [_location(line, names) for line in lines]
    homes = [line for line, location in zip(lines, locations, strict=True) if location.homeworld]
    if len(homes) > 1:
        raise homes[1].fault("homeworld", f"{name} already has a homeworld, in row {homes[0].number}")
    return Player(name=name, locations=locations, **attributes)


def _location(line: _Line, siblings: set[str]) -> Location:
    name = line.name("location")
    details = {field.name: line.value(field) for field in DETAILS if field.name != "homeworld"}
    details["asset"] = line.name("asset") if details["asset"] else ""
    # The column may hold the homeworld's name rather than a yes or no.
    home = fold(line.cells.get("homeworld", ""))
    try:
        homeworld = home == fold(name) if home in siblings else home == "homeworld" or flag(home)
    except ValueError as error:
        raise line.fault("homeworld", f"{error}, nor one of this player's locations") from None
    return Location(name=name, homeworld=homeworld, **details)
