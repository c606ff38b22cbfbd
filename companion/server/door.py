"""Who may come in to one server, and what each link has in use there."""

import asyncio
import hmac
import math
import os
import secrets
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from tornado.httputil import HTTPServerRequest

from companion.core.events import PUBLIC
from companion.saves import admitting
from companion.saves.links import LOOPBACK
from companion.server.addresses import KEY_VARIABLE
from companion.server.limits import SHARES_OF_PUBLIC_LINK, Allowance, Rate

if TYPE_CHECKING:
    from tornado.websocket import WebSocketHandler

_PROXY_HEADERS = ("Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-Ip")


@dataclass
class Visitor:
    """The pages of one link."""

    link: str
    #: The GM has none.
    allowance: Allowance | None
    #: A link starts one page at a time, so it can keep no other link waiting.
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    #: For each recent request for a page, whether it still waits for its answer.
    waiting: list[Callable[[], bool]] = field(default_factory=list)
    #: When it last asked for a page, by the monotonic clock.
    asked: float = -math.inf
    #: The connection of each kernel that has one.
    sockets: dict[str, "WebSocketHandler"] = field(default_factory=dict)
    #: A page's later requests show this cookie, which keeps the link itself out of their addresses.
    cookie: str = field(default_factory=lambda: secrets.token_hex(16))

    @property
    def cookie_name(self) -> str:
        """One browser may hold several links. The name outlasts a restart, so no cookies pile up."""
        return f"companion-{hmac.digest(self.link.encode(), b'cookie', 'sha256').hex()[:12]}"

    def spend(self, costs: dict[Rate, int]) -> None:
        if self.allowance:
            self.allowance.spend(costs)


class Door:
    def __init__(self, role: str, public_url: str) -> None:
        self.role, self.public_url = role, public_url
        #: The name under which an address holds this server's kind of secret.
        self.parameter = "key" if role == "gm" else "seat"
        self.visitors: dict[str, Visitor] = {}

    def is_misrouted(self, request: HTTPServerRequest) -> bool:
        """Whether a proxy that was meant for the players' port has been pointed at the GM's."""
        if self.role != "gm" or not self.public_url:
            return False
        local = urlsplit(f"//{request.host}").hostname in (LOOPBACK, "localhost", "::1")
        return not local or any(name in request.headers for name in _PROXY_HEADERS)

    async def admit(self, link: str) -> Visitor | None:
        """The visitor who holds this link, if it opens anything now."""
        if self.role == "gm":
            if not secrets.compare_digest(link.encode(), os.environ[KEY_VARIABLE].encode()):
                return None
            return self.visitors.setdefault(link, Visitor(link, None))
        # A save may be locked for a while, and everyone else's messages pass through this thread.
        if not link or not (seat := await asyncio.to_thread(admitting.seat_of, link)):
            return None
        allowance = Allowance(SHARES_OF_PUBLIC_LINK if seat == PUBLIC else 1)
        return self.visitors.setdefault(link, Visitor(link, allowance))

    def forget_idle(self, links_with_kernels: Iterable[str]) -> None:
        """Drop each visitor that a new one would equal, so that links long dead do not pile up."""
        for link in self.visitors.keys() - links_with_kernels:
            visitor = self.visitors[link]
            if (
                not any(waits() for waits in visitor.waiting)
                and visitor.allowance
                and visitor.allowance.is_whole()
            ):
                del self.visitors[link]
