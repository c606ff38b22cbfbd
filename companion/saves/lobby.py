"""One code for the whole table. A phone that has it asks for a seat, and the GM lets it in.

The code opens no seat. It and the phones that wait are kept in the data folder, where the players' server and
the GM's page both reach them, and not in the save, which a stranger must not be able to write to.
"""

import hashlib
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pydantic import Field, ValidationError

from companion.core.errors import Refusal
from companion.core.events import PUBLIC
from companion.core.files import data_folder
from companion.core.game import Record
from companion.saves import admitting
from companion.saves.folder import changing, recall, remember
from companion.saves.store import new_token

_FILE = "table-codes"
MAX_WAITING = 30
KNOCK_SECONDS = 600
#: An open page says this often that it is there.
HEARTBEAT_SECONDS = 5
_SILENCE_SECONDS = 3 * HEARTBEAT_SECONDS
#: Easy to say across a table, and no two sound alike.
_WORDS = """
acorn anchor badger banjo beetle biscuit cactus candle cherry comet compass dolphin dragon falcon feather
ferret garlic glacier hammer harbour helmet igloo jigsaw kettle ladder lantern lemon lobster magnet meadow
mitten mushroom noodle onion orchid otter panda pebble pepper pumpkin rabbit river rocket saddle spider
squirrel teapot thunder tiger trumpet tulip turnip umbrella velvet violin walnut whistle window wizard zebra
""".split()  # noqa: SIM905


class Knock(Record):
    """A phone's request for a seat."""

    #: Only that phone knows it.
    ticket: str
    #: The seat's token, which follows a rename, and which a new link makes worthless.
    token: str
    #: Shown on the phone and to the GM, who can so tell two claimants apart.
    word: str
    time: float
    is_admitted: bool = False


class Lobby(Record):
    code: str
    #: The token of the game's public link, by which its save is found under any name.
    game: str
    is_open: bool = True
    knocks: list[Knock] = Field(default_factory=list)
    #: The tokens of the seats that this code has filled.
    seated: list[str] = Field(default_factory=list)

    @property
    def waiting(self) -> list[Knock]:
        return [knock for knock in self.knocks if not knock.is_admitted]

    def knock_of(self, ticket: str) -> Knock | None:
        return next((knock for knock in self.knocks if _same(knock.ticket, ticket)), None)

    def free_seats(self) -> dict[str, str]:
        """The tokens of the players who are not in, by name."""
        tokens = admitting.tokens_beside(self.game)
        return {
            name: token
            for name, token in tokens.items()
            if name != PUBLIC and token not in self.seated and not is_present(token)
        }


class _Lobbies(Record):
    by_game: dict[str, Lobby] = Field(default_factory=dict)


def _same(secret: str, guess: str) -> bool:
    return secrets.compare_digest(secret.encode(), guess.encode(errors="replace"))


def _read(text: str) -> dict[str, Lobby]:
    """Without what has run out. A closed one lasts until its last phone can have fetched its seat."""
    try:
        lobbies = _Lobbies.model_validate_json(text).by_game
    except ValidationError:
        return {}
    for lobby in lobbies.values():
        lobby.knocks = [knock for knock in lobby.knocks if time.time() - knock.time < KNOCK_SECONDS]
    return {game: lobby for game, lobby in lobbies.items() if lobby.is_open or lobby.knocks}


@contextmanager
def _changing() -> Iterator[dict[str, Lobby]]:
    with changing(_FILE) as text:
        yield (lobbies := _read(text))
        remember(_FILE, _Lobbies(by_game=lobbies).model_dump_json())


def of_game(game: str) -> Lobby | None:
    lobby = _read(recall(_FILE)).get(game)
    return lobby if lobby and lobby.is_open else None


def with_code(code: str) -> Lobby | None:
    return next((lobby for lobby in _read(recall(_FILE)).values() if _same(lobby.code, code)), None)


def open_code(game: str) -> None:
    with _changing() as lobbies:
        if game not in lobbies or not lobbies[game].is_open:
            lobbies[game] = Lobby(code=new_token(), game=game)


def close_code(game: str) -> None:
    with _changing() as lobbies:
        if lobby := lobbies.get(game):
            lobby.is_open, lobby.knocks = False, [knock for knock in lobby.knocks if knock.is_admitted]


def knock(code: str, name: str) -> Knock:
    with _changing() as lobbies:
        lobby = next((each for each in lobbies.values() if each.is_open and _same(each.code, code)), None)
        if not lobby or not (token := lobby.free_seats().get(name)):
            raise Refusal("That seat is not free.")
        if len(lobby.waiting) >= MAX_WAITING:
            raise Refusal("Too many phones are waiting. Ask the GM to let them in, or to turn them away.")
        word = secrets.choice(sorted(set(_WORDS) - {each.word for each in lobby.waiting}))
        lobby.knocks.append(made := Knock(ticket=new_token(), token=token, word=word, time=time.time()))
    return made


def answer(game: str, ticket: str, *, admit: bool) -> None:
    """To let one phone in turns away the others that ask for its seat."""
    with _changing() as lobbies:
        lobby = lobbies.get(game)
        if not lobby or not (asked := lobby.knock_of(ticket)) or asked.is_admitted:
            raise Refusal("That phone is no longer waiting.")
        gone = [each for each in lobby.waiting if each is asked or (admit and each.token == asked.token)]
        lobby.knocks = [each for each in lobby.knocks if each not in gone]
        if admit:
            lobby.knocks.append(asked.model_copy(update={"is_admitted": True, "time": time.time()}))
            lobby.seated.append(asked.token)


def _heartbeat(token: str) -> Path:
    return data_folder() / "present" / hashlib.sha256(token.encode()).hexdigest()[:24]


def note_present(token: str) -> None:
    with suppress(OSError):  # A page must go on working on a full disk.
        (path := _heartbeat(token)).parent.mkdir(exist_ok=True)
        path.touch()


def is_present(token: str) -> bool:
    """Whether a page of this link is open now."""
    with suppress(OSError):
        return time.time() - _heartbeat(token).stat().st_mtime < _SILENCE_SECONDS
    return False
