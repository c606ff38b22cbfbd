"""The moves of a reign. The GM makes them for the table, whose votes only advise."""

from collections.abc import Mapping, Sequence
from typing import Any

from companion.core.chance import Chance
from companion.core.commands import Field
from companion.core.errors import Refusal, TableError
from companion.core.events import GM, Event, public
from companion.core.tables import validate
from companion.games.reign.model.meters import FULL, NEEDS, NOBODY, PATRONS, TREASURY, find_key, read_effects
from companion.games.reign.model.schema import MAX_CHOICES, Card
from companion.games.reign.model.state import Order, Reign
from companion.games.reign.model.tables import Tables
from companion.games.reign.rules import decisions, household, narration
from companion.games.reign.rules.single import OneCourt
from companion.rules.declaring import Named, Offer, Step, move
from companion.rules.parameters import Choice, OneOf, Rest

MAX_QUEUE = 12
BEATS = Field("beats", "The number of beats", "number", default=1, low=1)
LEVEL = Field("level", "The level to buy at", "number", low=0, high=FULL - 1)


def _card_fields() -> tuple[Field, ...]:
    fields = [
        Field("title", "Title", high=80, keyed=True),
        Field("text", "Text", high=2000, optional=True, keyed=True),
    ]
    for n in range(1, MAX_CHOICES + 1):
        fields += [
            Field(f"choice{n}", f"Choice {n}", high=80, optional=n > 2, keyed=True),
            Field(f"effects{n}", f"Effects of choice {n}", high=500, optional=True, keyed=True),
            Field(f"outcome{n}", f"Outcome of choice {n}", high=2000, optional=True, keyed=True),
            Field(f"forced{n}", f"Choice {n} is a forced loss", "flag", optional=True, keyed=True),
        ]
    return tuple(fields)


CARD_FIELDS = _card_fields()


def occupant_names(tables: Tables) -> dict[str, str]:
    return {NOBODY: "Nobody", **{patron: tables.label(patron) for patron in PATRONS}}


def _labelled(labels: Mapping[str, str], what: str, menu: str = "") -> OneOf:
    """Keys of the tables, each of which may also be typed as its name on screen."""
    return OneOf([Choice(key, (key,), [label]) for key, label in labels.items()], what, menu=menu)


def _rooms(state: Reign, tables: Tables) -> OneOf:
    return _labelled(tables.labels.names.rooms, "room", "Room")


def _needs(state: Reign, tables: Tables) -> OneOf:
    return _labelled({need: tables.label(need) for need in NEEDS}, "need")


def _playing(state: Reign, tables: Tables) -> bool:
    if state.status != "playing":
        raise Refusal(f"The {tables.labels.words.reign} is over: it was {state.status} on beat {state.beat}.")
    return True


def _at_leisure(state: Reign, tables: Tables) -> bool:
    if _playing(state, tables) and state.queue:
        raise Refusal(f"A card is open: decide “{OneCourt(tables, state).card.title}” first.")
    return True


def _deciding(state: Reign, tables: Tables) -> bool:
    if _playing(state, tables) and not state.queue:
        raise Refusal("No card is open.")
    return True


def _has_room(state: Reign, tables: Tables) -> bool:
    if _playing(state, tables) and len(state.queue) >= MAX_QUEUE:
        raise Refusal(f"{len(state.queue)} cards are waiting already. Decide some first.")
    return True


def _affords(state: Reign, tables: Tables, what: str, price: int) -> bool:
    if not household.affords(OneCourt(tables, state), price):
        purse = f"the {tables.label(TREASURY)} holds only {state.meters[TREASURY]}"
        raise Refusal(f"{what} costs {price} {tables.labels.words.coin}, and {purse}.")
    return True


def the_gm(state: Reign, seat: str) -> bool:
    if seat != GM:
        raise Refusal("Players vote, and the GM decides.")
    return True


def _a_player(state: Reign, seat: str) -> bool:
    if seat not in state.players:
        raise Refusal("Players vote, and the GM decides.")
    return True


def _choice_label(state: Reign, tables: Tables, choice: int) -> str:
    return OneCourt(tables, state).card.choice[choice].label


def _is_legal(state: Reign, tables: Tables, choice: int) -> bool:
    terms = (court := OneCourt(tables, state)).terms(choice)
    label = _choice_label(state, tables, choice)
    return bool(decisions.legal(court, terms)) or _affords(state, tables, f"“{label}”", terms.price)


def _choices(state: Reign, tables: Tables) -> list[Choice]:
    """Choices count from 1 for people, and from 0 for the rules."""
    return [Choice(at, (str(at + 1),)) for at in range(len(OneCourt(tables, state).card.choice))]


@move(Offer(_choice_label, group="Card"), when=(_deciding, _is_legal), choice=_choices)
def choose(state: Reign, tables: Tables, chance: Chance, choice: int) -> list[Event]:
    return narration.choose(OneCourt(tables, state, chance), choice)


@move(
    Offer(_choice_label, to=_a_player, group="Card", bots=False), when=(_deciding, _is_legal), choice=_choices
)
def vote(state: Reign, tables: Tables, chance: Chance, seat: str, choice: int) -> list[Event]:
    state.votes[seat] = choice + 1
    return [public(f"{seat} votes for “{_choice_label(state, tables, choice)}”.", "vote")]


@move(Offer(group="Clock"), when=_at_leisure, beats=BEATS)
def advance(state: Reign, tables: Tables, chance: Chance, beats: int) -> list[Event]:
    return narration.advance(OneCourt(tables, state, chance), beats)


@move(Offer("Run until something happens", group="Clock", bots=False), when=_at_leisure)
def run(state: Reign, tables: Tables, chance: Chance) -> list[Event]:
    return narration.advance(OneCourt(tables, state, chance), tables.tuning.clock.beats, watchful=True)


def _can_pay(state: Reign, tables: Tables, supplier: str) -> bool:
    return _affords(state, tables, tables.supplier_names[supplier], tables.suppliers[supplier].price)


@move(
    Offer(
        lambda state, tables, supplier: tables.supplier_names[supplier],
        group=lambda state, tables, supplier: tables.label(tables.suppliers[supplier].need),
    ),
    when=(_at_leisure, _can_pay),
    supplier=lambda state, tables: _labelled(tables.supplier_names, "supplier"),
)
def source(state: Reign, tables: Tables, chance: Chance, supplier: str) -> list[Event]:
    return narration.source(OneCourt(tables, state, chance), tables.suppliers[supplier])


@move(
    Offer("Seat a faction", group="Palace"),
    when=_at_leisure,
    room=_rooms,
    occupant=lambda state, tables: _labelled(
        occupant_names(tables), "faction that can be seated", "Occupant"
    ),
)
def seat(state: Reign, tables: Tables, chance: Chance, room: str, occupant: str) -> list[Event]:
    return narration.seat(OneCourt(tables, state, chance), room, occupant)


@move(Offer("Furnish a room", group="Palace"), when=_at_leisure, room=_rooms)
def furnish(state: Reign, tables: Tables, room: str) -> Step:
    names = tables.labels.names
    level, price, _ = household.next_furnishing(OneCourt(tables, state), room)
    _affords(state, tables, f"Making {names.rooms[room]} {names.furnishing[level].lower()}", price)
    return lambda chance: narration.furnish(OneCourt(tables, state, chance), room)


@move(
    Offer(lambda state, tables, need: f"Standing order for {tables.label(need)}", group="Orders", bots=False),
    when=_playing,
    need=_needs,
    level=LEVEL,
    suppliers=lambda state, tables, need: Rest(
        [Field("suppliers", "Suppliers, in turn", "choices", tables.supplier_names_of(need), low=1)]
    ),
)
def order(state: Reign, tables: Tables, need: str, level: int, suppliers: Sequence[str]) -> Step:
    names, label = tables.supplier_names_of(need), tables.label(need)
    rota = list(dict.fromkeys(find_key(word, names, f"supplier of {label}") for word in suppliers))
    if not rota:
        raise Refusal(f"Name a supplier of {label}: {', '.join(names)}.")

    def step(chance: Chance) -> list[Event]:
        state.orders[need] = Order(level=level, suppliers=rota)
        turns = ", then ".join(names[key] for key in rota)
        return [public(f"Standing order for {label}, at {level} or less: {turns}.", "order")]

    return step


def _has_order(state: Reign, tables: Tables, need: str, word: str) -> bool:
    if need not in state.orders:
        raise Refusal(f"There is no standing order for {tables.label(need)}.")
    return True


@move(
    Offer(
        lambda state, tables, need: f"Cancel the order for {tables.label(need)}",
        group="Orders",
        verbs=["order"],
        bots=False,
    ),
    when=(_playing, _has_order),
    need=_needs,
    word=["none"],
)
def cancel_order(state: Reign, tables: Tables, chance: Chance, need: str) -> list[Event]:
    del state.orders[need]
    return [public(f"The standing order for {tables.label(need)} is cancelled.", "order")]


@move(
    Offer("Deal a card", group="Cards", bots=False),
    when=_has_room,
    card=lambda state, tables: _labelled(
        {key: card.title for key, card in tables.cards.items()}, "card", "Card"
    ),
)
def deal(state: Reign, tables: Tables, chance: Chance, card: str) -> list[Event]:
    if card in tables.deck and card not in state.drawn:
        state.drawn.append(card)
    return narration.summon(OneCourt(tables, state, chance), card)


_CARD: dict[str, Any] = {field.name: Named(field) for field in CARD_FIELDS}


@move(Offer("Improvise a card", group="Cards", bots=False), when=_has_room, **_CARD)
def improvise(state: Reign, tables: Tables, **given: Any) -> Step:
    choices: list[dict[str, Any]] = []
    for n in range(1, MAX_CHOICES + 1):
        label, effects, outcome = (given[f"{part}{n}"] or "" for part in ("choice", "effects", "outcome"))
        if label:
            changes = read_effects(effects, tables.labels.names.meters)
            choices.append(
                {"label": label, "effects": changes, "outcome": outcome, "forced": given[f"forced{n}"]}
            )
        elif effects or outcome:
            raise Refusal(f"Choice {n} needs a label.")
    if choices and all(choice["effects"].get(TREASURY, 0) < 0 and not choice["forced"] for choice in choices):
        coin = tables.labels.words.coin
        raise Refusal(
            f"Every choice costs {coin}, so none is always legal. Make one free, or allow it even without "
            f"the {coin}."
        )
    card = {"id": "improvised", "origin": "house", "title": given["title"], "text": given["text"] or ""}
    try:
        made = validate(Card, {**card, "choice": choices}, file="")
    except TableError as error:
        raise Refusal(f"This card cannot be played: {error}.") from None
    return lambda chance: narration.summon(OneCourt(tables, state, chance), made)
