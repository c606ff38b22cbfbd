"""One Voila server with one notebook, behind a gate."""

import logging
import multiprocessing
import os
import re
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from jupyter_events import EventLogger
from tornado.ioloop import IOLoop
from traitlets.config import Config
from voila.app import Voila
from voila.tornado.handler import TornadoVoilaHandler

from companion.saves.error_log import ErrorLog
from companion.server import launching, limits
from companion.server.channel import Channel, KernelState, Leave
from companion.server.door import Door
from companion.server.gate import Front, Gate, Refused
from companion.server.joining import Join
from companion.server.kernels import NativeKernelSpecs, PageKernels
from companion.server.notices import TEMPLATE

#: A page takes about 14, and macOS allows a process 256 until it asks for more.
_OPEN_FILES = 4096
_KERNEL = r"(?P<kernel_id>[\w-]+)"


class Server(Voila):  # type: ignore[misc]
    #: Called once the port is open.
    on_ready: Callable[[], None]
    #: A pipe that closes when we are to stop.
    from_parent: int
    #: Kernels use this one. Each would otherwise make its own, which `logging` holds on to for good.
    event_logger = EventLogger()

    def setup_template_dirs(self) -> None:
        self.template_paths = [str(TEMPLATE)]

    def init_handlers(self) -> list[tuple[Any, ...]]:
        """The page needs no scripts, styles or files from here, so Voila's routes to those are left out."""
        (page,) = (route[2] for route in super().init_handlers() if route[1] is TornadoVoilaHandler)
        base = re.escape(self.base_url)
        return [
            (f"{base}?", Front),
            (f"{base}start", Gate, page),
            *([(f"{base}join", Join)] if self.tornado_settings["door"].role == "player" else []),
            (f"{base}api/kernels/{_KERNEL}", KernelState),
            (f"{base}api/kernels/{_KERNEL}/channels", Channel),
            (f"{base}voila/api/shutdown/{_KERNEL}", Leave),
        ]

    def listen(self) -> None:
        try:
            # No request has a body.
            listener = self.app.listen(
                self.port, self.ip, max_body_size=limits.LARGEST_PRESS, idle_connection_timeout=300
            )
        except OSError as error:
            print(f"Port {self.port} cannot be used: {error.strerror}", file=sys.stderr)
            self.stop()
            return
        self.ioloop = IOLoop.current()
        threading.Thread(target=self._stop_with_parent, daemon=True).start()
        self.on_ready()
        self.kernel_manager.restock_soon()
        try:
            with suppress(KeyboardInterrupt):
                self.ioloop.start()
            # A page that was told that its kernel is gone would reload, into a server that has gone too.
            listener.stop()
            self.ioloop.run_sync(listener.close_all_connections)
            self.ioloop.run_sync(self.kernel_manager.dismiss_all)
        finally:
            # Pages that were starting are cut short, and that is nothing to report.
            logging.disable()
            self.stop()
            for kernel in multiprocessing.active_children():
                kernel.kill()

    def _stop_with_parent(self) -> None:
        while os.read(self.from_parent, 1):
            pass
        self.ioloop.add_callback(self.ioloop.stop)


def _log_to_file(*loggers: logging.Logger) -> None:
    """The terminal is the GM's, and under systemd it is a journal, so failures go to `errors.log`."""
    handler = ErrorLog(logging.ERROR)
    logging.raiseExceptions = False
    logging.captureWarnings(True)
    for logger in loggers:
        logger.handlers, logger.propagate = [handler], False


def _allow_open_files() -> None:
    if sys.platform == "win32":
        return
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(_OPEN_FILES, hard)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def main(
    on_ready: Callable[[], None],
    from_parent: int,
    role: str,
    notebook: str,
    host: str,
    port: str,
    public_url: str,
) -> None:
    _allow_open_files()
    settings = {
        "door": Door(role, public_url),
        "default_handler_class": Refused,
        "log_function": lambda handler: None,
        "compress_response": True,
    }
    base_url = "/"
    if role == "player":
        settings["websocket_max_message_size"] = limits.LARGEST_MESSAGE
        if public_url:
            address = urlsplit(public_url)
            # By name, because a proxy may rewrite the Host with which the origin would be compared.
            settings["allow_origin"] = f"{address.scheme}://{address.netloc}"
            base_url = f"{address.path}/"
    config = Config()
    config.VoilaConfiguration.update(
        allow_template_override="NO",
        allow_theme_override="NO",
        preheat_kernel=False,
        show_tracebacks=False,
        http_keep_alive_timeout=1,
        multi_kernel_manager_class=PageKernels,
        kernel_spec_manager_class=NativeKernelSpecs,
    )
    config.MappingKernelManager.update(
        cull_idle_timeout=60, cull_interval=15, cull_busy=True, buffer_offline_messages=False
    )
    # A restarted kernel would be an empty one. Once it is gone, the page's watchdog reloads.
    config.KernelRestarter.restart_limit = 0
    # Nothing is stored in the notebook, so its signature need not be looked up in the user's database.
    config.NotebookNotary.update(db_file=":memory:", secret=os.urandom(32))
    # Socket files spare many kernels that start at once a race for ports.
    if launching.SOCKET_FILES:
        config.KernelManager.transport = "ipc"
    server = Server.instance(
        config=config,
        ip=host,
        port=int(port),
        base_url=base_url,
        open_browser=False,
        # A `voila.json` of the user's, meant for other dashboards, must not loosen this server.
        config_file_paths=[],
        log_level=logging.ERROR,
        tornado_settings=settings,
    )
    server.on_ready, server.from_parent = on_ready, from_parent
    server.initialize([notebook])
    _log_to_file(logging.getLogger(), server.log)
    server.start()
