"""The address at which each seat's page is served."""

import json
import os
from pathlib import Path
from typing import NamedTuple

from companion.saves.folder import changing, recall, remember
from companion.saves.networks import networks
from companion.saves.paths import SUFFIX, saves_folder

LOOPBACK = "127.0.0.1"
#: In the address of a server that listens on every network. A link names one of them in its place.
EVERYWHERE = "0.0.0.0"
_ON_EVERY_NETWORK = f"http://{EVERYWHERE}:"
DEFAULT_PORT = 8866
PLAYERS_VARIABLE = "COMPANION_PLAYERS"
_CLOCK_SLACK = 2


class _Server(NamedTuple):
    process: int
    #: A process number is used again, so the time of its start must match too.
    started: float
    address: str
    #: The save that it was given, if any.
    save: str

    def is_running(self) -> bool:
        import psutil

        try:
            process = psutil.Process(self.process)
            same = abs(process.create_time() - self.started) < _CLOCK_SLACK
            return same and process.status() != psutil.STATUS_ZOMBIE
        except psutil.Error:
            return False


def _running(save: Path | None = None) -> list[_Server]:
    """The servers on this data folder, oldest first. With a save, those that would open its links."""
    try:
        servers = [_Server(*fields) for fields in json.loads(recall("servers"))]
    except (ValueError, TypeError):
        return []
    if save and not is_listed(save):
        servers = [server for server in servers if server.save == str(save.resolve())]
    return [server for server in servers if server.is_running()]


def _announced(save: Path | None) -> str:
    if own := os.environ.get(PLAYERS_VARIABLE):
        return own
    return next((server.address for server in _running(save)), recall("players"))


def is_on_every_network(save: Path | None = None) -> bool:
    return _announced(save).startswith(_ON_EVERY_NETWORK)


def player_address(save: Path | None = None) -> str:
    """Where players are served now, or else where they last were. Empty if no server has ever run."""
    address = _announced(save)
    if not address.startswith(_ON_EVERY_NETWORK):
        return address
    return address.replace(EVERYWHERE, next((each.address for each in networks()), LOOPBACK))


def announce(port: int, address: str, save: Path | None) -> None:
    """Leave word of where this process serves the GM and the players, and of the save that it was given."""
    import psutil

    own = _Server(os.getpid(), psutil.Process().create_time(), address, str(save.resolve()) if save else "")
    with changing("servers"):
        others = _running()
        remember("servers", json.dumps([*others, own]))
        # The links that players hold name the first server, so the next start must take its place.
        if not others:
            remember("port", str(port))
            remember("players", address)


def is_served(save: Path) -> bool:
    """Whether a server is running now that would open this save's links."""
    return bool(os.environ.get(PLAYERS_VARIABLE) or _running(save))


def is_listed(save: Path) -> bool:
    """Whether any server would find this save, without being told of it."""
    return save.suffix == SUFFIX and save.resolve().parent == saves_folder()


def reaches_phones(save: Path | None = None) -> bool:
    return LOOPBACK not in player_address(save)


def _base(save: Path | None) -> str:
    return player_address(save) or f"http://{LOOPBACK}:{DEFAULT_PORT + 1}"


def seat_link(token: str, save: Path | None = None) -> str:
    return f"{_base(save)}/?seat={token}"


def table_link(code: str, save: Path | None = None) -> str:
    return f"{_base(save)}/join?table={code}"
