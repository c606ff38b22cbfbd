"""Private threads. What is written in them lives in the log."""

from collections.abc import Callable

from companion.core.commands import MAX_TEXT, Field
from companion.games.brokers.model.state import State, Thread
from companion.games.brokers.model.tables import Tables
from companion.games.brokers.rules.scene import Scene
from companion.rules.declaring import Offer, move
from companion.rules.parameters import Choice, OneOf


def title(state: State, thread: Thread) -> str:
    if thread.kind == "alliance":
        return f"Alliance of {' and '.join(state.names(thread.members))}"
    return "Scum thread" if thread.kind == "scum" else "Power Brokers’ thread"


def address(state: State, thread: Thread, seat: int) -> tuple[str, str]:
    """The words with which a member writes to a thread."""
    if thread.kind == "alliance":
        return "whisper", state.name(next(member for member in thread.members if member != seat))
    return "say", thread.kind


def _writing(verb: str, what: str) -> Callable[..., None]:
    """The move with which a member writes to the threads that are addressed by this verb."""

    def own(state: State, tables: Tables, seat: str) -> OneOf:
        number = state.number(seat)
        addressed = ((each, address(state, each, number)) for each in state.threads if number in each.members)
        return OneOf([Choice(thread, words[1:]) for thread, words in addressed if words[0] == verb], what)

    offer = Offer(lambda state, tables, thread: title(state, thread), group="Threads", verbs=[verb])

    @move(offer, thread=own, message=Field("message", "Message", high=MAX_TEXT))
    def write(state: State, tables: Tables, scene: Scene, seat: str, thread: Thread, message: str) -> None:
        readers = [reader for reader in thread.members + thread.observers if state.players[reader].alive]
        text = f"{title(state, thread)}, {seat}: {message}"
        scene.tell(readers, text, "message", thread=thread.key, author=seat, body=message)

    return write


say, whisper = _writing("say", "thread of yours"), _writing("whisper", "ally of yours")
