"""What the table's code opens: a list of the free seats, and a way to ask for one. It starts no kernel."""

import asyncio
from contextlib import suppress
from typing import Any

from companion.core.errors import CompanionError, Refusal
from companion.saves import admitting, lobby
from companion.saves.store import seat_holding
from companion.server import limits, notices
from companion.server.door import Visitor
from companion.server.gate import Guarded
from companion.server.limits import Allowance, OverLimit

#: A browser remembers this many seats, of as many games.
_MOST_HELD = 5


class Join(Guarded):
    async def prepare(self) -> None:
        self._code, self._ticket = self._argument("table"), self._argument("ticket")
        found = await asyncio.to_thread(lobby.with_code, self._code)
        # A phone that was let in just before the code was closed must still learn its link.
        if not found or not (found.is_open or found.knock_of(self._ticket)):
            raise self.refusal()
        self._lobby, allowance = found, Allowance(limits.SHARES_OF_PUBLIC_LINK)
        visitor = self.door.visitors.setdefault(self._code, Visitor(self._code, allowance))
        is_press = self._argument("name") or self._argument("leave")
        rate = (
            limits.LOADS if self.request.method == "GET" else limits.PRESSES if is_press else limits.MESSAGES
        )
        try:
            visitor.spend({rate: 1})
        except OverLimit as over:
            raise self.notice(429, "Too many requests", f"{over} Leave this page open.", over.wait) from None

    def _argument(self, name: str) -> str:
        return self.request.query_arguments.get(name, [b""])[-1].decode(errors="replace")

    def get(self) -> None:
        self.finish(notices.joining())

    async def post(self) -> None:
        try:
            self.finish(await asyncio.to_thread(self._answer))
        except Refusal as refusal:
            self.finish({"problem": str(refusal)})
        except CompanionError:  # Its cause names a path on the GM's computer.
            self.finish({"problem": "The game cannot be opened just now."})

    def _answer(self) -> dict[str, Any]:
        if name := self._argument("name"):
            made = lobby.knock(self._code, name)
            return {"ticket": made.ticket, "word": made.word}
        if knock := self._lobby.knock_of(self._ticket):
            if knock.is_admitted:
                return {"seat": knock.token}
            if not self._argument("leave"):
                return {"ticket": knock.ticket, "word": knock.word}
            with suppress(Refusal):
                lobby.answer(self._lobby.game, knock.ticket, admit=False)
        tokens = admitting.tokens_beside(self._lobby.game)
        for held in self._argument("held").split(",")[:_MOST_HELD]:
            if seat_holding(held, tokens):
                return {"seat": held}
        return {"free": list(self._lobby.free_seats())}
