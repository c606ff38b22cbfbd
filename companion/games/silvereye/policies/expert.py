"""A planner that prices everything in Credits. Its prices are the `[expert]` section of rules.toml.

It looks one move ahead, and fills in the rest with a stand-in: that every later assignment is a typical Two
Pair. In a round it lists a few plays (its two best hands and any Two Pair, each way), and for each works out
how the round would end if Two Pairs followed until the target is met. That ending is priced: load, the risk
of not finding the pairs and a lost run cost Credits, and the settlement and marks earn them. The cheapest
play is made, unless a discard is cheaper still.

Between rounds it fires each offer's effect in a few typical moments, to learn how much of what it gives.
That, at a price for each verb and times how often it will come up in the rounds left, is the offer's worth.
It buys the one with the most profit, and trains Two Pair with what is over.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import log2
from typing import NamedTuple

from companion.core.game import Words
from companion.games.silvereye.model.cards import FIVE, Card
from companion.games.silvereye.model.facts import Moment
from companion.games.silvereye.model.hands import held_hands
from companion.games.silvereye.model.state import DIRECTIONS, Direction, Run
from companion.games.silvereye.model.tables import Character, Content, Protocol, Tables
from companion.games.silvereye.policies.planner import FOCUS, ONWARD, padded, spare_cards, typed
from companion.games.silvereye.rules import arithmetic, deck, effects, scoring, station
from companion.games.silvereye.rules.scoring import Scored

#: The cost of a lost run, in Credits.
_FATAL = 1000
#: Two Pairs that between them hold every suit alike, and ranks from all over the deck.
_TYPICAL = [
    [Card(high, suits[0]), Card(high, suits[1]), Card(low, suits[2]), Card(low, suits[3])]
    for high, low, suits in ((14, 7, "SHDS"), (12, 9, "CDHC"), (10, 4, "HDSH"), (13, 5, "SCCD"))
]


class _Ending(NamedTuple):
    """How a round would end, if one kind of Two Pair were played until the target is met."""

    pairs_needed: int
    #: The load that the round would still add, with the surcharge.
    load: int
    #: The Credits that it would pay.
    settlement: int


class _Deal(NamedTuple):
    profit: float
    #: The first move towards it. A hire may need a dismissal first.
    move: Words


class _Vacancy(NamedTuple):
    """What it takes to make room for a hire."""

    leaving: str = ""
    refund: int = 0
    #: What the one who leaves was worth.
    loss: float = 0.0


def _load_price(tables: Tables, run: Run) -> float:
    """A point of load costs more as collapse comes near."""
    habits = tables.rules.expert
    return float(habits.load_worth) * (
        1 + float(habits.load_fear) * (run.load / tables.rules.load.collapse) ** 2
    )


def _growing(tables: Tables, run: Run) -> bool:
    """Whether more marks would still grow the deck's multiplier."""
    return run.marks < max(tables.authorities[run.authority].steps, default=0)


@dataclass(frozen=True)
class Expert:
    """Builds on Two Pair, goes Lower only when that is cheaper, and replaces crew who no longer pay."""

    directions: tuple[Direction, ...] = DIRECTIONS

    def __call__(self, tables: Tables, run: Run, face_down: int) -> Words:
        if run.phase == "play":
            return self._play(tables, run, face_down)
        if run.phase == "mastery":
            return "master", FOCUS if FOCUS in run.offers else max(run.offers, key=run.level)
        appraisal = _Appraisal(tables, run, self.directions)
        if run.phase == "station":
            return _shop(tables, run, appraisal)
        worth = {offer: appraisal.worth(tables.offerable[offer]) for offer in run.offers}
        best = max(worth, key=worth.__getitem__)
        return ("choose", best) if worth[best] > 0 or run.phase == "ordinance" else ("pass",)

    def _play(self, tables: Tables, run: Run, face_down: int) -> Words:
        hands, spare = held_hands(run.face_up), spare_cards(run)
        backs = min(face_down, FIVE)
        if not hands:
            return "assign", self.directions[0], *typed((), backs)
        junk = spare[: FIVE - backs]
        may_discard = run.discards and (junk or backs)
        if may_discard and _rewards_discarding(tables, run, junk):
            return "discard", *typed(junk, backs)
        typical = [scoring.score(tables, run, _TYPICAL[1], direction) for direction in self.directions]
        selections = [
            padded(hands[hand], spare) for hand in sorted({*list(hands)[:2], *hands.keys() & {FOCUS}})
        ]
        if FOCUS not in hands and junk and not run.discards:
            selections.append(junk)  # Playing only the spare cards keeps a pair to draw to.
        plays = [scoring.score(tables, run, cards, way) for cards in selections for way in self.directions]
        costs = [_cost(tables, run, play, typical, keeps_pair=list(play.cards) == junk) for play in plays]
        best = plays[costs.index(min(costs))]
        if may_discard and FOCUS not in hands and min(costs) > _cost(tables, run, None, typical):
            return "discard", *typed(junk, backs)
        # Face-down cards would clog the hand, so they ride along before any spare card does.
        backs = 0 if run.total + best.score >= run.target else min(face_down, FIVE - len(best.scoring))
        cards = [*best.scoring, *(card for card in best.cards if card not in best.scoring)]
        return "assign", best.direction, *typed(cards[: FIVE - backs], backs)


def _rewards_discarding(tables: Tables, run: Run, cards: Sequence[Card]) -> bool:
    fired = effects.triggered(Moment(tables, run, cards), "discard", effects.sources(tables, run))
    return _growing(tables, run) and any(item.verb == "marks" for item in fired)


def _ending(tables: Tables, run: Run, play: Scored | None, pair: Scored) -> _Ending:
    score, load = (play.score, play.load) if play else (0, 0)
    needed = max(0, -(-(run.target - run.total - score) // max(1, pair.score)))
    total = run.total + score + needed * pair.score
    lower = run.lower + (score if play and play.direction == "lower" else 0)
    lower += needed * pair.score if pair.direction == "lower" else 0
    activity = load + needed * pair.load
    surcharge = arithmetic.lower_surcharge(run.activity + activity, lower, total)
    paid = sum(arithmetic.settlement(tables, total - lower, total, run.target))
    return _Ending(needed, activity + surcharge, paid)


def _cost(
    tables: Tables, run: Run, play: Scored | None, typical: Iterable[Scored], keeps_pair: bool = False
) -> float:
    """What the rest of the round would cost after this play, or after a discard, with Two Pairs to follow."""
    habits, limit = tables.rules.expert, tables.rules.load.collapse
    score, hand = (play.score, play.hand) if play else (0, "")
    left = run.assignments - bool(play)
    costs = []
    for pair in typical:
        needed, load, settlement = _ending(tables, run, play, pair)
        cost = load * _load_price(tables, run) - settlement
        if needed:
            # Each further Two Pair must still be found, with the discards and assignments that are spare.
            spare = left - needed + run.discards - (play is None) + (keeps_pair or play is None) / 2
            risk = float(habits.risk_worth) * 2 ** min(needed - spare, 9)
            cost += risk + float(habits.search_worth) * needed
        elif FOCUS not in (*run.plays, hand):
            cost += float(habits.level_worth) * (run.round < tables.rounds)
        if needed > left:  # The round would be lost. Of such plays, the one that comes nearest is best.
            cost += _FATAL * (2 - (run.total + score + left * pair.score) / run.target)
        costs.append(cost + (2 * _FATAL if run.load + load >= limit else 0))
    marks = play and _growing(tables, run) and any(item.verb == "marks" for item in play.also)
    return min(costs) - (float(habits.mark_worth) if marks else 0)


class _Appraisal:
    """What a row would be worth, in Credits, over the rest of the run."""

    def __init__(self, tables: Tables, run: Run, directions: Sequence[Direction]) -> None:
        self.tables, self.run, self.habits = tables, run, tables.rules.expert
        self.rounds = (tables.rounds - run.round) * float(self.habits.patience)
        self._directions = directions
        self._moments: dict[str, list[Moment]] = {}

    def _typical(self, trigger: str) -> list[Moment]:
        """Moments of a typical round, at which a trigger would be tried."""
        if not self._moments:
            tables, run = self.tables, self.run
            # Four points in a round, by the assignments made and the discards used.
            rounds = [
                run.model_copy(
                    update={"assignments": 5 - made, "discards": 2 - used, "discards_used": used, "target": 3}
                    | {"plays": [FOCUS] * made, "upper": made, "lower": 0, "activity": 5 * made}
                    | {"last_direction": "upper"}
                )
                for made, used in ((0, 0), (0, 1), (1, 1), (1, 2))
            ]
            plays = [
                Moment(tables, at, cards, FOCUS, self._directions[0], FIVE)
                for at, cards in zip(rounds, _TYPICAL, strict=True)
            ]
            self._moments = {
                "assign": plays,
                "card": [now._replace(cards=(card,)) for now in plays for card in now.cards],
                "discard": [
                    Moment(tables, at, [*cards, cards[0]]) for at, cards in zip(rounds, _TYPICAL, strict=True)
                ],
                "clear": [Moment(tables, at) for at in rounds[2:]],
            }
        return self._moments.get(trigger) or [Moment(self.tables, self.run)]

    def _yield(self, row: Content) -> dict[str, float]:
        """The mean amount of each verb, each time that the row's trigger comes up."""
        moments, amounts = self._typical(row.does.trigger), dict[str, float]()
        cards = len(_TYPICAL[0]) if row.does.trigger == "card" else 1
        for now in moments:
            for verb, amount in row.does.fire(now):
                amounts[verb] = amounts.get(verb, 0) + float(amount) * cards / len(moments)
        return amounts

    def _times(self, row: Content) -> float:
        """How often its trigger will come up in the rest of the run."""
        if row.does.trigger in ("use", "always"):
            return 1
        plays = float(self.habits.plays)
        each_round = {"card": plays, "assign": plays, "buy": 1.5, "cool": 0.5}
        return self.rounds * each_round.get(row.does.trigger, 1)

    def points(self, row: Content) -> float:
        """What it adds to the base score of a Two Pair."""
        amounts = self._yield(row)
        return amounts.get("add", 0) + amounts.get("store", 0) * self._times(row)

    def side_worth(self, row: Content) -> float:
        """All that it does besides adding points."""
        habits, run, rounds = self.habits, self.run, self.rounds
        level, draw = float(habits.level_worth), float(habits.draw_worth)
        # What acts at once meets the load as it is now.
        load = _load_price(self.tables, run) if row.does.trigger == "use" else float(habits.load_worth)
        prices = {
            "credits": 1,
            "load": -load,
            "mastery": level,
            "mastery-all": level,
            "marks": float(habits.mark_worth) / 2 * _growing(self.tables, run),
            "original-character": level / 3 * bool(run.crew),
            "slots": level * float(habits.slot_worth),
            "hand-size": draw * rounds,
            "discards": draw * rounds,
            "assignments": draw * rounds / 2,
            "extra-discards": draw,
            "extra-assignments": draw / 2,
            "settlement": rounds,
            "cooling": load * rounds / 2,
            "cooling-price": -rounds / 2,
            "mastery-price": -rounds,
            "prices": -rounds / 3,
        }
        return self._times(row) * sum(prices.get(verb, 0) * n for verb, n in self._yield(row).items())

    def points_worth(self, points: float, base: float) -> float:
        """Points on a base score are worth the mastery levels that would multiply it as much."""
        levels = log2(max(base + points, 1) / max(base, 1)) * float(self.tables.rules.scoring.growth_interval)
        return levels * float(self.habits.level_worth)

    def worth(self, row: Content) -> float:
        """Of a choice, an ordinance or a protocol. One that cannot be paid for is worth nothing."""
        return self.side_worth(row) if self.run.credits + row.does.amount("credits") >= 0 else 0

    def _vacancy(self, points: Mapping[str, float], base: float) -> _Vacancy:
        """Dismissing the member who is worth least. `points` is what each adds to the `base` score."""
        tables, crew = self.tables, self.run.crew
        losses = {
            member.id: self.side_worth(tables.characters[member.id])
            + self.points_worth(points[member.id], base - points[member.id])
            + member.original * float(self.habits.level_worth) / 3
            for member in crew
        }
        member = min(crew, key=lambda member: losses[member.id])
        return _Vacancy(member.id, station.refund(tables, member), losses[member.id])

    def hires(self, rows: Iterable[Character]) -> list[_Deal]:
        """The characters who can be paid for."""
        tables, run = self.tables, self.run
        points = {member.id: self.points(tables.characters[member.id]) + member.stored for member in run.crew}
        base = tables.hands[FOCUS].base + tables.rank_sum(_TYPICAL[1]) + sum(points.values())
        is_full = len(points) >= effects.allowance(tables, run, "slots")
        if is_full and not points:
            return []
        leaving, refund, loss = self._vacancy(points, base) if is_full else _Vacancy()
        base -= points.get(leaving, 0)
        return [
            _Deal(
                self.side_worth(row) + self.points_worth(self.points(row), base) - loss - price + refund,
                ("dismiss", leaving) if leaving else ("buy", row.id),
            )
            for row in rows
            if (price := station.price(tables, run, row)) <= run.credits + refund
        ]


def _shop(tables: Tables, run: Run, appraisal: _Appraisal) -> Words:
    """Cool if the load is high, else take the best deal, else train, else move on."""
    habits, rounds_left = tables.rules.expert, tables.rounds - run.round
    hot = tables.rules.load.collapse * habits.cool_at - habits.cool_ahead * rounds_left
    cooling, cooling_price = (effects.allowance(tables, run, name) for name in ("cooling", "cooling-price"))
    if not run.cooled and run.credits >= cooling_price and run.load >= max(cooling, 1, float(hot)):
        return ("cool",)
    goods = [tables.goods[offer] for offer in run.offers]
    deals = [
        _Deal(appraisal.worth(row) - price, ("buy", row.id))
        for row in goods
        if isinstance(row, Protocol) and not deck.cards_needed(row)[1]
        if (price := station.price(tables, run, row)) <= run.credits
    ] + appraisal.hires(row for row in goods if isinstance(row, Character))
    best = max(deals, default=_Deal(0, ONWARD))
    if best.profit > habits.least_profit:
        return best.move
    price = station.mastery_price(tables, run)
    if price <= run.credits and (price <= habits.train_up_to or rounds_left <= 2):
        return "train", FOCUS
    return ONWARD
