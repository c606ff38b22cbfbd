"""Private threads. What is written in them lives in the log."""

from collections.abc import Sequence

from companion.core.commands import MAX_TEXT
from companion.core.errors import Refusal
from companion.core.names import fold
from companion.games.brokers.model.state import State, Thread
from companion.games.brokers.rules.grammar import take_player
from companion.games.brokers.rules.scene import Scene


def title(state: State, thread: Thread) -> str:
    if thread.kind == "alliance":
        return f"Alliance of {' and '.join(state.names(thread.members))}"
    return "Scum thread" if thread.kind == "scum" else "Power Brokers’ thread"


def address(state: State, thread: Thread, seat: int) -> tuple[str, str]:
    """The words with which a member writes to a thread."""
    if thread.kind == "alliance":
        return "whisper", state.name(next(member for member in thread.members if member != seat))
    return "say", thread.kind


def read_message(state: State, seat: int, words: Sequence[str]) -> tuple[Thread, str]:
    if fold(words[0]) == "whisper":
        partner, rest = take_player(state, words[1:])
        thread = state.alliance(seat, partner)
    else:
        kind, rest = fold("".join(words[1:2])), words[2:]
        thread = next((each for each in state.threads if each.key == kind and seat in each.members), None)
    if thread is None:
        yours = [title(state, each) for each in state.threads if seat in each.members]
        hint = f" Yours are: {'; '.join(yours)}." if yours else ""
        raise Refusal(f"You are not a member of such a thread.{hint}")
    text = " ".join(rest).strip()
    if not 0 < len(text) <= MAX_TEXT:
        raise Refusal(f"A message has between 1 and {MAX_TEXT:,} characters.")
    return thread, text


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
