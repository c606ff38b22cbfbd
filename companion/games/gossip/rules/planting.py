"""Planted rumours: a player proposes the text, and the GM approves it."""

from collections.abc import Sequence

from companion.core.chance import Chance
from companion.core.commands import Field
from companion.core.errors import Refusal
from companion.core.events import Event, private, secret
from companion.core.names import fold
from companion.games.gossip.model.state import Player, Proposal, State
from companion.games.gossip.model.tables import Tables
from companion.games.gossip.rules.arguments import Step, arguments, needed, one_line
from companion.games.gossip.rules.publishing import bulletin, learn, mask, mentions

MAX_WAITING = 3
TEXT = Field("text", "Rumour", high=400)
GUESS = (
    "It names another player's homeworld, and masking the name would confirm the guess. "
    "Reword it without that name, or turn it down."
)
_NUMBER = Field("proposal", "Proposal", "number")


def _text(words: Sequence[str]) -> str:
    return one_line(TEXT.parse(" ".join(words).removeprefix("text=")))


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


def plant(tables: Tables, court: State, words: Sequence[str]) -> Step:
    text = _text(words)
    return lambda chance: _publish(tables, court, text, "the GM")


def waiting(court: State, player: Player) -> list[Proposal]:
    return [proposal for proposal in court.proposals if proposal.player == player.name]


def propose(court: State, player: Player, words: Sequence[str]) -> Step:
    text = _text(words)
    if len(waiting(court, player)) >= MAX_WAITING:
        raise Refusal(f"You already have {MAX_WAITING} rumours waiting for the GM.")

    def step(chance: Chance) -> list[Event]:
        court.proposals_made += 1
        court.proposals.append(Proposal(number=court.proposals_made, player=player.name, text=text))
        return [private(player.name, f"{player.name} asks to plant: “{text}”", "proposal", round=court.round)]

    return step


def _proposal(court: State, number: int) -> Proposal:
    for proposal in court.proposals:
        if proposal.number == number:
            return proposal
    raise Refusal(f"No proposal numbered {number} is waiting.")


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


def approve(tables: Tables, court: State, words: Sequence[str]) -> Step:
    values = arguments(words, (_NUMBER, TEXT), bare="proposal")
    proposal = _proposal(court, needed(values, "proposal"))
    text = values.get("text", proposal.text)
    if confirms_guess(tables, court, proposal, text):
        raise Refusal(GUESS)

    def step(chance: Chance) -> list[Event]:
        if text == proposal.text:
            answer = _answer(court, proposal, "approved")
        else:  # As the court hears it, since the GM's words may name a homeworld.
            answer = _answer(court, proposal, "reworded", f" It went out as: “{mask(tables, court, text)}”")
        return [answer, *_publish(tables, court, text, proposal.player)]

    return step


def reject(tables: Tables, court: State, words: Sequence[str]) -> Step:
    proposal = _proposal(court, needed(arguments(words, (_NUMBER,), bare="proposal"), "proposal"))
    return lambda chance: [_answer(court, proposal, "turned down")]
