"""The lockdown, the start of a week, and the end of the game."""

from collections.abc import Callable

from companion.core.chance import Chance
from companion.core.events import Event, secret
from companion.core.words import counted, listed
from companion.games.brokers.model.state import CAPITAL, State, ThisWeek, Winner
from companion.games.brokers.model.tables import VERDICTS, Tables
from companion.games.brokers.rules import politics, specials, spies
from companion.games.brokers.rules.book import phrase
from companion.games.brokers.rules.resolution import explain, hindrance, resolve, turn
from companion.games.brokers.rules.scene import Scene
from companion.rules.declaring import Step


def as_step(tables: Tables, state: State, rule: Callable[[Scene], object]) -> Step:
    """After any rule its results are published, and a side may have won."""

    def step(chance: Chance) -> list[Event]:
        rule(scene := Scene(tables, state, chance))
        scene.publish()
        judge(scene)
        return scene.events

    return step


def lockdown(scene: Scene) -> None:
    tables, state = scene.tables, scene.state
    scene.announce(f"Week {state.week} ends.", "lockdown", week=state.week)
    if state.voting:
        start = len(scene.events)
        outcome = politics.count_votes(scene)

        explain(scene, start, "Vote", "The week’s vote", "worked" if outcome.worked else "failed", outcome)
    queue = [order for order in state.orders if order.due <= state.week + 1]
    queue.sort(key=lambda order: turn(tables, state, order))
    # Guards set out together, so two Nobles who arrest each other both find the door open.
    state.this_week.busy_guards += [
        order.leader
        for order in queue
        if order.action == "house-arrest" and not hindrance(tables, state, order)
    ]
    for order in queue:
        state.orders = [other for other in state.orders if other is not order]
        resolve(scene, order)
    _carry_over(scene)
    scene.publish()
    state.week += 1
    state.this_week = ThisWeek()
    if not judge(scene):
        specials.roll_for_infiltration(scene)
        begin_week(scene)


def _carry_over(scene: Scene) -> None:
    """Drop the later orders that can no longer happen, and reveal those that become known now."""
    tables, state = scene.tables, scene.state
    for seat in state.this_week.distracted:
        spies.spoil(scene, seat)
    for order in state.orders:
        if order.cancelled:
            resolve(scene, order)
    state.orders = state.pending()
    for order in state.orders:
        delayed = tables.actions[order.action].visibility == "next-week" and order.actor != "operative"
        if delayed and order.sent == state.week:
            scene.results.append(f"{state.name(order.sender)} has given an order to {phrase(state, order)}.")


def standing(state: State, seat: int) -> str:
    player = state.players[seat]
    holding = "a hostage " if player.hostage else "under arrest " if state.is_arrested(seat) else ""
    company = (
        [counted(len(player.party), "follower", "no")] if player.party or player.role != "official" else []
    )
    if player.guard or player.role == "noble":
        company.append("your guard" if player.guard else "no guard")
    where = f"You are {holding}in {state.place_text(player.location)}"
    return f"{where}, with {listed(company)}." if company else f"{where}."


def begin_week(scene: Scene) -> None:
    state = scene.state
    spies.pass_distract(state)
    state.roll_call = {seat: bool(state.players[seat].party) for seat in state.present(CAPITAL)}
    scene.announce(f"Week {state.week} begins.", "week", week=state.week)
    seen = [
        state.name(seat) + (" (with a second)" if second else "") for seat, second in state.roll_call.items()
    ]
    scene.announce(f"In the capital: {listed(seen)}.", "roll-call")
    if state.distractor is not None:
        scene.announce(f"{state.name(state.distractor)} may distract an Official this week.", "roll-call")
    for seat in state.living():
        scene.tell(seat, standing(state, seat), "standing")
    scene.events.append(
        secret(f"The posts for week {state.week} are ready.", "posts", title=f"Week {state.week}")
    )


def winner(state: State) -> Winner | None:
    scum = len(state.living_scum())
    return "town" if not scum else "scum" if 2 * scum >= len(state.living()) else None


def judge(scene: Scene) -> bool:
    """End the game if a side has won, and say whether it is over."""
    if scene.state.winner is None and (side := winner(scene.state)):
        finish(scene, side)
    return scene.state.winner is not None


def finish(scene: Scene, side: Winner) -> None:
    state = scene.state
    state.winner = side
    scene.announce(f"The game is over. {VERDICTS[side]}.", "victory", winner=side)
    scum = [player.name for player in state.players if player.scum]
    scene.announce(f"The scum: {listed(scum)}. Everyone else was town.", "reveal")
    for thread in state.alliances():
        spied = f", read by {listed(state.names(thread.observers))}" if thread.observers else ""
        scene.announce(f"{listed(state.names(thread.members))} had a secret alliance{spied}.", "reveal")
    for order in state.pending():
        scene.announce(f"{state.name(order.sender)} still meant to {phrase(state, order)}.", "reveal")
    scene.events.append(secret("The final posts are ready.", "posts", title="The end"))
