"""Kernels for served pages: always our own Python, and only so many for one link."""

import asyncio
from typing import Any
from urllib.parse import parse_qs

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_server.services.kernels.kernelmanager import AsyncMappingKernelManager
from traitlets import default

#: Set by the gate on a request for the public seat, whose one link a whole table may share.
SHARED_LINKS: set[str] = set()
PAGES_PER_LINK = 4
PAGES_PER_SHARED_LINK = 16
# History would have every page's kernel write to one SQLite file in the user's IPython profile.
_KERNEL_ARGUMENTS = ("--HistoryManager.enabled=False", "--log-level=ERROR")


class NativeKernelSpecs(KernelSpecManager):  # type: ignore[misc]
    """Ignores installed kernelspecs, one of which could be another `python3`."""

    @default("kernel_dirs")
    def _no_kernel_dirs(self) -> list[str]:
        return []


class CappedKernels(AsyncMappingKernelManager):  # type: ignore[misc]
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._links: dict[str, str] = {}
        # Counting and starting must be one step, or simultaneous requests all see room.
        self._admission = asyncio.Lock()

    async def start_kernel(self, **kwargs: Any) -> str:
        link = parse_qs(kwargs["env"].get("QUERY_STRING", "")).get("seat", [""])[-1]
        cap = PAGES_PER_SHARED_LINK if link in SHARED_LINKS else PAGES_PER_LINK
        async with self._admission:
            self._links = {kernel: owner for kernel, owner in self._links.items() if kernel in self}
            own = [kernel for kernel, owner in self._links.items() if owner == link]
            own.sort(key=lambda kernel: self._kernel_connections.get(kernel, 0) > 0)
            for kernel in own[: max(0, len(own) - cap + 1)]:
                if kernel in self:
                    await self.shutdown_kernel(kernel, now=True)
            started = await super().start_kernel(**kwargs, extra_arguments=list(_KERNEL_ARGUMENTS))
            self._links[started] = link
        return str(started)
