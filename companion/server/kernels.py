"""Kernels for served pages: always our own Python, and each known by the link that started it."""

import asyncio
import json
from contextlib import suppress
from multiprocessing.process import BaseProcess
from typing import Any
from urllib.parse import parse_qsl

import psutil
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.provisioning import LocalProvisioner
from jupyter_server.services.kernels.kernelmanager import AsyncMappingKernelManager, ServerKernelManager
from tornado.ioloop import IOLoop
from traitlets import default

from companion.server import launching

# History would have every page's kernel write to one SQLite file in the user's IPython profile.
_KERNEL_ARGUMENTS = ("--HistoryManager.enabled=False", "--log-level=ERROR")
#: New spare kernels wait this long, so as not to take the processor from a page that is being drawn.
_RESTOCK_SECONDS = 0.5


class NativeKernelSpecs(KernelSpecManager):  # type: ignore[misc]
    """Ignores installed kernelspecs, one of which could be another `python3`."""

    @default("kernel_dirs")
    def _no_kernel_dirs(self) -> list[str]:
        return []


class _WarmProvisioner(LocalProvisioner):  # type: ignore[misc]
    process: BaseProcess | None = None

    async def launch_kernel(self, cmd: list[str], **kwargs: Any) -> Any:
        arguments = cmd[cmd.index("-f") :]
        # Voila's names are members of an enum of its own, and to unpickle one the kernel would import Voila.
        environment = json.loads(json.dumps(kwargs["env"]))
        self.process = await asyncio.to_thread(launching.launch, arguments, environment, kwargs["cwd"])
        self.pid = self.process.pid
        return self.connection_info

    async def poll(self) -> int | None:
        return self.process.exitcode if self.process else 0

    async def wait(self) -> int | None:
        while (code := await self.poll()) is None:
            await asyncio.sleep(0.05)
        if self.process:
            self.process.close()  # Or its two pipes stay open until it is collected.
        self.process = None
        return code

    async def send_signal(self, signum: int) -> None:
        """Jupyter interrupts a kernel before it stops it, and one that is still starting would print that."""

    async def kill(self, restart: bool = False) -> None:
        """With the workers of any simulation that it runs."""
        if self.process and await self.poll() is None:
            with suppress(psutil.Error):
                for worker in psutil.Process(self.pid).children(recursive=True):
                    with suppress(psutil.Error):
                        worker.kill()
            self.process.kill()

    terminate = kill


class WarmKernel(ServerKernelManager):  # type: ignore[misc]
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.provisioner = _WarmProvisioner(parent=self, kernel_spec=self.kernel_spec)


class PageKernels(AsyncMappingKernelManager):  # type: ignore[misc]
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.kernel_manager_class = f"{__name__}.{WarmKernel.__name__}"
        #: The token or key of each kernel that is running and not yet told to stop, oldest first.
        self.links: dict[str, str] = {}
        self._stopping: set[asyncio.Task[None]] = set()

    async def start_kernel(self, **kwargs: Any) -> str:
        ((_, link),) = parse_qsl(kwargs["env"]["QUERY_STRING"])
        started: str = await super().start_kernel(**kwargs, extra_arguments=list(_KERNEL_ARGUMENTS))
        self.links[started] = link
        return started

    def restock_soon(self) -> None:
        IOLoop.current().call_later(_RESTOCK_SECONDS, launching.restock)

    def of(self, link: str) -> list[str]:
        """A link's kernels, oldest first."""
        return [kernel for kernel, owner in self.links.items() if owner == link]

    def is_connected(self, kernel: str) -> bool:
        return bool(self._kernel_connections.get(kernel))

    def dismiss(self, kernel: str, *, now: bool = False) -> None:
        """Stop a kernel without waiting for it. Asking twice is harmless."""
        if self.links.pop(kernel, None) is not None:
            task = asyncio.create_task(self.shutdown_kernel(kernel, now=now))
            self._stopping.add(task)
            task.add_done_callback(self._stopping.discard)

    async def cull_kernel_if_idle(self, kernel_id: str) -> None:
        # Jupyter lists the kernels first, and would log an error for each that has stopped since.
        if kernel_id in self.links:
            await super().cull_kernel_if_idle(kernel_id)

    def remove_kernel(self, kernel_id: str) -> Any:
        self.links.pop(kernel_id, None)
        return super().remove_kernel(kernel_id)

    async def dismiss_all(self) -> None:
        for kernel in list(self.links):
            self.dismiss(kernel)
        await asyncio.gather(*self._stopping, return_exceptions=True)
