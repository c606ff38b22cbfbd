"""Planted rumours: a player proposes the text, and the GM approves it."""

from companion.core.chance import Chance
from companion.core.commands import Field
from companion.core.errors import Refusal
from companion.core.events import Event, private, secret
from companion.core.names import fold
from companion.games.gossip.model.state import Player, Proposal, State
from companion.games.gossip.model.tables import Tables
from companion.games.gossip.rules.arguments import Typed, in_place, preset
from companion.games.gossip.rules.publishing import bulletin, learn, mask, mentions
from companion.rules.declaring import PLAYERS, Named, Offer, Step, move
from companion.rules.parameters import Choice, OneOf

MAX_WAITING = 3
TEXT = Field("text", "Rumour", high=400)
GUESS = (
    "It names another player's homeworld, and masking the name would confirm the guess. "
    "Reword it without that name, or turn it down."
)
_VERBS = ("plant", "rumour plant", "rumour planted", "rumor plant", "rumor planted")


def _publish(tables: Tables, court: State, text: str, source: str) -> list[Event]:
    said = mask(tables, court, text)
    about = f"Planted by {source}"
    note = secret(f"{about}.", "gossip", round=court.round, about=about, severity="planted", said=said)
    events = [note, bulletin(court, said)]
    # True or not, it puts a name about. Leaving the location hidden would also tell its owner of the trick.
    named = mentions(said, (location.name for _, location in court.holdings()))
    for owner, location in court.holdings():
        if fold(location.name) in named:
            details = {"asset": location.asset, "owner": owner.name if owner else ""}
            heard = [fact for fact, word in details.items() if word and mentions(said, [word])]
            events += learn(court, location, ["name", *heard])
    return events


@move(Offer("Plant a rumour", group="Rumours", verbs=_VERBS), text=Typed(TEXT))
def plant(court: State, tables: Tables, chance: Chance, text: str) -> list[Event]:
    """It appears exactly as a real one does."""
    return _publish(tables, court, text, "the GM")


def waiting(court: State, player: Player) -> list[Proposal]:
    return [proposal for proposal in court.proposals if proposal.player == player.name]


def _may_propose(court: State, tables: Tables, seat: str) -> bool:
    if len(waiting(court, court.player(seat))) >= MAX_WAITING:
        raise Refusal(f"You already have {MAX_WAITING} rumours waiting for the GM.")
    return True


@move(Offer("Send to the GM", PLAYERS, "Rumours", verbs=_VERBS), when=_may_propose, text=Typed(TEXT))
def propose(court: State, tables: Tables, chance: Chance, seat: str, text: str) -> list[Event]:
    """If the GM approves, it appears in the bulletin like any other."""
    court.proposals_made += 1
    court.proposals.append(Proposal(number=court.proposals_made, player=seat, text=text))
    return [private(seat, f"{seat} asks to plant: “{text}”", "proposal", round=court.round)]


def _proposals(court: State, tables: Tables) -> OneOf:
    return OneOf([Choice(each, (str(each.number),)) for each in court.proposals], "waiting proposal")


def _answer(court: State, proposal: Proposal, verdict: str, sequel: str = "") -> Event:
    court.proposals.remove(proposal)
    text = f"The GM {verdict}: “{proposal.text}”{sequel}"
    return private(proposal.player, text, "proposal", round=court.round)


def confirms_guess(tables: Tables, court: State, proposal: Proposal, text: str) -> bool:
    """Whether masking this text would tell a player that a name which they wrote is another's homeworld."""
    homes = [each.homeworld.name for each in court.players if each.homeworld and each.name != proposal.player]
    places = [location.name for _, location in court.holdings()]
    guessed = mentions(proposal.text, places) & mentions(text, places)
    return any(fold(home) in guessed and mask(tables, court, home) != home for home in homes)


@move(
    Offer(in_place("Publish"), group="Proposals"),
    proposal=Named(_proposals, bare=True),
    text=Named(lambda court, tables, proposal: preset(TEXT, proposal.text)),
)
def approve(court: State, tables: Tables, proposal: Proposal, text: str) -> Step:
    if confirms_guess(tables, court, proposal, text):
        raise Refusal(GUESS)

    def step(chance: Chance) -> list[Event]:
        if text == proposal.text:
            answer = _answer(court, proposal, "approved")
        else:  # As the court hears it, since the GM's words may name a homeworld.
            answer = _answer(court, proposal, "reworded", f" It went out as: “{mask(tables, court, text)}”")
        return [answer, *_publish(tables, court, text, proposal.player)]

    return step


@move(Offer(in_place("Turn down"), group="Proposals"), proposal=Named(_proposals, bare=True))
def reject(court: State, tables: Tables, chance: Chance, proposal: Proposal) -> list[Event]:
    return [_answer(court, proposal, "turned down")]
