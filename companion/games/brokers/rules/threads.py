"""Private threads. What is written in them lives in the log."""

from companion.core.commands import MAX_TEXT, Field
from companion.games.brokers.model.state import State, Thread
from companion.games.brokers.model.tables import Tables
from companion.games.brokers.rules.scene import Scene
from companion.rules.declaring import Offer, move
from companion.rules.parameters import Choice, OneOf

_MESSAGE = Field("message", "Message", high=MAX_TEXT)


def title(state: State, thread: Thread) -> str:
    if thread.kind == "alliance":
        return f"Alliance of {' and '.join(state.names(thread.members))}"
    return "Scum thread" if thread.kind == "scum" else "Power Brokers’ thread"


def address(state: State, thread: Thread, seat: int) -> tuple[str, str]:
    """The words with which a member writes to a thread."""
    if thread.kind == "alliance":
        return "whisper", state.name(next(member for member in thread.members if member != seat))
    return "say", thread.kind


def _own(state: State, seat: str, verb: str) -> list[Choice]:
    number = state.number(seat)
    addressed = (
        (thread, address(state, thread, number)) for thread in state.threads if number in thread.members
    )
    return [Choice(thread, words[1:]) for thread, words in addressed if words[0] == verb]


_WRITING = Offer(lambda state, tables, thread: title(state, thread), group="Threads")


@move(
    _WRITING,
    thread=lambda state, tables, seat: OneOf(_own(state, seat, "say"), "thread of yours"),
    message=_MESSAGE,
)
def say(state: State, tables: Tables, scene: Scene, seat: str, thread: Thread, message: str) -> None:
    write(scene, state.number(seat), thread, message)


@move(
    _WRITING,
    thread=lambda state, tables, seat: OneOf(_own(state, seat, "whisper"), "ally of yours"),
    message=_MESSAGE,
)
def whisper(state: State, tables: Tables, scene: Scene, seat: str, thread: Thread, message: str) -> None:
    write(scene, state.number(seat), thread, message)


def write(scene: Scene, seat: int, thread: Thread, text: str) -> None:
    state = scene.state
    readers = [reader for reader in thread.members + thread.observers if state.players[reader].alive]
    scene.tell(
        readers,
        f"{title(state, thread)}, {state.name(seat)}: {text}",
        "message",
        thread=thread.key,
        author=state.name(seat),
        body=text,
    )
