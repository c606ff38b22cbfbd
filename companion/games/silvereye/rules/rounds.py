"""One round: dealing, assignments, discards and settlement."""

from collections.abc import Sequence

from companion.core.chance import Chance
from companion.core.events import Event, public
from companion.core.words import counted
from companion.games.silvereye.model.cards import Card, in_order, listed, without
from companion.games.silvereye.model.facts import Moment
from companion.games.silvereye.model.state import Direction, Run, State
from companion.games.silvereye.model.tables import Tables
from companion.games.silvereye.rules import arithmetic, consequences, constraints, effects, scoring, station
from companion.games.silvereye.rules.scoring import Scored


def begin(tables: Tables, state: State, round: int, chance: Chance) -> list[Event]:
    state.round, state.phase, state.offers = round, "deal", []
    constraints.extend(tables, state, chance)
    state.target = arithmetic.round_target(tables, round)
    state.upper = state.lower = state.activity = state.discards_used = 0
    state.assignments = effects.allowance(tables, state, "assignments")
    state.discards = effects.allowance(tables, state, "discards")
    state.plays, state.face_up, state.face_down, state.exhausted = [], [], [], []
    state.pile = list(state.deck)
    in_force = constraints.names(tables, state.constraints)
    text = f"Round {round}: the target is {state.target:,}. Constraint: {in_force}."
    if round < tables.rounds:
        text += f" Next round: {constraints.names(tables, state.next_constraints)}."
    if state.physical:
        text += f" {shuffle_notice(state)}"
    events = [public(text, "round", round=round), *consequences.set_off(tables, state, "round-start")]
    return events + proceed(tables, state, chance)


def shuffle_notice(run: Run) -> str:
    """What to do with a physical deck before a round's first draw."""
    if run.round == 1:
        return f"Shuffle all {len(run.deck)} cards."
    return f"Gather all {len(run.deck)} cards and reshuffle."


def draws_due(tables: Tables, state: State) -> list[bool]:
    """For each card that the hand lacks, whether it will come face down."""
    lacking = effects.allowance(tables, state, "hand-size") - len(state.face_up) - len(state.face_down)
    drawn = len(state.deck) - len(state.pile)
    periods = [tables.constraints[item.kind].does.amount("face-down") for item in state.constraints]
    places = range(drawn + 1, drawn + 1 + min(lacking, len(state.pile)))
    return [any(period and place % period == 0 for period in periods) for place in places]


def deal(tables: Tables, state: State, cards: Sequence[Card]) -> list[Event]:
    due = draws_due(tables, state)
    down = [card for card, hidden in zip(cards, due, strict=False) if hidden]
    up = without(cards, down)
    state.pile = without(state.pile, cards)
    state.face_up = in_order([*state.face_up, *up])
    state.face_down += down
    state.phase = "deal" if len(cards) < len(due) else "play"
    text = " and ".join(filter(None, [listed(in_order(up)), f"{len(down)} face down" if down else ""]))
    # Not even the GM's log names a face-down card: the GM may be the one playing.
    return [public(f"Drawn: {text}.", "deal")]


def proceed(tables: Tables, state: State, chance: Chance) -> list[Event]:
    """Whatever the round's position now calls for: a collapse, settlement, the end, or more cards."""
    was_in_round, events = state.in_round, judge(tables, state)
    if state.in_round:
        return events + _refill(tables, state, chance)
    if was_in_round and not state.ending:
        return events + station.offer_mastery(tables, state, chance)
    return events


def judge(tables: Tables, state: State) -> list[Event]:
    """End the round, or the run, if its position says so. No luck is needed, so previews run this too."""
    if events := consequences.collapse(tables, state):
        return events
    if not state.in_round:
        return []
    if state.total >= state.target:
        return settle(tables, state)
    if not state.assignments or not (state.face_up or state.face_down or state.pile):
        return consequences.end(state, "shortfall")
    return []


def _refill(tables: Tables, state: State, chance: Chance) -> list[Event]:
    due = draws_due(tables, state)
    state.phase = "deal" if due else "play"
    if state.physical or not due:
        return []
    # The n-th draw of a round is keyed by n, so the order of the deck does not depend on how it is played.
    drawn = len(state.deck) - len(state.pile)
    # Even a face-up card's place in the sorted pile tells which side of it a face-down card lies on.
    luck = chance.keyed(state.salt, drawn, hidden=any(due) or bool(state.face_down))
    cards = luck.draw(f"Deck of round {state.round}", state.pile, len(due), lambda card: card.pretty)
    return deal(tables, state, cards)


def _exhaust(state: State, up: Sequence[Card], down: Sequence[Card]) -> None:
    state.face_up, state.face_down = without(state.face_up, up), without(state.face_down, down)
    state.exhausted += [*up, *down]


def _shown(up: Sequence[Card], down: Sequence[Card]) -> str:
    return " and ".join(filter(None, [listed(up), f"{listed(down)} (turned over)" if down else ""]))


def count_assignment(
    tables: Tables, state: State, direction: Direction, up: Sequence[Card], down: Sequence[Card]
) -> tuple[Scored, list[Event]]:
    """An assignment and all that it sets off, up to the moment when the round is judged."""
    scored = scoring.score(tables, state, [*up, *down], direction)
    _exhaust(state, up, down)
    setattr(state, direction, getattr(state, direction) + scored.score)
    state.activity += scored.load
    state.load += scored.load
    state.assignments -= 1
    state.plays.append(scored.hand)
    state.last_direction = direction
    event = public(
        f"{direction.title()}: {_shown(up, down)}, {tables.hands[scored.hand].name}, scores {scored.score:,} "
        f"for {scored.load} load. The total is {state.total:,} of {state.target:,}.",
        "assignment",
        round=state.round,
        direction=direction,
        hand=scored.hand,
        cards=[str(card) for card in scored.cards],
        score=scored.score,
    )
    return scored, [event, *consequences.carry_out(tables, state, scored.also, scored.hand)]


def discard(
    tables: Tables, state: State, up: Sequence[Card], down: Sequence[Card], chance: Chance
) -> list[Event]:
    fired = effects.triggered(Moment(tables, state, [*up, *down]), "discard", effects.sources(tables, state))
    _exhaust(state, up, down)
    state.discards -= 1
    state.discards_used += 1
    event = public(f"Discarded: {_shown(up, down)}.", "discard")
    return [event, *consequences.carry_out(tables, state, fired), *proceed(tables, state, chance)]


def surcharge(run: Run) -> int:
    """The load that settlement would add now."""
    return arithmetic.lower_surcharge(run.activity, run.lower, run.total)


def settle(tables: Tables, state: State) -> list[Event]:
    added = surcharge(state)
    state.load += added
    text = f"Round {state.round} reaches its target. The Lower surcharge is {added}: Bio Load {state.load}."
    events = [public(text, "surcharge", round=state.round, surcharge=added)]
    if collapsed := consequences.collapse(tables, state):
        return events + collapsed

    fired = effects.triggered(Moment(tables, state), "clear", effects.sources(tables, state))
    events.append(_pay_settlement(tables, state))
    events += consequences.carry_out(tables, state, fired)
    if collapsed := consequences.collapse(tables, state):
        return events + collapsed
    state.face_up, state.face_down, state.exhausted, state.pile = [], [], [], []
    if state.round >= tables.rounds:
        return events + consequences.end(state, consequences.route(tables, state))
    state.phase = "mastery"
    return events


def _pay_settlement(tables: Tables, state: State) -> Event:
    base, bonus = arithmetic.settlement(tables, state.upper, state.total, state.target)
    extra, before = effects.allowance(tables, state, "settlement"), state.credits
    lost = consequences.pay(tables, state, base + bonus + extra)
    changes = {"for beating the target": bonus, "from lasting effects": extra, "lost over the cap": -lost}
    terms = [f"{'+' if amount > 0 else '−'} {abs(amount)} {why}" for why, amount in changes.items() if amount]
    working = f" ({base} for the round {' '.join(terms)})" if terms else ""
    return public(f"Settlement: {counted(state.credits - before, 'Credit')}{working}.", "settlement")
