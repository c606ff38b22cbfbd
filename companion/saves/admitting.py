"""Which game and which seat a player's link opens."""

from pathlib import Path

from companion.core.errors import ChangedRules, Refusal, SaveError
from companion.saves import format_1, link_index
from companion.saves.database import Database
from companion.saves.paths import saves_folder, served
from companion.saves.session import Session
from companion.saves.store import Store, seat_holding


def save_of(token: str) -> Path | None:
    """The save that a link belongs to. A copy of that save has the link too, and never answers to it."""
    for path in served():
        if path.resolve().parent != saves_folder() and token in link_index.readable_links(path):
            return path
    names = link_index.lineage(token)
    return names[-1] if names and names[-1].parent == saves_folder() else None


def tokens_beside(token: str) -> dict[str, str]:
    """Every seat's token in the game that a link opens. Only the save is read, so no game's code is run."""
    if not (path := save_of(token)):
        return {}
    with Database.reading(path) as database:
        tokens = format_1.tokens(database) if database.version == 1 else Store(database).tokens()
    return tokens if seat_holding(token, tokens) else {}


def seat_of(token: str) -> str | None:
    return seat_holding(token, tokens_beside(token))


def open_seat(token: str) -> tuple[Session, str] | None:
    """The game and the seat that a link's token stands for, if any."""
    if not (path := save_of(token)):
        return None
    try:
        session = Session(path, check=False)
    except ChangedRules:
        raise Refusal(
            "The game’s rules have changed. Reload once the GM has taken up the game again."
        ) from None
    except SaveError:  # Its cause names a path on the GM's computer.
        raise Refusal("The game cannot be read just now. Please tell the GM.") from None
    if seat := session.seat_of(token):
        return session, seat
    session.close()
    return None


def give_own_links(session: Session) -> None:
    """A copy of a save that is played beside its original is another game, and gets links of its own."""
    path = session.path.resolve()
    for seat, token in session.tokens().items():
        if path in link_index.holders(token) and path != link_index.lineage(token)[-1]:
            session.reissue(seat)
