"""The rule text's numeric statements, against what the tables give."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from companion.analysis.claims import NEAR, Claim, equals, verdict
from companion.analysis.estimates import Estimate, share
from companion.core.numbers import percent, signed
from companion.games.reign import simulate
from companion.games.reign.model.meters import CONTROL, NEEDS, TREASURY, TRUST
from companion.games.reign.model.schema import Card, Choice
from companion.games.reign.model.tables import Tables
from companion.games.reign.rules import decisions, views
from companion.games.reign.rules.single import OneCourt, opening

_REIGNS = 4000


def _temperament(tables: Tables) -> Iterator[Claim]:
    mind = tables.tuning.temperament
    yield equals("Trust lost to mood when Prestige drops by 5", 5, -decisions.mood(mind, -5, 0, 0))
    yield equals("Trust won by mood when Prestige rises by 5", 3, decisions.mood(mind, 5, 0, 0))
    granted, refused, *_ = (choice["trust"]["mood"] for choice in views.tutorial_card(tables)["choices"])
    yield equals("Mood when the tutorial's petition is granted", 2, granted)
    yield equals("Mood when the tutorial's petition is refused", 1, refused)

    nothing = Choice(label="Nothing")
    court = OneCourt(tables, opening(tables))
    court.summon(
        Card(id="neutral", origin="house", title="Neutral", text="", choice=(nothing, nothing)), True
    )
    neutral = decisions.resolve(court, replace(court.terms(0), erodes=True), True).total
    yield Claim("Trust from a neutral decision", "−2 or worse", neutral, verdict(neutral <= -2))


def _pacing(tables: Tables) -> Iterator[Claim]:
    tuning, cards = tables.tuning, len(tables.scheduled)
    yield equals("Cards in the deck", 45, len(tables.deck), house=True)
    yield Claim("Scheduled decisions in a reign", "6–7", cards, verdict(cards in (6, 7)))

    eroded, start = cards * tuning.erosion.flat, tuning.start.meters[TRUST]
    share, gap = Fraction(eroded, start), abs(Fraction(eroded, start) - Fraction(1, 3))
    yield Claim(
        "Share of the starting Trust that a clean reign loses to erosion",
        "about 1/3",
        share,
        verdict(gap <= NEAR, gap <= 2 * NEAR),
        shown=f"{share} ({eroded} of {start})",
    )

    earners = [row for row in tuning.pressure if row.effects.get(TRUST, 0) > 0]
    income = sum(row.effects[TRUST] * (tuning.clock.beats // row.every) for row in earners)
    yield Claim(
        "Approval cannot be coasted on: the most Trust that Splendour pays, against erosion",
        "less than erosion",
        income,
        verdict(income < eroded),
        shown=f"up to {signed(income)}, against {signed(-eroded)}",
    )
    yield equals("Passive sources of Trust", 1, len(earners))
    yield equals("Extra Trust lost on a decision with two meters in danger", 6, 2 * tuning.erosion.per_danger)


def _suppliers(tables: Tables) -> Iterator[Claim]:
    suppliers, nobility = tables.suppliers.values(), CONTROL["nobility"]
    feeding = {row.id: row.effects.get(nobility, 0) for row in suppliers}
    free = [feeding[row.id] for row in suppliers if not row.price]
    paid = max((feeding[row.id] for row in suppliers if row.price), default=0)
    yield Claim(
        "Free suppliers feed Nobility control fastest",
        "more than any paid one",
        f"free ones at least {signed(min(free))}, paid ones at most {signed(paid)}"
        if free
        else "none is free",
        verdict(min(free, default=0) > paid),
    )
    clean = [row for row in suppliers if not any(row.effects.get(meter) for meter in CONTROL.values())]
    dearest = [
        row for row in clean if row.price == max(rival.price for rival in tables.suppliers_of(row.need))
    ]
    yield Claim(
        "Suppliers that take no control are the dearest for their need",
        "all of them",
        f"{len(dearest)} of {len(clean)}",
        verdict(dearest == clean),
    )


def _events(tables: Tables) -> Iterator[Claim]:
    def threefold(need: str) -> bool:
        choices = tables.cards[tables.summons[need]].choice
        fixes = [choice for choice in choices if choice.effects.get(need, 0) > 0]
        handed = [choice.effects.get(meter, 0) for choice in fixes for meter in CONTROL.values()]
        return (
            any(fix.price for fix in fixes)
            and any(10 <= gain <= 12 for gain in handed)
            and len(fixes) < len(choices)
        )

    claim = "Crises that offer a costly fix, a fix for 10–12 control, and riding it out"
    yield equals(claim, len(NEEDS), sum(map(threefold, NEEDS)), house=True)

    overreach = tables.cards[tables.summons["nobility"]]
    sequels = [choice for link in overreach.choice if link.then for choice in tables.cards[link.then].choice]
    nobility, coin = (
        min((c.effects.get(meter, 0) for c in sequels), default=0) for meter in ("nobility", TREASURY)
    )
    swing = f"{signed(nobility)} Nobility, {signed(coin)} coin"
    yield equals("The most that open rebellion can take", "−22 Nobility, −70 coin", swing, house=True)


def _estimate(claim: str, stated: str, estimate: Estimate, at_least: float) -> Claim:
    low, high = estimate.interval
    return Claim(claim, stated, repr(estimate), verdict(low >= at_least, high >= at_least), house=True)


def _difficulty(tables: Tables) -> Iterator[Claim]:
    careful = simulate.play("expert", _REIGNS, tables=tables).win_rate
    yield _estimate(
        "A careful player wins comfortably: the expert's wins", f"{percent(0.8, 0)} or more", careful, 0.8
    )

    bands = dict(list(tables.tuning.erosion.bands.items())[-2:])
    troubled = tables.tuned({f"start.meters.{meter}": band // 2 or 1 for meter, band in bands.items()})
    won = simulate.play("expert", _REIGNS, tables=troubled).win_rate
    names = " and ".join(map(tables.label, bands))
    claim = f"Two meters in danger are usually fatal: the expert's losses with {names} starting mid-band"
    yield _estimate(claim, "more than half", share(won.n - won.wins, won.n, won.seed), 0.5)


def claims(tables: Tables) -> list[Claim]:
    """What the rulebook states, each beside what these tables give.

    >>> from companion.games.reign import load_tables
    >>> first = claims(load_tables())[0]
    >>> first.claim, first.stated, first.verdict
    ('Trust lost to mood when Prestige drops by 5', '5', 'holds')
    """
    return [
        claim for part in (_temperament, _pacing, _suppliers, _events, _difficulty) for claim in part(tables)
    ]
