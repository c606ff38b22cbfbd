"""The console's two forms: standing orders, and a card of the GM's own."""

from functools import partial

import htpy as h

from companion.core.commands import Command, Field
from companion.core.errors import Refusal
from companion.games.reign.model.meters import FULL, NEEDS
from companion.games.reign.model.schema import MAX_CHOICES, MAX_EFFECT
from companion.widgets.kit import controls, parts
from companion.widgets.seat.desk import Desk

_EFFECTS_A_CHOICE = 4


def standing_orders(desk: Desk) -> h.Node:
    tables, orders = desk.tables, desk.view["orders"]

    def section(need: str) -> h.Node:
        names = tables.supplier_names_of(need)
        unordered = {
            "level": tables.tuning.policies.restock_at[need],
            "suppliers": () if orders else list(names),
        }
        order, label = orders.get(need, unordered), tables.label(need)
        return h.div(".well.stack")[
            controls.chips(need, f"{label} from", names, order["suppliers"], several=True),
            controls.number(
                f"{need}-level", f"Buy when {label} is down to", order["level"], low=0, high=FULL - 1
            ),
        ]

    return controls.form(
        "reign-orders",
        parts.muted(
            "The ticked suppliers take turns. One is passed over if it would take your last coin or put a "
            f"faction on the {tables.labels.words.control.lower()} line. Tick none to cancel an order."
        ),
        [section(need) for need in NEEDS],
        parts.row(controls.submit("Give these orders", partial(_give_orders, desk))),
    )


def _give_orders(desk: Desk, values: controls.Values) -> None:
    commands = []
    for need in NEEDS:
        ticked, level = list(map(str, values.get(need) or ())), str(values.get(f"{need}-level", ""))
        order = desk.view["orders"].get(need)
        if not ticked:
            commands += [Command(("order", need, "none"))] if order else []
        elif not order or (str(order["level"]), set(order["suppliers"])) != (level, set(ticked)):
            commands.append(Command(("order", need, level, *ticked)))
    if commands:
        desk.do_all(commands, then=controls.close_when_saved)
    else:
        controls.close_dialog()


def improvise(desk: Desk) -> h.Node:
    tables = desk.tables
    meters = {"": "Nothing", **tables.labels.names.meters}

    def effect(choice: int, row: int) -> h.Node:
        return h.div(".reign-effect")[
            controls.select(f"meter{choice}-{row}", f"Effect {row}", meters),
            controls.number(f"amount{choice}-{row}", "By"),
        ]

    def section(n: int) -> h.Node:
        fields = [
            controls.text(f"choice{n}", f"Choice {n}"),
            h.div(".reign-effects")[[effect(n, row) for row in range(1, _EFFECTS_A_CHOICE + 1)]],
            controls.text(f"outcome{n}", "What comes of it (optional)"),
            controls.checkbox(f"forced{n}", f"Allow it even without the {tables.labels.words.coin}"),
        ]
        return (
            h.div(".well.stack")[fields]
            if n <= 2
            else parts.fold("A third choice", h.div(".well.stack")[fields])
        )

    titles = dict(sorted(((key, card.title) for key, card in tables.cards.items()), key=lambda pair: pair[1]))
    return [
        controls.form(
            "reign-improvise",
            controls.text("title", "Title"),
            controls.text("text", "What to read aloud", lines=3),
            [section(n) for n in range(1, MAX_CHOICES + 1)],
            parts.row(controls.submit("Play this card", partial(_play, desk))),
        ),
        h.h3["Or take one from the tables"],
        controls.form(
            "reign-deal",
            controls.select("card", "Card", titles),
            parts.row(controls.submit("Deal it", partial(_deal, desk), tone="plain")),
        ),
    ]


def _play(desk: Desk, values: controls.Values) -> None:
    words = [f"{name}={values.get(name, '')}" for name in ("title", "text")]
    for n in range(1, MAX_CHOICES + 1):
        effects = []
        for row in range(1, _EFFECTS_A_CHOICE + 1):
            meter, amount = values.get(f"meter{n}-{row}"), values.get(f"amount{n}-{row}")
            if bool(meter) != bool(amount):
                raise Refusal(f"Effect {row} of choice {n} needs both a meter and an amount.")
            if meter:
                by = Field(
                    "amount", f"Effect {row} of choice {n}", "number", low=-MAX_EFFECT, high=MAX_EFFECT
                )
                effects.append(f"{meter} {by.parse(amount)}")
        words += [f"{part}{n}={values.get(f'{part}{n}', '')}" for part in ("choice", "outcome", "forced")]
        words.append(f"effects{n}={', '.join(effects)}")
    desk.do(["improvise", *words], then=controls.close_when_saved)


def _deal(desk: Desk, values: controls.Values) -> None:
    desk.do(["deal", str(values.get("card", ""))], then=controls.close_when_saved)
