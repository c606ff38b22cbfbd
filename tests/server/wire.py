"""The players' server as a page meets it, without a browser: directly, or through a proxy on loopback."""

import http.client
import json
import socket
import ssl
from collections import namedtuple
from contextlib import closing
from urllib.parse import urlsplit

import websocket

Reply = namedtuple("Reply", "status text headers")
#: In seconds. After a minute, a kernel without a page is stopped whatever else has failed.
SOONER_THAN_CULLING = 45


def reply_to(connection):
    with closing(connection):
        reply = connection.getresponse()
        return Reply(reply.status, reply.read().decode(), reply.headers)


class Wire:
    """Connects to loopback, whatever name the address has. `authority` is a root certificate's file."""

    def __init__(self, address, authority=None):
        self.address, self._authority = urlsplit(address), authority
        self.origin = f"{self.address.scheme}://{self.address.netloc}"

    def connect(self):
        plain = socket.create_connection(("127.0.0.1", self.address.port), timeout=90)
        if not self._authority:
            return plain
        trust = ssl.create_default_context(cafile=self._authority)
        return trust.wrap_socket(plain, server_hostname=self.address.hostname)

    def begin(self, path, method="GET", headers=None):
        connection = http.client.HTTPConnection(self.address.netloc)
        connection.sock = self.connect()
        connection.request(method, self.address.path + path, headers=headers or {})
        return connection

    def ask(self, path, method="GET", headers=None):
        return reply_to(self.begin(path, method, headers))

    def start(self, query, headers=None):
        """Ask for a kernel, as a page's script does."""
        return self.ask(f"/start?{query}", "POST", headers)

    def abandon(self, path):
        """Ask for a kernel and leave. On Linux both arrive in one packet, however busy this process is."""
        request = f"POST {self.address.path}{path} HTTP/1.1\r\nHost: {self.address.netloc}\r\n\r\n"
        with self.connect() as connection:
            connection.sendall(request.encode(), getattr(socket, "MSG_MORE", 0))

    def channel(self, kernel, cookie="", query="", origin=None):
        url = f"ws://{self.address.netloc}{self.address.path}/api/kernels/{kernel}/channels{query}"
        return websocket.create_connection(
            url, socket=self.connect(), cookie=cookie, origin=origin or self.origin
        )

    def channel_status(self, *args, **kwargs):
        try:
            self.channel(*args, **kwargs).close()
        except websocket.WebSocketBadStatusException as error:
            return error.status_code
        return 101

    def page(self, query):
        frame = self.ask(f"/?{query}")
        assert frame.status == 200, frame.text
        return WirePage(self, self.start(query))


class WirePage:
    def __init__(self, wire, reply):
        assert reply.status == 200, reply.text
        self.wire, self.reply = wire, reply
        config = json.loads(reply.text)
        self.kernel, self.widget = config["kernelId"], config["widget"]
        self.cookie = reply.headers["Set-Cookie"].partition(";")[0]
        self.socket = wire.channel(self.kernel, self.cookie)
        self.send("comm_msg", {"comm_id": self.widget, "data": {"method": "request_state"}})
        screen = self.wait(lambda heard: _data(heard).get("state", {}).get("screen"))
        self.html, self.frame = screen["html"], screen["frame"]

    def send(self, kind, content, channel="shell"):
        header = {"msg_id": kind, "msg_type": kind, "session": "test", "username": "", "version": "5.3"}
        message = {
            "header": header,
            "channel": channel,
            "parent_header": {},
            "metadata": {},
            "content": content,
        }
        self.socket.send(json.dumps(message))

    def wait(self, wanted):
        while not (found := wanted(json.loads(self.socket.recv()))):
            pass
        return found

    def say(self, content):
        """Send the widget a message. Gives the server's refusal, or None once the kernel has answered."""
        data = {"method": "custom", "content": content | {"ticket": "t"}}
        self.send("comm_msg", {"comm_id": self.widget, "data": data})
        answer = self.wait(lambda heard: ("refusal" in heard or _is_done(heard)) and heard)
        return answer.get("refusal")

    def press(self, value=None):
        """A press of no control, which is counted like any other."""
        return self.say({"type": "act", "frame": 1, "control": -1, "value": value})

    def leave(self):
        """Close the tab."""
        self.socket.close()
        self.wire.ask(f"/voila/api/shutdown/{self.kernel}", "POST", {"Cookie": self.cookie})

    def closing_code(self):
        while True:
            kind, data = self.socket.recv_data(control_frame=True)
            if kind == websocket.ABNF.OPCODE_CLOSE:
                return int.from_bytes(data[:2])


def _data(heard):
    return heard.get("content", {}).get("data", {})


def _is_done(heard):
    return _data(heard).get("content", {}).get("type") == "done"
