"""Which rule a command goes to. Orders are prose, so the grammar reads them, and all else is declared."""

from pydantic import ValidationError

from companion.core.commands import Command
from companion.core.errors import Refusal
from companion.core.events import GM, secret
from companion.core.words import counted
from companion.games.brokers.model.state import State
from companion.games.brokers.model.tables import VERDICTS, Tables
from companion.games.brokers.model.taken import Taking
from companion.games.brokers.rules import grammar, moderator, orders, resolution, striking, threads, weeks
from companion.games.brokers.rules.book import RULES
from companion.games.brokers.rules.scene import Scene
from companion.rules.declaring import PLAYERS, Offer, Step, move
from companion.rules.moves import Moves
from companion.rules.parameters import Rest

_ROUTES = ("order", "operative")
WITHDRAWS = " withdraws their vote."


@move(Offer(lambda state, tables: f"End week {state.week}", to=GM, group="Lockdown"))
def lockdown(state: State, tables: Tables, scene: Scene) -> None:
    weeks.lockdown(scene)


@move(Offer(None, to=GM), pasted=Rest())
def take_posts(state: State, tables: Tables, scene: Scene, pasted: tuple[str, ...]) -> None:
    """A paste's orders and the memory of its posts are one step, so that Undo cannot part them."""
    try:
        taking = Taking.model_validate_json(" ".join(pasted))
    except ValidationError:
        raise Refusal("Posts are taken from the console’s Forum tab.") from None
    posts = [post.model_dump(mode="json") | {"week": state.week} for post in taking.posts]
    text = f"Took {counted(len(taking.orders), 'order', 'no')} from {counted(len(posts), 'pasted post')}."
    scene.events.append(secret(text, "taken", posts=posts))
    for sender, words in taking.orders:
        if not words or state.seat_of(sender) is None:
            raise Refusal("Each order in a post needs its words, and a player to send it.")
        scene.events += plan(tables, state, Command(words, sender))(scene.chance)


def _has_voted(state: State, tables: Tables, seat: str) -> bool:
    if state.number(seat) not in state.this_week.votes:
        raise Refusal("You have no vote to withdraw.")
    return True


@move(Offer("Withdraw your vote", group="Declarations"), when=_has_voted)
def unvote(state: State, tables: Tables, scene: Scene, seat: str) -> None:
    del state.this_week.votes[state.number(seat)]
    scene.announce(f"{seat}{WITHDRAWS}")


def _is_unheard(state: State, tables: Tables, seat: str) -> bool:
    if state.number(seat) in state.this_week.reported:
        raise Refusal("The moderator has already heard from you this week.")
    return True


@move(Offer("Pass this week", group="Nothing to order"), when=_is_unheard)
def pass_(state: State, tables: Tables, scene: Scene, seat: str) -> None:
    """Tell the moderator not to wait for you. You can still send orders until the lockdown."""
    state.this_week.reported.append(state.number(seat))
    scene.tell(state.number(seat), "You have told the moderator not to wait for you this week.", "receipt")


@move(Offer(None))
def done(state: State, tables: Tables, seat: str) -> None:
    state.this_week.done.append(state.number(seat))


DECLARED = Moves(lockdown, striking, moderator, take_posts, unvote, pass_, done, threads, to=PLAYERS)


def plan(tables: Tables, state: State, command: Command) -> Step:
    """Refuse a command, or give what carries it out."""
    seat = state.seat_of(command.seat)
    if command.seat != GM and seat is None:
        raise Refusal("Only the moderator and the players can give commands.")
    if state.winner:
        raise Refusal(f"The game is over. {VERDICTS[state.winner]}.")
    if seat is None and command.verb in ("travel", *RULES, *_ROUTES):
        raise Refusal(f"“{command.verb}” is a player’s order: send it as that player (--as PLAYER).")
    if seat is not None and not state.players[seat].alive:
        raise Refusal("The dead give no orders.")
    if seat is None or command.verb in DECLARED.verbs:
        rule = DECLARED.bind(state, tables, command)
        return weeks.as_step(tables, state, lambda scene: rule(scene=scene))
    others = ("say", "whisper", "unvote", "pass", *_ROUTES)
    order = orders.draft(tables, state, seat, grammar.parse(state, command.words, others))
    return weeks.as_step(tables, state, lambda scene: resolution.send(scene, order))
