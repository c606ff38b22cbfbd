import random
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.core.chance import SeededChance
from companion.core.errors import Refusal, TableError
from companion.games.silvereye.game import GAME
from companion.games.silvereye.model import tables as schema
from companion.games.silvereye.model import vocabulary
from companion.games.silvereye.model.cards import parse_cards, without
from companion.games.silvereye.model.facts import FACTS
from companion.games.silvereye.model.state import Constraint, Member, State
from companion.games.silvereye.rules import deck, station
from tests.games.silvereye.runs import TABLES, at_station, do, edited, holding

SELECTIONS = [
    "AS", "2C", "KH KD", "3C 3S 9D", "QS QH JD JC", "4H 4D 6C 6S AD", "7S 7H 7D", "2S 3H 4D 5C 6S",
    "2H 5H 9H JH KH", "8S 8H 8D 3C 3S", "9S 9H 9D 9C", "9S 10S JS QS KS", "5S 5S 5H 5D 5C",
    "7D 7D 7D 2D 2D", "AC AC AC AC AC", "8H 8S",
]  # fmt: skip
ACTIVE = [
    row
    for table in (TABLES.offerable, TABLES.authorities, TABLES.constraints)
    for row in table.values()
    if row.active
]


@cache
def situation(number):
    """A run in mid-round, and commands that take it through settlement, the station and the next deal."""
    luck = random.Random(number)
    tag = luck.choice(["", "", "+etched", "+original"])
    cards = " ".join(card + tag for card in SELECTIONS[number % len(SELECTIONS)].split())
    plays = luck.sample(["H01", "H02", "H03", "H04", "H05"], luck.choice([0, 0, 1, 4]))
    earlier = luck.choice([0, 50, 600]) * bool(plays)
    lower, discards = luck.choice([0, earlier]), luck.randint(0, 2)
    state = holding(
        cards,
        round=2,
        schedule=[[], *[luck.choice([[], [Constraint(kind="suit", suit="S")]])] * 2],
        target=luck.choice([earlier + 1, 1000]),
        plays=plays,
        upper=earlier - lower,
        lower=lower,
        activity=4 * len(plays),
        assignments=5 - len(plays),
        discards=discards,
        discards_used=2 - discards,
        last_direction=luck.choice(["upper", "lower"]),
        load=luck.choice([18, 55, 72]),
        credits=luck.choice([0, 25, 48]),
        crew=[Member(id="C029"), Member(id="C113"), Member(id="C114")][: luck.choice([1, 3])],
        keys=1,
        records=["A census taker"],
        protocols=["LP01"],
        ordinances=["O16A"],
    )
    if luck.random() < 0.3:
        state.deck, state.pile = without(state.deck, state.pile[-6:]), state.pile[:-6]
    verb = luck.choice(["assign upper", "assign lower", "assign upper", "assign lower", "discard"])
    return state.model_dump_json(), f"{verb} {cards}"


def holding_row(state, row):
    """Put the row to work in the run."""
    if isinstance(row, schema.Character):
        state.crew = [member for member in state.crew if member.id != row.id] + [Member(id=row.id)]
    elif isinstance(row, schema.Ordinance):
        state.ordinances = [row.id]
    elif isinstance(row, schema.Authority):
        state.authority = row.id
    elif isinstance(row, schema.ConstraintKind):
        state.schedule[1:] = [[Constraint(kind=row.id, suit="S" * row.marks_suit)]] * 2
    else:
        for cards in (state.face_up, state.deck):
            cards[:] = [card._replace(modification=row.id) for card in cards]
        state.pile = without(state.deck, state.face_up)


def silenced(row):
    """The same tables, but that this one row does nothing."""
    mute = row.model_copy()
    mute.__dict__["does"] = row.does._replace(actions=())
    name = next(
        key for key, table in vars(TABLES).items() if isinstance(table, dict) and row in table.values()
    )
    return replace(TABLES, **{name: {**getattr(TABLES, name), row.id: mute}})


def trace(tables, row, number):
    stored, words = situation(number)
    state = State.model_validate_json(stored)
    holding_row(state, row)
    words = words.replace("+etched", "")
    if row.does.trigger in ("always", "round-start", "buy", "cool") and not row.does.amount("inspect"):
        station.open_station(tables, state, SeededChance(0))
        state.crew += [Member(id=f"C00{n}") for n in range(1, 6 - len(state.crew))] * ("slots" in row.effect)
        steps = [f"buy {state.offers[0]}", "train H01", "cool", "next-round", "clear"]
        steps = steps if state.credits else steps[3:]
    else:
        steps = [words]
    seen = []
    for step in steps:
        try:
            if step == "clear":
                state.credits = max(state.credits, 48 * (number % 2))
                GAME.override(tables, state, "total", state.target)
            else:
                do(state, step, tables=tables)
        except Refusal:
            continue
        seen.append(state.model_dump())
    return seen


@pytest.mark.parametrize("row", [row for row in ACTIVE if row.does.trigger != "use"], ids=lambda row: row.id)
def test_every_held_row_can_trigger_and_changes_the_run(row):
    mute = silenced(row)
    assert any(trace(TABLES, row, number) != trace(mute, row, number) for number in range(900))


@pytest.mark.parametrize("row", [row for row in ACTIVE if row.does.trigger == "use"], ids=lambda row: row.id)
def test_every_protocol_and_choice_changes_the_run(row):
    state = at_station(row.id, load=30, crew=[Member(id="C001")])
    before = state.model_dump()
    if isinstance(row, schema.Protocol):
        cards = parse_cards("KS 2H")[: deck.cards_needed(row)[1]]
        do(state, f"buy {row.id} {' '.join(map(str, cards))}")
        before["credits"] -= row.price
    else:
        state.phase = "event"
        do(state, "choose 1")
    assert {key for key, value in state.model_dump().items() if value != before[key]} - {
        "offers",
        "protocols",
    }


def test_the_counts_of_the_rule_text():
    active = [row for row in TABLES.characters.values() if row.active]
    assert (len(TABLES.characters), len({row.does.pattern for row in active}), len(active)) == (150, 122, 122)
    assert len({row.does.pattern for row in TABLES.authorities.values()}) == 8
    assert list(TABLES.protocols) == [f"LP{number:02}" for number in range(1, 19)]
    assert len({row.amends for row in TABLES.ordinances.values()} - {""}) == 16 == len(TABLES.ordinances) / 2
    assert {row.origin for row in ACTIVE} == {"house"}


def test_every_active_character_and_no_deferred_one_is_offered():
    state = at_station(bonuses={"offers": 200})
    station.open_station(TABLES, state, SeededChance(0))
    assert {*state.offers} & {*TABLES.characters} == {
        row.id for row in TABLES.characters.values() if row.active
    }


def test_a_designer_adds_a_character_without_python():
    effect = "assign,lower and not faces and load >= 10,add 5 per 2 red and credits -1"
    row = f"C151,Night Owl,active,4,{effect},house"
    tables = edited("characters.csv", "C001", f"{row}\nC001")
    assert tables.characters["C151"].description == (
        "On an assignment, if it goes Lower and there is no scoring face card and Bio Load is at least 10: "
        "+5 base per 2 scoring red cards, and −1 Credit."
    )
    state = holding("5H 5D", crew=[Member(id="C151")], load=10)
    do(state, "assign lower 5H 5D", tables=tables)
    assert (state.lower, state.credits) == ((7 + 16 + 5) * 2 * 5 // 4, 7)


def test_a_character_that_differs_only_in_a_number_is_reported():
    assert GAME.warnings(TABLES) == []
    (warning,) = GAME.warnings(edited("characters.csv", "card,hearts,add 12", "card,spades,add 13"))
    assert "Heart Nurse differs from Spade Sexton" in warning


@pytest.mark.parametrize(
    ("new", "field", "message"),
    [
        ("card,spades,", "effect", "no fallback"),
        (",spades,add 1", "trigger", "no fallback"),
        ("cards,spades,add 1", "trigger", "Did you mean card"),
        ("card,spaids,add 1", "condition", "Did you mean spades"),
        ("clear,spades,credits 1", "condition", "known only to"),
        ("card,upper > 1,add 1", "condition", "yes or no"),
        ("card,spades,add", "effect", "takes an amount"),
        ("card,spades,add 0", "effect", "changes something"),
        ("assign,,scale 2", "effect", "cannot be used in this table"),
        ("discard,,add 2", "effect", "works only with"),
        ("card,,add 1 per 0 load", "effect", "not an effect"),
    ],
)
def test_a_faulty_row_is_named_by_file_row_and_field(new, field, message):
    with pytest.raises(TableError, match=message) as caught:
        edited("characters.csv", "card,spades,add 12", new)
    assert (caught.value.file, caught.value.row, caught.value.field) == ("characters.csv", 2, field)


def test_a_misspelt_heading_is_not_taken_for_an_empty_column():
    with pytest.raises(TableError, match="no column is headed condition"):
        edited("characters.csv", "condition", "conditon")


WORDS = st.sampled_from(
    [*FACTS, *vocabulary.VERBS, "and", "not", "per", ">=", "=", "1", "-3", "0.5", "²", "{n}"]
)
PHRASES = st.lists(WORDS, max_size=5).map(" ".join) | st.text(max_size=12)


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(st.sampled_from(list(vocabulary.TRIGGERS)), PHRASES, PHRASES)
def test_any_words_give_an_effect_or_a_reason(trigger, condition, effect):
    for parse, text in ((vocabulary.parse_condition, condition), (vocabulary.parse_actions, effect)):
        try:
            parsed = parse(text, trigger)
        except (ValueError, Refusal):
            continue
        parts = (parsed, ()) if parse is vocabulary.parse_condition else ((), parsed)
        assert vocabulary.Effect(trigger, *parts).describe().endswith(".")


def test_the_manual_lists_the_whole_vocabulary():
    manual = (Path(__file__).parents[4] / "docs" / "games" / "silvereye.md").read_text(encoding="utf-8")
    assert [
        word for word in (*vocabulary.TRIGGERS, *FACTS, *vocabulary.VERBS) if f"`{word}`" not in manual
    ] == []


def test_a_bonus_for_each_card_of_a_named_hand_is_only_a_larger_number():
    (warning,) = GAME.warnings(edited("characters.csv", "card,spades,add 12", "card,pair,add 14"))
    assert "Duet Singer differs from Spade Sexton" in warning
    assert GAME.warnings(edited("characters.csv", "card,spades,add 12", "card,pair,add 1 per ranks")) == []


def test_descriptions_say_which_ranks_are_high_and_low():
    assert "high card (J to A)" in TABLES.constraints["high-rank"].description
    assert "low cards (2 to 6)" in TABLES.characters["C100"].description
