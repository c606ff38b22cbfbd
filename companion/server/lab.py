"""`companion lab`: JupyterLab on copies of the notebooks and tables that the user may edit."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from companion.core.errors import Refusal
from companion.core.files import bundled
from companion.core.writing import write_whole
from companion.saves.folder import remember
from companion.saves.links import LOOPBACK
from companion.saves.paths import LAB_VARIABLE


def prepare(folder: Path) -> int:
    """Copy in whatever the folder lacks, overwriting nothing, and return how many files that was."""
    copied = 0
    try:
        for kind in ("notebooks", "tables", "dashboards"):
            for source in sorted(bundled(kind).rglob("*")):
                relative = source.relative_to(bundled(kind))
                target = folder / kind / relative
                wanted = kind != "dashboards" or source.stem == "odds"
                hidden = any(part.startswith((".", "__")) for part in relative.parts)
                if source.is_file() and wanted and not hidden:
                    with suppress(FileExistsError):
                        write_whole(target, source.read_bytes(), overwrite=False)
                        copied += 1
    except OSError as error:
        raise Refusal(f"The lab cannot be set up in {folder}: {error.strerror}.") from None
    remember("last-lab", str(folder.resolve()))
    return copied


def _without_announcements(handler: object, page: dict[str, Any]) -> dict[str, Any]:
    """JupyterLab's offer of news, which is turned off here, would lie over a corner of the console."""
    disabled = [*page.get("disabledExtensions", ()), "@jupyterlab/apputils-extension:announcements"]
    return page | {"disabledExtensions": disabled}


def launch(folder: Path, extra: Sequence[str]) -> None:
    """Run JupyterLab in this process until it is stopped."""
    from jupyterlab.labapp import LabApp

    os.environ[LAB_VARIABLE] = str(folder.resolve())
    arguments = [
        f"--ServerApp.root_dir={folder.resolve()}",
        f"--ServerApp.ip={LOOPBACK}",
        "--LabApp.default_url=/lab/tree/notebooks/start.ipynb",
        "--ServerApp.allow_root=True",
        "--ServerApp.answer_yes=True",
        "--ServerApp.kernel_spec_manager_class=companion.server.kernels.NativeKernelSpecs",
        # The rest would reach for the internet.
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.news_url=None",
        "--LabApp.extension_manager=readonly",
    ]
    LabApp.serverapp_config = LabApp.serverapp_config | {
        "tornado_settings": {"page_config_hook": _without_announcements}
    }
    LabApp.launch_instance([*arguments, *extra])
