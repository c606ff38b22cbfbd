"""Special actions: how they are earned, and what they do."""

from fractions import Fraction

from companion.core.chance import Chance, Reading
from companion.games.brokers.model.state import Order, State, Thread
from companion.games.brokers.model.tables import ActionId, Special, Tables
from companion.games.brokers.rules import parties
from companion.games.brokers.rules.scene import OrderResult, Param, Rule, Scene, done, failed


def _happens(chance: Chance, label: str, odds: Fraction) -> bool:
    if odds.denominator == 1:
        return bool(odds)

    def read(total: int) -> Reading:
        return Reading("Yes" if total <= odds.numerator else "No", f"needs {odds.numerator} or less")

    return chance.roll(label, 1, odds.denominator, read).total <= odds.numerator


def draw_special(tables: Tables, chance: Chance, name: str) -> Special | None:
    """What one successful aggressive action earns."""
    table = tables.numbers.specials
    if not _happens(chance, f"Does {name} earn a special action", table.chance):
        return None
    return chance.pick(
        f"Which special action {name} earns",
        list(table.weights),
        list(table.weights.values()),
        lambda special: tables.actions[special].name,
    )


def reward(scene: Scene, seat: int) -> None:
    player = scene.state.players[seat]
    if player.alive and (special := draw_special(scene.tables, scene.chance, player.name)):
        player.specials.append(special)
        scene.tell(
            seat, f"You have earned a special action: {scene.tables.actions[special].name}.", "special"
        )


def roll_for_infiltration(scene: Scene) -> None:
    if not scene.state.alliances():
        return
    odds = scene.tables.numbers.infiltration.chance
    for seat in scene.state.living():
        player = scene.state.players[seat]
        locked = player.role == "broker" and not player.can_infiltrate
        if locked and _happens(scene.chance, f"Does {player.name} unlock Infiltrate", odds):
            player.can_infiltrate = True
            scene.tell(seat, "Your spy network can now infiltrate secret alliances.", "unlock")


def _can_take_ally(tables: Tables, state: State, order: Order) -> str | None:
    player = state.players[order.leader]
    if player.ally_used:
        return "An ally can be recruited only once a game."
    if state.service(order.leader):
        return "A sworn follower cannot have followers."
    if player.role == "official" and not player.office:
        return "A deposed Official cannot have followers."
    return None if parties.has_room(tables, state, order.leader) else f"{player.name}’s party is full."


def _recruit_ally(scene: Scene, order: Order) -> OrderResult:
    scene.state.players[order.leader].ally_used = True
    parties.hire(scene.state, order.leader)
    return done(f"An ally joins {scene.state.name(order.leader)}.", "specials")


def _unallied(tables: Tables, state: State, seat: int) -> list[int]:
    return [other for other in state.living() if other != seat and not state.alliance(seat, other)]


def _secret_alliance(scene: Scene, order: Order) -> OrderResult:
    state, seat = scene.state, order.targets[0]
    if seat not in _unallied(scene.tables, state, order.sender):
        return failed(f"{state.name(seat)} is dead or already an ally.", "conditions")
    state.threads.append(Thread(kind="alliance", members=sorted((order.sender, seat))))
    made = f"{state.name(order.sender)} and {state.name(seat)} now share a secret thread."
    scene.tell(seat, made)
    return done(made, "specials")


def _no_route_yet(tables: Tables, state: State, order: Order) -> str | None:
    return None if state.players[order.leader].escape is None else "An escape route is already planned."


def _escape_route(scene: Scene, order: Order) -> OrderResult:
    state, place = scene.state, order.places[0]
    state.players[order.leader].escape = place
    return done(f"{state.name(order.leader)} has an escape route to {state.place_text(place)}.", "escape")


RULES: dict[ActionId, Rule] = {
    "recruit-ally": Rule("recruit an ally", (), _recruit_ally, "specials", _can_take_ally),
    "secret-alliance": Rule(
        "form a secret alliance with {0}",
        (Param("player", "Ally", offer=_unallied),),
        _secret_alliance,
        "specials",
    ),
    "escape-route": Rule(
        "plan an escape route to {0}", (Param("place", "Refuge"),), _escape_route, "escape", _no_route_yet
    ),
}
