"""This computer's addresses, and the one that phones are given. Finding them sends nothing."""

import re
import socket
import time
from functools import lru_cache
from ipaddress import IPv4Address
from typing import NamedTuple

from companion.saves.folder import recall, remember

_CHOICE = "network"
#: Every link on a screen asks, and Windows is slow to list its adapters.
_FRESH_SECONDS = 5
_WIFI = re.compile(r"wl|wi-?fi", re.IGNORECASE)
_VIRTUAL = re.compile(
    r"^(br-|bridge|docker|tap|tun|utun|ppp|veth|vir|wg|zt)|vbox|vmnet|vnic|vpn|tailscale|zerotier",
    re.IGNORECASE,
)


class Network(NamedTuple):
    adapter: str
    address: str

    def __str__(self) -> str:
        return f"{self.address} ({self.adapter})"

    @property
    def is_virtual(self) -> bool:
        return bool(_VIRTUAL.search(self.adapter))


def networks() -> list[Network]:
    """The one for links comes first: the GM's choice while it is there, or else the likeliest."""
    address, _, adapter = recall(_CHOICE).partition(" ")
    found = _likeliest_first(time.monotonic() // _FRESH_SECONDS)
    # A router may have given the chosen adapter a new address since.
    return sorted(found, key=lambda network: (network.address != address, network.adapter != adapter))


def choose(address: str) -> None:
    for network in networks():
        if network.address == address:
            remember(_CHOICE, f"{network.address} {network.adapter}")


@lru_cache(maxsize=1)
def _likeliest_first(_period: float) -> list[Network]:
    import psutil

    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        Network(name, item.address)
        for name, items in psutil.net_if_addrs().items()
        for item in items
        if name in up and item.family == socket.AF_INET and _is_shared(IPv4Address(item.address))
    ]
    return sorted(found, key=_doubts)


def _is_shared(address: IPv4Address) -> bool:
    return not address.is_loopback and not address.is_link_local


def _doubts(network: Network) -> tuple[int, ...]:
    """The signs that phones are not on this network, the strongest first."""
    address = IPv4Address(network.address)
    # At home the router has the first address. A computer has it on the networks that it makes for its
    # virtual machines, whose adapters Windows may call just "Ethernet 2".
    is_own = address.packed[-1] == 1
    return (
        not _WIFI.match(network.adapter),
        network.is_virtual + is_own,
        not address.is_private,
        not network.address.startswith("192.168."),
        is_own,
    )
