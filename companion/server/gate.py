"""The two requests that open a page: for its frame, and then by the frame's script for a kernel.

So whatever fetches a link without running scripts, such as a chat program's preview, starts nothing.
"""

import asyncio
import time
from typing import Any
from urllib.parse import urlencode

from tornado.web import Finish, RequestHandler
from voila.tornado.handler import TornadoVoilaHandler

from companion.core.errors import CompanionError
from companion.server import launching, limits, notices
from companion.server.door import Door, Visitor
from companion.server.limits import LOADS, OverLimit

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'; "
        "connect-src 'self' data: blob: ws: wss:; frame-ancestors 'none'; form-action 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Robots-Tag": "noindex",
    "Cache-Control": "no-store",
}
#: The code with which a page's connection is closed when a newer page takes its place. `page.js` knows it.
DISPLACED = 4001
#: A kernel that takes longer is given up, and the page tries again. Fresh ones are slow at a full table.
_LONGEST_START_SECONDS = 25 if launching.FORKS else 55
#: A visitor who is reloading over and over is given this long to leave again before a kernel is started.
_SETTLING_SECONDS = 0.5
_ADVICE = {
    "gm": "Use the link that Companion printed when it started.",
    "player": "It may be incomplete, or the GM may have closed or replaced it. Ask the GM for your link.",
}
_NOT_STARTED = ("This page could not start", "It will try again by itself. Nothing is lost.")
_NOT_READ = ("The game cannot be opened just now", "Leave this page open, and it will load by itself.")


class Guarded(RequestHandler):
    """Every handler of a server. All that lack a link get one answer, whatever they asked for."""

    @property
    def door(self) -> Door:
        door: Door = self.settings["door"]
        return door

    def set_default_headers(self) -> None:
        self.clear_header("Server")
        for name, value in HEADERS.items():
            self.set_header(name, value)

    def link(self) -> str:
        given = self.request.query_arguments.get(self.door.parameter, [b""])
        return "" if self.door.is_misrouted(self.request) else given[-1].decode(errors="replace")

    def notice(self, status: int, title: str, advice: str, wait: int = 1) -> Finish:
        """To be raised."""
        self.set_status(status)
        self.set_header("Content-Type", "text/html; charset=UTF-8")
        self.set_header("Retry-After", wait)
        return Finish(notices.notice(title, advice, wait))

    def refusal(self) -> Finish:
        """To be raised. An undo, or a save that is brought back, can make the link good again."""
        return self.notice(403, "This link does not open a seat", _ADVICE[self.door.role], wait=5)

    def write_error(self, status_code: int, **kwargs: Any) -> None:
        self.finish(notices.notice(*_NOT_STARTED, 1))

    async def admitted(self, method: str) -> Visitor:
        try:
            visitor = await self.door.admit(self.link()) if self.request.method == method else None
        except CompanionError:
            raise self.notice(503, *_NOT_READ) from None
        if not visitor:
            raise self.refusal()
        return visitor

    def check_xsrf_cookie(self) -> None:
        """The link or the kernel's id, in the address, is already a secret that no other site knows."""


class Refused(Guarded):
    def prepare(self) -> None:
        raise self.refusal()


class Front(Guarded):
    """The frame of a page."""

    async def prepare(self) -> None:
        is_gm = self.door.role == "gm"
        if is_gm and self.request.method == "GET" and not self.request.query_arguments.get("key"):
            # Nobody is admitted yet, but the frame's script may find the key that this browser has kept.
            self.set_status(403)
        else:
            await self.admitted("GET")
        page_limits = {} if is_gm else limits.FOR_PAGES
        self.finish(notices.frame({"baseUrl": self.settings["base_url"], "gm": is_gm, "limits": page_limits}))


class Gate(Guarded, TornadoVoilaHandler):  # type: ignore[misc]
    """Voila's handler, which starts a kernel only for a live link whose visitor is still waiting."""

    async def prepare(self) -> None:
        link = self.link()
        try:
            # A link that is known is counted before any save is opened for it.
            if known := self.door.visitors.get(link):
                known.spend({LOADS: 1})
            visitor = await self.admitted("POST")
            if visitor is not known:
                visitor.spend({LOADS: 1})
        except OverLimit as over:
            raise self._too_many(str(over), over.wait) from None
        visitor.waiting = [still_waits for still_waits in visitor.waiting if still_waits()]
        # More would only take each other's places, one by one.
        if visitor.allowance and len(visitor.waiting) >= (most := visitor.allowance.pages):
            raise self._too_many(f"This link is already opening {most} pages, which is its limit.", 2)
        visitor.waiting.append(lambda: not (self._finished or self._abandoned))
        self._visitor: Visitor = visitor
        self.door.forget_idle(self.kernel_manager.links.values())
        # Voila hands the query to the kernel.
        self.request.query = urlencode({self.door.parameter: link})
        self.request.uri = f"{self.request.path}?{self.request.query}"

    def _too_many(self, reason: str, wait: int) -> Finish:
        advice = f"{reason} Leave this page open, and it will load by itself in a few seconds."
        return self.notice(429, "Too many reloads", advice, wait)

    @property
    def _abandoned(self) -> bool:
        connection: Any = self.request.connection
        return bool(connection.stream.closed())

    async def post(self) -> None:
        visitor = self._visitor
        earlier, visitor.asked = visitor.asked, time.monotonic()
        if visitor.asked - earlier < _SETTLING_SECONDS:
            await asyncio.sleep(_SETTLING_SECONDS)
        async with visitor.turn:
            if self._abandoned:
                return
            self._make_room()
            page = await self._render()
        if not any(other.turn.locked() for other in self.door.visitors.values()):
            self.kernel_manager.restock_soon()
        if page is None:
            self.log.error("A page's kernel died or stalled as it started. The page will try again.")
            raise self.notice(503, *_NOT_STARTED)
        self.set_header("Content-Type", "application/json")
        secure = self.request.headers.get("X-Forwarded-Proto") == "https"
        self.set_cookie(
            visitor.cookie_name,
            visitor.cookie,
            path=self.base_url,
            httponly=True,
            samesite="Lax",
            secure=secure,
        )
        if not self._abandoned:
            self.finish(page)

    def _make_room(self) -> None:
        kernels, visitor = self.kernel_manager, self._visitor
        if not visitor.allowance:
            return
        own = sorted(kernels.of(visitor.link), key=kernels.is_connected)
        for kernel in own[: max(0, len(own) - visitor.allowance.pages + 1)]:
            if socket := visitor.sockets.get(kernel):
                socket.close(DISPLACED, str(visitor.allowance.pages))
            kernels.dismiss(kernel, now=True)

    async def _render(self) -> str | None:
        """A new kernel's name and its widget's, unless it died or stalled. One left unused is stopped."""
        kernels, link = self.kernel_manager, self._visitor.link
        earlier, deadline = set(kernels.of(link)), time.monotonic() + _LONGEST_START_SECONDS
        parts, failed = [], False
        # Voila yields at least a heartbeat every second, also when the kernel is gone.
        async for part in self.get_generator():
            if failed := set(kernels.of(link)) <= earlier or time.monotonic() > deadline:
                break
            if "voila_heartbeat" not in part:
                parts.append(part)
        if failed or self._abandoned:
            for kernel in set(kernels.of(link)) - earlier:
                kernels.dismiss(kernel, now=True)
        return None if failed else "".join(parts)
