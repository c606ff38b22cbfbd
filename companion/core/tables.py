"""Validating a game's table files, with errors that name the file, row and field."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, PlainSerializer, ValidationError

from companion.core.commands import flag
from companion.core.errors import TableError
from companion.core.names import MAX_PLAYERS, clean_name, fold, seat_name
from companion.core.numbers import exact, whole
from companion.core.sheets import Sheet, parse_delimited

#: The text of each table file by its name. This is what a save embeds.
TableFiles = Mapping[str, str]

Exact = Annotated[Fraction, BeforeValidator(exact), PlainSerializer(str, when_used="json")]
Whole = Annotated[int, BeforeValidator(whole)]
Flag = Annotated[bool, BeforeValidator(flag)]
Name = Annotated[str, AfterValidator(clean_name)]
SeatName = Annotated[str, AfterValidator(seat_name)]
#: Put it on a `Literal` that people type in any letter case.
AnyCase = BeforeValidator(lambda value: fold(value) if isinstance(value, str) else value)
#: `rules` if the rule text gives the row's values, `house` if they were written for this project.
Origin = Annotated[Literal["rules", "house"], AnyCase]

_MAX_TOML_CHARACTERS = 500_000
#: `a.b.c` and so on for fifty parts. The parser's memory grows with the square of their number.
_LONG_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){50}""")

Model = TypeVar("Model", bound=BaseModel)


class Row(BaseModel):
    """The base of table schemas: unchangeable, and a misspelt field is an error."""

    # A player's page imports every schema of its game but should pay only for those that it uses.
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Sourced(Row):
    """A row or section that says where its values come from."""

    origin: Origin


class _PlayerRow(Row):
    player: SeatName


def read_toml(files: TableFiles, name: str, schema: type[Model]) -> Model:
    """One TOML file of a game's tables, checked against `schema`.

    >>> class Rules(Row):
    ...     target: int
    >>> read_toml({"rules.toml": "target = 100"}, "rules.toml", Rules)
    Rules(target=100)
    """
    return validate(schema, parse_toml(_text(files, name), name), file=name)


def parse_toml(text: str, name: str) -> dict[str, Any]:
    if len(text) > _MAX_TOML_CHARACTERS or _LONG_KEY.search(text):
        limit = f"{_MAX_TOML_CHARACTERS:,} characters, and a key at most 50 parts"
        raise TableError(f"a TOML file has at most {limit}", file=name)
    try:
        return tomllib.loads(text, parse_float=Decimal)
    except (ValueError, RecursionError) as error:
        raise TableError(f"this is not valid TOML: {error}", file=name) from None


def read_sheet(files: TableFiles, name: str) -> Sheet:
    return parse_delimited(_text(files, name), name)


def read_csv(files: TableFiles, name: str, schema: type[Model]) -> list[Model]:
    r"""The rows of one CSV file of a game's tables, each checked against `schema`.

    >>> class Weapon(Row):
    ...     name: str
    ...     damage: int
    >>> read_csv({"weapons.csv": "name,damage\nAxe,6"}, "weapons.csv", Weapon)
    [Weapon(name='Axe', damage=6)]
    """
    return [row for _, row in read_rows(read_sheet(files, name), schema)]


def read_rows(
    sheet: Sheet, schema: type[Model], aliases: Mapping[str, str] | None = None
) -> list[tuple[int, Model]]:
    """Each row of a sheet with its number. An empty cell takes its field's default."""
    required = [name for name, item in schema.model_fields.items() if item.is_required()]
    optional = [name for name in schema.model_fields if name not in required]
    return [
        (line, validate(schema, record, file=sheet.name, row=line))
        for line, record in sheet.records(required, optional, aliases)
    ]


def read_players(sheet: Sheet) -> list[str]:
    r"""The names in a roster that has nothing but a `player` column.

    >>> read_players(read_sheet({"roster.csv": "player\nAda\nBo"}, "roster.csv"))
    ['Ada', 'Bo']
    """
    rows = read_rows(sheet, _PlayerRow, {"name": "player", "players": "player"})
    if len(rows) > MAX_PLAYERS:
        raise TableError(f"a game seats at most {MAX_PLAYERS} players, not {len(rows):,}", file=sheet.name)
    require_distinct(((line, row.player) for line, row in rows), file=sheet.name, field="player")
    return [row.player for _, row in rows]


def require_unique(rows: Iterable[tuple[int | str, str]], *, file: str, field: str) -> None:
    """Refuse the first `(row, value)` whose value an earlier row has, in any letter case."""
    seen: dict[str, int | str] = {}
    for row, value in rows:
        if fold(value) in seen:
            problem = f"“{value}” is already in row {seen[fold(value)]}"
            raise TableError(problem, file=file, row=row, field=field)
        seen[fold(value)] = row


def refuse_twins(
    rows: Iterable[tuple[int, str]], *, file: str, field: str, known: Iterable[str] = ()
) -> None:
    """Refuse a name that only punctuation tells from an earlier or a `known` one, as it may be a slip."""

    def bare(name: str) -> str:
        return " ".join(re.findall(r"""[^\s.,;:!?*_'"`-]+""", fold(name))) or name

    spellings = {fold(name): name for name in known}
    seen = {bare(name): name for name in spellings.values()}
    for row, name in rows:
        if fold(name) not in spellings and fold(other := seen.setdefault(bare(name), name)) != fold(name):
            problem = f"are “{other}” and “{name}” one? If so, spell them alike. If not, rename one"
            raise TableError(problem, file=file, row=row, field=field)


def require_distinct(rows: Iterable[tuple[int, str]], *, file: str, field: str) -> None:
    """For names that people type, each of which has one row."""
    require_unique(rows := list(rows), file=file, field=field)
    refuse_twins(rows, file=file, field=field)


def validate(schema: type[Model], data: Any, *, file: str, row: int | str | None = None) -> Model:
    try:
        return schema.model_validate(data)
    except ValidationError as error:
        # A misspelt field is also a missing one, and the misspelling is the better clue.
        fault = min(error.errors(), key=lambda item: item["type"] != "extra_forbidden")
    path = list(fault["loc"])
    if row is None:
        row, path = _locate(data, path)
    problem = {
        "missing": "a value is needed",
        "extra_forbidden": "there is no such field",
        "value_error": fault["msg"].removeprefix("Value error, "),
    }.get(fault["type"]) or f"{fault['msg'].replace('Input', 'the value')}, but it is {fault['input']!s:.60}"
    field = ".".join(str(part + 1) if isinstance(part, int) else part for part in path)
    raise TableError(problem, file=file, row=row, field=field)


def _locate(data: Any, path: list[int | str]) -> tuple[str | None, list[int | str]]:
    """Split a place in a TOML file into its row (a list item or a section) and the field within it."""
    if len(path) > 1 and isinstance(path[1], int):
        item = data[path[0]][path[1]] if isinstance(data.get(path[0]), list) else None
        names = (
            [item[key] for key in ("id", "name", "title") if key in item] if isinstance(item, dict) else []
        )
        return f"{path[1] + 1} of {path[0]}" + (f" ({names[0]})" if names else ""), path[2:]
    if len(path) > 1:
        return ".".join(map(str, path[:-1])), path[-1:]
    return None, path


def _text(files: TableFiles, name: str) -> str:
    if name not in files:
        raise TableError("the file is missing", file=name)
    return files[name]
