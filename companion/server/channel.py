"""What an open page may ask: to talk to its widget, how its kernel is, and that the kernel stop."""

import json
import secrets
from contextlib import suppress
from typing import Any

from tornado.websocket import WebSocketClosedError
from voila.tornado.kernel_websocket_handler import VoilaKernelWebsocketHandler

from companion.server import limits
from companion.server.door import Visitor
from companion.server.gate import Guarded
from companion.server.limits import OverLimit

_BREACH = 1008


class _OwnKernel(Guarded):
    """Refuses all but the link that started the kernel, and cannot be told from a kernel that never was."""

    def prepare(self) -> None:
        self.kernels, self.kernel = self.settings["kernel_manager"], self.path_kwargs["kernel_id"]
        visitor = self.door.visitors.get(self.kernels.links.get(self.kernel, ""))
        if not visitor or self.door.is_misrouted(self.request):
            raise self.refusal()
        shown = ((self.get_cookie(visitor.cookie_name) or "", visitor.cookie), (self.link(), visitor.link))
        if not any(secrets.compare_digest(given.encode(), right.encode()) for given, right in shown):
            raise self.refusal()
        self.visitor: Visitor = visitor


class KernelState(_OwnKernel):
    def get(self, kernel_id: str) -> None:
        self.finish(self.kernels.kernel_model(kernel_id))


class Leave(_OwnKernel):
    def post(self, kernel_id: str) -> None:
        self.kernels.dismiss(kernel_id)
        self.set_status(204)


class Channel(_OwnKernel, VoilaKernelWebsocketHandler):  # type: ignore[misc]
    """Voila's websocket, which here carries nothing inwards but messages to a widget."""

    def prepare(self) -> None:
        _OwnKernel.prepare(self)
        if not self.check_origin():
            raise self.refusal()
        try:
            self.visitor.spend({limits.CONNECTIONS: 1})
        except OverLimit as over:
            self.set_status(429)
            self.finish(str(over))

    def get_current_user(self) -> str:
        return "visitor"

    def select_subprotocol(self, subprotocols: list[str]) -> None:
        """Plain JSON, so that what is checked here is what the kernel gets."""

    async def open(self, kernel_id: str) -> None:
        # A page has one connection. The older is dead, though a phone that changed networks never said so.
        if older := self.visitor.sockets.get(kernel_id):
            older.close()
        if kernel_id not in self.kernels.links:
            self.close()
            return
        self.visitor.sockets[kernel_id] = self
        with suppress(TimeoutError):
            await super().open(kernel_id)

    def on_close(self) -> None:
        if self.visitor.sockets.get(self.kernel) is self:
            del self.visitor.sockets[self.kernel]
        super().on_close()

    def on_message(self, text: str | bytes) -> None:
        try:
            self.visitor.spend({limits.MESSAGES: 1, limits.MESSAGE_BYTES: len(text)})
            message = json.loads(text)
            kind, content = message["header"]["msg_type"], message["content"]
            if kind == "comm_msg":
                self._to_widget(str(content["comm_id"]), content["data"], len(text))
            elif kind == "comm_info_request":
                self._to_kernel(kind, {})
        except OverLimit as over:
            self.close(_BREACH, str(over))
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            self.close(_BREACH, "That is not a message of a page.")

    def _to_widget(self, widget: str, data: dict[str, Any], size: int) -> None:
        if data["method"] == "request_state":
            self._to_kernel("comm_msg", {"comm_id": widget, "data": {"method": "request_state"}})
        elif data["method"] == "custom":
            said = data["content"]
            if said.get("type") == "act" and (reason := self._objection(size)):
                self.write_message(json.dumps({"refusal": reason, "ticket": str(said.get("ticket"))[:40]}))
            else:
                self._to_kernel(
                    "comm_msg", {"comm_id": widget, "data": {"method": "custom", "content": said}}
                )

    def _objection(self, size: int) -> str | None:
        """Why a press is refused, if it is."""
        if self.visitor.allowance and size > limits.LARGEST_PRESS:
            return limits.TOO_LARGE
        try:
            self.visitor.spend({limits.PRESSES: 1, limits.PRESSES_IN_AN_HOUR: 1, limits.PRESSED_BYTES: size})
        except OverLimit as over:
            return f"{over} That was not done. Try again in {over.wait} s."
        return None

    def _to_kernel(self, kind: str, content: dict[str, Any]) -> None:
        if self.connection and (shell := self.connection.channels.get("shell")):
            self.connection.session.send(shell, kind, json.dumps(content).encode())

    def write_message(self, message: Any, binary: bool = False) -> None:
        # A page that has gone is no error.
        with suppress(WebSocketClosedError):
            if sending := super().write_message(message, binary):
                sending.add_done_callback(lambda sent: sent.cancelled() or sent.exception())
