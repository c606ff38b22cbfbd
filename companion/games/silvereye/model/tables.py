"""The files of tables/silvereye, validated."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Annotated, ClassVar, Literal, Self, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from companion.core.errors import Refusal, TableError
from companion.core.names import find, fold
from companion.core.tables import (
    AnyCase,
    Exact,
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
from companion.games.silvereye.model.cards import FIVE, MAX_HAND, ORIGINAL, RANKS, Card
from companion.games.silvereye.model.facts import ANY
from companion.games.silvereye.model.hands import SHAPES
from companion.games.silvereye.model.vocabulary import (
    EDITS,
    TRIGGERS,
    VERBS,
    Effect,
    parse_actions,
    parse_condition,
)


def check_interval(interval: Fraction) -> Fraction:
    # Its numerator is the degree of the root that scoring takes.
    if interval < Fraction(1, 10) or interval.numerator > 1000:
        raise ValueError("a growth interval is at least 0.1 and has at most three digits")
    return interval


def _multiplier(value: Fraction) -> Fraction:
    if not 0 <= value <= 1000:
        raise ValueError("this must be from 0 to 1000")
    return value


Count = Annotated[Whole, Field(ge=0, le=100_000)]
Positive = Annotated[Whole, Field(ge=1, le=100_000)]
Few = Annotated[Whole, Field(ge=1, le=20)]
Multiplier = Annotated[Exact, AfterValidator(_multiplier)]


class RunRules(Sourced):
    sectors: Few
    rounds_per_sector: Few
    first_target: Positive
    target_growth: Multiplier
    hand_size: Annotated[Whole, Field(ge=1, le=MAX_HAND)]
    assignments: Few
    discards: Count

    @model_validator(mode="after")
    def _grows(self) -> Self:
        if self.target_growth < 1 or self.target_growth ** (self.rounds - 1) > 10**60:
            raise ValueError("target_growth must be at least 1, and grow the target by at most 60 digits")
        return self

    @property
    def rounds(self) -> int:
        return self.sectors * self.rounds_per_sector


class MultiplierRules(Sourced):
    upper: Multiplier
    lower: Multiplier
    deck_growth: Annotated[tuple[Positive, ...], Field(min_length=1)]
    original_card: Multiplier
    original_character: Multiplier


class Scoring(Sourced):
    rank_values: Annotated[tuple[Count, ...], Field(min_length=len(RANKS), max_length=len(RANKS))]
    lower_per_card: Count
    growth_interval: Annotated[Exact, AfterValidator(check_interval)]


class Load(Sourced):
    collapse: Positive
    cooling: Count
    cooling_price: Count


class Credits(Sourced):
    start: Count
    cap: Positive
    all_lower: Count
    all_upper: Count


class Overshoot(Sourced):
    shares: tuple[Multiplier, ...]


class Schedule(Sourced):
    free_rounds: Count
    exclusion: Count
    final_constraints: Annotated[Whole, Field(ge=1, le=3)]


class Station(Sourced):
    slots: Count
    characters: Count
    modifications: Count
    protocols: Count
    ordinances: Count
    mastery_price: Count
    mastery_price_step: Count
    refund: Multiplier
    smallest_deck: Annotated[Whole, Field(ge=FIVE, le=52)]


class OriginalRoute(Sourced):
    keys: Count
    records: Count
    protocols: Count


class Habits(Sourced):
    """How the expert policy plays. The defaults serve tables that have no `[expert]` section."""

    level_worth: Multiplier = Fraction("9")
    load_worth: Multiplier = Fraction("0.134")
    load_fear: Multiplier = Fraction("1.5")
    mark_worth: Multiplier = Fraction("4.4")
    risk_worth: Multiplier = Fraction("11.3")
    search_worth: Multiplier = Fraction("0.5")
    draw_worth: Multiplier = Fraction("0.5")
    slot_worth: Multiplier = Fraction("0.6")
    plays: Multiplier = Fraction("1.8")
    patience: Multiplier = Fraction("0.598")
    cool_at: Multiplier = Fraction("0.7")
    cool_ahead: Multiplier = Fraction("1.02")
    least_profit: Multiplier = Fraction("0.5")
    train_up_to: Multiplier = Fraction("9")


class Rules(Row):
    run: RunRules
    multipliers: MultiplierRules
    scoring: Scoring
    load: Load
    credits: Credits
    overshoot: Overshoot
    schedule: Schedule
    station: Station
    original_route: OriginalRoute
    expert: Habits = Field(default_factory=lambda: Habits(origin="house"))


class Named(Row):
    id: Annotated[str, Field(pattern=r"^[A-Za-z][A-Za-z0-9-]{0,39}$")]
    name: Name
    origin: Origin


class Hand(Named):
    base: Count
    factor: Multiplier
    risk: Count


_ONLY_CONSTRAINTS = {"scale", "face-down", "inspect"}
_COMMON = frozenset(VERBS.keys() - _ONLY_CONSTRAINTS - EDITS.keys() - {"store"})


class Content(Named):
    """A row that does something. Its description is never written, only generated."""

    trigger: Annotated[str, AnyCase] = ""
    condition: str = ""
    effect: str = ""

    #: If there is only one, the column may be left out.
    triggers: ClassVar[tuple[str, ...]] = tuple(trigger for trigger in TRIGGERS if trigger != "use")
    verbs: ClassVar[frozenset[str]] = _COMMON
    opening: ClassVar[str] = ""

    @property
    def active(self) -> bool:
        return True

    @cached_property
    def does(self) -> Effect:
        field = "trigger"
        try:
            if not self.trigger and len(self.triggers) > 1:
                raise ValueError("a trigger is needed; there is no fallback effect")
            trigger = find(self.trigger or self.triggers[0], TRIGGERS, "trigger")
            if trigger not in self.triggers:
                raise ValueError(f"the triggers of this table are: {', '.join(self.triggers)}")
            field = "condition"
            clauses = parse_condition(self.condition, trigger)
            field = "effect"
            if not self.effect:
                raise ValueError("an effect is needed; there is no fallback effect")
            actions = parse_actions(self.effect, trigger)
            if strays := [action.verb for action in actions if action.verb not in self.verbs]:
                raise ValueError(f"“{strays[0]}” cannot be used in this table")
            if sum(action.verb in EDITS for action in actions) > 1:
                raise ValueError("a row can edit the deck in only one way")
        except (ValueError, Refusal) as error:
            raise TableError(str(error), field=field) from None
        return Effect(trigger, clauses, actions)

    @property
    def description(self) -> str:
        return (
            self.does.describe(self.opening) if self.active else "Deferred: never offered, and has no effect."
        )


class Goods(Content):
    price: Count = 0


class Character(Goods):
    status: Annotated[Literal["active", "deferred"], AnyCase] = "active"
    verbs = _COMMON | {"store"}

    @property
    def active(self) -> bool:
        return self.status == "active"


class Modification(Goods):
    #: In lower case, because it is typed after a card: `AS+etched`.
    id: Annotated[str, AnyCase, Field(pattern=r"^[a-z][a-z0-9-]{0,39}$")]
    triggers = ("card",)
    opening = "When this card scores"


class Protocol(Goods):
    triggers = ("use",)
    verbs = _COMMON | frozenset(EDITS)


class Ordinance(Content):
    #: The first of the pair, if this is the second. It must be in force before this one is offered.
    amends: str = ""


class Choice(Content):
    """One answer to an event. The rows that share an `event` are offered together."""

    event: Name
    triggers = ("use",)


class Authority(Content):
    #: The marks at which the deck reaches each multiplier after the first.
    steps: Annotated[tuple[Positive, ...], BeforeValidator(lambda text: str(text).replace(",", " ").split())]
    triggers = ANY[:-1]


class ConstraintKind(Content):
    triggers = ("assign", "always", "card", "discard", "round-start", "clear")
    verbs = _COMMON | _ONLY_CONSTRAINTS

    @property
    def marks_suit(self) -> bool:
        facts = [clause.fact for clause in self.does.clauses] + [action.per for action in self.does.actions]
        return "marked" in facts


@dataclass(frozen=True, repr=False)
class Tables:
    rules: Rules
    hands: Mapping[str, Hand]
    authorities: Mapping[str, Authority]
    constraints: Mapping[str, ConstraintKind]
    characters: Mapping[str, Character]
    modifications: Mapping[str, Modification]
    protocols: Mapping[str, Protocol]
    ordinances: Mapping[str, Ordinance]
    choices: Mapping[str, Choice]

    @cached_property
    def goods(self) -> Mapping[str, Goods]:
        return {**self.characters, **self.modifications, **self.protocols}

    @cached_property
    def offerable(self) -> Mapping[str, Content]:
        return {**self.goods, **self.ordinances, **self.choices}

    @cached_property
    def lasting(self) -> Mapping[str, set[str]]:
        """For each verb, the ids of the rows that have it at all times."""
        found: dict[str, set[str]] = {}
        for table in (self.characters, self.ordinances, self.constraints, self.authorities):
            for row in table.values():
                for action in row.does.actions if row.active and row.does.trigger == "always" else ():
                    found.setdefault(action.verb, set()).add(row.id)
        return found

    @property
    def rounds(self) -> int:
        return self.rules.run.rounds

    def rank_sum(self, cards: Iterable[Card]) -> int:
        values = self.rules.scoring.rank_values
        return sum([values[card.rank - 2] for card in cards])


R = TypeVar("R", bound=Named)


def _read(files: TableFiles, file: str, schema: type[R], taken: Iterable[str] = ()) -> dict[str, R]:
    sheet, triggers = read_sheet(files, file), getattr(schema, "triggers", ())
    # Cells may be empty, but a misspelt heading would silently empty a whole column.
    spare = ["trigger"] if len(triggers) == 1 else []
    if triggers == ("use",):
        spare.append("condition")
    sheet.records([name for name in schema.model_fields if name not in spare])
    rows = read_rows(sheet, schema)
    require_unique(((line, row.id) for line, row in rows), file=file, field="id")
    if schema is not Choice:
        require_unique(((line, row.name) for line, row in rows), file=file, field="name")
    elsewhere = set(map(fold, taken))
    by_id = {row.id: row for _, row in rows}
    for line, row in rows:
        try:
            if fold(row.id) in elsewhere:
                raise TableError(f"“{row.id}” already means something else", field="id")
            _check(row, by_id)
        except TableError as fault:
            raise TableError(fault.problem, file=file, row=line, field=fault.field) from None
    return by_id


def _check(row: Named, table: Mapping[str, Named]) -> None:
    if not isinstance(row, Content):
        if row.id not in SHAPES:
            raise TableError("the hands are H01 to H12", field="id")
    elif not row.active:
        if row.trigger or row.condition or row.effect:
            raise TableError("a deferred character has no trigger, condition or effect", field="status")
    elif not row.does.amount("marks") and isinstance(row, Authority):
        raise TableError("an Authority must earn marks, as in “marks 1”", field="effect")
    if isinstance(row, Authority) and list(row.steps) != sorted(set(row.steps)):
        raise TableError("each step must be higher than the one before", field="steps")
    if isinstance(row, Ordinance) and row.amends and (row.amends not in table or row.amends == row.id):
        raise TableError(f"no other ordinance has the id “{row.amends}”", field="amends")


def load(files: TableFiles) -> Tables:
    rules = read_toml(files, "rules.toml", Rules)
    hands = _read(files, "hands.csv", Hand)
    if missing := [hand for hand in SHAPES if hand not in hands]:
        raise TableError(f"there is no row for {', '.join(missing)}", file="hands.csv")
    authorities = _read(files, "authorities.csv", Authority)
    if not authorities:
        raise TableError("at least one Authority is needed", file="authorities.csv")
    steps = len(rules.multipliers.deck_growth) - 1
    for row in authorities.values():
        if len(row.steps) != steps:
            problem = f"{steps} steps are needed, one for each deck growth multiplier after the first"
            raise TableError(problem, file="authorities.csv", row=row.id, field="steps")
    constraints = _read(files, "constraints.csv", ConstraintKind)
    needed = rules.schedule.exclusion + rules.schedule.final_constraints
    if not needed <= len(constraints) <= 40:
        problem = f"the schedule in rules.toml needs {needed} to 40 kinds, and there are {len(constraints)}"
        raise TableError(problem, file="constraints.csv")
    characters = _read(files, "characters.csv", Character)
    modifications = _read(files, "modifications.csv", Modification, [*characters, ORIGINAL])
    protocols = _read(files, "protocols.csv", Protocol, [*characters, *modifications])
    goods = [*characters, *modifications, *protocols]
    ordinances = _read(files, "ordinances.csv", Ordinance, goods)
    choices = _read(files, "events.csv", Choice, [*goods, *ordinances])
    ranked = {hand: hands[hand] for hand in SHAPES}
    return Tables(
        rules, ranked, authorities, constraints, characters, modifications, protocols, ordinances, choices
    )


def look_alikes(rows: Iterable[Content]) -> list[tuple[Content, Content]]:
    """Pairs of an active row and an earlier one whose effect differs at most in its numbers."""
    first: dict[object, Content] = {}
    pairs = [(row, first.setdefault(row.does.pattern, row)) for row in rows if row.active]
    return [(row, earlier) for row, earlier in pairs if row is not earlier]
