"""Choosing ports and addresses, and the GM's key."""

import re
import secrets
import socket
from urllib.parse import urlsplit

from companion.core.errors import Refusal
from companion.saves.folder import changing, recall, remember
from companion.saves.links import DEFAULT_PORT, LOOPBACK

KEY_VARIABLE = "COMPANION_GM_KEY"


def gm_key() -> str:
    """Kept between runs, so that the GM's open page recovers after a restart."""
    with changing("gm-key") as kept:
        key = kept or secrets.token_hex(16)
        remember("gm-key", key)
    return key


def public_address(url: str) -> str:
    """A `--public-url` as a browser would write it, without the last slash.

    >>> public_address("https://Games.example.org:443/court/")
    'https://games.example.org/court'
    """
    example = "such as https://games.example.org/court"
    try:
        address = urlsplit(url.strip())
        host, port = (address.hostname or "").encode("idna").decode(), address.port
    except ValueError:
        raise Refusal(f"--public-url needs a web address, {example}.") from None
    if address.scheme != "https":
        raise Refusal(f"--public-url must begin with https://, {example}. Otherwise links could be stolen.")
    if (
        not re.fullmatch(r"[\w.:-]+", host)
        or address.username is not None
        or address.query
        or address.fragment
    ):
        raise Refusal(f"--public-url takes a host and a path and nothing else, {example}.")
    if not re.fullmatch(r"(/[\w~-][\w.~-]*)*/?", address.path, re.ASCII):
        raise Refusal(
            f"The path of --public-url may hold only the letters a to z, digits and - _ . ~, {example}."
        )
    host = f"[{host}]" if ":" in host else host
    return f"https://{host}{'' if port in (None, 443) else f':{port}'}{address.path.rstrip('/')}"


def _free(host: str, port: int) -> bool:
    try:
        socket.create_server((host, port)).close()
    except OSError:
        return False
    return True


def choose_port(wanted: int | None, player_host: str) -> int:
    """The GM's port, with the players' next to it. The last one used comes first, to keep old links alive."""
    if wanted is not None:
        if not 0 < wanted < 65535:
            raise Refusal(f"A port is between 1 and 65534, not {wanted}.")
        for host, port in ((LOOPBACK, wanted), (player_host, wanted + 1)):
            if not _free(host, port):
                raise Refusal(
                    f"Port {port} is in use or not allowed. Companion needs {wanted} and {wanted + 1}: "
                    "stop the other program, or choose another --port."
                )
        return wanted
    last = [int(recall("port"))] if recall("port").isdecimal() else []
    for port in (*last, *range(DEFAULT_PORT, DEFAULT_PORT + 100, 2)):
        if port < 65535 and _free(LOOPBACK, port) and _free(player_host, port + 1):
            return port
    raise Refusal(
        f"No pair of ports from {DEFAULT_PORT} to {DEFAULT_PORT + 99} is free. Choose one with --port."
    )
