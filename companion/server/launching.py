"""Kernels whose imports, which are most of the cost of starting one, are done before a visitor comes.

On Linux they are forked from the standard library's fork server. Elsewhere a few spare processes wait.
Neither opens a save, and a kernel is told one link, once it is that visitor's. It knows of no other.
"""

import multiprocessing
import os
import sys
import tempfile
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from importlib import import_module
from multiprocessing.process import BaseProcess
from queue import Empty, SimpleQueue
from typing import Any

#: The path of a socket file must be short.
SOCKET_FILES = os.name == "posix" and len(tempfile.gettempdir()) < 30
#: Windows cannot fork, and the system libraries of macOS do not survive it.
FORKS = sys.platform == "linux" and SOCKET_FILES
ROLE_VARIABLE = "COMPANION_ROLE"
_PRELOADED = "companion.server.preloaded"
#: Each takes as much memory as a page.
_SPARES = {"gm": 1, "player": 4}
#: Each spare with our end of its pipe, the oldest and so the readiest first.
_spares: SimpleQueue[tuple[BaseProcess, Any]] = SimpleQueue()


def warm_up(role: str) -> None:
    os.environ[ROLE_VARIABLE] = role
    if FORKS:
        from multiprocessing import forkserver

        forkserver.set_forkserver_preload([_PRELOADED])
        forkserver.ensure_running()
    else:
        _spares.put(_start_spare())  # More would slow the server's own start.


def restock() -> None:
    while not FORKS and _spares.qsize() < _SPARES[os.environ[ROLE_VARIABLE]]:
        _spares.put(_start_spare())


def launch(arguments: Sequence[str], environment: Mapping[str, str], folder: str) -> BaseProcess:
    """May block until the imports are done."""
    if sys.platform == "linux" and FORKS:
        context = multiprocessing.get_context("forkserver")
        kernel = context.Process(target=_run_kernel, args=(arguments, environment, folder))
        kernel.start()
        return kernel
    spare, pipe = _take_spare()
    with pipe:
        pipe.send((arguments, environment, folder))
    return spare


def _take_spare() -> tuple[BaseProcess, Any]:
    with suppress(Empty):
        while True:
            spare, pipe = _spares.get_nowait()
            if spare.is_alive():
                return spare, pipe
    return _start_spare()


def _start_spare() -> tuple[BaseProcess, Any]:
    context = multiprocessing.get_context("spawn")
    theirs, ours = context.Pipe(duplex=False)
    with theirs:
        spare = context.Process(target=_wait_for_visitor, args=(theirs,))
        spare.start()
    return spare, ours


def _wait_for_visitor(pipe: Any) -> None:
    try:
        if not pipe.poll():  # A visitor who is already waiting needs only one game.
            import_module(_PRELOADED)
        order = pipe.recv()
    except (EOFError, BrokenPipeError):  # The server has stopped.
        return
    _run_kernel(*order)


def do_without_debugger() -> None:
    """No page is debugged, and ipykernel does without a debugger that it cannot import."""
    sys.modules["debugpy"] = None  # type: ignore[assignment]


def _run_kernel(arguments: Sequence[str], environment: Mapping[str, str], folder: str) -> None:
    do_without_debugger()
    from ipykernel.kernelapp import IPKernelApp

    os.environ.update(environment)
    os.chdir(folder)
    threading.Thread(target=_stop_with_server, daemon=True).start()
    IPKernelApp.launch_instance(list(arguments))


def _stop_with_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(1)
