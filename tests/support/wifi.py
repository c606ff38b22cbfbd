"""A relay on loopback that stands for a phone's connection, and can be cut."""

import socket
import threading
from contextlib import suppress


class Wifi:
    def __init__(self, port):
        self.up = True
        self._port, self._open = port, []
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with suppress(OSError):
            while True:
                phone, _ = self._listener.accept()
                if not self.up:
                    phone.close()
                    continue
                server = socket.create_connection(("127.0.0.1", self._port))
                self._open += [phone, server]
                for pair in ((phone, server), (server, phone)):
                    threading.Thread(target=self._relay, args=pair, daemon=True).start()

    @staticmethod
    def _relay(source, sink):
        with suppress(OSError):
            while data := source.recv(65536):
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)

    def cut(self):
        self.up = False
        while self._open:
            with suppress(OSError), self._open.pop() as connection:
                connection.shutdown(socket.SHUT_RDWR)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.cut()
        self._listener.close()
