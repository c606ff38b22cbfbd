"""The tables of Power Brokers."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated, Literal, TypeVar, get_args

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from companion.core.errors import TableError
from companion.core.names import MAX_PLAYERS
from companion.core.tables import (
    AnyCase,
    Exact,
    Flag,
    Name,
    Origin,
    Row,
    Sourced,
    TableFiles,
    Whole,
    read_rows,
    read_sheet,
    read_toml,
    require_unique,
)

RoleId = Literal["noble", "broker", "official"]
Speed = Literal["burst", "fast", "slow"]
Special = Literal["recruit-ally", "secret-alliance", "escape-route"]
ActionId = Literal[
    "travel-hidden",
    "travel-escorted",
    "investigate-death",
    "investigate-plots",
    "investigate-escape",
    "disband",
    "arrest",
    "release",
    "kill",
    "release-hostage",
    "recruit-guard",
    "call-banners",
    "move-army",
    "siege",
    "support-coup",
    "pledge",
    "house-arrest",
    "assassinate",
    "kidnap",
    "infiltrate",
    "distract",
    Special,
    "vote",
]
#: `official` is whoever holds office, `special` whoever has earned the action, `masterless` who may pledge.
Who = Literal[
    RoleId,
    "noble-follower",
    "broker-follower",
    "official-follower",
    "operative",
    "special",
    "masterless",
    "anyone",
]
RulingId = Literal[
    "deal",
    "victory",
    "vote",
    "timing",
    "precedence",
    "allowance",
    "conditions",
    "interruption",
    "operative",
    "travel",
    "castles",
    "guard",
    "house-arrest",
    "followers",
    "investigation",
    "plots",
    "hostage",
    "execution",
    "distract",
    "armies",
    "siege",
    "coup",
    "pledge",
    "specials",
    "escape",
    "infiltration",
    "publicity",
]
ROLES: tuple[RoleId, ...] = get_args(RoleId)
SPECIALS: tuple[Special, ...] = get_args(Special)
VERDICTS = {"town": "Town wins", "scum": "Scum win", "nobody": "Nobody wins"}
_DECLARATIONS = ("support-coup", "pledge", "vote")


def _rollable(chance: Fraction) -> Fraction:
    if not 0 <= chance <= 1 or chance.denominator > 1000:
        raise ValueError("a chance lies between 0 and 1, with a denominator of at most 1000")
    return chance


Probability = Annotated[Exact, AfterValidator(_rollable)]
_Words = BeforeValidator(lambda cell: cell.casefold().replace(",", " ").split())


class Action(Row):
    id: Annotated[ActionId, AnyCase]
    name: Name
    who: Annotated[tuple[Who, ...], _Words] = ()
    uses: Annotated[Literal["action", "journey", "weekly", "nothing"], AnyCase]
    speed: Annotated[Speed, AnyCase]
    early: Flag = False
    visibility: Annotated[Literal["public", "next-week", "hidden"], AnyCase]
    aggressive: Flag = False
    origin: Origin
    summary: str = ""

    @model_validator(mode="after")
    def _playable(self) -> "Action":
        if self.id in _DECLARATIONS and (self.speed, self.visibility) != ("burst", "public"):
            raise ValueError(f"{self.id} is a declaration, so it must be a public burst")
        if self.id in _DECLARATIONS and any(who.endswith(("follower", "operative")) for who in self.who):
            raise ValueError(f"{self.id} is a declaration, which players make for themselves")
        if self.speed == "burst" and self.visibility == "next-week":
            raise ValueError("a burst is either public or hidden")
        if "special" in self.who and self.id not in SPECIALS:
            raise ValueError(f"only {', '.join(SPECIALS)} can be earned as special actions")
        return self


class Role(Row):
    id: Annotated[RoleId, AnyCase]
    name: Name
    count: Annotated[Whole, Field(ge=0, le=MAX_PLAYERS // len(ROLES))]
    rank: Whole
    followers: Annotated[Whole, Field(ge=0)]
    guard: Flag
    origin: Origin
    brief: str = ""


class Ruling(Row):
    id: Annotated[RulingId, AnyCase]
    title: Name
    origin: Origin
    text: str


class Delay(Sourced):
    fast: int = Field(ge=1, le=4)
    slow: int = Field(ge=1, le=4)


class Party(Sourced):
    followers: int = Field(ge=1, le=4)


class Scum(Sourced):
    count: int = Field(ge=1)


class Operative(Sourced):
    speed: Literal["fast", "slow"]
    rank: int


class Specials(Sourced):
    chance: Probability
    weights: Mapping[Special, Annotated[int, Field(ge=0, le=100)]]

    @model_validator(mode="after")
    def _drawable(self) -> "Specials":
        if not any(self.weights.values()):
            raise ValueError("at least one special action needs a weight above 0")
        return self


class Infiltration(Sourced):
    chance: Probability


class Coup(Sourced):
    armies: int = Field(ge=1)
    slate: int = Field(ge=1, le=MAX_PLAYERS)


class Voting(Sourced):
    enabled: bool


class Numbers(Row):
    delay: Delay
    party: Party
    scum: Scum
    operative: Operative
    specials: Specials
    infiltration: Infiltration
    coup: Coup
    voting: Voting


@dataclass(frozen=True)
class Tables:
    actions: Mapping[ActionId, Action]
    roles: Mapping[RoleId, Role]
    rulings: Mapping[RulingId, Ruling]
    numbers: Numbers

    @property
    def players(self) -> int:
        return sum(role.count for role in self.roles.values())


Keyed = TypeVar("Keyed", Action, Role, Ruling)


def _complete(files: TableFiles, name: str, schema: type[Keyed]) -> list[Keyed]:
    """The rows of a table that needs exactly one for each id that the rules know."""
    rows = read_rows(read_sheet(files, name), schema)
    require_unique(((line, row.id) for line, row in rows), file=name, field="id")
    given = {row.id for _, row in rows}
    if missing := [key for key in get_args(schema.model_fields["id"].annotation) if key not in given]:
        raise TableError(f"there is no row for {', '.join(missing)}", file=name, field="id")
    return [row for _, row in rows]


def read_tables(files: TableFiles) -> Tables:
    tables = Tables(
        {row.id: row for row in _complete(files, "actions.csv", Action)},
        {row.id: row for row in _complete(files, "roles.csv", Role)},
        {row.id: row for row in _complete(files, "rulings.csv", Ruling)},
        read_toml(files, "rules.toml", Numbers),
    )
    if 2 * tables.numbers.scum.count >= tables.players:
        problem = f"scum must be fewer than half of the {tables.players} players that roles.csv counts"
        raise TableError(problem, file="rules.toml", row="scum", field="count")
    for role in tables.roles.values():
        if role.followers > tables.numbers.party.followers:
            problem = f"rules.toml allows a party at most {tables.numbers.party.followers} followers"
            raise TableError(problem, file="roles.csv", row=role.id, field="followers")
    return tables
